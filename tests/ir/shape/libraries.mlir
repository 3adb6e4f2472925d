// RUN: exits 1 pleat fmt --split-input-file %s | FileCheck %s

// CHECK-NOT: :[[@LINE+1]]:{{.*}} error
module attributes {shape.lib = [@rules, @inner::@more]} {
  shape.function_library @rules {} mapping {}
  module @inner {
    shape.function_library @more {} mapping {a.op = @f}
  }
}

// -----

// CHECK: :[[@LINE+1]]:{{.*}} names '@plain' in 'shape.lib', which is not a library
module attributes {shape.lib = @plain} {
  func.func private @plain()
}

// -----

// CHECK: names '@absent' in 'shape.lib'
module attributes {shape.lib = [@absent]} {}

// -----

// CHECK: expects 'shape.lib' to be a symbol, or a list of symbols
module attributes {shape.lib = "rules"} {}

// -----

// CHECK: has 'shape.lib', but is not a symbol table
func.func private @f() attributes {shape.lib = @f}

// -----

// CHECK: has two shape functions for 'a.op'
module attributes {shape.lib = [@one, @two]} {
  shape.function_library @one {} mapping {a.op = @f}
  shape.function_library @two {} mapping {a.op = @g}
}
