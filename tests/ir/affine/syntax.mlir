// RUN: round-trip %s | FileCheck %s

// CHECK-LABEL: @maps
// CHECK: affine.apply affine_map<(d0)[s0] -> (d0 floordiv 4 - s0)>(%i)[%n] {note}
// CHECK: affine.min affine_map<(d0) -> (d0, 8)>(%i)
// CHECK: affine.max affine_map<()[s0] -> (s0, 0)>()[%n]
// CHECK: affine.linearize_index disjoint [%i, %n] by (4, %n) : index
// CHECK: affine.linearize_index [%i, %n] by (8) : index
// CHECK: affine.delinearize_index %i into (%n, 2) : index, index, index
func.func @maps(%i: index, %n: index) {
  %a = affine.apply affine_map<(i)[n] -> (i floordiv 4 - n)>(%i)[%n] {note}
  %b = affine.min affine_map<(i) -> (i, 8)>(%i)
  %c = affine.max affine_map<()[n] -> (n, 0)>()[%n]
  %d = affine.linearize_index disjoint [%i, %n] by (4, %n) : index
  %e = "affine.linearize_index"(%i, %n) <{disjoint = false, static_basis = array<i64: 8>,
      operandSegmentSizes = array<i32: 2, 0>}> : (index, index) -> index
  %f:3 = affine.delinearize_index %i into (%n, 2) : index, index, index
  return
}

// CHECK-LABEL: @control
// CHECK: affine.for %i = -2 to %n step 3 iter_args(%sum = %x) -> (f32) {
// CHECK: affine.for %j = max affine_map<(d0) -> (d0, 0)>(%i) to affine_map<(d0) -> (d0 + 4)>(%i) {
// CHECK: affine.if affine_set<(d0)[s0] : (s0 - d0 >= 0, d0 mod 2 == 0)>(%j)[%n] {
// CHECK: } else {
// CHECK: affine.parallel (%k, %l) = (0, max(symbol(%n), 1)) to (min(%n + 4, 9), 8) step (2, 1) reduce ("addf") -> (f32) {
// CHECK: affine.parallel () = () to () {
func.func @control(%n: index, %x: f32) {
  %r = affine.for %i = -2 to %n step 3 iter_args(%sum = %x) -> f32 {
    affine.for %j = max affine_map<(i) -> (i, 0)>(%i) to affine_map<(i) -> (i + 4)>(%i) {
      affine.if affine_set<(j)[n] : (n >= j, j mod 2 == 0)>(%j)[%n] {
      } else {
      }
    }
    affine.yield %sum : f32
  }
  %s = affine.parallel (%k, %l) = (0, max(symbol(%n), 1)) to (min(%n + 4, 9), 8) step (2, 1)
      reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  affine.parallel () = () to () {
  }
  return
}

// CHECK-LABEL: @memory
// CHECK: affine.load %a[%i * symbol(%n), 3] : memref<8x8xf32>
// CHECK: affine.store %x, %a[%i, %i - 1] {note} : memref<8x8xf32>
// CHECK: affine.vector_load %a[%i, 0] : memref<8x8xf32>, vector<4xf32>
// CHECK: affine.vector_store %v, %a[0, %i] : memref<8x8xf32>, vector<4xf32>
// CHECK: affine.prefetch %a[%i, 1], write, locality<2>, instr : memref<8x8xf32>
// CHECK: affine.dma_start %a[%i, 0], %b[0], %tag[], %n, %i, %i : memref<8x8xf32>, memref<8xf32, 1>, memref<i32>
// CHECK: affine.dma_wait %tag[], %n : memref<i32>
// CHECK: "affine.dma_wait"(%tag, %n) {note, tag_map =
func.func @memory(%a: memref<8x8xf32>, %b: memref<8xf32, 1>, %tag: memref<i32>, %i: index, %n: index) {
  %x = affine.load %a[%i * symbol(%n), 3] : memref<8x8xf32>
  affine.store %x, %a[%i, %i - 1] {note} : memref<8x8xf32>
  %v = affine.vector_load %a[%i, 0] : memref<8x8xf32>, vector<4xf32>
  affine.vector_store %v, %a[0, %i] : memref<8x8xf32>, vector<4xf32>
  affine.prefetch %a[%i, 1], write, locality<2>, instr : memref<8x8xf32>
  affine.dma_start %a[%i, 0], %b[0], %tag[], %n, %i, %i : memref<8x8xf32>, memref<8xf32, 1>, memref<i32>
  affine.dma_wait %tag[], %n : memref<i32>
  "affine.dma_wait"(%tag, %n) {note, tag_map = affine_map<() -> ()>} : (memref<i32>, index) -> ()
  return
}

// MLIR cannot read two results of one group as subscripts, nor a product of a value with itself
// unless the value is a symbol.
// CHECK-LABEL: @readable_subscripts
// CHECK: %at, %at_1 = affine.delinearize_index
// CHECK: affine.load %a[%at, %at_1]
// CHECK: affine.load %a[symbol(%i) * symbol(%i), 0]
func.func @readable_subscripts(%a: memref<8x8xf32>, %i: index) {
  %at:2 = affine.delinearize_index %i into (8) : index, index
  %x = affine.load %a[%at#0, %at#1] : memref<8x8xf32>
  %y = "affine.load"(%a, %i, %i) <{map = affine_map<(i)[n] -> (i * n, 0)>}>
      : (memref<8x8xf32>, index, index) -> f32
  return
}

// Each way for a value inside a loop to be a symbol.
// CHECK-LABEL: @symbols
func.func @symbols(%a: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %zero = arith.constant 0 : index
    %twice = arith.addi %n, %n : index
    %outer = memref.dim %a, %i : memref<?xf32>
    %b = memref.alloc(%twice) : memref<?xf32>
    %inner = memref.dim %b, %zero : memref<?xf32>
    affine.for %j = %zero to %twice {}
    affine.for %j = %outer to %inner {}
  }
  return
}
