// RUN: round-trip %s > /dev/null
// RUN: pleat run --all %s | FileCheck %s --check-prefix=VALUE
// RUN: pleat fold %s | FileCheck %s

// VALUE: dense<[1, 2]> : tensor<2xi32>
// VALUE-NEXT: dense<[9, 2]> : tensor<2xi32>
// CHECK-LABEL: @tensors_are_snapshots
// CHECK-DAG: %[[BEFORE:.*]] = arith.constant dense<[1, 2]>
// CHECK-DAG: %[[AFTER:.*]] = arith.constant dense<[9, 2]>
// CHECK: return %[[BEFORE]], %[[AFTER]]
func.func @tensors_are_snapshots() -> (tensor<2xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %pair = arith.constant dense<[1, 2]> : tensor<2xi32>
  %buffer = memref.alloc() : memref<2xi32>
  bufferization.materialize_in_destination %pair in writable %buffer
      : (tensor<2xi32>, memref<2xi32>) -> ()
  %before = bufferization.to_tensor %buffer restrict : memref<2xi32> to tensor<2xi32>
  %original = bufferization.to_buffer %before : tensor<2xi32> to memref<2xi32>
  memref.store %nine, %original[%c0] : memref<2xi32>
  %after = bufferization.to_tensor %buffer : memref<2xi32> to tensor<2xi32>
  return %before, %after : tensor<2xi32>, tensor<2xi32>
}

// VALUE-NEXT: dense<[1, 2]> : tensor<2xi32>
// CHECK-LABEL: @anchors_stay
// CHECK: bufferization.alloc_tensor() copy(%pair)
// CHECK: bufferization.alloc_tensor() size_hint = %c2 : tensor<2xi32>
// CHECK: bufferization.materialize_in_destination
func.func @anchors_stay() -> tensor<?xi32> {
  %c2 = arith.constant 2 : index
  %pair = arith.constant dense<[1, 2]> : tensor<2xi32>
  %copy = bufferization.alloc_tensor() copy(%pair) : tensor<2xi32>
  %room = bufferization.alloc_tensor(%c2) size_hint = %c2 : tensor<?xi32>
  %placed = bufferization.materialize_in_destination %copy in %room
      : (tensor<2xi32>, tensor<?xi32>) -> tensor<?xi32>
  bufferization.dealloc_tensor %copy : tensor<2xi32>
  return %placed : tensor<?xi32>
}

// A buffer that is listed twice is freed once, and one that is retained is not freed.
// VALUE-NEXT: true
// VALUE-NEXT: false
func.func @ownership() -> (i1, i1) {
  %yes = arith.constant true
  %a = memref.alloc() : memref<2xi32>
  %b = bufferization.clone %a : memref<2xi32> to memref<?xi32>
  %c = memref.alloca() : memref<i8>
  %owned:2 = bufferization.dealloc (%a, %a, %b : memref<2xi32>, memref<2xi32>, memref<?xi32>)
      if (%yes, %yes, %yes) retain (%b, %c : memref<?xi32>, memref<i8>)
  memref.dealloc %b : memref<?xi32>
  return %owned#0, %owned#1 : i1, i1
}

// CHECK-LABEL: @round_trips
// CHECK: memref.store
// CHECK-NEXT: %[[CHANGED:.*]] = bufferization.to_tensor
// CHECK-NEXT: return %t, %[[CHANGED]]
func.func @round_trips(%t: tensor<f32>, %x: f32) -> (tensor<f32>, tensor<f32>) {
  %buffer = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %same = bufferization.to_tensor %buffer : memref<f32> to tensor<f32>
  memref.store %x, %buffer[] : memref<f32>
  %changed = bufferization.to_tensor %buffer : memref<f32> to tensor<f32>
  return %same, %changed : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @nothing_to_free
// CHECK-NEXT: %[[NO:.*]] = arith.constant false
// CHECK-NEXT: return %buffer, %[[NO]]
func.func @nothing_to_free(%buffer: memref<f32>) -> (memref<f32>, i1) {
  %no = arith.constant false
  %clone = bufferization.clone %buffer : memref<f32> to memref<f32>
  memref.dealloc %buffer : memref<f32>
  %owned = bufferization.dealloc (%clone : memref<f32>) if (%no) retain (%clone : memref<f32>)
  return %clone, %owned : memref<f32>, i1
}
