/* `pleat dap`: frames, and the values in them. */
#include "cli/dap/dap.h"

/* The most frames or variables in one response. An editor gets the rest by paging. */
enum { LONGEST_PAGE = 100000 };

/* Only the innermost MOST_EXPANDED frames are followed by the source lines that their ops come
 * from. Each of those has the id of its frame, plus a multiple of ID_STRIDE. */
enum { MOST_EXPANDED = 64, ID_STRIDE = 1 << 24 };

typedef struct PageBounds {
    size_t first, end;
} PageBounds;

static PageBounds page_of(const json_t *arguments, const char *first_key, const char *count_key,
                          size_t total)
{
    size_t first = (size_t)member_number(arguments, first_key);
    size_t count = (size_t)member_number(arguments, count_key);
    first = first < total ? first : total;
    count = count > 0 && count < LONGEST_PAGE ? count : LONGEST_PAGE;
    return (PageBounds){first, count < total - first ? first + count : total};
}

static bool select_frame(Adapter *adapter, size_t number, pleat_frame *frame)
{
    if (!is_granted(adapter, pleat_debug_select(adapter->repl.debugger, number, frame)))
        return false;
    adapter->repl.frame = number;
    return true;
}

/* The one with the object's `frameId`, or else the innermost. */
static bool select_frame_of(Adapter *adapter, const json_t *object)
{
    json_int_t id = member_number(object, "frameId") % ID_STRIDE;
    return select_frame(adapter, id > 0 ? (size_t)id - 1 : 0, &(pleat_frame){0});
}

json_t *list_threads(Adapter *adapter, const json_t *arguments)
{
    (void)adapter;
    (void)arguments;
    return json_pack("{s[{si ss}]}", "threads", "id", THREAD, "name", "program");
}

static bool wants(const json_t *arguments, const char *detail)
{
    return member_is_true(json_object_get(arguments, "format"), detail);
}

/* A value is always shown with its type. */
static void print_parameters(FILE *stream, Adapter *adapter, const json_t *arguments)
{
    bool has_value = wants(arguments, "parameterValues") || wants(arguments, "parameterTypes");
    bool has_name = wants(arguments, "parameterNames") || !has_value;
    pleat_variables parameters;
    is_granted(adapter,
               pleat_debug_variables(adapter->repl.debugger, PLEAT_PARAMETERS, &parameters));
    fputc('(', stream);
    for (size_t i = 0; i < parameters.count; i++)
        fprintf(stream, "%s%s%s%s", i > 0 ? ", " : "", has_name ? parameters.items[i].name : "",
                has_name && has_value ? " = " : "", has_value ? parameters.items[i].value : "");
    fputc(')', stream);
}

/* Of the selected frame. */
static json_t *describe_frame(Adapter *adapter, const json_t *arguments, const pleat_frame *frame)
{
    Capture name;
    FILE *stream = start_capture(&name);
    fputs(frame->function, stream);
    if (wants(arguments, "parameters"))
        print_parameters(stream, adapter, arguments);
    if (*frame->iteration)
        fprintf(stream, ", in %s", frame->iteration);
    if (wants(arguments, "line"))
        fprintf(stream, " line %u", frame->line);
    return json_pack("{sI so si si so}", "id", (json_int_t)adapter->repl.frame + 1, "name",
                     take_text(end_capture(&name)), "line", (int)frame->line - adapter->line_shift,
                     "column", column_for_editor(adapter, frame), "source",
                     definitions_named(adapter->command_line, frame->file)
                         ? describe_other_source(adapter, frame->file)
                         : describe_source(adapter));
}

static void add_source_frames(Adapter *adapter, json_t *frames, const pleat_frame *frame)
{
    json_int_t id = (json_int_t)adapter->repl.frame + 1;
    for (const pleat_location *site = frame->location; site; site = site->caller) {
        id += ID_STRIDE;
        const char *name = *site->function ? site->function : basename(site->file);
        json_array_append_new(frames,
                              json_pack("{sI so sI si so}", "id", id, "name", json_text(name),
                                        "line", (json_int_t)site->line - adapter->line_shift,
                                        "column", 1 - adapter->column_shift, "source",
                                        describe_other_source(adapter, site->file)));
    }
}

json_t *list_frames(Adapter *adapter, const json_t *arguments)
{
    size_t depth = pleat_debug_frame_count(adapter->repl.debugger);
    json_t *innermost = json_array();
    pleat_frame frame;
    size_t expanded = 0;
    for (; expanded < depth && expanded < MOST_EXPANDED && select_frame(adapter, expanded, &frame);
         expanded++) {
        json_array_append_new(innermost, describe_frame(adapter, arguments, &frame));
        add_source_frames(adapter, innermost, &frame);
    }
    size_t extra = json_array_size(innermost) - expanded;
    size_t total = depth + extra;
    PageBounds page = page_of(arguments, "startFrame", "levels", total);
    json_t *frames = json_array();
    for (size_t i = page.first; i < page.end; i++)
        if (i < json_array_size(innermost))
            json_array_append(frames, json_array_get(innermost, i));
        else if (select_frame(adapter, i - extra, &frame))
            json_array_append_new(frames, describe_frame(adapter, arguments, &frame));
    json_decref(innermost);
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
    if (!reference)
        return decline(adapter, "there are no such variables at this stop");
    return select_frame_of(adapter, reference) ? reference : NULL;
}

static json_t *describe_scope(Adapter *adapter, const char *name, pleat_variable_group group)
{
    return json_pack("{ss sI sb}", "name", name, "variablesReference",
                     new_reference(adapter, group, ""), "expensive", false);
}

json_t *list_scopes(Adapter *adapter, const json_t *arguments)
{
    if (!select_frame_of(adapter, arguments))
        return NULL;
    json_t *locals = describe_scope(adapter, "Locals", PLEAT_LOCALS);
    return json_pack("{s[oo]}", "scopes", locals,
                     describe_scope(adapter, "Operands", PLEAT_OPERANDS));
}

/* `key` is the name of the member that holds the value. */
static json_t *describe_variable(Adapter *adapter, const char *key, const pleat_variable *variable)
{
    json_int_t reference = variable->row_count > 0 ? new_reference(adapter, 0, variable->name) : 0;
    json_t *value = take_text(
        text_of("%s%s%s", variable->value, *variable->remark ? "  // " : "", variable->remark));
    return json_pack(
        "{so sI sI}", key, value, "variablesReference", reference, "indexedVariables",
        (json_int_t)(variable->row_count < INT32_MAX ? variable->row_count : INT32_MAX));
}

static unsigned format_flags(const json_t *arguments)
{
    return wants(arguments, "hex") ? PLEAT_SHOW_HEX : 0;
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

static void add_group(Adapter *adapter, json_t *list, pleat_variable_group group,
                      const json_t *arguments)
{
    unsigned flags = format_flags(arguments);
    pleat_variables variables;
    is_granted(adapter, pleat_debug_variables(adapter->repl.debugger, group, &variables));
    PageBounds page = page_of(arguments, "start", "count", variables.count);
    for (size_t i = page.first; i < page.end; i++) {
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
    PageBounds page = page_of(arguments, "start", "count", variable.row_count);
    for (size_t i = page.first; i < page.end; i++) {
        char *expression = text_of("%s[%zu]", whole, i);
        add_variable(list, show(adapter, "value", expression, format_flags(arguments)),
                     expression + strlen(whole), expression);
        free(expression);
    }
}

json_t *list_variables(Adapter *adapter, const json_t *arguments)
{
    const json_t *reference = follow_reference(adapter, arguments);
    if (!reference)
        return NULL;
    const char *whole = member_text(reference, "expression");
    json_t *list = json_array();
    const char *filter = member_text(arguments, "filter");
    if (!*whole && strcmp(filter, "indexed") != 0)
        add_group(adapter, list, (int)member_number(reference, "group"), arguments);
    else if (*whole && strcmp(filter, "named") != 0)
        add_rows(adapter, list, whole, arguments);
    return json_pack("{so}", "variables", list);
}

char *expression_for(Adapter *adapter, const json_t *arguments)
{
    const json_t *parent = NULL;
    bool is_found = member_number(arguments, "variablesReference")
                        ? (parent = follow_reference(adapter, arguments)) != NULL
                        : select_frame_of(adapter, arguments);
    if (!is_found)
        return NULL;
    return text_of("%s%s", member_text(parent, "expression"), member_text(arguments, "name"));
}

json_t *set_variable(Adapter *adapter, const json_t *arguments)
{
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
    Capture capture;
    adapter->repl.out = start_capture(&capture);
    repl_perform(&adapter->repl, line);
    adapter->repl.out = NULL;
    char *text = end_capture(&capture);
    json_t *body = json_pack("{so si}", "result", json_text(trim(text)), "variablesReference", 0);
    free(text);
    return body;
}

/* The console takes every command of `pleat repl`. Under the mouse, an editor may leave out `%`. */
json_t *evaluate_for_editor(Adapter *adapter, const json_t *arguments)
{
    const char *text = member_text(arguments, "expression");
    const char *context = member_text(arguments, "context");
    if (!select_frame_of(adapter, arguments))
        return NULL;
    if (!is_expression(text) && (strcmp(context, "repl") == 0 || !*context))
        return perform_in_console(adapter, text);
    bool is_whole =
        *text == '%' || (*text == 'd' && pleat_debug_print(adapter->repl.debugger, text, 0,
                                                           &(pleat_variable){0}) == PLEAT_OK);
    char *expression = text_of("%s%s", is_whole ? "" : "%", text);
    json_t *body = show(adapter, "result", expression, format_flags(arguments));
    free(expression);
    return body;
}
