/* Functions of complex numbers whose parts are floats of any format.
 *
 * Sums and products are the usual formulas in the parts' own format, with each step rounded. The
 * other functions are worked out with more precision and range than the format has, and rounded at
 * the end. Their branch cuts are those of C, and the sign of a zero chooses the side. Where
 * C gives an infinity beside a NaN, both parts may be NaN. */
#pragma once

#include "ops/scalar/meaning.h"

typedef enum ComplexFunction {
    COMPLEX_NEGATE,
    COMPLEX_CONJUGATE,
    COMPLEX_SIGN,
    COMPLEX_SQRT,
    COMPLEX_RECIPROCAL_SQRT,
    COMPLEX_EXP,
    COMPLEX_EXPM1,
    COMPLEX_LOG,
    COMPLEX_LOG1P,
    COMPLEX_SIN,
    COMPLEX_COS,
    COMPLEX_TAN,
    COMPLEX_TANH,

    /* These give a float. */
    COMPLEX_REAL,
    COMPLEX_IMAGINARY,
    COMPLEX_ABSOLUTE,
    COMPLEX_ANGLE,

    /* The rest take two operands. */
    COMPLEX_ADD,
    COMPLEX_SUBTRACT,
    COMPLEX_MULTIPLY,
    COMPLEX_DIVIDE,
    COMPLEX_POWER,
    COMPLEX_ATAN2,

    /* These give an i1. */
    COMPLEX_EQUAL,
    COMPLEX_NOT_EQUAL,

    COMPLEX_FUNCTION_COUNT,
} ComplexFunction;

/* `type` is the operands' complex type. They are constants, and poison spreads. */
Fact complex_apply(Context *context, ComplexFunction function, const Type *type,
                   const Fact *operands);

/* The base is a number. */
Fact complex_integer_power(Context *context, const Type *type, Fact base, mpz_srcptr exponent);

/* Loops over up to LOOP_BLOCK packed numbers whose parts have this type, or NULL. The second makes
 * them from their parts. */
DenseLoop *complex_dense_loop(ComplexFunction function, const Type *part);
DenseLoop *complex_joining_loop(const Type *part);
