// RUN: exits 1 pleat fmt --split-input-file %s | FileCheck %s

// CHECK: needs an operand that has an axis
func.func @f(%t: tensor<f32>, %i: index) {
  %0 = tensor.dim %t, %i : tensor<f32>
  return
}

// -----

// CHECK: cannot cast 'tensor<3xf32>' to 'tensor<4xf32>'
func.func @f(%t: tensor<3xf32>) {
  %0 = tensor.cast %t : tensor<3xf32> to tensor<4xf32>
  return
}

// -----

// CHECK: reaches outside 'tensor<6xf32>'
func.func @f(%t: tensor<6xf32>) {
  %0 = tensor.extract_slice %t[0] [3] [3] : tensor<6xf32> to tensor<3xf32>
  return
}

// -----

// CHECK: has the negative offset -2
func.func @f(%t: tensor<?xf32>) {
  %0 = tensor.extract_slice %t[-2] [3] [1] : tensor<?xf32> to tensor<3xf32>
  return
}

// -----

// CHECK: has sizes that call for 'tensor<2x3xf32>'
func.func @f(%t: tensor<?x?xf32>, %p: tensor<3xf32>) {
  %0 = tensor.insert_slice %p into %t[0, 0] [2, 3] [1, 1] : tensor<3xf32> into tensor<?x?xf32>
  return
}

// -----

// CHECK: scf.forall.in_parallel
func.func @f(%t: tensor<3xf32>) {
  tensor.parallel_insert_slice %t into %t[0] [3] [1] : tensor<3xf32> into tensor<3xf32>
  return
}

// -----

// CHECK: must group the axes in order, but has 1 in place of 0
func.func @f(%t: tensor<2x3xf32>) {
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x3xf32> into tensor<6xf32>
  return
}

// -----

// CHECK: has groups that collapse 'tensor<2x4xf32>' to 'tensor<8xf32>', and not to 'tensor<6xf32>'
func.func @f(%t: tensor<6xf32>) {
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2, 4] : tensor<6xf32> into tensor<2x4xf32>
  return
}

// -----

// CHECK: cannot give a result of rank 1 from a shape of type 'tensor<2xindex>'
func.func @f(%t: tensor<6xf32>, %s: tensor<2xindex>) {
  %0 = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<2xindex>) -> tensor<?xf32>
  return
}
