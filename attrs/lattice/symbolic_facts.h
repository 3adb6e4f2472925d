/* Facts that carry an expression. A range may say which expression the signed value of its integer
 * equals or, for one bit, under which condition it is set. */
#pragma once

#include "attrs/lattice/partial.h"
#include "attrs/lattice/range.h"
#include "attrs/symbolic/symbolic.h"

/* NULL if the fact has none of its own. */
INLINE const Symbolic *fact_symbolic(Fact fact)
{
    return fact.kind == FACT_RANGE ? fact.range->symbolic : NULL;
}

/* The signed bounds of an integer of at most 64 bits. */
INLINE Bounds fact_limits(unsigned width, Fact fact)
{
    if (fact.kind == FACT_WORD)
        return (Bounds){word_signed(fact.word, width), word_signed(fact.word, width)};
    int64_t most = (int64_t)(word_mask(width) >> 1);
    if (fact.kind != FACT_RANGE)
        return (Bounds){-most - 1, most};
    Interval view = fact.range->range.as_signed;
    return (Bounds){(int64_t)view.min.low, (int64_t)view.max.low};
}

/* Its expression under the premises as they are now, and for constants too. */
const Symbolic *symbolic_of(Algebra *algebra, unsigned width, Fact fact);
/* Adds to a fact that the integer equals an expression. */
Fact fact_equal_to(Context *context, unsigned width, Fact fact, const Symbolic *symbolic);
/* An integer or a shaped value, with each expression simplified under the premises. */
Fact fact_simplified(Context *context, Fact fact);
