// Merging constants must not hide that one operand is built on the other.
// RUN: pleat fold %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat check %s %t

// CHECK-LABEL: @same_op
// CHECK-NOT: arith.andi
// CHECK: return
func.func @same_op(%x: i8) -> i8 {
  %c = arith.constant 60 : i8
  %d = arith.constant 15 : i8
  %wide = arith.andi %x, %c : i8
  %narrow = arith.andi %wide, %d : i8
  %both = arith.andi %narrow, %wide : i8
  %zero = arith.xori %both, %narrow : i8
  return %zero : i8
}

// CHECK-LABEL: @dual_op
// CHECK-NOT: arith.maxsi
// CHECK: return %loose
func.func @dual_op(%x: i8) -> i8 {
  %c = arith.constant 60 : i8
  %d = arith.constant -3 : i8
  %loose = arith.minsi %x, %c : i8
  %tight = arith.minsi %x, %d : i8
  %larger = arith.maxsi %tight, %loose : i8
  return %larger : i8
}

// CHECK-LABEL: @neither_includes_the_other
// CHECK: return %both
func.func @neither_includes_the_other(%x: i8) -> i8 {
  %c = arith.constant 60 : i8
  %d = arith.constant 15 : i8
  %high = arith.andi %x, %c : i8
  %low = arith.andi %x, %d : i8
  %both = arith.andi %high, %low : i8
  return %both : i8
}
