// Inputs on which a right lowering does something else, or cannot be run.
// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: pleat check before.mlir after.mlir --inputs 60 --steps 1000 | FileCheck %s

// CHECK:      @before_start: no difference {{.*}} leaves its result open
// CHECK-NEXT: @past_end: no difference {{.*}} leaves its result open
// CHECK-NEXT: @sized: no difference {{.*}} too large for a buffer

//--- before.mlir
func.func @before_start(%m: memref<4xi32>, %i: index, %pad: i32) -> i32 {
  %v = vector.transfer_read %m[%i], %pad : memref<4xi32>, vector<1xi32>
  %r = vector.extract %v[0] : i32 from vector<1xi32>
  return %r : i32
}
func.func @past_end(%m: memref<4xi32>, %i: index) -> i32 {
  %v = vector.load %m[%i] : memref<4xi32>, vector<1xi32>
  %r = vector.extract %v[0] : i32 from vector<1xi32>
  return %r : i32
}
func.func @sized(%n: i32) -> index {
  %zero = arith.constant 0 : index
  %shift = arith.constant 20 : i32
  %many = arith.shrui %n, %shift : i32
  %rows = arith.index_castui %many : i32 to index
  %t = tensor.empty(%rows) : tensor<?x100000xi32>
  %r = tensor.dim %t, %zero : tensor<?x100000xi32>
  return %r : index
}

//--- after.mlir
func.func @before_start(%m: memref<4xi32>, %i: index, %pad: i32) -> i32 {
  %end = arith.constant 4 : index
  %is_inside = arith.cmpi slt, %i, %end : index
  %r = scf.if %is_inside -> i32 {
    %x = memref.load %m[%i] : memref<4xi32>
    scf.yield %x : i32
  } else {
    scf.yield %pad : i32
  }
  return %r : i32
}
func.func @past_end(%m: memref<4xi32>, %i: index) -> i32 {
  %r = memref.load %m[%i] : memref<4xi32>
  return %r : i32
}
func.func @sized(%n: i32) -> index {
  %zero = arith.constant 0 : index
  %shift = arith.constant 20 : i32
  %many = arith.shrui %n, %shift : i32
  %rows = arith.index_castui %many : i32 to index
  %m = memref.alloc(%rows) : memref<?x100000xi32>
  %r = memref.dim %m, %zero : memref<?x100000xi32>
  return %r : index
}
