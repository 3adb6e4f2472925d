/* Going forwards or backwards to the next stop: a breakpoint, a watchpoint, or a motion's goal. */
#pragma once

#include "interp/debugger/bodies.h"
#include "interp/debugger/breakpoints.h"

/* Where a motion ends of its own accord. */
typedef struct Goal {
    /* It ends in any frame shallower than `depth`, at any of `ops`, or at an instruction after
     * `past` in a frame of that depth. */
    size_t depth;
    OpList ops;
    const Instruction *past;
    /* In a launch: it does not end while this thread waits for others. */
    uint32_t thread;
} Goal;

typedef struct Move {
    PastSearch search;
    Debugger *debugger;
    void (*make)(struct Move *move);
    pleat_motion motion;
    const char *location;
    uint64_t step;
    pleat_stop *stop;
    Goal goal;
    Hit hit;
    /* A failure is then the program's, and not a refusal of the request. */
    bool is_running;
    /* The kernels that may have a stop inside, and whether it has stopped only to look into one. */
    OpList kernels;
    bool is_at_kernel;
} Move;
STARTS_WITH(Move, search);

/* Whether a thread of the present launch is waiting for others. */
bool is_waiting(const Debugger *debugger, uint32_t thread);

/* Up to the step `limit` at most. True if no breakpoint or failure came first. */
bool go_forwards(Move *move, uint64_t limit, Policy policy);
/* The same, but the next op is run whole, even if it is a kernel with a stop inside. */
void run_forwards(Move *move, uint64_t limit, Policy policy);
/* To the last breakpoint or watchpoint, or the call that made the frame at `depth`. */
void go_backwards(Move *move, size_t depth);

/* Lists the move's `kernels`, and traps them. */
void set_kernel_traps(Move *move);
/* Whether the debugger is inside one of those, or right before it. */
bool must_look_inside(const Move *move);
/* False, with the debugger before the kernel, if the rest of it has no stop. If it fails on the
 * way, so will the run that comes next. */
bool stops_later_inside(Move *move);
/* The same backwards, as far as the start of that run of the body. From before a kernel, it
 * searches all of the kernel. */
bool stops_earlier_inside(Move *move, int64_t first_run);
