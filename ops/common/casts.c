#include "ops/common/casts.h"

#include "ops/common/layout.h"

static bool has_same_contents(const Type *a, const Type *b)
{
    return a->kind == b->kind && a->element == b->element && attr_equal(a->space, b->space);
}

static bool layouts_are(bool (*related)(int64_t, int64_t), const Type *a, const Type *b)
{
    Layout left;
    Layout right;
    if (attr_equal(a->layout, b->layout))
        return true;
    if (!layout_of(a, &left) || !layout_of(b, &right))
        return false;
    return related(left.offset, right.offset) &&
           sizes_are(related, layout_strides(&left), layout_strides(&right));
}

bool type_refines(const Type *a, const Type *b)
{
    if (!has_same_contents(a, b) || !attr_equal(a->encoding, b->encoding))
        return false;
    return b->rank == UNRANKED ||
           (a->rank == b->rank && sizes_are(size_refines, type_extents(a), type_extents(b)) &&
            layouts_are(size_refines, a, b));
}

bool can_cast(const Type *from, const Type *to)
{
    if (!has_same_contents(from, to) || !type_shapes_compatible(from, to))
        return false;
    if (from->rank == UNRANKED || to->rank == UNRANKED)
        return from->kind == TYPE_TENSOR || from->rank != to->rank;
    return layouts_are(size_may_equal, from, to);
}

static Value *cast_source(const Value *value)
{
    const Op *op = value_definition(value);
    return op && op_has(op, CASTS) ? op->operands[0] : NULL;
}

Value *uncast(Value *value)
{
    for (int steps = 0; steps < LONGEST_CHAIN; steps++) {
        Value *source = cast_source(value);
        if (!source || !type_refines(source->type, value->type))
            break;
        value = source;
    }
    return value;
}

bool change_operand(Op *op, size_t operand, Value *value)
{
    if (!value || value == op->operands[operand])
        return false;
    set_operand(op, operand, value);
    return true;
}

bool skip_casts(Op *op, const char *name)
{
    size_t operand = (size_t)(op_group(op, name).items - op->operands);
    return change_operand(op, operand, uncast(op->operands[operand]));
}

void verify_cast(Verify *verify, const Op *op)
{
    REQUIRE(verify, can_cast(op->operands[0]->type, op_type(op)), "cannot cast '%s' to '%s'",
            type_text(op->operands[0]->type), type_text(op_type(op)));
}

void eval_cast(Eval *eval)
{
    if (!passes_poison(eval))
        return_as_typed(eval, eval_array_at(eval, 0));
}

Folded fold_chain(Eval *eval, UNUSED size_t result)
{
    const Op *op = eval->op;
    for (int steps = 0; steps < LONGEST_CHAIN && op && op->info == eval->op->info; steps++) {
        if (op->operands[0]->type == op_type(eval->op))
            return forward(op->operands[0]);
        op = value_definition(op->operands[0]);
    }
    return unchanged();
}

bool skip_like_op(UNUSED Rewriter *rewriter, Op *op)
{
    const Op *earlier = value_definition(op->operands[0]);
    return earlier && earlier->info == op->info && change_operand(op, 0, earlier->operands[0]);
}

/* No op can take an element of an unranked tensor. */
bool trace_cast_element(Eval *eval, Trace *trace)
{
    return type_is_ranked(eval->op->operands[0]->type) && trace_to_first_operand(eval, trace);
}

/* The type in the middle stays if it asserts something that neither end does. */
bool merge_casts(UNUSED Rewriter *rewriter, Op *op)
{
    const Type *middle = op->operands[0]->type;
    Value *source = cast_source(op->operands[0]);
    return source && can_cast(source->type, op_type(op)) &&
           (type_refines(source->type, middle) || type_refines(op_type(op), middle)) &&
           change_operand(op, 0, source);
}

void eval_passed_on(Eval *eval)
{
    for (size_t i = 0; i < eval->op->result_count; i++)
        eval->results[i] = eval->operands[i];
}

Folded fold_to_operand(Eval *eval, UNUSED size_t result)
{
    return forward(eval->op->operands[0]);
}
