// Tensors of other dialects may hold elements that StableHLO does not compute with.
// RUN: pleat fold %s | FileCheck %s --check-prefix=KEPT
// RUN: exits 4 pleat run %s --entry vectors | FileCheck %s --check-prefix=VECTORS
// RUN: exits 4 pleat run %s --entry integer_pairs | FileCheck %s --check-prefix=PAIRS

// KEPT: stablehlo.convert
// VECTORS: 'stablehlo.convert' op has no semantics in Pleat for 'tensor<1xvector<2xi32>>'
func.func @vectors() -> tensor<1xi32> {
  %lanes = arith.constant dense<[1, 2]> : vector<2xi32>
  %x = tensor.from_elements %lanes : tensor<1xvector<2xi32>>
  %y = stablehlo.convert %x : (tensor<1xvector<2xi32>>) -> tensor<1xi32>
  return %y : tensor<1xi32>
}

// KEPT: stablehlo.bitcast_convert
// PAIRS: 'stablehlo.bitcast_convert' op has no semantics
func.func @integer_pairs() -> tensor<?x?xi8> {
  %x = arith.constant dense<(1, 2)> : tensor<complex<i32>>
  %y = stablehlo.bitcast_convert %x : (tensor<complex<i32>>) -> tensor<?x?xi8>
  return %y : tensor<?x?xi8>
}
