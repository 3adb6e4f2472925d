/* The text that follows runtime.h in each file of C that is written. Pleat itself does not include
 * it. The names in capitals that it does not define are offsets of fields: see source.c. */

#define INLINE static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#ifdef __clang__
#define COLD
#else
#define COLD __attribute__((cold))
#endif
#define KEEP_LOOP _Pragma("GCC unroll 1")

/* Memory. An element may lie at any byte, and may be written as one type and read as another. */

typedef uint8_t any_uint8_t;
typedef uint16_t any_uint16_t __attribute__((aligned(1)));
typedef uint32_t any_uint32_t __attribute__((aligned(1)));
typedef uint64_t any_uint64_t __attribute__((aligned(1)));
typedef float any_float __attribute__((aligned(1)));
typedef double any_double __attribute__((aligned(1)));

#define FIELD(Type, object, offset) (*(Type *)((char *)(object) + (offset)))
#define PUN(From, To, x) \
    (((union {           \
         From from;      \
         To to;          \
     }){x})              \
         .to)

INLINE void retain(CCell object)
{
    if (FIELD(uint32_t, object, REFERENCES) != UINT32_MAX)
        FIELD(uint32_t, object, REFERENCES)++;
}

INLINE void release(Runtime *run, CCell object)
{
    if (object && FIELD(uint32_t, object, REFERENCES) != UINT32_MAX &&
        UNLIKELY(--FIELD(uint32_t, object, REFERENCES) == 0))
        run->free(run, object);
}

INLINE bool is_owned(CCell storage)
{
    return FIELD(uint32_t, storage, REFERENCES) == 1 && !FIELD(bool, storage, IS_LENT);
}

/* The marks of an element: a 1 for each of its bytes that is not poison. */

#define ALL_DEFINED(size) (0x0101010101010101 >> (64 - 8 * (size)))

INLINE uint64_t marks_at(CCell storage, int64_t byte, unsigned size)
{
    const char *all = FIELD(char *, storage, DEFINED);
    uint64_t marks = 0;
    if (!all)
        return ALL_DEFINED(size);
    __builtin_memcpy(&marks, all + byte, size);
    return marks;
}

INLINE bool is_defined(CCell storage, int64_t byte, unsigned size)
{
    return marks_at(storage, byte, size) == ALL_DEFINED(size);
}

/* The run marks the last element that is poison, since the storage then drops its marks. */
INLINE void define(Runtime *run, CCell storage, int64_t byte, unsigned size)
{
    uint64_t marks = marks_at(storage, byte, size);
    if (marks == ALL_DEFINED(size))
        return;
    if (UNLIKELY(marks != 0 || FIELD(uint64_t, storage, POISON_COUNT) == size)) {
        run->define(run, storage, byte, size);
        return;
    }
    marks = ALL_DEFINED(size);
    __builtin_memcpy(FIELD(char *, storage, DEFINED) + byte, &marks, size);
    FIELD(uint64_t, storage, POISON_COUNT) -= size;
}

/* For a run of elements, in a storage that has marks. */
INLINE bool are_defined(CCell storage, int64_t byte, int64_t size)
{
    return !__builtin_memchr(FIELD(char *, storage, DEFINED) + byte, 0, size);
}

/* Addresses. */

INLINE CCell allocation_start(CCell address)
{
    return (address + (1ULL << (OFFSET_BITS - 1))) >> OFFSET_BITS << OFFSET_BITS;
}

INLINE CCell storage_at(const Runtime *run, CCell start)
{
    CCell number = start >> OFFSET_BITS;
    CCell entry = run->allocations + (number & run->allocation_mask) * ALLOCATION_SIZE;
    bool is_found = number != 0 && FIELD(CCell, entry, NUMBER) == number;
    return UNLIKELY(!is_found) ? run->no_storage : FIELD(CCell, entry, STORAGE);
}

/* At how many bytes of a storage an access of this size may start, if it avoids so many. */
INLINE CCell places_in(CCell storage, CCell size, CCell avoided)
{
    CCell whole = FIELD(CCell, storage, SIZE) - avoided;
    return UNLIKELY(whole < size || FIELD(bool, storage, HOLDS_BUFFERS)) ? 0 : whole - size + 1;
}

INLINE int64_t first_margin(Runtime *run, CCell storage)
{
    return FIELD(char *, storage, DEFINED) ? run->first_margin(storage) : 0;
}

/* The carrier of ops/scalar/language.h. A line sees its operands and `w` as local names. Integers
 * have twice the width that the line is for, and the compiler computes only what is needed. */

#define IS_SIGNED(a) ((__typeof__(a))-1 < 0)
#define AS(a, x) ((__typeof__(a))(x))
#define SIGN_EXTENDED(x, width) ((int64_t)((uint64_t)(x) << (64 - (width))) >> (64 - (width)))
/* For operations that the machine has at 64 bits, where their operands fit that. */
#define AT_64(a, op, b) \
    (IS_SIGNED(a) ? AS(a, (int64_t)(a)op(int64_t)(b)) : AS(a, (uint64_t)(a)op(uint64_t)(b)))
#define ON_FLOATS(name, a, ...)                                                  \
    __builtin_choose_expr(sizeof(a) == 4, __builtin_##name##f(a, ##__VA_ARGS__), \
                          __builtin_##name(a, ##__VA_ARGS__))

#define c_truth(p) (p)
#define c_negation(p) (!(p))
#define c_both(p, q) ((p) & (q))
#define c_either(p, q) ((p) | (q))

#define c_like(a, n) AS(a, n)
#define c_add(a, b) ((a) + (b))
#define c_subtract(a, b) ((a) - (b))
#define c_multiply(a, b) ((a) * (b))
#define c_less(a, b) ((a) < (b))
#define c_equal(a, b) ((a) == (b))

#define c_bit_and(a, b) ((a) & (b))
#define c_bit_or(a, b) ((a) | (b))
#define c_bit_xor(a, b) ((a) ^ (b))
#define c_quotient(a, b) (IS_SIGNED(a) && (b) == -1 ? -(a) : AT_64(a, /, b))
#define IS_INEXACT(a, b) ((uint64_t)c_quotient(a, b) * (uint64_t)(b) != (uint64_t)(a))
#define c_floor_quotient(a, b) (c_quotient(a, b) - (IS_INEXACT(a, b) & (((a) < 0) != ((b) < 0))))
#define c_ceil_quotient(a, b) (c_quotient(a, b) + (IS_INEXACT(a, b) & (((a) < 0) == ((b) < 0))))
#define c_shift_left(a, b) (IS_SIGNED(a) ? (a)*AS(a, 1ULL << (unsigned)(b)) : (a) << ((b)&63))
#define FITS_64(a) (IS_SIGNED(a) ? (a) == (int64_t)(a) : (a) == (uint64_t)(a))
#define c_shift_right(a, b) (FITS_64(a) && (b) < 64 ? AT_64(a, >>, b) : (a) >> (b))
#define c_nonzero(a) ((a) != 0)
#define c_below(a, width) ((uint64_t)(a) < (width))
#define c_fits(a, width) (IS_SIGNED(a) ? (a) == SIGN_EXTENDED(a, width) : (a) >> (width) == 0)
#define c_quotient_fits(a, b, width) (!IS_SIGNED(a) || (b) != -1 || c_fits(-(a), width))
#define c_count_ones(a) AS(a, __builtin_popcountll(a))
#define c_bit_length(a) AS(a, (a) ? 64 - __builtin_clzll(a) : 0)
#define c_trailing_zeros(a) AS(a, __builtin_ctzll(a))

#define c_divide(a, b) ((a) / (b))
#define c_negate(a) (-(a))
#define c_absolute(a) ON_FLOATS(fabs, a)
#define c_less_or_equal(a, b) ((a) <= (b))
#define c_is_nan(a) ((a) != (a))
#define c_is_negative(a) (__builtin_signbit(a) != 0)
#define c_widened(a) ((double)(a))
#define c_rounded(a, mode) mode(a)
#define ROUND_UP(a) ON_FLOATS(ceil, a)
#define ROUND_DOWN(a) ON_FLOATS(floor, a)
#define ROUND_TOWARD_ZERO(a) ON_FLOATS(trunc, a)
#define ROUND_NEAREST_AWAY(a) ON_FLOATS(round, a)
#define ROUND_NEAREST_EVEN(a) ON_FLOATS(nearbyint, a)

/* The compiler knows only the exact functions. It would fold the others more precisely than the
 * library computes them. */
#define FOURTH(a, b, c, d, ...) d
#define DECLARE(T, name, ...) \
    extern __attribute__((const)) T name FOURTH(__VA_ARGS__, (T, T, T), (T, T), (T), )
#define c_library(name, a, ...)                                                                   \
    ({                                                                                            \
        DECLARE(double, name, a, ##__VA_ARGS__);                                                  \
        DECLARE(float, name##f, a, ##__VA_ARGS__);                                                \
        __builtin_choose_expr(sizeof(a) == 4, name##f(a, ##__VA_ARGS__), name(a, ##__VA_ARGS__)); \
    })

// clang-format off
#define EXACT_FUNCTIONS(T, f)                                                        \
    INLINE T sqrt##f(T a) { return __builtin_sqrt##f(a); }                           \
    INLINE T copysign##f(T a, T b) { return __builtin_copysign##f(a, b); }           \
    INLINE T fma##f(T a, T b, T c) { return __builtin_fma##f(a, b, c); }
EXACT_FUNCTIONS(double, )
EXACT_FUNCTIONS(float, f)
// clang-format on

/* A conversion also sees the type `To`, and its `least` and `greatest` numbers. One from a float
 * sees the nearest floats that are too small and too large. */
#define c_to_integer(a) ((To)(a))
#define c_to_float(a) ((To)(a))
#define c_is_in_range(a) ((a) > too_small && (a) < too_large)
#define c_least_result(a) least
#define c_greatest_result(a) greatest
#define c_zero_result(a) ((To)0)
