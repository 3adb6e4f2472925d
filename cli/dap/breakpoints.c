/* `pleat dap`: breakpoints on lines, on functions and ops, and on data. Each is kept as the editor
 * sent it, plus its `id`, its `file` and, once it is set, the debugger's `number`. */
#include "cli/dap/dap.h"

static unsigned number_of(const json_t *point)
{
    return (unsigned)member_number(point, "number");
}

/* A name is that of a function, with its `@` or without, or else that of an op. */
static pleat_status break_at_name(pleat_debugger *debugger, const char *name, const char *condition,
                                  pleat_breakpoint *breakpoint)
{
    char *symbol = text_of("@%s", name);
    pleat_status status = pleat_debug_break(debugger, symbol, condition, breakpoint);
    free(symbol);
    return status == PLEAT_USAGE ? pleat_debug_break(debugger, name, condition, breakpoint)
                                 : status;
}

/* A `dataId` is a frame, a step and an expression, as in `1 25 %x`. The step distinguishes it from
 * the same name at another stop. */
static pleat_status watch(pleat_debugger *debugger, const char *data, pleat_breakpoint *breakpoint)
{
    char *rest;
    pleat_status status = pleat_debug_select(debugger, strtoul(data, &rest, 10), &(pleat_frame){0});
    return status ? status
                  : pleat_debug_watch(debugger, rest + strspn(rest, " 0123456789"), breakpoint);
}

static pleat_status set_one(Adapter *adapter, const json_t *point, BreakpointKind kind,
                            pleat_breakpoint *breakpoint)
{
    pleat_debugger *debugger = adapter->repl.debugger;
    const char *condition = member_text(point, "condition");
    if (kind == ON_DATA)
        return watch(debugger, member_text(point, "dataId"), breakpoint);
    if (kind == AT_FUNCTIONS)
        return break_at_name(debugger, member_text(point, "name"), condition, breakpoint);
    char *line = text_of("%s:%llu", member_text(point, "file"),
                         (unsigned long long)member_number(point, "line") + adapter->line_shift);
    pleat_status status = pleat_debug_break(debugger, line, condition, breakpoint);
    free(line);
    return status;
}

static const char *source_path(const json_t *arguments)
{
    return member_text(json_object_get(arguments, "source"), "path");
}

/* The file that a request is about, or "" for the program itself. The caller frees it. */
static char *file_of(const Adapter *adapter, const json_t *arguments)
{
    json_t *reference = json_object_get(json_object_get(arguments, "source"), "sourceReference");
    char *real = real_path(source_path(arguments));
    bool is_program = json_integer_value(reference) == LISTING_REFERENCE ||
                      (real && adapter->path && strcmp(real, adapter->path) == 0);
    free(real);
    if (is_program)
        return text_of("%s", "");
    return *source_path(arguments) ? plain_path(source_path(arguments)) : text_of("?");
}

/* Returns why it cannot be set, or NULL. */
static const char *try_to_set(Adapter *adapter, json_t *point, BreakpointKind kind, json_t *answer)
{
    pleat_breakpoint breakpoint;
    if (member_is_true(adapter->launch, "noDebug"))
        return "the program was launched without debugging";
    if (kind == ON_DATA &&
        (*member_text(point, "condition") || strstr(member_text(point, "accessType"), "read")))
        return "a data breakpoint stops at every change, and at nothing else";
    if (number_of(point))
        return NULL;
    if (set_one(adapter, point, kind, &breakpoint) != PLEAT_OK)
        return last_error(adapter);
    json_object_set_new(point, "number", json_integer(breakpoint.number));
    unsigned line = breakpoint.own_file ? breakpoint.own_line : breakpoint.line;
    if (kind != ON_DATA)
        json_object_set_new(answer, "line", json_integer(line - adapter->line_shift));
    return NULL;
}

/* A watchpoint that is asked for again is kept, since its frame may be gone. */
static void remove_old(Adapter *adapter, const json_t *old, const json_t *wanted)
{
    const json_t *data = json_object_get(old, "dataId");
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        json_t *point = json_array_get(wanted, i);
        if (json_equal(data, json_object_get(point, "dataId")) && !number_of(point) &&
            !*member_text(point, "condition")) {
            json_object_set_new(point, "number", json_integer(number_of(old)));
            return;
        }
    }
    pleat_debug_delete(adapter->repl.debugger, number_of(old));
}

/* Those on lines are replaced one file at a time. */
static void remove_all_in(Adapter *adapter, json_t *kept, const char *file, const json_t *wanted)
{
    for (size_t i = json_array_size(kept); i-- > 0;) {
        if (strcmp(member_text(json_array_get(kept, i), "file"), file) != 0)
            continue;
        remove_old(adapter, json_array_get(kept, i), wanted);
        json_array_remove(kept, i);
    }
}

static json_t *replace_breakpoints(Adapter *adapter, const json_t *arguments, BreakpointKind kind)
{
    json_t *wanted = json_deep_copy(json_object_get(arguments, "breakpoints"));
    json_t *kept = adapter->breakpoints[kind];
    char *file = kind == AT_LINES ? file_of(adapter, arguments) : text_of("%s", "");
    bool can_set = adapter->repl.debugger;
    if (can_set)
        remove_all_in(adapter, kept, file, wanted);
    const char *why_not = adapter->refusal ? adapter->refusal : "no program has been launched yet";
    json_t *answers = json_array();
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        json_t *point = json_array_get(wanted, i);
        json_t *answer = json_pack("{sI}", "id", member_number(point, "id"));
        json_object_set_new(point, "file", json_text(file));
        const char *problem = can_set ? try_to_set(adapter, point, kind, answer) : why_not;
        json_object_set_new(answer, "verified", json_boolean(!problem));
        if (problem)
            json_object_set_new(answer, "message", json_text(problem));
        else
            json_array_append(kept, point);
        json_array_append_new(answers, answer);
    }
    json_decref(wanted);
    free(file);
    return answers;
}

/* The protocol's older form lists only `lines`. */
static json_t *with_ids(Adapter *adapter, const json_t *arguments)
{
    json_t *points = json_array();
    const json_t *given = json_object_get(arguments, "breakpoints");
    given = given ? given : json_object_get(arguments, "lines");
    for (size_t i = 0; i < json_array_size(given); i++) {
        json_t *item = json_array_get(given, i);
        json_t *point = json_is_object(item) ? json_copy(item) : json_pack("{sO}", "line", item);
        json_object_set_new(point, "id", json_integer(++adapter->breakpoint_count));
        json_object_del(point, "number");
        json_array_append_new(points, point);
    }
    return json_pack("{so sO*}", "breakpoints", points, "source",
                     json_object_get(arguments, "source"));
}

/* An editor may set breakpoints before it launches. An MLIR file is then read just to verify them,
 * and the request is repeated at launch. */
json_t *set_breakpoints(Adapter *adapter, const json_t *arguments, BreakpointKind kind)
{
    json_t *request = with_ids(adapter, arguments);
    bool is_early = !adapter->repl.debugger;
    if (is_early)
        json_array_append_new(adapter->early,
                              json_pack("{si sO}", "kind", kind, "request", request));
    if (is_early && kind == AT_LINES && strstr(basename(source_path(request)), ".mlir"))
        open_program(adapter, source_path(request), NULL);
    json_t *answers = replace_breakpoints(adapter, request, kind);
    forget_refusal(adapter);
    if (is_early)
        close_program(adapter);
    json_decref(request);
    return json_pack("{so}", "breakpoints", answers);
}

void set_early_breakpoints(Adapter *adapter)
{
    for (size_t i = 0; i < json_array_size(adapter->early); i++) {
        const json_t *early = json_array_get(adapter->early, i);
        json_t *answers = replace_breakpoints(adapter, json_object_get(early, "request"),
                                              (BreakpointKind)member_number(early, "kind"));
        for (size_t k = 0; k < json_array_size(answers); k++)
            wire_event(&adapter->wire, "breakpoint",
                       json_pack("{ss sO}", "reason", "changed", "breakpoint",
                                 json_array_get(answers, k)));
        json_decref(answers);
    }
    json_array_clear(adapter->early);
}

json_int_t breakpoint_id(const Adapter *adapter, BreakpointKind kind, unsigned number)
{
    for (size_t i = 0; i < json_array_size(adapter->breakpoints[kind]); i++) {
        const json_t *point = json_array_get(adapter->breakpoints[kind], i);
        if (number_of(point) == number)
            return member_number(point, "id");
    }
    return 0;
}

/* Finds out whether a value can be watched by setting a watchpoint and deleting it. */
json_t *describe_data_breakpoint(Adapter *adapter, const json_t *arguments)
{
    pleat_debugger *debugger = adapter->repl.debugger;
    char *expression = expression_for(adapter, arguments);
    if (!expression)
        return NULL;
    pleat_breakpoint trial;
    json_t *body;
    if (pleat_debug_watch(debugger, expression, &trial) == PLEAT_OK) {
        pleat_debug_delete(debugger, trial.number);
        json_t *data = json_sprintf("%zu %llu %s", adapter->repl.frame,
                                    (unsigned long long)adapter->repl.stop.step, expression);
        body = json_pack("{so ss s[s]}", "dataId", data, "description", expression, "accessTypes",
                         "write");
    } else {
        body = json_pack("{sn so}", "dataId", "description", json_text(last_error(adapter)));
    }
    free(expression);
    return body;
}

/* Exception filters. */

json_t *list_exception_filters(void)
{
    return json_pack("[{ss ss} {ss ss}]", "filter", "nan", "label", "A new NaN", "filter", "inf",
                     "label", "A new infinity");
}

void apply_stop_on(Adapter *adapter)
{
    Repl *repl = &adapter->repl;
    bool has_filters = !member_is_true(adapter->launch, "noDebug");
    repl->stop_on = adapter->call.stop_on | (has_filters ? adapter->filters : 0);
    if (repl->debugger)
        pleat_debug_stop_on(repl->debugger, repl->stop_on);
}

json_t *set_exception_filters(Adapter *adapter, const json_t *arguments)
{
    const json_t *filters = json_object_get(arguments, "filters");
    json_t *answers = json_array();
    adapter->filters = 0;
    for (size_t i = 0; i < json_array_size(filters); i++) {
        const char *name = json_string_value(json_array_get(filters, i));
        unsigned kinds;
        bool is_known = name && parse_stop_on(name, &kinds);
        adapter->filters |= is_known ? kinds : 0;
        json_array_append_new(answers, json_pack("{sb}", "verified", is_known));
    }
    apply_stop_on(adapter);
    return json_pack("{so}", "breakpoints", answers);
}
