/* Which of the values that a run of blocks defines are live as each block starts. */
#pragma once

#include "ops/lower/code.h"

typedef LIST(Slot) SlotList;

typedef struct Liveness {
    /* By slot: whether the blocks define it. */
    bool *is_inside;
    /* By block of the whole function. A block's own parameters are not among them. */
    SlotList *live_in;
} Liveness;

Liveness find_liveness(Arena *arena, const Code *code, uint32_t first, uint32_t end);

/* Calls `visit` for each slot that the exit of a block reads. */
void each_exit_operand(const Code *code, const Node *node, void (*visit)(Slot slot, void *data),
                       void *data);
