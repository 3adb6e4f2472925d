#include "attrs/support/arena.h"

#include "attrs/context.h"

typedef struct Chunk {
    struct Chunk *previous;
    size_t size;
    char bytes[];
} Chunk;

/* Just short of a power of two, so that a chunk and its headers fill whole pages. */
enum { FIRST_CHUNK = 512, LARGEST_CHUNK = 8 << 20, HEADERS = 64 };

static Chunk *take_chunk(Arena *arena, size_t least)
{
    Chunk *chunk = arena->spare;
    if (chunk && chunk->size > least) {
        arena->spare = NULL;
        return chunk;
    }
    size_t size = arena->chunk ? (arena->chunk->size + HEADERS) * 4 : FIRST_CHUNK;
    size = (size < LARGEST_CHUNK ? size : LARGEST_CHUNK) - HEADERS;
    /* With no room after a huge item, each small one would take and drop a chunk of its own. */
    if (size < least + least / 16)
        size = least + least / 16;
    chunk = block_allocate(arena->context, sizeof(Chunk) + size);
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

void arena_drop_chunks(Arena *arena, ArenaMark mark)
{
    while (arena->chunk != mark.chunk) {
        block_free(arena->context, arena->spare);
        arena->spare = arena->chunk;
        arena->chunk = arena->chunk->previous;
    }
    arena->end = mark.chunk ? mark.chunk->bytes + mark.chunk->size : NULL;
}

void arena_free(Arena *arena)
{
    arena_rewind(arena, (ArenaMark){0});
    block_free(arena->context, arena->spare);
    arena->spare = NULL;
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
