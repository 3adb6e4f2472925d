/* Loops over f16 and bf16, by way of f32. That has over twice their digits, so a sum, product,
 * quotient or square root that is rounded to it first is still rounded correctly. */
#include "ops/scalar/half_bits.h"
#include "ops/scalar/loops.h"
#include "ops/scalar/words.h"

typedef struct HalfLoops {
    DenseLoop *widen, *narrow;
    /* The commonest meanings take a single pass. */
    DenseLoop *direct[MEANING_COUNT];
} HalfLoops;

#define DIRECT_LOOP(half, name)                      \
    DENSE_LOOP(name##_##half, uint16_t, uint16_t, 2, \
               out[i] = to_##half(on_singles_##name(from_##half(x[i]), from_##half(y[i]), 0)))

#define HALF_LOOPS(half)                                                                    \
    DENSE_LOOP(widen_##half, uint16_t, float, 1, out[i] = from_##half(x[i]))                \
    DENSE_LOOP(narrow_##half, float, uint16_t, 1, out[i] = to_##half(x[i]))                 \
    DIRECT_LOOP(half, float_add)                                                            \
    DIRECT_LOOP(half, float_subtract)                                                       \
    DIRECT_LOOP(half, float_multiply)                                                       \
    static const HalfLoops half##_loops = {widen_##half,                                    \
                                           narrow_##half,                                   \
                                           {[MEANS_float_add] = float_add_##half,           \
                                            [MEANS_float_subtract] = float_subtract_##half, \
                                            [MEANS_float_multiply] = float_multiply_##half}};

HALF_LOOPS(f16)
HALF_LOOPS(bf16)

static const HalfLoops *loops_for(const Type *type)
{
    if (!is_half(type))
        return NULL;
    return is_bf16(type) ? &bf16_loops : &f16_loops;
}

DenseLoop *widening_loop(const Type *type)
{
    return loops_for(type) ? loops_for(type)->widen : NULL;
}

DenseLoop *narrowing_loop(const Type *type)
{
    return loops_for(type) ? loops_for(type)->narrow : NULL;
}

static bool run_on_singles(const ElementLoop *loop, size_t count, const void *const *operands,
                           void *result)
{
    const HalfLoops *halves = loops_for(loop->scalar.from);
    _Alignas(CACHE_LINE) float wide[2][LOOP_BLOCK];
    for (size_t k = 0; k < loop->arity; k++)
        halves->widen(count, &operands[k], wide[k]);
    const void *widened[] = {wide[0], wide[1]};
    if (loop->scalar.to != loop->scalar.from)
        return loop->dense(count, widened, result);
    loop->dense(count, widened, wide[0]);
    return halves->narrow(count, widened, result);
}

bool may_round_twice(Meaning meaning)
{
    const Laws *laws = &meaning_laws[meaning];
    return laws->family == FLOAT_COMPARISON || laws->gives_whole_number ||
           (laws->family == FLOAT_ARITHMETIC && laws->on_itself == ITSELF) ||
           meaning == MEANS_float_add || meaning == MEANS_float_subtract ||
           meaning == MEANS_float_multiply || meaning == MEANS_float_divide ||
           meaning == MEANS_sqrt || meaning == MEANS_float_negate ||
           meaning == MEANS_float_absolute || meaning == MEANS_float_sign;
}

static bool find_resizing_loop(ElementLoop *loop)
{
    const Scalar *scalar = &loop->scalar;
    if (is_single(scalar->to))
        loop->dense = widening_loop(scalar->from);
    else if (is_single(scalar->from) && scalar->rounding == ROUND_NEAREST_EVEN)
        loop->dense = narrowing_loop(scalar->to);
    return loop->dense != NULL;
}

bool find_half_loop(ElementLoop *loop)
{
    Meaning meaning = loop->scalar.meaning;
    const HalfLoops *halves = loops_for(loop->scalar.from);
    if (meaning == MEANS_resize_float)
        return find_resizing_loop(loop);
    if (!halves)
        return false;
    loop->dense = halves->direct[meaning];
    if (!loop->dense && may_round_twice(meaning)) {
        loop->dense = dense_loop_of_size(meaning, sizeof(float));
        loop->run = run_on_singles;
    }
    return loop->dense != NULL;
}
