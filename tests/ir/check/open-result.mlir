// Where its operands differ, `shape.any` may give either, so that is no difference.
// RUN: pleat fold %s | pleat check %s - | FileCheck %s

// CHECK: @either: no difference on {{.*}} undecided
func.func @either(%is_one: i1) -> index {
  %extent = arith.index_castui %is_one : i1 to index
  %given = shape.from_extents %extent : index
  %one = shape.const_shape [1] : !shape.shape
  %any = shape.any %given, %one : !shape.shape, !shape.shape -> !shape.shape
  %size = shape.num_elements %any : !shape.shape -> !shape.size
  %count = shape.size_to_index %size : !shape.size
  return %count : index
}

// Folding the region away must not make the two buffers one.
// CHECK: @aliased: proved
func.func @aliased(%buffer: memref<1xi1>) {
  %first = arith.constant 0 : index
  %true = arith.constant true
  %tensor = bufferization.to_tensor %buffer : memref<1xi1> to tensor<1xi1>
  %same = scf.execute_region -> tensor<1xi1> {
    scf.yield %tensor : tensor<1xi1>
  }
  %again = bufferization.to_buffer %same : tensor<1xi1> to memref<1xi1>
  memref.store %true, %again[%first] : memref<1xi1>
  return
}
