/* Runs devices in turn on one machine, each as a coroutine: see ops/eval/devices.h. */
#include "ops/eval/devices.h"

#include "interp/executor/machine.h"

typedef struct Device {
    /* Retained, while it is not running and has more to do. */
    Fact continuation;
    unsigned nesting;
    /* The collective at which it waits, or NULL. */
    const Instruction *waits_at;
    const Op *collective;
    /* Retained: what it gives there, and afterwards what it receives. They end in UNREACHED. */
    Fact *exchanged;
} Device;

/* A group at one collective, and how many of it wait there. */
typedef struct Meeting {
    DeviceGroup group;
    size_t arrived;
} Meeting;

typedef struct Scheduler {
    Devices devices;
    Machine *machine;
    Context *context;
    Device *all;
    /* The step that entered the devices. */
    ProgramPoint home;
    /* By the step of a collective: a list with each device's Meeting, or NULL if it has none. */
    Table meetings;
    Arena arena;
} Scheduler;

/* Collectives. */

/* NULL unless the frame's next instruction is a collective. */
static const Step *collective_at(const Frame *frame)
{
    if (frame->at->kind != DO_STEP)
        return NULL;
    const Step *step = &frame->routine->code->steps[frame->at->origin];
    return step->kind == STEP_EVALUATE && step->def->traits & COLLECTIVE ? step : NULL;
}

static void forget_exchanged(Context *context, Device *device)
{
    for (Fact *fact = device->exchanged; fact && fact->kind != FACT_UNREACHED; fact++)
        fact_release(context, *fact);
    block_free(context, device->exchanged);
    device->exchanged = NULL;
}

static void exchange_result(Scheduler *scheduler, const Eval *eval, const Collective *collective,
                            DeviceGroup group, size_t result)
{
    Integers members = group.members;
    Array **arrays = SCRATCH(eval->context, Array *, members.count);
    for (size_t i = 0; i < members.count; i++) {
        arrays[i] = scheduler->all[members.items[i]].exchanged[result].array;
        demand_same_extents(eval, arrays[0], arrays[i]);
    }
    collective->exchange(eval, group, arrays, result);
    for (size_t i = 0; i < members.count; i++)
        fact_assign(eval->context, &scheduler->all[members.items[i]].exchanged[result],
                    fact_array(arrays[i]));
}

static Eval eval_of_step(Machine *machine, const Step *step)
{
    const Frame *frame = top_frame(machine);
    Slots slots = routine_slots(frame->routine, step->first_operand, step->operand_count);
    Fact *operands = SCRATCH(machine->host.context, Fact, slots.count);
    for (size_t i = 0; i < slots.count; i++)
        operands[i] = machine_read(machine, frame, slots.items[i]);
    return (Eval){machine->host.context, &machine->host, step->op, operands};
}

static Meeting **plan_meetings(Scheduler *scheduler, const Eval *eval, const Collective *collective)
{
    Arena *arena = &scheduler->arena;
    DeviceGroups groups = collective->groups(eval);
    Meeting **meetings = NEW_ARRAY(arena, Meeting *, scheduler->devices.count);
    for (uint32_t i = 0; i < groups.count; i++) {
        Meeting *meeting = NEW(arena, Meeting);
        meeting->group = groups.items[i];
        Integers *members = &meeting->group.members;
        members->items = COPY_ARRAY(arena, members->items, members->count);
        for (size_t k = 0; k < members->count; k++)
            meetings[members->items[k]] = meeting;
    }
    return meetings;
}

/* The first device to reach a step finds the groups of all. */
static Meeting *meeting_at(Scheduler *scheduler, const Eval *eval, const Step *step)
{
    Meeting **meetings = table_find(&scheduler->meetings, KEY_AT(&step));
    if (!meetings) {
        meetings = plan_meetings(scheduler, eval, step->def->data);
        const Step **key = COPY_ARRAY(&scheduler->arena, &step, 1);
        table_insert(&scheduler->arena, &scheduler->meetings, KEY_AT(key))->value = meetings;
    }
    DEMAND(eval, meetings[scheduler->devices.current], "has no group for a device that reaches it");
    return meetings[scheduler->devices.current];
}

/* The last of a group to arrive does the exchange for all of it. */
static void arrive(Scheduler *scheduler, Device *device, const Step *step)
{
    const Collective *collective = step->def->data;
    Eval eval = eval_of_step(scheduler->machine, step);
    device->waits_at = top_frame(scheduler->machine)->at;
    device->collective = step->op;
    device->exchanged = block_allocate(eval.context, (step->result_count + 1U) * sizeof(Fact));
    for (size_t i = 0; i < step->result_count; i++)
        device->exchanged[i] = fact_retain(fact_array(eval_array_at(&eval, i)));
    Meeting *meeting = meeting_at(scheduler, &eval, step);
    Integers members = meeting->group.members;
    if (++meeting->arrived < members.count)
        return;
    meeting->arrived = 0;
    for (size_t i = 0; i < step->result_count; i++)
        exchange_result(scheduler, &eval, collective, meeting->group, i);
    for (size_t i = 0; i < members.count; i++)
        scheduler->all[members.items[i]].waits_at = NULL;
}

/* Turns. */

/* Runs the current device until it must wait, or has left the devices' code. */
static void take_turn(Scheduler *scheduler, Device *device)
{
    Machine *machine = scheduler->machine;
    while (scheduler->devices.nesting > 0) {
        machine_run_to_slow_path(machine);
        const Step *collective = collective_at(top_frame(machine));
        if (collective && !device->exchanged) {
            Temporaries mark = temporaries_mark(scheduler->context);
            arrive(scheduler, device, collective);
            temporaries_drop(scheduler->context, mark);
        }
        if (device->waits_at)
            return;
        scheduler->devices.received = device->exchanged;
        machine_advance(machine, scheduler->home.depth);
        scheduler->devices.received = NULL;
        forget_exchanged(scheduler->context, device);
    }
}

static void set_aside(Scheduler *scheduler, Device *device)
{
    Temporaries mark = temporaries_mark(scheduler->context);
    fact_assign(scheduler->context, &device->continuation,
                machine_coroutines.suspend(&scheduler->machine->host, scheduler->home));
    temporaries_drop(scheduler->context, mark);
}

static void switch_to(Scheduler *scheduler, int64_t number)
{
    Device *device = &scheduler->all[number];
    machine_coroutines.resume(&scheduler->machine->host, device->continuation);
    fact_assign(scheduler->context, &device->continuation, UNREACHED);
    scheduler->devices.current = number;
    scheduler->devices.nesting = device->nesting;
}

/* False if no device could run. */
static bool run_round(Scheduler *scheduler)
{
    bool has_run = false;
    for (int64_t number = 0; number < scheduler->devices.count; number++) {
        Device *device = &scheduler->all[number];
        if (device->waits_at || device->nesting == 0)
            continue;
        has_run = true;
        switch_to(scheduler, number);
        take_turn(scheduler, device);
        device->nesting = scheduler->devices.nesting;
        if (device->nesting > 0 || number == 0)
            set_aside(scheduler, device);
    }
    return has_run;
}

/* Blames a collective that the program spells out, since the steps of a flow only wait for those.
 */
static void demand_none_waits(Scheduler *scheduler)
{
    int64_t blamed = -1;
    for (int64_t number = scheduler->devices.count; number-- > 0;) {
        const Device *device = &scheduler->all[number];
        if (device->waits_at && (blamed < 0 || op_has(device->collective, COLLECTIVE)))
            blamed = number;
    }
    if (blamed < 0)
        return;
    switch_to(scheduler, blamed);
    Eval eval = eval_of_step(scheduler->machine, collective_at(top_frame(scheduler->machine)));
    undefined(&eval, "waits for a device that never reaches it");
}

/* The entering step ends by advancing its frame, so that is left on the step that leaves. */
static void run_devices(void *data)
{
    Scheduler *scheduler = data;
    top_frame(scheduler->machine)->at++;
    set_aside(scheduler, &scheduler->all[0]);
    for (int64_t number = 0; number < scheduler->devices.count; number++) {
        fact_assign(scheduler->context, &scheduler->all[number].continuation,
                    scheduler->all[0].continuation);
        scheduler->all[number].nesting = 1;
    }
    while (run_round(scheduler))
        continue;
    demand_none_waits(scheduler);
    switch_to(scheduler, 0);
    top_frame(scheduler->machine)->at--;
}

/* After a failure the machine has the frames of the device that failed, which say where. */
void machine_run_on_devices(const Eval *eval, int64_t count)
{
    Machine *machine = (Machine *)eval->host;
    Context *context = eval->context;
    Scheduler scheduler = {{count},
                           machine,
                           context,
                           SCRATCH(context, Device, count),
                           machine_coroutines.here(eval->host),
                           .arena.context = context};
    machine->host.devices = &scheduler.devices;
    Status status = attempt(context, run_devices, &scheduler);
    machine->host.devices = NULL;
    arena_free(&scheduler.arena);
    if (status == STATUS_OK)
        return;
    Failure failure = context->failure;
    for (int64_t number = 0; number < count; number++) {
        forget_exchanged(context, &scheduler.all[number]);
        fact_release(context, scheduler.all[number].continuation);
    }
    fail(context, failure.status, failure.position, "%s, on device %lld", failure.message,
         (long long)scheduler.devices.current);
}
