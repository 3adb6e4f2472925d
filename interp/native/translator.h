/* What the files that write a unit share. Blocks become labels, and slots become variables.
 *
 * What holds of a loop depends on all of its steps, so a unit is written again until that finds
 * nothing new. */
#pragma once

#include "interp/native/induction.h"
#include "interp/native/liveness.h"
#include "interp/native/unit.h"

/* An exit whose C is written once its function has been, if it is used. */
typedef struct PendingExit {
    CExit label;
    UnitExit *exit;
    /* One for each of the exit's values. */
    LIST(CValue) values;
} PendingExit;
STARTS_WITH(PendingExit, label);

typedef struct CFunction {
    Function *function;
    const Routine *routine;
    const Code *code;
    /* The unit's own is 0. */
    unsigned number;
    /* How many loops are around its first call, in all. */
    unsigned call_depth;
    /* Its blocks. */
    uint32_t first, end;
    Liveness liveness;
    /* By slot: see carried.h. */
    const bool *is_carried;
    /* By slot. The value is NULL until it is defined, or taken from the frame. */
    CValue **values;
    /* By slot that is live in the present block: one more than the step that reads it last. */
    uint32_t *read_until;
    /* By block. */
    unsigned *depths;
    bool *is_reached;
    /* Of a loop's head: what its one edge from outside passes. NULL if it has several, or none. */
    const CValue **entering;
    Text declarations, prologue, body;
    LIST(PendingExit *) exits;
} CFunction;

typedef struct LoopScope {
    CLoop loop;
    uint32_t head, end;
    Induction induction;
    Text preheader, body;
    Table written;
    Spot outside;
    /* Some trip may jump to this block, past those before it. */
    uint32_t furthest;
    /* Bounds on its own trips, and on those of the loops in one of them. */
    int64_t trips, inner_trips;
} LoopScope;

/* What the writings so far have found. */
typedef struct Findings {
    /* The heads of the loops that may free memory or write poison. */
    Table noisy_loops;
    bool has_noise, sees_poison, needs_real_allocas, needs_whole_lanes;
} Findings;

typedef struct Translator {
    Emitter emitter;
    Machine *machine;
    Unit *unit;
    Findings *findings;
    /* The run has yet to come to the unit, so the frame says nothing of its inputs. */
    bool is_ahead;
    LIST(CFunction *) functions;
    uint32_t step_count;
    /* Estimates of the interpreter's time that is saved and that is added. */
    uint64_t gain, loss;

    /* Where it is writing. Inside the region of an op, the node and step are still that op's. */
    CFunction *function;
    uint32_t node, step;
    LIST(LoopScope *) loops;
    /* The first instruction for which no fuel has been paid. */
    uint32_t paid_until;
    /* The slots that have been live in this block. */
    SlotList defined;
} Translator;
STARTS_WITH(Translator, emitter);

/* unit.c */

/* NULL if it cannot be part of the unit. */
CFunction *callee_of_unit(Translator *translator, const Op *callee);
CValue *value_in(Translator *translator, Slot slot);
void set_value(Translator *translator, Slot slot, CValue value);
/* Whether a parameter has no variables of its own, and is its argument under another name. */
bool is_alias(const Translator *translator, Slot parameter);

/* exits.c */

/* An exit at the present step, with the values that are read by step `from` or later. */
PendingExit *exit_with_values(Translator *translator, uint32_t from);
CExit *exit_at_step(Emitter *emitter);
/* Leaves for the present step, or for the target of an edge that goes out of the unit. */
void leave_here(Translator *translator);
void leave_along(Translator *translator, const Edge *edge);
void write_exits(Translator *translator);

INLINE bool is_read_from(const Translator *translator, Slot slot, uint32_t step)
{
    return translator->function->read_until[slot] > step;
}

bool is_live_in(const CFunction *function, uint32_t node, Slot slot);

/* blocks.c */

void translate_blocks(Translator *translator);
void write_region(Emitter *emitter, const Region *region, CScalar **arguments, CScalar **results);

/* statements.c */

/* How many loops are around the present step, with those around the call of its function. */
unsigned depth_in_unit(const Translator *translator);
/* Goes on to the next step. False if the C has left instead. */
bool write_step(Translator *translator, const Step *step);
void write_inner_step(Translator *translator, const Step *step);
/* The values that some slots give to parameters, with references of their own. */
CValue *pass_values(Translator *translator, Slots slots, CScalar *first);
/* Once in a block is enough for these two. */
void require_text(Emitter *emitter, const char *truth);
void require_not_cancelled(Emitter *emitter);

/* calls.c */

/* The types of a callee's arguments and results. */
void put_records(Translator *translator, Text *text, const CFunction *callee);
void write_callee_parameters(Translator *translator);
void write_return(Translator *translator);
/* `data` is the translator. */
void write_unit_call(void *data);

/* loops.c */

void start_loop(Translator *translator);
void finish_loop(Translator *translator);
/* For the head of a loop, once its steps have been written. */
void finish_head(Translator *translator);
/* Whether the loop need not look if the run is cancelled. */
bool ends_soon(const Translator *translator, uint32_t head);
void note_jump(Translator *translator, uint32_t target);
void note_noise(Translator *translator);

/* fuel.c */

uint32_t present_instruction(const Translator *translator);
/* Of the blocks from `first` up to `end`. */
bool can_be_metered(const Code *code, uint32_t first, uint32_t end);
/* For the rest of the block. */
void require_fuel(Translator *translator, uint32_t paid_until);
void pay_fuel(Translator *translator, uint32_t count);
/* How many instructions that is up to the present step, or up to the target of an edge. */
uint32_t unpaid_before(const Translator *translator);
uint32_t unpaid_along(const Translator *translator, const Edge *edge);
