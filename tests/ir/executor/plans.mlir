// Ops that a loop keeps reaching get plans, which give what the kernels give under --stop-on.
// RUN: pleat run %s --entry scan | FileCheck %s --check-prefix SCAN
// RUN: pleat run %s --entry scan --stop-on nan | FileCheck %s --check-prefix SCAN
// RUN: pleat run %s --entry tiles --arg 8 | FileCheck %s --check-prefix TILES
// RUN: pleat run %s --entry tiles --arg 8 --stop-on nan | FileCheck %s --check-prefix TILES
// RUN: exits 3 pleat run %s --entry tiles --arg 10 2>&1 | FileCheck %s --check-prefix OUTSIDE

// Each row is the one before times [[1, 1], [1, 0]]. The last two trips are clamped to the end.
// SCAN: [1, 0], [1, 1], [2, 1], [3, 2], [5, 3], [21, 13]]
func.func @scan() -> tensor<6x2xi32> {
  %first = stablehlo.constant dense<[[1, 0], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<6x2xi32>
  %step = stablehlo.constant dense<[[1, 1], [1, 0]]> : tensor<2x2xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %last:2 = stablehlo.while(%i = %zero, %rows = %first) : tensor<i32>, tensor<6x2xi32>
  cond {
    %trips = stablehlo.constant dense<7> : tensor<i32>
    %more = stablehlo.compare LT, %i, %trips : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %next = stablehlo.add %i, %one : tensor<i32>
    %row = stablehlo.dynamic_slice %rows, %i, %zero, sizes = [1, 2]
        : (tensor<6x2xi32>, tensor<i32>, tensor<i32>) -> tensor<1x2xi32>
    %flat = stablehlo.reshape %row : (tensor<1x2xi32>) -> tensor<2xi32>
    %product = stablehlo.dot_general %flat, %step, contracting_dims = [0] x [0]
        : (tensor<2xi32>, tensor<2x2xi32>) -> tensor<2xi32>
    %tall = stablehlo.broadcast_in_dim %product, dims = [1] : (tensor<2xi32>) -> tensor<1x2xi32>
    %updated = stablehlo.dynamic_update_slice %rows, %tall, %next, %zero
        : (tensor<6x2xi32>, tensor<1x2xi32>, tensor<i32>, tensor<i32>) -> tensor<6x2xi32>
    stablehlo.return %next, %updated : tensor<i32>, tensor<6x2xi32>
  }
  return %last#1 : tensor<6x2xi32>
}

#same = affine_map<(i) -> (i)>

// Each pair (a, b) at i becomes (a + 2b + i, 3a + 4b + i), doubled, plus i.
// TILES: [10, 22, 28, 56, 46, 90, 64, 124]
// OUTSIDE: 'tensor.extract_slice' op
func.func @tiles(%end: index) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %two = arith.constant 2 : i32
  %matrix = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %start = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi32>
  %result = scf.for %i = %c0 to %end step %c2 iter_args(%whole = %start) -> tensor<8xi32> {
    %pair = tensor.extract_slice %whole[%i] [2] [1] : tensor<8xi32> to tensor<2xi32>
    %offset = arith.index_cast %i : index to i32
    %empty = tensor.empty() : tensor<2xi32>
    %filled = linalg.fill ins(%offset : i32) outs(%pair : tensor<2xi32>) -> tensor<2xi32>
    %product = linalg.matvec ins(%matrix, %pair : tensor<2x2xi32>, tensor<2xi32>)
        outs(%filled : tensor<2xi32>) -> tensor<2xi32>
    %doubled = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
        ins(%product : tensor<2xi32>) outs(%empty : tensor<2xi32>) {
    ^bb0(%in: i32, %out: i32):
      %twice = arith.muli %in, %two : i32
      linalg.yield %twice : i32
    } -> tensor<2xi32>
    %shifted = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel"]}
        outs(%doubled : tensor<2xi32>) {
    ^bb0(%out: i32):
      %sum = arith.addi %out, %offset : i32
      linalg.yield %sum : i32
    } -> tensor<2xi32>
    %updated = tensor.insert_slice %shifted into %whole[%i] [2] [1] : tensor<2xi32> into tensor<8xi32>
    scf.yield %updated : tensor<8xi32>
  }
  return %result : tensor<8xi32>
}
