// A nest with an empty axis ends at once, however long the others are.
// RUN: pleat run %s | FileCheck %s
// RUN: printf 'next\nnext\nnext\nnext\nnext\nnext\n' | pleat repl %s | FileCheck %s

// CHECK: 0 : index
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %long = arith.constant 4611686018427387904 : index
  scf.parallel (%i, %j, %k) = (%c0, %c0, %c0) to (%long, %long, %c0) step (%c1, %c1, %c1) {
    vector.print %i : index
  }
  return %c0 : index
}
