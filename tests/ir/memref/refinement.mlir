// RUN: pleat fold %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat check %s %t --poison

// A load of the shape may not move above the assertion that keeps it in bounds.
// CHECK-LABEL: @guarded_axis
// CHECK: cf.assert
// CHECK-NEXT: memref.dim
func.func @guarded_axis(%m: memref<*xi8>, %shape: memref<?xindex>, %axis: index, %fits: i1) -> index {
  %r = memref.reshape %m(%shape) : (memref<*xi8>, memref<?xindex>) -> memref<*xi8>
  cf.assert %fits, "the axis must exist"
  %extent = memref.dim %r, %axis : memref<*xi8>
  return %extent : index
}

!row = memref<1x?xi8, strided<[?, ?], offset: ?>>
!line = memref<?xi8, strided<[?], offset: ?>>

// Expanding does not bring back the stride of an axis of extent 1.
// CHECK-LABEL: @forgotten_stride
// CHECK: memref.expand_shape
func.func @forgotten_stride(%m: !row) -> index {
  %last = arith.constant 1 : index
  %n = memref.dim %m, %last : !row
  %flat = memref.collapse_shape %m [[0, 1]] : !row into !line
  %back = memref.expand_shape %flat [[0, 1]] output_shape [1, %n] : !line into !row
  %parts:6 = memref.extract_strided_metadata %back : !row -> memref<i8>, index, index, index, index, index
  return %parts#4 : index
}

// CHECK-LABEL: @kept_stride
// CHECK-NEXT: return %m
func.func @kept_stride(%m: !line, %n: index) -> !line {
  %row = memref.expand_shape %m [[0, 1]] output_shape [1, %n] : !line into !row
  %back = memref.collapse_shape %row [[0, 1]] : !row into !line
  return %back : !line
}

// One regrouping and a cast would assert that the first stride is 4.
// CHECK-LABEL: @unit_axis_with_gap
// CHECK-NOT: memref.cast
// CHECK: return
func.func @unit_axis_with_gap(%m: memref<?x4xi8, strided<[?, 1]>>) -> memref<1x4xi8> {
  %row = memref.subview %m[0, 0] [1, 4] [2, 1] : memref<?x4xi8, strided<[?, 1]>> to memref<1x4xi8, strided<[?, 1]>>
  %flat = memref.collapse_shape %row [[0, 1]] : memref<1x4xi8, strided<[?, 1]>> into memref<4xi8, strided<[1]>>
  %back = memref.expand_shape %flat [[0, 1]] output_shape [1, 4] : memref<4xi8, strided<[1]>> into memref<1x4xi8>
  return %back : memref<1x4xi8>
}
