#include "attrs/lattice/symbolic_facts.h"

const Symbolic *symbolic_of(Algebra *algebra, unsigned width, Fact fact)
{
    if (fact.kind != FACT_WORD)
        return symbolic_simplify(fact_symbolic(fact));
    return symbolic_constant(algebra,
                             width == 1 ? (int64_t)fact.word : word_signed(fact.word, width));
}

Fact fact_equal_to(Context *context, unsigned width, Fact fact, const Symbolic *symbolic)
{
    if (!symbolic || fact_is_constant(fact) || width > 64)
        return fact;
    Range range = range_of(context, width, fact);
    Bounds bounds = symbolic_bounds(symbolic);
    Interval *view = range_view(&range, width > 1);
    Interval before = *view;
    if (bounds.min != -UNBOUNDED)
        view->min = exact_max(view->min, exact(bounds.min));
    if (bounds.max != UNBOUNDED)
        view->max = exact_min(view->max, exact(bounds.max));
    if (interval_within(before, *view))
        return range_fact_labelled(context, &range, symbolic);
    Fact sharper = range_fact_with(context, range, symbolic);
    return sharper.kind == FACT_POISON ? fact : sharper;
}

Fact fact_simplified(Context *context, Fact fact)
{
    if (fact_symbolic(fact))
        return fact_equal_to(context, fact.range->range.width, fact,
                             symbolic_simplify(fact_symbolic(fact)));
    if (fact.kind != FACT_PARTIAL)
        return fact;
    const Partial *partial = fact.partial;
    Fact *parts = SCRATCH(context, Fact, partial->rank + partial->element_count);
    for (size_t i = 0; i < partial->rank + partial->element_count; i++)
        parts[i] = fact_simplified(context, partial->facts[i]);
    return fact_shaped(context, partial->rank, parts, NULL, partial->element_count,
                       parts + partial->rank);
}
