// RUN: exits 1 pleat fmt --split-input-file %s | FileCheck %s

// CHECK: error: 'math.sqrt' op
func.func @integer(%n: i32) {
  %root = math.sqrt %n : i32
  return
}

// -----
// CHECK: error: 'math.fpowi' op works element by element
func.func @lengths(%x: vector<2xf32>, %n: vector<3xi32>) {
  %power = math.fpowi %x, %n : vector<2xf32>, vector<3xi32>
  return
}

// -----
// CHECK: error: 'math.fpowi' op needs a base and an exponent of the same shape
func.func @scalar_exponent(%x: vector<2xf32>, %n: i32) {
  %power = math.fpowi %x, %n : vector<2xf32>, i32
  return
}
