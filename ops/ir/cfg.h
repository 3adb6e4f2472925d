/* The shape of control flow: dominance, and an order of blocks in which loops are contiguous. */
#pragma once

#include "ops/ir/ir.h"

typedef struct BlockOrder {
    /* The blocks that can be reached from the entry. A block comes after its
     * dominators, and each loop is one run of blocks that starts with its head. */
    Block **blocks;
    size_t count;
    /* Some loop can be entered in the middle, so that only the first promise holds. */
    bool is_irreducible;
} BlockOrder;

/* Also sets each reached block's `index` to its place in the order. */
BlockOrder region_order(Context *context, Region *region);

/* Keeps the order up to date once blocks have been appended to their only predecessors, and marked
 * as not reached. That changes neither which of the others dominate, nor which loops hold them. */
void drop_from_order(Region *region);

/* Whether the op may use the value where it stands. */
bool value_dominates(Context *context, const Value *value, const Op *user);
