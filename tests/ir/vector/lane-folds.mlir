// RUN: round-trip %s > /dev/null
// RUN: pleat fold %s | FileCheck %s

// CHECK-LABEL: @through_broadcast
// CHECK-NEXT: %[[LANE:.*]] = vector.extract %column[%i, 0] : f32 from vector<4x1xf32>
// CHECK-NEXT: %[[PLANE:.*]] = vector.broadcast %column : vector<4x1xf32> to vector<4x5xf32>
// CHECK-NEXT: return %x, %[[LANE]], %[[PLANE]]
func.func @through_broadcast(%x: f32, %column: vector<4x1xf32>, %i: index)
    -> (f32, f32, vector<4x5xf32>) {
  %all = vector.broadcast %x : f32 to vector<8xf32>
  %any = vector.extract %all[%i] : f32 from vector<8xf32>
  %wide = vector.broadcast %column : vector<4x1xf32> to vector<6x4x5xf32>
  %cast = vector.shape_cast %wide : vector<6x4x5xf32> to vector<1x6x4x5xf32>
  %lane = vector.extract %cast[0, 5, %i, 3] : f32 from vector<1x6x4x5xf32>
  %plane = vector.extract %cast[0, 2] : vector<4x5xf32> from vector<1x6x4x5xf32>
  return %any, %lane, %plane : f32, f32, vector<4x5xf32>
}

// CHECK-LABEL: @through_everything
// CHECK-NEXT: %[[LANE:.*]] = vector.extract %v[1, 0]
// CHECK-NEXT: return %x, %[[LANE]]
func.func @through_everything(%v: vector<2x3xi32>, %x: i32) -> (i32, i32) {
  %changed = vector.insert %x, %v[0, 2] : i32 into vector<2x3xi32>
  %turned = vector.transpose %changed, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %flat = vector.shape_cast %turned : vector<3x2xi32> to vector<6xi32>
  %slice = vector.extract_strided_slice %flat {offsets = [1], sizes = [4], strides = [1]}
      : vector<6xi32> to vector<4xi32>
  %ends = vector.shuffle %slice, %slice [7, 0] : vector<4xi32>, vector<4xi32>
  %first = vector.extract %ends[0] : i32 from vector<2xi32>
  %second = vector.extract %ends[1] : i32 from vector<2xi32>
  return %first, %second : i32, i32
}

// CHECK-LABEL: @known_lanes
// CHECK-NEXT: %[[KNOWN:.*]] = arith.constant dense<[3, 1]>
// CHECK-NEXT: return %[[KNOWN]]
func.func @known_lanes(%x: i32) -> vector<2xi32> {
  %table = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  %changed = vector.insert %x, %table[1] : i32 into vector<3xi32>
  %ends = vector.shuffle %changed, %changed [2, 0] : vector<3xi32>, vector<3xi32>
  return %ends : vector<2xi32>
}

// CHECK-LABEL: @round_trips
// CHECK-NEXT: return %v, %v, %v, %v, %v
func.func @round_trips(%v: vector<2xf32>, %other: vector<2xf32>, %i: index)
    -> (vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xf32>) {
  %lanes:2 = vector.to_elements %v : vector<2xf32>
  %joined = vector.from_elements %lanes#0, %lanes#1 : vector<2xf32>
  %half = vector.insert %lanes#0, %other[0] : f32 into vector<2xf32>
  %copied = vector.insert %lanes#1, %half[1] : f32 into vector<2xf32>
  %lane = vector.extract %v[%i] : f32 from vector<2xf32>
  %restored = vector.insert %lane, %v[%i] : f32 into vector<2xf32>
  %swapped = vector.shuffle %v, %other [1, 0] : vector<2xf32>, vector<2xf32>
  %twice = vector.shuffle %swapped, %other [1, 0] : vector<2xf32>, vector<2xf32>
  %woven = vector.interleave %other, %v : vector<2xf32> -> vector<4xf32>
  %even, %odd = vector.deinterleave %woven : vector<4xf32> -> vector<2xf32>
  return %joined, %copied, %restored, %twice, %odd
      : vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xf32>
}

// CHECK-LABEL: @large_round_trips
// CHECK-NEXT: return %v, %v, %v
func.func @large_round_trips(%v: vector<64x32xi8>)
    -> (vector<64x32xi8>, vector<64x32xi8>, vector<64x32xi8>) {
  %turned = vector.transpose %v, [1, 0] : vector<64x32xi8> to vector<32x64xi8>
  %back = vector.transpose %turned, [1, 0] : vector<32x64xi8> to vector<64x32xi8>
  %deep = vector.broadcast %v : vector<64x32xi8> to vector<1x64x32xi8>
  %moved = vector.transpose %deep, [1, 0, 2] : vector<1x64x32xi8> to vector<64x1x32xi8>
  %cast = vector.shape_cast %moved : vector<64x1x32xi8> to vector<64x32xi8>
  %slice = vector.extract_strided_slice %v {offsets = [8], sizes = [16], strides = [1]}
      : vector<64x32xi8> to vector<16x32xi8>
  %restored = vector.insert_strided_slice %slice, %v {offsets = [8, 0], strides = [1, 1]}
      : vector<16x32xi8> into vector<64x32xi8>
  return %back, %cast, %restored : vector<64x32xi8>, vector<64x32xi8>, vector<64x32xi8>
}

// CHECK-LABEL: @poison
// CHECK-DAG: %[[POISON:.*]] = ub.poison : vector<2xi32>
// CHECK-DAG: %[[FILLED:.*]] = arith.constant dense<[6, 5]>
// CHECK: return %[[POISON]], %[[FILLED]]
func.func @poison(%v: vector<2xi32>, %x: i32) -> (vector<2xi32>, vector<2xi32>) {
  %nowhere = vector.insert %x, %v[-1] : i32 into vector<2xi32>
  %table = arith.constant dense<[5, 6]> : vector<2xi32>
  %holed = vector.shuffle %table, %table [1, -1] : vector<2xi32>, vector<2xi32>
  return %nowhere, %holed : vector<2xi32>, vector<2xi32>
}

// The two indices may be equal, or not.
// CHECK-LABEL: @unknown_indices
// CHECK-NEXT: %changed = vector.insert %x, %v [%i]
// CHECK-NEXT: vector.extract %changed[%j]
func.func @unknown_indices(%v: vector<4xi32>, %x: i32, %i: index, %j: index) -> i32 {
  %changed = vector.insert %x, %v[%i] : i32 into vector<4xi32>
  %lane = vector.extract %changed[%j] : i32 from vector<4xi32>
  return %lane : i32
}

// The second insert mends a lane of a vector that may be all poison.
// CHECK-LABEL: @mends_poison
// CHECK: %mended = vector.insert %x, %risky [1, 0]
func.func @mends_poison(%x: i32, %y: i32, %i: index) -> vector<2x2xi32> {
  %all = vector.broadcast %x : i32 to vector<2x2xi32>
  %risky = vector.insert %y, %all[0, %i] : i32 into vector<2x2xi32>
  %mended = vector.insert %x, %risky[1, 0] : i32 into vector<2x2xi32>
  return %mended : vector<2x2xi32>
}

// A broadcast straight to the last type would give the lanes in another order.
// CHECK-LABEL: @stretch_then_regroup
// CHECK-NEXT: vector.broadcast
// CHECK-NEXT: vector.shape_cast
func.func @stretch_then_regroup(%column: vector<2x1xi32>) -> vector<4x2x1xi32> {
  %wide = vector.broadcast %column : vector<2x1xi32> to vector<2x4xi32>
  %cast = vector.shape_cast %wide : vector<2x4xi32> to vector<4x2x1xi32>
  return %cast : vector<4x2x1xi32>
}
