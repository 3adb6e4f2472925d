// Counts the primes below ten million.
func.func @main() {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %limit = arith.constant 10000000 : index
  %no = arith.constant 0 : i8
  %yes = arith.constant 1 : i8
  %prime = memref.alloc(%limit) : memref<?xi8>
  scf.for %n = %c2 to %limit step %c1 {
    memref.store %yes, %prime[%n] : memref<?xi8>
  }
  %primes = scf.for %n = %c2 to %limit step %c1 iter_args(%count = %zero) -> i64 {
    %mark = memref.load %prime[%n] : memref<?xi8>
    %found = arith.cmpi eq, %mark, %yes : i8
    %next = scf.if %found -> i64 {
      %square = arith.muli %n, %n : index
      scf.for %multiple = %square to %limit step %n {
        memref.store %no, %prime[%multiple] : memref<?xi8>
      }
      %more = arith.addi %count, %one : i64
      scf.yield %more : i64
    } else {
      scf.yield %count : i64
    }
    scf.yield %next : i64
  }
  vector.print %primes : i64
  memref.dealloc %prime : memref<?xi8>
  return
}
