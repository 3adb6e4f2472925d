/* The parts of kernels that ops of several families have in common. */
#include "ops/dialects/stablehlo/stablehlo.h"

Domain domain_of(const Type *type)
{
    type = type_scalar(type);
    switch (type->kind) {
    case TYPE_INTEGER:
        if (type->signedness == UNSIGNED)
            return UNSIGNED_INTEGERS;
        return type_is_signless(type, 1) ? BOOLEANS : SIGNED_INTEGERS;
    case TYPE_INDEX:
        return SIGNED_INTEGERS;
    case TYPE_FLOAT:
        return FLOATS;
    case TYPE_COMPLEX:
        return type->element->kind == TYPE_FLOAT ? COMPLEXES : OPAQUES;
    default:
        return OPAQUES;
    }
}

bool is_integral(const Type *type)
{
    return type_scalar(type)->kind == TYPE_INTEGER || type_scalar(type)->kind == TYPE_INDEX;
}

Integers axes_outside(Context *context, Axes set, size_t rank)
{
    IntegerList axes = {0};
    for (size_t axis = 0; axis < rank; axis++)
        if (!has_axis(set, axis))
            LIST_PUSH(&context->scratch, &axes, (int64_t)axis);
    return LIST_AS(Integers, axes);
}

Integers axes_joined(Context *context, Integers first, Integers second)
{
    size_t count = first.count + second.count;
    int64_t *axes = SCRATCH(context, int64_t, count);
    for (size_t i = 0; i < count; i++)
        axes[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    return (Integers){axes, count};
}

int64_t wrapped_axis(const Op *op, const char *name, size_t operand)
{
    int64_t axis = op_number(op, name);
    return axis < 0 ? axis + (int64_t)operand_rank(op, operand) : axis;
}

/* Kernels. */

void return_checked(const Eval *eval, Array *array)
{
    if (array->element != op_type(eval->op)->element)
        unsupported(eval, "cannot give values of the type '%s'", type_text(op_type(eval->op)));
    demand_type(eval, array, op_type(eval->op));
    eval_return(eval, array);
}

void demand_plain_arrays(const Eval *eval)
{
    for (size_t i = 0; i < op_value_count(eval->op); i++) {
        const Type *type = op_value_type(eval->op, i);
        if (domain_of(type) == OPAQUES && !type_scalar(type)->quantization)
            unsupported(eval, "has no semantics in Pleat for '%s'", type_text(type));
    }
    for (size_t i = 0; i < eval->op->operand_count; i++)
        eval_array_at(eval, i);
}

Fact eval_scalar_at(const Eval *eval, size_t operand)
{
    const Array *array = eval_array_at(eval, operand);
    DEMAND(eval, array->rank == 0, "needs a tensor of rank 0 as operand #%zu", operand);
    return array_get(eval->context, array, array->offset);
}

void eval_tensor_op(Eval *eval)
{
    const Op *op = eval->op;
    const TensorOp *row = op->info->def.data;
    demand_plain_arrays(eval);
    int64_t most = 0;
    for (size_t i = 0; i < op->result_count; i++)
        most = larger(most, extents_product(result_extents(eval, i)));
    eval_spend(eval, most / 64);
    if (most > 0)
        row->kernel(eval);
    for (size_t i = 0; most == 0 && i < op->result_count; i++)
        eval->results[i] = fact_array(new_result(eval, i));
}
