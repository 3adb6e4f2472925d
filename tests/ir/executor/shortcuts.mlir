// What the fast loop keeps from one instruction to the next must not outlive its truth.
// RUN: pleat run %s --entry arrays | FileCheck %s --check-prefix ARRAYS
// RUN: pleat run %s --entry frames | FileCheck %s --check-prefix FRAMES
// RUN: pleat run %s --entry updates | FileCheck %s --check-prefix UPDATES
// RUN: exits 3 pleat run %s --entry smaller 2>&1 | FileCheck %s --check-prefix SMALLER
// RUN: exits 3 pleat run %s --entry freed 2>&1 | FileCheck %s --check-prefix FREED

func.func private @exchange(%buffer: memref<?xi32>, %at: index, %new: i32) -> (i32, index) {
  %old = memref.load %buffer[%at] : memref<?xi32>
  memref.store %new, %buffer[%at] : memref<?xi32>
  return %old, %at : i32, index
}

func.func private @filled(%size: index, %value: i32) -> memref<?xi32> {
  %buffer = memref.alloc(%size) : memref<?xi32>
  linalg.fill ins(%value : i32) outs(%buffer : memref<?xi32>)
  return %buffer : memref<?xi32>
}

// One load sees two buffers in turn. The numbers 1, 2 and 3 go round them.
// ARRAYS: 2 : i32
func.func @arrays() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rounds = arith.constant 7 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %a = call @filled(%c1, %one) : (index, i32) -> memref<?xi32>
  %b = call @filled(%c1, %two) : (index, i32) -> memref<?xi32>
  %last = scf.for %i = %c0 to %rounds step %c1 iter_args(%held = %three) -> i32 {
    %x:2 = func.call @exchange(%a, %c0, %held) : (memref<?xi32>, index, i32) -> (i32, index)
    %y:2 = func.call @exchange(%b, %x#1, %x#0) : (memref<?xi32>, index, i32) -> (i32, index)
    scf.yield %y#0 : i32
  }
  return %last : i32
}

// SMALLER: 'memref.load' op {{.*}}out of bounds
func.func @smaller() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i32
  %long = call @filled(%c2, %one) : (index, i32) -> memref<?xi32>
  %short = call @filled(%c1, %one) : (index, i32) -> memref<?xi32>
  %x:2 = call @exchange(%long, %c1, %one) : (memref<?xi32>, index, i32) -> (i32, index)
  %y:2 = call @exchange(%short, %c1, %one) : (memref<?xi32>, index, i32) -> (i32, index)
  return
}

// FREED: 'memref.load' op {{.*}}freed
func.func @freed() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %buffer = call @filled(%c1, %one) : (index, i32) -> memref<?xi32>
  %x:2 = call @exchange(%buffer, %c0, %one) : (memref<?xi32>, index, i32) -> (i32, index)
  memref.dealloc %buffer : memref<?xi32>
  %y:2 = call @exchange(%buffer, %c0, %one) : (memref<?xi32>, index, i32) -> (i32, index)
  return
}

func.func private @add_five(%x: i64) -> i64 {
  %five = arith.constant 5 : i64
  %sum = arith.addi %x, %five : i64
  return %sum : i64
}

func.func private @narrow(%x: i64) -> i64 {
  %r = call @add_five(%x) : (i64) -> i64
  return %r : i64
}

func.func private @wide(%x: i64) -> i64 {
  %a = arith.addi %x, %x : i64
  %b = arith.addi %a, %x : i64
  %c = arith.subi %b, %x : i64
  %d = arith.subi %c, %x : i64
  %e = arith.ori %d, %x : i64
  return %e : i64
}

// The frame of @wide covers the place where that of @add_five had its constant.
// FRAMES: 50 : i64
func.func @frames() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : i64
  %total = scf.for %i = %zero to %ten step %one iter_args(%x = %zero) -> i64 : i64 {
    %y = func.call @narrow(%x) : (i64) -> i64
    %z = func.call @wide(%y) : (i64) -> i64
    scf.yield %z : i64
  }
  return %total : i64
}

// Each new value is computed before the old one is read for the last time.
// UPDATES:      -32 : i64
// UPDATES-NEXT: 32 : i64
func.func @updates() -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end = arith.constant 11 : i64
  %r:2 = scf.for %i = %zero to %end step %one iter_args(%x = %one, %y = %zero) -> (i64, i64) : i64 {
    %real = arith.subi %x, %y : i64
    %imaginary = arith.addi %x, %y : i64
    scf.yield %real, %imaginary : i64, i64
  }
  return %r#0, %r#1 : i64, i64
}
