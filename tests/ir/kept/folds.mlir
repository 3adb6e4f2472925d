// RUN: pleat fold --split-input-file %s | FileCheck %s

// A region may be isolated, so its constants stay in it. One that uses an outer value is not, and
// may admit no further op.
// CHECK-LABEL: @places
// CHECK-NEXT: [[SIX:%.*]] = arith.constant 6 : i32
// CHECK-NEXT: other.wrapper {
// CHECK-NEXT: other.loop %i to [[SIX]] {
// CHECK-NEXT: [[NINE:%.*]] = arith.constant 9 : i32
// CHECK-NEXT: other.use %i, [[NINE]]
func.func @places() {
  %three = arith.constant 3 : i32
  %six = arith.addi %three, %three : i32
  other.wrapper {
    other.loop %i to %six {
      %own = arith.constant 3 : i32
      %nine = arith.muli %own, %own : i32
      other.use %i, %nine
    }
  }
  return
}

// -----

// It may write any buffer that it is given.
// CHECK-LABEL: @effects
// CHECK: other.touch %cell
// CHECK-NEXT: %after = memref.load
func.func @effects(%x: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  other.touch %cell
  %after = memref.load %cell[] : memref<i32>
  return %after : i32
}

// -----

// A symbol counts as used when an alias names it, and so does a resource.
// CHECK-LABEL: func.func private @same
// CHECK-NEXT: return %x
// CHECK: weights: "0x0400000001000000"
#callee = @same
func.func private @same(%x: i32) -> i32 {
  return %x : i32
}
func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %r = call @same(%one) : (i32) -> i32
  other.spawn #callee with dense_resource<weights> : tensor<1xi32>
  return %r : i32
}
{-#
  dialect_resources: { builtin: { weights: "0x0400000001000000" } }
#-}

// -----

// The first %limit may be an argument or the later value. The output is right either way.
// CHECK-LABEL: other.graph @namesake
// CHECK: other.watch %limit {
// CHECK-NEXT: other.use %limit
// CHECK: %limit = arith.constant 4 : i32
other.graph @namesake {
  other.watch %limit {
    other.use %limit
  }
  %limit = arith.constant 4 : i32
}

// -----

// An inner name may hide an outer one, for as long as its region lasts.
// CHECK-LABEL: @hidden
// CHECK: [[INNER:%.*]] = other.make
// CHECK-NEXT: other.use [[INNER]]{{$}}
// CHECK: return %x : i32
func.func @hidden(%x: i32) -> i32 {
  other.isolated {
    %x = other.make
    other.use %x
  }
  return %x : i32
}

// -----

// Nothing is known of its regions' arguments, whatever they seem to start as.
// CHECK-LABEL: @carried
// CHECK: %next = arith.addi %at, %one
func.func @carried() {
  %one = arith.constant 1 : i32
  other.repeat (%at = %one) {
    %next = arith.addi %at, %one : i32
    other.again %next
  }
  return
}

// -----

// A function of one op is folded on its own, like any other.
// CHECK-LABEL: other.func @small
// CHECK-NEXT: other.return %x
other.func @small(%x: i32) {
  %same = arith.andi %x, %x : i32
  other.return %same
}

// -----

// An unknown op may need a block that nothing reaches, and so what that block uses.
// CHECK-LABEL: @merge_block
// CHECK: %twice = arith.addi %x, %x
// CHECK: ^bb2:
// CHECK-NEXT: other.merge %twice, %x
func.func @merge_block(%x: i32) {
  %twice = arith.addi %x, %x : i32
  %same = arith.andi %x, %x : i32
  other.loop {
    other.branch ^body
  ^body:
    other.branch ^body
  ^merge:
    other.merge %twice, %same
  }
  return
}
