/* What a type is, and what can be asked of it. Equal types are one pointer. Making a type spells
 * the attributes in it, so that is done further up, in attrs/builtin/type.h. */
#pragma once

#include "attrs/support/context.h"
#include "attrs/types/float_format.h"

typedef struct Attr Attr;
typedef struct Quantization Quantization;

typedef enum TypeKind {
    TYPE_INTEGER,
    TYPE_INDEX,
    TYPE_FLOAT,
    TYPE_COMPLEX,
    TYPE_VECTOR,
    TYPE_TENSOR,
    TYPE_MEMREF,
    TYPE_FUNCTION,
    TYPE_TUPLE,
    TYPE_NONE,
    TYPE_SHAPE,
    TYPE_SIZE,
    TYPE_WITNESS,
    TYPE_VALUE_SHAPE,
    /* A type of any other dialect. Only its text is known, unless it is quantized or its dialect
     * reads it. Any other with a width is an address. */
    TYPE_OPAQUE,
} TypeKind;

typedef enum Signedness { SIGNLESS, SIGNED, UNSIGNED } Signedness;

typedef struct Types {
    const Type *const *items;
    size_t count;
} Types;

typedef LIST(const Type *) TypeList;

enum { UNRANKED = -1 };

struct Type {
    TypeKind kind;
    Signedness signedness;
    /* The bits of an integer, index, float, size or witness, or the length of a `!tosa.shape`. */
    uint32_t width;
    /* The bytes that one takes in an array: 1, 2, 4 or a multiple of 8 for a scalar, the sum of
     * its elements for a fixed vector, and 0 for a type that cannot be stored. */
    uint32_t size;
    /* Whether a value is a FACT_WORD. */
    bool is_word;
    const FloatFormat *format;
    /* Of a quantized type, whose width and sign are those of its storage: see quantization.h. */
    const Quantization *quantization;

    /* Of a complex, vector, tensor or memref type. A `!tosa.shape` is a TYPE_SHAPE with one. */
    const Type *element;
    int rank;
    const int64_t *extents;
    /* Bit i is set if a vector's extent i is multiplied by vscale. */
    uint64_t scalable;
    /* NULL where they are absent or the default. */
    const Attr *encoding, *layout, *space;

    /* Of a function type. A tuple's members are its inputs. */
    Types inputs, results;

    /* Of a type that its dialect reads: which of that dialect's kinds it is, or 0. */
    uint32_t variety;
    /* Its values may be tuples of so many members. The inputs are their types, or the type of all.
     */
    int64_t member_count;

    /* Of a type that the user has defined: the type that it is in all but its text. */
    const Type *representation;
    /* NULL, or in decimal the number that all the values of such a type are below, as unsigned. */
    const char *bound;

    /* Ends in a NUL. */
    String text;
};

INLINE const Type *type_index(const Context *context)
{
    return context->index_type;
}

INLINE const Type *type_bool(Context *context)
{
    return context->word_types[1];
}

INLINE const char *type_text(const Type *type)
{
    return type->text.bytes;
}

INLINE bool type_is_shaped(const Type *type)
{
    return type->kind == TYPE_VECTOR || type->kind == TYPE_TENSOR || type->kind == TYPE_MEMREF;
}

/* A vector or a tensor: a shaped type with value semantics. */
INLINE bool type_is_aggregate(const Type *type)
{
    return type->kind == TYPE_VECTOR || type->kind == TYPE_TENSOR;
}

INLINE bool type_is_ranked(const Type *type)
{
    return type_is_shaped(type) && type->rank != UNRANKED;
}

INLINE bool type_is_integer_or_index(const Type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_INDEX;
}

INLINE bool type_is_signless(const Type *type, unsigned width)
{
    return type->kind == TYPE_INTEGER && type->signedness == SIGNLESS && type->width == width &&
           !type->representation;
}

INLINE bool type_holds_errors(const Type *type)
{
    return type->kind == TYPE_SHAPE || type->kind == TYPE_SIZE || type->kind == TYPE_VALUE_SHAPE;
}

INLINE bool type_is_address(const Type *type)
{
    return type->kind == TYPE_OPAQUE && type->width > 0 && !type->quantization;
}

INLINE const Type *type_member(const Type *type, size_t number)
{
    return type->inputs.items[type->inputs.count == 1 ? 0 : number];
}

/* A shaped type's element, or the type itself. */
INLINE const Type *type_scalar(const Type *type)
{
    return type_is_shaped(type) ? type->element : type;
}

/* The type of a complex number's parts. Any other type is its own. */
INLINE const Type *type_part(const Type *type)
{
    return type->kind == TYPE_COMPLEX ? type->element : type;
}

/* Whether it is a word of 8, 16, 32 or 64 bits, which the machine can compute with as it is. */
INLINE bool type_fills_word(const Type *type)
{
    return type->is_word && type->size > 0 && type->width == 8 * type->size;
}

/* Whether the user has defined it, or its elements' type. Other tools do not know what it is. */
INLINE bool type_is_defined(const Type *type)
{
    return type->representation || type_scalar(type)->representation;
}

/* Empty for a scalar or an unranked type. */
INLINE Integers type_extents(const Type *type)
{
    return (Integers){type->extents, type->rank > 0 ? (size_t)type->rank : 0};
}

INLINE bool type_is_scalable_at(const Type *type, size_t axis)
{
    return type->scalable >> axis & 1;
}

/* Ranked, with no dynamic extent. A scalable vector counts. */
bool type_is_static(const Type *type);
/* Of a static type, taking vscale as 1. */
int64_t type_element_count(const Type *type);
/* Whether both are scalars, or both could have the same shape at run time. */
bool type_shapes_compatible(const Type *a, const Type *b);
bool types_equal(Types a, Types b);

/* The product, saturating at INT64_MAX. */
int64_t extents_product(Integers extents);
/* Row-major strides. Every one to the left of a DYNAMIC extent is DYNAMIC. */
void extents_strides(Integers extents, int64_t *strides);
/* These give DYNAMIC for a DYNAMIC operand or on overflow, except that zero times anything is
 * zero. */
int64_t size_add(int64_t a, int64_t b);
int64_t size_multiply(int64_t a, int64_t b);

INLINE void put_type(Text *text, const Type *type)
{
    if (!text->type_aliases || !put_aliased(text, text->type_aliases, type))
        put_string(text, type->text);
}
