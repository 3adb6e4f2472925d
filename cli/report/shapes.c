/* `pleat shapes`: a report as a table, or as JSON. */
#include "cli/support/cli.h"

static const char *const verdict_names[] = {
    [PLEAT_PROVED] = "proved", [PLEAT_OPEN] = "open", [PLEAT_VIOLATED] = "failed"};

/* JSON. */

static void write_dims(Writer *writer, const pleat_shape *shape)
{
    write_text(writer, shape->rank < 0 ? "null" : "[");
    for (int axis = 0; axis < shape->rank; axis++) {
        write_text(writer, axis > 0 ? ", " : "");
        if (shape->extents[axis].size >= 0)
            write_number(writer, (uint64_t)shape->extents[axis].size);
        else
            write_json_string(writer, shape->extents[axis].expression);
    }
    write_text(writer, shape->rank < 0 ? "" : "]");
}

static void open_item(Writer *writer, size_t number)
{
    write_text(writer, number > 0 ? ",\n  {" : "\n  {");
}

static void write_shape_members(Writer *writer, const pleat_shape *shape)
{
    write_text(writer, "\"type\": ");
    write_json_string(writer, shape->type);
    write_text(writer, ", \"dims\": ");
    write_dims(writer, shape);
    write_json_member(writer, "contents", shape->contents);
    write_json_member(writer, "text", shape->text);
}

static void write_json_place(Writer *writer, const pleat_shape_report *report, size_t table,
                             unsigned line)
{
    write_json_member(writer, "function", report->tables[table].function);
    write_format(writer, ", \"table\": %zu, \"line\": %u}", table, line);
}

static void write_json_values(Writer *writer, const pleat_shape_report *report)
{
    for (size_t table = 0, written = 0; table < report->table_count; table++) {
        for (size_t i = 0; i < report->tables[table].value_count; i++) {
            const pleat_shape *value = &report->tables[table].values[i];
            open_item(writer, written++);
            write_shape_members(writer, value);
            write_json_member(writer, "name", value->name);
            write_json_place(writer, report, table, value->line);
        }
    }
}

static void write_json_constraints(Writer *writer, const pleat_shape_report *report)
{
    for (size_t i = 0; i < report->constraint_count; i++) {
        const pleat_constraint *constraint = &report->constraints[i];
        open_item(writer, i);
        write_format(writer, "\"status\": \"%s\", \"always_reached\": %s",
                     verdict_names[constraint->verdict],
                     constraint->is_always_reached ? "true" : "false");
        write_json_member(writer, "condition", constraint->condition);
        write_json_member(writer, "op", constraint->op);
        write_json_member(writer, "message", constraint->message);
        write_json_place(writer, report, constraint->table, constraint->line);
    }
}

static void write_call_lines(Writer *writer, const pleat_shape_table *table)
{
    for (size_t i = 0; i < table->call_count; i++)
        write_format(writer, i > 0 ? ", %u" : "%u", table->call_lines[i]);
}

static void write_json(Writer *writer, const pleat_shape_report *report)
{
    write_text(writer, "{\"results\": [");
    for (size_t i = 0; i < report->result_count; i++) {
        open_item(writer, i);
        write_shape_members(writer, &report->results[i]);
        write_text(writer, "}");
    }
    write_text(writer, "],\n\"values\": [");
    write_json_values(writer, report);
    write_text(writer, "],\n\"constraints\": [");
    write_json_constraints(writer, report);
    write_text(writer, "],\n\"tables\": [");
    for (size_t i = 0; i < report->table_count; i++) {
        open_item(writer, i);
        write_text(writer, "\"call_lines\": [");
        write_call_lines(writer, &report->tables[i]);
        write_text(writer, "]");
        write_json_member(writer, "function", report->tables[i].function);
        write_text(writer, "}");
    }
    write_format(writer, "],\n\"assumes_no_overflow\": %s}\n",
                 report->assumes_no_overflow ? "true" : "false");
}

/* The table. */

static void write_shape(Writer *writer, const pleat_shape *shape)
{
    write_escaped(writer, FOR_TERMINAL, shape->text);
    write_text(writer, shape->contents ? " = " : "");
    write_text(writer, shape->contents);
    write_text(writer, "\n");
}

/* A long message, as JAX's are, is cut after the last sentence that fits. */
static void write_message(Writer *writer, const char *message)
{
    enum { LONGEST_MESSAGE = 180 };
    size_t length = strlen(message);
    for (size_t end = LONGEST_MESSAGE; length > LONGEST_MESSAGE && end > 0; end--)
        if (message[end - 1] == '.' && message[end] == ' ')
            length = end;
    write_escaped_bytes(writer, FOR_TERMINAL, message, length);
}

static void write_constraint(Writer *writer, const pleat_constraint *constraint)
{
    write_format(writer, "  %s, line %u: ", verdict_names[constraint->verdict], constraint->line);
    if (constraint->verdict == PLEAT_OPEN && !constraint->condition) {
        write_text(writer, "depends on values that are not known");
    } else if (constraint->verdict == PLEAT_OPEN) {
        bool never_holds = strcmp(constraint->condition, "False") == 0;
        write_text(writer, never_holds ? "fails" : constraint->condition);
        write_text(writer, constraint->is_always_reached ? "" : ", if it is reached");
    }
    write_text(writer, constraint->verdict == PLEAT_OPEN ? "\n    " : "");
    write_escaped(writer, FOR_TERMINAL, constraint->op);
    write_text(writer, ": ");
    write_message(writer, constraint->message);
    write_text(writer, "\n");
}

static void write_summary(Writer *writer, const pleat_shape_report *report)
{
    write_text(writer, report->result_count > 0 ? "Results\n" : "No results\n");
    for (size_t i = 0; i < report->result_count; i++) {
        write_format(writer, "  %zu: ", i);
        write_shape(writer, &report->results[i]);
    }
    size_t counts[sizeof verdict_names / sizeof *verdict_names] = {0};
    for (size_t i = 0; i < report->constraint_count; i++)
        counts[report->constraints[i].verdict]++;
    write_format(writer, "\nConstraints: %zu proved, %zu open, %zu failed\n", counts[PLEAT_PROVED],
                 counts[PLEAT_OPEN], counts[PLEAT_VIOLATED]);
    for (size_t i = 0; i < report->constraint_count; i++)
        if (report->constraints[i].verdict != PLEAT_PROVED)
            write_constraint(writer, &report->constraints[i]);
    if (report->assumes_no_overflow)
        write_text(writer,
                   "This assumes that arithmetic on extents and symbols does not overflow.\n");
}

static void write_table(Writer *writer, const pleat_shape_table *table)
{
    enum { WIDEST_NAME = 32 };
    write_text(writer, "\n@");
    write_escaped(writer, FOR_TERMINAL, table->function);
    if (table->call_count > 0)
        write_text(writer, table->call_count > 1 ? ", called at lines " : ", called at line ");
    write_call_lines(writer, table);
    size_t width = strlen("value");
    for (size_t i = 0; i < table->value_count; i++) {
        size_t length = strlen(table->values[i].name);
        width = length > width && length <= WIDEST_NAME ? length : width;
    }
    write_format(writer, "\n%6s  %-*s  shape\n", "line", (int)width, "value");
    for (const pleat_shape *value = table->values; value < table->values + table->value_count;
         value++) {
        write_format(writer, "%6u  %-*.400s  ", value->line, (int)width, value->name);
        write_shape(writer, value);
    }
}

static void write_for_reading(Writer *writer, const pleat_shape_report *report)
{
    write_summary(writer, report);
    for (size_t i = 0; i < report->table_count; i++)
        write_table(writer, &report->tables[i]);
}

void print_shape_report(const pleat_shape_report *report, bool is_json, pleat_sink output)
{
    Writer writer;
    writer_start(&writer, output);
    if (is_json)
        write_json(&writer, report);
    else
        write_for_reading(&writer, report);
    writer_flush(&writer);
}

pleat_status print_shapes(const Request *request, pleat_module *module, pleat_sink output)
{
    pleat_shape_report report;
    pleat_status status = pleat_shapes(module, &request->call, &report);
    if (status != PLEAT_OK && status != PLEAT_FAILED)
        return status;
    print_shape_report(&report, request->prints_json, output);
    return status;
}
