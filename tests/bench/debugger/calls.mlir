// The moves that the towers of Hanoi take with 24 discs.
func.func private @moves(%n: i64) -> i64 {
  %one = arith.constant 1 : i64  // hot
  %is_last = arith.cmpi eq, %n, %one : i64
  cf.cond_br %is_last, ^last, ^more
^last:
  return %one : i64
^more:
  %rest = arith.subi %n, %one : i64
  %away = call @moves(%rest) : (i64) -> i64
  %back = call @moves(%rest) : (i64) -> i64
  %both = arith.addi %away, %back : i64
  %all = arith.addi %both, %one : i64
  return %all : i64
}

func.func @main() -> i64 {
  %discs = arith.constant 24 : i64
  %count = call @moves(%discs) : (i64) -> i64
  return %count : i64  // last
}
