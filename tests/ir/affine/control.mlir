// RUN: pleat fold %s | pleat fmt | FileCheck %s

// CHECK-LABEL: @no_trips
// CHECK-NEXT: arith.constant 1 : i32
// CHECK-NEXT: return %x, %c1_i32
func.func @no_trips(%n: index, %x: i32) -> (i32, i32) {
  %a = affine.for %i = %n to min affine_map<()[n] -> (n - 1, 100)>()[%n] iter_args(%t = %x) -> i32 {
    %next = "other.step"(%t) : (i32) -> i32
    affine.yield %next : i32
  }
  %b = affine.parallel (%i, %j) = (0, %n) to (4, %n) reduce ("muli") -> i32 {
    %factor = "other.step"(%x) : (i32) -> i32
    affine.yield %factor : i32
  }
  return %a, %b : i32, i32
}

// CHECK-LABEL: @one_trip
// CHECK-NEXT: "other.use"(%n)
// CHECK-NEXT: return
func.func @one_trip(%n: index) {
  affine.for %i = %n to affine_map<()[n] -> (n + 4)>()[%n] step 4 {
    "other.use"(%i) : (index) -> ()
  }
  return
}

// The second loop may run once or not at all.
// CHECK-LABEL: @bounds
// CHECK: affine.for %i = 5 to 7 {
// CHECK: affine.for %j = 0 to min affine_map<()[s0] -> (s0, 1)>()[%n] {
func.func @bounds(%n: index) {
  %three = arith.constant 3 : index
  %nine = arith.constant 9 : index
  affine.for %i = max affine_map<(x) -> (0, x + 2)>(%three) to affine_map<(x) -> (x - 2)>(%nine) {
    "other.use"(%i) : (index) -> ()
  }
  affine.for %j = 0 to min affine_map<()[n] -> (n, 1, n + 3)>()[%n] {
    "other.use"(%j) : (index) -> ()
  }
  return
}

// CHECK-LABEL: @carried
// CHECK: return %x, %y, %c14
func.func @carried(%n: index, %x: index, %y: index) -> (index, index, index) {
  %same = affine.for %i = 0 to %n iter_args(%t = %x) -> index {
    affine.yield %t : index
  }
  %r:2 = affine.for %i = 2 to 17 step 4 iter_args(%t = %x, %u = %x) -> (index, index) {
    affine.yield %y, %i : index, index
  }
  return %same, %r#0, %r#1 : index, index, index
}

// CHECK-LABEL: @decided
// CHECK-NEXT: "other.then"
// CHECK-NEXT: "other.else"
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 * 2 - 4 == 0)>(%x)
func.func @decided(%x: index) {
  affine.if affine_set<(x, y) : (x - y == 0, x mod 3 >= 0)>(%x, %x) {
    "other.then"() : () -> ()
  }
  affine.if affine_set<(x) : (x >= 0, x * 2 - 3 == 0)>(%x) {
    "other.then"() : () -> ()
  } else {
    "other.else"() : () -> ()
  }
  affine.if affine_set<(x) : (x * 2 - 4 == 0)>(%x) {
    "other.then"() : () -> ()
  }
  return
}

// `%same` may be a symbol of `apply`, but `%i`, which it folds to, may not.
// CHECK-LABEL: @symbol_becomes_dimension
// CHECK: affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
// CHECK: affine.min affine_map<()[s0] -> (s0 * s0)>()[%i]
func.func @symbol_becomes_dimension() {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to 8 {
    %same = arith.addi %i, %zero : index
    %next = affine.apply affine_map<()[s] -> (s + 1)>()[%same]
    %square = affine.apply affine_map<(i)[s] -> (i * s)>(%i)[%same]
    "other.use"(%next, %square) : (index, index) -> ()
  }
  return
}

// MLIR takes the result of a pure op for a symbol whatever its regions read, so the op must stay.
// CHECK-LABEL: @symbol_through_a_region
// CHECK: %bound = affine.if
// CHECK: affine.for %j = 0 to %bound
func.func @symbol_through_a_region() {
  affine.for %i = 0 to 8 {
    %bound = affine.if affine_set<() : (0 == 0)>() -> index {
      affine.yield %i : index
    } else {
      affine.yield %i : index
    }
    affine.for %j = 0 to %bound {
      "other.use"(%j) : (index) -> ()
    }
  }
  return
}
