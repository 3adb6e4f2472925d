#include "ops/syntax/reader.h"

Attr *attr_as_written(Parser *parser, AttrKind kind, const char *start)
{
    Attr *attr = attr_new(parser->context, kind, NULL);
    attr->text = string_between(start, parser->last_end);
    attr->value = UNKNOWN;
    return attr;
}

/* The type comes after the digits and decides how they are read, so they are read second. */
static const Attr *parse_number_attr(Parser *parser)
{
    Context *context = parser->context;
    const char *start = parser->at;
    take(parser, "-");
    if (!is_digit(peek(parser)))
        parse_expected(parser, "a number");
    bool is_float;
    parser_move_to(parser, skip_number(parser->at, &is_float));
    const Type *type;
    if (take(parser, ":"))
        type = parse_type(parser);
    else
        type = is_float ? type_float(context, "f64") : type_integer(context, 64);
    if (!type_is_integer_or_index(type) && type->kind != TYPE_FLOAT)
        parse_fail_at(parser, start, "a number cannot have type '%s'", type_text(type));

    const char *end = parser->last_end;
    parser->at = parser->last_end = start;
    Fact value = parse_number(parser, type);
    parser_move_to(parser, end);
    return attr_constant(context, type, value);
}

static const Attr *with_optional_type(Parser *parser, Attr *attr)
{
    if (take(parser, ":"))
        attr->type = parse_type(parser);
    return attr;
}

static const Attr *parse_list(Parser *parser)
{
    AttrList items = {0};
    expect(parser, "[");
    while (list_continues(parser, items.count, "]"))
        LIST_PUSH(&parser->context->scratch, &items, parse_attr(parser));
    return attr_list(parser->context, items.items, items.count);
}

const Attr *parse_dictionary(Parser *parser)
{
    Context *context = parser->context;
    const char *start = parser->at;
    NamedAttrList entries = {0};
    expect(parser, "{");
    while (list_continues(parser, entries.count, "}")) {
        String name = parse_name(parser, "the name of an attribute");
        if (name.length == 0)
            parse_fail_at(parser, start, "an attribute's name cannot be empty");
        const Attr *value = take(parser, "=") ? parse_attr(parser) : attr_unit(context);
        LIST_PUSH(&context->scratch, &entries, (NamedAttr){name, value});
    }
    const Attr *dictionary = attr_dictionary(context, entries.items, entries.count);
    for (size_t i = 1; i < dictionary->count; i++)
        if (string_equal(dictionary->entries[i - 1].name, dictionary->entries[i].name))
            parse_fail_at(parser, start, "this dictionary has the key '%.*s' twice",
                          SPREAD(dictionary->entries[i].name));
    return dictionary;
}

/* Most ops repeat the attributes of an earlier one, to the letter. This one probably ends at the
 * first `last` that is no part of an arrow. An alias needs an attribute of its own. */
static const Attr *parse_likely(Parser *parser, char last, const Attr *(*parse)(Parser *))
{
    enum { LONGEST_KEPT = 256, MOST_KEPT = 1024 };
    const char *start = parser->at;
    const char *limit = start + smaller(parser->end - start, LONGEST_KEPT);
    const char *close = memchr(start, last, (size_t)(limit - start));
    if (close && close[-1] == '-')
        close = memchr(close + 1, last, (size_t)(limit - close - 1));
    if (!close || parser->is_in_definition)
        return parse(parser);
    String text = string_between(start, close + 1);
    const Attr *attr = table_find(&parser->short_attrs, text);
    if (attr) {
        parser_move_to(parser, close + 1);
        return attr;
    }
    attr = parse(parser);
    if (parser->last_end == close + 1 && parser->short_attrs.count < MOST_KEPT)
        table_insert(&parser->arena, &parser->short_attrs, text)->value = (void *)attr;
    return attr;
}

const Attr *parse_likely_dictionary(Parser *parser)
{
    return parse_likely(parser, '}', parse_dictionary);
}

static const Attr *parse_symbol(Parser *parser)
{
    const Attr *outermost = attr_symbol(parser->context, parse_symbol_name(parser));
    for (Attr *last = (Attr *)outermost; take(parser, "::"); last = (Attr *)last->nested)
        last->nested = attr_symbol(parser->context, parse_symbol_name(parser));
    return outermost;
}

static void check_location_attr(Parser *parser, const Location *location)
{
    check_location(parser, location);
    parser->module->aliases.names_locations = true;
}

const Attr *aliased_attr(Parser *parser, String name)
{
    const Attr *attr = table_find(&parser->attribute_aliases, name);
    if (!attr && parser->whole && name.bytes[0] == '#')
        parse_fail_at(parser, name.bytes, "a part does not know which locations are defined");
    const Location *location = attr ? NULL : defined_location(parser, name);
    if (location)
        attr = attr_location(parser->context, location);
    if (attr && attr->kind == ATTR_LOCATION)
        check_location_attr(parser, attr->location);
    return attr;
}

static const Attr *parse_dialect_attr(Parser *parser)
{
    if (peek_alias(parser)) {
        String name = parse_prefixed_name(parser, '#', "an attribute");
        const Attr *attr = aliased_attr(parser, name);
        if (!attr)
            parse_fail_at(parser, name.bytes, "the alias '%.*s' is not defined", SPREAD(name));
        return attr;
    }
    const char *start = parser->at;
    Attr *attr = attr_new(parser->context, ATTR_OPAQUE, NULL);
    attr->text = parse_dialect_text(parser);
    with_optional_type(parser, attr);
    note_attr_aliases(parser, attr, start);
    return attr;
}

static const Attr *parse_map_attr(Parser *parser)
{
    bool is_set = take(parser, "affine_set");
    if (!is_set)
        expect(parser, "affine_map");
    const char *start = parser->at;
    expect(parser, "<");
    const AffineMap *map = parse_affine_map(parser);
    expect(parser, ">");
    if (is_set != (map->is_equality != NULL))
        parse_fail_at(parser, start,
                      is_set ? "expected a set, not a map" : "expected a map, not a set");
    return attr_map(parser->context, map);
}

static int64_t parse_size(Parser *parser)
{
    return take(parser, "?") ? DYNAMIC : parse_integer(parser);
}

static const Attr *parse_strided(Parser *parser)
{
    IntegerList strides = {0};
    int64_t offset = 0;
    expect(parser, "<");
    expect(parser, "[");
    while (list_continues(parser, strides.count, "]"))
        LIST_PUSH(&parser->context->scratch, &strides, parse_size(parser));
    if (take(parser, ",")) {
        expect(parser, "offset");
        expect(parser, ":");
        offset = parse_size(parser);
    }
    expect(parser, ">");
    return attr_strided(parser->context, LIST_AS(Integers, strides), offset);
}

static const Attr *parse_distinct(Parser *parser)
{
    Text text = text_in(&parser->context->arena);
    if (parser->whole)
        parse_fail_at(parser, parser->at, "a part does not know the other distinct attributes");
    expect(parser, "[");
    if (!is_digit(peek(parser)))
        parse_expected(parser, "the number of a distinct attribute");
    const char *start = parser->at;
    put_format(&text, "distinct[%lld]<", (long long)parse_integer(parser));
    size_t label_length = text.length;
    expect(parser, "]");
    expect(parser, "<");
    if (peek(parser) != '>' && !take(parser, "unit"))
        put_attr(&text, parse_attr(parser));
    expect(parser, ">");
    put_char(&text, '>');
    if (text.length > MAX_EXPANSION)
        fail(parser->context, STATUS_LIMIT, parser_position(parser),
             "aliases expand past the limit of %d bytes", MAX_EXPANSION);
    Attr *attr = attr_new(parser->context, ATTR_OPAQUE, NULL);
    attr->text = text_string(&text);
    String label = {attr->text.bytes, label_length};
    TableEntry *entry = table_insert(&parser->arena, &parser->distinct_attrs, label);
    if (entry->value && !attr_equal(entry->value, attr))
        parse_fail_at(parser, start, "this distinct attribute held another one before");
    entry->value = attr;
    return attr;
}

static const Attr *parse_keyword_attr(Parser *parser)
{
    Context *context = parser->context;
    const char *start = parser->at;
    const Attr *elements = take_elements(parser, NULL);
    if (elements)
        return elements;
    if (take(parser, "array"))
        return parse_dense_array(parser, start);
    if (take(parser, "true") || take(parser, "false"))
        return attr_bool(context, *start == 't');
    if (peek_string(parser, string_of("affine_map")) ||
        peek_string(parser, string_of("affine_set")))
        return parse_likely(parser, '>', parse_map_attr);
    if (take(parser, "strided"))
        return parse_strided(parser);
    if (take(parser, "unit"))
        return attr_unit(context);
    if (take(parser, "distinct"))
        return parse_distinct(parser);
    const Location *location = take_location(parser);
    if (location) {
        check_location_attr(parser, location);
        return attr_location(context, location);
    }
    if (!starts_identifier(*start) && *start != '(' && *start != '!')
        parse_expected(parser, "an attribute");
    return attr_type(context, parse_type(parser));
}

static const Attr *parse_any_attr(Parser *parser)
{
    switch (peek(parser)) {
    case '[':
        return parse_list(parser);
    case '{':
        return parse_dictionary(parser);
    case '"':
        return with_optional_type(parser,
                                  (Attr *)attr_string(parser->context, parse_string(parser)));
    case '@':
        return parse_symbol(parser);
    case '#':
        return parse_dialect_attr(parser);
    default:
        if (peek(parser) == '-' || is_digit(peek(parser)))
            return parse_number_attr(parser);
        return parse_keyword_attr(parser);
    }
}

const Attr *parse_attr(Parser *parser)
{
    nesting_enter(parser->context, parser_position(parser));
    const Attr *attr = parse_any_attr(parser);
    nesting_leave(parser->context);
    return attr;
}

const Attr *parse_enum(Parser *parser, const Enum *enumeration)
{
    uint64_t choice = 0;
    do {
        const char *start = parser->at;
        uint64_t bits;
        if (!enum_find(enumeration, parse_name(parser, "a keyword"), &bits))
            parse_fail_at(parser, start, "expected one of: %s", enumeration->keywords);
        choice |= bits;
    } while (enumeration->is_flags && (take(parser, ",") || take(parser, "|")));
    return attr_enum(parser->context, enumeration, choice);
}
