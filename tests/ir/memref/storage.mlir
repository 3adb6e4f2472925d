// RUN: round-trip %s > /dev/null
// RUN: pleat run --all %s | FileCheck %s --check-prefix=VALUE
// RUN: pleat fold %s | FileCheck %s

memref.global "private" constant @primes : memref<3xi32> = dense<[2, 3, 5]> {alignment = 64 : i64}
memref.global "private" constant @ones : memref<1000000000xi32> = dense<1>
memref.global "private" @counter : memref<i32> = dense<10>
memref.global @blank : memref<2xf16> = uninitialized
memref.global "private" @elsewhere : memref<4xi8>

// VALUE: 5 : i32
// VALUE-NEXT: 15 : i32
// CHECK-LABEL: @globals
// CHECK-NOT: @primes
// CHECK: memref.store
// CHECK: memref.load
func.func @globals() -> (i32, i32) {
  %c2 = arith.constant 2 : index
  %primes = memref.get_global @primes : memref<3xi32>
  %prime = memref.load %primes[%c2] : memref<3xi32>
  %counter = memref.get_global @counter : memref<i32>
  %old = memref.load %counter[] : memref<i32>
  %sum = arith.addi %old, %prime : i32
  memref.store %sum, %counter[] : memref<i32>
  %again = memref.get_global @counter : memref<i32>
  %new = memref.load %again[] : memref<i32>
  return %prime, %new : i32, i32
}

// VALUE-NEXT: 3 : i32
// VALUE-NEXT: poison : i32
// CHECK-LABEL: @realloc_and_copy
// CHECK: %[[THREE:.*]] = arith.constant 3 : i32
// CHECK: %[[UNWRITTEN:.*]] = memref.load
// CHECK: return %[[THREE]], %[[UNWRITTEN]]
func.func @realloc_and_copy() -> (i32, i32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %primes = memref.get_global @primes : memref<3xi32>
  %small = memref.alloc() : memref<3xi32>
  memref.copy %primes, %small : memref<3xi32> to memref<3xi32>
  %large = memref.realloc %small : memref<3xi32> to memref<5xi32>
  %kept = memref.load %large[%c1] : memref<5xi32>
  %fresh = memref.load %large[%c4] : memref<5xi32>
  memref.dealloc %large : memref<5xi32>
  return %kept, %fresh : i32, i32
}

// A stride of zero makes every row the same memory.
// VALUE-NEXT: 8 : i32
func.func @layout_symbols() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %eight = arith.constant 8 : i32
  %rows = memref.alloca()[%c1, %c0] : memref<2x2xi32, strided<[?, -1], offset: ?>>
  memref.store %eight, %rows[%c0, %c1] : memref<2x2xi32, strided<[?, -1], offset: ?>>
  %alias = memref.load %rows[%c1, %c1] : memref<2x2xi32, strided<[?, -1], offset: ?>>
  return %alias : i32
}

// VALUE-NEXT: -1 : i8
// VALUE-NEXT: 3 : i8
// VALUE-NEXT: 9 : i8
// CHECK-LABEL: @atomics
// CHECK: %[[NINE:.*]] = arith.constant 9 : i8
// CHECK: return {{.*}}, %[[NINE]] :
func.func @atomics() -> (i8, i8, i8) {
  %most = arith.constant -1 : i8
  %three = arith.constant 3 : i8
  %cell = memref.alloca() : memref<i8>
  memref.store %most, %cell[] : memref<i8>
  %first = memref.atomic_rmw minu %three, %cell[] : (i8, memref<i8>) -> i8
  %second = memref.generic_atomic_rmw %cell[] : memref<i8> {
  ^bb0(%old: i8):
    %square = arith.muli %old, %old : i8
    memref.atomic_yield %square : i8
  }
  %last = memref.load %cell[] : memref<i8>
  return %first, %second, %last : i8, i8, i8
}

// The stride is in the slower space, which has the lower number.
// VALUE-NEXT: 5 : i32
// VALUE-NEXT: true
func.func @dma_and_promises() -> (i32, i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %primes = memref.get_global @primes : memref<3xi32>
  %fast = memref.alloc() : memref<2xi32, 1>
  %tag = memref.alloc() : memref<1xi32>
  memref.dma_start %primes[%c0], %fast[%c0], %c2, %tag[%c0], %c2, %c1
      : memref<3xi32>, memref<2xi32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c2 : memref<1xi32>
  %aligned = memref.assume_alignment %fast, 16 : memref<2xi32, 1>
  %a, %b = memref.distinct_objects %aligned, %tag : memref<2xi32, 1>, memref<1xi32>
  memref.prefetch %a[%c1], read, locality<3>, data : memref<2xi32, 1>
  %second = memref.load %a[%c1] : memref<2xi32, 1>
  %here = memref.extract_aligned_pointer_as_index %a : memref<2xi32, 1> -> index
  %there = memref.extract_aligned_pointer_as_index %b : memref<1xi32> -> index
  %differ = arith.cmpi ne, %here, %there : index
  return %second, %differ : i32, i1
}

// CHECK-LABEL: @huge_constant
// CHECK-NEXT: arith.constant 1 : i32
// CHECK-NEXT: return
func.func @huge_constant(%i: index) -> i32 {
  %ones = memref.get_global @ones : memref<1000000000xi32>
  %one = memref.load %ones[%i] : memref<1000000000xi32>
  return %one : i32
}

// CHECK-LABEL: @only_written
// CHECK-NEXT: return
func.func @only_written(%source: memref<?xf32>, %x: f32, %i: index) {
  %c8 = arith.constant 8 : index
  %first = memref.alloc(%c8) : memref<?xf32>
  %second = memref.alloca(%i) : memref<?xf32>
  memref.copy %source, %first : memref<?xf32> to memref<?xf32>
  memref.store %x, %first[%i] : memref<?xf32>
  memref.copy %first, %second : memref<?xf32> to memref<?xf32>
  memref.copy %source, %source : memref<?xf32> to memref<?xf32>
  memref.dealloc %first : memref<?xf32>
  return
}

// CHECK-LABEL: @seen_through_a_view
// CHECK: memref.alloc() : memref<8xf32>
// CHECK: memref.store
// CHECK: memref.copy
func.func @seen_through_a_view(%target: memref<?xf32>, %x: f32, %i: index) {
  %c8 = arith.constant 8 : index
  %buffer = memref.alloc(%c8) : memref<?xf32>
  %view = memref.assume_alignment %buffer, 4 : memref<?xf32>
  memref.store %x, %buffer[%i] : memref<?xf32>
  memref.copy %view, %target : memref<?xf32> to memref<?xf32>
  return
}

// CHECK-LABEL: @scopes
// CHECK-NEXT: arith.addi
// CHECK-NEXT: memref.alloca_scope {
// CHECK-NEXT: memref.alloca
func.func @scopes(%n: index) -> index {
  %twice = memref.alloca_scope -> (index) {
    %sum = arith.addi %n, %n : index
    memref.alloca_scope.return %sum : index
  }
  memref.alloca_scope {
    %stack = memref.alloca(%twice) : memref<?xi8>
    "other.use"(%stack) : (memref<?xi8>) -> ()
  }
  "other.work"() : () -> ()
  return %twice : index
}

// VALUE-NEXT: 4 : i32
// CHECK-LABEL: @buffer_of_buffers
// CHECK: %[[ELEMENT:.*]] = memref.load %inner
// CHECK-NEXT: return %[[ELEMENT]]
func.func @buffer_of_buffers() -> i32 {
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %inner = memref.alloca() : memref<i32>
  %outer = memref.alloca() : memref<memref<i32>>
  memref.store %three, %inner[] : memref<i32>
  memref.store %inner, %outer[] : memref<memref<i32>>
  %alias = memref.load %outer[] : memref<memref<i32>>
  memref.store %four, %alias[] : memref<i32>
  %element = memref.load %inner[] : memref<i32>
  return %element : i32
}
