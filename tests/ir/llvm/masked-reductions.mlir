// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --arg 4 | FileCheck %s --check-prefix=ALL
// RUN: pleat run %s --arg 2 | FileCheck %s --check-prefix=TWO
// RUN: exits 3 pleat run %s --arg 5 | FileCheck %s --check-prefix=LONG
// ALL: 113 : i32
// TWO: 101 : i32
// LONG: is given a length above its number of lanes

llvm.func @main(%length: i32) -> i32 {
  %start = llvm.mlir.constant(100 : i32) : i32
  %lanes = llvm.mlir.constant(dense<[1, 2, 4, 8]> : vector<4xi32>) : vector<4xi32>
  %mask = llvm.mlir.constant(dense<[true, false, true, true]> : vector<4xi1>) : vector<4xi1>
  %sum = "llvm.intr.vp.reduce.add"(%start, %lanes, %mask, %length)
      : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  llvm.return %sum : i32
}
