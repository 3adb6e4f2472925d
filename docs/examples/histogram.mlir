// Counts how many samples fall into each quarter of the range from 0 to %top.
func.func private @quarter(%sample: i32, %top: i32) -> index {
  %four = arith.constant 4 : i32
  %scaled = arith.muli %sample, %four : i32
  %part = arith.divsi %scaled, %top : i32
  %index = arith.index_cast %part : i32 to index
  return %index : index
}

func.func @main(%samples: memref<6xi32>, %top: i32) -> memref<4xi32> {
  %bins = memref.alloc() : memref<6xindex>
  affine.for %i = 0 to 6 {
    %sample = memref.load %samples[%i] : memref<6xi32>
    %found = func.call @quarter(%sample, %top) : (i32, i32) -> index
    memref.store %found, %bins[%i] : memref<6xindex>
  }
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %counts = memref.alloc() : memref<4xi32>
  linalg.fill ins(%zero : i32) outs(%counts : memref<4xi32>)
  affine.for %k = 0 to 6 {
    %bin = memref.load %bins[%k] : memref<6xindex>
    %old = memref.load %counts[%bin] : memref<4xi32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %counts[%bin] : memref<4xi32>
  }
  return %counts : memref<4xi32>
}
