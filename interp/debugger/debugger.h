/* The debugger's state, and the calls that open it and do work in it.
 *
 * It drives the executor over debug routines. Between the user's calls it stands at the start of
 * an op, which may be inside a kernel: see bodies.h. */
#pragma once

#include "interp/api/api.h"
#include "interp/debugger/history.h"
#include "interp/debugger/visit.h"

/* How often the user is asked whether to pause. */
enum { POLL_NANOSECONDS = 10000000, OPS_PER_POLL = 1024 };

/* A value of an op that the user typed. */
typedef struct TypedValue {
    Value *value;
    Fact fact;
} TypedValue;

typedef struct Trap {
    Instruction *at;
    uint16_t handler;
} Trap;

/* An op holds one Function at a time. The debugger swaps its own in only while it is at work. */
typedef struct Procedure {
    Op *op;
    Function *set_aside;
} Procedure;

struct pleat_debugger {
    Machine machine;
    pleat_context *owner;
    Context *context;
    Module *module;
    pleat_debug_options options;
    /* `replies` is emptied whenever the debugger moves. */
    Arena arena, replies;
    Text output;

    LIST(Procedure) procedures;
    /* The instruction at which each op starts. */
    Table starts;
    /* The kernels whose bodies make calls. */
    OpList calling_kernels;
    LIST(Trap) traps;
    LIST(Guard) guards;

    /* NULL for a calculator. */
    Function *entry;
    Progress now;
    /* An op was abandoned half done, so the state must be restored from a snapshot. */
    bool is_torn;
    History history;
    /* Counts the restores of snapshots. After each, a buffer may be a different object. */
    uint64_t restore_count;
    /* The sides picked so far for the next op, which may have several conditions. */
    BranchChoices picks;
    uint64_t next_poll;
    /* As in a pleat_call. */
    unsigned stop_on;
    /* The step at which that last stopped the program. The next move runs it. */
    uint64_t excused_step;
    BodyVisit visit;
    /* What the user's d0, d1 and so on name. They have no place in the IR. */
    Value loop_indices[MAX_RANK];
    /* An op is being run again, so what it prints is dropped. */
    bool is_muted;
    /* The bytes that the op in progress has printed. */
    size_t op_output;

    /* The selected frame, counted from the innermost. */
    size_t selected;
    /* The user sees each expansion as a frame too. This one is counted from the innermost of the
     * selected frame's. */
    size_t selected_expansion;
    LIST(struct Breakpoint *) breakpoints;
    unsigned breakpoints_made;
    LIST(TypedValue) bindings;
    /* While a typed op runs, outside of history: the depth of its frame. Otherwise 0. */
    size_t aside_depth;
    /* Text from here on was typed, and is no part of the program. 0 if there is none. */
    Position first_typed;
};

INLINE bool was_typed(const Debugger *debugger, const Op *op)
{
    return debugger->first_typed && op->position >= debugger->first_typed;
}

INLINE bool is_loop_index(const Debugger *debugger, const Value *value)
{
    return value->is_placeholder && value == &debugger->loop_indices[value->number];
}

INLINE const Op *next_op(const Debugger *debugger)
{
    return frame_op(top_frame(&debugger->machine));
}

INLINE Fact read_value(const Debugger *debugger, const Frame *frame, const Value *value)
{
    return machine_read(&debugger->machine, frame, value->slot);
}

INLINE const Step *step_at(const Frame *frame, const Instruction *at)
{
    return &frame->routine->code->steps[at->origin];
}

INLINE bool starts_op(const Routine *routine, const Instruction *at)
{
    return routine->starts.items[at - routine->instructions.items] > 0;
}

INLINE size_t selected_depth(const Debugger *debugger)
{
    return debugger->machine.depth - debugger->selected;
}

/* Runs a job for the user, as api_attempt does, with the debugger's functions in place. */
pleat_status debugger_attempt_as_it_is(Debugger *debugger, void (*job)(void *data), void *data);
/* The same, but it first restores a state that running out of memory has left torn. */
pleat_status debugger_attempt(Debugger *debugger, void (*job)(void *data), void *data);
/* Puts the debugger's functions in their ops, or takes them out again. */
void swap_functions(Debugger *debugger);
/* Makes debug routines of the functions in and under an op. */
void add_procedures(Debugger *debugger, Op *top);
/* NULL for an op at which the debugger cannot stop. */
Instruction *start_of(const Debugger *debugger, const Op *op);
/* Both are NULL for a calculator. */
Frame *selected_frame(const Debugger *debugger);
const Op *selected_op(const Debugger *debugger);
void require_program(const Debugger *debugger);
/* Refuses such an action as "set a value of" inside a kernel. */
void require_outside(const Debugger *debugger, const char *action);
_Noreturn void refuse(const Debugger *debugger, const char *format, ...) PRINTF_LIKE(2);

pleat_status open_debugger(pleat_module *module, const pleat_call *call,
                           const pleat_debug_options *options, bool keeps_history,
                           Debugger **debugger);
