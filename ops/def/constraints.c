#include "ops/def/constraints.h"

enum {
    BARE = 1 << 0,
    VECTOR = 1 << 1,
    RANKED_TENSOR = 1 << 2,
    UNRANKED_TENSOR = 1 << 3,
    RANKED_MEMREF = 1 << 4,
    UNRANKED_MEMREF = 1 << 5,
    TENSOR = RANKED_TENSOR | UNRANKED_TENSOR,
    MEMREF = RANKED_MEMREF | UNRANKED_MEMREF,
};

enum {
    I1 = 1 << 0,
    I8 = 1 << 1,
    I32 = 1 << 2,
    I64 = 1 << 3,
    OTHER_SIGNLESS = 1 << 4,
    WITH_SIGN = 1 << 5,
    INDEX = 1 << 6,
    FLOAT = 1 << 7,
    COMPLEX = 1 << 8,
    SHAPE = 1 << 9,
    SIZE = 1 << 10,
    WITNESS = 1 << 11,
    VALUE_SHAPE = 1 << 12,
    FUNCTION = 1 << 13,
    ADDRESS = 1 << 14,
    OTHER = 1 << 15,
    ANY_SIGNLESS = I1 | I8 | I32 | I64 | OTHER_SIGNLESS,
    ANY_CLASS = (1 << 16) - 1,
};

static const struct {
    const char *word;
    TypeTerm term;
} containers[] = {
    {"any", {.containers = BARE | VECTOR | TENSOR | MEMREF}},
    {"like", {.containers = BARE | VECTOR | TENSOR}},
    {"shaped", {.containers = VECTOR | TENSOR | MEMREF}},
    {"vector", {.containers = VECTOR}},
    {"tensor", {.containers = TENSOR}},
    {"memref", {.containers = MEMREF}},
    {"ranked_tensor", {.containers = RANKED_TENSOR}},
    {"ranked_memref", {.containers = RANKED_MEMREF}},
    {"vector1", {.containers = VECTOR, .is_one_dimensional = true}},
    {"tensor1", {.containers = RANKED_TENSOR, .is_one_dimensional = true}},
    {"memref1", {.containers = RANKED_MEMREF, .is_one_dimensional = true}},
};

static const struct {
    const char *word;
    uint16_t classes;
} classes[] = {
    {"i1", I1},
    {"i8", I8},
    {"i32", I32},
    {"i64", I64},
    {"signless", ANY_SIGNLESS},
    {"integer", ANY_SIGNLESS | WITH_SIGN},
    {"index", INDEX},
    {"float", FLOAT},
    {"complex", COMPLEX},
    {"shape", SHAPE},
    {"size", SIZE},
    {"witness", WITNESS},
    {"value_shape", VALUE_SHAPE},
    {"function", FUNCTION},
    {"address", ADDRESS},
};

static uint16_t integer_class(const Type *type)
{
    if (type->signedness != SIGNLESS)
        return WITH_SIGN;
    switch (type->width) {
    case 1:
        return I1;
    case 8:
        return I8;
    case 32:
        return I32;
    case 64:
        return I64;
    default:
        return OTHER_SIGNLESS;
    }
}

static uint16_t class_of(const Type *type)
{
    static const uint16_t by_kind[TYPE_OPAQUE + 1] = {
        [TYPE_INDEX] = INDEX,       [TYPE_FLOAT] = FLOAT,
        [TYPE_COMPLEX] = COMPLEX,   [TYPE_SHAPE] = SHAPE,
        [TYPE_SIZE] = SIZE,         [TYPE_WITNESS] = WITNESS,
        [TYPE_FUNCTION] = FUNCTION, [TYPE_VALUE_SHAPE] = VALUE_SHAPE,
    };
    if (type->kind == TYPE_INTEGER)
        return integer_class(type);
    if (type->kind == TYPE_SHAPE && type->element)
        return OTHER;
    if (type_is_address(type))
        return ADDRESS;
    return by_kind[type->kind] ? by_kind[type->kind] : OTHER;
}

static uint16_t container_of(const Type *type)
{
    if (type->kind == TYPE_TENSOR)
        return type->rank == UNRANKED ? UNRANKED_TENSOR : RANKED_TENSOR;
    if (type->kind == TYPE_MEMREF)
        return type->rank == UNRANKED ? UNRANKED_MEMREF : RANKED_MEMREF;
    return type->kind == TYPE_VECTOR ? VECTOR : BARE;
}

bool type_meets(const Type *type, const TypeConstraint *constraint)
{
    uint16_t container = container_of(type);
    uint16_t class = class_of(type_scalar(type));
    for (size_t i = 0; i < constraint->term_count; i++) {
        TypeTerm term = constraint->terms[i];
        if (term.containers & container && term.classes & class &&
            (!term.is_one_dimensional || type->rank == 1))
            return true;
    }
    return false;
}

static String read_word(const char **cursor)
{
    const char *start = *cursor;
    while (continues_identifier(**cursor))
        ++*cursor;
    return string_between(start, *cursor);
}

static uint16_t classes_named(String word)
{
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (string_is(word, classes[i].word))
            return classes[i].classes;
    return 0;
}

static TypeTerm read_term(const char **cursor)
{
    String word = read_word(cursor);
    for (size_t i = 0; i < COUNT_OF(containers); i++) {
        if (!string_is(word, containers[i].word))
            continue;
        TypeTerm term = containers[i].term;
        if (**cursor != '<')
            term.classes = ANY_CLASS;
        else
            while (*(*cursor)++ != '>')
                term.classes |= classes_named(read_word(cursor));
        return term;
    }
    return (TypeTerm){.containers = BARE, .classes = classes_named(word)};
}

static const Type *only_type(Context *context, uint16_t class)
{
    switch (class) {
    case I1:
        return type_bool(context);
    case I8:
        return type_integer(context, 8);
    case I32:
        return type_integer(context, 32);
    case I64:
        return type_integer(context, 64);
    case INDEX:
        return type_index(context);
    case SHAPE:
        return type_simple(context, TYPE_SHAPE);
    case SIZE:
        return type_simple(context, TYPE_SIZE);
    case WITNESS:
        return type_simple(context, TYPE_WITNESS);
    case VALUE_SHAPE:
        return type_simple(context, TYPE_VALUE_SHAPE);
    default:
        return NULL;
    }
}

bool type_constraint_compile(Context *context, String text, TypeConstraint *constraint)
{
    for (const char *at = text.bytes; at < text.bytes + text.length; at++) {
        TypeTerm term = read_term(&at);
        if (term.classes == 0 || constraint->term_count == COUNT_OF(constraint->terms))
            return false;
        constraint->terms[constraint->term_count++] = term;
    }
    if (constraint->term_count == 1 && constraint->terms[0].containers == BARE)
        constraint->only = only_type(context, constraint->terms[0].classes);
    return constraint->term_count > 0;
}

#define KIND(name) (1U << ATTR_##name)

static const AttrConstraint attr_constraints[] = {
    {"any", .kinds = UINT32_MAX},
    {"unit", KIND(UNIT), .syntax = WRITTEN_AS_NOTHING},
    {"bool", KIND(INTEGER), WRITTEN_AS_NUMBER, .type = "i1"},
    {"i32", KIND(INTEGER), WRITTEN_AS_NUMBER, .type = "i32"},
    {"i64", KIND(INTEGER), WRITTEN_AS_NUMBER, .type = "i64"},
    {"index", KIND(INTEGER), WRITTEN_AS_NUMBER, .type = "index"},
    {"f64", KIND(FLOAT), WRITTEN_AS_NUMBER, .type = "f64"},
    {"integer", .kinds = KIND(INTEGER)},
    {"float", .kinds = KIND(FLOAT)},
    {"string", KIND(STRING), .syntax = WRITTEN_AS_STRING},
    {"symbol_name", KIND(STRING), .syntax = WRITTEN_AS_SYMBOL},
    {"symbol", .kinds = KIND(SYMBOL)},
    {"type", .kinds = KIND(TYPE)},
    {"map", .kinds = KIND(MAP)},
    {"set", .kinds = KIND(SET)},
    {"dictionary", .kinds = KIND(DICTIONARY)},
    {"dense", .kinds = KIND(DENSE)},
    {"list", .kinds = KIND(LIST)},
    {"bool_list", KIND(LIST), .item = "bool"},
    {"i64_list", KIND(LIST), .item = "i64"},
    {"i64_list_list", KIND(LIST), .item = "i64_list"},
    {"map_list", KIND(LIST), .item = "map"},
    {"dictionary_list", KIND(LIST), .item = "dictionary"},
    {"bool_array", KIND(DENSE_ARRAY), WRITTEN_AS_LIST, .type = "i1"},
    {"i32_array", KIND(DENSE_ARRAY), WRITTEN_AS_LIST, .type = "i32"},
    {"i64_array", KIND(DENSE_ARRAY), WRITTEN_AS_LIST, .type = "i64"},
};

const AttrConstraint *attr_constraint_named(String name)
{
    for (size_t i = 0; i < COUNT_OF(attr_constraints); i++)
        if (string_is(name, attr_constraints[i].name))
            return &attr_constraints[i];
    return NULL;
}

bool attr_meets(const Attr *attr, const AttrConstraint *constraint)
{
    if (!(constraint->kinds >> attr->kind & 1))
        return false;
    if (constraint->type)
        return string_is(attr->type->text, constraint->type);
    if (!constraint->item)
        return true;
    const AttrConstraint *item = attr_constraint_named(string_of(constraint->item));
    for (size_t i = 0; i < attr->count; i++)
        if (!attr_meets(attr->items[i], item))
            return false;
    return true;
}

/* Reads the keywords of `#dialect.name<a, b>`, which the reader has kept as text. */
static bool read_enum_text(String text, const Enum *enumeration, uint64_t *choice)
{
    size_t length = strlen(enumeration->prefix);
    if (text.length <= length || memcmp(text.bytes, enumeration->prefix, length) != 0 ||
        continues_identifier(text.bytes[length]))
        return false;
    size_t count = 0;
    for (const char *at = text.bytes + length; at < text.bytes + text.length; at++) {
        String keyword = read_word(&at);
        uint64_t bits = 0;
        if (keyword.length > 0 && !enum_find(enumeration, keyword, &bits))
            return false;
        count += keyword.length > 0;
        *choice |= bits;
    }
    return count == 1 || (count > 1 && enumeration->is_flags);
}

const Attr *attr_as_enum(Context *context, const Attr *attr, const Enum *enumeration)
{
    if (attr->kind == ATTR_ENUM)
        return attr->enumeration == enumeration ? attr : NULL;
    uint64_t choice = 0;
    if (enumeration->prefix) {
        if (attr->kind != ATTR_OPAQUE || !read_enum_text(attr->text, enumeration, &choice))
            return NULL;
    } else {
        if (attr->kind != ATTR_INTEGER || !type_is_signless(attr->type, enumeration->width))
            return NULL;
        choice = attr->value.word;
    }
    return enum_has(enumeration, choice) ? attr_enum(context, enumeration, choice) : NULL;
}
