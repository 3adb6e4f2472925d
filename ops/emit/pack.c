/* Facts to cells, and back. */
#include "attrs/lattice/partial.h"
#include "ops/common/layout.h"
#include "ops/emit/parcels.h"
#include "ops/eval/undef.h"

enum { STORAGE, ORIGIN, OFFSET, FIRST_EXTENT };

static size_t lanes_size(const Type *type)
{
    return (size_t)type_element_count(type) * type->element->size;
}

size_t parcel_length(const Type *type, Form form)
{
    size_t count = 0;
    switch (form) {
    case AS_LANES:
        return (lanes_size(type) + sizeof(CCell) - 1) / sizeof(CCell);
    case AS_MEMBERS:
        for (size_t i = 0; i < (size_t)type->member_count; i++)
            count += parcel_length(type_member(type, i), form_of(type_member(type, i)));
        return count;
    case AS_VIEW:
        return FIRST_EXTENT + 2 * (size_t)type->rank;
    default:
        return 1;
    }
}

static bool pack_word(const Type *type, Fact fact, void *bytes, uint8_t *poison)
{
    bool is_poison = fact.kind == FACT_POISON && !is_undef(fact);
    word_store(bytes, type->size, fact.kind == FACT_WORD ? fact.word : 0);
    if (is_poison && poison)
        memset(poison, true, type->size);
    return fact.kind == FACT_WORD || (is_poison && poison);
}

static bool pack_lanes(Context *context, const Type *type, const Array *array, uint8_t *bytes,
                       uint8_t *poison)
{
    if (!array_has_poison(array)) {
        memcpy(bytes, array_data(array_pack(context, array)), lanes_size(type));
        return true;
    }
    size_t size = type->element->size;
    for (size_t n = 0; poison && n < (size_t)array_count(array); n++)
        pack_word(type->element, array_nth(context, array, (int64_t)n), bytes + n * size,
                  poison + n * size);
    return poison != NULL;
}

static bool has_unit_stride(const Array *array)
{
    return array->rank == 0 || array->strides[array->rank - 1] == 1;
}

static bool fits_view(const Type *type, const Array *array)
{
    const Storage *storage = array->storage;
    if (array->rank != (size_t)type->rank || array->element->size != type->element->size ||
        !sizes_are(size_refines, array_extents(array), type_extents(type)))
        return false;
    if (type->kind == TYPE_TENSOR)
        return !storage->is_buffer && has_unit_stride(array);
    Layout layout;
    layout_of(type, &layout);
    return storage->is_buffer && !storage->is_freed && !storage->holds_buffers &&
           !storage->has_foreign_vectors && array_is_backed(array) &&
           size_refines(array->offset, layout.offset) &&
           sizes_are(size_refines, (Integers){array->strides, array->rank},
                     layout_strides(&layout));
}

static void pack_view(const Array *array, CCell *cells)
{
    cells[STORAGE] = (CCell)array->storage;
    cells[ORIGIN] = (CCell)array->origin;
    cells[OFFSET] = (CCell)array->offset;
    for (size_t axis = 0; axis < array->rank; axis++) {
        cells[FIRST_EXTENT + axis] = (CCell)array->extents[axis];
        cells[FIRST_EXTENT + array->rank + axis] = (CCell)array->strides[axis];
    }
}

static bool pack_members(Context *context, const Type *type, const Fact *members, CCell *cells,
                         uint8_t *poison)
{
    uint32_t count = 0;
    for (size_t i = 0; i < (size_t)type->member_count; i++) {
        Parcel member = next_parcel(type_member(type, i), &count);
        if (!pack_fact(context, &member, members[i], cells,
                       poison ? poison + member.first_cell * sizeof(CCell) : NULL))
            return false;
    }
    return true;
}

bool pack_fact(Context *context, const Parcel *parcel, Fact fact, CCell *cells, uint8_t *poison)
{
    const Type *type = parcel->type;
    cells += parcel->first_cell;
    switch (parcel->form) {
    case AS_WORD:
        return pack_word(type, fact, cells, poison);
    case AS_LANES:
        return fact.kind == FACT_ARRAY &&
               integers_equal(array_extents(fact.array), type_extents(type)) &&
               fact.array->element->size == type->element->size &&
               pack_lanes(context, type, fact.array, (uint8_t *)cells, poison);
    case AS_MEMBERS:
        return fact.kind == FACT_TUPLE &&
               pack_members(context, type, fact.partial->facts, cells, poison);
    case AS_VIEW:
        if (fact.kind != FACT_ARRAY || !fits_view(type, fact.array))
            return false;
        pack_view(fact.array, cells);
        return true;
    default:
        *cells = fact.word;
        return fact_is_constant(fact) && fact_has_object(fact);
    }
}

/* A splat may stand for more elements than there is memory for. */
Fact with_unit_stride(Context *context, const Parcel *parcel, Fact fact)
{
    enum { MOST_PACKED = 1 << 24 };
    if (parcel->form != AS_VIEW || parcel->type->kind != TYPE_TENSOR || fact.kind != FACT_ARRAY ||
        has_unit_stride(fact.array) || array_count(fact.array) > MOST_PACKED)
        return fact;
    return fact_array(array_clone(context, fact.array));
}

Array *view_in_cells(Context *context, const Type *element, size_t rank, const CCell *cells)
{
    const int64_t *numbers = (const int64_t *)cells;
    Array model = {.storage = (Storage *)object_in_cell(cells[STORAGE]),
                   .element = element,
                   .origin = numbers[ORIGIN],
                   .offset = numbers[OFFSET]};
    return array_view(context, &model, (Integers){numbers + FIRST_EXTENT, rank},
                      numbers + FIRST_EXTENT + rank);
}

static Fact unpack_lanes(Context *context, const Parcel *parcel, const CCell *cells)
{
    const Type *type = parcel->type;
    Array *array = array_new_dirty(context, type->element, type_extents(type));
    memcpy(array_data(array), cells, lanes_size(type));
    for (int64_t n = 0; parcel->poison && n < array_count(array); n++)
        if (parcel->poison[n * type->element->size])
            array_set(context, array, n, POISON);
    return fact_array(array);
}

static Fact unpack_members(Context *context, const Parcel *parcel, const CCell *cells)
{
    size_t member_count = (size_t)parcel->type->member_count;
    Fact *members = SCRATCH_ROOM(context, Fact, member_count);
    uint32_t count = 0;
    for (size_t i = 0; i < member_count; i++) {
        Parcel member = next_parcel(type_member(parcel->type, i), &count);
        member.poison = parcel->poison ? parcel->poison + member.first_cell * sizeof(CCell) : NULL;
        members[i] = unpack_fact(context, &member, cells);
    }
    return fact_tuple(context, member_count, members);
}

Fact unpack_fact(Context *context, const Parcel *parcel, const CCell *cells)
{
    const Type *type = parcel->type;
    cells += parcel->first_cell;
    switch (parcel->form) {
    case AS_WORD:
        return parcel->poison && *parcel->poison ? POISON : fact_word(word_load(cells, type->size));
    case AS_LANES:
        return unpack_lanes(context, parcel, cells);
    case AS_MEMBERS:
        return unpack_members(context, parcel, cells);
    case AS_VIEW:
        return fact_array(view_in_cells(context, type->element, (size_t)type->rank, cells));
    default:
        return (Fact){object_in_cell(*cells)->kind, .word = *cells};
    }
}
