/* `pleat analyze --json`: one record a line, written as the module is walked. */
#include "cli/report/analyze.h"

typedef struct JsonArray {
    const Report *report;
    bool has_records;
} JsonArray;

static void start_record(JsonArray *array, const pleat_block *block, const char *name,
                         pleat_place place)
{
    Writer *out = array->report->out;
    write_text(out, array->has_records ? ",\n{\"function\": " : "\n{\"function\": ");
    array->has_records = true;
    write_json_string(out, function_name(array->report, block));
    write_json_member(out, "name", *name ? name : NULL);
    write_text(out, ", \"line\": ");
    write_number(out, place.line);
}

static void write_reachable(Writer *out, bool is_reachable)
{
    write_text(out, is_reachable ? ", \"reachable\": true" : ", \"reachable\": false");
}

static inline void write_decimal(Writer *out, const char *opening, const char *digits)
{
    write_text(out, opening);
    write_text(out, digits);
    write_text(out, "\"");
}

static void write_range(const Report *report, const pleat_value *value)
{
    pleat_wide_range range;
    if (!pleat_value_wide_range(report->analysis, value, &range))
        return;
    write_decimal(report->out, ", \"smin\": \"", range.smin);
    write_decimal(report->out, ", \"smax\": \"", range.smax);
    write_decimal(report->out, ", \"umin\": \"", range.umin);
    write_decimal(report->out, ", \"umax\": \"", range.umax);
    write_decimal(report->out, ", \"known_zero\": \"", range.known_zero);
    write_decimal(report->out, ", \"known_one\": \"", range.known_one);
    write_decimal(report->out, ", \"multiple_of\": \"", range.multiple_of);
}

/* Weights would make the report many times the size of the module. */
static void write_constant(const Report *report, const pleat_value *value)
{
    enum { MOST_ELEMENTS = 1024 };
    int64_t count = pleat_value_constant_elements(report->analysis, value);
    write_text(report->out, ", \"constant\": ");
    if (count > MOST_ELEMENTS)
        write_format(report->out, "null, \"elided_elements\": %lld", (long long)count);
    else
        write_json_string(report->out,
                          count > 0 ? pleat_value_constant(report->analysis, value) : NULL);
}

static void list_value(void *data, const pleat_value *value)
{
    const Report *report = ((JsonArray *)data)->report;
    Writer *out = report->out;
    const char *name = name_of(report, value);
    if (!*name)
        return;
    start_record(data, pleat_value_block(value), name, pleat_value_place(report->module, value));
    write_json_member(out, "type", pleat_value_type(value));
    write_reachable(out, pleat_value_is_reachable(report->analysis, value));
    write_constant(report, value);
    write_text(out, ", \"forwards\": ");
    const pleat_value *equal = pleat_value_forwards(report->analysis, value);
    const char *other = equal ? name_of(report, equal) : "";
    write_json_string(out, *other ? other : NULL);
    write_range(report, value);
    write_text(out, "}");
}

static void list_block(void *data, const pleat_block *block)
{
    const Report *report = ((JsonArray *)data)->report;
    Writer *out = report->out;
    const pleat_op *parent = pleat_block_parent(block);
    if (!pleat_op_parent(parent))
        return;
    start_record(data, block, label_of(report, block), pleat_block_place(report->module, block));
    write_json_member(out, "op", pleat_op_name(parent));
    write_reachable(out, pleat_block_is_reachable(report->analysis, block));
    write_text(out, "}");
}

static void list_access(void *data, const pleat_op *op)
{
    const Report *report = ((JsonArray *)data)->report;
    Writer *out = report->out;
    pleat_access access;
    if (!pleat_op_access(report->analysis, op, &access))
        return;
    const pleat_value *result = pleat_op_result(op, 0);
    start_record(data, pleat_op_block(op), result ? name_of(report, result) : "",
                 pleat_op_place(report->module, op));
    write_json_member(out, "op", pleat_op_name(op));
    write_reachable(out, pleat_op_is_reachable(report->analysis, op));
    write_json_member(out, "verdict", verdict_text(access.verdict));
    write_json_member(out, "condition", access.condition);
    write_text(out, "}");
}

void write_facts_as_json(const Report *report)
{
    write_text(report->out, "{\"values\": [");
    visit_module(report, (ModuleVisitor){.value = list_value, .data = &(JsonArray){report}});
    write_text(report->out, "\n], \"blocks\": [");
    visit_module(report, (ModuleVisitor){.block = list_block, .data = &(JsonArray){report}});
    write_text(report->out, "\n], \"accesses\": [");
    visit_module(report, (ModuleVisitor){.op = list_access, .data = &(JsonArray){report}});
    write_text(report->out, "\n]}\n");
}
