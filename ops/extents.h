/* For shape rules: arithmetic on facts about extents, and what an op demands of them.
 *
 * A rule is an `infer` hook that is written with these alone. It then works alike on constants,
 * ranges and symbols, and its demands are the constraints that `pleat shapes` reports. */
#pragma once

#include "ops/eval.h"

/* An integer operation or comparison on two facts of type index. */
Fact extent_compute(const Eval *eval, Meaning meaning, Fact a, Fact b);

/* The op is undefined unless the comparison holds. `what` names the two, as in "the contracted
 * extents". It does not fail: the kernel does that, when it runs. */
void demand_relation(const Eval *eval, Meaning comparison, Fact a, Fact b, const char *what);

/* Demands that they are equal, and returns the better known. */
Fact common_extent(const Eval *eval, Fact a, Fact b, const char *what);
