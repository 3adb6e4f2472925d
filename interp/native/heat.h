/* Estimates of the interpreter's time, counted in its instructions. */
#pragma once

#include "interp/executor/machine.h"

/* About two milliseconds. */
enum { HOT = 1 << 20 };
/* What the C compiler takes over a small unit, and over each byte of a large one. */
enum { BUILD_HEAT = 20 * HOT, BYTE_HEAT = 1000 };

typedef struct Heat {
    /* Of one pass through a hot spot, and of all that are sure to follow its first. */
    uint64_t pass, whole;
} Heat;

/* `frame` is NULL, or has just come to the spot and so knows more of its bounds. */
Heat heat_of_spot(const Machine *machine, const Frame *frame, const Code *code, uint32_t node);
/* The first loop from this block on that is sure to run, and has so much heat; or 0. */
uint32_t next_loop_with(const Code *code, uint32_t first, uint64_t heat);
