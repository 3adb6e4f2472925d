#include "attrs/support/blocks.h"

#include <stdlib.h>

#include "attrs/support/context.h"

typedef struct BlockHeader {
    _Alignas(16) struct BlockHeader *newer;
    struct BlockHeader *older;
    Blocks *owner;
    size_t size;
} BlockHeader;

enum { SMALLEST_MAPPED = HUGE_PAGE / 2, LARGEST_SPARE = 256 << 20 };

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

void block_drop_spare(Blocks *blocks)
{
    if (blocks->spare)
        release(blocks->spare);
    blocks->spare = NULL;
}

/* The spare block is unmapped before another is mapped, so that it adds nothing to peak memory. */
static BlockHeader *take_memory(Blocks *blocks, size_t size, bool may_be_dirty)
{
    if (size < SMALLEST_MAPPED)
        return may_be_dirty ? malloc(size) : calloc(1, size);
    BlockHeader *spare = blocks->spare;
    if (may_be_dirty && spare && mapped_size(spare->size) == mapped_size(size)) {
        blocks->spare = NULL;
        return spare;
    }
    block_drop_spare(blocks);
    return map_pages(size);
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
    if (header->size < SMALLEST_MAPPED || header->size > LARGEST_SPARE) {
        release(header);
        return;
    }
    block_drop_spare(&context->blocks);
    context->blocks.spare = header;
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
    block_drop_spare(&context->blocks);
    while (context->blocks.newest) {
        BlockHeader *header = context->blocks.newest;
        context->blocks.newest = header->older;
        context->root->blocks.bytes -= header->size;
        release(header);
    }
}
