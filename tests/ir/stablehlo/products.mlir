// RUN: round-trip %s | FileCheck %s --check-prefix=PRINT
// RUN: pleat run --all %s | FileCheck %s
// RUN: pleat fold %s | pleat run --all | FileCheck %s

// PRINT: stablehlo.dot %a, %v, precision = [HIGH, DEFAULT] :
// PRINT: batching_dims = [0] x [0], contracting_dims = [1] x [1], algorithm = <lhs_precision_type = f32, {{.*}}_accumulation = false> :
// CHECK: dense<[21, 43]> : tensor<2xi32>
// CHECK-NEXT: dense<[5, 25]> : tensor<2xi64>
// CHECK-NEXT: dense<{{\[}}[7, 15], [10, 22]]> : tensor<2x2xi32>
// CHECK-NEXT: dense<5> : tensor<i32>
// CHECK-NEXT: dense<[3, 7]> : tensor<2xi32>
func.func @dots() -> (tensor<2xi32>, tensor<2xi64>, tensor<2x2xi32>, tensor<i32>, tensor<2xi32>) {
  %a = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %v = stablehlo.constant dense<[1, 10]> : tensor<2xi32>
  %dot = stablehlo.dot %a, %v, precision = [HIGH, DEFAULT] : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %rows = stablehlo.dot_general %a, %a, batching_dims = [0] x [0], contracting_dims = [1] x [1],
      algorithm = <lhs_precision_type = f32, rhs_precision_type = f32, accumulation_type = f32,
                   lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1,
                   allow_imprecise_accumulation = false>
      : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2xi64>
  %flipped = stablehlo.einsum %a, %a, config = "ab,bc->ca" : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %trace = stablehlo.unary_einsum %a, config = "aa->" : (tensor<2x2xi32>) -> tensor<i32>
  %sums = stablehlo.unary_einsum %a, config = "...k->..." : (tensor<2x2xi32>) -> tensor<2xi32>
  return %dot, %rows, %flipped, %trace, %sums : tensor<2xi32>, tensor<2xi64>, tensor<2x2xi32>, tensor<i32>, tensor<2xi32>
}

// Narrow integers wrap, booleans are or-ed, and bf16 does not stall at 256.
// CHECK-NEXT: dense<-7> : tensor<i4>
// CHECK-NEXT: dense<true> : tensor<i1>
// CHECK-NEXT: dense<1.024000e+03> : tensor<bf16>
// CHECK-NEXT: dense<(-2.000000e+00,{{ ?}}0.000000e+00)> : tensor<complex<f32>>
// CHECK-NEXT: dense<0> : tensor<2x2xi8>
func.func @element_types() -> (tensor<i4>, tensor<i1>, tensor<bf16>, tensor<complex<f32>>, tensor<2x2xi8>) {
  %narrow = stablehlo.constant dense<[-3, 4]> : tensor<2xi4>
  %truths = stablehlo.constant dense<true> : tensor<2xi1>
  %ones = stablehlo.constant dense<1.0> : tensor<1024xbf16>
  %i = stablehlo.constant dense<(0.0, 1.0)> : tensor<2xcomplex<f32>>
  %empty = stablehlo.constant dense<> : tensor<2x0xi8>
  %0 = stablehlo.dot %narrow, %narrow : (tensor<2xi4>, tensor<2xi4>) -> tensor<i4>
  %1 = stablehlo.dot %truths, %truths : (tensor<2xi1>, tensor<2xi1>) -> tensor<i1>
  %2 = stablehlo.dot %ones, %ones : (tensor<1024xbf16>, tensor<1024xbf16>) -> tensor<bf16>
  %3 = stablehlo.dot %i, %i : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<complex<f32>>
  %4 = stablehlo.dot_general %empty, %empty, contracting_dims = [1] x [1] : (tensor<2x0xi8>, tensor<2x0xi8>) -> tensor<2x2xi8>
  return %0, %1, %2, %3, %4 : tensor<i4>, tensor<i1>, tensor<bf16>, tensor<complex<f32>>, tensor<2x2xi8>
}

// The last row is in no group.
// CHECK-NEXT: dense<{{\[}}[10], [200], [300], [0]]>
func.func @ragged() -> tensor<4x1xi32> {
  %rows = stablehlo.constant dense<[[1], [2], [3], [4]]> : tensor<4x1xi32>
  %weights = stablehlo.constant dense<[[[10]], [[100]]]> : tensor<2x1x1xi32>
  %sizes = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %result = "chlo.ragged_dot"(%rows, %weights, %sizes) {ragged_dot_dimension_numbers = #chlo.ragged_dot<
      lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1],
      lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}
      : (tensor<4x1xi32>, tensor<2x1x1xi32>, tensor<2xi32>) -> tensor<4x1xi32>
  return %result : tensor<4x1xi32>
}

// PRINT: dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {stride = [2], pad = {{\[}}[-1, 2]], reverse = [true]}
// CHECK-NEXT: dense<{{\[\[}}[23, 40]]]>
// CHECK-NEXT: dense<{{\[\[}}[1, 20, 2, 30, 3, 40]]]>
func.func @convolutions() -> (tensor<1x1x2xi32>, tensor<1x1x6xi32>) {
  %x = stablehlo.constant dense<[[[1, 2, 3, 4]]]> : tensor<1x1x4xi32>
  %k = stablehlo.constant dense<[[[1, 10]]]> : tensor<1x1x2xi32>
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
      window = {reverse = [true], stride = [2], pad = [[-1, 2]]}
      {batch_group_count = 1, feature_group_count = 1} : (tensor<1x1x4xi32>, tensor<1x1x2xi32>) -> tensor<1x1x2xi32>
  %1 = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {lhs_dilate = [2]}
      {batch_group_count = 1, feature_group_count = 1} : (tensor<1x1x4xi32>, tensor<1x1x2xi32>) -> tensor<1x1x6xi32>
  return %0, %1 : tensor<1x1x2xi32>, tensor<1x1x6xi32>
}
