// The accesses of a definition count as those of the op.
// RUN: pleat analyze %s --define %S/inputs/flow.defs | grep -v '^//' | FileCheck %s
// RUN: exits 3 pleat analyze %s --define %S/inputs/flow.defs --require-in-bounds

// CHECK: %m[%c2] {{.*}}// in bounds
// CHECK: %m[%i] {{.*}}// may be out of bounds unless i >= 0 and i <= 3
// CHECK: %m[%c4] {{.*}}// out of bounds
func.func @main(%m: memref<4xi32>, %i: index, %x: i32) {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  my.store %x, %m[%c2] : memref<4xi32>
  my.store %x, %m[%i] : memref<4xi32>
  my.store %x, %m[%c4] : memref<4xi32>
  return
}
