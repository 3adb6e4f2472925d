// RUN: pleat analyze %s | FileCheck %s

// The outer test holds in and after an inner loop whose head it branches to.
// CHECK: ^outer({{.*}} // %i in [0, 64] multiple of 4
func.func @head_under_branch(%x: index) {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %most = arith.constant 64 : index
  %n = arith.minsi %x, %most : index
  cf.br ^outer(%zero : index)
^outer(%i: index):
  %more_rows = arith.cmpi slt, %i, %n : index
  cf.cond_br %more_rows, ^inner(%zero : index), ^done
^inner(%j: index):
  %more_columns = arith.cmpi slt, %j, %n : index
  cf.cond_br %more_columns, ^body, ^latch
^body:
  %next_column = arith.addi %j, %four : index
  cf.br ^inner(%next_column : index)
^latch:
  %next_row = arith.addi %i, %four : index
  cf.br ^outer(%next_row : index)
^done:
  return
}

// A tile that is full only because of an assertion: no sample may stand in the way of the proof.
// CHECK: %size = arith.minsi {{.*}} // %size = 16
func.func @full_tiles(%n: index) {
  %zero = arith.constant 0 : index
  %tile = arith.constant 16 : index
  %rest = arith.remsi %n, %tile : index
  %divides = arith.cmpi eq, %rest, %zero : index
  cf.assert %divides, "a whole number of tiles"
  scf.for %i = %zero to %n step %tile {
    %left = arith.subi %n, %i : index
    %size = arith.minsi %left, %tile : index
  }
  return
}
