/* Output text. It grows in an arena or, given a sink, streams through a fixed buffer. */
#pragma once

#include <stdarg.h>

#include "attrs/support/arena.h"

typedef struct Sink {
    void (*write)(void *target, const char *bytes, size_t length);
    void *target;
} Sink;

typedef struct Text {
    Arena *arena;
    Sink sink;
    char *bytes;
    size_t length, capacity;
    /* By the address of a type or an attribute, the String to put for it. Either may be NULL. */
    const struct Table *type_aliases, *attribute_aliases;
} Text;

INLINE Text text_in(Arena *arena)
{
    return (Text){.arena = arena};
}

/* The caller ends with text_flush. */
Text text_to(Arena *arena, Sink sink);
/* Does nothing to a text without a sink. */
void text_flush(Text *text);
void text_make_room(Text *text, size_t size);

/* Where to write up to `size` bytes. The caller adds what it wrote to `length`. */
INLINE char *text_reserve(Text *text, size_t size)
{
    if (UNLIKELY(size >= text->capacity - text->length))
        text_make_room(text, size);
    return text->bytes + text->length;
}

INLINE void put_char(Text *text, char c)
{
    *text_reserve(text, 1) = c;
    text->length++;
}

INLINE void copy_ends(char *target, String source, size_t end_size)
{
    size_t last = source.length - end_size;
    memcpy(target, source.bytes, end_size);
    memcpy(target + last, source.bytes + last, end_size);
}

/* A short string is copied as two overlapping words, which avoids a call. */
INLINE void put_string(Text *text, String string)
{
    char *room = text_reserve(text, string.length);
    text->length += string.length;
    if (string.length > 16)
        memcpy(room, string.bytes, string.length);
    else if (string.length >= 8)
        copy_ends(room, string, 8);
    else if (string.length >= 4)
        copy_ends(room, string, 4);
    else if (string.length >= 2)
        copy_ends(room, string, 2);
    else if (string.length == 1)
        *room = *string.bytes;
}

INLINE void put(Text *text, const char *literal)
{
    put_string(text, string_of(literal));
}

/* A comma before every item but the first. */
INLINE void put_separator(Text *text, size_t item)
{
    if (item > 0)
        put(text, ", ");
}

/* As put_string, but a text with a sink does not grow to hold it. */
void put_long_string(Text *text, String string);
void put_unsigned(Text *text, uint64_t value);
void put_signed(Text *text, int64_t value);
/* Puts the text that the table has for a type or an attribute. False if it has none. */
bool put_aliased(Text *text, const struct Table *aliases, const void *object);
/* `?` for DYNAMIC. */
void put_size(Text *text, int64_t value);
/* `[1, 2, 3]` */
void put_integers(Text *text, Integers integers);
/* The same for a message, in scratch memory. */
const char *integers_text(Context *context, Integers integers);
/* `[1, ?, 3]` */
void put_sizes(Text *text, Integers sizes);
void put_hex_bytes(Text *text, const uint8_t *bytes, size_t count);
void put_quoted(Text *text, String string);
/* Bare if it is an identifier, else quoted. */
void put_name(Text *text, String name);
void put_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void put_format_with(Text *text, const char *format, va_list arguments);

/* What has been written, ending in a NUL. */
String text_string(Text *text);

/* Up to the first space. Such words are short, and a call of strcspn would take longer. */
INLINE String word_at_start(const char *words)
{
    const char *end = words;
    while (*end && *end != ' ')
        end++;
    return string_between(words, end);
}

/* Whether the word is one of those that spaces separate. */
bool lists_word(const char *words, String word);
