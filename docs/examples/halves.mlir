// Adds the two halves of a list of any even length.
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %length = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %odd = stablehlo.remainder %length, %two : tensor<i32>
  %is_even = stablehlo.compare EQ, %odd, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%is_even, %length)
      {error_message = "{0} is odd", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
  %half = stablehlo.divide %length, %two : tensor<i32>
  %start = stablehlo.constant dense<0> : tensor<1xi32>
  %step = stablehlo.constant dense<1> : tensor<1xi32>
  %middle = stablehlo.reshape %half : (tensor<i32>) -> tensor<1xi32>
  %end = stablehlo.reshape %length : (tensor<i32>) -> tensor<1xi32>
  %first = stablehlo.real_dynamic_slice %x, %start, %middle, %step
      : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %second = stablehlo.real_dynamic_slice %x, %middle, %end, %step
      : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %sum = stablehlo.add %first, %second : tensor<?xf32>
  return %sum : tensor<?xf32>
}
