// RUN: round-trip %s | FileCheck %s

// CHECK: "cf.switch"{{.*}}36893488147419103232
func.func @wide(%x: i128) {
  "cf.switch"(%x)[^other, ^case] <{case_operand_segments = array<i32: 0>, case_values = dense<36893488147419103232> : vector<1xi128>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i128) -> ()
^other:
  return
^case:
  return
}
