/* Arrays: one strided view of storage serves vectors, tensors, shapes and buffers alike.
 *
 * Slicing, transposing and broadcasting only make a new view. A splat is a view whose strides are
 * all zero, so it stays one element at any size. The storage of a value never changes once it is
 * shared; that of a buffer does. Poison is tracked for each byte, so that buffers of different
 * element types can alias.
 *
 * A *position* is a list of indices. A *place* counts elements from the view's origin, as MLIR's
 * offsets do. Nothing here checks bounds: kernels do, since they can say what went wrong. */
#pragma once

#include "attrs/number/number.h"

struct Storage;

/* How to compute a storage whose bytes do not exist yet: see ops/eval/fusion.h. */
typedef struct Pending {
    void (*compute)(Context *context, struct Storage *storage);
    /* Owned, or NULL. */
    Array *operands[3];
    size_t size;
} Pending;

typedef struct Storage {
    Object object;
    uint8_t *bytes;
    /* Zero once freed, and while it is pending. */
    size_t size;
    /* A 1 for each byte that is not poison, else 0. NULL exactly when none is poison. */
    uint8_t *defined;
    size_t poison_count;
    /* NULL, or room for `defined` in its own object. */
    uint8_t *own_marks;
    /* Memory behind a memref, with an identity and contents that change. */
    bool is_buffer;
    /* Its elements are handles of other buffers. */
    bool holds_buffers;
    /* Vectors lie in it padded or packed, and not as an array of vectors has them. */
    bool has_foreign_vectors;
    bool is_freed, is_read_only;
    /* An alloca between two of its lifetimes. For that time it is read-only, and all poison. */
    bool is_dormant;
    /* It holds a tensor that was made from a buffer. */
    bool is_copy_of_buffer;
    /* Allocated on the heap, so that it may be freed. */
    bool is_deallocatable;
    /* It is a resource, or was folded from one. */
    bool is_from_resource;
    /* Its pages are those of a temporary file: see paging.h. */
    bool is_in_file;
    /* Its bytes are someone else's, so they are never written, moved or freed. */
    bool is_lent;
    /* How many more bytes of slices may be copied rather than viewed: see eval_writable_at. */
    size_t copy_budget;
    /* The solver no longer knows the contents. */
    bool has_escaped;
    uint8_t shadow_shift;
    /* The solver's clock when the buffer was allocated. */
    uint64_t allocated_at;
    /* For the debugger: identifies a buffer across replays. */
    uint64_t serial;
    /* Owned, or NULL: who has touched each run of `1 << shadow_shift` bytes, for finding races. */
    struct Storage *shadow;
    /* NULL unless its bytes are still to be computed. */
    Pending *pending;
} Storage;

struct Array {
    Object object;
    Storage *storage;
    /* A scalar type, or a fixed vector type. */
    const Type *element;
    /* The byte of the storage at which place 0 lies. */
    int64_t origin;
    /* The place of the element whose indices are all zero. */
    int64_t offset;
    size_t rank;
    int64_t *extents, *strides;
};

/* Packed in row-major order, and zeroed. */
Array *array_new(Context *context, const Type *element, Integers extents);
/* The same, for a caller that sets every element. */
Array *array_new_dirty(Context *context, const Type *element, Integers extents);
/* Packed, and all poison. Its pages are not touched until they are written. */
Array *array_new_poison(Context *context, const Type *element, Integers extents);
/* Packed, over bytes that outlive the array. */
Array *array_lent(Context *context, const Type *element, Integers extents, String bytes);
/* Packed, over bytes that outlive the context. Its storage is permanent, so is never written. */
Array *array_borrowing(Context *context, const Type *element, Integers extents, String bytes);
/* Packed, with a zeroed Pending that is the start of `size` bytes. */
Array *array_new_pending(Context *context, const Type *element, Integers extents, size_t size);
Array *array_splat(Context *context, const Type *element, Integers extents, Fact value);
/* A list of indices: a shape, or an extent tensor. */
Array *array_of_indices(Context *context, Integers indices);

/* The same storage, element and offset under other extents and strides. The caller may go on to
 * change any field of the new view but its storage and rank. */
Array *array_view(Context *context, const Array *source, Integers extents, const int64_t *strides);
/* `steps` may be NULL for all ones; a negative one reverses. */
Array *array_slice(Context *context, const Array *source, const int64_t *offsets,
                   const int64_t *extents, const int64_t *steps);
/* The sub-array at some leading indices. */
Array *array_row(Context *context, const Array *source, Integers indices);
/* Axis i of the result is axis permutation[i] of the source. */
Array *array_transpose(Context *context, const Array *source, const int64_t *permutation);
/* Axis i of the source becomes axis axes[i], stretched if its extent is 1. With NULL for `axes`,
 * the source's axes are the trailing ones. */
Array *array_broadcast(Context *context, const Array *source, Integers extents,
                       const int64_t *axes);
/* The real (0) or the imaginary (1) parts of complex numbers. */
Array *array_part(Context *context, const Array *source, unsigned part);
/* The same elements in row-major order. Copies only if the source is neither packed nor a splat. */
Array *array_reshape(Context *context, const Array *source, Integers extents);

/* Drops the temporaries since a mark, except these arrays. Any of them may be NULL. */
void keep_only_arrays(Context *context, Temporaries mark, Array *const *arrays, size_t count);

/* A packed copy with storage of its own. */
Array *array_clone(Context *context, const Array *source);
/* A packed view of the same elements: the source's own storage if it is packed already. */
Array *array_pack(Context *context, const Array *source);
/* The one strided copy. The extents and element sizes must be equal; the two may overlap. */
void array_copy(Context *context, const Array *target, const Array *source);
void array_fill(Context *context, const Array *target, Fact value);

Fact array_get(Context *context, const Array *array, int64_t place);
void array_set(Context *context, const Array *array, int64_t place, Fact value);

INLINE Integers array_extents(const Array *array)
{
    return (Integers){array->extents, array->rank};
}

INLINE int64_t array_count(const Array *array)
{
    return extents_product(array_extents(array));
}

INLINE int64_t array_place(const Array *array, const int64_t *position)
{
    int64_t place = array->offset;
    for (size_t axis = 0; axis < array->rank; axis++)
        place += position[axis] * array->strides[axis];
    return place;
}

/* The position and the place of the nth element in row-major order. */
void nth_position(Integers extents, int64_t n, int64_t *position);
int64_t array_nth_place(const Array *array, int64_t n);

INLINE Fact array_at(Context *context, const Array *array, const int64_t *position)
{
    return array_get(context, array, array_place(array, position));
}

INLINE Fact array_nth(Context *context, const Array *array, int64_t n)
{
    return array_get(context, array, array_nth_place(array, n));
}

/* Where in the storage an element starts. */
INLINE size_t array_byte(const Array *array, int64_t place)
{
    return (size_t)array->origin + (size_t)place * array->element->size;
}

/* Makes sure that its storage is not pending. */
INLINE void array_compute(Context *context, const Array *array)
{
    if (UNLIKELY(array->storage->pending))
        array->storage->pending->compute(context, array->storage);
}

/* The first element, for typed loops, which must check for poison themselves. */
INLINE void *array_data(const Array *array)
{
    assert(!array->storage->pending);
    return array->storage->bytes + array_byte(array, array->offset);
}

bool array_contains(const Array *array, const int64_t *position);
/* Whether it has as many axes as `whole`, and each has the same extent or the extent 1. */
bool array_stretches_to(const Array *array, const Array *whole);
/* The position of the element that is stretched to a position of such a whole. */
void array_unstretch(const Array *array, const int64_t *in_whole, int64_t *position);
/* The position whose element is at a place. It may miss one if the view overlaps itself. */
bool array_find_place(const Array *array, int64_t place, int64_t *position);

/* The lowest and the highest place of a view. Each is DYNAMIC if it overflows. */
typedef struct PlaceRange {
    int64_t lowest, highest;
} PlaceRange;

PlaceRange array_places(const Array *array);
/* Whether every element lies inside the storage. A reinterpreted or freed buffer's may not. */
bool array_is_backed(const Array *array);
bool array_is_packed(const Array *array);
/* Not empty, and every position is the same place. */
bool array_is_splat(const Array *array);
/* Not empty, and every element has the same bits, however they are stored. */
bool array_is_uniform(const Array *array);
bool array_has_poison(const Array *array);
bool array_equal(const Array *a, const Array *b);

/* Marks a run of bytes as written, or as poison. */
void storage_mark(Context *context, Storage *storage, size_t start, size_t length, bool is_defined);
/* If its only poison is a few bytes at its two ends, how many of them are at its start. Else -1. */
int64_t storage_first_margin(const Storage *storage);
/* The shadow may be NULL. */
void storage_set_shadow(Context *context, Storage *storage, Storage *shadow);
/* For a pending storage: gives it bytes to be written, and then says that they have been. */
uint8_t *storage_start(Context *context, Storage *storage);
void storage_finish(Context *context, Storage *storage);
Storage *storage_new_poison(Context *context, const Type *element, int64_t count);
/* After this, no byte is poison. */
void storage_drop_marks(Context *context, Storage *storage);
/* Gives the bytes back; views of it stay valid objects. */
void storage_free(Context *context, Storage *storage);
/* The same, but the block of bytes becomes the caller's. NULL if they are no plain block. */
void *storage_give_up_block(Context *context, Storage *storage);

/* Counts through every position of some extents in row-major order. */
typedef struct Cursor {
    Integers extents;
    bool is_done;
    /* How many positions came before this one. */
    int64_t count;
    int64_t position[MAX_RANK];
} Cursor;

INLINE Cursor cursor_start(Integers extents)
{
    Cursor cursor;
    cursor.extents = extents;
    cursor.is_done = false;
    cursor.count = 0;
    for (size_t axis = 0; axis < extents.count; axis++) {
        cursor.position[axis] = 0;
        cursor.is_done |= extents.items[axis] <= 0;
    }
    return cursor;
}

INLINE void cursor_advance(Cursor *cursor)
{
    cursor->count++;
    for (size_t axis = cursor->extents.count; axis-- > 0;) {
        if (++cursor->position[axis] < cursor->extents.items[axis])
            return;
        cursor->position[axis] = 0;
    }
    cursor->is_done = true;
}

#define EACH_POSITION(cursor, extents) \
    for (Cursor cursor = cursor_start(extents); !(cursor).is_done; cursor_advance(&(cursor)))
