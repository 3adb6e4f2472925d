#include "ops/emit/reductions.h"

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

/* `values` has those of the arguments, and then those of the steps so far. */
static CScalar *value_of_node(Emitter *emitter, const ScalarBody *body, CScalar **values,
                              const BodyNode *node)
{
    ptrdiff_t argument = body_argument_number(body, node);
    if (argument >= 0)
        return values[argument];
    for (uint32_t i = 0; i < body->steps.count; i++)
        if (body->steps.items[i] == node)
            return values[body->argument_count + i];
    DECLINE_UNLESS(emitter, node->value.kind == FACT_WORD);
    return c_constant(emitter, node->type, node->value.word);
}

void reduce_by_body(Emitter *emitter, const ScalarBody *body, CValue *views)
{
    for (size_t i = 0; i < body->argument_count; i++) {
        DECLINE_UNLESS(emitter, views[i].element == body->arguments[i].type);
        ready_to_read(emitter, &views[i]);
    }
    CScalar **position = open_loops_for(emitter, &views[0]);
    CScalar **values = EMITTER_ARRAY(emitter, CScalar *, body->argument_count + body->steps.count);
    for (size_t i = 0; i < body->argument_count; i++)
        values[i] = c_read(emitter, &views[i], position);
    for (uint32_t i = 0; i < body->steps.count; i++) {
        const BodyNode *step = body->steps.items[i];
        DECLINE_UNLESS(emitter, step->scalar.meaning &&
                                    step->input_count == meaning_laws[step->scalar.meaning].arity);
        CScalar *inputs[MOST_NODE_INPUTS];
        for (size_t k = 0; k < step->input_count; k++)
            inputs[k] = value_of_node(emitter, body, values, step->inputs[k]);
        values[body->argument_count + i] = emit_scalar(emitter, step->scalar, inputs);
    }
    for (uint32_t i = 0; i < body->yields.count; i++)
        c_write(emitter, &views[i], position,
                value_of_node(emitter, body, values, body->yields.items[i]));
    close_loops(emitter, views[0].rank, views[0].extents);
}
