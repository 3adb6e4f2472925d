/* Runs a function once, and keeps all that its caller could see. */
#include "interp/equivalence/check.h"
#include "ops/ir/symbol_table.h"

enum { DRAWS_PER_STEP = 64 };

typedef struct DrawnGlobal {
    const Op *symbol;
    const Type *type;
} DrawnGlobal;

typedef struct Observation {
    Machine machine;
    Native native;
    Behaviour *behaviour;
    const TrialInput *input;
    /* These cannot be in scratch memory, which each step rewinds. */
    Arena arena;
    Text output;
    OpList reordering_ops;
    LIST(DrawnGlobal) drawn;
    uint64_t event_count;
} Observation;
STARTS_WITH(Observation, machine);

static Global *global_record(Behaviour *behaviour, const Op *symbol)
{
    Arena *scratch = &behaviour->subject->module->context->scratch;
    TableEntry *entry = table_insert(scratch, &behaviour->globals, symbol_name(symbol));
    if (!entry->value)
        entry->value = COPY_ARRAY(scratch, &((Global){symbol, UNKNOWN, UNKNOWN}), 1);
    return entry->value;
}

static Fact outside_contents(const Eval *eval, const Op *global, bool is_external)
{
    Observation *observation = (Observation *)eval->host;
    const Type *type = type_from_outside(observation->behaviour->subject, global, is_external);
    observation->behaviour->dependences |= type ? ON_OTHER_MODULES : 0;
    if (!type || !(is_external || observation->input->changes_globals))
        return UNKNOWN;
    eval_spend(eval, type_is_static(type) ? type_element_count(type) / DRAWS_PER_STEP : 0);
    LIST_PUSH(&observation->arena, &observation->drawn, (DrawnGlobal){global, type});
    return contents_from_outside(eval->context, global, type, observation->input);
}

/* What was drawn is drawn again, since the run may have overwritten it. */
static void note_drawn_globals(const Observation *observation)
{
    Context *context = observation->machine.host.context;
    for (uint32_t i = 0; i < observation->drawn.count; i++) {
        DrawnGlobal drawn = observation->drawn.items[i];
        Global *global = global_record(observation->behaviour, drawn.symbol);
        global->type = drawn.type;
        global->input = global->contents =
            contents_from_outside(context, drawn.symbol, drawn.type, observation->input);
    }
}

static void collect_globals(Host *host, Behaviour *behaviour)
{
    for (uint32_t i = 0; i < host->state.count; i++) {
        const Op *op = host_global_at(host, i);
        Fact contents = *host_state_at(host, i);
        if (!op || op_has(op, FUNCTION) ||
            (is_buffer(contents) && contents.array->storage->is_read_only))
            continue;
        behaviour->dependences |= ON_STATE;
        if (is_public_global(host->module, op) || table_find(&behaviour->globals, symbol_name(op)))
            global_record(behaviour, op)->contents =
                fact_temporary(host->context, fact_retain(contents));
    }
}

static void call_function(Machine *machine, Function *function, const Fact *arguments,
                          Fact *results)
{
    machine_call(machine, function, arguments, results);
    for (uint32_t i = 0; i < function->result_count; i++)
        fact_temporary(machine->host.context, results[i]);
}

static void call_lowered(Machine *machine, Function *function, const Type *signature,
                         Fact *arguments, Fact *results)
{
    Context *context = machine->host.context;
    const Convention *convention = convention_of(function->op);
    LoweredCall call = {&(Eval){context, &machine->host, function->op},
                        signature,
                        function->op,
                        arguments,
                        results,
                        SCRATCH(context, Fact, function->argument_count),
                        SCRATCH(context, Fact, function->result_count)};
    convention->lower_arguments(&call);
    call_function(machine, function, call.lowered_arguments, call.lowered_results);
    convention->raise_results(&call);
}

/* Gives the arguments, as the call has left them. */
static Fact *call_subject(Machine *machine, const Subject *subject, const TrialInput *input,
                          Fact *results)
{
    Context *context = machine->host.context;
    Function *function = function_of(context, subject->function);
    if (function_type_of(function->op)->inputs.count != function->argument_count)
        fail(context, STATUS_LIMIT, function->op->position,
             "'%s' op takes buffers that only a launch can give it", op_name(function->op));
    Fact *arguments = lay_out_arguments(context, subject_type(subject)->inputs, input);
    if (subject->signature)
        call_lowered(machine, function, subject->signature, arguments, results);
    else
        call_function(machine, function, arguments, results);
    return arguments;
}

static void call_prelude(Machine *machine, const Prelude *prelude)
{
    bool is_second = machine->host.module != prelude->pair.before.module;
    const Subject *subject = is_second ? &prelude->pair.after : &prelude->pair.before;
    call_subject(machine, subject, &prelude->inputs[is_second],
                 SCRATCH(machine->host.context, Fact, subject_type(subject)->results.count));
}

static void make_calls(void *data)
{
    Observation *observation = data;
    Machine *machine = &observation->machine;
    Behaviour *behaviour = observation->behaviour;
    const TrialInput *input = observation->input;
    machine_initialize(machine);
    if (input->prelude)
        call_prelude(machine, input->prelude);
    for (int call = 0; call <= input->earlier_calls; call++)
        behaviour->arguments = call_subject(machine, behaviour->subject, input, behaviour->results);
    note_drawn_globals(observation);
    collect_globals(&machine->host, behaviour);
}

static void call_declared(Eval *eval, const Op *declaration)
{
    Observation *observation = (Observation *)eval->host;
    const Module *declarations = observation->behaviour->subject->declarations;
    observation->behaviour->dependences |= ON_OTHER_MODULES;
    call_as_event(eval, declaration, declarations ? declarations : eval->host->module,
                  observation->input, observation->event_count++);
}

static void note_reordering(const Eval *eval)
{
    Observation *observation = (Observation *)eval->host;
    for (uint32_t i = observation->reordering_ops.count; i-- > 0;)
        if (observation->reordering_ops.items[i] == eval->op)
            return;
    LIST_PUSH(&observation->arena, &observation->reordering_ops, eval->op);
}

static bool is_at_false_assertion(Machine *machine)
{
    const Op *op = frame_op(top_frame(machine));
    return op_has(op, CHECKS) && op->result_count == 0 && op->operand_count == 1 &&
           fact_is_word(machine_known(&machine->host, op->operands[0]), false);
}

static Ending ending_of(Machine *machine, Status status)
{
    if (status == STATUS_OK)
        return RETURNED;
    if (status != STATUS_FAILED || machine->depth == 0) {
        bool is_at_op = machine->host.context->failure.position != NOWHERE;
        return is_at_op && machine->host.fuel >= 0 ? GOT_STUCK : RAN_OUT;
    }
    return machine->host.has_aborted || is_at_false_assertion(machine) ? ASSERTED : WENT_UNDEFINED;
}

static void start_machine(Observation *observation, const Subject *subject)
{
    Machine *machine = &observation->machine;
    machine_start(machine, subject->module);
    machine->watcher = subject->watcher;
    machine->call_declared = call_declared;
    machine->host.note_reordering = note_reordering;
    machine->host.outside_contents = outside_contents;
    machine->host.vscale = observation->input->vscale;
    machine->host.runs_backwards = observation->input->runs_backwards;
    machine->host.is_metered = subject->step_limit > 0;
    machine->host.fuel = subject->step_limit;
    observation->arena.context = subject->module->context;
    observation->output = text_in(&observation->arena);
    machine->host.output = &observation->output;
    machine->host.state_arena = &observation->arena;
    native_start(&observation->native, machine, subject->toolchain);
}

static void keep_records(const Observation *observation, Arena *arena)
{
    Behaviour *behaviour = observation->behaviour;
    const Host *host = &observation->machine.host;
    OpList ops = observation->reordering_ops;
    behaviour->steps = behaviour->subject->step_limit - host->fuel;
    behaviour->has_chosen_freely = host->has_chosen_freely;
    behaviour->has_aborted = host->has_aborted;
    behaviour->dependences |= host->has_run_parallel_loop ? ON_LOOP_ORDER : 0;
    behaviour->reordering_ops = (OpList){COPY_ARRAY(arena, ops.items, ops.count), ops.count};
    behaviour->output =
        arena_string(arena, (String){observation->output.bytes, observation->output.length});
}

const Behaviour *observe(const Subject *subject, const TrialInput *input)
{
    Context *context = subject->module->context;
    Behaviour *behaviour = SCRATCH(context, Behaviour, 1);
    behaviour->subject = subject;
    behaviour->results = SCRATCH(context, Fact, subject_type(subject)->results.count);
    Observation observation = {.behaviour = behaviour, .input = input};
    start_machine(&observation, subject);

    size_t largest_array = context->heap.largest_array;
    if (subject->byte_limit > 0)
        context->heap.largest_array = (size_t)subject->byte_limit;
    Status status = attempt(context, make_calls, &observation);
    context->heap.largest_array = largest_array;

    behaviour->ending = ending_of(&observation.machine, status);
    if (status != STATUS_OK)
        behaviour->failure = context->failure;
    keep_records(&observation, &context->scratch);
    machine_finish(&observation.machine);
    native_finish(&observation.native);
    arena_free(&observation.arena);
    stop_if_cancelled(context);
    return behaviour;
}
