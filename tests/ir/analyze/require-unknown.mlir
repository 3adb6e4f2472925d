// RUN: exits 4 pleat analyze %s --require-in-bounds | FileCheck %s
// RUN: pleat analyze %s --require-in-bounds --arg 'shape(4)' --arg 9 --arg false > %t

// CHECK: require-unknown.mlir:[[#@LINE+5]]:{{.*}} 'other.load' op is not known, and may access
// CHECK: error: ops that could not be judged: 1
func.func @main(%m: memref<?xi32>, %n: index, %loads: i1) {
  "other.note"(%n) : (index) -> ()
  scf.if %loads {
    "other.load"(%m, %n) : (memref<?xi32>, index) -> i32
  }
  return
}
