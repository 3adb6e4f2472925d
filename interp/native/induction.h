/* How a loop counts, as its code says. */
#pragma once

#include "ops/lower/code.h"

typedef struct Induction {
    /* All are 0 if it does not count. `first` is 0 if it was not found. */
    Slot counter, first, bound, step;
    bool is_tested_first;
    /* As in CLoop. */
    bool includes_bound, is_unsigned, must_meet_bound, may_overflow;
} Induction;

/* NULL unless the slot is a constant. */
INLINE const Step *constant_writer(const Code *code, Slot slot)
{
    const Step *writer = code->writers[slot] ? &code->steps[code->writers[slot] - 1] : NULL;
    return writer && writer->kind == STEP_CONSTANT ? writer : NULL;
}

Induction find_induction(const Code *code, uint32_t head);
/* Whether a branch only decides if a counted loop has any trip. */
bool guards_loop(const Code *code, uint32_t node);
