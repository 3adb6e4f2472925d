#include "ops/eval/plan.h"

#include "ops/eval/dispatch.h"
#include "ops/eval/elementwise.h"
#include "ops/eval/fusion.h"
#include "ops/eval/rule.h"

/* Constants. */

typedef struct ConstantPlan {
    OpPlan plan;
    Fact value;
} ConstantPlan;

static bool give_constant(const OpPlan *plan, Eval *eval)
{
    eval->results[0] = ((const ConstantPlan *)plan)->value;
    return true;
}

static const OpPlan *plan_constant(const Eval *eval, Arena *arena)
{
    ConstantPlan own = {{give_constant}, UNKNOWN};
    evaluate(&(Eval){eval->context, eval->host, eval->op, NULL, &own.value}, &eval->op->info->def,
             0, 1);
    bool lasts = own.value.kind == FACT_ARRAY && own.value.array->object.references == PERMANENT;
    return lasts ? KEEP_PLAN(arena, &own) : NULL;
}

/* Meanings, on tensors and vectors that are too short to fuse. */

typedef struct LoopPlan {
    OpPlan plan;
    ElementLoop loop;
} LoopPlan;

static bool run_planned_loop(const OpPlan *plan, Eval *eval)
{
    const ElementLoop *loop = &((const LoopPlan *)plan)->loop;
    Array *operands[MOST_LOOP_OPERANDS] = {eval->operands[0].array};
    for (size_t i = 1; i < loop->arity; i++)
        operands[i] = eval->operands[i].array;
    Array *result = map_loop(eval, loop, operands, true);
    if (result)
        eval_return(eval, result);
    return result != NULL;
}

static const OpPlan *plan_meaning(const Eval *eval, Arena *arena)
{
    const Op *op = eval->op;
    const Type *type = op_type(op);
    if (!type_is_aggregate(type) || type_element_count(type) >= LEAST_DEFERRED)
        return NULL;
    Scalar scalar = op_scalar(op);
    if (!scalar.meaning || meaning_laws[scalar.meaning].arity != op->operand_count)
        return NULL;
    for (size_t i = 0; i < op->operand_count; i++)
        if (!type_is_aggregate(op->operands[i]->type) ||
            !integers_equal(type_extents(op->operands[i]->type), type_extents(type)))
            return NULL;
    LoopPlan own = {{run_planned_loop}};
    return find_element_loop(eval->context, &scalar, type_element_count(type), &own.loop)
               ? KEEP_PLAN(arena, &own)
               : NULL;
}

static bool is_plannable(const Type *type)
{
    if (!type_is_shaped(type))
        return type->is_word;
    return type_is_aggregate(type) && type_is_static(type) && !type->scalable && !type->encoding &&
           type_element_count(type) > 0 && type->element->size > 0;
}

const OpPlan *plan_op(const Eval *eval, Arena *arena)
{
    const Op *op = eval->op;
    const OpDef *def = &op->info->def;
    for (size_t i = 0; i < op->operand_count; i++)
        if (!is_plannable(op->operands[i]->type) || eval->operands[i].kind == FACT_POISON ||
            eval->operands[i].kind == FACT_ERROR)
            return NULL;
    if (op->result_count != 1 || !is_plannable(op_type(op)) || computes_quantized(op))
        return NULL;
    if (op_has(op, CONSTANT) && op->operand_count == 0)
        return plan_constant(eval, arena);
    if (!def->plan)
        return is_meaning_alone(op) && (def->meaning || def->choose_meaning)
                   ? plan_meaning(eval, arena)
                   : NULL;
    Rule rule;
    Eval ruled = *eval;
    apply_rule(&rule, RUNNING, &ruled, def->shape);
    ruled.rule = &rule;
    return def->plan(&ruled, arena);
}
