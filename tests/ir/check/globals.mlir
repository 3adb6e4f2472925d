// Globals are inputs, and carry state from one function to another.
// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: pleat check state.mlir state.mlir --inputs 50
// RUN: sed 's/store %x,/store %y,/' state.mlir > wrong-store.mlir
// RUN: exits 3 pleat check state.mlir wrong-store.mlir --inputs 50 | FileCheck %s --check-prefix=STATE
// RUN: exits 3 pleat check state.mlir wrong-store.mlir --inputs 50 --entry set | FileCheck %s --check-prefix=STATE
// RUN: sed 's/memref.load.*/arith.constant 0 : i32/' state.mlir > folded.mlir
// RUN: exits 3 pleat check state.mlir folded.mlir --inputs 50 | FileCheck %s --check-prefix=STATE
// RUN: sed 's/@g = %x/@g = %y/' value.mlir > wrong-value.mlir
// RUN: exits 3 pleat check value.mlir wrong-value.mlir --inputs 50 | FileCheck %s --check-prefix=STATE
// STATE:      @set: no difference
// STATE-NEXT: @get: differs in result 0
// STATE-NEXT:   with:   an earlier call of @set(

// RUN: sed 's/private //' value.mlir > public.mlir && sed 's/private //' wrong-value.mlir > wrong-public.mlir
// RUN: exits 3 pleat check public.mlir wrong-public.mlir --inputs 50 | FileCheck %s --check-prefix=VALUE
// VALUE: @set: differs in global @g

// RUN: pleat check outside.mlir outside.mlir --inputs 50 | FileCheck %s --check-prefix=SAME
// RUN: sed 's/addi/muli/' outside.mlir > product.mlir
// RUN: exits 3 pleat check outside.mlir product.mlir | FileCheck %s --check-prefix=OUTSIDE
// RUN: pleat check outside.mlir lowered.mlir --inputs 50 | FileCheck %s --check-prefix=SAME
// RUN: pleat check lowered.mlir lowered.mlir --inputs 50 | FileCheck %s --check-prefix=SAME
// SAME:         @external: no difference on 5{{.}} inputs, 5{{.}} defined
// SAME-NEXT:    @public: no difference on 5{{.}} inputs, 5{{.}} defined
// OUTSIDE:      @external: differs in result 0
// OUTSIDE-NEXT:   with:   @table = dense<
// OUTSIDE:      @public: differs in result 0
// OUTSIDE-NEXT:   with:   @two = dense<

// RUN: sed 's/3, 4/3, 5/' outside.mlir > initial.mlir
// RUN: exits 3 pleat check outside.mlir initial.mlir --inputs 5 | FileCheck %s --check-prefix=INITIAL
// INITIAL: @unused: differs from the start in global @unused at [1]

//--- state.mlir
memref.global "private" @g : memref<i32> = dense<0>
func.func @set(%x: i32, %y: i32) {
  %g = memref.get_global @g : memref<i32>
  memref.store %x, %g[] : memref<i32>
  return
}
func.func @get() -> i32 {
  %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  return %v : i32
}
//--- value.mlir
ml_program.global private mutable @g(0 : i32) : i32
func.func @set(%x: i32, %y: i32) {
  ml_program.global_store @g = %x : i32
  return
}
func.func @get() -> i32 {
  %v = ml_program.global_load @g : i32
  return %v : i32
}
//--- outside.mlir
memref.global constant @table : memref<i32>
memref.global @two : memref<i32> = dense<2>
memref.global constant @unused : memref<2xi32> = dense<[3, 4]>
func.func @external() -> i32 {
  %g = memref.get_global @table : memref<i32>
  %v = memref.load %g[] : memref<i32>
  %r = arith.addi %v, %v : i32
  return %r : i32
}
func.func @public() -> i32 {
  %g = memref.get_global @two : memref<i32>
  %v = memref.load %g[] : memref<i32>
  %r = arith.addi %v, %v : i32
  return %r : i32
}
//--- lowered.mlir
llvm.mlir.global external constant @table() : i32
llvm.mlir.global external @two(2 : i32) : i32
llvm.mlir.global external constant @unused(dense<[3, 4]> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.func @external() -> i32 {
  %g = llvm.mlir.addressof @table : !llvm.ptr
  %v = llvm.load %g : !llvm.ptr -> i32
  %r = llvm.add %v, %v : i32
  llvm.return %r : i32
}
llvm.func @public() -> i32 {
  %g = llvm.mlir.addressof @two : !llvm.ptr
  %v = llvm.load %g : !llvm.ptr -> i32
  %r = llvm.add %v, %v : i32
  llvm.return %r : i32
}
