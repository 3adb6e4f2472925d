// RUN: round-trip %s > /dev/null
// RUN: pleat fold %s | FileCheck %s
// RUN: pleat fold %s --index-bits 64 | FileCheck %s --check-prefix=WIDE
// RUN: pleat run %s --entry widths --index-bits 32 | FileCheck %s --check-prefix=NARROW

// A product wraps alike at both widths, and the quotient of it does not.
// CHECK-LABEL: @widths
// CHECK: index.divu %c4294967296
// CHECK: index.sizeof
// WIDE: return %c4294967296, %c65536, %c64
// NARROW: 0 : index
// NARROW-NEXT: 0 : index
// NARROW-NEXT: 32 : index
func.func @widths() -> (index, index, index) {
  %big = index.constant 65536
  %square = index.mul %big, %big
  %back = index.divu %square, %big
  %bits = index.sizeof
  return %square, %back, %bits : index, index, index
}

// CHECK-LABEL: @at_least_one
// CHECK: return %true
func.func @at_least_one(%x: index) -> i1 {
  %zero = index.constant 0
  %one = index.constant 1
  %most = index.maxs %x, %one
  %is_positive = index.cmp sgt(%most, %zero)
  return %is_positive : i1
}
