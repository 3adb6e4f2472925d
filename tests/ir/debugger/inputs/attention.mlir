func.func @main(%scores: tensor<2x3xf32>, %mask: tensor<2x3xi1>) -> tensor<2x3xf32> {
  %squares = stablehlo.multiply %scores, %scores : tensor<2x3xf32> loc(#attend)
  %hidden = stablehlo.constant dense<0xFF800000> : tensor<2x3xf32> loc(unknown)
  %masked = stablehlo.select %mask, %squares, %hidden : tensor<2x3xi1>, tensor<2x3xf32> loc(#attend)
  %weights = call @softmax(%masked) : (tensor<2x3xf32>) -> tensor<2x3xf32> loc(#attend)
  return %weights : tensor<2x3xf32>
}
func.func private @softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32> loc(#softmax)
  %max = stablehlo.reduce(%x init: %least) applies stablehlo.maximum across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32> loc(#softmax)
  %maxes = stablehlo.broadcast_in_dim %max, dims = [0] : (tensor<2xf32>) -> tensor<2x3xf32> loc(#softmax)
  %shifted = stablehlo.subtract %x, %maxes : tensor<2x3xf32> loc("jit(attend)/sub"(#softmax))
  %exp = stablehlo.exponential %shifted : tensor<2x3xf32> loc(fused[unknown, #softmax, "library.toy":9:1])
  %zero = stablehlo.constant dense<0.0> : tensor<f32> loc(#softmax)
  %sum = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32> loc(#softmax)
  %sums = stablehlo.broadcast_in_dim %sum, dims = [0] : (tensor<2xf32>) -> tensor<2x3xf32> loc(#softmax)
  %weights = stablehlo.divide %exp, %sums : tensor<2x3xf32> loc(#softmax)
  return %weights : tensor<2x3xf32>
}
#attend = loc("attend"("attention.toy":5:11))
#softmax = loc(callsite("softmax"("attention.toy":2:11 to :50) at #attend))
