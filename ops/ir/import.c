#include "ops/ir/import.h"

#include "attrs/types/quantization.h"
#include "ops/ir/fields.h"
#include "ops/ir/kept.h"

typedef struct Import {
    Context *context;
    /* By the address of a type, an attribute or an OpInfo: its copy. */
    Table copies;
    /* The aliases of the original and of the copy, or NULL. */
    const Aliases *old_aliases;
    Aliases *new_aliases;
    /* What is added to each position. */
    Position shift;
} Import;

static void set_by_address(Arena *arena, Table *table, const void *address, const void *value)
{
    const void **key = COPY_ARRAY(arena, &address, 1);
    table_insert(arena, table, KEY_AT(key))->value = (void *)value;
}

static void *copy_of(const Import *import, const void *original)
{
    return table_find(&import->copies, KEY_AT(&original));
}

static void note_copy(Import *import, const void *original, const void *copy)
{
    set_by_address(&import->context->scratch, &import->copies, original, copy);
}

static void keep_alias(Context *context, const Table *from, Table *to, const void *original,
                       const void *copy)
{
    const void *alias = table_find(from, KEY_AT(&original));
    if (alias)
        set_by_address(&context->arena, to, copy, alias);
}

static const Attr *import_attr(Import *import, const Attr *attr);
static const Type *import_type(Import *import, const Type *type);

static Types import_types(Import *import, Types types)
{
    const Type **items = SCRATCH(import->context, const Type *, types.count);
    for (size_t i = 0; i < types.count; i++)
        items[i] = import_type(import, types.items[i]);
    return (Types){items, types.count};
}

static const Quantization *import_quantization(Import *import, const Quantization *quantization)
{
    if (!quantization)
        return NULL;
    Quantization *copy = COPY_ARRAY(&import->context->arena, quantization, 1);
    copy->storage = import_type(import, copy->storage);
    copy->expressed = import_type(import, copy->expressed);
    return copy;
}

static const Type *import_type(Import *import, const Type *type)
{
    const Type *copy = type ? copy_of(import, type) : NULL;
    if (copy || !type)
        return copy;
    Type description = *type;
    description.element = import_type(import, type->element);
    description.inputs = import_types(import, type->inputs);
    description.results = import_types(import, type->results);
    description.encoding = import_attr(import, type->encoding);
    description.layout = import_attr(import, type->layout);
    description.space = import_attr(import, type->space);
    description.representation = import_type(import, type->representation);
    description.quantization = import_quantization(import, type->quantization);
    copy = type_intern(import->context, &description);
    note_copy(import, type, copy);
    if (import->old_aliases)
        keep_alias(import->context, &import->old_aliases->types, &import->new_aliases->types, type,
                   copy);
    return copy;
}

const Type *type_import(Context *context, const Type *type)
{
    return type_spelled(context, type->text) ?: import_type(&(Import){context}, type);
}

static void import_members(Import *import, Attr *attr)
{
    Arena *arena = &import->context->arena;
    if (attr->kind == ATTR_LIST) {
        const Attr **items = COPY_ARRAY(arena, attr->items, attr->count);
        for (size_t i = 0; i < attr->count; i++)
            items[i] = import_attr(import, items[i]);
        attr->items = items;
    } else if (attr->kind == ATTR_DICTIONARY) {
        NamedAttr *entries = COPY_ARRAY(arena, attr->entries, attr->count);
        for (size_t i = 0; i < attr->count; i++)
            entries[i].value = import_attr(import, entries[i].value);
        attr->entries = entries;
    } else if (attr_is_typed_value(attr) && attr->value.kind == FACT_ARRAY) {
        /* It is permanent, so it may lie in the arena. */
        attr->value.array = COPY_ARRAY(arena, attr->value.array, 1);
        attr->value.array->element = import_type(import, attr->value.array->element);
    }
}

static const Attr *import_attr(Import *import, const Attr *attr)
{
    Attr *copy = attr ? copy_of(import, attr) : NULL;
    if (copy || !attr)
        return copy;
    copy = COPY_ARRAY(&import->context->arena, attr, 1);
    copy->type = import_type(import, attr->type);
    import_members(import, copy);
    note_copy(import, attr, copy);
    if (import->old_aliases)
        keep_alias(import->context, &import->old_aliases->attributes,
                   &import->new_aliases->attributes, attr, copy);
    return copy;
}

static const OpInfo *import_info(Import *import, const OpInfo *info)
{
    OpInfo *copy = copy_of(import, info);
    if (copy)
        return copy;
    copy = COPY_ARRAY(&import->context->arena, info, 1);
    copy->context = import->context;
    copy->signature = signature_compile(import->context, &copy->def);
    copy->syntax = NULL;
    note_copy(import, info, copy);
    return copy;
}

static Position import_position(const Import *import, Position position)
{
    return position == NOWHERE ? NOWHERE : position + import->shift;
}

static void import_value(Import *import, Value *value)
{
    value->type = import_type(import, value->type);
    value->name = import_position(import, value->name);
}

static const KeptText *import_kept(Import *import, const KeptText *kept)
{
    KeptText *copy = COPY_ARRAY(&import->context->arena, kept, 1);
    copy->names = COPY_ARRAY(&import->context->arena, kept->names, kept->name_count);
    for (uint32_t i = 0; i < copy->name_count; i++)
        copy->names[i].type = import_type(import, copy->names[i].type);
    return copy;
}

static void import_extras(Import *import, OpExtras *extras)
{
    extras->discardable = import_attr(import, extras->discardable);
    extras->properties = import_attr(import, extras->properties);
    extras->has_all_symbols = false;
    if (extras->kept)
        extras->kept = import_kept(import, extras->kept);
}

static void import_blocks(Import *import, const Region *region)
{
    EACH_BLOCK (block, region) {
        block->position = import_position(import, block->position);
        for (uint32_t k = 0; k < block->arguments.count; k++)
            import_value(import, block->arguments.items[k]);
    }
}

static void import_op(Op *op, void *data)
{
    Import *import = data;
    op->info = import_info(import, op->info);
    op->position = import_position(import, op->position);
    for (uint32_t i = 0; i < op->result_count; i++)
        import_value(import, &op->results[i]);
    for (uint32_t i = 0; i < op->info->signature->attributes.count; i++)
        op_attributes(op)[i] = import_attr(import, op_attributes(op)[i]);
    if (op->extras != &no_extras)
        import_extras(import, op_own_extras(import->context, op));
    for (size_t i = 0; i < expanded_region_count(op); i++)
        import_blocks(import, expanded_region(op, i));
}

/* The sources stay in one run, so every position moves by the same amount. */
static void import_sources(Import *import, const Context *from, const Source **own)
{
    const Source *wanted = *own;
    for (uint32_t i = 0; i < from->sources.count; i++) {
        const Source *source = from->sources.items[i];
        Source *copy = source_add(import->context, source->name, source->text, source->first_line);
        if (source->listing)
            source->copy_listing(import->context, source, copy);
        if (source == wanted)
            *own = copy;
        import->shift = copy->start - source->start;
    }
}

Module *module_import(Context *context, const Module *module, const Source **source)
{
    Temporaries mark = temporaries_mark(context);
    Module *copy = NEW(&context->arena, Module);
    *copy = module_for_worker(module, context);
    copy->original = NULL;
    copy->aliases.types = copy->aliases.attributes = (Table){0};
    copy->resources.items =
        COPY_ARRAY(&context->arena, module->resources.items, module->resources.count);
    copy->resources.capacity = copy->resources.count;
    Import import = {context, .old_aliases = &module->aliases, .new_aliases = &copy->aliases};
    import_sources(&import, module->context, source);
    copy->constant_ops.items =
        COPY_ARRAY(&context->arena, module->constant_ops.items, module->constant_ops.count);
    for (uint32_t i = 0; i < copy->constant_ops.count; i++)
        copy->constant_ops.items[i].info = import_info(&import, module->constant_ops.items[i].info);
    copy->top = op_clone(context, module->top);
    op_walk_expanded(copy->top, import_op, &import);
    temporaries_drop(context, mark);
    return copy;
}
