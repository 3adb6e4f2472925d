/* The carriers on which the machine computes the language of language.h.
 *
 * Integers of up to 64 bits are 128-bit words, of which the compiler computes only what a line
 * needs. Wider ones are GMP integers. Floats are C's own. */
#pragma once

#include <tgmath.h>

#include "attrs/number/number.h"
#include "ops/scalar/language.h"

/* <tgmath.h> brings in <complex.h>, whose macros would take these two names. */
#undef I
#undef complex

/* Truths. These have no branches, so that loops over them vectorise. */

// clang-format off
INLINE bool bool_truth(bool p) { return p; }
INLINE bool bool_negation(bool p) { return !p; }
INLINE bool bool_both(bool p, bool q) { return p & q; }
INLINE bool bool_either(bool p, bool q) { return p | q; }
// clang-format on

#define LOGIC(name) bool_##name
#define SELECT(p, x, y) ((p) ? (x) : (y))

/* Words. */

typedef __int128 signed_word;
typedef unsigned __int128 unsigned_word;

typedef struct Big {
    Context *context;
    mpz_ptr number;
    bool is_signed;
} Big;

INLINE signed_word signed_word_of(uint64_t bits, unsigned width)
{
    return word_signed(bits, width);
}

INLINE unsigned_word unsigned_word_of(uint64_t bits, UNUSED unsigned width)
{
    return bits;
}

// clang-format off
#define WORD_FUNCTIONS(Word)                                                                  \
    INLINE Word Word##_like(UNUSED Word a, uint64_t n) { return n; }                          \
    INLINE Word Word##_add(Word a, Word b) { return a + b; }                                  \
    INLINE Word Word##_subtract(Word a, Word b) { return a - b; }                             \
    INLINE Word Word##_multiply(Word a, Word b) { return a * b; }                             \
    INLINE Word Word##_bit_and(Word a, Word b) { return a & b; }                              \
    INLINE Word Word##_bit_or(Word a, Word b) { return a | b; }                               \
    INLINE Word Word##_bit_xor(Word a, Word b) { return a ^ b; }                              \
    INLINE bool Word##_equal(Word a, Word b) { return a == b; }                               \
    INLINE bool Word##_nonzero(Word a) { return a != 0; }                                     \
    INLINE bool Word##_below(Word a, unsigned n) { return (uint64_t)a < n; }                  \
    INLINE Word Word##_count_ones(Word a) { return __builtin_popcountll((uint64_t)a); }       \
    INLINE Word Word##_trailing_zeros(Word a) { return __builtin_ctzll((uint64_t)a); }        \
    INLINE Word Word##_bit_length(Word a) { return a ? 64 - __builtin_clzll((uint64_t)a) : 0; }
// clang-format on

WORD_FUNCTIONS(signed_word)
WORD_FUNCTIONS(unsigned_word)

/* The halves are made apart, so that the compiler can drop one and vectorise the other. */
INLINE unsigned_word unsigned_word_shift_left(unsigned_word a, unsigned_word b)
{
    return a << (unsigned)b >> 64 << 64 | (uint64_t)a << (unsigned)b;
}

INLINE signed_word signed_word_shift_left(signed_word a, signed_word b)
{
    return (signed_word)unsigned_word_shift_left((unsigned_word)a, (unsigned_word)b);
}

/* The compiler can tell which half is needed, wherever the operand has just been extended. */

INLINE signed_word signed_word_shift_right(signed_word a, signed_word b)
{
    return a == (int64_t)a && (unsigned)b < 64 ? (int64_t)a >> (unsigned)b : a >> (unsigned)b;
}

INLINE unsigned_word unsigned_word_shift_right(unsigned_word a, unsigned_word b)
{
    return a == (uint64_t)a && (unsigned)b < 64 ? (uint64_t)a >> (unsigned)b : a >> (unsigned)b;
}

/* The operands of these fit 64 bits, where the machine has an instruction for them. */

INLINE bool signed_word_less(signed_word a, signed_word b)
{
    return (int64_t)a < (int64_t)b;
}

INLINE bool unsigned_word_less(unsigned_word a, unsigned_word b)
{
    return (uint64_t)a < (uint64_t)b;
}

INLINE signed_word signed_word_quotient(signed_word a, signed_word b)
{
    return b == -1 ? -a : (int64_t)a / (int64_t)b;
}

INLINE unsigned_word unsigned_word_quotient(unsigned_word a, unsigned_word b)
{
    return (uint64_t)a / (uint64_t)b;
}

INLINE signed_word signed_word_floor_quotient(signed_word a, signed_word b)
{
    signed_word truncated = signed_word_quotient(a, b);
    return truncated - (truncated * b != a && (a < 0) != (b < 0));
}

INLINE signed_word signed_word_ceil_quotient(signed_word a, signed_word b)
{
    signed_word truncated = signed_word_quotient(a, b);
    return truncated + (truncated * b != a && (a < 0) == (b < 0));
}

INLINE unsigned_word unsigned_word_floor_quotient(unsigned_word a, unsigned_word b)
{
    return unsigned_word_quotient(a, b);
}

INLINE unsigned_word unsigned_word_ceil_quotient(unsigned_word a, unsigned_word b)
{
    return unsigned_word_quotient(a, b) + ((uint64_t)a % (uint64_t)b != 0);
}

INLINE bool signed_word_fits(signed_word a, unsigned width)
{
    return a == word_signed((uint64_t)a, width);
}

INLINE bool unsigned_word_fits(unsigned_word a, unsigned width)
{
    return a >> width == 0;
}

INLINE bool signed_word_quotient_fits(signed_word a, signed_word b, unsigned width)
{
    return b != -1 || signed_word_fits(-a, width);
}

INLINE bool unsigned_word_quotient_fits(UNUSED unsigned_word a, UNUSED unsigned_word b,
                                        UNUSED unsigned width)
{
    return true;
}

/* GMP integers. */

static inline Big big_blank(Big model)
{
    return (Big){model.context, big_new(model.context), model.is_signed};
}

static inline Big big_like(Big model, uint64_t n)
{
    Big result = big_blank(model);
    mpz_set_ui(result.number, n);
    return result;
}

#define BIG_FUNCTION(name, function, right)       \
    static inline Big big_##name(Big a, Big b)    \
    {                                             \
        Big result = big_blank(a);                \
        function(result.number, a.number, right); \
        return result;                            \
    }

BIG_FUNCTION(add, mpz_add, b.number)
BIG_FUNCTION(subtract, mpz_sub, b.number)
BIG_FUNCTION(multiply, mpz_mul, b.number)
BIG_FUNCTION(bit_and, mpz_and, b.number)
BIG_FUNCTION(bit_or, mpz_ior, b.number)
BIG_FUNCTION(bit_xor, mpz_xor, b.number)
BIG_FUNCTION(quotient, mpz_tdiv_q, b.number)
BIG_FUNCTION(floor_quotient, mpz_fdiv_q, b.number)
BIG_FUNCTION(ceil_quotient, mpz_cdiv_q, b.number)
BIG_FUNCTION(shift_left, mpz_mul_2exp, mpz_get_ui(b.number))
BIG_FUNCTION(shift_right, mpz_fdiv_q_2exp, mpz_get_ui(b.number))

static inline bool big_less(Big a, Big b)
{
    return mpz_cmp(a.number, b.number) < 0;
}

static inline bool big_equal(Big a, Big b)
{
    return mpz_cmp(a.number, b.number) == 0;
}

static inline bool big_nonzero(Big a)
{
    return mpz_sgn(a.number) != 0;
}

static inline bool big_below(Big a, unsigned n)
{
    return mpz_sgn(a.number) >= 0 && mpz_cmp_ui(a.number, n) < 0;
}

static inline Big big_count_ones(Big a)
{
    return big_like(a, mpz_popcount(a.number));
}

static inline unsigned count_bits(Big a)
{
    return big_nonzero(a) ? (unsigned)mpz_sizeinbase(a.number, 2) : 0;
}

static inline Big big_bit_length(Big a)
{
    return big_like(a, count_bits(a));
}

static inline Big big_trailing_zeros(Big a)
{
    return big_like(a, mpz_scan1(a.number, 0));
}

static inline bool big_fits(Big a, unsigned width)
{
    if (mpz_sgn(a.number) >= 0)
        return !big_nonzero(a) || count_bits(a) + a.is_signed <= width;
    return a.is_signed && count_bits(big_add(a, big_like(a, 1))) < width;
}

static inline bool big_quotient_fits(Big a, Big b, unsigned width)
{
    return mpz_cmp_si(b.number, -1) != 0 || big_fits(big_quotient(a, b), width);
}

/* Floats. */

// clang-format off
#define FLOAT_FUNCTIONS(Float)                                                   \
    INLINE Float Float##_like(UNUSED Float a, int n) { return (Float)n; }        \
    INLINE Float Float##_add(Float a, Float b) { return a + b; }                 \
    INLINE Float Float##_subtract(Float a, Float b) { return a - b; }            \
    INLINE Float Float##_multiply(Float a, Float b) { return a * b; }            \
    INLINE Float Float##_divide(Float a, Float b) { return a / b; }              \
    INLINE Float Float##_negate(Float a) { return -a; }                          \
    INLINE Float Float##_absolute(Float a) { return fabs(a); }                   \
    INLINE double Float##_widened(Float a) { return a; }                         \
    INLINE bool Float##_less(Float a, Float b) { return a < b; }                 \
    INLINE bool Float##_less_or_equal(Float a, Float b) { return a <= b; }       \
    INLINE bool Float##_equal(Float a, Float b) { return a == b; }               \
    INLINE bool Float##_is_nan(Float a) { return isnan(a); }                     \
    INLINE Float Float##_rounded(Float a, Rounding mode)                         \
    {                                                                            \
        switch (mode) {                                                          \
        case ROUND_UP: return ceil(a);                                           \
        case ROUND_DOWN: return floor(a);                                        \
        case ROUND_TOWARD_ZERO: return trunc(a);                                 \
        case ROUND_NEAREST_AWAY: return round(a);                                \
        default: return nearbyint(a);                                            \
        }                                                                        \
    }

FLOAT_FUNCTIONS(float)
FLOAT_FUNCTIONS(double)
// clang-format on
