/* `select` and `clamp`. */
#include "ops/common/elements.h"
#include "ops/dialects/stablehlo/operation.h"
#include "ops/eval/dispatch.h"

/* An operand of rank 0 may stand for each element of the others. */

static Fact spread_like(const Eval *eval, size_t operand, const Array *model)
{
    return fact_array(
        array_broadcast(eval->context, eval_array_at(eval, operand), array_extents(model), NULL));
}

static void spread_rule(Rule *rule)
{
    Shape shape = rule_shape(rule, 1);
    for (size_t i = 0; i <= 2; i += 2) {
        Shape other = rule_shape(rule, i);
        if (other.rank != 0 || (i == 2 && op_is(rule->op, "stablehlo.select")))
            shape = rule_common_shape(rule, shape, other);
    }
    rule_give(rule, 0, shape);
}

/* stablehlo.select */

static void verify_select(Verify *verify, const Op *op)
{
    require_compatible(verify, "its result", op_type(op), op->operands[1]->type);
    require_compatible(verify, "its result", op_type(op), op->operands[2]->type);
    require_like_elements(verify, op->operands[1]->type, op->operands[2]->type);
}

static const Schema select_schema = {
    .operands = "pred: tensor<i1>, on_true: tensor, on_false: tensor",
    .results = "result: tensor",
    .format = "$pred, $on_true, $on_false attrs : @same_type($pred)",
    .custom = CUSTOM(&same_type_directive),
    .verify = verify_select,
};

void eval_hlo_select(Eval *eval)
{
    const Array *on_true = eval_array_at(eval, 1);
    eval_array_at(eval, 2);
    Fact operands[] = {spread_like(eval, 0, on_true), eval->operands[1], eval->operands[2]};
    if (array_is_splat(operands[0].array))
        operands[0] = fact_element(eval->context, operands[0], 0);
    Scalar scalar = {MEANS_select, .from = on_true->element, .to = on_true->element};
    return_checked(eval, map_scalar(eval, &scalar, operands).array);
}

/* stablehlo.clamp, which is a maximum and then a minimum. */

static void verify_clamp(Verify *verify, const Op *op)
{
    require_compatible(verify, "its result", op_type(op), op->operands[1]->type);
    for (size_t bound = 0; bound <= 2; bound += 2)
        require_like_elements(verify, op->operands[bound]->type, op_type(op));
}

static const Schema clamp_schema = {
    .operands = "min: tensor, operand: tensor, max: tensor",
    .results = "result: tensor",
    .format = "$min, $operand, $max" SAME_TYPES,
    .verify = verify_clamp,
};

static Scalar bounding(const Op *op, const Operation *operation)
{
    const Type *element = op_type(op)->element;
    return (Scalar){operation->meanings[domain_of(element)], .from = element, .to = element};
}

static void clamp_complex(Eval *eval, const Fact *operands, Fact *results)
{
    const Type *type = op_type(eval->op)->element;
    Fact raised = hlo_maximum.compute(eval, type, (Fact[]){operands[1], operands[0]});
    results[0] = hlo_minimum.compute(eval, type, (Fact[]){raised, operands[2]});
}

static void eval_clamp(Eval *eval)
{
    demand_plain_arrays(eval);
    Array *operand = eval_array_at(eval, 1);
    Fact operands[] = {spread_like(eval, 0, operand), fact_array(operand),
                       spread_like(eval, 2, operand)};
    Scalar raise = bounding(eval->op, &hlo_maximum);
    Scalar lower = bounding(eval->op, &hlo_minimum);
    if (raise.meaning) {
        operands[1] = map_scalar(eval, &raise, operands);
        eval->results[0] = map_scalar(eval, &lower, operands + 1);
    } else {
        Eval spread = *eval;
        spread.operands = operands;
        map_element_hook(&spread);
    }
}

static void emit_clamp(Emitter *emitter)
{
    const Op *op = emitter->step->op;
    CValue operands[3];
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        operands[i] = spread_operand(emitter, i);
    operands[1] = mapped_lanes(emitter, bounding(op, &hlo_maximum), operands);
    give(emitter, 0, mapped_lanes(emitter, bounding(op, &hlo_minimum), operands + 1));
}

static void infer_clamp(Eval *eval)
{
    const Type *type = op_type(eval->op);
    if (!is_integral(type) || !type_is_static(type) ||
        type_element_count(type) > MAX_TRACKED_ELEMENTS)
        return;
    Fact elements[MAX_TRACKED_ELEMENTS];
    Scalar raise = bounding(eval->op, &hlo_maximum);
    Scalar lower = bounding(eval->op, &hlo_minimum);
    for (int64_t n = 0; n < type_element_count(type); n++) {
        Fact facts[3];
        for (size_t i = 0; i < 3; i++)
            facts[i] = fact_element(eval->context, eval->operands[i],
                                    known_rank(eval, eval->op->operands[i]) == 0 ? 0 : n);
        facts[1] = infer_scalar(eval->host, eval->op, &raise, facts, false);
        elements[n] = infer_scalar(eval->host, eval->op, &lower, facts + 1, false);
    }
    infer_elements(eval, (size_t)type_element_count(type), elements);
}

const OpDef hlo_choice_rows[] = {
    {"stablehlo.select", &select_schema, PURE | FUSES, MEANS_select, .eval = eval_hlo_select,
     .emit = emit_elementwise, .shape = spread_rule},
    {"stablehlo.clamp", &clamp_schema, PURE | FUSES, .element = clamp_complex, .eval = eval_clamp,
     .emit = emit_clamp, .infer = infer_clamp, .shape = spread_rule},
    {0},
};
