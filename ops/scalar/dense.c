/* Loops over packed elements, for each meaning at each size that the machine has. */
#include "ops/scalar/loops.h"
#include "ops/scalar/words.h"

#define INTEGER_LOOP(name, arity, W)                                       \
    DENSE_LOOP(name##_##W, uint##W##_t, uint##W##_t, arity, uint64_t word; \
               if (!on_words_##name(W, x[i], y[i], &word)) return false;   \
               out[i] = (uint##W##_t)word)
#define COMPARE_LOOP(name, W) \
    DENSE_LOOP(name##_##W, uint##W##_t, uint8_t, 2, out[i] = holds_words_##name(W, x[i], y[i]))

#define INTEGER(name, arity, ...) \
    INTEGER_LOOP(name, arity, 8)  \
    INTEGER_LOOP(name, arity, 16) \
    INTEGER_LOOP(name, arity, 32) \
    INTEGER_LOOP(name, arity, 64)
#define COMPARE(name, ...) \
    COMPARE_LOOP(name, 8)  \
    COMPARE_LOOP(name, 16) \
    COMPARE_LOOP(name, 32) \
    COMPARE_LOOP(name, 64)
#include "ops/scalar/integer.def"

#define FLOAT(name, arity, ...)                                                              \
    DENSE_LOOP(name##_32, float, float, arity, out[i] = on_singles_##name(x[i], y[i], z[i])) \
    DENSE_LOOP(name##_64, double, double, arity, out[i] = on_doubles_##name(x[i], y[i], z[i]))
#define FLOAT_COMPARE(name, ...)                                                        \
    DENSE_LOOP(name##_32, float, uint8_t, 2, out[i] = holds_doubles_##name(x[i], y[i])) \
    DENSE_LOOP(name##_64, double, uint8_t, 2, out[i] = holds_doubles_##name(x[i], y[i]))
#include "ops/scalar/float.def"

/* By meaning, and then by size: 8, 16, 32 and 64 bits. */
static DenseLoop *const loops[MEANING_COUNT][4] = {
#define INTEGER(name, ...) [MEANS_##name] = {name##_8, name##_16, name##_32, name##_64},
#define COMPARE(name, ...) [MEANS_##name] = {name##_8, name##_16, name##_32, name##_64},
#include "ops/scalar/integer.def"
#define FLOAT(name, ...) [MEANS_##name] = {NULL, NULL, name##_32, name##_64},
#define FLOAT_COMPARE(name, ...) [MEANS_##name] = {NULL, NULL, name##_32, name##_64},
#include "ops/scalar/float.def"
};

/* The conversions that are one C cast. Truncating is the same for either sign. */

#define CAST_LOOP(name, From, To) DENSE_LOOP(name, From, To, 1, out[i] = (To)x[i])
#define CASTS_FROM(From)                         \
    CAST_LOOP(From##_to_8, From##_t, uint8_t)    \
    CAST_LOOP(From##_to_16, From##_t, uint16_t)  \
    CAST_LOOP(From##_to_32, From##_t, uint32_t)  \
    CAST_LOOP(From##_to_64, From##_t, uint64_t)  \
    CAST_LOOP(From##_to_single, From##_t, float) \
    CAST_LOOP(From##_to_double, From##_t, double)
#define CAST_ROW(From) \
    {From##_to_8, From##_to_16, From##_to_32, From##_to_64, From##_to_single, From##_to_double},
#define EACH_INTEGER(X) X(int8) X(int16) X(int32) X(int64) X(uint8) X(uint16) X(uint32) X(uint64)

EACH_INTEGER(CASTS_FROM)

/* By the source, signed ones first; then by the result: four sizes of integer and two of float. */
static DenseLoop *const casts[8][6] = {EACH_INTEGER(CAST_ROW)};

CAST_LOOP(single_to_double, float, double)
CAST_LOOP(double_to_single, double, float)

/* The first bound is the least integer, and the second is the least number that is too large. */
#define SATURATING_LOOP(Float, To, least, beyond, most)                                          \
    DENSE_LOOP(Float##_to_##To, Float, To##_t, 1,                                                \
               Float clamped = x[i] > (Float)(least) ? x[i] : (Float)(least);                    \
               To##_t whole = (To##_t)(clamped < (Float)(beyond) && !isnan(x[i]) ? clamped : 0); \
               out[i] = clamped < (Float)(beyond) ? whole : (most))
#define SATURATING_LOOPS(Float, W)                                                    \
    SATURATING_LOOP(Float, int##W, INT##W##_MIN, -(double)INT##W##_MIN, INT##W##_MAX) \
    SATURATING_LOOP(Float, uint##W, 0, -2 * (double)INT##W##_MIN, UINT##W##_MAX)
#define SATURATING_FROM(Float) \
    SATURATING_LOOPS(Float, 8) \
    SATURATING_LOOPS(Float, 16) SATURATING_LOOPS(Float, 32) SATURATING_LOOPS(Float, 64)
#define FROM_SINGLE(To) float_to_##To,
#define FROM_DOUBLE(To) double_to_##To,

SATURATING_FROM(float)
SATURATING_FROM(double)

static DenseLoop *const saturations[2][8] = {{EACH_INTEGER(FROM_SINGLE)},
                                             {EACH_INTEGER(FROM_DOUBLE)}};

static DenseLoop *saturating_loop(const Scalar *scalar)
{
    if (!(is_single(scalar->from) || is_double(scalar->from)) || !type_fills_word(scalar->to))
        return NULL;
    return saturations[is_double(scalar->from)][4 * (scalar->meaning == MEANS_saturate_unsigned) +
                                                __builtin_ctz(scalar->to->size)];
}

static DenseLoop *cast_loop(const Scalar *scalar)
{
    Meaning meaning = scalar->meaning;
    const Type *to = scalar->to;
    if (meaning == MEANS_resize_float && is_single(scalar->from) && is_double(to))
        return single_to_double;
    if (meaning == MEANS_resize_float && is_double(scalar->from) && is_single(to))
        return scalar->rounding == ROUND_NEAREST_EVEN ? double_to_single : NULL;
    if (meaning == MEANS_saturate_signed || meaning == MEANS_saturate_unsigned)
        return saturating_loop(scalar);
    bool is_signed = meaning_laws[meaning].view == VIEW_signed;
    bool is_unsigned = meaning_laws[meaning].view == VIEW_unsigned;
    bool is_float = is_single(to) || is_double(to);
    bool is_integer = type_is_integer_or_index(to) && type_fills_word(to);
    if (!(is_signed || is_unsigned) || !(is_float || is_integer))
        return NULL;
    return casts[4 * is_unsigned + __builtin_ctz(scalar->from->size)]
                [2 * is_float + __builtin_ctz(to->size)];
}

#define SELECT_LOOP(W)                                                         \
    DENSE_LOOP(select_##W, uint##W##_t, uint##W##_t, 3, uint##W##_t on = y[i]; \
               uint##W##_t off = z[i]; out[i] = ((const uint8_t *)x)[i] ? on : off)

SELECT_LOOP(8)
SELECT_LOOP(16)
SELECT_LOOP(32)
SELECT_LOOP(64)

DENSE_LOOP(complement_1, uint8_t, uint8_t, 1, out[i] = !x[i])

DenseLoop *dense_loop_of_size(Meaning meaning, size_t size)
{
    static DenseLoop *const selections[] = {select_8, select_16, select_32, select_64};
    return (meaning == MEANS_select ? selections : loops[meaning])[__builtin_ctzll(size)];
}

/* Whether a narrow integer may be taken for one that fills its bytes, whose other bits are 0. */
static bool ignores_width(Meaning meaning)
{
    const Laws *laws = &meaning_laws[meaning];
    return laws->is_bitwise || (laws->view == VIEW_unsigned &&
                                (laws->family == CONVERSION || is_integer_predicate(meaning)));
}

DenseLoop *scalar_dense_loop(const Scalar *scalar)
{
    const Type *type = scalar->from;
    Meaning meaning = scalar->meaning;
    if (scalar->flags & (NO_SIGNED_WRAP | NO_UNSIGNED_WRAP | IS_EXACT | HAS_CLEAR_BITS))
        return NULL;
    if (meaning == MEANS_select && type->kind == TYPE_COMPLEX && type->size == sizeof(uint64_t))
        return select_64;
    if (!type->is_word)
        return NULL;
    if (meaning == MEANS_complement && type->width == 1)
        return complement_1;
    if (meaning != MEANS_select && !type_fills_word(type) && !ignores_width(meaning))
        return NULL;
    return meaning_is(meaning, CONVERSION) ? cast_loop(scalar)
                                           : dense_loop_of_size(meaning, type->size);
}
