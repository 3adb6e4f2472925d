#include "ops/dialects/vector/masks.h"

Array *outer_operand(const Eval *eval, OuterOperand operand)
{
    const Op *parent = op_parent(eval->op);
    if (!op_is(parent, "vector.mask") || operand >= parent->operand_count)
        return NULL;
    return eval_array_at(eval, eval->op->operand_count + operand);
}

Array *eval_mask(const Eval *eval)
{
    Array *mask = outer_operand(eval, OUTER_MASK);
    if (op_operand(eval->op, "mask")) {
        Array *own = eval_array(eval, "mask");
        mask = mask ? select_lanes(eval, mask, own, mask) : own;
    }
    bool is_full =
        mask && array_is_uniform(mask) && fact_is_word(array_nth(eval->context, mask, 0), 1);
    return is_full ? NULL : mask;
}

const Value *mask_of(const Op *op)
{
    const Op *parent = op_parent(op);
    return op_operand(op, "mask") ?: op_is(parent, "vector.mask") ? parent->operands[0] : NULL;
}

bool mask_is_off(const Eval *eval, const Array *mask)
{
    return mask && array_is_splat(mask) && fact_is_word(array_nth(eval->context, mask, 0), 0);
}

bool lane_is_on(const Eval *eval, const Array *mask, int64_t lane)
{
    Fact bit = mask ? array_nth(eval->context, mask, lane) : fact_word(1);
    DEMAND(eval, bit.kind == FACT_WORD, "is given poison in lane %lld of its mask",
           (long long)lane);
    return bit.word;
}

Array *select_lanes(const Eval *eval, Array *mask, Array *on, Array *off)
{
    Scalar select = {MEANS_select, .from = on->element, .to = on->element};
    return map_scalar(eval, &select, (Fact[]){fact_array(mask), fact_array(on), fact_array(off)})
        .array;
}

bool mask_known_to_be(const Eval *eval, const Value *mask, bool bit)
{
    if (!mask)
        return bit;
    Fact fact = known(eval, mask);
    if (fact.kind == FACT_ARRAY && array_is_uniform(fact.array))
        return fact_is_word(array_nth(eval->context, fact.array, 0), bit);
    return known_to_be(eval, mask, bit);
}

Folded fold_to_fallback(const Eval *eval, Value *fallback)
{
    if (!fallback || fallback->type == op_type(eval->op))
        return forward(fallback);
    bool is_lane = fallback->type == op_type(eval->op)->element;
    return is_lane ? fold_to_uniform(eval, known(eval, fallback)) : unchanged();
}

bool drop_if_masked_off(Rewriter *rewriter, Op *op)
{
    return op->result_count == 0 &&
           mask_known_to_be(rewriter->eval, op_operand(op, "mask"), false) &&
           replace_op(rewriter, op, (Values){0});
}

const Type *mask_type_for(Context *context, const Type *vector)
{
    return type_with_element(context, vector, type_bool(context));
}

const Type *result_mask_type(Context *context, const Op *op)
{
    return mask_type_for(context, op_type(op));
}
