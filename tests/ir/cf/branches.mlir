// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --entry switch --arg -3 | FileCheck %s --check-prefix=CASE
// RUN: pleat run %s --entry switch --arg 9 | FileCheck %s --check-prefix=DEFAULT
// RUN: exits 3 pleat run %s --entry switch --arg 7 | FileCheck %s --check-prefix=UNREACHABLE
// RUN: exits 3 pleat run %s --entry asserts --arg false | FileCheck %s --check-prefix=ASSERT
// RUN: pleat fold %s | FileCheck %s

// CASE: 1 : i8
// DEFAULT: 9 : i8
// UNREACHABLE: error: 'ub.unreachable' op is reached
func.func @switch(%flag: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  cf.switch %flag : i8, [
    default: ^exit(%flag : i8),
    7: ^never,
    -3: ^exit(%c1 : i8)
  ]
^never:
  ub.unreachable
^exit(%r: i8):
  return %r : i8
}

// ASSERT: error: 'cf.assert' op fails: größer als null
func.func @asserts(%holds: i1) {
  cf.assert %holds, "größer als null"
  return
}

// A decided branch goes, with the blocks behind it, and the rest is one block.
// CHECK-LABEL: @decided
// CHECK-NEXT: "other.use"(%x)
// CHECK-NEXT: return %x
func.func @decided(%x: f32, %y: f32) -> f32 {
  %true = arith.constant true
  cf.assert %true, "always"
  cf.cond_br %true weights([9, 1]), ^taken(%x : f32), ^skipped
^skipped:
  "other.never"() : () -> ()
  cf.br ^exit(%y : f32)
^taken(%v: f32):
  "other.use"(%v) : (f32) -> ()
  cf.br ^exit(%v : f32)
^exit(%r: f32):
  return %r : f32
}
