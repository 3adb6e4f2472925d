#include "attrs/support/text.h"

#include <stdarg.h>
#include <stdio.h>

#include "attrs/support/context.h"

enum { STREAM_BUFFER = 64 << 10, HEX_RUN = 4096 };

Text text_to(Arena *arena, Sink sink)
{
    return (Text){arena, sink, arena_allocate(arena, STREAM_BUFFER), 0, STREAM_BUFFER};
}

void text_flush(Text *text)
{
    if (!text->sink.write)
        return;
    if (text->length > 0)
        text->sink.write(text->sink.target, text->bytes, text->length);
    text->length = 0;
}

void text_make_room(Text *text, size_t size)
{
    /* The last byte stays, so that a printer can look at it or take it back. */
    if (text->sink.write && text->length > 0) {
        char last = text->bytes[--text->length];
        text_flush(text);
        text->bytes[text->length++] = last;
    }
    if (size < text->capacity - text->length)
        return;
    size_t capacity = 2 * text->capacity + size + 64;
    char *moved = arena_allocate(text->arena, capacity);
    if (text->length > 0)
        memcpy(moved, text->bytes, text->length);
    text->bytes = moved;
    text->capacity = capacity;
}

/* The last piece goes through the buffer, so that a printer can look back at it. */
void put_long_string(Text *text, String string)
{
    while (text->sink.write && string.length > STREAM_BUFFER / 2) {
        text_flush(text);
        text->sink.write(text->sink.target, string.bytes, STREAM_BUFFER / 2);
        string = string_between(string.bytes + STREAM_BUFFER / 2, string.bytes + string.length);
    }
    put_string(text, string);
}

/* Writes straight to the output. Copying from a buffer of digits would stall store forwarding. */
void put_unsigned(Text *text, uint64_t value)
{
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        length++;
    char *digits = text_reserve(text, length);
    text->length += length;
    for (size_t i = length; i-- > 0; value /= 10)
        digits[i] = (char)('0' + value % 10);
}

void put_signed(Text *text, int64_t value)
{
    if (value < 0)
        put_char(text, '-');
    put_unsigned(text, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void put_size(Text *text, int64_t value)
{
    if (value == DYNAMIC)
        put_char(text, '?');
    else
        put_signed(text, value);
}

static void put_list(Text *text, Integers integers, void (*put_item)(Text *, int64_t))
{
    put_char(text, '[');
    for (size_t i = 0; i < integers.count; i++) {
        put_separator(text, i);
        put_item(text, integers.items[i]);
    }
    put_char(text, ']');
}

void put_integers(Text *text, Integers integers)
{
    put_list(text, integers, put_signed);
}

void put_sizes(Text *text, Integers sizes)
{
    put_list(text, sizes, put_size);
}

const char *integers_text(Context *context, Integers integers)
{
    Text text = text_in(&context->scratch);
    put_integers(&text, integers);
    return text_string(&text).bytes;
}

/* Arithmetic and not a table, so that the loop below vectorises. */
INLINE char hex_digit(uint8_t nibble)
{
    return (char)(nibble + (nibble > 9 ? 'A' - 10 : '0'));
}

VECTORISED static void encode_hex(char *restrict digits, const uint8_t *restrict bytes,
                                  size_t count)
{
    for (size_t i = 0; i < count; i++) {
        digits[2 * i] = hex_digit(bytes[i] >> 4);
        digits[2 * i + 1] = hex_digit(bytes[i] & 0xF);
    }
}

void put_hex_bytes(Text *text, const uint8_t *bytes, size_t count)
{
    for (size_t done = 0; done < count; done += HEX_RUN) {
        size_t run = count - done < HEX_RUN ? count - done : HEX_RUN;
        encode_hex(text_reserve(text, 2 * run), bytes + done, run);
        text->length += 2 * run;
    }
}

void put_quoted(Text *text, String string)
{
    put_char(text, '"');
    for (size_t i = 0; i < string.length; i++) {
        uint8_t byte = (uint8_t)string.bytes[i];
        if (byte == '\\') {
            put(text, "\\\\");
        } else if (byte >= ' ' && byte <= '~' && byte != '"') {
            put_char(text, (char)byte);
        } else {
            put_char(text, '\\');
            put_hex_bytes(text, &byte, 1);
        }
    }
    put_char(text, '"');
}

void put_name(Text *text, String name)
{
    bool is_bare = name.length > 0 && starts_identifier(name.bytes[0]);
    for (size_t i = 1; is_bare && i < name.length; i++)
        is_bare = continues_identifier(name.bytes[i]);
    if (is_bare)
        put_string(text, name);
    else
        put_quoted(text, name);
}

void put_format_with(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    vsnprintf(text_reserve(text, length + 1), length + 1, format, arguments);
    text->length += length;
}

void put_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_format_with(text, format, arguments);
    va_end(arguments);
}

String text_string(Text *text)
{
    *text_reserve(text, 1) = '\0';
    return (String){text->bytes, text->length};
}

bool put_aliased(Text *text, const Table *aliases, const void *object)
{
    const String *written = table_find(aliases, KEY_AT(&object));
    if (written)
        put_string(text, *written);
    return written;
}

bool lists_word(const char *words, String word)
{
    for (const char *at = words; *at; at += *at == ' ') {
        String listed = word_at_start(at);
        if (listed.length > 0 && string_equal(listed, word))
            return true;
        at += listed.length;
    }
    return false;
}
