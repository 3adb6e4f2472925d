// Takeuchi's function, which does little but call itself.
func.func private @tak(%x: i32, %y: i32, %z: i32) -> i32 {
  %one = arith.constant 1 : i32
  %deeper = arith.cmpi slt, %y, %x : i32
  %result = scf.if %deeper -> i32 {
    %x1 = arith.subi %x, %one : i32
    %a = func.call @tak(%x1, %y, %z) : (i32, i32, i32) -> i32
    %y1 = arith.subi %y, %one : i32
    %b = func.call @tak(%y1, %z, %x) : (i32, i32, i32) -> i32
    %z1 = arith.subi %z, %one : i32
    %c = func.call @tak(%z1, %x, %y) : (i32, i32, i32) -> i32
    %d = func.call @tak(%a, %b, %c) : (i32, i32, i32) -> i32
    scf.yield %d : i32
  } else {
    scf.yield %z : i32
  }
  return %result : i32
}

func.func @main() {
  %x = arith.constant 30 : i32
  %y = arith.constant 20 : i32
  %z = arith.constant 11 : i32
  %result = func.call @tak(%x, %y, %z) : (i32, i32, i32) -> i32
  vector.print %result : i32
  return
}
