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
    /* The region has other blocks too. */
    bool omits_blocks;
} BlockOrder;

typedef enum WalkDirection { FORWARDS = 1, BACKWARDS = -1 } WalkDirection;

/* One block of a walk. A large function outgrows the cache, where each pointer would be a miss, so
 * this asks for a later block, and for the ops of one that was asked for before. */
INLINE Block *visit_block(const BlockOrder *order, size_t place, WalkDirection direction)
{
    enum { BLOCKS_AHEAD = 12, OPS_AHEAD = 6, FEW_BLOCKS = 256, OP_BYTES = 320 };
    size_t far = place + (size_t)(BLOCKS_AHEAD * direction);
    if (order->count > FEW_BLOCKS && far < order->count) {
        const Block *near = order->blocks[place + (size_t)(OPS_AHEAD * direction)];
        prefetch_bytes(order->blocks[far], sizeof(Block));
        prefetch_bytes(near->arguments.items, sizeof(void *));
        prefetch_bytes(near->first, OP_BYTES);
        prefetch_bytes(near->last, OP_BYTES);
    }
    return order->blocks[place];
}

/* Also sets each reached block's `index` to its place in the order. */
BlockOrder region_order(Context *context, Region *region);

/* Keeps the order up to date once the blocks that are not reached have left the region. Some may
 * have been appended to their only predecessors, and marked so. That changes neither which of the
 * others dominate, nor which loops hold them. */
void drop_from_order(Region *region);

/* Whether the op may use the value where it stands. */
bool value_dominates(Context *context, const Value *value, const Op *user);
