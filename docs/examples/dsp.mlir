func.func @main(%pixels: tensor<4xi32>) -> (tensor<4xi32>, i32) {
  %gain = dsp.constant 24 : !dsp.fixed<4>
  %bright = dsp.scale %pixels, %gain : tensor<4xi32>
  %bias = arith.constant 200 : i32
  %image = dsp.clamp_add %bright, %bias : tensor<4xi32>
  %white = "dsp.clamp_add"(%bias, %bias) : (i32, i32) -> i32
  return %image, %white : tensor<4xi32>, i32
}
