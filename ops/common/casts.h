/* Casts of tensors and memrefs, and how other ops see through them. */
#pragma once

#include "ops/common/elements.h"

/* How far back a fold looks. In a graph region, a chain of ops may be a ring. */
enum { LONGEST_CHAIN = 16 };

/* Whether `a` says all that `b` does of rank, extents and layout, and agrees on the rest. */
bool type_refines(const Type *a, const Type *b);
/* Whether `tensor.cast` or `memref.cast` may go from one to the other. */
bool can_cast(const Type *from, const Type *to);
/* The value before any casts that only lose information. */
Value *uncast(Value *value);

/* For rewrites. Each returns whether it changed the op. */

/* Does nothing if the value is NULL, or is that operand already. */
bool change_operand(Op *op, size_t operand, Value *value);
/* Makes the named operand what it was before such casts. */
bool skip_casts(Op *op, const char *name);

/* `rewrite`: the op takes the operand of an op like it that defines its own. */
bool skip_like_op(Rewriter *rewriter, Op *op);
/* Forwards what a chain of ops like this one started from, if that has the result's type. */
Folded fold_chain(Eval *eval, size_t result);

#define CAST_SCHEMA(container)                                       \
    .operands = "source: " container, .results = "dest: " container, \
    .format = "$source attrs : type($source) to type($dest)"

#define CAST_HOOKS                                                       \
    .eval = eval_cast, .infer = infer_same_elements, .fold = fold_chain, \
    .shape = like_first_operand, .trace_element = trace_cast_element, .rewrite = merge_casts

void verify_cast(Verify *verify, const Op *op);
void eval_cast(Eval *eval);
bool trace_cast_element(Eval *eval, Trace *trace);
bool merge_casts(Rewriter *rewriter, Op *op);

/* `eval`: the op's results are its operands. */
void eval_passed_on(Eval *eval);
/* `fold`: the result is the first operand, if their types are the same. */
Folded fold_to_operand(Eval *eval, size_t result);
