/* Seeded random numbers, the same on every machine. */
#pragma once

#include "attrs/support/basics.h"

/* SplitMix64. */
INLINE uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

INLINE size_t random_below(uint64_t *state, size_t bound)
{
    return next_random(state) % bound;
}

INLINE bool one_in(uint64_t *state, size_t count)
{
    return random_below(state, count) == 0;
}
