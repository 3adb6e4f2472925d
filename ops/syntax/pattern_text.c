/* Finding the variables of a text, and replacing them. */
#include <errno.h>
#include <stdlib.h>

#include "ops/syntax/patterns.h"

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static bool starts_comment(const char *at, const char *end)
{
    return end - at >= 2 && at[0] == '/' && at[1] == '/';
}

/* `at` itself, unless a string or a comment starts there. */
static const char *skip_prose(const char *at, const char *end)
{
    if (starts_comment(at, end))
        return memchr(at, '\n', (size_t)(end - at)) ?: end;
    if (*at != '"')
        return at;
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\' && at + 1 < end;
    return at < end ? at + 1 : end;
}

static bool is_operator(const char *at, const char *end)
{
    return end - at >= 2 &&
           (memcmp(at, "->", 2) == 0 || memcmp(at, ">=", 2) == 0 || memcmp(at, "<=", 2) == 0);
}

const char *skip_unit(const char *at, const char *end)
{
    int64_t depth = 0;
    do {
        const char *next = is_operator(at, end) ? at + 2 : skip_prose(at, end);
        if (next == at) {
            depth += *at == '(' || *at == '[' || *at == '{' || *at == '<';
            depth -= *at == ')' || *at == ']' || *at == '}' || *at == '>';
            next++;
        }
        at = next;
    } while (depth > 0 && at < end);
    return at;
}

String trimmed(String text)
{
    const char *start = text.bytes;
    const char *end = string_end(text);
    while (start < end && is_space(*start))
        start++;
    while (end > start && is_space(end[-1]))
        end--;
    return string_between(start, end);
}

const char *find_outside(String text, const char *wanted)
{
    const char *end = string_end(text);
    for (const char *at = text.bytes; at < end; at = skip_unit(at, end))
        if (take_prefix(&(String){at, (size_t)(end - at)}, wanted))
            return at;
    return NULL;
}

StringList split_list(Context *context, String text)
{
    StringList parts = {0};
    for (const char *comma; (comma = find_outside(text, ","));) {
        LIST_PUSH(&context->scratch, &parts, trimmed(string_between(text.bytes, comma)));
        text = string_between(comma + 1, string_end(text));
    }
    if (parts.count > 0 || trimmed(text).length > 0)
        LIST_PUSH(&context->scratch, &parts, trimmed(text));
    return parts;
}

StringList split_tuple(Context *context, String text)
{
    text = trimmed(text);
    const char *end = string_end(text);
    bool is_enclosed = text.length >= 2 && *text.bytes == '(' && skip_unit(text.bytes, end) == end;
    return split_list(context, is_enclosed ? string_between(text.bytes + 1, end - 1) : text);
}

/* Variables. */

static const char *skip_name(const char *at, const char *end)
{
    while (at < end && continues_identifier(*at) && *at != '.')
        at++;
    return at;
}

String variable_at(const char *at, const char *end)
{
    if (end - at < 2 || (*at != '#' && *at != '!'))
        return (String){at, 0};
    if (*at == '#' && at[1] == '(')
        return string_between(at, skip_unit(at + 1, end));
    const char *after = skip_name(at + 1, end);
    bool is_dialects = after < end && (*after == '.' || *after == '<');
    return string_between(at, starts_identifier(at[1]) && !is_dialects ? after : at);
}

/* Empty, and at the end of the text, if there is none. */
static String next_variable(const char *at, const char *end)
{
    while (at < end && variable_at(at, end).length == 0)
        at = skip_prose(at, end) > at ? skip_prose(at, end) : at + 1;
    return variable_at(at, end);
}

#define EACH_VARIABLE(name, text)                                                        \
    for (String name = next_variable((text).bytes, string_end(text)); (name).length > 0; \
         (name) = next_variable(string_end(name), string_end(text)))

const String *variable_text(const Variables *variables, String name)
{
    for (uint32_t i = 0; i < variables->count; i++)
        if (string_equal(variables->items[i].name, name))
            return &variables->items[i].text;
    return NULL;
}

void bind_variable(Context *context, Variables *variables, String name, String text)
{
    LIST_PUSH(&context->scratch, variables, (Variable){name, text});
}

/* In arithmetic, names have no sigil. */
static String with_sigil(Context *context, String name)
{
    Text text = text_in(&context->scratch);
    put_format(&text, "#%.*s", SPREAD(name));
    return text_string(&text);
}

static void add_name(Context *context, StringList *names, String name)
{
    for (uint32_t i = 0; i < names->count; i++)
        if (string_equal(names->items[i], name))
            return;
    LIST_PUSH(&context->scratch, names, name);
}

static void list_terms(Context *context, String formula, StringList *names)
{
    const char *end = string_end(formula);
    for (const char *at = formula.bytes; at < end; at = skip_name(at, end) + 1)
        if (starts_identifier(*at))
            add_name(context, names, with_sigil(context, string_between(at, skip_name(at, end))));
}

void add_variable_names(Context *context, String text, StringList *names)
{
    EACH_VARIABLE (name, text) {
        if (is_formula(name))
            list_terms(context, name, names);
        else
            add_name(context, names, name);
    }
}

String unbound_variable(Context *context, String text, const Variables *variables)
{
    StringList names = {0};
    add_variable_names(context, text, &names);
    for (uint32_t i = 0; i < names.count; i++)
        if (!variable_text(variables, names.items[i]))
            return names.items[i];
    return (String){0};
}

/* Arithmetic. */

typedef struct Formula {
    Context *context;
    const Variables *variables;
    String whole, rest;
} Formula;

static _Noreturn void refuse_formula(const Formula *formula, const char *why)
{
    fail(formula->context, STATUS_INVALID, NOWHERE, "'%.*s' %s", SPREAD(formula->whole), why);
}

static bool take_sign(Formula *formula, const char *sign)
{
    formula->rest = trimmed(formula->rest);
    return take_prefix(&formula->rest, sign);
}

static int64_t read_sum(Formula *formula);

static int64_t number_in(const Formula *formula, String word)
{
    const char *digits = arena_string(&formula->context->scratch, word).bytes;
    char *end;
    errno = 0;
    int64_t number = strtoll(digits, &end, 10);
    if (errno != 0 || end == digits || *end != '\0')
        refuse_formula(formula, "needs a decimal integer of up to 64 bits for each term");
    return number;
}

static int64_t read_factor(Formula *formula)
{
    Context *context = formula->context;
    if (take_sign(formula, "(")) {
        nesting_enter(context, NOWHERE);
        int64_t sum = read_sum(formula);
        nesting_leave(context);
        if (!take_sign(formula, ")"))
            refuse_formula(formula, "may only have numbers, names, + - * / and parentheses");
        return sum;
    }
    const char *end = string_end(formula->rest);
    String word = string_between(formula->rest.bytes, skip_name(formula->rest.bytes, end));
    formula->rest = string_between(string_end(word), end);
    if (word.length > 0 && starts_identifier(*word.bytes))
        word = *variable_text(formula->variables, with_sigil(context, word));
    return number_in(formula, word);
}

static void require_value(const Formula *formula, bool has_value)
{
    if (!has_value)
        refuse_formula(formula, "overflows, or divides by a number that is not positive");
}

static int64_t read_product(Formula *formula)
{
    for (int64_t product = read_factor(formula);;) {
        if (take_sign(formula, "*")) {
            require_value(formula,
                          !__builtin_mul_overflow(product, read_factor(formula), &product));
        } else if (take_sign(formula, "/")) {
            int64_t divisor = read_factor(formula);
            require_value(formula, divisor > 0);
            product /= divisor;
        } else {
            return product;
        }
    }
}

static int64_t read_sum(Formula *formula)
{
    for (int64_t sum = read_product(formula);;) {
        if (take_sign(formula, "+"))
            require_value(formula, !__builtin_add_overflow(sum, read_product(formula), &sum));
        else if (take_sign(formula, "-"))
            require_value(formula, !__builtin_sub_overflow(sum, read_product(formula), &sum));
        else
            return sum;
    }
}

/* Replacing. */

String substitute(Context *context, String text, const Variables *variables)
{
    Text result = text_in(&context->scratch);
    const char *done = text.bytes;
    EACH_VARIABLE (name, text) {
        put_string(&result, string_between(done, name.bytes));
        done = string_end(name);
        if (is_formula(name))
            put_signed(&result, read_factor(&(Formula){context, variables, name,
                                                       string_between(name.bytes + 1, done)}));
        else
            put_string(&result, *variable_text(variables, name));
    }
    put_string(&result, string_between(done, string_end(text)));
    return text_string(&result);
}

static void put_on_one_line(Text *result, String text)
{
    const char *end = string_end(text);
    for (const char *at = text.bytes, *next; at < end; at = next) {
        next = skip_prose(at, end) > at ? skip_prose(at, end) : at + 1;
        if (is_space(*at) || starts_comment(at, end))
            put_char(result, ' ');
        else
            put_string(result, string_between(at, next));
    }
}

/* The alias of a location is used inside `loc(...)`, and is defined with it too. */
static String without_loc(String value)
{
    return take_prefix(&value, "loc(") && value.length > 0 ? (String){value.bytes, value.length - 1}
                                                           : value;
}

String expand_aliases(Context *context, String text, const Table *aliases)
{
    Text result = text_in(&context->scratch);
    const char *done = text.bytes;
    nesting_enter(context, NOWHERE);
    EACH_VARIABLE (name, text) {
        const String *value = table_find(aliases, name);
        if (!value)
            continue;
        put_string(&result, string_between(done, name.bytes));
        done = string_end(name);
        put_on_one_line(&result, expand_aliases(context, without_loc(*value), aliases));
        if (result.length > text.length + MAX_EXPANSION)
            fail(context, STATUS_LIMIT, NOWHERE, "aliases expand past the limit of %d bytes",
                 MAX_EXPANSION);
    }
    nesting_leave(context);
    put_string(&result, string_between(done, string_end(text)));
    return text_string(&result);
}
