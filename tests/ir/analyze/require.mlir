// RUN: not pleat analyze %s --require-in-bounds 2>&1 > %t | FileCheck %s
// RUN: pleat analyze %s --require-in-bounds > %t 2> %t.errors; test $? = 3
// RUN: pleat analyze %s --require-in-bounds --assume 'n < m_0' --assume 'n >= 0' > %t
// RUN: pleat analyze %s --require-in-bounds --arg 'shape(k + 1)' --arg k > %t
// RUN: pleat analyze %s --arg 'shape(4)' --arg 4 --json | FileCheck %s --check-prefix=JSON
// RUN: pleat analyze %s --html | FileCheck %s --check-prefix=HTML

// CHECK: require.mlir:[[#@LINE+5]]:8: error: 'memref.load' op may be out of bounds unless n >= 0 and m_0 >= n + 1
// CHECK: error: accesses that are not proved in bounds: 1 of 1
// JSON: "op": "memref.load", "reachable": true, "verdict": "out of bounds", "condition": null}
// HTML: <em class="unknown">may be out of bounds unless n >= 0 and m_0 >= n + 1</em>
func.func @main(%m: memref<?xi32>, %n: index) -> i32 {
  %x = memref.load %m[%n] : memref<?xi32>
  return %x : i32
}
