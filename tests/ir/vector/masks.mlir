// RUN: round-trip %s | FileCheck %s --check-prefix=SYNTAX
// RUN: pleat run %s --entry box --arg 9 --arg 2 | FileCheck %s --check-prefix=BOX
// RUN: pleat run %s --entry box --arg -1 --arg 2 | FileCheck %s --check-prefix=EMPTY
// RUN: pleat run %s --entry choose --arg '[1, 0]' --arg '[1, 2]' --arg '[3, 4]' \
// RUN:   | FileCheck %s --check-prefix=CHOOSE
// RUN: pleat fold %s | FileCheck %s

// BOX{LITERAL}: dense<[[true, true, false], [true, true, false]]>
// BOX-NEXT: dense<true> : vector<i1>
// EMPTY-COUNT-2: dense<false>
func.func @box(%rows: index, %columns: index) -> (vector<2x3xi1>, vector<i1>) {
  %box = vector.create_mask %rows, %columns : vector<2x3xi1>
  %bit = vector.create_mask %rows : vector<i1>
  return %box, %bit : vector<2x3xi1>, vector<i1>
}

// CHECK-LABEL: @scalable
// CHECK-DAG: %[[OFF:.*]] = arith.constant dense<false> : vector<2x[4]xi1>
// CHECK-DAG: %[[ON:.*]] = arith.constant dense<true> : vector<[4]xi1>
// CHECK: %some = vector.create_mask %four
// CHECK: %row = vector.constant_mask [1, 4]
// CHECK: return %[[OFF]], %[[ON]], %some, %row
func.func @scalable(%n: index)
    -> (vector<2x[4]xi1>, vector<[4]xi1>, vector<[4]xi1>, vector<2x[4]xi1>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %vscale = vector.vscale
  %width = arith.muli %vscale, %four : index
  %none = vector.create_mask %n, %zero : vector<2x[4]xi1>
  %all = vector.create_mask %width : vector<[4]xi1>
  %some = vector.create_mask %four : vector<[4]xi1>
  %row = vector.create_mask %one, %width : vector<2x[4]xi1>
  return %none, %all, %some, %row
    : vector<2x[4]xi1>, vector<[4]xi1>, vector<[4]xi1>, vector<2x[4]xi1>
}

// CHOOSE: dense<[1, 4]>
// CHOOSE-NEXT: dense<[1, 2]>
// CHECK-LABEL: @choose
// CHECK-NEXT: %mixed = arith.select %mask, %a, %b
// CHECK-NEXT: return %mixed, %a
func.func @choose(%mask: vector<2xi1>, %a: vector<2xi8>, %b: vector<2xi8>)
    -> (vector<2xi8>, vector<2xi8>) {
  %mixed = vector.mask %mask, %b { vector.yield %a : vector<2xi8> } : vector<2xi1> -> vector<2xi8>
  %same = vector.mask %mask { vector.yield %a : vector<2xi8> } : vector<2xi1> -> vector<2xi8>
  vector.mask %mask {} : vector<2xi1>
  return %mixed, %same : vector<2xi8>, vector<2xi8>
}

// CHECK-LABEL: @uniform
// CHECK-NEXT: %all = vector.reduction <add>, %v, %start
// CHECK-NEXT: return %all, %start
func.func @uniform(%v: vector<4xi8>, %start: i8, %m: memref<4xi8>, %i: index) -> (i8, i8) {
  %on = vector.constant_mask [4] : vector<4xi1>
  %off = vector.constant_mask [0] : vector<4xi1>
  %all = vector.mask %on { vector.reduction <add>, %v, %start : vector<4xi8> into i8 }
    : vector<4xi1> -> i8
  %none = vector.mask %off { vector.reduction <add>, %v, %start : vector<4xi8> into i8 }
    : vector<4xi1> -> i8
  vector.mask %off { vector.transfer_write %v, %m[%i] : vector<4xi8>, memref<4xi8> } : vector<4xi1>
  return %all, %none : i8, i8
}

// The op inside has constant operands, but must not be folded without its mask.
// SYNTAX: %sum = vector.mask %mask { vector.reduction <add>, %v : vector<2xi8> into i8 } : vector<2xi1> -> i8
// CHECK-LABEL: @sealed
// CHECK: vector.mask %mask { vector.reduction
func.func @sealed(%mask: vector<2xi1>) -> i8 {
  %v = arith.constant dense<[1, 2]> : vector<2xi8>
  %sum = vector.mask %mask { vector.reduction <add>, %v : vector<2xi8> into i8 }
    : vector<2xi1> -> i8
  return %sum : i8
}

// CHECK-LABEL: @rows
// CHECK: %[[OFF:.*]] = arith.constant dense<false> : vector<[4]xi1>
// CHECK: return %inside, %[[OFF]]
func.func @rows(%columns: index) -> (vector<[4]xi1>, vector<[4]xi1>) {
  %two = arith.constant 2 : index
  %mask = vector.create_mask %two, %columns : vector<3x[4]xi1>
  %inside = vector.extract %mask[1] : vector<[4]xi1> from vector<3x[4]xi1>
  %outside = vector.extract %mask[2] : vector<[4]xi1> from vector<3x[4]xi1>
  return %inside, %outside : vector<[4]xi1>, vector<[4]xi1>
}
