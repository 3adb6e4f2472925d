/* Finds a lower bound of a sum by eliminating its terms, the last to be defined first.
 *
 * A term goes by subtracting a multiple of a lemma, by splitting into the cases of a choice, or by
 * induction over its loop. What is left is bounded in the same way, depth first, and the search
 * stops once a bound is good enough. Every step is sound alone, so giving up loses only precision.
 */
#include "interp/relations/search.h"

enum { STEPS_PER_QUESTION = 256, DEEPEST_SEARCH = 24 };
/* How many lemmas on one path may bring in terms that are later than the one that they remove. */
enum { MOST_DETOURS = 3 };
enum { MOST_MATCHES = 12, MOST_CASES = 8, LARGEST_SCALE = 1 << 20 };

/* `terms + number`. The terms are NULL, unless the search keeps some names. */
typedef struct LowerBound {
    const Symbolic *terms;
    __int128 number;
} LowerBound;

static const LowerBound no_bound = {NULL, -ENDLESS};

/* The lemmas on the path so far. Using one again would only go round in a circle. */
typedef struct Used {
    const struct Used *outer;
    const Symbolic *slack;
} Used;

typedef struct ProofSearch {
    Relations *relations;
    int *steps_left;
    const Known *known;
    const Used *used;
    int depth, detours;
    /* NULL when the search is for a proof. Otherwise it is for the best bound. */
    NameFilter *keeps;
    const void *data;
} ProofSearch;

/* To show that `sum >= enough`. */
typedef struct SumGoal {
    const Sum *sum;
    __int128 enough;
} SumGoal;

static LowerBound bound_of(ProofSearch search, SumGoal goal);
static bool holds(ProofSearch search, const Symbolic *condition);

/* Bounds. */

static bool is_none(LowerBound bound)
{
    return bound.number <= -ENDLESS;
}

static bool reaches(LowerBound bound, SumGoal goal)
{
    return !bound.terms && bound.number >= goal.enough;
}

static bool is_small(__int128 number)
{
    return number >= -LARGEST_NUMBER && number <= LARGEST_NUMBER;
}

static const Symbolic *bound_expression(ProofSearch search, LowerBound bound)
{
    if (!is_small(bound.number))
        return NULL;
    return bound.terms ? symbolic_linear(bound.terms, 1, (int64_t)bound.number)
                       : symbolic_constant(search.relations->algebra, (int64_t)bound.number);
}

static LowerBound as_bound(const Symbolic *a)
{
    if (!a)
        return no_bound;
    return symbolic_is_constant(a) ? (LowerBound){NULL, a->constant} : (LowerBound){a, 0};
}

static LowerBound better(ProofSearch search, LowerBound a, LowerBound b)
{
    if (a.terms == b.terms || is_none(a) || is_none(b))
        return a.number >= b.number ? a : b;
    const Symbolic *both = symbolic_max(bound_expression(search, a), bound_expression(search, b));
    return both ? as_bound(both) : a;
}

static LowerBound worse(ProofSearch search, LowerBound a, LowerBound b)
{
    if (a.terms == b.terms || is_none(a) || is_none(b))
        return a.number <= b.number ? a : b;
    return as_bound(symbolic_min(bound_expression(search, a), bound_expression(search, b)));
}

/* `(bound + offset) / scale`, rounded up. */
static LowerBound scaled_back(ProofSearch search, LowerBound bound, __int128 offset, int64_t scale)
{
    bound.number += offset;
    if (bound.number - offset <= -ENDLESS || bound.number <= -ENDLESS)
        return no_bound;
    if (scale == 1)
        return bound;
    if (bound.terms)
        return as_bound(symbolic_ceil_divide(bound_expression(search, bound),
                                             symbolic_constant(search.relations->algebra, scale)));
    return (LowerBound){NULL, bound.number / scale + (bound.number % scale > 0)};
}

/* The least number from this one up that has the residue. */
static __int128 rounded_up(__int128 number, Congruence congruence)
{
    __int128 lack = (congruence.residue - number) % congruence.modulus;
    return number + (lack < 0 ? lack + congruence.modulus : lack);
}

static bool is_kept(ProofSearch search, const Symbolic *a)
{
    if (!search.keeps || a->kind == SYMBOLIC_NAME)
        return search.keeps && search.keeps(a, search.data);
    for (uint32_t i = 0; i < a->count; i++)
        if (!is_kept(search, a->parts[i].of))
            return false;
    return true;
}

/* In a bound for people to read, the end of a type is only noise. */
static bool is_telling(ProofSearch search, __int128 limit)
{
    return search.keeps ? limit > -INT32_MAX && limit < INT32_MAX : limit > -ENDLESS;
}

/* With the limits of each term that is not kept. */
static LowerBound bound_by_limits(ProofSearch search, const Sum *sum)
{
    if (!search.keeps)
        return (LowerBound){NULL, sum_limits(search.relations, sum).min};
    Sum kept = *sum;
    __int128 number = 0;
    for (const SymbolicPart *term = sum->terms; term < sum->terms + sum->count; term++) {
        if (is_kept(search, term->of))
            continue;
        __int128 least = multiple_limits(search.relations, *term).min;
        if (!is_telling(search, least / magnitude(term->factor)))
            return no_bound;
        number += least;
        sum_add(&kept, term->of, -term->factor);
    }
    return scaled_back(search, as_bound(sum_finish(&kept)), number, 1);
}

static bool is_at_least(ProofSearch search, int sign, const Symbolic *a, __int128 least)
{
    if (!a)
        return false;
    Sum sum = sum_of(a);
    sum.constant *= sign;
    for (uint32_t i = 0; i < sum.count; i++)
        sum.terms[i].factor *= sign;
    search.keeps = NULL;
    SumGoal goal = {&sum, least};
    return reaches(bound_of(search, goal), goal);
}

/* Lemmas. */

/* The part of the sum that is to go: `sign * weight * of`, where the weight is not negative. */
typedef struct Pivot {
    const Symbolic *of;
    int sign;
    int64_t number;
    /* In place of the number, if the weight is no constant. */
    const Symbolic *weight;
} Pivot;

static Pivot pivot_of(SymbolicPart term)
{
    return (Pivot){term.of, term.factor > 0 ? 1 : -1, magnitude(term.factor)};
}

/* The lemma has the pivot with the same sign, so a multiple of it cancels that. */
static LowerBound bound_by_lemma(ProofSearch search, SumGoal goal, Pivot pivot, Lemma lemma)
{
    int64_t scale = lemma.slack ? factor_in(lemma.slack, pivot.of) * pivot.sign : 0;
    if (scale <= 0)
        return no_bound;
    search.used = &(Used){search.used, lemma.slack};
    if (!pivot.weight && pivot.number % scale == 0) {
        pivot.number /= scale;
        scale = 1;
    }
    if (scale > LARGEST_SCALE || (lemma.proviso && !holds(search, lemma.proviso)))
        return no_bound;
    Sum rest = *goal.sum;
    if (scale > 1)
        sum_add(&rest, sum_finish(goal.sum), scale - 1);
    if (pivot.weight)
        sum_add(&rest,
                symbolic_multiply(symbolic_linear(lemma.slack, 1, -lemma.least), pivot.weight), -1);
    else
        sum_add(&rest, lemma.slack, -pivot.number);
    __int128 offset = pivot.weight ? 0 : (__int128)pivot.number * lemma.least;
    __int128 enough = search.keeps ? ENDLESS : scale * (goal.enough - 1) + 1 - offset;
    return scaled_back(search, bound_of(search, (SumGoal){&rest, enough}), offset, scale);
}

static LowerBound bound_by_limit(ProofSearch search, SumGoal goal, Pivot pivot)
{
    __int128 least = multiple_limits(search.relations, (SymbolicPart){pivot.sign, pivot.of}).min;
    if (!is_telling(search, least) || (pivot.weight && !is_small(least)))
        return no_bound;
    if (pivot.weight)
        return bound_by_lemma(
            search, goal, pivot,
            (Lemma){symbolic_linear(pivot.of, pivot.sign, 0), NULL, (int64_t)least});
    SymbolicPart term = {pivot.sign * pivot.number, pivot.of};
    __int128 offset = multiple_limits(search.relations, term).min;
    if (offset <= -ENDLESS)
        return no_bound;
    Sum rest = *goal.sum;
    sum_add(&rest, term.of, -term.factor);
    __int128 enough = search.keeps ? ENDLESS : goal.enough - offset;
    return scaled_back(search, bound_of(search, (SumGoal){&rest, enough}), offset, 1);
}

typedef struct Matches {
    const Used *used;
    Pivot pivot;
    size_t count;
    Lemma lemmas[MOST_MATCHES];
} Matches;

static bool is_new(const Matches *matches, const Lemma *lemma)
{
    for (const Used *used = matches->used; used; used = used->outer)
        if (used->slack == lemma->slack)
            return false;
    for (const Lemma *other = matches->lemmas; other < matches->lemmas + matches->count; other++)
        if (other->slack == lemma->slack && other->least >= lemma->least && !other->proviso)
            return false;
    return true;
}

static void add_matches(void *data, const Lemmas *lemmas)
{
    Matches *matches = data;
    for (const Lemma *lemma = lemmas->items; lemma < lemmas->items + lemmas->count; lemma++)
        if (lemma->slack && factor_in(lemma->slack, matches->pivot.of) * matches->pivot.sign > 0 &&
            matches->count < MOST_MATCHES && is_new(matches, lemma))
            matches->lemmas[matches->count++] = *lemma;
}

static void find_matches(ProofSearch search, Pivot pivot, Matches *matches)
{
    matches->used = search.used;
    matches->pivot = pivot;
    matches->count = 0;
    visit_known(search.relations, search.known, add_matches, matches);
    if (variable_of(pivot.of))
        add_matches(matches, variable_lemmas(search.relations, variable_of(pivot.of)));
    for (uint32_t i = 0; i < atom_count(pivot.of); i++)
        if (atom_of(pivot.of, i)->kind != SYMBOLIC_NAME)
            add_matches(matches, defining_lemmas(atom_of(pivot.of, i)));
}

/* A counter that is below its bound is a whole stride below it, if they have one residue. */
static Lemma tightened(ProofSearch search, Pivot pivot, Lemma lemma)
{
    const SlotVariable *variable = variable_of(pivot.of);
    if (!variable || magnitude(variable->stride) <= 1 || !is_small(lemma.least))
        return lemma;
    Sum slack = sum_of(lemma.slack);
    lemma.least =
        (int64_t)rounded_up(lemma.least, congruence_of(search.relations, search.known, &slack));
    return lemma;
}

/* Tries the lemmas that are detours, or those that are not. */
static LowerBound bound_by_matches(ProofSearch search, SumGoal goal, const Matches *matches,
                                   bool are_detours)
{
    LowerBound best = no_bound;
    uint64_t rank = rank_of(matches->pivot.of);
    search.detours += are_detours;
    for (size_t i = 0; i < matches->count && search.detours <= MOST_DETOURS; i++)
        if (!reaches(best, goal) && (rank_of(matches->lemmas[i].slack) > rank) == are_detours)
            best = better(search, best,
                          bound_by_lemma(search, goal, matches->pivot,
                                         tightened(search, matches->pivot, matches->lemmas[i])));
    return best;
}

/* Wrapping takes away from a number that is too large, and adds to one that is too small. */
static LowerBound bound_by_unwrapping(ProofSearch search, SumGoal goal, Pivot pivot,
                                      const SlotVariable *variable)
{
    Bounds room =
        fact_limits(search.relations->code->types[variable->quantity.slot]->width, UNKNOWN);
    if (!is_at_least(search, -pivot.sign, variable->unwrapped,
                     pivot.sign > 0 ? -room.max : room.min))
        return no_bound;
    const Symbolic *excess = symbolic_subtract(pivot.of, variable->unwrapped);
    return bound_by_lemma(search, goal, pivot, (Lemma){symbolic_linear(excess, pivot.sign, 0)});
}

/* Cases. */

/* The bound where the pivot equals `value`, and the condition holds. */
static LowerBound bound_in_case(ProofSearch search, SumGoal goal, Pivot pivot,
                                const Symbolic *value, const Symbolic *condition)
{
    Known known = {search.known};
    add_lemmas(search.relations, &known.lemmas, condition);
    search.known = &known;
    const Symbolic *excess = symbolic_subtract(pivot.of, value);
    return bound_by_lemma(search, goal, pivot, (Lemma){symbolic_linear(excess, pivot.sign, 0)});
}

static LowerBound bound_by_choice(ProofSearch search, SumGoal goal, Pivot pivot,
                                  const Symbolic *condition, const Symbolic *const *values)
{
    LowerBound first = bound_in_case(search, goal, pivot, values[0], condition);
    if (is_none(first) || (!search.keeps && !reaches(first, goal)))
        return no_bound;
    return worse(search, first,
                 bound_in_case(search, goal, pivot, values[1], symbolic_not(condition)));
}

static LowerBound bound_by_extremum(ProofSearch search, SumGoal goal, Pivot pivot)
{
    const Symbolic *values[] = {left_of(pivot.of), right_of(pivot.of)};
    const Symbolic *lead = symbolic_linear(symbolic_subtract(values[0], values[1]), -pivot.sign, 0);
    return bound_by_choice(search, goal, pivot, slack_condition(lead), values);
}

static LowerBound bound_by_selection(ProofSearch search, SumGoal goal, Pivot pivot,
                                     const SlotVariable *variable)
{
    Relations *relations = search.relations;
    const Slot *slots =
        step_operands(relations->code, writer_of(relations, variable->quantity.slot)).items;
    const Symbolic *condition = condition_of(relations, slots[0]);
    const Symbolic *first = expression_of(relations, slots[1]);
    const Symbolic *values[] = {first, expression_of(relations, slots[2])};
    return bound_by_choice(search, goal, pivot, condition, values);
}

/* NULL unless the term is a variable that the edges into the block give values to. */
static const SlotVariable *parameter_of(const Relations *relations, const Symbolic *term,
                                        uint32_t node)
{
    const SlotVariable *variable = variable_of(term);
    bool is_parameter =
        variable && (variable->kind == VARIABLE_JOINED || variable->kind == VARIABLE_CARRIED);
    return is_parameter && relations->slots[variable->quantity.slot].node == node + 1 ? variable
                                                                                      : NULL;
}

/* The bound when the block has been entered along one edge. */
static LowerBound bound_along(ProofSearch search, SumGoal goal, const Entrance *entrance)
{
    Relations *relations = search.relations;
    Sum passed = *goal.sum;
    for (const SymbolicPart *term = goal.sum->terms; term < goal.sum->terms + goal.sum->count;
         term++) {
        const SlotVariable *variable = parameter_of(relations, term->of, entrance->edge->target);
        if (!variable)
            continue;
        sum_add(&passed, term->of, -term->factor);
        sum_add(&passed, value_along(relations, variable, entrance), term->factor);
    }
    search.known = &(Known){search.known, relations->nodes[entrance->source].end,
                            entrance_lemmas(relations, entrance)};
    return bound_of(search, (SumGoal){&passed, goal.enough});
}

static LowerBound bound_by_entrances(ProofSearch search, SumGoal goal, uint32_t node)
{
    const Entrance *first = search.relations->nodes[node].entrances;
    LowerBound worst = no_bound;
    size_t count = 0;
    for (const Entrance *entrance = first; entrance; entrance = entrance->next) {
        LowerBound bound = ++count > MOST_CASES ? no_bound : bound_along(search, goal, entrance);
        if (is_none(bound) || (!search.keeps && !reaches(bound, goal)))
            return no_bound;
        worst = entrance == first ? bound : worse(search, worst, bound);
    }
    return worst;
}

/* Induction. */

/* Whether the sum is made of the parameters of the loop's head, and of what stays the same in it.
 */
static bool suits_induction(const Relations *relations, const Sum *sum, uint32_t head)
{
    for (const SymbolicPart *term = sum->terms; term < sum->terms + sum->count; term++)
        if (!parameter_of(relations, term->of, head) && !precedes_node(relations, term->of, head))
            return false;
    return true;
}

/* An induction speaks of earlier iterations, so of all that is known it may keep only the
 * hypotheses about its own loop and those before. */
static void keep_hypotheses(ProofSearch search, uint32_t head, Lemmas *lemmas)
{
    for (const Known *known = search.known; known; known = known->outer)
        for (uint32_t i = 0; known->head && known->head <= head && i < known->lemmas.count; i++)
            LIST_PUSH(&search.relations->arena, lemmas, known->lemmas.items[i]);
}

/* Whether all of the goals hold each time that the head of the loop is entered. */
static bool hold_by_induction(ProofSearch search, uint32_t head, const SumGoal *goals, size_t count)
{
    Relations *relations = search.relations;
    Known earlier = {.head = head};
    keep_hypotheses(search, head, &earlier.lemmas);
    Known assumed = {&earlier, .head = head};
    for (const SumGoal *goal = goals; goal < goals + count; goal++) {
        if (!suits_induction(relations, goal->sum, head) || goal->enough != (int64_t)goal->enough)
            return false;
        LIST_PUSH(&relations->arena, &assumed.lemmas,
                  (Lemma){sum_finish(goal->sum), NULL, (int64_t)goal->enough});
    }
    search.used = NULL;
    for (int repeats = 0; repeats < 2; repeats++) {
        search.known = repeats ? &assumed : &earlier;
        for (const Entrance *entrance = relations->nodes[head].entrances; entrance;
             entrance = entrance->next)
            for (size_t i = 0; (entrance->source >= head) == repeats && i < count; i++)
                if (!reaches(bound_along(search, goals[i], entrance), goals[i]))
                    return false;
    }
    return true;
}

/* One induction may need another over the same loop, as when two ends of a search close in. */
static bool may_start_induction(ProofSearch search, uint32_t head)
{
    enum { MOST_HYPOTHESES = 3 };
    uint32_t count = 0;
    for (const Known *known = search.known; known; known = known->outer)
        count += known->head == head ? known->lemmas.count : 0;
    return !search.keeps && count < MOST_HYPOTHESES;
}

/* A variable that is advanced by a sum which may wrap keeps to no bound that could be found here.
 */
static bool may_wrap_around(Relations *relations, const SlotVariable *variable, uint32_t head)
{
    for (const Entrance *entrance = relations->nodes[head].entrances; entrance;
         entrance = entrance->next) {
        const Symbolic *next =
            entrance->source >= head ? value_along(relations, variable, entrance) : NULL;
        if (next && variable_of(next) && variable_of(next)->may_wrap)
            return true;
    }
    return false;
}

/* The search. */

static LowerBound bound_by_variable(ProofSearch search, SumGoal goal, Pivot pivot,
                                    const SlotVariable *variable)
{
    Relations *relations = search.relations;
    uint32_t node = relations->slots[variable->quantity.slot].node - 1;
    if (variable->kind == VARIABLE_WRAPPED)
        return bound_by_unwrapping(search, goal, pivot, variable);
    if (variable->kind == VARIABLE_SELECTED)
        return bound_by_selection(search, goal, pivot, variable);
    if (variable->kind == VARIABLE_FREE || pivot.weight)
        return no_bound;
    if (variable->kind == VARIABLE_JOINED)
        return bound_by_entrances(search, goal, node);
    bool is_proved = relations->code->nodes[node].counter.index != variable->quantity.slot &&
                     may_start_induction(search, node) &&
                     !may_wrap_around(relations, variable, node) &&
                     hold_by_induction(search, node, &goal, 1);
    return is_proved ? (LowerBound){NULL, goal.enough} : no_bound;
}

/* `s > t` if `b*s > b*t` and b is not negative. A quotient by b can be estimated in that. */
static LowerBound bound_by_scaling(ProofSearch search, SumGoal goal, const Symbolic *divisor)
{
    if (search.keeps || !is_small(goal.enough - 1) || !is_at_least(search, 1, divisor, 0))
        return no_bound;
    const Symbolic *excess = symbolic_linear(sum_finish(goal.sum), 1, (int64_t)(1 - goal.enough));
    return is_at_least(search, 1, symbolic_multiply(excess, divisor), 1)
               ? (LowerBound){NULL, goal.enough}
               : no_bound;
}

static LowerBound bound_by_definition(ProofSearch search, SumGoal goal, Pivot pivot)
{
    const Symbolic *atom = pivot.of;
    if (variable_of(atom))
        return bound_by_variable(search, goal, pivot, variable_of(atom));
    if (atom->kind == (pivot.sign > 0 ? SYMBOLIC_MIN : SYMBOLIC_MAX))
        return bound_by_extremum(search, goal, pivot);
    if (atom->kind == SYMBOLIC_QUOTIENT && !constant_divisor(atom) && !pivot.weight)
        return bound_by_scaling(search, goal, right_of(atom));
    return no_bound;
}

static LowerBound bound_by_factor(ProofSearch search, SumGoal goal, const Symbolic *product);

static LowerBound bound_by_pivot(ProofSearch search, SumGoal goal, Pivot pivot)
{
    Matches matches;
    find_matches(search, pivot, &matches);
    LowerBound best = bound_by_matches(search, goal, &matches, false);
    if (!reaches(best, goal) && pivot.of->kind == SYMBOLIC_PRODUCT)
        best = better(search, best, bound_by_factor(search, goal, pivot.of));
    if (!reaches(best, goal) && (goal.sum->count > 1 || pivot.weight))
        best = better(search, best, bound_by_limit(search, goal, pivot));
    if (!reaches(best, goal))
        best = better(search, best, bound_by_definition(search, goal, pivot));
    if (!reaches(best, goal))
        best = better(search, best, bound_by_matches(search, goal, &matches, true));
    return best;
}

/* Eliminates the last atom of a product from all of the terms that have it. */
static LowerBound bound_by_factor(ProofSearch search, SumGoal goal, const Symbolic *product)
{
    const Symbolic *atom = NULL;
    for (uint32_t i = 0; i < product->count; i++)
        if (!is_kept(search, atom_of(product, i)) &&
            (!atom || rank_of(atom_of(product, i)) > rank_of(atom)))
            atom = atom_of(product, i);
    const Symbolic *weight = symbolic_constant(search.relations->algebra, 0);
    for (const SymbolicPart *term = goal.sum->terms; term < goal.sum->terms + goal.sum->count;
         term++) {
        const Symbolic *cofactor = term_divide(term->of, atom);
        weight = cofactor ? symbolic_add_multiple(weight, cofactor, term->factor) : weight;
    }
    for (int sign = 1; sign >= -1; sign -= 2) {
        const Symbolic *size = symbolic_linear(weight, sign, 0);
        if (size && is_at_least(search, 1, size, 0))
            return bound_by_pivot(search, goal, (Pivot){atom, sign, .weight = size});
    }
    return no_bound;
}

/* NULL if all are kept. */
static const SymbolicPart *last_term(ProofSearch search, const Sum *sum)
{
    const SymbolicPart *last = NULL;
    uint64_t highest = 0;
    for (const SymbolicPart *term = sum->terms; term < sum->terms + sum->count; term++) {
        uint64_t rank = rank_of(term->of);
        if (rank >= highest && !is_kept(search, term->of)) {
            last = term;
            highest = rank;
        }
    }
    return last;
}

static bool has_terms_of(const Sum *sum, const Symbolic *a)
{
    bool has_all = sum->count == (a->kind == SYMBOLIC_SUM ? a->count : 1);
    for (uint32_t i = 0; has_all && i < sum->count; i++)
        has_all = factor_in(a, sum->terms[i].of) == sum->terms[i].factor;
    return has_all;
}

/* Most goals only restate what defines their last term, as `i < n` does for a counter. */
static bool restates_definition(ProofSearch search, SumGoal goal, const Symbolic *term)
{
    SlotVariable *variable = variable_of(term);
    if (!variable && (term->kind == SYMBOLIC_NAME || term->kind == SYMBOLIC_PRODUCT))
        return false;
    const Lemmas *lemmas =
        variable ? variable_lemmas(search.relations, variable) : defining_lemmas(term);
    for (const Lemma *lemma = lemmas->items; lemma < lemmas->items + lemmas->count; lemma++)
        if (lemma->slack && !lemma->proviso && has_terms_of(goal.sum, lemma->slack) &&
            (__int128)lemma->least - lemma->slack->constant + goal.sum->constant >= goal.enough)
            return true;
    return false;
}

/* `best` is the bound by limits. */
static LowerBound bound_by_elimination(ProofSearch search, SumGoal goal, SymbolicPart term,
                                       LowerBound best)
{
    if (!search.keeps && restates_definition(search, goal, term.of))
        return (LowerBound){NULL, goal.enough};
    Congruence congruence = congruence_of(search.relations, search.known, goal.sum);
    if (congruence.modulus > 1 && !search.keeps)
        goal.enough = rounded_up(goal.enough, congruence) - congruence.modulus + 1;
    if (!reaches(best, goal))
        best = better(search, best, bound_by_pivot(search, goal, pivot_of(term)));
    if (congruence.modulus > 1 && !best.terms && !is_none(best))
        best.number = rounded_up(best.number, congruence);
    return best;
}

static LowerBound bound_of(ProofSearch search, SumGoal goal)
{
    Relations *relations = search.relations;
    if (goal.sum->has_failed || (!search.keeps && (goal.enough >= ENDLESS / 2)))
        return no_bound;
    WideBounds limits = sum_limits(relations, goal.sum);
    /* No lemma can help one whose greatest value falls short, unless the place is never reached. */
    if (!search.keeps && (limits.min >= goal.enough || limits.max < goal.enough))
        return (LowerBound){NULL, limits.min};
    LowerBound best =
        search.keeps ? bound_by_limits(search, goal.sum) : (LowerBound){NULL, limits.min};
    const SymbolicPart *term = last_term(search, goal.sum);
    if (!term || ++search.depth > DEEPEST_SEARCH || --*search.steps_left < 0 ||
        --relations->fuel < 0 || goal.enough <= -ENDLESS / 2 || !relations_descend(relations))
        return best;
    best = bound_by_elimination(search, goal, *term, best);
    relations->depth--;
    return best;
}

/* Conditions. */

static bool holds_given(ProofSearch search, const Symbolic *assumed, const Symbolic *condition)
{
    Known known = {search.known};
    add_lemmas(search.relations, &known.lemmas, assumed);
    search.known = &known;
    return holds(search, condition);
}

/* `x + 1` differs from `x` even where it wraps. */
static bool has_nonzero_residue(const Relations *relations, const Symbolic *a)
{
    Sum terms = sum_of(a);
    Sum congruent = terms;
    unsigned width = 64;
    for (const SymbolicPart *term = terms.terms; term < terms.terms + terms.count; term++) {
        const SlotVariable *variable = variable_of(term->of);
        if (!variable || variable->kind != VARIABLE_WRAPPED)
            continue;
        width = (unsigned)smaller(width, relations->code->types[variable->quantity.slot]->width);
        sum_add(&congruent, term->of, -term->factor);
        sum_add(&congruent, variable->unwrapped, term->factor);
    }
    return !congruent.has_failed && congruent.count == 0 &&
           ((uint64_t)congruent.constant & word_mask(width)) != 0;
}

/* Were it zero, it would have to be positive or negative as well. */
static bool is_never_zero(ProofSearch search, const Symbolic *a)
{
    Known known = {search.known};
    add_lemmas(search.relations, &known.lemmas, symbolic_node(SYMBOLIC_ZERO, a, NULL));
    search.known = &known;
    return is_at_least(search, 1, a, 1) || is_at_least(search, -1, a, 1);
}

static bool holds(ProofSearch search, const Symbolic *condition)
{
    if (!condition || symbolic_is_constant(condition))
        return symbolic_is(condition, true);
    const Symbolic *left = left_of(condition);
    switch (condition->kind) {
    case SYMBOLIC_NOT_NEGATIVE:
        return is_at_least(search, 1, left, 0);
    case SYMBOLIC_ZERO:
        return is_at_least(search, 1, left, 0) && is_at_least(search, -1, left, 0);
    case SYMBOLIC_NOT_ZERO:
        return has_nonzero_residue(search.relations, left) || is_never_zero(search, left);
    case SYMBOLIC_BOTH:
        return holds(search, left) && holds(search, right_of(condition));
    default:
        return holds_given(search, symbolic_not(right_of(condition)), left) ||
               holds_given(search, symbolic_not(left), right_of(condition));
    }
}

/* Questions. Each has its own count of steps, so that one never starves another. */

#define NEW_SEARCH(relations, at) \
    ((ProofSearch){relations, &(int){STEPS_PER_QUESTION}, &(Known){.point = (at)}})

bool proves(Relations *relations, Point point, const Symbolic *condition)
{
    if (condition && condition->kind == SYMBOLIC_BOTH)
        return proves(relations, point, left_of(condition)) &&
               proves(relations, point, right_of(condition));
    if (condition && condition->kind == SYMBOLIC_NOT_NEGATIVE)
        return proves_at_least(relations, point, 1, left_of(condition), 0);
    return holds(NEW_SEARCH(relations, point), condition);
}

static bool is_same_question(const BoundQuestion *a, const BoundQuestion *b)
{
    return a->subject == b->subject && a->sign == b->sign && a->least == b->least &&
           a->point.branches == b->point.branches && a->point.assertions == b->point.assertions;
}

bool proves_at_least(Relations *relations, Point point, int sign, const Symbolic *a, int64_t least)
{
    if (!a)
        return false;
    BoundQuestion question = {a, point, least, sign};
    BoundQuestion *recent = &relations->questions[(2 * a->number + (sign > 0)) % RECENT_QUESTIONS];
    if (is_same_question(recent, &question))
        return recent->is_proved;
    question.is_proved = is_at_least(NEW_SEARCH(relations, point), sign, a, least);
    /* Inside another search, the lemmas that it needs may still be in the making. */
    if (question.is_proved || relations->depth == 0)
        *recent = question;
    return question.is_proved;
}

bool proves_fit(Relations *relations, Point point, const Symbolic *a, unsigned width)
{
    Bounds room = fact_limits(width, UNKNOWN);
    return proves_at_least(relations, point, -1, a, -room.max) &&
           proves_at_least(relations, point, 1, a, room.min);
}

bool proves_invariants(Relations *relations, uint32_t head, const Symbolic *a, const Symbolic *b)
{
    if (!a || !b)
        return false;
    Sum sums[] = {sum_of(a), sum_of(b)};
    SumGoal goals[] = {{&sums[0]}, {&sums[1]}};
    return hold_by_induction(NEW_SEARCH(relations, (Point){0}), head, goals, a == b ? 1 : 2);
}

const Symbolic *lower_bound(Relations *relations, Point point, const Symbolic *a, NameFilter *keeps,
                            const void *data)
{
    if (!a)
        return NULL;
    ProofSearch search = NEW_SEARCH(relations, point);
    search.keeps = keeps;
    search.data = data;
    Sum sum = sum_of(a);
    return bound_expression(search, bound_of(search, (SumGoal){&sum, ENDLESS}));
}
