/* Shape rules, applied to the variables of the C: what a rule computes is written as C, and what it
 * demands is tested. */
#include "ops/emit/views.h"
#include "ops/eval/extents.h"

static Emitter *emitter_of(const Rule *rule)
{
    return (Emitter *)rule->eval->host;
}

static Fact fact_of(CScalar *scalar)
{
    return c_is_constant(scalar) ? scalar->known : (Fact){FACT_VARIABLE, .variable = scalar};
}

static CScalar *scalar_of(Emitter *emitter, const Type *type, Fact fact)
{
    DECLINE_UNLESS(emitter, fact.kind == FACT_WORD || fact.kind == FACT_VARIABLE);
    return fact.kind == FACT_WORD ? c_constant(emitter, type, fact.word) : fact.variable;
}

CScalar *c_extent(Emitter *emitter, Extent extent)
{
    return scalar_of(emitter, emitter->wide, extent.fact);
}

static Fact operand_extent(const Rule *rule, size_t operand, size_t axis)
{
    const CValue *view = &emitter_of(rule)->operands[operand];
    return view->element ? fact_of(view->extents[axis]) : UNKNOWN;
}

static Fact operand_item(const Rule *rule, size_t operand, size_t n)
{
    Emitter *emitter = emitter_of(rule);
    const Type *type = emitter->operand_types[operand];
    DECLINE_UNLESS(emitter, form_of(type) == AS_LANES && type->rank <= 1 &&
                                n < (size_t)type_element_count(type));
    CScalar *index = c_number(emitter, (int64_t)n);
    CValue item = c_row(emitter, &emitter->operands[operand], &index, (size_t)type->rank);
    ready_to_read(emitter, &item);
    CScalar *number = c_read(emitter, &item, NULL);
    if (has_sign(type->element))
        return fact_of(c_widen(emitter, number));
    number = c_convert(emitter, MEANS_resize_unsigned, number, emitter->wide);
    require_that(emitter, MEANS_greater_equal_signed, number, c_number(emitter, 0));
    return fact_of(number);
}

static Fact compute(const Rule *rule, Meaning meaning, const Type *type, Fact a, Fact b)
{
    Emitter *emitter = emitter_of(rule);
    return fact_of(c_with_flags(emitter, meaning, meaning_may_wrap(meaning) ? NO_SIGNED_WRAP : 0,
                                scalar_of(emitter, type, a), scalar_of(emitter, type, b)));
}

static void demand(const Rule *rule, Fact truth)
{
    Emitter *emitter = emitter_of(rule);
    require(emitter, scalar_of(emitter, type_bool(rule->context), truth));
}

void emit_rule(Emitter *emitter)
{
    static const RuleEmitter hooks = {operand_extent, operand_item, compute, demand};
    ShapeRule *shape = rule_of(emitter->step->op, emitter->step->def);
    Fact *facts = EMITTER_ARRAY(emitter, Fact, emitter->step->operand_count);
    for (size_t i = 0; i < emitter->step->operand_count; i++) {
        CScalar *scalar = emitter->operands[i].scalar;
        facts[i] = UNKNOWN;
        if (emitter->operand_types[i]->kind == TYPE_INDEX)
            facts[i] = c_is_constant(scalar) ? scalar->known : fact_of(c_widen(emitter, scalar));
    }
    emitter->host.rule_emitter = &hooks;
    emitter->eval.operands = facts;
    emitter->eval.rule = EMITTER_ARRAY(emitter, Rule, 1);
    apply_rule(emitter->eval.rule, EMITTING, &emitter->eval, shape ?: as_typed);
    DECLINE_UNLESS(emitter, !emitter->eval.rule->has_failed);
}
