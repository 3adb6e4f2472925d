/* Where a value came from.
 *
 * The operands of an op that dominates the present one are still in their slots, so most of a
 * value's past needs no replay. It takes one to find the edge that passed a block argument or a
 * region's result, and the store that a load read. */
#pragma once

#include "interp/debugger/breakpoints.h"

/* A value as it was at a step, in the frame of some depth. */
typedef struct Origin {
    const Value *value;
    uint64_t step;
    size_t depth;
} Origin;

typedef LIST(Origin) OriginList;

/* One line of the answer. */
typedef struct Finding {
    Text line;
    OriginList causes;
    /* For a value that is poison or unknown: the cause that was so already, if any. */
    bool is_tainted;
    Origin taint;
} Finding;

typedef struct Inquiry {
    Search search;
    Debugger *debugger;
    const char *text;
    Text output;
    /* What the current search is for. */
    Origin origin;
    Element element;
    Fact seen;
    bool was_sound;
    LIST(const Instruction *) moves;
} Inquiry;

/* Each of these leaves the debugger at any step. */

Finding examine_origin(Inquiry *inquiry, Origin origin);
/* Of the one element of a buffer that the inquiry's text selects at present. */
Finding examine_element(Inquiry *inquiry, Selection selection);
/* Moves an origin back to the definition since which its value has been poison or unknown. */
bool find_onset(Inquiry *inquiry, Origin *origin);
