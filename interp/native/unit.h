/* A unit is a loop, a function or a slow nest, with all that it calls, as one file of C.
 *
 * It is entered at its first block, with values from the interpreter's frame. It always ends by
 * leaving at one of its exits, and the frames are then as if the interpreter had run to there. */
#pragma once

#include "interp/executor/machine.h"
#include "ops/emit/steps.h"

typedef struct PassedValue {
    /* 0 for a reference that is only released. */
    Slot slot;
    Parcel parcel;
    /* Unless this is unreached, the value is in no cells. */
    Fact constant;
} PassedValue;

typedef LIST(PassedValue) PassedValues;

typedef struct UnitExit {
    Function *function;
    /* Where the interpreter goes on. In a caller, that is the call. */
    uint32_t instruction;
    /* It is no sign that the C assumed too much. */
    bool is_expected;
    /* The instructions that have been run, and are not yet paid for. */
    uint32_t unpaid;
    PassedValues values;
    uint32_t cell_count;
} UnitExit;

typedef struct Unit {
    /* Holds all the rest. */
    Arena arena;
    String source;
    /* Whether it does enough in C to be quicker than the interpreter. */
    bool is_worthwhile;

    PassedValues inputs;
    uint32_t input_cells;
    /* The objects that its first function defines. What the interpreter left in them is stale. */
    LIST(Slot) own_objects;
    LIST(UnitExit *) exits;
    uint32_t exit_cells;
    Callback **callbacks;
    const Scalar *scalars;
    /* A bound on the stack that one of its functions takes. */
    size_t frame_size;
} Unit;

/* For the machine's top frame, which is at the start of that block unless the block `is_ahead`. See
 * hot_spot_end for which it may be. NULL if the code is too large, or is irreducible. */
Unit *unit_new(Machine *machine, uint32_t node, Caution caution, bool is_ahead);
void unit_free(Context *context, Unit *unit);

typedef enum UnitOutcome {
    /* The frame has values that the C has no place for. Nothing was done. */
    NOT_ENTERED,
    LEFT_AS_EXPECTED,
    LEFT_UNEXPECTEDLY,
} UnitOutcome;

/* `serial` is that of runtime.h. */
UnitOutcome unit_run(Machine *machine, const Unit *unit, CompiledFunction *code, CCell serial);
