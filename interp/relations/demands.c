/* Judges what an op demands, and says what an open demand still needs. */
#include "interp/relations/relations.h"

/* Open conditions. */

static bool is_not_carried(const Symbolic *name, UNUSED const void *data)
{
    return !variable_of(name) || variable_of(name)->kind != VARIABLE_CARRIED;
}

/* `min(a, b) >= 0` reads better as `a >= 0 and b >= 0`. */
static const Symbolic *as_condition(const Symbolic *slack)
{
    Sum sum = slack ? sum_of(slack) : (Sum){0};
    for (const SymbolicPart *term = sum.terms; term < sum.terms + sum.count; term++) {
        if (term->of->kind != SYMBOLIC_MIN && term->of->kind != SYMBOLIC_MAX)
            continue;
        const Symbolic *sides[2];
        for (size_t i = 0; i < 2; i++)
            sides[i] = as_condition(symbolic_add_multiple(
                slack, symbolic_subtract(term->of->parts[i].of, term->of), term->factor));
        bool needs_both = (term->of->kind == SYMBOLIC_MIN) == (term->factor > 0);
        return (needs_both ? symbolic_both : symbolic_either)(sides[0], sides[1]);
    }
    return symbolic_at_least(slack, symbolic_linear(slack, 0, 0));
}

/* What makes a condition hold in every iteration of the loops around it. Where nothing could, the
 * condition stays as it is. */
static const Symbolic *for_all_iterations(const Judgement *judgement, const Symbolic *condition)
{
    if (!condition || is_connective(condition))
        return condition ? (condition->kind == SYMBOLIC_BOTH ? symbolic_both : symbolic_either)(
                               for_all_iterations(judgement, left_of(condition)),
                               for_all_iterations(judgement, right_of(condition)))
                         : NULL;
    if (condition->kind != SYMBOLIC_NOT_NEGATIVE)
        return condition;
    const Symbolic *enough = as_condition(lower_bound(judgement->relations, judgement->point,
                                                      left_of(condition), is_not_carried, NULL));
    return enough && !symbolic_is(enough, false) ? enough : condition;
}

/* Judging. */

void judge_demand(Judgement *judgement, const Symbolic *condition, bool is_needed)
{
    if (condition && condition->kind == SYMBOLIC_BOTH) {
        judge_demand(judgement, left_of(condition), is_needed);
        judge_demand(judgement, right_of(condition), is_needed);
        return;
    }
    if (judgement->standing == NEVER_MET ||
        proves(judgement->relations, judgement->point, condition))
        return;
    if (is_needed && proves(judgement->relations, judgement->point, symbolic_not(condition))) {
        judgement->standing = NEVER_MET;
        return;
    }
    const Symbolic *enough = for_all_iterations(judgement, condition);
    if (symbolic_is(enough, true))
        return;
    judgement->condition =
        judgement->standing == MAY_BE_MET ? symbolic_both(judgement->condition, enough) : enough;
    judgement->standing = MAY_BE_MET;
}
