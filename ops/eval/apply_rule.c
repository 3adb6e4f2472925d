/* Applies an op's shape rule, and takes from it the shapes of the results. */
#include "ops/eval/rule.h"
#include "ops/eval/trace.h"

void rule_give(Rule *rule, size_t result, Shape shape)
{
    if (result >= given_count(rule->op) || !type_is_shaped(given_type(rule->op, result)))
        return;
    Shape *given = &rule->results[result];
    if (given->rank == UNRANKED) {
        *given = shape;
    } else if (shape.rank == UNRANKED) {
        rule_demand_truth(rule, UNKNOWN, "the shape of an unranked operand must fit");
        for (int axis = 0; axis < given->rank; axis++)
            given->extents[axis] = (Extent){UNKNOWN, shape.value, (uint32_t)axis};
    } else if (shape.rank == given->rank) {
        memmove(given->extents, shape.extents, (size_t)shape.rank * sizeof(Extent));
    } else {
        rule_demand(rule, MEANS_equal, extent_of(shape.rank), extent_of(given->rank),
                    "the result's rank and its type's");
    }
}

void rule_give_all(Rule *rule, Shape shape)
{
    for (size_t i = 0; i < given_count(rule->op); i++)
        rule_give(rule, i, shape);
}

/* Whole rules. */

void as_typed(UNUSED Rule *rule)
{
}

static void give_like(Rule *rule, size_t result, size_t operand)
{
    if (type_is_shaped(rule->op->operands[operand]->type))
        rule_give(rule, result, rule_shape(rule, operand));
}

void like_first_operand(Rule *rule)
{
    give_like(rule, 0, 0);
}

void like_second_operand(Rule *rule)
{
    give_like(rule, 0, 1);
}

void like_each_operand(Rule *rule)
{
    for (size_t i = 0; i < given_count(rule->op); i++)
        give_like(rule, i, i);
}

void like_all_operands(Rule *rule)
{
    Shape shape = {0};
    for (size_t i = 0; i < rule->op->operand_count; i++)
        if (type_is_shaped(rule->op->operands[i]->type))
            shape = shape.value ? rule_common_shape(rule, shape, rule_shape(rule, i))
                                : rule_shape(rule, i);
    if (shape.value)
        rule_give_all(rule, shape);
}

void demands_unknown(Rule *rule)
{
    rule_demand_truth(rule, UNKNOWN, "what it needs of its operands is not worked out");
}

static void load_rule(Rule *rule)
{
    rule_demand_position(rule, 0);
}

static void store_rule(Rule *rule)
{
    rule_demand_position(rule, 1);
}

ShapeRule *rule_of(const Op *op, const OpDef *def)
{
    if (def->shape)
        return def->shape;
    if (def->traits & (LOADS | STORES))
        return def->traits & LOADS ? load_rule : store_rule;
    bool is_whole_op = def == &op->info->def;
    return is_whole_op && def->traits & ELEMENTWISE && !selects_whole(op) ? like_all_operands
                                                                          : NULL;
}

/* Applying a rule. */

static void fit_to_type(Rule *rule, Shape shape, const Type *type)
{
    for (size_t axis = 0; axis < type_extents(type).count; axis++) {
        Extent *extent = &shape.extents[axis];
        Extent stated = rule_lanes(rule, type->extents[axis], type_is_scalable_at(type, axis));
        bool is_given = extent->fact.kind != FACT_UNKNOWN || extent->value;
        if (extent_is_known(stated) && is_given)
            rule_common(rule, *extent, stated, "the result's extent and its type's");
        bool is_negative = extent_is_known(*extent) && (int64_t)extent->fact.word < 0;
        if ((is_negative && rule->use != VERIFYING) || extent->fact.kind == FACT_VARIABLE)
            rule_demand_at_least(rule, *extent, 0, "an extent of the result");
        if (type->extents[axis] != DYNAMIC)
            *extent = stated;
        else if (type->encoding && rule->use != VERIFYING && type_bound(type, axis) < INT64_MAX)
            rule_demand(rule, MEANS_less_equal_signed, *extent, extent_of(type_bound(type, axis)),
                        "an extent and its bound");
    }
}

static void follow(Rule *rule, ShapeRule *shape)
{
    const Op *op = rule->op;
    rule->results = SCRATCH_ROOM(rule->context, Shape, given_count(op));
    for (size_t i = 0; i < given_count(op); i++) {
        const Type *type = given_type(op, i);
        rule->results[i] = shape_new(rule->context, type_extents(type).count);
        if (type_is_shaped(type))
            rule->results[i].rank = type->rank;
    }
    rule->extents = given_count(op) > 0 ? rule->results[0].extents : NULL;
    shape(rule);
    rule->fault = NULL;
    for (size_t i = 0; i < given_count(op); i++)
        fit_to_type(rule, rule->results[i], given_type(op, i));
}

void apply_rule(Rule *rule, RuleUse use, const Eval *eval, ShapeRule *shape)
{
    *rule = (Rule){use, eval->context, eval->op, .eval = eval};
    follow(rule, shape);
}

void verify_by_rule(const Verify *verify, ShapeRule *shape)
{
    follow(&(Rule){VERIFYING, verify->context, verify->op, verify}, shape);
}

/* Running. */

Integers result_extents(const Eval *eval, size_t result)
{
    Shape shape = eval->rule->results[result];
    Integers extents = shape_numbers(eval->context, shape);
    if (shape.rank == UNRANKED || count_dynamic(extents) > 0)
        unsupported(eval, "is given a poison tensor whose extents are not known");
    return extents;
}

Array *new_result(const Eval *eval, size_t result)
{
    return array_new(eval->context, given_type(eval->op, result)->element,
                     result_extents(eval, result));
}

/* Inferring. */

static bool is_open(const Type *type)
{
    return type_is_shaped(type) && !type_is_static(type);
}

static Fact shape_as_fact(const Rule *rule, size_t result)
{
    const Type *type = rule->op->results[result].type;
    Shape shape = rule->results[result];
    if (rule->has_failed || shape.rank == UNRANKED)
        return UNKNOWN;
    Fact *extents = SCRATCH_ROOM(rule->context, Fact, shape.rank);
    bool is_new = type->rank == UNRANKED;
    for (int axis = 0; axis < shape.rank; axis++) {
        extents[axis] = extent_as_fact(rule, shape.extents[axis]);
        is_new = is_new || (type->extents[axis] == DYNAMIC && extents[axis].kind != FACT_UNKNOWN);
    }
    return is_new ? fact_shaped(rule->context, (size_t)shape.rank, extents, NULL, 0, NULL)
                  : UNKNOWN;
}

Fact infer_extents(const Eval *eval, size_t result)
{
    ShapeRule *shape = rule_of(eval->op, &eval->op->info->def);
    if (!shape || !is_open(eval->op->results[result].type))
        return UNKNOWN;
    Rule rule;
    apply_rule(&rule, INFERRING, eval, shape);
    return shape_as_fact(&rule, result);
}

void infer_shapes(Eval *eval, size_t result_count)
{
    Rule rule = {0};
    for (size_t i = 0; i < result_count; i++) {
        if (eval->results[i].kind != FACT_UNKNOWN || !is_open(eval->op->results[i].type))
            continue;
        ShapeRule *shape = rule_of(eval->op, &eval->op->info->def);
        if (!shape)
            return;
        if (!rule.op)
            apply_rule(&rule, INFERRING, eval, shape);
        eval->results[i] = shape_as_fact(&rule, i);
    }
}

const Type *refined_result(const Eval *eval)
{
    const Type *type = op_type(eval->op);
    Rule rule;
    apply_rule(&rule, INFERRING, eval, eval->op->info->def.shape);
    if (rule.has_failed)
        return NULL;
    Integers extents = shape_numbers(eval->context, rule.results[0]);
    return type_has_foreign_encoding(type) ? type : type_with_extents(eval->context, type, extents);
}
