// Values that trade places, and objects that are shared, must survive the sharing of slots.
// RUN: pleat run %s --all | FileCheck %s

// CHECK: 2 : i32
// CHECK-NEXT: 3 : i32
// CHECK-NEXT: 1 : i32
func.func @rotate() -> (i32, i32, i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %r:3 = scf.for %i = %c0 to %c4 step %c1 iter_args(%a = %c1, %b = %c2, %c = %c3) -> (i32, i32, i32) : i32 {
    scf.yield %b, %c, %a : i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

// CHECK-NEXT: 280571172992510140037611932413038677189525 : i256
func.func @fibonacci() -> i256 {
  %c0 = arith.constant 0 : i256
  %c1 = arith.constant 1 : i256
  %c200 = arith.constant 200 : i256
  %r:2 = scf.for %i = %c0 to %c200 step %c1 iter_args(%a = %c0, %b = %c1) -> (i256, i256) : i256 {
    %sum = arith.addi %a, %b : i256
    scf.yield %b, %sum : i256, i256
  }
  return %r#0 : i256
}

// CHECK-NEXT: dense<[0, 1, 9]> : tensor<3xindex>
// CHECK-NEXT: dense<[0, 1, 2]> : tensor<3xindex>
// CHECK-NEXT: dense<9> : tensor<3xindex>
func.func @updates_leave_other_owners_alone() -> (tensor<3xindex>, tensor<3xindex>, tensor<3xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %nines = arith.constant dense<9> : tensor<3xindex>
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %nines, %new = %nines) -> (tensor<3xindex>, tensor<3xindex>) {
    %next = tensor.insert %i into %new[%i] : tensor<3xindex>
    scf.yield %new, %next : tensor<3xindex>, tensor<3xindex>
  }
  return %r#0, %r#1, %nines : tensor<3xindex>, tensor<3xindex>, tensor<3xindex>
}

// The counter would wrap if the step were added before the test.
// CHECK-NEXT: 100 : i8
func.func @near_the_top() -> i8 {
  %low = arith.constant -100 : i8
  %high = arith.constant 127 : i8
  %step = arith.constant 100 : i8
  %last = scf.for %i = %low to %high step %step iter_args(%seen = %low) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %last : i8
}
