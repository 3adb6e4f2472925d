func.func @main(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c27 = arith.constant 27 : i32
  %left = arith.shli %x, %c5 : i32
  %right = arith.shrui %x, %c27 : i32
  %r = arith.ori %left, %right : i32
  return %r : i32
}
