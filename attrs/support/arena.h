/* Bump allocation, and growable lists on top of it. Nothing in an arena is freed by itself. */
#pragma once

#include "attrs/support/basics.h"

typedef struct Arena {
    Context *context;
    struct Chunk *chunk;
    char *next, *end;
} Arena;

enum { SPARE_LISTS = 16 };

/* Chunks that arenas have released, kept for reuse because fresh pages are slow to fault in. */
typedef struct SpareChunks {
    /* Size classes, each a factor of four above the last. */
    struct Chunk *lists[SPARE_LISTS];
    size_t size;
} SpareChunks;

typedef struct ArenaMark {
    struct Chunk *chunk;
    char *next;
} ArenaMark;

void *arena_allocate_chunk(Arena *arena, size_t size);
void arena_drop_chunks(Arena *arena, ArenaMark mark);
void arena_free(Arena *arena);
void arena_drop_spares(Context *context);

/* Uninitialised memory, aligned to 8. */
INLINE void *arena_allocate(Arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (UNLIKELY(size >= (uintptr_t)arena->end - (uintptr_t)arena->next))
        return arena_allocate_chunk(arena, size);
    arena->next += size;
    return arena->next - size;
}

INLINE void *arena_zeroed(Arena *arena, size_t size)
{
    void *bytes = arena_allocate(arena, size);
    return size ? memset(bytes, 0, size) : bytes;
}

INLINE void *arena_copy(Arena *arena, const void *source, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, source, size) : copy;
}

/* A copy that also ends in a NUL. */
String arena_string(Arena *arena, String string);

INLINE ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->chunk, arena->next};
}

/* Frees all that was allocated since the mark. */
INLINE void arena_rewind(Arena *arena, ArenaMark mark)
{
    if (UNLIKELY(arena->chunk != mark.chunk))
        arena_drop_chunks(arena, mark);
    arena->next = mark.next;
}

#define NEW(arena, Type) ((Type *)arena_zeroed(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (size_t)(count)))
#define COPY_ARRAY(arena, items, count) \
    arena_copy(arena, items, sizeof(__typeof__(*(items))) * (size_t)(count))

/* A zeroed LIST is empty. Growing moves the items, so hold indices and not pointers. */
#define LIST(Item)                \
    struct {                      \
        Item *items;              \
        uint32_t count, capacity; \
    }

void *list_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);

/* Appends an uninitialised item, and gives its address. */
#define LIST_EXTEND(arena, list)                                            \
    ({                                                                      \
        __typeof__(list) list_ = (list);                                    \
        if (UNLIKELY(list_->count == list_->capacity))                      \
            list_->items = list_grow(arena, list_->items, &list_->capacity, \
                                     sizeof(__typeof__(*list_->items)));    \
        &list_->items[list_->count++];                                      \
    })

#define LIST_PUSH(arena, list, ...)                     \
    do {                                                \
        __typeof__(*(list)->items) item_ = __VA_ARGS__; \
        *LIST_EXTEND(arena, list) = item_;              \
    } while (0)

/* Gives an empty list room, so that it need not grow step by step. */
#define LIST_RESERVE(arena, list, room)                                      \
    ((list)->items = arena_allocate(arena, (room) * sizeof(*(list)->items)), \
     (list)->capacity = (room))

#define LIST_LAST(list) ((list).items[(list).count - 1])
#define LIST_POP(list) ((list).items[--(list).count])

/* Views a list as a {items, count} pair, such as Integers. */
#define LIST_AS(View, list) ((View){(list).items, (list).count})

typedef LIST(int64_t) IntegerList;
