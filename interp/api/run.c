/* Running a function, and explaining a run that failed. */
#include "interp/api/api.h"
#include "interp/solver/solver.h"
#include "ops/eval/races.h"
#include "ops/ir/location.h"
#include "ops/ir/symbol_table.h"

typedef struct Execution {
    pleat_module *handle;
    const pleat_call *call;
    /* NULL if the results are only printed. */
    const pleat_saver *saver;
    /* NULL unless they are wanted as data instead. */
    pleat_results *data;
    Text output;
    Machine machine;
    Native native;
    Solver solver;
} Execution;

static void deliver(Execution *run, const Function *entry, const Fact *arguments,
                    const Fact *results)
{
    /* As temporaries, they are released even if saving them fails. */
    for (uint32_t i = 0; i < entry->result_count; i++)
        fact_temporary(run->handle->module->context, results[i]);
    if (run->data)
        *run->data = keep_results_as_data(run->handle->owner, entry, arguments, results);
    else
        deliver_results(&run->output, entry, results, run->saver);
}

static void execute(Execution *run, Function *entry, const Fact *arguments)
{
    Context *context = run->handle->module->context;
    Fact *results = SCRATCH(context, Fact, entry->result_count);
    machine_call(&run->machine, entry, arguments, results);
    deliver(run, entry, arguments, results);
}

/* The text outlives the job, so that it can still be flushed after a failure. */
static void start_output(Execution *run)
{
    run->output = text_to(run->handle->module->context->working, run->output.sink);
}

void refuse_stop_on(Context *context, unsigned stop_on)
{
    if (stop_on)
        fail(context, STATUS_USAGE, NOWHERE,
             "to stop on a NaN or an infinity, every argument must be given a value");
}

static void run_entry(void *data)
{
    Execution *run = data;
    Module *module = run->handle->module;
    start_output(run);

    Function *entry = find_entry(module, run->call->entry);
    if (run->saver)
        check_savable_types(module->context, entry);
    const Fact *arguments = bind_arguments(module, entry, run->call, run->machine.host.vscale);
    if (facts_are_constant(arguments, entry->argument_count)) {
        machine_initialize(&run->machine);
        execute(run, entry, arguments);
        return;
    }
    refuse_stop_on(module->context, run->call->stop_on);
    solver_start(&run->solver, module, false);
    const Fact *results = solve_specialised(&run->solver, entry, arguments);
    for (uint32_t i = 0; i < entry->result_count; i++)
        fact_retain(results[i]);
    deliver(run, entry, NULL, results);
}

static void run_every_function(void *data)
{
    Execution *run = data;
    Module *module = run->handle->module;
    start_output(run);

    machine_initialize(&run->machine);
    EACH_OP (op, op_body(module->top, 0)) {
        if (!is_public_function(op))
            continue;
        Function *function = function_of(module->context, op);
        if (function->argument_count == 0)
            execute(run, function, NULL);
    }
}

static void note_operands(pleat_context *owner, Machine *machine, const Op *op)
{
    enum { MOST_SHOWN = 12 };
    Context *context = owner->context;
    Text text = text_in(&context->scratch);
    for (size_t i = 0, shown = 0; i < op->operand_count && shown < MOST_SHOWN; i++) {
        const Value *value = op->operands[i];
        Fact fact = machine_known(&machine->host, value);
        if (!fact_is_constant(fact) || value->name == NOWHERE)
            continue;
        put(&text, shown++ == 0 ? "with " : ", ");
        put_source_name(&text, value);
        put_format(&text, " = %s", fact_text(context, value->type, fact));
    }
    if (text.length > 0)
        api_add_note(owner, NOWHERE, text_string(&text));
}

static void note_expansions(pleat_context *owner, const Op *op)
{
    while ((op = expanded_op(op))) {
        /* What Pleat wraps around a definition uses it under the op's own name. */
        const Op *outer = expanded_op(op);
        if (outer && strcmp(op_name(outer), op_name(op)) == 0)
            continue;
        Text text = text_in(&owner->context->scratch);
        put_format(&text, "in the definition of '%s', used here", op_name(op));
        api_add_note(owner, op->position, text_string(&text));
        api_note_location(owner, op_location(op));
    }
}

static void note_call_stack(pleat_context *owner, const Machine *machine)
{
    enum { INNERMOST = 10, OUTERMOST = 5 };
    for (size_t depth = machine->depth; depth-- > 0;) {
        Text text = text_in(&machine->host.context->scratch);
        size_t shown = machine->depth - 1 - depth;
        Position position = depth > 0 ? frame_op(&machine->frames[depth - 1])->position : NOWHERE;
        if (shown == INNERMOST && depth > OUTERMOST) {
            put_format(&text, "%zu more calls are not shown", depth + 1 - OUTERMOST);
            position = NOWHERE;
            depth = OUTERMOST;
        } else {
            put(&text, "in ");
            put_symbol(&text, symbol_name(machine->frames[depth].routine->code->function));
            put(&text, depth > 0 ? ", called here" : "");
        }
        api_add_note(owner, position, text_string(&text));
        if (position != NOWHERE)
            api_note_location(owner, op_location(frame_op(&machine->frames[depth - 1])));
    }
}

static void note_thread(pleat_context *owner, const Machine *machine)
{
    Text text = text_in(&owner->context->scratch);
    put(&text, "in ");
    if (put_running_thread(&text, machine->host.races))
        api_add_note(owner, NOWHERE, text_string(&text));
}

static void explain(pleat_context *owner, Machine *machine)
{
    const Op *op = frame_op(top_frame(machine));
    /* A limit that is reached deep inside a kernel is the fault of the op that was running. */
    if (owner->failure.position == NOWHERE) {
        owner->failure.position = op->position;
        owner->failure.location = op_location(op);
        api_locate_failure(owner);
    }
    if (frame_has_operands(top_frame(machine)))
        note_operands(owner, machine, op);
    note_expansions(owner, op);
    note_thread(owner, machine);
    note_call_stack(owner, machine);
}
DEFINE_JOB_2(explain, pleat_context *, Machine *)

void explain_failure(pleat_context *owner, Machine *machine)
{
    Temporaries mark = temporaries_mark(owner->context);
    text_flush(machine->host.output);
    if (machine->depth > 0)
        attempt(owner->context, JOB(explain, owner, machine));
    temporaries_drop(owner->context, mark);
}

static void discard(UNUSED void *target, UNUSED const char *bytes, UNUSED size_t length)
{
}

static pleat_status run_with(Execution run, pleat_sink sink, void (*work)(void *run))
{
    pleat_module *handle = run.handle;
    Module *module = handle->module;
    run.call = run.call ? run.call : &(pleat_call){0};
    Arena working = {module->context};
    run.output.sink = (Sink){sink.write ? sink.write : discard, sink.target};
    machine_start(&run.machine, module);
    run.machine.host.vscale = larger(handle->owner->options.vscale, 1);
    run.machine.host.output = &run.output;
    run.machine.host.stop_on = run.call->stop_on & (PLEAT_NAN | PLEAT_INFINITY);
    run.machine.fuses = !run.machine.host.stop_on;
    native_start(&run.native, &run.machine, &handle->owner->toolchain);
    pleat_status status = api_attempt_in(handle->owner, &working, work, &run);
    if (run.machine.host.has_exited && !run.data && !run.saver)
        status = PLEAT_OK;
    if (status != PLEAT_OK)
        explain_failure(handle->owner, &run.machine);
    machine_finish(&run.machine);
    native_finish(&run.native);

    solver_finish(&run.solver);
    forget_working_functions(module->context);
    arena_free(&working);
    return status;
}

pleat_status pleat_run(pleat_module *module, const pleat_call *call, pleat_sink sink)
{
    return run_with((Execution){module, call}, sink, run_entry);
}

pleat_status pleat_run_and_save(pleat_module *module, const pleat_call *call, pleat_sink sink,
                                pleat_saver saver)
{
    return run_with((Execution){module, call, &saver}, sink, run_entry);
}

pleat_status pleat_run_for_data(pleat_module *module, const pleat_call *call, pleat_sink sink,
                                pleat_results *results)
{
    *results = (pleat_results){0};
    return run_with((Execution){module, call, .data = results}, sink, run_entry);
}

pleat_status pleat_run_all(pleat_module *module, pleat_sink sink)
{
    return pleat_run_all_until(module, 0, sink);
}

pleat_status pleat_run_all_until(pleat_module *module, unsigned stop_on, pleat_sink sink)
{
    return run_with((Execution){module, &(pleat_call){.stop_on = stop_on}}, sink,
                    run_every_function);
}
