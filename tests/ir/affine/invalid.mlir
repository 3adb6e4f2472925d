// RUN: exits 1 pleat fmt --split-input-file %s | FileCheck %s

// CHECK: error: {{.*}}cannot use %i as a symbol
func.func @f(%a: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

// CHECK: error: {{.*}}cannot use %twice as a dimension
func.func @f(%a: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %twice = arith.addi %i, %i : index
    %x = affine.load %a[%twice] : memref<?xf32>
  }
  return
}

// -----

// CHECK: error: {{.*}}cannot use %carried as a dimension
func.func @f(%a: memref<?xf32>, %n: index) {
  %r = affine.for %i = 0 to 4 iter_args(%carried = %n) -> index {
    affine.if affine_set<(x) : (x >= 0)>(%carried) {}
    affine.yield %i : index
  }
  return
}

// -----

// CHECK: error: {{.*}}cannot use %quotient as a symbol
func.func @f(%a: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %quotient = arith.divsi %n, %n : index
    affine.for %j = 0 to %quotient {}
  }
  return
}

// -----

// CHECK: error: {{.*}}cannot use the dimension %i as a symbol
func.func @f(%a: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %r = affine.apply affine_map<()[s] -> (s)>()[%i]
  }
  return
}

// -----

// CHECK: error: {{.*}}has 0 dimensions and 1 symbols, but its 'map' takes 1 and 0
func.func @f(%a: memref<?xf32>, %n: index) {
  %r = affine.apply affine_map<(x) -> (x)>()[%n]
  return
}

// -----

// CHECK: error: {{.*}}expects the number of results of its map to be 1, not 2
func.func @f(%a: memref<?xf32>, %n: index) {
  %r = affine.apply affine_map<(x) -> (x, x)>(%n)
  return
}

// -----

// CHECK: error: {{.*}}needs a map with a result
func.func @f(%a: memref<?xf32>, %n: index) {
  %r = affine.min affine_map<() -> ()>()
  return
}

// -----

// CHECK: error: {{.*}}needs 'min' before a bound with several results
func.func @f(%a: memref<?xf32>, %n: index) {
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {}
  return
}

// -----

// CHECK: error: {{.*}}needs a positive step
func.func @f(%a: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 step -1 {}
  return
}

// -----

// CHECK: error: {{.*}}needs at least one bound in each 'max'
func.func @f(%a: memref<?xf32>, %n: index) {
  affine.parallel (%i) = (max()) to (4) {}
  return
}

// -----

// CHECK: error: {{.*}}steps must be constants
func.func @f(%a: memref<?xf32>, %n: index) {
  affine.parallel (%i) = (0) to (4) step (%n) {}
  return
}

// -----

// CHECK: error: {{.*}}has a reduction that does not work on 'index'
func.func @f(%a: memref<?xf32>, %n: index) {
  %r = affine.parallel (%i) = (0) to (4) reduce ("addf") -> index {
    affine.yield %i : index
  }
  return
}

// -----

// CHECK: error: {{.*}}expects the number of subscripts to be 1, not 2
func.func @f(%a: memref<?xf32>, %n: index) {
  %x = affine.load %a[0, 0] : memref<?xf32>
  return
}

// -----

// CHECK: error: {{.*}}this is not affine
func.func @f(%a: memref<?xf32>, %n: index) {
  %x = affine.load %a[%n * %n] : memref<?xf32>
  return
}

// -----

// CHECK: error: {{.*}}expects the vector's elements to have type 'f32', not 'i32'
func.func @f(%a: memref<?xf32>, %n: index) {
  %v = affine.vector_load %a[0] : memref<?xf32>, vector<4xi32>
  return
}

// -----

// CHECK: error: {{.*}}cannot take 2 operands after its tag
func.func @f(%a: memref<?xf32>, %n: index) {
  affine.dma_wait %a[0], %n, %n : memref<?xf32>
  return
}

// -----

// CHECK: error: {{.*}}expects a ranked memref as operand #0
func.func @f(%a: memref<?xf32>, %n: index) {
  "affine.dma_wait"() {tag_map = affine_map<() -> ()>} : () -> ()
  return
}

// -----

// CHECK: error: {{.*}}needs a positive basis
func.func @f(%a: memref<?xf32>, %n: index) {
  %r:2 = affine.delinearize_index %n into (0) : index, index
  return
}

// -----

// CHECK: error: {{.*}}its basis must have as many elements or one fewer, not 3
func.func @f(%a: memref<?xf32>, %n: index) {
  %r = affine.linearize_index [%n] by (2, 2, 2) : index
  return
}
