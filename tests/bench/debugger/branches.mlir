// The greatest common divisors of all pairs up to 1000, by subtraction.
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end = arith.constant 1000 : i64
  %all = scf.for %x = %one to %end step %one iter_args(%outer = %zero) -> i64 : i64 {
    %row = scf.for %y = %one to %end step %one iter_args(%sum = %outer) -> i64 : i64 {
      %r:2 = scf.while (%a = %x, %b = %y) : (i64, i64) -> (i64, i64) {
        %differ = arith.cmpi ne, %a, %b : i64
        scf.condition(%differ) %a, %b : i64, i64
      } do {
      ^bb0(%n: i64, %m: i64):
        %is_larger = arith.cmpi sgt, %n, %m : i64  // hot
        %next:2 = scf.if %is_larger -> (i64, i64) {
          %less = arith.subi %n, %m : i64
          scf.yield %less, %m : i64, i64
        } else {
          %less = arith.subi %m, %n : i64
          scf.yield %n, %less : i64, i64
        }
        scf.yield %next#0, %next#1 : i64, i64
      }
      %added = arith.addi %sum, %r#0 : i64
      scf.yield %added : i64
    }
    scf.yield %row : i64
  }
  return %all : i64  // last
}
