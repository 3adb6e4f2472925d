/* Dense, sparse and resource elements, and dense arrays. */
#include "attrs/array/paging.h"
#include "ops/syntax/raw_elements.h"
#include "ops/syntax/reader.h"

/* A sparse constant is expanded only up to this size; a larger one is kept, but not known. */
enum { MOST_SPARSE_ELEMENTS = 1 << 24 };

/* A nested list being read into a packed array. */
typedef struct NestedList {
    Parser *parser;
    const Type *type;
    Array *array;
    int64_t count;
} NestedList;

INLINE void parse_element(NestedList *nest)
{
    Parser *parser = nest->parser;
    const Array *array = nest->array;
    const Type *element = array->element;
    Temporaries mark = temporaries_mark(parser->context);
    Fact number = parse_number(parser, element);
    if (number.kind == FACT_WORD && !array->storage->defined)
        word_store(array->storage->bytes + nest->count * element->size, element->size, number.word);
    else
        array_set(parser->context, array, nest->count, number);
    nest->count++;
    temporaries_drop(parser->context, mark);
}

INLINE void check_nesting(const NestedList *nest, size_t axis)
{
    if ((peek(nest->parser) == '[') != (axis < nest->array->rank))
        parse_fail_at(nest->parser, nest->parser->at, "the nesting here does not fit '%s'",
                      type_text(nest->type));
}

static void parse_level(NestedList *nest, size_t axis)
{
    Parser *parser = nest->parser;
    const char *start = parser->at;
    int64_t extent = nest->array->extents[axis];
    int64_t length = 0;
    expect(parser, "[");
    while (list_continues(parser, (size_t)length, "]") && length++ < extent) {
        check_nesting(nest, axis + 1);
        if (axis + 1 < nest->array->rank)
            parse_level(nest, axis + 1);
        else
            parse_element(nest);
    }
    if (length != extent)
        parse_fail_at(parser, start, "this list must have %lld items to fit '%s'",
                      (long long)extent, type_text(nest->type));
}

/* The length of the first list at each depth. */
static Integers measure_literal(Parser *parser)
{
    IntegerList extents = {0};
    for (const char *open = parser->at; *open == '['; open = skip_space(parser, open + 1)) {
        const char *end = skip_brackets(parser, open) - 1;
        int64_t length = skip_space(parser, open + 1) != end;
        for (const char *at = open + 1; at < end;) {
            length += *at == ',';
            at = *at == '[' || *at == '(' ? skip_brackets(parser, at) : at + 1;
        }
        LIST_PUSH(&parser->context->scratch, &extents, length);
    }
    return LIST_AS(Integers, extents);
}

static const Type *fit_to_literal(Parser *parser, const Type *type)
{
    const Type *fitted = type_with_extents(parser->context, type, measure_literal(parser));
    if (!type_shape_fits(fitted, type))
        parse_fail_at(parser, parser->at, "this literal does not fit '%s'", type_text(type));
    return fitted;
}

Array *parse_elements(Parser *parser, const Type *type)
{
    Context *context = parser->context;
    if (!type_is_static(type))
        type = fit_to_literal(parser, type);
    if (peek(parser) == '"')
        return decode_raw(parser, type, parse_hex_digits(parser));
    if (peek(parser) == '>' && type_element_count(type) == 0)
        return array_new(context, type->element, type_extents(type));
    if (peek(parser) != '[')
        return array_splat(context, type->element, type_extents(type),
                           parse_number(parser, type->element));

    if (type_element_count(type) > parser->end - parser->at)
        parse_fail_at(parser, parser->at, "this literal is too short for '%s'", type_text(type));
    NestedList nest = {parser, type, array_new(context, type->element, type_extents(type)), 0};
    check_nesting(&nest, 0);
    parse_level(&nest, 0);
    return nest.array;
}

/* The end of `<...>`. Numbers hold no angle brackets, so most literals need no closer look. */
static const char *skip_literal(Parser *parser)
{
    if (peek(parser) != '<')
        parse_expected(parser, "'<'");
    const char *at = parser->at + 1;
    if (at[0] == '"' && at[1] == '0' && at[2] == 'x' && (at = strchr(at + 1, '"')) && at[1] == '>')
        return at + 2;
    at = parser->at + 1 + strcspn(parser->at + 1, ">\"/");
    return *at == '>' ? at + 1 : skip_brackets(parser, parser->at);
}

static const Type *parse_elements_type(Parser *parser)
{
    expect(parser, ":");
    const char *start = parser->at;
    const Type *type = parse_type(parser);
    if (!type_is_static(type))
        parse_fail_at(parser, start, "elements need a shaped type with static extents");
    return type;
}

/* Skips `<...>` and reads the type after it, which says how the inside is to be read. */
static Attr *parse_outside(Parser *parser, const char *start, const char *end, const Type *given)
{
    parser_move_to(parser, end);
    Attr *attr = attr_as_written(parser, ATTR_ELEMENTS, start);
    attr->type = given ? given : parse_elements_type(parser);
    return attr;
}

/* Elements that are not numbers are strings, which are kept as they were written. */
static void check_strings(Parser *parser, const Type *type, size_t axis)
{
    const char *start = parser->at;
    if (axis == (size_t)type->rank || (axis == 0 && peek(parser) != '[')) {
        if (peek(parser) != '>' || type_element_count(type) > 0)
            parse_string(parser);
        return;
    }
    size_t length = 0;
    expect(parser, "[");
    for (; list_continues(parser, length, "]"); length++)
        check_strings(parser, type, axis + 1);
    if ((int64_t)length != type->extents[axis])
        parse_fail_at(parser, start, "this list must have %lld items to fit '%s'",
                      (long long)type->extents[axis], type_text(type));
}

/* The end of `dense<"0x...">`, if it is written just as it would be printed. Otherwise NULL. */
static const char *skip_plain_hex(const Parser *parser, const char *start)
{
    if (strncmp(start, HEX_OPENING, strlen(HEX_OPENING)) != 0)
        return NULL;
    const char *end = skip_upper_hex(start + strlen(HEX_OPENING), parser->end);
    return end[0] == '"' && end[1] == '>' ? end + 2 : NULL;
}

static const Attr *parse_dense(Parser *parser, const char *start, const Type *given)
{
    const char *open = parser->at;
    const char *plain_end = parser->defers_elements ? skip_plain_hex(parser, start) : NULL;
    Attr *attr = parse_outside(parser, start, plain_end ?: skip_literal(parser), given);
    if (plain_end && is_worth_deferring(attr)) {
        page_out_input(parser->context, attr->text);
        return attr;
    }
    const char *end = parser->last_end;
    parser_move_to(parser, open + 1);
    if (holds_numbers(attr->type)) {
        attr->kind = ATTR_DENSE;
        attr->text = (String){0};
        attr_hold(attr, fact_array(parse_elements(parser, attr->type)));
    } else {
        check_strings(parser, attr->type, 0);
    }
    expect(parser, ">");
    parser_move_to(parser, end);
    return attr;
}

static const Array *parse_sparse_indices(Parser *parser, const Type *type)
{
    Context *context = parser->context;
    int64_t extents[] = {1, type->rank};
    Integers shape = peek(parser) == '[' ? measure_literal(parser) : (Integers){extents, 2};
    const char *start = parser->at;
    const Array *indices =
        parse_elements(parser, type_shaped(context, TYPE_TENSOR, shape, type_integer(context, 64)));
    extents[0] = indices->extents[0];
    if (array_count(indices) != extents[0] * extents[1])
        parse_fail_at(parser, start, "each sparse index must have %d parts", type->rank);
    return array_reshape(context, indices, (Integers){extents, 2});
}

static void parse_sparse_entries(Parser *parser, const Type *type, const Array *target)
{
    Context *context = parser->context;
    const char *start = parser->at;
    const Array *indices = parse_sparse_indices(parser, type);
    expect(parser, ",");
    const Array *values = parse_elements(
        parser, type_shaped(context, TYPE_TENSOR, (Integers){indices->extents, 1}, type->element));
    /* Of two entries for one position, the first counts. */
    for (int64_t i = indices->extents[0]; i-- > 0;) {
        int64_t position[MAX_RANK];
        for (int64_t axis = 0; axis < type->rank; axis++)
            position[axis] = (int64_t)array_at(context, indices, (int64_t[]){i, axis}).word;
        if (!array_contains(target, position))
            parse_fail_at(parser, start, "sparse index #%lld lies outside '%s'", (long long)i,
                          type_text(type));
        array_set(context, target, array_place(target, position), array_nth(context, values, i));
    }
}

static const Attr *parse_sparse(Parser *parser, const char *start, const Type *given)
{
    Context *context = parser->context;
    const char *open = parser->at;
    Attr *attr = parse_outside(parser, start, skip_literal(parser), given);
    const Type *type = attr->type;
    if (!holds_numbers(type))
        return attr;
    bool is_expanded = type_element_count(type) <= MOST_SPARSE_ELEMENTS;
    Array *array =
        array_new(context, type->element, is_expanded ? type_extents(type) : (Integers){0});
    array = array_broadcast(context, array, type_extents(type), NULL);
    const char *end = parser->last_end;
    parser_move_to(parser, open + 1);
    if (peek(parser) != '>')
        parse_sparse_entries(parser, type, array);
    expect(parser, ">");
    parser_move_to(parser, end);
    if (is_expanded)
        attr_hold(attr, fact_array(array));
    return attr;
}

const Attr *parse_dense_array(Parser *parser, const char *start)
{
    expect(parser, "<");
    const char *type_start = parser->at;
    const Type *type = parse_type(parser);
    if ((type->kind != TYPE_INTEGER && type->kind != TYPE_FLOAT) ||
        (type->width % 8 != 0 && !type_is_signless(type, 1)))
        parse_fail_at(parser, type_start, "a dense array holds i1, or numbers of whole bytes");
    IntegerList values = {0};
    for (bool more = take(parser, ":"); more; more = take(parser, ",")) {
        Fact number = parse_number(parser, type);
        bool is_signed = type->width > 1 && type->is_word;
        LIST_PUSH(&parser->context->scratch, &values,
                  is_signed ? word_signed(number.word, type->width) : (int64_t)number.word);
    }
    expect(parser, ">");
    if (!type->is_word)
        return attr_as_written(parser, ATTR_OPAQUE, start);
    return attr_dense_array(parser->context, type, LIST_AS(Integers, values));
}

typedef struct ResourceUse {
    Attr *attr;
    String name;
} ResourceUse;

static const Attr *parse_resource(Parser *parser, const char *start, const Type *given)
{
    expect(parser, "<");
    ResourceUse *use = NEW(&parser->context->arena, ResourceUse);
    use->name = parse_name(parser, "the name of a resource");
    expect(parser, ">");
    use->attr = attr_as_written(parser, ATTR_ELEMENTS, start);
    if (!given)
        expect(parser, ":");
    const char *type_start = parser->at;
    use->attr->type = given ? given : parse_type(parser);
    if (!type_is_shaped(use->attr->type))
        parse_fail_at(parser, type_start, "a resource needs a shaped type");
    LIST_PUSH(&parser->context->arena, &parser->resource_uses, use);
    return use->attr;
}

const Attr *take_elements(Parser *parser, const Type *given)
{
    const char *start = parser->at;
    if (take(parser, "dense"))
        return parse_dense(parser, start, given);
    if (take(parser, "sparse"))
        return parse_sparse(parser, start, given);
    return take(parser, "dense_resource") ? parse_resource(parser, start, given) : NULL;
}

/* A blob starts with its alignment, in four bytes. */
enum { ALIGNMENT_DIGITS = 8 };

static String text_since(const Parser *parser, const char *start)
{
    return string_between(start, parser->last_end);
}

static void parse_blob(Parser *parser, String name)
{
    String digits = parse_hex_digits(parser);
    if (digits.length < ALIGNMENT_DIGITS)
        parse_fail_at(parser, digits.bytes, "a blob starts with its alignment, in four bytes");
    uint8_t alignment[ALIGNMENT_DIGITS / 2];
    decode_into(parser, alignment, digits.bytes, sizeof alignment);
    if (__builtin_popcountll(word_load(alignment, sizeof alignment)) > 1)
        parse_fail_at(parser, digits.bytes, "a blob's alignment must be a power of two");
    page_out_input(parser->context, digits);
    digits = (String){digits.bytes + ALIGNMENT_DIGITS, digits.length - ALIGNMENT_DIGITS};
    table_insert(&parser->arena, &parser->resources, name)->value =
        COPY_ARRAY(&parser->arena, &digits, 1);
}

static void parse_resource_entry(Parser *parser, Resource resource)
{
    const char *start = parser->at;
    String name = parse_name(parser, "the name of a resource");
    resource.name = text_since(parser, start);
    expect(parser, ":");
    start = parser->at;
    if (resource.is_builtin)
        parse_blob(parser, name);
    else
        parse_name(parser, "a string, 'true' or 'false'");
    resource.value = text_since(parser, start);
    LIST_PUSH(&parser->context->arena, &parser->module->resources, resource);
}

static void parse_resource_section(Parser *parser)
{
    const char *start = parser->at;
    bool is_dialects = take(parser, "dialect_resources");
    if (!is_dialects && !take(parser, "external_resources"))
        parse_fail_at(parser, start, "expected 'dialect_resources' or 'external_resources'");
    Resource resource = {text_since(parser, start)};
    expect(parser, ":");
    expect(parser, "{");
    for (size_t i = 0; list_continues(parser, i, "}"); i++) {
        start = parser->at;
        resource.is_builtin = string_is(parse_name(parser, "a name"), "builtin") && is_dialects;
        resource.owner = text_since(parser, start);
        expect(parser, ":");
        expect(parser, "{");
        for (size_t k = 0; list_continues(parser, k, "}"); k++)
            parse_resource_entry(parser, resource);
    }
}

void parse_file_metadata(Parser *parser)
{
    expect(parser, "{-#");
    for (size_t i = 0; list_continues(parser, i, "#-}"); i++)
        parse_resource_section(parser);
}

/* A resource that is missing, or has another size, stays unknown, as it does when it is elided. */
void bind_resources(Parser *parser)
{
    for (uint32_t i = 0; i < parser->resource_uses.count; i++) {
        const ResourceUse *use = parser->resource_uses.items[i];
        const String *digits = table_find(&parser->resources, use->name);
        const Type *type = use->attr->type;
        if (digits && fills_raw(type, digits->length / 2))
            hold_resource(use->attr, decode_elements(parser, type, *digits));
    }
}
