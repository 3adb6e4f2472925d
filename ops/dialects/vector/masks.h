/* Masks, and what `vector.mask` needs of the ops that may stand inside it. */
#pragma once

#include "ops/common/identities.h"
#include "ops/common/prelude.h"

/* The `data` of such an op's row. */
typedef struct Maskable {
    const Type *(*mask_type)(Context *context, const Op *op);
    /* The operand that is the result, or each lane of it, when no lane is enabled. */
    const char *fallback;
    bool takes_passthru;
} Maskable;

/* For kernels. The operands of a `vector.mask` follow those of the op inside it. NULL if there is
 * no such operand. */
typedef enum OuterOperand { OUTER_MASK, OUTER_PASSTHRU } OuterOperand;
Array *outer_operand(const Eval *eval, OuterOperand operand);
/* The op's own `mask` and the outer one together. NULL if that enables every lane. */
Array *eval_mask(const Eval *eval);
/* Whether it is one `false`, repeated. The mask may be NULL. */
bool mask_is_off(const Eval *eval, const Array *mask);
/* Poison is undefined behaviour here. */
bool lane_is_on(const Eval *eval, const Array *mask, int64_t lane);
Array *select_lanes(const Eval *eval, Array *mask, Array *on, Array *off);

/* For folds: whether a mask has this bit in every lane. The mask may be NULL, for all ones. */
bool mask_known_to_be(const Eval *eval, const Value *mask, bool bit);
/* What holds of every lane of a mask at some leading indices, going by the op that made it. */
Fact known_mask_part(const Eval *eval, const Value *mask, MixedList position);
/* For rules: a count of the leading lanes along an axis, past which the mask enables none. It is
 * at most `lanes`, and may be negative. The mask may be NULL, and is not scalable. */
Extent enabled_lanes(Rule *rule, const Value *mask, size_t axis, Extent lanes);
/* The op's own mask, or else that of the `vector.mask` around it. NULL if there is neither. */
const Value *mask_of(const Op *op);
/* What `fallback` stands for as the op's result. It may be NULL. */
Folded fold_to_fallback(const Eval *eval, Value *fallback);
/* For rewrites: removes an op without results if its `mask` enables no lane. */
bool drop_if_masked_off(Rewriter *rewriter, Op *op);

/* The i1 vector with a vector's shape. */
const Type *mask_type_for(Context *context, const Type *vector);
/* A `mask_type` for an op with one lane of mask for each of its result. */
const Type *result_mask_type(Context *context, const Op *op);
