// Errors, poison and negative extents must come through folding as they would through a run.
// RUN: pleat fold %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat check %s %t --poison
// RUN: pleat run %s --entry of_poison | FileCheck %s --check-prefix=POISON

// RUN: exits 3 pleat run %s --entry may_be_negative --arg -1 --arg '[2]' | FileCheck %s --check-prefix=NEGATIVE
// NEGATIVE: 'shape.get_extent' op is given a negative index
// CHECK-LABEL: @may_be_negative
// CHECK: shape.index_to_size %i
// CHECK: tensor.extract %list
func.func @may_be_negative(%i: index, %list: tensor<1xindex>) -> (!shape.size, !shape.size) {
  %first = shape.const_size 0
  %a = shape.from_extents %i : index
  %b = shape.from_extent_tensor %list : tensor<1xindex>
  %x = shape.get_extent %a, %first : !shape.shape, !shape.size -> !shape.size
  %y = shape.get_extent %b, %first : !shape.shape, !shape.size -> !shape.size
  return %x, %y : !shape.size, !shape.size
}

// RUN: exits 3 pleat run %s --entry may_be_error --arg '0 : tensor<1x2xi8>' --arg 1 | FileCheck %s --check-prefix=AXIS
// AXIS: 'shape.get_extent' op needs a value as operand #1, but is given an error
// CHECK-LABEL: @may_be_error
// CHECK: tensor.dim
// CHECK: shape.add
func.func @may_be_error(%t: tensor<?x?xi8>, %i: index) -> (!shape.size, !shape.size) {
  %zero = shape.const_size 0
  %size = shape.index_to_size %i
  %axis = shape.meet %zero, %size : !shape.size, !shape.size -> !shape.size
  %shape = shape.shape_of %t : tensor<?x?xi8> -> !shape.shape
  %extent = shape.get_extent %shape, %axis : !shape.shape, !shape.size -> !shape.size
  %poison = ub.poison : index
  %sum = shape.add %axis, %poison : !shape.size, index -> !shape.size
  return %extent, %sum : !shape.size, !shape.size
}

// The extent comes from a tensor without axes, which is no index.
// CHECK-LABEL: @from_rank_zero
// CHECK: shape.get_extent
func.func @from_rank_zero(%t: tensor<index>) -> index {
  %first = arith.constant 0 : index
  %list = tensor.expand_shape %t [] output_shape [1] : tensor<index> into tensor<1xindex>
  %x = shape.get_extent %list, %first : tensor<1xindex>, index -> index
  return %x : index
}

// POISON: poison : !shape.shape
// POISON-NEXT: poison : index
func.func @of_poison() -> (!shape.shape, index) {
  %first = arith.constant 0 : index
  %t = ub.poison : tensor<?x2xi8>
  %shape = shape.shape_of %t : tensor<?x2xi8> -> !shape.shape
  %extent = shape.dim %t, %first : tensor<?x2xi8>, index -> index
  return %shape, %extent : !shape.shape, index
}

// CHECK-LABEL: @unsigned_extents
// CHECK-NEXT: [200, 3]
func.func @unsigned_extents() -> !shape.shape {
  %bytes = arith.constant dense<[200, 3]> : tensor<2xui8>
  %shape = shape.value_as_shape %bytes : tensor<2xui8> -> !shape.shape
  return %shape : !shape.shape
}
