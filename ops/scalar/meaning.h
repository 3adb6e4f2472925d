/* Scalar meanings: the operations that `arith`, `index`, `math` and others have in common. */
#pragma once

#include "attrs/builtin/attr.h"

typedef enum Meaning {
    NO_MEANING,
#define INTEGER(name, ...) MEANS_##name,
#define COMPARE(name, ...) MEANS_##name,
#include "ops/scalar/integer.def"
#define FLOAT(name, ...) MEANS_##name,
#define FLOAT_COMPARE(name, ...) MEANS_##name,
#include "ops/scalar/float.def"
#define CONVERT(name, ...) MEANS_##name,
#define CHOICE(name, ...) MEANS_##name,
#include "ops/scalar/convert.def"
    MEANING_COUNT,
} Meaning;

typedef enum Family {
    INTEGER_ARITHMETIC = 1 << 0,
    INTEGER_COMPARISON = 1 << 1,
    FLOAT_ARITHMETIC = 1 << 2,
    FLOAT_COMPARISON = 1 << 3,
    CONVERSION = 1 << 4,
    SELECTION = 1 << 5,

    OF_INTEGERS = INTEGER_ARITHMETIC | INTEGER_COMPARISON,
    OF_FLOATS = FLOAT_ARITHMETIC | FLOAT_COMPARISON,
    COMPARISON = INTEGER_COMPARISON | FLOAT_COMPARISON,
} Family;

/* How a line reads the bits of a number. */
typedef enum View { VIEW_bits, VIEW_signed, VIEW_unsigned, VIEW_float } View;

/* A set of the ways in which one integer can compare to another. */
typedef enum Orders { NO_ORDER, IF_LESS = 1 << 0, IF_EQUAL = 1 << 1, IF_GREATER = 1 << 2 } Orders;

/* What an operation gives where it is not defined. */
typedef enum Outcome { NEVER, GIVES_POISON, IS_UNDEFINED } Outcome;

/* The values that laws speak of. */
typedef enum Special {
    NO_LAW,
    ITSELF,
    ZERO,
    ONE_VALUE,
    ALL_ONES,
    SIGNED_MIN,
    SIGNED_MAX,
    NEGATIVE_ZERO,
    POSITIVE_INFINITY,
    NEGATIVE_INFINITY,
    NOT_A_NUMBER,
} Special;

/* Each holds wherever the operation is defined. The tests check them against the kernels. */
typedef struct Laws {
    const char *name;
    Family family;
    uint8_t arity;
    /* Of the operands, and of a conversion's result. */
    View view, result_view;
    Outcome failure;
    /* Where a comparison of integers holds. */
    Orders orders;
    bool commutes;
    /* Each bit of the result depends only on that bit of the operands. */
    bool is_bitwise;
    bool gives_whole_number;
    /* x op neutral = x */
    Special neutral;
    /* x op absorbing = absorbing */
    Special absorbing;
    /* left_absorbing op x = left_absorbing */
    Special left_absorbing;
    /* x op zeroed_by = 0 */
    Special zeroed_by;
    /* x op x */
    Special on_itself;
} Laws;

extern const Laws meaning_laws[MEANING_COUNT];

/* Whether it is in any of these families. */
INLINE bool meaning_is(Meaning meaning, Family families)
{
    return meaning_laws[meaning].family & families;
}

INLINE bool is_integer_predicate(Meaning meaning)
{
    return meaning_laws[meaning].orders != NO_ORDER;
}

/* Whether it takes the flags `nsw` and `nuw`. */
INLINE bool meaning_may_wrap(Meaning meaning)
{
    return meaning == MEANS_add || meaning == MEANS_subtract || meaning == MEANS_multiply ||
           meaning == MEANS_shift_left;
}

/* `==` or `!=`, as opposed to an ordering. */
INLINE bool is_equality_test(Meaning meaning)
{
    return meaning == MEANS_equal || meaning == MEANS_not_equal;
}

typedef enum ScalarFlags {
    /* The first two are the bits of `#arith.overflow`. */
    NO_SIGNED_WRAP = 1 << 0,
    NO_UNSIGNED_WRAP = 1 << 1,
    IS_EXACT = 1 << 2,
    /* These allow more laws. They do not change what is computed. */
    NO_NANS = 1 << 3,
    NO_SIGNED_ZEROS = 1 << 4,
    /* A nest may add the terms of a sum in any order. */
    MAY_REASSOCIATE = 1 << 5,
    /* The arithmetic of a shape rule, which is that of the integers and not the program's. */
    IS_SHAPE_RULE = 1 << 6,
    /* Of `or`: its operands have no bit in common. Of a conversion: its operand's top bit is 0. */
    HAS_CLEAR_BITS = 1 << 7,
} ScalarFlags;

/* A meaning at particular types. */
typedef struct Scalar {
    Meaning meaning;
    uint8_t flags, rounding;
    /* The scalar types of the last operand and of the result. */
    const Type *from, *to;
} Scalar;

/* The result for constant scalar operands, which may be poison. False on undefined behaviour. */
bool scalar_apply(Context *context, const Scalar *scalar, const Fact *operands, Fact *result);

/* The same between types that are words. False, with `result` unchanged, unless it is a number. */
bool scalar_on_words(Context *context, const Scalar *scalar, const uint64_t *operands,
                     uint64_t *result);

/* The same for one or two operands, of a meaning that is never undefined. */
INLINE Fact scalar_result(Context *context, const Scalar *scalar, Fact a, Fact b)
{
    Fact result;
    scalar_apply(context, scalar, (Fact[]){a, b}, &result);
    return result;
}

/* What the laws say when some operands are unknown: a fact, or an operand that the result equals.
 */
typedef struct Consequence {
    Fact fact;
    int operand;
} Consequence;

/* `are_same` says that the last two operands are one value. Without a law, the operand is -1 and
 * the fact is unknown. */
Consequence scalar_laws(Context *context, const Scalar *scalar, const Fact *operands,
                        bool are_same);

/* Unknown if the type has no such value. */
Fact special_value(Context *context, const Type *type, Special special);

/* A loop over packed elements, without flags. False if some element has no ordinary result. */
typedef bool DenseLoop(size_t count, const void *const *operands, void *result);

/* NULL if these types have no such loop. */
DenseLoop *scalar_dense_loop(const Scalar *scalar);
/* The one for elements that fill so many bytes: 1, 2, 4 or 8. It is not a conversion. */
DenseLoop *dense_loop_of_size(Meaning meaning, size_t size);
