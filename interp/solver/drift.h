/* Sums that a loop carries: how far each moves in one iteration, and so in all of them. */
#pragma once

#include "ops/lower/code.h"

/* A parameter's next value is its last plus a number from `min` to `max`, wrapped to its type. */
typedef struct Drift {
    bool is_known;
    int64_t min, max;
} Drift;

/* A loop, with facts by slot that cover each of its iterations. */
typedef struct CoveredLoop {
    Context *context;
    const Code *code;
    const Fact *facts;
    uint32_t head;
    /* For this many levels, they also cover each iteration of the loops inside it. */
    unsigned depth;
    /* How many iterations come before those that they cover. */
    int64_t skipped;
} CoveredLoop;

enum { DEEPEST_DRIFT = 3 };

/* Whether the parameter is the loop's counter, or is tested in each iteration. Any other may have
 * become poison, of which its range says nothing, and so cannot count the iterations. */
bool steers_loop(const Code *code, uint32_t head, uint32_t parameter);
/* One for each parameter of the head, in scratch memory. */
const Drift *loop_drifts(CoveredLoop loop);
/* How far a parameter can be from where it started. `at_head` has a fact for each parameter. */
Drift total_drift(CoveredLoop loop, const Drift *drifts, const Fact *at_head, uint32_t parameter);

INLINE int64_t loop_size(const Code *code, uint32_t head)
{
    uint32_t end = code->nodes[head].loop_end;
    return (int64_t)code->nodes[end - 1].end_step - code->nodes[head].first_step + end - head;
}
