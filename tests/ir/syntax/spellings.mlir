// Older spellings are read as today's ops.
// RUN: pleat fmt %s | FileCheck %s

// CHECK: func.func @older
// CHECK-NEXT: arith.constant 1 : index
// CHECK-NEXT: tensor.dim %t, %c1
// CHECK-NEXT: memref.dim %m, %c1
// CHECK-NEXT: tensor.extract %t[%c1, %c1]
// CHECK-NEXT: shape.shape_of %t : tensor<?x?xf32> -> !shape.shape
// CHECK-NEXT: shape.rank %shape : !shape.shape -> !shape.size
// CHECK-NEXT: shape.get_extent %shape, %rank : !shape.shape, !shape.size -> !shape.size
// CHECK-NEXT: vector.broadcast %x : f32 to vector<4xf32>
// CHECK-NEXT: %[[LANE:.*]] = arith.index_cast %lane
// CHECK-NEXT: vector.insert %x, %all {{ ?}}[%[[LANE]]]
// CHECK-NEXT: vector.extract %set[%c1]
func @older(%t: tensor<?x?xf32>, %m: memref<?x?xf32>, %lane: i32) {
  %c1 = constant 1 : index
  %a = dim %t, %c1 : tensor<?x?xf32>
  %b = dim %m, %c1 : memref<?x?xf32>
  %x = extract_element %t[%c1, %c1] : tensor<?x?xf32>
  %shape = shape.shape_of %t : tensor<?x?xf32>
  %rank = shape.get_size %shape
  %extent = shape.get_extent %shape, %rank
  %all = vector.splat %x : vector<4xf32>
  %set = vector.insertelement %x, %all[%lane : i32] : vector<4xf32>
  %got = vector.extractelement %set[%c1 : index] : vector<4xf32>
  return
}
