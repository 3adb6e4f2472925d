// Why values are not constants.
// RUN: exits 2 pleat analyze %s --why %%absent

func.func private @first(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %a : i32
  return %sum : i32
}

// Only the arguments that a callee uses are followed, at each call.
// RUN: pleat analyze %s --why %%called | FileCheck %s --check-prefix=CALL --implicit-check-not='%%unused is'
// CALL-DAG: %x is an argument that any caller may set
// CALL-DAG: %y is an argument that any caller may set
// RUN: pleat analyze %s --why @first:%%sum | FileCheck %s --check-prefix=CALL --implicit-check-not='%%unused is'
// RUN: pleat analyze %s --why %%called --entry calls --arg 1 | FileCheck %s --check-prefix=GIVEN --implicit-check-not='%%x is'
// GIVEN: %y is an argument that was not given as a constant
func.func @calls(%x: i32, %y: i32, %unused: i32) {
  %one = call @first(%x, %unused) : (i32, i32) -> i32
  %two = call @first(%y, %unused) : (i32, i32) -> i32
  %called = arith.muli %one, %two : i32
  return
}

// A choice among constants is the fault of its condition, and not of a branch that has rejoined.
// RUN: pleat analyze %s --why %%chosen | FileCheck %s --check-prefix=CHOICE --implicit-check-not='%%aside is'
// CHOICE: why.mlir:[[@LINE+2]]:19: %flag is an argument
// CHOICE-NEXT: [[@LINE+1]] | func.func @choice
func.func @choice(%flag: i1, %aside: i1) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %chosen = scf.if %flag -> i32 {
    scf.if %aside {
      "my.effect"() : () -> ()
    }
    scf.yield %c1 : i32
  } else {
    scf.yield %c2 : i32
  }
  return
}

// RUN: pleat analyze %s --why %%all | FileCheck %s --check-prefix=ALL
// ALL-DAG: %loaded is read from memory
// ALL-DAG: by way of %a (line
// ALL-DAG: %foreign comes from an op that Pleat does not know
// ALL-DAG: %outside comes from a function without a body
// ALL-DAG: %failed is left as it is, because its op fails
func.func private @external() -> i32
func.func @sources(%m: memref<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %loaded = memref.load %m[] : memref<i32>
  %foreign = "my.op"() : () -> i32
  %outside = call @external() : () -> i32
  %failed = arith.divsi %c1, %c0 : i32
  %a = arith.addi %loaded, %foreign : i32
  %b = arith.addi %outside, %failed : i32
  %all = arith.addi %a, %b : i32
  return
}

// RUN: pleat analyze %s --why %%total | FileCheck %s --check-prefix=FUEL --implicit-check-not='may change'
// FUEL: scf.for repeats more often than there is fuel to follow
// RUN: pleat analyze %s --why %%partial | FileCheck %s --check-prefix=INSIDE
// INSIDE: %i may change from one iteration to the next
// RUN: pleat analyze %s --why %%total --entry fuel | FileCheck %s --check-prefix=FUEL
// RUN: pleat analyze %s --why %%many | FileCheck %s --check-prefix=CONSTANT
// CONSTANT: %many = 1000000000000{{$}}
func.func @fuel() -> i64 {
  %c1 = arith.constant 1 : i64
  %many = arith.constant 1000000000000 : i64
  %total = scf.for %i = %c1 to %many step %c1 iter_args(%s = %c1) -> i64 : i64 {
    %partial = arith.addi %s, %i : i64
    scf.yield %partial : i64
  }
  return %total : i64
}

// RUN: pleat analyze %s --why %%counted | FileCheck %s --check-prefix=TRIPS
// TRIPS: %limit is an argument
func.func @trips(%limit: i32) {
  %c1 = arith.constant 1 : i32
  cf.br ^head(%c1 : i32)
^head(%i: i32):
  %next = arith.addi %i, %c1 : i32
  %more = arith.cmpi slt, %next, %limit : i32
  cf.cond_br %more, ^head(%next : i32), ^done
^done:
  %counted = arith.muli %i, %i : i32
  return
}

// RUN: pleat analyze %s --why %%filled | FileCheck %s --check-prefix=REGION
// REGION: %captured is an argument
// RUN: pleat analyze %s --why %%huge | FileCheck %s --check-prefix=HUGE
// HUGE: %huge is too large, or too much work, to compute at compile time
func.func @regions(%captured: index) {
  %filled = tensor.generate {
  ^bb0(%i: index):
    %e = arith.addi %i, %captured : index
    tensor.yield %e : index
  } : tensor<100xindex>
  %huge = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<100000000xindex>
  return
}
