/* What the debugger keeps while it stands inside a kernel: see bodies.h. */
#pragma once

#include "interp/executor/machine.h"

/* A time within a kernel: a run of its body, and how many ops of that run came before. */
typedef struct BodyTime {
    int64_t run, op;
} BodyTime;

#define AFTER_ALL_RUNS ((BodyTime){INT64_MAX})

typedef struct BodyPlace {
    const Op *kernel;
    BodyTime time;
    /* As in an Inspector. */
    const int64_t *position;
    size_t operand;
} BodyPlace;

/* An argument of a body, as an element of one of the kernel's operands. */
typedef struct ArgumentSource {
    /* NULL if it is none. */
    const Value *operand;
    size_t rank;
    int64_t position[MAX_RANK];
} ArgumentSource;

typedef struct BodyVisit {
    bool is_inside;
    BodyPlace place;
    /* Of the kernel's frame, and where that stood before. */
    size_t depth;
    const Instruction *resumes_at;
    /* The kernel may have changed memory, which only a snapshot can put back. */
    bool has_side_effects;
    /* The indices of the loops, which the user calls d0, d1 and so on. */
    size_t loop_count;
    int64_t indices[MAX_RANK];
    /* The body of the present run, and a source for each of its arguments. */
    const Block *block;
    LIST(ArgumentSource) sources;
} BodyVisit;
