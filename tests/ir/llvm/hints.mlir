// RUN: round-trip %s > /dev/null
// RUN: pleat run %s | FileCheck %s --check-prefix=RESULT
// RUN: pleat fold %s | FileCheck %s
// RESULT: 3 : i32

#function = #llvm.di_subprogram<name = "main">
#variable = #llvm.di_local_variable<scope = #function, name = "x">
#label = #llvm.di_label<scope = #function, name = "done">
#scope = #llvm.alias_scope<id = "own", domain = #llvm.alias_scope_domain<id = "all">>

llvm.mlir.global internal thread_local @count(3 : i32) : i32

// CHECK: llvm.intr.threadlocal.address
// CHECK: llvm.intr.launder.invariant.group
// CHECK: llvm.intr.dbg.declare #variable = %laundered : !llvm.ptr
// CHECK: llvm.intr.experimental.noalias.scope.decl #scope
// CHECK: llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_stack_value]> = %x : i32
// CHECK: llvm.intr.dbg.label #label
llvm.func @main() -> i32 {
  %global = llvm.mlir.addressof @count : !llvm.ptr
  %own = "llvm.intr.threadlocal.address"(%global) : (!llvm.ptr) -> !llvm.ptr
  %laundered = llvm.intr.launder.invariant.group %own : !llvm.ptr
  llvm.intr.dbg.declare #variable = %laundered : !llvm.ptr
  llvm.intr.experimental.noalias.scope.decl #scope
  %x = llvm.load %laundered : !llvm.ptr -> i32
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_stack_value]> = %x : i32
  llvm.intr.dbg.label #label
  %likely = llvm.intr.expect.with.probability %x, %x, 9.000000e-01 : i32
  llvm.return %likely : i32
}
