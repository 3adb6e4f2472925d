/* `transfer_read` and `transfer_write`.
 *
 * The permutation map sends each leading axis of the vector to an axis of the base, or broadcasts
 * it. Any further axes of the vector are those of the base's elements. A mask has the axes that are
 * not broadcast, in the base's order. */
#pragma once

#include "ops/dialects/vector/access.h"
#include "ops/dialects/vector/masks.h"

enum { BROADCAST = -1 };

typedef struct Transfer {
    Value *base, *mask;
    Values indices;
    const Type *vector;
    const AffineMap *map;
    const Attr *in_bounds;
} Transfer;

Transfer transfer_of(const Op *op);

INLINE int64_t base_axis(const AffineMap *map, size_t axis)
{
    return map->results[axis]->kind == AFFINE_DIMENSION ? map->results[axis]->value : BROADCAST;
}

INLINE bool is_promised(const Transfer *transfer, size_t axis)
{
    return attr_number(transfer->in_bounds->items[axis]);
}

/* The axes of the vector that are not broadcast, in the base's order. */
Integers stored_axes(Context *context, const AffineMap *map);
/* Bit i of `promised` is the flag of axis i. */
const Attr *in_bounds_attr(Context *context, size_t count, uint64_t promised);
/* The vector of a write, as a view with the extents of its window. */
Array *in_window_order(Context *context, const Transfer *transfer, const Array *vector,
                       Integers extents);

Folded fold_transfer_read(Eval *eval, size_t result);
void infer_transfer_write(Eval *eval);
Folded fold_transfer_write(Eval *eval, size_t result);
bool simplify_transfer(Rewriter *rewriter, Op *op);
bool simplify_transfer_write(Rewriter *rewriter, Op *op);
