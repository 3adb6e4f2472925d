// A large result may take the memory of one that is dead. Nothing of the old one shows through.
// RUN: pleat run %s | FileCheck %s

// CHECK: 0 : i32
// CHECK-NEXT: 2999994 : i32
// CHECK-NEXT: 9 : i32
func.func @main() -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %last = arith.constant 499999 : index
  %nine = arith.constant 9 : i32
  %counts = tensor.generate {
  ^bb0(%i: index):
    %count = arith.index_cast %i : index to i32
    tensor.yield %count : i32
  } : tensor<500000xi32>
  %six_times = scf.for %i = %c0 to %c2 step %c1 iter_args(%sum = %counts) -> tensor<500000xi32> {
    %twice = arith.addi %counts, %counts : tensor<500000xi32>
    %thrice = arith.addi %twice, %counts : tensor<500000xi32>
    %five_times = arith.addi %thrice, %twice : tensor<500000xi32>
    %next = arith.addi %five_times, %counts : tensor<500000xi32>
    scf.yield %next : tensor<500000xi32>
  }
  %most = tensor.extract_slice %six_times[0] [499999] [1] : tensor<500000xi32> to tensor<499999xi32>
  %padded = tensor.pad %most low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<499999xi32> to tensor<500000xi32>
  %first = tensor.extract %six_times[%c0] : tensor<500000xi32>
  %end = tensor.extract %six_times[%last] : tensor<500000xi32>
  %padding = tensor.extract %padded[%last] : tensor<500000xi32>
  return %first, %end, %padding : i32, i32, i32
}
