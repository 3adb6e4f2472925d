// RUN: pleat fold %s --arg 'shape(2, 3)' --arg 'shape(5, ?)' | pleat fmt | FileCheck %s
// RUN: pleat shapes %s --arg 'shape(a, b)' --arg 'shape(c, d)' | FileCheck %s --check-prefix=TABLE
// RUN: pleat fold %s --entry blocks --arg 'shape(4)' | pleat fmt | FileCheck %s --check-prefix=BLOCKS
// RUN: pleat fold %s --entry shrink --arg 'shape(4)' | pleat fmt | FileCheck %s --check-prefix=RECURSIVE

// CHECK-LABEL: @main(%x: tensor<2x3xf32>, %y: tensor<5x?xf32>) -> (tensor<2x3xf32>, tensor<5x?xf32>)
// CHECK: call @sine(%x)
// CHECK: call @sine(%
// CHECK: call @sine_1(%y)
// CHECK: %[[OLD:.*]] = tensor.cast {{.*}} to tensor<?x?xf32>
// CHECK: "other.use"(%[[OLD]])
// CHECK: private @sine(%x: tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK: private @sine_1(%x: tensor<5x?xf32>) -> tensor<5x?xf32>
// CHECK-NOT: @sine
// TABLE: @sine, called at lines [[@LINE+5]], [[@LINE+6]]
// TABLE: %y f32[a, b]
// TABLE: @sine, called at line [[@LINE+5]]
// TABLE: %y f32[c, d]
func.func @main(%x: tensor<?x?xf32>, %y: tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %once = call @sine(%x) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %twice = call @sine(%once) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %other = call @sine(%y) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  "other.use"(%other) : (tensor<?x?xf32>) -> ()
  return %twice, %other : tensor<?x?xf32>, tensor<?x?xf32>
}

func.func private @sine(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = math.sin %x : tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// BLOCKS-LABEL: @blocks(%x: memref<4xf32>, %flag: i1) -> memref<4xf32>
// BLOCKS: memref.alloc() : memref<4xf32>
// BLOCKS-NOT: ?
// BLOCKS: return
func.func @blocks(%x: memref<?xf32>, %flag: i1) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  cf.cond_br %flag, ^copy, ^end(%x : memref<?xf32>)
^copy:
  %new = memref.alloc(%n) : memref<?xf32>
  memref.copy %x, %new : memref<?xf32> to memref<?xf32>
  cf.br ^end(%new : memref<?xf32>)
^end(%chosen: memref<?xf32>):
  return %chosen : memref<?xf32>
}

// RECURSIVE-LABEL: func.func @shrink(%x: tensor<4xf32>, %flag: i1) -> tensor<?xf32>
// RECURSIVE: call @shrink_0(
// RECURSIVE: private @shrink_0(%x: tensor<?xf32>
func.func @shrink(%x: tensor<?xf32>, %flag: i1) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %long = arith.cmpi ugt, %n, %c1 : index
  %go = arith.andi %flag, %long : i1
  %result = scf.if %go -> tensor<?xf32> {
    %rest = arith.subi %n, %c1 : index
    %tail = tensor.extract_slice %x[1] [%rest] [1] : tensor<?xf32> to tensor<?xf32>
    %inner = func.call @shrink(%tail, %flag) : (tensor<?xf32>, i1) -> tensor<?xf32>
    scf.yield %inner : tensor<?xf32>
  } else {
    scf.yield %x : tensor<?xf32>
  }
  return %result : tensor<?xf32>
}

// The entry has another caller, whose extent reaches the same callee.
// RUN: pleat fold %s --entry measure --arg 3 | pleat run --entry other --arg 7 | FileCheck %s --check-prefix=SHARED
// SHARED: 7 : index
func.func @measure(%n: index) -> index {
  %x = tensor.empty(%n) : tensor<?xf32>
  %length = call @length(%x) : (tensor<?xf32>) -> index
  return %length : index
}

func.func @length(%x: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  return %n : index
}

func.func @other(%n: index) -> index {
  %length = call @measure(%n) : (index) -> index
  return %length : index
}
