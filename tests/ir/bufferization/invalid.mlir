// RUN: exits 1 pleat fmt --split-input-file %s | FileCheck %s

// CHECK: 'bufferization.alloc_tensor' op expects the number of dynamic sizes beside 'copy' to be 0
func.func @f(%t: tensor<?xf32>, %n: index) {
  %0 = bufferization.alloc_tensor(%n) copy(%t) : tensor<?xf32>
  return
}

// -----

// CHECK: 'bufferization.to_tensor' op expects 'tensor<2xi32>' and 'memref<2xf32>' to have the same
func.func @f(%m: memref<2xf32>) {
  %0 = bufferization.to_tensor %m : memref<2xf32> to tensor<2xi32>
  return
}

// -----

// CHECK: must be 'writable' exactly when its destination is a buffer
func.func @f(%t: tensor<f32>, %m: memref<f32>) {
  bufferization.materialize_in_destination %t in %m : (tensor<f32>, memref<f32>) -> ()
  return
}

// -----

// CHECK: 'bufferization.dealloc' op expects the number of conditions to be 1, not 2
func.func @f(%m: memref<f32>, %c: i1) {
  bufferization.dealloc (%m : memref<f32>) if (%c, %c)
  return
}
