// RUN: pleat fold %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat check %s %t

// Changing a sign leaves the other bits of a NaN as they are.
// CHECK-LABEL: @payloads
// CHECK-DAG: 0xFC01 : f16
// CHECK-DAG: 0x7FA5 : bf16
// CHECK-DAG: 0xFFFF0000000000000000000000000007 : f128
// CHECK-DAG: dense<[0xFC01, 0x7E55]> : vector<2xf16>
func.func @payloads() -> (f16, bf16, f128, vector<2xf16>) {
  %half = arith.constant 0x7C01 : f16
  %brain = arith.constant 0xFFA5 : bf16
  %quad = arith.constant 0x7FFF0000000000000000000000000007 : f128
  %minus = arith.constant -1.0 : f128
  %pair = arith.constant dense<[0x7C01, 0xFE55]> : vector<2xf16>
  %a = arith.negf %half : f16
  %b = math.absf %brain : bf16
  %c = math.copysign %quad, %minus : f128
  %d = arith.negf %pair : vector<2xf16>
  return %a, %b, %c, %d : f16, bf16, f128, vector<2xf16>
}

// CHECK-LABEL: @negated_twice
// CHECK-NEXT: return %bits
func.func @negated_twice(%bits: i16) -> i16 {
  %x = arith.bitcast %bits : i16 to f16
  %once = arith.negf %x : f16
  %twice = arith.negf %once : f16
  %r = arith.bitcast %twice : f16 to i16
  return %r : i16
}

// These two identities hold of a signalling NaN too.
// CHECK-LABEL: @signalling_powers
// CHECK-NOT: 0x
// CHECK: return
func.func @signalling_powers() -> (f64, f64, f64) {
  %nan = arith.constant 0x7FF0000000000001 : f64
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %none = arith.constant 0 : i32
  %a = math.powf %nan, %zero : f64
  %b = math.powf %one, %nan : f64
  %c = math.fpowi %nan, %none : f64, i32
  return %a, %b, %c : f64, f64, f64
}
