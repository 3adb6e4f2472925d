/* Calls an op's hooks in the right order. This is the one definition of "evaluate this op" that
 * the solver, the executor and the rewriter share. */
#pragma once

#include "ops/eval/eval.h"

/* Every operand is a constant. Sets the results, or fails. `def` is the op's row, or that of a step
 * of its flow. */
void evaluate(Eval *eval, const OpDef *def, size_t operand_count, size_t result_count);

/* A scalar step. False on undefined behaviour; no constant if the result is not portable. */
bool evaluate_scalar(const Host *host, const Op *op, const Scalar *scalar, const Fact *operands,
                     Fact *result);

/* What laws and ranges say of a scalar step whose operands are not all constants. */
Consequence reason_about_scalar(const Host *host, const Op *op, const Scalar *scalar,
                                const Fact *operands, bool are_same);

INLINE Fact infer_scalar(const Host *host, const Op *op, const Scalar *scalar, const Fact *operands,
                         bool are_same)
{
    return reason_about_scalar(host, op, scalar, operands, are_same).fact;
}

/* Some operands are unknown, or the kernel declined. Sets the results from `infer`, and the first
 * `result_count` of them from the shape rule. */
void infer(Eval *eval, const OpDef *def, size_t result_count);

/* A result's laws and `fold`. The fact is the better of theirs and what `infer` has set. */
Folded fold_result(Eval *eval, size_t result);
/* Adds the same to what the laws have said. */
void fold_by_hook(Eval *eval, size_t result, Folded *folded);

/* Whether a kernel may be called at compile time, given constants that are not buffers. */
bool may_fold(const Op *op, const OpDef *def);

/* `evaluate` at compile time, where the result must not be far larger than the operands. On failure
 * the results are unknown. */
Status try_evaluate(Eval *eval, const OpDef *def, size_t operand_count, size_t result_count);

/* Whether its dialect computes it on quantized values, of which its scalar meaning says nothing. */
bool computes_quantized(const Op *op);

/* Whether each element of a result comes from the same position of the operands, where an axis of
 * extent 1 may be stretched. */
bool maps_elements(const OpDef *def);

/* What SPREADS_ERRORS does. True if it has set the results. */
bool spread_errors(Eval *eval, size_t operand_count, size_t result_count);

/* Whether running the op, its regions aside, changes nothing but its results. */
bool has_no_effect(const Op *op, const OpDef *def);
