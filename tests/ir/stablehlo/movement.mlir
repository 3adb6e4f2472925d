// RUN: round-trip %s > /dev/null
// RUN: pleat run --all %s
// RUN: pleat fold %s | pleat run --all

func.func @views() {
  %count = stablehlo.iota dim = 0 : tensor<6xi32>
  %matrix = stablehlo.reshape %count : (tensor<6xi32>) -> tensor<2x3xi32>
  %turned = stablehlo.transpose %matrix, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %reversed = stablehlo.reverse %turned, dims = [0] : tensor<3x2xi32>
  %part = stablehlo.slice %reversed [0:3:2, 1:2] : (tensor<3x2xi32>) -> tensor<2x1xi32>
  %wide = stablehlo.broadcast_in_dim %part, dims = [1, 0] : (tensor<2x1xi32>) -> tensor<3x2xi32>
  %deep = stablehlo.broadcast %wide, sizes = [1] : (tensor<3x2xi32>) -> tensor<1x3x2xi32>
  check.expect_eq_const %deep, dense<[[[5, 3], [5, 3], [5, 3]]]> : tensor<1x3x2xi32>
  return
}

func.func @pads() {
  %a = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi8>
  %none = stablehlo.constant dense<> : tensor<0xi8>
  %zero = stablehlo.constant dense<0> : tensor<i8>
  %cut = stablehlo.pad %a, %zero, low = [-1], high = [-2], interior = [1] : (tensor<4xi8>, tensor<i8>) -> tensor<4xi8>
  %gone = stablehlo.pad %a, %zero, low = [-9], high = [7], interior = [0] : (tensor<4xi8>, tensor<i8>) -> tensor<2xi8>
  %made = stablehlo.pad %none, %zero, low = [1], high = [0], interior = [5] : (tensor<0xi8>, tensor<i8>) -> tensor<1xi8>
  %all = stablehlo.concatenate %cut, %none, %gone, %made, dim = 0
      : (tensor<4xi8>, tensor<0xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<7xi8>
  check.expect_eq_const %all, dense<[0, 2, 0, 3, 0, 0, 0]> : tensor<7xi8>
  return
}

// A start is moved until the window fits, and an unsigned one is never negative.
func.func @windows() {
  %a = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi8>
  %negative = stablehlo.constant dense<-1> : tensor<i64>
  %huge = stablehlo.constant dense<0xFFFFFFFFFFFFFFFF> : tensor<ui64>
  %first = stablehlo.dynamic_slice %a, %negative, sizes = [2] : (tensor<4xi8>, tensor<i64>) -> tensor<2xi8>
  %updated = stablehlo.dynamic_update_slice %a, %first, %huge : (tensor<4xi8>, tensor<2xi8>, tensor<ui64>) -> tensor<4xi8>
  check.expect_eq_const %updated, dense<[1, 2, 1, 2]> : tensor<4xi8>
  check.expect_eq_const %a, dense<[1, 2, 3, 4]> : tensor<4xi8>
  %scalar = stablehlo.dynamic_slice %negative, sizes = [] : (tensor<i64>) -> tensor<i64>
  %same = stablehlo.dynamic_update_slice %scalar, %negative : (tensor<i64>, tensor<i64>) -> tensor<i64>
  check.expect_eq %same, %negative : tensor<i64>
  return
}

func.func @dynamic_forms() {
  %shape = stablehlo.constant dense<[2, 3]> : tensor<2xi64>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %six = stablehlo.constant dense<6> : tensor<1xi32>
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %nine = stablehlo.constant dense<9.0> : tensor<f16>
  %size = stablehlo.constant dense<3> : tensor<i32>
  %count = stablehlo.dynamic_iota %shape, dim = 1 : (tensor<2xi64>) -> tensor<?x?xf16>
  %flat = stablehlo.dynamic_reshape %count, %six : (tensor<?x?xf16>, tensor<1xi32>) -> tensor<?xf16>
  %odd = stablehlo.real_dynamic_slice %flat, %one, %six, %two
      : (tensor<?xf16>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf16>
  %padded = stablehlo.dynamic_pad %odd, %nine, %one, %one, %one
      : (tensor<?xf16>, tensor<f16>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf16>
  %length = stablehlo.get_dimension_size %padded, dim = 0 : (tensor<?xf16>) -> tensor<i32>
  %short = stablehlo.set_dimension_size %padded, %size, dim = 0 : (tensor<?xf16>, tensor<i32>) -> tensor<?xf16>
  %rows = stablehlo.dynamic_broadcast_in_dim %short, %shape, dims = [1] : (tensor<?xf16>, tensor<2xi64>) -> tensor<2x3xf16>
  check.expect_eq_const %length, dense<7> : tensor<i32>
  check.expect_eq_const %rows, dense<[[9.0, 1.0, 9.0], [9.0, 1.0, 9.0]]> : tensor<2x3xf16>
  return
}
