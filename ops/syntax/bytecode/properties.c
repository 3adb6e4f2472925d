/* The properties of ops. The file does not say which they are, and that changes between releases
 * of MLIR. So the layout of the release that wrote the file is tried first, and then the others:
 * a tool that follows MLIR's main branch, or signs with its own name, may match any. */
#include <stdlib.h>

#include "ops/syntax/bytecode/file.h"

typedef enum SlotKind { SLOT_REQUIRED, SLOT_OPTIONAL, SLOT_FLAG, SLOT_NUMBER, SLOT_SIZES } SlotKind;

typedef struct Slot {
    String name;
    SlotKind kind;
} Slot;

typedef struct PropertySlots {
    LIST(Slot) list;
    /* How many groups of operands the sizes are for. */
    uint32_t group_count;
} PropertySlots;

static const PropertyLayout *stated_layout(const OpName *name, int release)
{
    for (const PropertyLayout *at = name->dialect->encoding->layouts; at && at->op; at++)
        if (lists_word(at->op, name->name) && (at->until == 0 || release <= at->until))
            return at;
    return NULL;
}

static bool is_stored_in(const OpName *name, String property, int release)
{
    for (const LaterProperty *at = name->dialect->encoding->later; at && at->name; at++)
        if (string_is(property, at->name) && (!at->op || string_is(name->name, at->op)))
            return release >= at->since;
    return true;
}

static SlotKind marked_kind(char mark)
{
    if (mark == '?')
        return SLOT_OPTIONAL;
    if (mark == '!')
        return SLOT_FLAG;
    return mark == '#' ? SLOT_NUMBER : SLOT_REQUIRED;
}

static void add_stated_slots(Arena *arena, PropertySlots *slots, const char *at)
{
    while (*at) {
        Slot slot = {{at, strcspn(at, "?!# ")}};
        at += slot.name.length;
        slot.kind = marked_kind(*at);
        at += strspn(at, "?!# ");
        LIST_PUSH(arena, &slots->list, slot);
    }
}

static int compare_slots(const void *left, const void *right)
{
    return strcmp(((const Slot *)left)->name.bytes, ((const Slot *)right)->name.bytes);
}

static void add_declared_slots(Arena *arena, PropertySlots *slots, const OpName *name, int release)
{
    Fields fields = name->info->signature->attributes;
    for (const Field *field = fields.items; field < fields.items + fields.count; field++)
        if (is_stored_in(name, field_name(field), release))
            LIST_PUSH(arena, &slots->list,
                      (Slot){arena_string(arena, field_name(field)),
                             field->arity == ONE ? SLOT_REQUIRED : SLOT_OPTIONAL});
    if (slots->list.count > 1)
        qsort(slots->list.items, slots->list.count, sizeof(Slot), compare_slots);
}

/* The sizes come last. In version 5 they are one more attribute, in its place by name. */
static void add_sizes_slot(Bytecode *file, PropertySlots *slots)
{
    bool is_attribute = file->version < WITH_SPARSE_SIZES;
    Slot sizes = {string_of(SEGMENT_SIZES), is_attribute ? SLOT_REQUIRED : SLOT_SIZES};
    LIST_PUSH(&file->parser->arena, &slots->list, sizes);
    Slot *at = &LIST_LAST(slots->list);
    for (; is_attribute && at > slots->list.items &&
           (at[-1].kind == SLOT_FLAG || compare_slots(at - 1, &sizes) > 0);
         at--)
        at[0] = at[-1];
    *at = sizes;
}

/* NULL for an op that has neither a row nor a stated layout. */
static const PropertySlots *make_slots(Bytecode *file, const OpName *name, int release)
{
    /* The names end up in attributes. */
    Arena *arena = &file->module->context->arena;
    const PropertyLayout *layout = stated_layout(name, release);
    bool has_row = name->info && !keeps_properties(name->info);
    if (!layout && !has_row)
        return NULL;
    PropertySlots *slots = NEW(arena, PropertySlots);
    if (layout)
        add_stated_slots(arena, slots, layout->properties);
    else
        add_declared_slots(arena, slots, name, release);
    slots->group_count = layout ? layout->group_count : 0;
    if (has_row && name->info->signature->operands.varying > 1)
        slots->group_count = name->info->signature->operands.count;
    if (slots->group_count > 0)
        add_sizes_slot(file, slots);
    return slots;
}

static const PropertySlots *slots_in(Bytecode *file, OpName *name, int release)
{
    const PropertySlots **slots = &name->slots[release - OLDEST_RELEASE];
    if (!*slots)
        *slots = make_slots(file, name, release);
    return *slots;
}

/* One attempt to read properties with a layout. */
typedef struct Fitting {
    Stream stream;
    const PropertySlots *slots;
    size_t operand_count;
    /* For each slot: its number or the index of its attribute, and whether it has one. */
    uint64_t *indices;
    bool *is_present;
    int64_t *sizes;
} Fitting;

/* All the sizes up to some point, or those that are not zero, each with its index in the low bits.
 */
static void fit_sizes(Fitting *fitting)
{
    enum { MOST_INDEX_BITS = 8 };
    Stream *stream = &fitting->stream;
    bool is_sparse;
    uint64_t count = stream_flagged(stream, &is_sparse);
    uint64_t bits = is_sparse && count > 0 ? stream_varint(stream) : 0;
    checked_index(stream, bits, MOST_INDEX_BITS + 1, "width");
    uint64_t total = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t packed = stream_varint(stream);
        uint64_t group = is_sparse ? packed & ((1U << bits) - 1) : i;
        checked_index(stream, group, fitting->slots->group_count, "group");
        fitting->sizes[group] = (int64_t)(packed >> bits);
        total += packed >> bits;
    }
    if (total != fitting->operand_count)
        stream_fail(stream, "the sizes do not add up");
}

static void fit_slots(void *data)
{
    Fitting *fitting = data;
    Stream *stream = &fitting->stream;
    for (uint32_t i = 0; i < fitting->slots->list.count; i++) {
        SlotKind kind = fitting->slots->list.items[i].kind;
        fitting->is_present[i] = true;
        if (kind == SLOT_SIZES)
            fit_sizes(fitting);
        else if (kind == SLOT_FLAG)
            fitting->is_present[i] = stream_byte(stream);
        else if (kind == SLOT_OPTIONAL)
            fitting->indices[i] = stream_flagged(stream, &fitting->is_present[i]);
        else
            fitting->indices[i] = stream_varint(stream);
    }
    stream_finish(stream);
}

static const Attr *slot_value(const Fitting *fitting, uint32_t number)
{
    Context *context = fitting->stream.context;
    switch (fitting->slots->list.items[number].kind) {
    case SLOT_SIZES:
        return attr_dense_array(context, type_integer(context, 32),
                                (Integers){fitting->sizes, fitting->slots->group_count});
    case SLOT_FLAG:
        return attr_unit(context);
    case SLOT_NUMBER:
        return attr_integer(context, type_integer(context, 32), (int32_t)fitting->indices[number]);
    default:
        return attr_at(&fitting->stream, fitting->indices[number]);
    }
}

/* NULL if the bytes do not fit. */
static const Attr *try_slots(Stream stream, const PropertySlots *slots, size_t operand_count)
{
    Context *context = stream.context;
    uint32_t count = slots->list.count;
    Fitting fitting = {stream,
                       slots,
                       operand_count,
                       SCRATCH(context, uint64_t, count),
                       SCRATCH(context, bool, count),
                       SCRATCH(context, int64_t, slots->group_count)};
    if (attempt(context, fit_slots, &fitting) != STATUS_OK)
        return NULL;
    NamedAttrList entries = {0};
    for (uint32_t i = 0; i < count; i++)
        if (fitting.is_present[i])
            LIST_PUSH(&context->scratch, &entries,
                      (NamedAttr){slots->list.items[i].name, slot_value(&fitting, i)});
    return attr_dictionary(context, entries.items, entries.count);
}

static const Attr *decode_properties(Stream stream, OpName *name, size_t operand_count)
{
    enum { RELEASE_COUNT = LATEST_RELEASE - OLDEST_RELEASE + 1 };
    if (!name->was_registered)
        return stream_attr(&stream);
    int release = stream.file->release;
    for (int tried = 0; tried < RELEASE_COUNT; tried++) {
        const PropertySlots *slots = slots_in(stream.file, name, release);
        const Attr *properties = slots ? try_slots(stream, slots, operand_count) : NULL;
        if (properties)
            return properties;
        release = release > OLDEST_RELEASE ? release - 1 : LATEST_RELEASE;
    }
    Text what = text_in(&stream.context->scratch);
    put_format(&what, "the properties of '%.*s'", SPREAD(name->name));
    fail_undecodable(&stream, name->dialect, text_string(&what).bytes);
}

const Attr *properties_at(const Stream *stream, uint64_t index, OpName *name, size_t operand_count)
{
    Bytecode *file = stream->file;
    index = checked_index(stream, index, file->properties.count, "set of properties");
    StoredProperties *stored = &file->properties.items[index];
    if (stored->name != name) {
        const uint8_t *start = (const uint8_t *)stored->bytes.bytes;
        Stream bytes = {stream->context, file, start, start + stored->bytes.length};
        stored->decoded = decode_properties(bytes, name, operand_count);
        stored->name = name;
    }
    return stored->decoded;
}
