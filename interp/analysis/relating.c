/* What pleat.h says of the relations between values. */
#include "interp/analysis/relating.h"

#include "interp/api/symbols.h"
#include "ops/ir/cfg.h"

static void finish_relations(pleat_analysis *analysis)
{
    relations_finish(&analysis->relations);
    analysis->related = NULL;
}

/* There is room for the relations of only one function at a time. */
static void start_relations(pleat_analysis *analysis, const Solved *solved)
{
    finish_relations(analysis);
    relations_start(&analysis->relations, &analysis->host, solved->function, analysis->algebra);
}

/* Relations that a failure has left half made are dropped. */
static pleat_status attempt_relating(pleat_analysis *analysis, void (*job)(void *data), void *data)
{
    pleat_status status = api_attempt(analysis->owner, job, data);
    if (status != PLEAT_OK)
        finish_relations(analysis);
    return status;
}

/* Names. */

String quantity_name(Arena *arena, const Value *value, int axis)
{
    const Block *block = value_block(value);
    Text text = text_in(arena);
    if (value->is_argument && block == block->region->first &&
        op_has(block->region->op, FUNCTION)) {
        put_parameter_name(&text, value, axis);
        return text_string(&text);
    }
    put(&text, axis == ITS_VALUE ? "" : "dim(");
    put_source_name(&text, value);
    if (axis != ITS_VALUE)
        put_format(&text, ", %d)", axis);
    return text_string(&text);
}

bool name_variables(Relations *relations, const Symbolic *a)
{
    for (uint32_t i = 0; i < a->count; i++)
        if (!name_variables(relations, a->parts[i].of))
            return false;
    if (!variable_of(a) || a->name.length > 0)
        return true;
    SlotQuantity quantity = variable_of(a)->quantity;
    const Value *value = value_in_slot(relations, quantity.slot);
    if (value)
        ((Symbolic *)a)->name = quantity_name(a->algebra->arena, value, quantity.axis);
    return a->name.length > 0;
}

/* Questions. */

typedef struct RelationQuery {
    pleat_analysis *analysis;
    const Op *at;
    Relations *relations;
    Point point;
} RelationQuery;

static _Noreturn void refuse(const RelationQuery *question, const char *message)
{
    fail(question->analysis->context, STATUS_USAGE, NOWHERE, "%s", message);
}

/* An op that has no step is where the innermost one around it that has. */
static RelationQuery question_at(pleat_analysis *analysis, const Op *at)
{
    RelationQuery question = {analysis, at, &analysis->relations};
    if (!at || !at->block)
        refuse(&question, "a relation needs an op inside the module, at which it is to hold");
    const Solved *solved = solved_around(analysis, at->block);
    if (analysis->related != solved)
        start_relations(analysis, solved);
    analysis->related = solved;
    while (!at->step && op_parent(at) != solved->function->op)
        at = op_parent(at);
    if (at->step)
        question.point = question.relations->steps[at->step - 1].point;
    relations_refuel(question.relations);
    return question;
}

static int axis_of(pleat_quantity quantity)
{
    return quantity.is_extent ? (int)quantity.axis : ITS_VALUE;
}

/* NULL if the offset is too large for the algebra. */
static const Symbolic *expression_for(const RelationQuery *question, pleat_quantity quantity)
{
    pleat_analysis *analysis = question->analysis;
    const Value *value = value_of(quantity.value);
    if (!value)
        return symbolic_constant(question->relations->algebra, quantity.offset);
    if (!value_block(value) || solved_around(analysis, value_block(value)) != analysis->related ||
        !value_dominates(analysis->context, value, question->at))
        refuse(question, "a value in a relation must be one that the op could use");
    if (quantity.is_extent &&
        (!type_is_ranked(value->type) || (int64_t)quantity.axis >= value->type->rank))
        refuse(question, "an extent in a relation must be along an axis that its type has");
    if (!quantity.is_extent && !has_expressions(value->type))
        refuse(question, "a value in a relation must be an integer of 2 to 64 bits");
    return symbolic_linear(
        quantity_expression(question->relations, (SlotQuantity){value->slot, axis_of(quantity)}), 1,
        quantity.offset);
}

static void compare(pleat_analysis *analysis, const Op *at, const pleat_relation *relation,
                    pleat_verdict *verdict)
{
    static const Symbolic *(*const comparisons[])(const Symbolic *, const Symbolic *) = {
        [PLEAT_LESS] = symbolic_below,    [PLEAT_AT_MOST] = symbolic_at_most,
        [PLEAT_EQUAL] = symbolic_equal,   [PLEAT_UNEQUAL] = symbolic_unequal,
        [PLEAT_GREATER] = symbolic_above, [PLEAT_AT_LEAST] = symbolic_at_least};
    RelationQuery question = question_at(analysis, at);
    if ((size_t)relation->order >= COUNT_OF(comparisons))
        refuse(&question, "a relation has an order that does not exist");
    const Symbolic *left = expression_for(&question, relation->left);
    const Symbolic *condition =
        comparisons[relation->order](left, expression_for(&question, relation->right));
    if (proves(question.relations, question.point, condition))
        *verdict = PLEAT_PROVED;
    else if (proves(question.relations, question.point, symbolic_not(condition)))
        *verdict = PLEAT_VIOLATED;
}
DEFINE_JOB_4(compare, pleat_analysis *, const Op *, const pleat_relation *, pleat_verdict *)

pleat_status pleat_compare(pleat_analysis *analysis, const pleat_op *at,
                           const pleat_relation *relation, pleat_verdict *verdict)
{
    *verdict = PLEAT_OPEN;
    return attempt_relating(analysis, JOB(compare, analysis, op_of(at), relation, verdict));
}

/* Bounds. */

typedef struct BoundTerms {
    const Symbolic **names;
    size_t count;
} BoundTerms;

static bool is_term(const Symbolic *name, const void *data)
{
    const BoundTerms *terms = data;
    for (size_t i = 0; i < terms->count; i++)
        if (terms->names[i] == name)
            return true;
    return false;
}

/* A name that an equation ties to the expression. It ranks below all others. */
static const Symbolic *stand_in_for(RelationQuery *question, SlotQuantity quantity,
                                    const Symbolic *expression)
{
    Relations *relations = question->relations;
    SlotVariable *variable = variable_new(relations, VARIABLE_FREE, quantity);
    variable->rank = 0;
    variable->has_lemmas = true;
    PathGuard *guard = NEW(&relations->arena, PathGuard);
    *guard = (PathGuard){question->point.assertions};
    add_lemmas(relations, &guard->lemmas,
               symbolic_node(SYMBOLIC_ZERO, symbolic_subtract(expression, variable->name), NULL));
    question->point.assertions = guard;
    return variable->name;
}

static const Symbolic *name_term(RelationQuery *question, pleat_quantity term)
{
    const Value *value = value_of(term.value);
    if (!value || term.offset != 0)
        refuse(question, "a term of a bound must be a value or an extent, without an offset");
    const Symbolic *name = expression_for(question, term);
    if (!variable_of(name))
        name = stand_in_for(question, (SlotQuantity){value->slot, axis_of(term)}, name);
    ((Symbolic *)name)->name = quantity_name(name->algebra->arena, value, axis_of(term));
    return name;
}

static void write_symbolic(Text *text, const void *data)
{
    put_symbolic(text, data);
}

static void describe_bound(pleat_analysis *analysis, const Symbolic *found, BoundTerms terms,
                           pleat_bound *bound)
{
    Sum sum = sum_of(found);
    int64_t *factors = NEW_ARRAY(&analysis->relations.arena, int64_t, terms.count + 1);
    uint32_t linear_count = 0;
    for (size_t i = 0; i < terms.count; i++) {
        /* Two terms may be one variable, which counts once. */
        bool is_repeated = is_term(terms.names[i], &(BoundTerms){terms.names, i});
        factors[i] = is_repeated ? 0 : factor_in(found, terms.names[i]);
        linear_count += factors[i] != 0;
    }
    *bound = (pleat_bound){api_lend(analysis->owner, write_symbolic, found)};
    if (linear_count == sum.count)
        *bound = (pleat_bound){bound->text, factors, sum.constant};
}

static void find_bound(pleat_analysis *analysis, const Op *at, const pleat_bound_request *request,
                       pleat_bound *bound)
{
    RelationQuery question = question_at(analysis, at);
    BoundTerms terms = {SCRATCH(analysis->context, const Symbolic *, request->term_count),
                        request->term_count};
    for (size_t i = 0; i < terms.count; i++)
        terms.names[i] = name_term(&question, request->terms[i]);
    int sign = request->is_upper ? -1 : 1;
    const Symbolic *found = lower_bound(
        question.relations, question.point,
        symbolic_linear(expression_for(&question, request->of), sign, 0), is_term, &terms);
    found = request->is_upper ? symbolic_opposite(found) : found;
    if (found)
        describe_bound(analysis, found, terms, bound);
}
DEFINE_JOB_4(find_bound, pleat_analysis *, const Op *, const pleat_bound_request *, pleat_bound *)

pleat_status pleat_find_bound(pleat_analysis *analysis, const pleat_op *at,
                              const pleat_bound_request *request, pleat_bound *bound)
{
    *bound = (pleat_bound){0};
    return attempt_relating(analysis, JOB(find_bound, analysis, op_of(at), request, bound));
}
