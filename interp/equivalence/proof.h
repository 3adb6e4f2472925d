/* Proofs by Z3, which is loaded only when one is tried.
 *
 * Both versions become terms over the same unknown arguments, and the solver looks for arguments on
 * which the second does not refine the first. What has no term of its own, such as `exp`, is an
 * uninterpreted function. That keeps a proof sound, but makes a counterexample only a candidate. */
#pragma once

#include "interp/equivalence/check.h"

typedef struct Proof {
    bool is_proved;
    /* The proof is for buffers that are apart, and one that need not be is written. */
    bool assumes_no_overlap;
    bool is_past_budget;
    /* NULL if it is proved, or if the functions are not of a kind that can be. */
    const char *why_not;
    /* Its values are NULL unless the solver has found one that is worth running. */
    TrialInput input;
} Proof;

/* If the search has met no input on which the first version is defined, a proof comes with one. */
Proof prove(const Search *search);
