// RUN: pleat fold %s --split-input-file | FileCheck %s

// A counter has its range in a loop that is far too long to follow, and the loop is known to end.
// CHECK-LABEL: @long_loop
// CHECK: memref.store %true
// CHECK-LABEL: @calls_idle_loop
// CHECK-NOT: call
func.func @long_loop(%flag: memref<i1>) {
  %c0 = arith.constant 0 : i64
  %c4 = arith.constant 4 : i64
  %end = arith.constant 4000000000000 : i64
  cf.br ^body(%c0 : i64)
^body(%i: i64):
  %is_inside = arith.cmpi ult, %i, %end : i64
  memref.store %is_inside, %flag[] : memref<i1>
  %next = arith.addi %i, %c4 : i64
  %done = arith.cmpi eq, %next, %end : i64
  cf.cond_br %done, ^exit, ^body(%next : i64)
^exit:
  return
}
func.func @calls_idle_loop() {
  call @idle_loop() : () -> ()
  return
}
func.func @idle_loop() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %start = arith.constant 2000000000 : i32
  cf.br ^head(%start : i32)
^head(%i: i32):
  %more = arith.cmpi sgt, %i, %c0 : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %next = arith.subi %i, %c1 : i32
  cf.br ^head(%next : i32)
^exit:
  return
}

// -----

// A counter that steps over its bound wraps, so the loop never ends and has no range.
// CHECK-LABEL: @misses_its_bound
// CHECK: scf.while
// CHECK: arith.cmpi slt
func.func @misses_its_bound(%flag: memref<i1>) {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %c7 = arith.constant 7 : i32
  %c9 = arith.constant 9 : i32
  scf.while (%i = %c0) : (i32) -> i32 {
    %more = arith.cmpi ne, %i, %c7 : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%j: i32):
    %is_small = arith.cmpi slt, %j, %c9 : i32
    memref.store %is_small, %flag[] : memref<i1>
    %next = arith.addi %j, %c2 : i32
    scf.yield %next : i32
  }
  return
}

// -----

// With an unknown bound, a step of 1 cannot pass it, but a step of 2 may wrap.
// CHECK-LABEL: @unknown_bound
// CHECK: scf.while
// CHECK: arith.addi %j, %c2
// CHECK-NOT: scf.while
func.func @unknown_bound(%n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  scf.while (%i = %c1) : (i32) -> i32 {
    %more = arith.cmpi sle, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%j: i32):
    %next = arith.addi %j, %c2 : i32
    scf.yield %next : i32
  }
  scf.while (%i = %c0) : (i32) -> i32 {
    %more = arith.cmpi slt, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%j: i32):
    %next = arith.addi %j, %c1 : i32
    scf.yield %next : i32
  }
  return
}

// -----

// A loop is still followed for what is used after it: its counter, a value made from that, a
// constant that replaces an unknown, and one that only a late trip chooses.
// CHECK-LABEL: @counter_after
// CHECK: return %c102_i32, %c10404_i32
// CHECK-LABEL: @replaced
// CHECK: return %c3
// CHECK-LABEL: @chosen_late
// CHECK: return %c3
func.func @counter_after() -> (i32, i32) {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %c100 = arith.constant 100 : i32
  cf.br ^body(%c0 : i32)
^body(%i: i32):
  %next = arith.addi %i, %c3 : i32
  %square = arith.muli %next, %next : i32
  %more = arith.cmpi slt, %next, %c100 : i32
  cf.cond_br %more, ^body(%next : i32), ^exit
^exit:
  return %next, %square : i32, i32
}
func.func @replaced(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %c100 = arith.constant 100 : i32
  cf.br ^head(%c0, %x : i32, i32)
^head(%i: i32, %last: i32):
  %more = arith.cmpi slt, %i, %c100 : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %next = arith.addi %i, %c3 : i32
  cf.br ^head(%next, %c3 : i32, i32)
^exit:
  return %last : i32
}
func.func @chosen_late(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c8 = arith.constant 8 : i32
  cf.br ^body(%c0, %x : i32, i32)
^body(%i: i32, %last: i32):
  %is_it = arith.cmpi eq, %i, %c3 : i32
  %kept = arith.select %is_it, %i, %last : i32
  %next = arith.addi %i, %c1 : i32
  %more = arith.cmpi slt, %next, %c8 : i32
  cf.cond_br %more, ^body(%next, %kept : i32, i32), ^exit
^exit:
  return %kept : i32
}

// -----

// A loop that only reads a known buffer is followed for as long as its loads agree.
// CHECK-LABEL: @reads
// CHECK: "my.use"(%c7
func.func @reads() {
  %c7 = arith.constant 7 : i32
  %buffer = memref.alloc() : memref<40xi32>
  affine.for %i = 0 to 40 {
    affine.store %c7, %buffer[%i] : memref<40xi32>
  }
  affine.for %i = 0 to 40 {
    %x = affine.load %buffer[%i] : memref<40xi32>
    "my.use"(%x) : (i32) -> ()
  }
  return
}
