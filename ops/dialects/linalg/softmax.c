/* linalg.softmax: exp(x - m) / sum(exp(x - m)) along one axis, where m is the maximum there. */
#include <math.h>

#include "ops/dialects/linalg/unstructured.h"
#include "ops/kernels/nest.h"

static void verify_softmax(Verify *verify, const Op *op)
{
    const Type *input = op->operands[INPUT]->type;
    const Type *output = op->operands[DESTINATION]->type;
    int64_t axis = op_number(op, "dimension");
    require_type(verify, "the output's element", output->element, input->element);
    REQUIRE(verify, axis >= 0 && axis < input->rank, "has no dimension %lld in its input",
            (long long)axis);
    require_types(verify, "its results", op_results(verify->context, op),
                  (Types){&output, output->kind == TYPE_TENSOR});
}

static const Schema softmax_schema = {
    .operands = "input: ranked_tensor|ranked_memref, output: ranked_tensor|ranked_memref",
    .results = "result*: ranked_tensor",
    .attributes = "dimension: i64",
    .format = "attrs dimension($dimension) ins($input : type($input)) outs($output : "
              "type($output)) {-> type($result)}",
    .verify = verify_softmax,
};

/* Combines the elements along an axis with `start`, and repeats the outcome along it. */
static Fact reduce_and_spread(const Eval *eval, Meaning meaning, Array *array, size_t axis,
                              Fact start)
{
    Context *context = eval->context;
    Array *totals =
        reduce_along(eval, (Reduction){meaning, array, .may_reassociate = true}, axis_bit(axis),
                     array_splat(context, array->element, (Integers){0}, start));
    return fact_array(array_broadcast(context, totals, array_extents(array), NULL));
}

static Array *softmax(const Eval *eval, Array *input)
{
    size_t axis = (size_t)op_number(eval->op, "dimension");
    Fact greatest = reduce_and_spread(eval, MEANS_maximum_number, input, axis,
                                      number_from_double(eval->context, input->element, -INFINITY));
    Fact shifted = fact_array(map_floats(eval, MEANS_float_subtract, fact_array(input), greatest));
    Array *powers = map_floats(eval, MEANS_exp, shifted, shifted);
    Fact sums = reduce_and_spread(eval, MEANS_float_add, powers, axis,
                                  number_from_double(eval->context, input->element, 0));
    return map_floats(eval, MEANS_float_divide, fact_array(powers), sums);
}

static void eval_softmax(Eval *eval)
{
    Array *array = eval_readable_at(eval, INPUT);
    shared_float_element(eval);
    note_array(eval, array, ACCESS_READ);
    note_array(eval, eval_readable_at(eval, DESTINATION), ACCESS_WRITE);
    if (array->storage->is_buffer)
        array = array_clone(eval->context, array);
    if (array_count(array) > 0)
        array = softmax(eval, array);
    if (eval->op->result_count == 0)
        array_copy(eval->context, eval_writable_at(eval, DESTINATION), array);
    else
        eval_return(eval, array);
}

static void softmax_rule(Rule *rule)
{
    rule_give(rule, 0,
              rule_common_shape(rule, rule_shape(rule, DESTINATION), rule_shape(rule, INPUT)));
}

const OpDef linalg_softmax_rows[] = {
    {"linalg.softmax", &softmax_schema, WRITES | COMPUTES_OUTPUTS, .eval = eval_softmax,
     .infer = infer_overwritten, .shape = softmax_rule},
    {0},
};
