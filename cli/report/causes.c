/* `pleat analyze --why`: why a value is not a constant, with the source line of each cause. */
#include "cli/report/analyze.h"

enum { MOST_VALUES = 10, MOST_CAUSES = 20, MOST_LINKS = 8, WIDEST_LINE = 160 };

typedef struct WhyQuery {
    const Report *report;
    /* Empty for any function. */
    const char *function;
    size_t function_length;
    const char *name;
    size_t value_count, cause_count;
    pleat_status status;
} WhyQuery;

static void write_place(const Report *report, pleat_place place)
{
    write_colour(report, "1");
    write_escaped(report->out, FOR_TERMINAL, place.file);
    write_format(report->out, ":%u:%u: ", place.line, place.column);
    write_colour(report, "0");
}

static void write_source_line(const Report *report, pleat_place place)
{
    if (place.line == 0)
        return;
    size_t start = place.column > WIDEST_LINE ? place.column - 1 : strspn(place.source_line, " \t");
    size_t length = place.source_line_length - start;
    write_colour(report, "2");
    write_format(report->out, "%9u | ", place.line);
    write_colour(report, "0");
    write_escaped_bytes(report->out, FOR_TERMINAL, place.source_line + start,
                        length < WIDEST_LINE ? length : WIDEST_LINE);
    write_text(report->out, length > WIDEST_LINE ? "...\n" : "\n");
}

/* The last link is the value that was asked about, so it is left out. */
static void write_chain(const Report *report, const pleat_link *link)
{
    size_t count = 0;
    for (; link && link->next && count < MOST_LINKS; link = link->next) {
        write_text(report->out, count++ == 0 ? "    by way of " : ", ");
        write_text(report->out, name_of(report, link->value));
        write_format(report->out, " (line %u)",
                     pleat_value_place(report->module, link->value).line);
    }
    if (count > 0)
        write_text(report->out, link && link->next ? ", ...\n" : "\n");
}

static void write_cause(const pleat_cause *cause, void *data)
{
    WhyQuery *query = data;
    const Report *report = query->report;
    if (++query->cause_count > MOST_CAUSES)
        return;
    pleat_place place = cause->value ? pleat_value_place(report->module, cause->value)
                                     : pleat_op_place(report->module, cause->op);
    write_text(report->out, "  ");
    write_place(report, place);
    write_escaped(report->out, FOR_TERMINAL,
                  cause->value ? name_of(report, cause->value) : pleat_op_name(cause->op));
    write_format(report->out, " %s\n", cause->reason);
    write_source_line(report, place);
    write_chain(report, cause->chain);
}

static void write_heading(const Report *report, const pleat_value *value)
{
    const char *facts = facts_of(report, value);
    bool has_causes = is_varying(report, value);
    write_place(report, pleat_value_place(report->module, value));
    write_text(report->out, name_of(report, value));
    write_text(report->out, has_causes ? " is not a constant" : " ");
    write_text(report->out, has_causes && *facts ? " (" : "");
    write_escaped(report->out, FOR_TERMINAL, facts);
    write_text(report->out, has_causes && *facts ? ")" : "");
    write_text(report->out, has_causes ? ", because:\n" : "\n");
}

/* `%r` also asks for `%r#0` and the rest of its group. */
static bool is_asked_for(const WhyQuery *query, const pleat_value *value)
{
    const Report *report = query->report;
    const char *name = name_of(report, value);
    size_t length = strlen(query->name);
    if (!*name || strncmp(name + 1, query->name, length) != 0 ||
        (name[length + 1] && name[length + 1] != '#'))
        return false;
    const char *function = function_name(report, pleat_value_block(value));
    return query->function_length == 0 ||
           (function && strlen(function) == query->function_length &&
            memcmp(function, query->function, query->function_length) == 0);
}

static void answer(void *data, const pleat_value *value)
{
    WhyQuery *query = data;
    const Report *report = query->report;
    if (query->status || !is_asked_for(query, value) || ++query->value_count > MOST_VALUES)
        return;
    write_text(report->out, query->value_count > 1 ? "\n" : "");
    query->cause_count = 0;
    write_heading(report, value);
    if (is_varying(report, value))
        query->status = pleat_why(report->analysis, value, write_cause, query);
    if (query->cause_count > MOST_CAUSES)
        write_format(report->out, "  and %zu more\n", query->cause_count - MOST_CAUSES);
}

pleat_status write_causes(const Report *report, const char *name)
{
    WhyQuery query = {report, .name = name};
    const char *colon = strrchr(name, ':');
    if (colon) {
        query.function = name + (name[0] == '@');
        query.function_length = (size_t)(colon - query.function);
        query.name = colon + 1;
    }
    query.name += query.name[0] == '%';
    visit_module(report, (ModuleVisitor){.value = answer, .data = &query});
    if (query.value_count > MOST_VALUES)
        write_format(report->out, "\n%zu more have this name; choose with --why @FUNCTION:%%NAME\n",
                     query.value_count - MOST_VALUES);
    return query.value_count > 0 ? query.status : PLEAT_USAGE;
}
