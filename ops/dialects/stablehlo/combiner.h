/* The bodies of reductions and scatters. Each takes some totals and then as many terms, and the
 * order in which it meets the terms is open. */
#pragma once

#include "ops/dialects/stablehlo/stablehlo.h"
#include "ops/kernels/nest.h"
#include "ops/kernels/totals.h"

/* The commutative meaning that is all that it does, on elements of this type, or NO_MEANING. */
Meaning plain_combiner(const ScalarBody *combiner, const Type *element);
/* The same body on f64, if it is one sum or product of narrower floats. */
ScalarBody *widened_combiner(ScalarBody *combiner);
/* An operand of the op, converted to the type of one of the body's arguments. */
Array *combiner_operand(const ScalarBody *combiner, size_t operand, size_t argument);

/* Runs a body that gives one boolean. */
bool body_holds(ScalarBody *body, const Fact *arguments);

/* A nest with the totals as its outputs. All have the same extents, and there is one of each for
 * every result of the body. */
Nest combining_nest(ScalarBody *combiner, Array *const *totals, Array *const *terms);

/* Along one axis: `count` windows `stride` apart, each of `size` terms `dilation` apart. */
typedef struct Windows {
    int64_t count, stride, size, dilation;
} Windows;

/* Sets the results of an op whose operands are the inputs and then their initial values. Each
 * element is the total of a window of `terms`. There is one Windows for each axis. */
void reduce_windows(const Eval *eval, ScalarBody *combiner, Array **terms, Windows *windows);

/* The syntax of `reduce`. */
void parse_hlo_reduce(Parser *parser, OpState *state);
void print_hlo_reduce(Printer *printer, const Op *op);
