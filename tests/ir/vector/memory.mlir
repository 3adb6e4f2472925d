// RUN: round-trip %s > /dev/null
// RUN: pleat run %s --entry load --arg 1 | FileCheck %s --check-prefix=LOAD
// RUN: pleat run %s --entry load --arg 3 | FileCheck %s --check-prefix=PAST
// RUN: exits 3 pleat run %s --entry store --arg 3 | FileCheck %s --check-prefix=STORE
// RUN: pleat run %s --entry masked --arg '[1, 0, 1, 0]' | FileCheck %s --check-prefix=MASKED
// RUN: exits 3 pleat run %s --entry masked --arg '[0, 0, 0, 1]' | FileCheck %s --check-prefix=LANE
// RUN: exits 3 pleat run %s --entry poison_mask | FileCheck %s --check-prefix=POISON
// RUN: pleat run %s --entry compressed | FileCheck %s --check-prefix=COMPRESSED
// RUN: pleat run %s --entry indexed --arg '[2, 99, -1]' | FileCheck %s --check-prefix=INDEXED
// RUN: exits 3 pleat run %s --entry indexed --arg '[3, 0, 0]' | FileCheck %s --check-prefix=INDEX
// RUN: exits 3 pleat run %s --entry indexed --arg '[1, 0, 1]' | FileCheck %s --check-prefix=TWICE
// RUN: pleat run %s --entry cast | FileCheck %s --check-prefix=CAST
// RUN: pleat run %s --entry single --arg '[1, 0]' | FileCheck %s --check-prefix=SINGLE
// RUN: exits 3 pleat run %s --entry single --arg '[0, 1]' | FileCheck %s --check-prefix=SECOND
// RUN: pleat fold %s | FileCheck %s

func.func private @counting() -> memref<4xi8> {
  %zero = arith.constant 0 : index
  %numbers = arith.constant dense<[1, 2, 3, 4]> : vector<4xi8>
  %buffer = memref.alloc() : memref<4xi8>
  vector.store %numbers, %buffer[%zero] : memref<4xi8>, vector<4xi8>
  return %buffer : memref<4xi8>
}

// LOAD: dense<[2, 3]>
// PAST: dense<[4, poison]>
func.func @load(%i: index) -> vector<2xi8> {
  %buffer = call @counting() : () -> memref<4xi8>
  %pair = vector.load %buffer[%i] {alignment = 1 : i64, nontemporal = true}
    : memref<4xi8>, vector<2xi8>
  return %pair : vector<2xi8>
}

// STORE: 'vector.store' op is out of bounds: position [3], lanes [2], extents [4]
func.func @store(%i: index) {
  %buffer = call @counting() : () -> memref<4xi8>
  %pair = arith.constant dense<0> : vector<2xi8>
  vector.store %pair, %buffer[%i] : memref<4xi8>, vector<2xi8>
  return
}

// MASKED: dense<[2, 9, 4, 9]>
// MASKED-NEXT: dense<[2, 2, 4, 4]>
// LANE: 'vector.maskedload' op is out of bounds: position [1], lanes [4], extents [4]
func.func @masked(%mask: vector<4xi1>) -> (vector<4xi8>, vector<4xi8>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %nines = arith.constant dense<9> : vector<4xi8>
  %buffer = call @counting() : () -> memref<4xi8>
  %some = vector.maskedload %buffer[%one], %mask, %nines
    : memref<4xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  vector.maskedstore %buffer[%zero], %mask, %some : memref<4xi8>, vector<4xi1>, vector<4xi8>
  %all = vector.load %buffer[%zero] : memref<4xi8>, vector<4xi8>
  return %some, %all : vector<4xi8>, vector<4xi8>
}

// POISON: 'vector.maskedload' op is given poison in lane 0 of its mask
func.func @poison_mask() -> (vector<4xi8>, vector<4xi8>) {
  %mask = ub.poison : vector<4xi1>
  %both:2 = call @masked(%mask) : (vector<4xi1>) -> (vector<4xi8>, vector<4xi8>)
  return %both#0, %both#1 : vector<4xi8>, vector<4xi8>
}

// COMPRESSED: dense<[9, 3, 9, 4]>
// COMPRESSED-NEXT: dense<[3, 4, 3, 4]>
func.func @compressed() -> (vector<4xi8>, vector<4xi8>) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %nines = arith.constant dense<9> : vector<4xi8>
  %odd = arith.constant dense<[false, true, false, true]> : vector<4xi1>
  %buffer = call @counting() : () -> memref<4xi8>
  %spread = vector.expandload %buffer[%two], %odd, %nines
    : memref<4xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  vector.compressstore %buffer[%zero], %odd, %spread : memref<4xi8>, vector<4xi1>, vector<4xi8>
  %all = vector.load %buffer[%zero] : memref<4xi8>, vector<4xi8>
  return %spread, %all : vector<4xi8>, vector<4xi8>
}

// INDEXED: dense<[4, 8, 1]>
// INDEXED-NEXT{LITERAL}: dense<[[9, 2], [3, 7]]>
// INDEX: 'vector.gather' op is out of bounds: position [0, 1], index 3, extents [2, 2]
// TWICE: 'vector.scatter' op is given the same index in two enabled lanes
func.func @indexed(%at: vector<3xi8>) -> (vector<3xi8>, tensor<2x2xi8>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %grid = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
  %lanes = arith.constant dense<[7, 8, 9]> : vector<3xi8>
  %ends = arith.constant dense<[true, false, true]> : vector<3xi1>
  %got = vector.gather %grid[%zero, %one] [%at], %ends, %lanes
    : tensor<2x2xi8>, vector<3xi8>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  %put = vector.scatter %grid[%zero, %one] [%at], %ends, %lanes
    : tensor<2x2xi8>, vector<3xi8>, vector<3xi1>, vector<3xi8> -> tensor<2x2xi8>
  return %got, %put : vector<3xi8>, tensor<2x2xi8>
}

// A base of rank 0 has room for one lane.
// SINGLE: dense<[7, 8]>
// SECOND: 'vector.maskedload' op is out of bounds
func.func @single(%mask: vector<2xi1>) -> vector<2xi8> {
  %lanes = arith.constant dense<[7, 8]> : vector<2xi8>
  %buffer = memref.alloca() : memref<i8>
  vector.compressstore %buffer[], %mask, %lanes : memref<i8>, vector<2xi1>, vector<2xi8>
  %got = vector.maskedload %buffer[], %mask, %lanes
    : memref<i8>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  return %got : vector<2xi8>
}

// CAST: dense<[1, 2, 3, 4]>
func.func @cast() -> vector<4xi8> {
  %buffer = call @counting() : () -> memref<4xi8>
  %boxed = vector.type_cast %buffer : memref<4xi8> to memref<vector<4xi8>>
  %all = vector.load %boxed[] : memref<vector<4xi8>>, vector<4xi8>
  return %all : vector<4xi8>
}

// CHECK-LABEL: @uniform_masks
// CHECK-NEXT: %all = vector.load %m[%i] {alignment = 4 : i64}
// CHECK-NEXT: vector.store %v, %m[%i]
// CHECK-NEXT: return %all, %v
func.func @uniform_masks(%m: memref<?xi8>, %i: index, %v: vector<4xi8>)
    -> (vector<4xi8>, vector<4xi8>) {
  %on = arith.constant dense<true> : vector<4xi1>
  %off = arith.constant dense<false> : vector<4xi1>
  %all = vector.maskedload %m[%i], %on, %v {alignment = 4 : i64}
    : memref<?xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  %none = vector.gather %m[%i] [%v], %off, %v
    : memref<?xi8>, vector<4xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  vector.compressstore %m[%i], %on, %v : memref<?xi8>, vector<4xi1>, vector<4xi8>
  vector.scatter %m[%i] [%v], %off, %v : memref<?xi8>, vector<4xi8>, vector<4xi1>, vector<4xi8>
  return %all, %none : vector<4xi8>, vector<4xi8>
}

// CHECK-LABEL: @through_a_buffer
// CHECK: %[[TAIL:.*]] = arith.constant dense<[2, 3]>
// CHECK: return %[[TAIL]]
func.func @through_a_buffer() -> vector<2xi8> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %numbers = arith.constant dense<[1, 2, 3]> : vector<3xi8>
  %buffer = memref.alloca() : memref<3xi8>
  vector.store %numbers, %buffer[%zero] : memref<3xi8>, vector<3xi8>
  %tail = vector.load %buffer[%one] : memref<3xi8>, vector<2xi8>
  return %tail : vector<2xi8>
}

// A write under a mask is a write.
// CHECK-LABEL: @masked_write
// CHECK: vector.mask
// CHECK: return %after
func.func @masked_write(%mask: vector<2xi1>, %v: vector<2xi8>) -> vector<2xi8> {
  %zero = arith.constant 0 : index
  %ones = arith.constant dense<1> : vector<2xi8>
  %buffer = memref.alloca() : memref<2xi8>
  vector.store %ones, %buffer[%zero] : memref<2xi8>, vector<2xi8>
  vector.mask %mask { vector.transfer_write %v, %buffer[%zero] : vector<2xi8>, memref<2xi8> }
    : vector<2xi1>
  %after = vector.load %buffer[%zero] : memref<2xi8>, vector<2xi8>
  return %after : vector<2xi8>
}
