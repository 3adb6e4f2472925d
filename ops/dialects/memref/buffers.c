/* The storage behind a memref: laying it out, making it and freeing it. */
#include "ops/dialects/memref/memref.h"
#include "ops/eval/addresses.h"

/* Layouts. */

/* The offset's symbol comes first. */
static void bind_strided_layout(Array *layout, const int64_t *symbols)
{
    if (layout->offset == DYNAMIC)
        layout->offset = *symbols++;
    for (size_t axis = 0; axis < layout->rank; axis++)
        if (layout->strides[axis] == DYNAMIC)
            layout->strides[axis] = *symbols++;
}

/* The map is linear, so its values at the origin and one step along each axis say all. */
static void bind_map_layout(const Eval *eval, Array *layout, const AffineExpr *place,
                            const int64_t *symbols)
{
    int64_t position[MAX_RANK] = {0};
    bool is_defined = affine_evaluate(place, position, symbols, &layout->offset);
    for (size_t axis = 0; axis < layout->rank; axis++) {
        int64_t next = 0;
        position[axis] = 1;
        is_defined &= affine_evaluate(place, position, symbols, &next);
        position[axis] = 0;
        layout->strides[axis] = size_add(next, size_multiply(layout->offset, -1));
    }
    DEMAND(eval, is_defined, "has a layout that divides by zero");
}

/* Makes each dynamic stride large enough to step over the static axes and those to its right. */
static void pack_open_layout(Array *layout)
{
    int64_t reach = 1;
    for (size_t axis = 0; axis < layout->rank; axis++)
        if (layout->strides[axis] != DYNAMIC)
            reach = larger(reach, size_multiply(layout->strides[axis], layout->extents[axis]));
    for (size_t axis = layout->rank; axis-- > 0;) {
        if (layout->strides[axis] != DYNAMIC)
            continue;
        layout->strides[axis] = reach;
        reach = size_multiply(reach, layout->extents[axis]);
    }
    if (layout->offset == DYNAMIC)
        layout->offset = 0;
}

/* False if the type has the usual layout, or one without strides, which no op can observe. */
static bool choose_layout(const Eval *eval, const Type *type, Integers symbols, Array *layout)
{
    if (!type->layout || !type_strides(type, layout->strides, &layout->offset))
        return false;
    if (symbols.count > 0 && type->layout->kind == ATTR_STRIDED)
        bind_strided_layout(layout, symbols.items);
    else if (symbols.count > 0 && type->layout->map->result_count == 1)
        bind_map_layout(eval, layout, type->layout->map->results[0], symbols.items);
    pack_open_layout(layout);
    return true;
}

/* Storage that reaches from place 0, or the lowest place if that is negative, to the highest. */
static Array *allocate_layout(const Eval *eval, const Array *layout)
{
    PlaceRange places = array_places(layout);
    int64_t before = size_multiply(smaller(places.lowest, 0), -1);
    int64_t count = size_add(size_add(places.highest, 1), before);
    if (count == DYNAMIC)
        unsupported(eval, "has a layout that reaches too far");
    Array *block = array_new_poison(eval->context, layout->element, (Integers){&count, 1});
    Array *buffer = array_view(eval->context, block, array_extents(layout), layout->strides);
    buffer->origin = before * layout->element->size;
    buffer->offset = layout->offset;
    return buffer;
}

/* Buffers. */

Array *new_buffer(const Eval *eval, const Type *type, Integers extents, Integers symbols)
{
    /* The solver could not follow a buffer that is stored in another. */
    bool holds_buffers = type->element->kind == TYPE_MEMREF && !eval->host->is_folding;
    int64_t strides[MAX_RANK];
    Array layout = {.element = holds_buffers ? type_integer(eval->context, 64) : type->element,
                    .rank = extents.count,
                    .extents = (int64_t *)extents.items,
                    .strides = strides};
    Array *buffer = choose_layout(eval, type, symbols, &layout)
                        ? allocate_layout(eval, &layout)
                        : array_new_poison(eval->context, layout.element, extents);
    buffer->storage->is_buffer = true;
    buffer->storage->holds_buffers = holds_buffers;
    return buffer;
}

Array *copy_to_buffer(const Eval *eval, const Type *type, const Array *source)
{
    demand_type(eval, source, type);
    Array *buffer = new_buffer(eval, type, array_extents(source), (Integers){0});
    eval_spend(eval, array_count(source) / 64);
    note_array(eval, source, ACCESS_READ);
    array_copy(eval->context, buffer, source);
    return buffer;
}

void free_buffer(const Eval *eval, const Array *buffer)
{
    DEMAND(eval, buffer->storage->is_deallocatable,
           "frees a buffer that was not allocated on the heap");
    DEMAND(eval, !buffer->storage->is_freed, "frees a buffer twice");
    note_free(eval, buffer->storage);
    storage_free(eval->context, buffer->storage);
}

/* An index that is too narrow for an address keeps the allocation's number in its upper half. */
uint64_t buffer_address(const Eval *eval, const Array *buffer)
{
    uint64_t address = address_of(eval, buffer, eval->op);
    unsigned width = type_index(eval->context)->width;
    return width == 64 ? address : address + (address >> OFFSET_BITS << width / 2);
}
