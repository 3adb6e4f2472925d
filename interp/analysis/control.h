/* Which branches decide whether each node of a function runs. */
#pragma once

#include "ops/lower/code.h"

typedef struct ControlDependence {
    uint32_t node;
    /* The node whose exit decides. For the call of the function, it is the count of nodes. */
    uint32_t decider;
} ControlDependence;

typedef LIST(ControlDependence) DependenceList;

/* Only the direct ones. `may_take` has two entries for each node, one for each of its edges. */
DependenceList control_dependences(Arena *arena, const Code *code, const bool *may_take);
