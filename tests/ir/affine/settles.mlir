// A loop whose result is used as a symbol must stay as it is, but only while that use lasts.
// RUN: pleat fold %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat fold %t | diff %t -

// CHECK-NOT: max
// CHECK: return
func.func @unpinned(%n: index) {
  %true = arith.constant true
  scf.if %true {
    %zero = arith.constant 0 : index
    %last = affine.for %i = max affine_map<(d0) -> (d0 + 0, d0)>(%n) to 4 iter_args(%x = %zero) -> index {
      affine.yield %i : index
    }
    %least = arith.minsi %last, %n : index
    %unused = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%least]
    vector.print %last : index
  }
  return
}
