/* Loops over f16 and bf16, by way of f32. That has over twice their digits, so a sum, product,
 * quotient or square root that is rounded to it first is still rounded correctly. */
#include "ops/scalar/loops.h"
#include "ops/scalar/words.h"

enum {
    SINGLE_MAGNITUDE = 0x7fffffff,
    BF16_FRACTION = 0x7f,
    BF16_QUIET = 0x40,
    F16_INFINITY = 0x7c00,
    F16_FRACTION = 0x3ff,
    F16_QUIET = 0x200,
    F16_LEAST_NORMAL = 0x400,
    /* How many more bits of fraction f32 has, and the difference of the biases, in place. */
    F16_DROPPED = 13,
    F16_REBIAS = (127 - 15) << 23,
};

/* To nearest, and to even on a tie. */
INLINE uint32_t shift_rounding(uint32_t bits, unsigned dropped)
{
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

INLINE float from_bf16(uint32_t bits)
{
    return single_from_bits(bits << 16);
}

INLINE uint16_t to_bf16(float value)
{
    uint32_t bits = (uint32_t)single_to_bits(value);
    uint32_t nan = bits >> 16 | (bits >> 16 & BF16_FRACTION ? 0 : BF16_QUIET);
    return (uint16_t)(isnan(value) ? nan : shift_rounding(bits, 16));
}

INLINE float from_f16(uint32_t bits)
{
    uint32_t magnitude = bits & 0x7fff;
    uint32_t normal =
        (magnitude << F16_DROPPED) + (magnitude >= F16_INFINITY ? 2 * F16_REBIAS : F16_REBIAS);
    uint32_t tiny = (uint32_t)single_to_bits((float)(int32_t)magnitude * 0x1p-24F);
    return single_from_bits((bits & 0x8000) << 16 | (magnitude < F16_LEAST_NORMAL ? tiny : normal));
}

INLINE uint16_t to_f16(float value)
{
    uint32_t bits = (uint32_t)single_to_bits(value);
    uint32_t magnitude = bits & SINGLE_MAGNITUDE;
    /* The last digit of a half is worth as much as the least f16, so the sum does the rounding. */
    uint32_t tiny = (uint32_t)single_to_bits(fabsf(value) + 0.5F) - (uint32_t)single_to_bits(0.5F);
    uint32_t normal = shift_rounding(magnitude - F16_REBIAS, F16_DROPPED);
    uint32_t payload = magnitude >> F16_DROPPED & F16_FRACTION;
    uint32_t narrow = normal < F16_INFINITY ? normal : F16_INFINITY;
    narrow = fabsf(value) < 0x1p-14F ? tiny : narrow;
    narrow = isnan(value) ? F16_INFINITY | (payload ? payload : F16_QUIET) : narrow;
    return (uint16_t)((bits >> 16 & 0x8000) | narrow);
}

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
    if (type->kind != TYPE_FLOAT || type->width != 16)
        return NULL;
    return type->format->exponent_bits == 8 ? &bf16_loops : &f16_loops;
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

/* Whether rounding its result twice does no harm. */
static bool may_round_twice(Meaning meaning)
{
    const Laws *laws = &meaning_laws[meaning];
    return laws->family == FLOAT_COMPARISON || laws->gives_whole_number ||
           (laws->family == FLOAT_ARITHMETIC && laws->on_itself == ITSELF) ||
           meaning == MEANS_float_divide || meaning == MEANS_sqrt ||
           meaning == MEANS_float_negate || meaning == MEANS_float_absolute ||
           meaning == MEANS_float_sign;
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
    if (may_round_twice(meaning)) {
        loop->dense = dense_loop_of_size(meaning, sizeof(float));
        loop->run = run_on_singles;
    }
    return loop->dense != NULL;
}
