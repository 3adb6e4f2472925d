// RUN: pleat run %s --entry asserts --arg '[0, 1065353216]' | FileCheck %s
// RUN: exits 3 pleat run %s --entry asserts --arg '[0]' | FileCheck %s --check-prefix=SHORT

// CHECK: dense<[0.0{{.*}}, 1.0{{.*}}]> : tensor<2xf32>
// SHORT: has extents [1], which do not fit 'tensor<2xf32>'
func.func @asserts(%t: tensor<?xi32>) -> tensor<2xf32> {
  %r = tensor.bitcast %t : tensor<?xi32> to tensor<2xf32>
  return %r : tensor<2xf32>
}
