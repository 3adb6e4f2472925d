#include "cli/report/analyze.h"

#include <unistd.h>

static void visit_op(const ModuleVisitor *visitor, const pleat_op *op);

static void visit_block(const ModuleVisitor *visitor, const pleat_block *block)
{
    if (visitor->block)
        visitor->block(visitor->data, block);
    for (size_t i = 0; visitor->value && i < pleat_block_argument_count(block); i++)
        visitor->value(visitor->data, pleat_block_argument(block, i));
    for (const pleat_op *op = pleat_block_first_op(block); op; op = pleat_op_next(op))
        visit_op(visitor, op);
}

static void visit_op(const ModuleVisitor *visitor, const pleat_op *op)
{
    if (visitor->op)
        visitor->op(visitor->data, op);
    for (size_t i = 0; visitor->value && i < pleat_op_result_count(op); i++)
        visitor->value(visitor->data, pleat_op_result(op, i));
    for (size_t i = 0; i < pleat_op_region_count(op); i++)
        for (const pleat_block *block = pleat_region_first_block(pleat_op_region(op, i)); block;
             block = pleat_block_next(block))
            visit_block(visitor, block);
}

void visit_module(const Report *report, ModuleVisitor visitor)
{
    visit_op(&visitor, pleat_module_op(report->module));
}

const char *function_name(const Report *report, const pleat_block *block)
{
    const pleat_op *function = pleat_op_function(pleat_block_parent(block));
    return function ? pleat_op_symbol(report->module, function) : NULL;
}

bool is_self_evident(const Report *report, const pleat_value *value)
{
    const pleat_op *op = pleat_value_op(value);
    return op && pleat_op_is_constant(op) && pleat_value_is_reachable(report->analysis, value);
}

bool is_in_source(const Report *report, pleat_place place)
{
    pleat_source source = pleat_module_source(report->module);
    return place.line > 0 && (uintptr_t)place.source_line - (uintptr_t)source.text <= source.length;
}

bool is_implicit(const Report *report, const pleat_op *op)
{
    const pleat_op *parent = pleat_op_parent(op);
    if (!parent)
        return true;
    pleat_place own = pleat_op_place(report->module, op);
    pleat_place outer = pleat_op_place(report->module, parent);
    return own.line == 0 ||
           (pleat_op_parent(parent) && own.line == outer.line && own.column == outer.column);
}

bool is_varying(const Report *report, const pleat_value *value)
{
    return pleat_value_is_reachable(report->analysis, value) &&
           !pleat_value_is_constant(report->analysis, value);
}

size_t take_line(const char **text, const char *end)
{
    const char *start = *text;
    const char *newline = memchr(start, '\n', (size_t)(end - start));
    size_t length = (size_t)((newline ? newline : end) - start);
    *text = newline ? newline + 1 : end;
    return length - (length > 0 && start[length - 1] == '\r');
}

void write_run(Writer *out, Escape escape, const char *start, const char *end)
{
    enum { LONGEST_RUN = 1000 };
    size_t length = (size_t)(end - start);
    size_t kept = length > LONGEST_RUN ? LONGEST_RUN / 4 : length;
    write_escaped_bytes(out, escape, start, kept);
    if (kept == length)
        return;
    write_format(out, escape == FOR_HTML ? "<i> [%zu bytes] </i>" : " [%zu bytes] ",
                 length - 2 * kept);
    write_escaped_bytes(out, escape, end - kept, kept);
}

void write_colour(const Report *report, const char *code)
{
    if (report->has_colour)
        write_format(report->out, "\033[%sm", code);
}

static pleat_status write_report(const Request *request, const Report *report)
{
    if (request->why)
        return write_causes(report, request->why);
    if (request->prints_html)
        return write_page(report);
    if (request->prints_json)
        write_facts_as_json(report);
    else
        write_annotated(report);
    return PLEAT_OK;
}

pleat_status print_analysis(const Request *request, Report report, pleat_sink output)
{
    Writer writer;
    report.out = &writer;
    pleat_clear_diagnostics(pleat_context_of(report.module));
    writer_start(&writer, output);
    pleat_status status = write_report(request, &report);
    writer_flush(&writer);
    /* A query that runs out of memory gives an empty answer, and leaves a diagnostic. */
    size_t failure_count;
    pleat_diagnostics(pleat_context_of(report.module), &failure_count);
    return failure_count > 0 ? PLEAT_LIMIT : status;
}

pleat_status analyze(const Request *request, pleat_module *module, pleat_sink output)
{
    Report report = {module, .has_colour = !request->output_path && wants_colour(STDOUT_FILENO)};
    pleat_status status = pleat_analyze(module, call_if_given(&request->call), &report.analysis);
    if (status != PLEAT_OK)
        return status;
    status = print_analysis(request, report, output);
    size_t failure_count;
    pleat_diagnostics(pleat_context_of(module), &failure_count);
    if (status == PLEAT_USAGE)
        complain("there is no value %s", request->why);
    else if (status == PLEAT_LIMIT && failure_count == 0)
        complain("out of memory");
    return status == PLEAT_OK && request->requires_in_bounds ? require_in_bounds(&report) : status;
}
