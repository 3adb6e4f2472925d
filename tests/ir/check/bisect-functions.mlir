// Logs of passes on single functions.
// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: exits 3 pleat bisect input.mlir after.log --inputs 20 | FileCheck %s
// RUN: exits 3 pleat check pleat-check/before.mlir pleat-check/after.mlir --inputs 20
// RUN: FileCheck %s --check-prefix=SAVED < pleat-check/before.mlir
// CHECK:      after tidy on @dead: no public function uses it
// CHECK-NEXT: after tidy on @set:
// CHECK-NEXT: @set: no difference
// CHECK-NEXT: @get: differs in result 0
// CHECK:      first wrong pass: tidy
// SAVED: @other

// Threads interleave the dumps of their functions.
// RUN: exits 3 pleat bisect input.mlir before.log | FileCheck %s --check-prefix=THREADS
// THREADS: first wrong pass: guilty

// RUN: exits 3 pleat bisect nested.mlir nested.log | FileCheck %s --check-prefix=NESTED
// NESTED:      after right on @inner:
// NESTED-NEXT: @f: proved
// NESTED-NEXT: @outer: proved
// NESTED-NEXT: after wrong on @inner:
// NESTED-NEXT: @f: differs

// An outlined kernel has the name of its module, and perhaps of a kernel in another.
// RUN: pleat bisect kernel.mlir kernel.log | FileCheck %s --check-prefix=KERNEL
// RUN: sed 's|^// second: ||' kernel.mlir > kernels.mlir
// RUN: exits 4 pleat bisect kernels.mlir kernel.log 2>&1 | FileCheck %s --check-prefix=AMBIGUOUS
// KERNEL:      after tidy on @k:
// KERNEL-NEXT: @main: {{proved|no difference}}
// AMBIGUOUS: 2 modules have an @k; dump whole modules

// RUN: pleat bisect alone.log | FileCheck %s --check-prefix=ALONE
// ALONE:      give the pipeline's input first to check its first pass: first
// ALONE-NEXT: no later pass is wrong

//--- input.mlir
memref.global "private" @g : memref<i8> = dense<0>
func.func private @dead(%x: i8) -> i8 {
  %y = arith.addi %x, %x : i8
  return %y : i8
}
func.func @set(%x: i8) {
  %g = memref.get_global @g : memref<i8>
  memref.store %x, %g[] : memref<i8>
  return
}
func.func @get() -> i8 {
  %g = memref.get_global @g : memref<i8>
  %v = memref.load %g[] : memref<i8>
  return %v : i8
}
func.func @other(%x: i8) -> i8 {
  return %x : i8
}
//--- after.log
// -----// IR Dump After Tidy (tidy) //----- //
func.func private @dead(%x: i8) -> i8 {
  return %x : i8
}
// -----// IR Dump After Tidy (tidy) //----- //
func.func @set(%x: i8) {
  return
}
//--- before.log
// -----// IR Dump Before Guilty (guilty) //----- //
func.func @other(%x: i8) -> i8 {
  return %x : i8
}
// -----// IR Dump Before Innocent (innocent) //----- //
func.func private @dead(%x: i8) -> i8 {
  %y = arith.addi %x, %x : i8
  return %y : i8
}
// -----// IR Dump Before Last (last) //----- //
func.func @other(%x: i8) -> i8 {
  %y = arith.addi %x, %x : i8
  return %y : i8
}
//--- nested.mlir
module @inner {
  func.func @f(%x: i1) -> i1 {
    return %x : i1
  }
}
func.func @outer() {
  return
}
//--- nested.log
// -----// IR Dump After Right (right) //----- //
module @inner {
  func.func @f(%y: i1) -> i1 {
    return %y : i1
  }
}
// -----// IR Dump After Wrong (wrong) //----- //
module @inner {
  func.func @f(%y: i1) -> i1 {
    %false = arith.constant false
    return %false : i1
  }
}
//--- kernel.mlir
module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @k() kernel {
      %unused = gpu.thread_id x
      gpu.return
    }
  }
// second: gpu.module @k_0 { gpu.func @k(%x: i1) kernel { gpu.return } }
  func.func @main() {
    %c1 = arith.constant 1 : index
    gpu.launch_func @k::@k blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    return
  }
}
//--- kernel.log
// -----// IR Dump After Tidy (tidy) //----- //
gpu.func @k() kernel {
  gpu.return
}
//--- alone.log
// -----// IR Dump After First (first) //----- //
module {
  func.func @f(%x: i1) -> i1 {
    return %x : i1
  }
}
// -----// IR Dump After Second (second) //----- //
module {
  func.func @f(%y: i1) -> i1 {
    return %y : i1
  }
}
