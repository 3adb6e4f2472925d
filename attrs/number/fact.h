/* The lattice of facts: what is known of a value. A value at run time is simply a constant fact.
 *
 *     unreached < poison < constant < partly known < unknown
 *
 * A fact does not carry its type. It promises nothing when the value is poison, which is why
 * poison joins with any fact to give that fact. */
#pragma once

#include "attrs/types/type.h"

/* A whole word, since padding in a Fact would cost instructions at every copy. */
typedef enum __attribute__((mode(DI))) FactKind {
    FACT_UNREACHED = 0,
    FACT_UNKNOWN,
    FACT_POISON,
    /* The error value of the shape dialect's shapes and sizes. */
    FACT_ERROR,
    /* Only in a shape rule that is being written as C: the variable that will hold the number. */
    FACT_VARIABLE,
    /* The bits of a scalar of up to 8 bytes, zero-extended. */
    FACT_WORD,
    /* The bits of a larger scalar. */
    FACT_WIDE,
    /* A vector, tensor, memref or shape: see array.h. */
    FACT_ARRAY,
    /* A tuple whose members are all constants, held as a Partial's elements. A token is empty. */
    FACT_TUPLE,
    /* Partly known extents or elements of a shaped value: see partial.h. */
    FACT_PARTIAL,
    /* Bounds, bits and a divisor of an integer: see range.h. */
    FACT_RANGE,
} FactKind;

typedef struct Wide {
    Object object;
    uint32_t count;
    mp_limb_t limbs[];
} Wide;

typedef struct Array Array;
typedef struct Partial Partial;
typedef struct RangeObject RangeObject;

/* Passed by value. A zeroed fact is unreached. */
typedef struct Fact {
    FactKind kind;
    union {
        uint64_t word;
        Object *object;
        Wide *wide;
        Array *array;
        Partial *partial;
        RangeObject *range;
        struct CScalar *variable;
    };
} Fact;

#define UNREACHED ((Fact){.kind = FACT_UNREACHED})
#define UNKNOWN ((Fact){.kind = FACT_UNKNOWN})
#define POISON ((Fact){.kind = FACT_POISON})
#define SHAPE_ERROR ((Fact){.kind = FACT_ERROR})

INLINE Fact fact_word(uint64_t word)
{
    return (Fact){.kind = FACT_WORD, .word = word};
}

/* For hot paths. Left to itself, gcc copies a fact from registers to the stack and from there as
 * one vector, which stalls the processor. */
INLINE Fact fact_copy(Fact fact)
{
    return (Fact){fact.kind, .word = fact.word};
}

INLINE Fact fact_array(Array *array)
{
    return (Fact){.kind = FACT_ARRAY, .array = array};
}

/* Whether it says exactly what the value is. Poison and the shape error do. */
INLINE bool fact_is_constant(Fact fact)
{
    return fact.kind == FACT_POISON || fact.kind == FACT_ERROR || fact.kind == FACT_WORD ||
           fact.kind == FACT_WIDE || fact.kind == FACT_ARRAY || fact.kind == FACT_TUPLE;
}

INLINE bool facts_are_constant(const Fact *facts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!fact_is_constant(facts[i]))
            return false;
    return true;
}

INLINE Fact fact_or_unknown(Fact fact)
{
    return fact.kind == FACT_UNREACHED ? UNKNOWN : fact;
}

/* A constant scalar that is neither poison nor an error. */
INLINE bool fact_is_number(Fact fact)
{
    return fact.kind == FACT_WORD || fact.kind == FACT_WIDE;
}

INLINE bool fact_is_word(Fact fact, uint64_t word)
{
    return fact.kind == FACT_WORD && fact.word == word;
}

INLINE bool fact_has_object(Fact fact)
{
    return fact.kind != FACT_UNREACHED && fact.kind != FACT_UNKNOWN && fact.kind != FACT_POISON &&
           fact.kind != FACT_ERROR && fact.kind != FACT_VARIABLE && fact.kind != FACT_WORD;
}

INLINE Fact fact_retain(Fact fact)
{
    if (fact_has_object(fact))
        object_retain(fact.object);
    return fact;
}

INLINE void fact_release(Context *context, Fact fact)
{
    if (fact_has_object(fact))
        object_release(context, fact.object);
}

/* Hands a reference that the caller holds over to the temporaries. */
INLINE Fact fact_temporary(Context *context, Fact fact)
{
    if (fact_has_object(fact))
        LIST_PUSH(&context->arena, &context->heap.temporaries, fact.object);
    return fact;
}

/* Stores into a slot that holds a reference to its fact. */
INLINE void fact_assign(Context *context, Fact *place, Fact fact)
{
    fact_retain(fact);
    fact_release(context, *place);
    *place = fact_copy(fact);
}

/* The same word or the same object. */
INLINE bool fact_is_same(Fact a, Fact b)
{
    return a.kind == b.kind && a.word == b.word;
}

/* Of two facts of one kind. The lattice defines it, since it knows every kind of object. */
bool fact_objects_equal(Fact a, Fact b);

/* Bit for bit, so NaN equals itself. Buffers are equal if they are the same view. */
INLINE bool fact_equal(Fact a, Fact b)
{
    return a.kind == b.kind &&
           (a.word == b.word || (fact_has_object(a) && fact_objects_equal(a, b)));
}
