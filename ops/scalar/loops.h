/* Loops over a block of packed elements, for any meaning at any types that are words. Each element
 * gets the bits that scalar_apply would give it, whichever way the loop goes about it. */
#pragma once

#include "ops/scalar/meaning.h"

/* The most elements that a loop is given at once. */
enum { LOOP_BLOCK = 1024, MOST_LOOP_OPERANDS = 3, LARGEST_LOOP_ELEMENT = 16 };

typedef struct ElementLoop ElementLoop;
/* False if some element has no ordinary result. The result may be one of the operands. */
typedef bool LoopFunction(const ElementLoop *loop, size_t count, const void *const *operands,
                          void *result);

struct ElementLoop {
    /* Without a meaning, only its two types count. */
    Scalar scalar;
    uint8_t arity;
    bool may_fail;
    /* Slower than storing the result and loading it again. */
    bool is_costly;
    /* If `run` is NULL, `dense` is the whole loop. */
    DenseLoop *dense;
    LoopFunction *run;
    /* For `run`: a function of SLEEF's. */
    void (*on_vectors)(void);
};

/* False if there is none. It will be run on about `count` elements in all. */
bool find_element_loop(Context *context, const Scalar *scalar, int64_t count, ElementLoop *loop);

INLINE bool run_element_loop(const ElementLoop *loop, size_t count, const void *const *operands,
                             void *result)
{
    return loop->run ? loop->run(loop, count, operands, result)
                     : loop->dense(count, operands, result);
}

/* Defines a DenseLoop whose body sets out[i] from x[i], y[i] and z[i]. */
#define DENSE_LOOP(name, Operand, Result, arity, ...)                                    \
    VECTORISED static bool name(size_t count, const void *const *operands, void *result) \
    {                                                                                    \
        const Operand *x = operands[0];                                                  \
        UNUSED const Operand *y = operands[(arity) > 1];                                 \
        UNUSED const Operand *z = operands[(arity)-1];                                   \
        Result *out = result;                                                            \
        INDEPENDENT_ITERATIONS                                                           \
        for (size_t i = 0; i < count; i++) {                                             \
            __VA_ARGS__;                                                                 \
        }                                                                                \
        return true;                                                                     \
    }

/* The parts of find_element_loop. */

/* For f16 and bf16, and conversions between them and f32. */
bool find_half_loop(ElementLoop *loop);
/* For the functions that SLEEF has, on floats narrower than f64. */
bool has_vector_function(const Scalar *scalar);
bool find_transcendental_loop(Context *context, ElementLoop *loop);
/* Each is NULL unless the type is f16 or bf16. */
DenseLoop *widening_loop(const Type *type);
DenseLoop *narrowing_loop(const Type *type);

/* For a function whose f32 result is defined as its f64 result, rounded. Rounds estimates whose
 * relative error is under `error`. Where that could matter, or an estimate is NaN, it gives NaN
 * instead. False if it did so anywhere. */
bool round_estimates(size_t count, const double *estimates, double error, float *singles);

enum { PADDED_BLOCK = LOOP_BLOCK + 8 };

/* Applies the loop's function of SLEEF's, and overwrites `x`. Each operand is a PADDED_BLOCK that
 * starts at a cache line. */
void call_on_vectors(const ElementLoop *loop, size_t count, double *x, double *y);

/* f16 or bf16. */
INLINE bool is_half(const Type *type)
{
    return type->kind == TYPE_FLOAT && type->width == 16;
}

INLINE bool is_bf16(const Type *type)
{
    return is_half(type) && type->format->exponent_bits == 8;
}

/* Whether a meaning of such floats may be worked out in f32, and rounded again. */
bool may_round_twice(Meaning meaning);
