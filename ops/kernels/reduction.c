/* Nests that combine terms by one scalar meaning, for ops that have no body of their own. */
#include "ops/kernels/nest.h"
#include "ops/kernels/totals.h"

enum { TOTALS, TERMS, FACTORS, MASK, VIEW_COUNT };

static BodyNode *apply(ScalarBody *body, Meaning meaning, BodyNode *a, BodyNode *b)
{
    return body_step(body, (Scalar){meaning, .from = a->type, .to = a->type}, (BodyNode *[]){a, b});
}

static BodyNode *masked(ScalarBody *body, BodyNode *on, BodyNode *off)
{
    return body_step(body, (Scalar){MEANS_select, .from = on->type, .to = on->type},
                     (BodyNode *[]){&body->arguments[MASK], on, off});
}

static BodyNode *build_total(ScalarBody *body, Reduction reduction)
{
    BodyNode *total = &body->arguments[TOTALS];
    BodyNode *term = &body->arguments[TERMS];
    const Type *type = total->type;
    if (reduction.is_negated)
        term = apply(body, MEANS_float_negate, term, NULL);
    if (reduction.factors)
        term = apply(body, type->kind == TYPE_FLOAT ? MEANS_float_multiply : MEANS_multiply, term,
                     &body->arguments[FACTORS]);
    if (!reduction.mask)
        return apply(body, reduction.combiner, total, term);
    /* With a neutral value for the terms that are masked off, it is still a plain reduction. */
    Fact neutral =
        special_value(body->eval->context, type, meaning_laws[reduction.combiner].neutral);
    if (!fact_is_number(neutral))
        return masked(body, apply(body, reduction.combiner, total, term), total);
    return apply(body, reduction.combiner, total,
                 masked(body, term, body_constant(body, type, neutral)));
}

Nest nest_of_reduction(const Eval *eval, Reduction reduction, Array *totals)
{
    /* The body does not use an argument whose view is absent. */
    Array *views[] = {totals, reduction.terms, reduction.factors ? reduction.factors : totals,
                      reduction.mask ? reduction.mask : totals};
    const Type *types[VIEW_COUNT];
    for (size_t i = 0; i < VIEW_COUNT; i++)
        types[i] = views[i]->element;
    ScalarBody *body = body_new(eval, (Types){types, VIEW_COUNT});
    body_yield(body, build_total(body, reduction));
    return (Nest){body, array_extents(totals),
                  COPY_ARRAY(&eval->context->scratch, views, VIEW_COUNT), TOTALS,
                  reduction.may_reassociate};
}

/* NULL unless it is a long reduction of plain terms, in any order, from a single start. */
static Array *reduce_long(const Eval *eval, Reduction reduction, Axes reduced, const Array *start)
{
    Context *context = eval->context;
    Integers extents = array_extents(reduction.terms);
    reduced &= word_mask((unsigned)extents.count);
    if (reduction.factors || reduction.mask || reduction.is_negated || !reduction.may_reassociate ||
        !array_is_splat(start) || start->element != reduction.terms->element ||
        extents_product(extents_along(context, extents, reduced)) <= MOST_TERMS_IN_ORDER)
        return NULL;
    Array *totals = reduce_in_blocks(eval, reduction.combiner, reduction.terms, reduced,
                                     array_nth(context, start, 0), false);
    return totals ? array_reshape(context, totals, extents_along(context, extents, ~reduced))
                  : NULL;
}

Array *reduce_along(const Eval *eval, Reduction reduction, Axes reduced, const Array *start)
{
    Array *totals = reduce_long(eval, reduction, reduced, start);
    if (totals)
        return totals;
    Nest nest = nest_of_reduction(
        eval, reduction,
        array_broadcast(eval->context, start, array_extents(reduction.terms), NULL));
    run_nest_on_values(&nest, reduced);
    return nest.views[TOTALS];
}
