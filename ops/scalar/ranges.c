/* Applies the rules for ranges to facts. */
#include "attrs/lattice/memo.h"
#include "ops/scalar/range_rules.h"

Range range_transfer(Context *context, const Scalar *scalar, const Range *a, const Range *b)
{
    RangeStep transfer = {context, a, b, scalar->flags & (NO_SIGNED_WRAP | NO_UNSIGNED_WRAP),
                          range_full(context, scalar->to->width)};
    if (!apply_arithmetic_rule(&transfer, scalar->meaning) &&
        !apply_bit_rule(&transfer, scalar->meaning))
        apply_comparison_rule(&transfer, scalar->meaning);
    return transfer.result;
}

static bool is_odd(Fact fact)
{
    return fact.kind == FACT_WORD && fact.word & 1;
}

/* These ops are bijections in either operand. So if one is unknown, the result is too. */
static bool hides_everything(const Scalar *scalar, Fact a, Fact b)
{
    Meaning meaning = scalar->meaning;
    bool has_unknown = a.kind == FACT_UNKNOWN || b.kind == FACT_UNKNOWN;
    bool is_bijection = meaning == MEANS_add || meaning == MEANS_subtract || meaning == MEANS_xor ||
                        (meaning == MEANS_multiply && (is_odd(a) || is_odd(b)));
    /* An unknown size may be an error, which has no range. */
    return has_unknown && ((is_bijection && !scalar->flags) || scalar->to->kind == TYPE_SIZE);
}

__attribute__((noinline)) static Fact work_out_range(Context *context, const Scalar *scalar,
                                                     const Fact *operands)
{
    Range a = range_of(context, scalar->from->width, operands[0]);
    Range b = range_of(context, scalar->from->width, operands[1]);
    Fact fact = range_fact(context, range_transfer(context, scalar, &a, &b));
    /* An op that must fail stays where it is. */
    bool must_fail =
        fact.kind == FACT_POISON && meaning_laws[scalar->meaning].failure == IS_UNDEFINED;
    return must_fail ? UNKNOWN : fact;
}

Fact scalar_range(Context *context, const Scalar *scalar, const Fact *operands)
{
    Fact last = operands[meaning_laws[scalar->meaning].arity - 1];
    if (!scalar_has_ranges(scalar) || hides_everything(scalar, operands[0], last) ||
        operands[0].kind == FACT_ERROR || last.kind == FACT_ERROR)
        return UNKNOWN;
    MemoKey key = {memo_subject(MEMO_RESULT, scalar->from->width, scalar->to->width,
                                scalar->meaning << 8 | scalar->flags),
                   {operands[0], last}};
    Fact range = memo_find(context, &key);
    return range.kind != FACT_UNREACHED
               ? range
               : memo_store(context, &key, work_out_range(context, scalar, key.facts));
}

static bool keeps_first(Context *context, Meaning meaning, const Range *a, const Range *b)
{
    switch (meaning) {
    case MEANS_and:
        return exact_equal(exact_or(context, a->zeros, b->ones), exact_mask(context, a->width));
    case MEANS_or:
        return exact_equal(exact_or(context, a->ones, b->zeros), exact_mask(context, a->width));
    case MEANS_min_signed:
    case MEANS_min_unsigned:
        return !exact_less(view(b, meaning == MEANS_min_signed).min,
                           view(a, meaning == MEANS_min_signed).max);
    case MEANS_max_signed:
    case MEANS_max_unsigned:
        return !exact_less(view(a, meaning == MEANS_max_signed).min,
                           view(b, meaning == MEANS_max_signed).max);
    case MEANS_remainder_unsigned:
        return exact_less(a->as_unsigned.max, b->as_unsigned.min);
    default:
        return is_never_negative(a) && exact_less(a->as_signed.max, b->as_signed.min);
    }
}

int range_forward(Context *context, const Scalar *scalar, const Fact *operands)
{
    Meaning meaning = scalar->meaning;
    bool may_forward =
        meaning_laws[meaning].on_itself == ITSELF || meaning_laws[meaning].zeroed_by == ONE_VALUE;
    if (!may_forward || meaning == MEANS_multiply_high_unsigned || !scalar_has_ranges(scalar) ||
        (operands[0].kind != FACT_RANGE && operands[1].kind != FACT_RANGE))
        return -1;
    Range a = range_of(context, scalar->from->width, operands[0]);
    Range b = range_of(context, scalar->from->width, operands[1]);
    if (keeps_first(context, meaning, &a, &b))
        return 0;
    return meaning_laws[meaning].commutes && keeps_first(context, meaning, &b, &a) ? 1 : -1;
}

static Fact work_out_counter(Context *context, const Type *type, bool is_signed, Fact lower,
                             Fact upper, Fact step)
{
    Range first = range_of(context, type->width, lower);
    Range end = range_of(context, type->width, upper);
    Range stride = range_of(context, type->width, step);
    Interval starts = view(&first, is_signed);
    Interval bounds = {starts.min, exact_subtract(context, view(&end, is_signed).max, exact(1))};
    Exact unit = divisor_in(context, &stride, is_signed);
    if (is_constant(starts) && !exact_is(unit, 0)) {
        Exact steps =
            exact_floor_divide(context, exact_subtract(context, bounds.max, bounds.min), unit);
        bounds.max = exact_add(context, bounds.min, exact_multiply(context, steps, unit));
    }
    RangeStep counter = {context, .result = range_full(context, type->width)};
    Exact low = exact_mask(context, exact_trailing_zeros(unit, type->width));
    counter.result.zeros = exact_and(context, first.zeros, low);
    counter.result.ones = exact_and(context, first.ones, low);
    give_exact(&counter, is_signed, bounds,
               exact_gcd(context, divisor_in(context, &first, is_signed), unit));
    return range_fact(context, counter.result);
}

Fact range_of_counter(Context *context, const Type *type, bool is_signed, Fact lower, Fact upper,
                      Fact step)
{
    if (!type_has_ranges(type))
        return UNKNOWN;
    if (step.kind != FACT_WORD || step.word > UINT16_MAX)
        return work_out_counter(context, type, is_signed, lower, upper, step);
    MemoKey key = {memo_subject(MEMO_COUNTER, type->width, is_signed, step.word), {lower, upper}};
    Fact range = memo_find(context, &key);
    return range.kind != FACT_UNREACHED
               ? range
               : memo_store(context, &key,
                            work_out_counter(context, type, is_signed, lower, upper, step));
}
