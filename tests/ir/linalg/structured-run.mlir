// RUN: pleat run --all %s | FileCheck %s
// RUN: pleat fold %s | pleat run --all - | FileCheck %s

#same = affine_map<(i) -> (i)>
!pair = tensor<2x2xi32>

// CHECK: dense<{{\[}}[119, 122], [143, 150]]>
func.func @matmul() -> !pair {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : !pair
  %b = arith.constant dense<[[5, 6], [7, 8]]> : !pair
  %c = arith.constant dense<100> : !pair
  %r = linalg.matmul ins(%a, %b : !pair, !pair) outs(%c : !pair) -> !pair
  return %r : !pair
}

// Added to one another first, the ones would not be lost.
// CHECK: dense<0.{{0+}}e+00> : tensor<f32>
func.func @sums_keep_their_order() -> tensor<f32> {
  %a = arith.constant dense<[1.0e8, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -1.0e8]> : tensor<9xf32>
  %ones = arith.constant dense<1.0> : tensor<9xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %r = linalg.dot ins(%a, %ones : tensor<9xf32>, tensor<9xf32>) outs(%zero : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// CHECK: dense<{{\[\[}}[41], [63]]]>
func.func @strides_and_dilations() -> tensor<1x2x1xi32> {
  %in = arith.constant dense<[[[1], [2], [3], [4], [5], [6]]]> : tensor<1x6x1xi8>
  %filter = arith.constant dense<[[[1]], [[10]]]> : tensor<2x1x1xi8>
  %zero = arith.constant dense<0> : tensor<1x2x1xi32>
  %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>}
      ins(%in, %filter : tensor<1x6x1xi8>, tensor<2x1x1xi8>) outs(%zero : tensor<1x2x1xi32>) -> tensor<1x2x1xi32>
  return %r : tensor<1x2x1xi32>
}

// CHECK: dense<{{\[}}[3, 3], [poison, poison]]>
func.func @poison_reaches_only_its_sums() -> !pair {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : !pair
  %one = arith.constant 1 : index
  %poison = ub.poison : i32
  %spoilt = tensor.insert %poison into %a[%one, %one] : !pair
  %ones = arith.constant dense<1> : !pair
  %zeros = arith.constant dense<0> : !pair
  %r = linalg.matmul ins(%spoilt, %ones : !pair, !pair) outs(%zeros : !pair) -> !pair
  return %r : !pair
}

// Each iteration reads what the one before it wrote.
// CHECK: 7 : i32
func.func @overlapping_buffers() -> i32 {
  %buffer = memref.alloc() : memref<40xi32>
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%buffer : memref<40xi32>)
  %first = arith.constant 0 : index
  %last = arith.constant 39 : index
  %seven = arith.constant 7 : i32
  memref.store %seven, %buffer[%first] : memref<40xi32>
  %from = memref.subview %buffer[0] [39] [1] : memref<40xi32> to memref<39xi32, strided<[1]>>
  %to = memref.subview %buffer[1] [39] [1] : memref<40xi32> to memref<39xi32, strided<[1], offset: 1>>
  linalg.copy ins(%from : memref<39xi32, strided<[1]>>) outs(%to : memref<39xi32, strided<[1], offset: 1>>)
  %r = memref.load %buffer[%last] : memref<40xi32>
  return %r : i32
}

// CHECK: 2 : i32
// CHECK-NEXT: 1 : i32
func.func @swap_in_place() -> (i32, i32) {
  %a = memref.alloc() : memref<40xi32>
  %b = memref.alloc() : memref<40xi32>
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  linalg.fill ins(%one : i32) outs(%a : memref<40xi32>)
  linalg.fill ins(%two : i32) outs(%b : memref<40xi32>)
  linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      outs(%a, %b : memref<40xi32>, memref<40xi32>) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %y, %x : i32, i32
  }
  %i = arith.constant 5 : index
  %x = memref.load %a[%i] : memref<40xi32>
  %y = memref.load %b[%i] : memref<40xi32>
  return %x, %y : i32, i32
}

// The body sees the tensor as it was, though the op could otherwise update it in place.
// CHECK: dense<[8, 6, 4, 2]>
func.func @captures_its_output() -> tensor<4xi32> {
  %a = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %twice = arith.addi %a, %a : tensor<4xi32>
  %r = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel"]} outs(%twice : tensor<4xi32>) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %mirrored = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %x = tensor.extract %twice[%mirrored] : tensor<4xi32>
    linalg.yield %x : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// CHECK: dense<[5, 5, 6, 6]>
func.func @irregular_subscript() -> tensor<4xi32> {
  %a = arith.constant dense<[5, 6]> : tensor<2xi32>
  %room = tensor.empty() : tensor<4xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, #same], iterator_types = ["parallel"]}
      ins(%a : tensor<2xi32>) outs(%room : tensor<4xi32>) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// CHECK: dense<12000> : tensor<1000000x1000000xi32>
!huge = tensor<1000000x1000000xi32>
func.func @splats_stay_splats() -> !huge {
  %two = arith.constant 2 : i32
  %room = tensor.empty() : !huge
  %twos = linalg.fill ins(%two : i32) outs(%room : !huge) -> !huge
  %left = arith.constant dense<2> : tensor<1000000x2999xi32>
  %right = arith.constant dense<2> : tensor<2999x1000000xi32>
  %fours = linalg.mul ins(%twos, %twos : !huge, !huge) outs(%room : !huge) -> !huge
  %r = linalg.matmul ins(%left, %right : tensor<1000000x2999xi32>, tensor<2999x1000000xi32>)
      outs(%fours : !huge) -> !huge
  return %r : !huge
}

// CHECK: dense<9> : tensor<i32>
func.func @no_iterations() -> tensor<i32> {
  %none = tensor.empty() : tensor<0xi32>
  %nine = arith.constant dense<9> : tensor<i32>
  %r = linalg.reduce { arith.addi } ins(%none : tensor<0xi32>) outs(%nine : tensor<i32>) dimensions = [0]
  return %r : tensor<i32>
}
