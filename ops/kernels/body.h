/* The body of a loop nest: a graph of scalar operations, read from a region or built by a kernel.
 *
 * It is computed for one iteration, or for a tile of them at once. A node's value is then a scalar
 * or an array with one axis for each loop. That axis has extent 1 if the node does not change along
 * the loop, so nothing is computed twice. A tensor of rank 0 in the region counts as its element.
 *
 * A body is in scratch memory. */
#pragma once

#include "attrs/array/axes.h"
#include "ops/eval/eval.h"

enum { MOST_NODE_INPUTS = 3 };

typedef struct BodyNode {
    const Type *type;
    /* What a step computes. Without a meaning, it applies the `element` hook of `op`. */
    Scalar scalar;
    /* The op that an error in a step blames. */
    const Op *op;
    struct BodyNode *inputs[MOST_NODE_INPUTS];
    /* 0 for an argument, a constant or a loop counter. */
    size_t input_count;
    uint32_t use_count;
    /* The loops along which it may change. */
    Axes loops;
    /* Not computed with the others, since a kernel for reductions does its work. */
    bool is_deferred;
    Fact value;
} BodyNode;

typedef struct ScalarBody {
    const Eval *eval;
    BodyNode *arguments;
    size_t argument_count;
    /* The counters and operations, each after its inputs. */
    LIST(BodyNode *) steps;
    LIST(BodyNode *) yields;
    /* Set for a region that is no such graph. The executor then runs it, and it has no steps. */
    Body region;
} ScalarBody;

/* Building. */

ScalarBody *body_new(const Eval *eval, Types arguments);
BodyNode *body_constant(ScalarBody *body, const Type *type, Fact value);
BodyNode *body_counter(ScalarBody *body, size_t loop);
/* There is one input for each operand of the meaning. */
BodyNode *body_step(ScalarBody *body, Scalar scalar, BodyNode *const *inputs);
void body_yield(ScalarBody *body, BodyNode *node);

/* Reading. */

/* Gives the node for an op that is neither a constant nor elementwise, or NULL. */
typedef BodyNode *OpReader(ScalarBody *body, const Op *op, BodyNode *const *inputs, void *data);

/* NULL if the block holds any other op, or captures a value that is not a known scalar.
 * `read_other` may be NULL. */
ScalarBody *body_of_block(const Eval *eval, const Block *block, OpReader *read_other, void *data);
/* A region of the op that is being evaluated, whatever it holds. */
ScalarBody *body_of_region(const Eval *eval, size_t region);

/* Which argument a node is, or -1. */
ptrdiff_t body_argument_number(const ScalarBody *body, const BodyNode *node);
/* If a result only combines the argument `total` with some term by one scalar meaning, and nothing
 * else uses either the result or that argument, the term. Otherwise NULL. */
BodyNode *body_term(const ScalarBody *body, size_t result, size_t total);

/* Computing. */

/* One iteration of a body that has no counters. The arguments and results are scalars. */
void body_apply(ScalarBody *body, const Fact *arguments, Fact *results);
/* The tile of these extents that starts at `origin`. The arguments have their values already. */
void body_compute_tile(ScalarBody *body, const int64_t *origin, Integers extents);
/* A node's value at every position of the tile that was just computed. */
Array *node_over_tile(Context *context, const BodyNode *node, Integers extents);
