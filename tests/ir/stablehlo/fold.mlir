// RUN: pleat fold %s | FileCheck %s --implicit-check-not=arith. --implicit-check-not=tensor.cast

// CHECK-LABEL: @unsigned
// CHECK-NEXT: stablehlo.constant dense<[4, 44]> : tensor<2xui8>
// CHECK-NEXT: return
func.func @unsigned() -> tensor<2xui8> {
  %a = stablehlo.constant dense<[2, 150]> : tensor<2xui8>
  %sum = stablehlo.add %a, %a : tensor<2xui8>
  return %sum : tensor<2xui8>
}

// One extent of the shape is known, and is found again after it has been moved about.
// CHECK-LABEL: @partly_known_shape
// CHECK-NEXT: stablehlo.constant dense<4> : tensor<1xi64>
// CHECK-NEXT: return
func.func @partly_known_shape(%x: tensor<?x8xf32>) -> tensor<1xi64> {
  %rows = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x8xf32>) -> tensor<i32>
  %columns = stablehlo.get_dimension_size %x, dim = 1 : (tensor<?x8xf32>) -> tensor<i32>
  %a = stablehlo.reshape %rows : (tensor<i32>) -> tensor<1xi32>
  %b = stablehlo.broadcast_in_dim %columns, dims = [] : (tensor<i32>) -> tensor<1xi32>
  %shape = stablehlo.concatenate %a, %b, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %two = stablehlo.constant dense<2> : tensor<2xi32>
  %halves = stablehlo.divide %shape, %two : tensor<2xi32>
  %wide = stablehlo.convert %halves : (tensor<2xi32>) -> tensor<2xi64>
  %turned = stablehlo.reverse %wide, dims = [0] : tensor<2xi64>
  %first = stablehlo.slice %turned [0:1] : (tensor<2xi64>) -> tensor<1xi64>
  return %first : tensor<1xi64>
}

// CHECK-LABEL: @made_static
// CHECK-NEXT: stablehlo.reshape %x : (tensor<6xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: stablehlo.convert
// CHECK-NOT: shape_assertion
// CHECK: return
func.func @made_static(%x: tensor<6xf32>) -> tensor<?x?xf32> {
  %shape = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %matrix = stablehlo.dynamic_reshape %x, %shape : (tensor<6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %rows = stablehlo.get_dimension_size %matrix, dim = 0 : (tensor<?x?xf32>) -> tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %enough = stablehlo.compare GE, %rows, %one, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%enough) {error_message = "no rows", has_side_effect = true} : (tensor<i1>) -> ()
  return %matrix : tensor<?x?xf32>
}

// Its static form would not be valid.
// CHECK-LABEL: @must_fail
// CHECK: stablehlo.dynamic_reshape
func.func @must_fail(%x: tensor<6xf32>) -> tensor<?x?xf32> {
  %shape = stablehlo.constant dense<[2, 2]> : tensor<2xi32>
  %matrix = stablehlo.dynamic_reshape %x, %shape : (tensor<6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %matrix : tensor<?x?xf32>
}

// CHECK-LABEL: @window
// CHECK: stablehlo.dynamic_slice %x, %{{.*}}, sizes = [3] : (tensor<8xf32>, tensor<i32>) -> tensor<3xf32>
func.func @window(%x: tensor<8xf32>, %start: tensor<1xi32>) -> tensor<?xf32> {
  %three = stablehlo.constant dense<3> : tensor<1xi32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %limit = stablehlo.add %start, %three : tensor<1xi32>
  %part = stablehlo.real_dynamic_slice %x, %start, %limit, %one
      : (tensor<8xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return %part : tensor<?xf32>
}

// CHECK-LABEL: @identities
// CHECK-NEXT: return %x
func.func @identities(%x: tensor<2x2xi32>, %filler: tensor<i32>) -> tensor<2x2xi32> {
  %one = stablehlo.constant dense<1> : tensor<2x2xi32>
  %true = stablehlo.constant dense<true> : tensor<i1>
  %a = stablehlo.divide %x, %one : tensor<2x2xi32>
  %b = stablehlo.slice %a [0:2, 0:2] : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %c = stablehlo.broadcast_in_dim %b, dims = [0, 1] : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %d = stablehlo.pad %c, %filler, low = [0, 0], high = [0, 0], interior = [0, 0] : (tensor<2x2xi32>, tensor<i32>) -> tensor<2x2xi32>
  %e = stablehlo.convert %d : tensor<2x2xi32>
  %f = stablehlo.select %true, %e, %one : tensor<i1>, tensor<2x2xi32>
  return %f : tensor<2x2xi32>
}

// Each keeps the type, and none keeps the value. Zero divided by zero is -1.
// CHECK-LABEL: @not_identities
// CHECK: stablehlo.broadcast_in_dim
// CHECK: stablehlo.pad
// CHECK: stablehlo.divide
func.func @not_identities(%x: tensor<2x2xi32>, %filler: tensor<i32>) -> tensor<2x2xi32> {
  %zero = stablehlo.constant dense<0> : tensor<2x2xi32>
  %a = stablehlo.broadcast_in_dim %x, dims = [1, 0] : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %b = stablehlo.pad %a, %filler, low = [1, 0], high = [-1, 0], interior = [0, 0] : (tensor<2x2xi32>, tensor<i32>) -> tensor<2x2xi32>
  %c = stablehlo.divide %zero, %b : tensor<2x2xi32>
  return %c : tensor<2x2xi32>
}

// CHECK-LABEL: @large
// CHECK: stablehlo.iota dim = 1 : tensor<40000x70000xf32>
func.func @large() -> tensor<40000x70000xf32> {
  %count = stablehlo.iota dim = 1 : tensor<40000x70000xf32>
  return %count : tensor<40000x70000xf32>
}

// CHECK-LABEL: @static_form_keeps_attributes
// CHECK-NEXT: "stablehlo.gather"{{.*}}mhlo.sharding = "{replicated}"
func.func @static_form_keeps_attributes(%x: tensor<4xf32>, %at: tensor<1xi32>) -> tensor<2xf32> {
  %sizes = stablehlo.constant dense<2> : tensor<1xi32>
  %part = "stablehlo.dynamic_gather"(%x, %at, %sizes) {mhlo.sharding = "{replicated}",
      dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0]>}
      : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
  return %part : tensor<2xf32>
}
