/* Reductions and running totals by one commutative meaning, a block at a time and on every core.
 *
 * The order in which terms meet depends on the extents alone: not on strides, threads or fusion.
 * Each function gives NULL, with nothing done, if some element is poison, there is no loop, or the
 * debugger is observing which elements are read. */
#pragma once

#include "attrs/array/axes.h"
#include "ops/eval/eval.h"

/* Up to this many terms are combined one by one in their own type. Little precision is lost, and
 * the bits are those that XLA and StableHLO's interpreter give. */
enum { MOST_TERMS_IN_ORDER = 16 };

/* Packed totals, without the reduced axes. Each starts as `initial`. A long sum or product of
 * floats is kept in f64. `is_last_use` is as for pipeline_open. */
Array *reduce_in_blocks(const Eval *eval, Meaning combiner, Array *terms, Axes reduced,
                        Fact initial, bool is_last_use);

/* The total of `initial` and the terms up to each one, along an axis. Floats are as above. */
Array *scan_in_blocks(const Eval *eval, Meaning combiner, Array *terms, size_t axis, Fact initial);
