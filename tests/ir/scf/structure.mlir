// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --entry switch --arg 5 | FileCheck %s --check-prefix=CASE
// RUN: pleat run %s --entry switch --arg 6 | FileCheck %s --check-prefix=DEFAULT
// RUN: pleat run %s --entry parallel | FileCheck %s --check-prefix=PARALLEL
// RUN: exits 3 pleat run %s --entry stride --arg 0 | FileCheck %s --check-prefix=STEP
// RUN: pleat fold %s | FileCheck %s

// CASE: 50 : i32
// DEFAULT: -1 : i32
func.func @switch(%which: index) -> i32 {
  %r = scf.index_switch %which -> i32
  case 2 {
    %c20 = arith.constant 20 : i32
    scf.yield %c20 : i32
  }
  case 5 {
    %c50 = scf.execute_region -> i32 {
      %c = arith.constant 50 : i32
      cf.br ^done(%c : i32)
    ^done(%v: i32):
      scf.yield %v : i32
    }
    scf.yield %c50 : i32
  }
  default {
    %none = arith.constant -1 : i32
    scf.yield %none : i32
  }
  return %r : i32
}

// The digits show the order: the last index is the fastest.
// PARALLEL: 12123 : index
// CHECK-LABEL: @parallel
// CHECK-NOT: scf.parallel
// CHECK: return %c12123
func.func @parallel() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c10 = arith.constant 10 : index
  %r = scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c3) step (%c1, %c1) init (%c0) -> index {
    %digit = arith.addi %i, %j : index
    scf.reduce(%digit : index) {
    ^bb0(%total: index, %next: index):
      %shifted = arith.muli %total, %c10 : index
      %sum = arith.addi %shifted, %next : index
      scf.reduce.return %sum : index
    }
  }
  return %r : index
}

// STEP: error: 'scf.for' op needs a positive step
func.func @stride(%step: index) {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  scf.for unsigned %i = %c0 to %c9 step %step {
  }
  return
}

// CHECK-LABEL: @unused_results
// CHECK: scf.if %flag -> (f32)
func.func @unused_results(%flag: i1, %x: f32, %y: f32) -> (f32, f32) {
  %r:3 = scf.if %flag -> (f32, f32, f32) {
    %sum = arith.addf %x, %y : f32
    scf.yield %sum, %x, %x : f32, f32, f32
  } else {
    scf.yield %y, %x, %y : f32, f32, f32
  }
  return %r#1, %r#2 : f32, f32
}

// CHECK-LABEL: @one_trip
// CHECK-NOT: scf.for
// CHECK: "other.use"(%c4)
func.func @one_trip() {
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  scf.for %i = %c4 to %c7 step %c7 {
    "other.use"(%i) : (index) -> ()
  }
  return
}
