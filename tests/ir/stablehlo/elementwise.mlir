// RUN: round-trip %s > /dev/null
// RUN: pleat run --all %s
// RUN: pleat fold %s | pleat run --all

// What arith leaves undefined has a result.
func.func @division() {
  %a = stablehlo.constant dense<[7, -7, -128, 5]> : tensor<4xi8>
  %b = stablehlo.constant dense<[2, 2, -1, 0]> : tensor<4xi8>
  %quotient = stablehlo.divide %a, %b : tensor<4xi8>
  %remainder = stablehlo.remainder %a, %b : tensor<4xi8>
  check.expect_eq_const %quotient, dense<[3, -3, -128, -1]> : tensor<4xi8>
  check.expect_eq_const %remainder, dense<[1, -1, 0, 5]> : tensor<4xi8>
  %c = stablehlo.constant dense<[250, 9]> : tensor<2xui8>
  %d = stablehlo.constant dense<[3, 0]> : tensor<2xui8>
  %unsigned = stablehlo.divide %c, %d : tensor<2xui8>
  check.expect_eq_const %unsigned, dense<[83, 255]> : tensor<2xui8>
  return
}

func.func @shifts() {
  %a = stablehlo.constant dense<[-8, -8, -8, 8]> : tensor<4xi64>
  %b = stablehlo.constant dense<[1, 64, -1, 200]> : tensor<4xi64>
  %left = stablehlo.shift_left %a, %b : tensor<4xi64>
  %signed = stablehlo.shift_right_arithmetic %a, %b : tensor<4xi64>
  %logical = stablehlo.shift_right_logical %a, %b : tensor<4xi64>
  check.expect_eq_const %left, dense<[-16, 0, 0, 0]> : tensor<4xi64>
  check.expect_eq_const %signed, dense<[-4, -1, -1, 0]> : tensor<4xi64>
  check.expect_eq_const %logical, dense<[0x7FFFFFFFFFFFFFFC, 0, 0, 0]> : tensor<4xi64>
  return
}

func.func @conversions() {
  %a = stablehlo.constant dense<[-1.9, 300.0, -300.0, 0x7FC00000, -0.0]> : tensor<5xf32>
  %signed = stablehlo.convert %a : (tensor<5xf32>) -> tensor<5xi8>
  %unsigned = stablehlo.convert %a : (tensor<5xf32>) -> tensor<5xui4>
  %truth = stablehlo.convert %a : (tensor<5xf32>) -> tensor<5xi1>
  %complex = stablehlo.convert %truth : (tensor<5xi1>) -> tensor<5xcomplex<f64>>
  %back = stablehlo.convert %complex : (tensor<5xcomplex<f64>>) -> tensor<5xi32>
  check.expect_eq_const %signed, dense<[-1, 127, -128, 0, 0]> : tensor<5xi8>
  check.expect_eq_const %unsigned, dense<[0, 15, 0, 0, 0]> : tensor<5xui4>
  check.expect_eq_const %back, dense<[1, 1, 1, 1, 0]> : tensor<5xi32>
  return
}

func.func @bits() {
  %a = stablehlo.constant dense<[0x1234, 0xABCD]> : tensor<2xui16>
  %split = stablehlo.bitcast_convert %a : (tensor<2xui16>) -> tensor<2x4xui4>
  %joined = stablehlo.bitcast_convert %a : (tensor<2xui16>) -> tensor<ui32>
  check.expect_eq_const %split, dense<[[4, 3, 2, 1], [13, 12, 11, 10]]> : tensor<2x4xui4>
  check.expect_eq_const %joined, dense<0xABCD1234> : tensor<ui32>
  %b = stablehlo.constant dense<[1.0625, 1.1875, 1.0e+9, -1.0e-9]> : tensor<4xf32>
  %reduced = stablehlo.reduce_precision %b, format = e5m3 : tensor<4xf32>
  check.expect_eq_const %reduced, dense<[1.0, 1.25, 0x7F800000, -0.0]> : tensor<4xf32>
  return
}

func.func @booleans_and_powers() {
  %p = stablehlo.constant dense<[true, true, false]> : tensor<3xi1>
  %q = stablehlo.constant dense<[true, false, false]> : tensor<3xi1>
  %sum = stablehlo.add %p, %q : tensor<3xi1>
  %greater = stablehlo.compare GT, %p, %q : (tensor<3xi1>, tensor<3xi1>) -> tensor<3xi1>
  check.expect_eq %sum, %p : tensor<3xi1>
  check.expect_eq_const %greater, dense<[false, true, false]> : tensor<3xi1>
  %base = stablehlo.constant dense<[3, -1, 2, 0]> : tensor<4xi32>
  %exponent = stablehlo.constant dense<[4, -3, -1, -1]> : tensor<4xi32>
  %power = stablehlo.power %base, %exponent : tensor<4xi32>
  check.expect_eq_const %power, dense<[81, -1, 0, 0]> : tensor<4xi32>
  return
}

func.func @orders() {
  %a = stablehlo.constant dense<[-0.0, 0x7F80, 0xFFC0]> : tensor<3xbf16>
  %b = stablehlo.constant dense<[0.0, 0x7FC0, 0xFF80]> : tensor<3xbf16>
  %usual = stablehlo.compare LT, %a, %b, FLOAT : (tensor<3xbf16>, tensor<3xbf16>) -> tensor<3xi1>
  %total = stablehlo.compare LT, %a, %b, TOTALORDER : (tensor<3xbf16>, tensor<3xbf16>) -> tensor<3xi1>
  check.expect_eq_const %usual, dense<false> : tensor<3xi1>
  check.expect_eq_const %total, dense<true> : tensor<3xi1>
  %c = stablehlo.constant dense<[(1.0, 5.0), (2.0, 0.0)]> : tensor<2xcomplex<f32>>
  %low = stablehlo.constant dense<(1.0, 6.0)> : tensor<complex<f32>>
  %high = stablehlo.constant dense<(1.5, 0.0)> : tensor<complex<f32>>
  %clamped = stablehlo.clamp %low, %c, %high
      : (tensor<complex<f32>>, tensor<2xcomplex<f32>>, tensor<complex<f32>>) -> tensor<2xcomplex<f32>>
  check.expect_eq_const %clamped, dense<[(1.0, 6.0), (1.5, 0.0)]> : tensor<2xcomplex<f32>>
  return
}

func.func @special_functions() {
  %x = stablehlo.constant dense<[0.5, -0.999]> : tensor<2xf64>
  %inverse = chlo.erf_inv %x : tensor<2xf64> -> tensor<2xf64>
  %back = chlo.erf %inverse : tensor<2xf64> -> tensor<2xf64>
  check.expect_close %back, %x, max_ulp_difference = 2 : tensor<2xf64>, tensor<2xf64>
  %called = stablehlo.custom_call @mhlo.erf(%inverse) : (tensor<2xf64>) -> tensor<2xf64>
  check.expect_eq %called, %back : tensor<2xf64>
  %z = stablehlo.constant dense<(0.6, 0.0)> : tensor<complex<f64>>
  %parts = chlo._asin_acos_kernel %z : tensor<complex<f64>> -> tensor<complex<f64>>
  check.expect_almost_eq_const %parts, dense<(0.8, 0.0)> : tensor<complex<f64>>
  %one = chlo.constant dense<1.0> : tensor<f64>
  %two = "chlo.constant_like"(%one) {value = 2.0 : f64} : (tensor<f64>) -> tensor<f64>
  %digamma = chlo.digamma %one : tensor<f64> -> tensor<f64>
  %zeta = chlo.zeta %two, %one : tensor<f64>, tensor<f64> -> tensor<f64>
  %trigamma = chlo.polygamma %one, %one : tensor<f64>, tensor<f64> -> tensor<f64>
  %next = chlo.next_after %one, %two : tensor<f64>, tensor<f64> -> tensor<f64>
  check.expect_almost_eq_const %digamma, dense<-0.5772156649015329> : tensor<f64>, tolerance = 1.0e-14
  check.expect_almost_eq_const %zeta, dense<1.6449340668482264> : tensor<f64>, tolerance = 1.0e-14
  check.expect_almost_eq %zeta, %trigamma : tensor<f64>
  check.expect_close %next, %one, min_ulp_difference = 1 : tensor<f64>, tensor<f64>
  return
}

func.func @broadcasts() {
  %column = stablehlo.constant dense<[[10], [20]]> : tensor<2x1xi32>
  %row = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %pair = stablehlo.constant dense<[12, 21]> : tensor<2xi32>
  %sum = chlo.broadcast_add %column, %row : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  %less = chlo.broadcast_compare %sum, %pair
      {broadcast_dimensions = array<i64: 0>, comparison_direction = #chlo<comparison_direction LT>}
      : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<2x3xi1>
  %chosen = chlo.broadcast_select %less, %row, %column
      : (tensor<2x3xi1>, tensor<3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %chosen, dense<[[1, 10, 10], [20, 20, 20]]> : tensor<2x3xi32>
  return
}

// A result may take the place of an operand, but only of one that nothing else can see.
func.func @in_place() {
  %count = stablehlo.iota dim = 0 : tensor<4xi32>
  %twice = stablehlo.add %count, %count : tensor<4xi32>
  %view = stablehlo.reshape %twice : (tensor<4xi32>) -> tensor<2x2xi32>
  %negated = stablehlo.negate %twice : tensor<4xi32>
  %sum = stablehlo.add %negated, %count : tensor<4xi32>
  check.expect_eq_const %view, dense<[[0, 2], [4, 6]]> : tensor<2x2xi32>
  check.expect_eq_const %sum, dense<[0, -1, -2, -3]> : tensor<4xi32>
  return
}
