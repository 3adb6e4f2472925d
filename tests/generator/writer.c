/* Expands templates, and finds or makes the values that they ask for. */
#include "tests/generator/writer.h"

#include <stdio.h>
#include <stdlib.h>

enum { LETTERS = 26, DEEPEST_SCOPE = 8 };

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
} Expansion;

static const char *const classes[LETTERS] = {
    ['N' - 'A'] = "the narrower integer",
    ['W' - 'A'] = "the wider integer",
    ['F' - 'A'] = "the float",
    ['I' - 'A'] = "`$N|$N|$W|$W|index|index|i1`",
    ['E' - 'A'] = "`$N|$N|$W`",
    ['S' - 'A'] = "`$I|$I|$I|$F`",
    ['L' - 'A'] = "`$I|$I|$I|$I|$I|vector<4x$E>|tensor<4x$E>`",
    ['P' - 'A'] = "`i1|index|index|i32`",
    ['X' - 'A'] =
        "`$S|$S|$S|$S|$S|$S|memref<4x$E>|memref<?x$E>|tensor<4x$E>|tensor<?x$E>|vector<4x$E>`",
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

void choose_types(Writer *writer)
{
    static const char *const narrow[] = {"i2", "i3", "i4", "i7", "i8", "i8", "i16", "i32"};
    static const char *const wide[] = {"i33", "i63", "i64", "i64", "i64", "i65", "i128"};
    static const char *const reals[] = {"f32", "f64", "f16", "bf16"};
    writer->narrow = narrow[below(writer, COUNT_OF(narrow))];
    writer->wide = wide[below(writer, COUNT_OF(wide))];
    writer->real = reals[below(writer, writer->for_runner ? 2 : COUNT_OF(reals))];
    /* LLVM packs vectors of odd widths, and its runner has no division wider than a word. */
    if (writer->for_runner) {
        writer->narrow = narrow[COUNT_OF(narrow) - 1 - below(writer, 4)];
        writer->wide = "i64";
    }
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

static const char *integer_literal(Writer *writer, int width)
{
    int64_t least = INT64_MIN >> (64 - smaller(width, 64));
    int64_t choices[] = {0,
                         1,
                         1,
                         2,
                         3,
                         4,
                         -1,
                         -2,
                         7,
                         8,
                         16,
                         least,
                         ~least,
                         (int64_t)below(writer, 40),
                         (int64_t)next_random(&writer->random)};
    int64_t value = choices[below(writer, COUNT_OF(choices))];
    if (width == 1)
        return value & 1 ? "1" : "0";
    return formatted(writer, "%lld",
                     (long long)(value < least || value > ~least ? value % least : value));
}

static const char *literal(Writer *writer, const char *type)
{
    static const char *const reals[] = {"0.0", "-0.0", "1.0",  "-1.0",
                                        "2.0", "0.5",  "3.25", "100.0"};
    if (type[0] != 'i')
        return reals[below(writer, COUNT_OF(reals))];
    return integer_literal(writer, is_digit(type[1]) ? (int)strtol(type + 1, NULL, 10) : 64);
}

static const char *expand(Expansion *expansion, String template);

static const char *type_of_class(Expansion *expansion, char class)
{
    const Writer *writer = expansion->writer;
    const char **type = &expansion->types[class - 'A'];
    if (class == 'N' || class == 'W')
        return class == 'N' ? writer->narrow : writer->wide;
    if (!*type)
        *type = class == 'F' ? writer->real : expand(expansion, string_of(classes[class - 'A']));
    return *type;
}

const char *any_type(Writer *writer, char class)
{
    return type_of_class(&(Expansion){writer}, class);
}

static void expand_lines(Expansion *expansion, const char *template);

/* How to make a value of a type $T, whose scalars are of type $S. The first that fits is taken. */
static const struct {
    const char *prefix, *template;
} makers[] = {
    {"memref<4x", "~m:($T) = memref.`alloc|alloca`() : $T\n"
                  "`|||||// `linalg.fill ins(%($S) : $S) outs(~m : $T)"},
    {"memref<?x", "%=($T) = memref.cast %(memref<4x$S>) : memref<4x$S> to $T"},
    {"tensor<?x", "%=($T) = tensor.cast %(tensor<4x$S>) : tensor<4x$S> to $T"},
    {"tensor<4x", "%=($T) = `arith.constant dense<[$0, $0, $0, $0]>|tensor.splat %($S)|"
                  "tensor.from_elements %($S), %($S), %($S), %($S)` : $T"},
    {"tensor<2x2x", "%=($T) = `arith.constant dense<[[$0, $0], [$0, $0]]>|"
                    "tensor.from_elements %($S), %($S), %($S), %($S)` : $T"},
    {"tensor<1x",
     "~n = arith.index_cast %[`3|5`] : index to $S\n%=($T) = tensor.from_elements ~n : $T"},
    {"tensor<i", "%=($T) = `stablehlo.constant dense<$0>|tensor.from_elements %($S)` : $T"},
    {"vector<", "%=($T) = `arith.constant dense<$0> :|vector.broadcast %($S) : $S to|"
                "vector.from_elements %($S), %($S), %($S), %($S) :` $T"},
    {"complex<", "%=($T) = complex.create %($F), %($F) : $T"},
    {"", "%=($T) = arith.constant $0 : $T"},
};

const char *scalar_of(Writer *writer, const char *type)
{
    const char *start = type;
    if (strchr(type, '<'))
        start = strchr(type, 'x') ? strrchr(type, 'x') + 1 : strchr(type, '<') + 1;
    return formatted(writer, "%.*s", (int)strcspn(start, ">"), start);
}

static const char *make_value(Writer *writer, const char *type)
{
    Expansion expansion = {writer, writer->name_count++};
    expansion.types['T' - 'A'] = type;
    expansion.types['S' - 'A'] = scalar_of(writer, type);
    size_t i = 0;
    while (strncmp(type, makers[i].prefix, strlen(makers[i].prefix)) != 0)
        i++;
    expand_lines(&expansion, makers[i].template);
    uint32_t made = writer->scope.count - 1;
    while (strcmp(writer->scope.items[made].type, type) != 0)
        made--;
    return writer->scope.items[made].name;
}

/* Recent values are favoured, which makes chains. */
const char *value_of(Writer *writer, const char *type)
{
    const char *found = NULL;
    bool wants_new =
        one_in(&writer->random, strchr(type, '<') ? 12 : (writer->favours_constants ? 2 : 5));
    for (uint32_t i = writer->scope.count; !wants_new && i-- > 0;) {
        if (strcmp(writer->scope.items[i].type, type) != 0)
            continue;
        found = writer->scope.items[i].name;
        if (below(writer, 5) < 2)
            break;
    }
    return found ? found : make_value(writer, type);
}

static const char *index_below(Writer *writer, const char *bound)
{
    bool is_constant = is_digit(bound[0]);
    if (is_constant && !one_in(&writer->random, writer->favours_constants ? 10 : 2))
        write_template(writer, formatted(writer, "%%=(index) = arith.constant %zu : index",
                                         below(writer, strtoul(bound, NULL, 10))));
    else if (one_in(&writer->random, 60))
        return value_of(writer, "index");
    else if (is_constant)
        write_template(writer, formatted(writer,
                                         "~n = arith.constant %s : index\n"
                                         "%%=(index) = arith.remui %%(index), ~n : index",
                                         bound));
    else
        write_template(writer,
                       formatted(writer, "%%=(index) = arith.remui %%(index), %s : index", bound));
    return LIST_LAST(writer->scope).name;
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
    for (size_t skipped = below(expansion->writer, count); skipped > 0; skipped--)
        start = strchr(start, '|') + 1;
    *at = end + 1;
    return expand(expansion, (String){start, strcspn(start, "|`")});
}

static const char *expand(Expansion *expansion, String template)
{
    Text text = text_in(expansion->writer->arena);
    for (const char *at = template.bytes; at < template.bytes + template.length;) {
        char byte = *at++;
        if (byte == '$' && *at++ == '0')
            put(&text, literal(expansion->writer, type_of_class(expansion, 'S')));
        else if (byte == '$')
            put(&text, type_of_class(expansion, at[-1]));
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

static void bring_into_scope(Writer *writer, Variables *variables)
{
    for (uint32_t i = 0; i < variables->count; i++)
        LIST_PUSH(writer->arena, &writer->scope, variables->items[i]);
    variables->count = 0;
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
    bring_into_scope(writer, &expansion->arguments);
}

static void expand_lines(Expansion *expansion, const char *template)
{
    for (const char *at = template; *at;) {
        size_t length = strcspn(at, "\n");
        expand_line(expansion, (String){at, length});
        at += length + (at[length] == '\n');
    }
    bring_into_scope(expansion->writer, &expansion->results);
}

void write_template(Writer *writer, const char *template)
{
    expand_lines(&(Expansion){writer, writer->name_count++}, template);
}
