llvm.func @calloc(i64, i64) -> !llvm.ptr

func.func @counters() -> !llvm.ptr {
  %eight = arith.constant 8 : i64
  %p = llvm.call @calloc(%eight, %eight) : (i64, i64) -> !llvm.ptr
  return %p : !llvm.ptr
}

// RUN: pleat run %s --entry increment --arg 1
// RUN: exits 3 pleat run %s --entry increment --arg 0 | FileCheck %s --check-prefix PLAIN
// PLAIN: 'llvm.load' op races with 'llvm.store' at {{.*}}: iteration (1) of 'scf.forall' reads byte 0 of a buffer, which iteration (0) wrote
func.func @increment(%stride: i64) {
  %one = arith.constant 1 : i64
  %p = call @counters() : () -> !llvm.ptr
  scf.forall (%i) in (4) {
    %n = arith.index_cast %i : index to i64
    %at = arith.muli %n, %stride : i64
    %q = llvm.getelementptr %p[%at] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    %old = llvm.load %q : !llvm.ptr -> i64
    %new = arith.addi %old, %one : i64
    llvm.store %new, %q : i64, !llvm.ptr
  }
  return
}

// RUN: pleat run %s --entry atomics --arg false | FileCheck %s --check-prefix SUM
// RUN: exits 3 pleat run %s --entry atomics --arg true | FileCheck %s --check-prefix MIXED
// SUM: 4 : i64
// MIXED: 'llvm.atomicrmw' op races with 'llvm.load' {{.*}} atomically updates byte 0 of a buffer, which iteration (0) read
func.func @atomics(%peeks: i1) -> i64 {
  %one = arith.constant 1 : i64
  %p = call @counters() : () -> !llvm.ptr
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i64
  scf.forall (%i) in (4) {
    %seen = llvm.load %p atomic monotonic {alignment = 8 : i64} : !llvm.ptr -> i64
    %old = llvm.atomicrmw add %p, %one monotonic : !llvm.ptr, i64
    %shared = llvm.load %q atomic monotonic {alignment = 8 : i64} : !llvm.ptr -> i64
    %again = llvm.load %q : !llvm.ptr -> i64
    scf.if %peeks {
      %peeked = llvm.load %p : !llvm.ptr -> i64
    }
  }
  %sum = llvm.load %p : !llvm.ptr -> i64
  return %sum : i64
}

// RUN: pleat run %s --entry fill --arg 0
// RUN: exits 3 pleat run %s --entry fill --arg 1 | FileCheck %s --check-prefix FILL
// FILL: 'llvm.intr.memset' op races with 'llvm.intr.memset'
func.func @fill(%scale: i8) {
  %size = arith.constant 24 : i64
  %p = call @counters() : () -> !llvm.ptr
  scf.forall (%i) in (4) {
    %n = arith.index_cast %i : index to i8
    %byte = arith.muli %n, %scale : i8
    "llvm.intr.memset"(%p, %byte, %size) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  }
  return
}
