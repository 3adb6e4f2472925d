/* `pleat dap`: launching the program, moving it, and telling the editor where it stopped. */
#include <errno.h>

#include "cli/dap/dap.h"

static void send_output(Adapter *adapter, const char *category, json_t *text)
{
    wire_event(&adapter->wire, "output",
               json_pack("{ss so}", "category", category, "output", text));
}

static void send_program_output(void *target, const char *bytes, size_t length)
{
    if (length > 0)
        send_output(target, "stdout", json_bytes(bytes, length));
}

bool open_program(Adapter *adapter, const char *path, const pleat_call *call)
{
    adapter->path = real_path(path);
    if (!adapter->path || read_source(adapter->path, 1, &adapter->repl.input)) {
        decline(adapter, "cannot read the program '%s': %s", path, strerror(errno));
        return false;
    }
    adapter->repl.dump = adapter->dump;
    pleat_debug_options options = {{send_program_output, adapter}, editor_asks_to_pause, adapter};
    return is_granted(
        adapter, repl_open(&adapter->repl, adapter->path, adapter->command_line, call, &options));
}

void close_program(Adapter *adapter)
{
    pleat_argument *arguments = (pleat_argument *)adapter->call.arguments;
    repl_close(&adapter->repl);
    free_argument_files(arguments, adapter->call.argument_count);
    free(arguments);
    free(adapter->path);
    json_decref(adapter->launch);
    adapter->call = (pleat_call){0};
    adapter->path = NULL;
    adapter->launch = NULL;
    for (size_t kind = 0; kind < BREAKPOINT_KINDS; kind++)
        json_array_clear(adapter->breakpoints[kind]);
}

/* A number or a list is taken as it is written. */
static char *argument_text(json_t *given, size_t index)
{
    json_t *item = json_array_get(given, index);
    if (!json_is_string(item)) {
        char *written = json_dumps(item, JSON_ENCODE_ANY);
        json_array_set_new(given, index, json_string(written));
        free(written);
    }
    return (char *)json_string_value(json_array_get(given, index));
}

static bool read_call(Adapter *adapter)
{
    json_t *given = json_object_get(adapter->launch, "args");
    const char *entry = member_text(adapter->launch, "entry");
    size_t count = json_array_size(given);
    if (given && !json_is_array(given) && !json_is_null(given)) {
        decline(adapter, "'args' must be a list");
        return false;
    }
    pleat_argument *arguments = required(calloc(count + 1, sizeof(pleat_argument)));
    adapter->call = (pleat_call){*entry ? entry + (*entry == '@') : NULL, arguments, count};
    const json_t *stop_on = json_object_get(adapter->launch, "stopOn");
    if (stop_on && !json_is_null(stop_on) &&
        !parse_stop_on(member_text(adapter->launch, "stopOn"), &adapter->call.stop_on)) {
        decline(adapter, "'stopOn' must be \"nan\", \"inf\" or \"nan,inf\"");
        return false;
    }
    for (size_t i = 0; i < count; i++)
        arguments[i] = parse_argument(argument_text(given, i));
    if (load_argument_files(arguments, count) == PLEAT_OK)
        return true;
    decline(adapter, "cannot read an argument's file: %s", strerror(errno));
    return false;
}

json_t *launch(Adapter *adapter, const json_t *arguments)
{
    if (adapter->repl.debugger)
        return decline(adapter, "a program has been launched already");
    adapter->launch = json_deep_copy(arguments);
    if (!read_call(adapter) ||
        !open_program(adapter, member_text(arguments, "program"), &adapter->call))
        close_program(adapter);
    apply_stop_on(adapter);
    return NULL;
}

/* `text` may be NULL, and the id of the breakpoint 0. */
static void send_stopped(Adapter *adapter, const char *reason, const char *text, json_int_t id)
{
    json_array_clear(adapter->references);
    adapter->repl.frame = 0;
    wire_event(&adapter->wire, "stopped",
               json_pack("{ss si sb so* so* so*}", "reason", reason, "threadId", THREAD,
                         "allThreadsStopped", true, "description", text ? json_text(text) : NULL,
                         "text", text ? json_text(text) : NULL, "hitBreakpointIds",
                         id ? json_pack("[I]", id) : NULL));
}

/* A breakpoint that was set in the console has no id. */
static void send_hit(Adapter *adapter)
{
    static const char *const reasons[] = {[AT_LINES] = "breakpoint",
                                          [AT_FUNCTIONS] = "function breakpoint",
                                          [ON_DATA] = "data breakpoint"};
    const pleat_stop *stop = &adapter->repl.stop;
    BreakpointKind kind = stop->reason == PLEAT_STOP_WATCHPOINT ? ON_DATA : AT_LINES;
    if (breakpoint_id(adapter, AT_FUNCTIONS, stop->breakpoint))
        kind = AT_FUNCTIONS;
    send_stopped(adapter, reasons[kind], NULL, breakpoint_id(adapter, kind, stop->breakpoint));
}

void end_session(Adapter *adapter)
{
    if (!adapter->has_ended)
        wire_event(&adapter->wire, "terminated", NULL);
    adapter->has_ended = true;
}

static void send_end(Adapter *adapter, pleat_status status)
{
    wire_event(&adapter->wire, "exited", json_pack("{si}", "exitCode", (int)status));
    end_session(adapter);
}

static void send_results(Adapter *adapter)
{
    pleat_variables results;
    pleat_status status = pleat_debug_variables(adapter->repl.debugger, PLEAT_PRODUCED, &results);
    for (size_t i = 0; i < results.count; i++)
        send_output(adapter, "stdout", json_sprintf("%s\n", results.items[i].value));
    send_end(adapter, status);
}

static void send_failure(Adapter *adapter)
{
    send_output(adapter, "stderr", take_text(diagnostics_text(adapter->repl.context)));
    if (member_is_true(adapter->launch, "noDebug"))
        send_end(adapter, adapter->repl.stop.failure);
    else
        send_stopped(adapter, "exception", last_error(adapter), 0);
}

void report_stop(Adapter *adapter)
{
    static const char *const reasons[] = {
        [PLEAT_STOP_STEPPED] = "step",
        [PLEAT_STOP_PAUSED] = "pause",
        [PLEAT_STOP_AT_START] = "entry",
    };
    pleat_stop_reason reason = adapter->repl.stop.reason;
    adapter->must_resume &= reason == PLEAT_STOP_PAUSED;
    if (reason == PLEAT_STOP_AT_END)
        send_results(adapter);
    else if (reason == PLEAT_STOP_FAILED || reason == PLEAT_STOP_NON_FINITE)
        send_failure(adapter);
    else if (reason == PLEAT_STOP_BREAKPOINT || reason == PLEAT_STOP_WATCHPOINT)
        send_hit(adapter);
    else if (reason == PLEAT_STOP_UNDECIDED)
        send_stopped(adapter, "step",
                     "A condition is not known: step over it, or type 'pick true' or 'pick false'",
                     0);
    else if (!adapter->must_resume)
        send_stopped(adapter, reasons[reason], NULL, 0);
}

/* Continuing into the same failure a second time ends the program. */
void move_and_report(Adapter *adapter, pleat_motion motion)
{
    Repl *repl = &adapter->repl;
    pleat_stop before = repl->stop;
    pleat_frame frame;
    pleat_debug_select(repl->debugger, 0, &frame);
    adapter->is_continuing = motion == PLEAT_CONTINUE || motion == PLEAT_RUN;
    adapter->must_resume = false;
    pleat_status status = pleat_debug_move(repl->debugger, motion, &repl->stop);
    if (status != PLEAT_OK)
        repl->stop = (pleat_stop){PLEAT_STOP_FAILED, .failure = status};
    if (adapter->is_continuing && before.reason == PLEAT_STOP_FAILED &&
        repl->stop.reason == PLEAT_STOP_FAILED && before.step == repl->stop.step)
        send_end(adapter, before.failure);
    else
        report_stop(adapter);
    adapter->is_continuing = false;
}

void start_program(Adapter *adapter)
{
    adapter->has_started = true;
    /* Finishing takes both sides of an unknown condition, where running would stop and ask. */
    if (member_is_true(adapter->launch, "noDebug"))
        move_and_report(adapter, PLEAT_FINISH);
    else
        move_and_report(adapter,
                        member_is_true(adapter->launch, "stopOnEntry") ? PLEAT_RESTART : PLEAT_RUN);
}
