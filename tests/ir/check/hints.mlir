// What MLIR's passes make of these ops is right, though it differs on some inputs.
// RUN: split-file %s %t
// RUN: pleat check %t/before.mlir %t/after.mlir --inputs 200 --steps 10000 --no-proofs
// RUN: pleat check %t/before.mlir %t/after.mlir --entry outer_bound | FileCheck %s
// RUN: sed 's/(1, 8)/(2, 8)/' %t/before.mlir > %t/wider.mlir
// RUN: exits 3 pleat check %t/wider.mlir %t/after.mlir --entry outer_bound
// RUN: exits 3 pleat check %t/wider.mlir %t/after.mlir --entry disjoint
// CHECK: @outer_bound: proved by the solver

//--- before.mlir
func.func @outer_bound(%x: index) -> (index, index) {
  %digits:2 = affine.delinearize_index %x into (1, 8) : index, index
  return %digits#0, %digits#1 : index, index
}
func.func @disjoint(%x: index, %y: index) -> index {
  %r = affine.linearize_index disjoint [%x, %y] by (1, 8) : index
  return %r : index
}
func.func @product(%x: index, %a: index, %b: index) -> index {
  %digits:3 = affine.delinearize_index %x into (%a, %b) : index, index, index
  return %digits#0 : index
}
func.func @empty_nest(%a: index, %b: index) {
  scf.forall (%i, %j) in (%a, %b) {
    vector.print %j : index
  }
  return
}
//--- after.mlir
func.func @outer_bound(%x: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  return %c0, %x : index, index
}
func.func @disjoint(%x: index, %y: index) -> index {
  return %y : index
}
func.func @product(%x: index, %a: index, %b: index) -> index {
  %weight = arith.muli %a, %b overflow<nsw> : index
  %r = arith.floordivsi %x, %weight : index
  return %r : index
}
func.func @empty_nest(%a: index, %b: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %a step %c1 {
    scf.for %j = %c0 to %b step %c1 {
      vector.print %j : index
    }
  }
  return
}
