// RUN: pleat fold %s | FileCheck %s

// CHECK-LABEL: @inside_a_branch
// CHECK: scf.if
// CHECK-NEXT: "other.then"(%true, %x)
// CHECK: "other.else"(%false)
// CHECK: "other.after"(%below)
func.func @inside_a_branch(%x: i32) {
  %c8 = arith.constant 8 : i32
  %c9 = arith.constant 9 : i32
  %small = arith.cmpi ult, %x, %c8 : i32
  scf.if %small {
    %below = arith.cmpi ult, %x, %c9 : i32
    %same = arith.remui %x, %c8 : i32
    "other.then"(%below, %same) : (i1, i32) -> ()
  } else {
    "other.else"(%small) : (i1) -> ()
  }
  %below = arith.cmpi ult, %x, %c9 : i32
  "other.after"(%below) : (i1) -> ()
  return
}

// CHECK-LABEL: @after_an_assertion
// CHECK: "other.before"(%x)
// CHECK: cf.assert
// CHECK-NEXT: return %c4_i32
func.func @after_an_assertion(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  "other.before"(%x) : (i32) -> ()
  %is_four = arith.cmpi eq, %x, %c4 : i32
  cf.assert %is_four, "x is 4"
  return %x : i32
}

// CHECK-LABEL: @counter
// CHECK: "other.use"(%c0, %true)
func.func @counter(%n: index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  scf.for %i = %c0 to %n step %c6 {
    %rest = arith.remui %i, %c3 : index
    %is_natural = arith.cmpi sge, %i, %c0 : index
    "other.use"(%rest, %is_natural) : (index, i1) -> ()
  }
  return
}
