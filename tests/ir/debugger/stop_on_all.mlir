// The fast loop hands a step over as soon as it gives a NaN or an infinity, with its operands intact.
// RUN: exits 3 pleat run %s --all --stop-on inf 2>&1 | FileCheck %s
// RUN: pleat run %s --all --stop-on nan
// RUN: echo continue | pleat repl %s --entry doubles --stop-on inf | FileCheck %s

// CHECK: error: 'arith.addf' op makes an infinity{{.*}}from 1.7014118e+38 and 1.7014118e+38
func.func @doubles() -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 200 : index
  %one = arith.constant 1.0 : f32
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%x = %one) -> f32 {
    %twice = arith.addf %x, %x : f32
    scf.yield %twice : f32
  }
  return %last : f32
}
