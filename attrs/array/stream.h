/* Reads any run of a view's elements, in row-major order, as packed bytes. It ignores poison, and
 * needs no context once it is open, so that threads can share it. */
#pragma once

#include "attrs/array/array.h"

typedef struct ArrayStream {
    const uint8_t *first;
    size_t size;
    /* At least 1. Neighbouring axes are merged where they can be, and strides are in bytes. */
    size_t rank;
    int64_t *extents, *strides;
} ArrayStream;

/* In scratch memory. The array is not empty. */
ArrayStream stream_of(Context *context, const Array *array);
/* Gives the elements where they lie if they are packed there, and else copies them to `room`. */
const void *stream_read(const ArrayStream *stream, int64_t first, size_t count, void *room);

/* Packs `count` elements that are `stride` bytes apart. */
void pack_elements(void *packed, const void *first, int64_t stride, size_t count, size_t size);
