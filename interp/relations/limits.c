/* What a search knows of a sum without taking it apart: its limits, its residue, and the lemmas at
 * hand. `symbolic_bounds` will not do, since it drops the ends of a type. */
#include "interp/relations/search.h"

static __int128 clamped(__int128 number)
{
    return number <= -ENDLESS ? -ENDLESS : number >= ENDLESS ? ENDLESS : number;
}

static __int128 lesser(__int128 a, __int128 b)
{
    return a < b ? a : b;
}

static __int128 greater(__int128 a, __int128 b)
{
    return a > b ? a : b;
}

/* A lower bound that is too large is weakened, so that it is not taken for none. */
static WideBounds weakened(WideBounds a)
{
    return (WideBounds){lesser(clamped(a.min), ENDLESS / 2), greater(clamped(a.max), -ENDLESS / 2)};
}

static __int128 product(__int128 a, __int128 b)
{
    __int128 result;
    if (a == (int64_t)a && b == (int64_t)b)
        return (__int128)(int64_t)a * (int64_t)b;
    if (__builtin_mul_overflow(a, b, &result))
        return (a < 0) == (b < 0) ? ENDLESS : -ENDLESS;
    return result;
}

static WideBounds product_limits(WideBounds a, WideBounds b)
{
    WideBounds limits = {ENDLESS, -ENDLESS};
    for (int corner = 0; corner < 4; corner++) {
        __int128 value = product(corner & 1 ? a.min : a.max, corner & 2 ? b.min : b.max);
        limits = (WideBounds){lesser(limits.min, value), greater(limits.max, value)};
    }
    return weakened(limits);
}

static __int128 quotient(__int128 a, __int128 divisor)
{
    return a == ENDLESS || a == -ENDLESS ? a : a / divisor - (a % divisor < 0);
}

/* A symbol of the user's that is never negative is an extent. */
static WideBounds name_limits(const Relations *relations, const Symbolic *name)
{
    if (variable_of(name))
        return (WideBounds){name->limits.min, name->limits.max};
    return name->limits.min == 0 ? (WideBounds){0, relations->largest_extent}
                                 : (WideBounds){INT64_MIN, INT64_MAX};
}

static WideBounds pair_limits(SymbolicKind kind, WideBounds a, WideBounds b)
{
    if (kind == SYMBOLIC_MIN)
        return (WideBounds){lesser(a.min, b.min), lesser(a.max, b.max)};
    if (kind == SYMBOLIC_MAX)
        return (WideBounds){greater(a.min, b.min), greater(a.max, b.max)};
    if (b.min < 0)
        return (WideBounds){-ENDLESS, ENDLESS};
    if (kind == SYMBOLIC_REMAINDER)
        return (WideBounds){0, b.max == ENDLESS ? b.max : b.max - 1};
    __int128 least = greater(b.min, 1);
    __int128 most = greater(b.max, 1);
    return (WideBounds){quotient(a.min, a.min < 0 ? least : most),
                        quotient(a.max, a.max < 0 ? most : least)};
}

static WideBounds parts_limits(const Relations *relations, const SymbolicPart *parts,
                               uint32_t count, int64_t constant)
{
    WideBounds total = {constant, constant};
    for (uint32_t i = 0; i < count; i++) {
        WideBounds limits = multiple_limits(relations, parts[i]);
        total.min = lesser(total.min, limits.min) <= -ENDLESS ? -ENDLESS : total.min + limits.min;
        total.max = greater(total.max, limits.max) >= ENDLESS ? ENDLESS : total.max + limits.max;
    }
    return weakened(total);
}

static WideBounds compound_limits(const Relations *relations, const Symbolic *term)
{
    if (term->kind != SYMBOLIC_PRODUCT)
        return pair_limits(term->kind, term_limits(relations, left_of(term)),
                           term_limits(relations, right_of(term)));
    WideBounds limits = {1, 1};
    for (uint32_t i = 0; i < term->count; i++)
        limits = product_limits(limits, term_limits(relations, term->parts[i].of));
    return limits;
}

WideBounds term_limits(const Relations *relations, const Symbolic *term)
{
    if (term->kind == SYMBOLIC_NAME)
        return name_limits(relations, term);
    if (term->kind == SYMBOLIC_SUM)
        return parts_limits(relations, term->parts, term->count, term->constant);
    TermNote *note = note_of_term(term);
    if (note->largest_extent != relations->largest_extent) {
        note->limits = compound_limits(relations, term);
        note->largest_extent = relations->largest_extent;
    }
    return note->limits;
}

WideBounds multiple_limits(const Relations *relations, SymbolicPart term)
{
    WideBounds limits = term_limits(relations, term.of);
    if (term.factor == 1 || term.factor == -1)
        return term.factor > 0 ? limits : (WideBounds){-limits.max, -limits.min};
    __int128 low = product(limits.min, term.factor);
    __int128 high = product(limits.max, term.factor);
    return weakened(term.factor > 0 ? (WideBounds){low, high} : (WideBounds){high, low});
}

WideBounds sum_limits(const Relations *relations, const Sum *sum)
{
    return parts_limits(relations, sum->terms, sum->count, sum->constant);
}

/* Lemmas. */

/* A divisor is never zero, since the program would have stopped there. */
static size_t division_lemmas(const Symbolic *atom, Lemma *lemmas)
{
    const Symbolic *a = left_of(atom);
    const Symbolic *b = right_of(atom);
    const Symbolic *rest =
        atom->kind == SYMBOLIC_REMAINDER ? atom : symbolic_subtract(a, symbolic_multiply(atom, b));
    const Symbolic *is_positive = constant_divisor(atom) ? NULL : slack_condition(b);
    if (!is_positive && !constant_divisor(atom))
        return 0;
    lemmas[0] = (Lemma){rest, is_positive};
    lemmas[1] = (Lemma){symbolic_subtract(b, rest), is_positive, 1};
    const Symbolic *both_are = is_positive ? symbolic_both(is_positive, slack_condition(a)) : NULL;
    if (!both_are)
        return 2;
    lemmas[2] = (Lemma){symbolic_subtract(a, atom), both_are};
    lemmas[3] = (Lemma){atom, both_are};
    return 4;
}

static size_t find_defining_lemmas(const Symbolic *atom, Lemma *lemmas)
{
    if (atom->kind == SYMBOLIC_QUOTIENT || atom->kind == SYMBOLIC_REMAINDER)
        return division_lemmas(atom, lemmas);
    if (atom->kind != SYMBOLIC_MIN && atom->kind != SYMBOLIC_MAX)
        return 0;
    for (size_t i = 0; i < 2; i++)
        lemmas[i] = (Lemma){symbolic_linear(symbolic_subtract(atom->parts[i].of, atom),
                                            atom->kind == SYMBOLIC_MIN ? 1 : -1, 0)};
    return 2;
}

const Lemmas *defining_lemmas(const Symbolic *atom)
{
    enum { MOST_DEFINING_LEMMAS = 4 };
    TermNote *note = note_of_term(atom);
    if (!note->lemmas.items) {
        Lemma lemmas[MOST_DEFINING_LEMMAS];
        uint32_t count = (uint32_t)find_defining_lemmas(atom, lemmas);
        note->lemmas = (Lemmas){COPY_ARRAY(atom->algebra->arena, lemmas, count), count};
    }
    return &note->lemmas;
}

static void visit_guards(Relations *relations, PathGuard *guard, LemmaVisitor *visit, void *data)
{
    enum { MOST_GUARDS = 64 };
    for (int count = 0; guard && count < MOST_GUARDS; count++, guard = guard->outer)
        visit(data, guard_lemmas(relations, guard));
}

void visit_known(Relations *relations, const Known *known, LemmaVisitor *visit, void *data)
{
    for (; known; known = known->outer) {
        visit(data, &known->lemmas);
        visit_guards(relations, known->point.branches, visit, data);
        visit_guards(relations, known->point.assertions, visit, data);
    }
    visit(data, &relations->premises);
}

/* Residues. */

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? magnitude(a) : common_divisor(b, a % b);
}

/* A product that is too large gives way to a divisor of it. */
static int64_t multiple_of(int64_t factor, int64_t stride)
{
    __int128 whole = (__int128)factor * stride;
    return whole >= -LARGEST_NUMBER && whole <= LARGEST_NUMBER ? (int64_t)whole : factor;
}

/* Replaces each variable that has a stride by its start. Returns a divisor of what that drops. */
static int64_t drop_strides(Relations *relations, Sum *sum)
{
    enum { MOST_REPLACED = 8 };
    int64_t modulus = 0;
    for (uint32_t i = sum->count, replaced = 0; i-- > 0 && replaced < MOST_REPLACED;) {
        SymbolicPart term = sum->terms[i];
        SlotVariable *variable = variable_of(term.of);
        if (!variable || variable->kind != VARIABLE_CARRIED)
            continue;
        variable_lemmas(relations, variable);
        if (variable->stride == 0 || (magnitude(variable->stride) == 1 && term.of->divisor == 1))
            continue;
        modulus = common_divisor(modulus, multiple_of(term.factor, variable->stride));
        sum_add(sum, term.of, -term.factor);
        sum_add(sum, variable->start, term.factor);
        i = sum->count;
        replaced++;
    }
    return modulus;
}

/* Where `n % 16 == 0` is known, puts `16*(n // 16)` for `n`. */
static void use_remainders(void *data, const Lemmas *lemmas)
{
    Sum *sum = data;
    for (const Lemma *lemma = lemmas->items; lemma < lemmas->items + lemmas->count; lemma++) {
        const Symbolic *slack = lemma->slack;
        if (!lemma->is_equation || slack->kind != SYMBOLIC_SUM ||
            !constant_divisor(slack->parts[slack->count - 1].of))
            continue;
        for (uint32_t i = 0; i < sum->count; i++) {
            if (sum->terms[i].of->kind == SYMBOLIC_NAME &&
                factor_in(slack, sum->terms[i].of) == 1) {
                sum_add(sum, slack, -sum->terms[i].factor);
                break;
            }
        }
    }
}

static int64_t term_divisor(SymbolicPart term)
{
    return multiple_of(term.factor,
                       term.of->kind == SYMBOLIC_NAME ? larger(term.of->divisor, 1) : 1);
}

static bool may_have_residue(const Sum *sum)
{
    for (uint32_t i = 0; i < sum->count; i++) {
        const SlotVariable *variable = variable_of(sum->terms[i].of);
        if (magnitude(term_divisor(sum->terms[i])) > 1 ||
            (variable && variable->kind == VARIABLE_CARRIED))
            return true;
    }
    return false;
}

Congruence congruence_of(Relations *relations, const Known *known, const Sum *sum)
{
    if (!may_have_residue(sum))
        return (Congruence){1};
    Sum rest = *sum;
    int64_t modulus = drop_strides(relations, &rest);
    visit_known(relations, known, use_remainders, &rest);
    for (uint32_t i = 0; i < rest.count; i++)
        modulus = common_divisor(modulus, term_divisor(rest.terms[i]));
    return rest.has_failed || modulus == 0 ? (Congruence){1} : (Congruence){modulus, rest.constant};
}
