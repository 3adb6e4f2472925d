/* Runs the machine forwards: in the fast loop where it can, and op by op where it must look. */
#include "interp/debugger/breakpoints.h"
#include "interp/executor/handlers.h"

/* The fast loop hands over after so many steps, which take well under a millisecond. */
enum { SLICE = 1 << 17 };

void set_trap(Debugger *debugger, const Op *op)
{
    Instruction *at = start_of(debugger, op);
    if (!at)
        return;
    LIST_PUSH(&debugger->arena, &debugger->traps, (Trap){at, at->handler});
    at->handler = HANDLE_SLOW_PATH;
}

/* The fast loop searches the guards, so there are few, and one at most for an instruction. */
void set_guarded_trap(Debugger *debugger, const Op *op, Guard guard)
{
    enum { MOST_GUARDS = 16 };
    Instruction *at = start_of(debugger, op);
    guard.at = at;
    guard.handler = at->handler;
    set_trap(debugger, op);
    if (guard.handler == HANDLE_GUARD || guard.handler == at->handler ||
        debugger->guards.count == MOST_GUARDS)
        return;
    LIST_PUSH(&debugger->arena, &debugger->guards, guard);
    debugger->machine.guards = debugger->guards.items;
    at->handler = HANDLE_GUARD;
}

void clear_traps(Debugger *debugger)
{
    debugger->guards.count = 0;
    while (debugger->traps.count > 0) {
        Trap trap = LIST_POP(debugger->traps);
        trap.at->handler = trap.handler;
    }
}

void adopt_buffer(Debugger *debugger, Fact fact, size_t number)
{
    if (is_buffer(fact) && fact.array->storage->serial == 0 && !debugger->aside_depth) {
        /* The state is torn only while an op runs, so this dates a result a step after an argument.
         */
        uint64_t date = debugger->now.step + debugger->is_torn;
        fact.array->storage->serial = (date << SERIAL_BITS) + number + 1;
    }
}

static size_t outermost_depth(const Debugger *debugger)
{
    return debugger->aside_depth ? debugger->aside_depth : 1;
}

/* It is kept among the globals, so that a snapshot taken after the end holds it too. */
Fact *entry_result(Debugger *debugger, size_t number)
{
    Types types = function_type_of(debugger->entry->op)->results;
    return host_state(&debugger->machine.host, &types.items[number]);
}

static void finish(Debugger *debugger, const Fact *results)
{
    debugger->now.is_finished = true;
    for (uint32_t i = 0; !debugger->aside_depth && i < debugger->entry->result_count; i++)
        fact_assign(debugger->context, entry_result(debugger, i), results[i]);
}

void return_from_frame(Debugger *debugger, const Fact *results)
{
    Machine *machine = &debugger->machine;
    if (machine->depth == outermost_depth(debugger)) {
        finish(debugger, results);
        return;
    }
    Frame *caller = top_frame(machine) - 1;
    const Step *call = step_at(caller, caller->at++);
    for (uint32_t i = 0; i < call->result_count; i++)
        machine_write(machine, caller, call->first_result + i, results[i]);
    machine_pop(machine);
}

/* An op of another dialect may end a function, and then what that returns is unknown. The outermost
 * frame stays, so that it can still be looked at. */
static void return_what_is_known(Debugger *debugger, const Frame *frame)
{
    const Code *code = frame->routine->code;
    Slots slots = edge_arguments(code, &code->nodes[frame->at->origin].edges[0]);
    size_t count = function_of(debugger->context, code->function)->result_count;
    Fact *results = SCRATCH(debugger->context, Fact, count);
    for (size_t i = 0; i < count; i++)
        results[i] =
            i < slots.count ? machine_read(&debugger->machine, frame, slots.items[i]) : UNKNOWN;
    return_from_frame(debugger, results);
}

/* The calls that a kernel makes are part of its one step. */
static void run_kernel(Debugger *debugger, const Step *step)
{
    Machine *machine = &debugger->machine;
    uint64_t op_count = machine->op_count;
    machine->pause_at = NEVER;
    machine_advance(machine, 0);
    machine->op_count = op_count;
    for (uint32_t i = 0; i < step->result_count; i++)
        adopt_buffer(debugger, machine_read(machine, top_frame(machine), step->first_result + i),
                     i);
}

static bool is_kernel(const Step *step)
{
    return step->kind == STEP_EVALUATE ||
           (step->kind == STEP_CALL && step->callee && !has_body(step->callee));
}

void advance_on_constants(Debugger *debugger)
{
    Machine *machine = &debugger->machine;
    const Frame *frame = top_frame(machine);
    if (frame->at->kind == DO_STEP && is_kernel(step_at(frame, frame->at)))
        run_kernel(debugger, step_at(frame, frame->at));
    else if ((frame->at->kind == DO_RETURN && debugger->now.has_unknowns) ||
             !machine_advance(machine, outermost_depth(debugger)))
        return_what_is_known(debugger, frame);
}

static bool is_between_ops(const Debugger *debugger)
{
    const Frame *frame = top_frame(&debugger->machine);
    return debugger->now.is_finished || starts_op(frame->routine, frame->at);
}

/* Works out the present step from the machine's count, and the ops not yet added to that. */
static void read_step(Debugger *debugger)
{
    const Frame *frame = top_frame(&debugger->machine);
    const Routine *routine = frame->routine;
    size_t behind = debugger->now.is_finished
                        ? 1
                        : routine->starts.items[frame->at - routine->instructions.items];
    debugger->now.step = debugger->machine.op_count + behind - 1;
}

/* Does at least one instruction, and stops where the next op starts. False if it is undecided. */
static bool complete_op(Debugger *debugger, RunOptions *options)
{
    Host *host = &debugger->machine.host;
    host->ignores_races = debugger->now.has_unknowns;
    if (host->ignores_races)
        host->races = NULL;
    host->stop_on = debugger->now.step == debugger->excused_step ? 0 : options->stop_on;
    debugger->op_output = 0;
    debugger->is_torn = true;
    do {
        if (options->follow)
            options->follow(top_frame(&debugger->machine)->at, options->data);
        if (!debugger->now.has_unknowns)
            advance_on_constants(debugger);
        else if (!advance_on_facts(debugger, options))
            return false;
    } while (!is_between_ops(debugger));
    debugger->is_torn = false;
    read_step(debugger);
    return true;
}

/* The fast loop sees the count only now and then, so it has to stop well short of the limit. */
static void hurry(Debugger *debugger, RunOptions *options, uint64_t limit)
{
    Machine *machine = &debugger->machine;
    uint64_t room = limit - machine->op_count;
    if (debugger->now.has_unknowns || debugger->now.is_finished ||
        top_frame(machine)->marked_count > 0 || room <= 3 * LONGEST_COUNT)
        return;
    room -= 2 * LONGEST_COUNT;
    machine->pause_at = machine->op_count + (room < SLICE ? room : SLICE);
    machine->host.stop_on = options->stop_on;
    run_fast(machine);
    read_step(debugger);
    if (!is_between_ops(debugger))
        complete_op(debugger, options);
}

bool is_asked_to_pause(Debugger *debugger, uint64_t clock)
{
    const pleat_debug_options *options = &debugger->options;
    if (!options->should_pause || clock < debugger->next_poll)
        return false;
    debugger->next_poll = clock + POLL_NANOSECONDS;
    return options->should_pause(options->pause_target);
}

/* A choice may have changed the future since the edit was looked up. Returns the next one. */
static uint64_t pass_edit(Debugger *debugger)
{
    const Snapshot *edit = present_edit(debugger);
    if (edit) {
        restore_snapshot(debugger, edit);
        prime_watches(debugger);
    }
    return history_next_edit(debugger);
}

pleat_stop_reason drive(Debugger *debugger, RunOptions options)
{
    uint64_t edit = history_next_edit(debugger);
    while (!debugger->now.is_finished) {
        if (!complete_op(debugger, &options))
            return PLEAT_STOP_UNDECIDED;
        hurry(debugger, &options, edit < options.limit ? edit : options.limit);
        history_note_step(debugger);
        if (debugger->now.step == edit)
            edit = pass_edit(debugger);
        uint64_t clock = coarse_clock();
        history_note_progress(debugger, clock);
        if (debugger->now.is_finished)
            break;
        if (options.sees && options.sees(debugger, options.data))
            return PLEAT_STOP_STEPPED;
        if (debugger->now.step >= options.limit)
            return PLEAT_STOP_STEPPED;
        if (options.may_pause && is_asked_to_pause(debugger, clock))
            return PLEAT_STOP_PAUSED;
    }
    return PLEAT_STOP_AT_END;
}
