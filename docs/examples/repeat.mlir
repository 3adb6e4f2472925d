func.func @main(%seed: i32) -> i32 {
  %r = my.repeat 3 times %x = %seed : i32 {
    %square = arith.muli %x, %x : i32
    my.yield %square : i32
  }
  return %r : i32
}
