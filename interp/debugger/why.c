/* The answer to `why`: a tree of origins, or the trail that leads back to the start of a taint. */
#include "interp/debugger/origins.h"
#include "ops/ir/location.h"

/* The limits of the tree. A trail goes further, along one cause, and only the two ends of a long
 * one are shown. */
enum { DEEPEST = 4, WIDEST = 6, MOST_LINES = 100, LONGEST_TRAIL = 2000, TRAIL_END_SHOWN = 8 };

static void put_frame(Text *text, SourceFrame frame)
{
    size_t start = frame.file.length;
    while (start > 0 && frame.file.bytes[start - 1] != '/')
        start--;
    put_format(text, "%.*s:%u", (int)(frame.file.length - start), frame.file.bytes + start,
               frame.line);
}

/* Call sites are given only where they differ from those of the line before. */
static void put_source_lines(Inquiry *inquiry, const Op *op)
{
    Debugger *debugger = inquiry->debugger;
    SourceStack stack = source_stack(debugger->context, op_location(op));
    if (stack.frames.count == 0)
        return;
    put(&inquiry->output, "  // ");
    put_frame(&inquiry->output, stack.frames.items[0]);
    Text sites = text_in(&debugger->replies);
    for (uint32_t i = 1; i < stack.frames.count; i++) {
        put(&sites, i == 1 ? ", called from " : ", ");
        put_frame(&sites, stack.frames.items[i]);
    }
    if (!string_equal(text_string(&sites), inquiry->call_sites))
        put_string(&inquiry->output, text_string(&sites));
    inquiry->call_sites = text_string(&sites);
}

static void put_line(Inquiry *inquiry, size_t level, Provenance *finding)
{
    put_format(&inquiry->output, "%*s", (int)(2 * level), "");
    put_string(&inquiry->output, text_string(&finding->line));
    if (finding->op)
        put_source_lines(inquiry, finding->op);
    put_char(&inquiry->output, '\n');
    inquiry->line_count++;
}

static void put_gap(Inquiry *inquiry, size_t level)
{
    put_format(&inquiry->output, "%*s...\n", (int)(2 * level), "");
}

/* Trees. */

static bool is_same_time(PastValue a, PastValue b)
{
    if (a.inside && b.inside)
        return a.step == b.step && a.inside->position == b.inside->position &&
               a.inside->time.run == b.inside->time.run;
    return a.step == b.step && !a.inside && !b.inside;
}

/* An element or a value of a body that comes up again is not explained again. */
static bool is_expanded(Inquiry *inquiry, PastValue subject)
{
    if (!subject.position && !subject.inside)
        return false;
    for (uint32_t i = 0; i < inquiry->expanded.count; i++) {
        PastValue earlier = inquiry->expanded.items[i];
        if (is_same_part(earlier, subject) && is_same_time(earlier, subject))
            return true;
    }
    LIST_PUSH(&inquiry->debugger->replies, &inquiry->expanded, subject);
    return false;
}

/* A minor step does not count towards the depth, so that the tree ends at elements that tell
 * something. */
static void put_tree(Inquiry *inquiry, Provenance finding, size_t level, size_t depth)
{
    put_line(inquiry, level, &finding);
    depth += !finding.is_minor;
    if (depth == DEEPEST || is_expanded(inquiry, finding.subject))
        return;
    for (uint32_t i = 0; i < finding.causes.count; i++) {
        if (i == WIDEST || (finding.is_minor && inquiry->line_count >= MOST_LINES)) {
            put_gap(inquiry, level + 1);
            break;
        }
        put_tree(inquiry, examine_origin(inquiry, finding.causes.items[i]), level + 1, depth);
    }
}

/* Trails. */

typedef LIST(Provenance) Trail;

/* When a trail goes round a loop, it skips to the iteration where the value became tainted. */
static PastValue skip_rounds(Inquiry *inquiry, Provenance *finding, Trail trail)
{
    PastValue origin = finding->tainted[finding->taint];
    bool has_come_round = false;
    for (uint32_t i = 0; i < trail.count; i++)
        has_come_round |= is_same_part(trail.items[i].tainted[trail.items[i].taint], origin);
    uint64_t step = origin.step;
    if (!has_come_round || origin.inside || origin.value->type->kind == TYPE_MEMREF ||
        !find_onset(inquiry, &origin, finding->taint))
        return origin;
    if (origin.step < step)
        put_format(&finding->line, "; and so in each round since step %llu",
                   (unsigned long long)origin.step);
    return origin;
}

static bool goes_on(const Provenance *finding)
{
    return finding->tainted[finding->taint].value;
}

static void put_trail(Inquiry *inquiry, Provenance finding, size_t level);

/* The op at the end of a trail is shown with its causes. If it made a NaN from an infinity, that
 * has a trail in turn. */
static void put_start(Inquiry *inquiry, Provenance *finding, size_t level)
{
    PastValue infinity =
        finding->taint == TAINT_NAN ? finding->tainted[TAINT_INFINITY] : (PastValue){0};
    put(&finding->line, "; it starts here");
    put_line(inquiry, level, finding);
    for (uint32_t i = 0; i < finding->causes.count && i < WIDEST; i++) {
        if (is_same_part(finding->causes.items[i], infinity))
            continue;
        Provenance cause = examine_origin(inquiry, finding->causes.items[i]);
        put_line(inquiry, level + 1, &cause);
    }
    if (infinity.value)
        put_trail(inquiry, examine_origin(inquiry, infinity), level + 1);
}

static void put_trail(Inquiry *inquiry, Provenance finding, size_t level)
{
    Trail trail = {0};
    while (goes_on(&finding) && trail.count < LONGEST_TRAIL) {
        PastValue next = skip_rounds(inquiry, &finding, trail);
        LIST_PUSH(&inquiry->debugger->replies, &trail, finding);
        finding = examine_origin(inquiry, next);
    }
    for (uint32_t i = 0; i < trail.count; i++) {
        if (i < TRAIL_END_SHOWN || trail.count - i <= TRAIL_END_SHOWN)
            put_line(inquiry, level + (i > 0), &trail.items[i]);
        else if (i == TRAIL_END_SHOWN)
            put_gap(inquiry, level + 1);
    }
    level += trail.count > 0;
    if (goes_on(&finding)) {
        put(&finding.line, "; the trail goes on");
        put_line(inquiry, level, &finding);
    } else {
        put_start(inquiry, &finding, level);
    }
}

/* The question. */

/* A question about part of an array is about its first tainted element, if it has one. */
static PastValue read_question(Inquiry *inquiry)
{
    Debugger *debugger = inquiry->debugger;
    Context *context = debugger->context;
    Expression expression;
    Selection selection = parse_and_select(debugger, inquiry->text, &expression);
    if (binding_of(debugger, expression.value))
        refuse(debugger, "that is the value of an op that was typed");
    if (is_loop_index(debugger, expression.value))
        refuse(debugger, "that is the index of a loop");
    PastValue whole = present_value(debugger, expression.value, selected_depth(debugger));
    if (!selection.view)
        return whole;
    const Array *box = selection.box;
    int64_t position[MAX_RANK] = {0};
    Taint taint = taint_of(context, box->element, fact_array((Array *)box));
    if (selection.view->rank > 0 && !taint)
        return with_box(debugger, whole, selection.corner, array_extents(box));
    if (selection.view->rank > 0)
        find_tainted(context, box, taint, position);
    for (size_t axis = 0; axis < box->rank; axis++)
        position[axis] += selection.corner[axis];
    return with_position(debugger, whole, (Integers){position, box->rank});
}

/* Many elements together are explained by the first of them. */
static void inquire(void *data)
{
    Inquiry *inquiry = data;
    Provenance finding = examine_origin(inquiry, read_question(inquiry));
    PastValue first = finding.subject;
    first.ends = NULL;
    if (finding.subject.ends && finding.subject.count > 0)
        LIST_PUSH(&inquiry->debugger->replies, &finding.causes, first);
    if (finding.taint)
        put_trail(inquiry, finding, 0);
    else
        put_tree(inquiry, finding, 0, 0);
}

static void inquire_and_return(void *data)
{
    Inquiry *inquiry = data;
    Debugger *debugger = inquiry->debugger;
    uint64_t step = debugger->now.step;
    BodyPlace place = debugger->visit.is_inside ? debugger->visit.place : (BodyPlace){0};
    require_program(debugger);
    inquiry->output = text_to(&debugger->replies, inquiry->output.sink);
    Status status = attempt(debugger->context, inquire, inquiry);
    Failure failure = debugger->context->failure;
    debugger->context->observer = NULL;
    text_flush(&inquiry->output);
    forget_storage(debugger->context, &inquiry->element);
    fact_release(debugger->context, inquiry->seen);
    travel_to(debugger, step);
    prime_watches(debugger);
    if (place.kernel)
        go_inside(debugger, place);
    debugger->context->failure = failure;
    if (status != STATUS_OK)
        fail_again(debugger->context);
}

pleat_status pleat_debug_why(pleat_debugger *debugger, const char *expression, pleat_sink sink)
{
    Inquiry inquiry = {
        .debugger = debugger, .text = expression, .output.sink = {sink.write, sink.target}};
    return debugger_attempt(debugger, inquire_and_return, &inquiry);
}
