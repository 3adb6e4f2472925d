/* The tables of attributes and types. An entry is its text, or is in its dialect's encoding. */
#include <stdlib.h>

#include "ops/syntax/bytecode/file.h"

void fail_undecodable(const Stream *stream, const StoredDialect *dialect, const char *what)
{
    fail(stream->context, STATUS_INVALID, NOWHERE,
         "cannot decode %s, which the dialect '%.*s' stores in a way of its own; print the module "
         "as text with that dialect's tool, using --mlir-print-op-generic",
         what, SPREAD(dialect->name));
}

/* The text must be followed by a NUL, and last. */
static const void *parse_spelled(const Stream *stream, String text, bool is_type)
{
    Bytecode *file = stream->file;
    Parser *parser = file->parser;
    file->spelling = (Source){.text = text, .start = file->outline->start};
    parser->source = &file->spelling;
    parser->end = text.bytes + text.length;
    /* Each entry numbers the distinct attributes inside it anew. */
    parser->distinct_attrs = (Table){0};
    parser_move_to(parser, text.bytes);
    const void *parsed = is_type ? (const void *)parse_type(parser) : parse_attr(parser);
    if (parser->at != parser->end)
        stream_fail(stream, "there is text after an attribute or a type");
    return parsed;
}

static String lasting_text(const Stream *stream, Text *text)
{
    if (text->length > MAX_EXPANSION)
        fail(stream->context, STATUS_LIMIT, NOWHERE,
             "an attribute or a type expands past the limit of %d bytes", MAX_EXPANSION);
    return arena_string(&stream->context->arena, text_string(text));
}

const Type *type_from_text(Stream *stream, Text *text)
{
    return parse_spelled(stream, lasting_text(stream, text), true);
}

const Attr *attr_from_spelling(Stream *stream, Text *text)
{
    return parse_spelled(stream, lasting_text(stream, text), false);
}

const Attr *shared_attr(Stream *stream, Text *text)
{
    enum { LONGEST_WITHOUT_ALIAS = 200 };
    Context *context = stream->context;
    Aliases *aliases = &stream->file->module->aliases;
    Attr *attr = attr_new(context, ATTR_OPAQUE, NULL);
    if (text->length <= LONGEST_WITHOUT_ALIAS) {
        attr->text = lasting_text(stream, text);
        return attr;
    }
    Text definition = text_in(&context->scratch);
    put_format(&definition, "#attr%u", aliases->definitions.count);
    attr->text = lasting_text(stream, &definition);
    put(&definition, " = ");
    put_string(&definition, text_string(text));
    LIST_PUSH(&context->arena, &aliases->definitions,
              (AliasDefinition){lasting_text(stream, &definition)});
    stream->file->current->weight = 1;
    return attr;
}

const Type *type_from_name(Stream *stream, const char *name)
{
    Text text = text_in(&stream->context->scratch);
    put(&text, name);
    return type_from_text(stream, &text);
}

#define DISTINCT "distinct["

/* Each text numbers its distinct attributes from 0, and shares none with another. Adding its offset
 * in the file keeps them apart. */
static String with_own_numbers(const Stream *stream, const char *at)
{
    Text text = text_in(&stream->context->scratch);
    for (bool is_quoted = false; *at;) {
        if (!is_quoted && strncmp(at, DISTINCT, strlen(DISTINCT)) == 0) {
            char *end;
            unsigned long long number = strtoull(at + strlen(DISTINCT), &end, 10);
            put_format(&text, DISTINCT "%llu", number + stream_offset(stream));
            at = end;
            continue;
        }
        is_quoted ^= *at == '"';
        if (*at == '\\' && at[1])
            put_char(&text, *at++);
        put_char(&text, *at++);
    }
    return lasting_text(stream, &text);
}

static const void *decode_text(const Stream *stream, bool is_type)
{
    if (stream_left(stream) == 0 || stream->end[-1] != '\0')
        stream_fail(stream, "a text does not end");
    String text = {(const char *)stream->at, stream_left(stream) - 1};
    if (strstr(text.bytes, DISTINCT))
        text = with_own_numbers(stream, text.bytes);
    return parse_spelled(stream, text, is_type);
}

static const void *decode_custom(Stream *stream, const StoredDialect *dialect, bool is_type)
{
    const DialectEncoding *encoding = dialect->encoding;
    const void *decoded = NULL;
    if (is_type && encoding->type)
        decoded = encoding->type(stream, stream_varint(stream));
    else if (!is_type && encoding->attr)
        decoded = encoding->attr(stream, stream_varint(stream));
    if (!decoded)
        fail_undecodable(stream, dialect, is_type ? "a type" : "an attribute");
    stream_finish(stream);
    return decoded;
}

static void decode_entry(const Stream *user, Entry *entry, bool is_type)
{
    Context *context = user->context;
    Bytecode *file = user->file;
    Stream stream = {context, file, entry->start, entry->end};
    if (entry->is_being_decoded)
        stream_fail(&stream, "an attribute or a type holds itself");
    Temporaries mark = temporaries_mark(context);
    Entry *outer = file->current;
    file->current = entry;
    entry->is_being_decoded = true;
    entry->weight = 1;
    nesting_enter(context, NOWHERE);
    entry->decoded = entry->is_text ? decode_text(&stream, is_type)
                                    : decode_custom(&stream, entry->dialect, is_type);
    nesting_leave(context);
    file->current = outer;
    temporaries_drop(context, mark);
}

static void add_part(Context *context, Entry *whole, const Entry *part)
{
    whole->weight += part->weight;
    whole->depth = (uint16_t)larger(whole->depth, part->depth + 1);
    if (whole->depth > MAX_NESTING || whole->weight > MAX_EXPANSION)
        fail(context, STATUS_LIMIT, NOWHERE,
             "an attribute or a type expands past the limit of %d levels or %d parts", MAX_NESTING,
             MAX_EXPANSION);
}

INLINE const void *use_entry(const Stream *stream, Entry *entry, bool is_type)
{
    if (!entry->decoded)
        decode_entry(stream, entry, is_type);
    if (stream->file->current)
        add_part(stream->context, stream->file->current, entry);
    return entry->decoded;
}

const Attr *attr_at(const Stream *stream, uint64_t index)
{
    const Bytecode *file = stream->file;
    index = checked_index(stream, index, file->attrs.count, "attribute");
    return use_entry(stream, &file->attrs.items[index], false);
}

const Type *type_at(const Stream *stream, uint64_t index)
{
    const Bytecode *file = stream->file;
    index = checked_index(stream, index, file->types.count, "type");
    return use_entry(stream, &file->types.items[index], true);
}

const Attr *checked_attr(const Stream *stream, const Attr *attr, AttrKind kind)
{
    if (attr->kind != kind)
        stream_fail(stream, "an attribute is of the wrong kind");
    return attr;
}

const Attr *stream_attr(Stream *stream)
{
    return attr_at(stream, stream_varint(stream));
}

const Attr *stream_attr_of_kind(Stream *stream, AttrKind kind)
{
    return checked_attr(stream, stream_attr(stream), kind);
}

const Attr *stream_optional_attr(Stream *stream)
{
    bool is_present;
    uint64_t index = stream_flagged(stream, &is_present);
    return is_present ? attr_at(stream, index) : NULL;
}

const Type *stream_type(Stream *stream)
{
    return type_at(stream, stream_varint(stream));
}
