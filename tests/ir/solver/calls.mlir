// RUN: pleat fold %s --split-input-file | FileCheck %s

// A private function is folded for the calls that reach it, and each call for its own arguments.
// CHECK-LABEL: @scale
// CHECK: arith.muli %x, %c3_i32
// CHECK-LABEL: @caller
// CHECK-NOT: call
// CHECK: return %c6_i32, %c15_i32
func.func private @scale(%x: i32, %factor: i32) -> i32 {
  %r = arith.muli %x, %factor : i32
  return %r : i32
}
func.func @caller() -> (i32, i32) {
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %a = call @scale(%c2, %c3) : (i32, i32) -> i32
  %b = call @scale(%c5, %c3) : (i32, i32) -> i32
  return %a, %b : i32, i32
}

// -----

// One that another dialect names may be called with anything.
// CHECK-LABEL: @named
// CHECK-NEXT: return %x
func.func private @named(%x: i32) -> i32 {
  return %x : i32
}
func.func @caller() -> i32 {
  %c2 = arith.constant 2 : i32
  "other.launch"() {kernels = [{entry = @named}]} : () -> ()
  %r = call @named(%c2) : (i32) -> i32
  return %r : i32
}

// -----

// Recursion under an unknown condition ends, and keeps what does not change.
// CHECK-LABEL: @descend
// CHECK: arith.addi %depth, %c7_i32
// CHECK-LABEL: @caller
// CHECK: call @descend
func.func private @descend(%depth: i32, %stride: i32) {
  %stop = "other.flip"(%depth) : (i32) -> i1
  scf.if %stop {
    %next = arith.addi %depth, %stride : i32
    func.call @descend(%next, %stride) : (i32, i32) -> ()
  }
  return
}
func.func @caller() {
  %c0 = arith.constant 0 : i32
  %c7 = arith.constant 7 : i32
  call @descend(%c0, %c7) : (i32, i32) -> ()
  return
}

// -----

// A store on one of two paths that return is not sure to happen.
// CHECK-LABEL: @maybe_stores
// CHECK-LABEL: @caller
// CHECK: memref.load
func.func private @maybe_stores(%cell: memref<i32>, %skip: i1) {
  cf.cond_br %skip, ^leave, ^store
^leave:
  return
^store:
  %c9 = arith.constant 9 : i32
  memref.store %c9, %cell[] : memref<i32>
  return
}
func.func @caller(%skip: i1) -> i32 {
  %c1 = arith.constant 1 : i32
  %cell = memref.alloca() : memref<i32>
  memref.store %c1, %cell[] : memref<i32>
  call @maybe_stores(%cell, %skip) : (memref<i32>, i1) -> ()
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}

// -----

// CHECK-LABEL: @indirect
// CHECK: call @outside(%x)
func.func private @outside(i32) -> i32
func.func @indirect(%x: i32) -> i32 {
  %f = constant @outside : (i32) -> i32
  %r = call_indirect %f(%x) : (i32) -> i32
  return %r : i32
}
