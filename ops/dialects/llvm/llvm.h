/* What the files of the llvm dialect share. */
#pragma once

#include "ops/common/prelude.h"
#include "ops/dialects/llvm/memory.h"
#include "ops/eval/convention.h"

extern const OpDef llvm_arithmetic_rows[], llvm_intrinsic_rows[], llvm_value_rows[],
    llvm_member_rows[], llvm_vector_rows[], llvm_pointer_rows[], llvm_stack_rows[],
    llvm_access_rows[], llvm_global_rows[], llvm_function_rows[], llvm_branch_rows[],
    llvm_hint_rows[];

extern const Convention llvm_convention;

/* Signatures call these by the last part of their names. */
extern const Enum llvm_fastmath, llvm_linkage, llvm_visibility, llvm_unnamed_addr, llvm_cconv;

#define FAST_MATH_FLAGS "fastmathFlags?0: fastmath"
#define ALIAS_ATTRIBUTES \
    "access_groups?: list, alias_scopes?: list, noalias_scopes?: list, tbaa?: list"
#define ENTRY_ATTRIBUTES "arg_attrs?: dictionary_list, res_attrs?: dictionary_list"
#define WITH_FAST_MATH .attributes = FAST_MATH_FLAGS, .enums = ENUMS(&llvm_fastmath)

/* `@keyword($name)`: a case of an enumeration, which is left out if it is the first. */
extern const CustomDirective keyword_directive;
/* `@bundles($bundled, $op_bundle_sizes, $op_bundle_tags)`: `["tag"(%a : i32)]`, or nothing. */
extern const CustomDirective bundles_directive;
/* For an op whose group `bundled` has the operands of its bundles. */
void verify_bundles(Verify *verify, const Op *op);

/* The value of a constant's attribute as that type. */
Fact constant_value(const Eval *eval, const Type *type, const Attr *value);
/* Its elements, if it is a string or has some that can be read. Otherwise NULL. */
const Array *constant_elements(Context *context, const Attr *value);
/* Zero or poison throughout. Poison has members too, as the executor is slow on bare poison. */
Fact uniform_value(const Eval *eval, const Type *type, bool is_poison);
/* Scratch room for the members of a struct or an array, and the value that has them. */
Fact *new_members(const Eval *eval, const Type *type);
Fact tuple_of(const Eval *eval, const Type *type, const Fact *members);
/* The memory of an `llvm.mlir.global`. */
Array *global_bytes(const Eval *eval, const Op *global);
/* For a step that changes nothing, but whose op must stay. */
void eval_hint(Eval *eval);

/* A result of a meaning whose operands and result have one type. */
INLINE Fact apply_meaning(const Eval *eval, Meaning meaning, const Type *type, Fact a, Fact b)
{
    return scalar_result(eval->context, &(Scalar){meaning, .from = type, .to = type}, a, b);
}

/* A lane of an operand, which is a vector or poison. */
Fact lane_of(const Eval *eval, size_t operand, int64_t n);
int64_t lane_count(const Eval *eval, const Type *vector);
/* Room for the op's result, which is a vector. */
Array *new_lanes(const Eval *eval);

/* The operands of an `llvm.call`, without the pointer to its callee and without its bundles. */
Values call_arguments(const Op *call);

/* The bytes that an `llvm.getelementptr` adds to a pointer. False if that is not a constant. */
bool known_gep_offset(const Rewriter *rewriter, const DataLayout *layout, const Op *op,
                      int64_t *bytes);
/* Forwards what is stored in allocas that do not escape to where it is loaded. */
bool promote_allocas(Rewriter *rewriter, Region *body);
/* Whether nothing can reach the memory of an alloca once the op has run again. */
bool address_stays_private(Context *context, const Op *alloca);
bool is_lifetime_marker(const Op *op);
/* The `emit` hook of a call. It declines all but `memrefCopy` on virtual allocas. */
void emit_runner_copy(Emitter *emitter);
