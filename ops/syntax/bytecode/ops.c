/* Builds ops, blocks and regions from their records, and writes the outline. */
#include "ops/ir/placeholder.h"
#include "ops/syntax/bytecode/records.h"

/* Fuel is in proportion to the text of a module. This is about what an op takes there. */
enum { BYTES_PER_OP = 64 };

/* An operand is an index among the values of the regions around it, up to the nearest isolated
 * one. A region's own values come before those of any region inside it. */
typedef struct OpenRegion {
    struct OpenRegion *outer;
    /* NULL at the top level. */
    const OpInfo *owner;
    Stream start;
    Block **blocks;
    uint32_t block_count;
    /* Each is NULL until it is defined, or has a placeholder. */
    Value **values;
    uint64_t first_index;
    uint32_t value_count, defined_count;
    /* Of all its values, once one has been used before its definition. */
    Types types;
} OpenRegion;

/* How many results and arguments have been named. */
typedef struct NameCounts {
    uint32_t results, arguments;
} NameCounts;

typedef struct OpReader {
    Context *context;
    Bytecode *file;
    NameCounts names;
} OpReader;

/* Writes a name to the outline. Without a prefix, it only takes a position. */
static Position outline_name(OpReader *reader, const char *prefix, uint32_t number)
{
    Source *outline = reader->file->outline;
    Text *text = &reader->file->outline_text;
    Position position = outline->start + (Position)text->length;
    if (prefix) {
        put(text, prefix);
        put_unsigned(text, number);
    }
    put_char(text, ' ');
    outline->text = (String){text->bytes, text->length};
    if (UNLIKELY(outline->start + text->length >= UINT32_MAX))
        fail(reader->context, STATUS_LIMIT, NOWHERE, "the module has too many values");
    return position;
}

static Value *new_placeholder(const Stream *stream, OpenRegion *region, size_t number)
{
    if (!region->types.items)
        region->types = skim_value_types(region->start);
    const Type *type =
        region->types.items[checked_index(stream, number, region->types.count, "value")];
    stream->file->placeholder_count++;
    Placeholder *placeholder = NEW(&stream->file->parser->arena, Placeholder);
    placeholder->value = (Value){.type = type, .is_placeholder = true};
    return &placeholder->value;
}

static Value *value_at(const Stream *stream, OpenRegion *region, uint64_t index)
{
    while (index < region->first_index)
        region = region->outer;
    size_t number =
        checked_index(stream, index - region->first_index, region->value_count, "value");
    if (!region->values[number])
        region->values[number] = new_placeholder(stream, region, number);
    return region->values[number];
}

static void define_value(const Stream *stream, OpenRegion *region, Value *value)
{
    size_t number = checked_index(stream, region->defined_count++, region->value_count, "value");
    if (region->values[number])
        ((Placeholder *)region->values[number])->definition = value;
    region->values[number] = value;
}

static void read_block(OpReader *reader, Stream *stream, OpenRegion *region, Block *block);

/* `outer` is NULL if the region is isolated. */
static void read_region(OpReader *reader, Stream *stream, OpenRegion *outer, OpState *state)
{
    Context *context = reader->context;
    OpenRegion open = {outer, state->info, *stream};
    RegionRecord record = stream_region(stream);
    Region *region = add_region(state);
    open.block_count = record.block_count;
    open.blocks = SCRATCH_ROOM(context, Block *, record.block_count);
    open.first_index = outer ? outer->first_index + outer->value_count : 0;
    open.value_count = record.value_count;
    open.values = SCRATCH(context, Value *, record.value_count);
    for (uint32_t i = 0; i < record.block_count; i++)
        region_append(region, open.blocks[i] = block_new(context, NOWHERE));
    nesting_enter(context, NOWHERE);
    for (uint32_t i = 0; i < record.block_count; i++) {
        open.blocks[i]->position = outline_name(reader, i > 0 ? "^bb" : NULL, i);
        read_block(reader, stream, &open, open.blocks[i]);
    }
    nesting_leave(context);
    if (open.defined_count != open.value_count)
        stream_fail(stream, "a region has fewer values than it announced");
}

static void read_regions(OpReader *reader, Stream *stream, OpenRegion *outer,
                         const OpRecord *record, OpState *state)
{
    Stream section;
    Stream *regions = regions_of(stream, record, &section);
    bool names_anew = state->info->def.traits & ISOLATED;
    NameCounts names = reader->names;
    if (names_anew)
        reader->names = (NameCounts){0};
    for (uint32_t i = 0; i < record->region_count; i++)
        read_region(reader, regions, record->is_isolated ? NULL : outer, state);
    if (names_anew)
        reader->names = names;
    if (regions == &section)
        stream_finish(regions);
}

static Values find_operands(const Stream *stream, OpenRegion *region, Indices indices)
{
    Value **values = SCRATCH_ROOM(stream->context, Value *, indices.count);
    for (size_t i = 0; i < indices.count; i++)
        values[i] = value_at(stream, region, indices.items[i]);
    return (Values){values, indices.count};
}

/* The state of the op with all its attributes, and the sizes of its operand groups. */
static OpState *start_op(OpReader *reader, const OpenRegion *region, const OpRecord *record,
                         const Attr **sizes)
{
    Module *module = reader->file->module;
    const OpName *name = record->name;
    Position position = outline_name(reader, NULL, 0);
    OpState *state;
    *sizes = NULL;
    if (name->info) {
        state = op_state_of(module, name->info, position);
        *sizes = record->properties ? add_properties(state, record->properties) : NULL;
    } else {
        StoredOp stored = {name->name, record->properties, region->owner, position};
        state = name->dialect->encoding->translate(module, &stored);
    }
    const Attr *more_sizes =
        record->attributes ? add_attrs(state, record->attributes, false) : NULL;
    *sizes = *sizes ? *sizes : more_sizes;
    state->location = record->location;
    return state;
}

/* A cast between a stored type and the one that it stands for. */
static bool is_idle_cast(const Bytecode *file, const OpRecord *record, Values operands)
{
    return file->is_translated && operands.count == 1 && record->results.count == 1 &&
           record->region_count == 0 && !operands.items[0]->is_placeholder &&
           operands.items[0]->type == record->results.items[0] &&
           string_is(record->name->name, "builtin.unrealized_conversion_cast");
}

static Op *build_op(OpReader *reader, Stream *stream, OpenRegion *region, const OpRecord *record,
                    Values operands)
{
    Position name =
        record->results.count > 0 ? outline_name(reader, "%", reader->names.results++) : NOWHERE;
    const Attr *sizes;
    OpState *state = start_op(reader, region, record, &sizes);
    set_all_operands(state, operands, sizes);
    set_all_results(state, record->results);
    for (size_t i = 0; i < record->successors.count; i++)
        add_successor(state, region->blocks[checked_index(stream, record->successors.items[i],
                                                          region->block_count, "block")]);
    size_t outer_placeholders = reader->file->placeholder_count;
    if (record->region_count > 0)
        read_regions(reader, stream, region, record, state);
    Op *op = create_op(state);
    if (record->is_isolated && reader->file->placeholder_count > outer_placeholders) {
        replace_placeholders(op);
        reader->file->placeholder_count = outer_placeholders;
    }
    if (op->result_count != record->results.count)
        state_fail(state, "cannot have %zu results", record->results.count);
    for (uint32_t i = 0; i < op->result_count; i++) {
        op->results[i].name = name;
        define_value(stream, region, op_result(op, i));
    }
    return op;
}

static void read_op(OpReader *reader, Stream *stream, OpenRegion *region, Block *block)
{
    Module *module = reader->file->module;
    Temporaries mark = temporaries_mark(reader->context);
    int64_t size_before = module->size;
    OpRecord record;
    stream_op(stream, &record);
    Values operands = find_operands(stream, region, record.operands);
    if (is_idle_cast(reader->file, &record, operands)) {
        define_value(stream, region, operands.items[0]);
    } else {
        Op *op = build_op(reader, stream, region, &record, operands);
        op_insert(block, NULL, op);
        module->size += BYTES_PER_OP;
        op_own_extras(reader->context, op)->size =
            (uint32_t)smaller(module->size - size_before, UINT32_MAX);
    }
    temporaries_drop(reader->context, mark);
}

static void read_block(OpReader *reader, Stream *stream, OpenRegion *region, Block *block)
{
    Temporaries mark = temporaries_mark(reader->context);
    BlockRecord record = stream_block(stream);
    bool is_entry = region->block_count > 0 && block == region->blocks[0];
    for (size_t i = 0; i < record.arguments.count; i++) {
        Value *value = block_add_argument(reader->context, block, record.arguments.items[i]);
        ((Argument *)value)->location = record.locations[i];
        value->name = is_entry ? outline_name(reader, "%arg", reader->names.arguments++)
                               : outline_name(reader, "%", reader->names.results++);
        define_value(stream, region, value);
    }
    temporaries_drop(reader->context, mark);
    for (uint32_t i = 0; i < record.op_count; i++)
        read_op(reader, stream, region, block);
}

void read_ops(Stream stream)
{
    OpReader reader = {stream.context, stream.file};
    Module *module = stream.file->module;
    OpState *state = start_top_level(module, outline_name(&reader, NULL, 0));
    read_block(&reader, &stream, &(OpenRegion){0}, state->regions.items[0]->first);
    stream_finish(&stream);
    finish_top_level(state);
    if (stream.file->placeholder_count > 0)
        replace_placeholders(module->top);
}
