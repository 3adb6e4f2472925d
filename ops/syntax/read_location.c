/* Locations. Their aliases may be defined after they are used. */
#include "ops/syntax/reader.h"

typedef struct LocationAlias {
    /* Once it is defined as a location without parts, it is simply that one. */
    Location location;
    const char *first_use;
    /* Zero until it is measured; then how deep it is, and how many nodes it expands to. */
    uint32_t depth;
    uint64_t size;
    bool is_defined, is_being_measured;
    /* A part made it, and its child is the alias of the same name. */
    bool is_duplicate;
} LocationAlias;

static LocationAlias *alias_named(Parser *parser, String name)
{
    TableEntry *entry = table_insert(&parser->arena, &parser->location_aliases, name);
    if (!entry->value) {
        LocationAlias *alias = NEW(&parser->context->arena, LocationAlias);
        alias->location = (Location){.kind = LOCATION_ALIAS, .text = name};
        alias->first_use = name.bytes;
        entry->value = alias;
        LIST_PUSH(&parser->context->arena, &parser->named_locations, alias);
    }
    return entry->value;
}

const Location *defined_location(const Parser *parser, String name)
{
    const LocationAlias *alias = table_find(&parser->location_aliases, name);
    return alias && alias->is_defined ? &alias->location : NULL;
}

void define_location_alias(Parser *parser, String name, const Location *location)
{
    Arena *arena = &parser->context->arena;
    LocationAlias *alias = alias_named(parser, name);
    if (alias->is_defined)
        parse_fail_at(parser, name.bytes, "the alias '%.*s' is already defined", SPREAD(name));
    alias->is_defined = true;
    if (location->kind != LOCATION_ALIAS && location->children.count == 0) {
        alias->location = *location;
        return;
    }
    LIST_RESERVE(arena, &alias->location.children, 1);
    LIST_PUSH(arena, &alias->location.children,
              location->kind == LOCATION_ALIAS ? location : COPY_ARRAY(arena, location, 1));
}

void adopt_location_aliases(Parser *parser, const Parser *part)
{
    for (uint32_t i = 0; i < part->named_locations.count; i++) {
        LocationAlias *alias = part->named_locations.items[i];
        TableEntry *entry =
            table_insert(&parser->arena, &parser->location_aliases, alias->location.text);
        if (entry->value) {
            alias->is_duplicate = true;
            LIST_PUSH(&parser->context->arena, &alias->location.children, entry->value);
        } else {
            entry->value = alias;
            LIST_PUSH(&parser->context->arena, &parser->named_locations, alias);
        }
    }
}

typedef struct Measure {
    uint32_t depth;
    uint64_t size;
} Measure;

static Measure measure(Parser *parser, const Location *location);

static Measure measure_children(Parser *parser, const Location *location)
{
    Measure total = {1, 1};
    nesting_enter(parser->context, NOWHERE);
    for (size_t i = 0; i < location->children.count; i++) {
        Measure child = measure(parser, location->children.items[i]);
        total.depth = (uint32_t)larger(total.depth, child.depth + 1);
        total.size += child.size;
    }
    nesting_leave(parser->context);
    return total;
}

static Measure measure(Parser *parser, const Location *location)
{
    if (location->kind != LOCATION_ALIAS)
        return measure_children(parser, location);
    LocationAlias *alias = (LocationAlias *)location;
    if (alias->is_duplicate)
        return measure(parser, location->children.items[0]);
    if (location->children.count == 0 || alias->is_being_measured)
        parse_fail_at(parser, alias->first_use, "'%.*s' is not defined as a location",
                      SPREAD(location->text));
    if (alias->depth == 0) {
        alias->is_being_measured = true;
        Measure total = measure_children(parser, location);
        alias->is_being_measured = false;
        alias->depth = total.depth;
        alias->size = total.size;
    }
    if (alias->depth > MAX_NESTING || alias->size > MAX_EXPANSION)
        fail(parser->context, STATUS_LIMIT, parser_position_of(parser, alias->first_use),
             "this location expands past the limit of %d levels or %d parts", MAX_NESTING,
             MAX_EXPANSION);
    return (Measure){alias->depth, alias->size};
}

void check_location(Parser *parser, const Location *location)
{
    if (parser->whole)
        parse_fail_at(parser, parser->at, "a part cannot measure what other threads can see");
    measure(parser, location);
}

void check_location_aliases(Parser *parser)
{
    for (uint32_t i = 0; i < parser->named_locations.count; i++)
        measure(parser, &parser->named_locations.items[i]->location);
}

static const Location *parse_location_into(Parser *parser, Location *room);

static void parse_child(Parser *parser, Location *location)
{
    /* Few have more than two. */
    if (location->children.count == 0)
        LIST_RESERVE(&parser->context->arena, &location->children, 2);
    LIST_PUSH(&parser->context->arena, &location->children, parse_location_into(parser, NULL));
}

static void parse_coordinate(Parser *parser, Location *location)
{
    const char *start = parser->at;
    int64_t number = parse_integer(parser);
    if (number < 0 || number > UINT32_MAX)
        parse_fail_at(parser, start, "this line or column is out of range");
    location->numbers[location->number_count++] = (uint32_t)number;
}

/* line (`:` column (`to` line? `:` column)?)? */
static void parse_coordinates(Parser *parser, Location *location)
{
    parse_coordinate(parser, location);
    if (!take(parser, ":"))
        return;
    parse_coordinate(parser, location);
    if (!take(parser, "to"))
        return;
    if (peek(parser) != ':')
        parse_coordinate(parser, location);
    expect(parser, ":");
    parse_coordinate(parser, location);
}

static void parse_name_or_file(Parser *parser, Location *location)
{
    location->text = parse_string(parser);
    location->kind = take(parser, ":") ? LOCATION_FILE : LOCATION_NAME;
    if (location->kind == LOCATION_FILE) {
        parse_coordinates(parser, location);
    } else if (take(parser, "(")) {
        parse_child(parser, location);
        expect(parser, ")");
    }
}

static void parse_call_site(Parser *parser, Location *location)
{
    location->kind = LOCATION_CALL_SITE;
    expect(parser, "(");
    parse_child(parser, location);
    expect(parser, "at");
    parse_child(parser, location);
    expect(parser, ")");
}

static void parse_fused(Parser *parser, Location *location)
{
    location->kind = LOCATION_FUSED;
    if (take(parser, "<")) {
        location->metadata = parse_attr(parser);
        expect(parser, ">");
    }
    expect(parser, "[");
    while (list_continues(parser, location->children.count, "]"))
        parse_child(parser, location);
}

/* Gives `room`, unless it is an alias. Without room, it takes some that lasts. */
static const Location *parse_location_into(Parser *parser, Location *room)
{
    if (peek(parser) == '#' && peek_alias(parser))
        return &alias_named(parser, parse_prefixed_name(parser, '#', "a location"))->location;
    nesting_enter(parser->context, parser_position(parser));
    Location *location = room ? room : NEW(&parser->context->arena, Location);
    if (peek(parser) == '#')
        location->metadata = parse_attr(parser);
    else if (peek(parser) == '"')
        parse_name_or_file(parser, location);
    else if (take(parser, "callsite"))
        parse_call_site(parser, location);
    else if (take(parser, "fused"))
        parse_fused(parser, location);
    else if (!take(parser, "unknown"))
        parse_expected(parser, "a location");
    nesting_leave(parser->context);
    return location;
}

static const Location *take_location_into(Parser *parser, Location *room)
{
    if (!take(parser, "loc"))
        return NULL;
    expect(parser, "(");
    const Location *location = parse_location_into(parser, room);
    expect(parser, ")");
    return location;
}

const Location *take_location(Parser *parser)
{
    return take_location_into(parser, NULL);
}

bool take_location_definition(Parser *parser, String name)
{
    Location room = {0};
    const Location *location = take_location_into(parser, &room);
    if (location)
        define_location_alias(parser, name, location);
    return location;
}
