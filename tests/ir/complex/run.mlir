// RUN: round-trip %s > /dev/null
// RUN: rm -rf %t && mkdir %t && cd %t && %python %S/../inputs/complex_functions.py > /dev/null
// RUN: pleat run %s --all | FileCheck %s

!c = complex<f64>

// The sign of a zero chooses the side of a branch cut.
// CHECK: (0.000000e+00,2.000000e+00)
// CHECK-NEXT: (0.000000e+00,-2.000000e+00)
// CHECK-NEXT: -3.141592653589793
func.func @cuts() -> (!c, !c, f64) {
  %above = complex.constant [-4.0, 0.0] : !c
  %below = complex.conj %above : !c
  %up = complex.sqrt %above : !c
  %down = complex.sqrt %below : !c
  %angle = complex.angle %below : !c
  return %up, %down, %angle : !c, !c, f64
}

// Nothing overflows or cancels on the way to a result that fits.
// CHECK-NEXT: (1.000000e+00,0.000000e+00)
// CHECK-NEXT: 5.000000e+300
// CHECK-NEXT: (1.000000e+00,{{-?}}0.000000e+00)
// CHECK-NEXT: (1.000000e-30,1.000000e-30)
// CHECK-NEXT: (1.000000e-30,1.000000e-30)
func.func @extremes() -> (!c, f64, !c, !c, !c) {
  %huge = complex.constant [3.0e300, 4.0e300] : !c
  %tiny = complex.constant [1.0e-30, 1.0e-30] : !c
  %one = complex.div %huge, %huge : !c
  %size = complex.abs %huge : !c
  %limit = complex.tanh %huge : !c
  %grown = complex.expm1 %tiny : !c
  %shrunk = complex.log1p %tiny : !c
  return %one, %size, %limit, %grown, %shrunk : !c, f64, !c, !c, !c
}

// CHECK-NEXT: (0x7FF0000000000000,0xFFF0000000000000)
// CHECK-NEXT: (0.000000e+00,-0.000000e+00)
// CHECK-NEXT: (0x7FF0000000000000,0.000000e+00)
// CHECK-NEXT: (0xFFF0000000000000,0.000000e+00)
// CHECK-NEXT: (0.000000e+00,0.000000e+00)
// CHECK-NEXT: (1.000000e+00,0.000000e+00)
func.func @zero_and_infinity() -> (!c, !c, !c, !c, !c, !c) {
  %zero = complex.constant [0.0, 0.0] : !c
  %plain = complex.constant [1.0, -2.0] : !c
  %infinite = complex.constant [0x7FF0000000000000 : f64, 0.0] : !c
  %by_zero = complex.div %plain, %zero : !c
  %by_infinity = complex.div %plain, %infinite : !c
  %exp = complex.exp %infinite : !c
  %log = complex.log %zero : !c
  %sign = complex.sign %zero : !c
  %power = complex.pow %zero, %zero : !c
  return %by_zero, %by_infinity, %exp, %log, %sign, %power : !c, !c, !c, !c, !c, !c
}

// CHECK-NEXT: (-4.000000e+00,0.000000e+00) : complex<f16>
// CHECK-NEXT: (-2.500000e-01,-0.000000e+00) : complex<f128>
func.func @whole_powers() -> (complex<f16>, complex<f128>) {
  %narrow = complex.constant [1.0 : f16, 1.0 : f16] : complex<f16>
  %wide = complex.constant [1.0 : f128, 1.0 : f128] : complex<f128>
  %four = arith.constant 4 : i32
  %minus_four = arith.constant -4 : i100
  %up = complex.powi %narrow, %four : complex<f16>, i32
  %down = complex.powi %wide, %minus_four fastmath<nnan> : complex<f128>, i100
  return %up, %down : complex<f16>, complex<f128>
}

// CHECK-NEXT: true
// CHECK-NEXT: true
// CHECK-NEXT: poison : f64
func.func @comparisons_and_poison() -> (i1, i1, f64) {
  %zero = complex.constant [0.0, 0.0] : !c
  %negated = complex.neg %zero : !c
  %nan = complex.constant [0x7FF8000000000000 : f64, 0.0] : !c
  %equal = complex.eq %zero, %negated : !c
  %unequal = complex.neq %nan, %nan : !c
  %poison = ub.poison : !c
  %sum = complex.add %zero, %poison : !c
  %real = complex.re %sum : !c
  return %equal, %unequal, %real : i1, i1, f64
}

// The real part is the low half, even where a part does not fill its bytes.
// CHECK-NEXT: 1073757184 : i32
// CHECK-NEXT: (1.000000e+00,2.000000e+00) : complex<f4E2M1FN>
func.func @bits() -> (i32, complex<f4E2M1FN>) {
  %pair = complex.constant [1.0 : f16, 2.0 : f16] : complex<f16>
  %word = complex.bitcast %pair : complex<f16> to i32
  %byte = arith.constant 0x42 : i8
  %small = complex.bitcast %byte : i8 to complex<f4E2M1FN>
  return %word, %small : i32, complex<f4E2M1FN>
}
