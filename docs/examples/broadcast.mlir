func.func @count(%a: tensor<*xf32>, %b: tensor<*xf32>) -> index {
  %left = shape.shape_of %a : tensor<*xf32> -> tensor<?xindex>
  %right = shape.shape_of %b : tensor<*xf32> -> tensor<?xindex>
  %fits = shape.cstr_broadcastable %left, %right : tensor<?xindex>, tensor<?xindex>
  %both = shape.broadcast %left, %right : tensor<?xindex>, tensor<?xindex> -> tensor<?xindex>
  %count = shape.num_elements %both : tensor<?xindex> -> index
  return %count : index
}
