/* A cursor over part of a bytecode file, and what can be read with it.
 *
 * Nothing in a file is trusted. Each function here checks the bytes that are left and the index
 * that it reads, and fails as invalid input. Lists are in scratch memory; strings point into the
 * file. */
#pragma once

#include "ops/ir/ir.h"

typedef struct Bytecode Bytecode;

typedef struct Stream {
    Context *context;
    Bytecode *file;
    const uint8_t *at, *end;
} Stream;

/* For a file that breaks the format. */
_Noreturn void stream_fail(const Stream *stream, const char *format, ...) PRINTF_LIKE(2);

INLINE size_t stream_left(const Stream *stream)
{
    return (size_t)(stream->end - stream->at);
}

/* From the start of the file. */
size_t stream_offset(const Stream *stream);
/* Splits off the next bytes. */
Stream stream_part(Stream *stream, uint64_t size);
/* Fails if anything is left. */
void stream_finish(const Stream *stream);
/* Skips the padding up to a multiple of `alignment`, counted from the start of the file. */
void stream_align(Stream *stream, uint64_t alignment);

uint8_t stream_byte(Stream *stream);
uint64_t stream_long_varint(Stream *stream);

INLINE uint64_t stream_varint(Stream *stream)
{
    if (stream->at < stream->end && *stream->at & 1)
        return *stream->at++ >> 1;
    return stream_long_varint(stream);
}

/* A varint whose lowest bit is a flag. */
INLINE uint64_t stream_flagged(Stream *stream, bool *flag)
{
    uint64_t number = stream_varint(stream);
    *flag = number & 1;
    return number >> 1;
}

int64_t stream_signed(Stream *stream);
/* The length of a list whose items follow, and take at least a byte each. */
uint32_t stream_count(Stream *stream);
/* The same check, of a length that has been read. */
uint32_t checked_count(const Stream *stream, uint64_t count);
/* Fails unless the index is below the count. */
size_t checked_index(const Stream *stream, uint64_t index, size_t count, const char *what);
/* A count, and so many signed varints. */
Integers stream_integers(Stream *stream);
/* A size, and so many bytes. */
String stream_blob(Stream *stream);

/* These read an index into one of the file's tables. */

String stream_string(Stream *stream);
const Attr *stream_attr(Stream *stream);
const Attr *stream_attr_of_kind(Stream *stream, AttrKind kind);
/* NULL if it is absent. */
const Attr *stream_optional_attr(Stream *stream);
const Type *stream_type(Stream *stream);
/* The type of a `dense_resource`, and its blob. */
const Attr *stream_resource(Stream *stream);

/* Parts that the encodings of several dialects share. */

Types stream_types(Stream *stream);
/* `[a, b]` */
const Attr *stream_list(Stream *stream);
const Attr *stream_dictionary(Stream *stream);
/* A type, and an integer or a float of it. */
const Attr *stream_number(Stream *stream);
/* An f64, without a type before it. */
const Attr *stream_double(Stream *stream);
/* A type, and the blob of its elements. */
const Attr *stream_dense(Stream *stream);
/* Extents, and an element type. `encoding` may be NULL. */
const Type *stream_tensor_type(Stream *stream, const Attr *encoding);
const Type *stream_function_type(Stream *stream);
const Type *stream_tuple_type(Stream *stream);

/* The text reader knows which types and attributes are valid, so a decoder may spell one out for
 * it. The text is copied. */
const Type *type_from_text(Stream *stream, Text *text);
const Attr *attr_from_spelling(Stream *stream, Text *text);
/* For a dialect's attribute that many others may hold, and whose text is known to be valid. A long
 * one becomes an alias of the module, or its text would be repeated in each. */
const Attr *shared_attr(Stream *stream, Text *text);
/* The text of a dialect's attribute, between an opening that it must have and its last `>`. */
String attr_inside(const Stream *stream, const Attr *attr, const char *opening);
String stream_inside(Stream *stream, const char *opening);
/* A type without parts, such as `f32`. */
const Type *type_from_name(Stream *stream, const char *name);
/* The next type, between two pieces of text: `complex<` and `>`. */
const Type *stream_type_within(Stream *stream, const char *before, const char *after);
/* `2x?x[4]x`, from a list of extents. Bit i of `scalable` brackets extent i. */
void put_dimension_list(Text *text, Integers extents, uint64_t scalable);
