// Fused chains give what their ops give one by one, as they do under --stop-on.
// RUN: pleat run %s --all > %t.fused
// RUN: FileCheck %s < %t.fused
// RUN: pleat run %s --all --threads 1 | diff - %t.fused
// RUN: pleat run %s --entry softmax --stop-on nan | grep -F 3.000000e+02

!matrix = tensor<300x500xf32>
!list = tensor<20000xi32>

func.func private @total(%terms: !list) -> tensor<i32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %total = stablehlo.reduce(%terms init: %zero) applies stablehlo.add across dimensions = [0]
      : (!list, tensor<i32>) -> tensor<i32>
  return %total : tensor<i32>
}

// Each row of a softmax adds up to 1. The exponentials are used by a reduction, and again later.
// CHECK: dense<3.000000e+02> : tensor<f32>
func.func @softmax() -> tensor<f32> {
  %rows = stablehlo.iota dim = 0 : !matrix
  %columns = stablehlo.iota dim = 1 : !matrix
  %angles = stablehlo.multiply %rows, %columns : !matrix
  %logits = stablehlo.sine %angles : !matrix
  %weights = stablehlo.exponential %logits : !matrix
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = stablehlo.reduce(%weights init: %zero) applies stablehlo.add across dimensions = [1]
      : (!matrix, tensor<f32>) -> tensor<300xf32>
  %spread = stablehlo.broadcast_in_dim %sums, dims = [0] : (tensor<300xf32>) -> !matrix
  %shares = stablehlo.divide %weights, %spread : !matrix
  %all = stablehlo.reduce(%shares init: %zero) applies stablehlo.add across dimensions = [0, 1]
      : (!matrix, tensor<f32>) -> tensor<f32>
  return %all : tensor<f32>
}

// A pending tensor is read both in its own order and reversed: each sum is 2 * 19999.
// CHECK: dense<799960000> : tensor<i32>
func.func @misaligned() -> tensor<i32> {
  %counts = stablehlo.iota dim = 0 : !list
  %doubles = stablehlo.add %counts, %counts : !list
  %reversed = stablehlo.reverse %doubles, dims = [0] : !list
  %sums = stablehlo.add %doubles, %reversed : !list
  %total = call @total(%sums) : (!list) -> tensor<i32>
  return %total : tensor<i32>
}

// The chain grows round the loop, far past the length at which it is computed.
// CHECK: dense<219990000> : tensor<i32>
func.func @loop() -> tensor<i32> {
  %counts = stablehlo.iota dim = 0 : !list
  %ones = stablehlo.constant dense<1> : !list
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %trips = stablehlo.constant dense<1000> : tensor<i32>
  %last:2 = stablehlo.while(%i = %zero, %list = %counts) : tensor<i32>, !list
  cond {
    %more = stablehlo.compare LT, %i, %trips : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %raised = stablehlo.add %list, %ones : !list
    stablehlo.return %next, %raised : tensor<i32>, !list
  }
  %total = func.call @total(%last#1) : (!list) -> tensor<i32>
  return %total : tensor<i32>
}

// An update must not show in a tensor that was put off before it. Another dialect reads that one.
// CHECK: 14
// CHECK-NEXT: -1
func.func @update() -> (i32, i32) {
  %counts = stablehlo.iota dim = 0 : !list
  %doubles = stablehlo.add %counts, %counts : !list
  %at = stablehlo.constant dense<7> : tensor<i32>
  %patch = stablehlo.constant dense<-1> : tensor<1xi32>
  %patched = stablehlo.dynamic_update_slice %counts, %patch, %at
      : (!list, tensor<1xi32>, tensor<i32>) -> !list
  %seven = arith.constant 7 : index
  %old = tensor.extract %doubles[%seven] : !list
  %new = tensor.extract %patched[%seven] : !list
  return %old, %new : i32, i32
}

// Poison stays in its own element.
// CHECK: poison
// CHECK-NEXT: 16
func.func @poison() -> (i32, i32) {
  %counts = stablehlo.iota dim = 0 : !list
  %seven = arith.constant 7 : index
  %eight = arith.constant 8 : index
  %poison = ub.poison : i32
  %spoilt = tensor.insert %poison into %counts[%seven] : !list
  %doubles = stablehlo.add %spoilt, %counts : !list
  %bad = tensor.extract %doubles[%seven] : !list
  %good = tensor.extract %doubles[%eight] : !list
  return %bad, %good : i32, i32
}

#id = affine_map<(i) -> (i)>

// A linalg body is one chain too, and may read the output that it replaces: 2 * 7 * 7 + 7.
// CHECK: 105
func.func @body() -> i32 {
  %counts = stablehlo.iota dim = 0 : !list
  %doubles = arith.addi %counts, %counts : !list
  %result = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%counts : !list) outs(%doubles : !list) {
  ^bb0(%in: i32, %out: i32):
    %index = linalg.index 0 : index
    %count = arith.index_cast %index : index to i32
    %product = arith.muli %in, %out : i32
    %sum = arith.addi %product, %count : i32
    linalg.yield %sum : i32
  } -> !list
  %seven = arith.constant 7 : index
  %element = tensor.extract %result[%seven] : !list
  return %element : i32
}
