// A type with parameters, its constants, and definitions on scalars that serve tensors.
// RUN: pleat run %s --define %root/docs/examples/mod_arith.defs --arg 7 --arg '[2, 5, 16]' | FileCheck %s --check-prefix=RUNS
// RUN: pleat fold %s --define %root/docs/examples/mod_arith.defs -o %t && FileCheck %s < %t
// RUN: pleat check %s %t --define %root/docs/examples/mod_arith.defs --inputs 100
// RUN: pleat analyze %s --define %root/docs/examples/mod_arith.defs | grep -v '^//' | FileCheck %s --check-prefix=FACTS

// RUNS:      13 : !mod_arith.int<17:i32>
// RUNS-NEXT: 11 : !mod_arith.int<17:i32>
// RUNS-NEXT: dense<[4, 8, 1]> : tensor<3x!mod_arith.int<17:i32>>
// RUNS-NEXT: dense<[10, 12]>
// RUNS-NEXT: 11 : i32

// CHECK:      %cst = mod_arith.constant dense<[10, 12]> : tensor<2x!Z>
// CHECK-NEXT: %[[D:.*]] = mod_arith.constant 13 : !Z
// CHECK-NEXT: %e = mod_arith.sub %a, %[[D]] : !Z

// FACTS: // %e in [0, 16]
// FACTS: // %u each in [0, 16]
!Z = !mod_arith.int<17:i32>
func.func @main(%a: !Z, %t: tensor<?x!Z>) -> (!Z, !Z, tensor<?x!Z>, tensor<2x!Z>, i32) {
  %c = mod_arith.constant 9 : !Z
  %d = mod_arith.mul %c, %c : !Z
  %e = mod_arith.sub %a, %d : !Z
  %u = mod_arith.mul %t, %t : tensor<?x!Z>
  %k = mod_arith.constant dense<[5, 6]> : tensor<2x!Z>
  %kk = mod_arith.add %k, %k : tensor<2x!Z>
  %i = mod_arith.extract %e : !Z -> i32
  return %d, %e, %u, %kk, %i : !Z, !Z, tensor<?x!Z>, tensor<2x!Z>, i32
}
