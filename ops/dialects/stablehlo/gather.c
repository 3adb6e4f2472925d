/* `gather`, its dynamic form, and `torch_index_select`. */
#include "ops/dialects/stablehlo/runs.h"

enum { SLICE_SIZES = 2 };

static Extent slice_size(Rule *rule, size_t axis, bool is_dropped)
{
    if (op_is(rule->op, "stablehlo.torch_index_select"))
        return is_dropped ? extent_of(0) : rule_extent(rule, 0, axis);
    Extent size = rule_item(rule, "slice_sizes", axis);
    rule_demand_at_least(rule, size, 0, "a slice's size");
    rule_demand(rule, MEANS_less_equal_signed, size, rule_extent(rule, 0, axis),
                "a slice's size and the operand's extent");
    if (is_dropped)
        rule_demand(rule, MEANS_less_equal_signed, size, extent_of(1),
                    "the size of an axis that is dropped");
    return size;
}

static void gather_rule(Rule *rule)
{
    const Indexing *indexing = indexing_rule(rule);
    const int64_t *next = indexing->paired.items;
    for (size_t i = 0; i < indexing->choosing.count; i++)
        rule->extents[*next++] = rule_extent(rule, 1, indexing->choosing.items[i]);
    Axes kept = axes_listed(indexing->sliced);
    for (size_t axis = 0; axis < operand_rank(rule->op, 0); axis++) {
        Extent size = slice_size(rule, axis, !has_axis(kept, axis));
        if (has_axis(kept, axis))
            rule->extents[*next++] = size;
    }
    if (rule->use == CONSTRAINING && op_is(rule->op, "stablehlo.torch_index_select"))
        rule_demand_unless(rule,
                           rule_compare(rule, MEANS_greater_signed,
                                        rule_product(rule, rule_shape(rule, 0)), extent_of(0)),
                           "there must be elements to select from");
}

static void gather_one_by_one(const Indexing *indexing, const Array *operand, const Array *windows)
{
    Context *context = indexing->eval->context;
    int64_t last[MAX_RANK];
    for (size_t axis = 0; axis < operand->rank; axis++)
        last[axis] = operand->extents[axis] - 1;
    for (size_t i = 0; i < indexing->sliced.count; i++)
        last[indexing->sliced.items[i]] -= windows->extents[indexing->choices.count + i] - 1;
    EACH_POSITION (cursor, indexing->choices) {
        Temporaries mark = temporaries_mark(context);
        int64_t start[MAX_RANK];
        find_start(indexing, cursor.position, operand->rank, start);
        for (size_t axis = 0; axis < operand->rank; axis++)
            start[axis] = larger(0, smaller(start[axis], last[axis]));
        Array *window =
            array_row(context, windows, (Integers){cursor.position, indexing->choices.count});
        array_copy(context, window, slice_at(indexing, operand, start, array_extents(window)));
        temporaries_drop(context, mark);
    }
}

static void eval_gather(Eval *eval)
{
    Context *context = eval->context;
    const Indexing *indexing = start_indexing(eval);
    const Array *operand = operand_array(eval, 0);
    DEMAND(eval, array_count(operand) > 0, "gathers from a tensor without elements");
    Integers paired = indexing->paired;
    int64_t extents[MAX_RANK];
    int64_t places[MAX_RANK];
    for (size_t i = 0; i < paired.count; i++) {
        extents[i] = result_extents(eval, 0).items[paired.items[i]];
        places[paired.items[i]] = (int64_t)i;
    }
    Array *windows = gather_runs(indexing, operand, (Integers){extents, paired.count});
    if (!windows) {
        windows = array_new(context, operand->element, (Integers){extents, paired.count});
        gather_one_by_one(indexing, operand, windows);
    }
    eval_return(eval, array_transpose(context, windows, places));
}

static void verify_selected_axes(const Verify *verify, const Op *op)
{
    int64_t axis = wrapped_axis(op, "dim", 0);
    int64_t batches = wrapped_axis(op, "batch_dims", 1);
    require_axes(verify, "'dim'", (Integers){&axis, 1}, op->operands[0]->type->rank);
    REQUIRE(verify, batches >= 0 && batches <= smaller(axis, op->operands[1]->type->rank),
            "expects the batch axes to come before 'dim', and the indices to have them");
}

static void verify_gather(Verify *verify, const Op *op)
{
    const Type *type = op->operands[0]->type;
    if (op_is(op, "stablehlo.torch_index_select"))
        verify_selected_axes(verify, op);
    else if (op->operand_count > SLICE_SIZES)
        require_integers(verify, "the slice sizes", op->operands[SLICE_SIZES]->type,
                         (Integers){(int64_t[]){type->rank}, 1});
    else
        require_count(verify, "slice sizes", op_integers(op, "slice_sizes").count,
                      (size_t)type->rank);
    require_like_elements(verify, type, op_type(op));
    REQUIRE(verify, (domain_of(type) == OPAQUES) == (domain_of(op_type(op)) == OPAQUES),
            "cannot change whether elements are quantized");
    verify_indexing(verify, op);
}

static const Schema gather_schema = {
    .operands = "operand: ranked_tensor, start_indices: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = "dimension_numbers: any, indices_are_sorted?: bool, slice_sizes: i64_array",
    .complete = complete_indexing,
};

static const Schema dynamic_gather_schema = {
    .operands = "operand: ranked_tensor, start_indices: ranked_tensor, slice_sizes: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = "dimension_numbers: any, indices_are_sorted?: bool",
    .complete = complete_indexing,
};

static const Schema index_select_schema = {
    .operands = "operand: ranked_tensor, index: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = "batch_dims: i64, dim: i64",
};

const OpDef hlo_gather_rows[] = {
    {"stablehlo.gather", &gather_schema, PURE, TENSOR_OP(verify_gather, gather_rule, eval_gather)},
    {"stablehlo.torch_index_select", &index_select_schema, PURE,
     TENSOR_OP(verify_gather, gather_rule, eval_gather)},
    {"stablehlo.dynamic_gather", &dynamic_gather_schema, PURE,
     DYNAMIC_OP(verify_gather, gather_rule, eval_gather, "stablehlo.gather", "slice_sizes")},
    {0},
};
