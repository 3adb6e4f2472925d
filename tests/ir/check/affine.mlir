// Passes take affine arithmetic to be exact, and its divisors to be positive.
// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: exits 3 pleat check before.mlir after.mlir --inputs 200 | FileCheck %s

// CHECK:      @regrouped: proved by the solver
// CHECK-NEXT: @shifted: no difference {{.*}} overflows on a huge index
// CHECK-NEXT: @halved: no difference {{.*}} divides by a negative number
// CHECK-NEXT: @overshot: differs in result 0

//--- before.mlir
func.func @regrouped(%a: index, %b: index) -> index {
  %r = affine.apply affine_map<(a, b) -> ((a + b) * 4)>(%a, %b)
  return %r : index
}
func.func @shifted(%n: index) -> index {
  %r = affine.max affine_map<(n) -> (n, 1)>(%n)
  return %r : index
}
func.func @halved(%a: i4, %b: i4) -> index {
  %x = arith.index_cast %a : i4 to index
  %y = arith.index_cast %b : i4 to index
  %r = affine.apply affine_map<()[x, y] -> (x mod 1 + 1 floordiv y)>()[%x, %y]
  return %r : index
}
func.func @overshot(%n: index) -> index {
  %r = affine.min affine_map<(n) -> (n, 9223372036854775807)>(%n)
  return %r : index
}

//--- after.mlir
func.func @regrouped(%a: index, %b: index) -> index {
  %r = affine.apply affine_map<(a, b) -> (a * 4 + b * 4)>(%a, %b)
  return %r : index
}
func.func @shifted(%n: index) -> index {
  %less = affine.max affine_map<(n) -> (n - 1, 0)>(%n)
  %r = affine.apply affine_map<(n) -> (n + 1)>(%less)
  return %r : index
}
func.func @halved(%a: i4, %b: i4) -> index {
  %one = arith.constant 1 : index
  %y = arith.index_cast %b : i4 to index
  %r = arith.divsi %one, %y : index
  return %r : index
}
func.func @overshot(%n: index) -> index {
  %r = affine.min affine_map<(n) -> (n, n + 9223372036854775807)>(%n)
  return %r : index
}
