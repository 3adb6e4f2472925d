/* The one source of memory. A context owns every block, so a failure can unwind without leaks. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "attrs/support/basics.h"

enum { MOST_SPARES = 32 };

typedef struct Blocks {
    /* Guards the list, since a block may be freed by another thread. */
    pthread_mutex_t lock;
    struct BlockHeader *newest;
    /* Large blocks that were freed, oldest first. They are kept for reuse, so that the kernel need
     * not clear new pages for each op on tensors. */
    struct BlockHeader *spares[MOST_SPARES];
    size_t spare_count, spare_bytes;
    /* Kept only in a root, for itself and all contexts under it. */
    atomic_size_t bytes;
    size_t limit;
    /* The value of `bytes` when malloc was last seen to have headroom for GMP. */
    size_t probed_at;
} Blocks;

/* Zeroed memory, aligned to 16. Fails with STATUS_LIMIT rather than return NULL. */
void *block_allocate(Context *context, size_t size);
/* The same, for a caller that sets every byte. */
void *block_allocate_dirty(Context *context, size_t size);
/* Moves a block, which may be NULL, into a larger one. */
void *block_grow(Context *context, void *block, size_t old_size, size_t new_size);
/* Fills a block with copies of its first bytes. In a large one they take no memory until they are
 * written to. */
void block_repeat(Context *context, void *block, size_t period);
void block_free(Context *context, void *block);
void block_free_all(Context *context);
void block_drop_spares(Blocks *blocks);
/* Takes a block out of its context, so that only block_free_detached frees it. */
void block_detach(Context *context, void *block);
void block_free_detached(void *block);

/* GMP and MPFR abort if malloc fails. Call this before they work on a number of this size, and it
 * fails cleanly instead. Small numbers are covered by the headroom that block_allocate keeps. */
void prove_room_for_number(Context *context, size_t bytes);
