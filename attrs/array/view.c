/* Views of arrays, and questions about their layout. No element is touched here. */
#include <stdlib.h>

#include "attrs/array/array.h"

/* Strides and offsets come from the program. They wrap, and array_is_backed catches the result. */
static int64_t wrapping_product(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static void advance(Array *view, int64_t index, int64_t stride)
{
    view->offset = (int64_t)((uint64_t)view->offset + (uint64_t)wrapping_product(index, stride));
}

Array *array_slice(Context *context, const Array *source, const int64_t *offsets,
                   const int64_t *extents, const int64_t *steps)
{
    Array *slice = array_view(context, source, (Integers){extents, source->rank}, source->strides);
    for (size_t axis = 0; axis < source->rank; axis++) {
        advance(slice, offsets[axis], source->strides[axis]);
        if (steps)
            slice->strides[axis] = wrapping_product(source->strides[axis], steps[axis]);
    }
    return slice;
}

Array *array_row(Context *context, const Array *source, Integers indices)
{
    Integers rest = {source->extents + indices.count, source->rank - indices.count};
    Array *row = array_view(context, source, rest, source->strides + indices.count);
    for (size_t axis = 0; axis < indices.count; axis++)
        advance(row, indices.items[axis], source->strides[axis]);
    return row;
}

Array *array_transpose(Context *context, const Array *source, const int64_t *permutation)
{
    Array *view = array_view(context, source, array_extents(source), NULL);
    for (size_t axis = 0; axis < source->rank; axis++) {
        view->extents[axis] = source->extents[permutation[axis]];
        view->strides[axis] = source->strides[permutation[axis]];
    }
    return view;
}

Array *array_broadcast(Context *context, const Array *source, Integers extents, const int64_t *axes)
{
    Array *view = array_view(context, source, extents, NULL);
    for (size_t axis = 0; axis < source->rank; axis++) {
        size_t target = axes ? (size_t)axes[axis] : extents.count - source->rank + axis;
        if (source->extents[axis] != 1)
            view->strides[target] = source->strides[axis];
    }
    return view;
}

Array *array_part(Context *context, const Array *source, unsigned part)
{
    Array *view = array_view(context, source, array_extents(source), NULL);
    view->element = source->element->element;
    view->offset = 2 * source->offset + part;
    for (size_t axis = 0; axis < source->rank; axis++)
        view->strides[axis] = wrapping_product(2, source->strides[axis]);
    return view;
}

Array *array_reshape(Context *context, const Array *source, Integers extents)
{
    if (array_is_splat(source))
        return array_view(context, source, extents, NULL);
    if (!array_is_packed(source))
        source = array_clone(context, source);
    Array *view = array_view(context, source, extents, NULL);
    extents_strides(extents, view->strides);
    return view;
}

void nth_position(Integers extents, int64_t n, int64_t *position)
{
    for (size_t axis = extents.count; axis-- > 0;) {
        position[axis] = n % extents.items[axis];
        n /= extents.items[axis];
    }
}

int64_t array_nth_place(const Array *array, int64_t n)
{
    int64_t place = array->offset;
    for (size_t axis = array->rank; axis-- > 1;) {
        place += n % array->extents[axis] * array->strides[axis];
        n /= array->extents[axis];
    }
    return array->rank > 0 ? place + n * array->strides[0] : place;
}

/* Counting from the lowest place, each index is a quotient, from the longest stride down. */
bool array_find_place(const Array *array, int64_t place, int64_t *position)
{
    if (array_count(array) == 0)
        return false;
    int64_t rest = place - array_places(array).lowest;
    uint64_t done = 0;
    for (size_t turn = 0; turn < array->rank && rest >= 0; turn++) {
        size_t longest = (size_t)__builtin_ctzll(~done);
        for (size_t axis = longest; axis < array->rank; axis++)
            if (!(done >> axis & 1) && llabs(array->strides[axis]) > llabs(array->strides[longest]))
                longest = axis;
        done |= 1ULL << longest;
        int64_t stride = array->strides[longest];
        int64_t last = array->extents[longest] - 1;
        int64_t index = stride == 0 ? 0 : smaller(rest / llabs(stride), last);
        rest -= index * llabs(stride);
        position[longest] = stride < 0 ? last - index : index;
    }
    return rest == 0;
}

bool array_contains(const Array *array, const int64_t *position)
{
    for (size_t axis = 0; axis < array->rank; axis++)
        if (position[axis] < 0 || position[axis] >= array->extents[axis])
            return false;
    return true;
}

bool array_stretches_to(const Array *array, const Array *whole)
{
    for (size_t axis = 0; array->rank == whole->rank && axis < array->rank; axis++)
        if (array->extents[axis] != 1 && array->extents[axis] != whole->extents[axis])
            return false;
    return array->rank == whole->rank;
}

void array_unstretch(const Array *array, const int64_t *in_whole, int64_t *position)
{
    for (size_t axis = 0; axis < array->rank; axis++)
        position[axis] = array->extents[axis] > 1 ? in_whole[axis] : 0;
}

PlaceRange array_places(const Array *array)
{
    PlaceRange places = {array->offset, array->offset};
    for (size_t axis = 0; axis < array->rank; axis++) {
        int64_t span = size_multiply(larger(array->extents[axis] - 1, 0), array->strides[axis]);
        int64_t *end = span < 0 ? &places.lowest : &places.highest;
        *end = size_add(*end, span);
    }
    return places;
}

bool array_is_backed(const Array *array)
{
    if (array_count(array) == 0)
        return true;
    PlaceRange places = array_places(array);
    int64_t size = array->element->size;
    int64_t first = size_add(array->origin, size_multiply(places.lowest, size));
    int64_t end = size_add(array->origin, size_multiply(size_add(places.highest, 1), size));
    return first >= 0 && end >= 0 && (size_t)end <= array->storage->size;
}

bool array_is_packed(const Array *array)
{
    int64_t stride = 1;
    for (size_t axis = array->rank; axis-- > 0;) {
        if (array->extents[axis] != 1 && array->strides[axis] != stride)
            return array_count(array) == 0;
        stride = size_multiply(stride, array->extents[axis]);
    }
    return true;
}

bool array_is_splat(const Array *array)
{
    for (size_t axis = 0; axis < array->rank; axis++) {
        int64_t extent = array->extents[axis];
        if (extent == 0 || (extent > 1 && array->strides[axis] != 0))
            return false;
    }
    return true;
}
