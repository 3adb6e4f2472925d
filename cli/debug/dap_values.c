/* `pleat dap`: frames, and the values in them. */
#include <stdlib.h>
#include <string.h>

#include "cli/debug/dap.h"

/* What is sent when the editor does not ask for a page. */
enum { MOST_FRAMES = 1000, MOST_ROWS = 1000 };

typedef struct Page {
    size_t first, end;
} Page;

static Page page_of(const json_t *arguments, const char *first_key, const char *count_key,
                    size_t usual, size_t total)
{
    size_t first = (size_t)member_number(arguments, first_key);
    size_t count = (size_t)member_number(arguments, count_key);
    first = first < total ? first : total;
    count = count > 0 ? count : usual;
    return (Page){first, count < total - first ? first + count : total};
}

/* With 0 for an id, the innermost. */
static bool select_by_id(Adapter *adapter, json_int_t id, pleat_frame *frame)
{
    size_t number = id > 0 ? (size_t)id - 1 : 0;
    if (!is_granted(adapter, pleat_debug_select(adapter->repl.debugger, number, frame)))
        return false;
    adapter->repl.frame = number;
    return true;
}

json_t *list_threads(Adapter *adapter, const json_t *arguments, int variant)
{
    (void)adapter;
    (void)arguments;
    (void)variant;
    return json_pack("{s[{si ss}]}", "threads", "id", THREAD, "name", "program");
}

static json_t *describe_frame(const Adapter *adapter, size_t number, const pleat_frame *frame)
{
    return json_pack("{sI so si si s{so so}}", "id", (json_int_t)number + 1, "name",
                     json_text(frame->function), "line", (int)frame->line - adapter->line_shift,
                     "column", (int)frame->column - adapter->column_shift, "source", "name",
                     json_text(basename(frame->file)), "path", json_text(frame->file));
}

json_t *list_frames(Adapter *adapter, const json_t *arguments, int variant)
{
    (void)variant;
    size_t total = pleat_debug_frame_count(adapter->repl.debugger);
    Page page = page_of(arguments, "startFrame", "levels", MOST_FRAMES, total);
    json_t *frames = json_array();
    pleat_frame frame;
    for (size_t i = page.first; i < page.end && select_by_id(adapter, (json_int_t)i + 1, &frame);
         i++)
        json_array_append_new(frames, describe_frame(adapter, i, &frame));
    return json_pack("{so sI}", "stackFrames", frames, "totalFrames", (json_int_t)total);
}

/* A reference is to the rows of an expression or, if that is empty, to a group. */
static json_int_t new_reference(Adapter *adapter, pleat_variable_group group,
                                const char *expression)
{
    json_array_append_new(adapter->references,
                          json_pack("{sI si ss}", "frameId", (json_int_t)adapter->repl.frame + 1,
                                    "group", (int)group, "expression", expression));
    return (json_int_t)json_array_size(adapter->references);
}

/* Selects its frame. NULL if it is stale. */
static const json_t *follow_reference(Adapter *adapter, const json_t *arguments)
{
    size_t index = (size_t)member_number(arguments, "variablesReference") - 1;
    const json_t *reference = json_array_get(adapter->references, index);
    pleat_frame frame;
    if (!reference)
        return decline(adapter, "there are no such variables at this stop");
    return select_by_id(adapter, member_number(reference, "frameId"), &frame) ? reference : NULL;
}

static json_t *describe_scope(Adapter *adapter, const char *name, pleat_variable_group group)
{
    return json_pack("{ss sI sb}", "name", name, "variablesReference",
                     new_reference(adapter, group, ""), "expensive", false);
}

json_t *list_scopes(Adapter *adapter, const json_t *arguments, int variant)
{
    (void)variant;
    pleat_frame frame;
    if (!select_by_id(adapter, member_number(arguments, "frameId"), &frame))
        return NULL;
    json_t *locals = describe_scope(adapter, "Locals", PLEAT_LOCALS);
    return json_pack("{s[oo]}", "scopes", locals,
                     describe_scope(adapter, "Operands", PLEAT_OPERANDS));
}

/* `key` is what the protocol calls the value here. */
static json_t *describe_variable(Adapter *adapter, const char *key, const pleat_variable *variable)
{
    json_int_t reference = variable->row_count > 0 ? new_reference(adapter, 0, variable->name) : 0;
    json_t *value =
        json_sprintf("%s%s%s", variable->value, *variable->remark ? "  // " : "", variable->remark);
    return json_pack("{so sI sI}", key, value ? value : json_text(variable->value),
                     "variablesReference", reference, "indexedVariables",
                     (json_int_t)variable->row_count);
}

static unsigned format_flags(const json_t *arguments)
{
    return json_is_true(json_object_get(json_object_get(arguments, "format"), "hex"))
               ? PLEAT_SHOW_HEX
               : 0;
}

static json_t *show(Adapter *adapter, const char *key, const char *expression, unsigned flags)
{
    pleat_variable variable;
    if (!is_granted(adapter,
                    pleat_debug_print(adapter->repl.debugger, expression, flags, &variable)))
        return NULL;
    return describe_variable(adapter, key, &variable);
}

static void add_variable(json_t *list, json_t *variable, const char *name, const char *expression)
{
    json_object_set_new(variable, "name", json_string(name));
    json_object_set_new(variable, "evaluateName", json_string(expression));
    json_array_append_new(list, variable);
}

static void add_group(Adapter *adapter, json_t *list, pleat_variable_group group, unsigned flags)
{
    pleat_variables variables;
    is_granted(adapter, pleat_debug_variables(adapter->repl.debugger, group, &variables));
    for (size_t i = 0; i < variables.count; i++) {
        pleat_variable variable = variables.items[i];
        if (flags)
            pleat_debug_print(adapter->repl.debugger, variable.name, flags, &variable);
        add_variable(list, describe_variable(adapter, "value", &variable), variable.name,
                     variable.name);
    }
}

static void add_rows(Adapter *adapter, json_t *list, const char *whole, const json_t *arguments)
{
    pleat_variable variable;
    if (!is_granted(adapter, pleat_debug_print(adapter->repl.debugger, whole, 0, &variable)))
        return;
    Page page = page_of(arguments, "start", "count", MOST_ROWS, variable.row_count);
    for (size_t i = page.first; i < page.end; i++) {
        char *expression;
        if (asprintf(&expression, "%s[%zu]", whole, i) < 0)
            return;
        add_variable(list, show(adapter, "value", expression, format_flags(arguments)),
                     expression + strlen(whole), expression);
        free(expression);
    }
}

json_t *list_variables(Adapter *adapter, const json_t *arguments, int variant)
{
    (void)variant;
    const json_t *reference = follow_reference(adapter, arguments);
    if (!reference)
        return NULL;
    const char *whole = member_text(reference, "expression");
    json_t *list = json_array();
    if (!*whole)
        add_group(adapter, list, (int)member_number(reference, "group"), format_flags(arguments));
    else if (strcmp(member_text(arguments, "filter"), "named") != 0)
        add_rows(adapter, list, whole, arguments);
    return json_pack("{so}", "variables", list);
}

char *expression_for(Adapter *adapter, const json_t *arguments)
{
    bool has_parent = member_number(arguments, "variablesReference") != 0;
    const json_t *reference = has_parent ? follow_reference(adapter, arguments) : NULL;
    char *expression;
    if ((has_parent && !reference) ||
        asprintf(&expression, "%s%s", member_text(reference, "expression"),
                 member_text(arguments, "name")) < 0)
        return NULL;
    return expression;
}

json_t *set_variable(Adapter *adapter, const json_t *arguments, int variant)
{
    (void)variant;
    char *expression = expression_for(adapter, arguments);
    bool is_set =
        expression && is_granted(adapter, pleat_debug_set(adapter->repl.debugger, expression,
                                                          member_text(arguments, "value")));
    json_t *body = is_set ? show(adapter, "value", expression, format_flags(arguments)) : NULL;
    free(expression);
    return body;
}

static json_t *perform_in_console(Adapter *adapter, const char *line)
{
    char *text = NULL;
    size_t length;
    adapter->repl.out = open_memstream(&text, &length);
    if (!adapter->repl.out)
        return decline(adapter, "out of memory");
    repl_perform(&adapter->repl, line);
    fclose(adapter->repl.out);
    adapter->repl.out = NULL;
    json_t *body = json_pack("{so si}", "result", json_text(trim(text)), "variablesReference", 0);
    free(text);
    return body;
}

/* The console takes every command of `pleat repl`. Under the mouse, an editor may leave out `%`. */
json_t *evaluate_for_editor(Adapter *adapter, const json_t *arguments, int variant)
{
    (void)variant;
    const char *text = member_text(arguments, "expression");
    const char *context = member_text(arguments, "context");
    pleat_frame frame;
    if (!select_by_id(adapter, member_number(arguments, "frameId"), &frame))
        return NULL;
    if (!is_expression(text) && (strcmp(context, "repl") == 0 || !*context))
        return perform_in_console(adapter, text);
    json_t *expression = json_sprintf("%s%s", *text == '%' ? "" : "%", text);
    json_t *body =
        expression ? show(adapter, "result", json_string_value(expression), format_flags(arguments))
                   : NULL;
    json_decref(expression);
    return body;
}
