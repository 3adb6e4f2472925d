// Values at the edges of what the ops take.
// RUN: round-trip %s > /dev/null
// RUN: pleat run --all %s | FileCheck %s
// RUN: pleat fold %s | pleat run --all | FileCheck %s

// CHECK: dense<14> : tensor<i32>
func.func @square_in_a_body() -> tensor<i32> {
  %x = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %sum = stablehlo.reduce(%x init: %zero) across dimensions = [0] : (tensor<3xi32>, tensor<i32>) -> tensor<i32>
   reducer(%total: tensor<i32>, %term: tensor<i32>) {
    %square = chlo.square %term : tensor<i32> -> tensor<i32>
    %next = stablehlo.add %total, %square : tensor<i32>
    stablehlo.return %next : tensor<i32>
  }
  return %sum : tensor<i32>
}

// CHECK: dense<[(0.000000e+00,0.000000e+00), (-0.000000e+00,-1.000000e+00)]>
func.func @sign_of_a_complex_zero() -> tensor<2xcomplex<f32>> {
  %z = stablehlo.constant dense<[(-0.0, -0.0), (-0.0, -3.0)]> : tensor<2xcomplex<f32>>
  %sign = stablehlo.sign %z : tensor<2xcomplex<f32>>
  return %sign : tensor<2xcomplex<f32>>
}

// The term of q itself dwarfs the others.
func.func @zeta_just_below_zero() {
  %s = stablehlo.constant dense<2.0> : tensor<2xf64>
  %q = stablehlo.constant dense<[-1.0e-10, -1.0e-20]> : tensor<2xf64>
  %zeta = chlo.zeta %s, %q : tensor<2xf64>, tensor<2xf64> -> tensor<2xf64>
  %expected = stablehlo.constant dense<[1.0e20, 1.0e40]> : tensor<2xf64>
  check.expect_close %zeta, %expected, max_ulp_difference = 4 : tensor<2xf64>, tensor<2xf64>
  return
}

// CHECK: dense<2.000000e+00> : tensor<f80>
func.func @rounding_that_carries() -> tensor<f80> {
  %x = stablehlo.constant dense<1.99> : tensor<f80>
  %rounded = stablehlo.reduce_precision %x, format = e5m2 : tensor<f80>
  return %rounded : tensor<f80>
}

// An axis that is left out is 0.
// CHECK: dense<{{\[\[}}[21], [32]]]> : tensor<1x2x1xi32>
func.func @raw_layouts() -> tensor<1x2x1xi32> {
  %x = stablehlo.constant dense<[[[1, 2, 3]]]> : tensor<1x1x3xi32>
  %k = stablehlo.constant dense<[[[1]], [[10]]]> : tensor<2x1x1xi32>
  %y = "stablehlo.convolution"(%x, %k) {batch_group_count = 1, feature_group_count = 1,
      dimension_numbers = #stablehlo.conv<raw
        input_feature_dimension = 1, input_spatial_dimensions = [2],
        kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2,
        kernel_spatial_dimensions = [0],
        output_batch_dimension = 0, output_feature_dimension = 2, output_spatial_dimensions = [1]>}
      : (tensor<1x1x3xi32>, tensor<2x1x1xi32>) -> tensor<1x2x1xi32>
  return %y : tensor<1x2x1xi32>
}
