// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --all | FileCheck %s
// RUN: pleat fold %s | FileCheck %s --check-prefix=FOLD

!halves = vector<5xf16>
!truths = vector<5xi1>

// Zero, the largest subnormal, the smallest normal, infinity and NaN.
// CHECK: dense<[false, false, false, false, true]>
// CHECK-NEXT: dense<[false, false, false, true, false]>
// CHECK-NEXT: dense<[false, false, true, false, false]>
// CHECK-NEXT: dense<[true, true, true, false, false]>
func.func @classes() -> (!truths, !truths, !truths, !truths) {
  %x = arith.constant dense<[0.0, 0x03FF, 0x0400, 0xFC00, 0x7E00]> : !halves
  %nan = math.isnan %x : !halves
  %infinite = math.isinf %x : !halves
  %normal = math.isnormal %x : !halves
  %finite = math.isfinite %x : !halves
  return %nan, %infinite, %normal, %finite : !truths, !truths, !truths, !truths
}

// CHECK-NEXT: dense<[-3.000000e+00, -1.000000e+00, 0.000000e+00, 2.000000e+00, 3.000000e+00]>
// CHECK-NEXT: dense<[-2.000000e+00, -0.000000e+00, 0.000000e+00, 2.000000e+00, 2.000000e+00]>
// CHECK-NEXT: dense<[-2.000000e+00, -0.000000e+00, 0.000000e+00, 1.000000e+00, 2.000000e+00]>
func.func @ties() -> (!halves, !halves, !halves) {
  %x = arith.constant dense<[-2.5, -0.5, 0.25, 1.5, 2.5]> : !halves
  %away = math.round %x : !halves
  %even = math.roundeven %x : !halves
  %cut = math.trunc %x : !halves
  return %away, %even, %cut : !halves, !halves, !halves
}

// CHECK-NEXT: dense<[70, 69, 0]>
// CHECK-NEXT: dense<[70, 0, 1]>
// CHECK-NEXT: dense<[0, 1, 69]>
// CHECK-NEXT: dense<[0, 1, 2]>
func.func @counts() -> (vector<3xi70>, vector<3xi70>, vector<3xi70>, vector<3xi70>) {
  %n = arith.constant dense<[0, 1, -2]> : vector<3xi70>
  %leading = math.ctlz %n : vector<3xi70>
  %trailing = math.cttz %n : vector<3xi70>
  %ones = math.ctpop %n : vector<3xi70>
  %size = math.absi %n : vector<3xi70>
  return %leading, %trailing, %ones, %size : vector<3xi70>, vector<3xi70>, vector<3xi70>, vector<3xi70>
}

// `clampf` is max(min(value, first), second).
// CHECK-NEXT: -0.000000e+00 : f128
// CHECK-NEXT: 1.000000e+00 : f128
// CHECK-NEXT: 2.000000e+00 : f128
// CHECK-NEXT: 3.000000e+00 : f128
// CHECK-NEXT: poison : f128
func.func @several_steps() -> (f128, f128, f128, f128, f128) {
  %zero = arith.constant -0.0 : f128
  %two = arith.constant 2.0 : f128
  %five = arith.constant 5.0 : f128
  %poison = ub.poison : f128
  %sin, %cos = math.sincos %zero fastmath<afn> : f128
  %clamped = math.clampf %five to [%two, %cos] : f128
  %fused = math.fma %two, %cos, %cos : f128
  %spoiled = math.clampf %five to [%two, %poison] : f128
  return %sin, %cos, %clamped, %fused, %spoiled : f128, f128, f128, f128, f128
}

// FOLD-LABEL: @repeated
// FOLD: return %size, %floor, %root_of_root
func.func @repeated(%x: f32) -> (f32, f32, f32) {
  %size = math.absf %x : f32
  %size_of_size = math.absf %size : f32
  %floor = math.floor %x : f32
  %ceiling_of_floor = math.ceil %floor : f32
  %root = math.sqrt %x : f32
  %root_of_root = math.sqrt %root : f32
  return %size_of_size, %ceiling_of_floor, %root_of_root : f32, f32, f32
}

// The ceiling of 7.5 is 7.5 here, since the format has no 8.
// FOLD-LABEL: @saturated
// FOLD: return %floor
func.func @saturated(%x: f6E2M3FN) -> f6E2M3FN {
  %ceiling = math.ceil %x : f6E2M3FN
  %floor = math.floor %ceiling : f6E2M3FN
  return %floor : f6E2M3FN
}
