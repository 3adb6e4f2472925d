// Sorts 300,000 numbers, with calls that pass a buffer.
func.func private @swap(%a: memref<?xi32>, %i: index, %j: index) {
  %x = memref.load %a[%i] : memref<?xi32>
  %y = memref.load %a[%j] : memref<?xi32>
  memref.store %y, %a[%i] : memref<?xi32>
  memref.store %x, %a[%j] : memref<?xi32>
  return
}

func.func private @sift(%a: memref<?xi32>, %start: index, %end: index) {
  %c1 = arith.constant 1 : index
  cf.br ^look(%start : index)
^look(%root: index):
  %twice = arith.addi %root, %root : index
  %left = arith.addi %twice, %c1 : index
  %has_left = arith.cmpi slt, %left, %end : index
  cf.cond_br %has_left, ^choose, ^done
^choose:
  %right = arith.addi %left, %c1 : index
  %has_right = arith.cmpi slt, %right, %end : index
  cf.cond_br %has_right, ^both, ^compare(%left : index)
^both:
  %l = memref.load %a[%left] : memref<?xi32>
  %r = memref.load %a[%right] : memref<?xi32>
  %is_right = arith.cmpi slt, %l, %r : i32
  %larger = arith.select %is_right, %right, %left : index
  cf.br ^compare(%larger : index)
^compare(%child: index):
  %above = memref.load %a[%root] : memref<?xi32>
  %below = memref.load %a[%child] : memref<?xi32>
  %sinks = arith.cmpi slt, %above, %below : i32
  cf.cond_br %sinks, ^sink, ^done
^sink:
  call @swap(%a, %root, %child) : (memref<?xi32>, index, index) -> ()
  cf.br ^look(%child : index)
^done:
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 300000 : index
  %factor = arith.constant 7919 : index
  %prime = arith.constant 1000003 : index
  %a = memref.alloc(%count) : memref<?xi32>
  scf.for %i = %c0 to %count step %c1 {
    %product = arith.muli %i, %factor : index
    %rest = arith.remui %product, %prime : index
    %number = arith.index_cast %rest : index to i32
    memref.store %number, %a[%i] : memref<?xi32>
  }
  %last = arith.subi %count, %c1 : index
  scf.for %i = %c0 to %count step %c1 {
    %start = arith.subi %last, %i : index
    func.call @sift(%a, %start, %count) : (memref<?xi32>, index, index) -> ()
  }
  scf.for %i = %c0 to %last step %c1 {
    %end = arith.subi %last, %i : index
    func.call @swap(%a, %c0, %end) : (memref<?xi32>, index, index) -> ()
    func.call @sift(%a, %c0, %end) : (memref<?xi32>, index, index) -> ()
  }
  %probe = memref.load %a[%factor] : memref<?xi32>
  vector.print %probe : i32
  memref.dealloc %a : memref<?xi32>
  return
}
