func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %squares = stablehlo.multiply %x, %x : tensor<2x3xf32> loc(#length)
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = stablehlo.reduce(%squares init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32> loc(#length)
  %scales = stablehlo.rsqrt %sums : tensor<2xf32> loc(#length)
  %wide = stablehlo.broadcast_in_dim %scales, dims = [0] : (tensor<2xf32>) -> tensor<2x3xf32> loc(#scale)
  %unit = stablehlo.multiply %x, %wide : tensor<2x3xf32> loc(#scale)
  return %unit : tensor<2x3xf32>
}
#call = loc("layer"("model.py":20:8))
#length = loc(callsite("normalise"("model.py":7:4) at #call))
#scale = loc(callsite("normalise"("model.py":8:4) at #call))
