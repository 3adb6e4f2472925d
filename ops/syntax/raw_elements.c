#include "ops/syntax/raw_elements.h"
#include "attrs/array/paging.h"

/* MLIR stores a scalar, or each part of a complex one, in as few whole bytes as hold it. */
static size_t raw_part_size(const Type *part)
{
    return part->kind == TYPE_INDEX ? sizeof(int64_t) : (part->width + 7) / 8;
}

static size_t raw_size(const Type *element)
{
    return raw_part_size(type_part(element)) * (element->kind == TYPE_COMPLEX ? 2 : 1);
}

bool fills_raw(const Type *type, size_t size)
{
    return type_is_static(type) && holds_numbers(type) &&
           size_multiply(type_element_count(type), (int64_t)raw_size(type->element)) ==
               (int64_t)size;
}

bool is_stored_raw(const Type *element)
{
    const Type *part = type_part(element);
    return raw_part_size(part) == part->size && part->width == 8 * part->size;
}

/* Each scalar is cut to its width, and padded to its size. */
static Array *convert_raw(Context *context, const Type *element, Integers extents, String bytes)
{
    Array *array = array_new(context, element, extents);
    const Type *part = type_part(element);
    size_t kept = (part->width + 7) / 8;
    for (size_t i = 0; kept > 0 && i < array->storage->size / part->size; i++) {
        uint8_t *scalar = array->storage->bytes + i * part->size;
        memcpy(scalar, bytes.bytes + i * raw_part_size(part), kept);
        scalar[kept - 1] &= (uint8_t)word_mask(part->width - 8 * ((unsigned)kept - 1));
    }
    return array;
}

static Array *borrow_or_copy(Context *context, const Type *element, Integers extents, String bytes)
{
    if (!is_stored_raw(element))
        return convert_raw(context, element, extents, bytes);
    /* Kernels load whole scalars, which must be aligned. */
    size_t alignment = (size_t)smaller(type_part(element)->size, sizeof(uint64_t));
    if (extents.count > 0 && (uintptr_t)bytes.bytes % alignment == 0)
        return array_borrowing(context, element, extents, bytes);
    Array *array = array_new_dirty(context, element, extents);
    memcpy(array->storage->bytes, bytes.bytes, bytes.length);
    return array;
}

Array *array_of_raw(Context *context, const Type *element, Integers extents, String bytes)
{
    Array *array = borrow_or_copy(context, element, extents, bytes);
    page_out(context, array);
    page_out_input(context, bytes);
    return array;
}

void hold_resource(Attr *attr, Array *elements)
{
    elements->storage->is_from_resource = true;
    attr_hold(attr, fact_array(elements));
}

static Array *unpack_bits(Context *context, const Type *type, String packed)
{
    Array *array = array_new(context, type->element, type_extents(type));
    for (size_t i = 0; i < array->storage->size; i++)
        array->storage->bytes[i] = (uint8_t)packed.bytes[i / 8] >> i % 8 & 1;
    return array;
}

Array *dense_of_raw(Context *context, const Type *type, String bytes)
{
    const Type *element = type->element;
    int64_t count = type_element_count(type);
    bool is_bool = element->width == 1 && element->kind == TYPE_INTEGER;
    if (is_bool && (int64_t)bytes.length == count / 8 + (count % 8 != 0) && bytes.length > 1)
        return unpack_bits(context, type, bytes);
    bool is_splat = bytes.length == raw_size(element);
    /* A splat of booleans is one byte of equal bits. */
    if (is_splat && is_bool && *bytes.bytes != '\0' && *bytes.bytes != '\xFF')
        return count > 0 && count <= 8 ? unpack_bits(context, type, bytes) : NULL;
    if (is_splat)
        return array_broadcast(context, array_of_raw(context, element, (Integers){0}, bytes),
                               type_extents(type), NULL);
    return fills_raw(type, bytes.length) ? array_of_raw(context, element, type_extents(type), bytes)
                                         : NULL;
}
