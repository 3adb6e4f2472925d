/* Each rule adds what it knows to a result that starts as the full range. */
#include "ops/scalar/ranges.h"

typedef struct Transfer {
    Context *context;
    const Range *a, *b;
    unsigned flags;
    Range result;
} Transfer;

static Interval view(const Range *range, bool is_signed)
{
    return is_signed ? range->as_signed : range->as_unsigned;
}

static Exact all_bits(const Transfer *t)
{
    return exact_mask(t->context, t->result.width);
}

static bool is_never_negative(const Range *range)
{
    return !exact_is_negative(range->as_signed.min);
}

/* A divisor of the value as it is read in a view. Wrapping keeps only its factors of two. */
static Exact divisor_in(Context *context, const Range *range, bool is_signed)
{
    if (is_signed || is_never_negative(range))
        return range->divisor;
    return exact_power_of_two(context, exact_trailing_zeros(range->divisor, range->width));
}

/* Before wrapping, the result lies in this interval and is a multiple of this divisor. */
static void give_exact(Transfer *t, bool is_signed, Interval interval, Exact divisor)
{
    Context *context = t->context;
    unsigned width = t->result.width;
    if (t->flags & (is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP))
        interval = interval_meet(interval, interval_of_width(context, width, is_signed));
    range_wrap_into(context, &t->result, interval);
    if (exact_is(divisor, 1))
        return;
    if (!interval_within(interval, interval_of_width(context, width, true)))
        divisor = exact_power_of_two(context, exact_trailing_zeros(divisor, width));
    range_add_divisor(context, &t->result, divisor);
}

typedef Exact Function(Context *context, Exact a, Exact b);

/* For a function that is monotone in each argument while the other stays fixed. */
static Interval by_corners(Context *context, Function *function, Interval a, Interval b)
{
    Exact first = function(context, a.min, b.min);
    Interval hull = {first, first};
    const Exact corners[][2] = {{a.max, b.max}, {a.min, b.max}, {a.max, b.min}};
    for (size_t i = 0; i < (exact_equal(b.min, b.max) ? 1 : COUNT_OF(corners)); i++) {
        Exact corner = function(context, corners[i][0], corners[i][1]);
        hull = interval_join(hull, (Interval){corner, corner});
    }
    return hull;
}

static Exact unknown_bits(const Transfer *t, const Range *range)
{
    return exact_xor(t->context, all_bits(t), exact_or(t->context, range->zeros, range->ones));
}

static void give_bits(Transfer *t, Exact value, Exact unknown)
{
    Exact known = exact_and(t->context, all_bits(t), exact_not(t->context, unknown));
    t->result.ones = exact_and(t->context, value, known);
    t->result.zeros = exact_and(t->context, exact_not(t->context, value), known);
}

/* Arithmetic. */

/* A bit is known if both operands' are, and the carry into it is the same for the least and the
 * greatest sum. */
static void give_sum_bits(Transfer *t, Exact least, Exact greatest)
{
    Context *context = t->context;
    Exact unknown = exact_or(context, unknown_bits(t, t->a), unknown_bits(t, t->b));
    give_bits(t, least, exact_or(context, unknown, exact_xor(context, least, greatest)));
}

static Exact greatest_bits(const Transfer *t, const Range *range)
{
    return exact_xor(t->context, all_bits(t), range->zeros);
}

static void add_or_subtract(Transfer *t, bool is_subtraction)
{
    Context *context = t->context;
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        Interval a = view(t->a, is_signed);
        Interval b = view(t->b, is_signed);
        if (is_subtraction)
            b = (Interval){exact_negate(context, b.max), exact_negate(context, b.min)};
        give_exact(t, is_signed,
                   (Interval){exact_add(context, a.min, b.min), exact_add(context, a.max, b.max)},
                   exact_gcd(context, divisor_in(context, t->a, is_signed),
                             divisor_in(context, t->b, is_signed)));
    }
    if (is_subtraction)
        give_sum_bits(t, exact_subtract(context, t->a->ones, greatest_bits(t, t->b)),
                      exact_subtract(context, greatest_bits(t, t->a), t->b->ones));
    else
        give_sum_bits(t, exact_add(context, t->a->ones, t->b->ones),
                      exact_add(context, greatest_bits(t, t->a), greatest_bits(t, t->b)));
}

static void add(Transfer *t)
{
    add_or_subtract(t, false);
}

static void subtract(Transfer *t)
{
    add_or_subtract(t, true);
}

static Exact times(Context *context, Exact a, Exact b)
{
    return exact_multiply(context, a, b);
}

static unsigned span_bits(Context *context, Interval interval)
{
    return exact_bit_length(exact_subtract(context, interval.max, interval.min));
}

static unsigned magnitude_bits(Context *context, Interval interval)
{
    return exact_bit_length(exact_max(exact_negate(context, interval.min), interval.max));
}

/* Most products of unknowns cover every value, which their lengths show without multiplying. */
static bool surely_wraps(const Transfer *t, Interval a, Interval b)
{
    unsigned bits = t->result.width + 1;
    return !t->flags && ((span_bits(t->context, a) > 0 &&
                          span_bits(t->context, a) + magnitude_bits(t->context, b) > bits) ||
                         (span_bits(t->context, b) > 0 &&
                          span_bits(t->context, b) + magnitude_bits(t->context, a) > bits));
}

static void multiply(Transfer *t)
{
    Context *context = t->context;
    unsigned width = t->result.width;
    /* The low bits of a product depend only on the low bits of its factors. */
    unsigned zeros_a = exact_trailing_zeros(t->a->divisor, width);
    unsigned zeros_b = exact_trailing_zeros(t->b->divisor, width);
    unsigned known =
        (unsigned)smaller(exact_trailing_zeros(unknown_bits(t, t->a), width) + zeros_b,
                          exact_trailing_zeros(unknown_bits(t, t->b), width) + zeros_a);
    if (known > 0)
        give_bits(t, exact_multiply(context, t->a->ones, t->b->ones),
                  exact_not(context, exact_mask(context, known)));
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        Interval a = view(t->a, is_signed);
        Interval b = view(t->b, is_signed);
        if (!surely_wraps(t, a, b))
            give_exact(t, is_signed, by_corners(context, times, a, b),
                       exact_multiply(context, divisor_in(context, t->a, is_signed),
                                      divisor_in(context, t->b, is_signed)));
    }
}

static void multiply_high(Transfer *t, bool is_signed)
{
    Interval product = by_corners(t->context, times, view(t->a, is_signed), view(t->b, is_signed));
    range_wrap_into(t->context, &t->result,
                    (Interval){exact_shift_right(t->context, product.min, t->result.width),
                               exact_shift_right(t->context, product.max, t->result.width)});
}

static void absolute(Transfer *t)
{
    Interval a = t->a->as_signed;
    Exact least = exact_max(exact(0), exact_max(a.min, exact_negate(t->context, a.max)));
    give_exact(t, true, (Interval){least, exact_max(exact_negate(t->context, a.min), a.max)},
               t->a->divisor);
}

/* The result is one of the operands. */
static void extremum(Transfer *t, bool is_signed, bool is_maximum)
{
    Interval a = view(t->a, is_signed);
    Interval b = view(t->b, is_signed);
    t->result = range_join(t->context, t->a, t->b);
    if (is_maximum)
        range_view(&t->result, is_signed)->min = exact_max(a.min, b.min);
    else
        range_view(&t->result, is_signed)->max = exact_min(a.max, b.max);
}

/* Division. */

static Exact rounding_down(Context *context, Exact a, Exact b)
{
    return exact_floor_divide(context, a, b);
}

static Exact rounding_up(Context *context, Exact a, Exact b)
{
    return exact_ceil_divide(context, a, b);
}

static Exact rounding_to_zero(Context *context, Exact a, Exact b)
{
    return (exact_is_negative(a) == exact_is_negative(b) ? rounding_down : rounding_up)(context, a,
                                                                                        b);
}

static bool is_constant(Interval interval)
{
    return exact_equal(interval.min, interval.max);
}

/* Division by zero is undefined, so the divisors on each side of it are taken apart. */
static Interval quotients(const Transfer *t, bool is_signed, Function *function)
{
    Interval b = view(t->b, is_signed);
    const Interval sides[] = {{b.min, exact_min(b.max, exact(-1))},
                              {exact_max(b.min, exact(1)), b.max}};
    Interval hull = {exact(1), exact(0)};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (interval_is_empty(sides[i]))
            continue;
        Interval side = by_corners(t->context, function, view(t->a, is_signed), sides[i]);
        hull = interval_is_empty(hull) ? side : interval_join(hull, side);
    }
    return hull;
}

static void divide(Transfer *t, bool is_signed, Function *function)
{
    Context *context = t->context;
    Interval b = view(t->b, is_signed);
    Exact divisor = divisor_in(context, t->a, is_signed);
    bool divides_evenly =
        is_constant(b) && !exact_is(b.min, 0) &&
        exact_equal(exact_gcd(context, divisor, b.min), exact_absolute(context, b.min));
    Interval defined = interval_of_width(context, t->result.width, is_signed);
    give_exact(t, is_signed, interval_meet(quotients(t, is_signed, function), defined),
               divides_evenly ? exact_floor_divide(context, divisor, b.min) : exact(1));
}

/* a - q * b, where q is the quotient. */
static void remainder_of(Transfer *t, bool is_signed, Function *function)
{
    Context *context = t->context;
    Interval a = view(t->a, is_signed);
    Interval b = view(t->b, is_signed);
    Exact most = exact_subtract(context, exact_max(exact_negate(context, b.min), b.max), exact(1));
    Interval bounds = {exact(0), most};
    if (function == rounding_to_zero)
        bounds = interval_meet((Interval){exact_negate(context, most), most},
                               interval_join(a, (Interval){exact(0), exact(0)}));
    else if (!exact_is_negative(a.min))
        bounds.max = exact_min(most, a.max);
    Interval quotient = quotients(t, is_signed, function);
    if (!interval_is_empty(quotient)) {
        Interval taken = by_corners(context, times, quotient, b);
        bounds = interval_meet(bounds, (Interval){exact_subtract(context, a.min, taken.max),
                                                  exact_subtract(context, a.max, taken.min)});
    }
    give_exact(t, is_signed, bounds,
               exact_gcd(context, divisor_in(context, t->a, is_signed),
                         divisor_in(context, t->b, is_signed)));
    /* Whatever is taken away is a multiple of b, so the bits below b's lowest are a's. */
    Exact low = exact_mask(context, exact_trailing_zeros(t->b->divisor, t->result.width));
    t->result.zeros = exact_and(context, t->a->zeros, low);
    t->result.ones = exact_and(context, t->a->ones, low);
}

/* Bits. */

static void bitwise_and(Transfer *t)
{
    t->result.zeros = exact_or(t->context, t->a->zeros, t->b->zeros);
    t->result.ones = exact_and(t->context, t->a->ones, t->b->ones);
    t->result.as_unsigned.max = exact_min(t->a->as_unsigned.max, t->b->as_unsigned.max);
}

static void bitwise_or(Transfer *t)
{
    t->result.zeros = exact_and(t->context, t->a->zeros, t->b->zeros);
    t->result.ones = exact_or(t->context, t->a->ones, t->b->ones);
    t->result.as_unsigned.min = exact_max(t->a->as_unsigned.min, t->b->as_unsigned.min);
}

static void bitwise_xor(Transfer *t)
{
    give_bits(t, exact_xor(t->context, t->a->ones, t->b->ones),
              exact_or(t->context, unknown_bits(t, t->a), unknown_bits(t, t->b)));
    /* With all ones on one side, it is -1 minus the other. */
    for (int side = 0; side < 2; side++) {
        const Range *other = side ? t->a : t->b;
        for (int is_signed = 0;
             is_signed < 2 && exact_equal((side ? t->b : t->a)->ones, all_bits(t)); is_signed++)
            range_wrap_into(t->context, &t->result,
                            (Interval){exact_not(t->context, view(other, is_signed).max),
                                       exact_not(t->context, view(other, is_signed).min)});
    }
}

static Exact moved_left(Context *context, Exact a, Exact amount)
{
    return exact_shift_left(context, a, (unsigned)amount.low);
}

static Exact moved_right(Context *context, Exact a, Exact amount)
{
    return exact_shift_right(context, a, (unsigned)amount.low);
}

/* The amounts that do not give poison. */
static bool shift_amounts(Transfer *t, Interval *amounts)
{
    *amounts = interval_meet(t->b->as_unsigned, (Interval){exact(0), exact(t->result.width - 1)});
    t->result.is_empty = interval_is_empty(*amounts);
    return !t->result.is_empty;
}

static void shift_left(Transfer *t)
{
    Context *context = t->context;
    Interval amounts;
    if (!shift_amounts(t, &amounts))
        return;
    if (is_constant(amounts))
        give_bits(t, moved_left(context, t->a->ones, amounts.min),
                  moved_left(context, unknown_bits(t, t->a), amounts.min));
    for (int is_signed = 0; is_signed < 2; is_signed++)
        give_exact(t, is_signed, by_corners(context, moved_left, view(t->a, is_signed), amounts),
                   moved_left(context, divisor_in(context, t->a, is_signed), amounts.min));
}

static Exact extended(Context *context, Exact bits, unsigned width, bool is_signed)
{
    bool is_negative = is_signed && exact_bit_length(bits) == width;
    return is_negative ? exact_or(context, bits, exact_not(context, exact_mask(context, width)))
                       : bits;
}

static void shift_right(Transfer *t, bool is_signed)
{
    Context *context = t->context;
    unsigned width = t->result.width;
    Interval amounts;
    if (!shift_amounts(t, &amounts))
        return;
    if (is_constant(amounts))
        give_bits(
            t, moved_right(context, extended(context, t->a->ones, width, is_signed), amounts.min),
            moved_right(context, extended(context, unknown_bits(t, t->a), width, is_signed),
                        amounts.min));
    Exact divisor = divisor_in(context, t->a, is_signed);
    bool loses_nothing = exact_trailing_zeros(divisor, width) >= amounts.max.low;
    give_exact(t, is_signed, by_corners(context, moved_right, view(t->a, is_signed), amounts),
               loses_nothing ? moved_right(context, divisor, amounts.max) : exact(1));
}

static void give_count(Transfer *t, unsigned least, unsigned most)
{
    range_wrap_into(t->context, &t->result, (Interval){exact(least), exact(most)});
}

static void count_ones(Transfer *t)
{
    give_count(t, exact_count_ones(t->a->ones), exact_count_ones(greatest_bits(t, t->a)));
}

static void leading_zeros(Transfer *t)
{
    give_count(t, t->result.width - exact_bit_length(t->a->as_unsigned.max),
               t->result.width - exact_bit_length(t->a->as_unsigned.min));
}

static void trailing_zeros(Transfer *t)
{
    unsigned width = t->result.width;
    unsigned most =
        exact_is(t->a->as_unsigned.min, 0) ? width : exact_bit_length(t->a->as_unsigned.max) - 1;
    give_count(t, exact_trailing_zeros(greatest_bits(t, t->a), width),
               exact_trailing_zeros(t->a->ones, most));
}

static void resize(Transfer *t, bool is_signed)
{
    Context *context = t->context;
    unsigned from = t->a->width;
    Exact unknown =
        exact_xor(context, exact_mask(context, from), exact_or(context, t->a->zeros, t->a->ones));
    give_bits(t, extended(context, t->a->ones, from, is_signed),
              extended(context, unknown, from, is_signed));
    /* Dropping bits is the same whichever way the operand is read. */
    for (int read_signed = 0; read_signed < 2; read_signed++)
        if (read_signed == is_signed || t->result.width <= from)
            give_exact(t, read_signed, view(t->a, read_signed),
                       divisor_in(context, t->a, read_signed));
}

/* Comparisons. Each is `a < b` or `a == b`, perhaps swapped or negated. */

typedef struct Relation {
    bool is_order, is_signed, is_swapped, is_negated;
} Relation;

static Relation relation_of(Meaning comparison)
{
    if (comparison <= MEANS_not_equal)
        return (Relation){.is_negated = comparison == MEANS_not_equal};
    /* Each view has four, in the order <, <=, >, >=. */
    unsigned which = (comparison - MEANS_less_signed) % 4;
    return (Relation){true, comparison < MEANS_less_unsigned, which == 1 || which == 2, which % 2};
}

static void give_truth(Transfer *t, bool may_be_false, bool may_be_true)
{
    range_wrap_into(t->context, &t->result, (Interval){exact(!may_be_false), exact(may_be_true)});
}

static void compare(Transfer *t, Relation relation)
{
    Interval a = view(relation.is_swapped ? t->b : t->a, relation.is_signed);
    Interval b = view(relation.is_swapped ? t->a : t->b, relation.is_signed);
    bool may_hold = exact_less(a.min, b.max);
    bool may_fail = !exact_less(a.max, b.min);
    if (!relation.is_order) {
        Range both = range_meet(t->context, t->a, t->b);
        range_reduce(t->context, &both);
        may_hold = !both.is_empty;
        may_fail = !(is_constant(a) && is_constant(b) && may_hold);
    }
    give_truth(t, relation.is_negated ? may_hold : may_fail,
               relation.is_negated ? may_fail : may_hold);
}

static void carry(Transfer *t)
{
    Context *context = t->context;
    Exact most = exact_mask(context, t->a->width);
    give_truth(t,
               !exact_less(most, exact_add(context, t->a->as_unsigned.min, t->b->as_unsigned.min)),
               exact_less(most, exact_add(context, t->a->as_unsigned.max, t->b->as_unsigned.max)));
}

static void exclude_constant(Context *context, Range *range, const Range *constant)
{
    for (int is_signed = 0; is_signed < 2 && is_constant(constant->as_signed); is_signed++) {
        Interval *bounds = range_view(range, is_signed);
        Exact excluded = view(constant, is_signed).min;
        if (exact_equal(bounds->min, excluded))
            bounds->min = exact_add(context, excluded, exact(1));
        if (exact_equal(bounds->max, excluded))
            bounds->max = exact_subtract(context, excluded, exact(1));
    }
}

void range_assume(Context *context, Meaning comparison, bool holds, Range *a, Range *b)
{
    Relation relation = relation_of(comparison);
    holds ^= relation.is_negated;
    if (relation.is_order) {
        /* Either low < high, or low <= high. */
        Interval *low = range_view(relation.is_swapped == holds ? b : a, relation.is_signed);
        Interval *high = range_view(relation.is_swapped == holds ? a : b, relation.is_signed);
        low->max = exact_min(low->max, exact_subtract(context, high->max, exact(holds)));
        high->min = exact_max(high->min, exact_add(context, low->min, exact(holds)));
    } else if (holds) {
        *a = *b = range_meet(context, a, b);
    } else {
        Range before = *a;
        exclude_constant(context, a, b);
        exclude_constant(context, b, &before);
    }
}

static void apply_rule(Transfer *t, Meaning meaning);

/* Meanings that are others in disguise. */

static void subtract_from(Transfer *t, Exact minuend)
{
    Range constant = range_of_constant(t->context, t->result.width, minuend);
    Transfer difference = {t->context, &constant, t->a, 0, t->result};
    subtract(&difference);
    t->result = difference.result;
}

static Exact sign_of(Exact a)
{
    return exact(exact_is_negative(a) ? -1 : !exact_is(a, 0));
}

static void sign(Transfer *t)
{
    range_wrap_into(t->context, &t->result,
                    (Interval){sign_of(t->a->as_signed.min), sign_of(t->a->as_signed.max)});
}

/* A total meaning is the ordinary one for as long as that is sure to be defined. */
static void total_division(Transfer *t, Meaning ordinary, bool is_signed)
{
    if (exact_less(exact(0), view(t->b, is_signed).min))
        apply_rule(t, ordinary);
}

static void total_shift(Transfer *t, Meaning ordinary)
{
    if (exact_less(t->b->as_unsigned.max, exact(t->result.width)))
        apply_rule(t, ordinary);
}

static void apply_rule(Transfer *t, Meaning meaning)
{
    // clang-format off
    switch (meaning) {
    case MEANS_add:                    add(t); break;
    case MEANS_subtract:               subtract(t); break;
    case MEANS_multiply:               multiply(t); break;
    case MEANS_and:                    bitwise_and(t); break;
    case MEANS_or:                     bitwise_or(t); break;
    case MEANS_xor:                    bitwise_xor(t); break;
    case MEANS_min_signed:             extremum(t, true, false); break;
    case MEANS_max_signed:             extremum(t, true, true); break;
    case MEANS_min_unsigned:           extremum(t, false, false); break;
    case MEANS_max_unsigned:           extremum(t, false, true); break;
    case MEANS_multiply_high_signed:   multiply_high(t, true); break;
    case MEANS_multiply_high_unsigned: multiply_high(t, false); break;
    case MEANS_shift_left:             shift_left(t); break;
    case MEANS_shift_right_signed:     shift_right(t, true); break;
    case MEANS_shift_right_unsigned:   shift_right(t, false); break;
    case MEANS_divide_signed:          divide(t, true, rounding_to_zero); break;
    case MEANS_divide_unsigned:        divide(t, false, rounding_down); break;
    case MEANS_floor_divide_signed:    divide(t, true, rounding_down); break;
    case MEANS_ceil_divide_signed:     divide(t, true, rounding_up); break;
    case MEANS_ceil_divide_unsigned:   divide(t, false, rounding_up); break;
    case MEANS_remainder_signed:       remainder_of(t, true, rounding_to_zero); break;
    case MEANS_remainder_unsigned:     remainder_of(t, false, rounding_down); break;
    case MEANS_floor_modulo:           remainder_of(t, true, rounding_down); break;
    case MEANS_absolute:               absolute(t); break;
    case MEANS_count_ones:             count_ones(t); break;
    case MEANS_leading_zeros:          leading_zeros(t); break;
    case MEANS_trailing_zeros:         trailing_zeros(t); break;
    case MEANS_carry:                  carry(t); break;
    case MEANS_resize_signed:          resize(t, true); break;
    case MEANS_resize_unsigned:
    case MEANS_reinterpret:            resize(t, false); break;
    case MEANS_negate:                 subtract_from(t, exact(0)); break;
    case MEANS_complement:             subtract_from(t, all_bits(t)); break;
    case MEANS_sign:                   sign(t); break;
    case MEANS_total_divide_signed:        total_division(t, MEANS_divide_signed, true); break;
    case MEANS_total_divide_unsigned:      total_division(t, MEANS_divide_unsigned, false); break;
    case MEANS_total_remainder_signed:     total_division(t, MEANS_remainder_signed, true); break;
    case MEANS_total_remainder_unsigned:   total_division(t, MEANS_remainder_unsigned, false); break;
    case MEANS_total_shift_left:           total_shift(t, MEANS_shift_left); break;
    case MEANS_total_shift_right_signed:   total_shift(t, MEANS_shift_right_signed); break;
    case MEANS_total_shift_right_unsigned: total_shift(t, MEANS_shift_right_unsigned); break;
    default:
        if (is_integer_predicate(meaning))
            compare(t, relation_of(meaning));
    }
    // clang-format on
}

bool scalar_has_ranges(const Scalar *scalar)
{
    return scalar->meaning != MEANS_select && type_has_ranges(scalar->from) &&
           type_has_ranges(scalar->to);
}

Range range_transfer(Context *context, const Scalar *scalar, const Range *a, const Range *b)
{
    Transfer transfer = {context, a, b, scalar->flags & (NO_SIGNED_WRAP | NO_UNSIGNED_WRAP),
                         range_full(context, scalar->to->width)};
    apply_rule(&transfer, scalar->meaning);
    return transfer.result;
}

/* These are bijections in either operand, so that one of which nothing is known hides the other. */
static bool hides_everything(const Scalar *scalar, Fact a, Fact b)
{
    Meaning meaning = scalar->meaning;
    bool has_unknown = a.kind == FACT_UNKNOWN || b.kind == FACT_UNKNOWN;
    bool is_bijection = meaning == MEANS_add || meaning == MEANS_subtract || meaning == MEANS_xor;
    /* An unknown size may be an error, which has no range. */
    return has_unknown && ((is_bijection && !scalar->flags) || scalar->to->kind == TYPE_SIZE);
}

Fact scalar_range(Context *context, const Scalar *scalar, const Fact *operands)
{
    Fact last = operands[meaning_laws[scalar->meaning].arity - 1];
    if (!scalar_has_ranges(scalar) || hides_everything(scalar, operands[0], last) ||
        operands[0].kind == FACT_ERROR || last.kind == FACT_ERROR)
        return UNKNOWN;
    Range a = range_of(context, scalar->from->width, operands[0]);
    Range b = range_of(context, scalar->from->width, last);
    Fact fact = range_fact(context, range_transfer(context, scalar, &a, &b));
    /* An op that must fail stays where it is. */
    bool must_fail =
        fact.kind == FACT_POISON && meaning_laws[scalar->meaning].failure == IS_UNDEFINED;
    return must_fail ? UNKNOWN : fact;
}

static bool covers(Context *context, Exact bits, unsigned width)
{
    return exact_equal(bits, exact_mask(context, width));
}

static bool keeps_first(Context *context, Meaning meaning, const Range *a, const Range *b)
{
    switch (meaning) {
    case MEANS_and:
        return covers(context, exact_or(context, a->zeros, b->ones), a->width);
    case MEANS_or:
        return covers(context, exact_or(context, a->ones, b->zeros), a->width);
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

Fact range_of_counter(Context *context, const Type *type, bool is_signed, Fact lower, Fact upper,
                      Fact step)
{
    if (!type_has_ranges(type))
        return UNKNOWN;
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
    Transfer counter = {context, .result = range_full(context, type->width)};
    Exact low = exact_mask(context, exact_trailing_zeros(unit, type->width));
    counter.result.zeros = exact_and(context, first.zeros, low);
    counter.result.ones = exact_and(context, first.ones, low);
    give_exact(&counter, is_signed, bounds,
               exact_gcd(context, divisor_in(context, &first, is_signed), unit));
    return range_fact(context, counter.result);
}
