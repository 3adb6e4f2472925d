/* `fft2d` and `rfft2d`, over the last two of three axes. The parts are separate tensors. */
#include "ops/dialects/tosa/kernels.h"
#include "ops/kernels/fourier.h"

static void fft_rule(Rule *rule)
{
    Shape shape = {operand_of_rank(rule, 0, 3), 3};
    if (rule->op->operand_count == 2) {
        shape = rule_common_shape(rule, shape, (Shape){operand_of_rank(rule, 1, 3), 3});
    } else {
        Extent half = rule_compute(rule, MEANS_floor_divide_signed, shape.extents[2], extent_of(2));
        shape.extents[2] = rule_add(rule, half, extent_of(1));
    }
    rule_demand_at_least(rule, rule_extent(rule, 0, 2), 1, "the width");
    rule_give_all(rule, shape);
}

/* The inverse, which is not scaled, is the forward transform with the two parts swapped. */
static void eval_fft(Eval *eval)
{
    Context *context = eval->context;
    const Type *wide = type_float(context, "f64");
    unsigned swap = op_number(eval->op, "inverse") != 0;
    Integers extents = array_extents(tensor_operand(eval, 0));
    Array *numbers = array_new(context, double_type(context), extents);
    for (unsigned part = 0; part < eval->op->operand_count; part++)
        array_copy(context, array_part(context, numbers, part ^ swap),
                   convert_array(eval, tensor_operand(eval, part), wide));
    if (array_has_poison(numbers))
        unsupported(eval, "cannot compute with poison");
    for (size_t axis = 1; array_count(numbers) > 0 && axis < 3; axis++)
        fourier_transform(eval, numbers, numbers, axis, false);
    Array *kept = array_view(context, numbers, result_extents(eval, 0), numbers->strides);
    for (unsigned part = 0; part < 2; part++)
        eval->results[part] = fact_array(convert_array(eval, array_part(context, kept, part ^ swap),
                                                       result_element(eval, part)));
}

#define SPECTRUM                                                        \
    TOSA_SYNTAX, .results = "output_real: tensor, output_imag: tensor", \
                 .verify = verify_same_elements

static const Schema fft_schema = {SPECTRUM, .operands = "input_real: tensor, input_imag: tensor",
                                  .attributes = "inverse: bool, local_bound?: bool"};
static const Schema rfft_schema = {SPECTRUM, .operands = "input_real: tensor",
                                   .attributes = "local_bound?: bool"};

const OpDef tosa_fft_rows[] = {
    {"tosa.fft2d", &fft_schema, PURE, .shape = fft_rule, .eval = eval_fft},
    {"tosa.rfft2d", &rfft_schema, PURE, .shape = fft_rule, .eval = eval_fft},
    {0},
};
