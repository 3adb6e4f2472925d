#include "ops/dialects/sdy/shardings.h"

typedef struct ShardingReader {
    Context *context;
    Arena *arena;
    const Op *op;
    LIST(String) manual_axes;
    /* The symbol that was resolved last, and its mesh. */
    String mesh_name;
    const Mesh *mesh;
} ShardingReader;

/* It reads an attribute's text. Errors are placed at the op. */
static Parser parser_of(Context *context, const Op *op, const Attr *attr, const char *opening)
{
    Source source = {.text = attr->text, .start = op->position};
    Parser parser = {.context = context,
                     .source = COPY_ARRAY(&context->scratch, &source, 1),
                     .at = attr->text.bytes,
                     .last_end = attr->text.bytes,
                     .end = attr->text.bytes + attr->text.length};
    expect(&parser, opening);
    return parser;
}

/* Meshes. */

static void parse_mesh_axes(Arena *arena, Parser *parser, Mesh *mesh)
{
    for (expect(parser, "["); list_continues(parser, mesh->axes.count, "]");) {
        MeshAxis axis = {parse_string(parser), .stride = 1};
        expect(parser, "=");
        axis.size = parse_integer(parser);
        if (axis.size < 1)
            parse_fail_at(parser, parser->at, "an axis of a mesh must have a positive size");
        if (axis.size > MAX_DEVICES / mesh->device_count)
            fail(parser->context, STATUS_LIMIT, NOWHERE,
                 "a mesh has more devices than the limit of %d", MAX_DEVICES);
        mesh->device_count *= axis.size;
        for (uint32_t i = 0; i < mesh->axes.count; i++)
            mesh->axes.items[i].stride *= axis.size;
        LIST_PUSH(arena, &mesh->axes, axis);
    }
}

/* `<["x"=2, "y"=2], device_ids=[3, 2, 1, 0]>`. A mesh without axes has one device. */
static const Mesh *parse_mesh(Arena *arena, Parser *parser)
{
    Mesh mesh = {.device_count = 1};
    Integers order = {0};
    expect(parser, "<");
    parse_mesh_axes(arena, parser, &mesh);
    if (take(parser, ",")) {
        expect(parser, "device_ids");
        expect(parser, "=");
        order = parse_integer_list(parser);
    }
    expect(parser, ">");
    int64_t count = mesh.device_count;
    bool is_ordered = order.count > 0 && count > 1;
    bool *is_seen = SCRATCH(parser->context, bool, count);
    mesh.devices = NEW_ARRAY(arena, int64_t, count);
    mesh.places = NEW_ARRAY(arena, int64_t, count);
    for (int64_t place = 0; place < count; place++) {
        int64_t device = !is_ordered                    ? place
                         : order.count == (size_t)count ? order.items[place]
                                                        : -1;
        if (device < 0 || device >= count || is_seen[device])
            parse_fail_at(parser, parser->at, "a mesh must list each of its devices once");
        is_seen[device] = true;
        mesh.devices[place] = device;
        mesh.places[device] = place;
    }
    return COPY_ARRAY(arena, &mesh, 1);
}

static const Mesh *parse_mesh_or_symbol(ShardingReader *reader, Parser *parser)
{
    Context *context = reader->context;
    if (take(parser, "mesh"))
        return parse_mesh(reader->arena, parser);
    String name = parse_symbol_name(parser);
    if (reader->mesh && string_equal(name, reader->mesh_name))
        return reader->mesh;
    const Op *symbol = symbol_resolve(context, reader->op, &(Attr){ATTR_SYMBOL, .text = name});
    if (!op_is(symbol, "sdy.mesh") || op_attr(symbol, "mesh")->kind != ATTR_OPAQUE)
        parse_fail_at(parser, parser->at, "there is no mesh @%.*s", SPREAD(name));
    Parser inside = parser_of(context, symbol, op_attr(symbol, "mesh"), "#sdy.mesh");
    reader->mesh_name = name;
    return reader->mesh = parse_mesh(reader->arena, &inside);
}

/* Shardings. */

static bool is_manual(const ShardingReader *reader, String name)
{
    for (uint32_t i = 0; i < reader->manual_axes.count; i++)
        if (string_equal(reader->manual_axes.items[i], name))
            return true;
    return false;
}

static bool is_split_along(const Sharding *sharding, String name)
{
    for (uint32_t i = 0; i < sharding->splits.count; i++)
        if (string_equal(sharding->splits.items[i].along.name, name))
            return true;
    return false;
}

static MeshAxis unused_axis(Parser *parser, const Sharding *sharding, String name)
{
    if (is_split_along(sharding, name))
        parse_fail_at(parser, parser->at, "\"%.*s\" is used twice", SPREAD(name));
    for (uint32_t i = 0; i < sharding->mesh->axes.count; i++)
        if (string_equal(sharding->mesh->axes.items[i].name, name))
            return sharding->mesh->axes.items[i];
    parse_fail_at(parser, parser->at, "the mesh has no axis \"%.*s\"", SPREAD(name));
}

/* `{"x", "y":(1)2, ?}`. Adds a split for each manual axis, which is never a part of an axis. */
static void parse_axes(ShardingReader *reader, Parser *parser, Sharding *sharding)
{
    expect(parser, "{");
    for (size_t i = 0; list_continues(parser, i, "}"); i++) {
        if (take(parser, "?"))
            continue;
        MeshAxis along = unused_axis(parser, sharding, parse_string(parser));
        if (is_manual(reader, along.name)) {
            LIST_PUSH(reader->arena, &sharding->splits, (Split){along, sharding->rank});
        } else if (take(parser, ":")) {
            expect(parser, "(");
            parse_integer(parser);
            expect(parser, ")");
            parse_integer(parser);
        }
    }
}

/* `<@mesh, [{"x"}p1, {}], replicated={"y"}>` */
static Sharding parse_sharding(ShardingReader *reader, Parser *parser)
{
    expect(parser, "<");
    Sharding sharding = {parse_mesh_or_symbol(reader, parser)};
    expect(parser, ",");
    for (expect(parser, "["); list_continues(parser, sharding.rank, "]"); sharding.rank++) {
        parse_axes(reader, parser, &sharding);
        if (peek(parser) == 'p')
            parse_word(parser, "a priority");
    }
    while (take(parser, ",")) {
        Sharding others = {sharding.mesh};
        bool is_unreduced = string_is(parse_word(parser, "a list of axes"), "unreduced");
        expect(parser, "=");
        if (starts_identifier(peek(parser)))
            parse_word(parser, "a reduction");
        parse_axes(reader, parser, &others);
        sharding.is_unreduced |= is_unreduced && others.splits.count > 0;
    }
    expect(parser, ">");
    for (uint32_t i = 0; i < sharding.mesh->axes.count; i++) {
        MeshAxis axis = sharding.mesh->axes.items[i];
        if (axis.size > 1 && is_manual(reader, axis.name) && !is_split_along(&sharding, axis.name))
            LIST_PUSH(reader->arena, &sharding.replicated, axis);
    }
    return sharding;
}

ShardingList read_shardings(Context *context, Arena *arena, const Op *op, const char *name)
{
    ShardingReader reader = {context, arena, op};
    Parser parser = parser_of(context, op, op_attr(op, "manual_axes"), "#sdy<manual_axes");
    for (expect(&parser, "{"); list_continues(&parser, reader.manual_axes.count, "}");)
        LIST_PUSH(&context->scratch, &reader.manual_axes, parse_string(&parser));

    ShardingList shardings = {0};
    parser = parser_of(context, op, op_attr(op, name), "#sdy.sharding_per_value<");
    for (expect(&parser, "["); list_continues(&parser, shardings.count, "]");)
        LIST_PUSH(arena, &shardings, parse_sharding(&reader, &parser));
    return shardings;
}

/* Parts. */

int64_t part_count(const Sharding *sharding, size_t axis)
{
    int64_t count = 1;
    for (uint32_t i = 0; i < sharding->splits.count; i++)
        if (sharding->splits.items[i].axis == axis)
            count *= sharding->splits.items[i].along.size;
    return count;
}

int64_t mesh_coordinate(const Mesh *mesh, MeshAxis axis, int64_t device)
{
    return mesh->places[device] / axis.stride % axis.size;
}

Array *device_part(Context *context, const Sharding *sharding, const Array *whole, int64_t device)
{
    int64_t *offsets = SCRATCH(context, int64_t, whole->rank);
    int64_t *extents = COPY_ARRAY(&context->scratch, whole->extents, whole->rank);
    for (uint32_t i = 0; i < sharding->splits.count; i++) {
        Split split = sharding->splits.items[i];
        extents[split.axis] /= split.along.size;
        offsets[split.axis] +=
            extents[split.axis] * mesh_coordinate(sharding->mesh, split.along, device);
    }
    return array_slice(context, whole, offsets, extents, NULL);
}
