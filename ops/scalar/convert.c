/* Conversions between scalar types. */
#include "ops/scalar/precise.h"
#include "ops/scalar/words.h"

static bool resize_word(const Scalar *scalar, uint64_t word, uint64_t *result)
{
    unsigned to = scalar->to->width;
    int64_t as_signed = word_signed(word, scalar->from->width);
    *result = (scalar->meaning == MEANS_resize_signed ? (uint64_t)as_signed : word) & word_mask(to);
    return !(scalar->flags & NO_SIGNED_WRAP && word_signed(*result, to) != as_signed) &&
           !(scalar->flags & NO_UNSIGNED_WRAP && *result != word);
}

static bool word_to_float(const Scalar *scalar, uint64_t word, uint64_t *result)
{
    bool is_signed = scalar->meaning == MEANS_signed_to_float;
    int64_t value = word_signed(word, scalar->from->width);
    if (is_single(scalar->to))
        *result = single_to_bits(is_signed ? (float)value : (float)word);
    else
        *result = double_to_bits(is_signed ? (double)value : (double)word);
    return is_single(scalar->to) || is_double(scalar->to);
}

static bool gives_signed(const Scalar *scalar)
{
    return scalar->meaning == MEANS_float_to_signed || scalar->meaning == MEANS_saturate_signed;
}

static bool float_to_word(const Scalar *scalar, uint64_t word, uint64_t *result)
{
    double value = float_to_double(scalar->from->format, word);
    if (!(fabs(value) < 0x1p63))
        return false;
    int64_t whole = (int64_t)value;
    *result = (uint64_t)whole & word_mask(scalar->to->width);
    if (gives_signed(scalar))
        return word_signed(*result, scalar->to->width) == whole;
    return whole >= 0 && *result == (uint64_t)whole;
}

bool convert_word(const Scalar *scalar, uint64_t word, uint64_t *result)
{
    switch (scalar->meaning) {
    case MEANS_resize_signed:
    case MEANS_resize_unsigned:
    case MEANS_reinterpret:
        return resize_word(scalar, word, result);
    case MEANS_resize_float:
        *result = (uint64_t)float_from_double(scalar->to->format,
                                              float_to_double(scalar->from->format, word));
        return scalar->rounding == ROUND_NEAREST_EVEN;
    case MEANS_signed_to_float:
    case MEANS_unsigned_to_float:
        return word_to_float(scalar, word, result);
    default:
        return float_to_word(scalar, word, result);
    }
}

static bool survives(Context *context, const Scalar *scalar, Fact operand, bool is_signed)
{
    Big value = {context, number_to_big(context, scalar->from, operand, is_signed), is_signed};
    return !(scalar->flags & (is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP)) ||
           fits(value, scalar->to->width);
}

static Fact resize(Context *context, const Scalar *scalar, Fact operand)
{
    if (!survives(context, scalar, operand, true) || !survives(context, scalar, operand, false))
        return POISON;
    bool is_signed = scalar->meaning == MEANS_resize_signed;
    return number_from_big(context, scalar->to,
                           number_to_big(context, scalar->from, operand, is_signed));
}

static Fact integer_to_float(Context *context, const Scalar *scalar, Fact operand)
{
    PRECISE(value);
    bool is_signed = scalar->meaning == MEANS_signed_to_float;
    int ternary =
        mpfr_set_z(value, number_to_big(context, scalar->from, operand, is_signed), MPFR_RNDZ);
    return precise_round(context, scalar->to, value, ternary, ROUND_NEAREST_EVEN);
}

static Fact out_of_range(Context *context, const Scalar *scalar, mpfr_srcptr value)
{
    if (scalar->meaning < MEANS_saturate_signed)
        return POISON;
    Special least = gives_signed(scalar) ? SIGNED_MIN : ZERO;
    Special most = gives_signed(scalar) ? SIGNED_MAX : ALL_ONES;
    Special nearest = mpfr_signbit(value) ? least : most;
    return special_value(context, scalar->to, mpfr_nan_p(value) ? ZERO : nearest);
}

static Fact float_to_integer(Context *context, const Scalar *scalar, Fact operand)
{
    PRECISE(value);
    precise_set(context, value, scalar->from, operand);
    if (!mpfr_number_p(value))
        return out_of_range(context, scalar, value);
    Big whole = {context, big_new(context), gives_signed(scalar)};
    mpfr_get_z(whole.number, value, MPFR_RNDZ);
    return fits(whole, scalar->to->width) ? number_from_big(context, scalar->to, whole.number)
                                          : out_of_range(context, scalar, value);
}

Fact apply_conversion(Context *context, const Scalar *scalar, Fact operand)
{
    uint64_t word;
    if (scalar->from->is_word && scalar->to->is_word && convert_word(scalar, operand.word, &word))
        return fact_word(word);
    switch (scalar->meaning) {
    case MEANS_resize_float: {
        Unpacked number = float_unpack(scalar->from->format, number_float_bits(operand));
        return number_from_float_bits(context, scalar->to,
                                      float_pack(scalar->to->format, number, scalar->rounding));
    }
    case MEANS_signed_to_float:
    case MEANS_unsigned_to_float:
        return integer_to_float(context, scalar, operand);
    case MEANS_float_to_signed:
    case MEANS_float_to_unsigned:
    case MEANS_saturate_signed:
    case MEANS_saturate_unsigned:
        return float_to_integer(context, scalar, operand);
    default:
        return resize(context, scalar, operand);
    }
}
