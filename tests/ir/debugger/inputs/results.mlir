func.func @main() -> memref<2xi32> {
  %one = arith.constant dense<1> : tensor<2xi32>
  %shape = shape.const_shape [2] : tensor<1xindex>
  %pair = shape.with_shape %one, %shape : tensor<2xi32>, tensor<1xindex>
  %buffer = memref.alloc() : memref<2xi32>
  return %buffer : memref<2xi32>
}
