#include "attrs/builtin/type.h"

#include "attrs/builtin/attr.h"
#include "attrs/support/thread_pool.h"

void put_types(Text *text, Types types)
{
    for (size_t i = 0; i < types.count; i++) {
        put_separator(text, i);
        put_type(text, types.items[i]);
    }
}

static void put_enclosed_types(Text *text, const char *open, Types types, const char *close)
{
    put(text, open);
    put_types(text, types);
    put(text, close);
}

void put_result_types(Text *text, Types types)
{
    if (types.count == 1 && types.items[0]->kind != TYPE_FUNCTION)
        put_type(text, types.items[0]);
    else
        put_enclosed_types(text, "(", types, ")");
}

static void spell_shaped(Text *text, const char *opening, const Type *type)
{
    put(text, opening);
    if (type->rank == UNRANKED)
        put(text, "*x");
    for (int axis = 0; axis < type->rank; axis++) {
        bool is_scalable = type_is_scalable_at(type, (size_t)axis);
        if (is_scalable)
            put_char(text, '[');
        put_size(text, type->extents[axis]);
        put(text, is_scalable ? "]x" : "x");
    }
    put_type(text, type->element);
    const Attr *trailing[] = {type->encoding, type->layout, type->space};
    for (size_t i = 0; i < COUNT_OF(trailing); i++) {
        if (trailing[i]) {
            put(text, ", ");
            put_attr_eliding(text, trailing[i]);
        }
    }
    put_char(text, '>');
}

static void spell(Text *text, const Type *type)
{
    static const char *const words[] = {
        [TYPE_INDEX] = "index",
        [TYPE_COMPLEX] = "complex<",
        [TYPE_VECTOR] = "vector<",
        [TYPE_TENSOR] = "tensor<",
        [TYPE_MEMREF] = "memref<",
        [TYPE_NONE] = "none",
        [TYPE_SHAPE] = "!shape.shape",
        [TYPE_SIZE] = "!shape.size",
        [TYPE_WITNESS] = "!shape.witness",
        [TYPE_VALUE_SHAPE] = "!shape.value_shape",
    };
    static const char *const prefixes[] = {[SIGNLESS] = "i", [SIGNED] = "si", [UNSIGNED] = "ui"};

    if (type->kind == TYPE_SHAPE && type->element) {
        put_format(text, "!tosa.shape<%u>", type->width);
    } else if (type->element) {
        spell_shaped(text, words[type->kind], type);
    } else if (type->kind == TYPE_INTEGER) {
        put(text, prefixes[type->signedness]);
        put_unsigned(text, type->width);
    } else if (type->kind == TYPE_FLOAT) {
        put(text, type->format->name);
    } else if (type->kind == TYPE_FUNCTION) {
        put_enclosed_types(text, "(", type->inputs, ") -> ");
        put_result_types(text, type->results);
    } else if (type->kind == TYPE_TUPLE) {
        put_enclosed_types(text, "tuple<", type->inputs, ">");
    } else {
        put_string(text, type->kind == TYPE_OPAQUE ? type->text : string_of(words[type->kind]));
    }
}

static uint32_t bytes_for_bits(uint32_t width)
{
    if (width > 32)
        return (width + 63) / 64 * 8;
    if (width > 16)
        return 4;
    return width > 8 ? 2 : 1;
}

static uint32_t storage_size(const Type *type)
{
    switch (type->kind) {
    case TYPE_INTEGER:
    case TYPE_INDEX:
    case TYPE_FLOAT:
    case TYPE_SIZE:
    case TYPE_WITNESS:
        return bytes_for_bits(type->width);
    case TYPE_OPAQUE:
        return type->quantization || type_is_address(type) ? bytes_for_bits(type->width) : 0;
    case TYPE_COMPLEX:
        return 2 * type->element->size;
    case TYPE_VECTOR: {
        int64_t size = size_multiply(type_element_count(type), type->element->size);
        return type->scalable || size < 0 || size > INT32_MAX ? 0 : (uint32_t)size;
    }
    default:
        return 0;
    }
}

static Types copy_types(Arena *arena, Types types)
{
    return (Types){COPY_ARRAY(arena, types.items, types.count), types.count};
}

static const Type *new_type(Context *context, const Type *description, String text)
{
    if (text.length > MAX_EXPANSION)
        fail(context, STATUS_LIMIT, NOWHERE, "a type is longer than the limit of %d bytes",
             MAX_EXPANSION);
    Arena *arena = &context->arena;
    Type *type = arena_copy(arena, description, sizeof(Type));
    type->text = arena_string(arena, text);
    type->extents = COPY_ARRAY(arena, type->extents, type_extents(type).count);
    type->inputs = copy_types(arena, type->inputs);
    type->results = copy_types(arena, type->results);
    if (type->kind == TYPE_FLOAT)
        type->width = float_width(type->format);
    type->size = storage_size(type);
    type->is_word = type->kind == TYPE_FUNCTION ||
                    (type->kind != TYPE_VECTOR && type->size > 0 && type->size <= sizeof(uint64_t));
    return type;
}

typedef struct Interning {
    Context *context;
    const Type *description;
    String text;
    const Type *type;
} Interning;

static void remember(Context *context, Table *types, const Type *type)
{
    table_insert(&context->arena, types, type->text)->value = (void *)type;
}

static void find_or_add(void *data)
{
    Interning *interning = data;
    Context *context = interning->context;
    interning->type = type_spelled(context->parent, interning->text);
    if (!interning->type)
        interning->type = new_type(context, interning->description, interning->text);
    const Type *type = interning->type;
    if (type_is_address(type) || (type->kind == TYPE_MEMREF && type->element->kind == TYPE_MEMREF))
        context->parent->may_store_buffers = true;
    remember(context, &context->parent->types, interning->type);
    remember(context, &context->types, interning->type);
}

const Type *type_spelled(const Context *context, String text)
{
    return table_find(&context->types, text);
}

const Type *type_intern(Context *context, const Type *description)
{
    if (description->rank > MAX_RANK)
        fail(context, STATUS_LIMIT, NOWHERE, "a rank is above the limit of %d", MAX_RANK);
    Temporaries mark = temporaries_mark(context);
    Text text = text_in(&context->scratch);
    spell(&text, description);
    Interning interning = {context, description, text_string(&text)};
    Type plain;
    if (UNLIKELY(description->representation)) {
        /* A changed copy of a defined type is no longer that type. */
        plain = *description;
        plain.representation = NULL;
        if (string_equal(interning.text, description->representation->text))
            interning.text = description->text;
        else
            interning.description = &plain;
    }
    interning.type = type_spelled(context, interning.text);
    if (!interning.type)
        with_parent_lock(context, find_or_add, &interning);
    temporaries_drop(context, mark);
    return interning.type;
}

void types_initialize(Context *context)
{
    context->index_type =
        type_intern(context, &(Type){.kind = TYPE_INDEX, .width = context->index_bits});
    type_integer(context, 1);
}

const Type *type_integer(Context *context, unsigned width)
{
    bool is_cached = width < COUNT_OF(context->word_types);
    if (is_cached && context->word_types[width])
        return context->word_types[width];
    const Type *type = type_intern(context, &(Type){.kind = TYPE_INTEGER, .width = width});
    if (is_cached)
        context->word_types[width] = type;
    return type;
}

const Type *type_float(Context *context, const char *name)
{
    const FloatFormat *format = float_format_named(string_of(name));
    return type_intern(context, &(Type){.kind = TYPE_FLOAT, .format = format});
}

const Type *type_simple(Context *context, TypeKind kind)
{
    Type description = {.kind = kind};
    if (kind == TYPE_SIZE)
        description.width = type_index(context)->width;
    if (kind == TYPE_WITNESS)
        description.width = 1;
    return type_intern(context, &description);
}

const Type *type_unknown(Context *context)
{
    String text = string_of("?");
    return type_spelled(context, text) ?: type_intern(context, &(Type){TYPE_OPAQUE, .text = text});
}

const Type *type_shaped(Context *context, TypeKind kind, Integers extents, const Type *element)
{
    return type_with_extents(context, &(Type){.kind = kind, .element = element}, extents);
}

const Type *type_function(Context *context, Types inputs, Types results)
{
    return type_intern(context,
                       &(Type){.kind = TYPE_FUNCTION, .inputs = inputs, .results = results});
}

const Type *type_with_element(Context *context, const Type *type, const Type *element)
{
    if (!type_is_shaped(type))
        return element;
    Type description = *type;
    description.element = element;
    return type_intern(context, &description);
}

const Type *type_with_extents(Context *context, const Type *type, Integers extents)
{
    Type description = *type;
    description.rank = (int)extents.count;
    description.extents = extents.items;
    description.encoding = encoding_for_extents(context, type, extents);
    return type_intern(context, &description);
}
