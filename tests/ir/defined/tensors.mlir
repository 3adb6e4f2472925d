// Defined ops take the shapes of a specialisation, and `why` follows an element through them.
// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: pleat fold main.mlir --define my.defs --arg 'shape(4)' --arg 'shape(4)' -o special.mlir
// RUN: FileCheck %s < special.mlir
// RUN: pleat check main.mlir special.mlir --define my.defs --inputs 20
// CHECK:      -> tensor<8xf32> {
// CHECK-NEXT:   %v = my.ratio %a, %b : tensor<4xf32>
// CHECK-NEXT:   %w = "my.twice"(%v) : (tensor<4xf32>) -> tensor<8xf32>
// CHECK-NEXT:   return

// One type in the text would stand for two.
// RUN: pleat fold main.mlir --define my.defs --entry grows --arg 'shape(4)' | FileCheck %s --check-prefix=CASTS
// CASTS: tensor.cast %a : tensor<4xf32> to tensor<?xf32>
// CASTS: my.twice %{{.*}} : tensor<?xf32>

// RUN: printf 'c\nwhy %%%%w[2]\n' | pleat repl main.mlir --define my.defs --arg '[6, 0]' --arg '[3, 0]' | FileCheck %s --check-prefix=WHY
// WHY: %w[2] = 2.000000e+00 : f32, passed by func.return at line 7 of my.defs
// WHY: from arith.divf at line 2 of my.defs
// WHY: %a[0] = 6.000000e+00 : f32, an argument of the entry

// A function with variables has its names checked before any op gets it.
// RUN: sed 's/%x, %x/%x, %z/' my.defs > value.defs && sed 's/concat/concatenate/' my.defs > op.defs
// RUN: echo | exits 1 pleat fmt --define value.defs 2>&1 | FileCheck %s --check-prefix=VALUE
// RUN: echo | exits 1 pleat fmt --define op.defs 2>&1 | FileCheck %s --check-prefix=OP
// VALUE: value.defs:6:{{.*}}%z
// OP: op.defs:6:{{.*}}tensor.concatenate

//--- my.defs
func.func @my.ratio(%x: f32, %y: f32) -> f32 {
  %q = arith.divf %x, %y : f32
  return %q : f32
}
func.func @my.twice(%x: tensor<?x!T>) -> tensor<?x!T> {
  %both = tensor.concat dim(0) %x, %x : (tensor<?x!T>, tensor<?x!T>) -> tensor<?x!T>
  return %both : tensor<?x!T>
}
//--- main.mlir
func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %v = my.ratio %a, %b : tensor<?xf32>
  %w = "my.twice"(%v) : (tensor<?xf32>) -> tensor<?xf32>
  return %w : tensor<?xf32>
}
func.func @grows(%a: tensor<?xf32>) -> tensor<?xf32> {
  %w = my.twice %a : tensor<?xf32>
  return %w : tensor<?xf32>
}
