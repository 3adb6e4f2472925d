// Rotates a word left by 5, by wiring.
func.func @main(%x: i32) -> i32 {
  %low = comb.extract %x from 0 : (i32) -> i27
  %high = comb.extract %x from 27 : (i32) -> i5
  %r = comb.concat %low, %high : i27, i5
  return %r : i32
}
