#include "attrs/array/stream.h"

enum { SHORT_ROW = 12 };

ArrayStream stream_of(Context *context, const Array *array)
{
    array_compute(context, array);
    int64_t *numbers = SCRATCH_ROOM(context, int64_t, 2 * (array->rank + 1));
    ArrayStream stream = {.first = array_data(array),
                          .size = array->element->size,
                          .rank = 1,
                          .extents = numbers,
                          .strides = numbers + array->rank + 1};
    stream.extents[0] = 1;
    stream.strides[0] = (int64_t)stream.size;
    for (size_t axis = 0; axis < array->rank; axis++) {
        int64_t extent = array->extents[axis];
        if (extent == 1)
            continue;
        int64_t stride = array->strides[axis] * (int64_t)stream.size;
        size_t last = stream.rank - 1;
        if (stream.extents[last] == 1 || stream.strides[last] == stride * extent)
            stream.extents[last] *= extent;
        else
            stream.extents[stream.rank++] = extent;
        stream.strides[stream.rank - 1] = stride;
    }
    return stream;
}

INLINE void pack_evenly(uint8_t *restrict to, const uint8_t *restrict from, int64_t stride,
                        size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + (int64_t)i * stride, size);
}

/* The compiler makes vectors of the strides that it knows. */
INLINE void pack_sized(void *to, const void *from, int64_t stride, size_t count, size_t size)
{
    if (stride == 0)
        pack_evenly(to, from, 0, count, size);
    else if (stride == 2 * (int64_t)size)
        pack_evenly(to, from, 2 * (int64_t)size, count, size);
    else
        pack_evenly(to, from, stride, count, size);
}

VECTORISED static void pack_apart(void *to, const void *from, int64_t stride, size_t count,
                                  size_t size)
{
    if (size == 4)
        pack_sized(to, from, stride, count, 4);
    else if (size == 8)
        pack_sized(to, from, stride, count, 8);
    else if (size == 2)
        pack_sized(to, from, stride, count, 2);
    else if (size == 1)
        pack_sized(to, from, stride, count, 1);
    else
        pack_evenly(to, from, stride, count, size);
}

void pack_elements(void *packed, const void *first, int64_t stride, size_t count, size_t size)
{
    if (stride == (int64_t)size)
        memcpy(packed, first, count * size);
    else
        pack_apart(packed, first, stride, count, size);
}

INLINE void pack_rows_sized(uint8_t *restrict to, const uint8_t *from, const int64_t strides[2],
                            size_t rows, size_t length, size_t size)
{
    for (size_t column = 0; column < length; column++)
        for (size_t row = 0; row < rows; row++)
            memcpy(to + (row * length + column) * size,
                   from + (int64_t)row * strides[0] + (int64_t)column * strides[1], size);
}

/* Whole rows that are too short to be worth a loop each. */
static void pack_short_rows(const ArrayStream *stream, uint8_t *to, const uint8_t *from,
                            size_t rows)
{
    int64_t strides[] = {stream->strides[stream->rank - 2], stream->strides[stream->rank - 1]};
    size_t length = (size_t)stream->extents[stream->rank - 1];
    if (stream->size == 4)
        pack_rows_sized(to, from, strides, rows, length, 4);
    else if (stream->size == 8)
        pack_rows_sized(to, from, strides, rows, length, 8);
    else
        pack_rows_sized(to, from, strides, rows, length, stream->size);
}

/* Advances `position` by `count` rows, which are not more than its innermost outer axis has left.
 * Returns the offset of the new row. */
static int64_t skip_rows(const ArrayStream *stream, int64_t *position, int64_t row, int64_t count)
{
    for (size_t axis = stream->rank - 1; axis-- > 0; position[axis] = 0, count = 1) {
        row += count * stream->strides[axis];
        position[axis] += count;
        if (position[axis] < stream->extents[axis])
            break;
        row -= position[axis] * stream->strides[axis];
    }
    return row;
}

const void *stream_read(const ArrayStream *stream, int64_t first, size_t count, void *room)
{
    size_t last = stream->rank - 1;
    int64_t position[MAX_RANK + 1];
    int64_t row = 0;
    for (size_t axis = last; axis > 0; axis--) {
        position[axis] = first % stream->extents[axis];
        first /= stream->extents[axis];
    }
    position[0] = first;
    for (size_t axis = 0; axis < last; axis++)
        row += position[axis] * stream->strides[axis];
    int64_t stride = stream->strides[last];
    int64_t column = position[last];
    if (stride == (int64_t)stream->size && column + (int64_t)count <= stream->extents[last])
        return stream->first + row + column * stride;
    for (size_t done = 0; done < count; column = 0) {
        size_t length = (size_t)smaller((int64_t)(count - done), stream->extents[last] - column);
        uint8_t *to = (uint8_t *)room + done * stream->size;
        int64_t rows = 1;
        if (last > 0 && column == 0 && length < SHORT_ROW && length < count - done) {
            rows = smaller((int64_t)((count - done) / length),
                           stream->extents[last - 1] - position[last - 1]);
            pack_short_rows(stream, to, stream->first + row, (size_t)rows);
        } else {
            pack_elements(to, stream->first + row + column * stride, stride, length, stream->size);
        }
        done += (size_t)rows * length;
        row = skip_rows(stream, position, row, rows);
    }
    return room;
}
