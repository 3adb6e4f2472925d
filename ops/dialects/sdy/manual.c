/* sdy.manual_computation, which is JAX's `shard_map`. Every device of the mesh runs the body on its
 * part of each operand, and the parts that they return are put together. The solver walks the body
 * once, and finds what holds on any device. */
#include "ops/dialects/sdy/sdy.h"
#include "ops/dialects/sdy/shardings.h"
#include "ops/eval/devices.h"

/* Verification. */

typedef struct ShardingJob {
    const Verify *verify;
    const char *name;
    ShardingList shardings;
} ShardingJob;

static void run_sharding_job(void *data)
{
    ShardingJob *job = data;
    Context *context = job->verify->context;
    job->shardings = read_shardings(context, &context->scratch, job->verify->op, job->name);
}

static ShardingList require_shardings(const Verify *verify, const char *name)
{
    Context *context = verify->context;
    ShardingJob job = {verify, name};
    if (attempt(context, run_sharding_job, &job) == STATUS_OK)
        return job.shardings;
    Failure failure = context->failure;
    fail(context, failure.status, verify->op->position, "'%s' op cannot use its '%s': %s",
         op_name(verify->op), name, failure.message);
}

static void require_part(const Verify *verify, const Sharding *sharding, const Type *whole,
                         const Type *part)
{
    if (whole->kind != TYPE_TENSOR) {
        require_count(verify, "axes in the sharding of a token", sharding->rank, 0);
        require_type(verify, "a device's part", part, whole);
        return;
    }
    require_rank(verify, "a sharded value", whole, sharding->rank);
    bool fits =
        part->kind == TYPE_TENSOR && part->rank == whole->rank && part->element == whole->element;
    for (size_t axis = 0; fits && axis < sharding->rank; axis++)
        fits =
            whole->extents[axis] == DYNAMIC || part->extents[axis] == DYNAMIC ||
            size_multiply(part->extents[axis], part_count(sharding, axis)) == whole->extents[axis];
    REQUIRE(verify, fits, "cannot divide '%s' into parts of type '%s' along its manual axes",
            type_text(whole), type_text(part));
}

/* `device_count` is 0 until a mesh has been met. */
static void require_parts(const Verify *verify, const char *name, Values wholes, Values parts,
                          int64_t *device_count)
{
    ShardingList shardings = require_shardings(verify, name);
    require_count(verify, "shardings", shardings.count, wholes.count);
    require_count(verify, "parts in its body", parts.count, wholes.count);
    for (size_t i = 0; i < wholes.count; i++) {
        const Mesh *mesh = shardings.items[i].mesh;
        require_part(verify, &shardings.items[i], wholes.items[i]->type, parts.items[i]->type);
        if (mesh->axes.count == 0)
            continue;
        REQUIRE(verify, *device_count == 0 || *device_count == mesh->device_count,
                "expects all of its shardings to have one mesh");
        *device_count = mesh->device_count;
    }
}

void verify_manual_computation(Verify *verify, const Op *op)
{
    const Block *body = op_body(op, 0);
    int64_t device_count = 0;
    require_parts(verify, "in_shardings", op_operands(op), block_arguments(body), &device_count);
    require_parts(verify, "out_shardings", op_results(verify->context, op), block_yields(body),
                  &device_count);
}

/* The steps that take a value across the edge of the body. After the value comes the address of a
 * Crossing. */

typedef struct Crossing {
    Sharding sharding;
    const Type *from, *to;
    bool is_inward;
    /* Of the operand or the result. */
    size_t number;
} Crossing;

static const Crossing *crossing_of(const Eval *eval)
{
    return (const Crossing *)eval->operands[1].object;
}

/* The extents on the other side. */
static Fact *crossed_extents(const Eval *eval, RuleUse use)
{
    const Crossing *crossing = crossing_of(eval);
    Rule rule = {use, eval->context, eval->op, .eval = eval};
    Fact *extents = SCRATCH(eval->context, Fact, crossing->sharding.rank);
    for (size_t axis = 0; axis < crossing->sharding.rank; axis++) {
        Extent count = extent_of(part_count(&crossing->sharding, axis));
        Extent extent = extent_of_fact(
            &rule, fact_extent(eval->context, crossing->from, eval->operands[0], axis));
        extent = crossing->is_inward
                     ? rule_share(&rule, extent, count, "what is left over by the devices")
                     : rule_multiply(&rule, extent, count);
        if (crossing->to->extents[axis] != DYNAMIC)
            extent = rule_common(&rule, extent, extent_of(crossing->to->extents[axis]),
                                 "a sharded extent and its type's");
        extents[axis] = extent_as_fact(&rule, extent);
    }
    return extents;
}

static void infer_crossing(Eval *eval)
{
    const Crossing *crossing = crossing_of(eval);
    const Fact *extents = crossed_extents(eval, eval->host->note_demand ? CONSTRAINING : INFERRING);
    if (!type_is_static(crossing->to))
        eval->results[0] =
            fact_shaped(eval->context, crossing->sharding.rank, extents, NULL, 0, NULL);
}

static Integers running_extents(const Eval *eval)
{
    const Sharding *sharding = &crossing_of(eval)->sharding;
    if (sharding->is_unreduced)
        unsupported(eval, "has no semantics in Pleat for unreduced manual axes");
    const Fact *facts = crossed_extents(eval, RUNNING);
    int64_t *extents = SCRATCH(eval->context, int64_t, sharding->rank);
    for (size_t axis = 0; axis < sharding->rank; axis++)
        extents[axis] = (int64_t)facts[axis].word;
    return (Integers){extents, sharding->rank};
}

static void eval_own_part(Eval *eval)
{
    const Array *whole = eval_array_at(eval, 0);
    running_extents(eval);
    eval_return(eval, device_part(eval->context, &crossing_of(eval)->sharding, whole,
                                  current_device(eval)));
}

/* The devices that differ only along these axes from the one at a place, which is the first. */
static Integers devices_along(const Eval *eval, MeshAxes axes, int64_t place)
{
    IntegerList group = {0};
    LIST_PUSH(&eval->context->scratch, &group, place);
    for (uint32_t i = 0; i < axes.count; i++)
        for (uint32_t member = 0, count = group.count; member < count; member++)
            for (int64_t other = 1; other < axes.items[i].size; other++)
                LIST_PUSH(&eval->context->scratch, &group,
                          group.items[member] + other * axes.items[i].stride);
    for (uint32_t i = 0; axes.count > 0 && i < group.count; i++)
        group.items[i] = crossing_of(eval)->sharding.mesh->devices[group.items[i]];
    return LIST_AS(Integers, group);
}

static DeviceGroups groups_along(const Eval *eval, MeshAxes axes)
{
    DeviceGroups groups = {0};
    for (int64_t place = 0; place < eval->host->devices->count; place++) {
        bool is_first = true;
        for (uint32_t i = 0; i < axes.count; i++)
            is_first &= place / axes.items[i].stride % axes.items[i].size == 0;
        if (is_first)
            LIST_PUSH(&eval->context->scratch, &groups,
                      (DeviceGroup){devices_along(eval, axes, place)});
    }
    return groups;
}

static DeviceGroups holders_of_parts(const Eval *eval)
{
    const Sharding *sharding = &crossing_of(eval)->sharding;
    MeshAxes axes = {0};
    for (uint32_t i = 0; i < sharding->splits.count; i++)
        LIST_PUSH(&eval->context->scratch, &axes, sharding->splits.items[i].along);
    return groups_along(eval, axes);
}

static void join_parts(const Eval *eval, DeviceGroup group, Array **arrays, UNUSED size_t result)
{
    Context *context = eval->context;
    const Sharding *sharding = &crossing_of(eval)->sharding;
    Integers extents = running_extents(eval);
    if (group.members.count == 1)
        return;
    Array *whole = array_new(context, arrays[0]->element, extents);
    for (size_t i = 0; i < group.members.count; i++) {
        array_copy(context, device_part(context, sharding, whole, group.members.items[i]),
                   arrays[i]);
        arrays[i] = whole;
    }
}

static DeviceGroups holders_of_replicas(const Eval *eval)
{
    return groups_along(eval, crossing_of(eval)->sharding.replicated);
}

/* Of two devices that differ along some of the axes: the first of those. */
static String axis_between(const Sharding *sharding, int64_t first, int64_t other)
{
    const MeshAxis *axis = sharding->replicated.items;
    while (mesh_coordinate(sharding->mesh, *axis, first) ==
           mesh_coordinate(sharding->mesh, *axis, other))
        axis++;
    return axis->name;
}

static void compare_replicas(const Eval *eval, DeviceGroup group, Array **arrays,
                             UNUSED size_t result)
{
    const Crossing *crossing = crossing_of(eval);
    const int64_t *devices = group.members.items;
    for (size_t i = 1; i < group.members.count; i++)
        DEMAND(eval, arrays[i] == arrays[0] || array_equal(arrays[0], arrays[i]),
               "says that result #%zu is replicated along \"%.*s\", but devices %lld and %lld give "
               "different values",
               crossing->number, SPREAD(axis_between(&crossing->sharding, devices[0], devices[i])),
               (long long)devices[0], (long long)devices[i]);
}

static Slot flow_crossing(Flow *flow, const Op *op, Crossing crossing, Slot value)
{
    static const Collective joining = {holders_of_parts, join_parts};
    static const OpDef inward = {
        .traits = PURE | RUN_ONLY, .eval = eval_own_part, .infer = infer_crossing};
    static const OpDef outward = {.traits = PURE | RUN_ONLY | COLLECTIVE,
                                  .eval = eval_collective,
                                  .infer = infer_crossing,
                                  .data = &joining};
    static const Collective comparing = {holders_of_replicas, compare_replicas};
    static const OpDef compare = {
        .traits = PURE | RUN_ONLY | COLLECTIVE, .eval = eval_collective, .data = &comparing};
    Context *context = flow_context(flow);
    const Sharding *sharding = &crossing.sharding;
    bool is_whole =
        crossing.from == crossing.to && sharding->splits.count == 0 && !sharding->is_unreduced;
    bool has_replicas = !crossing.is_inward && crossing.from->kind == TYPE_TENSOR &&
                        sharding->replicated.count > 0 && !sharding->is_unreduced;
    if (is_whole && !has_replicas)
        return value;
    uintptr_t address = (uintptr_t)COPY_ARRAY(context->working, &crossing, 1);
    Slot number = flow_number(flow, type_integer(context, 64), fact_word(address));
    Slots operands = {(Slot[]){value, number}, 2};
    if (has_replicas)
        flow_step(flow, op, &compare, operands, crossing.from);
    if (is_whole)
        return value;
    return flow_step(flow, op, crossing.is_inward ? &inward : &outward, operands, crossing.to);
}

static void flow_across(Flow *flow, const Op *op, ShardingList shardings, Values from, Values to)
{
    for (size_t i = 0; i < from.count; i++) {
        Crossing crossing = {shardings.items[i], from.items[i]->type, to.items[i]->type,
                             .is_inward = to.items[i]->is_argument, i};
        flow_copy(flow, to.items[i]->slot, flow_crossing(flow, op, crossing, from.items[i]->slot));
    }
}

/* The whole op. */

static void eval_entry(Eval *eval)
{
    devices_enter(eval, (int64_t)eval->operands[0].word);
}

static int64_t most_devices(ShardingList shardings)
{
    int64_t most = 1;
    for (uint32_t i = 0; i < shardings.count; i++)
        most = larger(most, shardings.items[i].mesh->device_count);
    return most;
}

void flow_manual_computation(Flow *flow, const Op *op)
{
    static const OpDef enter = {.traits = PURE | RUN_ONLY, .eval = eval_entry};
    static const OpDef leave = {.traits = PURE | RUN_ONLY, .eval = devices_leave};
    Context *context = flow_context(flow);
    const Block *body = op_body(op, 0);
    ShardingList inputs = read_shardings(context, context->working, op, "in_shardings");
    ShardingList outputs = read_shardings(context, context->working, op, "out_shardings");
    Slot count = flow_constant(flow, type_integer(context, 64),
                               larger(most_devices(inputs), most_devices(outputs)));
    flow_step(flow, op, &enter, (Slots){&count, 1}, NULL);
    flow_across(flow, op, inputs, op_operands(op), block_arguments(body));
    flow_body(flow, body);
    flow_across(flow, op, outputs, block_yields(body), op_results(context, op));
    flow_step(flow, op, &leave, NO_SLOTS, NULL);
}
