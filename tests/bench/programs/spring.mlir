// Integrates a stiffening spring, and counts the steps at which it is stretched.
func.func @main() {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %steps = arith.constant 15000000 : i64
  %rest = arith.constant 0.0 : f64
  %start = arith.constant 1.0 : f64
  %tick = arith.constant 0.001 : f64
  %end:3 = scf.for %step = %zero to %steps step %one
      iter_args(%x = %start, %v = %rest, %count = %zero) -> (f64, f64, i64) : i64 {
    %square = arith.mulf %x, %x : f64
    %cube = arith.mulf %square, %x : f64
    %pull = arith.addf %x, %cube : f64
    %push = arith.mulf %pull, %tick : f64
    %speed = arith.subf %v, %push : f64
    %shift = arith.mulf %speed, %tick : f64
    %place = arith.addf %x, %shift : f64
    %stretched = arith.cmpf ogt, %place, %rest : f64
    %next = scf.if %stretched -> i64 {
      %more = arith.addi %count, %one : i64
      scf.yield %more : i64
    } else {
      scf.yield %count : i64
    }
    scf.yield %place, %speed, %next : f64, f64, i64
  }
  vector.print %end#2 : i64
  return
}
