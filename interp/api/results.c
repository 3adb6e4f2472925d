/* Hands the results of a run to the user: as text, as NumPy files or as data. */
#include "attrs/array/npy.h"
#include "interp/api/api.h"
#include "interp/api/data.h"

/* A result with more elements than this is not printed when it is saved. For one so long,
 * fact_text gives only the type. */
enum { MOST_PRINTED = 64 };

static Types result_types(const Function *entry)
{
    return function_type_of(entry->op)->results;
}

void check_savable_types(Context *context, const Function *entry)
{
    Types types = result_types(entry);
    for (size_t i = 0; i < types.count; i++)
        if (!npy_can_hold(type_scalar(types.items[i])))
            fail(context, STATUS_USAGE, entry->op->position,
                 "result %zu cannot be saved: NumPy has no type for '%s'", i,
                 type_text(type_scalar(types.items[i])));
}

static void check_savable_value(Context *context, const Function *entry, size_t i, Fact result)
{
    Position position = entry->op->position;
    if (!fact_is_constant(result))
        fail(context, STATUS_USAGE, position,
             "result %zu cannot be saved: it depends on an argument that is unknown", i);
    if (result.kind == FACT_ARRAY && !array_is_backed(result.array))
        fail(context, STATUS_FAILED, position,
             "result %zu cannot be saved: it was freed, or lies outside its allocation", i);
    if (result.kind == FACT_POISON || (result.kind == FACT_ARRAY && array_has_poison(result.array)))
        fail(context, STATUS_FAILED, position, "result %zu cannot be saved: it holds poison", i);
}

/* Returns the file's name. */
static const char *save(Context *context, const pleat_saver *saver, size_t i, const Type *type,
                        Fact result)
{
    const Array *array = result.kind == FACT_ARRAY
                             ? array_pack(context, result.array)
                             : array_splat(context, type, (Integers){0}, result);
    String header = npy_header(context, array);
    array = npy_widened(context, array);
    size_t size = (size_t)array_count(array) * array->element->size;
    pleat_bytes elements = {size > 0 ? array_data(array) : "", size};
    const char *name =
        saver->save(saver->target, i, (pleat_bytes){header.bytes, header.length}, elements);
    if (!name)
        fail(context, STATUS_INVALID, NOWHERE, "result %zu could not be saved", i);
    return name;
}

void deliver_results(Text *output, const Function *entry, const Fact *results,
                     const pleat_saver *saver)
{
    Context *context = output->arena->context;
    Types types = result_types(entry);
    for (size_t i = 0; saver && i < types.count; i++)
        check_savable_value(context, entry, i, results[i]);
    for (size_t i = 0; i < types.count; i++) {
        const char *file = saver ? save(context, saver, i, types.items[i], results[i]) : NULL;
        if (file && results[i].kind == FACT_ARRAY && array_count(results[i].array) > MOST_PRINTED)
            put_format(output, "@%s : %s", file, fact_text(context, types.items[i], results[i]));
        else
            put_typed_fact(output, types.items[i], results[i]);
        put_char(output, '\n');
    }
    text_flush(output);
}

static void drop_kept_data(pleat_context *owner)
{
    for (size_t i = 0; i < owner->kept_count; i++)
        block_free(owner->context, (void *)owner->kept[i].elements);
    owner->kept_count = 0;
    arena_free(&owner->results);
    owner->results = (Arena){.context = owner->context};
}

pleat_results keep_results_as_data(pleat_context *owner, const Function *entry,
                                   const Fact *arguments, const Fact *results)
{
    Arena *arena = &owner->results;
    Types types = result_types(entry);
    Types inputs = function_type_of(entry->op)->inputs;
    drop_kept_data(owner);
    owner->kept = NEW_ARRAY(arena, pleat_data, types.count + inputs.count);
    owner->kept_count = types.count + inputs.count;
    for (size_t i = 0; i < types.count; i++)
        owner->kept[i] = data_in_block(arena, types.items[i], results[i]);
    pleat_data *buffers = owner->kept + types.count;
    for (size_t i = 0; arguments && i < inputs.count; i++)
        if (inputs.items[i]->kind == TYPE_MEMREF)
            buffers[i] = data_in_block(arena, inputs.items[i], arguments[i]);
    return (pleat_results){owner->kept, types.count, buffers, inputs.count};
}

void *pleat_take_elements(pleat_module *module, const pleat_data *data)
{
    pleat_context *owner = module->owner;
    size_t index = ((uintptr_t)data - (uintptr_t)owner->kept) / sizeof *data;
    if (index >= owner->kept_count || !data->elements)
        return NULL;
    void *elements = (void *)data->elements;
    owner->kept[index].elements = NULL;
    block_detach(owner->context, elements);
    return elements;
}

void pleat_free_elements(void *elements)
{
    if (elements)
        block_free_detached(elements);
}
