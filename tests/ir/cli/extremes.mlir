// Sizes, offsets and strides at the ends of their range are refused or computed, and never overflow.

// RUN: exits 4 pleat run %s --entry far --arg '[1]'
func.func @far(%m: memref<1xi8, strided<[1], offset: 9223372036854775807>>) {
  return
}

// RUN: exits 2 pleat run %s --entry scaled --arg '[1]' --vscale 4
func.func @scaled(%v: vector<[4611686018427387904]xi8>) {
  return
}

// RUN: pleat fmt --generic %s | pleat run --entry lowest | FileCheck %s --check-prefix=LOWEST
// LOWEST: -9223372036854775808 : index
func.func @lowest() -> index {
  %zero = arith.constant 0 : index
  %last = affine.for %i = -9223372036854775808 to -9223372036854775807 iter_args(%x = %zero) -> index {
    affine.yield %i : index
  }
  return %last : index
}

// RUN: exits 4 pleat check %s %s --entry wordy | FileCheck %s --check-prefix=WORDY
// WORDY: 'vector.print' op reaches the step limit
func.func @wordy() {
  %ones = arith.constant dense<1> : vector<4611686018427387904xi8>
  vector.print %ones : vector<4611686018427387904xi8>
  return
}

// RUN: exits 4 pleat check %s %s --entry repeated | FileCheck %s --check-prefix=REPEATED
// REPEATED: reaches the step limit
func.func private @printMemrefF32(memref<*xf32>)
func.func @repeated() {
  %cell = memref.alloc() : memref<f32>
  %one = arith.constant 1.0 : f32
  memref.store %one, %cell[] : memref<f32>
  %all = memref.reinterpret_cast %cell to offset: [0], sizes: [1000000000000], strides: [0]
      : memref<f32> to memref<1000000000000xf32, strided<[0]>>
  %any = memref.cast %all : memref<1000000000000xf32, strided<[0]>> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}
