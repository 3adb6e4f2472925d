// RUN: pleat fold %s | FileCheck %s

// CHECK-LABEL: @read_of_written
// CHECK-NEXT: return %first
func.func @read_of_written(%t: tensor<8xf32>, %first: vector<4xf32>, %second: vector<4xf32>,
                           %pad: f32) -> vector<4xf32> {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %a = vector.transfer_write %first, %t[%zero] : vector<4xf32>, tensor<8xf32>
  %b = vector.transfer_write %second, %a[%four] : vector<4xf32>, tensor<8xf32>
  %read = vector.transfer_read %b[%zero], %pad : tensor<8xf32>, vector<4xf32>
  return %read : vector<4xf32>
}

// The later write reaches further when vscale is above 1.
// CHECK-LABEL: @may_overlap
// CHECK: return %read
func.func @may_overlap(%t: tensor<8xf32>, %first: vector<4xf32>, %second: vector<[4]xf32>,
                       %pad: f32) -> vector<4xf32> {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %a = vector.transfer_write %first, %t[%four] : vector<4xf32>, tensor<8xf32>
  %b = vector.transfer_write %second, %a[%zero] : vector<[4]xf32>, tensor<8xf32>
  %read = vector.transfer_read %b[%four], %pad : tensor<8xf32>, vector<4xf32>
  return %read : vector<4xf32>
}

// CHECK-LABEL: @padding_may_show
// CHECK: return %read
func.func @padding_may_show(%t: tensor<?xf32>, %v: vector<4xf32>, %i: index, %pad: f32)
    -> vector<4xf32> {
  %a = vector.transfer_write %v, %t[%i] : vector<4xf32>, tensor<?xf32>
  %read = vector.transfer_read %a[%i], %pad : tensor<?xf32>, vector<4xf32>
  return %read : vector<4xf32>
}

// CHECK-LABEL: @write_of_read
// CHECK-NEXT: return %t, %whole
func.func @write_of_read(%t: tensor<?xf32>, %whole: tensor<4xf32>, %other: tensor<4xf32>,
                         %i: index, %pad: f32) -> (tensor<?xf32>, tensor<4xf32>) {
  %zero = arith.constant 0 : index
  %part = vector.transfer_read %t[%i], %pad : tensor<?xf32>, vector<4xf32>
  %same = vector.transfer_write %part, %t[%i] : vector<4xf32>, tensor<?xf32>
  %all = vector.transfer_read %whole[%zero], %pad : tensor<4xf32>, vector<4xf32>
  %copy = vector.transfer_write %all, %other[%zero] : vector<4xf32>, tensor<4xf32>
  return %same, %copy : tensor<?xf32>, tensor<4xf32>
}

// The buffer may have changed in between.
// CHECK-LABEL: @write_back
// CHECK: vector.transfer_write
func.func @write_back(%m: memref<?xf32>, %i: index, %pad: f32) {
  %old = vector.transfer_read %m[%i], %pad : memref<?xf32>, vector<4xf32>
  memref.store %pad, %m[%i] : memref<?xf32>
  vector.transfer_write %old, %m[%i] : vector<4xf32>, memref<?xf32>
  return
}

// CHECK-LABEL: @overwritten
// CHECK-NEXT: vector.transfer_write %new, %t[%i]
// CHECK-NEXT: return
func.func @overwritten(%t: tensor<?xf32>, %old: vector<4xf32>, %new: vector<4xf32>, %i: index)
    -> tensor<?xf32> {
  %a = vector.transfer_write %old, %t[%i] : vector<4xf32>, tensor<?xf32>
  %b = vector.transfer_write %new, %a[%i] : vector<4xf32>, tensor<?xf32>
  return %b : tensor<?xf32>
}

// CHECK-LABEL: @covered
// CHECK-NEXT{LITERAL}: dense<[[1, 3], [2, 4]]> : tensor<2x2xi8>
// CHECK-NEXT: return
func.func @covered(%t: tensor<2x2xi8>) -> tensor<2x2xi8> {
  %zero = arith.constant 0 : index
  %tile = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi8>
  %all = vector.transfer_write %tile, %t[%zero, %zero]
    {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<2x2xi8>, tensor<2x2xi8>
  return %all : tensor<2x2xi8>
}

// CHECK-LABEL: @masks
// CHECK: %[[PADDING:.*]] = arith.constant dense<5> : vector<4xi8>
// CHECK: %all = vector.transfer_read %m[%i], %pad : memref
// CHECK-NEXT: return %all, %[[PADDING]]
func.func @masks(%m: memref<?xi8>, %i: index) -> (vector<4xi8>, vector<4xi8>) {
  %pad = arith.constant 5 : i8
  %on = vector.constant_mask [4] : vector<4xi1>
  %off = vector.constant_mask [0] : vector<4xi1>
  %all = vector.transfer_read %m[%i], %pad, %on : memref<?xi8>, vector<4xi8>
  %none = vector.transfer_read %m[%i], %pad, %off : memref<?xi8>, vector<4xi8>
  vector.transfer_write %all, %m[%i], %off : vector<4xi8>, memref<?xi8>
  return %all, %none : vector<4xi8>, vector<4xi8>
}

// CHECK-LABEL: @known_bounds
// CHECK: vector.transfer_read %m[%one, %one], %pad {in_bounds = [true, false]} : memref<3x2xi8>
func.func @known_bounds(%m: memref<3x2xi8>, %pad: i8) -> vector<2x2xi8> {
  %one = arith.constant 1 : index
  %loose = memref.cast %m : memref<3x2xi8> to memref<?x?xi8>
  %tile = vector.transfer_read %loose[%one, %one], %pad : memref<?x?xi8>, vector<2x2xi8>
  return %tile : vector<2x2xi8>
}

// CHECK-LABEL: @extent
// CHECK-NEXT: return %n
func.func @extent(%n: index, %v: vector<4xi8>, %mask: vector<4xi1>) -> index {
  %zero = arith.constant 0 : index
  %empty = tensor.empty(%n) : tensor<?xi8>
  %a = vector.transfer_write %v, %empty[%zero] : vector<4xi8>, tensor<?xi8>
  %b = vector.mask %mask { vector.transfer_write %v, %a[%n] : vector<4xi8>, tensor<?xi8> }
    : vector<4xi1> -> tensor<?xi8>
  %extent = tensor.dim %b, %zero : tensor<?xi8>
  return %extent : index
}
