/* The verdicts on accesses, in words, and `--require-in-bounds`. */
#include "cli/report/analyze.h"

enum { MOST_COMPLAINTS = 20 };

const char *verdict_text(pleat_verdict verdict)
{
    static const char *const texts[] = {[PLEAT_PROVED] = "in bounds",
                                        [PLEAT_OPEN] = "may be out of bounds",
                                        [PLEAT_VIOLATED] = "out of bounds"};
    return texts[verdict];
}

void write_access(Writer *out, Escape escape, const pleat_access *access)
{
    write_text(out, verdict_text(access->verdict));
    if (!access->condition)
        return;
    write_text(out, " unless ");
    write_escaped(out, escape, access->condition);
}

typedef struct AccessCount {
    const Report *report;
    size_t count, unproved_count;
} AccessCount;

static void check_access(void *data, const pleat_op *op)
{
    AccessCount *tally = data;
    pleat_access access;
    if (!pleat_op_access(tally->report->analysis, op, &access))
        return;
    tally->count++;
    if (access.verdict == PLEAT_PROVED || ++tally->unproved_count > MOST_COMPLAINTS)
        return;
    char message[BUFSIZ];
    snprintf(message, sizeof message, "'%s' op %s%s%s%s", pleat_op_name(op),
             access.verdict == PLEAT_VIOLATED ? "is " : "", verdict_text(access.verdict),
             access.condition ? " unless " : "", or_empty(access.condition));
    complain_at(pleat_op_place(tally->report->module, op), message);
}

pleat_status require_in_bounds(const Report *report)
{
    AccessCount tally = {report};
    visit_module(report, (ModuleVisitor){.op = check_access, .data = &tally});
    if (tally.unproved_count == 0)
        return PLEAT_OK;
    complain("accesses that are not proved in bounds: %zu of %zu", tally.unproved_count,
             tally.count);
    return PLEAT_FAILED;
}
