/* `reduce_window`, its dynamic form, and `select_and_scatter`. */
#include "ops/dialects/stablehlo/combiner.h"
#include "ops/dialects/stablehlo/custom_call.h"
#include "ops/dialects/stablehlo/pooling.h"

/* The dynamic form has these as its last operands, and then the padding. */
static const char *const window_lists[] = {"window_dimensions", "window_strides", "base_dilations",
                                           "window_dilations", NULL};
enum { LIST_COUNT = 4, WINDOW_OPERANDS = LIST_COUNT + 1 };

static Sliding dynamic_sliding(Rule *rule, size_t axis)
{
    size_t first = rule->op->operand_count - WINDOW_OPERANDS;
    Extent numbers[LIST_COUNT];
    for (size_t i = 0; i < LIST_COUNT; i++) {
        numbers[i] = rule_operand_item(rule, first + i, axis);
        rule_demand(rule, MEANS_greater_signed, numbers[i], extent_of(0),
                    "a window's sizes, strides and dilations");
    }
    return (Sliding){.size = numbers[0],
                     .stride = numbers[1],
                     .base_dilation = numbers[2],
                     .window_dilation = numbers[3],
                     .low = rule_operand_item(rule, first + LIST_COUNT, 2 * axis),
                     .high = rule_operand_item(rule, first + LIST_COUNT, 2 * axis + 1)};
}

/* One for each axis of the input. They are the rule's notes. */
static Sliding *slidings_of(Rule *rule)
{
    const Op *op = rule->op;
    Sliding *slidings = rule->notes = SCRATCH(rule->context, Sliding, operand_rank(op, 0));
    bool has_dilations = op_region_count(op) == 1;
    for (size_t axis = 0; axis < operand_rank(op, 0); axis++) {
        if (op_is(op, "stablehlo.custom_call"))
            slidings[axis] = dynamic_sliding(rule, axis);
        else
            slidings[axis] = sliding_of(rule, axis, rule_item(rule, "window_dimensions", axis),
                                        has_dilations ? "base_dilations" : NULL,
                                        has_dilations ? "window_dilations" : NULL);
    }
    return slidings;
}

static Shape window_counts(Rule *rule, size_t input_count)
{
    Shape shape = rule_shared_shape(rule, 0, input_count);
    const Sliding *slidings = slidings_of(rule);
    for (size_t axis = 0; axis < (size_t)shape.rank; axis++)
        shape.extents[axis] = sliding_count(rule, slidings[axis], shape.extents[axis]);
    return shape;
}

/* stablehlo.reduce_window. */

static void verify_reduce_window(Verify *verify, const Op *op)
{
    verify_inputs_and_initials(verify, op->operand_count);
    verify_sliding(verify, operand_rank(op, 0), window_lists);
    require_reducer(verify, op_body(op, 0), (Values){op->operands, op->result_count});
}

static void reduce_window_rule(Rule *rule)
{
    rule_give_all(rule, window_counts(rule, rule->op->result_count));
}

static bool slides_by_one(Sliding sliding)
{
    return extent_is(sliding.stride, 1) && extent_is(sliding.base_dilation, 1) &&
           extent_is(sliding.window_dilation, 1);
}

/* The axis along which each window reaches from its own element to one end, or -1. */
static int running_axis(const Array *input, const Sliding *slidings)
{
    int found = -1;
    for (size_t axis = 0; axis < input->rank; axis++) {
        Sliding sliding = slidings[axis];
        int64_t size = extent_number(sliding.size);
        int64_t low = extent_number(sliding.low);
        int64_t high = extent_number(sliding.high);
        if (!slides_by_one(sliding) || smaller(low, high) != 0 || larger(low, high) != size - 1 ||
            (size > 1 && (found >= 0 || size != input->extents[axis])))
            return -1;
        found = size > 1 ? (int)axis : found;
    }
    return found;
}

static Array *reversed_along(Context *context, const Array *array, int axis)
{
    Array *view = array_view(context, array, array_extents(array), array->strides);
    view->offset += (array->extents[axis] - 1) * array->strides[axis];
    view->strides[axis] = -array->strides[axis];
    return view;
}

/* Cumulative sums and their kin are such windows. Their padding must count for nothing. */
static Array *running_totals(const Eval *eval, const ScalarBody *combiner, const Sliding *slidings)
{
    Context *context = eval->context;
    Array *input = operand_array(eval, 0);
    const Type *type = input->element;
    Meaning meaning = plain_combiner(combiner, type);
    int axis = running_axis(input, slidings);
    if (!meaning || axis < 0 || input->extents[axis] <= MOST_TERMS_IN_ORDER ||
        op_type(eval->op)->element != type)
        return NULL;
    Fact initial = eval_scalar_at(eval, 1);
    const Laws *laws = &meaning_laws[meaning];
    Special unit = meaning == MEANS_float_add ? ZERO : laws->neutral;
    if (laws->on_itself != ITSELF && !fact_equal(initial, special_value(context, type, unit)))
        return NULL;
    if (extent_is(slidings[axis].high, 0))
        return scan_in_blocks(eval, meaning, input, (size_t)axis, initial);
    Array *totals =
        scan_in_blocks(eval, meaning, reversed_along(context, input, axis), (size_t)axis, initial);
    return totals ? reversed_along(context, totals, axis) : NULL;
}

static void eval_reduce_window(Eval *eval)
{
    Context *context = eval->context;
    const Op *op = eval->op;
    ScalarBody *combiner =
        op_is(op, "stablehlo.custom_call") ? called_scalar_body(eval) : body_of_region(eval, 0);
    const Sliding *slidings = eval->rule->notes;
    Array *totals = running_totals(eval, combiner, slidings);
    if (totals) {
        eval_return(eval, totals);
        return;
    }
    Integers axes = axes_outside(context, 0, operand_rank(op, 0));
    Array **terms = SCRATCH(context, Array *, op->result_count);
    for (size_t i = 0; i < op->result_count; i++) {
        Fact initial = array_nth(context, combiner_operand(combiner, op->result_count + i, i), 0);
        terms[i] =
            sliding_base(eval->rule, combiner_operand(combiner, i, i), axes, slidings, initial);
    }
    Windows windows[MAX_RANK];
    for (size_t axis = 0; axis < axes.count; axis++)
        windows[axis] = (Windows){
            extent_number(eval->rule->extents[axis]), extent_number(slidings[axis].stride),
            extent_number(slidings[axis].size), extent_number(slidings[axis].window_dilation)};
    reduce_windows(eval, combiner, terms, windows);
}

static const Schema reduce_window_schema = {
    MANY_TENSORS,
    .attributes = "window_dimensions: i64_array, window_strides?: i64_array, "
                  "base_dilations?: i64_array, window_dilations?: i64_array, padding?: dense",
    .regions = "body: block",
};

/* @stablehlo.dynamic_reduce_window, whose body is a function. */

static void verify_dynamic_reduce_window(Verify *verify, const Op *op)
{
    size_t first = 2 * op->result_count;
    require_ranked_tensors(verify, first + WINDOW_OPERANDS, op->result_count);
    verify_inputs_and_initials(verify, first);
    int64_t extents[] = {op->operands[0]->type->rank, 2};
    for (size_t i = 0; i < WINDOW_OPERANDS; i++)
        require_integers(verify, i < LIST_COUNT ? window_lists[i] : "the padding",
                         op->operands[first + i]->type, (Integers){extents, 1 + i / LIST_COUNT});
    const Block *body = called_body(verify->context, op);
    REQUIRE(verify, body, "expects to call one function, which has one block");
    require_reducer(verify, body, (Values){op->operands, op->result_count});
}

static bool fix_window(Rewriter *rewriter, Op *op)
{
    Context *context = rewriter->context;
    size_t first = op->operand_count - WINDOW_OPERANDS;
    if (!refined_result(rewriter->eval))
        return false;
    OpState *state = static_op_state(rewriter, op, "stablehlo.reduce_window", first);
    for (size_t i = 0; i < WINDOW_OPERANDS; i++)
        if (!fix_operand(rewriter->eval, state, first + i, window_lists[i] ?: "padding"))
            return false;
    const Block *callee = called_body(context, op);
    OpState *call = new_op_state(rewriter, "func.call");
    add_attr(call, "callee", op_attr(op, "called_computations")->items[0]);
    build_reducer(state, call, types_of(context, block_arguments(callee)),
                  types_of(context, block_yields(callee)));
    return replace_op_with(rewriter, op, state);
}

/* stablehlo.select_and_scatter. */

enum { OPERAND, SOURCE, INITIAL };

static void verify_select_and_scatter(Verify *verify, const Op *op)
{
    const Type *element = operand_element(op, OPERAND);
    const Type *truth = type_bool(verify->context);
    require_rank(verify, "the source", op->operands[SOURCE]->type, operand_rank(op, OPERAND));
    require_rank(verify, "the initial value", op->operands[INITIAL]->type, 0);
    verify_sliding(verify, operand_rank(op, 0),
                   (const char *[]){"window_dimensions", "window_strides", NULL});
    require_body(verify, op_body(op, 0), (Types){(const Type *[]){element, element}, 2},
                 (Types){&truth, 1});
    require_like_elements(verify, op->operands[OPERAND]->type, op->operands[SOURCE]->type);
    for (size_t i = SOURCE; i <= INITIAL; i++)
        require_reducer(verify, op_body(op, 1), (Values){op->operands + i, 1});
}

static void select_and_scatter_rule(Rule *rule)
{
    Shape counts = window_counts(rule, 1);
    for (size_t axis = 0; axis < (size_t)counts.rank; axis++)
        rule_common(rule, counts.extents[axis], rule_extent(rule, SOURCE, axis),
                    "the number of windows and the source's extent");
    like_first_operand(rule);
}

/* The part of one window that is not padding. */
static Array *window_at(Context *context, const Array *array, const Sliding *slidings,
                        const int64_t *position)
{
    int64_t starts[MAX_RANK];
    int64_t extents[MAX_RANK];
    for (size_t axis = 0; axis < array->rank; axis++) {
        Sliding sliding = slidings[axis];
        __int128 start = position[axis] * extent_number(sliding.stride);
        start -= extent_number(sliding.low);
        __int128 end = start + extent_number(sliding.size);
        start = start < 0 ? 0 : start;
        end = end > array->extents[axis] ? array->extents[axis] : end;
        starts[axis] = start < end ? (int64_t)start : 0;
        extents[axis] = start < end ? (int64_t)(end - start) : 0;
    }
    return array_slice(context, array, starts, extents, NULL);
}

/* Which element of a window that is not empty is chosen, counting in row-major order. */
static int64_t select_in(ScalarBody *select, const Array *window)
{
    Context *context = select->eval->context;
    int64_t chosen = 0;
    for (int64_t i = 1, count = array_count(window); i < count; i++) {
        Temporaries mark = temporaries_mark(context);
        Fact pair[] = {array_nth(context, window, chosen), array_nth(context, window, i)};
        chosen = body_holds(select, pair) ? chosen : i;
        temporaries_drop(context, mark);
    }
    return chosen;
}

static Array *scatter_one_by_one(const Eval *eval, ScalarBody *select, ScalarBody *scatter)
{
    Context *context = eval->context;
    const Sliding *slidings = eval->rule->notes;
    const Array *source = combiner_operand(scatter, SOURCE, 1);
    Array *result = array_new(context, source->element, result_extents(eval, 0));
    array_fill(context, result, array_nth(context, combiner_operand(scatter, INITIAL, 0), 0));
    eval_spend(eval, array_count(source));
    EACH_POSITION (cursor, array_extents(source)) {
        Temporaries mark = temporaries_mark(context);
        Array *window = window_at(context, operand_array(eval, OPERAND), slidings, cursor.position);
        if (array_count(window) > 0) {
            int64_t place = array_nth_place(window_at(context, result, slidings, cursor.position),
                                            select_in(select, window));
            Fact pair[] = {array_get(context, result, place),
                           array_at(context, source, cursor.position)};
            Fact total;
            body_apply(scatter, pair, &total);
            array_set(context, result, place, total);
        }
        temporaries_drop(context, mark);
    }
    return result;
}

static void eval_select_and_scatter(Eval *eval)
{
    ScalarBody *select = body_of_region(eval, 0);
    ScalarBody *scatter = body_of_region(eval, 1);
    Array *result = scatter_to_extremes(eval, select, scatter, eval->rule->notes);
    return_converted(eval, 0,
                     result ?: scatter_one_by_one(eval, select, widened_combiner(scatter)));
}

static const Schema select_and_scatter_schema = {
    .operands = "operand: ranked_tensor, source: ranked_tensor, init_value: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = "window_dimensions?: i64_array, window_strides?: i64_array, padding?: dense",
    .regions = "select: block, scatter: block",
};

const OpDef hlo_window_rows[] = {
    {"stablehlo.reduce_window", &reduce_window_schema, PURE,
     TENSOR_OP(verify_reduce_window, reduce_window_rule, eval_reduce_window)},
    {"stablehlo.select_and_scatter", &select_and_scatter_schema, PURE,
     TENSOR_OP(verify_select_and_scatter, select_and_scatter_rule, eval_select_and_scatter)},
    {0},
};

/* While folding, its function may be half rewritten. The static form is folded in its place. */
const OpDef window_targets[] = {
    {"stablehlo.dynamic_reduce_window", NULL, PURE | RUN_ONLY,
     TENSOR_OP(verify_dynamic_reduce_window, reduce_window_rule, eval_reduce_window),
     .rewrite = fix_window},
    {0},
};
