// RUN: round-trip %s > /dev/null
// RUN: pleat fold %s | FileCheck %s

// RUN: pleat run %s --entry bytes --arg '[3, 2, -1, -1, 1, 5, 0]' --arg '[5, 8, -3, -128, -9, -1, 0]' | FileCheck %s --check-prefix=BYTES
// BYTES: dense<[-13, 0, -1, 1, 1, 0, 1]>
// RUN: exits 3 pleat run %s --entry bytes --arg 0 --arg -2 | FileCheck %s --check-prefix=ZERO
// ZERO: 'math.ipowi' op is undefined: it raises zero to a negative power
func.func @bytes(%base: vector<7xi8>, %exponent: vector<7xi8>) -> vector<7xi8> {
  %power = math.ipowi %base, %exponent : vector<7xi8>
  return %power : vector<7xi8>
}

// A set i1 is -1.
// RUN: pleat run %s --entry bits --arg '[false, true, true]' --arg '[false, false, true]' | FileCheck %s --check-prefix=BITS
// BITS: dense<true>
// RUN: exits 3 pleat run %s --entry bits --arg false --arg true | FileCheck %s --check-prefix=ZERO
func.func @bits(%base: vector<3xi1>, %exponent: vector<3xi1>) -> vector<3xi1> {
  %power = math.ipowi %base, %exponent : vector<3xi1>
  return %power : vector<3xi1>
}

// RUN: pleat run %s --entry wide --arg -3 --arg 61 | FileCheck %s --check-prefix=WIDE
// WIDE: -127173474825648610542883299603 : i100
func.func @wide(%base: i100, %exponent: i100) -> i100 {
  %power = math.ipowi %base, %exponent : i100
  return %power : i100
}

// An exponent keeps its parity, however large it is.
// RUN: pleat run %s --entry floats --arg '[-1, 2, -0.0, 2]' --arg '[9007199254740993, -2, -1, 4000000000]' | FileCheck %s --check-prefix=FLOATS
// FLOATS: dense<[-1.000000e+00, 2.500000e-01, 0xFF800000, 0x7F800000]>
func.func @floats(%base: tensor<4xf32>, %exponent: tensor<4xi64>) -> tensor<4xf32> {
  %power = math.fpowi %base, %exponent : tensor<4xf32>, tensor<4xi64>
  return %power : tensor<4xf32>
}

// CHECK-LABEL: @identities
// CHECK-DAG: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK-DAG: %[[UNIT:.*]] = arith.constant 1.000000e+00 : f32
// CHECK: %reciprocal = math.fpowi
// CHECK: return %n, %[[ONE]], %[[ONE]], %x, %[[UNIT]], %reciprocal
func.func @identities(%n: i32, %x: f32) -> (i32, i32, i32, f32, f32, f32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %unit = arith.constant 1.0 : f32
  %minus_one = arith.constant true
  %same = math.ipowi %n, %one : i32
  %empty = math.ipowi %n, %zero : i32
  %of_one = math.ipowi %one, %n : i32
  %also_same = math.powf %x, %unit : f32
  %also_empty = math.fpowi %x, %zero : f32, i32
  %reciprocal = math.fpowi %x, %minus_one : f32, i1
  return %same, %empty, %of_one, %also_same, %also_empty, %reciprocal : i32, i32, i32, f32, f32, f32
}

// CHECK-LABEL: @failing
// CHECK: math.ipowi
func.func @failing() -> i32 {
  %zero = arith.constant 0 : i32
  %negative = arith.constant -1 : i32
  %power = math.ipowi %zero, %negative : i32
  return %power : i32
}

// RUN: exits 4 pleat run %s --entry endless | FileCheck %s --check-prefix=ENDLESS
// ENDLESS: has an exponent of 99999 bits, which is too many for 'i100000'
func.func @endless() -> i100000 {
  %ones = arith.constant -1 : i100000
  %one = arith.constant 1 : i100000
  %largest = arith.shrui %ones, %one : i100000
  %power = math.ipowi %largest, %largest : i100000
  return %power : i100000
}
