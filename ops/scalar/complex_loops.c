/* Loops over complex numbers of f32 or f64, for the functions that need no wider format. */
#include "ops/scalar/complex.h"
#include "ops/scalar/loops.h"
#include "ops/scalar/words.h"

#define COMPLEX_LOOPS(Float)                                                            \
    typedef struct {                                                                    \
        Float re, im;                                                                   \
    } Float##Pair;                                                                      \
    PAIR_LOOP(Float, add, 2, a.re + b.re, a.im + b.im)                                  \
    PAIR_LOOP(Float, subtract, 2, a.re - b.re, a.im - b.im)                             \
    PAIR_LOOP(Float, negate, 1, -a.re, -a.im)                                           \
    PAIR_LOOP(Float, conjugate, 1, a.re, -a.im)                                         \
    PRODUCT_LOOP(Float)                                                                 \
    DENSE_LOOP(real_##Float, Float##Pair, Float, 1, out[i] = x[i].re)                   \
    DENSE_LOOP(imaginary_##Float, Float##Pair, Float, 1, out[i] = x[i].im)              \
    DENSE_LOOP(join_##Float, Float, Float##Pair, 2, out[i].re = x[i]; out[i].im = y[i]) \
    static DenseLoop *const Float##_loops[COMPLEX_FUNCTION_COUNT] = {                   \
        [COMPLEX_ADD] = add_##Float,          [COMPLEX_SUBTRACT] = subtract_##Float,    \
        [COMPLEX_NEGATE] = negate_##Float,    [COMPLEX_CONJUGATE] = conjugate_##Float,  \
        [COMPLEX_REAL] = real_##Float,        [COMPLEX_IMAGINARY] = imaginary_##Float,  \
        [COMPLEX_MULTIPLY] = multiply_##Float};

#define PAIR_LOOP(Float, name, arity, real, imaginary)                                \
    DENSE_LOOP(name##_##Float, Float##Pair, Float##Pair, arity, Float##Pair a = x[i]; \
               UNUSED Float##Pair b = y[i]; out[i].re = (real); out[i].im = (imaginary))

/* The products are stored first, since gcc 12 fuses this pattern even when it is told not to. */
#define PRODUCT_LOOP(Float)                                                               \
    PAIR_LOOP(Float, times_real, 2, a.re *b.re, a.im *b.re)                               \
    PAIR_LOOP(Float, times_imaginary, 2, -(a.im * b.im), a.re *b.im)                      \
    static bool multiply_##Float(size_t count, const void *const *operands, void *result) \
    {                                                                                     \
        Float##Pair turned[LOOP_BLOCK];                                                   \
        times_imaginary_##Float(count, operands, turned);                                 \
        times_real_##Float(count, operands, result);                                      \
        return add_##Float(count, (const void *[]){result, turned}, result);              \
    }

COMPLEX_LOOPS(float)
COMPLEX_LOOPS(double)

DENSE_LOOP(estimate_sizes, floatPair, double, 1,
           out[i] = sqrt((double)x[i].re * x[i].re + (double)x[i].im * x[i].im))

static bool absolute_float(size_t count, const void *const *operands, void *result)
{
    const floatPair *numbers = operands[0];
    float *sizes = result;
    /* Without this, gcc may warn that no estimate is set. */
    if (count == 0)
        return true;
    double estimates[LOOP_BLOCK];
    estimate_sizes(count, operands, estimates);
    if (round_estimates(count, estimates, 0x1p-48, sizes))
        return true;
    for (size_t i = 0; i < count; i++) {
        if (isnan(sizes[i]))
            sizes[i] = (float)(double)hypotl(numbers[i].re, numbers[i].im);
        if (isnan(sizes[i]))
            sizes[i] = NAN;
    }
    return true;
}

DenseLoop *complex_dense_loop(ComplexFunction function, const Type *part)
{
    if (is_single(part))
        return function == COMPLEX_ABSOLUTE ? absolute_float : float_loops[function];
    return is_double(part) ? double_loops[function] : NULL;
}

DenseLoop *complex_joining_loop(const Type *part)
{
    if (is_single(part))
        return join_float;
    return is_double(part) ? join_double : NULL;
}
