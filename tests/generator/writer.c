/* Expands templates. */
#include "tests/generator/writer.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEEPEST_SCOPE = 8 };

typedef struct Expansion {
    Writer *writer;
    unsigned number;
    /* By letter, once it has been used. */
    const char *types[LETTERS];
    /* What comes into scope after this line, and after the template. */
    Variables arguments, results;
    /* How many values were in scope when each open scope began. */
    uint32_t scopes[DEEPEST_SCOPE];
    size_t scope_count;
    /* Of the affine expression that is being written. */
    size_t depth;
} Expansion;

/* What a template chooses for itself. See `choose_types` for the other letters. */
static const char *const classes[LETTERS] = {
    ['I' - 'A'] = "`$N|$N|$W|$W|index|index|i1`",
    ['E' - 'A'] = "`$N|$N|$W`",
    ['S' - 'A'] = "`$I|$I|$I|$F`",
    ['L' - 'A'] = "`$I|$I|$I|$I|$I|vector<4x$E>|tensor<4x$E>`",
    ['P' - 'A'] = "`i1|index|index|i32`",
    ['R' - 'A'] = "tensor<`4|?`x$E>",
    ['M' - 'A'] = "tensor<$Ax$Bx$E>",
    ['G' - 'A'] = "tensor<`$A|?`x`$B|?`x$E>",
    ['H' - 'A'] = "tensor<`$A|?`x`$B|?`x$E>",
    ['V' - 'A'] = "vector<$Ax$Bx$E>",
    ['U' - 'A'] = "memref<$Ax$Bx$E>",
    ['D' - 'A'] = "memref<?x$E, strided<[?], offset: ?>>",
    ['Q' - 'A'] = "`!!shape.shape|tensor<?xindex>`",
    ['J' - 'A'] = "`memref<4x$E>|memref<?x$E>|tensor<4x$E>|tensor<?x$E>|vector<4x$E>|$G|$V|$U`",
    ['X' - 'A'] = "`$S|$J`",
    ['K' - 'A'] = "`$S|$S|$S|$S|$S|memref<4x$E>|memref<?x$E>|vector<4x$E>|$V|$U`",
    ['T' - 'A'] = "$J",
    ['Y' - 'A'] = "`$I|$N|$W|index|memref<4x$E>|tensor<?x$E>`",
};

const char *formatted(Writer *writer, const char *format, ...)
{
    char buffer[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer, sizeof buffer, format, arguments);
    va_end(arguments);
    return arena_string(writer->arena, string_of(buffer)).bytes;
}

/* Few types are in play in one program, so that its ops feed one another. $N and $W are a narrower
 * and a wider integer, and $F is a float. A grid has $A rows, $B columns and $C elements. $Z is the
 * seed. */
void choose_types(Writer *writer)
{
    /* LLVM packs vectors of odd widths, and its runner has no division wider than a word. */
    bool is_plain = writer->for_runner;
    static const int grids[][2] = {{2, 2}, {2, 2}, {1, 4}, {4, 1}, {2, 3}, {3, 4}};
    const int *grid = grids[below(writer, COUNT_OF(grids))];
    const char **types = writer->types;
    types['N' - 'A'] = expanded(writer, is_plain ? "i`8|8|16|32`" : "i`2|3|4|7|8|8|16|32`");
    types['W' - 'A'] = expanded(writer, is_plain ? "i64" : "i`33|63|64|64|64|65|128`");
    types['F' - 'A'] = expanded(writer, is_plain ? "`f32|f64`" : "`f32|f64|f16|bf16`");
    types['A' - 'A'] = formatted(writer, "%d", grid[0]);
    types['B' - 'A'] = formatted(writer, "%d", grid[1]);
    types['C' - 'A'] = formatted(writer, "%d", grid[0] * grid[1]);
    types['Z' - 'A'] = formatted(writer, "%llu", (unsigned long long)writer->seed);
}

static const char *new_name(Writer *writer)
{
    return formatted(writer, "%%v%u", writer->name_count++);
}

const char *declare(Writer *writer, const char *type)
{
    LIST_PUSH(writer->arena, &writer->scope, (Variable){new_name(writer), type});
    return LIST_LAST(writer->scope).name;
}

static const char *expand(Expansion *expansion, String template);

static const char *type_of_class(Expansion *expansion, char class)
{
    const char **type = &expansion->types[class - 'A'];
    if (!*type)
        *type = expansion->writer->types[class - 'A'];
    if (!*type)
        *type = expand(expansion, string_of(classes[class - 'A']));
    return *type;
}

const char *expanded(Writer *writer, const char *template)
{
    return expand(&(Expansion){writer}, string_of(template));
}

/* Expands what stands between the bracket at `*at` and its closer, and moves past that. */
static const char *take_bracketed(Expansion *expansion, const char **at)
{
    const char *start = *at + 1;
    const char *end = strchr(start, **at == '(' ? ')' : ']');
    *at = end + 1;
    return expand(expansion, string_between(start, end));
}

static const char *take_definition(Expansion *expansion, const char **at, const char *name)
{
    Variables *list = *(*at)++ == '=' ? &expansion->results : &expansion->arguments;
    LIST_PUSH(expansion->writer->arena, list, (Variable){name, take_bracketed(expansion, at)});
    return name;
}

static const char *take_value(Expansion *expansion, const char **at)
{
    Writer *writer = expansion->writer;
    if (**at == '(')
        return value_of(writer, take_bracketed(expansion, at));
    if (**at == '[')
        return index_below(writer, take_bracketed(expansion, at));
    return **at == '=' || **at == ':' ? take_definition(expansion, at, new_name(writer)) : "%";
}

static const char *take_local(Expansion *expansion, const char **at)
{
    const char *name = formatted(expansion->writer, "%%%c_%u", *(*at)++, expansion->number);
    return strncmp(*at, ":(", 2) == 0 ? take_definition(expansion, at, name) : name;
}

static const char *take_choice(Expansion *expansion, const char **at)
{
    const char *start = *at;
    const char *end = strchr(start, '`');
    size_t count = 1;
    for (const char *byte = start; byte < end; byte++)
        count += *byte == '|';
    const char *chosen;
    do {
        chosen = start;
        for (size_t skipped = below(expansion->writer, count); skipped > 0; skipped--)
            chosen = strchr(chosen, '|') + 1;
    } while (!(chosen = if_allowed(expansion->writer, chosen)));
    *at = end + 1;
    return expand(expansion, (String){chosen, strcspn(chosen, "|`")});
}

/* A literal for each element in nested lists, or else a value for each in one list. */
static void put_elements(Text *text, Expansion *expansion, const char *extents, bool are_literals)
{
    if (!is_digit(extents[0])) {
        put(text, expand(expansion, string_of(are_literals ? "$0" : "%($S)")));
        return;
    }
    char *rest;
    size_t count = strtoul(extents, &rest, 10);
    put(text, are_literals ? "[" : "");
    for (size_t i = 0; i < count; i++) {
        put_separator(text, i);
        put_elements(text, expansion, rest + 1, are_literals);
    }
    put(text, are_literals ? "]" : "");
}

#define AFFINE_LEAF "`d0|d0|d0|d1|d1|s0|1|-3|4611686018427387904`"

static const char *const affine_operations[] = {
    "($1 + $1)",
    "($1 - $1)",
    ("($1 `+|-` " AFFINE_LEAF ")"),
    "($1 * `2|4|-1|-2|3|1073741824|s0`)",
    /* MLIR's lowering of `ceildiv` has the wrong sign on the least index. */
    "($1 `floordiv|!ceildiv|mod` `2|4|8|3`)",
    /* MLIR's lowering takes every divisor to be positive. */
    "($1 `floordiv|ceildiv|mod` `s0|(s0 mod 4 + 1)`)",
};

static const char *affine_expression(Expansion *expansion)
{
    Writer *writer = expansion->writer;
    bool is_leaf = below(writer, 4) < expansion->depth++;
    size_t choice = below(writer, COUNT_OF(affine_operations) - writer->for_runner);
    const char *text =
        expand(expansion, string_of(is_leaf ? AFFINE_LEAF : affine_operations[choice]));
    expansion->depth--;
    return text;
}

static void put_named(Text *text, Expansion *expansion, char name)
{
    if (name == '0')
        put(text, literal(expansion->writer, type_of_class(expansion, 'S')));
    else if (name == '1')
        put(text, affine_expression(expansion));
    else if (is_digit(name))
        put_elements(text, expansion, strchr(type_of_class(expansion, 'T'), '<') + 1, name == '3');
    else
        put(text, type_of_class(expansion, name));
}

static const char *expand(Expansion *expansion, String template)
{
    Text text = text_in(expansion->writer->arena);
    for (const char *at = template.bytes; at < template.bytes + template.length;) {
        char byte = *at++;
        if (byte == '$')
            put_named(&text, expansion, *at++);
        else if (byte == '%')
            put(&text, take_value(expansion, &at));
        else if (byte == '~')
            put(&text, take_local(expansion, &at));
        else if (byte == '`')
            put(&text, take_choice(expansion, &at));
        else
            put_char(&text, byte);
    }
    return text_string(&text).bytes;
}

void bring_into_scope(Writer *writer, Variables variables)
{
    for (uint32_t i = 0; i < variables.count; i++)
        LIST_PUSH(writer->arena, &writer->scope, variables.items[i]);
}

static void expand_line(Expansion *expansion, String line)
{
    Writer *writer = expansion->writer;
    if (string_is(line, "...")) {
        write_statements(writer, 4);
        return;
    }
    if (line.bytes[0] == '}')
        writer->scope.count = expansion->scopes[--expansion->scope_count];
    put(&writer->text, expand(expansion, line));
    put_char(&writer->text, '\n');
    if (line.bytes[line.length - 1] == '{')
        expansion->scopes[expansion->scope_count++] = writer->scope.count;
    bring_into_scope(writer, expansion->arguments);
    expansion->arguments.count = 0;
}

static void expand_lines(Expansion *expansion, const char *template)
{
    for (const char *at = template; *at;) {
        size_t length = strcspn(at, "\n");
        expand_line(expansion, (String){at, length});
        at += length + (at[length] == '\n');
    }
    bring_into_scope(expansion->writer, expansion->results);
}

void write_template(Writer *writer, const char *template)
{
    expand_lines(&(Expansion){writer, writer->name_count++}, template);
}

void write_about(Writer *writer, const char *template, Variable subject)
{
    Expansion expansion = {writer, writer->name_count++};
    expansion.types['O' - 'A'] = subject.name;
    expansion.types['T' - 'A'] = subject.type;
    expansion.types['S' - 'A'] = scalar_of(writer, subject.type);
    expand_lines(&expansion, template);
}
