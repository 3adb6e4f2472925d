// RUN: round-trip %s > /dev/null
// RUN: pleat fold %s | FileCheck %s

// CHECK-LABEL: @cancelling
// CHECK: return %a, %b, %a, %c0_i32
func.func @cancelling(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %c5 = arith.constant 5 : i32
  %sum = arith.addi %a, %b : i32
  %left = arith.subi %sum, %b : i32
  %mixed = arith.xori %a, %b : i32
  %right = arith.xori %a, %mixed : i32
  %up = arith.addi %a, %c5 : i32
  %down = arith.subi %up, %c5 : i32
  %none = arith.subi %left, %down : i32
  return %left, %right, %down, %none : i32, i32, i32, i32
}

// The flags spoke of a sum that is no longer computed.
// CHECK-LABEL: @merged_flags
// CHECK: arith.addi %x, %c-56_i8 : i8
func.func @merged_flags(%x: i8) -> i8 {
  %c100 = arith.constant 100 : i8
  %once = arith.addi %x, %c100 overflow<nsw> : i8
  %twice = arith.addi %once, %c100 overflow<nsw> : i8
  return %twice : i8
}

// CHECK-LABEL: @zeros
// CHECK: %plus = arith.addf
// CHECK: return %plus, %x, %x
func.func @zeros(%x: f32) -> (f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %negative = arith.constant -0.0 : f32
  %plus = arith.addf %x, %zero : f32
  %minus = arith.addf %x, %negative : f32
  %careless = arith.addf %x, %zero fastmath<nsz> : f32
  return %plus, %minus, %careless : f32, f32, f32
}

// CHECK-LABEL: @round_trips
// CHECK: return %small, %lossy, %half, %rounded
func.func @round_trips(%small: i8, %i: index, %half: f16, %x: f32) -> (i8, index, f16, f32) {
  %wide = arith.index_cast %small : i8 to index
  %kept = arith.index_cast %wide : index to i8
  %narrow = arith.index_cast %i : index to i16
  %lossy = arith.index_cast %narrow : i16 to index
  %single = arith.extf %half : f16 to f32
  %same = arith.truncf %single : f32 to f16
  %short = arith.truncf %x : f32 to f16
  %rounded = arith.extf %short : f16 to f32
  return %kept, %lossy, %same, %rounded : i8, index, f16, f32
}

// CHECK-LABEL: @converted
// CHECK: return %false, %inside
func.func @converted(%n: i8) -> (i1, i1) {
  %below = arith.constant -0.5 : f32
  %within = arith.constant 254.5 : f32
  %x = arith.uitofp %n : i8 to f32
  %never = arith.cmpf olt, %x, %below : f32
  %inside = arith.cmpf olt, %x, %within : f32
  return %never, %inside : i1, i1
}

// CHECK-LABEL: @wide
// CHECK-DAG: arith.constant -2 : i128
// CHECK-DAG: arith.constant 0x3FFD5555555555555555555555555555 : f128
func.func @wide() -> (i128, f128) {
  %ones = arith.constant -1 : i128
  %low, %high = arith.mului_extended %ones, %ones : i128
  %one = arith.constant 1.0 : f128
  %three = arith.constant 3.0 : f128
  %third = arith.divf %one, %three : f128
  return %high, %third : i128, f128
}

// CHECK-LABEL: @distance
// CHECK: return %c-5_i8, %c12_i8
func.func @distance(%x: i8) -> (i8, i8) {
  %five = arith.constant 5 : i8
  %seven = arith.constant 7 : i8
  %below = arith.subi %x, %five : i8
  %above = arith.addi %seven, %x : i8
  %back = arith.subi %below, %x : i8
  %across = arith.subi %above, %below : i8
  return %back, %across : i8, i8
}

// A scalar condition picks a whole tensor, and the two need not have the same extents.
// CHECK-LABEL: @picks_whole
// CHECK: tensor.dim %picked
func.func @picks_whole(%c: i1, %four: tensor<4xi8>, %any: tensor<?xi8>) -> index {
  %zero = arith.constant 0 : index
  %cast = tensor.cast %four : tensor<4xi8> to tensor<?xi8>
  %picked = arith.select %c, %cast, %any : tensor<?xi8>
  %size = tensor.dim %picked, %zero : tensor<?xi8>
  return %size : index
}
