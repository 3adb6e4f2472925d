// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --entry largest --arg '[[3.0, 1.0], [5.0, 0.0], [4.0, 2.0]]' | FileCheck %s --check-prefix=LARGEST
// RUN: pleat run %s --entry prints --arg 7 | FileCheck %s --check-prefix=PRINTS
// RUN: exits 4 pleat run %s --entry asks | FileCheck %s --check-prefix=ASKS
// RUN: pleat shapes %s --entry shaped --arg 'shape(n)' | FileCheck %s --check-prefix=SHAPES
// RUN: pleat fold %s --entry shaped --arg 'tensor<5xf32>' | FileCheck %s --check-prefix=SHAPED
// RUN: pleat fold %s --entry wrapped | FileCheck %s --check-prefix=WRAPPED

func.func private @greater(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<i1> {
  %r = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %r : tensor<i1>
}

// LARGEST: dense<{{\[\[}}1, 2], [2, 0]]>
func.func @largest(%x: tensor<3x2xf32>) -> tensor<2x2xi32> {
  %places = stablehlo.iota dim = 0 : tensor<3x2xi32>
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %nowhere = stablehlo.constant dense<-1> : tensor<i32>
  %r:2 = stablehlo.custom_call @ApproxTopK(%x, %places, %least, %nowhere) {called_computations = [@greater],
      mhlo.backend_config = {aggregate_to_topk = true, reduction_dim = 0, top_k = 2}}
      : (tensor<3x2xf32>, tensor<3x2xi32>, tensor<f32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
  return %r#1 : tensor<2x2xi32>
}

// PRINTS: callback 2: dense<7> : tensor<i32>, dense<7> : tensor<i32>
// PRINTS-NEXT: dense<7>
func.func @prints(%before: !stablehlo.token, %x: tensor<i32>) -> tensor<i32> {
  %after = stablehlo.custom_call @xla_ffi_python_cpu_callback(%before, %x, %x)
      {has_side_effect = true, mhlo.backend_config = {index = 2 : ui64}}
      : (!stablehlo.token, tensor<i32>, tensor<i32>) -> !stablehlo.token
  return %x : tensor<i32>
}

// ASKS: needs the result of a Python function, {{.*}} to supply it, replace this op by
func.func @asks() -> tensor<i32> {
  %r = stablehlo.custom_call @xla_ffi_python_cpu_callback() : () -> tensor<i32>
  return %r : tensor<i32>
}

// SHAPES: 0: f32[2*n]
// SHAPED: stablehlo.custom_call @kernel(%x) {operand_layouts = [dense<0> : tensor<1xindex>], own = 1 : i64}
// SHAPED-SAME: (tensor<5xf32>) -> tensor<10xf32>
func.func @shaped(%x: tensor<?xf32>) -> tensor<?xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %twice = stablehlo.add %n, %n : tensor<i32>
  %shape = stablehlo.reshape %twice : (tensor<i32>) -> tensor<1xi32>
  %r = stablehlo.custom_call @kernel(%x, %shape) {indices_of_shape_operands = dense<1> : tensor<1xi64>,
      operand_layouts = [dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>], own = 1}
      : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// WRAPPED-LABEL: @wrapped
// WRAPPED-NEXT: stablehlo.negate %x : tensor<4xf32>
func.func @wrapped(%x: tensor<4xf32>) -> tensor<?xf32> {
  %shape = stablehlo.constant dense<4> : tensor<1xi64>
  %open = stablehlo.custom_call @stablehlo.shape_refinement_operand_wrapper(%x, %shape)
      {indices_of_shape_operands = dense<1> : tensor<1xi64>} : (tensor<4xf32>, tensor<1xi64>) -> tensor<?xf32>
  %r = stablehlo.negate %open : tensor<?xf32>
  return %r : tensor<?xf32>
}
