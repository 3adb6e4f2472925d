#include "attrs/lattice/range.h"

Range range_full(Context *context, unsigned width)
{
    return (Range){.width = width,
                   .is_empty = false,
                   .as_signed = interval_of_width(context, width, true),
                   .as_unsigned = interval_of_width(context, width, false),
                   .zeros = exact(0),
                   .ones = exact(0),
                   .divisor = exact(1)};
}

static Exact signed_value(Context *context, Exact bits, unsigned width)
{
    if (exact_bit_length(bits) < width)
        return bits;
    return exact_subtract(context, bits, exact_power_of_two(context, width));
}

Range range_of_constant(Context *context, unsigned width, Exact bits)
{
    Exact value = signed_value(context, bits, width);
    return (Range){.width = width,
                   .as_signed = {value, value},
                   .as_unsigned = {bits, bits},
                   .zeros = exact_xor(context, bits, exact_mask(context, width)),
                   .ones = bits,
                   .divisor = exact_absolute(context, value)};
}

Range range_of(Context *context, unsigned width, Fact fact)
{
    if (fact.kind == FACT_RANGE && fact.range->range.width == width)
        return fact.range->range;
    if (fact_is_number(fact))
        return range_of_constant(context, width, exact_of_bits(context, fact));
    return range_full(context, width);
}

static bool intervals_equal(Interval a, Interval b)
{
    return exact_equal(a.min, b.min) && exact_equal(a.max, b.max);
}

bool ranges_equal(const Range *a, const Range *b)
{
    for (size_t i = 0; i < COUNT_OF(a->parts); i++)
        if (!exact_equal(a->parts[i], b->parts[i]))
            return false;
    return true;
}

static Fact keep_range(Context *context, const Range *range)
{
    size_t size = sizeof(RangeObject);
    for (size_t i = 0; range->width > 64 && i < COUNT_OF(range->parts); i++)
        size += exact_size(range->parts[i]);
    RangeObject *object = object_new_dirty(context, FACT_RANGE, size);
    object->symbolic = NULL;
    object->range = *range;
    char *room = (char *)(object + 1);
    for (size_t i = 0; range->width > 64 && i < COUNT_OF(range->parts); i++)
        object->range.parts[i] = exact_copy(range->parts[i], &room);
    return (Fact){.kind = FACT_RANGE, .range = object};
}

static bool is_full(Context *context, const Range *range)
{
    if (!exact_is(range->divisor, 1) || !exact_is(range->zeros, 0) || !exact_is(range->ones, 0) ||
        !exact_is(range->as_unsigned.min, 0))
        return false;
    return intervals_equal(range->as_signed, interval_of_width(context, range->width, true)) &&
           intervals_equal(range->as_unsigned, interval_of_width(context, range->width, false));
}

Fact reduced_range_fact(Context *context, const Range *range)
{
    if (range->is_empty)
        return POISON;
    if (exact_equal(range->as_unsigned.min, range->as_unsigned.max))
        return exact_to_bits(context, range->as_unsigned.min, range->width);
    return is_full(context, range) ? UNKNOWN : keep_range(context, range);
}

Fact range_fact(Context *context, Range range)
{
    if (!range.is_empty && is_full(context, &range))
        return UNKNOWN;
    range_reduce(context, &range);
    return reduced_range_fact(context, &range);
}

Fact range_fact_labelled(Context *context, const Range *range, const struct Symbolic *symbolic)
{
    Fact fact = keep_range(context, range);
    fact.range->symbolic = symbolic;
    return fact;
}

Fact range_fact_with(Context *context, Range range, const struct Symbolic *symbolic)
{
    Fact fact = range_fact(context, range);
    if (symbolic && fact.kind == FACT_UNKNOWN)
        fact = keep_range(context, &range);
    if (fact.kind == FACT_RANGE)
        fact.range->symbolic = symbolic;
    return fact;
}

void range_wrap_into(Context *context, Range *range, Interval interval)
{
    Exact mask = exact_mask(context, range->width);
    Exact span = exact_subtract(context, interval.max, interval.min);
    range->is_empty |= exact_is_negative(span);
    if (!exact_less(span, mask))
        return;
    Exact bits = exact_and(context, interval.min, mask);
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        Exact min = is_signed ? signed_value(context, bits, range->width) : bits;
        Interval wrapped = {min, exact_add(context, min, span)};
        Interval *view = range_view(range, is_signed);
        if (!exact_less(exact_mask(context, range->width - (unsigned)is_signed), wrapped.max))
            *view = interval_meet(*view, wrapped);
    }
}

void range_add_divisor(Context *context, Range *range, Exact divisor)
{
    divisor = exact_absolute(context, divisor);
    if (exact_is(range->divisor, 1) || exact_is(divisor, 0)) {
        range->divisor = divisor;
    } else if (!exact_is(divisor, 1) && !exact_is(range->divisor, 0)) {
        Exact missing =
            exact_floor_divide(context, divisor, exact_gcd(context, range->divisor, divisor));
        range->divisor = exact_multiply(context, range->divisor, missing);
    }
}

static Interval round_inwards(Context *context, Interval interval, Exact divisor)
{
    if (interval_is_empty(interval))
        return interval;
    if (exact_is(divisor, 0))
        return interval_meet(interval, (Interval){exact(0), exact(0)});
    Exact low_bits = exact_subtract(context, divisor, exact(1));
    if (exact_is(exact_and(context, divisor, low_bits), 0)) {
        Exact mask = exact_not(context, low_bits);
        return (Interval){exact_and(context, exact_add(context, interval.min, low_bits), mask),
                          exact_and(context, interval.max, mask)};
    }
    return (Interval){
        exact_multiply(context, exact_ceil_divide(context, interval.min, divisor), divisor),
        exact_multiply(context, exact_floor_divide(context, interval.max, divisor), divisor)};
}

INLINE Interval shifted(Context *context, Interval interval, Exact amount)
{
    return (Interval){exact_add(context, interval.min, amount),
                      exact_add(context, interval.max, amount)};
}

/* The values whose sign bit is `sign`, as signed numbers. Within one half, signed and unsigned
 * order agree. */
INLINE Interval half_of(Context *context, const Range *range, Exact sign, Exact bias)
{
    Exact rest = exact_mask(context, range->width - 1);
    Exact lowest = exact_or(context, range->ones, sign);
    Exact highest =
        exact_and(context, exact_not(context, range->zeros), exact_or(context, rest, sign));
    Interval bits = interval_meet(range->as_unsigned, (Interval){lowest, highest});
    Interval half = interval_meet(range->as_signed, shifted(context, bits, bias));
    return exact_is(range->divisor, 1) ? half : round_inwards(context, half, range->divisor);
}

static void reduce_bounds(Context *context, Range *range)
{
    Exact modulus = exact_power_of_two(context, range->width);
    Interval positive = half_of(context, range, exact(0), exact(0));
    Interval negative = {exact(0), exact(-1)};
    if (exact_is_negative(range->as_signed.min))
        negative = half_of(context, range, exact_power_of_two(context, range->width - 1),
                           exact_negate(context, modulus));
    Interval negative_bits = shifted(context, negative, modulus);
    bool has_positive = !interval_is_empty(positive);
    bool has_negative = !interval_is_empty(negative);
    range->is_empty |= !has_positive && !has_negative;
    range->as_signed = (Interval){has_negative ? negative.min : positive.min,
                                  has_positive ? positive.max : negative.max};
    range->as_unsigned = (Interval){has_positive ? positive.min : negative_bits.min,
                                    has_negative ? negative_bits.max : positive.max};
}

/* Every number between two bounds starts with the bits that they share. */
static void reduce_bits(Context *context, Range *range)
{
    Interval bounds = range->as_unsigned;
    unsigned varying = exact_bit_length(exact_xor(context, bounds.min, bounds.max));
    Exact fixed =
        exact_xor(context, exact_mask(context, range->width), exact_mask(context, varying));
    range->ones = exact_or(context, range->ones, exact_and(context, bounds.min, fixed));
    range->zeros =
        exact_or(context, range->zeros, exact_and(context, exact_not(context, bounds.min), fixed));
    range->is_empty |= !exact_is(exact_and(context, range->zeros, range->ones), 0);
    if (varying == 0)
        range->divisor = exact_absolute(context, range->as_signed.min);
}

/* Low bits that are zero and the divisor's factors of two are the same knowledge. */
static void reduce_alignment(Context *context, Range *range)
{
    unsigned by_bits = exact_trailing_zeros(exact_not(context, range->zeros), range->width);
    unsigned by_divisor = exact_trailing_zeros(range->divisor, range->width);
    if (by_bits > by_divisor)
        range->divisor = exact_shift_left(context, range->divisor, by_bits - by_divisor);
    else
        range->zeros = exact_or(context, range->zeros, exact_mask(context, by_divisor));
}

void range_reduce(Context *context, Range *range)
{
    if (!range->is_empty)
        reduce_alignment(context, range);
    if (!range->is_empty)
        reduce_bounds(context, range);
    if (!range->is_empty)
        reduce_bits(context, range);
}

Range range_meet(Context *context, const Range *a, const Range *b)
{
    Range meet = {.width = a->width,
                  .is_empty = a->is_empty || b->is_empty,
                  .as_signed = interval_meet(a->as_signed, b->as_signed),
                  .as_unsigned = interval_meet(a->as_unsigned, b->as_unsigned),
                  .zeros = exact_or(context, a->zeros, b->zeros),
                  .ones = exact_or(context, a->ones, b->ones),
                  .divisor = a->divisor};
    range_add_divisor(context, &meet, b->divisor);
    return meet;
}

Range range_join(Context *context, const Range *a, const Range *b)
{
    if (a->is_empty || b->is_empty)
        return a->is_empty ? *b : *a;
    return (Range){.width = a->width,
                   .as_signed = interval_join(a->as_signed, b->as_signed),
                   .as_unsigned = interval_join(a->as_unsigned, b->as_unsigned),
                   .zeros = exact_and(context, a->zeros, b->zeros),
                   .ones = exact_and(context, a->ones, b->ones),
                   .divisor = exact_gcd(context, a->divisor, b->divisor)};
}

/* A bound that has moved jumps to the limit of its type. Known high bits would pull it back in the
 * next reduction, so only the known low bits are kept. */
Range range_widen(Context *context, const Range *before, const Range *after)
{
    Range joined = range_join(context, before, after);
    if (ranges_equal(&joined, before))
        return joined;
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        Interval whole = interval_of_width(context, joined.width, is_signed);
        Interval old = is_signed ? before->as_signed : before->as_unsigned;
        Interval *view = range_view(&joined, is_signed);
        *view = (Interval){exact_equal(view->min, old.min) ? old.min : whole.min,
                           exact_equal(view->max, old.max) ? old.max : whole.max};
    }
    Exact unknown = exact_not(context, exact_or(context, joined.zeros, joined.ones));
    Exact low_run = exact_mask(context, exact_trailing_zeros(unknown, joined.width));
    joined.zeros = exact_and(context, joined.zeros, low_run);
    joined.ones = exact_and(context, joined.ones, low_run);
    return joined;
}

bool range_within(Context *context, const Range *inner, const Range *outer)
{
    Range joined = range_join(context, outer, inner);
    return inner->is_empty || (!outer->is_empty && ranges_equal(&joined, outer));
}

/* It is one object, so that the memo knows all that follows from it. */
Fact any_extent(Context *context)
{
    if (!context->any_extent) {
        Range range = range_full(context, type_index(context)->width);
        range.as_signed.min = exact(0);
        Fact fact = range_fact(context, range);
        if (fact.kind != FACT_RANGE)
            return fact;
        context->any_extent = COPY_ARRAY(&context->arena, fact.range, 1);
        object_make_permanent(&context->any_extent->object);
    }
    return (Fact){.kind = FACT_RANGE, .range = context->any_extent};
}

static void put_interval(Text *text, const char *opening, Interval interval)
{
    put(text, opening);
    put_exact(text, interval.min);
    put(text, ", ");
    put_exact(text, interval.max);
    put_char(text, ']');
}

/* Only the low 64 bits are printed. */
static uint64_t lowest_word(Context *context, Exact bits)
{
    return exact_and(context, bits, exact(UINT64_MAX)).low;
}

/* The lowest `count` of them. */
static void put_known_bits(Text *text, const Range *range, unsigned count)
{
    uint64_t zeros = lowest_word(text->arena->context, range->zeros);
    uint64_t ones = lowest_word(text->arena->context, range->ones);
    put(text, count < range->width ? "bits ..." : "bits ");
    for (unsigned bit = count; bit-- > 0;)
        put_char(text, "?01"[(zeros >> bit & 1) + 2 * (ones >> bit & 1)]);
}

static Exact known_bits(Context *context, const Range *range)
{
    return exact_or(context, range->zeros, range->ones);
}

/* `printed` is the range that the clauses so far imply. */
typedef struct RangePrinter {
    Text *text;
    Range printed;
    bool has_begun;
} RangePrinter;

static Text *next_clause(RangePrinter *printer)
{
    if (printer->has_begun)
        put_char(printer->text, ' ');
    printer->has_begun = true;
    return printer->text;
}

static void put_bounds(RangePrinter *printer, const char *opening, bool is_signed, Interval bounds)
{
    if (intervals_equal(*range_view(&printer->printed, is_signed), bounds))
        return;
    put(next_clause(printer), opening);
    put_interval(printer->text, is_signed ? "[" : "unsigned [", bounds);
    *range_view(&printer->printed, is_signed) = bounds;
    range_reduce(printer->text->arena->context, &printer->printed);
}

void put_range_after(Text *text, const char *opening, const Range *range)
{
    Context *context = text->arena->context;
    RangePrinter printer = {text, range_full(context, range->width)};
    Range *printed = &printer.printed;
    bool has_divisor = !exact_is(range->divisor, 1);
    printed->divisor = range->divisor;
    if (has_divisor)
        range_reduce(context, printed);
    put_bounds(&printer, opening, true, range->as_signed);
    if (!printer.has_begun)
        put_bounds(&printer, opening, false, range->as_unsigned);
    if (has_divisor) {
        put(next_clause(&printer), "multiple of ");
        put_exact(text, range->divisor);
    }
    Exact new_bits = exact_xor(context, known_bits(context, printed), known_bits(context, range));
    unsigned count = exact_bit_length(exact(lowest_word(context, new_bits)));
    if (count > 0) {
        put_known_bits(next_clause(&printer), range, count);
        printed->zeros =
            exact_or(context, printed->zeros, exact(lowest_word(context, range->zeros)));
        printed->ones = exact_or(context, printed->ones, exact(lowest_word(context, range->ones)));
        range_reduce(context, printed);
    }
    put_bounds(&printer, "", false, range->as_unsigned);
}

void put_range(Text *text, const Range *range)
{
    put_range_after(text, "", range);
}
