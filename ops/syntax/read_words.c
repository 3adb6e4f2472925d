/* Space, names, strings and brackets. */
#include <stdio.h>

#include "ops/syntax/reader.h"

/* As in MLIR, a NUL before the end of the text is space. */
const char *skip_space(const Parser *parser, const char *at)
{
    for (;;) {
        at += *at == '\n';
        while (*at == ' ')
            at++;
        if ((unsigned char)*at > '/' || *at == '%')
            return at;
        while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
            at++;
        if (at[0] == '/' && at[1] == '/') {
            do
                at += 1 + strcspn(at + 1, "\n\r");
            while (*at == '\0' && at < parser->end);
        } else if (*at == '\0' && at < parser->end) {
            at++;
        } else {
            return at;
        }
    }
}

void parse_fail_at(const Parser *parser, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_with(parser->context, STATUS_INVALID, parser_position_of(parser, at), format, arguments);
}

void parse_expected(const Parser *parser, const char *what)
{
    String gap = string_between(parser->last_end, parser->at);
    bool is_on_later_line = string_contains(gap, '\n') && gap.bytes != parser->source->text.bytes;
    parse_fail_at(parser, is_on_later_line ? parser->last_end : parser->at, "expected %s", what);
}

void parse_expected_literal(const Parser *parser, String text)
{
    char quoted[64];
    snprintf(quoted, sizeof quoted, "'%.*s'", SPREAD(text));
    parse_expected(parser, quoted);
}

String peek_word(const Parser *parser)
{
    const char *end = parser->at;
    if (starts_identifier(*end))
        while (continues_identifier(*end))
            end++;
    return string_between(parser->at, end);
}

String parse_word(Parser *parser, const char *what)
{
    String word = peek_word(parser);
    if (word.length == 0)
        parse_expected(parser, what);
    parser_move_to(parser, word.bytes + word.length);
    return word;
}

const char *skip_string(const Parser *parser, const char *open)
{
    const char *at = open + 1;
    for (;;) {
        at += strcspn(at, "\"\\\n");
        if (*at == '"')
            return at + 1;
        if (*at != '\\' || at[1] == '\0')
            parse_fail_at(parser, open, "this string has no closing quote");
        at += 2;
    }
}

static char read_escape(const Parser *parser, const char **cursor)
{
    const char *at = *cursor;
    *cursor += 2;
    if (at[1] == '"' || at[1] == '\\')
        return at[1];
    if (at[1] == 'n' || at[1] == 't')
        return at[1] == 'n' ? '\n' : '\t';
    if (!is_hex_digit(at[1]) || !is_hex_digit(at[2]))
        parse_fail_at(parser, at, "unknown escape in a string");
    ++*cursor;
    return (char)(hex_digit_value(at[1]) << 4 | hex_digit_value(at[2]));
}

String parse_string(Parser *parser)
{
    if (peek(parser) != '"')
        parse_expected(parser, "a string");
    const char *end = skip_string(parser, parser->at) - 1;
    String raw = string_between(parser->at + 1, end);
    parser_move_to(parser, end + 1);
    if (!string_contains(raw, '\\'))
        return raw;
    char *bytes = arena_allocate(&parser->context->arena, raw.length);
    size_t length = 0;
    for (const char *at = raw.bytes; at < end; length++) {
        if (*at == '\\')
            bytes[length] = read_escape(parser, &at);
        else
            bytes[length] = *at++;
    }
    return (String){bytes, length};
}

String parse_name(Parser *parser, const char *what)
{
    return peek(parser) == '"' ? parse_string(parser) : parse_word(parser, what);
}

String parse_symbol_name(Parser *parser)
{
    if (peek(parser) != '@')
        parse_expected(parser, "a symbol, such as '@name'");
    parser->last_end = ++parser->at;
    return parse_name(parser, "a name after '@'");
}

static char closing_bracket(char open)
{
    switch (open) {
    case '<':
        return '>';
    case '(':
        return ')';
    case '[':
        return ']';
    case '{':
        return '}';
    default:
        return '\0';
    }
}

const char *skip_brackets(const Parser *parser, const char *open)
{
    nesting_enter(parser->context, parser_position_of(parser, open));
    const char *at = open + 1;
    while (*at != closing_bracket(*open)) {
        bool is_operator = (at[0] == '-' && at[1] == '>') || (at[0] == '>' && at[1] == '=');
        if (is_operator)
            at += 2;
        else if (*at == '"')
            at = skip_string(parser, at);
        else if (closing_bracket(*at))
            at = skip_brackets(parser, at);
        else if (*at == '\0' || strchr(">)]}", *at))
            parse_fail_at(parser, open, "this '%c' is not closed", *open);
        else
            at++;
    }
    nesting_leave(parser->context);
    return at + 1;
}

static bool is_alias_at(const char *at)
{
    const char *end = skip_suffix_name(at + 1);
    return *end != '<' && !string_contains(string_between(at, end), '.');
}

bool peek_alias(const Parser *parser)
{
    return is_alias_at(parser->at);
}

bool mentions_alias(String text)
{
    for (const char *at = text.bytes; at < text.bytes + text.length; at++)
        if ((*at == '#' || *at == '!') && is_alias_at(at))
            return true;
    return false;
}

static bool put_alias(Parser *parser, Text *text, String name)
{
    if (!is_alias_at(name.bytes))
        return false;
    const Type *type = table_find(&parser->type_aliases, name);
    const Attr *attr = aliased_attr(parser, name);
    if (type)
        put_type(text, type);
    else if (attr)
        put_attr(text, attr);
    if (text->length > MAX_EXPANSION)
        fail(parser->context, STATUS_LIMIT, parser_position_of(parser, name.bytes),
             "aliases expand past the limit of %d bytes", MAX_EXPANSION);
    return type || attr;
}

/* `4 x i8` is `4xi8`, but otherwise two words stay apart. */
static bool separates_words(String before, const char *after)
{
    const char *last = before.bytes + before.length - 1;
    bool is_in_shape = (is_digit(*last) && *after == 'x') ||
                       (*last == 'x' && (is_digit(last[-1]) || last[-1] == '?'));
    return continues_identifier(*last) && continues_identifier(*after) && !is_in_shape;
}

static String without_spacing(Parser *parser, String text)
{
    Text tokens = text_in(&parser->context->scratch);
    for (const char *at = text.bytes; at < text.bytes + text.length;) {
        size_t spaces = strspn(at, " \t\n");
        at += spaces;
        if (spaces > 0 && separates_words(text_string(&tokens), at))
            put_char(&tokens, ' ');
        const char *next = *at == '"' ? skip_string(parser, at) : at + 1;
        put_string(&tokens, string_between(at, next));
        at = next;
    }
    return arena_string(&parser->arena, text_string(&tokens));
}

/* A tool that lacks the dialect compares such texts by their bytes, so we print one as it came. */
String first_spelling(Parser *parser, String text)
{
    parser = parser->speller ?: parser;
    String *first = table_find(&parser->spellings, text);
    if (first)
        return *first;
    text = arena_string(&parser->context->arena, text);
    TableEntry *entry =
        table_insert(&parser->arena, &parser->spellings, without_spacing(parser, text));
    if (!entry->value) {
        entry->value = COPY_ARRAY(&parser->arena, &text, 1);
        LIST_PUSH(&parser->context->arena, &parser->first_spellings, text);
    }
    first = entry->value;
    table_insert(&parser->arena, &parser->spellings, text)->value = first;
    return *first;
}

/* `!d<name>` is `!d.name`, and `!d<name<...>>` is `!d.name<...>`, which is how MLIR prints them. */
static bool is_long_form(const Parser *parser, String name, const char *end)
{
    const char *at = name.bytes + name.length + 1;
    if (string_contains(name, '.') || !starts_identifier(*at))
        return false;
    while (continues_identifier(*at) && *at != '$')
        at++;
    return (*at == '<' ? skip_brackets(parser, at) : at) == end - 1;
}

/* Aliases inside the text are replaced, so that it equals the same written without them. */
String parse_dialect_text(Parser *parser)
{
    const char *start = parser->at;
    String name = parse_prefixed_name(parser, *start, "a name after the sigil");
    const char *end = name.bytes + name.length;
    if (*end != '<')
        return name;
    end = skip_brackets(parser, end);
    parser_move_to(parser, end);

    Text text = text_in(&parser->context->scratch);
    if (is_long_form(parser, name, end)) {
        put_format(&text, "%.*s.", SPREAD(name));
        start += name.length + 1;
        end--;
    }
    for (const char *at = start; at < end;) {
        bool has_sigil = *at == '#' || *at == '!';
        const char *next = *at == '"' ? skip_string(parser, at) : at + 1;
        String piece = string_between(at, has_sigil ? skip_suffix_name(next) : next);
        if (*at != '\r' && !(has_sigil && put_alias(parser, &text, piece)))
            put_string(&text, piece);
        at += piece.length;
    }
    return first_spelling(parser, text_string(&text));
}
