#include "ops/scalar/symbolic.h"

#include "attrs/symbolic/sum.h"

static const Symbolic *absolute(const Symbolic *a, UNUSED const Symbolic *b)
{
    return symbolic_max(a, symbolic_linear(a, -1, 0));
}

static const Symbolic *sign(const Symbolic *a, UNUSED const Symbolic *b)
{
    return symbolic_max(symbolic_min(a, symbolic_linear(a, 0, 1)), symbolic_linear(a, 0, -1));
}

static const Symbolic *unchanged(const Symbolic *a, UNUSED const Symbolic *b)
{
    return a;
}

static const Symbolic *power_of_two(const Symbolic *exponent)
{
    bool is_small = symbolic_is_constant(exponent) && (uint64_t)exponent->constant < 62;
    return is_small ? symbolic_constant(exponent->algebra, 1LL << exponent->constant) : NULL;
}

static const Symbolic *shift_left(const Symbolic *a, const Symbolic *b)
{
    return symbolic_multiply(a, power_of_two(b));
}

static const Symbolic *shift_right(const Symbolic *a, const Symbolic *b)
{
    return symbolic_floor_divide(a, power_of_two(b));
}

/* A mask of low bits takes a remainder, and one of high bits takes it away. */
static const Symbolic *mask(const Symbolic *a, const Symbolic *b)
{
    if (!symbolic_is_constant(b))
        return symbolic_is_constant(a) ? mask(b, a) : NULL;
    int64_t low_bits = b->constant < 0 ? ~b->constant : b->constant;
    if (low_bits & (low_bits + 1))
        return NULL;
    const Symbolic *low = symbolic_modulo(a, symbolic_constant(b->algebra, low_bits + 1));
    return b->constant < 0 ? symbolic_subtract(a, low) : low;
}

// clang-format off
#define BY_SIGN(name, function) [MEANS_##name##_signed] = {function}, [MEANS_##name##_unsigned] = {function, true}

static const SymbolicRule integer_rules[MEANING_COUNT] = {
    [MEANS_add]                 = {symbolic_add},
    [MEANS_subtract]            = {symbolic_subtract},
    [MEANS_multiply]            = {symbolic_multiply},
    [MEANS_and]                 = {mask},
    [MEANS_shift_left]          = {shift_left},
    [MEANS_floor_divide_signed] = {symbolic_floor_divide},
    [MEANS_floor_modulo]        = {symbolic_modulo},
    [MEANS_absolute]            = {absolute},
    [MEANS_sign]                = {sign},
    [MEANS_equal]               = {symbolic_equal},
    [MEANS_not_equal]           = {symbolic_unequal},
    [MEANS_reinterpret]         = {unchanged},
    BY_SIGN(min,           symbolic_min),
    BY_SIGN(max,           symbolic_max),
    BY_SIGN(shift_right,   shift_right),
    BY_SIGN(divide,        symbolic_divide),
    BY_SIGN(ceil_divide,   symbolic_ceil_divide),
    BY_SIGN(remainder,     symbolic_remainder),
    BY_SIGN(less,          symbolic_below),
    BY_SIGN(less_equal,    symbolic_at_most),
    BY_SIGN(greater,       symbolic_above),
    BY_SIGN(greater_equal, symbolic_at_least),
    BY_SIGN(resize,        unchanged),
};
// clang-format on

SymbolicRule symbolic_rule(Meaning meaning)
{
    return integer_rules[meaning];
}

static bool is_never_negative(Context *context, unsigned width, Fact fact, const Symbolic *symbolic)
{
    return symbolic_bounds(symbolic).min >= 0 ||
           !exact_is_negative(range_of(context, width, fact).as_signed.min);
}

/* Overflow. An operand equals its expression, but a result only does so if it has not wrapped. */

static bool mentions_ordinary_integer(const Symbolic *a)
{
    for (uint32_t i = 0; i < a->count; i++)
        if (mentions_ordinary_integer(a->parts[i].of))
            return true;
    return a->may_wrap;
}

/* Each side needs a bound: a number that the type can hold, or an operand of that type. */
static bool is_shown_to_fit(const Scalar *scalar, const Symbolic *result, const Symbolic *a,
                            const Symbolic *b)
{
    int64_t most = (int64_t)(word_mask((unsigned)smaller(scalar->to->width, 64)) >> 1);
    Bounds bounds = symbolic_bounds(result);
    bool fits_below = bounds.min != -UNBOUNDED && bounds.min >= -most - 1;
    bool fits_above = bounds.max != UNBOUNDED && bounds.max <= most;
    for (size_t i = 0; i < 2 && scalar->to->width == scalar->from->width; i++) {
        Bounds excess = symbolic_bounds(symbolic_subtract(result, i == 0 ? a : b));
        fits_below |= excess.min >= 0;
        fits_above |= excess.max <= 0;
    }
    return fits_below && fits_above;
}

/* Sizes are assumed to fit in 32 bits or more, unless a factor is as large as those of a hash. */
static bool may_assume_fit(const Symbolic *result, unsigned width)
{
    enum { NARROWEST_SIZE = 32, SPARE_BITS = 4 };
    Bounds bounds = symbolic_bounds(result);
    if (result->algebra->respects_wrapping || width < NARROWEST_SIZE || width > 64 ||
        mentions_ordinary_integer(result) || (bounds.min != -UNBOUNDED && bounds.max != UNBOUNDED))
        return false;
    Sum sum = sum_of(result);
    int64_t largest = magnitude(sum.constant);
    for (uint32_t i = 0; i < sum.count; i++)
        largest = larger(largest, magnitude(sum.terms[i].factor));
    return largest >> (width - SPARE_BITS) == 0;
}

static const Symbolic *unless_wrapped(const Scalar *scalar, const Symbolic *result,
                                      const Symbolic *a, const Symbolic *b)
{
    if (!result || scalar->flags & IS_SHAPE_RULE)
        return result;
    bool may_assume = may_assume_fit(result, scalar->to->width);
    /* Once the assumption has been made, the search for a proof would tell nothing. */
    if ((may_assume && result->algebra->assumes_no_overflow) ||
        is_shown_to_fit(scalar, result, a, b))
        return result;
    result->algebra->assumes_no_overflow |= may_assume;
    return may_assume ? result : NULL;
}

static const Symbolic *of_integers(Algebra *algebra, const Scalar *scalar, Fact first, Fact last)
{
    SymbolicRule rule = integer_rules[scalar->meaning];
    unsigned width = scalar->from->width;
    const Symbolic *a = symbolic_of(algebra, width, first);
    const Symbolic *b = symbolic_of(algebra, width, last);
    if (!rule.function || (scalar->to->width == 1) != is_integer_predicate(scalar->meaning))
        return NULL;
    bool truncates = meaning_is(scalar->meaning, CONVERSION) && scalar->to->width <= width;
    if (rule.is_unsigned && !truncates &&
        !(is_never_negative(algebra->context, width, first, a) &&
          is_never_negative(algebra->context, width, last, b)))
        return NULL;
    const Symbolic *result = rule.function(a, b);
    bool can_overflow = meaning_may_wrap(scalar->meaning) || scalar->meaning == MEANS_absolute ||
                        (truncates && scalar->to->width < width);
    return can_overflow ? unless_wrapped(scalar, result, a, b) : result;
}

static const Symbolic *choose_condition(const Symbolic *condition, const Symbolic *a,
                                        const Symbolic *b)
{
    return symbolic_either(symbolic_both(condition, a), symbolic_both(symbolic_not(condition), b));
}

static const Symbolic *of_conditions(const Scalar *scalar, const Symbolic *a, const Symbolic *b)
{
    switch (scalar->meaning) {
    case MEANS_and:
        return symbolic_both(a, b);
    case MEANS_or:
        return symbolic_either(a, b);
    case MEANS_xor:
    case MEANS_not_equal:
        return choose_condition(a, symbolic_not(b), b);
    case MEANS_equal:
        return choose_condition(a, b, symbolic_not(b));
    case MEANS_resize_signed:
    case MEANS_resize_unsigned:
        return scalar->to->width == 1
                   ? a
                   : symbolic_linear(symbolic_indicator(a),
                                     scalar->meaning == MEANS_resize_signed ? -1 : 1, 0);
    default:
        return NULL;
    }
}

const Symbolic *logic_expression(const Scalar *scalar, const Symbolic *const *operands)
{
    if (scalar->meaning == MEANS_select)
        return choose_condition(operands[0], operands[1], operands[2]);
    return of_conditions(scalar, operands[0], operands[meaning_laws[scalar->meaning].arity - 1]);
}

Fact scalar_symbolic(Algebra *algebra, const Scalar *scalar, const Fact *operands, Fact known)
{
    if (fact_is_constant(known) || !type_has_ranges(scalar->from) || !type_has_ranges(scalar->to))
        return known;
    unsigned width = scalar->from->width;
    Fact last = operands[meaning_laws[scalar->meaning].arity - 1];
    const Symbolic *result;
    if (scalar->meaning == MEANS_select)
        result = (width == 1 ? choose_condition : symbolic_select)(
            symbolic_of(algebra, 1, operands[0]), symbolic_of(algebra, width, operands[1]),
            symbolic_of(algebra, width, last));
    else if (width == 1)
        result = of_conditions(scalar, symbolic_of(algebra, 1, operands[0]),
                               symbolic_of(algebra, 1, last));
    else
        result = of_integers(algebra, scalar, operands[0], last);
    return fact_equal_to(algebra->context, scalar->to->width, known, result);
}
