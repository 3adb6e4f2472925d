/* Applies a function of scalars to each element of vectors and tensors. Scalar operands are
 * repeated, and splats give a splat. */
#pragma once

#include "ops/eval/eval.h"
#include "ops/scalar/loops.h"

/* The meaning of an op whose row has one, with the op's flags and types. */
Scalar op_scalar(const Op *op);

/* Whether it only applies its meaning or its `element` hook. A kernel on scalars does more than
 * that, and one on tensors does not. */
INLINE bool is_meaning_alone(const Op *op)
{
    const OpDef *def = &op->info->def;
    return (def->meaning || def->choose_meaning || def->element) &&
           (!def->eval || type_is_shaped(op_type(op))) && op->operand_count > 0;
}

/* The operands are constants: scalars, or arrays of equal extents. */
Fact map_scalar(const Eval *eval, const Scalar *scalar, const Fact *operands);

/* The same for the op's own operands, one of which may be overwritten with the result. */
Fact map_operands(const Eval *eval, const Scalar *scalar);

/* Applies a loop to arrays of equal extents. NULL if they are empty or hold poison, or if the loop
 * fails. With `may_overwrite`, they are the op's own operands and it has no other use for them. */
Array *map_loop(const Eval *eval, const ElementLoop *loop, Array *const *operands,
                bool may_overwrite);

/* The same for the `element` hook of the op being evaluated. Sets the results. */
void map_element_hook(Eval *eval);

/* Whether an ELEMENTWISE op gives a tensor whose very extents are poison, as those of a poison
 * tensor without a static shape are. */
bool has_poison_extents(const Eval *eval);

/* What the laws say of one result that is this meaning of the op's operands. */
Folded fold_by_laws(Eval *eval, const Scalar *scalar, size_t result);
/* All that laws and ranges say of such a result, element by element. */
Fact infer_meaning(Eval *eval, const Scalar *scalar, size_t result);
