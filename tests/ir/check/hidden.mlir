// Differences that are easy to pass over. In each function, WRONG(a, b) is a before and b after.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: sed -E 's/WRONG\((.*), ([^)]*)\)/\1/' %s > before.mlir && sed -E 's/WRONG\((.*), ([^)]*)\)/\2/' %s > after.mlir
// RUN: exits 3 pleat check before.mlir after.mlir | FileCheck %s

func.func private @next() -> i32

// CHECK: @two_events: differs in result 0
func.func @two_events() -> i32 {
  %a = call @next() : () -> i32
  %b = call @next() : () -> i32
  %d = arith.subi WRONG(%a, %b), %b : i32
  return %d : i32
}

// CHECK: @negative_answer: differs in result 0
func.func @negative_answer() -> i64 {
  %a = call @next() : () -> i32
  %wide = WRONG(arith.extsi, arith.extui) %a : i32 to i64
  return %wide : i64
}

// CHECK: @few_loose_inputs: differs in result 0
func.func @few_loose_inputs(%x: f8E5M2) -> f8E5M2 {
  %y = WRONG(arith.mulf, arith.subf) %x, %x fastmath<contract> : f8E5M2
  return %y : f8E5M2
}

// CHECK: @beside_a_choice: differs in result 1
func.func @beside_a_choice(%x: i32, %y: i32) -> (i32, i32) {
  %p = ub.poison : i32
  %any = llvm.freeze WRONG(%p, %x) : i32
  %r = WRONG(arith.addi, arith.subi) %x, %y : i32
  return %any, %r : i32, i32
}

// CHECK: @steered_by_a_choice: no difference
func.func @steered_by_a_choice(%x: i1, %out: memref<i1>) {
  %p = ub.poison : i1
  %any = llvm.freeze WRONG(%p, %x) : i1
  scf.if %any {
    memref.store %x, %out[] : memref<i1>
  }
  return
}

// CHECK: @always_infinite: not compared: {{.*}} (they differ in a NaN or an infinity
func.func @always_infinite(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = arith.divf %x, %zero fastmath<contract> : f32
  return WRONG(%r, %x) : f32
}

// CHECK: @new_flag: not compared: only the second version has the flag 'nnan'
func.func @new_flag(%x: f32) -> f32 {
  %r = arith.addf %x, %x WRONG(fastmath<contract>, fastmath<contract,nnan>) : f32
  return %r : f32
}

// CHECK: @new_layout: proved {{.*}}; only where %m is a memref<4xf32>
func.func @new_layout(%m: WRONG(memref<4xf32,strided<[?]>>, memref<4xf32>)) {
  return
}

// CHECK:      @at_one_size: differs in result 0
// CHECK-NEXT:   input:  %x = tensor<100xf32>
func.func @at_one_size(%x: tensor<?xf32>) -> i1 {
  %c0 = arith.constant 0 : index
  %c100 = arith.constant 100 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %is_short = arith.cmpi WRONG(ult, ule), %n, %c100 : index
  return %is_short : i1
}

// CHECK: @with_token: differs in result 1
// CHECK:   replay: {{.*}} --entry with_token --arg '1 : i8'
func.func @with_token(%t: !stablehlo.token, %x: i8) -> (!stablehlo.token, i8) {
  %y = WRONG(arith.addi, arith.subi) %x, %x : i8
  return %t, %y : !stablehlo.token, i8
}

// CHECK-NEXT: @changed_kernel: not compared: there are no semantics for 'tt.func'
tt.func public @changed_kernel(%x: i32) -> i32 {
  %y = WRONG(arith.addi, arith.subi) %x, %x : i32
  tt.return %y : i32
}

// CHECK-NOT: @same_kernel
tt.func public @same_kernel(%x: i32) -> i32 {
  tt.return %x : i32
}
