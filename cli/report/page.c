/* `pleat analyze --html`: the source, marked up with what is known.
 *
 * The IR knows where each op and each definition stands, but not where its uses do. So a name that
 * is not a definition is looked for among the operands of the op in whose text it stands. */
#include <ctype.h>

#include "cli/report/analyze.h"

/* A place in the text at which an op starts, a block is labelled, or a value is defined. */
typedef struct Mark {
    const char *at;
    const pleat_op *op;
    const pleat_value *value;
    bool is_dead;
    size_t order;
} Mark;

typedef struct HtmlPage {
    const Report *report;
    Writer *out;
    const char *text;
    /* While this is NULL, marks are only counted. */
    Mark *marks;
    size_t mark_count, next_mark;
    /* The op whose text is being written, and the operand that was last found. */
    const pleat_op *op;
    size_t operand;
} HtmlPage;

/* Marks. */

static void add_mark(HtmlPage *page, pleat_place place, Mark mark)
{
    if (!is_in_source(page->report, place))
        return;
    mark.at = place_text(place);
    mark.order = page->mark_count++;
    if (page->marks)
        page->marks[mark.order] = mark;
}

static void mark_op(void *data, const pleat_op *op)
{
    const Report *report = ((HtmlPage *)data)->report;
    if (!is_implicit(report, op))
        add_mark(data, pleat_op_place(report->module, op),
                 (Mark){.op = op, .is_dead = !pleat_op_is_reachable(report->analysis, op)});
}

static void mark_block(void *data, const pleat_block *block)
{
    const Report *report = ((HtmlPage *)data)->report;
    if (*label_of(report, block))
        add_mark(data, pleat_block_place(report->module, block),
                 (Mark){.is_dead = !pleat_block_is_reachable(report->analysis, block)});
}

static void mark_value(void *data, const pleat_value *value)
{
    const Report *report = ((HtmlPage *)data)->report;
    const pleat_op *op = pleat_value_op(value);
    bool is_reachable = op ? pleat_op_is_reachable(report->analysis, op)
                           : pleat_value_is_reachable(report->analysis, value);
    if (*name_of(report, value))
        add_mark(data, pleat_value_place(report->module, value),
                 (Mark){.value = value, .is_dead = !is_reachable});
}

static int compare_marks(const void *first, const void *second)
{
    const Mark *a = first;
    const Mark *b = second;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static bool find_marks(HtmlPage *page)
{
    ModuleVisitor visitor = {mark_op, mark_block, mark_value, page};
    visit_module(page->report, visitor);
    page->marks = calloc(page->mark_count + 1, sizeof(Mark));
    if (!page->marks)
        return false;
    page->mark_count = 0;
    visit_module(page->report, visitor);
    qsort(page->marks, page->mark_count, sizeof(Mark), compare_marks);
    return true;
}

/* NULL unless the next mark is before `end`. */
static const Mark *mark_before(const HtmlPage *page, const char *end)
{
    const Mark *mark = &page->marks[page->next_mark];
    return page->next_mark < page->mark_count && mark->at < end ? mark : NULL;
}

/* Names. */

static size_t name_length(const char *name)
{
    size_t length = 1;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr("$._-", name[length])))
        length++;
    return length;
}

static const char *definition_of(const HtmlPage *page, const pleat_value *value)
{
    pleat_place place = pleat_value_place(page->report->module, value);
    return place.line > 0 ? place_text(place) : "";
}

/* Operands mostly come in the order of the text, so the search goes on from the last one found. */
static const char *find_definition(HtmlPage *page, const char *name, size_t length)
{
    for (const pleat_op *op = page->op; op; op = pleat_op_parent(op)) {
        size_t count = pleat_op_operand_count(op);
        for (size_t i = 0; i < count; i++) {
            size_t operand = (page->operand + i) % count;
            const char *definition = definition_of(page, pleat_op_operand(op, operand));
            if (strncmp(definition, name, length) == 0 && name_length(definition) == length) {
                page->operand = operand;
                return definition;
            }
        }
    }
    return NULL;
}

static void write_use(HtmlPage *page, const char *name, size_t length)
{
    const char *definition = find_definition(page, name, length);
    if (definition)
        write_format(page->out, "<a href=\"#v%td\" tabindex=\"-1\">", definition - page->text);
    write_bytes(page->out, name, length);
    write_text(page->out, definition ? "</a>" : "");
}

static void write_bounds(Writer *out, const char *view, const char *least, const char *most)
{
    write_text(out, view);
    write_text(out, least);
    write_text(out, " to ");
    write_text(out, most);
}

static void write_facts(HtmlPage *page, const pleat_value *value)
{
    const Report *report = page->report;
    const char *facts = facts_of(report, value);
    write_text(page->out, name_of(report, value));
    write_text(page->out, " : ");
    write_escaped(page->out, FOR_HTML, pleat_value_type(value));
    write_text(page->out, "&#10;");
    write_escaped(page->out, FOR_HTML, *facts ? facts : "nothing is known");
    pleat_wide_range range;
    if (!*facts || !is_varying(report, value) ||
        !pleat_value_wide_range(report->analysis, value, &range))
        return;
    write_bounds(page->out, "&#10;signed   ", range.smin, range.smax);
    write_bounds(page->out, "&#10;unsigned ", range.umin, range.umax);
}

static const char *style_of(const Report *report, const pleat_value *value)
{
    if (pleat_value_is_constant(report->analysis, value))
        return "constant";
    if (!pleat_value_is_reachable(report->analysis, value))
        return "dead";
    return *facts_of(report, value) ? "partly" : "unknown";
}

/* The results of a group share one name, and so one list of facts. */
static void write_definition(HtmlPage *page, const char *name, size_t length)
{
    const Mark *mark = mark_before(page, name + 1);
    write_format(page->out, "<b id=\"v%td\" class=\"%s\" tabindex=\"0\" data-facts=\"",
                 name - page->text, style_of(page->report, mark->value));
    for (; mark && mark->value; mark = mark_before(page, name + 1)) {
        write_facts(page, mark->value);
        page->next_mark++;
        write_text(page->out, mark_before(page, name + 1) ? "&#10;&#10;" : "");
    }
    write_text(page->out, "\">");
    write_bytes(page->out, name, length);
    write_text(page->out, "</b>");
}

/* Lines. */

/* Takes the marks of ops and blocks up to a place, and returns that of a value there, if any. */
static const Mark *advance_to(HtmlPage *page, const char *at)
{
    for (const Mark *mark; (mark = mark_before(page, at + 1)); page->next_mark++) {
        if (mark->value && mark->at == at)
            return mark;
        if (mark->op)
            page->op = mark->op;
    }
    return NULL;
}

/* The next name or comment, outside strings; else the end. */
static const char *next_name_or_comment(const char *at, const char *end)
{
    for (bool is_quoted = false; at < end; at++) {
        if (*at == '"')
            is_quoted = !is_quoted;
        else if (is_quoted)
            at += *at == '\\';
        else if (*at == '%' || (at[0] == '/' && at[1] == '/'))
            return at;
    }
    return end;
}

static void write_code(HtmlPage *page, const char *at, const char *end)
{
    for (const char *next; at < end; at = next + name_length(next)) {
        next = next_name_or_comment(at, end);
        write_run(page->out, FOR_HTML, at, next);
        if (next == end)
            break;
        if (*next == '/') {
            write_text(page->out, "<i>");
            write_run(page->out, FOR_HTML, next, end);
            write_text(page->out, "</i>");
            break;
        }
        (advance_to(page, next) ? write_definition : write_use)(page, next, name_length(next));
    }
    advance_to(page, end);
}

static void write_verdict(HtmlPage *page, const pleat_op *op)
{
    static const char *const styles[] = {
        [PLEAT_PROVED] = "constant", [PLEAT_OPEN] = "unknown", [PLEAT_VIOLATED] = "failure"};
    pleat_access access;
    if (!pleat_op_access(page->report->analysis, op, &access))
        return;
    write_format(page->out, "<em class=\"%s\">", styles[access.verdict]);
    write_access(page->out, FOR_HTML, &access);
    write_text(page->out, "</em>");
}

static void write_note(HtmlPage *page, const Mark *mark)
{
    const Report *report = page->report;
    if (mark->op && !mark->is_dead)
        write_verdict(page, mark->op);
    if (mark->op && pleat_op_may_fail(report->analysis, mark->op))
        write_text(page->out, "<em class=\"failure\">can fail</em>");
    if (!mark->value || mark->is_dead || is_self_evident(report, mark->value))
        return;
    const char *facts = facts_of(report, mark->value);
    if (!*facts)
        return;
    write_text(page->out, "<em>");
    write_text(page->out, name_of(report, mark->value));
    write_text(page->out, " ");
    write_escaped(page->out, FOR_HTML, facts);
    write_text(page->out, "</em>");
}

/* A line is dead if what starts it is. A line that closes a region belongs to the region's op, and
 * any other line continues the op before it. */
static bool is_dead_line(HtmlPage *page, const char *line, const char *end)
{
    const char *start = line + strspn(line, " \t");
    const Mark *mark = mark_before(page, end);
    if (mark && mark->at == start)
        return mark->is_dead;
    if (*start == '}' && page->op)
        page->op = pleat_op_parent(page->op);
    return page->op && !pleat_op_is_reachable(page->report->analysis, page->op);
}

static void write_line(HtmlPage *page, unsigned number, const char *line, const char *end)
{
    size_t first_mark = page->next_mark;
    bool is_dead = is_dead_line(page, line, end);
    write_format(page->out, "<p id=\"L%u\" data-line=\"%u\"%s>", number, number,
                 is_dead ? " class=\"dead\"" : "");
    write_code(page, line, end);
    for (size_t i = first_mark; i < page->next_mark; i++)
        write_note(page, &page->marks[i]);
    write_text(page->out, "</p>\n");
}

pleat_status write_page(const Report *report)
{
    pleat_source source = pleat_module_source(report->module);
    HtmlPage page = {report, report->out, source.text};
    if (!find_marks(&page))
        return PLEAT_LIMIT;
    write_page_head(page.out, source.name);
    const char *end = source.text + source.length;
    unsigned number = source.first_line;
    for (const char *rest = source.text; rest < end; number++) {
        const char *line = rest;
        write_line(&page, number, line, line + take_line(&rest, end));
    }
    free(page.marks);
    write_text(page.out, "</main>\n<aside aria-label=\"Control flow\">\n");
    write_pictures(report);
    write_page_tail(page.out);
    return PLEAT_OK;
}
