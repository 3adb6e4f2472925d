#file = #llvm.di_file<"sum.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file,
                              isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, dwarfAddressSpace = 3>
#function = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, name = "main",
    subprogramFlags = "Definition|Optimized", type = #llvm.di_subroutine_type<types = #int, #pointer>>
#variable = #llvm.di_local_variable<scope = #function, name = "sum", line = 4, type = #int>
#domain = #llvm.alias_scope_domain<id = "all">
#first = #llvm.alias_scope<id = distinct[2]<>, domain = #domain>
#second = #llvm.alias_scope<id = distinct[3]<>, domain = #domain>

llvm.mlir.global internal constant @table(dense<[3, 4]> : tensor<2xi32>) : !llvm.array<2 x i32>

llvm.func @twice(%x: i32) -> i32 {
  %sum = llvm.add %x, %x overflow<nsw, nuw> : i32
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_plus_uconst(4), DW_OP_stack_value]> = %sum : i32
  llvm.return %sum : i32
}

llvm.func @main() -> i32 {
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %last = llvm.getelementptr inbounds|nuw %table[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i32>
  %x = llvm.load %last {alias_scopes = [#first], noalias_scopes = [#second]} : !llvm.ptr -> i32
  llvm.br ^end {loop_annotation = #llvm.loop_annotation<mustProgress = true>}
^end:
  %plain = llvm.mul %x, %x : i32
  llvm.return %plain : i32
}

llvm.func @calls(%x: i32) -> i32 {
  %y = llvm.call tail @twice(%x) : (i32) -> i32
  %z = llvm.call_intrinsic "llvm.own"(%y) : (i32) -> i32
  llvm.return %z : i32
}
