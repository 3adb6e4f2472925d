// RUN: pleat fold %s --split-input-file | FileCheck %s

// A loop of branches is followed, and a value that it defines is known after it.
// CHECK-LABEL: @collatz_steps
// CHECK: return %c111_i32
func.func @collatz_steps() -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c27 = arith.constant 27 : i32
  cf.br ^head(%c27, %c0 : i32, i32)
^head(%n: i32, %steps: i32):
  %done = arith.cmpi eq, %n, %c1 : i32
  cf.cond_br %done, ^exit, ^body
^exit:
  return %steps : i32
^body:
  %odd = arith.trunci %n : i32 to i1
  %half = arith.shrui %n, %c1 : i32
  %triple = arith.muli %n, %c3 : i32
  %up = arith.addi %triple, %c1 : i32
  %next = arith.select %odd, %up, %half : i32
  %counted = arith.addi %steps, %c1 : i32
  cf.br ^head(%next, %counted : i32, i32)
}

// -----

// An exit that may be taken in any iteration must not see only the last one.
// CHECK-LABEL: @early_exit
// CHECK: return %i : i32
func.func @early_exit() -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  cf.br ^head(%c0 : i32)
^head(%i: i32):
  %stop = "other.flip"() : () -> i1
  cf.cond_br %stop, ^exit, ^head(%c1 : i32)
^exit:
  return %i : i32
}

// -----

// A loop that may not end stays, though nothing uses it. One that was followed to its end goes.
// CHECK-LABEL: @termination
// CHECK: scf.while
// CHECK-NOT: scf.while
func.func @termination(%start: i8) {
  %c0 = arith.constant 0 : i8
  %c2 = arith.constant 2 : i8
  %a = scf.while (%x = %start) : (i8) -> i8 {
    %more = arith.cmpi ne, %x, %c0 : i8
    scf.condition(%more) %x : i8
  } do {
  ^bb0(%x: i8):
    %next = arith.addi %x, %c2 : i8
    scf.yield %next : i8
  }
  %b = scf.while (%x = %c2) : (i8) -> i8 {
    %more = arith.cmpi ne, %x, %c0 : i8
    scf.condition(%more) %x : i8
  } do {
  ^bb0(%x: i8):
    %next = arith.addi %x, %c2 : i8
    scf.yield %next : i8
  }
  return
}

// -----

// An inner loop is followed even where the outer one cannot be.
// CHECK-LABEL: @known_inside_unknown
// CHECK: scf.for
// CHECK-NEXT: "other.use"(%c45)
func.func @known_inside_unknown(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  scf.for %i = %c0 to %n step %c1 {
    %sum = scf.for %k = %c0 to %c10 step %c1 iter_args(%total = %c0) -> index {
      %next = arith.addi %total, %k : index
      scf.yield %next : index
    }
    "other.use"(%sum) : (index) -> ()
  }
  return
}

// -----

// Widening ends the analysis at once, and narrowing wins the bound back.
// CHECK-LABEL: @narrowing
// CHECK: return %c1000000000000_i64
func.func @narrowing() -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %end = arith.constant 1000000000000 : i64
  cf.br ^head(%c0 : i64)
^head(%i: i64):
  %more = arith.cmpi slt, %i, %end : i64
  %next = arith.addi %i, %c1 : i64
  cf.cond_br %more, ^step, ^exit
^step:
  %again = arith.addi %i, %c1 : i64
  cf.br ^head(%again : i64)
^exit:
  return %i : i64
}

// -----

// A loop with two ways in says nothing of what flows round it.
// CHECK-LABEL: @irreducible
// CHECK: return %b : i32
func.func @irreducible(%which: i1, %stop: i1) -> i32 {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  cf.cond_br %which, ^left(%c1 : i32), ^right(%c2 : i32)
^left(%a: i32):
  "other.use"(%a) : (i32) -> ()
  cf.br ^right(%a : i32)
^right(%b: i32):
  cf.cond_br %stop, ^exit, ^left(%b : i32)
^exit:
  return %b : i32
}

// -----

// Carried values that only trade one value among themselves are that value.
// CHECK-LABEL: @invariants
// CHECK-NEXT: return %x, %x
func.func @invariants(%n: index, %step: index, %x: f32) -> (f32, f32) {
  %r:2 = scf.for %i = %step to %n step %step iter_args(%a = %x, %b = %x) -> (f32, f32) {
    scf.yield %b, %a : f32, f32
  }
  return %r#0, %r#1 : f32, f32
}

// -----

// A loop that counts to a bound that is only partly known: its counter stays within that bound,
// what it leaves alone is kept, and what it changes later than its first pass is not.
// CHECK-LABEL: @counting
// CHECK: ^bb1(%i: i32, %late: i32, %early: i32):
// CHECK: return %true, %c7_i32, %late
func.func @counting(%byte: i8) -> (i1, i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %limit = arith.constant 256 : i32
  %n = arith.extui %byte : i8 to i32
  cf.br ^head(%zero, %seven, %zero, %zero : i32, i32, i32, i32)
^head(%i: i32, %kept: i32, %late: i32, %early: i32):
  %more = arith.cmpi slt, %i, %n : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %next = arith.addi %i, %one : i32
  %same = arith.muli %kept, %one : i32
  cf.br ^head(%next, %same, %early, %i : i32, i32, i32, i32)
^exit:
  %is_small = arith.cmpi ult, %i, %limit : i32
  return %is_small, %kept, %late : i1, i32, i32
}

// -----

// Its one pass does not show that it ends: a step of 2 may pass the bound.
// CHECK-LABEL: @calls_endless
// CHECK-NEXT: call @endless
func.func @calls_endless(%n: i32) {
  call @endless(%n) : (i32) -> ()
  return
}

func.func @endless(%n: i32) {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  cf.br ^head(%zero : i32)
^head(%i: i32):
  %more = arith.cmpi ne, %i, %n : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %next = arith.addi %i, %two : i32
  cf.br ^head(%next : i32)
^exit:
  return
}
