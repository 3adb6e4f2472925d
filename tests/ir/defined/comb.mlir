// The example of CIRCT's dialect gives the values that Python does, when run and when folded.
// RUN: %python %S/inputs/comb.py > %t.mlir
// RUN: pleat run --all %t.mlir --define %root/docs/examples/comb.defs
// RUN: pleat fold %t.mlir --define %root/docs/examples/comb.defs | not grep -E 'comb|assert'

// RUN: pleat fold %s --define %root/docs/examples/comb.defs | FileCheck %s

// In a graph, an operand may be defined further on, and its type is then the one that is written.
// CHECK:      hw.module @counter
// CHECK-NEXT:   %c9_i8 = hw.constant 9 : i8
// CHECK-NEXT:   %next = comb.sub bin %count, %c9_i8 {sv.namehint = "next"} : i8
// CHECK-NEXT:   %count = seq.compreg %next, %clock : i8
// CHECK-NEXT:   %table = comb.truth_table %in -> [false, true]
// CHECK-NEXT:   hw.output %count, %c9_i8, %table
hw.module @counter(in %clock: !seq.clock, in %in: i1, out count: i8, out step: i8, out bit: i1) {
  %three = hw.constant 3 : i8
  %step = comb.mul %three, %three : i8
  %next = comb.sub bin %count, %step {sv.namehint = "next"} : i8
  %count = seq.compreg %next, %clock : i8
  %unused = comb.xor %count, %next, %step : i8
  %table = comb.truth_table %in -> [false, true]
  hw.output %count, %step, %table : i8, i8, i1
}
