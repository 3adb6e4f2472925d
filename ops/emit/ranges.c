/* The ranges of the C's integers. They start from loops with constant bounds, and spare the C most
 * of the tests in such a nest. A range never rests on a flag, since flags are what is tested. */
#include "ops/scalar/ranges.h"

#include "ops/emit/emitter.h"

static Range range_or_full(Emitter *emitter, const CScalar *number)
{
    return number->range ? *number->range
                         : range_of(emitter->host.context, number->type->width, number->known);
}

static const Range *kept_range(Emitter *emitter, Range range)
{
    Context *context = emitter->host.context;
    range_reduce(context, &range);
    if (range.is_empty ||
        interval_within(interval_of_width(context, range.width, true), range.as_signed))
        return NULL;
    return COPY_ARRAY(emitter->arena, &range, 1);
}

const Range *c_interval(Emitter *emitter, const Type *type, __int128 least, __int128 greatest)
{
    Range range = range_full(emitter->host.context, type->width);
    range.as_signed = interval_meet(range.as_signed, (Interval){exact(least), exact(greatest)});
    return kept_range(emitter, range);
}

Interval c_bounds(Emitter *emitter, const CScalar *number)
{
    return range_or_full(emitter, number).as_signed;
}

static bool is_integer_or_address(const Type *type)
{
    return type->width > 0 && (type_is_integer_or_index(type) || type_is_address(type));
}

const Range *range_of_result(Emitter *emitter, const Scalar *scalar, CScalar *const *operands)
{
    if (scalar->meaning == MEANS_select || !is_integer_or_address(scalar->from) ||
        !is_integer_or_address(scalar->to))
        return NULL;
    Scalar plain = *scalar;
    plain.flags = 0;
    Range a = range_or_full(emitter, operands[0]);
    Range b = range_or_full(emitter, operands[meaning_laws[scalar->meaning].arity - 1]);
    return kept_range(emitter, range_transfer(emitter->host.context, &plain, &a, &b));
}

/* The meanings that have flags are monotonic in each operand, so it is enough to try the corners.
 */
bool cannot_wrap(Emitter *emitter, const Scalar *scalar, CScalar *const *operands, unsigned flag)
{
    Scalar flagged = *scalar;
    flagged.flags = (uint8_t)flag;
    Interval sides[2];
    for (size_t i = 0; i < 2; i++) {
        Range range = range_or_full(emitter, operands[i]);
        sides[i] = *range_view(&range, flag == NO_SIGNED_WRAP);
    }
    uint64_t mask = word_mask(scalar->from->width);
    for (int corner = 0; corner < 4; corner++) {
        Exact a = corner & 1 ? sides[0].max : sides[0].min;
        Exact b = corner & 2 ? sides[1].max : sides[1].min;
        Fact result;
        if (!scalar_apply(emitter->host.context, &flagged,
                          (Fact[]){fact_word(a.low & mask), fact_word(b.low & mask)}, &result) ||
            result.kind != FACT_WORD)
            return false;
    }
    return true;
}

CScalar *c_hope_below(Emitter *emitter, CScalar *number, uint64_t end)
{
    if (number->range || c_is_constant(number) || !may_test_early(emitter) ||
        !c_is_invariant(emitter, number))
        return number;
    require_that(emitter, MEANS_less_unsigned, number, c_constant(emitter, number->type, end));
    CScalar *bounded = COPY_ARRAY(emitter->arena, number, 1);
    /* What was computed from the other's text has no range, and must not be taken for this one's.
     */
    bounded->text = c_text(emitter, "(%s)", number->text);
    bounded->range = c_interval(emitter, number->type, 0, (__int128)end - 1);
    bounded->scalar = (Scalar){MEANS_add, .from = number->type, .to = number->type};
    bounded->operands[0] = number;
    bounded->operands[1] = c_constant(emitter, number->type, 0);
    return bounded;
}
