#include "attrs/support/blocks.h"

#include <stdlib.h>

#include "attrs/support/context.h"

typedef struct BlockHeader {
    _Alignas(16) struct BlockHeader *newer;
    struct BlockHeader *older;
    Blocks *owner;
    size_t size;
    /* The bytes of a mapped block then start at a cache line. */
    char padding[32];
} BlockHeader;

enum {
    SMALLEST_MAPPED = HUGE_PAGE / 2,
    SMALLEST_SPARE = 128 << 10,
    /* A larger block that must be zero gets new pages, as it may never touch most of them. */
    LARGEST_CLEARED = 16 << 20,
    SPARE_ALLOWANCE = 16 << 20,
    /* The most that one spare block may hold, and also all of them together. */
    LARGEST_SPARE = 256 << 20,
};

static void release(BlockHeader *header)
{
    if (header->size >= SMALLEST_MAPPED)
        unmap_pages(header, header->size);
    else
        free(header);
}

static void link_block(Blocks *blocks, BlockHeader *header)
{
    header->owner = blocks;
    pthread_mutex_lock(&blocks->lock);
    header->older = blocks->newest;
    if (blocks->newest)
        blocks->newest->newer = header;
    blocks->newest = header;
    pthread_mutex_unlock(&blocks->lock);
}

static void unlink_block(const BlockHeader *header)
{
    Blocks *blocks = header->owner;
    pthread_mutex_lock(&blocks->lock);
    if (header->older)
        header->older->newer = header->newer;
    *(header->newer ? &header->newer->older : &blocks->newest) = header->older;
    pthread_mutex_unlock(&blocks->lock);
}

static BlockHeader *take_spare(Blocks *blocks, size_t number)
{
    BlockHeader *spare = blocks->spares[number];
    blocks->spare_count--;
    blocks->spare_bytes -= spare->size;
    memmove(blocks->spares + number, blocks->spares + number + 1,
            (blocks->spare_count - number) * sizeof(BlockHeader *));
    return spare;
}

void block_drop_spares(Blocks *blocks)
{
    while (blocks->spare_count > 0)
        release(take_spare(blocks, 0));
}

static void keep_spare(Blocks *blocks, BlockHeader *header)
{
    while (blocks->spare_count == MOST_SPARES || blocks->spare_bytes + header->size > LARGEST_SPARE)
        release(take_spare(blocks, 0));
    blocks->spares[blocks->spare_count++] = header;
    blocks->spare_bytes += header->size;
}

/* The newest that has the right size, or NULL. */
static BlockHeader *find_spare(Blocks *blocks, size_t size)
{
    for (size_t i = blocks->spare_count; i-- > 0;) {
        size_t own = blocks->spares[i]->size;
        if (own == size || (own >= SMALLEST_MAPPED && size >= SMALLEST_MAPPED &&
                            mapped_size(own) == mapped_size(size)))
            return take_spare(blocks, i);
    }
    return NULL;
}

/* Spares above the allowance are released before new memory is taken, to keep the peak low. */
static BlockHeader *take_memory(Blocks *blocks, size_t size, bool may_be_dirty)
{
    bool may_reuse = size >= SMALLEST_SPARE && (may_be_dirty || size <= LARGEST_CLEARED);
    BlockHeader *spare = may_reuse ? find_spare(blocks, size) : NULL;
    if (spare)
        return may_be_dirty ? spare : memset(spare, 0, size);
    while (size >= SMALLEST_SPARE && blocks->spare_bytes > SPARE_ALLOWANCE)
        release(take_spare(blocks, 0));
    if (size >= SMALLEST_MAPPED)
        return map_pages(size);
    return may_be_dirty ? malloc(size) : calloc(1, size);
}

enum { HEADROOM = 512 << 10, PROBE_INTERVAL = HEADROOM / 4 };

static bool has_room(size_t size)
{
    void *volatile trial = malloc(size);
    bool is_granted = trial;
    free(trial);
    return is_granted;
}

static _Noreturn void fail_refused(Context *context, size_t size)
{
    fail(context, STATUS_LIMIT, NOWHERE, "out of memory: %zu bytes were refused", size);
}

void prove_room_for_number(Context *context, size_t bytes)
{
    /* An op fills several registers, and a product or a quotient has temporaries besides. */
    enum { MOST_COPIES = 32 };
    size_t size = MOST_COPIES * bytes;
    if (size > HEADROOM / 2 && !has_room(size))
        fail_refused(context, size);
}

static bool leaves_headroom(Blocks *blocks, size_t total)
{
    if (total <= blocks->probed_at + PROBE_INTERVAL)
        return true;
    bool is_available = has_room(HEADROOM);
    if (is_available)
        blocks->probed_at = total;
    return is_available;
}

static void *allocate(Context *context, size_t size, bool may_be_dirty)
{
    Blocks *total = &context->root->blocks;
    if (size > total->limit || total->bytes > total->limit - size || size > PTRDIFF_MAX)
        fail(context, STATUS_LIMIT, NOWHERE, "the memory limit of %zu MiB was reached",
             total->limit >> 20);
    size += sizeof(BlockHeader);
    BlockHeader *header = take_memory(&context->blocks, size, may_be_dirty);
    if (!header)
        fail_refused(context, size);
    *header = (BlockHeader){.size = size};
    if (!leaves_headroom(&context->blocks, total->bytes + size)) {
        release(header);
        fail_refused(context, size);
    }
    total->bytes += size;
    link_block(&context->blocks, header);
    return header + 1;
}

void *block_allocate(Context *context, size_t size)
{
    return allocate(context, size, false);
}

void *block_allocate_dirty(Context *context, size_t size)
{
    return allocate(context, size, true);
}

static void repeat_bytes(char *bytes, size_t period, size_t length)
{
    for (size_t done = period; done < length; done *= 2)
        memcpy(bytes + done, bytes, done < length - done ? done : length - done);
}

void block_repeat(Context *context, void *block, size_t period)
{
    enum { LARGEST_PAGE = 64 << 10, MOST_TILES = 256 };
    BlockHeader *header = (BlockHeader *)block - 1;
    size_t unit = period * LARGEST_PAGE;
    size_t tile = unit * (header->size / unit / MOST_TILES);
    size_t written = tile > 0 ? 2 * tile : header->size;
    repeat_bytes(block, period, written - sizeof(BlockHeader));
    if (tile > 0 && !share_tile((char *)header, header->size, tile))
        fail_refused(context, header->size);
}

void block_detach(Context *context, void *block)
{
    const BlockHeader *header = (BlockHeader *)block - 1;
    unlink_block(header);
    context->root->blocks.bytes -= header->size;
}

void block_free_detached(void *block)
{
    release((BlockHeader *)block - 1);
}

void block_free(Context *context, void *block)
{
    if (!block)
        return;
    block_detach(context, block);
    BlockHeader *header = (BlockHeader *)block - 1;
    if (header->size < SMALLEST_SPARE || header->size > LARGEST_SPARE)
        release(header);
    else
        keep_spare(&context->blocks, header);
}

void *block_grow(Context *context, void *block, size_t old_size, size_t new_size)
{
    void *grown = block_allocate(context, new_size);
    if (block)
        memcpy(grown, block, old_size);
    block_free(context, block);
    return grown;
}

void block_free_all(Context *context)
{
    block_drop_spares(&context->blocks);
    while (context->blocks.newest) {
        BlockHeader *header = context->blocks.newest;
        context->blocks.newest = header->older;
        context->root->blocks.bytes -= header->size;
        release(header);
    }
}
