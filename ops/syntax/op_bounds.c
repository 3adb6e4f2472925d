#include "ops/syntax/op_bounds.h"

#include "ops/syntax/reader.h"

bool has_line_break(const char *from, const char *to)
{
    while (from < to && *from != '\n' && *from != '\r')
        from++;
    return from < to;
}

size_t indentation_at(const Parser *parser, const char *at)
{
    while (at > parser->source->text.bytes && at[-1] != '\n')
        at--;
    return strspn(at, " \t");
}

static String word_at(const char *at)
{
    const char *end = at;
    while (starts_identifier(*at) && continues_identifier(*end))
        end++;
    return string_between(at, end);
}

static const char *after_word(const Parser *parser, String word)
{
    return skip_space(parser, word.bytes + word.length);
}

static const char *after_name(const Parser *parser, const char *sigil)
{
    return skip_space(parser, skip_suffix_name(sigil + 1));
}

static bool is_one_of(char character, const char *characters)
{
    return character != '\0' && strchr(characters, character);
}

/* Keys of dictionaries and items of lists are followed by these, and names of ops are not. */
static bool is_key(const Parser *parser, String word)
{
    return is_one_of(*after_word(parser, word), "=,");
}

static bool starts_generic_op(const Parser *parser, const char *at)
{
    return *at == '"' && *skip_space(parser, skip_string(parser, at)) == '(';
}

/* What follows `%a, %b:2 =`, or NULL if that is not what is there. */
static const char *after_results(const Parser *parser, const char *at)
{
    while (*at == '%') {
        at = after_name(parser, at);
        if (*at == ':' && is_digit(*skip_space(parser, at + 1)))
            at = skip_space(parser, skip_suffix_name(skip_space(parser, at + 1)));
        if (*at == '=')
            return skip_space(parser, at + 1);
        if (*at != ',')
            break;
        at = skip_space(parser, at + 1);
    }
    return NULL;
}

static bool starts_op_with_results(const Parser *parser, const char *at, bool needs_prefix)
{
    const char *name = after_results(parser, at);
    if (!name)
        return false;
    String word = word_at(name);
    return starts_generic_op(parser, name) ||
           (word.length > 0 && (!needs_prefix || string_contains(word, '.')));
}

bool peek_next_op(const Parser *parser)
{
    return has_line_break(parser->last_end, parser->at) &&
           starts_op_with_results(parser, parser->at, false);
}

static bool starts_label(const Parser *parser, const char *at)
{
    at = after_name(parser, at);
    for (size_t depth = 0; at < parser->end && (depth > 0 || *at == '(');) {
        depth += (*at == '(') - (*at == ')');
        at = skip_space(parser, *at == '"' ? skip_string(parser, at) : at + 1);
    }
    return *at == ':';
}

/* In a kept op's region any word may be an op of its dialect, so the layout has to decide. */
static bool word_starts_op(Parser *parser, const char *op, const char *last_end, String word)
{
    if (is_key(parser, word))
        return false;
    if (string_contains(word, '.'))
        return true;
    char next = *after_word(parser, word);
    if (!parser->scope->is_kept)
        return next != '(' && custom_op_info(parser, word);
    bool is_next_clause =
        string_is(word, "attributes") || (last_end[-1] == '}' && is_one_of(next, "{("));
    return !is_next_clause && indentation_at(parser, word.bytes) <= indentation_at(parser, op);
}

static bool demands_more(const char *last_end)
{
    return is_one_of(last_end[-1], ",:=<") || (last_end[-1] == '>' && last_end[-2] == '-');
}

bool op_ends_at(Parser *parser, const char *op, const char *last_end)
{
    const char *at = skip_space(parser, last_end);
    if (at >= parser->end || *at == '}')
        return true;
    if (at == last_end || demands_more(last_end))
        return false;
    bool is_on_new_line = has_line_break(last_end, at);
    if (*at == '%')
        return starts_op_with_results(parser, at, !is_on_new_line);
    if (!is_on_new_line)
        return false;
    switch (*at) {
    case '^':
        return starts_label(parser, at);
    case '#':
    case '!':
        return *after_name(parser, at) == '=';
    case '{':
        return at[1] == '-' && at[2] == '#';
    case '"':
        return starts_generic_op(parser, at);
    default:
        return starts_identifier(*at) && word_starts_op(parser, op, last_end, word_at(at));
    }
}

/* `{a.b}` may be a region or a dictionary. It has nothing to fold, so it stays text. */
bool opens_region(const Parser *parser, const char *brace)
{
    const char *at = skip_space(parser, brace + 1);
    if (*at == '^')
        return starts_label(parser, at);
    if (*at == '%')
        return starts_op_with_results(parser, at, false);
    if (*at == '"')
        return starts_generic_op(parser, at);
    String word = word_at(at);
    if (word.length == 0 || is_key(parser, word) || *after_word(parser, word) == '}')
        return false;
    return has_line_break(brace, at) || *after_word(parser, word) != ':';
}
