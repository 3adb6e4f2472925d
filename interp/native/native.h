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
    CCell serial;
    Arena arena;
    LIST(struct HotSpot *) spots;
    /* The one whose unit is being built. */
    struct HotSpot *building;
} Native;

/* The machine's functions must be forgotten before they run with another. */
void native_start(Native *native, Machine *machine, Toolchain *toolchain, bool is_forced);
/* Does nothing to one that is zeroed. */
void native_finish(Native *native);
