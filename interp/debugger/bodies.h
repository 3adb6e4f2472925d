/* Standing inside a region that a kernel runs, such as a linalg body or a reducer.
 *
 * A kernel is one step of the program, and cannot be suspended. So the debugger *visits* it: it
 * runs the kernel anew, one iteration at a time, and abandons it at the op that is wanted. The
 * frames are then as that op sees them. Leaving puts them back before the kernel, which has still
 * to be run, so no visit changes what the program computes. */
#pragma once

#include "interp/debugger/debugger.h"

/* rerun.c */

/* Whether running the op again, with its regions, changes nothing. If it does, the debugger must
 * stand right before the op, and be restored afterwards. */
bool has_no_side_effects(Context *context, const Op *op);
/* Whether, besides, it reads no buffer, so that it does the same whenever it is run. */
bool depends_only_on_operands(Context *context, const Op *op);
/* The op's operands in the innermost frame, in scratch memory. Each tensor is packed and has
 * storage of its own, so an element's address says which it is. Room for the results follows. */
Fact *distinct_operands(Debugger *debugger, const Op *op);
/* Runs the op on those, outside history and without output. If it fails, the frames stay as they
 * were at the failure. */
Status rerun(Debugger *debugger, const Op *op, Fact *facts);

/* bodies.c */

/* Whether it is a kernel that runs a region which is written out. */
bool has_visible_body(const Op *op);
/* The op itself if it starts a step, and else the kernel that it is part of. NULL outside them. */
const Op *step_of(const Debugger *debugger, const Op *op);
/* The op at which to stop for this one: itself, the next that runs, or a kernel around it. */
const Op *stop_for(const Debugger *debugger, const Op *op);

/* A run of a kernel, through its body. */
typedef struct BodyWalk {
    /* The kernel, which is in the innermost frame, and the first time that is looked at. */
    BodyPlace from;
    /* Called before each op from there on. True stops there. It may be NULL. */
    bool (*sees)(Debugger *debugger, void *data);
    /* Called with what each run yields. True ends the walk. It may be NULL. */
    bool (*has_run)(Debugger *debugger, const Fact *yields, void *data);
    void *data;
    bool may_pause;
    unsigned stop_on;
} BodyWalk;

typedef enum WalkEnd { WALK_STOPPED, WALK_PAUSED, WALK_FAILED, WALK_ENDED } WalkEnd;

/* The debugger is then inside, except after WALK_ENDED. The context has any failure. */
WalkEnd walk_body(Debugger *debugger, BodyWalk walk);
/* Goes to a place that a walk has been at. */
void go_inside(Debugger *debugger, BodyPlace place);
/* Goes to the last time from `walk.from` on, and before `end`, that the walk `sees`. If there is
 * none, or it is paused, the debugger is left before the kernel. */
WalkEnd go_to_last_seen(Debugger *debugger, BodyWalk walk, BodyTime end);
/* Runs a job before the kernel that the debugger is inside, if any, and then returns inside. */
void with_kernel_undone(Debugger *debugger, void (*job)(void *data), void *data);
/* For travel_to, which restores a snapshot if the kernel has had side effects. */
void leave_body(Debugger *debugger);

/* Whether the debugger is inside, and the value of that frame is one of the visit's. */
bool is_of_visit(const Debugger *debugger, const Value *value, size_t depth);
/* For an argument of the present run that is an operand, or an element of one. Else NULL. */
const ArgumentSource *source_of_argument(const Debugger *debugger, const Value *value,
                                         size_t depth);
/* Such as "iteration [2, 5] of linalg.generic". Nothing if the debugger is not inside. */
void put_visit(Text *text, const Debugger *debugger);

/* failures.c */

/* After a move that has stopped before a kernel which fails: goes to the op of its body that does,
 * and gives that op's diagnostics. After any other move it does nothing. */
pleat_status stop_inside_failure(Debugger *debugger, const pleat_stop *stop);

INLINE bool is_before(BodyTime a, BodyTime b)
{
    return a.run < b.run || (a.run == b.run && a.op < b.op);
}
