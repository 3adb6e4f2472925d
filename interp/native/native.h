/* Compiled hot code. The interpreter counts the passes through each loop's head and each function's
 * entry. Once one is hot, it is written as C and compiled on another core, while the interpreter
 * goes on. From then on the interpreter enters that code whenever it comes there.
 *
 * Which code is compiled, and when, changes no result and no message. */
#pragma once

#include "interp/executor/machine.h"
#include "interp/native/toolchain.h"

typedef struct Native {
    Toolchain *toolchain;
    /* Everything is compiled when it is first reached, and the run waits for that. */
    bool is_forced;
    /* It serves only runs on fuel, or only the others. */
    bool is_metered;
    CCell serial;
    Arena arena;
    LIST(struct HotSpot *) spots;
    /* The one whose unit is being built. */
    struct HotSpot *building;
    /* Of all passes so far. */
    uint64_t heat;
} Native;

/* Call it once the machine's fuel is set. It does nothing if the toolchain is NULL, or is not to be
 * used. */
void native_start(Native *native, Machine *machine, Toolchain *toolchain);
/* Call it before the functions that have run are forgotten. Does nothing to one that is zeroed. */
void native_finish(Native *native);
