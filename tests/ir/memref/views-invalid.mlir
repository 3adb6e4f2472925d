// RUN: exits 1 pleat fmt --split-input-file %s | FileCheck %s

// CHECK: cannot cast 'memref<4xf32>' to 'memref<4xf32, strided<[2]>>'
func.func @f(%m: memref<4xf32>) {
  %0 = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// -----

// CHECK: must give 'memref<2xf32, strided<[1], offset: 1>>'
func.func @f(%m: memref<4xf32>) {
  %0 = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

// CHECK: that are not contiguous
func.func @f(%m: memref<2x2xf32, strided<[3, 1]>>) {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32, strided<[3, 1]>> into memref<4xf32, strided<[1]>>
  return
}

// -----

// CHECK: cannot change the memory space
func.func @f(%m: memref<8xi8>, %i: index) {
  %0 = memref.view %m[%i][] : memref<8xi8> to memref<f32, 1>
  return
}

// -----

// CHECK: or a type that says less
func.func @f(%m: memref<8xf32>, %i: index) {
  %0 = memref.reinterpret_cast %m to offset: [%i], sizes: [2], strides: [1] : memref<8xf32> to memref<2xf32>
  return
}

// -----

// CHECK: needs a permutation of 2 axes
func.func @f(%m: memref<2x2xf32>) {
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<2x2xf32> to memref<2x2xf32>
  return
}

// -----

// CHECK: needs a memref with strides
func.func @f(%m: memref<4xf32, affine_map<(i) -> (i mod 2)>>) {
  %0:4 = memref.extract_strided_metadata %m : memref<4xf32, affine_map<(i) -> (i mod 2)>> -> memref<f32>, index, index, index
  return
}

// -----

// CHECK: expects the result to have type 'memref<?xf32, 1>'
func.func @f(%m: memref<?xf32>) {
  %0 = memref.memory_space_cast %m : memref<?xf32> to memref<4xf32, 1>
  return
}
