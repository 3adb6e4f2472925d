#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @main(%x: tensor<2x3xi32>, %start: tensor<2xi32>) -> tensor<2xi32> {
  %sums = linalg.generic {indexing_maps = [#each, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<2x3xi32>) outs(%start : tensor<2xi32>) {
  ^bb0(%term: i32, %total: i32):
    %square = arith.muli %term, %term : i32
    %next = arith.addi %total, %square : i32
    linalg.yield %next : i32
  } -> tensor<2xi32>
  return %sums : tensor<2xi32>
}
