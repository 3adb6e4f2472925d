// RUN: round-trip %s > /dev/null
// RUN: pleat run %s | FileCheck %s --check-prefix=RESULT
// RUN: pleat fold %s | FileCheck %s

func.func @main() {
  // RESULT: ( 513, 1027 )
  %bytes = arith.constant dense<[1, 2, 3, 4]> : vector<4xi8>
  %halves = vector.bitcast %bytes : vector<4xi8> to vector<2xi16>
  vector.print %halves : vector<2xi16>
  // RESULT-NEXT: ( 1, 0, 2, 0, 3, 0, 4, 0 )
  %nibbles = vector.bitcast %bytes : vector<4xi8> to vector<8xi4>
  vector.print %nibbles : vector<8xi4>
  // RESULT-NEXT: ( 1, -2 )
  %triples = arith.constant dense<[1, 0, 0, -2, -1, -1]> : vector<6xi24>
  %wide = vector.bitcast %triples : vector<6xi24> to vector<2xi72>
  vector.print %wide : vector<2xi72>
  // RESULT-NEXT: ( 513, poison )
  %holed = vector.shuffle %bytes, %bytes [0, 1, -1, 3] : vector<4xi8>, vector<4xi8>
  %spread = vector.bitcast %holed : vector<4xi8> to vector<2xi16>
  vector.print %spread : vector<2xi16>
  // RESULT-NEXT: ( 0, 16256, 0, 16256 )
  %ones = arith.constant dense<1.0> : vector<2xf32>
  %striped = vector.bitcast %ones : vector<2xf32> to vector<4xi16>
  vector.print %striped : vector<4xi16>
  return
}

// CHECK-LABEL: @folds
// CHECK-NEXT: %[[SPLAT:.*]] = arith.constant dense<771> : vector<[2]xi16>
// CHECK-NEXT: %[[LONG:.*]] = vector.bitcast %v : vector<4xi8> to vector<1xi32>
// CHECK-NEXT: return %v, %[[LONG]], %[[SPLAT]]
func.func @folds(%v: vector<4xi8>) -> (vector<4xi8>, vector<1xi32>, vector<[2]xi16>) {
  %halves = vector.bitcast %v : vector<4xi8> to vector<2xi16>
  %back = vector.bitcast %halves : vector<2xi16> to vector<4xi8>
  %long = vector.bitcast %halves : vector<2xi16> to vector<1xi32>
  %threes = arith.constant dense<3> : vector<[4]xi8>
  %splat = vector.bitcast %threes : vector<[4]xi8> to vector<[2]xi16>
  return %back, %long, %splat : vector<4xi8>, vector<1xi32>, vector<[2]xi16>
}

// CHECK-LABEL: @no_bits
// CHECK-NEXT: arith.constant dense<0> : vector<4xi0>
func.func @no_bits() -> vector<4xi0> {
  %two = arith.constant dense<0> : vector<2xi0>
  %four = vector.bitcast %two : vector<2xi0> to vector<4xi0>
  return %four : vector<4xi0>
}
