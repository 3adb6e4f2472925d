/* What the ops that only move the lanes of vectors have in common.
 *
 * Each of them has a map, or a `trace_element` hook of its own, that says where a lane, or a row of
 * lanes, came from. Most of its folds follow from that. */
#pragma once

#include "ops/common/movement.h"

/* Types. A scalar has no axes. */

INLINE size_t axis_count(const Type *type)
{
    return type_extents(type).count;
}

/* For these two, a scalar or a vector without axes counts as having one of length 1. */
INLINE int64_t extent_along(const Type *type, size_t axis)
{
    return type->rank > 0 ? type->extents[axis] : 1;
}

INLINE size_t last_axis(const Type *type)
{
    return type->rank > 0 ? axis_count(type) - 1 : 0;
}

/* The bits along the last axis. 0 if that is not known. */
INLINE int64_t row_bits(const Type *type)
{
    return size_multiply(extent_along(type, last_axis(type)), type_scalar(type)->width);
}

/* Of one lane, whatever vscale is. */
INLINE bool is_unit_axis(const Type *type, size_t axis)
{
    return type->extents[axis] == 1 && !type_is_scalable_at(type, axis);
}

INLINE bool axes_equal(const Type *a, size_t a_axis, const Type *b, size_t b_axis)
{
    return a->extents[a_axis] == b->extents[b_axis] &&
           type_is_scalable_at(a, a_axis) == type_is_scalable_at(b, b_axis);
}

/* False if either has fewer than `count` axes. */
bool last_axes_equal(const Type *a, const Type *b, size_t count);
/* At every vscale. */
bool lane_counts_equal(const Type *a, const Type *b);
bool is_broadcastable(const Type *source, const Type *target);
/* A vector of `element` whose axis i is axis axes[i] of `vector`, scalable or not. */
const Type *vector_of_axes(Context *context, const Type *vector, Integers axes,
                           const Type *element);

/* Kernels. */

Integers eval_result_extents(const Eval *eval);

/* Tracing. */

/* The position along the first `count` axes that has this number in row-major order. */
MixedList row_position(Context *context, const Type *type, size_t count, int64_t row);

/* As trace_element, but a lane of a vector without axes is followed too. */
Trace trace_lanes(const Eval *eval, Value *value, MixedList position);
/* A constant or an existing value for a trace that names one lane. */
Folded fold_traced_lane(const Eval *eval, Trace trace);
/* Whether a short search shows that the new lanes are the old ones, wherever those are defined. */
bool may_replace_lanes(const Eval *eval, Trace old, Trace new);
/* An older value that equals a small result lane by lane. It is looked for where one lane, counted
 * in row-major order, came from. */
Value *value_with_same_lanes(const Eval *eval, Value *result, int64_t probe);

/* The vector that has the same lanes in the same order, one op earlier; or NULL. */
Value *reshaped_source(const Value *value);
/* A result that is an earlier vector reshaped and back, or a splat that is an operand already. */
Value *value_with_same_order(const Op *op, size_t result);

/* Hooks. */

Folded fold_lanes(Eval *eval, size_t result);
/* An op that only moves copies of one scalar becomes a broadcast of it. */
bool rewrite_as_splat(Rewriter *rewriter, Op *op);

/* Turns an op with one result into a broadcast, in place. False if the types do not allow it. */
bool become_broadcast(Rewriter *rewriter, Op *op, Value *source);
/* What a value is a broadcast of; or NULL. */
Value *broadcast_source(const Value *value);

/* Of an op that extracts or inserts: the vector is the last operand before the position. */
INLINE size_t vector_operand(const Op *op)
{
    return op->info->signature->operands.count - 2;
}

/* The arguments are those of a Movement. */
#define MAPS_LANES(...) PURE | MOVES_LANES, MOVES(as_typed, __VA_ARGS__)
#define TRACES_LANES(kernel, trace, sources) \
    .eval = (kernel), .trace_element = (trace), .data = &((const Movement){NULL, sources})
