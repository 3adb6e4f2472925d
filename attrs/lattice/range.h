/* What is known of an integer of any width: signed and unsigned bounds, known bits and a divisor.
 * The four views sharpen one another in range_reduce. Nothing here knows of ops. */
#pragma once

#include "attrs/number/exact.h"

typedef struct Interval {
    Exact min, max;
} Interval;

typedef struct Range {
    unsigned width;
    /* No value is left: the integer is poison, or is never computed. */
    bool is_empty;
    union {
        struct {
            Interval as_signed, as_unsigned;
            /* The bits that are known to be 0, and those known to be 1. */
            Exact zeros, ones;
            /* The signed value is a multiple of this. Only zero is a multiple of 0. */
            Exact divisor;
        };
        Exact parts[7];
    };
} Range;

/* What a FACT_RANGE points to. The range is reduced and is not a constant. It is the full range
 * only if it has a symbolic expression: see symbolic_facts.h. */
struct RangeObject {
    Object object;
    const struct Symbolic *symbolic;
    Range range;
};

/* Wider integers are constants or unknown: each of their ranges would take kilobytes. */
enum { WIDEST_RANGE = 1 << 13 };

INLINE bool type_has_ranges(const Type *type)
{
    return (type_is_integer_or_index(type) || type->kind == TYPE_SIZE) && type->width > 0 &&
           type->width <= WIDEST_RANGE;
}

Range range_full(Context *context, unsigned width);
Range range_of_constant(Context *context, unsigned width, Exact bits);
/* The full range, unless the fact is a number or a range. */
Range range_of(Context *context, unsigned width, Fact fact);
/* Reduces the range, and gives poison, a constant, a range or unknown. */
Fact range_fact(Context *context, Range range);
/* The same for an integer that equals an expression, which may be NULL. */
Fact range_fact_with(Context *context, Range range, const struct Symbolic *symbolic);
/* The same for one that is reduced already, as a join of reduced ranges is. */
Fact reduced_range_fact(Context *context, const Range *range);
/* A reduced range that is no constant, with an expression that is not NULL. */
Fact range_fact_labelled(Context *context, const Range *range, const struct Symbolic *symbolic);

INLINE Interval *range_view(Range *range, bool is_signed)
{
    return is_signed ? &range->as_signed : &range->as_unsigned;
}

INLINE Interval interval_meet(Interval a, Interval b)
{
    return (Interval){exact_max(a.min, b.min), exact_min(a.max, b.max)};
}

INLINE Interval interval_join(Interval a, Interval b)
{
    return (Interval){exact_min(a.min, b.min), exact_max(a.max, b.max)};
}

INLINE bool interval_is_empty(Interval a)
{
    return exact_less(a.max, a.min);
}

INLINE bool interval_within(Interval inner, Interval outer)
{
    return !exact_less(inner.min, outer.min) && !exact_less(outer.max, inner.max);
}

/* All the numbers of a width. */
INLINE Interval interval_of_width(Context *context, unsigned width, bool is_signed)
{
    Exact max = exact_mask(context, width - is_signed);
    return (Interval){is_signed ? exact_not(context, max) : exact(0), max};
}

/* Narrows the range to the numbers of this interval, wrapped to the width. */
void range_wrap_into(Context *context, Range *range, Interval interval);
/* Narrows the range to signed multiples of the divisor. */
void range_add_divisor(Context *context, Range *range, Exact divisor);
void range_reduce(Context *context, Range *range);

/* The meet is not reduced. */
Range range_meet(Context *context, const Range *a, const Range *b);
Range range_join(Context *context, const Range *a, const Range *b);
/* An upper bound of both, such that a chain of widenings is short. */
Range range_widen(Context *context, const Range *before, const Range *after);

bool ranges_equal(const Range *a, const Range *b);
/* Whether each view of `inner` is at least as sharp as that of `outer`. */
bool range_within(Context *context, const Range *inner, const Range *outer);

/* What an extent is when nothing else is known: not negative. */
Fact any_extent(Context *context);
/* `[0, 16] multiple of 8`. A view that follows from the others is left out. */
void put_range(Text *text, const Range *range);
/* The same with `opening` before the bounds, if it starts with them. */
void put_range_after(Text *text, const char *opening, const Range *range);
