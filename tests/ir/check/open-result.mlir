// Where its operands differ, `shape.any` may give either, so that is no difference.
// RUN: pleat fold %s | pleat check %s - | FileCheck %s

// CHECK: @either: no difference on 2 inputs, 1 defined
func.func @either(%is_one: i1) -> index {
  %extent = arith.index_castui %is_one : i1 to index
  %given = shape.from_extents %extent : index
  %one = shape.const_shape [1] : !shape.shape
  %any = shape.any %given, %one : !shape.shape, !shape.shape -> !shape.shape
  %size = shape.num_elements %any : !shape.shape -> !shape.size
  %count = shape.size_to_index %size : !shape.size
  return %count : index
}
