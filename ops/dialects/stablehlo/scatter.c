/* `scatter`. Its operands are the inputs, the indices, and an update for each input. */
#include "ops/dialects/stablehlo/combiner.h"
#include "ops/dialects/stablehlo/runs.h"
#include "ops/emit/reductions.h"

static void verify_scatter(Verify *verify, const Op *op)
{
    size_t count = op->result_count;
    REQUIRE(verify, count > 0 && op->operand_count == 2 * count + 1,
            "expects indices, and an input and an update for each result");
    require_reducer(verify, op_body(op, 0), (Values){op->operands, count});
    require_reducer(verify, op_body(op, 0), values_from(op_operands(op), count + 1));
    verify_indexing(verify, op);
}

static void scatter_rule(Rule *rule)
{
    size_t count = rule->op->result_count;
    const Indexing *indexing = indexing_rule(rule);
    Shape inputs = rule_shared_shape(rule, 0, count);
    Shape updates = rule_shared_shape(rule, count + 1, count);
    for (size_t i = 0; i < indexing->choosing.count; i++)
        rule_common(rule, updates.extents[indexing->paired.items[i]],
                    rule_extent(rule, count, indexing->choosing.items[i]),
                    "the extents of the updates and the indices");
    for (size_t i = 0; i < indexing->sliced.count; i++)
        rule_demand(rule, MEANS_less_equal_signed, updates.extents[indexing->window.items[i]],
                    inputs.extents[indexing->sliced.items[i]],
                    "an update's window and the input's extent");
    rule_give_all(rule, inputs);
}

/* Narrows a window, and moves its start, to what lies inside the operand. False if nothing does. */
static bool clip_window(const Indexing *indexing, const Array *operand, int64_t *start,
                        Array *window)
{
    for (size_t i = 0; i < window->rank; i++) {
        int64_t axis = indexing->sliced.items[i];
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

static void scatter_one(const Indexing *indexing, ScalarBody *combiner, Array *const *updates,
                        Integers choice)
{
    const Eval *eval = indexing->eval;
    size_t count = eval->op->result_count;
    Array **slices = SCRATCH(eval->context, Array *, 2 * count);
    Array **windows = slices + count;
    for (size_t i = 0; i < count; i++) {
        const Array *result = eval->results[i].array;
        int64_t start[MAX_RANK];
        find_start(indexing, choice.items, result->rank, start);
        windows[i] = array_row(eval->context, updates[i], choice);
        if (!clip_window(indexing, result, start, windows[i]))
            return;
        slices[i] = slice_at(indexing, result, start, array_extents(windows[i]));
    }
    Nest nest = combining_nest(combiner, slices, windows);
    run_nest(&nest);
}

/* Whether so many updates may meet that their sums are worth a wider copy of the input. */
static bool is_crowded(const Eval *eval, const Indexing *indexing)
{
    enum { ELEMENTS_PER_UPDATE = 64 };
    int64_t updates = array_count(operand_array(eval, eval->op->result_count + 1));
    return !op_number(eval->op, "unique_indices") &&
           extents_product(indexing->choices) > MOST_TERMS_IN_ORDER &&
           updates >= array_count(operand_array(eval, 0)) / ELEMENTS_PER_UPDATE;
}

static bool gives_update(const ScalarBody *combiner)
{
    return combiner->steps.count == 0 && combiner->yields.count == 1 &&
           combiner->yields.items[0] == &combiner->arguments[1];
}

/* False unless the body is one commutative meaning, or gives the update. */
static bool scatter_plainly(const Indexing *indexing, const ScalarBody *combiner, Array *totals)
{
    const Eval *eval = indexing->eval;
    Meaning meaning = plain_combiner(combiner, totals->element);
    return (meaning || gives_update(combiner)) &&
           scatter_runs(
               indexing, meaning, totals,
               array_transpose(eval->context, operand_array(eval, 2), indexing->paired.items));
}

static void scatter_each(const Indexing *indexing, ScalarBody *combiner)
{
    Context *context = indexing->eval->context;
    size_t count = indexing->eval->op->result_count;
    Array **updates = SCRATCH(context, Array *, count);
    for (size_t i = 0; i < count; i++)
        updates[i] = array_transpose(context, combiner_operand(combiner, count + 1 + i, i),
                                     indexing->paired.items);
    if (array_count(updates[0]) == 0)
        return;
    EACH_POSITION (cursor, indexing->choices) {
        Temporaries mark = temporaries_mark(context);
        scatter_one(indexing, combiner, updates,
                    (Integers){cursor.position, indexing->choices.count});
        temporaries_drop(context, mark);
    }
}

static void eval_scatter(Eval *eval)
{
    Context *context = eval->context;
    size_t count = eval->op->result_count;
    ScalarBody *combiner = body_of_region(eval, 0);
    const Indexing *indexing = start_indexing(eval);
    if (is_crowded(eval, indexing))
        combiner = widened_combiner(combiner);
    /* A body in the executor may capture an input, which then cannot be updated in place. */
    bool is_sealed = !combiner->region.host;
    for (size_t i = 0; i < count; i++) {
        Array *input = combiner_operand(combiner, i, i);
        if (input != operand_array(eval, i))
            input = array_pack(context, input);
        else
            input = is_sealed ? eval_writable_at(eval, i) : array_clone(context, input);
        eval->results[i] = fact_array(input);
    }
    if (!scatter_plainly(indexing, combiner, eval->results[0].array))
        scatter_each(indexing, combiner);
    for (size_t i = 0; i < count; i++)
        return_converted(eval, i, eval->results[i].array);
}

/* The part of the input that the one update goes to. It is tested to lie inside. */
static CValue emit_window(Emitter *emitter, const Indexing *indexing, const CValue *whole)
{
    const CValue *update = &emitter->operands[2];
    CValue window = c_view(emitter, whole, update->rank, update->extents);
    CScalar **sizes = EMITTER_ARRAY(emitter, CScalar *, whole->rank);
    for (size_t i = 0; i < indexing->sliced.count; i++) {
        window.strides[indexing->window.items[i]] = whole->strides[indexing->sliced.items[i]];
        sizes[indexing->sliced.items[i]] = update->extents[indexing->window.items[i]];
    }
    for (size_t i = 0; i < indexing->starts.count; i++) {
        int64_t axis = indexing->starts.items[i];
        CScalar *start = c_extent(emitter, rule_operand_item(emitter->eval.rule, 1, i));
        CScalar *last = c_apply(emitter, MEANS_subtract, whole->extents[axis],
                                sizes[axis] ?: c_number(emitter, 1));
        hand_over_unless(emitter, c_apply(emitter, MEANS_less_equal_unsigned, start, last));
        c_advance(emitter, &window, start, whole->strides[axis]);
    }
    return window;
}

/* For one small update, as `x.at[i].set(y)` makes in a loop. */
static void emit_scatter(Emitter *emitter)
{
    const Op *op = emitter->step->op;
    const Type *type = op_type(op);
    DECLINE_UNLESS(emitter, op->result_count == 1 && type == emitter->operand_types[0] &&
                                type_is_static(type) && type_element_count(type) > 0 &&
                                form_of(emitter->operand_types[2]) == AS_LANES &&
                                operand_element(op, 2) == type->element);
    const ScalarBody *body = body_of_block(&emitter->eval, op_body(op, 0), NULL, NULL);
    Meaning meaning = body ? plain_combiner(body, type->element) : NO_MEANING;
    DECLINE_UNLESS(emitter, meaning || (body && gives_update(body) &&
                                        body->arguments[1].type == type->element));
    emit_rule(emitter);
    const Indexing *indexing = emitter->eval.rule->notes;
    DECLINE_UNLESS(emitter, indexing->choosing.count == 0);

    CValue whole = c_writable(emitter, 0);
    CValue window = emit_window(emitter, indexing, &whole);
    if (meaning)
        reduce_elements(emitter, meaning, window, emitter->operands[2], NULL, NULL);
    else
        copy_elements(emitter, window, emitter->operands[2]);
    give_whole(emitter, 0, whole);
}

static const Schema scatter_schema = {
    MANY_TENSORS,
    .attributes =
        "scatter_dimension_numbers: any, indices_are_sorted?: bool, unique_indices?: bool",
    .regions = "update_computation: block",
    .complete = complete_indexing,
};

const OpDef hlo_scatter_rows[] = {
    {"stablehlo.scatter", &scatter_schema, PURE,
     TENSOR_OP(verify_scatter, scatter_rule, eval_scatter), .emit = emit_scatter},
    {0},
};
