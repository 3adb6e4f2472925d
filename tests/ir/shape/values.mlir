// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --entry combine --arg '[2, 1]' --arg '[5, 1, 3]' | FileCheck %s --check-prefix=FITS
// RUN: pleat run %s --entry combine --arg '[2, 2]' --arg '[3]' | FileCheck %s --check-prefix=CLASHES
// RUN: pleat run %s --entry combine --arg '[2, ?]' --arg '[4, 1, 1]' | FileCheck %s --check-prefix=PARTLY
// RUN: pleat run %s --entry combine --arg '[?]' --arg '[3]' | FileCheck %s --check-prefix=DOUBT
// RUN: exits 3 pleat run %s --entry guarded --arg '[2]' --arg '[3]' | FileCheck %s --check-prefix=WITNESS
// RUN: pleat fold %s | FileCheck %s

// FITS: [5, 2, 3] : !shape.shape
// FITS-NEXT: 30 : !shape.size
// FITS-NEXT: [3] : !shape.shape
// CLASHES: invalid : !shape.shape
// CLASHES-NEXT: invalid : !shape.size
// CLASHES-NEXT: invalid : !shape.shape
// PARTLY: [4, 2, ?] : !shape.shape
// PARTLY-NEXT: ? : !shape.size
// PARTLY-NEXT: [?] : !shape.shape
// The unknown extent may make the result an error, so not even the 3 is known.
// DOUBT: ? : !shape.shape
func.func @combine(%a: !shape.shape, %b: !shape.shape) -> (!shape.shape, !shape.size, !shape.shape) {
  %last = arith.constant -1 : index
  %both = shape.broadcast %a, %b : !shape.shape, !shape.shape -> !shape.shape
  %count = shape.num_elements %both : !shape.shape -> !shape.size
  %head, %tail = "shape.split_at"(%both, %last) : (!shape.shape, index) -> (!shape.shape, !shape.shape)
  return %both, %count, %tail : !shape.shape, !shape.size, !shape.shape
}

// WITNESS: error: 'shape.cstr_eq' op fails: the shapes are not equal
// WITNESS: note: with %a = [2] : !shape.shape, %b = [3] : !shape.shape
func.func @guarded(%a: !shape.shape, %b: !shape.shape) -> !shape.shape {
  %same = shape.cstr_eq %a, %b : !shape.shape, !shape.shape
  %r = shape.assuming %same -> !shape.shape {
    %any = shape.any %a, %b : !shape.shape, !shape.shape -> !shape.shape
    shape.assuming_yield %any : !shape.shape
  }
  return %r : !shape.shape
}

// CHECK-LABEL: @proved
// CHECK-NOT: shape.
// CHECK: tensor.dim %t, %c0
func.func @proved(%t: tensor<?x4xf32>) -> index {
  %c0 = arith.constant 0 : index
  %shape = shape.shape_of %t : tensor<?x4xf32> -> tensor<2xindex>
  %row = shape.const_shape [4] : tensor<1xindex>
  %fits = shape.cstr_broadcastable %shape, %row : tensor<2xindex>, tensor<1xindex>
  %r = shape.assuming %fits -> index {
    %rows = shape.get_extent %shape, %c0 : tensor<2xindex>, index -> index
    shape.assuming_yield %rows : index
  }
  return %r : index
}

// An unknown size may be an error, which multiplying by zero does not hide.
// CHECK-LABEL: @times_zero
// CHECK: shape.mul
func.func @times_zero(%size: !shape.size) -> !shape.size {
  %zero = shape.const_size 0
  %r = shape.mul %size, %zero : !shape.size, !shape.size -> !shape.size
  return %r : !shape.size
}

// CHECK-LABEL: @reduces
// CHECK: return %c3
func.func @reduces(%t: tensor<?x?x7xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %shape = shape.shape_of %t : tensor<?x?x7xf32> -> tensor<?xindex>
  %rank = shape.reduce(%shape, %c0) : tensor<?xindex> -> index {
  ^bb0(%axis: index, %extent: index, %count: index):
    %next = arith.addi %count, %c1 : index
    shape.yield %next : index
  }
  return %rank : index
}

// CHECK-LABEL: shape.function_library @library
// CHECK: func @same
// CHECK: } mapping {other.copy = @same}
shape.function_library @library {
  func @same(%x: !shape.value_shape) -> !shape.shape {
    %shape = shape_of %x : !shape.value_shape -> !shape.shape
    return %shape : !shape.shape
  }
} mapping {other.copy = @same}

// RUN: pleat run %s --entry partly_known_value | FileCheck %s --check-prefix=VALUE
// VALUE: ? : !shape.value_shape
func.func @partly_known_value(%x: f32) -> !shape.value_shape {
  %one = arith.constant 1.0 : f32
  %t = tensor.from_elements %one, %x : tensor<2xf32>
  %s = shape.const_shape [2] : tensor<1xindex>
  %w = shape.with_shape %t, %s : tensor<2xf32>, tensor<1xindex>
  return %w : !shape.value_shape
}
