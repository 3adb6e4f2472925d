/* The ops that a place stands for: a line of the IR or of the program that it was made from, a
 * function, or the name of an op. */
#include <stdlib.h>

#include "interp/debugger/bodies.h"
#include "interp/debugger/breakpoints.h"
#include "ops/ir/location.h"
#include "ops/ir/symbol_table.h"

static void add_stop(const Debugger *debugger, OpList *stops, const Op *op)
{
    if (op_has(op, FUNCTION) && has_body(op))
        op = op_body(op, 0)->first;
    op = stop_for(debugger, op);
    if (op && (stops->count == 0 || LIST_LAST(*stops) != op))
        LIST_PUSH(&debugger->context->scratch, stops, op);
}

/* The ops of the program's functions, without those that the user has typed. */
static OpList program_ops(const Debugger *debugger)
{
    OpList all = {0};
    for (uint32_t i = 0; i < debugger->procedures.count; i++) {
        OpList ops = ops_within(debugger->context, debugger->procedures.items[i].op);
        for (uint32_t k = 0; k < ops.count && !was_typed(debugger, ops.items[0]); k++)
            LIST_PUSH(&debugger->context->scratch, &all, ops.items[k]);
    }
    return all;
}

static Stops stops_at_line(Debugger *debugger, unsigned long line)
{
    OpList all = program_ops(debugger);
    const Op *nearest = NULL;
    for (uint32_t i = 0; i < all.count; i++)
        if (line_of(debugger->context, all.items[i]->position) >= line &&
            (!nearest || all.items[i]->position < nearest->position))
            nearest = all.items[i];
    Stops stops = {0};
    if (nearest)
        add_stop(debugger, &stops.ops, nearest);
    if (stops.ops.count == 0)
        refuse(debugger, "there is no op at or after line %lu", line);
    return stops;
}

/* Lines of the user's own program. */

static String without_leading_dots(String path)
{
    for (;;) {
        size_t dots = 0;
        while (dots < path.length && dots < 2 && path.bytes[dots] == '.')
            dots++;
        if (dots == 0 || dots == path.length || path.bytes[dots] != '/')
            return path;
        path = (String){path.bytes + dots + 1, path.length - dots - 1};
    }
}

/* Whether one path is the end of the other, from the start of some folder's or file's name. */
static bool paths_match(String a, String b)
{
    a = without_leading_dots(a);
    b = without_leading_dots(b);
    if (a.length < b.length)
        return paths_match(b, a);
    size_t extra = a.length - b.length;
    return b.length > 0 && memcmp(a.bytes + extra, b.bytes, b.length) == 0 &&
           (extra == 0 || a.bytes[extra - 1] == '/' || a.bytes[extra - 1] == '\\');
}

typedef struct LineSearch {
    String file;
    unsigned long line;
    bool is_file_known;
    /* The first line from that one on that some location names, or NULL. */
    const Location *nearest;
} LineSearch;

static void consider_line(const Location *line, void *data)
{
    LineSearch *search = data;
    if (!paths_match(line->text, search->file))
        return;
    search->is_file_known = true;
    if (line->numbers[0] >= search->line &&
        (!search->nearest || line->numbers[0] < search->nearest->numbers[0]))
        search->nearest = line;
}

static bool is_on_line(const Op *op, LineSearch search)
{
    search.nearest = NULL;
    visit_lines(op_location(op), consider_line, &search);
    return search.nearest && search.nearest->numbers[0] == search.line;
}

/* Whether control comes to the op from another line. Ops without a line, as constants often are, do
 * not count. */
static bool enters_line(const Op *op, LineSearch search)
{
    const Op *before = op->previous;
    while (before && !op_location(before))
        before = before->previous;
    if (!before && op_has(op_parent(op), FUNCTION))
        return true;
    return !is_on_line(before ? before : op_parent(op), search);
}

static Stops stops_at_source_line(Debugger *debugger, LineSearch search, bool wants_all)
{
    OpList all = program_ops(debugger);
    for (uint32_t i = 0; i < all.count; i++)
        if (!op_has(all.items[i], FUNCTION))
            visit_lines(all.items[i]->extras->location, consider_line, &search);
    if (!search.is_file_known)
        refuse(debugger, "no op comes from a file named '%.*s'", SPREAD(search.file));
    if (!search.nearest)
        refuse(debugger, "no op comes from line %lu of %.*s, or from a later one", search.line,
               SPREAD(search.file));
    search.line = search.nearest->numbers[0];
    Stops stops = {.line = search.nearest};
    for (uint32_t i = 0; i < all.count; i++) {
        const Op *op = all.items[i];
        if (!op_has(op, FUNCTION) && is_on_line(op, search) &&
            (wants_all || enters_line(op, search)))
            add_stop(debugger, &stops.ops, op);
    }
    if (stops.ops.count == 0)
        refuse(debugger, "no op of that line can be stopped at");
    return stops;
}

static bool names_the_module(const Debugger *debugger, String file)
{
    Position position = debugger->module->top->position;
    return position != NOWHERE &&
           paths_match(string_of(source_place(debugger->context, position).file), file);
}

/* Lines of a file of definitions. */

typedef struct DefinitionSearch {
    Debugger *debugger;
    LineSearch place;
    /* The first line from that one on that has an op, or 0; and the ops there. */
    unsigned nearest;
    Stops stops;
} DefinitionSearch;

static void consider_defining_op(Op *op, void *data)
{
    DefinitionSearch *search = data;
    if (!expanded_op(op))
        return;
    Place place = source_place(search->debugger->context, op->position);
    if (place.line < search->place.line || (search->nearest && place.line > search->nearest) ||
        !paths_match(string_of(place.file), search->place.file))
        return;
    if (place.line != search->nearest)
        search->stops.ops.count = 0;
    search->nearest = place.line;
    add_stop(search->debugger, &search->stops.ops, op);
}

/* None if no op that the module uses is defined there. */
static Stops stops_in_definitions(Debugger *debugger, LineSearch place)
{
    DefinitionSearch search = {debugger, place};
    op_walk_expanded(debugger->module->top, consider_defining_op, &search);
    Location line = {
        LOCATION_FILE, arena_string(&debugger->arena, place.file), {search.nearest}, 1};
    search.stops.line = COPY_ARRAY(&debugger->arena, &line, 1);
    return search.stops;
}

/* `@main`, `arith.addi` or `addi` */
static bool has_name(const Op *op, const char *name)
{
    if (name[0] == '@')
        return op_has(op, FUNCTION) && string_is(symbol_name(op), name + 1);
    const char *dot = strchr(op_name(op), '.');
    return string_is(op->info->name, name) || (dot && strcmp(dot + 1, name) == 0);
}

static Stops stops_with_name(Debugger *debugger, const char *name)
{
    OpList all = program_ops(debugger);
    Stops stops = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if (has_name(all.items[i], name))
            add_stop(debugger, &stops.ops, all.items[i]);
    if (stops.ops.count == 0)
        refuse(debugger,
               name[0] == '@' ? "there is no function %s with a body" : "no op is named '%s'",
               name);
    return stops;
}

/* `12` or `file:12` */
static bool read_line(const char *place, LineSearch *search)
{
    const char *colon = strrchr(place, ':');
    const char *digits = colon ? colon + 1 : place;
    char *end;
    *search = (LineSearch){string_between(place, colon ? colon : place), strtoul(digits, &end, 10)};
    return place[0] != '@' && is_digit(*digits) && *end == '\0';
}

Stops stops_at(Debugger *debugger, const char *place, bool wants_all)
{
    LineSearch search;
    if (!read_line(place, &search))
        return stops_with_name(debugger, place);
    if (search.file.length == 0 || names_the_module(debugger, search.file))
        return stops_at_line(debugger, search.line);
    Stops defining = stops_in_definitions(debugger, search);
    return defining.ops.count > 0 ? defining : stops_at_source_line(debugger, search, wants_all);
}
