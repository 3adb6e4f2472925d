/* Runs the hooks and shape rules of ops on facts that carry expressions, and reads expressions off
 * what they give. */
#include "interp/relations/relations.h"
#include "ops/eval/dispatch.h"
#include "ops/scalar/symbolic.h"

/* Facts. */

/* Two algebras must not meet in one expression. */
static Fact without_other_symbols(const Relations *relations, Fact fact)
{
    return fact_symbolic(fact) && fact_symbolic(fact)->algebra != relations->algebra ? UNKNOWN
                                                                                     : fact;
}

static Fact with_expression(const Relations *relations, unsigned width, Fact fact,
                            const Symbolic *expression)
{
    return fact_equal_to(relations->host.context, width, without_other_symbols(relations, fact),
                         expression);
}

static Fact shaped_fact(Relations *relations, Slot slot, Fact fact)
{
    Context *context = relations->host.context;
    const Type *type = relations->code->types[slot];
    int rank = fact_rank(type, solved_fact(relations, slot));
    if (rank == UNRANKED || type->scalable)
        return UNKNOWN;
    size_t count = fact.kind == FACT_PARTIAL ? fact.partial->element_count : 0;
    Fact *parts = SCRATCH(context, Fact, (size_t)rank + count);
    for (int axis = 0; axis < rank; axis++) {
        parts[axis] = fact_extent(context, type, fact, (size_t)axis);
        if (!fact_is_constant(parts[axis]))
            parts[axis] = with_expression(relations, type_index(context)->width, parts[axis],
                                          extent_expression(relations, slot, axis));
    }
    for (size_t n = 0; n < count; n++)
        parts[(size_t)rank + n] =
            without_other_symbols(relations, fact_element(context, fact, (int64_t)n));
    return fact_shaped(context, (size_t)rank, parts, NULL, count, parts + rank);
}

/* Adds the expressions of a slot to a fact about it. */
static Fact related_fact(Relations *relations, Slot slot, Fact fact)
{
    const Type *type = relations->code->types[slot];
    if (fact_is_constant(fact) || slot == 0)
        return fact;
    if (has_expressions(type))
        return with_expression(relations, type->width, fact, expression_of(relations, slot));
    if (type_is_signless(type, 1))
        return with_expression(relations, 1, fact, condition_of(relations, slot));
    return type_is_shaped(type) ? shaped_fact(relations, slot, fact) : UNKNOWN;
}

static Fact relations_known(Host *host, const Value *value)
{
    Relations *relations = (Relations *)host;
    return related_fact(relations, value->slot, solved_fact(relations, value->slot));
}

/* An inequality is left as it is, since the algebra's own search would only repeat the prover's. */
static const Symbolic *compared(Meaning comparison, const Symbolic *a, const Symbolic *b)
{
    Orders orders = meaning_laws[comparison].orders;
    if (is_equality_test(comparison))
        return symbolic_rule(comparison).function(a, b);
    const Symbolic *lead = orders & IF_LESS ? symbolic_subtract(b, a) : symbolic_subtract(a, b);
    return slack_condition(orders & IF_EQUAL ? lead : symbolic_linear(lead, 1, -1));
}

/* The premises of the algebra are lemmas, so there is no need to simplify under them. */
static const Symbolic *own_expression(const Relations *relations, unsigned width, Fact fact)
{
    return fact_symbolic(fact) ?: symbolic_of(relations->algebra, width, fact);
}

static void note_demand(const Eval *eval, Meaning comparison, Fact a, Fact b,
                        UNUSED const char *what)
{
    Relations *relations = (Relations *)eval->host;
    if (!relations->judgement || !eval->rule)
        return;
    unsigned width = comparison ? type_index(eval->context)->width : 1;
    const Symbolic *condition = own_expression(relations, width, a);
    if (comparison)
        condition = compared(comparison, condition, own_expression(relations, width, b));
    judge_demand(relations->judgement, condition, !eval->rule->asks_too_much);
}

void use_relations_as_host(Relations *relations)
{
    relations->host.known = relations_known;
    relations->host.note_demand = note_demand;
    relations->host.infer_body = NULL;
    relations->host.shortcuts = NULL;
}

/* Without `relates`, only the operands that are constants are known. */
static Eval eval_of_step(Relations *relations, const Step *step, bool relates)
{
    Context *context = relations->host.context;
    size_t result_count = (size_t)larger(step->result_count, step->op->result_count) + 1;
    Fact *facts = SCRATCH_ROOM(context, Fact, step->operand_count + result_count);
    for (uint32_t i = 0; i < step->operand_count; i++) {
        Fact fact = solved_operand(relations->function, step, i);
        Slot slot = relations->code->operands[step->first_operand + i];
        if (relates)
            facts[i] = related_fact(relations, slot, fact);
        else
            facts[i] = fact_is_constant(fact) ? fact : UNKNOWN;
    }
    for (size_t i = 0; i < result_count; i++)
        facts[step->operand_count + i] = UNKNOWN;
    return (Eval){context, &relations->host, step->op, facts, facts + step->operand_count};
}

/* Extents. */

/* What the step's rule gives for one of its results. It is unranked if the step has no rule. */
static Shape ruled_shape(Relations *relations, const Step *step, Slot result, bool relates)
{
    ShapeRule *shape = step->kind == STEP_EVALUATE ? rule_of(step->op, step->def) : NULL;
    size_t number = result - step->first_result;
    if (!shape || number >= given_count(step->op) ||
        given_type(step->op, number) != relations->code->types[result])
        return (Shape){.rank = UNRANKED};
    Eval eval = eval_of_step(relations, step, relates);
    Rule rule;
    apply_rule(&rule, INFERRING, &eval, shape);
    return rule.has_failed ? (Shape){.rank = UNRANKED} : rule.results[number];
}

static bool has_axis_number(const Relations *relations, Slot slot, int axis)
{
    const Type *type = relations->code->types[slot];
    return type_is_shaped(type) && axis < fact_rank(type, solved_fact(relations, slot));
}

static SlotQuantity source_in(const Relations *relations, Shape shape, int axis)
{
    const Value *value = axis < shape.rank ? shape.extents[axis].value : NULL;
    if (value && value->type->kind == TYPE_INDEX)
        return (SlotQuantity){value->slot, ITS_VALUE};
    if (value && has_axis_number(relations, value->slot, (int)shape.extents[axis].axis))
        return (SlotQuantity){value->slot, (int)shape.extents[axis].axis};
    return (SlotQuantity){0};
}

SlotQuantity extent_source(Relations *relations, const Step *step, SlotQuantity extent)
{
    Temporaries mark = temporaries_mark(relations->host.context);
    Shape shape = ruled_shape(relations, step, extent.slot, false);
    SlotQuantity source = source_in(relations, shape, extent.axis);
    temporaries_drop(relations->host.context, mark);
    return position_of(relations, source.slot) < position_of(relations, extent.slot)
               ? source
               : (SlotQuantity){0};
}

static const Symbolic *defined_extent(Relations *relations, SlotQuantity extent)
{
    if (relations->slots[extent.slot].node)
        return parameter_expression(relations, extent);
    const Step *step = writer_of(relations, extent.slot);
    if (!step)
        return NULL;
    SlotQuantity source = {relations->code->operands[step->first_operand], extent.axis};
    if (step->kind != STEP_COPY)
        source = extent_source(relations, step, extent);
    if (source.slot)
        return quantity_expression(relations, source);
    Context *context = relations->host.context;
    Temporaries mark = temporaries_mark(context);
    Shape shape = ruled_shape(relations, step, extent.slot, true);
    const Symbolic *found = extent.axis < shape.rank ? symbolic_of(relations->algebra, 64,
                                                                   shape.extents[extent.axis].fact)
                                                     : NULL;
    temporaries_drop(context, mark);
    return found;
}

const Symbolic *extent_expression(Relations *relations, Slot slot, int axis)
{
    SlotQuantity extent = {slot, axis};
    SlotFacts *facts = &relations->slots[slot];
    if (!has_axis_number(relations, slot, axis))
        return variable_new(relations, VARIABLE_FREE, (SlotQuantity){0, ITS_VALUE})->name;
    if (!facts->extents)
        facts->extents =
            NEW_ARRAY(&relations->arena, const Symbolic *,
                      fact_rank(relations->code->types[slot], solved_fact(relations, slot)));
    const Symbolic *found = facts->extents[axis] ?: solved_expression(relations, extent);
    if (!found && relations_descend(relations)) {
        found = defined_extent(relations, extent) ?: facts->extents[axis];
        relations->depth--;
    }
    return facts->extents[axis] = found ?: variable_new(relations, VARIABLE_FREE, extent)->name;
}

/* Integers. */

static const Symbolic *position_given_by(Relations *relations, const Step *step, Slot slot)
{
    Eval eval = eval_of_step(relations, step, true);
    Fact length = step->def->position_length(&eval);
    SlotVariable *variable =
        variable_new(relations, VARIABLE_FREE, (SlotQuantity){slot, ITS_VALUE});
    bound_position(relations, variable,
                   symbolic_of(relations->algebra, type_index(eval.context)->width, length));
    return variable->name;
}

static const Symbolic *result_by_hooks(Relations *relations, const Step *step, Slot slot)
{
    size_t number = slot - step->first_result;
    Eval eval = eval_of_step(relations, step, true);
    if (step->def->infer)
        step->def->infer(&eval);
    Folded folded = fold_result(&eval, number);
    if (folded.value && position_of(relations, folded.value->slot) < position_of(relations, slot))
        return expression_of(relations, folded.value->slot);
    return symbolic_of(relations->algebra, relations->code->types[slot]->width, folded.fact);
}

/* The usual case of a `dim`, without the cost of facts. NULL if its axis is not known. */
static const Symbolic *extent_asked_for(Relations *relations, const Step *step)
{
    Slot shaped = relations->code->operands[step->first_operand];
    Fact axis = solved_operand(relations->function, step, 1);
    if (axis.kind != FACT_WORD || axis.word >= MAX_RANK ||
        !has_axis_number(relations, shaped, (int)axis.word))
        return NULL;
    return extent_expression(relations, shaped, (int)axis.word);
}

const Symbolic *result_expression(Relations *relations, Slot slot)
{
    const Step *step = writer_of(relations, slot);
    const OpDef *def = step->def;
    if (def != &step->op->info->def || op_region_count(step->op) > 0 || !(def->traits & PURE) ||
        (def->traits & PORTABLE && relations->host.demands_portability))
        return NULL;
    if (def->traits & GIVES_EXTENT)
        return extent_asked_for(relations, step);
    Temporaries mark = temporaries_mark(relations->host.context);
    const Symbolic *found = NULL;
    if (def->position_length)
        found = position_given_by(relations, step, slot);
    else if (def->infer || def->fold)
        found = result_by_hooks(relations, step, slot);
    temporaries_drop(relations->host.context, mark);
    return found;
}

void judge_by_rule(Judgement *judgement, const Step *step, const OpDef *def, RuleUse use)
{
    Relations *relations = judgement->relations;
    ShapeRule *shape = rule_of(step->op, def);
    judgement->point = point_of_step(relations, step);
    if (!shape) {
        judge_demand(judgement, NULL, true);
        return;
    }
    Temporaries mark = temporaries_mark(relations->host.context);
    Eval eval = eval_of_step(relations, step, true);
    Rule rule;
    eval.rule = &rule;
    relations->judgement = judgement;
    apply_rule(&rule, use, &eval, shape);
    relations->judgement = NULL;
    temporaries_drop(relations->host.context, mark);
}
