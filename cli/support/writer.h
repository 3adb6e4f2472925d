/* Buffered output, in which users' text stays text: in JSON, in HTML and on a terminal. */
#pragma once

#include <string.h>

#include "interp/pleat.h"

typedef struct Writer {
    pleat_sink sink;
    size_t length;
    char bytes[32 << 10];
} Writer;

/* The caller ends with writer_flush. */
void writer_start(Writer *writer, pleat_sink sink);
void writer_flush(Writer *writer);

static inline void write_bytes(Writer *writer, const char *bytes, size_t length)
{
    if (length <= sizeof writer->bytes - writer->length) {
        memcpy(writer->bytes + writer->length, bytes, length);
        writer->length += length;
        return;
    }
    writer_flush(writer);
    writer->sink.write(writer->sink.target, bytes, length);
}

/* Whether it is a byte of UTF-8 other than the first of its character. */
static inline bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* A string from the library is NULL when memory is short. */
static inline const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* Here and in write_escaped, NULL is no text. */
static inline void write_text(Writer *writer, const char *text)
{
    text = or_empty(text);
    write_bytes(writer, text, strlen(text));
}

void write_number(Writer *writer, uint64_t number);
/* For short, trusted text: the result is not escaped, and is cut at 512 bytes. */
void write_format(Writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each replaces what is not UTF-8. */
typedef enum Escape {
    /* Inside a string. */
    FOR_JSON,
    /* In an element, or in an attribute between double quotes. */
    FOR_HTML,
    /* Control characters other than the tab become `?`. */
    FOR_TERMINAL,
    /* The same, but line feeds are kept too. */
    FOR_TERMINAL_LINES,
} Escape;

void write_escaped_bytes(Writer *writer, Escape escape, const char *bytes, size_t length);
void write_escaped(Writer *writer, Escape escape, const char *text);
/* With its quotes. NULL is written as `null`. */
void write_json_string(Writer *writer, const char *text);
/* `, "key": "text"` */
void write_json_member(Writer *writer, const char *key, const char *text);
