/* Gives the counters of loops symbols in a report.
 *
 * The solver does not, since one symbol would stand for another number in each iteration. So what
 * it has left without an expression, or without a condition, is looked at again by relations. */
#include "interp/api/symbols.h"
#include "interp/shapes/shapes.h"
#include "interp/solver/drift.h"

static bool has_loop(const Code *code)
{
    for (uint32_t i = 0; i < code->node_count; i++)
        if (code->nodes[i].loop_end)
            return true;
    return false;
}

bool start_counters(ShapeAnalysis *shapes, const Specialisation *specialisation)
{
    const Function *function = specialisation->function;
    relations_finish(&shapes->relations);
    if (!function->summary.facts || !has_loop(function->code))
        return false;
    relations_start(&shapes->relations, &shapes->solver.machine.host, function, shapes->algebra);
    return true;
}

/* `i` for `%i`, and `i3` for `%3`. It differs from each of the user's symbols. */
static String counter_name(Algebra *algebra, const Value *counter)
{
    String name = value_name(algebra->context, counter);
    Text text = text_in(algebra->arena);
    if (name.length > 1 && is_digit(name.bytes[1]))
        put_format(&text, "i%.*s", (int)name.length - 1, name.bytes + 1);
    else
        put_parameter_name(&text, counter, NO_AXIS);
    while (table_find(&algebra->names, text_string(&text)))
        put_char(&text, '_');
    return text_string(&text);
}

static bool is_counter(Relations *relations, SlotVariable *variable)
{
    if (variable->kind != VARIABLE_CARRIED || variable->quantity.axis != ITS_VALUE)
        return false;
    const SlotFacts *facts = &relations->slots[variable->quantity.slot];
    return steers_loop(relations->code, facts->node - 1, facts->parameter);
}

/* False unless each variable in it is a counter. */
static bool name_counters(Relations *relations, const Symbolic *a)
{
    for (uint32_t i = 0; i < a->count; i++)
        if (!name_counters(relations, a->parts[i].of))
            return false;
    SlotVariable *variable = variable_of(a);
    if (!variable || a->name.length > 0)
        return true;
    const Value *value = value_in_slot(relations, variable->quantity.slot);
    if (value && is_counter(relations, variable))
        ((Symbolic *)a)->name = counter_name(relations->algebra, value);
    return a->name.length > 0;
}

/* Values. */

static Fact integer_with_counters(Relations *relations, SlotQuantity quantity, unsigned width,
                                  Fact fact)
{
    if (fact_is_constant(fact) || fact_symbolic(fact))
        return fact;
    const Symbolic *expression = quantity_expression(relations, quantity);
    return name_counters(relations, expression)
               ? fact_equal_to(relations->host.context, width, fact, expression)
               : fact;
}

Fact with_counters(ShapeAnalysis *shapes, const Value *value, Fact fact)
{
    Context *context = shapes->context;
    Relations *relations = &shapes->relations;
    const Type *type = value->type;
    if (has_expressions(type))
        return integer_with_counters(relations, (SlotQuantity){value->slot, ITS_VALUE}, type->width,
                                     fact);
    if (!type_is_ranked(type) || type_is_static(type) || fact_is_constant(fact) ||
        fact_tracked_count(fact) > 0)
        return fact;
    Fact *extents = SCRATCH(context, Fact, type->rank);
    for (int axis = 0; axis < type->rank; axis++)
        extents[axis] = integer_with_counters(relations, (SlotQuantity){value->slot, axis},
                                              type_index(context)->width,
                                              fact_extent(context, type, fact, (size_t)axis));
    return fact_shaped(context, (size_t)type->rank, extents, NULL, 0, NULL);
}

/* Constraints. */

/* The constraints of one op that are open for want of a condition. */
typedef struct OpenOp {
    LIST(Constraint *) constraints;
    Judgement judgement;
    bool was_judged;
} OpenOp;

static Table open_ops_of(ShapeAnalysis *shapes, const Specialisation *specialisation)
{
    Arena *arena = &shapes->relations.arena;
    Table ops = {0};
    for (uint32_t i = 0; i < specialisation->constraints.count; i++) {
        Constraint *constraint = specialisation->constraints.items[i];
        if (constraint->verdict != PLEAT_OPEN || constraint->condition)
            continue;
        TableEntry *entry = table_insert(arena, &ops, KEY_AT(&constraint->op));
        OpenOp *open = entry->value = entry->value ?: NEW(arena, OpenOp);
        open->judgement.relations = &shapes->relations;
        LIST_PUSH(arena, &open->constraints, constraint);
    }
    return ops;
}

/* The demands were judged together, so one condition stands for them all. */
static void apply_judgement(Relations *relations, const OpenOp *open)
{
    const Judgement *judgement = &open->judgement;
    bool has_condition = judgement->standing == MAY_BE_MET && judgement->condition &&
                         name_counters(relations, judgement->condition);
    for (uint32_t i = 0; i < open->constraints.count; i++) {
        Constraint *constraint = open->constraints.items[i];
        if (judgement->standing == ALWAYS_MET)
            constraint->verdict = PLEAT_PROVED;
        else if (has_condition)
            constraint->condition = judgement->condition;
    }
}

void judge_with_counters(ShapeAnalysis *shapes, const Specialisation *specialisation)
{
    const Code *code = shapes->relations.code;
    Table ops = open_ops_of(shapes, specialisation);
    for (const Step *step = code->steps; step < code->steps + code->step_count; step++) {
        OpenOp *open = step->kind == STEP_EVALUATE ? table_find(&ops, KEY_AT(&step->op)) : NULL;
        if (!open)
            continue;
        judge_by_rule(&open->judgement, step, step->def, CONSTRAINING);
        open->was_judged = true;
    }
    for (uint32_t i = 0; i < ops.count; i++)
        if (((const OpenOp *)ops.entries[i].value)->was_judged)
            apply_judgement(&shapes->relations, ops.entries[i].value);
}
