// Sizes, offsets and strides at the ends of their range are refused or computed, and never overflow.

// RUN: exits 4 pleat run %s --entry far --arg '[1]'
func.func @far(%m: memref<1xi8, strided<[1], offset: 9223372036854775807>>) {
  return
}

// RUN: exits 2 pleat run %s --entry scaled --arg '[1]' --vscale 4
func.func @scaled(%v: vector<[4611686018427387904]xi8>) {
  return
}
