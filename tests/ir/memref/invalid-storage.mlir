// RUN: exits 1 pleat fmt --split-input-file %s | FileCheck %s

// CHECK: 'memref.alloc' op expects the number of symbols to be 1, not 0
func.func @f() {
  %0 = memref.alloc() : memref<2xf32, strided<[?]>>
  return
}

// -----

// CHECK: 'memref.load' op expects an alignment that is a power of two
func.func @f(%m: memref<f32>) {
  %0 = memref.load %m[] {alignment = 3} : memref<f32>
  return
}

// -----

// CHECK: 'memref.copy' op expects 'memref<2xf32>' and 'memref<3xf32>' to have the same shape
func.func @f(%a: memref<2xf32>, %b: memref<3xf32>) {
  memref.copy %a, %b : memref<2xf32> to memref<3xf32>
  return
}

// -----

// CHECK: 'memref.realloc' op cannot change the memory space
func.func @f(%m: memref<2xf32>) {
  %0 = memref.realloc %m : memref<2xf32> to memref<4xf32, 1>
  return
}

// -----

// CHECK: 'memref.atomic_rmw' op has a kind that does not work on 'f32'
func.func @f(%m: memref<f32>, %x: f32) {
  %0 = memref.atomic_rmw addi %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

// CHECK: 'memref.dma_start' op expects a source, a target, a count, a tag
func.func @f(%m: memref<2xf32>, %i: index) {
  memref.dma_start %m[%i], %m[%i], %i, %m[%i], %i : memref<2xf32>, memref<2xf32>, memref<2xf32>
  return
}

// -----

// CHECK: 'memref.get_global' op names '@f', which is not a global buffer
func.func @f() {
  %0 = memref.get_global @f : memref<f32>
  return
}

// -----

// CHECK: a global needs a memref type with a static shape
memref.global @open : memref<?xf32>
