// Running sums over 8 MiB, again and again, so that every page changes between checkpoints.
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %passes = arith.constant 30 : index
  %size = arith.constant 1048576 : index
  %one = arith.constant 1 : i64
  %cells = memref.alloc(%size) : memref<?xi64>
  linalg.fill ins(%one : i64) outs(%cells : memref<?xi64>)
  scf.for %pass = %c0 to %passes step %c1 {
    %total = scf.for %n = %c0 to %size step %c1 iter_args(%sum = %one) -> i64 {
      %cell = memref.load %cells[%n] : memref<?xi64>  // hot
      %next = arith.addi %sum, %cell : i64
      memref.store %next, %cells[%n] : memref<?xi64>
      scf.yield %next : i64
    }
  }
  %second = memref.load %cells[%c1] : memref<?xi64>
  return %second : i64  // last
}
