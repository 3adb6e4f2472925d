// Takes memory from GMP and MPFR, and maps a tensor that is large enough for threads.
func.func @main() -> (i1, f128, f32) {
  %wide = arith.constant -123456789 : i200000
  %square = arith.muli %wide, %wide : i200000
  %rest = arith.remui %wide, %square : i200000
  %is_less = arith.cmpi ult, %rest, %square : i200000
  %two = arith.constant 2.0 : f128
  %power = math.exp %two : f128
  %row = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %rows = stablehlo.broadcast_in_dim %row, dims = [1] : (tensor<4xf32>) -> tensor<150000x4xf32>
  %roots = math.sqrt %rows : tensor<150000x4xf32>
  %three = arith.constant 3 : index
  %root = tensor.extract %roots[%three, %three] : tensor<150000x4xf32>
  return %is_less, %power, %root : i1, f128, f32
}
