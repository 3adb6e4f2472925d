// RUN: round-trip %s > /dev/null
// RUN: pleat run --all %s
// RUN: pleat fold %s | FileCheck %s

func.func @transforms() {
  %x = stablehlo.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %spectrum = stablehlo.fft %x, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %spectrum, dense<[(10.0, 0.0), (-2.0, 2.0), (-2.0, 0.0)]> : tensor<3xcomplex<f32>>
  %prime = stablehlo.iota dim = 0 : tensor<67xf64>
  %there = stablehlo.fft %prime, type = RFFT, length = [67] : (tensor<67xf64>) -> tensor<34xcomplex<f64>>
  %back = stablehlo.fft %there, type = IRFFT, length = [67] : (tensor<34xcomplex<f64>>) -> tensor<67xf64>
  check.expect_almost_eq %back, %prime : tensor<67xf64>
  return
}

// The other triangle is never read.
func.func @solvers() {
  %a = stablehlo.constant dense<[[(4.0, 0.0), (0.0, 2.0)], [(99.0, 0.0), (10.0, 0.0)]]> : tensor<2x2xcomplex<f32>>
  %upper = stablehlo.cholesky %a : tensor<2x2xcomplex<f32>>
  check.expect_eq_const %upper, dense<[[(2.0, 0.0), (0.0, 1.0)], [(0.0, 0.0), (3.0, 0.0)]]> : tensor<2x2xcomplex<f32>>
  %b = stablehlo.constant dense<[[4.0, 99.0], [2.0, 10.0]]> : tensor<2x2xf16>
  %lower = stablehlo.cholesky %b, lower = true : tensor<2x2xf16>
  check.expect_eq_const %lower, dense<[[2.0, 0.0], [1.0, 3.0]]> : tensor<2x2xf16>
  %side = stablehlo.constant dense<[[8.0], [20.0]]> : tensor<2x1xf16>
  %x = "stablehlo.triangular_solve"(%b, %side) {left_side = true, lower = true, unit_diagonal = false,
      transpose_a = #stablehlo<transpose TRANSPOSE>} : (tensor<2x2xf16>, tensor<2x1xf16>) -> tensor<2x1xf16>
  check.expect_eq_const %x, dense<[[1.0], [2.0]]> : tensor<2x1xf16>
  return
}

func.func @batch_norms() {
  %x = stablehlo.constant dense<[[1.0, 0.0], [3.0, 8.0]]> : tensor<2x2xbf16>
  %scale = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xbf16>
  %offset = stablehlo.constant dense<[0.0, 10.0]> : tensor<2xbf16>
  %y, %mean, %variance = "stablehlo.batch_norm_training"(%x, %scale, %offset) {epsilon = 0.0 : f32, feature_index = 1}
      : (tensor<2x2xbf16>, tensor<2xbf16>, tensor<2xbf16>) -> (tensor<2x2xbf16>, tensor<2xbf16>, tensor<2xbf16>)
  check.expect_eq_const %y, dense<[[-1.0, 8.0], [1.0, 12.0]]> : tensor<2x2xbf16>
  check.expect_eq_const %variance, dense<[1.0, 16.0]> : tensor<2xbf16>
  %again = "stablehlo.batch_norm_inference"(%x, %scale, %offset, %mean, %variance) {epsilon = 0.0 : f32, feature_index = 1}
      : (tensor<2x2xbf16>, tensor<2xbf16>, tensor<2xbf16>, tensor<2xbf16>, tensor<2xbf16>) -> tensor<2x2xbf16>
  check.expect_eq %again, %y : tensor<2x2xbf16>
  %wider = stablehlo.constant dense<[1.0, 13.0]> : tensor<2xbf16>
  %grad:3 = "stablehlo.batch_norm_grad"(%x, %scale, %mean, %wider, %y) {epsilon = 3.0 : f32, feature_index = 1}
      : (tensor<2x2xbf16>, tensor<2xbf16>, tensor<2xbf16>, tensor<2xbf16>, tensor<2x2xbf16>) -> (tensor<2x2xbf16>, tensor<2xbf16>, tensor<2xbf16>)
  check.expect_eq_const %grad#0, dense<[[-0.375, 0.0], [0.375, 0.0]]> : tensor<2x2xbf16>
  check.expect_eq_const %grad#1, dense<[1.0, 4.0]> : tensor<2xbf16>
  check.expect_eq_const %grad#2, dense<[0.0, 20.0]> : tensor<2xbf16>
  return
}

// The bits are the generators' published answers for a key and a counter of zero.
// CHECK-LABEL: @random
// CHECK: stablehlo.rng_bit_generator %state, algorithm = THREE_FRY
// CHECK: stablehlo.rng %three, %four, %shape, distribution = UNIFORM
func.func @random() {
  %state = stablehlo.constant dense<0> : tensor<2xui64>
  %next, %fried = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<2xui32>)
  check.expect_eq_const %fried, dense<[0x6B200159, 0x99BA4EFE]> : tensor<2xui32>
  check.expect_eq_const %next, dense<[0, 1]> : tensor<2xui64>
  %other, %bits = stablehlo.rng_bit_generator %state, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui32>)
  check.expect_eq_const %bits, dense<[0x6627E8D5, 0xE169C58D, 0xBC57AC4C]> : tensor<3xui32>

  %three = stablehlo.constant dense<3.0> : tensor<f16>
  %four = stablehlo.constant dense<4.0> : tensor<f16>
  %shape = stablehlo.constant dense<5000> : tensor<1xi64>
  %drawn = stablehlo.rng %three, %four, %shape, distribution = UNIFORM : (tensor<f16>, tensor<f16>, tensor<1xi64>) -> tensor<5000xf16>
  %floors = stablehlo.floor %drawn : tensor<5000xf16>
  check.expect_eq_const %floors, dense<3.0> : tensor<5000xf16>
  return
}
