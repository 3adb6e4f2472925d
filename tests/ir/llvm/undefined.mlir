// Memory that was never written, and the promises that pointers and accesses make.

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @calloc(i64, i64) -> !llvm.ptr
llvm.func @putchar(i32) -> i32
llvm.func @strlen(!llvm.ptr) -> i64

llvm.func @fresh() -> !llvm.ptr {
  %size = llvm.mlir.constant(16 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// RUN: exits 3 pleat run %s --entry branch_on_copy | FileCheck %s --check-prefix=BRANCH
// BRANCH: 'llvm.cond_br' op branches on undef (from memory that was never written)
llvm.func @branch_on_copy() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %size = llvm.mlir.constant(16 : i64) : i64
  %p = llvm.call @fresh() : () -> !llvm.ptr
  %q = llvm.call @calloc(%size, %size) : (i64, i64) -> !llvm.ptr
  "llvm.intr.memcpy"(%q, %p, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %copied = llvm.load %q : !llvm.ptr -> i32
  llvm.store %copied, %p : i32, !llvm.ptr
  %flags = llvm.load %p : !llvm.ptr -> i32
  %bit = llvm.and %flags, %one : i32
  %is_set = llvm.icmp "eq" %bit, %one : i32
  llvm.cond_br %is_set, ^end, ^end
^end:
  llvm.return
}

// RUN: exits 3 pleat run %s --entry print | FileCheck %s --check-prefix=PRINT
// PRINT: gives '@putchar' undef (from memory that was never written) as argument #0
llvm.func @print() {
  %p = llvm.call @fresh() : () -> !llvm.ptr
  %byte = llvm.load %p : !llvm.ptr -> i8
  %char = llvm.zext %byte : i8 to i32
  %r = llvm.call @putchar(%char) : (i32) -> i32
  llvm.return
}

// RUN: exits 3 pleat run %s --entry unended_string | FileCheck %s --check-prefix=STRING
// STRING: 'llvm.call' op reads undef
llvm.func @unended_string() -> i64 {
  %letter = llvm.mlir.constant(65 : i8) : i8
  %p = llvm.call @fresh() : () -> !llvm.ptr
  llvm.store %letter, %p : i8, !llvm.ptr
  %length = llvm.call @strlen(%p) : (!llvm.ptr) -> i64
  llvm.return %length : i64
}

// RUN: pleat run %s --entry set_field --arg 0 | FileCheck %s --check-prefix=CLEARED
// RUN: pleat run %s --entry set_field --arg 5 | FileCheck %s --check-prefix=SET
// CLEARED: 0 : i32
// SET: 5 : i32
llvm.func @set_field(%value: i32) -> i32 {
  %field = llvm.mlir.constant(7 : i32) : i32
  %others = llvm.mlir.constant(-8 : i32) : i32
  %p = llvm.call @fresh() : () -> !llvm.ptr
  %old = llvm.load %p : !llvm.ptr -> i32
  %kept = llvm.and %old, %others : i32
  %new = llvm.or %kept, %value : i32
  llvm.store %new, %p : i32, !llvm.ptr
  %unit = llvm.load %p : !llvm.ptr -> i32
  %r = llvm.and %unit, %field : i32
  llvm.return %r : i32
}

// RUN: pleat run %s --entry set_fields | FileCheck %s --check-prefix=LANES
// LANES: dense<1> : vector<4xi32>
llvm.func @set_fields() -> vector<4xi32> {
  %ones = llvm.mlir.constant(dense<1> : vector<4xi32>) : vector<4xi32>
  %p = llvm.call @fresh() : () -> !llvm.ptr
  %old = llvm.load %p : !llvm.ptr -> vector<4xi32>
  %new = llvm.or %old, %ones : vector<4xi32>
  llvm.return %new : vector<4xi32>
}

// A struct is passed as one integer, with its padding.
// RUN: pleat run %s --entry padded | FileCheck %s --check-prefix=PADDED
// PADDED: 9 : i8
llvm.func @padded() -> i8 {
  %nine = llvm.mlir.constant(9 : i8) : i8
  %p = llvm.call @fresh() : () -> !llvm.ptr
  llvm.store %nine, %p : i8, !llvm.ptr
  %whole = llvm.load %p : !llvm.ptr -> i64
  %member = llvm.trunc %whole : i64 to i8
  llvm.return %member : i8
}

// RUN: pleat run %s --entry stored_poison | FileCheck %s --check-prefix=POISON
// POISON: poison
llvm.func @stored_poison() -> i64 {
  %poison = llvm.mlir.poison : i8
  %one = llvm.mlir.constant(1 : i64) : i64
  %p = llvm.call @fresh() : () -> !llvm.ptr
  llvm.store %one, %p : i64, !llvm.ptr
  llvm.store %poison, %p : i8, !llvm.ptr
  %whole = llvm.load %p : !llvm.ptr -> i64
  %r = llvm.or %whole, %one : i64
  llvm.return %r : i64
}

// RUN: pleat run %s --entry there_and_back --arg 16 | FileCheck %s --check-prefix=TRUE
// RUN: pleat run %s --entry there_and_back --arg 17 | FileCheck %s --check-prefix=POISON
// RUN: pleat run %s --entry there_and_back --arg=-1 | FileCheck %s --check-prefix=POISON
// TRUE: true
llvm.func @there_and_back(%distance: i64) -> i1 {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %p = llvm.call @fresh() : () -> !llvm.ptr
  %there = llvm.getelementptr inbounds %p[%distance] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %return = llvm.sub %zero, %distance : i64
  %back = llvm.getelementptr %there[%return] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %is_same = llvm.icmp "eq" %p, %back : !llvm.ptr
  llvm.return %is_same : i1
}

// RUN: pleat run %s --entry unsigned_step --arg 1
// RUN: exits 3 pleat run %s --entry unsigned_step --arg=-1 | FileCheck %s --check-prefix=WRAPS
// RUN: exits 3 pleat run %s --entry unsigned_step --arg 0x4000000000000000 | FileCheck %s --check-prefix=WRAPS
// WRAPS: 'llvm.store' op writes through a pointer that is poison
llvm.func @unsigned_step(%index: i64) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %p = llvm.call @fresh() : () -> !llvm.ptr
  %middle = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, i32
  %q = llvm.getelementptr inbounds|nuw %middle[%index] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  llvm.store %zero, %q : i32, !llvm.ptr
  llvm.return
}

// RUN: pleat run %s --entry aligned --arg 8
// RUN: exits 3 pleat run %s --entry aligned --arg 4 | FileCheck %s --check-prefix=STATED
// RUN: exits 3 pleat run %s --entry aligned --arg 2 | FileCheck %s --check-prefix=NATURAL
// STATED: 'llvm.load' op needs an alignment of 8, but is given offset 4 of an allocation
// NATURAL: 'llvm.store' op needs an alignment of 4, but is given offset 2
llvm.func @aligned(%offset: i64) -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %p = llvm.call @fresh() : () -> !llvm.ptr
  %q = llvm.getelementptr %p[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.store %zero, %q {alignment = 1 : i64} : i32, !llvm.ptr
  llvm.store %zero, %q : i32, !llvm.ptr
  %r = llvm.load %q {alignment = 8 : i64} : !llvm.ptr -> i32
  llvm.return %r : i32
}

// RUN: pleat run %s --entry lifetimes --arg true | FileCheck %s --check-prefix=AGAIN
// RUN: exits 3 pleat run %s --entry lifetimes --arg false | FileCheck %s --check-prefix=ENDED
// AGAIN: 1 : i32
// ENDED: 'llvm.store' op writes memory after its lifetime has ended, which was allocated by 'llvm.alloca'
llvm.func @lifetimes(%starts_again: i1) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %p : !llvm.ptr
  llvm.store %one, %p : i32, !llvm.ptr
  llvm.intr.lifetime.end %p : !llvm.ptr
  llvm.cond_br %starts_again, ^start, ^use
^start:
  llvm.intr.lifetime.start %p : !llvm.ptr
  llvm.br ^use
^use:
  llvm.store %one, %p : i32, !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> i32
  llvm.return %r : i32
}

// RUN: pleat run %s --entry load_after_lifetime | FileCheck %s --check-prefix=POISON
llvm.func @load_after_lifetime() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %one, %p : i32, !llvm.ptr
  llvm.intr.lifetime.end %p : !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> i32
  llvm.return %r : i32
}
