/* The quick way to gather and scatter: the start of every slice is worked out first, and then whole
 * runs of neighbouring elements are moved. Each gives NULL or false, with nothing done, if anything
 * is poison or otherwise unusual. */
#pragma once

#include "ops/dialects/stablehlo/indexing.h"

/* The result, with its axes in the order of `paired`. */
Array *gather_runs(const Indexing *indexing, const Array *operand, Integers extents);

/* The updates have their axes in that order. They are converted to the type of the totals, which
 * are packed. With NO_MEANING, each replaces its total. */
bool scatter_runs(const Indexing *indexing, Meaning combiner, Array *totals, const Array *updates);
