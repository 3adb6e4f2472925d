/* The gathers and `scatter`. Each pairs slices of an operand, which start where some indices say,
 * with the windows of a second tensor: a gather's result, or a scatter's updates. */
#include "ops/stablehlo/combiner.h"
#include "ops/stablehlo/numbers.h"

typedef struct Indexing {
    /* Which operand holds the indices. */
    size_t indices;
    /* The second tensor's axes that run within a slice. Its others choose an index vector. */
    Integers window;
    /* The operand's axes that a slice drops, and those that follow the indices' `batching`. */
    Integers collapsed, followers;
    /* The operand's axis for each element of an index vector. */
    Integers starts;
    Integers batching;
    /* The indices' axis along which a vector lies; their rank if each index is one by itself. */
    int64_t vector_axis;
} Indexing;

static bool is_scatter(const Op *op)
{
    return op_region_count(op) > 0;
}

static int64_t wrapped_axis(const Op *op, const char *name, size_t operand)
{
    return axis_from_end(op_number(op, name), operand_rank(op, operand));
}

static Indexing index_select_indexing(Context *context, const Op *op)
{
    int64_t axis = wrapped_axis(op, "dim", 0);
    int64_t batches = wrapped_axis(op, "batch_dims", 1);
    int64_t index_rank = (int64_t)operand_rank(op, 1);
    IntegerList window = {0};
    for (int64_t i = batches; i < (int64_t)operand_rank(op, 0); i++)
        if (i != axis)
            LIST_PUSH(&context->scratch, &window, i < axis ? i : i - 1 + index_rank - batches);
    Integers chosen = {COPY_ARRAY(&context->scratch, &axis, 1), 1};
    Integers leading = axes_outside(context, 0, (size_t)batches);
    return (Indexing){1, LIST_AS(Integers, window), chosen, leading, chosen, leading, index_rank};
}

static Indexing indexing_of(Context *context, const Op *op)
{
    if (op_is(op, "stablehlo.torch_index_select"))
        return index_select_indexing(context, op);
    if (is_scatter(op))
        return (Indexing){op->result_count,
                          op_axes(op, "update_window_dims"),
                          op_axes(op, "inserted_window_dims"),
                          op_axes(op, "input_batching_dims"),
                          op_axes(op, "scatter_dims_to_operand_dims"),
                          op_axes(op, "scatter_indices_batching_dims"),
                          op_axis(op, "index_vector_dim")};
    return (Indexing){1,
                      op_axes(op, "offset_dims"),
                      op_axes(op, "collapsed_slice_dims"),
                      op_axes(op, "operand_batching_dims"),
                      op_axes(op, "start_index_map"),
                      op_axes(op, "start_indices_batching_dims"),
                      op_axis(op, "index_vector_dim")};
}

static bool has_vector_axis(const Op *op, const Indexing *indexing)
{
    return indexing->vector_axis < (int64_t)operand_rank(op, indexing->indices);
}

/* The indices' axes that choose a vector. */
static Integers choosing_axes(Context *context, const Op *op, const Indexing *indexing)
{
    return axes_outside(context, has_vector_axis(op, indexing) ? 1ULL << indexing->vector_axis : 0,
                        operand_rank(op, indexing->indices));
}

/* The operand's axes that a slice keeps. */
static Integers sliced_axes(Context *context, const Op *op, const Indexing *indexing)
{
    return axes_outside(context, axes_set(indexing->collapsed) | axes_set(indexing->followers),
                        operand_rank(op, 0));
}

/* The second tensor's axes: first those that choose, and then those of the window. */
static Integers paired_axes(Context *context, const Indexing *indexing, size_t rank)
{
    return axes_joined(context, axes_outside(context, axes_set(indexing->window), rank),
                       indexing->window);
}

static void require_sorted(const Verify *verify, const char *what, Integers axes)
{
    for (size_t i = 1; i < axes.count; i++)
        REQUIRE(verify, axes.items[i - 1] < axes.items[i], "expects %s to be sorted", what);
}

static void verify_indexing(const Verify *verify, const Type *paired)
{
    Context *context = verify->context;
    const Op *op = verify->op;
    Indexing indexing = indexing_of(context, op);
    int rank = op->operands[0]->type->rank;
    const Type *indices = op->operands[indexing.indices]->type;
    require_integer_elements(verify, "indices", indices);
    REQUIRE(verify, indexing.vector_axis >= 0 && indexing.vector_axis <= indices->rank,
            "expects 'index_vector_dim' to be at most the rank of the indices");
    require_axes(verify, "the window's axes", indexing.window, paired->rank);
    require_sorted(verify, "the window's axes", indexing.window);
    require_axes(verify, "the dropped and batching axes",
                 axes_joined(context, indexing.collapsed, indexing.followers), rank);
    require_sorted(verify, "the dropped axes", indexing.collapsed);
    require_sorted(verify, "the batching axes", indexing.followers);
    require_axes(verify, "the indexed and batching axes",
                 axes_joined(context, indexing.starts, indexing.followers), rank);
    Integers vector = {&indexing.vector_axis, has_vector_axis(op, &indexing)};
    require_axes(verify, "the vector and batching axes of the indices",
                 axes_joined(context, vector, indexing.batching), indices->rank);
    require_count(verify, "batching axes of the indices", indexing.batching.count,
                  indexing.followers.count);
    require_count(verify, "window axes", indexing.window.count,
                  sliced_axes(context, op, &indexing).count);
    require_rank(verify, is_scatter(op) ? "the updates" : "the result", paired,
                 choosing_axes(context, op, &indexing).count + indexing.window.count);
}

static void indexing_rule(Rule *rule, const Indexing *indexing)
{
    Fact length = has_vector_axis(rule->op, indexing)
                      ? rule_extent(rule, indexing->indices, indexing->vector_axis)
                      : rule_number(rule, 1);
    rule_common(rule, length, rule_number(rule, (int64_t)indexing->starts.count),
                "the length of an index vector");
    for (size_t i = 0; i < indexing->batching.count; i++)
        rule_common(rule, rule_extent(rule, 0, indexing->followers.items[i]),
                    rule_extent(rule, indexing->indices, indexing->batching.items[i]),
                    "the batch extents");
}

/* An Indexing that is ready for a kernel. */
typedef struct Slicer {
    const Eval *eval;
    Indexing indexing;
    Integers sliced;
    /* With the vectors along the last axis, if they have one. */
    const Array *indices;
    /* The extents of the axes that choose a vector. */
    Integers choices;
} Slicer;

static Slicer slicer_of(const Eval *eval)
{
    Context *context = eval->context;
    Indexing indexing = indexing_of(context, eval->op);
    Integers choosing = choosing_axes(context, eval->op, &indexing);
    Integers order = axes_joined(context, choosing, (Integers){&indexing.vector_axis, 1});
    Array *indices = array_transpose(context, operand_array(eval, indexing.indices), order.items);
    Integers choices = {indices->extents, choosing.count};
    eval_spend(eval, extents_product(choices));
    return (Slicer){eval, indexing, sliced_axes(context, eval->op, &indexing), indices, choices};
}

/* Where in the operand the slice for one choice starts, which may be out of bounds. */
static void find_start(const Slicer *slicer, const int64_t *choice, size_t rank, int64_t *start)
{
    const Indexing *indexing = &slicer->indexing;
    const Array *indices = slicer->indices;
    int64_t place = indices->offset;
    for (size_t axis = 0; axis < slicer->choices.count; axis++)
        place += choice[axis] * indices->strides[axis];
    memset(start, 0, rank * sizeof(int64_t));
    for (size_t i = 0; i < indexing->starts.count; i++) {
        int64_t step = i > 0 ? indices->strides[indices->rank - 1] : 0;
        Fact index = array_get(slicer->eval->context, indices, place + (int64_t)i * step);
        start[indexing->starts.items[i]] = element_as_index(slicer->eval, indices->element, index);
    }
    for (size_t i = 0; i < indexing->batching.count; i++) {
        int64_t axis = indexing->batching.items[i];
        start[indexing->followers.items[i]] = choice[axis - (axis > indexing->vector_axis)];
    }
}

static Array *slice_at(const Slicer *slicer, const Array *operand, const int64_t *start,
                       Integers extents)
{
    Array *slice = array_view(slicer->eval->context, operand, extents, NULL);
    slice->offset = array_place(operand, start);
    for (size_t i = 0; i < extents.count; i++)
        slice->strides[i] = operand->strides[slicer->sliced.items[i]];
    return slice;
}

static Array *by_choice(const Slicer *slicer, const Array *paired)
{
    Context *context = slicer->eval->context;
    return array_transpose(context, paired,
                           paired_axes(context, &slicer->indexing, paired->rank).items);
}

/* The gathers. */

enum { SLICE_SIZES = 2 };

static Fact slice_size(Rule *rule, int64_t axis, bool is_dropped)
{
    const Op *op = rule->op;
    if (op_is(op, "stablehlo.torch_index_select"))
        return is_dropped ? rule_number(rule, 0) : rule_extent(rule, 0, axis);
    Fact size = op->operand_count > SLICE_SIZES
                    ? rule_operand_item(rule, SLICE_SIZES, (size_t)axis)
                    : rule_number(rule, op_integers(op, "slice_sizes").items[axis]);
    rule_demand_at_least(rule, size, 0, "a slice's size");
    rule_demand(rule, MEANS_less_equal_signed, size, rule_extent(rule, 0, axis),
                "a slice's size and the operand's extent");
    if (is_dropped)
        rule_demand(rule, MEANS_less_equal_signed, size, rule_number(rule, 1),
                    "the size of an axis that is dropped");
    return size;
}

static void gather_rule(Rule *rule)
{
    Context *context = rule->context;
    const Op *op = rule->op;
    Indexing indexing = indexing_of(context, op);
    indexing_rule(rule, &indexing);
    Integers choosing = choosing_axes(context, op, &indexing);
    Integers order = paired_axes(context, &indexing, (size_t)op_type(op)->rank);
    uint64_t kept = axes_set(sliced_axes(context, op, &indexing));
    Fact *extents = rule->extents;
    size_t next = 0;
    for (; next < choosing.count; next++)
        extents[order.items[next]] = rule_extent(rule, 1, choosing.items[next]);
    for (int64_t axis = 0; axis < (int64_t)operand_rank(op, 0); axis++) {
        Fact size = slice_size(rule, axis, !(kept >> axis & 1));
        if (kept >> axis & 1)
            extents[order.items[next++]] = size;
    }
}

static void eval_gather(Eval *eval, Rule *rule)
{
    Context *context = eval->context;
    Slicer slicer = slicer_of(eval);
    const Array *operand = operand_array(eval, 0);
    DEMAND(eval, array_count(operand) > 0, "gathers from a tensor without elements");
    Array *result = new_result(rule, 0);
    Array *windows = by_choice(&slicer, result);
    int64_t last[MAX_RANK];
    for (size_t axis = 0; axis < operand->rank; axis++)
        last[axis] = operand->extents[axis] - 1;
    for (size_t i = 0; i < slicer.sliced.count; i++)
        last[slicer.sliced.items[i]] -= windows->extents[slicer.choices.count + i] - 1;
    EACH_POSITION (cursor, slicer.choices) {
        Temporaries mark = temporaries_mark(context);
        int64_t start[MAX_RANK];
        find_start(&slicer, cursor.position, operand->rank, start);
        for (size_t axis = 0; axis < operand->rank; axis++)
            start[axis] = larger(0, smaller(start[axis], last[axis]));
        Array *window =
            array_row(context, windows, (Integers){cursor.position, slicer.choices.count});
        array_copy(context, window, slice_at(&slicer, operand, start, array_extents(window)));
        temporaries_drop(context, mark);
    }
    eval_return(eval, result);
}

static void verify_gathered(const Verify *verify, const Op *op)
{
    require_like_elements(verify, op->operands[0]->type, op_type(op));
    REQUIRE(verify,
            (domain_of(op->operands[0]->type) == OPAQUES) == (domain_of(op_type(op)) == OPAQUES),
            "cannot change whether elements are quantized");
    verify_indexing(verify, op_type(op));
}

static void verify_gather(Verify *verify, const Op *op)
{
    int64_t rank = op->operands[0]->type->rank;
    if (op->operand_count > SLICE_SIZES)
        require_integers(verify, "the slice sizes", op->operands[SLICE_SIZES]->type,
                         (Integers){&rank, 1});
    else
        require_count(verify, "slice sizes", op_integers(op, "slice_sizes").count, (size_t)rank);
    verify_gathered(verify, op);
}

static void verify_index_select(Verify *verify, const Op *op)
{
    int64_t axis = wrapped_axis(op, "dim", 0);
    int64_t batches = wrapped_axis(op, "batch_dims", 1);
    require_axes(verify, "'dim'", (Integers){&axis, 1}, op->operands[0]->type->rank);
    REQUIRE(verify, batches >= 0 && batches <= smaller(axis, op->operands[1]->type->rank),
            "expects the batch axes to come before 'dim', and the indices to have them");
    verify_gathered(verify, op);
}

static bool fix_slice_sizes(Rewriter *rewriter, Op *op)
{
    Integers sizes;
    if (!known_elements(rewriter->eval, SLICE_SIZES, &sizes))
        return false;
    Draft *draft = draft_static_form(rewriter, op, "stablehlo.gather", SLICE_SIZES);
    draft_integers(draft, "slice_sizes", sizes);
    return replace_op_with(rewriter, op, draft);
}

static void complete_gather(Draft *draft)
{
    decode_numbers(draft, "#stablehlo.gather",
                   "offset_dims collapsed_slice_dims operand_batching_dims "
                   "start_indices_batching_dims start_index_map index_vector_dim ");
}

static const Form gather_form = {
    .operands = "operand: ranked_tensor, start_indices: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = "dimension_numbers: any, indices_are_sorted?: bool, slice_sizes: i64_array",
    .complete = complete_gather,
};

static const Form dynamic_gather_form = {
    .operands = "operand: ranked_tensor, start_indices: ranked_tensor, slice_sizes: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = "dimension_numbers: any, indices_are_sorted?: bool",
    .complete = complete_gather,
};

static const Form index_select_form = {
    .operands = "operand: ranked_tensor, index: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = "batch_dims: i64, dim: i64",
};

/* stablehlo.scatter. Its operands are the inputs, the indices, and an update for each input. */

static void verify_scatter(Verify *verify, const Op *op)
{
    size_t count = op->result_count;
    REQUIRE(verify, count > 0 && op->operand_count == 2 * count + 1,
            "expects indices, and an input and an update for each result");
    Values updates = values_from(op_operands(op), count + 1);
    for (size_t i = 0; i < count; i++) {
        require_rank(verify, "each input", op->operands[i]->type, operand_rank(op, 0));
        require_rank(verify, "each update", updates.items[i]->type, operand_rank(op, count + 1));
    }
    require_reducer(verify, op_body(op, 0), (Values){op->operands, count});
    require_reducer(verify, op_body(op, 0), updates);
    verify_indexing(verify, updates.items[0]->type);
}

static void scatter_rule(Rule *rule)
{
    Context *context = rule->context;
    size_t count = rule->op->result_count;
    Indexing indexing = indexing_of(context, rule->op);
    indexing_rule(rule, &indexing);
    Extents inputs = rule_shared_extents(rule, 0, count);
    Extents updates = rule_shared_extents(rule, count + 1, count);
    Integers choosing = choosing_axes(context, rule->op, &indexing);
    Integers sliced = sliced_axes(context, rule->op, &indexing);
    Integers order = paired_axes(context, &indexing, updates.count);
    for (size_t i = 0; i < choosing.count; i++)
        rule_common(rule, updates.items[order.items[i]],
                    rule_extent(rule, count, choosing.items[i]),
                    "the extents of the updates and the indices");
    for (size_t i = 0; i < sliced.count; i++)
        rule_demand(rule, MEANS_less_equal_signed, updates.items[indexing.window.items[i]],
                    inputs.items[sliced.items[i]], "an update's window and the input's extent");
    rule_give(rule, inputs);
}

/* Narrows a window, and moves its start, to what lies inside the operand. False if nothing does. */
static bool clip_window(const Slicer *slicer, const Array *operand, int64_t *start, Array *window)
{
    for (size_t i = 0; i < window->rank; i++) {
        int64_t axis = slicer->sliced.items[i];
        if (start[axis] <= -window->extents[i] || start[axis] >= operand->extents[axis])
            return false;
        int64_t skipped = larger(0, -start[axis]);
        start[axis] += skipped;
        window->offset += skipped * window->strides[i];
        window->extents[i] =
            smaller(window->extents[i] - skipped, operand->extents[axis] - start[axis]);
    }
    return array_contains(operand, start);
}

static void scatter_one(const Slicer *slicer, const Combiner *combiner, Array *const *updates,
                        Integers choice)
{
    const Eval *eval = slicer->eval;
    size_t count = eval->op->result_count;
    Array **slices = SCRATCH(eval->context, Array *, 2 * count);
    Array **windows = slices + count;
    for (size_t i = 0; i < count; i++) {
        const Array *result = eval->results[i].array;
        int64_t start[MAX_RANK];
        find_start(slicer, choice.items, result->rank, start);
        windows[i] = array_row(eval->context, updates[i], choice);
        if (!clip_window(slicer, result, start, windows[i]))
            return;
        slices[i] = slice_at(slicer, result, start, array_extents(windows[i]));
    }
    combine_into(combiner, slices, windows);
}

static void eval_scatter(Eval *eval, UNUSED Rule *rule)
{
    Context *context = eval->context;
    size_t count = eval->op->result_count;
    Combiner combiner = combiner_of_region(eval, 0);
    /* A body in the executor may capture an input, which then cannot be updated in place. */
    bool is_sealed = !combiner.body.host;
    for (size_t i = 0; i < count; i++) {
        Array *input = combiner_operand(&combiner, i, i);
        eval->results[i] =
            fact_array(is_sealed && input == operand_array(eval, i) ? eval_writable_at(eval, i)
                                                                    : array_clone(context, input));
    }
    Slicer slicer = slicer_of(eval);
    Array **updates = SCRATCH(context, Array *, count);
    for (size_t i = 0; i < count; i++)
        updates[i] = by_choice(&slicer, combiner_operand(&combiner, count + 1 + i, i));
    if (array_count(updates[0]) == 0)
        return;
    EACH_POSITION (cursor, slicer.choices) {
        Temporaries mark = temporaries_mark(context);
        scatter_one(&slicer, &combiner, updates, (Integers){cursor.position, slicer.choices.count});
        temporaries_drop(context, mark);
    }
}

static void complete_scatter(Draft *draft)
{
    decode_numbers(draft, "#stablehlo.scatter",
                   "update_window_dims inserted_window_dims input_batching_dims "
                   "scatter_indices_batching_dims scatter_dims_to_operand_dims index_vector_dim ");
}

static const Form scatter_form = {
    .operands = "operands*: ranked_tensor",
    .results = "results*: ranked_tensor",
    .attributes =
        "scatter_dimension_numbers: any, indices_are_sorted?: bool, unique_indices?: bool",
    .regions = "update_computation: block",
    .complete = complete_scatter,
};

const OpDef hlo_indexing_rows[] = {
    {"stablehlo.gather", &gather_form, PURE, RULED(verify_gather, gather_rule, eval_gather)},
    {"stablehlo.dynamic_gather", &dynamic_gather_form, PURE,
     RULED(verify_gather, gather_rule, eval_gather), .rewrite = fix_slice_sizes},
    {"stablehlo.torch_index_select", &index_select_form, PURE,
     RULED(verify_index_select, gather_rule, eval_gather)},
    {"stablehlo.scatter", &scatter_form, PURE, RULED(verify_scatter, scatter_rule, eval_scatter)},
    {0},
};
