// RUN: round-trip %s > /dev/null
// RUN: pleat run %s | FileCheck %s --match-full-lines --strict-whitespace
// RUN: pleat fold %s | pleat run | FileCheck %s --match-full-lines --strict-whitespace

func.func @main() {
  // Truth values and indices are unsigned, and other signless integers are signed.
  //      CHECK:( 1, 0 )
  %bits = arith.constant dense<[true, false]> : vector<2xi1>
  vector.print %bits : vector<2xi1>
  // CHECK-NEXT:18446744073709551615, -1
  %index = arith.constant -1 : index
  %byte = arith.constant 255 : i8
  vector.print %index : index punctuation <comma>
  vector.print %byte : i8
  // CHECK-NEXT:( 255 )
  %signless = vector.broadcast %byte : i8 to vector<i8>
  %unsigned = vector.bitcast %signless : vector<i8> to vector<ui8>
  vector.print %unsigned : vector<ui8>

  // CHECK-NEXT:( ( 1.5, inf ), ( -0, 1e+30 ) )
  %floats = arith.constant dense<[[1.5, 0x7F800000], [-0.0, 1.0e30]]> : vector<2x2xf32>
  vector.print %floats : vector<2x2xf32>
  // CHECK-NEXT:( poison, -1 )
  %nothing = ub.poison : i8
  %half = vector.from_elements %nothing, %byte : vector<2xi8>
  vector.print %half : vector<2xi8>

  // CHECK-NEXT:( sum: -1 )
  vector.print punctuation <open>
  vector.print str "sum: "
  vector.print %byte : i8 punctuation <no_punctuation>
  vector.print punctuation <close>
  vector.print
  return
}
