/* `pleat dap`: takes an editor's requests in turn. */
#include "cli/dap/dap.h"

json_t *decline(Adapter *adapter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    free(adapter->refusal);
    adapter->refusal = text_with(format, arguments);
    va_end(arguments);
    return NULL;
}

void forget_refusal(Adapter *adapter)
{
    free(adapter->refusal);
    adapter->refusal = NULL;
}

const char *last_error(const Adapter *adapter)
{
    size_t count;
    return pleat_diagnostics(adapter->repl.context, &count)->message;
}

char *diagnostics_text(const pleat_context *context)
{
    Capture capture;
    print_diagnostics(start_capture(&capture), context);
    return end_capture(&capture);
}

bool is_granted(Adapter *adapter, pleat_status status)
{
    if (status == PLEAT_OK)
        return true;
    char *text = diagnostics_text(adapter->repl.context);
    decline(adapter, "%s", trim(text));
    free(text);
    return false;
}

static json_t *initialize(Adapter *adapter, const json_t *arguments)
{
    adapter->line_shift = json_is_false(json_object_get(arguments, "linesStartAt1"));
    adapter->column_shift = json_is_false(json_object_get(arguments, "columnsStartAt1"));
    adapter->uses_uris = strcmp(member_text(arguments, "pathFormat"), "uri") == 0;
    return json_pack("{sb sb sb sb sb sb sb sb sb so}", "supportsConfigurationDoneRequest", true,
                     "supportsStepBack", true, "supportsConditionalBreakpoints", true,
                     "supportsFunctionBreakpoints", true, "supportsDataBreakpoints", true,
                     "supportsEvaluateForHovers", true, "supportsSetVariable", true,
                     "supportsValueFormattingOptions", true, "supportsDelayedStackTraceLoading",
                     true, "exceptionBreakpointFilters", list_exception_filters());
}

/* The editor may end the adapter as soon as it has the response. */
static json_t *disconnect(Adapter *adapter, const json_t *arguments)
{
    (void)arguments;
    end_session(adapter);
    adapter->is_done = true;
    return NULL;
}

/* What is done once the response has been sent. */
typedef enum FollowUp { NOTHING, ANNOUNCE, LAUNCH, CONFIGURE, MOVE } FollowUp;

typedef struct RequestKind {
    const char *command;
    /* NULL if it sets breakpoints, or there is nothing to do but respond. */
    Handler *handle;
    bool needs_program;
    /* The motion of a move, or the kind of the breakpoints. */
    int variant;
    FollowUp follow_up;
    bool sets_breakpoints;
} RequestKind;

static const RequestKind request_kinds[] = {
    {"initialize", initialize, .follow_up = ANNOUNCE},
    {"launch", launch, .follow_up = LAUNCH},
    {"configurationDone", .follow_up = CONFIGURE},
    {"disconnect", disconnect},
    {"setBreakpoints", .sets_breakpoints = true, .variant = AT_LINES},
    {"setFunctionBreakpoints", .sets_breakpoints = true, .variant = AT_FUNCTIONS},
    {"setDataBreakpoints", .sets_breakpoints = true, .variant = ON_DATA},
    {"setExceptionBreakpoints", set_exception_filters},
    {"dataBreakpointInfo", describe_data_breakpoint, true},
    {"threads", list_threads},
    {"source", send_listing, true},
    {"stackTrace", list_frames, true},
    {"scopes", list_scopes, true},
    {"variables", list_variables, true},
    {"setVariable", set_variable, true},
    {"evaluate", evaluate_for_editor, true},
    {"pause", NULL, true},
    {"continue", NULL, true, PLEAT_CONTINUE, MOVE},
    {"next", NULL, true, PLEAT_NEXT, MOVE},
    {"stepIn", NULL, true, PLEAT_STEP, MOVE},
    {"stepOut", NULL, true, PLEAT_FINISH, MOVE},
    {"stepBack", NULL, true, PLEAT_REVERSE_NEXT, MOVE},
    {"reverseContinue", NULL, true, PLEAT_REVERSE_CONTINUE, MOVE},
    {0},
};

static const RequestKind *kind_of(const json_t *request)
{
    const RequestKind *kind = request_kinds;
    while (kind->command && strcmp(kind->command, member_text(request, "command")) != 0)
        kind++;
    return kind;
}

static json_t *handle(Adapter *adapter, const json_t *request)
{
    const RequestKind *kind = kind_of(request);
    if (!kind->command)
        return decline(adapter, "'%s' is not supported", member_text(request, "command"));
    if (kind->needs_program && !adapter->repl.debugger)
        return decline(adapter, "no program has been launched");
    const json_t *arguments = json_object_get(request, "arguments");
    if (kind->sets_breakpoints)
        return set_breakpoints(adapter, arguments, kind->variant);
    return kind->handle ? kind->handle(adapter, arguments) : json_object();
}

static void do_follow_up(Adapter *adapter, const RequestKind *kind)
{
    if (kind->follow_up == ANNOUNCE)
        wire_event(&adapter->wire, "initialized", NULL);
    else if (kind->follow_up == LAUNCH)
        set_early_breakpoints(adapter);
    else if (kind->follow_up == MOVE)
        move_and_report(adapter, kind->variant);
    adapter->is_configured |= kind->follow_up == CONFIGURE;
    if (adapter->repl.has_quit)
        end_session(adapter);
    if (adapter->is_configured && adapter->repl.debugger && !adapter->has_started)
        start_program(adapter);
}

static void answer(Adapter *adapter, const json_t *request)
{
    unsigned long move_count = adapter->repl.move_count;
    json_t *body = handle(adapter, request);
    if (adapter->refusal) {
        wire_refuse(&adapter->wire, request, adapter->refusal);
        json_decref(body);
        forget_refusal(adapter);
        return;
    }
    wire_respond(&adapter->wire, request, body);
    /* A command in the console may have moved the program. */
    if (adapter->repl.move_count != move_count)
        report_stop(adapter);
    do_follow_up(adapter, kind_of(request));
}

/* While the program runs, only `threads` and `pause` are answered. Other requests are queued. */
static bool must_pause_for(Adapter *adapter, json_t *request)
{
    const RequestKind *kind = kind_of(request);
    if (kind->handle == list_threads) {
        wire_respond(&adapter->wire, request, list_threads(adapter, NULL));
        return false;
    }
    if (strcmp(member_text(request, "command"), "pause") == 0) {
        wire_respond(&adapter->wire, request, NULL);
        adapter->must_resume = false;
        return true;
    }
    json_array_append(adapter->waiting, request);
    adapter->must_resume = adapter->is_continuing && kind->sets_breakpoints;
    return adapter->must_resume || kind->handle == disconnect;
}

bool editor_asks_to_pause(void *target)
{
    Adapter *adapter = target;
    bool must_pause = false;
    while (!must_pause && wire_has_input(&adapter->wire)) {
        json_t *request = wire_receive(&adapter->wire);
        must_pause = request && must_pause_for(adapter, request);
        json_decref(request);
    }
    return must_pause || (adapter->wire.is_closed && json_array_size(adapter->waiting) == 0) ||
           wire_is_abandoned();
}

static json_t *next_request(Adapter *adapter)
{
    json_t *request = json_incref(json_array_get(adapter->waiting, 0));
    json_array_remove(adapter->waiting, 0);
    while (!request && !adapter->wire.is_closed)
        request = wire_receive(&adapter->wire);
    return request;
}

pleat_status serve_dap(const Request *request)
{
    if (request->has_input || request->output_path) {
        complain("'dap' takes no files: the editor's launch request names the program");
        return PLEAT_USAGE;
    }
    Adapter adapter = {.command_line = request,
                       .dump = request->dumps[0],
                       .waiting = json_array(),
                       .early = json_array(),
                       .breakpoints = {json_array(), json_array(), json_array()},
                       .references = json_array()};
    wire_open(&adapter.wire);
    for (json_t *message; !adapter.is_done && (message = next_request(&adapter));) {
        answer(&adapter, message);
        json_decref(message);
        while (adapter.must_resume && !adapter.is_done && json_array_size(adapter.waiting) == 0)
            move_and_report(&adapter, PLEAT_CONTINUE);
    }
    close_program(&adapter);
    json_decref(adapter.waiting);
    json_decref(adapter.early);
    json_decref(adapter.references);
    for (size_t kind = 0; kind < BREAKPOINT_KINDS; kind++)
        json_decref(adapter.breakpoints[kind]);
    return adapter.wire.is_garbled ? PLEAT_INVALID : PLEAT_OK;
}
