#include "interp/api/symbols.h"

static bool is_list(const Type *type)
{
    return type->kind == TYPE_SHAPE ||
           (type_is_aggregate(type) && type->rank == 1 && type_has_ranges(type->element));
}

static bool is_integer(const Type *type)
{
    return type_has_ranges(type->kind == TYPE_TENSOR && type->rank == 0 ? type->element : type);
}

/* Types and the words of literals are left to the reader of MLIR. */
static bool is_reserved(String word)
{
    static const char *const words[] = {"true",  "false",  "dense",  "poison", "invalid",
                                        "index", "tensor", "vector", "memref", "bf16"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (string_is(word, words[i]))
            return true;
    size_t letters = strspn(word.bytes, "suif");
    return letters > 0 && letters <= 2 && strchr("if", word.bytes[letters - 1]) &&
           word.length > letters &&
           letters + strspn(word.bytes + letters, "0123456789") == word.length;
}

static bool has_symbol(const char *text)
{
    for (const char *at = text; *at; at++) {
        if (!starts_identifier(*at) || (at > text && continues_identifier(at[-1])))
            continue;
        const char *end = at;
        while (continues_identifier(*end))
            end++;
        return !is_reserved(string_between(at, end));
    }
    return false;
}

bool is_symbolic_argument(const char *text, const Type *type)
{
    text += strspn(text, " ");
    if (strncmp(text, "shape", 5) == 0 && text[5 + strspn(text + 5, " ")] == '(')
        return true;
    return !strpbrk(text, ":!") && (is_integer(type) || (is_list(type) && *text == '[')) &&
           has_symbol(text);
}

Fact symbol_fact(const Type *type, const Symbolic *symbolic)
{
    Context *context = symbolic->algebra->context;
    if (symbolic_is_constant(symbolic))
        return number_from_integer(context, type, symbolic->constant);
    return type->width == 1 ? UNKNOWN : fact_equal_to(context, type->width, UNKNOWN, symbolic);
}

static SymbolicReader reader_of(Algebra *algebra, const char *option, const char *text)
{
    Context *context = algebra->context;
    const Source *source =
        source_add(context, option, arena_string(&context->arena, string_of(text)), 1);
    return (SymbolicReader){algebra, source, source->text.bytes};
}

static void assume_or_fail(const SymbolicReader *reader, const Symbolic *condition,
                           const char *message)
{
    if (symbolic_is(symbolic_simplify(condition), false))
        symbolic_reader_fail(reader, message);
    symbolic_assume(condition);
}

/* `expected` is what the parameter's type says, or DYNAMIC. */
static Fact read_item(SymbolicReader *reader, const Type *type, int64_t expected)
{
    if (symbolic_reader_take(reader, "?"))
        return UNKNOWN;
    SymbolicReader start = *reader;
    const Symbolic *item = read_symbolic(reader);
    if (reader->new_name == NAMES_AN_EXTENT)
        assume_or_fail(&start, symbolic_at_least(item, symbolic_constant(reader->algebra, 0)),
                       "an extent cannot be negative");
    if (expected != DYNAMIC)
        assume_or_fail(&start, symbolic_equal(item, symbolic_constant(reader->algebra, expected)),
                       "the parameter's type has another extent here");
    Interval room = interval_of_width(reader->algebra->context, type->width, true);
    if (symbolic_is_constant(item) &&
        !interval_within((Interval){exact(item->constant), exact(item->constant)}, room))
        symbolic_reader_fail(&start, "the number does not fit its type");
    return symbol_fact(type, item);
}

typedef LIST(Fact) FactList;

static FactList read_items(SymbolicReader *reader, const Type *type, Integers expected,
                           const char *close)
{
    FactList items = {0};
    while (!symbolic_reader_take(reader, close)) {
        if (items.count == MAX_RANK)
            symbolic_reader_fail(reader, "the list is longer than the limit of 64");
        if (items.count > 0)
            symbolic_reader_expect(reader, ",");
        int64_t wanted = items.count < expected.count ? expected.items[items.count] : DYNAMIC;
        LIST_PUSH(&reader->algebra->context->scratch, &items, read_item(reader, type, wanted));
    }
    return items;
}

static void demand_length(const SymbolicReader *reader, const Type *type, int64_t length,
                          size_t given)
{
    if (length >= 0 && (size_t)length != given)
        fail(reader->algebra->context, STATUS_USAGE, reader->source->start,
             "the parameter has type '%s', which calls for %lld entries and not %zu",
             type_text(type), (long long)length, given);
}

static Fact read_shape(SymbolicReader *reader, const Type *type)
{
    Context *context = reader->algebra->context;
    if ((!type_is_shaped(type) && type->kind != TYPE_SHAPE) || type->scalable)
        fail(context, STATUS_USAGE, reader->source->start, "the parameter has type '%s'",
             type_text(type));
    symbolic_reader_expect(reader, "(");
    reader->new_name = NAMES_AN_EXTENT;
    FactList extents = read_items(reader, type_index(context), type_extents(type), ")");
    if (type->kind == TYPE_SHAPE)
        return fact_of_indices(context, extents.count, extents.items);
    demand_length(reader, type, type->rank, extents.count);
    for (size_t axis = 0; axis < type_extents(type).count; axis++)
        if (type->extents[axis] != DYNAMIC)
            extents.items[axis] = fact_index(context, type->extents[axis]);
    return fact_shaped(context, extents.count, extents.items, NULL, 0, NULL);
}

static Fact read_list(SymbolicReader *reader, const Type *type)
{
    Context *context = reader->algebra->context;
    const Type *element = type->kind == TYPE_SHAPE ? type_index(context) : type->element;
    FactList items = read_items(reader, element, (Integers){0}, "]");
    demand_length(reader, type, type->kind == TYPE_SHAPE ? DYNAMIC : type->extents[0], items.count);
    Fact length = fact_word(items.count);
    return fact_shaped(context, 1, &length, element, items.count, items.items);
}

static Fact read_value(SymbolicReader *reader, const Type *type)
{
    if (symbolic_reader_take(reader, "shape"))
        return read_shape(reader, type);
    bool holds_extents = type->kind == TYPE_SHAPE || type->kind == TYPE_SIZE;
    reader->new_name = holds_extents ? NAMES_AN_EXTENT : NAMES_AN_INTEGER;
    if (is_list(type) && symbolic_reader_take(reader, "["))
        return read_list(reader, type);
    Fact item = read_item(reader, type_scalar(type), DYNAMIC);
    return type_is_shaped(type) ? fact_with_elements(reader->algebra->context, type, 1, &item)
                                : item;
}

Fact read_symbolic_argument(Algebra *algebra, const char *text, const Type *type)
{
    SymbolicReader reader = reader_of(algebra, "--arg", text);
    Fact fact = read_value(&reader, type);
    symbolic_reader_finish(&reader);
    return fact;
}

void read_assumption(Algebra *algebra, const char *text)
{
    SymbolicReader reader = reader_of(algebra, "--assume", text);
    SymbolicReader start = reader;
    const Symbolic *condition = read_symbolic_condition(&reader);
    symbolic_reader_finish(&reader);
    assume_or_fail(&start, condition, "this contradicts the arguments or an earlier assumption");
}

void put_parameter_name(Text *text, const Value *parameter, int axis)
{
    String name = value_name(text->arena->context, parameter);
    if (name.length < 2 || !starts_identifier(name.bytes[1]))
        put_format(text, "arg%u", (unsigned)parameter->number);
    else
        for (const char *at = name.bytes + 1; at < name.bytes + name.length; at++)
            put_string(text, is_letter(*at) || is_digit(*at) ? (String){at, 1} : string_of("_"));
    if (axis != NO_AXIS)
        put_format(text, "_%d", axis);
}

const Symbolic *parameter_symbol(Algebra *algebra, const Value *parameter, int axis)
{
    Text text = text_in(&algebra->context->scratch);
    put_parameter_name(&text, parameter, axis);
    while (table_find(&algebra->names, text_string(&text)))
        put_char(&text, '_');
    return symbolic_name(algebra, text_string(&text), axis != NO_AXIS);
}

/* The bounds of its type let arithmetic in a wider type be shown not to wrap. */
static Fact ordinary_integer(Algebra *algebra, const Value *parameter)
{
    Symbolic *symbol = (Symbolic *)parameter_symbol(algebra, parameter, NO_AXIS);
    unsigned width = parameter->type->width;
    symbol->may_wrap = true;
    if (width < 64) {
        int64_t most = (int64_t)word_mask(width - 1);
        symbolic_assume(symbolic_at_least(symbol, symbolic_constant(algebra, -most - 1)));
        symbolic_assume(symbolic_at_most(symbol, symbolic_constant(algebra, most)));
    }
    return symbol_fact(parameter->type, symbol);
}

Fact with_symbols(Algebra *algebra, const Value *parameter, Fact fact)
{
    Context *context = algebra->context;
    const Type *type = parameter->type;
    if (fact.kind == FACT_UNKNOWN && may_be_size(type))
        return ordinary_integer(algebra, parameter);
    int rank = fact_rank(type, fact);
    if (!type_is_shaped(type) || type->kind == TYPE_VECTOR || rank == UNRANKED ||
        fact_is_constant(fact) || fact_tracked_count(fact) > 0)
        return fact;
    Fact *extents = SCRATCH(context, Fact, rank);
    for (int axis = 0; axis < rank; axis++) {
        extents[axis] = fact_extent(context, type, fact, (size_t)axis);
        if (extents[axis].kind == FACT_UNKNOWN)
            extents[axis] =
                symbol_fact(type_index(context), parameter_symbol(algebra, parameter, axis));
    }
    return fact_shaped(context, (size_t)rank, extents, NULL, 0, NULL);
}
