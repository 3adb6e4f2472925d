func.func private @clamp(%v: i32) -> i32 {
  %limit = arith.constant 9 : i32
  %is_over = arith.cmpi ugt, %v, %limit : i32
  cf.cond_br %is_over, ^over, ^under
^over:
  return %limit : i32
^under:
  return %v : i32
}

func.func @main(%x: i32, %flag: i1, %t: tensor<?x?xf32>, %n: index) -> (i32, i32, i32, index) {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  %none = arith.muli %x, %zero : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %t, %c0 : tensor<?x?xf32>
  %cell = memref.alloca() : memref<i32>
  memref.store %zero, %cell[] : memref<i32>
  %chosen = scf.if %flag -> i32 {
    %three = arith.constant 3 : i32
    memref.store %three, %cell[] : memref<i32>
    scf.yield %three : i32
  } else {
    %five = arith.constant 5 : i32
    scf.yield %five : i32
  }
  %stored = memref.load %cell[] : memref<i32>
  %kept = scf.for %i = %c0 to %n step %c1 iter_args(%carried = %chosen) -> i32 {
    scf.yield %carried : i32
  }
  %clamped = func.call @clamp(%same) : (i32) -> i32
  return %kept, %stored, %clamped, %rows : i32, i32, i32, index
}
