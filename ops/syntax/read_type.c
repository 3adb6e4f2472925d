#include "ops/syntax/reader.h"

static const Type *parse_integer_type(Parser *parser, String word)
{
    size_t prefix = word.bytes[0] == 'i' ? 1 : 2;
    bool has_sign = (word.bytes[0] == 's' || word.bytes[0] == 'u') && word.bytes[1] == 'i';
    if ((prefix == 2 && !has_sign) || word.length <= prefix)
        return NULL;
    int64_t width = 0;
    for (size_t i = prefix; i < word.length; i++) {
        if (!is_digit(word.bytes[i]))
            return NULL;
        width = smaller(width * 10 + (word.bytes[i] - '0'), MAX_INTEGER_WIDTH + 1);
    }
    if (width > MAX_INTEGER_WIDTH)
        parse_fail_at(parser, word.bytes, "an integer has at most %d bits", MAX_INTEGER_WIDTH);
    if (!has_sign)
        return type_integer(parser->context, (unsigned)width);
    Signedness signedness = word.bytes[0] == 's' ? SIGNED : UNSIGNED;
    return type_intern(
        parser->context,
        &(Type){.kind = TYPE_INTEGER, .signedness = signedness, .width = (uint32_t)width});
}

static void expect_x(Parser *parser)
{
    if (peek(parser) != 'x')
        parse_expected(parser, "'x' after an extent");
    parser_move_to(parser, parser->at + 1);
}

/* Always decimal: `0x4xf32` has two extents. */
static int64_t parse_extent(Parser *parser)
{
    if (take(parser, "?"))
        return DYNAMIC;
    if (!is_digit(peek(parser)))
        parse_expected(parser, "an extent");
    int64_t extent = 0;
    const char *at = parser->at;
    for (; is_digit(*at); at++)
        extent = size_add(size_multiply(extent, 10), *at - '0');
    if (extent == DYNAMIC)
        parse_fail_at(parser, parser->at, "this extent does not fit 64 bits");
    parser_move_to(parser, at);
    return extent;
}

/* (`*` `x`) | ((extent | `[` extent `]`) `x`)* */
static void parse_extents(Parser *parser, Type *type)
{
    if (type->kind != TYPE_VECTOR && take(parser, "*")) {
        expect_x(parser);
        type->rank = UNRANKED;
        return;
    }
    IntegerList extents = {0};
    while (is_digit(peek(parser)) || peek(parser) == '?' || peek(parser) == '[') {
        const char *start = parser->at;
        if (extents.count == MAX_RANK)
            fail(parser->context, STATUS_LIMIT, parser_position(parser),
                 "this rank is above the limit of %d", MAX_RANK);
        bool is_scalable = type->kind == TYPE_VECTOR && take(parser, "[");
        type->scalable |= (uint64_t)is_scalable << extents.count;
        LIST_PUSH(&parser->context->scratch, &extents, parse_extent(parser));
        if (type->kind == TYPE_VECTOR && LIST_LAST(extents) <= 0)
            parse_fail_at(parser, start, "a vector's extents must be positive constants");
        if (is_scalable)
            expect(parser, "]");
        expect_x(parser);
    }
    type->rank = (int)extents.count;
    type->extents = extents.items;
}

static bool may_hold(TypeKind container, const Type *element)
{
    switch (element->kind) {
    case TYPE_INTEGER:
    case TYPE_FLOAT:
        return true;
    case TYPE_INDEX:
    case TYPE_OPAQUE:
        return container != TYPE_COMPLEX;
    case TYPE_COMPLEX:
    case TYPE_VECTOR:
        return container == TYPE_TENSOR || container == TYPE_MEMREF;
    case TYPE_MEMREF:
        return container == TYPE_MEMREF;
    default:
        return container == TYPE_TENSOR &&
               (type_holds_errors(element) || element->kind == TYPE_WITNESS);
    }
}

static void set_layout(Parser *parser, Type *type, const Attr *layout, const char *start)
{
    if (type->space)
        parse_fail_at(parser, start, "the memory space must come last in a memref type");
    size_t rank = layout->kind == ATTR_MAP ? layout->map->dimension_count : layout->integers.count;
    if ((int)rank != type->rank)
        parse_fail_at(parser, start, "this layout of rank %zu does not fit the memref's rank",
                      rank);
    bool is_default = layout->kind == ATTR_MAP && affine_is_identity(layout->map);
    type->layout = is_default ? NULL : layout;
}

static void set_space(Parser *parser, Type *type, const Attr *space, const char *start)
{
    if (type->space)
        parse_fail_at(parser, start, "a memref type has one memory space");
    if (space->kind != ATTR_INTEGER && space->kind != ATTR_STRING &&
        space->kind != ATTR_DICTIONARY && space->kind != ATTR_OPAQUE)
        parse_fail_at(parser, start, "this attribute cannot be a memory space");
    type->space = space;
}

static void parse_memref_attributes(Parser *parser, Type *type)
{
    while (take(parser, ",")) {
        const char *start = parser->at;
        const Attr *attr = parse_attr(parser);
        bool is_layout = attr->kind == ATTR_MAP || attr->kind == ATTR_STRIDED;
        (is_layout ? set_layout : set_space)(parser, type, attr, start);
    }
    if (type->space && type->space->kind == ATTR_INTEGER && attr_number(type->space) == 0)
        type->space = NULL;
}

static const Type *parse_container(Parser *parser, TypeKind kind)
{
    Type type = {.kind = kind};
    expect(parser, "<");
    if (kind != TYPE_COMPLEX)
        parse_extents(parser, &type);
    const char *start = parser->at;
    type.element = parse_type(parser);
    if (!may_hold(kind, type.element))
        parse_fail_at(parser, start, "'%s' cannot be the element type here",
                      type_text(type.element));
    if (kind == TYPE_TENSOR && type.rank != UNRANKED && take(parser, ","))
        type.encoding = parse_attr(parser);
    if (kind == TYPE_MEMREF)
        parse_memref_attributes(parser, &type);
    expect(parser, ">");
    return type_intern(parser->context, &type);
}

static Types parse_types_in(Parser *parser, const char *open, const char *close, Values of)
{
    TypeList types = {0};
    expect(parser, open);
    while (list_continues(parser, types.count, close))
        LIST_PUSH(&parser->context->scratch, &types, parse_type_of(parser, of, types.count));
    return LIST_AS(Types, types);
}

Types parse_types(Parser *parser)
{
    TypeList types = {0};
    do
        LIST_PUSH(&parser->context->scratch, &types, parse_type(parser));
    while (take(parser, ","));
    return LIST_AS(Types, types);
}

Types parse_result_types(Parser *parser)
{
    if (peek(parser) == '(')
        return parse_types_in(parser, "(", ")", (Values){0});
    const Type *type = parse_type(parser);
    return (Types){COPY_ARRAY(&parser->context->scratch, &type, 1), 1};
}

Types parse_function_parts(Parser *parser, Values operands, Types *results)
{
    if (peek(parser) != '(') {
        const char *start = parser->at;
        const Type *type = parse_type(parser);
        if (type->kind != TYPE_FUNCTION)
            parse_fail_at(parser, start, "expected a function type");
        *results = type->results;
        return type->inputs;
    }
    Types inputs = parse_types_in(parser, "(", ")", operands);
    expect(parser, "->");
    *results = parse_result_types(parser);
    return inputs;
}

const Type *parse_function_type(Parser *parser)
{
    Types results;
    Types inputs = parse_function_parts(parser, (Values){0}, &results);
    return type_function(parser->context, inputs, results);
}

/* What follows `!tosa.shape<`. The longest has two paddings for each axis. */
static const Type *parse_sized_shape(Parser *parser)
{
    const char *start = parser->at;
    int64_t length = parse_integer(parser);
    if (length < 0 || length > 2L * MAX_RANK)
        parse_fail_at(parser, start, "a shape has from 0 to %d entries", 2 * MAX_RANK);
    expect(parser, ">");
    return type_intern(parser->context, &(Type){TYPE_SHAPE, .width = (uint32_t)length,
                                                .element = type_index(parser->context)});
}

static const Type *parse_dialect_type(Parser *parser)
{
    const char *start = parser->at;
    if (parser->at[1] == 't' && take_string(parser, string_of("!tosa.shape<")))
        return parse_sized_shape(parser);
    if (peek_alias(parser)) {
        String name = parse_prefixed_name(parser, '!', "a type");
        const Type *type = table_find(&parser->type_aliases, name);
        if (!type)
            parse_fail_at(parser, start, "the type alias '%.*s' is not defined", SPREAD(name));
        return type;
    }
    EACH_DIALECT (dialect, parser->context) {
        const Type *type = dialect->take_type ? dialect->take_type(parser) : NULL;
        if (type)
            return type;
    }
    String text = parse_dialect_text(parser);
    for (TypeKind kind = TYPE_SHAPE; text.bytes[1] == 's' && kind <= TYPE_VALUE_SHAPE; kind++)
        if (string_equal(text, type_simple(parser->context, kind)->text))
            return type_simple(parser->context, kind);
    const Type *represented = represented_type(parser, start, text);
    if (represented)
        return represented;
    Type description = {.kind = TYPE_OPAQUE, .text = text};
    const Dialect *dialect =
        dialect_of_name(parser->context, (String){text.bytes + 1, text.length - 1});
    if (dialect && dialect->describe_type && !type_spelled(parser->context, text))
        dialect->describe_type(parser->module, &description);
    return type_intern(parser->context, &description);
}

static const Type *parse_named_type(Parser *parser)
{
    static const char *const containers[] = {[TYPE_COMPLEX] = "complex",
                                             [TYPE_VECTOR] = "vector",
                                             [TYPE_TENSOR] = "tensor",
                                             [TYPE_MEMREF] = "memref"};
    Context *context = parser->context;
    String word = parse_word(parser, "a type");
    for (TypeKind kind = TYPE_COMPLEX; kind <= TYPE_MEMREF; kind++)
        if (string_is(word, containers[kind]))
            return parse_container(parser, kind);
    if (string_is(word, "index"))
        return type_index(context);
    if (string_is(word, "none"))
        return type_simple(context, TYPE_NONE);
    if (string_is(word, "token"))
        return type_intern(context, &(Type){.kind = TYPE_OPAQUE, .text = word});
    if (string_is(word, "tuple"))
        return type_intern(
            context,
            &(Type){.kind = TYPE_TUPLE, .inputs = parse_types_in(parser, "<", ">", (Values){0})});
    const FloatFormat *format = float_format_named(word);
    const Type *type =
        format ? type_float(context, format->name) : parse_integer_type(parser, word);
    if (!type)
        parse_fail_at(parser, word.bytes, "expected a type, not '%.*s'", SPREAD(word));
    return type;
}

/* The text that the next type probably has, or none. A sigil starts another dialect's part. */
static String peek_type_text(const Parser *parser, bool *has_sigil)
{
    enum { DEEPEST_LOOKUP = 6 };
    *has_sigil = peek(parser) == '!';
    const char *end = parser->at + *has_sigil;
    while (continues_identifier(*end))
        end++;
    for (int depth = *end == '<'; depth > 0 && depth < DEEPEST_LOOKUP; end += depth == 0) {
        do
            end++;
        while (continues_identifier(*end));
        if (*end == '\0' || *end == '\n')
            return string_of("");
        *has_sigil |= *end == '!' || *end == '#';
        depth += (*end == '<') - (*end == '>' && end[-1] != '-');
    }
    return *end == '-' ? string_of("") : string_between(parser->at, end);
}

static const Type *parse_new_type(Parser *parser)
{
    const Type *type;
    nesting_enter(parser->context, parser_position(parser));
    if (peek(parser) == '(')
        type = parse_function_type(parser);
    else if (peek(parser) == '!')
        type = parse_dialect_type(parser);
    else
        type = parse_named_type(parser);
    nesting_leave(parser->context);
    return type;
}

/* Most types have been seen before. Which one a dialect's text names depends on the file. */
__attribute__((noinline)) static const Type *parse_any_type(Parser *parser)
{
    bool has_sigil;
    String text = peek_type_text(parser, &has_sigil);
    const char *end = parser->at + text.length;
    const Type *type =
        has_sigil ? table_find(&parser->dialect_types, text) : type_spelled(parser->context, text);
    if (type) {
        parser_move_to(parser, end);
        return type;
    }
    const char *start = parser->at;
    type = parse_new_type(parser);
    note_type_aliases(parser, type, start);
    if (has_sigil && parser->last_end == end && !parser->is_in_definition)
        table_insert(&parser->arena, &parser->dialect_types, text)->value = (void *)type;
    return type;
}

/* A function type may go on after what looks like its end, and a dialect's name may have dashes. */
static bool take_type(Parser *parser, const Type *type)
{
    String text = type->text;
    if (text.length > (size_t)(parser->end - parser->at) ||
        !string_equal((String){parser->at, text.length}, text))
        return false;
    const char *end = parser->at + text.length;
    if (type->kind == TYPE_FUNCTION || continues_identifier(*end) || *end == '<' ||
        (type->kind == TYPE_OPAQUE && (text.bytes[0] != '!' || *end == '-')))
        return false;
    parser_move_to(parser, end);
    return true;
}

const Type *parse_likely_type(Parser *parser, const Type *likely)
{
    likely = likely ? likely : parser->last_type;
    if (!take_type(parser, likely))
        likely = parse_any_type(parser);
    return parser->last_type = likely;
}
