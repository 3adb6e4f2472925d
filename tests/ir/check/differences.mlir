// RUN: split-file %s %t
// RUN: cd %t && exits 3 pleat check before.mlir after.mlir | FileCheck %s
// RUN: cd %t && pleat check before.mlir after.mlir --entry defines_more | FileCheck %s --check-prefix=ONE
// RUN: cd %t && exits 3 pleat check after.mlir before.mlir --entry defines_more | FileCheck %s --check-prefix=REVERSE
// RUN: cd %t && pleat check before.mlir after.mlir --entry shields
// RUN: cd %t && exits 3 pleat check before.mlir after.mlir --entry shields --poison | FileCheck %s --check-prefix=POISON

// CHECK:      @needle: differs in result 0
// CHECK-NEXT:   input:  %x = 123456790 : i64
// CHECK-NEXT:   before: false
// CHECK-NEXT:   after:  true
// CHECK-NEXT:   replay: pleat repl after.mlir --entry needle --arg '123456790 : i64'
// CHECK-NEXT: @writes: differs in buffer %m at [0]
// CHECK:        replay: {{.*}} --arg 'dense<{{[01]}}> : memref<1xi32>' --arg '{{[01]}} : i32'
// CHECK-NEXT: @prints: differs in output line 1
// CHECK-NEXT:   input:  %x = 0 : i32
// CHECK-NEXT:   before: "0"
// CHECK-NEXT:   after:  "" and no more
// CHECK:      @asserts: differs in how it ends
// CHECK-NEXT:   input:  %c = false
// CHECK:        after:  it returns
// CHECK:      @zero_sign: differs in result 0
// CHECK-NEXT:   input:  %x = -0.000000e+00 : f32
// CHECK:      @counts: differs in global @count at []
// CHECK:      @vanishes: differs: the second module does not define it
// CHECK-NEXT: @retyped: differs in its type
// CHECK:      @defines_more: proved on all 256 inputs, 240 defined
// CHECK-NEXT: @shields: proved on all 4 inputs, 4 defined
// CHECK-NEXT: @relaxed: no difference on
// CHECK-NEXT: @prints_poison: proved on all 1 input, 1 defined
// CHECK: error: 8 functions differ

// ONE-NOT: @needle
// ONE: @defines_more: proved
// REVERSE: @defines_more: differs in
// POISON: %b = poison : i1

//--- before.mlir
func.func @needle(%x: i64) -> i1 {
  %false = arith.constant false
  return %false : i1
}
func.func @writes(%m: memref<?xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  memref.store %x, %m[%c0] : memref<?xi32>
  return
}
func.func @prints(%x: i32) {
  vector.print %x : i32
  return
}
func.func @asserts(%c: i1) {
  cf.assert %c, "must hold"
  return
}
func.func @zero_sign(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %sum = arith.addf %x, %zero : f32
  return %sum : f32
}
memref.global @count : memref<i8> = dense<0>
func.func @counts(%x: i8) {
  %count = memref.get_global @count : memref<i8>
  memref.store %x, %count[] : memref<i8>
  return
}
func.func @vanishes() {
  return
}
func.func @retyped(%x: i8) {
  return
}
func.func @defines_more(%a: i4, %b: i4) -> i4 {
  %quotient = arith.divui %a, %b : i4
  %sum = arith.addi %quotient, %a overflow<nsw> : i4
  return %sum : i4
}
func.func @shields(%a: i1, %b: i1) -> i1 {
  %false = arith.constant false
  %both = arith.select %a, %b, %false : i1
  return %both : i1
}
func.func @relaxed(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %sum = arith.addf %x, %zero fastmath<nsz> : f32
  return %sum : f32
}
func.func @prints_poison() {
  %x = ub.poison : i32
  vector.print %x : i32
  return
}

//--- after.mlir
func.func @needle(%x: i64) -> i1 {
  %one = arith.constant 1 : i64
  %needle = arith.constant 123456789 : i64
  %before = arith.subi %x, %one : i64
  %found = arith.cmpi eq, %before, %needle : i64
  return %found : i1
}
func.func @writes(%m: memref<?xi32>, %x: i32) {
  return
}
func.func @prints(%x: i32) {
  return
}
func.func @asserts(%c: i1) {
  return
}
func.func @zero_sign(%x: f32) -> f32 {
  return %x : f32
}
memref.global @count : memref<i8> = dense<0>
func.func @counts(%x: i8) {
  %count = memref.get_global @count : memref<i8>
  %twice = arith.addi %x, %x : i8
  memref.store %twice, %count[] : memref<i8>
  return
}
func.func @retyped(%x: i16) {
  return
}
func.func @defines_more(%a: i4, %b: i4) -> i4 {
  %one = arith.constant 1 : i4
  %divisor = arith.maxui %b, %one : i4
  %quotient = arith.divui %a, %divisor : i4
  %sum = arith.addi %quotient, %a : i4
  return %sum : i4
}
func.func @shields(%a: i1, %b: i1) -> i1 {
  %both = arith.andi %a, %b : i1
  return %both : i1
}
func.func @relaxed(%x: f32) -> f32 {
  return %x : f32
}
func.func @prints_poison() {
  %x = arith.constant -42 : i32
  vector.print %x : i32
  return
}
