/* A run that prints each op as it comes to it, and each value as it is made. */
#include "interp/debugger/drive.h"
#include "interp/debugger/values.h"

static void put_indent(Text *text, const Debugger *debugger, int margin)
{
    enum { DEEPEST_INDENT = 32 };
    int levels = (int)smaller((int64_t)debugger->machine.depth - 1, DEEPEST_INDENT);
    put_format(text, "%*s", margin + 2 * levels, "");
}

static void put_variable(Text *text, const pleat_variable *variable)
{
    put_format(text, "%s = ", variable->name);
    put(text, variable->value);
}

static void put_next_op(Text *text, Debugger *debugger)
{
    enum { MARGIN = 6 };
    pleat_variables produced = describe_group(debugger, PLEAT_PRODUCED);
    for (size_t i = 0; i < produced.count; i++) {
        put_indent(text, debugger, MARGIN + 2);
        put_variable(text, &produced.items[i]);
        put(text, produced.items[i].remark[0] != '\0' ? "  // " : "");
        put(text, produced.items[i].remark);
        put_char(text, '\n');
    }
    put_format(text, "%*u  ", MARGIN - 2, line_of(debugger->context, next_op(debugger)->position));
    put_indent(text, debugger, 0);
    put(text, op_name(next_op(debugger)));
    pleat_variables operands = describe_group(debugger, PLEAT_OPERANDS);
    for (size_t i = 0; i < operands.count; i++) {
        put(text, i == 0 ? " with " : ", ");
        put_variable(text, &operands.items[i]);
    }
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
