// The NaN is the same however the C library is linked.
// RUN: pleat run %s | FileCheck %s

// CHECK-COUNT-3: 0x7FC00000 : f32
func.func @main() -> (f32, f32, f32) {
  %x = arith.constant -2.0 : f32
  %a = math.asin %x : f32
  %b = math.acos %x : f32
  %c = math.log10 %x : f32
  return %a, %b, %c : f32, f32, f32
}
