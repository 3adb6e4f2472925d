#include "attrs/support/blocks.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "attrs/context.h"

typedef struct BlockHeader {
    _Alignas(16) struct BlockHeader *newer;
    struct BlockHeader *older;
    size_t size;
} BlockHeader;

enum { HUGE_PAGE = 2 << 20 };

/* Faulting a large input in, small page by small page, costs as much as parsing it. */
static void *map_pages(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(pages, size, MADV_HUGEPAGE);
#endif
    return pages;
}

void *block_allocate(Context *context, size_t size)
{
    Blocks *blocks = &context->blocks;
    if (size > blocks->limit || blocks->bytes > blocks->limit - size)
        fail(context, STATUS_LIMIT, NOWHERE, "the memory limit of %zu MiB was reached",
             blocks->limit >> 20);
    size += sizeof(BlockHeader);
    BlockHeader *header = size >= HUGE_PAGE ? map_pages(size) : calloc(1, size);
    if (!header)
        fail(context, STATUS_LIMIT, NOWHERE, "out of memory: %zu bytes were refused", size);
    *header = (BlockHeader){.older = blocks->newest, .size = size};
    if (blocks->newest)
        blocks->newest->newer = header;
    blocks->newest = header;
    blocks->bytes += size;
    return header + 1;
}

static void give_back(BlockHeader *header)
{
    if (header->size >= HUGE_PAGE)
        munmap(header, header->size);
    else
        free(header);
}

void block_free(Context *context, void *block)
{
    if (!block)
        return;
    BlockHeader *header = (BlockHeader *)block - 1;
    if (header->older)
        header->older->newer = header->newer;
    if (header->newer)
        header->newer->older = header->older;
    else
        context->blocks.newest = header->older;
    context->blocks.bytes -= header->size;
    give_back(header);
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
    while (context->blocks.newest) {
        BlockHeader *header = context->blocks.newest;
        context->blocks.newest = header->older;
        give_back(header);
    }
}
