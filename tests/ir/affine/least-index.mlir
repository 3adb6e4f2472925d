// Negating the dividend, as a ceiling division often does, would overflow here.
// RUN: pleat run %s --entry eighth --arg -9223372036854775808 | FileCheck %s

// CHECK: -1152921504606846976 : index
func.func @eighth(%n: index) -> index {
  %quotient = affine.apply affine_map<(d0) -> (d0 ceildiv 8)>(%n)
  return %quotient : index
}
