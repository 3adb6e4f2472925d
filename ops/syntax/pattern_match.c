/* Matching a text against a pattern. A variable takes as little as lets the rest match. */
#include "ops/syntax/patterns.h"

typedef struct Matcher {
    Context *context;
    Variables *variables;
    String pattern;
    bool is_syntax;
} Matcher;

static bool match_rest(const Matcher *matcher, String pattern, String text);

static String from(String text, const char *start)
{
    return trimmed(string_between(start, string_end(text)));
}

static bool starts_with(String text, char first)
{
    return text.length > 0 && *text.bytes == first;
}

/* The end of the number or `?` that the text starts with, or its start. */
static const char *skip_extent(String text)
{
    const char *at = text.bytes;
    while (at < string_end(text) && is_digit(*at))
        at++;
    return at + starts_with(text, '?');
}

static bool equal_but_for_spacing(String a, String b)
{
    while (a.length > 0 && starts_with(b, *a.bytes)) {
        a = from(a, a.bytes + 1);
        b = from(b, b.bytes + 1);
    }
    return a.length == 0 && b.length == 0;
}

/* A formula is not checked here. The caller compares the whole type, once it can be worked out. */
static bool match_as(const Matcher *matcher, String name, String piece, String pattern, String text)
{
    const String *bound = variable_text(matcher->variables, name);
    if (piece.length == 0 || (bound && !equal_but_for_spacing(*bound, piece)))
        return false;
    uint32_t count = matcher->variables->count;
    if (!bound && !is_formula(name))
        bind_variable(matcher->context, matcher->variables, name, piece);
    if (match_rest(matcher, pattern, text))
        return true;
    matcher->variables->count = count;
    return false;
}

/* As in `i#width`, or `#rows x`. */
static bool stands_for_number(const Matcher *matcher, String name, String after)
{
    bool follows_letter = name.bytes > matcher->pattern.bytes && is_letter(name.bytes[-1]);
    return *name.bytes == '#' &&
           (follows_letter || (!matcher->is_syntax && starts_with(after, 'x')));
}

static bool match_variable(const Matcher *matcher, String name, String after, String text)
{
    if (stands_for_number(matcher, name, after))
        return match_as(matcher, name, string_between(text.bytes, skip_extent(text)), after,
                        from(text, skip_extent(text)));
    bool may_be_type = starts_with(text, '!') || starts_with(text, '(') ||
                       (text.length > 0 && is_letter(*text.bytes));
    if (*name.bytes == '!' && !may_be_type)
        return false;
    const char *end = string_end(text);
    for (const char *at = text.bytes; at < end && !strchr(",%)]}>", *at);) {
        at = skip_unit(at, end);
        if (match_as(matcher, name, trimmed(string_between(text.bytes, at)), after, from(text, at)))
            return true;
    }
    return false;
}

static bool match_operands(const Matcher *matcher, String after, String text)
{
    while (starts_with(text, '%')) {
        text = from(text, text.bytes + 1);
        if (match_rest(matcher, after, text))
            return true;
        if (!starts_with(text, ','))
            break;
        text = from(text, text.bytes + 1);
    }
    return false;
}

static String first_word(String text)
{
    const char *at = text.bytes;
    while (at < string_end(text) && continues_identifier(*at))
        at++;
    return string_between(text.bytes, at);
}

static bool match_optional(const Matcher *matcher, String word, String after, String text)
{
    return (string_equal(first_word(text), word) &&
            match_rest(matcher, after, from(text, text.bytes + word.length))) ||
           match_rest(matcher, after, text);
}

static String without_extents(String text)
{
    for (;;) {
        const char *end = starts_with(text, '*') ? text.bytes + 1 : skip_extent(text);
        if (end == text.bytes || !starts_with(from(text, end), 'x'))
            return text;
        text = from(text, from(text, end).bytes + 1);
    }
}

static bool match_rest(const Matcher *matcher, String pattern, String text)
{
    while (pattern.length > 0) {
        String name = variable_at(pattern.bytes, string_end(pattern));
        String word = first_word(pattern);
        String next = from(pattern, pattern.bytes + 1);
        if (name.length > 0)
            return match_variable(matcher, name, from(pattern, string_end(name)), text);
        if (matcher->is_syntax && starts_with(pattern, '%'))
            return match_operands(matcher, next, text);
        if (matcher->is_syntax && word.length > 0 &&
            starts_with(from(pattern, string_end(word)), '?'))
            return match_optional(matcher, word,
                                  from(pattern, from(pattern, string_end(word)).bytes + 1), text);
        if (starts_with(pattern, '*') && starts_with(next, 'x'))
            return match_rest(matcher, from(next, next.bytes + 1), without_extents(text));
        if (starts_with(pattern, '?') && skip_extent(text) > text.bytes)
            text = from(text, skip_extent(text));
        else if (starts_with(text, *pattern.bytes))
            text = from(text, text.bytes + 1);
        else
            return false;
        pattern = next;
    }
    return text.length == 0;
}

bool match_type(Context *context, String pattern, String text, Variables *variables)
{
    return match_rest(&(Matcher){context, variables, pattern}, trimmed(pattern), trimmed(text));
}

bool is_type_or_elements(Context *context, String pattern, const Type *type)
{
    Temporaries mark = temporaries_mark(context);
    bool is_container = type_is_aggregate(type) && !type->representation;
    bool matches =
        match_type(context, pattern, type->text, &(Variables){0}) ||
        (is_container && match_type(context, pattern, type->element->text, &(Variables){0}));
    temporaries_drop(context, mark);
    return matches;
}

bool match_syntax(Context *context, String pattern, String text, Variables *variables)
{
    return match_rest(&(Matcher){context, variables, pattern, true}, trimmed(pattern),
                      trimmed(text));
}
