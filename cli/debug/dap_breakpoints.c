/* `pleat dap`: breakpoints on lines, on functions and ops, and on data. */
#include <stdlib.h>
#include <string.h>

#include "cli/debug/dap.h"

/* A name is that of a function, with its `@` or without, or else that of an op. */
static pleat_status break_at_name(pleat_debugger *debugger, const char *name, const char *condition,
                                  pleat_breakpoint *breakpoint)
{
    json_t *symbol = json_sprintf("@%s", name);
    pleat_status status =
        symbol ? pleat_debug_break(debugger, json_string_value(symbol), condition, breakpoint)
               : PLEAT_LIMIT;
    json_decref(symbol);
    return status ? pleat_debug_break(debugger, name, condition, breakpoint) : status;
}

static pleat_status set_one(Adapter *adapter, const json_t *wanted, BreakpointKind kind,
                            pleat_breakpoint *breakpoint)
{
    pleat_debugger *debugger = adapter->repl.debugger;
    const char *condition = member_text(wanted, "condition");
    char line[32];
    if (kind == ON_DATA)
        return pleat_debug_watch(debugger, member_text(wanted, "dataId"), breakpoint);
    if (kind == AT_FUNCTIONS)
        return break_at_name(debugger, member_text(wanted, "name"), condition, breakpoint);
    snprintf(line, sizeof line, "%llu",
             (unsigned long long)member_number(wanted, "line") + adapter->line_shift);
    return pleat_debug_break(debugger, line, condition, breakpoint);
}

static json_t *unverified(const char *why)
{
    return json_pack("{sb so}", "verified", false, "message", json_text(why));
}

static json_t *set_and_describe(Adapter *adapter, const json_t *wanted, BreakpointKind kind)
{
    pleat_breakpoint breakpoint;
    size_t count;
    if (set_one(adapter, wanted, kind, &breakpoint) != PLEAT_OK)
        return unverified(pleat_diagnostics(adapter->repl.context, &count)->message);
    json_array_append_new(adapter->breakpoints[kind], json_integer(breakpoint.number));
    return json_pack("{sb so*}", "verified", true, "line",
                     kind == ON_DATA ? NULL : json_integer(breakpoint.line - adapter->line_shift));
}

static bool is_the_program(const Adapter *adapter, const char *path)
{
    char *real = realpath(path, NULL);
    bool is_same = real && strcmp(real, adapter->path) == 0;
    free(real);
    return is_same;
}

static const char *source_path(const json_t *arguments)
{
    return member_text(json_object_get(arguments, "source"), "path");
}

static json_t *replace_breakpoints(Adapter *adapter, const json_t *arguments, BreakpointKind kind)
{
    bool can_set = adapter->repl.debugger &&
                   (kind != AT_LINES || is_the_program(adapter, source_path(arguments)));
    for (json_t *old = adapter->breakpoints[kind]; can_set && json_array_size(old) > 0;) {
        pleat_debug_delete(adapter->repl.debugger,
                           (unsigned)json_integer_value(json_array_get(old, 0)));
        json_array_remove(old, 0);
    }
    const json_t *wanted = json_object_get(arguments, "breakpoints");
    json_t *made = json_array();
    for (size_t i = 0; i < json_array_size(wanted); i++)
        json_array_append_new(made, can_set
                                        ? set_and_describe(adapter, json_array_get(wanted, i), kind)
                                        : unverified("this is not in a program that is running"));
    return json_pack("{so}", "breakpoints", made);
}

/* An editor may ask before it launches. The answer then comes from a look at the file, and the
 * request is kept for the launch. */
json_t *set_breakpoints(Adapter *adapter, const json_t *arguments, int variant)
{
    if (adapter->repl.debugger)
        return replace_breakpoints(adapter, arguments, variant);
    json_array_append_new(adapter->early,
                          json_pack("{si sO*}", "kind", variant, "arguments", arguments));
    if (variant == AT_LINES)
        open_program(adapter, source_path(arguments), NULL);
    json_t *body = replace_breakpoints(adapter, arguments, variant);
    close_program(adapter);
    return body;
}

json_t *describe_data_breakpoint(Adapter *adapter, const json_t *arguments, int variant)
{
    (void)variant;
    char *expression = expression_for(adapter, arguments);
    json_t *body = expression ? json_pack("{ss ss s[s]}", "dataId", expression, "description",
                                          expression, "accessTypes", "write")
                              : NULL;
    free(expression);
    return body;
}
