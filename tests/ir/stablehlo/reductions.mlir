// RUN: round-trip %s | FileCheck %s --check-prefix=PRINT
// RUN: pleat run --all %s | FileCheck %s
// RUN: pleat fold %s | pleat run --all | FileCheck %s

// PRINT: stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] :
// PRINT: reducer(%a: tensor<i32>, %b: tensor<i32>) {
// CHECK: dense<[44, 6]> : tensor<2xi8>
// CHECK-NEXT: dense<[-300, -6]> : tensor<2xi32>
// CHECK-NEXT: dense<0> : tensor<3xi8>
func.func @sums() -> (tensor<2xi8>, tensor<2xi32>, tensor<3xi8>) {
  %x = stablehlo.constant dense<[[100, 100, 100], [1, 2, 3]]> : tensor<2x3xi8>
  %empty = stablehlo.constant dense<> : tensor<0x3xi8>
  %zero = stablehlo.constant dense<0> : tensor<i8>
  %wrapped = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<2x3xi8>, tensor<i8>) -> tensor<2xi8>
  %widened = stablehlo.reduce(%x init: %zero) across dimensions = [1] : (tensor<2x3xi8>, tensor<i8>) -> tensor<2xi32>
  reducer(%a: tensor<i32>, %b: tensor<i32>) {
    %less = stablehlo.subtract %a, %b : tensor<i32>
    stablehlo.return %less : tensor<i32>
  }
  %none = stablehlo.reduce(%empty init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<0x3xi8>, tensor<i8>) -> tensor<3xi8>
  return %wrapped, %widened, %none : tensor<2xi8>, tensor<2xi32>, tensor<3xi8>
}

// More terms than are packed at once.
// CHECK-NEXT: dense<499999500000> : tensor<i64>
func.func @long_sum() -> tensor<i64> {
  %x = stablehlo.iota dim = 0 : tensor<1000000xi64>
  %zero = stablehlo.constant dense<0> : tensor<i64>
  %sum = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<1000000xi64>, tensor<i64>) -> tensor<i64>
  return %sum : tensor<i64>
}

// PRINT: reducer(%best: tensor<i32>, %next: tensor<i32>) (%best_at: tensor<i8>, %next_at: tensor<i8>) {
// CHECK-NEXT: dense<1> : tensor<i8>
// CHECK-NEXT: dense<[33, 97, 27, 97]>
func.func @general_bodies() -> (tensor<i8>, tensor<4xi32>) {
  %x = stablehlo.constant dense<[3, 9, 2, 9]> : tensor<4xi32>
  %at = stablehlo.iota dim = 0 : tensor<4xi8>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %ten = stablehlo.constant dense<10> : tensor<i32>
  %nowhere = stablehlo.constant dense<-1> : tensor<i8>
  %most:2 = stablehlo.reduce(%x init: %zero), (%at init: %nowhere) across dimensions = [0]
      : (tensor<4xi32>, tensor<4xi8>, tensor<i32>, tensor<i8>) -> (tensor<i32>, tensor<i8>)
  reducer(%best: tensor<i32>, %next: tensor<i32>) (%best_at: tensor<i8>, %next_at: tensor<i8>) {
    %wins = stablehlo.compare GT, %next, %best : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %value = stablehlo.maximum %next, %best : tensor<i32>
    %where = stablehlo.select %wins, %next_at, %best_at : tensor<i1>, tensor<i8>
    stablehlo.return %value, %where : tensor<i32>, tensor<i8>
  }
  %y = stablehlo.constant dense<[3, 7, 7, 7]> : tensor<4xi32>
  %mapped = "stablehlo.map"(%x, %y) ({
  ^bb0(%tens: tensor<i32>, %units: tensor<i32>):
    %scaled = stablehlo.multiply %tens, %ten : tensor<i32>
    %both = stablehlo.add %scaled, %units : tensor<i32>
    stablehlo.return %both : tensor<i32>
  }) {dimensions = array<i64: 0>} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %most#1, %mapped : tensor<i8>, tensor<4xi32>
}

// The first window of the scatter is all padding.
// CHECK-NEXT: dense<[3, 12, 14, 23]>
// CHECK-NEXT: dense<[0, 30, 0, 0]>
func.func @windows() -> (tensor<4xi32>, tensor<4xi32>) {
  %x = stablehlo.constant dense<[3, 9, 2, 9]> : tensor<4xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %running = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) {window_dimensions = array<i64: 4>, padding = dense<[[3, 0]]> : tensor<1x2xi64>}
      : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %source = stablehlo.constant dense<[5, 10, 20]> : tensor<3xi32>
  %spread = "stablehlo.select_and_scatter"(%x, %source, %zero) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %stays = stablehlo.compare GE, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %stays : tensor<i1>
  }, {
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) {window_dimensions = array<i64: 3>, window_strides = array<i64: 2>, padding = dense<[[3, 0]]> : tensor<1x2xi64>}
      : (tensor<4xi32>, tensor<3xi32>, tensor<i32>) -> tensor<4xi32>
  return %running, %spread : tensor<4xi32>, tensor<4xi32>
}

// Equal keys keep their order.
// CHECK-NEXT: dense<[1, 3, 0, 2]>
// CHECK-NEXT: dense<[1, 3, 0]>
func.func @sorts() -> (tensor<4xi8>, tensor<3xi32>) {
  %x = stablehlo.constant dense<[0.0, 9.0, -0.0, 9.0]> : tensor<4xf16>
  %at = stablehlo.iota dim = 0 : tensor<4xi8>
  %sorted:2 = "stablehlo.sort"(%x, %at) ({
  ^bb0(%a: tensor<f16>, %b: tensor<f16>, %i: tensor<i8>, %j: tensor<i8>):
    %first = stablehlo.compare LT, %b, %a : (tensor<f16>, tensor<f16>) -> tensor<i1>
    stablehlo.return %first : tensor<i1>
  }) : (tensor<4xf16>, tensor<4xi8>) -> (tensor<4xf16>, tensor<4xi8>)
  %values, %indices = chlo.top_k(%x, k = 3) : tensor<4xf16> -> (tensor<3xf16>, tensor<3xi32>)
  return %sorted#1, %indices : tensor<4xi8>, tensor<3xi32>
}

// A gather clamps its starts, and a scatter drops each element that is out of bounds.
// CHECK-NEXT: dense<{{\[}}[1, 2], [3, 4], [3, 4]]>
// CHECK-NEXT: dense<[2, 2, 3, 3]>
// CHECK-NEXT: dense<{{\[}}[2], [3]]>
func.func @indexing() -> (tensor<3x2xi32>, tensor<4xi32>, tensor<2x1xi32>) {
  %x = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %starts = stablehlo.constant dense<[-1, 3, 9223372036854775807]> : tensor<3xi64>
  %slices = "stablehlo.gather"(%x, %starts) {slice_sizes = array<i64: 2>,
      dimension_numbers = #stablehlo.gather<offset_dims = [1], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<4xi32>, tensor<3xi64>) -> tensor<3x2xi32>
  %put = "stablehlo.scatter"(%x, %starts, %slices) ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    stablehlo.return %new : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<4xi32>, tensor<3xi64>, tensor<3x2xi32>) -> tensor<4xi32>
  %square = stablehlo.reshape %x : (tensor<4xi32>) -> tensor<2x2xi32>
  %columns = stablehlo.constant dense<[[1], [0]]> : tensor<2x1xi32>
  %chosen = "stablehlo.torch_index_select"(%square, %columns) {dim = 1, batch_dims = 1}
      : (tensor<2x2xi32>, tensor<2x1xi32>) -> tensor<2x1xi32>
  return %slices, %put, %chosen : tensor<3x2xi32>, tensor<4xi32>, tensor<2x1xi32>
}

// Many totals advance side by side, and a body with a call runs in the executor.
// CHECK-NEXT: dense<[0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30]>
// CHECK-NEXT: dense<7> : tensor<16xi32>
// CHECK-NEXT: dense<240> : tensor<i32>
func.func @other_bodies() -> (tensor<16xi32>, tensor<16xi32>, tensor<i32>) {
  %x = stablehlo.iota dim = 0 : tensor<16x2xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %seven = stablehlo.constant dense<7> : tensor<i32>
  %rows:2 = stablehlo.reduce(%x init: %zero), (%x init: %zero) across dimensions = [1]
      : (tensor<16x2xi32>, tensor<16x2xi32>, tensor<i32>, tensor<i32>) -> (tensor<16xi32>, tensor<16xi32>)
  reducer(%a: tensor<i32>, %b: tensor<i32>) (%c: tensor<i32>, %d: tensor<i32>) {
    %sum = stablehlo.add %a, %d : tensor<i32>
    stablehlo.return %sum, %seven : tensor<i32>, tensor<i32>
  }
  %all = stablehlo.reduce(%x init: %zero) across dimensions = [1, 0] : (tensor<16x2xi32>, tensor<i32>) -> tensor<i32>
  reducer(%a: tensor<i32>, %b: tensor<i32>) {
    %sum = func.call @add(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }
  return %rows#0, %rows#1, %all : tensor<16xi32>, tensor<16xi32>, tensor<i32>
}

func.func private @add(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
  %sum = stablehlo.add %a, %b : tensor<i32>
  return %sum : tensor<i32>
}
