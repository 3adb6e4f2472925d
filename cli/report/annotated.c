/* The source as it was written, with what is known in a comment at the end of each line. */
#include "cli/report/analyze.h"

/* Comments start in this column, where the line leaves room. */
enum { COMMENT_COLUMN = 60 };
/* A longer line is taken to hold weights, and is abridged. */
enum { LONGEST_LINE = 16 << 10 };

typedef struct Annotator {
    const Report *report;
    /* What has not been written yet. */
    const char *rest, *end;
    /* Whether the last line written has a comment and no ending yet, and whether it is dead. */
    bool has_comment, is_dead;
} Annotator;

static size_t copy_line(Annotator *annotator)
{
    const char *line = annotator->rest;
    size_t length = take_line(&annotator->rest, annotator->end);
    Writer *out = annotator->report->out;
    if (length <= LONGEST_LINE) {
        write_escaped_bytes(out, FOR_TERMINAL, line, length);
        return length;
    }
    for (const char *end = line + length; line < end;) {
        const char *name = memchr(line + 1, '%', (size_t)(end - line - 1));
        write_run(out, FOR_TERMINAL, line, name ? name : end);
        line = name ? name : end;
    }
    return length;
}

static void copy_lines_before(Annotator *annotator, const char *line)
{
    Writer *out = annotator->report->out;
    if (annotator->has_comment) {
        write_colour(annotator->report, "0");
        write_text(out, "\n");
    }
    while (annotator->rest < line) {
        copy_line(annotator);
        write_text(out, "\n");
    }
}

/* Starts a note on a line. False if the line is not shown, or already noted as dead. */
static bool start_note(Annotator *annotator, pleat_place place, bool is_dead)
{
    static const char spaces[COMMENT_COLUMN] = {[0 ... COMMENT_COLUMN - 1] = ' '};
    const Report *report = annotator->report;
    if (!is_in_source(report, place))
        return false;
    if (place.source_line < annotator->rest) {
        if (!annotator->is_dead)
            write_text(report->out, "; ");
        return !annotator->is_dead;
    }
    copy_lines_before(annotator, place.source_line);
    write_colour(report, is_dead ? "2" : "0");
    size_t length = copy_line(annotator);
    write_bytes(report->out, spaces, length + 2 < COMMENT_COLUMN ? COMMENT_COLUMN - length : 2);
    if (!is_dead)
        write_colour(report, "36");
    write_text(report->out, "// ");
    annotator->has_comment = true;
    annotator->is_dead = is_dead;
    return true;
}

static bool starts_line(pleat_place place)
{
    return place.line > 0 && strspn(place.source_line, " \t") + 1 == place.column;
}

/* With the names of its results. */
static pleat_place start_of(const Report *report, const pleat_op *op)
{
    const pleat_value *result = pleat_op_result(op, 0);
    return result ? pleat_value_place(report->module, result) : pleat_op_place(report->module, op);
}

static void annotate_access(Annotator *annotator, const pleat_op *op)
{
    const Report *report = annotator->report;
    pleat_access access;
    if (pleat_op_access(report->analysis, op, &access) &&
        start_note(annotator, pleat_op_place(report->module, op), false))
        write_access(report->out, FOR_TERMINAL, &access);
}

static void annotate_op(void *data, const pleat_op *op)
{
    Annotator *annotator = data;
    const Report *report = annotator->report;
    bool is_reachable = pleat_op_is_reachable(report->analysis, op);
    if (is_reachable)
        annotate_access(annotator, op);
    if ((is_reachable && !pleat_op_may_fail(report->analysis, op)) || is_implicit(report, op))
        return;
    bool kills_line = !is_reachable && starts_line(start_of(report, op));
    if (!start_note(annotator, pleat_op_place(report->module, op), kills_line))
        return;
    if (!kills_line) {
        write_escaped(report->out, FOR_TERMINAL, pleat_op_name(op));
        write_text(report->out, " ");
    }
    write_text(report->out, is_reachable ? "can fail" : "unreachable");
}

static void annotate_block(void *data, const pleat_block *block)
{
    Annotator *annotator = data;
    const Report *report = annotator->report;
    if (pleat_block_is_reachable(report->analysis, block))
        return;
    pleat_place place = pleat_block_place(report->module, block);
    if (*label_of(report, block) && starts_line(place) && start_note(annotator, place, true))
        write_text(report->out, "unreachable");
}

static void annotate_value(void *data, const pleat_value *value)
{
    Annotator *annotator = data;
    const Report *report = annotator->report;
    if (is_self_evident(report, value))
        return;
    const char *facts = facts_of(report, value);
    const pleat_op *op = pleat_value_op(value);
    if (!*facts || (op && !pleat_op_is_reachable(report->analysis, op)))
        return;
    const char *name = name_of(report, value);
    if (!*name || !start_note(annotator, pleat_value_place(report->module, value), false))
        return;
    write_text(report->out, name);
    write_text(report->out, " ");
    write_escaped(report->out, FOR_TERMINAL, facts);
}

void write_annotated(const Report *report)
{
    pleat_source source = pleat_module_source(report->module);
    Annotator annotator = {report, source.text, source.text + source.length};
    visit_module(report, (ModuleVisitor){annotate_op, annotate_block, annotate_value, &annotator});
    copy_lines_before(&annotator, annotator.end);
}
