// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --entry rounding --arg -7 --arg 2 | FileCheck %s --check-prefix=ROUND
// RUN: pleat run %s --entry rounding --arg -32768 --arg 5 | FileCheck %s --check-prefix=LOWEST
// RUN: exits 3 pleat run %s --entry rounding --arg -32768 --arg -1 | FileCheck %s --check-prefix=OVERFLOW
// RUN: pleat fold %s | FileCheck %s

// ROUND: -3 : i16
// ROUND-NEXT: -4 : i16
// ROUND-NEXT: -3 : i16
// ROUND-NEXT: -1 : i16

// LOWEST: -6553 : i16
// LOWEST-NEXT: -6554 : i16
// LOWEST-NEXT: -6553 : i16
// LOWEST-NEXT: -3 : i16

// OVERFLOW: division.mlir:[[# @LINE + 4]]:16: error: 'arith.divsi' op is undefined: it divides -32768 : i16 by -1 : i16
// OVERFLOW: note: with %a = -32768 : i16, %b = -1 : i16
// OVERFLOW: note: in @rounding
func.func @rounding(%a: i16, %b: i16) -> (i16, i16, i16, i16) {
  %truncated = arith.divsi %a, %b : i16
  %floor = arith.floordivsi %a, %b : i16
  %ceiling = arith.ceildivsi %a, %b : i16
  %remainder = arith.remsi %a, %b : i16
  return %truncated, %floor, %ceiling, %remainder : i16, i16, i16, i16
}

// An op that must fail stays, even when nothing uses it.
// CHECK-LABEL: @by_zero
// CHECK: arith.divui %one, %zero
func.func @by_zero() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %unused = arith.divui %one, %zero : i32
  return
}
