/* f16 and bf16 to f32 and back, without branches, so that loops of these can use vectors. Compiled
 * code is given this text too, so it includes only the compiler's own headers. */
#pragma once

#include <stdint.h>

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

typedef union SingleBits {
    float value;
    uint32_t bits;
} SingleBits;

static inline uint32_t bits_of_single(float value)
{
    return (SingleBits){.value = value}.bits;
}

static inline float single_with_bits(uint32_t bits)
{
    return (SingleBits){.bits = bits}.value;
}

/* To nearest, and to even on a tie. */
static inline uint32_t shift_rounding(uint32_t bits, unsigned dropped)
{
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

static inline float from_bf16(uint32_t bits)
{
    return single_with_bits(bits << 16);
}

static inline uint16_t to_bf16(float value)
{
    uint32_t bits = bits_of_single(value);
    uint32_t nan = bits >> 16 | (bits >> 16 & BF16_FRACTION ? 0 : BF16_QUIET);
    return (uint16_t)(__builtin_isnan(value) ? nan : shift_rounding(bits, 16));
}

static inline float from_f16(uint32_t bits)
{
    uint32_t magnitude = bits & 0x7fff;
    uint32_t normal =
        (magnitude << F16_DROPPED) + (magnitude >= F16_INFINITY ? 2 * F16_REBIAS : F16_REBIAS);
    uint32_t tiny = bits_of_single((float)(int32_t)magnitude * 0x1p-24F);
    return single_with_bits((bits & 0x8000) << 16 | (magnitude < F16_LEAST_NORMAL ? tiny : normal));
}

static inline uint16_t to_f16(float value)
{
    uint32_t bits = bits_of_single(value);
    uint32_t magnitude = bits & SINGLE_MAGNITUDE;
    /* The last digit of a half is worth as much as the least f16, so the sum does the rounding. */
    uint32_t tiny = bits_of_single(__builtin_fabsf(value) + 0.5F) - bits_of_single(0.5F);
    uint32_t normal = shift_rounding(magnitude - F16_REBIAS, F16_DROPPED);
    uint32_t payload = magnitude >> F16_DROPPED & F16_FRACTION;
    uint32_t narrow = normal < F16_INFINITY ? normal : F16_INFINITY;
    narrow = __builtin_fabsf(value) < 0x1p-14F ? tiny : narrow;
    narrow = __builtin_isnan(value) ? F16_INFINITY | (payload ? payload : F16_QUIET) : narrow;
    return (uint16_t)((bits >> 16 & 0x8000) | narrow);
}
