memref.global "private" @total : memref<i32> = dense<5>

func.func @main(%divisor: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %grid = tensor.generate {
  ^bb0(%row: index, %column: index):
    %product = arith.muli %row, %column : index
    %element = arith.index_cast %product : index to i32
    %quotient = arith.divsi %element, %divisor : i32
    tensor.yield %quotient : i32
  } : tensor<20x30xi32>
  %buffer = memref.alloc() : memref<4xi32>
  %four = tensor.extract %grid[%c2, %c2] : tensor<20x30xi32>
  memref.store %four, %buffer[%c0] : memref<4xi32>
  %unwritten = memref.load %buffer[%c2] : memref<4xi32>
  %spoiled = arith.addi %unwritten, %four : i32
  %total = memref.get_global @total : memref<i32>
  memref.store %spoiled, %total[] : memref<i32>
  memref.dealloc %buffer : memref<4xi32>
  %last = memref.load %total[] : memref<i32>
  %is_small = arith.cmpi slt, %last, %four : i32
  cf.assert %is_small, "too large"
  return %last : i32
}
