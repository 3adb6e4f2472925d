/* The parameters of blocks: which are only another name for an earlier value, and what holds of
 * those that a loop carries. Apart from a counter's bounds, each lemma about a loop is a guess that
 * has been proved by induction. */
#include "interp/relations/relations.h"
#include "interp/solver/drift.h"

static uint32_t node_of(const Relations *relations, Slot parameter)
{
    return relations->slots[parameter].node - 1;
}

static bool is_counter(const Relations *relations, Slot parameter)
{
    return relations->code->nodes[node_of(relations, parameter)].counter.index == parameter;
}

bool follows_edges(const Relations *relations, Slot parameter)
{
    uint32_t node = node_of(relations, parameter);
    const Entrance *entrance = relations->nodes[node].entrances;
    if (!entrance || relations->code->nodes[node].is_irreducible)
        return false;
    while (entrance && argument_for(relations, entrance, parameter))
        entrance = entrance->next;
    return !entrance;
}

/* Origins. A quantity that is only passed on, through loops and joins, equals its one origin. */

enum { MOST_PASSED = 48, LONGEST_ORIGIN_SEARCH = 512 };

typedef struct OriginSearch {
    Relations *relations;
    /* The parameter that is asked about. What comes before it is not looked into. */
    uint32_t position;
    const Symbolic *origin;
    SlotQuantity passed[MOST_PASSED];
    size_t passed_count;
    int steps_left;
} OriginSearch;

static bool has_one_origin(OriginSearch *search, SlotQuantity quantity);

static bool arguments_have_one_origin(OriginSearch *search, SlotQuantity parameter)
{
    const Relations *relations = search->relations;
    for (size_t i = 0; i < search->passed_count; i++)
        if (search->passed[i].slot == parameter.slot && search->passed[i].axis == parameter.axis)
            return true;
    if (search->passed_count == MOST_PASSED || is_counter(relations, parameter.slot) ||
        !follows_edges(relations, parameter.slot))
        return false;
    search->passed[search->passed_count++] = parameter;
    const Entrance *entrance = relations->nodes[node_of(relations, parameter.slot)].entrances;
    for (; entrance; entrance = entrance->next)
        if (!has_one_origin(
                search,
                (SlotQuantity){argument_for(relations, entrance, parameter.slot), parameter.axis}))
            return false;
    return true;
}

static bool has_one_origin(OriginSearch *search, SlotQuantity quantity)
{
    Relations *relations = search->relations;
    while (position_of(relations, quantity.slot) >= search->position) {
        const Step *step = writer_of(relations, quantity.slot);
        if (--search->steps_left < 0)
            return false;
        if (relations->slots[quantity.slot].node)
            return arguments_have_one_origin(search, quantity);
        if (step && step->kind == STEP_COPY)
            quantity.slot = relations->code->operands[step->first_operand];
        else if (step && quantity.axis != ITS_VALUE)
            quantity = extent_source(relations, step, quantity);
        else
            return false;
    }
    if (!quantity.slot)
        return false;
    const Symbolic *origin = quantity_expression(relations, quantity);
    search->origin = search->origin ?: origin;
    return search->origin == origin;
}

const Symbolic *parameter_expression(Relations *relations, SlotQuantity quantity)
{
    if (!follows_edges(relations, quantity.slot))
        return NULL;
    OriginSearch search = {relations, position_of(relations, quantity.slot),
                           .steps_left = LONGEST_ORIGIN_SEARCH};
    if (has_one_origin(&search, quantity) && search.origin)
        return search.origin;
    /* The search may have come back here. */
    const Symbolic *made = known_expression(relations, quantity);
    if (made || (quantity.axis == ITS_VALUE && relations->code->types[quantity.slot]->width == 1))
        return made;
    bool is_carried = relations->code->nodes[node_of(relations, quantity.slot)].loop_end;
    return variable_new(relations, is_carried ? VARIABLE_CARRIED : VARIABLE_JOINED, quantity)->name;
}

/* Loops. */

bool counts_as_signed(const Relations *relations, Counter counter)
{
    const Type *type = relations->code->types[counter.index];
    if (!has_expressions(type))
        return false;
    Slot slots[] = {counter.lower, counter.upper, counter.step};
    for (size_t i = 0; counter.is_unsigned && i < COUNT_OF(slots); i++)
        if (fact_limits(type->width, solved_fact(relations, slots[i])).min < 0)
            return false;
    return true;
}

const Symbolic *value_along(Relations *relations, const SlotVariable *variable,
                            const Entrance *entrance)
{
    SlotQuantity quantity = variable->quantity;
    uint32_t node = node_of(relations, quantity.slot);
    if (!is_counter(relations, quantity.slot) || entrance->source < node)
        return quantity_expression(
            relations,
            (SlotQuantity){argument_for(relations, entrance, quantity.slot), quantity.axis});
    Counter counter = relations->code->nodes[node].counter;
    return counts_as_signed(relations, counter)
               ? symbolic_add(variable->name, expression_of(relations, counter.step))
               : NULL;
}

/* What the variable becomes along all of the edges that enter its loop, or all that repeat it. NULL
 * if they differ. */
static const Symbolic *common_value(Relations *relations, const SlotVariable *variable,
                                    bool repeats)
{
    uint32_t head = node_of(relations, variable->quantity.slot);
    const Symbolic *common = NULL;
    for (const Entrance *entrance = relations->nodes[head].entrances; entrance;
         entrance = entrance->next) {
        if ((entrance->source >= head) != repeats)
            continue;
        const Symbolic *value = value_along(relations, variable, entrance);
        if (!value || (common && value != common))
            return NULL;
        common = value;
    }
    return common;
}

static void find_stride(Relations *relations, SlotVariable *variable)
{
    const Symbolic *change =
        symbolic_subtract(common_value(relations, variable, true), variable->name);
    if (symbolic_is_constant(change) && variable->start)
        variable->stride = change->constant;
}

static bool try_invariant(Relations *relations, SlotVariable *variable, const Symbolic *a,
                          const Symbolic *b)
{
    if (!proves_invariants(relations, node_of(relations, variable->quantity.slot), a, b))
        return false;
    add_slack(relations, &variable->lemmas, a);
    add_slack(relations, &variable->lemmas, b == a ? NULL : b);
    return true;
}

/* A lower and an upper bound. Each may be what keeps the other from wrapping, so they are tried
 * together first. */
static void try_invariants(Relations *relations, SlotVariable *variable, const Symbolic *a,
                           const Symbolic *b)
{
    if (!try_invariant(relations, variable, a, b) && !try_invariant(relations, variable, a, a))
        try_invariant(relations, variable, b, b);
}

/* Another variable of the loop that has a stride, and so counts its iterations. Or NULL. */
static const SlotVariable *pace_setter(Relations *relations, const SlotVariable *variable)
{
    enum { MOST_TRIED = 8 };
    const Code *code = relations->code;
    uint32_t head = node_of(relations, variable->quantity.slot);
    Slots parameters = node_parameters(code, &code->nodes[head]);
    for (size_t i = 0; i < parameters.count && i < MOST_TRIED; i++) {
        Slot slot = parameters.items[i];
        if (slot == variable->quantity.slot || !has_expressions(code->types[slot]) ||
            !steers_loop(code, head, (uint32_t)i))
            continue;
        SlotVariable *other = variable_of(expression_of(relations, slot));
        if (!other || other->kind != VARIABLE_CARRIED || other->quantity.slot != slot)
            continue;
        variable_lemmas(relations, other);
        if (other->stride)
            return other;
    }
    return NULL;
}

/* A sum that gains from `min` to `max` in each iteration keeps pace with a counter. */
static void relate_to_counter(Relations *relations, SlotVariable *variable)
{
    const SlotVariable *counter = pace_setter(relations, variable);
    const Code *code = relations->code;
    uint32_t head = node_of(relations, variable->quantity.slot);
    if (!counter || (relations->fuel -= loop_size(code, head)) < 0)
        return;
    Context *context = relations->host.context;
    Temporaries mark = temporaries_mark(context);
    const Drift *drifts = loop_drifts(
        (CoveredLoop){context, code, relations->function->summary.facts, head, DEEPEST_DRIFT});
    Drift drift = drifts[relations->slots[variable->quantity.slot].parameter];
    temporaries_drop(context, mark);
    if (!drift.is_known)
        return;
    int64_t sign = counter->stride > 0 ? 1 : -1;
    const Symbolic *counted =
        symbolic_linear(symbolic_subtract(counter->name, counter->start), sign, 0);
    const Symbolic *gained = symbolic_linear(symbolic_subtract(variable->name, variable->start),
                                             sign * counter->stride, 0);
    try_invariants(relations, variable, symbolic_add_multiple(gained, counted, -drift.min),
                   symbolic_subtract(symbolic_linear(counted, drift.max, 0), gained));
}

static void find_loop_lemmas(Relations *relations, SlotVariable *variable)
{
    Slot slot = variable->quantity.slot;
    Counter counter = relations->code->nodes[node_of(relations, slot)].counter;
    variable->start = common_value(relations, variable, false);
    const Symbolic *gained = symbolic_subtract(variable->name, variable->start);
    if (!gained || (counter.index == slot && !counts_as_signed(relations, counter)))
        return;
    if (counter.index == slot) {
        add_slack(relations, &variable->lemmas, gained);
        add_slack(relations, &variable->lemmas,
                  symbolic_subtract(symbolic_linear(expression_of(relations, counter.upper), 1, -1),
                                    variable->name));
    } else {
        try_invariants(relations, variable, gained, symbolic_linear(gained, -1, 0));
    }
    find_stride(relations, variable);
    if (counter.index != slot && variable->quantity.axis == ITS_VALUE)
        relate_to_counter(relations, variable);
}

/* The arguments of a generator's body are a position in its result. */
static void find_position_lemmas(Relations *relations, SlotVariable *variable)
{
    const SlotFacts *facts = &relations->slots[variable->quantity.slot];
    const Entrance *entrance = facts->node ? relations->nodes[facts->node - 1].entrances : NULL;
    if (!entrance || variable->quantity.axis != ITS_VALUE)
        return;
    const Node *source = &relations->code->nodes[entrance->source];
    const Op *op = source->exit_op;
    if (source->exit == EXIT_PAST_REGION && op_has(op, GENERATES) &&
        (int)facts->parameter < op_type(op)->rank)
        bound_position(relations, variable,
                       extent_expression(relations, op->results[0].slot, (int)facts->parameter));
}

void bound_position(Relations *relations, SlotVariable *variable, const Symbolic *length)
{
    add_slack(relations, &variable->lemmas, variable->name);
    add_slack(relations, &variable->lemmas,
              symbolic_subtract(symbolic_linear(length, 1, -1), variable->name));
}

const Lemmas *variable_lemmas(Relations *relations, SlotVariable *variable)
{
    if (!variable->has_lemmas) {
        variable->has_lemmas = true;
        if (variable->kind == VARIABLE_CARRIED)
            find_loop_lemmas(relations, variable);
        else if (variable->kind == VARIABLE_FREE)
            find_position_lemmas(relations, variable);
    }
    return &variable->lemmas;
}
