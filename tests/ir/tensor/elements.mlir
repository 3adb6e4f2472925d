// RUN: round-trip %s > /dev/null
// RUN: pleat run --all %s | FileCheck %s --check-prefix=VALUE
// RUN: pleat fold %s | FileCheck %s

// VALUE: dense<{{\[}}[1, 2], [9, 1]]> : tensor<2x2xi32>
// VALUE-NEXT: 2 : i32
// VALUE-NEXT: poison : i32
// VALUE-NEXT: 9 : i32
// CHECK-LABEL: @insert_keeps_the_original
// CHECK-NOT: tensor.from_elements
func.func @insert_keeps_the_original() -> (tensor<2x2xi32>, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %nine = arith.constant 9 : i32
  %old = tensor.from_elements %one, %two, %two, %one : tensor<2x2xi32>
  %new = tensor.insert %nine into %old[%c1, %c0] : tensor<2x2xi32>
  %kept = tensor.extract %old[%c1, %c0] : tensor<2x2xi32>
  %empty = tensor.empty() : tensor<2xi32>
  %half = tensor.insert %nine into %empty[%c1] : tensor<2xi32>
  %unwritten = tensor.extract %half[%c0] : tensor<2xi32>
  %written = tensor.extract %half[%c1] : tensor<2xi32>
  return %new, %kept, %unwritten, %written : tensor<2x2xi32>, i32, i32, i32
}

// VALUE-NEXT: 7 : i128
// VALUE-NEXT: dense<1065353216> : tensor<2xi32>
func.func @huge_splat_and_bitcast() -> (i128, tensor<2xi32>) {
  %size = arith.constant 4000000000 : index
  %last = arith.constant 3999999999 : index
  %seven = arith.constant 7 : i128
  %splat = tensor.splat %seven[%size] : tensor<?x1000xi128>
  %c5 = arith.constant 5 : index
  %element = tensor.extract %splat[%last, %c5] : tensor<?x1000xi128>
  %ones = arith.constant dense<1.0> : tensor<2xf32>
  %bits = tensor.bitcast %ones : tensor<2xf32> to tensor<2xi32>
  return %element, %bits : i128, tensor<2xi32>
}

// CHECK-LABEL: @extract_sees_through
// CHECK: %[[DOUBT:.*]] = tensor.extract
// CHECK-NEXT: return %x, %y, %x, %x, %y, %[[DOUBT]]
func.func @extract_sees_through(%t: tensor<?xf32>, %x: f32, %y: f32, %i: index)
    -> (f32, f32, f32, f32, f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = tensor.insert %x into %t[%c0] : tensor<?xf32>
  %second = tensor.insert %y into %first[%c1] : tensor<?xf32>
  %a = tensor.extract %second[%c0] : tensor<?xf32>
  %pair = tensor.from_elements %x, %y : tensor<2xf32>
  %b = tensor.extract %pair[%c1] : tensor<2xf32>
  %splat = tensor.splat %x[%i] : tensor<?xf32>
  %c = tensor.extract %splat[%i] : tensor<?xf32>
  %scalar = tensor.from_elements %x : tensor<f32>
  %d = tensor.extract %scalar[] : tensor<f32>
  %anywhere = tensor.insert %y into %first[%i] : tensor<?xf32>
  %e = tensor.extract %anywhere[%i] : tensor<?xf32>
  %f = tensor.extract %anywhere[%c0] : tensor<?xf32>
  return %a, %b, %c, %d, %e, %f : f32, f32, f32, f32, f32, f32
}

// CHECK-LABEL: @unknown_element_is_overwritten
// CHECK-NEXT: arith.constant dense<[3, 4]> : tensor<2xindex>
// CHECK-NEXT: return
func.func @unknown_element_is_overwritten(%n: index) -> tensor<2xindex> {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %shape = tensor.from_elements %c3, %n : tensor<2xindex>
  %whole = tensor.insert %c4 into %shape[%c1] : tensor<2xindex>
  return %whole : tensor<2xindex>
}

// CHECK-LABEL: @sizes
// CHECK-DAG: tensor.empty(%n) : tensor<4x?xf32>
// CHECK-DAG: tensor.empty(%negative) : tensor<?xf32>
// CHECK: return {{.*}}, %n :
func.func @sizes(%n: index, %x: index) -> (tensor<?x?xf32>, tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %negative = arith.constant -1 : index
  %empty = tensor.empty(%c4, %n) : tensor<?x?xf32>
  %wrong = tensor.empty(%negative) : tensor<?xf32>
  %splat = tensor.splat %x[%n] : tensor<?xindex>
  %extent = tensor.dim %splat, %c0 : tensor<?xindex>
  return %empty, %wrong, %extent : tensor<?x?xf32>, tensor<?xf32>, index
}

// CHECK-LABEL: @round_trips
// CHECK-NEXT: return %t, %t
func.func @round_trips(%t: tensor<4xi32>, %i: index) -> (tensor<4xi32>, tensor<4xi32>) {
  %element = tensor.extract %t[%i] : tensor<4xi32>
  %same = tensor.insert %element into %t[%i] : tensor<4xi32>
  %floats = tensor.bitcast %t : tensor<4xi32> to tensor<4xf32>
  %back = tensor.bitcast %floats : tensor<4xf32> to tensor<4xi32>
  return %same, %back : tensor<4xi32>, tensor<4xi32>
}
