#include "ops/dialects/stablehlo/exchanges.h"

#include "ops/dialects/stablehlo/combiner.h"

/* Groups. */

/* The rows of a table of devices, one after the other. -1 pads a row. */
static Integers listed_devices(const Eval *eval, const char *name, size_t *row_length)
{
    const Attr *table = op_attr(eval->op, name);
    if (!op_attr(eval->op, "channel_handle"))
        unsupported(eval, "exchanges between replicas, and Pleat runs only one");
    if (table->kind != ATTR_DENSE || !is_integral(table->type))
        unsupported(eval, "can only be run if '%s' is a table of devices", name);
    Integers devices = eval_elements(eval, table->value.array);
    int64_t count = eval->host->devices->count;
    for (size_t i = 0; i < devices.count; i++)
        DEMAND(eval, devices.items[i] >= -1 && devices.items[i] < count,
               "names device %lld, but there are %lld", (long long)devices.items[i],
               (long long)count);
    *row_length = (size_t)table->type->extents[1];
    return devices;
}

static DeviceGroups one_group_of_all(const Eval *eval)
{
    Arena *scratch = &eval->context->scratch;
    IntegerList all = {0};
    for (int64_t device = 0; device < eval->host->devices->count; device++)
        LIST_PUSH(scratch, &all, device);
    DeviceGroups groups = {0};
    LIST_PUSH(scratch, &groups, (DeviceGroup){LIST_AS(Integers, all)});
    return groups;
}

/* The rows of `replica_groups`. */
static DeviceGroups listed_groups(const Eval *eval)
{
    Arena *scratch = &eval->context->scratch;
    size_t length;
    Integers devices = listed_devices(eval, "replica_groups", &length);
    bool may_be_global = find_field(eval->op->info->signature->attributes, "use_global_device_ids");
    if (devices.count == 0 || (may_be_global && !op_attr(eval->op, "use_global_device_ids")))
        return one_group_of_all(eval);
    bool *is_listed = SCRATCH(eval->context, bool, eval->host->devices->count);
    DeviceGroups groups = {0};
    for (const int64_t *row = devices.items; row < devices.items + devices.count; row += length) {
        IntegerList members = {0};
        for (size_t i = 0; i < length; i++) {
            if (row[i] < 0)
                continue;
            DEMAND(eval, !is_listed[row[i]], "names device %lld twice", (long long)row[i]);
            is_listed[row[i]] = true;
            LIST_PUSH(scratch, &members, row[i]);
        }
        LIST_PUSH(scratch, &groups, (DeviceGroup){LIST_AS(Integers, members)});
    }
    return groups;
}

/* Parts. */

static Array *part_along(const Eval *eval, const Array *whole, int64_t axis, size_t part,
                         size_t count)
{
    Context *context = eval->context;
    int64_t *offsets = SCRATCH(context, int64_t, whole->rank);
    int64_t *extents = COPY_ARRAY(&context->scratch, whole->extents, whole->rank);
    DEMAND(eval, extents[axis] % (int64_t)count == 0, "cannot divide %lld among %zu devices",
           (long long)extents[axis], count);
    extents[axis] /= (int64_t)count;
    offsets[axis] = extents[axis] * (int64_t)part;
    return array_slice(context, whole, offsets, extents, NULL);
}

static Array *joined_along(const Eval *eval, Array *const *parts, size_t count, int64_t axis)
{
    Context *context = eval->context;
    int64_t *extents = COPY_ARRAY(&context->scratch, parts[0]->extents, parts[0]->rank);
    extents[axis] = extents_product((Integers){(int64_t[]){extents[axis], (int64_t)count}, 2});
    Array *whole = array_new(context, parts[0]->element, (Integers){extents, parts[0]->rank});
    for (size_t i = 0; i < count; i++)
        array_copy(context, part_along(eval, whole, axis, i, count), parts[i]);
    return whole;
}

static Array *zeros_like(Context *context, const Array *array)
{
    return array_new(context, array->element, array_extents(array));
}

static void give_to_all(DeviceGroup group, Array **arrays, Array *array)
{
    for (size_t i = 0; i < group.members.count; i++)
        arrays[i] = array;
}

/* Exchanges. */

static void gather(const Eval *eval, DeviceGroup group, Array **arrays, size_t result)
{
    Array *whole =
        joined_along(eval, arrays, group.members.count, op_number(eval->op, "all_gather_dim"));
    demand_type(eval, whole, eval->op->results[result].type);
    give_to_all(group, arrays, whole);
}

/* In the order of the group, so every run gives the same bits. */
static void reduce(const Eval *eval, DeviceGroup group, Array **arrays, size_t result)
{
    demand_plain_arrays(eval);
    ScalarBody *combiner = body_of_region(eval, 0);
    const Type *element = combiner->arguments[0].type;
    Array *total = convert_array(eval, arrays[0], element);
    Temporaries mark = temporaries_mark(eval->context);
    for (size_t i = 1; i < group.members.count; i++) {
        Array *term = convert_array(eval, arrays[i], element);
        Nest nest = combining_nest(combiner, &total, &term);
        run_nest_on_values(&nest, 0);
        total = nest.views[0];
        keep_only_arrays(eval->context, mark, &total, 1);
    }
    give_to_all(group, arrays, convert_array(eval, total, eval->op->results[result].type->element));
}

static void reduce_and_scatter(const Eval *eval, DeviceGroup group, Array **arrays, size_t result)
{
    reduce(eval, group, arrays, result);
    for (size_t i = 0; i < group.members.count; i++) {
        arrays[i] = part_along(eval, arrays[i], op_number(eval->op, "scatter_dimension"), i,
                               group.members.count);
        demand_type(eval, arrays[i], eval->op->results[result].type);
    }
}

static void swap_parts(const Eval *eval, DeviceGroup group, Array **arrays, UNUSED size_t result)
{
    const Op *op = eval->op;
    size_t count = group.members.count;
    DEMAND(eval, op_number(op, "split_count") == (int64_t)count,
           "has a group of %zu devices, which is not its 'split_count'", count);
    Array *const *given = COPY_ARRAY(&eval->context->scratch, arrays, count);
    Array **parts = SCRATCH(eval->context, Array *, count);
    for (size_t to = 0; to < count; to++) {
        Temporaries mark = temporaries_mark(eval->context);
        for (size_t from = 0; from < count; from++)
            parts[from] =
                part_along(eval, given[from], op_number(op, "split_dimension"), to, count);
        arrays[to] = joined_along(eval, parts, count, op_number(op, "concat_dimension"));
        keep_only_arrays(eval->context, mark, &arrays[to], 1);
    }
}

/* A device that is in no group receives zeros. */
static DeviceGroups groups_or_alone(const Eval *eval)
{
    Arena *scratch = &eval->context->scratch;
    DeviceGroups groups = listed_groups(eval);
    bool *is_listed = SCRATCH(eval->context, bool, eval->host->devices->count);
    for (uint32_t i = 0; i < groups.count; i++)
        for (size_t k = 0; k < groups.items[i].members.count; k++)
            is_listed[groups.items[i].members.items[k]] = true;
    for (int64_t device = 0; device < eval->host->devices->count; device++)
        if (!is_listed[device])
            LIST_PUSH(scratch, &groups, (DeviceGroup){{COPY_ARRAY(scratch, &device, 1), 1}, true});
    return groups;
}

static void broadcast(const Eval *eval, DeviceGroup group, Array **arrays, UNUSED size_t result)
{
    give_to_all(group, arrays,
                group.lacks_source ? zeros_like(eval->context, arrays[0]) : arrays[0]);
}

/* Where `source_target_pairs` puts a device. */
typedef struct DeviceLink {
    int64_t target;
    bool is_source, is_target, is_grouped;
} DeviceLink;

static DeviceLink *listed_links(const Eval *eval)
{
    size_t length;
    Integers pairs = listed_devices(eval, "source_target_pairs", &length);
    DeviceLink *links = SCRATCH(eval->context, DeviceLink, eval->host->devices->count);
    for (size_t i = 0; i + 1 < pairs.count; i += 2) {
        int64_t source = pairs.items[i];
        int64_t target = pairs.items[i + 1];
        DEMAND(eval,
               source >= 0 && target >= 0 && !links[source].is_source && !links[target].is_target,
               "must not name a device twice as a source, or as a target");
        links[source].target = target;
        links[source].is_source = links[target].is_target = true;
    }
    return links;
}

static DeviceGroup chain_from(const Eval *eval, DeviceLink *links, int64_t first)
{
    IntegerList chain = {0};
    for (int64_t at = first; !links[at].is_grouped;) {
        LIST_PUSH(&eval->context->scratch, &chain, at);
        links[at].is_grouped = true;
        at = links[at].is_source ? links[at].target : at;
    }
    return (DeviceGroup){LIST_AS(Integers, chain), !links[first].is_target};
}

/* The devices that the pairs link, directly or not: first the chains, and then the rings. */
static DeviceGroups linked_groups(const Eval *eval)
{
    DeviceLink *links = listed_links(eval);
    DeviceGroups groups = {0};
    for (int is_ring = false; is_ring <= true; is_ring++)
        for (int64_t device = 0; device < eval->host->devices->count; device++)
            if (!links[device].is_grouped && links[device].is_target == is_ring)
                LIST_PUSH(&eval->context->scratch, &groups, chain_from(eval, links, device));
    return groups;
}

/* Each of the group sends to the next, and the last of a ring to the first. */
static void permute(const Eval *eval, DeviceGroup group, Array **arrays, UNUSED size_t result)
{
    Array *last = arrays[group.members.count - 1];
    memmove(arrays + 1, arrays, (group.members.count - 1) * sizeof(Array *));
    arrays[0] = group.lacks_source ? zeros_like(eval->context, last) : last;
}

const Exchange all_gather = {{listed_groups, gather}, .joined = "all_gather_dim"};
const Exchange all_reduce = {{listed_groups, reduce}};
const Exchange all_to_all = {{listed_groups, swap_parts}, "split_dimension", "concat_dimension"};
const Exchange reduce_scatter = {{listed_groups, reduce_and_scatter}, .split = "scatter_dimension"};
const Exchange collective_broadcast = {{groups_or_alone, broadcast}};
const Exchange collective_permute = {{linked_groups, permute}};
