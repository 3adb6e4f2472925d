#include "ops/eval/undef.h"

static Fact with_undefined_bits(uint64_t mask)
{
    return mask ? (Fact){FACT_POISON, .word = mask} : fact_word(0);
}

/* Whether it does to the mask of the undefined bits what it does to a value. */
static bool moves_bits(Meaning meaning, const Fact *operands)
{
    switch (meaning) {
    case MEANS_and:
    case MEANS_resize_signed:
    case MEANS_resize_unsigned:
    case MEANS_reinterpret:
        return true;
    case MEANS_shift_left:
    case MEANS_shift_right_signed:
    case MEANS_shift_right_unsigned:
        return !is_undef(operands[1]);
    default:
        return false;
    }
}

static Fact moved_bits(Context *context, const Scalar *scalar, Fact first, Fact last)
{
    Scalar plain = {scalar->meaning, .from = scalar->from, .to = scalar->to};
    Fact mask = scalar_result(context, &plain, fact_word(first.word), fact_word(last.word));
    return mask.kind == FACT_WORD ? with_undefined_bits(mask.word) : POISON;
}

/* A slot has no room for both a mask and a value, so undefined bits that meet a 1 become 0. */
static Fact merged_bits(Fact a, Fact b)
{
    uint64_t ones = (is_undef(a) ? 0 : a.word) | (is_undef(b) ? 0 : b.word);
    return ones ? fact_word(ones) : with_undefined_bits(a.word | b.word);
}

Fact result_from_undef(Context *context, const Scalar *scalar, const Fact *operands, Fact poison)
{
    if (meaning_is(scalar->meaning, SELECTION))
        return is_undef(operands[0]) ? undef_of(scalar->to) : poison;
    size_t arity = meaning_laws[scalar->meaning].arity;
    bool has_undef = false;
    for (size_t i = 0; i < arity; i++) {
        if (operands[i].kind != FACT_WORD && !is_undef(operands[i]))
            return POISON;
        has_undef |= is_undef(operands[i]);
    }
    if (!has_undef)
        return POISON;
    if (moves_bits(scalar->meaning, operands))
        return moved_bits(context, scalar, operands[0], operands[arity - 1]);
    return scalar->meaning == MEANS_or ? merged_bits(operands[0], operands[1])
                                       : undef_of(scalar->to);
}
