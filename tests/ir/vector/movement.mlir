// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --all | FileCheck %s
// RUN: pleat fold %s | pleat run --all | FileCheck %s
// RUN: pleat run %s --entry lane --arg 2 | FileCheck %s --check-prefix=INSIDE
// RUN: pleat run %s --entry lane --arg 3 | FileCheck %s --check-prefix=OUTSIDE
// RUN: pleat run %s --entry lane --arg -1 | FileCheck %s --check-prefix=OUTSIDE
// RUN: pleat run %s --entry lane --arg poison | FileCheck %s --check-prefix=OUTSIDE

// INSIDE: 6
// INSIDE-NEXT: ( 4, 5, 9 )
// INSIDE-NEXT: ( 4, 5, 6 )
// OUTSIDE: poison
// OUTSIDE-NEXT: ( poison, poison, poison )
// OUTSIDE-NEXT: ( 4, 5, 6 )
func.func @lane(%at: index) {
  %row = arith.constant dense<[4, 5, 6]> : vector<3xi32>
  %nine = arith.constant 9 : i32
  %lane = vector.extract %row[%at] : i32 from vector<3xi32>
  %changed = vector.insert %nine, %row[%at] : i32 into vector<3xi32>
  vector.print %lane : i32
  vector.print %changed : vector<3xi32>
  vector.print %row : vector<3xi32>
  return
}

// CHECK: dense<{{\[\[}}1, 4], [2, 5], [3, 6]]>
// CHECK-NEXT: dense<{{\[\[}}1, 4, 2], [5, 3, 6]]>
// CHECK-NEXT: dense<{{\[\[}}2, 2], [5, 5]]>
// CHECK-NEXT: dense<{{\[\[}}1, 2, 3], [4, 3, 6]]>
func.func @views() -> (vector<3x2xi8>, vector<2x3xi8>, vector<2x2xi8>, vector<2x3xi8>) {
  %grid = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %turned = vector.transpose %grid, [1, 0] : vector<2x3xi8> to vector<3x2xi8>
  %regrouped = vector.shape_cast %turned : vector<3x2xi8> to vector<2x3xi8>
  %column = vector.extract_strided_slice %grid {offsets = [0, 1], sizes = [2, 1], strides = [1, 1]}
      : vector<2x3xi8> to vector<2x1xi8>
  %wide = vector.broadcast %column : vector<2x1xi8> to vector<2x2xi8>
  %pair = vector.extract %turned[2] : vector<2xi8> from vector<3x2xi8>
  %patched = vector.insert_strided_slice %pair, %grid {offsets = [1, 1], strides = [1]}
      : vector<2xi8> into vector<2x3xi8>
  return %turned, %regrouped, %wide, %patched
      : vector<3x2xi8>, vector<2x3xi8>, vector<2x2xi8>, vector<2x3xi8>
}

// CHECK-NEXT: dense<[0, 7, 1, 8]>
// CHECK-NEXT: dense<[7, 8]>
// CHECK-NEXT: dense<[8, 0, 0]>
// CHECK-NEXT: 8 : index
func.func @mixing() -> (vector<4xindex>, vector<2xindex>, vector<3xindex>, index) {
  %low = vector.step : vector<2xindex>
  %high = arith.constant dense<[7, 8]> : vector<2xindex>
  %woven = vector.interleave %low, %high : vector<2xindex> -> vector<4xindex>
  %even, %odd = vector.deinterleave %woven : vector<4xindex> -> vector<2xindex>
  %picked = vector.shuffle %even, %odd [3, 0, 0] : vector<2xindex>, vector<2xindex>
  %lanes:3 = vector.to_elements %picked : vector<3xindex>
  return %woven, %odd, %picked, %lanes#0 : vector<4xindex>, vector<2xindex>, vector<3xindex>, index
}

// The product is not rounded: (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24.
// CHECK-NEXT: 5.96046e-08
func.func @fused() {
  %factor = arith.constant dense<1.000244140625> : vector<1xf32>
  %addend = arith.constant dense<-1.00048828125> : vector<1xf32>
  %rest = vector.fma %factor, %factor, %addend : vector<1xf32>
  vector.print %rest : vector<1xf32>
  return
}

// CHECK-NEXT: 9 : i24
// CHECK-NEXT: 5 : i24
// CHECK-NEXT: 5 : i24
func.func @huge() -> (i24, i24, i24) {
  %fives = arith.constant dense<5> : vector<10001x10001xi24>
  %nine = arith.constant 9 : i24
  %changed = vector.insert %nine, %fives[5000, 2] : i24 into vector<10001x10001xi24>
  %written = vector.extract %changed[5000, 2] : i24 from vector<10001x10001xi24>
  %next = vector.extract %changed[5000, 3] : i24 from vector<10001x10001xi24>
  %last = vector.extract %changed[10000, 10000] : i24 from vector<10001x10001xi24>
  return %written, %next, %last : i24, i24, i24
}
