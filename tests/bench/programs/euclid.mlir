// Sums the greatest common divisors of all pairs below 1500.
func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %limit = arith.constant 1500 : i32
  %total = scf.for %i = %one to %limit step %one iter_args(%outer = %zero) -> i32 : i32 {
    %row = scf.for %j = %one to %limit step %one iter_args(%sum = %outer) -> i32 : i32 {
      %last:2 = scf.while (%a = %i, %b = %j) : (i32, i32) -> (i32, i32) {
        %more = arith.cmpi ne, %b, %zero : i32
        scf.condition(%more) %a, %b : i32, i32
      } do {
      ^bb0(%a: i32, %b: i32):
        %rest = arith.remui %a, %b : i32
        scf.yield %b, %rest : i32, i32
      }
      %next = arith.addi %sum, %last#0 : i32
      scf.yield %next : i32
    }
    scf.yield %row : i32
  }
  vector.print %total : i32
  return
}
