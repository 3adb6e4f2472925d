// RUN: round-trip %s > /dev/null
// RUN: pleat fold %s | FileCheck %s
// RUN: exits 4 pleat run %s --entry regions | FileCheck %s --check-prefix=RUN-IT

// Its region may be isolated, so constants stay inside, and may run again, so a load is not known.
// CHECK-LABEL: @regions
// CHECK: "other.repeat"() <{times = #other.count<2>}> ({
// CHECK-NEXT: %c4_i32 = arith.constant 4
// CHECK: memref.load
// CHECK: "other.use"(%old, %c4_i32)
// RUN-IT: error: 'other.repeat' op has no semantics in Pleat
func.func @regions() {
  %cell = memref.alloca() : memref<i32>
  %c2 = arith.constant 2 : i32
  memref.store %c2, %cell[] : memref<i32>
  "other.repeat"() <{times = #other.count<2>}> ({
    %old = memref.load %cell[] : memref<i32>
    %four = arith.addi %c2, %c2 : i32
    memref.store %four, %cell[] : memref<i32>
    "other.use"(%old, %four) : (i32, i32) -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: @graph
// CHECK: "other.use"(%later)
// CHECK-NEXT: %later = arith.addi %later, %x
func.func @graph(%x: i32) {
  "other.graph"() ({
    "other.use"(%later) : (i32) -> ()
    %later = arith.addi %later, %x : i32
  }) : () -> ()
  return
}

// CHECK-LABEL: @successors
// CHECK: ^bb1(%passed: i32):
// CHECK-NEXT: return %passed
func.func @successors() -> i32 {
  %c1 = arith.constant 1 : i32
  "other.jump"(%c1)[^next] : (i32) -> ()
^next(%passed: i32):
  return %passed : i32
}
