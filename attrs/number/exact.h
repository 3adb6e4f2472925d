/* Exact integers of any size, as values. Small ones are 128-bit words and cost nothing to make;
 * larger ones are GMP numbers in scratch memory. */
#pragma once

#include "attrs/number/number.h"

typedef struct Exact {
    uint64_t low;
    /* With EXACT_IS_BIG here, `low` points to an mpz_t. */
    int64_t high;
} Exact;

#define EXACT_IS_BIG INT64_MIN

/* Small numbers have at most this many bits, so that their sums and differences fit 128. */
enum { SMALL_BITS = 125 };

typedef enum ExactOperation {
    EXACT_ADD,
    EXACT_SUBTRACT,
    EXACT_MULTIPLY,
    EXACT_AND,
    EXACT_OR,
    EXACT_XOR,
    EXACT_FLOOR_DIVIDE,
    EXACT_GCD,
    EXACT_SHIFT_LEFT,
    EXACT_SHIFT_RIGHT,
} ExactOperation;

/* The general case of each function below. */
Exact exact_compute(Context *context, ExactOperation operation, Exact a, Exact b);
int exact_compare_big(Exact a, Exact b);

INLINE bool exact_is_big(Exact a)
{
    return a.high == EXACT_IS_BIG;
}

INLINE Exact exact(__int128 small)
{
    return (Exact){(uint64_t)small, (int64_t)(small >> 64)};
}

INLINE __int128 exact_small(Exact a)
{
    return (__int128)((unsigned __int128)a.high << 64 | a.low);
}

/* Whether it lies in [-2^64, 2^64), as every bound of a word does. */
INLINE bool exact_is_short(Exact a)
{
    return (uint64_t)a.high + 1 <= 1;
}

INLINE bool exact_less(Exact a, Exact b)
{
    if (UNLIKELY(exact_is_big(a) || exact_is_big(b)))
        return exact_compare_big(a, b) < 0;
    return exact_small(a) < exact_small(b);
}

INLINE bool exact_equal(Exact a, Exact b)
{
    return a.high == b.high &&
           (a.low == b.low || (exact_is_big(a) && exact_compare_big(a, b) == 0));
}

INLINE bool exact_is(Exact a, int64_t number)
{
    return exact_small(a) == number;
}

INLINE bool exact_is_negative(Exact a)
{
    return exact_less(a, exact(0));
}

INLINE Exact exact_min(Exact a, Exact b)
{
    return exact_less(b, a) ? b : a;
}

INLINE Exact exact_max(Exact a, Exact b)
{
    return exact_less(a, b) ? b : a;
}

#define EXACT_OPERATOR(name, operation, operator)                 \
    INLINE Exact exact_##name(Context *context, Exact a, Exact b) \
    {                                                             \
        if (UNLIKELY(!exact_is_short(a) || !exact_is_short(b)))   \
            return exact_compute(context, operation, a, b);       \
        return exact(exact_small(a) operator exact_small(b));     \
    }

EXACT_OPERATOR(add, EXACT_ADD, +)
EXACT_OPERATOR(subtract, EXACT_SUBTRACT, -)
/* These three work on two's complement of unbounded width. */
EXACT_OPERATOR(and, EXACT_AND, &)
EXACT_OPERATOR(or, EXACT_OR, |)
EXACT_OPERATOR(xor, EXACT_XOR, ^)

INLINE Exact exact_multiply(Context *context, Exact a, Exact b)
{
    int64_t small = (int64_t)b.low;
    if (exact_is_short(a) && exact_is(b, small) && small == (int32_t)small)
        return exact(exact_small(a) * small);
    return exact_compute(context, EXACT_MULTIPLY, a, b);
}

INLINE Exact exact_negate(Context *context, Exact a)
{
    return exact_subtract(context, exact(0), a);
}

INLINE Exact exact_not(Context *context, Exact a)
{
    return exact_subtract(context, exact(-1), a);
}

INLINE Exact exact_absolute(Context *context, Exact a)
{
    return exact_is_negative(a) ? exact_negate(context, a) : a;
}

INLINE Exact exact_shift_left(Context *context, Exact a, unsigned amount)
{
    if (UNLIKELY(!exact_is(a, 1) || amount > 64))
        return exact_compute(context, EXACT_SHIFT_LEFT, a, exact(amount));
    return exact((__int128)1 << amount);
}

/* Rounds down. */
INLINE Exact exact_shift_right(Context *context, Exact a, unsigned amount)
{
    return exact_compute(context, EXACT_SHIFT_RIGHT, a, exact(amount));
}

INLINE Exact exact_power_of_two(Context *context, unsigned exponent)
{
    return exact_shift_left(context, exact(1), exponent);
}

INLINE Exact exact_mask(Context *context, unsigned width)
{
    if (UNLIKELY(width > 64))
        return exact_subtract(context, exact_power_of_two(context, width), exact(1));
    return exact(word_mask(width));
}

/* The divisor must not be zero. */
INLINE Exact exact_floor_divide(Context *context, Exact a, Exact b)
{
    return exact_compute(context, EXACT_FLOOR_DIVIDE, a, b);
}

INLINE Exact exact_ceil_divide(Context *context, Exact a, Exact b)
{
    return exact_negate(context, exact_floor_divide(context, exact_negate(context, a), b));
}

INLINE Exact exact_gcd(Context *context, Exact a, Exact b)
{
    return exact_is(a, 1) || exact_is(b, 1) ? exact(1) : exact_compute(context, EXACT_GCD, a, b);
}

/* The number must not be negative. */
INLINE unsigned exact_bit_length(Exact a)
{
    if (UNLIKELY(exact_is_big(a)))
        return (unsigned)mpz_sizeinbase((mpz_srcptr)a.low, 2);
    if (a.high)
        return 128 - (unsigned)__builtin_clzll((uint64_t)a.high);
    return a.low ? 64 - (unsigned)__builtin_clzll(a.low) : 0;
}

/* At most `most`, which is also the result for zero. */
INLINE unsigned exact_trailing_zeros(Exact a, unsigned most)
{
    if (UNLIKELY(exact_is_big(a)))
        return (unsigned)smaller((int64_t)mpz_scan1((mpz_srcptr)a.low, 0), most);
    if (a.low)
        return (unsigned)smaller(__builtin_ctzll(a.low), most);
    return a.high ? (unsigned)smaller(64 + __builtin_ctzll((uint64_t)a.high), most) : most;
}

unsigned exact_count_ones(Exact a);

/* The bits of a constant integer, as a number that is not negative. */
Exact exact_of_bits(Context *context, Fact number);
/* The low bits of a number, as a constant of that width. */
Fact exact_to_bits(Context *context, Exact a, unsigned width);

/* The bytes that a copy needs, and the copy. `room` is advanced past it. */
size_t exact_size(Exact a);
Exact exact_copy(Exact a, char **room);

void put_exact(Text *text, Exact a);
