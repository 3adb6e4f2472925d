/* Float meanings on facts, in any format. */
#include "ops/scalar/precise.h"
#include "ops/scalar/words.h"

static int precise_maximum(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rounding)
{
    return (mpfr_unordered_p(a, b) ? mpfr_add : mpfr_max)(result, a, b, rounding);
}

static int precise_minimum(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rounding)
{
    return (mpfr_unordered_p(a, b) ? mpfr_add : mpfr_min)(result, a, b, rounding);
}

/* MPFR's own gives +inf for -0. */
static int precise_reciprocal_sqrt(mpfr_ptr result, mpfr_srcptr a, mpfr_rnd_t rounding)
{
    return mpfr_zero_p(a) ? mpfr_ui_div(result, 1, a, rounding)
                          : mpfr_rec_sqrt(result, a, rounding);
}

static int precise_logistic(mpfr_ptr result, mpfr_srcptr a, mpfr_rnd_t rounding)
{
    mpfr_neg(result, a, rounding);
    mpfr_exp(result, result, rounding);
    mpfr_add_ui(result, result, 1, rounding);
    return mpfr_ui_div(result, 1, result, rounding);
}

static int precise_sign(mpfr_ptr result, mpfr_srcptr a, mpfr_rnd_t rounding)
{
    return mpfr_nan_p(a) || mpfr_zero_p(a) ? mpfr_set(result, a, rounding)
                                           : mpfr_set_si(result, mpfr_sgn(a), rounding);
}

#define OPERANDS_1 a
#define OPERANDS_2 a, b
#define OPERANDS_3 a, b, c

static int on_precise(Meaning meaning, mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c)
{
    switch (meaning) {
#define FLOAT(name, arity, expression, function, ...) \
    case MEANS_##name:                                \
        return (function)(result, OPERANDS_##arity, MPFR_RNDZ);
#define FLOAT_COMPARE(...)
#include "ops/scalar/float.def"
    default:
        return 0;
    }
}

static float on_singles(Meaning meaning, float a, float b, float c)
{
    switch (meaning) {
#define FLOAT(name, ...) \
    case MEANS_##name:   \
        return on_singles_##name(a, b, c);
#define FLOAT_COMPARE(...)
#include "ops/scalar/float.def"
    default:
        return 0;
    }
}

/* A comparison gives 0 or 1. */
static double on_doubles(Meaning meaning, double a, double b, double c)
{
    switch (meaning) {
#define FLOAT(name, ...) \
    case MEANS_##name:   \
        return on_doubles_##name(a, b, c);
#define FLOAT_COMPARE(name, ...) \
    case MEANS_##name:           \
        return holds_doubles_##name(a, b);
#include "ops/scalar/float.def"
    default:
        return 0;
    }
}

static Fact apply_precisely(Context *context, const Scalar *scalar, Fact x, Fact y, Fact z)
{
    PRECISE(a);
    PRECISE(b);
    PRECISE(c);
    PRECISE(result);
    precise_set(context, a, scalar->from, x);
    precise_set(context, b, scalar->from, y);
    precise_set(context, c, scalar->from, z);
    if (meaning_laws[scalar->meaning].family == FLOAT_COMPARISON) {
        double order = mpfr_unordered_p(a, b) ? (double)NAN : (double)mpfr_cmp(a, b);
        return fact_word(on_doubles(scalar->meaning, order, 0, 0) != 0);
    }
    int ternary = on_precise(scalar->meaning, result, a, b, c);
    return precise_round(context, scalar->to, result, ternary, ROUND_NEAREST_EVEN);
}

/* MPFR has only one NaN, but these three must keep every bit but the sign. */
static Fact change_sign(Context *context, const Scalar *scalar, Fact x, Fact y)
{
    const FloatFormat *format = scalar->from->format;
    Unpacked number = float_unpack(format, number_float_bits(x));
    double sign = float_unpack(format, number_float_bits(y)).is_negative ? -1 : 1;
    number.is_negative = on_doubles(scalar->meaning, number.is_negative ? -1 : 1, sign, 0) < 0;
    return number_from_float_bits(context, scalar->to,
                                  float_pack(format, number, ROUND_NEAREST_EVEN));
}

static bool only_changes_sign(Meaning meaning)
{
    return meaning == MEANS_float_negate || meaning == MEANS_float_absolute ||
           meaning == MEANS_copy_sign;
}

Fact apply_float(Context *context, const Scalar *scalar, const Fact *operands)
{
    const Laws *laws = &meaning_laws[scalar->meaning];
    const Type *type = scalar->from;
    Fact x = operands[0];
    Fact y = operands[laws->arity > 1];
    Fact z = operands[laws->arity - 1];
    if (is_single(type) && laws->family == FLOAT_ARITHMETIC)
        return fact_word(
            single_to_bits(on_singles(scalar->meaning, single_from_bits(x.word),
                                      single_from_bits(y.word), single_from_bits(z.word))));
    if (!type->is_word && only_changes_sign(scalar->meaning))
        return change_sign(context, scalar, x, y);
    /* A fused multiply-add is the one operation that rounding twice can get wrong. */
    if (!type->is_word || (laws->arity == 3 && !is_double(type)))
        return apply_precisely(context, scalar, x, y, z);
    double result = on_doubles(scalar->meaning, number_to_double(type, x),
                               number_to_double(type, y), number_to_double(type, z));
    return laws->family == FLOAT_COMPARISON ? fact_word(result != 0)
                                            : number_from_double(context, type, result);
}
