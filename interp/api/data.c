#include "interp/api/data.h"

#include "ops/syntax/parser.h"

/* NULL if values of the type are not made of numbers. */
static const Type *element_of(const Context *context, const Type *type)
{
    if (type->kind == TYPE_SHAPE)
        return type_index(context);
    const Type *element = type_scalar(type);
    return element->size > 0 ? element : NULL;
}

static const bool *find_poison(Context *context, const Array *array)
{
    if (!array_has_poison(array))
        return NULL;
    bool *is_poison = SCRATCH(context, bool, array_count(array));
    const uint8_t *defined = array->storage->defined + array_byte(array, array->offset);
    for (int64_t i = 0; i < array_count(array); i++, defined += array->element->size)
        is_poison[i] = memchr(defined, 0, array->element->size) != NULL;
    return is_poison;
}

static const Array *array_of_fact(Context *context, const Type *type, Fact fact)
{
    if (!element_of(context, type))
        return NULL;
    if (fact.kind == FACT_ARRAY)
        return array_is_backed(fact.array) ? array_pack(context, fact.array) : NULL;
    if (element_of(context, type) != type || !(fact_is_number(fact) || fact.kind == FACT_POISON))
        return NULL;
    return array_splat(context, type, (Integers){0}, fact);
}

static pleat_data data_of_array(Context *context, const Array *packed)
{
    size_t size = (size_t)array_count(packed) * packed->element->size;
    return (pleat_data){.elements = size > 0 ? array_data(packed) : "",
                        .size = size,
                        .rank = packed->rank,
                        .extents = packed->extents,
                        .is_poison = size > 0 ? find_poison(context, packed) : NULL};
}

pleat_data data_of_fact(Context *context, const Type *type, Fact fact)
{
    const Array *array = array_of_fact(context, type, fact);
    return array ? data_of_array(context, array) : (pleat_data){0};
}

static pleat_data with_shape_in(Arena *arena, pleat_data data)
{
    int64_t count = extents_product((Integers){data.extents, data.rank});
    data.extents = COPY_ARRAY(arena, data.extents, data.rank);
    if (data.is_poison)
        data.is_poison = COPY_ARRAY(arena, data.is_poison, count);
    return data;
}

pleat_data data_copy(Arena *arena, pleat_data data)
{
    if (!data.elements)
        return data;
    data.elements = arena_copy(arena, data.elements, data.size);
    return with_shape_in(arena, data);
}

static bool is_shared(Fact fact)
{
    return fact.kind == FACT_ARRAY &&
           (fact.array->object.references > 1 || fact.array->storage->object.references > 1);
}

pleat_data data_in_block(Arena *arena, const Type *type, Fact fact)
{
    Context *context = arena->context;
    const Storage *shared = is_shared(fact) ? fact.array->storage : NULL;
    const Array *array = array_of_fact(context, type, fact);
    if (!array)
        return (pleat_data){0};
    pleat_data data = with_shape_in(arena, data_of_array(context, array));
    bool may_move = array->storage != shared && array->storage->size == data.size;
    void *block = may_move ? storage_give_up_block(context, array->storage) : NULL;
    data.elements =
        block ?: memcpy(block_allocate_dirty(context, data.size), data.elements, data.size);
    return data;
}

static Integers extents_of(Context *context, const Type *type, const pleat_data *data,
                           Position position)
{
    if (!data->extents && data->rank == 0 && type_is_static(type))
        return type_extents(type);
    if (data->rank > MAX_RANK || (data->rank > 0 && !data->extents))
        fail(context, STATUS_USAGE, position, "data needs its extents, and at most %d", MAX_RANK);
    for (size_t axis = 0; axis < data->rank; axis++)
        if (data->extents[axis] < 0)
            fail(context, STATUS_USAGE, position, "data cannot have a negative extent");
    return (Integers){data->extents, data->rank};
}

static const Type *number_in(const Type *element)
{
    while (element->element)
        element = element->element;
    return element;
}

static bool has_spare_bits(const Type *number)
{
    return number->width / 8 < number->size;
}

/* C extends the sign of a narrow integer through its bytes, and leaves padding in a long double. */
static void clear_spare_bits(const Type *number, uint8_t *bytes, size_t size)
{
    size_t whole = number->width / 8;
    for (size_t at = 0; has_spare_bits(number) && at < size; at += number->size) {
        bytes[at + whole] &= (uint8_t)word_mask(number->width % 8);
        memset(bytes + at + whole + 1, 0, number->size - whole - 1);
    }
}

static Integers checked_extents(Context *context, const Type *type, const pleat_data *data,
                                Position position)
{
    const Type *element = element_of(context, type);
    if (!element)
        fail(context, STATUS_USAGE, position, "data cannot stand for '%s'", type_text(type));
    Integers extents = extents_of(context, type, data, position);
    int64_t size = size_multiply(extents_product(extents), element->size);
    if (size < 0 || (size_t)size != data->size || (size > 0 && !data->elements))
        fail(context, STATUS_USAGE, position,
             "data of %zu bytes does not fill extents %s of '%s', whose elements have %u each",
             data->elements ? data->size : 0, integers_text(context, extents), type_text(type),
             element->size);
    return extents;
}

Array *array_of_data(Context *context, const Type *type, const pleat_data *data, Position position)
{
    Integers extents = checked_extents(context, type, data, position);
    Array *array = array_new_dirty(context, element_of(context, type), extents);
    if (data->size > 0)
        clear_spare_bits(number_in(array->element),
                         memcpy(array_data(array), data->elements, data->size), data->size);
    for (int64_t i = 0; data->is_poison && i < array_count(array); i++)
        if (data->is_poison[i])
            array_set(context, array, i, POISON);
    return array;
}

Array *array_over_data(Context *context, const Type *type, const pleat_data *data,
                       Position position)
{
    Integers extents = checked_extents(context, type, data, position);
    const Type *element = element_of(context, type);
    bool is_aligned = (uintptr_t)data->elements % (size_t)smaller(element->size, 8) == 0;
    if (data->size == 0 || data->is_poison || !is_aligned || has_spare_bits(number_in(element)))
        return array_of_data(context, type, data, position);
    return array_lent(context, element, extents, (String){data->elements, data->size});
}

static void parse_whole_type(Parser *parser, void *type)
{
    *(const Type **)type = parse_type(parser);
    if (peek(parser) != '\0')
        parse_expected(parser, "the end of the type");
}

const Type *type_of_text(Context *context, const char *text)
{
    const Type *type = type_spelled(context, string_of(text));
    if (type)
        return type;
    String copy = arena_string(&context->arena, string_of(text));
    with_parser(&(Module){.context = context}, source_add(context, "<type>", copy, 1),
                parse_whole_type, &type);
    return type;
}
