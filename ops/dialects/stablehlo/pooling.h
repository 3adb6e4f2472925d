/* The quick way to do `select_and_scatter` when it is the gradient of a maximum or a minimum. */
#pragma once

#include "ops/dialects/stablehlo/combiner.h"
#include "ops/dialects/stablehlo/sliding.h"

/* NULL unless it selects by comparing floats of up to 32 bits and adds, and nothing is poison. */
Array *scatter_to_extremes(const Eval *eval, const ScalarBody *select, const ScalarBody *scatter,
                           const Sliding *slidings);
