/* `pleat analyze`: what its four reports share. */
#pragma once

#include "cli/support/cli.h"

typedef struct Report {
    pleat_module *module;
    pleat_analysis *analysis;
    Writer *out;
    bool has_colour;
} Report;

/* Each hook may be NULL. They are called in the order of the text, as a rule: an op, its results,
 * and then each block inside it with its arguments and its ops. */
typedef struct ModuleVisitor {
    void (*op)(void *data, const pleat_op *op);
    void (*block)(void *data, const pleat_block *block);
    void (*value)(void *data, const pleat_value *value);
    void *data;
} ModuleVisitor;

void visit_module(const Report *report, ModuleVisitor visitor);

/* The name of the function that holds a block; NULL if none does. */
const char *function_name(const Report *report, const pleat_block *block);
/* Whether a description would only repeat the op, as that of `arith.constant` does. */
bool is_self_evident(const Report *report, const pleat_value *value);
/* Whether the op is not in the text, as an implicit terminator is not. */
bool is_implicit(const Report *report, const pleat_op *op);

/* These three are empty if there is none, or if memory is short. */

static inline const char *name_of(const Report *report, const pleat_value *value)
{
    return or_empty(pleat_value_name(report->module, value));
}

static inline const char *label_of(const Report *report, const pleat_block *block)
{
    return or_empty(pleat_block_name(report->module, block));
}

static inline const char *facts_of(const Report *report, const pleat_value *value)
{
    return or_empty(pleat_value_describe(report->analysis, value));
}

/* "in bounds", "may be out of bounds" or "out of bounds". */
const char *verdict_text(pleat_verdict verdict);
/* The verdict, with what would make an open access safe. */
void write_access(Writer *out, Escape escape, const pleat_access *access);

/* Whether it is reachable, and is not a constant. */
bool is_varying(const Report *report, const pleat_value *value);

static inline const char *place_text(pleat_place place)
{
    return place.source_line + place.column - 1;
}

/* Takes the first line off a text, and returns its length without its ending. */
size_t take_line(const char **text, const char *end);
/* Writes source text that has no value's name in it. The middle of a long run, such as weights, is
 * left out. */
void write_run(Writer *out, Escape escape, const char *start, const char *end);
/* An SGR code, if the output is coloured. */
void write_colour(const Report *report, const char *code);

/* Writes the report that is asked for, and neither complains nor exits. */
pleat_status print_analysis(const Request *request, Report report, pleat_sink output);

/* PLEAT_LIMIT if memory is short. */
pleat_status write_page(const Report *report);
/* The head opens `main`, and the tail closes `aside`. */
void write_page_head(Writer *out, const char *title);
void write_page_tail(Writer *out);
/* An SVG picture of each function that has more than a straight line of ops. */
void write_pictures(const Report *report);
/* PLEAT_USAGE if no value has the name. */
pleat_status write_causes(const Report *report, const char *name);
/* Complains of each access that is not proved in bounds, and of each op that may hide one. */
pleat_status require_in_bounds(const Report *report);
void write_annotated(const Report *report);
void write_facts_as_json(const Report *report);

/* False of what a dump has taken from the other dumps of its log. */
bool is_in_source(const Report *report, pleat_place place);
