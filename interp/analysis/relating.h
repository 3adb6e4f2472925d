/* What the questions about relations and the verdicts on accesses share. */
#pragma once

#include "interp/analysis/analysis.h"

/* `n` and `m_0` for a function's parameters, as `--assume` knows them. For any other value, `%i`
 * and `dim(%t, 0)`. */
String quantity_name(Arena *arena, const Value *value, int axis);
/* Names the variables of an expression after their values. False if one has no value. */
bool name_variables(Relations *relations, const Symbolic *a);
