/* Attributes. They are immutable and live with the context; compare them with attr_equal. */
#pragma once

#include "attrs/builtin/affine.h"
#include "attrs/builtin/type.h"
#include "attrs/lattice/partial.h"

typedef enum AttrKind {
    ATTR_UNIT,
    ATTR_INTEGER,
    ATTR_FLOAT,
    ATTR_STRING,
    ATTR_TYPE,
    /* `@outer::@inner` */
    ATTR_SYMBOL,
    /* `[a, b]` */
    ATTR_LIST,
    ATTR_DICTIONARY,
    /* `dense<...> : type` */
    ATTR_DENSE,
    /* `array<i64: 1, 2>`, of a type that fits a word. */
    ATTR_DENSE_ARRAY,
    ATTR_MAP,
    ATTR_SET,
    ATTR_STRIDED,
    ATTR_ENUM,
    ATTR_LOCATION,
    /* Elements that are kept as they were written: sparse, strings, a resource, or a large
     * `dense<"0x...">` that is decoded on demand. */
    ATTR_ELEMENTS,
    /* Anything else, kept as text: other dialects' attributes, and distinct ones. */
    ATTR_OPAQUE,
} AttrKind;

/* The keywords of an enumeration, or of a set of flags. */
typedef struct Enum {
    /* What op signatures call it. */
    const char *name;
    /* `#arith.overflow<nsw>` has the prefix "#arith.overflow", and `#index<predicate eq>` has
     * "#index<predicate". Without a prefix it is stored as an integer of `width` bits. */
    const char *prefix;
    unsigned width;
    /* Separated by spaces. Keyword i has the value i or, among flags, bit i. */
    const char *keywords;
    bool is_flags;
    /* For flags: a keyword for all of them together. "none" always stands for none. */
    const char *all;
} Enum;

typedef struct NamedAttr {
    String name;
    const Attr *value;
} NamedAttr;

typedef LIST(NamedAttr) NamedAttrList;
typedef LIST(const Attr *) AttrList;

typedef enum LocationKind {
    LOCATION_UNKNOWN,
    LOCATION_FILE,
    LOCATION_NAME,
    LOCATION_CALL_SITE,
    LOCATION_FUSED,
    /* `#name`, whose definition is its one child. It may be read after its uses. */
    LOCATION_ALIAS,
} LocationKind;

typedef struct Location {
    LocationKind kind;
    /* A file or a name. */
    String text;
    /* Line, column, end line, end column: as many as were written. */
    uint32_t numbers[4];
    uint32_t number_count;
    /* What a fused location carries, or a dialect's own location. */
    const Attr *metadata;
    LIST(const struct Location *) children;
} Location;

struct Attr {
    AttrKind kind;
    /* The number of attributes in its tree, which bounds the expansion of aliases. */
    uint32_t weight;
    /* The type of a typed attribute, the element of a dense array, or the type that is held. */
    const Type *type;
    union {
        struct {
            /* Of an integer, a float or elements. Unknown for elements that cannot be read. */
            Fact value;
            /* Of a string, a symbol's outermost name, or what is kept as written. */
            String text;
        };
        struct {
            /* Of a list or dictionary. A dictionary is sorted by name. */
            size_t count;
            union {
                const Attr *const *items;
                const NamedAttr *entries;
            };
            /* Of a dense array, a list of integers, or strides. */
            Integers integers;
        };
        const AffineMap *map;
        const Location *location;
        struct {
            const Enum *enumeration;
            uint64_t choice;
        };
    };
    union {
        /* Of a strided layout. */
        int64_t offset;
        /* The rest of a nested symbol reference. */
        const Attr *nested;
        /* How deeply a list or dictionary nests. */
        int64_t depth;
    };
};

Attr *attr_new(Context *context, AttrKind kind, const Type *type);
/* Sets the value of a new attribute, a number or an array, and makes that value permanent. */
void attr_hold(Attr *attr, Fact value);
const Attr *attr_unit(Context *context);
const Attr *attr_bool(Context *context, bool value);
const Attr *attr_integer(Context *context, const Type *type, int64_t value);
/* An integer, float or dense attribute, whichever the type calls for. */
const Attr *attr_constant(Context *context, const Type *type, Fact value);
/* These two borrow the text. */
const Attr *attr_string(Context *context, String text);
const Attr *attr_symbol(Context *context, String name);
const Attr *attr_type(Context *context, const Type *type);
/* A set if the map has equality flags. */
const Attr *attr_map(Context *context, const AffineMap *map);
const Attr *attr_enum(Context *context, const Enum *enumeration, uint64_t choice);
const Attr *attr_location(Context *context, const Location *location);
/* The rest copy their lists. */
const Attr *attr_list(Context *context, const Attr *const *items, size_t count);
const Attr *attr_dictionary(Context *context, const NamedAttr *entries, size_t count);
/* `array<iN: ...>` */
const Attr *attr_dense_array(Context *context, const Type *element, Integers values);
/* `[1, 2]`, of i64 integers. */
const Attr *attr_integer_list(Context *context, Integers values);
const Attr *attr_strided(Context *context, Integers strides, int64_t offset);

/* Either may be NULL. */
bool attr_equal(const Attr *a, const Attr *b);
/* NULL if the name, or the dictionary itself, is absent. */
const Attr *attr_entry(const Attr *dictionary, String name);

INLINE const Attr *attr_find(const Attr *dictionary, const char *name)
{
    return attr_entry(dictionary, string_of(name));
}

/* The value of an integer, a bool or an enumeration; 0 for NULL. */
int64_t attr_number(const Attr *attr);

/* The values of a dense array or a list of integers; none for NULL. */
INLINE Integers attr_integers(const Attr *attr)
{
    return attr ? attr->integers : (Integers){0};
}

/* Whether it has a type and a value of that type, as `arith.constant` demands. */
INLINE bool attr_is_typed_value(const Attr *attr)
{
    return attr->kind == ATTR_INTEGER || attr->kind == ATTR_FLOAT || attr->kind == ATTR_DENSE ||
           attr->kind == ATTR_ELEMENTS;
}

/* Whether the elements of a shaped type are numbers, and so have a raw form. */
INLINE bool holds_numbers(const Type *type)
{
    return type->element->size > 0 && type->element->kind != TYPE_VECTOR &&
           !type->element->quantization;
}

#define HEX_OPENING "dense<\"0x"

/* Whether it is decoded on demand. Its elements are then not all the same. */
INLINE bool attr_is_deferred(const Attr *attr)
{
    String text = attr->text;
    return attr->kind == ATTR_ELEMENTS && take_prefix(&text, HEX_OPENING) &&
           holds_numbers(attr->type);
}

/* The value or bits of one keyword. False if there is no such keyword. */
bool enum_find(const Enum *enumeration, String keyword, uint64_t *choice);
bool enum_has(const Enum *enumeration, uint64_t choice);
/* The keyword, or the flags with commas between them. */
void put_enum(Text *text, const Enum *enumeration, uint64_t choice);

void put_attr(Text *text, const Attr *attr);
/* Leaves out the type i64, as is done inside lists and types. */
void put_attr_eliding(Text *text, const Attr *attr);
/* `name = value`, or only the name of a unit. */
void put_named_attr(Text *text, NamedAttr entry);
/* `@name` */
void put_symbol(Text *text, String name);
/* `loc(...)` */
void put_location(Text *text, const Location *location);
/* The text of elements that are kept as they were written, without their type. */
void put_written_elements(Text *text, const Attr *attr);
/* Whether MLIR's hexadecimal form matches the storage, as it does if there are no padding bits. */
bool has_raw_layout(const Type *element);
/* The bytes of the elements in row-major order, as hexadecimal digits. */
void put_hex_elements(Text *text, const Array *array);
/* `dense<...>`, in hexadecimal if it is long and `may_be_hex`. */
void put_dense(Text *text, const Array *array, bool may_be_hex);
/* `dense<[1, 1]>`, with every element even if all are equal. */
void put_dense_in_full(Text *text, const Array *array);
/* `5`, `[2, ?]` or `dense<[1, 2]>`: the literal without its type. */
void put_fact(Text *text, const Type *type, Fact fact);
/* `5 : i32`, with the extents that the value really has. */
void put_typed_fact(Text *text, const Type *type, Fact fact);
/* As put_fact, but with `nan` and `inf` where MLIR has their bits. */
void put_readable(Text *text, const Type *type, Fact scalar);
/* For messages: a short form, in scratch memory. */
const char *fact_text(Context *context, const Type *type, Fact fact);
