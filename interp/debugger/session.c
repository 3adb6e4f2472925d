/* Opening and closing a debugger, its functions, and its frames. */
#include "interp/debugger/bodies.h"
#include "interp/debugger/breakpoints.h"
#include "ops/eval/races.h"
#include "ops/ir/symbol_table.h"

void swap_functions(Debugger *debugger)
{
    for (uint32_t i = 0; i < debugger->procedures.count; i++) {
        Procedure *procedure = &debugger->procedures.items[i];
        OpExtras *extras = op_own_extras(debugger->context, procedure->op);
        Function *function = extras->function;
        extras->function = procedure->set_aside;
        procedure->set_aside = function;
    }
}

pleat_status debugger_attempt_as_it_is(Debugger *debugger, void (*job)(void *data), void *data)
{
    debugger->next_poll = coarse_clock() + POLL_NANOSECONDS;
    swap_functions(debugger);
    pleat_status status = api_attempt(debugger->owner, job, data);
    clear_traps(debugger);
    swap_functions(debugger);
    return status;
}

static void mend(void *data)
{
    Debugger *debugger = data;
    travel_to(debugger, debugger->now.step);
    prime_watches(debugger);
}

pleat_status debugger_attempt(Debugger *debugger, void (*job)(void *data), void *data)
{
    pleat_status status =
        debugger->is_torn ? debugger_attempt_as_it_is(debugger, mend, debugger) : PLEAT_OK;
    return status ? status : debugger_attempt_as_it_is(debugger, job, data);
}

static void note_call(Debugger *debugger, const Op *call)
{
    OpList *kernels = &debugger->calling_kernels;
    for (const Op *outer = op_parent(call); outer; outer = op_parent(outer))
        if (has_visible_body(outer) && (kernels->count == 0 || LIST_LAST(*kernels) != outer))
            LIST_PUSH(&debugger->arena, kernels, outer);
}

static void add_procedure(Op *op, void *data)
{
    Debugger *debugger = data;
    if (op_has(op, CALLS))
        note_call(debugger, op);
    if (!op_has(op, FUNCTION) || !has_body(op))
        return;
    OpExtras *extras = op_own_extras(debugger->context, op);
    LIST_PUSH(&debugger->arena, &debugger->procedures, (Procedure){op, extras->function});
    extras->function = NULL;
    function_of(debugger->context, op)->is_stepped = true;
}

static void index_starts(Debugger *debugger, const Routine *routine)
{
    for (uint32_t i = 0; i < routine->instructions.count; i++) {
        Instruction *at = &routine->instructions.items[i];
        if (starts_op(routine, at))
            table_insert(&debugger->arena, &debugger->starts,
                         KEY_AT(&routine->code->steps[at->origin].op))
                ->value = at;
    }
}

/* A routine holds the functions that it calls, so all of those come first. */
void add_procedures(Debugger *debugger, Op *top)
{
    uint32_t first = debugger->procedures.count;
    op_walk(top, add_procedure, debugger);
    for (uint32_t i = first; i < debugger->procedures.count; i++) {
        Function *function = function_of(debugger->context, debugger->procedures.items[i].op);
        index_starts(debugger, function_routine(debugger->module, function));
    }
}

Instruction *start_of(const Debugger *debugger, const Op *op)
{
    return table_find(&debugger->starts, KEY_AT(&op));
}

void refuse(const Debugger *debugger, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_with(debugger->context, STATUS_USAGE, NOWHERE, format, arguments);
}

void require_program(const Debugger *debugger)
{
    if (!debugger->entry)
        refuse(debugger, "there is no program to step through");
}

void require_outside(const Debugger *debugger, const char *action)
{
    if (debugger->visit.is_inside)
        refuse(debugger, "you cannot %s the body of %s, which runs as one step", action,
               op_name(debugger->visit.place.kernel));
}

/* How many of the bytes that the present op now prints were delivered when it last ran. */
static size_t count_delivered(Debugger *debugger, size_t length)
{
    History *history = &debugger->history;
    if (debugger->now.step < history->furthest_step)
        return length;
    size_t delivered = history->partial_step == debugger->now.step ? history->partial_output : 0;
    size_t ahead = delivered > debugger->op_output ? delivered - debugger->op_output : 0;
    debugger->op_output += length;
    history->partial_step = debugger->now.step;
    history->partial_output = delivered > debugger->op_output ? delivered : debugger->op_output;
    return ahead < length ? ahead : length;
}

static void deliver_output(void *target, const char *bytes, size_t length)
{
    Debugger *debugger = target;
    pleat_sink sink = debugger->options.output;
    if (debugger->is_muted || !sink.write)
        return;
    bool may_repeat = !debugger->aside_depth && debugger->history.snapshots.count > 0;
    size_t skipped = may_repeat ? count_delivered(debugger, length) : 0;
    if (skipped < length)
        sink.write(sink.target, bytes + skipped, length - skipped);
}

static void enter_program(Debugger *debugger, const pleat_call *call)
{
    Machine *machine = &debugger->machine;
    Function *entry = debugger->entry = find_entry(debugger->module, call->entry);
    const Fact *arguments = bind_arguments(debugger->module, entry, call, machine->host.vscale);
    pleat_debug_stop_on(debugger, call->stop_on);
    Values parameters = block_arguments(op_body(entry->op, 0));
    Frame *frame = machine_push(machine, entry);
    for (size_t i = 0; i < parameters.count; i++) {
        machine_write(machine, frame, parameters.items[i]->slot, arguments[i]);
        adopt_buffer(debugger, arguments[i], i);
        debugger->now.has_unknowns |= !fact_is_constant(arguments[i]);
    }
}

static void create(pleat_module *handle, const pleat_debug_options *options, Debugger **created)
{
    Module *module = handle->module;
    Context *context = module->context;
    Debugger *debugger = *created = block_allocate(context, sizeof(Debugger));
    *debugger = (Debugger){.owner = handle->owner,
                           .context = context,
                           .module = module,
                           .options = *options,
                           .excused_step = NEVER,
                           .arena.context = context,
                           .replies.context = context};
    handle->owner->open_debuggers++;
    for (uint32_t loop = 0; loop < MAX_RANK; loop++)
        debugger->loop_indices[loop] = (Value){type_index(context), loop, .is_placeholder = true};
    machine_start(&debugger->machine, module);
    debugger->output = text_to(&debugger->arena, (Sink){deliver_output, debugger});
    debugger->machine.host.output = &debugger->output;
    debugger->machine.host.vscale = larger(debugger->owner->options.vscale, 1);
}
DEFINE_JOB_3(create, pleat_module *, const pleat_debug_options *, Debugger **)

static void start(Debugger *debugger, const pleat_call *call, bool keeps_history)
{
    add_procedures(debugger, debugger->module->top);
    if (call)
        enter_program(debugger, call);
    if (call && keeps_history)
        history_start(debugger);
}
DEFINE_JOB_3(start, Debugger *, const pleat_call *, bool)

pleat_status open_debugger(pleat_module *module, const pleat_call *call,
                           const pleat_debug_options *options, bool keeps_history,
                           Debugger **debugger)
{
    options = options ? options : &(pleat_debug_options){.history_limit = 0};
    Debugger *opened = NULL;
    pleat_status status = api_attempt(module->owner, JOB(create, module, options, &opened));
    if (status == PLEAT_OK)
        status = debugger_attempt(opened, JOB(start, opened, call, keeps_history));
    if (status != PLEAT_OK)
        pleat_debug_close(opened);
    *debugger = status == PLEAT_OK ? opened : NULL;
    return status;
}

pleat_status pleat_debug_open(pleat_module *module, const pleat_call *call,
                              const pleat_debug_options *options, pleat_debugger **debugger)
{
    return open_debugger(module, call, options, true, debugger);
}

void pleat_debug_close(pleat_debugger *debugger)
{
    if (!debugger)
        return;
    Context *context = debugger->context;
    debugger->owner->open_debuggers--;
    history_finish(debugger);
    machine_finish(&debugger->machine);
    while (debugger->breakpoints.count > 0)
        release_breakpoint(debugger, LIST_POP(debugger->breakpoints));
    for (uint32_t i = 0; i < debugger->bindings.count; i++)
        fact_release(context, debugger->bindings.items[i].fact);
    for (uint32_t i = 0; i < debugger->procedures.count; i++)
        if (debugger->procedures.items[i].set_aside)
            function_forget_code(context, debugger->procedures.items[i].set_aside);
    arena_free(&debugger->replies);
    arena_free(&debugger->arena);
    block_free(context, debugger);
}

void pleat_debug_stop_on(pleat_debugger *debugger, unsigned stop_on)
{
    debugger->stop_on = stop_on & (PLEAT_NAN | PLEAT_INFINITY);
}

size_t pleat_debug_frame_count(const pleat_debugger *debugger)
{
    const Machine *machine = &debugger->machine;
    size_t count = machine->depth;
    for (size_t i = 0; debugger->context->definition_files.count > 0 && i < machine->depth; i++)
        count += expansion_depth(frame_op(&machine->frames[i]));
    return count;
}

Frame *selected_frame(const Debugger *debugger)
{
    return debugger->entry ? top_frame(&debugger->machine) - debugger->selected : NULL;
}

const Op *selected_op(const Debugger *debugger)
{
    const Op *op = debugger->entry ? frame_op(selected_frame(debugger)) : NULL;
    for (size_t i = 0; op && i < debugger->selected_expansion && expanded_op(op); i++)
        op = expanded_op(op);
    return op;
}

static void select_number(Debugger *debugger, size_t number)
{
    const Frame *top = top_frame(&debugger->machine);
    size_t frame = debugger->context->definition_files.count > 0 ? 0 : number;
    for (number -= frame; number > expansion_depth(frame_op(top - frame)); frame++)
        number -= expansion_depth(frame_op(top - frame)) + 1;
    debugger->selected = frame;
    debugger->selected_expansion = number;
}

static void select_frame(Debugger *debugger, size_t number, pleat_frame *selected)
{
    require_program(debugger);
    size_t count = number == 0 ? debugger->machine.depth : pleat_debug_frame_count(debugger);
    if (number >= count)
        refuse(debugger, "there is no frame %zu: the outermost is %zu", number, count - 1);
    select_number(debugger, number);
    const Frame *frame = selected_frame(debugger);
    const Op *function = frame->routine->code->function;
    const Op *op = selected_op(debugger);
    String name = expanded_op(op) ? string_of(op_name(expanded_op(op))) : symbol_name(function);
    Place place = source_place(debugger->context, op->position ? op->position : function->position);
    Text iteration = text_in(&debugger->replies);
    if (selected_depth(debugger) == debugger->visit.depth)
        put_visit(&iteration, debugger);
    *selected = (pleat_frame){arena_string(&debugger->replies, name).bytes,
                              op_name(op),
                              place.file,
                              place.line,
                              place.column,
                              place.line_text.bytes,
                              place.line_text.length,
                              api_location(&debugger->replies, op),
                              text_string(&iteration).bytes};
}
DEFINE_JOB_3(select_frame, Debugger *, size_t, pleat_frame *)

pleat_status pleat_debug_select(pleat_debugger *debugger, size_t number, pleat_frame *frame)
{
    return api_attempt(debugger->owner, JOB(select_frame, debugger, number, frame));
}

static void name_thread(Debugger *debugger, const char **thread)
{
    Text text = text_in(&debugger->replies);
    put_running_thread(&text, debugger->machine.host.races);
    *thread = text_string(&text).bytes;
}
DEFINE_JOB_2(name_thread, Debugger *, const char **)

pleat_status pleat_debug_thread(pleat_debugger *debugger, const char **thread)
{
    return api_attempt(debugger->owner, JOB(name_thread, debugger, thread));
}
