#include "ops/linalg/unstructured.h"

#include "ops/transfer.h"

bool trace_to_second_operand(Eval *eval, Trace *trace)
{
    return trace_to_axis(trace, eval->op->operands[DESTINATION], trace->axis);
}

/* A constant that has the destination's extents, if they are known. */
static Fact blank_destination(const Eval *eval)
{
    const Value *destination = eval->op->operands[DESTINATION];
    int64_t sizes[MAX_RANK];
    Integers extents = {sizes, (size_t)destination->type->rank};
    for (size_t axis = 0; axis < extents.count; axis++)
        sizes[axis] = known_static_extent(eval, destination, axis);
    if (count_dynamic(extents) > 0 || destination->type->element->size == 0)
        return UNKNOWN;
    return fact_array(array_splat(eval->context, destination->type->element, extents, POISON));
}

void infer_overwritten(Eval *eval)
{
    const Op *op = eval->op;
    /* Given a constant destination, the kernel has had its turn already. */
    for (size_t i = 0; i < op->operand_count; i++)
        if (fact_is_constant(eval->operands[i]) == (i == DESTINATION))
            return;
    if (op->result_count == 0 || op->operands[INPUT]->type->kind == TYPE_MEMREF)
        return;
    Fact *operands = COPY_ARRAY(&eval->context->scratch, eval->operands, op->operand_count);
    operands[DESTINATION] = blank_destination(eval);
    Eval trial = {eval->context, eval->host, op, operands, eval->results, 0};
    if (fact_is_constant(operands[DESTINATION]))
        try_evaluate(&trial, &op->info->def, op->operand_count, op->result_count);
}

bool extents_agree(Integers a, Integers b)
{
    Type left = {.kind = TYPE_TENSOR, .rank = (int)a.count, .extents = a.items};
    Type right = {.kind = TYPE_TENSOR, .rank = (int)b.count, .extents = b.items};
    return type_shapes_compatible(&left, &right);
}

const char *sizes_text(Context *context, Integers sizes)
{
    Text text = text_in(&context->scratch);
    put_sizes(&text, sizes);
    return text_string(&text).bytes;
}

const Type *shared_element(const Eval *eval)
{
    const Type *from = eval->op->operands[INPUT]->type->element;
    const Type *to = eval->op->operands[DESTINATION]->type->element;
    if (from != to)
        unsupported(eval, "has no meaning from '%s' to '%s'", type_text(from), type_text(to));
    return from;
}

const Type *shared_float_element(const Eval *eval)
{
    const Type *element = shared_element(eval);
    if (element->kind != TYPE_FLOAT)
        unsupported(eval, "has no meaning on '%s'", type_text(element));
    return element;
}

Array *map_floats(const Eval *eval, Meaning meaning, Fact a, Fact b)
{
    const Type *element = shared_float_element(eval);
    return map_scalar(eval, &(Scalar){meaning, .from = element, .to = element}, (Fact[]){a, b})
        .array;
}
