// A tensor of poison has extents. A poison tensor of dynamic shape does not even have those.
// RUN: pleat fold %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat check %s %t --poison
// RUN: pleat run %s --entry by_element --arg '[false, false]' --arg '[1, 2]' | FileCheck %s --check-prefix=CHOSEN
// RUN: pleat run %s --entry by_element --arg '[true, false]' --arg '[1, 2]' | FileCheck %s --check-prefix=MIXED
// RUN: pleat run %s --entry by_element --arg '[true, true]' --arg '[1, 2]' | FileCheck %s --check-prefix=IGNORED
// RUN: pleat analyze %s | FileCheck %s --check-prefix=FACTS

// CHECK-LABEL: @empty_choice
// CHECK: arith.select
func.func @empty_choice(%c: i1, %t: tensor<?xi8>) -> tensor<?xi8> {
  %three = arith.constant 3 : index
  %empty = tensor.empty(%three) : tensor<?xi8>
  %r = arith.select %c, %empty, %t : tensor<?xi8>
  return %r : tensor<?xi8>
}

func.func @poison_condition(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %c = ub.poison : i1
  %r = arith.select %c, %a, %b : tensor<?xi8>
  return %r : tensor<?xi8>
}

func.func @poison_operand(%t: tensor<?xi8>, %c: tensor<?xi1>) -> (index, index, tensor<?xi8>) {
  %first = arith.constant 0 : index
  %poison = ub.poison : tensor<?xi8>
  %sum = arith.addi %poison, %t : tensor<?xi8>
  %low, %high = arith.mului_extended %poison, %t : tensor<?xi8>
  %either = arith.select %c, %poison, %poison : tensor<?xi1>, tensor<?xi8>
  %m = tensor.dim %sum, %first : tensor<?xi8>
  %n = tensor.dim %high, %first : tensor<?xi8>
  return %m, %n, %either : index, index, tensor<?xi8>
}

// CHOSEN: dense<[1, 2]> : tensor<2xi8>
// MIXED: dense<[poison, 2]> : tensor<2xi8>
// IGNORED: poison : tensor<?xi8>
func.func @by_element(%c: tensor<?xi1>, %t: tensor<?xi8>) -> tensor<?xi8> {
  %poison = ub.poison : tensor<?xi8>
  %r = arith.select %c, %poison, %t : tensor<?xi1>, tensor<?xi8>
  return %r : tensor<?xi8>
}

// FACTS: %quotient each = poison
func.func @of_poison_elements(%t: tensor<?xi4>) -> tensor<?xi4> {
  %empty = tensor.empty() : tensor<4xi4>
  %quotient = stablehlo.divide %t, %empty : (tensor<?xi4>, tensor<4xi4>) -> tensor<?xi4>
  return %quotient : tensor<?xi4>
}
