// `fold` may turn poison into any number. So an op that fails on some number fails on poison.
// RUN: pleat run %s --entry modulo --arg 3 | FileCheck %s --check-prefix=POISON
// RUN: exits 3 pleat run %s --entry modulo --arg -3 | FileCheck %s
// RUN: pleat run %s --entry quotient --arg -3 | FileCheck %s --check-prefix=POISON
// RUN: exits 3 pleat run %s --entry quotient --arg -1 | FileCheck %s
// RUN: exits 3 pleat run %s --entry digit | FileCheck %s
// POISON: poison
// CHECK: error: 'affine.{{apply|linearize_index}}' op

func.func @modulo(%n: index) -> index {
  %poison = ub.poison : index
  %r = affine.apply affine_map<(x)[n] -> (x mod n)>(%poison)[%n]
  return %r : index
}

func.func @quotient(%n: index) -> index {
  %poison = ub.poison : index
  %r = affine.apply affine_map<(x)[n] -> (x floordiv n)>(%poison)[%n]
  return %r : index
}

func.func @digit() -> index {
  %poison = ub.poison : index
  %r = affine.linearize_index disjoint [%poison, %poison] by (4) : index
  return %r : index
}
