// MLIR prints these, although it cannot read them again.
// RUN: pleat run %s | FileCheck %s
// CHECK: 7 : i32

func.func @main() -> i32 {
  vector.print
  %flag = arith.constant -1 : i64
  cf.switch %flag : i64, [
    default: ^other,
    18446744073709551615: ^chosen
  ]
^chosen:
  %seven = arith.constant 7 : i32
  return %seven : i32
^other:
  %zero = arith.constant 0 : i32
  return %zero : i32
}
