// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: pleat check buffers.mlir lowered.mlir --inputs 40 | FileCheck %s
// CHECK:      @second: no difference
// CHECK-NEXT: @_mlir_ciface_second: no difference
// CHECK-NEXT: @bare: no difference
// CHECK-NEXT: @relay: no difference
// CHECK-NEXT: @keep: no difference

// A step between two lowered versions takes its signatures from the last version before them.
// RUN: sed 's/first\[.stride\]/first[%%one]/' lowered.mlir > strideless.mlir
// RUN: exits 3 pleat bisect buffers.mlir lowered.mlir strideless.mlir --inputs 40 | FileCheck %s --check-prefix=STRIDE
// STRIDE:      after strideless.mlir:
// STRIDE-NEXT: @second: differs in result 0
// STRIDE-NEXT: input: %a = dense<
// STRIDE-NEXT: with: dynamic strides and offsets
// STRIDE:      @_mlir_ciface_second: differs in result 0
// STRIDE:      first wrong pass: strideless.mlir
// RUN: sed 's/one = llvm.mlir.constant(1/one = llvm.mlir.constant(2/' lowered.mlir > two.mlir
// RUN: exits 3 pleat check buffers.mlir two.mlir --entry second | sed -n 's/ *replay: pleat repl/pleat run/p' > replay
// RUN: sh replay | grep 2
// RUN: exits 4 pleat check lowered.mlir lowered.mlir --entry second

// RUN: sed '/llvm.store %x/d' lowered.mlir > forgetful.mlir
// RUN: exits 3 pleat check buffers.mlir forgetful.mlir --entry keep | FileCheck %s --check-prefix=GLOBAL
// RUN: exits 3 pleat check lowered.mlir forgetful.mlir --entry keep | FileCheck %s --check-prefix=GLOBAL
// GLOBAL: @keep: differs in global @last

// RUN: pleat check kernel.mlir kernel.mlir --inputs 10 | FileCheck %s --check-prefix=GPU --implicit-check-not=@fill
// GPU: @host: no difference
// RUN: sed 's/store %x/store %zero/' kernel.mlir | exits 3 pleat check kernel.mlir -

//--- buffers.mlir
memref.global @last : memref<f32> = dense<1.0>
func.func private @sink(memref<f32>) -> index
func.func @second(%a: memref<2xi32, strided<[?], offset: ?>>) -> (i32, index) {
  %one = arith.constant 1 : index
  %x = memref.load %a[%one] : memref<2xi32, strided<[?], offset: ?>>
  return %x, %one : i32, index
}
func.func @bare(%t: tensor<2xi32>) -> tensor<2xi32> {
  return %t : tensor<2xi32>
}
func.func @relay(%m: memref<f32>) -> index {
  %r = call @sink(%m) : (memref<f32>) -> index
  return %r : index
}
func.func @keep(%x: f32, %ok: i1) {
  cf.assert %ok, "no"
  %g = memref.get_global @last : memref<f32>
  memref.store %x, %g[] : memref<f32>
  return
}

//--- lowered.mlir
!pair = !llvm.struct<(i32, i64)>
!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
llvm.mlir.global external @last(1.0 : f32) : f32
llvm.func @sink(!llvm.ptr, !llvm.ptr, i64) -> i64
llvm.func @abort()
llvm.func @second(%base: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64, %size: i64, %stride: i64) -> !pair {
  %one = llvm.mlir.constant(1 : i64) : i64
  %first = llvm.getelementptr %aligned[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %place = llvm.getelementptr %first[%stride] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %y = llvm.load %place : !llvm.ptr -> i32
  %none = llvm.mlir.poison : !pair
  %half = llvm.insertvalue %y, %none[0] : !pair
  %both = llvm.insertvalue %one, %half[1] : !pair
  llvm.return %both : !pair
}
llvm.func @_mlir_ciface_second(%results: !llvm.ptr, %a: !llvm.ptr) {
  %d = llvm.load %a : !llvm.ptr -> !descriptor
  %p = llvm.extractvalue %d[1] : !descriptor
  %offset = llvm.extractvalue %d[2] : !descriptor
  %size = llvm.extractvalue %d[3, 0] : !descriptor
  %step = llvm.extractvalue %d[4, 0] : !descriptor
  %r = llvm.call @second(%p, %p, %offset, %size, %step) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> !pair
  llvm.store %r, %results : !pair, !llvm.ptr
  llvm.return
}
llvm.func @bare(%t: !llvm.ptr) -> !llvm.ptr {
  llvm.return %t : !llvm.ptr
}
llvm.func @relay(%base: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64) -> i64 {
  %r = llvm.call @sink(%base, %aligned, %offset) : (!llvm.ptr, !llvm.ptr, i64) -> i64
  llvm.return %r : i64
}
llvm.func @keep(%x: f32, %ok: i1) {
  llvm.cond_br %ok, ^go_on, ^stop
^go_on:
  %g = llvm.mlir.addressof @last : !llvm.ptr
  llvm.store %x, %g : f32, !llvm.ptr
  llvm.return
^stop:
  llvm.call @abort() : () -> ()
  llvm.unreachable
}

//--- kernel.mlir
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%m: memref<4xi32>, %x: i32) kernel {
      %zero = arith.constant 0 : i32
      %i = gpu.thread_id x
      memref.store %x, %m[%i] : memref<4xi32>
      gpu.return
    }
  }
  func.func @host(%m: memref<4xi32>, %y: i32) {
    %one = arith.constant 1 : index
    %four = arith.constant 4 : index
    gpu.launch_func @kernels::@fill blocks in (%one, %one, %one) threads in (%four, %one, %one)
      args(%m : memref<4xi32>, %y : i32)
    return
  }
}
