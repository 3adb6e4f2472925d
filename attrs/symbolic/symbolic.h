/* Symbolic integers: expressions over unknowns, and conditions on them. The arithmetic is that of
 * the integers, without overflow. Symbolic shapes and affine maps are both simplified here.
 *
 * An expression is a sum of multiples of terms, a term is a product of atoms, and an atom is a
 * name, a quotient, a remainder, a minimum or a maximum. They are interned in that normal form, so
 * equal forms are one pointer. A condition that is decided is the constant 0 or 1.
 *
 * NULL is the expression of which nothing is known. Every function that makes an expression accepts
 * it, and returns it in place of one that would be too large. */
#pragma once

#include "attrs/support/context.h"

typedef struct Symbolic Symbolic;

typedef enum SymbolicKind {
    /* Without terms, it is a constant. */
    SYMBOLIC_SUM,
    SYMBOLIC_PRODUCT,
    SYMBOLIC_NAME,
    /* Rounded down. */
    SYMBOLIC_QUOTIENT,
    /* By a divisor that is not a constant. Any other is spelled out as `a - d*(a // d)`. */
    SYMBOLIC_REMAINDER,
    SYMBOLIC_MIN,
    SYMBOLIC_MAX,

    /* Conditions. */

    SYMBOLIC_NOT_NEGATIVE,
    SYMBOLIC_ZERO,
    SYMBOLIC_NOT_ZERO,
    SYMBOLIC_BOTH,
    SYMBOLIC_EITHER,
} SymbolicKind;

/* Only in a sum is the factor other than 1. */
typedef struct SymbolicPart {
    int64_t factor;
    const Symbolic *of;
} SymbolicPart;

/* UNBOUNDED and its negation stand for no bound. */
typedef struct Bounds {
    int64_t min, max;
} Bounds;

#define UNBOUNDED INT64_MAX

/* A condition that is taken to hold. An equation may also say what to put in place of a name. */
typedef struct Premise {
    const Symbolic *condition, *name, *value;
} Premise;

/* A set of unknowns, the premises about them, and every expression over them. */
typedef struct Algebra {
    Context *context;
    Arena *arena;
    /* The unknowns that have a text, by that. */
    Table names;
    /* All else is interned in chains, by its hash. A Table would have to hash a form as bytes,
     * which takes as long as the arithmetic does. */
    Symbolic **chains;
    uint32_t chain_count;
    /* Of all expressions, and of the unknowns among them. */
    uint32_t form_count, name_count;
    LIST(Premise) premises;
    /* Changes with the premises, which invalidates the cached bounds and simplifications. */
    uint64_t epoch;
    /* The step budget. Once it is spent, results are still correct but less precise. */
    int64_t fuel;
    /* Whether some result has only been assumed not to overflow. */
    bool assumes_no_overflow;
    /* Nothing may be assumed so. */
    bool respects_wrapping;
} Algebra;

struct Symbolic {
    Algebra *algebra;
    /* Counts up as expressions are created. The parts of a sum or product are sorted by it. */
    uint32_t number;
    /* How many nodes it has when it is written out. */
    uint32_t size;
    /* A bit for each name in it. Names may share a bit. */
    uint64_t names;

    /* For a name: its text, or else the caller's object that it stands for. */
    String name;
    void *subject;
    /* What the caller knows of it: exact limits, and a number that it is a multiple of. */
    Bounds limits;
    int64_t divisor;
    /* An ordinary integer, whose arithmetic is never assumed not to overflow. */
    bool may_wrap;

    /* Caches. */
    uint64_t bounds_epoch, simplified_epoch;
    Bounds bounds;
    const Symbolic *simplified;
    /* For a client's own use. */
    void *note;

    Symbolic *next_in_chain;
    uint32_t hash;

    /* The key that it is interned by. */
    SymbolicKind kind;
    uint32_t count;
    int64_t constant;
    SymbolicPart parts[];
};

/* symbolic.c: arithmetic. */

/* It lives as long as the context's working arena. */
Algebra *algebra_new(Context *context);
const Symbolic *symbolic_constant(Algebra *algebra, int64_t value);
/* A name that has once stood for an extent is not negative. */
const Symbolic *symbolic_name(Algebra *algebra, String name, bool is_extent);
/* The unknown that stands for an object, such as an IR value. The first call for an object gives
 * its limits and divisor. */
const Symbolic *symbolic_variable(Algebra *algebra, void *subject, Bounds limits, int64_t divisor);

const Symbolic *symbolic_add(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_subtract(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_multiply(const Symbolic *a, const Symbolic *b);
/* a + b * factor */
const Symbolic *symbolic_add_multiple(const Symbolic *a, const Symbolic *b, int64_t factor);
/* a * factor + constant */
const Symbolic *symbolic_linear(const Symbolic *a, int64_t factor, int64_t constant);
/* `-a`, with a maximum in place of the negation of a minimum, and the reverse. */
const Symbolic *symbolic_opposite(const Symbolic *a);
const Symbolic *symbolic_min(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_max(const Symbolic *a, const Symbolic *b);

INLINE bool symbolic_is_constant(const Symbolic *a)
{
    return a && a->kind == SYMBOLIC_SUM && a->count == 0;
}

INLINE bool symbolic_is(const Symbolic *a, int64_t value)
{
    return symbolic_is_constant(a) && a->constant == value;
}

bool symbolic_mentions(const Symbolic *a, const Symbolic *part);

/* divide.c. These take the divisor not to be zero. */

const Symbolic *symbolic_floor_divide(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_ceil_divide(const Symbolic *a, const Symbolic *b);
/* With the sign of the divisor. */
const Symbolic *symbolic_modulo(const Symbolic *a, const Symbolic *b);
/* These two round towards zero, as C does. */
const Symbolic *symbolic_divide(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_remainder(const Symbolic *a, const Symbolic *b);

/* bounds.c */

/* Under the premises. */
Bounds symbolic_bounds(const Symbolic *a);

/* conditions.c */

const Symbolic *symbolic_at_least(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_at_most(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_above(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_below(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_equal(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_unequal(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_not(const Symbolic *condition);
const Symbolic *symbolic_both(const Symbolic *a, const Symbolic *b);
const Symbolic *symbolic_either(const Symbolic *a, const Symbolic *b);
/* The expression that is 1 where the condition holds, and else 0. */
const Symbolic *symbolic_indicator(const Symbolic *condition);
const Symbolic *symbolic_select(const Symbolic *condition, const Symbolic *a, const Symbolic *b);

/* premises.c */

void symbolic_assume(const Symbolic *condition);
/* Takes back all but the first `count` premises. */
void algebra_keep_premises(Algebra *algebra, uint32_t count);
/* The normal form under the premises as they are now. */
const Symbolic *symbolic_simplify(const Symbolic *a);

/* print.c and read.c. The notation is Python's. */

void put_symbolic(Text *text, const Symbolic *a);

typedef struct SymbolicReader {
    Algebra *algebra;
    const Source *source;
    const char *at;
    /* How to treat a name that has not been seen before. */
    enum { NAMES_AN_ERROR, NAMES_AN_INTEGER, NAMES_AN_EXTENT } new_name;
} SymbolicReader;

/* These fail as wrong usage. */
_Noreturn void symbolic_reader_fail(const SymbolicReader *reader, const char *message);
bool symbolic_reader_take(SymbolicReader *reader, const char *text);
void symbolic_reader_expect(SymbolicReader *reader, const char *text);
void symbolic_reader_finish(SymbolicReader *reader);
const Symbolic *read_symbolic(SymbolicReader *reader);
const Symbolic *read_symbolic_condition(SymbolicReader *reader);
