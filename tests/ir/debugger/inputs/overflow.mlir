func.func @main() -> i8 {
  %one = arith.constant 1 : i8
  %power = affine.for %i = 0 to 1000 iter_args(%so_far = %one) -> i8 {
    %twice = arith.addi %so_far, %so_far overflow<nsw> : i8
    affine.yield %twice : i8
  }
  return %power : i8
}
