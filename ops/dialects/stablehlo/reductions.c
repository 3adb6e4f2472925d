/* `reduce` and `map`. */
#include "ops/emit/reductions.h"
#include "ops/dialects/stablehlo/combiner.h"
#include "ops/emit/steps.h"

/* stablehlo.reduce. Its operands are the inputs, and then as many initial values. */

static void verify_reduce(Verify *verify, const Op *op)
{
    verify_inputs_and_initials(verify, op->operand_count);
    require_axes(verify, "its dimensions", op_integers(op, "dimensions"),
                 op->operands[0]->type->rank);
    require_reducer(verify, op_body(op, 0), (Values){op->operands, op->result_count});
}

static void reduce_rule(Rule *rule)
{
    Shape shape = rule_shared_shape(rule, 0, rule->op->result_count);
    Integers kept = axes_outside(rule->context, axes_listed(op_integers(rule->op, "dimensions")),
                                 (size_t)shape.rank);
    for (size_t i = 0; i < kept.count; i++)
        shape.extents[i] = shape.extents[kept.items[i]];
    shape.rank = (int)kept.count;
    rule_give_all(rule, shape);
}

static Array *reduce_plainly(const Eval *eval, const ScalarBody *combiner, Axes reduced)
{
    Array *terms = operand_array(eval, 0);
    Meaning meaning = plain_combiner(combiner, terms->element);
    if (!meaning || op_type(eval->op)->element != terms->element)
        return NULL;
    bool is_last_use = eval->last_uses & 1 && terms->object.references == 1;
    return reduce_in_blocks(eval, meaning, terms, reduced, eval_scalar_at(eval, 1), is_last_use);
}

static void eval_reduce(Eval *eval)
{
    ScalarBody *combiner = body_of_region(eval, 0);
    Axes reduced = axes_listed(op_integers(eval->op, "dimensions"));
    Array *totals = reduce_plainly(eval, combiner, reduced);
    if (totals) {
        eval_return(eval, totals);
        return;
    }
    eval->may_defer = false;
    for (size_t i = 0; i < eval->op->operand_count; i++)
        array_compute(eval->context, operand_array(eval, i));
    Array **terms = SCRATCH(eval->context, Array *, eval->op->result_count);
    for (size_t i = 0; i < eval->op->result_count; i++)
        terms[i] = combiner_operand(combiner, i, i);
    Windows windows[MAX_RANK];
    for (size_t axis = 0; axis < terms[0]->rank; axis++) {
        int64_t extent = terms[0]->extents[axis];
        windows[axis] =
            has_axis(reduced, axis) ? (Windows){1, 1, extent, 1} : (Windows){extent, 1, 1, 1};
    }
    reduce_windows(eval, combiner, terms, windows);
}

static void emit_in_order(Emitter *emitter, const ScalarBody *body)
{
    const Op *op = emitter->step->op;
    size_t count = op->result_count;
    const CValue *terms = emitter->operands;
    Axes reduced = axes_listed(op_integers(op, "dimensions"));
    Integers kept = axes_outside(emitter->host.context, reduced, terms->rank);
    CValue *totals = EMITTER_ARRAY(emitter, CValue, count);
    CValue *views = EMITTER_ARRAY(emitter, CValue, 2 * count);
    for (size_t i = 0; i < count; i++) {
        DECLINE_UNLESS(emitter, form_of(emitter->operand_types[i]) == AS_LANES &&
                                    op->results[i].type->element == terms[i].element);
        CValue initial = spread_operand(emitter, count + i);
        totals[i] = c_clone(emitter, &initial);
        views[i] = c_spread(emitter, &totals[i], terms->rank, terms->extents, kept.items);
        views[count + i] = terms[i];
    }
    Meaning combiner = plain_combiner(body, terms->element);
    if (combiner)
        reduce_elements(emitter, combiner, views[0], views[1], NULL, NULL);
    else
        reduce_by_body(emitter, body, views);
    for (size_t i = 0; i < count; i++)
        give(emitter, i, totals[i]);
}

static void emit_reduce(Emitter *emitter)
{
    const Op *op = emitter->step->op;
    const Type *type = emitter->operand_types[0];
    DECLINE_UNLESS(emitter, form_of(type) == AS_LANES && form_of(op_type(op)) == AS_LANES);
    const ScalarBody *body = body_of_block(&emitter->eval, op_body(op, 0), NULL, NULL);
    DECLINE_UNLESS(emitter, body);
    if (type_element_count(type) <= MOST_TERMS_IN_ORDER * type_element_count(op_type(op)))
        emit_in_order(emitter, body);
    else
        emit_kernel_call(emitter);
}

static const Schema reduce_schema = {
    MANY_TENSORS,
    .attributes = "dimensions: i64_array",
    .regions = "body: block",
    .parse = parse_hlo_reduce,
    .print = print_hlo_reduce,
};

/* stablehlo.map. */

static void verify_map(Verify *verify, const Op *op)
{
    REQUIRE(verify, op->operand_count > 0, "expects at least one input");
    size_t rank = operand_rank(op, 0);
    const Type **elements = SCRATCH(verify->context, const Type *, op->operand_count);
    for (size_t i = 0; i < op->operand_count; i++)
        elements[i] = operand_element(op, i);
    REQUIRE(verify,
            integers_equal(op_integers(op, "dimensions"), axes_outside(verify->context, 0, rank)),
            "expects its dimensions to be every axis, in order");
    require_body(verify, op_body(op, 0), (Types){elements, op->operand_count},
                 (Types){&op_type(op)->element, 1});
}

static void eval_map(Eval *eval)
{
    size_t count = eval->op->operand_count;
    Array **views = SCRATCH(eval->context, Array *, count + 1);
    for (size_t i = 0; i < count; i++)
        views[i] = operand_array(eval, i);
    views[count] = new_result(eval, 0);
    run_nest(&(Nest){body_of_region(eval, 0), array_extents(views[count]), views, count});
    eval_return(eval, views[count]);
}

static const Schema map_schema = {
    .operands = "inputs*: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = "dimensions: i64_array",
    .regions = "computation: block",
};

const OpDef hlo_reduction_rows[] = {
    {"stablehlo.reduce", &reduce_schema, PURE | FUSES,
     TENSOR_OP(verify_reduce, reduce_rule, eval_reduce), .emit = emit_reduce},
    {"stablehlo.map", &map_schema, PURE, TENSOR_OP(verify_map, like_all_operands, eval_map)},
    {0},
};
