/* How bytecode stores the properties of the ops whose rows do not say, or that have no row. */
#include "ops/dialects/llvm/encoding.h"

#define ALIASES "access_groups? alias_scopes? "
#define BUNDLES "op_bundle_sizes op_bundle_tags? "

static const PropertyLayout layouts[] = {
    {"llvm.add llvm.sub llvm.mul llvm.shl llvm.trunc", "overflowFlags#"},
    {"llvm.getelementptr", "elem_type rawConstantIndices noWrapFlags#"},
    {"llvm.call",
     "CConv? TailCallKind? " ALIASES "always_inline? arg_attrs? callee? convergent? fastmathFlags? "
     "inline_hint? memory_effects? no_inline? no_unwind? noalias_scopes? " BUNDLES
     "res_attrs? tbaa? var_callee_type? will_return?"},
    {"llvm.mlir.global",
     "addr_space? alignment? comdat? constant? dbg_exprs? dso_local? externally_initialized? "
     "global_type linkage section? sym_name target_specific_attrs? thread_local_? unnamed_addr? "
     "value? visibility_?"},
    {"llvm.intr.assume", BUNDLES},

    {"llvm.call_intrinsic", "arg_attrs? fastmathFlags? intrin " BUNDLES "res_attrs?",
     .group_count = 2},
    {"llvm.invoke",
     "CConv? arg_attrs? branch_weights? callee? " BUNDLES "res_attrs? var_callee_type?",
     .group_count = 4},
    {"llvm.landingpad", "cleanup?"},
    {"llvm.inline_asm", "asm_dialect? asm_string constraints has_side_effects? is_align_stack? "
                        "operand_attrs? tail_call_kind?"},
    {"llvm.indirectbr", "indbr_operand_segments"},
    {"llvm.blockaddress", "block_addr"},
    {"llvm.blocktag", "tag"},
    {"llvm.comdat", "sym_name"},
    {"llvm.comdat_selector", "comdat sym_name"},
    {"llvm.dso_local_equivalent", "function_name"},
    {"llvm.linker_options", "options"},
    {"llvm.mlir.alias",
     "alias_type dso_local? linkage sym_name thread_local_? unnamed_addr? visibility_?"},
    {"llvm.mlir.ifunc", "address_space? dso_local? i_func_type linkage resolver resolver_type "
                        "sym_name unnamed_addr? visibility_?"},
    {"llvm.mlir.global_ctors", "ctors data priorities"},
    {"llvm.mlir.global_dtors", "data dtors priorities"},

    {"llvm.intr.frexp llvm.intr.ldexp llvm.intr.sincos", "fastmathFlags?"},
    {"llvm.intr.memcpy.inline llvm.intr.memset.inline",
     ALIASES "arg_attrs? isVolatile len noalias_scopes? res_attrs? tbaa?"},
    {"llvm.intr.invariant.start llvm.intr.invariant.end", "size"},
    {"llvm.intr.ubsantrap", "failureKind"},
    {"llvm.intr.vector.extract llvm.intr.vector.insert", "pos"},
    {"llvm.intr.matrix.column.major.load llvm.intr.matrix.column.major.store",
     "columns isVolatile rows"},
    {"llvm.intr.matrix.multiply", "lhs_columns lhs_rows rhs_columns"},
    {"llvm.intr.matrix.transpose", "columns rows"},
    {"llvm.intr.experimental.constrained.fpext", "fpExceptionBehavior"},
    {"llvm.intr.experimental.constrained.sitofp llvm.intr.experimental.constrained.uitofp",
     "fpExceptionBehavior roundingmode"},
    {0},
};

const DialectEncoding llvm_encoding = {"llvm", .attr = stream_llvm_metadata, .layouts = layouts};
