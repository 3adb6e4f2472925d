// Faults that checking and generated programs have found.
// RUN: pleat fold %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat check %s %t --poison
// RUN: pleat run %s --entry overflows --arg 4611686018427387904 | FileCheck %s --check-prefix=OVERFLOW

// The map is simplified as if on the integers, so a product that does not fit must not wrap.
// OVERFLOW: poison : index
// CHECK-LABEL: @overflows
// CHECK-NEXT: return %x
func.func @overflows(%x: index) -> index {
  %product = affine.apply affine_map<(d0) -> (d0 * 4)>(%x)
  %quotient = affine.apply affine_map<(d0) -> (d0 floordiv 4)>(%product)
  return %quotient : index
}

// A loop or a branch goes once the last thing in it has gone.
// CHECK-LABEL: @emptied
// CHECK-NEXT: scf.if
// CHECK-NEXT: vector.print
// CHECK-NEXT: }{{$}}
// CHECK-NEXT: return
func.func @emptied(%x: i8, %c: i1) {
  %unread = memref.alloc() : memref<400xi8>
  affine.for %i = 0 to 400 {
    affine.store %x, %unread[%i] : memref<400xi8>
  }
  scf.if %c {
    vector.print %x : i8
  } else {
    affine.store %x, %unread[0] : memref<400xi8>
  }
  return
}

// The loop is built anew without its unused value, and must again be seen to end.
// CHECK-LABEL: @rebuilt
// CHECK-NEXT: return
func.func @rebuilt(%x: i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %unread = memref.alloc() : memref<i8>
  scf.while (%i = %c0, %y = %x) : (index, i8) -> (index, i8) {
    %goes_on = arith.cmpi slt, %i, %c6 : index
    scf.condition(%goes_on) %i, %x : index, i8
  } do {
  ^body(%i: index, %y: i8):
    memref.store %x, %unread[] : memref<i8>
    %next = arith.addi %i, %c1 : index
    scf.yield %next, %x : index, i8
  }
  return
}

// This becomes `-d0 + d0 floordiv 2`, which must still be defined for the least index.
func.func @negated(%x: index) -> index {
  %half = affine.apply affine_map<(d0, d1) -> (d0 floordiv 2 - d1)>(%x, %x)
  return %half : index
}

// This becomes `tensor.dim`, so the two must agree on an axis that is poison.
func.func @extent(%t: tensor<2x3xf32>, %axis: index) -> index {
  %shape = shape.shape_of %t : tensor<2x3xf32> -> tensor<?xindex>
  %extent = shape.get_extent %shape, %axis : tensor<?xindex>, index -> index
  return %extent : index
}
