/* Combines the elements of a view into totals. */
#include "ops/emit/lane_marks.h"

/* The lanes that a mask leaves out may be poison. */
static CValue ready_for_reduction(Emitter *emitter, CValue terms, const CValue *mask)
{
    if (mask && has_lane_marks(&terms)) {
        CScalar **lane = open_unless_clean(emitter, &terms, c_is_clean(emitter, &terms));
        emit_line(emitter, "if (%s) {", c_read(emitter, mask, lane)->text);
        require_defined(emitter, &terms, lane);
        emit_line(emitter, "}");
        close_unless_clean(emitter, &terms);
        terms = without_lane_marks(emitter, terms);
    }
    ready_to_read(emitter, &terms);
    return terms;
}

static CScalar *neutral_term(Emitter *emitter, Meaning combiner, const Type *type)
{
    Fact neutral = special_value(emitter->host.context, type, meaning_laws[combiner].neutral);
    DECLINE_UNLESS(emitter, neutral.kind == FACT_WORD);
    return c_constant(emitter, type, neutral.word);
}

void reduce_elements(Emitter *emitter, Meaning combiner, CValue totals, CValue terms,
                     CValue *factors, CValue *mask)
{
    totals = without_lane_marks(emitter, totals);
    ready_to_read(emitter, &totals);
    if (mask)
        ready_to_read(emitter, mask);
    terms = ready_for_reduction(emitter, terms, mask);
    CValue scales = factors ? ready_for_reduction(emitter, *factors, mask) : (CValue){0};
    CScalar **position = open_loops_for(emitter, &totals);
    CScalar *term = c_read(emitter, &terms, position);
    if (factors)
        term =
            c_apply(emitter, term->type->kind == TYPE_FLOAT ? MEANS_float_multiply : MEANS_multiply,
                    term, c_read(emitter, &scales, position));
    if (mask)
        term = c_select(emitter, c_read(emitter, mask, position), term,
                        neutral_term(emitter, combiner, term->type));
    c_write(emitter, &totals, position,
            c_apply(emitter, combiner, c_read(emitter, &totals, position), term));
    close_loops(emitter, totals.rank, totals.extents);
}
