/* Running the program forwards, on constants or on facts that are only partly known. */
#pragma once

#include "interp/debugger/debugger.h"

/* The low bits of a buffer's serial tell the results of one op apart. */
enum { SERIAL_BITS = 16 };

/* The first step at which the buffer is there. */
INLINE uint64_t serial_date(uint64_t serial)
{
    return serial >> SERIAL_BITS;
}

/* drive.c */

/* What to do at an unknown condition, once the picks have been used. */
typedef enum Policy { AS_BEFORE, ASK, JOIN } Policy;

typedef struct RunOptions {
    uint64_t limit;
    Policy policy;
    BranchChoices picks;
    /* A replay that has to get there cannot be paused. */
    bool may_pause;
    /* Called at each op that has a trap, and perhaps at others. True stops the run. */
    bool (*sees)(Debugger *debugger, void *data);
    void *data;
    /* If not NULL, told of each instruction of the first op before it is done. */
    void (*follow)(const Instruction *at, void *data);
    /* As in a pleat_call. A replay has none. */
    unsigned stop_on;
} RunOptions;

/* Runs at least one op. The state is left torn if it stops undecided, or fails. */
pleat_stop_reason drive(Debugger *debugger, RunOptions options);
/* It asks only if enough time has passed since it last did. */
bool is_asked_to_pause(Debugger *debugger, uint64_t clock);
/* Does one instruction, all of whose operands are constants. */
void advance_on_constants(Debugger *debugger);
/* Keeps the fast loop from passing an op, which may be NULL, until the traps are cleared. */
void set_trap(Debugger *debugger, const Op *op);
/* The same, but only where the guard's test holds. This fills in the guard's `at` and `handler`. */
void set_guarded_trap(Debugger *debugger, const Op *op, Guard guard);
void clear_traps(Debugger *debugger);
/* Gives a new buffer its identity. */
void adopt_buffer(Debugger *debugger, Fact fact, size_t number);
/* Where the entry's result is, once it has returned. */
Fact *entry_result(Debugger *debugger, size_t number);
/* Ends the innermost call with these results. */
void return_from_frame(Debugger *debugger, const Fact *results);

/* unknowns.c */

/* The slow path for facts that need not be constants. False if a branch cannot be decided. */
bool advance_on_facts(Debugger *debugger, RunOptions *options);
/* What an op is given, or its regions capture, in scratch memory. A value may be there twice. */
ValueList values_used_within(Debugger *debugger, const Op *op);
/* Whether all that an op of the innermost frame is given, or its regions can reach, is known. */
bool can_run_whole(Debugger *debugger, const Op *op);
/* Lets escape the buffers that an op is given or captures, and the globals if it may reach them. */
void escape_buffers_of(Debugger *debugger, const Op *op);
/* Says which fold gave a value, if its op has just run on unknown operands. */
void put_fold(Text *text, Debugger *debugger, const Value *value);

/* join.c: takes both sides of a branch of the innermost frame, up to where they meet. */
void join_branch(Debugger *debugger);
