func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  cf.br ^loop(%zero : i64)
^loop(%count: i64):
  %next = arith.addi %count, %one : i64
  cf.br ^loop(%next : i64)
}
