/* Checks the steps of a run for the NaNs and infinities that they make: see non_finite.h. */
#pragma once

#include "interp/executor/machine.h"
#include "ops/kernels/non_finite.h"

typedef struct StepCheck {
    /* The kinds that the step may be blamed for. None if it only brings numbers in or moves them.
     */
    NonFinite kinds;
    uint64_t steps_before;
} StepCheck;

/* These go around the evaluation of a step of the innermost frame. The second may fail. */
StepCheck start_check(Machine *machine, const Step *step, const Eval *eval);
void finish_check(Machine *machine, const Step *step, const Eval *eval, StepCheck check);
