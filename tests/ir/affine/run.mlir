// RUN: pleat run %s --entry rounding --arg -7 --arg 2 | FileCheck %s --check-prefix=ROUND
// RUN: exits 3 pleat run %s --entry rounding --arg 7 --arg 0 | FileCheck %s --check-prefix=ZERO
// RUN: pleat run %s --entry digits --arg -22 --arg 3 | FileCheck %s --check-prefix=DIGITS
// RUN: exits 3 pleat run %s --entry digits --arg 5 --arg -3 | FileCheck %s --check-prefix=BASIS
// RUN: exits 3 pleat run %s --entry overlapping --arg 4 | FileCheck %s --check-prefix=OVERLAP
// RUN: pleat run %s --entry loops --arg 10 | FileCheck %s --check-prefix=LOOPS
// RUN: pleat run %s --entry loops --arg -1 | FileCheck %s --check-prefix=EMPTY
// RUN: pleat run %s --entry near_the_end | FileCheck %s --check-prefix=END
// RUN: pleat run %s --entry memory --arg 1 | FileCheck %s --check-prefix=MEMORY
// RUN: exits 3 pleat run %s --entry memory --arg 4 | FileCheck %s --check-prefix=OUTSIDE

// ROUND: -4 : index
// ROUND-NEXT: -3 : index
// ROUND-NEXT: 1 : index
// ROUND-NEXT: -7 : index
// ROUND-NEXT: 9 : index
// ZERO: error: 'affine.apply' op is undefined: it divides 7 : index by 0 : index
func.func @rounding(%x: index, %n: index) -> (index, index, index, index, index) {
  %floor = affine.apply affine_map<(x)[n] -> (x floordiv n)>(%x)[%n]
  %ceiling = affine.apply affine_map<(x)[n] -> (x ceildiv n)>(%x)[%n]
  %remainder = affine.apply affine_map<(x)[n] -> (x mod n)>(%x)[%n]
  %least = affine.min affine_map<(x)[n] -> (n, x, 0)>(%x)[%n]
  %greatest = affine.max affine_map<(x)[n] -> (n - x, x)>(%x)[%n]
  return %floor, %ceiling, %remainder, %least, %greatest : index, index, index, index, index
}

// DIGITS: -2 : index
// DIGITS-NEXT: 1 : index
// DIGITS-NEXT: 3 : index
// DIGITS-NEXT: -22 : index
// BASIS: error: 'affine.delinearize_index' op is undefined
func.func @digits(%x: index, %n: index) -> (index, index, index, index) {
  %d:3 = affine.delinearize_index %x into (2, %n, 5) : index, index, index
  %back = affine.linearize_index disjoint [%d#0, %d#1, %d#2] by (%n, 5) : index
  return %d#0, %d#1, %d#2, %back : index, index, index, index
}

// OVERLAP: is marked disjoint, but the index 4 is outside its basis element 4
func.func @overlapping(%x: index) -> index {
  %r = affine.linearize_index disjoint [%x, %x] by (4) : index
  return %r : index
}

// The indices are 1, 4 and 7, of which one is even.
// LOOPS: 4 : index
// LOOPS-NEXT: 2.0{{0*(e\+0+)?}} : f32
// LOOPS-NEXT: 59049 : i32
// EMPTY: -1 : index
// EMPTY-NEXT: {{^}}0.0{{0*(e\+0+)?}} : f32
// EMPTY-NEXT: 1 : i32
func.func @loops(%n: index) -> (index, f32, i32) {
  %even = affine.for %i = max affine_map<() -> (1, -5)>() to min affine_map<()[n] -> (n, 20)>()[%n]
      step 3 iter_args(%last = %n) -> index {
    %next = affine.if affine_set<(i) : (i mod 2 == 0, i >= 0)>(%i) -> index {
      affine.yield %i : index
    } else {
      affine.yield %last : index
    }
    affine.yield %next : index
  }
  %quarter = arith.constant 0.25 : f32
  %three = arith.constant 3 : i32
  %sum = affine.parallel (%i) = (0) to (min(%n, 8)) reduce ("addf") -> f32 {
    affine.yield %quarter : f32
  }
  %power = affine.parallel (%i, %j) = (0, 0) to (2, %n) step (1, 2) reduce ("muli") -> i32 {
    affine.yield %three : i32
  }
  return %even, %sum, %power : index, f32, i32
}

// Adding the step to the last index would overflow.
// END: 9223372036854775805 : index
func.func @near_the_end() -> index {
  %zero = arith.constant 0 : index
  %r = affine.for %i = 9223372036854775800 to 9223372036854775807 step 5 iter_args(%a = %zero) -> index {
    affine.yield %i : index
  }
  return %r : index
}

// MEMORY: dense<[2, 3]> : vector<2xindex>
// MEMORY-NEXT: 6 : index
// MEMORY-NEXT: poison : index
// OUTSIDE: error: 'affine.vector_store' op is out of bounds
func.func @memory(%row: index) -> (vector<2xindex>, index, index) {
  %a = memref.alloc() : memref<4x4xindex>
  %b = memref.alloc() : memref<8xindex, 1>
  %tag = memref.alloc() : memref<1xi32>
  affine.for %i = 0 to 16 {
    affine.store %i, %a[%i floordiv 4, %i mod 4] : memref<4x4xindex>
  }
  %v = affine.vector_load %a[0, 2] : memref<4x4xindex>, vector<2xindex>
  affine.vector_store %v, %a[%row, 0] : memref<4x4xindex>, vector<2xindex>
  %two = arith.constant 2 : index
  %four = arith.constant 4 : index
  // Two elements from each row: 1, 2, 3 and 6.
  affine.dma_start %a[0, 1], %b[%row], %tag[0], %four, %four, %two
      : memref<4x4xindex>, memref<8xindex, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %four : memref<1xi32>
  affine.prefetch %b[100], read, locality<0>, data : memref<8xindex, 1>
  %last = affine.load %b[%row + 3] : memref<8xindex, 1>
  %unwritten = affine.load %b[0] : memref<8xindex, 1>
  return %v, %last, %unwritten : vector<2xindex>, index, index
}
