// A loop, a call and a partly known shape, none of which survives folding.
func.func private @triangle(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%total = %n) -> index {
    %next = arith.addi %total, %i : index
    scf.yield %next : index
  }
  return %sum : index
}

func.func @main(%images: tensor<?x3x1xf32>, %bias: tensor<1x64xf32>) -> index {
  %c2 = arith.constant 2 : index
  %a = shape.shape_of %images : tensor<?x3x1xf32> -> tensor<3xindex>
  %b = shape.shape_of %bias : tensor<1x64xf32> -> tensor<2xindex>
  %both = shape.broadcast %a, %b : tensor<3xindex>, tensor<2xindex> -> tensor<3xindex>
  %columns = shape.get_extent %both, %c2 : tensor<3xindex>, index -> index
  %pairs = call @triangle(%columns) : (index) -> index
  return %pairs : index
}
