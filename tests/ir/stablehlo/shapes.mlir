// RUN: pleat shapes %s --arg 'shape(a)' --arg 'shape(b)' --arg 'shape(c)' | FileCheck %s
// RUN: exits 3 pleat shapes %s --arg 'shape(2)' --arg 'shape(3)' --arg 'shape(1)' | FileCheck %s --check-prefix=SELECT
// RUN: exits 3 pleat shapes %s --arg 'shape(3)' --arg 'shape(3)' --arg 'shape(2)' | FileCheck %s --check-prefix=STRETCH

// CHECK-DAG: {{a == b|b == a}}
// CHECK-DAG: c == 1
// SELECT: error: 'stablehlo.select'
// STRETCH: error: 'stablehlo.dynamic_broadcast_in_dim'
func.func @main(%p: tensor<?xi1>, %x: tensor<?xf32>, %y: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %chosen = stablehlo.select %p, %x, %x : tensor<?xi1>, tensor<?xf32>
  %shape = stablehlo.constant dense<5> : tensor<1xi32>
  %wide = stablehlo.dynamic_broadcast_in_dim %y, %shape, dims = [0] : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  return %chosen, %wide : tensor<?xf32>, tensor<?xf32>
}
