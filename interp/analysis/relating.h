/* What the questions about relations and the verdicts on accesses share. */
#pragma once

#include "interp/analysis/analysis.h"

/* Starts afresh on a function. There is room for the relations of only one at a time. */
Relations *start_relations(pleat_analysis *analysis, const Solved *solved);
void finish_relations(pleat_analysis *analysis);
/* As api_attempt, for a job that uses them. */
pleat_status attempt_relating(pleat_analysis *analysis, void (*job)(void *data), void *data);

/* `n` and `m_0` for a function's parameters, as `--assume` knows them. For any other value, `%i`
 * and `dim(%t, 0)`. */
String quantity_name(Arena *arena, const Value *value, int axis);
/* Names the variables of an expression after their values. False if one has no value. */
bool name_variables(pleat_analysis *analysis, const Symbolic *a);
