/* Plans for the ops that move elements: see plan.h. Each is read from the op's map. */
#pragma once

#include "ops/common/movement.h"

/* The hook for an op that has one operand, and gives a view of it. */
const OpPlan *plan_view(const Eval *eval, Arena *arena);

/* What happens to a window that would stick out. */
typedef enum Overhang { IS_MOVED_INSIDE, IS_AN_ERROR } Overhang;

/* For an op that takes a window from its first operand, or whose map puts a second piece on a whole
 * first one. Only the starts of the window may vary. For each axis of the whole, `starts` has the
 * operand that gives it, or 0 if it is fixed. */
const OpPlan *plan_window(const Eval *eval, Arena *arena, const size_t *starts, Overhang overhang);
