/* A run that prints each op as it comes to it, and each value as it is made. */
#include "interp/debugger/drive.h"
#include "interp/debugger/values.h"

enum { MARGIN = 6 };

static int indentation(const Debugger *debugger)
{
    enum { DEEPEST_INDENT = 32 };
    size_t depth = debugger->machine.depth + expansion_depth(next_op(debugger));
    return 2 * (int)smaller((int64_t)depth - 1, DEEPEST_INDENT);
}

/* Each line after the first starts in the column that the first does. */
static void put_aligned(Text *text, const char *lines, int column)
{
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        put_format(text, "%.*s\n%*s", (int)(end - lines), lines, column, "");
    put(text, lines);
}

/* An elided value takes one line, and names its op, so that a search for `NaN` finds them both. */
static void put_produced(Text *text, Debugger *debugger, const Value *value,
                         const pleat_variable *variable)
{
    int column = MARGIN + 2 + indentation(debugger);
    Fact fact = read_value(debugger, top_frame(&debugger->machine), value);
    bool is_long = needs_summary(debugger->context, as_far_as_known(debugger->context, fact), 0);
    put_format(text, "%*s%s = ", column, "", variable->name);
    put_aligned(text, is_long ? variable->value : variable->aligned,
                column + (int)(strlen(variable->name) + strlen(" = ")));
    put(text, variable->remark[0] != '\0' ? "  // " : "");
    if (is_long && value_definition(value))
        put_format(text, "%s gives ", op_name(result_op(value)));
    put(text, variable->remark);
    put_char(text, '\n');
}

/* An elided operand was summed up when it was made, and is only named here. */
static void put_operand(Text *text, Debugger *debugger, const Value *value)
{
    Context *context = debugger->context;
    Fact fact =
        as_far_as_known(context, read_value(debugger, top_frame(&debugger->machine), value));
    const char *shown = is_elided(fact, 0) ? fact_text(context, value->type, fact)
                                           : shown_text(debugger, value->type, fact, 0);
    put_format(text, "%s = %s", source_name(&debugger->replies, value), shown);
}

static void put_next_op(Text *text, Debugger *debugger)
{
    const Op *op = next_op(debugger);
    Values values = produced_values(debugger, top_frame(&debugger->machine));
    pleat_variables produced = describe_group(debugger, PLEAT_PRODUCED);
    for (size_t i = 0; i < produced.count; i++)
        put_produced(text, debugger, values.items[i], &produced.items[i]);
    put_format(text, "%*u  %*s%s", MARGIN - 2, line_of(debugger->context, op->position),
               indentation(debugger), "", op_name(op));
    for (size_t i = 0; i < op->operand_count; i++) {
        put(text, i == 0 ? " with " : ", ");
        put_operand(text, debugger, op->operands[i]);
    }
    const pleat_location *location = api_location(&debugger->replies, op);
    if (location)
        put_format(text, "  // %s:%u", location->file, location->line);
    put_char(text, '\n');
}

/* The trace and the program share one text, so they stay in order. */
static void trace_all(void *data)
{
    Debugger *debugger = data;
    if (debugger->now.has_unknowns)
        refuse_stop_on(debugger->context, debugger->stop_on);
    while (!debugger->now.is_finished) {
        Temporaries mark = temporaries_mark(debugger->context);
        ArenaMark replies = arena_mark(&debugger->replies);
        put_next_op(&debugger->output, debugger);
        arena_rewind(&debugger->replies, replies);
        temporaries_drop(debugger->context, mark);
        drive(debugger, (RunOptions){debugger->now.step + 1, JOIN, .stop_on = debugger->stop_on});
    }
    Fact *results = SCRATCH(debugger->context, Fact, debugger->entry->result_count);
    for (uint32_t i = 0; i < debugger->entry->result_count; i++)
        results[i] = as_far_as_known(debugger->context, *entry_result(debugger, i));
    deliver_results(&debugger->output, debugger->entry, results, NULL);
}

pleat_status pleat_trace(pleat_module *module, const pleat_call *call, pleat_sink sink)
{
    Debugger *debugger;
    pleat_status status = open_debugger(module, call ? call : &(pleat_call){0},
                                        &(pleat_debug_options){sink}, false, &debugger);
    if (status != PLEAT_OK)
        return status;
    status = debugger_attempt(debugger, trace_all, debugger);
    if (status != PLEAT_OK && status != PLEAT_USAGE)
        explain_failure(module->owner, &debugger->machine);
    pleat_debug_close(debugger);
    return status;
}
