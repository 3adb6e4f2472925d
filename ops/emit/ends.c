/* The values that a number has on the first and last trips of a loop. They are computed in the
 * preheader, where the counter has its first value, by the steps that compute the number itself.
 * If no step overflows at either end, the number moves evenly from the one to the other. */
#include "ops/emit/emitter.h"

static bool is_linear_operand(const Emitter *emitter, const CScalar *operand)
{
    return c_is_invariant(emitter, operand) || operand->linear_in == emitter->spot.loop;
}

bool is_linear(const Emitter *emitter, const Scalar *scalar, CScalar *const *operands)
{
    if (!emitter->spot.loop || scalar->to->width < 2 || !is_linear_operand(emitter, operands[0]))
        return false;
    switch (scalar->meaning) {
    case MEANS_resize_signed:
    case MEANS_resize_unsigned:
        return true;
    case MEANS_add:
    case MEANS_subtract:
        return is_linear_operand(emitter, operands[1]);
    case MEANS_multiply:
        return c_is_invariant(emitter, operands[1]) ||
               (c_is_invariant(emitter, operands[0]) && is_linear_operand(emitter, operands[1]));
    case MEANS_shift_left:
        return c_is_invariant(emitter, operands[1]);
    default:
        return false;
    }
}

static Slope own_slope(const Emitter *emitter, const CScalar *number)
{
    return c_is_invariant(emitter, number) ? IS_FLAT : number->slope;
}

static Slope reversed(Slope slope)
{
    return (slope & MAY_RISE ? MAY_FALL : IS_FLAT) | (slope & MAY_FALL ? MAY_RISE : IS_FLAT);
}

Slope slope_of(Emitter *emitter, Meaning meaning, CScalar *const *operands)
{
    Slope a = own_slope(emitter, operands[0]);
    if (meaning_laws[meaning].arity == 1)
        return a;
    Slope b = own_slope(emitter, operands[1]);
    if (meaning != MEANS_multiply)
        return a | (meaning == MEANS_subtract ? reversed(b) : b);
    const CScalar *factor = operands[c_is_invariant(emitter, operands[1])];
    return exact_is_negative(c_bounds(emitter, factor).min) ? MAY_RISE | MAY_FALL : a | b;
}

static int64_t small_constant(const CScalar *number)
{
    enum { LARGEST = 1 << 20 };
    return c_is_constant(number) &&
                   number->known.word <
                       (uint64_t)smaller(LARGEST, (int64_t)word_mask(number->type->width - 1))
               ? (int64_t)number->known.word
               : DYNAMIC;
}

int64_t pace_of(const Emitter *emitter, const CScalar *number)
{
    if (c_is_invariant(emitter, number))
        return 0;
    if (number == emitter->spot.loop->counter)
        return small_constant(emitter->spot.loop->step);
    CScalar *const *operands = number->operands;
    switch (number->scalar.meaning) {
    case MEANS_resize_signed:
    case MEANS_resize_unsigned:
        return pace_of(emitter, operands[0]);
    case MEANS_add:
        return size_add(pace_of(emitter, operands[0]), pace_of(emitter, operands[1]));
    case MEANS_subtract:
        return c_is_invariant(emitter, operands[1]) ? pace_of(emitter, operands[0]) : DYNAMIC;
    case MEANS_multiply:
        return size_multiply(pace_of(emitter, operands[0]), small_constant(operands[1]));
    default:
        return DYNAMIC;
    }
}

bool have_ends(const Emitter *emitter, CScalar *const *numbers, size_t count)
{
    if (!may_test_early(emitter) || !emitter->spot.loop->bound)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!is_linear_operand(emitter, numbers[i]))
            return false;
    return true;
}

CScalar *first_counter(Emitter *emitter, const CLoop *loop)
{
    if (loop->first)
        return loop->first;
    CScalar *first = c_define(emitter, loop->counter->type, loop->counter->text);
    first->range = loop->head_range;
    return first;
}

/* A loop that counts without a sign passes these tests too, while its numbers are small. */
static void find_counter_ends(Emitter *emitter, const CLoop *loop)
{
    CScalar *first = first_counter(emitter, loop);
    CScalar *one = c_constant(emitter, first->type, 1);
    CScalar *end =
        loop->includes_bound ? c_exactly(emitter, MEANS_add, loop->bound, one) : loop->bound;
    require_that(emitter, MEANS_less_signed, first, end);
    require_that(emitter, MEANS_greater_equal_signed, loop->step, one);
    CScalar *span =
        c_apply(emitter, MEANS_subtract, c_exactly(emitter, MEANS_subtract, end, first), one);
    CScalar *last = c_apply(emitter, MEANS_subtract, end, one);
    if (!c_is(loop->step, 1))
        last = c_apply(emitter, MEANS_subtract, last,
                       c_apply(emitter, MEANS_remainder_unsigned, span, loop->step));
    if (loop->is_unsigned)
        require_that(emitter, MEANS_greater_equal_signed, first,
                     c_constant(emitter, first->type, 0));
    if (loop->may_overflow && !c_is(loop->step, 1)) {
        CScalar *past = c_exactly(emitter, MEANS_add, last, loop->step);
        if (loop->must_meet_bound)
            require_that(emitter, MEANS_equal, past, end);
    }
    loop->counter->ends[0] = first;
    loop->counter->ends[1] = last;
}

/* These read an operand without its sign, and so are only even while it is not negative. */
static bool ignores_sign(const Scalar *scalar)
{
    return scalar->flags & NO_UNSIGNED_WRAP ||
           (scalar->meaning == MEANS_resize_unsigned && scalar->to->width > scalar->from->width);
}

static void find_ends(Emitter *emitter, CScalar *number)
{
    size_t arity = meaning_laws[number->scalar.meaning].arity;
    CScalar **operands[2];
    for (size_t i = 0; i < arity; i++)
        operands[i] = ends_of(emitter, number->operands[i]);
    Scalar exact = number->scalar;
    exact.flags |= NO_SIGNED_WRAP;
    CScalar *ends[2];
    Spot here = move_to_preheader(emitter);
    emitter->doublings++;
    for (size_t end = 0; end < 2; end++) {
        CScalar *at_end[] = {operands[0][end], operands[arity - 1][end]};
        for (size_t i = 0; ignores_sign(&exact) && i < arity; i++)
            require_that(emitter, MEANS_greater_equal_signed, at_end[i],
                         c_constant(emitter, at_end[i]->type, 0));
        ends[end] = emit_scalar(emitter, exact, at_end);
    }
    emitter->doublings--;
    emitter->spot = here;
    memcpy(number->ends, ends, sizeof ends);
}

CScalar **ends_of(Emitter *emitter, CScalar *number)
{
    if (c_is_invariant(emitter, number))
        return COPY_ARRAY(emitter->arena, ((CScalar *[]){number, number}), 2);
    const CLoop *loop = emitter->spot.loop;
    if (!number->ends[0] && number == loop->counter) {
        Spot here = move_to_preheader(emitter);
        find_counter_ends(emitter, loop);
        emitter->spot = here;
    } else if (!number->ends[0]) {
        find_ends(emitter, number);
    }
    return number->ends;
}
