/* The vocabulary that every other header uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define INLINE static inline __attribute__((always_inline))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNUSED __attribute__((unused))

typedef struct Context Context;

/* Bytes that someone else owns. They need not end in a NUL. */
typedef struct String {
    const char *bytes;
    size_t length;
} String;

/* Prints a String: printf("%.*s", SPREAD(name)). */
#define SPREAD(string) (int)(string).length, (string).bytes

INLINE String string_of(const char *text)
{
    return (String){text, strlen(text)};
}

INLINE String string_between(const char *start, const char *end)
{
    return (String){start, (size_t)(end - start)};
}

INLINE bool ends_equal(const char *a, const char *b, size_t length, size_t end_size)
{
    size_t last = length - end_size;
    return memcmp(a, b, end_size) == 0 && memcmp(a + last, b + last, end_size) == 0;
}

/* A short string is compared as two overlapping words, one at each end, which avoids a call. */
INLINE bool string_equal(String a, String b)
{
    size_t length = a.length;
    if (length != b.length || length == 0)
        return length == b.length;
    if (length > 16)
        return memcmp(a.bytes, b.bytes, length) == 0;
    if (length >= 8)
        return ends_equal(a.bytes, b.bytes, length, 8);
    if (length >= 4)
        return ends_equal(a.bytes, b.bytes, length, 4);
    return length == 1 ? *a.bytes == *b.bytes : ends_equal(a.bytes, b.bytes, length, 2);
}

INLINE bool string_is(String string, const char *text)
{
    return string_equal(string, string_of(text));
}

INLINE bool string_contains(String string, char byte)
{
    return string.length > 0 && memchr(string.bytes, byte, string.length);
}

/* A borrowed list of extents, strides, positions or the like. */
typedef struct Integers {
    const int64_t *items;
    size_t count;
} Integers;

/* The marker for a size, stride or offset that is only known at run time. */
#define DYNAMIC INT64_MIN

INLINE bool integers_equal(Integers a, Integers b)
{
    return a.count == b.count &&
           (a.count == 0 || memcmp(a.items, b.items, a.count * sizeof(int64_t)) == 0);
}

INLINE size_t count_equal(Integers list, int64_t number)
{
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++)
        count += list.items[i] == number;
    return count;
}

INLINE size_t count_dynamic(Integers list)
{
    return count_equal(list, DYNAMIC);
}

INLINE int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

INLINE int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* How many parts of this size it takes to cover a count that is not negative. */
INLINE int64_t divide_up(int64_t count, int64_t part)
{
    return count > 0 ? (count - 1) / part + 1 : 0;
}

/* Mixes a word into a hash. The highest bits are the best, so index a cache by those. */
INLINE uint64_t mix_word(uint64_t hash, uint64_t word)
{
    return ((hash >> 32 | hash << 32) ^ word) * 0x9E3779B97F4A7C15;
}

/* The classes of <ctype.h> follow the locale, and MLIR's grammar does not. */
INLINE bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

INLINE bool is_letter(char c)
{
    return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

INLINE bool is_hex_digit(char c)
{
    return is_digit(c) || ((c | ' ') >= 'a' && (c | ' ') <= 'f');
}

INLINE uint8_t hex_digit_value(char c)
{
    return (uint8_t)((c & 0xF) + (c >> 6 & 1) * 9);
}

INLINE bool take_prefix(String *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->bytes, prefix, length) != 0)
        return false;
    *text = (String){text->bytes + length, text->length - length};
    return true;
}

INLINE bool starts_identifier(char c)
{
    return is_letter(c) || c == '_';
}

enum { IN_IDENTIFIER = 1, IN_SUFFIX_NAME = 2 };
extern const uint8_t character_classes[256];

INLINE bool continues_identifier(char c)
{
    return character_classes[(uint8_t)c] & IN_IDENTIFIER;
}

/* The end of what follows a `%`, `^`, `#` or `!`: a number, or a name that may hold dashes. */
INLINE const char *skip_suffix_name(const char *at)
{
    if (is_digit(*at)) {
        while (is_digit(*at))
            at++;
        return at;
    }
    while (character_classes[(uint8_t)*at])
        at++;
    return at;
}

enum { CACHE_LINE = 64 };

/* A hint that these bytes will soon be read. Any address will do. */
INLINE void prefetch_bytes(const void *address, size_t size)
{
    for (uintptr_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)address + offset));
}
