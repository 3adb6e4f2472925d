// A type matches its representation, and `check` keeps to the values that it has.
// RUN: rm -rf %t && split-file %s %t && cd %t && cp %root/docs/examples/mod_arith.defs .
// RUN: pleat check before.mlir after.mlir --define mod_arith.defs | FileCheck %s
// RUN: sed 's/cmpi uge/cmpi ugt/' after.mlir > wrong.mlir
// RUN: exits 3 pleat check before.mlir wrong.mlir --define mod_arith.defs | FileCheck %s --check-prefix=WRONG
// RUN: sed 's/below #q/below many/' mod_arith.defs > bad.defs
// RUN: exits 1 pleat fmt before.mlir --define bad.defs 2>&1 | FileCheck %s --check-prefix=BAD

// CHECK:      @add: proved on all 289 inputs, 289 defined
// CHECK-NEXT: @add_zero: proved by the solver
// CHECK-NEXT: @any_length: no difference
// WRONG:      @add: differs in result 0
// BAD: below 'many', which is not a positive number

//--- before.mlir
!Z = !mod_arith.int<17 : i32>
!Big = !mod_arith.int<1000003 : i24>
func.func @add(%a: !Z, %b: !Z) -> !Z {
  %r = mod_arith.add %a, %b : !Z
  return %r : !Z
}
func.func @add_zero(%a: !Big) -> !Big {
  %zero = mod_arith.constant 0 : !Big
  %r = mod_arith.add %a, %zero : !Big
  return %r : !Big
}
func.func @any_length(%a: tensor<?x!Z>) -> tensor<?x!Z> {
  %r = mod_arith.reduce %a : tensor<?x!Z>
  return %r : tensor<?x!Z>
}
//--- after.mlir
func.func @add(%a: i32, %b: i32) -> i32 {
  %q = arith.constant 17 : i32
  %sum = arith.addi %a, %b : i32
  %less = arith.subi %sum, %q : i32
  %is_over = arith.cmpi uge, %sum, %q : i32
  %r = arith.select %is_over, %less, %sum : i32
  return %r : i32
}
func.func @add_zero(%a: i24) -> i24 {
  return %a : i24
}
func.func @any_length(%a: memref<?xi32>) -> memref<?xi32> {
  return %a : memref<?xi32>
}
