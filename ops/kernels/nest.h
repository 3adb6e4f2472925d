/* The one loop nest, which every op that combines elements is data for.
 *
 * Each array is a view with one axis for each loop. An output has a stride of zero along the loops
 * that are reduced into it, and an input along those that it does not depend on, so a nest is any
 * map, reduction, product or convolution that strides can express. Apart from those zero strides,
 * an output overlaps nothing, or is an input that each iteration reads only where it writes.
 *
 * The results are those of running the iterations in row-major order, unless `may_reassociate`. */
#pragma once

#include "ops/kernels/body.h"

typedef struct Nest {
    ScalarBody *body;
    Integers loops;
    /* The inputs and the outputs, in the order of the body's arguments. NULL where an argument
     * has its value already. Outputs that the body does not read may follow the arguments. */
    Array **views;
    /* The outputs are consecutive, and there is one for each result of the body. */
    size_t first_output;
    /* Whether the op leaves the order of a sum of floats open. A long sum is then kept in
     * more precision than its type has, and rounded once. */
    bool may_reassociate;
} Nest;

void run_nest(const Nest *nest);
/* The same for many iterations at a time. False, with nothing done, if so few are independent that
 * they are quicker one by one, unless `is_forced`. */
bool run_nest_in_tiles(const Nest *nest, bool is_forced);

/* Tells the host if the op leaves open the order in which floats are combined. */
void nest_note_order(const Nest *nest);
/* The loops along which some argument that the body uses, or some counter, changes. */
Axes nest_varying_loops(const Nest *nest);

/* For outputs that are values. Their views hold what they start as, and are replaced by new arrays
 * with the extent 1 along the `reduced` loops. What is the same along a loop is computed once. */
void run_nest_on_values(const Nest *nest, Axes reduced);

/* The commonest nest: totals = combiner(totals, terms * factors), where the mask allows. */
typedef struct Reduction {
    Meaning combiner;
    /* The last two may be NULL. */
    Array *terms, *factors, *mask;
    bool is_negated, may_reassociate;
} Reduction;

/* `totals` has the extents of the terms. */
Nest nest_of_reduction(const Eval *eval, Reduction reduction, Array *totals);
/* The totals along some axes, which have the extent 1 there. `start` is broadcast to them. */
Array *reduce_along(const Eval *eval, Reduction reduction, Axes reduced, const Array *start);
