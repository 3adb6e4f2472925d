// RUN: round-trip %s | FileCheck %s --check-prefix=SYNTAX
// RUN: pleat run %s --all | FileCheck %s --check-prefix=VALUE
// RUN: pleat fold %s | pleat run --all | FileCheck %s --check-prefix=VALUE
// RUN: pleat fold %s | FileCheck %s

#transposed_matmul = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                   affine_map<(i, j, k) -> (j, i)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
#largest_product = {
  indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
  iterator_types = ["reduction"],
  kind = #vector.kind<maxsi>
}

// Narrow operands are sign-extended before they are multiplied.
// SYNTAX: iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %a, %b, %ones :
// VALUE{LITERAL}: dense<[[-485, 44], [-583, 51]]> : vector<2x2xi32>
// VALUE-NEXT{LITERAL}: dense<[[-499, 1], [-599, 1]]> : vector<2x2xi32>
func.func @matmul() -> (vector<2x2xi32>, vector<2x2xi32>) {
  %a = arith.constant dense<[[-100, 2], [3, 4]]> : vector<2x2xi8>
  %b = arith.constant dense<[[5, 6], [7, 8]]> : vector<2x2xi8>
  %ones = arith.constant dense<1> : vector<2x2xi32>
  %mask = vector.constant_mask [1, 2, 1] : vector<2x2x2xi1>
  %all = vector.contract #transposed_matmul %a, %b, %ones
    : vector<2x2xi8>, vector<2x2xi8> into vector<2x2xi32>
  %some = vector.mask %mask {
    vector.contract #transposed_matmul %a, %b, %ones
      : vector<2x2xi8>, vector<2x2xi8>, vector<2x2xi32> into vector<2x2xi32>
  } : vector<2x2x2xi1> -> vector<2x2xi32>
  return %all, %some : vector<2x2xi32>, vector<2x2xi32>
}

// VALUE: 9 : i8
func.func @kind() -> i8 {
  %v = arith.constant dense<[2, -3, 1]> : vector<3xi8>
  %five = arith.constant 5 : i8
  %largest = vector.contract #largest_product %v, %v, %five : vector<3xi8>, vector<3xi8> into i8
  return %largest : i8
}

// VALUE{LITERAL}: dense<[[3, 4, 5], [6, 8, 10]]>
// VALUE-NEXT{LITERAL}: dense<[[6, 8, 5], [6, 8, 10]]>
// VALUE-NEXT: dense<[7, 14]>
func.func @outer() -> (vector<2x3xi8>, vector<2x3xi8>, vector<2xi8>) {
  %a = arith.constant dense<[1, 2]> : vector<2xi8>
  %b = arith.constant dense<[3, 4, 5]> : vector<3xi8>
  %seven = arith.constant 7 : i8
  %mask = vector.constant_mask [1, 2] : vector<2x3xi1>
  %once = vector.outerproduct %a, %b : vector<2xi8>, vector<3xi8>
  %twice = vector.mask %mask { vector.outerproduct %a, %b, %once : vector<2xi8>, vector<3xi8> }
    : vector<2x3xi1> -> vector<2x3xi8>
  %scaled = vector.outerproduct %a, %seven : vector<2xi8>, i8
  return %once, %twice, %scaled : vector<2x3xi8>, vector<2x3xi8>, vector<2xi8>
}

// 4097 * 4097 does not fit an f32, so rounding it first would give 0.
// VALUE: dense<1.0{{(0*e\+00)?}}>
func.func @fused() -> vector<1xf32> {
  %a = arith.constant dense<4097.0> : vector<1xf32>
  %b = arith.constant 4097.0 : f32
  %c = arith.constant dense<-16785408.0> : vector<1xf32>
  %rest = vector.outerproduct %a, %b, %c : vector<1xf32>, f32
  return %rest : vector<1xf32>
}

// A float may be infinite, and then its product with zero is not zero.
// CHECK-LABEL: @by_zero
// CHECK: return %start, %float
func.func @by_zero(%a: vector<2x2xi8>, %start: vector<2x2xi32>, %x: vector<2xf32>)
    -> (vector<2x2xi32>, vector<2xf32>) {
  %zeros = arith.constant dense<0> : vector<2x2xi8>
  %zero = arith.constant 0.0 : f32
  %integer = vector.contract #transposed_matmul %a, %zeros, %start
    : vector<2x2xi8>, vector<2x2xi8> into vector<2x2xi32>
  %float = vector.outerproduct %x, %zero, %x : vector<2xf32>, f32
  return %integer, %float : vector<2x2xi32>, vector<2xf32>
}
