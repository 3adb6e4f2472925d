func.func @main(%data: memref<20xi32>, %bias: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c20 = arith.constant 20 : index
  %sum = scf.for %i = %c0 to %c20 step %c8
      iter_args(%acc = %bias) -> i32 {
    %left = arith.subi %c20, %i : index
    %tile = arith.minsi %left, %c8 : index
    %too_big = arith.cmpi sgt, %tile, %c8 : index
    scf.if %too_big {
      vector.print %tile : index
    }
    %first = memref.load %data[%i] : memref<20xi32>
    %next = arith.addi %acc, %first : i32
    scf.yield %next : i32
  }
  return %sum : i32
}
