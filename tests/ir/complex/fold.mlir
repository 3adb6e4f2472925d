// RUN: round-trip %s > /dev/null
// RUN: pleat fold %s | FileCheck %s

!c = complex<f32>

// CHECK-LABEL: @constants
// CHECK-NEXT: complex.constant [-5.000000e+00 : f32, 1.200000e+01 : f32]
// CHECK-NEXT: return
func.func @constants() -> !c {
  %two = arith.constant 2.0 : f32
  %three = arith.constant 3.0 : f32
  %z = complex.create %two, %three : !c
  %square = complex.mul %z, %z : !c
  return %square : !c
}

// CHECK-LABEL: @parts
// CHECK-NEXT: %[[NEGATED:.*]] = arith.negf %y
// CHECK-NEXT: return %z, %y, %x, %[[NEGATED]]
func.func @parts(%z: !c, %x: f32, %y: f32) -> (!c, f32, f32, f32) {
  %real = complex.re %z : !c
  %imaginary = complex.im %z : !c
  %whole = complex.create %real, %imaginary : !c
  %made = complex.create %x, %y : !c
  %second = complex.im %made : !c
  %conjugate = complex.conj %made : !c
  %kept = complex.re %conjugate : !c
  %flipped = complex.im %conjugate : !c
  return %whole, %second, %kept, %flipped : !c, f32, f32, f32
}

// CHECK-LABEL: @exact
// CHECK-NEXT: return %z, %z, %z, %z, %z
func.func @exact(%z: !c) -> (!c, !c, !c, !c, !c) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : !c
  %negative_zero = complex.neg %zero : !c
  %sum = complex.add %negative_zero, %z : !c
  %difference = complex.sub %z, %zero : !c
  %negated = complex.neg %z : !c
  %restored = complex.neg %negated : !c
  %conjugate = complex.conj %z : !c
  %again = complex.conj %conjugate : !c
  %word = complex.bitcast %z : !c to i64
  %float = arith.bitcast %word : i64 to f64
  %back = complex.bitcast %float : f64 to !c
  return %sum, %difference, %restored, %again, %back : !c, !c, !c, !c, !c
}

// Each of these would change a signed zero, an infinity or the rounding.
// CHECK-LABEL: @inexact
// CHECK: return %sum, %product, %ratio, %restored, %exp, %log
func.func @inexact(%z: !c, %w: !c) -> (!c, !c, !c, !c, !c, !c) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : !c
  %one = complex.constant [1.0 : f32, 0.0 : f32] : !c
  %sum = complex.add %z, %zero : !c
  %product = complex.mul %z, %one fastmath<nsz> : !c
  %ratio = complex.div %one, %z fastmath<fast> : !c
  %difference = complex.sub %z, %w : !c
  %restored = complex.add %difference, %w fastmath<fast> : !c
  %logarithm = complex.log %z : !c
  %exp = complex.exp %logarithm : !c
  %power = complex.exp %z fastmath<fast> : !c
  %log = complex.log %power fastmath<fast> : !c
  return %sum, %product, %ratio, %restored, %exp, %log : !c, !c, !c, !c, !c, !c
}

// CHECK-LABEL: @allowed
// CHECK-NEXT: return %z, %z, %z, %z, %z, %z
func.func @allowed(%z: !c, %w: !c) -> (!c, !c, !c, !c, !c, !c) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : !c
  %one = complex.constant [1.0 : f32, 0.0 : f32] : !c
  %sum = complex.add %z, %zero fastmath<nsz> : !c
  %product = complex.mul %one, %z fastmath<nnan,nsz> : !c
  %ratio = complex.div %z, %one fastmath<nnan,nsz> : !c
  %difference = complex.sub %z, %w fastmath<reassoc,nsz> : !c
  %restored = complex.add %w, %difference fastmath<reassoc,nsz> : !c
  %total = complex.add %w, %z fastmath<fast> : !c
  %rest = complex.sub %total, %w fastmath<fast> : !c
  %logarithm = complex.log %z fastmath<fast> : !c
  %exp = complex.exp %logarithm fastmath<fast> : !c
  return %sum, %product, %ratio, %restored, %rest, %exp : !c, !c, !c, !c, !c, !c
}
