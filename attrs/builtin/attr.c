#include "attrs/builtin/attr.h"

#include <stdlib.h>

Attr *attr_new(Context *context, AttrKind kind, const Type *type)
{
    Attr *attr = NEW(&context->arena, Attr);
    attr->kind = kind;
    attr->weight = 1;
    attr->type = type;
    return attr;
}

enum { RECENT_BITS = 9 };

/* A direct-mapped cache of small attributes, since the same few recur. */
static const Attr **recent_attr(Context *context, uint64_t hash)
{
    if (!context->recent_attrs)
        context->recent_attrs = NEW_ARRAY(&context->arena, const Attr *, 1 << RECENT_BITS);
    return &context->recent_attrs[hash >> (64 - RECENT_BITS)];
}

/* An attribute that has no value, or a value of one word. */
static const Attr *plain_attr(Context *context, AttrKind kind, const Type *type, Fact value)
{
    const Attr **recent =
        recent_attr(context, mix_word(mix_word(kind, (uintptr_t)type), value.word));
    if (*recent && (*recent)->kind == kind && (*recent)->type == type &&
        (*recent)->value.word == value.word)
        return *recent;
    Attr *attr = attr_new(context, kind, type);
    attr->value = value;
    return *recent = attr;
}

const Attr *attr_unit(Context *context)
{
    return plain_attr(context, ATTR_UNIT, NULL, UNREACHED);
}

void attr_hold(Attr *attr, Fact value)
{
    attr->value = value;
    if (fact_has_object(value))
        object_make_permanent(value.object);
    if (value.kind == FACT_ARRAY)
        object_make_permanent(&value.array->storage->object);
}

/* MLIR has no literal of a quantized type, so an op that gives one holds the stored integers. */
static const Attr *stored_constant(Context *context, const Type *type, const Array *array)
{
    Array *stored = array_view(context, array, array_extents(array), array->strides);
    stored->element = type_integer(context, type->element->width);
    return attr_constant(context, type_with_element(context, type, stored->element),
                         fact_array(stored));
}

const Attr *attr_constant(Context *context, const Type *type, Fact value)
{
    if (value.kind == FACT_ARRAY && type->element && type->element->quantization)
        return stored_constant(context, type, value.array);
    AttrKind scalar_kind = type->kind == TYPE_FLOAT ? ATTR_FLOAT : ATTR_INTEGER;
    if (value.kind == FACT_WORD && !type_is_shaped(type))
        return plain_attr(context, scalar_kind, type, value);
    Attr *attr = attr_new(context, type_is_shaped(type) ? ATTR_DENSE : scalar_kind, type);
    attr_hold(attr, value);
    return attr;
}

const Attr *attr_integer(Context *context, const Type *type, int64_t value)
{
    return attr_constant(context, type, number_from_integer(context, type, value));
}

const Attr *attr_bool(Context *context, bool value)
{
    return attr_integer(context, type_bool(context), value);
}

static const Attr *attr_with_text(Context *context, AttrKind kind, String text)
{
    Attr *attr = attr_new(context, kind, NULL);
    attr->text = text;
    return attr;
}

const Attr *attr_string(Context *context, String text)
{
    return attr_with_text(context, ATTR_STRING, text);
}

const Attr *attr_symbol(Context *context, String name)
{
    return attr_with_text(context, ATTR_SYMBOL, name);
}

const Attr *attr_type(Context *context, const Type *type)
{
    return plain_attr(context, ATTR_TYPE, type, UNREACHED);
}

const Attr *attr_map(Context *context, const AffineMap *map)
{
    Attr *attr = attr_new(context, map->is_equality ? ATTR_SET : ATTR_MAP, NULL);
    attr->map = map;
    return attr;
}

const Attr *attr_enum(Context *context, const Enum *enumeration, uint64_t choice)
{
    const Attr **recent =
        recent_attr(context, mix_word(mix_word(0, (uintptr_t)enumeration), choice));
    if (*recent && (*recent)->kind == ATTR_ENUM && (*recent)->enumeration == enumeration &&
        (*recent)->choice == choice)
        return *recent;
    Attr *attr = attr_new(context, ATTR_ENUM, NULL);
    attr->enumeration = enumeration;
    attr->choice = choice;
    return *recent = attr;
}

const Attr *attr_location(Context *context, const Location *location)
{
    Attr *attr = attr_new(context, ATTR_LOCATION, NULL);
    attr->location = location;
    return attr;
}

/* Aliases can nest and multiply without the reader recursing, so both are bounded here. */
static void add_child(Context *context, Attr *attr, const Attr *part)
{
    attr->weight += part->weight;
    if (attr->weight > MAX_EXPANSION)
        fail(context, STATUS_LIMIT, NOWHERE, "an attribute expands past the limit of %d parts",
             MAX_EXPANSION);
    bool is_container = part->kind == ATTR_LIST || part->kind == ATTR_DICTIONARY;
    attr->depth = larger(attr->depth, is_container ? part->depth + 1 : 1);
    if (attr->depth > MAX_NESTING)
        fail(context, STATUS_LIMIT, NOWHERE, "an attribute is deeper than the limit of %d",
             MAX_NESTING);
}

const Attr *attr_list(Context *context, const Attr *const *items, size_t count)
{
    Attr *attr = attr_new(context, ATTR_LIST, NULL);
    attr->count = count;
    attr->items = COPY_ARRAY(&context->arena, items, count);
    bool are_integers = true;
    for (size_t i = 0; i < count; i++) {
        add_child(context, attr, items[i]);
        are_integers &= items[i]->kind == ATTR_INTEGER || items[i]->kind == ATTR_ENUM;
    }
    if (are_integers) {
        int64_t *integers = NEW_ARRAY(&context->arena, int64_t, count);
        for (size_t i = 0; i < count; i++)
            integers[i] = attr_number(items[i]);
        attr->integers = (Integers){integers, count};
    }
    return attr;
}

static int compare_names(const void *left, const void *right)
{
    String a = ((const NamedAttr *)left)->name;
    String b = ((const NamedAttr *)right)->name;
    int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

const Attr *attr_dictionary(Context *context, const NamedAttr *entries, size_t count)
{
    NamedAttr *sorted = COPY_ARRAY(&context->arena, entries, count);
    qsort(sorted, count, sizeof(NamedAttr), compare_names);
    Attr *attr = attr_new(context, ATTR_DICTIONARY, NULL);
    attr->count = count;
    attr->entries = sorted;
    for (size_t i = 0; i < count; i++)
        add_child(context, attr, entries[i].value);
    return attr;
}

static Attr *attr_with_integers(Context *context, AttrKind kind, const Type *type, Integers values)
{
    Attr *attr = attr_new(context, kind, type);
    attr->integers =
        (Integers){COPY_ARRAY(&context->arena, values.items, values.count), values.count};
    return attr;
}

const Attr *attr_dense_array(Context *context, const Type *element, Integers values)
{
    uint64_t hash = mix_word(values.count, (uintptr_t)element);
    for (size_t i = 0; i < values.count; i++)
        hash = mix_word(hash, (uint64_t)values.items[i]);
    const Attr **recent = recent_attr(context, hash);
    if (!*recent || (*recent)->kind != ATTR_DENSE_ARRAY || (*recent)->type != element ||
        !integers_equal((*recent)->integers, values))
        *recent = attr_with_integers(context, ATTR_DENSE_ARRAY, element, values);
    return *recent;
}

const Attr *attr_integer_list(Context *context, Integers values)
{
    const Attr **items = SCRATCH(context, const Attr *, values.count);
    for (size_t i = 0; i < values.count; i++)
        items[i] = attr_integer(context, type_integer(context, 64), values.items[i]);
    return attr_list(context, items, values.count);
}

const Attr *attr_strided(Context *context, Integers strides, int64_t offset)
{
    Attr *attr = attr_with_integers(context, ATTR_STRIDED, NULL, strides);
    attr->offset = offset;
    return attr;
}

static bool parts_equal(const Attr *a, const Attr *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        bool is_equal = a->kind == ATTR_LIST
                            ? attr_equal(a->items[i], b->items[i])
                            : string_equal(a->entries[i].name, b->entries[i].name) &&
                                  attr_equal(a->entries[i].value, b->entries[i].value);
        if (!is_equal)
            return false;
    }
    return true;
}

bool attr_equal(const Attr *a, const Attr *b)
{
    if (a == b)
        return true;
    if (!a || !b || a->kind != b->kind || a->type != b->type)
        return false;
    switch (a->kind) {
    case ATTR_LIST:
    case ATTR_DICTIONARY:
        return parts_equal(a, b);
    case ATTR_DENSE_ARRAY:
    case ATTR_STRIDED:
        return integers_equal(a->integers, b->integers) && a->offset == b->offset;
    case ATTR_MAP:
    case ATTR_SET:
        return affine_maps_equal(a->map, b->map);
    case ATTR_ENUM:
        return a->enumeration == b->enumeration && a->choice == b->choice;
    case ATTR_LOCATION:
        return a->location == b->location;
    default:
        return (attr_is_deferred(a) || fact_equal(a->value, b->value)) &&
               string_equal(a->text, b->text) && attr_equal(a->nested, b->nested);
    }
}

const Attr *attr_entry(const Attr *dictionary, String name)
{
    for (size_t i = 0; dictionary && i < dictionary->count; i++)
        if (string_equal(dictionary->entries[i].name, name))
            return dictionary->entries[i].value;
    return NULL;
}

int64_t attr_number(const Attr *attr)
{
    if (!attr)
        return 0;
    if (attr->kind == ATTR_ENUM)
        return (int64_t)attr->choice;
    if (attr->value.kind == FACT_WORD &&
        (attr->type->width == 1 || attr->type->signedness == UNSIGNED))
        return (int64_t)attr->value.word;
    int64_t value = 0;
    number_to_integer(attr->type, attr->value, &value);
    return value;
}

/* Empty past the last one. */
static String nth_keyword(const Enum *enumeration, uint64_t n)
{
    const char *at = enumeration->keywords;
    for (; n > 0 && *at; at++)
        n -= *at == ' ';
    return word_at_start(at);
}

static uint64_t all_flags(const Enum *enumeration)
{
    unsigned count = 0;
    while (nth_keyword(enumeration, count).length > 0)
        count++;
    return word_mask(count);
}

bool enum_find(const Enum *enumeration, String keyword, uint64_t *choice)
{
    const char *at = enumeration->keywords;
    for (uint64_t i = 0; *at && keyword.length > 0; i++) {
        String candidate = word_at_start(at);
        *choice = enumeration->is_flags ? 1ULL << i : i;
        if (string_equal(candidate, keyword))
            return true;
        at += candidate.length + (at[candidate.length] == ' ');
    }
    bool is_all = enumeration->all && string_is(keyword, enumeration->all);
    *choice = is_all ? all_flags(enumeration) : 0;
    return is_all || (enumeration->is_flags && string_is(keyword, "none"));
}

bool enum_has(const Enum *enumeration, uint64_t choice)
{
    if (enumeration->is_flags)
        return choice <= all_flags(enumeration);
    return nth_keyword(enumeration, choice).length > 0;
}

void put_enum(Text *text, const Enum *enumeration, uint64_t choice)
{
    if (!enumeration->is_flags) {
        put_string(text, nth_keyword(enumeration, choice));
    } else if (choice == 0) {
        put(text, "none");
    } else if (enumeration->all && choice == all_flags(enumeration)) {
        put(text, enumeration->all);
    } else {
        for (size_t printed = 0; choice; choice &= choice - 1) {
            put_separator(text, printed++);
            put_string(text, nth_keyword(enumeration, (uint64_t)__builtin_ctzll(choice)));
        }
    }
}
