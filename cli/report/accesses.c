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
    size_t count, unproved_count, unknown_count;
} AccessCount;

static bool takes_memory(const pleat_op *op)
{
    for (size_t i = 0; i < pleat_op_operand_count(op); i++) {
        const char *type = pleat_value_type(pleat_op_operand(op, i));
        if (starts_with(type, "memref<") || starts_with(type, "!llvm.ptr"))
            return true;
    }
    return false;
}

static __attribute__((format(printf, 3, 4))) void
complain_of(const AccessCount *tally, const pleat_op *op, const char *format, ...)
{
    if (tally->unproved_count + tally->unknown_count > MOST_COMPLAINTS)
        return;
    char message[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    complain_at(pleat_op_place(tally->report->module, op), message);
}

static void check_access(void *data, const pleat_op *op)
{
    AccessCount *tally = data;
    pleat_analysis *analysis = tally->report->analysis;
    if (pleat_op_is_unknown(op) && takes_memory(op) && pleat_op_is_reachable(analysis, op)) {
        tally->unknown_count++;
        complain_of(tally, op, "'%s' op is not known, and may access the memory that it is given",
                    pleat_op_name(op));
    }
    pleat_access access;
    if (!pleat_op_access(analysis, op, &access))
        return;
    tally->count++;
    if (access.verdict == PLEAT_PROVED)
        return;
    tally->unproved_count++;
    complain_of(tally, op, "'%s' op %s%s%s%s", pleat_op_name(op),
                access.verdict == PLEAT_VIOLATED ? "is " : "", verdict_text(access.verdict),
                access.condition ? " unless " : "", or_empty(access.condition));
}

pleat_status require_in_bounds(const Report *report)
{
    AccessCount tally = {report};
    visit_module(report, (ModuleVisitor){.op = check_access, .data = &tally});
    if (tally.unproved_count > 0) {
        complain("accesses that are not proved in bounds: %zu of %zu", tally.unproved_count,
                 tally.count);
        return PLEAT_FAILED;
    }
    if (tally.unknown_count == 0)
        return PLEAT_OK;
    complain("ops that could not be judged: %zu; --define can say what they do",
             tally.unknown_count);
    return PLEAT_LIMIT;
}
