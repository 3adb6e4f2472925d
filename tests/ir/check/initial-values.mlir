// The initial value of a public global counts even if no function reads it.

// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: sed 's/xi32/xf32/; s/<7>/<7.0>/' splat.mlir > floats.mlir
// RUN: exits 4 pleat check splat.mlir floats.mlir | FileCheck %s --check-prefix=UNLIKE
// UNLIKE: @table: not compared: a public global is not alike in the two

// RUN: pleat check splat.mlir lowered.mlir
// RUN: sed 's/<7>/<8>/' lowered.mlir > wrong.mlir
// RUN: exits 3 pleat check splat.mlir wrong.mlir | FileCheck %s --check-prefix=WRONG
// WRONG: @table: differs from the start in global @table at [0, 0]

//--- splat.mlir
memref.global constant @table : memref<2x3xi32> = dense<7>
func.func @main(%x: i8) -> i8 {
  return %x : i8
}

//--- lowered.mlir
llvm.mlir.global external constant @table(dense<7> : tensor<2x3xi32>) : !llvm.array<2 x array<3 x i32>>
llvm.func @main(%x: i8) -> i8 {
  llvm.return %x : i8
}
