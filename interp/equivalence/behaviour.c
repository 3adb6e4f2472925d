/* Runs a function once, and keeps all that its caller could see. */
#include "interp/equivalence/check.h"
#include "ops/ir/symbol_table.h"
#include "ops/syntax/raw_elements.h"

typedef struct Observation {
    Machine machine;
    Native native;
    Behaviour *behaviour;
    const TrialInput *input;
    /* These cannot be in scratch memory, which each step rewinds. */
    Arena arena;
    Text output;
    OpList reordering_ops;
} Observation;
STARTS_WITH(Observation, machine);

bool is_public_global(const Module *module, const Op *op)
{
    return op && op_parent(op) == module->top && !op_has(op, FUNCTION) && is_exported(op);
}

static void collect_globals(Host *host, Behaviour *behaviour)
{
    Context *context = host->context;
    for (uint32_t i = 0; i < host->state.count; i++) {
        const Op *op = host_global_at(host, i);
        Fact contents = *host_state_at(host, i);
        if (op && (contents.kind != FACT_ARRAY || !contents.array->storage->is_read_only))
            behaviour->dependences |= ON_STATE;
        if (!is_public_global(host->module, op))
            continue;
        Global *global = SCRATCH(context, Global, 1);
        *global = (Global){op, fact_temporary(context, fact_retain(contents))};
        table_insert(&context->scratch, &behaviour->globals, symbol_name(op))->value = global;
    }
}

static void call_function(Machine *machine, Function *function, const Fact *arguments,
                          Fact *results)
{
    machine_call(machine, function, arguments, results);
    for (uint32_t i = 0; i < function->result_count; i++)
        fact_temporary(machine->host.context, results[i]);
}

static void call_lowered(Machine *machine, Function *function, Behaviour *behaviour)
{
    Context *context = machine->host.context;
    const Convention *convention = convention_of(function->op);
    LoweredCall call = {&(Eval){context, &machine->host, function->op},
                        behaviour->subject->signature,
                        function->op,
                        behaviour->arguments,
                        behaviour->results,
                        SCRATCH(context, Fact, function->argument_count),
                        SCRATCH(context, Fact, function->result_count)};
    convention->lower_arguments(&call);
    call_function(machine, function, call.lowered_arguments, call.lowered_results);
    convention->raise_results(&call);
}

static void call_subject(void *data)
{
    Observation *observation = data;
    Behaviour *behaviour = observation->behaviour;
    Context *context = observation->machine.host.context;
    Function *function = function_of(context, behaviour->subject->function);
    Types parameters = subject_type(behaviour->subject)->inputs;
    if (function_type_of(function->op)->inputs.count != function->argument_count)
        fail(context, STATUS_LIMIT, function->op->position,
             "'%s' op takes buffers that only a launch can give it", op_name(function->op));
    machine_initialize(&observation->machine);
    for (int call = 0; call <= observation->input->earlier_calls; call++) {
        behaviour->arguments = lay_out_arguments(context, parameters, observation->input);
        if (behaviour->subject->signature)
            call_lowered(&observation->machine, function, behaviour);
        else
            call_function(&observation->machine, function, behaviour->arguments,
                          behaviour->results);
    }
    collect_globals(&observation->machine.host, behaviour);
}

static void call_declared(Eval *eval, const Op *declaration)
{
    const Observation *observation = (Observation *)eval->host;
    const Module *declarations = observation->behaviour->subject->declarations;
    observation->behaviour->dependences |= ON_DECLARED_FUNCTION;
    call_as_event(eval, declaration, declarations ? declarations : eval->host->module,
                  observation->input->seed);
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
    Status status = attempt(context, call_subject, &observation);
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

static void find_initial_bytes(Host *host, const Op *global, Fact *bytes)
{
    Eval eval = {host->context, host, global};
    Array *array = convention_of(global)->global_bytes(&eval, global);
    *bytes = fact_temporary(host->context, fact_retain(fact_array(array)));
}
DEFINE_JOB_3(find_initial_bytes, Host *, const Op *, Fact *)

static Fact initial_contents(Module *module, const Op *global)
{
    Fact contents = UNKNOWN;
    if (convention_of(global)) {
        Arena arena = {module->context};
        Host host = {module->context, module, .vscale = 1, .state_arena = &arena};
        attempt(module->context, JOB(find_initial_bytes, &host, global, &contents));
        host_release_state(&host);
        arena_free(&arena);
    }
    const Attr *initial = op_attr(global, "initial_value");
    if (initial && initial->kind == ATTR_UNIT)
        return POISON;
    return initial && (initial->kind == ATTR_DENSE || initial->kind == ATTR_ELEMENTS)
               ? elements_value(module->context, initial)
               : contents;
}

Fact global_after(const Behaviour *behaviour, String name)
{
    Module *module = behaviour->subject->module;
    const Global *used = table_find(&behaviour->globals, name);
    if (used)
        return used->contents;
    const Op *symbol = symbol_in(module->context, module->top, name);
    return symbol ? initial_contents(module, symbol) : UNKNOWN;
}
