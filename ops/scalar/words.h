/* Every scalar meaning on machine words, as inline functions. The evaluator, the dense loops and
 * the executor are all stamped out from these. */
#pragma once

#include <tgmath.h>

#include "ops/scalar/carriers.h"
#include "ops/scalar/meaning.h"

/* <tgmath.h> brings in <complex.h>, whose macros would take these two names. */
#undef I
#undef complex

/* on_words_NAME gives the wrapped result, or false where the operation is not defined.
 * wraps_words_NAME says whether `nsw` or `nuw` among the flags would make it poison. */
#define INTEGER(name, arity, view, failure, defined, exact, ...)                       \
    INLINE bool on_words_##name(unsigned w, uint64_t x, uint64_t y, uint64_t *result)  \
    {                                                                                  \
        view##_word a = view##_word_of(x, w);                                          \
        UNUSED view##_word b = view##_word_of(y, w);                                   \
        if (!(defined))                                                                \
            return false;                                                              \
        *result = (uint64_t)(exact)&word_mask(w);                                      \
        return true;                                                                   \
    }                                                                                  \
    WORD_FITS(name, signed, exact)                                                     \
    WORD_FITS(name, unsigned, exact)                                                   \
    INLINE bool wraps_words_##name(unsigned w, uint64_t x, uint64_t y, unsigned flags) \
    {                                                                                  \
        return (flags & NO_SIGNED_WRAP && !fits_signed_##name(w, x, y)) ||             \
               (flags & NO_UNSIGNED_WRAP && !fits_unsigned_##name(w, x, y));           \
    }

#define WORD_FITS(name, view, exact)                                     \
    INLINE bool fits_##view##_##name(unsigned w, uint64_t x, uint64_t y) \
    {                                                                    \
        view##_word a = view##_word_of(x, w);                            \
        UNUSED view##_word b = view##_word_of(y, w);                     \
        return fits(exact, w);                                           \
    }

#define COMPARE(name, view, holds)                                     \
    INLINE bool holds_words_##name(unsigned w, uint64_t x, uint64_t y) \
    {                                                                  \
        view##_word a = view##_word_of(x, w);                          \
        view##_word b = view##_word_of(y, w);                          \
        return holds;                                                  \
    }

#include "ops/scalar/integer.def"

/* IEEE 754's maximum and minimum, in which -0 is below +0. Every float is exact as a double. They
 * have no branches, so that loops over them vectorise. */

INLINE bool is_below(double a, double b)
{
    return (a < b) | ((a == b) & (copysign(1, a) < copysign(1, b)));
}

INLINE double maximum_number(double a, double b)
{
    bool takes_second = (isnan(a) != 0) | is_below(a, b);
    return takes_second ? b : a;
}

INLINE double minimum_number(double a, double b)
{
    bool takes_second = (isnan(a) != 0) | is_below(b, a);
    return takes_second ? b : a;
}

INLINE double maximum(double a, double b)
{
    bool takes_second = (isnan(a) == 0) & ((isnan(b) != 0) | is_below(a, b));
    return takes_second ? b : a;
}

INLINE double minimum(double a, double b)
{
    bool takes_second = (isnan(a) == 0) & ((isnan(b) != 0) | is_below(b, a));
    return takes_second ? b : a;
}

#define ON_FLOATS(Float, prefix, name, expression)                        \
    INLINE Float prefix##_##name(Float a, UNUSED Float b, UNUSED Float c) \
    {                                                                     \
        return (Float)(expression);                                       \
    }

#define FLOAT(name, arity, expression, ...)        \
    ON_FLOATS(float, on_singles, name, expression) \
    ON_FLOATS(double, on_doubles, name, expression)

#define FLOAT_COMPARE(name, holds)                                     \
    INLINE bool holds_doubles_##name(UNUSED double a, UNUSED double b) \
    {                                                                  \
        return holds;                                                  \
    }

#include "ops/scalar/float.def"

/* The conversions that the machine has instructions for. False for the others, for flags that are
 * not met and for poison, all of which scalar_apply deals with. */
bool convert_word(const Scalar *scalar, uint64_t word, uint64_t *result);

/* The parts of scalar_apply. The operands are numbers. */
Outcome apply_integer(Context *context, const Scalar *scalar, const Fact *operands, Fact *result);
/* What apply_integer does for wide integers. It works at any width. */
Outcome apply_in_gmp(Context *context, const Scalar *scalar, Fact x, Fact y, Fact *result);
Fact apply_float(Context *context, const Scalar *scalar, const Fact *operands);
Fact apply_conversion(Context *context, const Scalar *scalar, Fact operand);

INLINE bool is_single(const Type *type)
{
    return type->kind == TYPE_FLOAT && type->width == 32;
}

INLINE bool is_double(const Type *type)
{
    return type->kind == TYPE_FLOAT && type->width == 64;
}
