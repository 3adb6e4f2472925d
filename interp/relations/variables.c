/* Makes variables, with the limits that the solver has found, and orders them. */
#include "interp/relations/search.h"

/* A rank is a position in the code, above a count of the expressions that are stacked on it. */
enum { POSITION_SHIFT = 32 };

static const Type *type_of(const Relations *relations, SlotQuantity quantity)
{
    return quantity.axis == ITS_VALUE ? relations->code->types[quantity.slot]
                                      : type_index(relations->host.context);
}

static Fact fact_of(const Relations *relations, SlotQuantity quantity)
{
    Fact fact = solved_fact(relations, quantity.slot);
    if (quantity.axis == ITS_VALUE)
        return fact;
    return fact_extent(relations->host.context, relations->code->types[quantity.slot], fact,
                       (size_t)quantity.axis);
}

const Symbolic *solved_expression(const Relations *relations, SlotQuantity quantity)
{
    Fact fact = fact_of(relations, quantity);
    if (fact_symbolic(fact) && fact_symbolic(fact)->algebra != relations->algebra)
        return NULL;
    return symbolic_of(relations->algebra, type_of(relations, quantity)->width, fact);
}

static Bounds limits_of(const Relations *relations, SlotQuantity quantity)
{
    unsigned width = type_of(relations, quantity)->width;
    if (width == 1)
        return (Bounds){0, 1};
    Bounds limits = fact_limits(width, fact_of(relations, quantity));
    if (quantity.axis != ITS_VALUE && limits.max >= 0)
        limits.min = larger(limits.min, 0);
    return limits;
}

static int64_t divisor_of(const Relations *relations, SlotQuantity quantity)
{
    Fact fact = fact_of(relations, quantity);
    return fact.kind == FACT_RANGE ? larger((int64_t)fact.range->range.divisor.low, 1) : 1;
}

SlotVariable *variable_new(Relations *relations, VariableKind kind, SlotQuantity quantity)
{
    /* It is in the algebra's arena, since its address is its key there. */
    SlotVariable *variable = NEW(relations->algebra->arena, SlotVariable);
    *variable = (SlotVariable){
        kind, quantity, .rank = (uint64_t)position_of(relations, quantity.slot) << POSITION_SHIFT};
    Bounds limits = limits_of(relations, quantity);
    if (kind == VARIABLE_FREE && quantity.axis != ITS_VALUE)
        limits.max = larger(limits.min, smaller(limits.max, relations->largest_extent));
    variable->name =
        symbolic_variable(relations->algebra, variable, limits, divisor_of(relations, quantity));
    return variable;
}

/* A range holds only where its slot is written, so it is part of the key. */
const Symbolic *wrapped_variable(Relations *relations, Slot slot, const Symbolic *unwrapped)
{
    SlotQuantity quantity = {slot, ITS_VALUE};
    Bounds limits = limits_of(relations, quantity);
    int64_t words[] = {(intptr_t)unwrapped, relations->code->types[slot]->width, limits.min,
                       limits.max, divisor_of(relations, quantity)};
    String key = {(const char *)words, sizeof words};
    SlotVariable *variable = table_find(&relations->wrapped, key);
    if (variable)
        return variable->name;
    variable = variable_new(relations, VARIABLE_WRAPPED, quantity);
    variable->unwrapped = unwrapped;
    variable->rank = rank_of(unwrapped) + 1;
    table_insert(&relations->arena, &relations->wrapped, arena_string(&relations->arena, key))
        ->value = variable;
    return variable->name;
}

static uint64_t highest_rank(const Symbolic *a)
{
    uint64_t highest = 0;
    for (uint32_t i = 0; i < a->count; i++) {
        uint64_t rank = rank_of(a->parts[i].of);
        highest = rank > highest ? rank : highest;
    }
    return highest;
}

uint64_t rank_of(const Symbolic *a)
{
    if (a->kind == SYMBOLIC_NAME)
        return variable_of(a) ? variable_of(a)->rank : 0;
    if (a->kind == SYMBOLIC_SUM)
        return highest_rank(a);
    TermNote *note = note_of_term(a);
    return note->rank = note->rank ?: highest_rank(a) + 1;
}

bool precedes_node(const Relations *relations, const Symbolic *a, uint32_t node)
{
    return rank_of(a) >> POSITION_SHIFT <= relations->code->nodes[node].first_step + node;
}
