func.func @narrow(%i: index) -> index {
  %byte = arith.index_cast %i : index to i8
  %back = arith.index_cast %byte : i8 to index
  return %back : index
}

func.func @twice(%x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %same = arith.addi %x, %zero : i8
  %sum = arith.addi %same, %x : i8
  return %sum : i8
}
