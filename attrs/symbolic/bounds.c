/* The least and greatest values of an expression, as far as a short search finds them.
 *
 * Adding up the bounds of the terms misses that they move together, as in `n - 8*(n // 8)`. So the
 * search also trades one term for an estimate of it, from its definition or from a premise, in the
 * hope that the estimate cancels against the others. */
#include "attrs/symbolic/sum.h"

enum { DEEPEST_SEARCH = 6, LONGEST_SEARCH = 64 };

static const Bounds no_bounds = {-UNBOUNDED, UNBOUNDED};

/* Bounds that are huge are weakened, so that what is computed from them stays exact. */
static int64_t as_lower_bound(__int128 number)
{
    if (number < -LARGEST_NUMBER)
        return -UNBOUNDED;
    return number > LARGEST_NUMBER ? LARGEST_NUMBER : (int64_t)number;
}

static Bounds negated(Bounds a)
{
    return (Bounds){-a.max, -a.min};
}

static int64_t least_product(Bounds a, Bounds b)
{
    int64_t least = UNBOUNDED;
    for (int corner = 0; corner < 4; corner++) {
        __int128 product = (__int128)(corner & 1 ? a.min : a.max) * (corner & 2 ? b.min : b.max);
        least = smaller(least, as_lower_bound(product));
    }
    return least;
}

static Bounds product_bounds(Bounds a, Bounds b)
{
    return (Bounds){least_product(a, b), -least_product(negated(a), b)};
}

static int64_t divide_bound(int64_t bound, int64_t divisor)
{
    return magnitude(bound) == UNBOUNDED ? bound : divide_down(bound, divisor);
}

static int64_t divide_bound_up(int64_t bound, int64_t divisor)
{
    return -divide_bound(-bound, divisor);
}

/* The least value of `sign` times a sum or a term, from the bounds of each term alone. */
static int64_t least_by_terms(const Symbolic *a, int64_t sign)
{
    if (a->kind != SYMBOLIC_SUM)
        return least_product(symbolic_bounds(a), (Bounds){sign, sign});
    __int128 total = (__int128)sign * a->constant;
    for (uint32_t i = 0; i < a->count; i++) {
        int64_t factor = sign * a->parts[i].factor;
        int64_t least = least_product(symbolic_bounds(a->parts[i].of), (Bounds){factor, factor});
        if (least == -UNBOUNDED)
            return least;
        total += least;
    }
    return as_lower_bound(total);
}

/* The search. */

static bool gives_bound(const Symbolic *condition)
{
    return condition->kind == SYMBOLIC_NOT_NEGATIVE || condition->kind == SYMBOLIC_ZERO;
}

typedef struct BoundSearch {
    int *steps_left;
    int depth;
    const Symbolic *whole;
} BoundSearch;

static int64_t least_of(BoundSearch search);

/* Bounds the whole by way of `scale*whole + change`, where `change` is never positive. */
static int64_t least_after(BoundSearch search, int64_t scale, const Symbolic *change)
{
    search.depth++;
    search.whole = symbolic_add(symbolic_linear(search.whole, scale, 0), change);
    return divide_bound_up(least_of(search), scale);
}

/* Bounds the whole by subtracting a multiple of `slack`, which is never negative, so that `term`
 * cancels. Gives no bound if it cannot cancel. */
static int64_t least_given(BoundSearch search, SymbolicPart term, const Symbolic *slack)
{
    Sum sum = slack ? sum_of(slack) : (Sum){0};
    for (uint32_t i = 0; i < sum.count; i++)
        if (sum.terms[i].of == term.of && (sum.terms[i].factor > 0) == (term.factor > 0))
            return least_after(search, magnitude(sum.terms[i].factor),
                               symbolic_linear(slack, -magnitude(term.factor), 0));
    return -UNBOUNDED;
}

static int64_t least_by_premises(BoundSearch search, SymbolicPart term)
{
    const Algebra *algebra = term.of->algebra;
    int64_t best = -UNBOUNDED;
    for (uint32_t i = algebra->premises.count; i-- > 0 && *search.steps_left > 0;) {
        const Symbolic *condition = algebra->premises.items[i].condition;
        const Symbolic *slack = left_of(condition);
        if (!gives_bound(condition) || slack->kind != SYMBOLIC_SUM || slack->count < 2 ||
            !symbolic_mentions(slack, term.of))
            continue;
        best = larger(best, least_given(search, term, slack));
        if (condition->kind == SYMBOLIC_ZERO)
            best = larger(best, least_given(search, term, symbolic_linear(slack, -1, 0)));
    }
    return best;
}

/* Bounds the whole by estimating the atom in its term `weight*atom`. The weight has the sign of
 * `factor`. */
static int64_t least_by_atom(BoundSearch search, const Symbolic *atom, const Symbolic *weight,
                             int64_t factor)
{
    int64_t divisor = constant_divisor(atom);
    if (divisor) {
        const Symbolic *estimate = symbolic_linear(left_of(atom), 1, factor > 0 ? 1 - divisor : 0);
        const Symbolic *change = symbolic_add(estimate, symbolic_linear(atom, -divisor, 0));
        return least_after(search, divisor, symbolic_multiply(change, weight));
    }
    if (atom->kind != SYMBOLIC_MIN && atom->kind != SYMBOLIC_MAX) {
        int64_t bound = factor > 0 ? symbolic_bounds(atom).min : symbolic_bounds(atom).max;
        return least_after(search, 1, symbolic_multiply(symbolic_linear(atom, -1, bound), weight));
    }
    int64_t sides[2];
    for (size_t i = 0; i < 2; i++)
        sides[i] = least_after(
            search, 1, symbolic_multiply(symbolic_subtract(atom->parts[i].of, atom), weight));
    bool is_below_both = (atom->kind == SYMBOLIC_MIN) == (factor > 0);
    return is_below_both ? smaller(sides[0], sides[1]) : larger(sides[0], sides[1]);
}

static int64_t least_by_definition(BoundSearch search, SymbolicPart term)
{
    int64_t best = -UNBOUNDED;
    for (uint32_t i = atom_count(term.of); i-- > 0;) {
        const Symbolic *atom = atom_of(term.of, i);
        const Symbolic *rest = term_divide(term.of, atom);
        if (symbolic_bounds(rest).min >= 0)
            best = larger(best, least_by_atom(search, atom, symbolic_linear(rest, term.factor, 0),
                                              term.factor));
    }
    return best;
}

static int64_t least_of(BoundSearch search)
{
    if (!search.whole)
        return -UNBOUNDED;
    Sum sum = sum_of(search.whole);
    int64_t best = least_by_terms(search.whole, 1);
    if (sum.count < 2 || search.depth == DEEPEST_SEARCH || --*search.steps_left < 0 ||
        !algebra_spend(sum.algebra))
        return best;
    for (uint32_t i = sum.count; i-- > 0 && search.depth < 2;)
        best = larger(best, least_by_premises(search, sum.terms[i]));
    for (uint32_t i = sum.count; i-- > 0 && *search.steps_left > 0;)
        if (sum.terms[i].of->kind != SYMBOLIC_NAME)
            best = larger(best, least_by_definition(search, sum.terms[i]));
    return best;
}

static int64_t least_value(const Symbolic *a)
{
    int steps_left = LONGEST_SEARCH;
    return least_of((BoundSearch){&steps_left, 0, a});
}

/* Bounds by kind. */

static Bounds quotient_bounds(Bounds a, Bounds b)
{
    if (b.min < 0)
        return no_bounds;
    int64_t least = larger(b.min, 1);
    int64_t most = larger(b.max, 1);
    return (Bounds){divide_bound(a.min, a.min < 0 ? least : most),
                    divide_bound(a.max, a.max < 0 ? most : least)};
}

static Bounds pair_bounds(SymbolicKind kind, Bounds a, Bounds b)
{
    switch (kind) {
    case SYMBOLIC_QUOTIENT:
        return quotient_bounds(a, b);
    case SYMBOLIC_REMAINDER:
        return b.min < 0 ? no_bounds : (Bounds){0, b.max == UNBOUNDED ? b.max : b.max - 1};
    case SYMBOLIC_MIN:
        return (Bounds){smaller(a.min, b.min), smaller(a.max, b.max)};
    default:
        return (Bounds){larger(a.min, b.min), larger(a.max, b.max)};
    }
}

static Bounds own_bounds(const Symbolic *a)
{
    if (a->kind == SYMBOLIC_NAME)
        return (Bounds){as_lower_bound(a->limits.min), -as_lower_bound(-(__int128)a->limits.max)};
    if (a->kind != SYMBOLIC_PRODUCT)
        return pair_bounds(a->kind, symbolic_bounds(left_of(a)), symbolic_bounds(right_of(a)));
    Bounds bounds = {1, 1};
    for (uint32_t i = 0; i < a->count; i++)
        bounds = product_bounds(bounds, symbolic_bounds(a->parts[i].of));
    return bounds;
}

/* A premise about one term is in lowest terms, so that its factor is 1 or -1. */
static Bounds apply_premise(Bounds bounds, const Symbolic *term, const Symbolic *condition)
{
    const Symbolic *slack = left_of(condition);
    bool is_sum = slack->kind == SYMBOLIC_SUM && slack->count == 1;
    if (!gives_bound(condition) || (is_sum ? left_of(slack) : slack) != term)
        return bounds;
    int64_t factor = is_sum ? slack->parts[0].factor : 1;
    if (factor > 0 || condition->kind == SYMBOLIC_ZERO)
        bounds.min = larger(bounds.min, -factor * slack->constant);
    if (factor < 0 || condition->kind == SYMBOLIC_ZERO)
        bounds.max = smaller(bounds.max, -factor * slack->constant);
    return bounds;
}

/* Whether a search could do better than adding up the bounds of the sum's terms. */
static bool may_move_together(const Symbolic *sum)
{
    bool are_related = sum->algebra->premises.count > 0;
    uint64_t names = 0;
    for (uint32_t i = 0; i < sum->count; i++) {
        const Symbolic *term = sum->parts[i].of;
        are_related |= term->kind == SYMBOLIC_PRODUCT || (names & term->names);
        names |= term->names;
    }
    return are_related && sum->count > 1;
}

static Bounds find_bounds(const Symbolic *a)
{
    if (is_comparison(a) || is_connective(a))
        return (Bounds){0, 1};
    if (a->kind == SYMBOLIC_SUM && !may_move_together(a))
        return (Bounds){least_by_terms(a, 1), -least_by_terms(a, -1)};
    if (a->kind == SYMBOLIC_SUM)
        return (Bounds){least_value(a), -least_value(symbolic_linear(a, -1, 0))};
    Bounds bounds = own_bounds(a);
    for (uint32_t i = 0; i < a->algebra->premises.count; i++)
        bounds = apply_premise(bounds, a, a->algebra->premises.items[i].condition);
    return bounds;
}

Bounds symbolic_bounds(const Symbolic *a)
{
    if (!a)
        return no_bounds;
    if (symbolic_is_constant(a))
        return (Bounds){a->constant, a->constant};
    if (a->bounds_epoch != a->algebra->epoch) {
        Symbolic *cache = (Symbolic *)a;
        /* A premise can lead the search back here. */
        cache->bounds_epoch = a->algebra->epoch;
        cache->bounds = no_bounds;
        cache->bounds = find_bounds(a);
    }
    return a->bounds;
}
