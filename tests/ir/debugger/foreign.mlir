// An op of another dialect that ends a function gives its caller unknown results.
// RUN: echo continue | pleat repl %s | FileCheck %s
// CHECK: Finished after
// CHECK-NEXT: ? : i32
func.func private @callee(%x: i32) -> i32 {
  "other.return"(%x) : (i32) -> ()
}

func.func @main(%x: i32) -> i32 {
  %r = call @callee(%x) : (i32) -> i32
  return %r : i32
}
