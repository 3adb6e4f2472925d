#include "ops/dialects/stablehlo/operation.h"

#include "attrs/lattice/range.h"

Meaning operation_meaning(const Op *op)
{
    const Operation *operation = operation_of(op);
    if (domain_of(op_type(op)) == OPAQUES || is_scale(op_type(op)))
        return NO_MEANING;
    return operation->choose ? operation->choose(op)
                             : operation->meanings[domain_of(op->operands[0]->type)];
}

/* By way of f64, so that a result that is not positive becomes NaN. */
static Fact compute_on_scales(const Eval *eval, Meaning meaning, const Fact *operands)
{
    Context *context = eval->context;
    const Type *scale = op_type(eval->op)->element;
    const Type *wide = type_float(context, "f64");
    Fact a = convert_element(context, scale, wide, operands[0]);
    Fact b = convert_element(context, scale, wide, operands[eval->op->operand_count - 1]);
    return convert_element(context, wide, scale,
                           compute_scalar(context, meaning, wide, wide, a, b));
}

void compute_operation(Eval *eval, const Fact *operands, Fact *results)
{
    const Operation *operation = operation_of(eval->op);
    const Type *type = operand_element(eval->op, 0);
    if (is_scale(op_type(eval->op)) && operation->meanings[FLOATS])
        results[0] = compute_on_scales(eval, operation->meanings[FLOATS], operands);
    else if (operation->compute)
        results[0] = operation->compute(eval, type, operands);
    else
        results[0] = complex_apply(eval->context, operation->on_complexes, type, operands);
}

static Scalar operation_scalar(const Op *op)
{
    return (Scalar){operation_meaning(op), .from = operand_element(op, 0),
                    .to = op_type(op)->element};
}

Array *map_dense(const Eval *eval, DenseLoop *dense, const Type *result, Array *const *operands,
                 size_t count)
{
    ElementLoop loop = {
        {.from = operands[0]->element, .to = result}, (uint8_t)count, .dense = dense};
    return dense && !eval->context->observer ? map_loop(eval, &loop, operands, false) : NULL;
}

/* NULL if the elements must be computed one by one, as is quickest for splats. */
static Array *compute_arrays(const Eval *eval)
{
    const Operation *operation = operation_of(eval->op);
    size_t count = eval->op->operand_count;
    Array *operands[] = {operand_array(eval, 0), operand_array(eval, count - 1)};
    const Type *type = operands[0]->element;
    demand_same_extents(eval, operands[0], operands[1]);
    if (eval->context->observer || (array_is_splat(operands[0]) && array_is_splat(operands[1])))
        return NULL;
    if (operation->compute_arrays)
        return operation->compute_arrays(eval, operands);
    if (operation->compute || type->kind != TYPE_COMPLEX)
        return NULL;
    return map_dense(eval, complex_dense_loop(operation->on_complexes, type->element),
                     op_type(eval->op)->element, operands, count);
}

void eval_operation(Eval *eval)
{
    demand_plain_arrays(eval);
    Scalar scalar = operation_scalar(eval->op);
    Array *result = scalar.meaning ? map_operands(eval, &scalar).array : compute_arrays(eval);
    if (result)
        eval_return(eval, result);
    else
        map_element_hook(eval);
    demand_type(eval, eval->results[0].array, op_type(eval->op));
}

/* Whether every element of the second operand is known to lie between two bounds. */
static bool right_side_is_within(const Eval *eval, int64_t least, int64_t most)
{
    const Type *type = eval->op->operands[1]->type;
    if (!type_has_ranges(type->element))
        return false;
    Fact fact = fact_element_range(eval->context, type, eval->operands[1]);
    Interval bounds = range_of(eval->context, type->element->width, fact).as_signed;
    return !exact_less(bounds.min, exact(least)) && !exact_less(exact(most), bounds.max);
}

/* Where `arith`'s division and shifts are defined, these equal them and can use their rules. */
static Meaning usual_meaning(const Eval *eval, Scalar scalar)
{
    static const Meaning usual[MEANING_COUNT] = {
        [MEANS_total_divide_signed] = MEANS_divide_signed,
        [MEANS_total_divide_unsigned] = MEANS_divide_unsigned,
        [MEANS_total_remainder_signed] = MEANS_remainder_signed,
        [MEANS_total_remainder_unsigned] = MEANS_remainder_unsigned,
        [MEANS_total_shift_left] = MEANS_shift_left,
        [MEANS_total_shift_right_signed] = MEANS_shift_right_signed,
        [MEANS_total_shift_right_unsigned] = MEANS_shift_right_unsigned,
    };
    Meaning meaning = usual[scalar.meaning];
    if (!meaning)
        return scalar.meaning;
    bool is_defined = meaning_laws[meaning].failure == IS_UNDEFINED
                          ? right_side_is_within(eval, 1, INT64_MAX)
                          : right_side_is_within(eval, 0, (int64_t)scalar.from->width - 1);
    return is_defined ? meaning : scalar.meaning;
}

void infer_operation(Eval *eval)
{
    Scalar scalar = operation_scalar(eval->op);
    scalar.meaning = usual_meaning(eval, scalar);
    if (scalar.meaning)
        eval->results[0] = infer_meaning(eval, &scalar, 0);
}

static const Type *given_element(Context *context, Giving giving, const Type *operand)
{
    if (giving == GIVES_BOOL)
        return type_bool(context);
    if (giving == GIVES_COMPLEX)
        return type_intern(context, &(Type){TYPE_COMPLEX, .element = operand});
    return giving == GIVES_PART ? type_part(operand) : operand;
}

void verify_operation(Verify *verify, const Op *op)
{
    const Operation *operation = operation_of(op);
    const Type *type = op->operands[0]->type;
    Domain domain = domain_of(type);
    for (size_t i = 1; i < op->operand_count; i++) {
        require_like_elements(verify, type, op->operands[i]->type);
        if (op_has(op, ELEMENTWISE))
            require_compatible(verify, "each operand", op->operands[i]->type, type);
    }
    if (type->element->kind == TYPE_OPAQUE)
        return;
    REQUIRE(verify, operation->meanings[domain] || operation->computed & IN(domain),
            "does not take elements of the type '%s'", type_text(type->element));
    REQUIRE(verify,
            op_type(op)->element->kind == TYPE_OPAQUE ||
                op_type(op)->element ==
                    given_element(verify->context, operation->gives, type->element),
            "cannot give '%s' from '%s'", type_text(op_type(op)), type_text(type));
}
