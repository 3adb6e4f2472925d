func.func private @factorial(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %is_base = arith.cmpi sle, %n, %one : i64
  cf.cond_br %is_base, ^done(%one : i64), ^recurse
^recurse:
  %less = arith.subi %n, %one : i64
  %rest = func.call @factorial(%less) : (i64) -> i64
  %product = arith.muli %n, %rest : i64
  cf.br ^done(%product : i64)
^done(%result: i64):
  return %result : i64
}

func.func @main(%count: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %r:2 = scf.for %i = %zero to %count step %one iter_args(%sum = %zero, %odd = %zero) -> (i64, i64) : i64 {
    %term = func.call @factorial(%i) : (i64) -> i64
    vector.print %term : i64
    %next = arith.addi %sum, %term : i64
    %bit = arith.remui %i, %two : i64
    %more = arith.addi %odd, %bit : i64
    scf.yield %next, %more : i64, i64
  }
  return %r#0, %r#1 : i64, i64
}
