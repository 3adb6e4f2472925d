#include "ops/shaped/elements.h"

static bool knows_elements(Fact fact)
{
    return fact.kind == FACT_ARRAY || (fact.kind == FACT_PARTIAL && fact.partial->element_count);
}

/* The result's extents, if they are all known and few enough to track each element. */
static bool is_small(const Eval *eval, Fact shape, Integers *extents)
{
    const Type *type = op_type(eval->op);
    int rank = fact_rank(type, shape);
    if (rank == UNRANKED)
        return false;
    int64_t *items = SCRATCH(eval->context, int64_t, rank);
    for (int axis = 0; axis < rank; axis++)
        items[axis] = fact_static_extent(eval->context, type, shape, (size_t)axis);
    *extents = (Integers){items, (size_t)rank};
    return extents_product(*extents) <= MAX_TRACKED_ELEMENTS;
}

static void return_elements(Eval *eval, Fact shape, size_t count, const Fact *elements)
{
    const Type *type = op_type(eval->op);
    int rank = fact_rank(type, shape);
    if (rank == UNRANKED)
        return;
    Fact *extents = SCRATCH(eval->context, Fact, rank);
    for (int axis = 0; axis < rank; axis++)
        extents[axis] = fact_extent(eval->context, type, shape, (size_t)axis);
    eval->results[0] =
        fact_shaped(eval->context, (size_t)rank, extents, type->element, count, elements);
}

void infer_reshaped(Eval *eval, Fact shape)
{
    Fact source = eval->operands[0];
    eval->results[0] = shape;
    if (op_type(eval->op)->kind != TYPE_TENSOR || !knows_elements(source))
        return;
    Fact elements[MAX_TRACKED_ELEMENTS];
    Integers extents;
    size_t count = 1;
    elements[0] = fact_every_element(eval->context, source);
    if (!fact_is_constant(elements[0]) && is_small(eval, shape, &extents)) {
        count = (size_t)extents_product(extents);
        for (size_t i = 0; i < count; i++)
            elements[i] = fact_element(eval->context, source, (int64_t)i);
    }
    return_elements(eval, shape, count, elements);
}

void infer_same_elements(Eval *eval)
{
    infer_reshaped(eval, infer_extents(eval, 0));
}

static Fact traced_element(Eval *eval, Integers position, Fact otherwise)
{
    Trace trace = {.value = op_result(eval->op, 0),
                   .position = mixed_list(eval->context, (Values){0}, position)};
    if (!eval->op->info->def.trace_element(eval, &trace))
        return otherwise;
    if (trace.position.count == 0)
        return fact_every_element(eval->context, known(eval, trace.value));
    return fold_traced_element(eval, trace).fact;
}

void infer_traced_elements(Eval *eval)
{
    Context *context = eval->context;
    Fact common = UNREACHED;
    bool knows_any = false;
    for (size_t i = 0; i < eval->op->operand_count; i++) {
        if (eval->op->operands[i]->type->kind != TYPE_TENSOR)
            continue;
        knows_any |= knows_elements(eval->operands[i]);
        common = fact_join(context, common, fact_every_element(context, eval->operands[i]));
    }
    if (!knows_any)
        return;
    Fact shape = infer_extents(eval, 0);
    Integers extents;
    if (!is_small(eval, shape, &extents)) {
        return_elements(eval, shape, 1, &common);
        return;
    }
    Fact elements[MAX_TRACKED_ELEMENTS];
    EACH_POSITION (cursor, extents)
        elements[cursor.count] =
            traced_element(eval, (Integers){cursor.position, extents.count}, common);
    return_elements(eval, shape, (size_t)extents_product(extents), elements);
}
