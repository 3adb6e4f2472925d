// RUN: pleat shapes %s --entry later | FileCheck %s --check-prefix=LATER
// RUN: pleat shapes %s --entry later --json --assume 'x_0 == y_0' | FileCheck %s --check-prefix=JSON
// RUN: exits 3 pleat shapes %s --entry later --arg 'shape(4)' --arg 'shape(5)' 2>&1 | FileCheck %s --check-prefix=FIRST
// RUN: exits 3 pleat fold %s --entry later --arg 'shape(n)' --arg 'shape(n + 1)' 2>&1 | FileCheck %s --check-prefix=SYMBOLS
// RUN: pleat shapes %s --entry guarded --arg 'shape(3)' | FileCheck %s --check-prefix=GUARDED
// RUN: pleat shapes %s --entry demands | FileCheck %s --check-prefix=DEMANDS
// RUN: pleat shapes %s --entry flows --arg 'shape(b, 16*p, 3)' | FileCheck %s --check-prefix=FLOWS
// RUN: pleat shapes %s --entry flows --arg 'shape(40000, 70000, 3)' --memory-limit 8 | FileCheck %s --check-prefix=HUGE
// RUN: pleat shapes %s --entry narrow --arg n | FileCheck %s --check-prefix=NARROW
// RUN: exits 2 pleat shapes %s --entry later --assume 'z > 1' 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: exits 2 pleat shapes %s --entry later --assume 'x_0 > 4' --assume 'x_0 < 2' 2>&1 | FileCheck %s --check-prefix=CLASH
// RUN: exits 2 pleat shapes %s --entry later --arg 'shape(a, b)' 2>&1 | FileCheck %s --check-prefix=RANK
// RUN: exits 2 pleat shapes %s --entry later --arg 'shape(a +)' 2>&1 | FileCheck %s --check-prefix=SYNTAX

// NAME: no argument has the symbol 'z'
// CLASH: this contradicts
// RANK: calls for 1 entries and not 2
// SYNTAX: --arg:1:10: error: expected a number

// LATER: Constraints: 1 proved, 1 open, 0 failed
// LATER-NEXT: open, line [[@LINE+10]]: x_0 == y_0
// JSON: {"type": "tensor<?xf32>", "dims": ["x_0"], "contents": null, "text": "f32[x_0]"}
// JSON-NOT: "open"
// FIRST: 0 proved, 0 open, 1 failed
// FIRST: :[[@LINE+6]]:10: error: 'arith.addf' op violates {{.*}} 4 must be equal to 5
// FIRST: axis 0 of the argument %x, which is 4
// FIRST: axis 0 of the argument %y, which is 5
// SYMBOLS: axis 0 of the argument %y, which is n + 1
func.func @later(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  // The second op rests on the first.
  %sum = arith.addf %x, %y : tensor<?xf32>
  %product = arith.mulf %y, %sum : tensor<?xf32>
  return %product : tensor<?xf32>
}

// GUARDED: fails, if it is reached
func.func @guarded(%x: tensor<?xf32>, %flag: i1) {
  scf.if %flag {
    %four = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  }
  return
}

// DEMANDS: f32[x_0 // 4, 4]
// DEMANDS: open, line {{.*}}: x_0 % 4 == 0
// DEMANDS: open, line {{.*}}: n >= 0
// DEMANDS: open, line {{.*}}: x_0 >= n + 2
// DEMANDS: open, line {{.*}}: n <= 99
// DEMANDS-NEXT: cf.assert: too long
func.func @demands(%x: tensor<?xf32>, %n: index) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c100 = arith.constant 100 : index
  %length = tensor.dim %x, %c0 : tensor<?xf32>
  %rows = arith.divui %length, %c4 : index
  %grid = tensor.expand_shape %x [[0, 1]] output_shape [%rows, 4] : tensor<?xf32> into tensor<?x4xf32>
  %part = tensor.extract_slice %x[2] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %short = arith.cmpi slt, %n, %c100 : index
  cf.assert %short, "too long"
  return %grid : tensor<?x4xf32>
}

// FLOWS: 0: f32[3, 16*p, b]
// FLOWS-NEXT: 1: index = 48*b*p
// FLOWS: 0 open
// HUGE: 1: index = 8400000000
func.func @flows(%x: tensor<*xf32>) -> (tensor<*xf32>, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rank = tensor.rank %x : tensor<*xf32>
  %last = arith.subi %rank, %c1 : index
  %reversed = tensor.generate %rank {
  ^bb0(%i: index):
    %axis = arith.subi %last, %i : index
    %extent = tensor.dim %x, %axis : tensor<*xf32>
    tensor.yield %extent : index
  } : tensor<?xindex>
  %y = tensor.reshape %x(%reversed) : (tensor<*xf32>, tensor<?xindex>) -> tensor<*xf32>
  %count = scf.for %i = %c0 to %rank step %c1 iter_args(%so_far = %c1) -> index {
    %extent = tensor.dim %y, %i : tensor<*xf32>
    %next = arith.muli %so_far, %extent : index
    scf.yield %next : index
  }
  return %y, %count : tensor<*xf32>, index
}

// A symbol survives 32 bits, but not 8.
// NARROW: 0: index = n
// NARROW-NEXT: 1: index{{$}}
func.func @narrow(%n: index) -> (index, index) {
  %word = arith.index_cast %n : index to i32
  %byte = arith.index_cast %n : index to i8
  %from_word = arith.index_cast %word : i32 to index
  %from_byte = arith.index_cast %byte : i8 to index
  return %from_word, %from_byte : index, index
}
