/* Evaluates an op's step, and remembers what makes the next time quicker: see ops/eval/plan.h. */
#pragma once

#include "interp/executor/machine.h"

/* As `evaluate`, on a machine that `fuses`. Operands may be pending, and so may results. */
void evaluate_with_plan(Machine *machine, const Code *code, const Step *step, Eval *eval);

/* Makes sure that none of them is pending. */
INLINE void compute_facts(Context *context, const Fact *facts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (facts[i].kind == FACT_ARRAY)
            array_compute(context, facts[i].array);
}
