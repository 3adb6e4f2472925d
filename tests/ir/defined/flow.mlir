// Definitions with regions, branches, kernels, buffers, assertions and a type that has a shape.
// RUN: pleat run %s --define %S/inputs/flow.defs --arg 3 --arg 5 --arg '[[4, 9], [12, 7]]' --arg '[1, 2, 3]' | FileCheck %s --check-prefix=RUNS
// RUN: pleat fold %s --define %S/inputs/flow.defs -o %t && FileCheck %s < %t
// RUN: pleat check %s %t --define %S/inputs/flow.defs --arg %%n=3 --inputs 50
// RUN: pleat analyze %s --define %S/inputs/flow.defs | grep -v '^//' | FileCheck %s --check-prefix=FACTS
// RUN: pleat shapes %s --define %S/inputs/flow.defs | FileCheck %s --check-prefix=SHAPES
// RUN: pleat analyze %s --define %S/inputs/flow.defs --why %%r | FileCheck %s --check-prefix=WHY
// RUN: exits 3 pleat run %s --define %S/inputs/flow.defs --arg 3 --arg 0 --arg '[[4, 9]]' --arg '[1, 2, 3]' | FileCheck %s --check-prefix=FAILS

// RUNS:      125 : i32
// RUNS-NEXT: 16 : i32
// RUNS-NEXT: dense<{{\[}}[2, 3], [6, 1]]> : tensor<2x2xi32>
// RUNS-NEXT: dense<[1, 2, 3]> : vector<3xi32>
// RUNS-NEXT: 3.000000e+00 : f32
// RUNS-COUNT-3: 6 : i32
// RUNS-NEXT: dense<[5, 6]> : !my.pair

// CHECK:      %r = my.repeat %n, %one (%i, %x) : i32 {
// CHECK-NOT:  {{my.repeat|my.sum|my.div}}
// CHECK:      my.when %c {
// CHECK-NEXT:   my.store %six, %m[%c4] : memref<5xi32>
// CHECK:        %z = my.div %six, %k : i32
// CHECK:      return %r, %c16_i32, %g, %h, %cst, %c6_i32, %l, %c6_i32, %p

// FACTS: // %i in [0, 3]; %x in [1, 8]
// FACTS: // in bounds; %h elements ([1, 6], [1, 6], [1, 6])
// FACTS: // %z in [-6, 6]

// SHAPES:      2: i32[t_0, 2]
// SHAPES:      k != 0, if it is reached
// SHAPES-NEXT: my.div: divides by zero

// WHY: %n is an argument that any caller may set
// WHY: %k is an argument that any caller may set

// FAILS: flow.defs:41:3: error: 'cf.assert' op fails: divides by zero
// FAILS: flow.mlir:{{[0-9]+}}:10: note: in the definition of 'my.div', used here
func.func @main(%n: index, %k: i32, %t: tensor<?x2xi32>, %v: vector<3xi32>) -> (i32, i32, tensor<?x2xi32>, vector<3xi32>, f32, i32, i32, i32, !my.pair) {
  %one = arith.constant 1 : i32
  %six = arith.constant 6 : i32
  %c4 = arith.constant 4 : index
  %r = my.repeat %n, %one (%i, %x) : i32 {
    %y = arith.muli %x, %k : i32
    yield %y : i32
  }
  %s = "my.repeat"(%c4, %one) ({
  ^bb0(%i: index, %x: i32):
    %y = arith.addi %x, %x : i32
    "my.yield"(%y) : (i32) -> ()
  }) : (index, i32) -> i32
  %g = my.gcd %t, %six : tensor<?x2xi32>
  %h = "my.gcd"(%v, %six) : (vector<3xi32>, i32) -> vector<3xi32>
  %f = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %sum = my.sum %f : tensor<2xf32> -> f32
  %q = my.div %six, %one : i32
  %m = memref.alloca() : memref<5xi32>
  %c = arith.cmpi sgt, %k, %one : i32
  my.when %c {
    my.store %six, %m[%c4] : memref<5xi32>
    my.yield
  } else {
    %z = my.div %six, %k : i32
    my.store %z, %m[%c4] : memref<5xi32>
    my.yield
  }
  %l = memref.load %m[%c4] : memref<5xi32>
  %p = my.make %k, %six : !my.pair
  %e = my.get %p {which = 1} : i32
  return %r, %s, %g, %h, %sum, %q, %l, %e, %p : i32, i32, tensor<?x2xi32>, vector<3xi32>, f32, i32, i32, i32, !my.pair
}
