func.func @main(%query: tensor<?x?xf32>, %cache: tensor<?x?xf32>, %key: tensor<?x1xf32>)
    -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %keys = tensor.concat dim(1) %cache, %key
      : (tensor<?x?xf32>, tensor<?x1xf32>) -> tensor<?x?xf32>
  %rows = tensor.dim %query, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %keys, %c1 : tensor<?x?xf32>
  %start = tensor.empty(%rows, %columns) : tensor<?x?xf32>
  %scores = linalg.matmul ins(%query, %keys : tensor<?x?xf32>, tensor<?x?xf32>)
      outs(%start : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %scores : tensor<?x?xf32>
}
