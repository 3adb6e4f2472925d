// RUN: pleat run %s --entry passes --arg 40 | FileCheck %s
// RUN: pleat run %s --entry passes --arg 4 | FileCheck %s --check-prefix=DEFINED
// RUN: exits 3 pleat run %s --entry branches | FileCheck %s --check-prefix=BRANCH
// RUN: pleat run %s --entry depth --arg 200000 | FileCheck %s --check-prefix=DEEP
// RUN: exits 4 pleat run %s --entry depth --arg -1 | FileCheck %s --check-prefix=ENDLESS

func.func private @shift(%x: i32, %by: i32) -> i32 {
  %r = arith.shli %x, %by : i32
  return %r : i32
}

// CHECK: poison : i32
// CHECK-NEXT: 1 : i32
// DEFINED: 256 : i32
// DEFINED-NEXT: 1 : i32
func.func @passes(%by: i32) -> (i32, i32) {
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %once = call @shift(%c1, %by) : (i32, i32) -> i32
  %twice = call @shift(%once, %by) : (i32, i32) -> i32
  %chosen = arith.select %true, %c1, %twice : i32
  return %twice, %chosen : i32, i32
}

// BRANCH: poison.mlir:[[# @LINE + 4]]:3: error: 'scf.if' op branches on poison
// BRANCH: note: with %flag = poison : i1
// BRANCH: poison.mlir:[[# @LINE + 10]]:3: note: in @decide, called here
func.func private @decide(%flag: i1) {
  scf.if %flag {
  }
  return
}

func.func @branches() {
  %poison = ub.poison : i1
  // The next line is in the call stack.
  call @decide(%poison) : (i1) -> ()
  return
}

// DEEP: 200000 : i64
// ENDLESS: error: calls are nested deeper than the limit of 1000000
// ENDLESS: note: 999985 more calls are not shown
func.func @depth(%n: i64) -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %done = arith.cmpi eq, %n, %c0 : i64
  cf.cond_br %done, ^exit(%c0 : i64), ^deeper
^deeper:
  %less = arith.subi %n, %c1 : i64
  %below = call @depth(%less) : (i64) -> i64
  %here = arith.addi %below, %c1 : i64
  cf.br ^exit(%here : i64)
^exit(%r: i64):
  return %r : i64
}
