/* Expressions taken apart as sums of terms, and put together again. */
#pragma once

#include "attrs/symbolic/symbolic.h"

/* Numbers stay this small, so that adding or negating them cannot overflow. */
#define LARGEST_NUMBER (1LL << 61)

enum { MOST_TERMS = 24, LARGEST_SYMBOLIC = 200 };

typedef struct Sum {
    Algebra *algebra;
    /* It has overflowed, grown too long, or been given NULL. */
    bool has_failed;
    int64_t constant;
    uint32_t count;
    SymbolicPart terms[MOST_TERMS];
} Sum;

/* Pays for one step that looks through the premises. False once the fuel has run out. */
INLINE bool algebra_spend(Algebra *algebra)
{
    enum { PREMISES_PER_STEP = 16 };
    return (algebra->fuel -= 1 + algebra->premises.count / PREMISES_PER_STEP) >= 0;
}

/* `a` is not NULL. */
Sum sum_of(const Symbolic *a);
void sum_add(Sum *sum, const Symbolic *a, int64_t factor);
const Symbolic *sum_finish(const Sum *sum);
/* The greatest common divisor of `start` and the factors. */
int64_t sum_divisor(const Sum *sum, int64_t start);
/* Divides the factors, which must be exact, and the constant, which is rounded down. */
void sum_divide(Sum *sum, int64_t divisor);
/* Rewrites the sum with `a % d` and `(a + 1) // 2` as atoms, wherever that takes fewer terms. The
 * result is for writing out: it is not in normal form. */
void sum_shorten(Sum *sum);

/* A quotient by a constant. */
typedef struct Fraction {
    const Symbolic *dividend, *divisor;
} Fraction;

/* `b + a // d` is `(d*b + a) // d`. The dividend is NULL for a sum of any other kind. */
Fraction sum_as_fraction(const Sum *sum);

/* An atom or a condition, just as it is given. `b` is NULL for a kind with one part. */
const Symbolic *symbolic_node(SymbolicKind kind, const Symbolic *a, const Symbolic *b);
/* The term that gives `term` when it is multiplied by `divisor`; NULL if there is none. */
const Symbolic *term_divide(const Symbolic *term, const Symbolic *divisor);

INLINE const Symbolic *left_of(const Symbolic *a)
{
    return a->parts[0].of;
}

INLINE const Symbolic *right_of(const Symbolic *a)
{
    return a->parts[1].of;
}

INLINE bool is_comparison(const Symbolic *a)
{
    return a->kind == SYMBOLIC_NOT_NEGATIVE || a->kind == SYMBOLIC_ZERO ||
           a->kind == SYMBOLIC_NOT_ZERO;
}

INLINE bool is_connective(const Symbolic *a)
{
    return a->kind == SYMBOLIC_BOTH || a->kind == SYMBOLIC_EITHER;
}

/* The factor of a term in an expression, or 0. */
INLINE int64_t factor_in(const Symbolic *a, const Symbolic *term)
{
    for (uint32_t i = 0; a->kind == SYMBOLIC_SUM && i < a->count; i++)
        if (a->parts[i].of == term)
            return a->parts[i].factor;
    return a == term;
}

/* A term is a product of atoms, or one by itself. */

INLINE uint32_t atom_count(const Symbolic *term)
{
    return term->kind == SYMBOLIC_PRODUCT ? term->count : 1;
}

INLINE const Symbolic *atom_of(const Symbolic *term, uint32_t n)
{
    return term->kind == SYMBOLIC_PRODUCT ? term->parts[n].of : term;
}

/* The divisor of a quotient by a constant, which is positive. Otherwise 0. */
INLINE int64_t constant_divisor(const Symbolic *a)
{
    bool has_one = a->kind == SYMBOLIC_QUOTIENT && symbolic_is_constant(right_of(a));
    return has_one ? right_of(a)->constant : 0;
}

/* The divisor is positive. */
INLINE int64_t divide_down(int64_t a, int64_t divisor)
{
    return a / divisor - (a % divisor < 0);
}

INLINE int64_t magnitude(int64_t a)
{
    return a < 0 ? -a : a;
}
