// RUN: pleat fold %s | FileCheck %s

// A constant of a dynamic type is left as it is, whichever dialect's cast it has.
// CHECK-LABEL: @left_alone
// CHECK-NEXT: %three = stablehlo.constant dense<3> : tensor<2xi4>
// CHECK-NEXT: %open = stablehlo.convert %three
// CHECK: return %open,
func.func @left_alone(%x: i32) -> (tensor<?xi4>, i32) {
  %three = stablehlo.constant dense<3> : tensor<2xi4>
  %open = stablehlo.convert %three : (tensor<2xi4>) -> tensor<?xi4>
  %twice = llvm.add %x, %x : i32
  return %open, %twice : tensor<?xi4>, i32
}

// CHECK-LABEL: @converted
// CHECK-NEXT: constant dense<3> : tensor<2xi8>
func.func @converted() -> tensor<?xi8> {
  %three = stablehlo.constant dense<3> : tensor<2xi4>
  %wide = stablehlo.convert %three : (tensor<2xi4>) -> tensor<?xi8>
  return %wide : tensor<?xi8>
}
