/* Runs a unit: takes its inputs from the frame, serves it, and rebuilds the frames when it leaves.
 *
 * Nothing here unwinds through compiled code. A callback that fails makes the C leave, and the
 * failure is raised again once the frames say where it happened. */
#include "interp/native/unit.h"
#include "ops/eval/addresses.h"

/* What a function that has left had live. */
typedef struct Departure {
    const UnitExit *exit;
    struct Departure *callee;
    CCell cells[];
} Departure;

typedef struct UnitRun {
    Runtime runtime;
    Machine *machine;
    Context *context;
    const Unit *unit;
    /* The outermost so far. */
    Departure *departure;
    bool has_failed;
    /* The retained results of a callback that the C has no place for, or NULL. */
    Fact *results;
    Storage no_storage;
    Allocation no_allocation;
} UnitRun;
STARTS_WITH(UnitRun, runtime);

static void find_allocations(UnitRun *run)
{
    const Fact *table = run->machine->host.allocations;
    bool has_table = table && table->kind == FACT_ARRAY;
    run->runtime.allocations =
        has_table ? (CCell)table->array->storage->bytes : (CCell)&run->no_allocation;
    run->runtime.allocation_mask = has_table ? (CCell)table->array->extents[0] - 1 : 0;
}

static void pay(const UnitRun *run, uint32_t instruction_count)
{
    if (run->machine->host.is_metered)
        run->machine->host.fuel -= instruction_count;
}

static Object *object_of(const Parcel *parcel, const CCell *cells)
{
    return object_in_cell(cells[parcel->first_cell]);
}

/* Callbacks. */

typedef struct CallbackJob {
    UnitRun *run;
    const Callback *callback;
    const CCell *operands;
    CCell *results;
    Fact *facts;
} CallbackJob;

/* The C's reference to a dying operand stands aside, so that the kernel can update it in place. */
static void lend_references(const CallbackJob *job, int change)
{
    const Callback *callback = job->callback;
    for (uint64_t rest = callback->last_uses; rest; rest &= rest - 1) {
        const Parcel *parcel = &callback->operands[__builtin_ctzll(rest)];
        Object *object = object_of(parcel, job->operands);
        if (parcel->form == AS_VIEW && object->references != PERMANENT)
            object->references += (uint32_t)change;
    }
}

static void unpack_operands(void *data)
{
    CallbackJob *job = data;
    const Step *step = job->callback->step;
    job->facts = SCRATCH(job->run->context, Fact, step->operand_count + step->result_count + 1);
    for (uint32_t i = 0; i < step->operand_count; i++)
        job->facts[i] = unpack_fact(job->run->context, &job->callback->operands[i], job->operands);
}

static void call_kernel(void *data)
{
    const CallbackJob *job = data;
    const Callback *callback = job->callback;
    Machine *machine = job->run->machine;
    Eval eval = {job->run->context,
                 &machine->host,
                 callback->step->op,
                 job->facts,
                 job->facts + callback->step->operand_count,
                 callback->last_uses};
    machine->apart = &(StepApart){callback->code, callback->step, job->facts};
    machine_evaluate_apart(machine, &eval);
}

static void pack_results(void *data)
{
    const CallbackJob *job = data;
    UnitRun *run = job->run;
    const Step *step = job->callback->step;
    const Fact *results = job->facts + step->operand_count;
    bool fits = true;
    for (uint32_t i = 0; fits && i < step->result_count; i++) {
        const Parcel *parcel = &job->callback->results[i];
        fits = pack_fact(run->context, parcel, with_unit_stride(run->context, parcel, results[i]),
                         job->results, NULL);
    }
    if (!fits)
        run->results = block_allocate(run->context, step->result_count * sizeof(Fact));
    for (uint32_t i = 0; i < step->result_count; i++) {
        if (!fits)
            run->results[i] = fact_retain(results[i]);
        else if (job->callback->results[i].is_counted)
            object_retain(object_of(&job->callback->results[i], job->results));
    }
}

static bool evaluate(Runtime *runtime, unsigned number, const CCell *operands, CCell *results)
{
    UnitRun *run = (UnitRun *)runtime;
    Temporaries mark = temporaries_mark(run->context);
    CallbackJob job = {run, run->unit->callbacks[number], operands};
    job.results = results;
    pay(run, job.callback->unpaid);
    Status status = attempt(run->context, unpack_operands, &job);
    if (status == STATUS_OK) {
        lend_references(&job, -1);
        status = attempt(run->context, call_kernel, &job);
        lend_references(&job, 1);
        run->machine->apart = NULL;
    }
    run->has_failed = status != STATUS_OK || attempt(run->context, pack_results, &job) != STATUS_OK;
    temporaries_drop(run->context, mark);
    find_allocations(run);
    return !run->has_failed && !run->results;
}

typedef struct PartJob {
    Eval eval;
    KernelPart *part;
    CCell word;
} PartJob;

static void call_part(void *data)
{
    PartJob *job = data;
    job->word = job->part(&job->eval, job->word);
}

static bool evaluate_part(Runtime *runtime, unsigned number, CCell argument, CCell *result)
{
    UnitRun *run = (UnitRun *)runtime;
    const Callback *callback = run->unit->callbacks[number];
    PartJob job = {
        {run->context, &run->machine->host, callback->step->op}, callback->part, argument};
    Temporaries mark = temporaries_mark(run->context);
    Status status = attempt(run->context, call_part, &job);
    temporaries_drop(run->context, mark);
    find_allocations(run);
    *result = job.word;
    return status == STATUS_OK;
}

/* The other services. */

static bool compute(Runtime *runtime, unsigned scalar, const CCell *operands, CCell *result)
{
    UnitRun *run = (UnitRun *)runtime;
    return scalar_on_words(run->context, &run->unit->scalars[scalar], operands, result);
}

typedef struct StorageJob {
    Context *context;
    int64_t size;
    const CCell *view;
    unsigned rank;
    bool is_buffer, is_deallocatable;
    Storage *made;
} StorageJob;

/* For a copy, the size is that of an element. */
static void make_storage(void *data)
{
    StorageJob *job = data;
    Context *context = job->context;
    const Type *element = type_integer(context, job->view ? 8 * (unsigned)job->size : 8);
    if (job->view)
        job->made =
            array_clone(context, view_in_cells(context, element, job->rank, job->view))->storage;
    else if (job->is_buffer)
        job->made = storage_new_poison(context, element, job->size);
    else
        job->made = array_new_dirty(context, element, (Integers){&job->size, 1})->storage;
    job->made->is_buffer = job->is_buffer;
    job->made->is_deallocatable = job->is_deallocatable;
    object_retain(&job->made->object);
}

static CCell new_storage(StorageJob job)
{
    Temporaries mark = temporaries_mark(job.context);
    attempt(job.context, make_storage, &job);
    temporaries_drop(job.context, mark);
    return (CCell)job.made;
}

static CCell allocate(Runtime *runtime, int64_t size)
{
    return new_storage((StorageJob){((UnitRun *)runtime)->context, size});
}

static CCell allocate_buffer(Runtime *runtime, int64_t size, bool is_deallocatable)
{
    return new_storage((StorageJob){((UnitRun *)runtime)->context, size, .is_buffer = true,
                                    .is_deallocatable = is_deallocatable});
}

static CCell clone_view(Runtime *runtime, const CCell *view, unsigned rank, unsigned element_size)
{
    return new_storage((StorageJob){((UnitRun *)runtime)->context, element_size, view, rank});
}

static void define(Runtime *runtime, CCell storage, int64_t byte, int64_t size)
{
    storage_mark(((UnitRun *)runtime)->context, (Storage *)object_in_cell(storage), (size_t)byte,
                 (size_t)size, true);
}

static int64_t first_margin(CCell storage)
{
    return storage_first_margin((Storage *)object_in_cell(storage));
}

static void free_object(Runtime *runtime, CCell object)
{
    object_free(((UnitRun *)runtime)->context, object_in_cell(object));
}

/* Leaving. */

static void leave(Runtime *runtime, unsigned number)
{
    UnitRun *run = (UnitRun *)runtime;
    const UnitExit *exit = run->unit->exits.items[number];
    size_t size = exit->cell_count * sizeof(CCell);
    Departure *departure = arena_allocate(&run->context->scratch, sizeof(Departure) + size);
    *departure = (Departure){exit, run->departure};
    memcpy(departure->cells, runtime->cells, size);
    run->departure = departure;
}

static void restore_frame(Machine *machine, Frame *frame, const Departure *departure)
{
    Context *context = machine->host.context;
    const UnitExit *exit = departure->exit;
    frame->at = frame->routine->instructions.items + exit->instruction;
    for (const PassedValue *value = exit->values.items;
         value < exit->values.items + exit->values.count; value++) {
        if (value->slot == 0)
            continue;
        Fact fact = value->constant.kind ? value->constant
                                         : unpack_fact(context, &value->parcel, departure->cells);
        machine_write(machine, frame, frame->routine->locations[value->slot], fact);
    }
    for (const PassedValue *value = exit->values.items;
         value < exit->values.items + exit->values.count; value++)
        if (value->parcel.is_counted)
            object_release(context, object_of(&value->parcel, departure->cells));
}

static void finish_callback(const UnitRun *run)
{
    const Frame *frame = top_frame(run->machine);
    const Step *step = &frame->routine->code->steps[frame->at->origin];
    for (uint32_t i = 0; i < step->result_count; i++)
        fact_temporary(run->context, run->results[i]);
    machine_finish_step(run->machine, run->results);
    block_free(run->context, run->results);
}

static UnitOutcome restore_frames(const UnitRun *run)
{
    const Departure *departure = run->departure;
    restore_frame(run->machine, top_frame(run->machine), departure);
    while (departure->callee) {
        departure = departure->callee;
        restore_frame(run->machine, machine_push(run->machine, departure->exit->function),
                      departure);
    }
    if (!run->has_failed && !run->results)
        pay(run, departure->exit->unpaid);
    if (run->has_failed)
        fail_again(run->context);
    if (run->results)
        finish_callback(run);
    return departure->exit->is_expected || may_be_cancelled(run->context) ? LEFT_AS_EXPECTED
                                                                          : LEFT_UNEXPECTEDLY;
}

/* Entering. */

static bool pack_input(Machine *machine, const PassedValue *input, CCell *cells)
{
    Context *context = machine->host.context;
    Frame *frame = top_frame(machine);
    const Parcel *parcel = &input->parcel;
    Slot location = frame->routine->locations[input->slot];
    Fact given = machine_read(machine, frame, location);
    Fact fact = with_unit_stride(context, parcel, given);
    if (!fact_is_same(fact, given))
        machine_write(machine, frame, location, fact);
    if (!parcel->poison)
        return pack_fact(context, parcel, fact, cells, NULL);
    size_t size = parcel_length(parcel->type, parcel->form) * sizeof(CCell);
    uint8_t *poison = SCRATCH(context, uint8_t, size);
    return pack_fact(context, parcel, fact, cells, poison) &&
           memcmp(poison, parcel->poison, size) == 0;
}

/* The frame gives up the unit's own objects, so that the C may find itself their only owner. */
static bool take_inputs(Machine *machine, const Unit *unit, CCell *cells)
{
    Context *context = machine->host.context;
    Temporaries mark = temporaries_mark(context);
    bool fits = true;
    for (uint32_t i = 0; fits && i < unit->inputs.count; i++)
        fits = pack_input(machine, &unit->inputs.items[i], cells);
    for (uint32_t i = 0; fits && i < unit->inputs.count; i++)
        if (unit->inputs.items[i].parcel.is_counted)
            object_retain(object_of(&unit->inputs.items[i].parcel, cells));
    for (uint32_t i = 0; fits && i < unit->own_objects.count; i++)
        machine_empty(machine, top_frame(machine), unit->own_objects.items[i]);
    temporaries_drop(context, mark);
    return fits;
}

/* Deeper calls are left to the interpreter, which enters compiled code again with the stack that it
 * started from. The compiler may add to the frames that were counted. */
static int64_t room_for_calls(const Machine *machine, const Unit *unit)
{
    enum { STACK_SHARE = 1 << 20, FRAME_OVERHEAD = 256 };
    return smaller(MAX_CALL_DEPTH - (int64_t)machine->depth,
                   STACK_SHARE / (int64_t)(unit->frame_size + FRAME_OVERHEAD));
}

UnitOutcome unit_run(Machine *machine, const Unit *unit, CompiledFunction *code, CCell serial)
{
    Context *context = machine->host.context;
    Temporaries mark = temporaries_mark(context);
    CCell *cells = SCRATCH_ROOM(context, CCell, unit->input_cells + unit->exit_cells);
    UnitOutcome outcome = NOT_ENTERED;
    if (take_inputs(machine, unit, cells)) {
        UnitRun run = {{(const volatile uint8_t *)&context->root->cancelling.requests,
                        &machine->host.fuel, serial, .no_storage = (CCell)&run.no_storage,
                        .cells = cells + unit->input_cells, .leave = leave, .evaluate = evaluate,
                        .evaluate_part = evaluate_part, .compute = compute, .allocate = allocate,
                        .allocate_buffer = allocate_buffer, .clone = clone_view, .define = define,
                        .first_margin = first_margin, .free = free_object},
                       machine,
                       context,
                       unit};
        find_allocations(&run);
        code(&run.runtime, room_for_calls(machine, unit), cells);
        outcome = restore_frames(&run);
    }
    temporaries_drop(context, mark);
    return outcome;
}
