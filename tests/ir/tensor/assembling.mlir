// Ops that build a tensor from a region, or from other tensors.
// RUN: round-trip %s > /dev/null
// RUN: pleat run --all %s | FileCheck %s --check-prefix=VALUE
// RUN: pleat fold %s | FileCheck %s

// VALUE: dense<{{\[}}[0, 1, 2], [3, 4, 5]]> : tensor<2x3xindex>
// CHECK-LABEL: @generate
// CHECK-NOT: tensor.generate
func.func @generate() -> tensor<2x?xindex> {
  %c3 = arith.constant 3 : index
  %table = tensor.generate %c3 {
  ^bb0(%i: index, %j: index):
    %row = arith.muli %i, %c3 : index
    %number = arith.addi %row, %j : index
    tensor.yield %number : index
  } : tensor<2x?xindex>
  return %table : tensor<2x?xindex>
}

// VALUE-NEXT: dense<[0, 7, 8, 3, 4]> : tensor<5xindex>
// VALUE-NEXT: dense<[1, 1, 7, 8]> : tensor<4xindex>
// CHECK-LABEL: @pad
// CHECK-NOT: tensor.pad
func.func @pad() -> (tensor<?xindex>, tensor<4xindex>) {
  %c1 = arith.constant 1 : index
  %source = arith.constant dense<[7, 8]> : tensor<2xindex>
  %by_position = tensor.pad %source low[%c1] high[2] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<2xindex> to tensor<?xindex>
  %by_value = tensor.pad %source low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %c1 : index
  } : tensor<2xindex> to tensor<4xindex>
  return %by_position, %by_value : tensor<?xindex>, tensor<4xindex>
}

// VALUE-NEXT: dense<{{\[}}[1, 2, 1, 2], [3, 4, 3, 4]]> : tensor<2x4xi8>
// VALUE-NEXT: dense<{{\[}}[2, 4], [1, 3]]> : tensor<2x2xi8>
// VALUE-NEXT: dense<{{\[}}[1, 3], [2, 4]]> : tensor<2x2xi8>
// CHECK-LABEL: @concat_gather_scatter
// CHECK-NOT: = tensor.
func.func @concat_gather_scatter() -> (tensor<2x4xi8>, tensor<2x2xi8>, tensor<2x2xi8>) {
  %square = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
  %none = tensor.empty() : tensor<2x0xi8>
  %wide = tensor.concat dim(1) %square, %none, %square
      : (tensor<2x2xi8>, tensor<2x0xi8>, tensor<2x2xi8>) -> tensor<2x4xi8>
  %order = arith.constant dense<[[1], [0]]> : tensor<2x1xi32>
  %columns = tensor.gather %square[%order] gather_dims([1])
      : (tensor<2x2xi8>, tensor<2x1xi32>) -> tensor<2x2xi8>
  %rows = tensor.scatter %columns into %square[%order] scatter_dims([0]) unique
      : (tensor<2x2xi8>, tensor<2x2xi8>, tensor<2x1xi32>) -> tensor<2x2xi8>
  return %wide, %columns, %rows : tensor<2x4xi8>, tensor<2x2xi8>, tensor<2x2xi8>
}

// CHECK-LABEL: @element_of_generate
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %i, %n
// CHECK-NEXT: return %[[SUM]]
func.func @element_of_generate(%n: index, %i: index) -> index {
  %sums = tensor.generate %n {
  ^bb0(%k: index):
    %sum = arith.addi %k, %n : index
    tensor.yield %sum : index
  } : tensor<?xindex>
  %element = tensor.extract %sums[%i] : tensor<?xindex>
  return %element : index
}

// The load must happen before the store.
// CHECK-LABEL: @generate_that_reads
// CHECK: tensor.generate
// CHECK: memref.store
// CHECK-NEXT: tensor.extract
func.func @generate_that_reads(%buffer: memref<4xf32>, %i: index, %x: f32) -> f32 {
  %snapshot = tensor.generate {
  ^bb0(%k: index):
    %old = memref.load %buffer[%k] : memref<4xf32>
    tensor.yield %old : f32
  } : tensor<4xf32>
  memref.store %x, %buffer[%i] : memref<4xf32>
  %element = tensor.extract %snapshot[%i] : tensor<4xf32>
  return %element : f32
}

// CHECK-LABEL: @padding_is_partly_known
// CHECK-DAG: %[[FIVE:.*]] = arith.constant 5 : index
// CHECK-DAG: %[[KEPT:.*]] = tensor.pad %t nofold
// CHECK: return %t, %[[KEPT]], %[[FIVE]], %x, %y
func.func @padding_is_partly_known(%t: tensor<?xf32>, %x: f32, %y: f32)
    -> (tensor<?xf32>, tensor<?xf32>, index, f32, f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %same = tensor.pad %t low[%c0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %kept = tensor.pad %t nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %one = tensor.from_elements %y : tensor<1xf32>
  %five = tensor.pad %one low[%c2] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<1xf32> to tensor<?xf32>
  %extent = tensor.dim %five, %c0 : tensor<?xf32>
  %outside = tensor.extract %five[%c0] : tensor<?xf32>
  %inside = tensor.extract %five[%c2] : tensor<?xf32>
  return %same, %kept, %extent, %outside, %inside : tensor<?xf32>, tensor<?xf32>, index, f32, f32
}

// CHECK-LABEL: @parts_are_partly_known
// CHECK-DAG: %[[FOUR:.*]] = arith.constant 4 : index
// CHECK-DAG: %[[EIGHT:.*]] = arith.constant 8 : index
// CHECK-DAG: %[[EIGHTS:.*]] = arith.constant dense<8> : tensor<3xindex>
// CHECK: return %[[FOUR]], %[[EIGHT]], %n, %t, %[[EIGHTS]]
func.func @parts_are_partly_known(%n: index, %t: tensor<?xindex>, %where: tensor<3x1xindex>)
    -> (index, index, index, tensor<?xindex>, tensor<3xindex>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %known = arith.constant dense<8> : tensor<2xindex>
  %open = tensor.from_elements %c0, %n : tensor<2xindex>
  %both = tensor.concat dim(0) %known, %open : (tensor<2xindex>, tensor<2xindex>) -> tensor<?xindex>
  %extent = tensor.dim %both, %c0 : tensor<?xindex>
  %first = tensor.extract %both[%c0] : tensor<?xindex>
  %last = tensor.extract %both[%c3] : tensor<?xindex>
  %alone = tensor.concat dim(0) %t : (tensor<?xindex>) -> tensor<?xindex>
  %any = tensor.gather %known[%where] gather_dims([0])
      : (tensor<2xindex>, tensor<3x1xindex>) -> tensor<3xindex>
  return %extent, %first, %last, %alone, %any : index, index, index, tensor<?xindex>, tensor<3xindex>
}

// VALUE-NEXT: 6 : i64
func.func @huge_splats_stay_splats() -> i64 {
  %six = arith.constant 6 : i64
  %last = arith.constant 200000000000 : index
  %half = tensor.splat %six : tensor<100000000000xi64>
  %both = tensor.concat dim(0) %half, %half
      : (tensor<100000000000xi64>, tensor<100000000000xi64>) -> tensor<?xi64>
  %padded = tensor.pad %both low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %six : i64
  } : tensor<?xi64> to tensor<?xi64>
  %element = tensor.extract %padded[%last] : tensor<?xi64>
  return %element : i64
}
