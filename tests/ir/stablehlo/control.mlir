// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --entry triangle --arg 'dense<10> : tensor<i32>' | FileCheck %s --check-prefix=SUM
// RUN: pleat run %s --entry grow | FileCheck %s --check-prefix=GROW
// RUN: pleat run %s --entry choose --arg 'dense<0> : tensor<i32>' | FileCheck %s --check-prefix=FIRST
// RUN: pleat run %s --entry choose --arg 'dense<-4> : tensor<i32>' | FileCheck %s --check-prefix=LAST
// RUN: pleat run %s --entry tuples --arg 'dense<2> : tensor<i32>' | FileCheck %s --check-prefix=TUPLE
// RUN: pleat fold %s | FileCheck %s

// SUM: dense<55> : tensor<i32>
// CHECK-LABEL: func.func @triangle
// CHECK: stablehlo.while(%i = %n, %sum = %zero)
func.func @triangle(%n: tensor<i32>) -> tensor<i32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %last:2 = stablehlo.while(%i = %n, %sum = %zero) : tensor<i32>, tensor<i32>
  cond {
    %more = stablehlo.compare GT, %i, %zero, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.subtract %i, %one : tensor<i32>
    %total = stablehlo.add %sum, %i : tensor<i32>
    stablehlo.return %next, %total : tensor<i32>, tensor<i32>
  }
  return %last#1 : tensor<i32>
}

// CHECK-LABEL: func.func @composite
// CHECK-NEXT: stablehlo.constant dense<10> : tensor<i32>
// CHECK-NEXT: return
func.func @composite() -> tensor<i32> {
  %four = stablehlo.constant dense<4> : tensor<i32>
  %sum = stablehlo.composite "sums.triangle" %four {decomposition = @triangle} : (tensor<i32>) -> tensor<i32>
  return %sum : tensor<i32>
}

// GROW: dense<7> : tensor<4xi8>
func.func @grow() -> tensor<?xi8> {
  %seed = stablehlo.constant dense<7> : tensor<1xi8>
  %limit = stablehlo.constant dense<3> : tensor<i32>
  %last = "stablehlo.while"(%seed) ({
  ^bb0(%a: tensor<?xi8>):
    %size = stablehlo.get_dimension_size %a, dim = 0 : (tensor<?xi8>) -> tensor<i32>
    %more = stablehlo.compare LT, %size, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  }, {
  ^bb0(%b: tensor<?xi8>):
    %twice = stablehlo.concatenate %b, %b, dim = 0 : (tensor<?xi8>, tensor<?xi8>) -> tensor<?xi8>
    stablehlo.return %twice : tensor<?xi8>
  }) : (tensor<1xi8>) -> tensor<?xi8>
  return %last : tensor<?xi8>
}

// FIRST: dense<0> : tensor<i32>
// LAST: dense<16> : tensor<i32>
// CHECK-LABEL: func.func @choose
// CHECK-NOT: stablehlo.if
// CHECK: stablehlo.multiply %index, %index
func.func @choose(%index: tensor<i32>) -> tensor<i32> {
  %false = stablehlo.constant dense<false> : tensor<i1>
  %chosen = "stablehlo.case"(%index) ({
    stablehlo.return %index : tensor<i32>
  }, {
    %inner = "stablehlo.if"(%false) ({
      stablehlo.return %index : tensor<i32>
    }, {
      %square = stablehlo.multiply %index, %index : tensor<i32>
      stablehlo.return %square : tensor<i32>
    }) : (tensor<i1>) -> tensor<i32>
    stablehlo.return %inner : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  return %chosen : tensor<i32>
}

// TUPLE: (dense<2> : tensor<i32>, () : !stablehlo.token) : tuple<tensor<i32>, !stablehlo.token>
// TUPLE-NEXT: dense<2> : tensor<i32>
// CHECK-LABEL: func.func @tuples
// CHECK-NOT: get_tuple_element
// CHECK: stablehlo.optimization_barrier %x : tensor<i32>
func.func @tuples(%x: tensor<i32>) -> (tuple<tensor<i32>, !stablehlo.token>, tensor<i32>) {
  %first = stablehlo.create_token : !stablehlo.token
  %token = stablehlo.after_all %first, %first : !stablehlo.token
  %pair = stablehlo.tuple %x, %token : tuple<tensor<i32>, !stablehlo.token>
  %member = stablehlo.get_tuple_element %pair[0] : (tuple<tensor<i32>, !stablehlo.token>) -> tensor<i32>
  %kept = stablehlo.optimization_barrier %member : tensor<i32>
  return %pair, %kept : tuple<tensor<i32>, !stablehlo.token>, tensor<i32>
}
