/* `gather` and `scatter`. Each index names a row of the values, within its batch. */
#include "ops/dialects/tosa/kernels.h"

enum { SOURCE, INDICES, UPDATES };
enum { BATCH, ROW, CHANNEL, RANK };

/* The kernel checks each index, so here only their range is. */
static void demand_rows(Rule *rule, Extent rows)
{
    if (rule_reports_demands(rule))
        rule_demand_unless(rule, rule_is_below(rule, rule_any_item(rule, INDICES), rows),
                           "each index must name a row");
}

static void gather_rule(Rule *rule)
{
    Extent *values = operand_of_rank(rule, SOURCE, RANK);
    Extent *indices = operand_of_rank(rule, INDICES, 2);
    Extent *output = result_of_rank(rule, RANK);
    demand_rows(rule, values[ROW]);
    output[BATCH] = rule_common(rule, values[BATCH], indices[BATCH], "the batches");
    output[ROW] = indices[ROW];
    output[CHANNEL] = values[CHANNEL];
}

static void scatter_rule(Rule *rule)
{
    gather_rule(rule);
    if (rule->has_failed)
        return;
    Extent *extents = rule->extents;
    Extent *updates = operand_of_rank(rule, UPDATES, RANK);
    for (int axis = 0; axis < RANK; axis++)
        extents[axis] = rule_common(rule, extents[axis], updates[axis], "the updates' extents");
    rule_demand_unless(rule,
                       rule_compare(rule, MEANS_less_equal_signed, extents[ROW], extent_of(1)),
                       "no row may be written twice");
    extents[ROW] = operand_of_rank(rule, SOURCE, RANK)[ROW];
}

/* The batch and the row that an index names. */
static Integers named_row(const Eval *eval, const Cursor *at, int64_t position[2])
{
    const Array *indices = eval->operands[INDICES].array;
    int64_t rows = eval->operands[SOURCE].array->extents[ROW];
    Fact index = array_at(eval->context, indices, at->position);
    position[BATCH] = at->position[BATCH];
    DEMAND(eval,
           number_to_integer(indices->element, index, &position[ROW]) && position[ROW] >= 0 &&
               position[ROW] < rows,
           "requires that an index is at least 0 and below %lld, but has %s at %s", (long long)rows,
           fact_text(eval->context, indices->element, index),
           integers_text(eval->context, (Integers){at->position, 2}));
    return (Integers){position, 2};
}

static void copy_row(Context *context, const Array *target, Integers to, const Array *source,
                     Integers from)
{
    Temporaries mark = temporaries_mark(context);
    array_copy(context, array_row(context, target, to), array_row(context, source, from));
    temporaries_drop(context, mark);
}

static void eval_gather(Eval *eval)
{
    const Array *values = tensor_operand(eval, SOURCE);
    Integers places = array_extents(tensor_operand(eval, INDICES));
    Array *result = array_new(eval->context, result_element(eval, 0), result_extents(eval, 0));
    eval_spend(eval, extents_product(places));
    EACH_POSITION (at, places)
        copy_row(eval->context, result, (Integers){at.position, 2}, values,
                 named_row(eval, &at, (int64_t[2]){0}));
    eval_return(eval, result);
}

static void eval_scatter(Eval *eval)
{
    Context *context = eval->context;
    const Array *updates = tensor_operand(eval, UPDATES);
    Integers places = array_extents(tensor_operand(eval, INDICES));
    tensor_operand(eval, SOURCE);
    Array *result = eval_writable_at(eval, SOURCE);
    Array *written = array_new(context, type_bool(context), (Integers){result->extents, 2});
    eval_spend(eval, extents_product(places));
    EACH_POSITION (at, places) {
        int64_t position[2];
        Integers row = named_row(eval, &at, position);
        DEMAND(eval, !array_at(context, written, position).word,
               "requires that no row is written twice, but repeats %s",
               integers_text(context, row));
        array_set(context, written, array_place(written, position), fact_word(true));
        copy_row(context, result, row, updates, (Integers){at.position, 2});
    }
    eval_return(eval, result);
}

static void verify_scatter(Verify *verify, const Op *op)
{
    verify_same_element(verify, op);
    require_like_elements(verify, op->operands[UPDATES]->type, op->operands[SOURCE]->type);
}

static const Schema gather_schema = {
    TOSA_SCHEMA("values: tensor, indices: tensor<i32|i64>", .verify = verify_same_element)};
static const Schema scatter_schema = {TOSA_SCHEMA(
    "values_in: tensor, indices: tensor<i32|i64>, input: tensor", .verify = verify_scatter)};

const OpDef tosa_gather_rows[] = {
    {"tosa.gather", &gather_schema, PURE | ACCESSES, .shape = gather_rule, .eval = eval_gather},
    {"tosa.scatter", &scatter_schema, PURE | ACCESSES, .shape = scatter_rule, .eval = eval_scatter},
    {0},
};
