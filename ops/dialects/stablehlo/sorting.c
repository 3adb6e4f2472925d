/* `sort` and the forms of `top_k`. Every sort is stable. */
#include "ops/dialects/stablehlo/combiner.h"
#include "ops/dialects/stablehlo/comparators.h"
#include "ops/dialects/stablehlo/custom_call.h"
#include "ops/dialects/stablehlo/operation.h"

/* The rows of some arrays that are being sorted together. */
typedef struct Sorting {
    const Eval *eval;
    Array **rows;
    size_t row_count;
    /* NULL to put the largest first. */
    ScalarBody *comparator;
} Sorting;

static bool precedes(const Sorting *sorting, int64_t first, int64_t second)
{
    Context *context = sorting->eval->context;
    Temporaries mark = temporaries_mark(context);
    Fact *pairs = SCRATCH(context, Fact, 2 * sorting->row_count);
    for (size_t i = 0; i < sorting->row_count; i++) {
        pairs[2 * i] = array_at(context, sorting->rows[i], &first);
        pairs[2 * i + 1] = array_at(context, sorting->rows[i], &second);
    }
    DEMAND(sorting->eval,
           sorting->comparator || (fact_is_number(pairs[0]) && fact_is_number(pairs[1])),
           "compares poison");
    bool holds = sorting->comparator
                     ? body_holds(sorting->comparator, pairs)
                     : element_precedes(context, sorting->rows[0]->element, pairs[1], pairs[0]);
    temporaries_drop(context, mark);
    return holds;
}

/* Finds the first `wanted` of some positions, in order, and loses the rest.
 * A comparator may fail or contradict itself, which qsort does not allow for. */
static void merge_sort(const Sorting *sorting, int64_t *order, int64_t *spare, int64_t count,
                       int64_t wanted)
{
    if (count < 2)
        return;
    int64_t middle = count / 2;
    merge_sort(sorting, order, spare, middle, wanted);
    merge_sort(sorting, order + middle, spare, count - middle, wanted);
    int64_t merged = smaller(count, wanted);
    for (int64_t i = 0, left = 0, right = middle; i < merged; i++) {
        bool takes_right =
            left == middle || (right < count && precedes(sorting, order[right], order[left]));
        spare[i] = order[takes_right ? right++ : left++];
    }
    memcpy(order, spare, (size_t)merged * sizeof(int64_t));
}

/* The last, unless `sort` names another. */
static int64_t sorted_axis(const Op *op)
{
    return op_is(op, "stablehlo.sort") && op_attr(op, "dimension")
               ? wrapped_axis(op, "dimension", 0)
               : op->operands[0]->type->rank - 1;
}

/* These arrays have the sorted axis last. A result past the last input takes the positions. */
static void sort_row(Sorting *sorting, Array *const *inputs, Array *const *results,
                     Integers position)
{
    Context *context = sorting->eval->context;
    for (size_t i = 0; i < sorting->row_count; i++)
        sorting->rows[i] = array_row(context, inputs[i], position);
    int64_t wanted = results[0]->extents[position.count];
    int64_t count = inputs[0]->extents[position.count];
    int64_t *order = array_data(
        array_new(context, type_integer(context, 64), (Integers){(int64_t[]){2, count}, 2}));
    for (int64_t i = 0; i < count; i++)
        order[i] = i;
    merge_sort(sorting, order, order + count, count, wanted);
    for (size_t i = 0; i < sorting->eval->op->result_count; i++) {
        Array *row = array_row(context, results[i], position);
        for (int64_t n = 0; n < wanted; n++)
            array_set(context, row, array_place(row, &n),
                      i < sorting->row_count
                          ? array_at(context, sorting->rows[i], &order[n])
                          : number_from_integer(context, row->element, order[n]));
    }
}

static SortKeys largest_first(Context *context, const Array *input)
{
    static const View views[DOMAIN_COUNT] = {[BOOLEANS] = VIEW_unsigned,
                                             [SIGNED_INTEGERS] = VIEW_signed,
                                             [UNSIGNED_INTEGERS] = VIEW_unsigned,
                                             [FLOATS] = VIEW_float};
    SortKeys keys = {0};
    if (can_sort_by_key(input->element, input->extents[input->rank - 1]))
        LIST_PUSH(&context->scratch, &keys,
                  (SortKey){input, views[domain_of(input->element)], true});
    return keys;
}

/* False if the comparator must be called. `axes` is the order of the inputs' axes. */
static bool sort_by_keys(const Sorting *sorting, Array *const *inputs, const int64_t *axes)
{
    const Eval *eval = sorting->eval;
    Context *context = eval->context;
    size_t rank = inputs[0]->rank;
    for (size_t i = 0; i < sorting->row_count; i++)
        if (context->observer || array_has_poison(inputs[i]))
            return false;
    SortKeys keys = sorting->comparator ? comparator_keys(sorting->comparator, inputs)
                                        : largest_first(context, inputs[0]);
    if (keys.count == 0)
        return false;
    Array *order = order_by_keys(context, keys.items, keys.count,
                                 result_extents(eval, 0).items[axes[rank - 1]]);
    int64_t places[MAX_RANK];
    for (size_t axis = 0; axis < rank; axis++)
        places[axes[axis]] = (int64_t)axis;
    for (size_t i = 0; i < eval->op->result_count; i++) {
        Array *rows = i < sorting->row_count ? take_in_order(context, inputs[i], order) : order;
        eval->results[i] = fact_array(array_transpose(context, rows, places));
    }
    return true;
}

static void sort_along(const Eval *eval, int64_t axis, ScalarBody *comparator)
{
    size_t row_count = comparator ? eval->op->result_count : 1;
    Context *context = eval->context;
    Sorting sorting = {eval, SCRATCH(context, Array *, row_count), row_count, comparator};
    eval_spend(eval, array_count(operand_array(eval, 0)));
    Integers others = axes_outside(context, 1ULL << axis, operand_rank(eval->op, 0));
    const int64_t *order = axes_joined(context, others, (Integers){&axis, 1}).items;
    Array **inputs = SCRATCH(context, Array *, row_count);
    Array **results = SCRATCH(context, Array *, eval->op->result_count);
    for (size_t i = 0; i < row_count; i++)
        inputs[i] = array_transpose(context, operand_array(eval, i), order);
    if (sort_by_keys(&sorting, inputs, order))
        return;
    for (size_t i = 0; i < eval->op->result_count; i++) {
        eval->results[i] = fact_array(new_result(eval, i));
        results[i] = array_transpose(context, eval->results[i].array, order);
    }
    EACH_POSITION (cursor, ((Integers){inputs[0]->extents, others.count})) {
        Temporaries mark = temporaries_mark(context);
        sort_row(&sorting, inputs, results, (Integers){cursor.position, others.count});
        temporaries_drop(context, mark);
    }
}

static void eval_sort(Eval *eval)
{
    sort_along(eval, sorted_axis(eval->op),
               op_region_count(eval->op) > 0 ? body_of_region(eval, 0) : NULL);
}

/* There is one input for each result. */
static void require_sorted_inputs(const Verify *verify, int64_t axis, const Block *comparator)
{
    const Op *op = verify->op;
    size_t count = op->result_count;
    const Type **pairs = SCRATCH(verify->context, const Type *, 2 * count);
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = pairs[2 * i + 1] = operand_element(op, i);
        require_type(verify, "a result's element", op->results[i].type->element, pairs[2 * i]);
    }
    require_axes(verify, "'dimension'", (Integers){&axis, 1}, op->operands[0]->type->rank);
    require_body(verify, comparator, (Types){pairs, 2 * count},
                 (Types){(const Type *[]){type_bool(verify->context)}, 1});
}

/* stablehlo.sort. */

static void verify_sort(Verify *verify, const Op *op)
{
    REQUIRE(verify, op->operand_count > 0 && op->result_count == op->operand_count,
            "expects a result for each input");
    require_sorted_inputs(verify, sorted_axis(op), op_body(op, 0));
}

static const Schema sort_schema = {
    .operands = "inputs*: ranked_tensor",
    .results = "results*: ranked_tensor",
    .attributes = "dimension?: i64, is_stable?: bool",
    .regions = "comparator: block",
};

/* chlo.top_k, and @stablehlo.dynamic_top_k, which takes k as an operand. */

static void verify_top_k(Verify *verify, const Op *op)
{
    if (op_is(op, "stablehlo.custom_call")) {
        require_ranked_tensors(verify, 2, 2);
        require_integers(verify, "k", op->operands[1]->type, (Integers){0});
    }
    REQUIRE(verify, operand_rank(op, 0) > 0, "expects an operand with at least one axis");
    require_type(verify, "the values' element", op_type(op)->element, operand_element(op, 0));
    require_type(verify, "the indices' element", op->results[1].type->element,
                 type_integer(verify->context, 32));
}

static void top_k_rule(Rule *rule)
{
    Shape shape = rule_shape(rule, 0);
    Extent k = rule->op->operand_count > 1 ? rule_operand_item(rule, 1, 0)
                                           : extent_of(op_number(rule->op, "k"));
    rule_demand_at_least(rule, k, 0, "k");
    rule_demand(rule, MEANS_less_equal_signed, k, shape.extents[shape.rank - 1],
                "k and the last extent");
    shape.extents[shape.rank - 1] = k;
    rule_give_all(rule, shape);
}

static const Schema top_k_schema = {
    .operands = "operand: ranked_tensor",
    .results = "values: ranked_tensor, indices: ranked_tensor",
    .attributes = "k: i64",
    .format = "($operand, k = $k) attrs : type($operand) -> (type($values), type($indices))",
};

/* @ApproxTopK, which is exact here. It takes the inputs, and as many initial values. Its dynamic
 * form then takes k. */

static bool takes_k(const Op *op)
{
    return !string_is(op_attr(op, "call_target_name")->text, "ApproxTopK");
}

static void verify_approx_top_k(Verify *verify, const Op *op)
{
    size_t count = op->result_count;
    const Block *comparator = called_body(verify->context, op);
    require_ranked_tensors(verify, op->operand_count, count);
    REQUIRE(verify, count > 0 && call_input_count(op) == 2 * count + takes_k(op),
            "expects an input and an initial value for each result");
    if (takes_k(op))
        require_integers(verify, "k", op->operands[2 * count]->type, (Integers){0});
    REQUIRE(verify, comparator, "expects to call one function, which has one block");
    require_sorted_inputs(verify, call_number(op, "reduction_dim"), comparator);
}

/* Unless it aggregates, it gives as many candidates as its types say. */
static void approx_top_k_rule(Rule *rule)
{
    const Op *op = rule->op;
    size_t axis = (size_t)call_number(op, "reduction_dim");
    Shape shape = rule_shared_shape(rule, 0, op->result_count);
    Extent k = takes_k(op) ? rule_operand_item(rule, 2 * (size_t)op->result_count, 0)
                           : extent_of(call_number(op, "top_k"));
    if (call_setting(op, "aggregate_to_topk") && !call_number(op, "aggregate_to_topk")) {
        Integers stated = type_extents(op_type(op));
        bool is_stated = axis < stated.count && stated.items[axis] != DYNAMIC;
        k = is_stated ? extent_of(stated.items[axis]) : shape.extents[axis];
    }
    rule_demand_at_least(rule, k, 0, "k");
    rule_demand(rule, MEANS_less_equal_signed, k, shape.extents[axis], "k and the searched extent");
    shape.extents[axis] = k;
    rule_give_all(rule, shape);
}

static void eval_approx_top_k(Eval *eval)
{
    sort_along(eval, call_number(eval->op, "reduction_dim"), called_scalar_body(eval));
}

/* Another machine may find other elements, so `fold` leaves it. */
#define APPROXIMATE \
    PURE | RUN_ONLY, TENSOR_OP(verify_approx_top_k, approx_top_k_rule, eval_approx_top_k)

const OpDef hlo_sort_rows[] = {
    {"stablehlo.sort", &sort_schema, PURE, TENSOR_OP(verify_sort, like_all_operands, eval_sort)},
    {0},
};

const OpDef chlo_sort_rows[] = {
    {"chlo.top_k", &top_k_schema, PURE, TENSOR_OP(verify_top_k, top_k_rule, eval_sort)},
    {0},
};

const OpDef sort_targets[] = {
    {"ApproxTopK", NULL, APPROXIMATE},
    {"stablehlo.dynamic_approx_top_k", NULL, APPROXIMATE},
    {"stablehlo.dynamic_top_k", NULL, PURE,
     DYNAMIC_OP(verify_top_k, top_k_rule, eval_sort, "chlo.top_k", "k")},
    {0},
};
