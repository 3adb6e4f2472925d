// RUN: exits 1 pleat fmt --split-input-file %s | FileCheck %s

// CHECK: does not take elements of the type 'f32'
func.func @f(%x: tensor<2xf32>) {
  %result = stablehlo.and %x, %x : tensor<2xf32>
  return
}

// -----

// CHECK: to have one element type
func.func @f(%x: tensor<2xf32>, %y: tensor<2xf64>) {
  %result = stablehlo.add %x, %y : (tensor<2xf32>, tensor<2xf64>) -> tensor<2xf32>
  return
}

// -----

// CHECK: cannot give 'tensor<2xf64>' from 'tensor<2xcomplex<f32>>'
func.func @f(%x: tensor<2xcomplex<f32>>) {
  %result = stablehlo.abs %x : (tensor<2xcomplex<f32>>) -> tensor<2xf64>
  return
}

// -----

// CHECK: expects its predicate to have rank 0 or the shape of
func.func @f(%p: tensor<3xi1>, %x: tensor<2xf32>) {
  %result = stablehlo.select %p, %x, %x : tensor<3xi1>, tensor<2xf32>
  return
}

// -----

// CHECK: to have the extents of 'tensor<2xf32>', and then 4
func.func @f(%x: tensor<2xf32>) {
  %result = stablehlo.bitcast_convert %x : (tensor<2xf32>) -> tensor<2x2xi8>
  return
}

// -----

// CHECK: expected a format such as 'e8m7'
func.func @f(%x: tensor<2xf32>) {
  %result = stablehlo.reduce_precision %x, format = e5 : tensor<2xf32>
  return
}

// -----

// CHECK: needs 2 == 3 of the element counts
func.func @f(%x: tensor<2xf32>) {
  %result = stablehlo.reshape %x : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: needs 2 == 3 of an extent and the one that it is broadcast to
func.func @f(%x: tensor<2xf32>) {
  %result = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: has the axis 0 twice in dimensions
func.func @f(%x: tensor<2xf32>) {
  %result = stablehlo.reverse %x, dims = [0, 0] : tensor<2xf32>
  return
}

// -----

// CHECK: needs 3 <= 2 of the limit of a slice
func.func @f(%x: tensor<2xf32>) {
  %result = stablehlo.slice %x [0:3] : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

// CHECK: needs 0 >= 1 of the stride of a slice
func.func @f(%x: tensor<2xf32>) {
  %result = stablehlo.slice %x [0:2:0] : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

// CHECK: needs 4 == 5 of the result's extent and its type's
func.func @f(%x: tensor<2xf32>) {
  %result = stablehlo.concatenate %x, %x, dim = 0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<5xf32>
  return
}

// -----

// CHECK: has an extent that overflows
func.func @f(%x: tensor<2xf32>, %v: tensor<f32>) {
  %result = stablehlo.pad %x, %v, low = [9223372036854775807], high = [0], interior = [0] : (tensor<2xf32>, tensor<f32>) -> tensor<?xf32>
  return
}

// -----

// CHECK: needs 1 == 2 of the length of a list and the rank
func.func @f(%s: tensor<1xi32>) {
  %result = stablehlo.dynamic_iota %s, dim = 0 : (tensor<1xi32>) -> tensor<?x?xf32>
  return
}

// -----

// CHECK: asks for member 1, which 'tuple<tensor<f32>>' does not have
func.func @f(%t: tuple<tensor<f32>>) {
  %result = stablehlo.get_tuple_element %t[1] : (tuple<tensor<f32>>) -> tensor<f32>
  return
}

// -----

// CHECK: expects the number of returned values to be 1, not 0
func.func @f(%i: tensor<i32>) {
  %result = "stablehlo.case"(%i) ({ stablehlo.return }) : (tensor<i32>) -> tensor<i32>
  return
}

// -----

// CHECK: expects a shape assertion to have a predicate and no results
func.func @f() {
  %result = stablehlo.custom_call @shape_assertion() : () -> tensor<i1>
  return
}

// -----

// CHECK: needs 3 == 2 of an extent and the one that it is broadcast to
func.func @f(%x: tensor<2xf32>, %y: tensor<3xf32>) {
  %result = chlo.broadcast_add %x, %y : (tensor<2xf32>, tensor<3xf32>) -> tensor<?xf32>
  return
}
