#include "attrs/support/arena.h"

#include "attrs/support/context.h"

typedef struct Chunk {
    struct Chunk *previous;
    size_t size;
    char bytes[];
} Chunk;

/* Just short of a power of two, so that a chunk and its headers fill whole pages. */
enum { FIRST_CHUNK = 512, LARGEST_CHUNK = 8 << 20, HEADERS = 64 };
enum { MOST_SPARE = 3 * LARGEST_CHUNK };

/* AddressSanitizer sees only blocks, so under it each item has a chunk that is never reused. */
#ifdef __SANITIZE_ADDRESS__
enum { SHARES_CHUNKS = false };
#else
enum { SHARES_CHUNKS = true };
#endif

static size_t list_for(size_t size)
{
    return (size_t)smaller((63 - __builtin_clzll(size | 1)) / 2, SPARE_LISTS - 1);
}

/* A spare chunk far above the usual size is skipped, and left for an arena that needs it. */
static Chunk *take_spare(SpareChunks *spares, size_t least, size_t usual)
{
    for (size_t list = list_for(least); list <= list_for(16 * usual); list++) {
        Chunk *chunk = spares->lists[list];
        if (chunk && chunk->size > least) {
            spares->lists[list] = chunk->previous;
            spares->size -= chunk->size;
            return chunk;
        }
    }
    return NULL;
}

static Chunk *take_chunk(Arena *arena, size_t least)
{
    size_t size = arena->chunk ? (arena->chunk->size + HEADERS) * 4 : FIRST_CHUNK;
    size = (size < LARGEST_CHUNK ? size : LARGEST_CHUNK) - HEADERS;
    /* Leave room after a huge item, or each small one that follows would take and drop a chunk. */
    if (size < least + least / 16)
        size = least + least / 16;
    if (!SHARES_CHUNKS)
        size = least;
    Chunk *chunk = take_spare(&arena->context->spare_chunks, least, size);
    if (chunk)
        return chunk;
    chunk = block_allocate_dirty(arena->context, sizeof(Chunk) + size);
    chunk->size = size;
    return chunk;
}

void *arena_allocate_chunk(Arena *arena, size_t size)
{
    Chunk *chunk = take_chunk(arena, size);
    chunk->previous = arena->chunk;
    arena->chunk = chunk;
    arena->next = chunk->bytes + size;
    arena->end = chunk->bytes + chunk->size;
    return chunk->bytes;
}

static void keep_spare(Arena *arena, Chunk *chunk)
{
    SpareChunks *spares = &arena->context->spare_chunks;
    if (!SHARES_CHUNKS || spares->size + chunk->size > MOST_SPARE) {
        block_free(arena->context, chunk);
        return;
    }
    Chunk **list = &spares->lists[list_for(chunk->size)];
    chunk->previous = *list;
    *list = chunk;
    spares->size += chunk->size;
}

void arena_drop_chunks(Arena *arena, ArenaMark mark)
{
    while (arena->chunk != mark.chunk) {
        Chunk *chunk = arena->chunk;
        arena->chunk = chunk->previous;
        keep_spare(arena, chunk);
    }
    arena->end = mark.chunk ? mark.chunk->bytes + mark.chunk->size : NULL;
}

void arena_free(Arena *arena)
{
    arena_rewind(arena, (ArenaMark){0});
}

void arena_drop_spares(Context *context)
{
    for (size_t i = 0; i < SPARE_LISTS; i++) {
        for (Chunk *chunk = context->spare_chunks.lists[i], *next; chunk; chunk = next) {
            next = chunk->previous;
            block_free(context, chunk);
        }
    }
    context->spare_chunks = (SpareChunks){0};
}

String arena_string(Arena *arena, String string)
{
    char *copy = arena_allocate(arena, string.length + 1);
    if (string.length > 0)
        memcpy(copy, string.bytes, string.length);
    copy[string.length] = '\0';
    return (String){copy, string.length};
}

void *list_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size)
{
    if (*capacity > UINT32_MAX / 2)
        fail(arena->context, STATUS_LIMIT, NOWHERE, "a list has more than %u items", *capacity);
    uint32_t grown = *capacity ? *capacity * 2 : 4;
    void *moved = arena_allocate(arena, grown * item_size);
    if (items)
        memcpy(moved, items, *capacity * item_size);
    *capacity = grown;
    return moved;
}
