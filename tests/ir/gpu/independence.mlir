// A loop that is proved free of races needs no shadows. These buffers fit the limit only without.
// RUN: pleat run %s --entry rows --memory-limit 4 | FileCheck %s --check-prefix ROWS
// RUN: pleat run %s --entry flat --memory-limit 4
// RUN: pleat run %s --entry tiles --memory-limit 4
// RUN: pleat run %s --entry tile_loops --memory-limit 4
// RUN: exits 4 pleat run %s --entry unproved --memory-limit 4
// RUN: pleat run %s --entry unproved

// ROWS: 7 : i8
func.func @rows() -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %seven = arith.constant 7 : i8
  %m = memref.alloc() : memref<512x512xi8>
  memref.store %seven, %m[%c0, %c0] : memref<512x512xi8>
  scf.parallel (%i, %j) = (%c1, %c0) to (%c8, %c8) step (%c1, %c1) {
    %v = memref.load %m[%c0, %c0] : memref<512x512xi8>
    memref.store %v, %m[%i, %j] : memref<512x512xi8>
  }
  %r = memref.load %m[%c1, %c1] : memref<512x512xi8>
  return %r : i8
}

func.func @flat() {
  %m = memref.alloc() : memref<262144xi8>
  affine.parallel (%i, %j) = (0, 0) to (8, 8) {
    %v = arith.index_cast %i : index to i8
    affine.for %k = 0 to 4 {
      affine.store %v, %m[%i * 32 + %j * 4 + %k] : memref<262144xi8>
    }
  }
  return
}

func.func @tiles() {
  %m = memref.alloc() : memref<262144xi8>
  scf.forall (%i) = (0) to (100) step (32) {
    %v = arith.index_cast %i : index to i8
    %size = affine.min affine_map<(i) -> (32, 100 - i)>(%i)
    %tile = memref.subview %m[%i] [%size] [1] : memref<262144xi8> to memref<?xi8, strided<[1], offset: ?>>
    linalg.fill ins(%v : i8) outs(%tile : memref<?xi8, strided<[1], offset: ?>>)
  }
  return
}

func.func @tile_loops() {
  %m = memref.alloc() : memref<262144xi8>
  affine.parallel (%i) = (0) to (100) step (32) {
    %v = arith.index_cast %i : index to i8
    affine.for %k = affine_map<(i) -> (i)>(%i) to min affine_map<(i) -> (i + 32, 100)>(%i) {
      affine.store %v, %m[%k] : memref<262144xi8>
    }
  }
  return
}

func.func @unproved() {
  %m = memref.alloc() : memref<262144xi8>
  affine.parallel (%i) = (0) to (8) {
    %v = arith.index_cast %i : index to i8
    affine.store %v, %m[(%i * 3) mod 8] : memref<262144xi8>
  }
  return
}

// Each of these is one step away from a loop that has a proof.

// RUN: pleat run %s --entry long_tiles --arg 32
// RUN: exits 3 pleat run %s --entry long_tiles --arg 33 2>&1 | FileCheck %s --check-prefix RACE
// RACE: op races with
func.func @long_tiles(%size: index) {
  %m = memref.alloc() : memref<256xi8>
  scf.forall (%i) = (0) to (100) step (32) {
    %v = arith.index_cast %i : index to i8
    %tile = memref.subview %m[%i] [%size] [1] : memref<256xi8> to memref<?xi8, strided<[1], offset: ?>>
    linalg.fill ins(%v : i8) outs(%tile : memref<?xi8, strided<[1], offset: ?>>)
  }
  return
}

// RUN: pleat run %s --entry rows_overlap --arg 4
// RUN: exits 3 pleat run %s --entry rows_overlap --arg 3 2>&1 | FileCheck %s --check-prefix RACE
func.func @rows_overlap(%stride: index) {
  %m = memref.alloc() : memref<16xindex>
  %rows = memref.reinterpret_cast %m to offset: [0], sizes: [4, 4], strides: [%stride, 1]
      : memref<16xindex> to memref<4x4xindex, strided<[?, 1]>>
  scf.forall (%i, %j) in (4, 4) {
    memref.store %i, %rows[%i, %j] : memref<4x4xindex, strided<[?, 1]>>
  }
  return
}

// RUN: pleat run %s --entry views_overlap --arg 4
// RUN: exits 3 pleat run %s --entry views_overlap --arg 3 2>&1 | FileCheck %s --check-prefix RACE
func.func @views_overlap(%offset: index) {
  %m = memref.alloc() : memref<8xindex>
  %later = memref.subview %m[%offset] [4] [1] : memref<8xindex> to memref<4xindex, strided<[1], offset: ?>>
  scf.forall (%i) in (4) {
    %v = memref.load %m[%i] : memref<8xindex>
    memref.store %i, %later[%i] : memref<4xindex, strided<[1], offset: ?>>
  }
  return
}

// RUN: exits 3 pleat run %s --entry index_wraps 2>&1 | FileCheck %s --check-prefix RACE
func.func @index_wraps() {
  %m = memref.alloc() : memref<512xindex>
  scf.forall (%i) in (257) {
    %byte = arith.index_cast %i : index to i8
    %at = arith.index_castui %byte : i8 to index
    memref.store %i, %m[%at] : memref<512xindex>
  }
  return
}
