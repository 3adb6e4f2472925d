func.func @main(%small: tensor<2x2x3xi32>) -> tensor<9x10xf32> {
  %i = stablehlo.iota dim = 0 : tensor<90xf32>
  %fifty = stablehlo.constant dense<50.0> : tensor<90xf32>
  %one = stablehlo.constant dense<1.0> : tensor<90xf32>
  %offset = stablehlo.subtract %i, %fifty : tensor<90xf32>
  %inverse = stablehlo.divide %one, %offset : tensor<90xf32>
  %root = stablehlo.sqrt %inverse : tensor<90xf32>
  %rows = stablehlo.reshape %root : (tensor<90xf32>) -> tensor<9x10xf32>
  %repeated = stablehlo.broadcast_in_dim %root, dims = [1] : (tensor<90xf32>) -> tensor<1000000000x90xf32>
  %whole = stablehlo.convert %i : (tensor<90xf32>) -> tensor<90xi64>
  %complex = stablehlo.complex %i, %root : tensor<90xcomplex<f32>>
  %c3 = arith.constant 3 : index
  %byte = arith.constant -7 : i8
  %buffer = memref.alloc() : memref<100xi8>
  memref.store %byte, %buffer[%c3] : memref<100xi8>
  return %rows : tensor<9x10xf32>
}
