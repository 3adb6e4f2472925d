/* Finds the parameters that only carry one value along, as lowered loops do with their buffers. The
 * C has no variables for those, so what is tested of the value is tested outside the loops. */
#pragma once

#include "ops/lower/code.h"

/* By slot, for the blocks from `first` up to `end`. The first is entered from elsewhere too. */
bool *find_carried(Arena *arena, const Code *code, uint32_t first, uint32_t end);
