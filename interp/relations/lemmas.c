/* Turns conditions into lemmas. */
#include "interp/relations/relations.h"

/* Further ones from the same source are dropped. */
enum { MOST_LEMMAS = 32 };

/* The term, if it is at most each of its parts: a minimum that is added, or a maximum that is taken
 * away. */
static const SymbolicPart *term_below_parts(const Sum *sum)
{
    for (const SymbolicPart *term = sum->terms; term < sum->terms + sum->count; term++)
        if (term->of->kind == (term->factor > 0 ? SYMBOLIC_MIN : SYMBOLIC_MAX))
            return term;
    return NULL;
}

/* `min(a, b) >= c` also gives `a >= c` and `b >= c`, which a question about `a` can find. */
static void add_lemma(Relations *relations, Lemmas *lemmas, Lemma lemma)
{
    if (!lemma.slack || symbolic_is_constant(lemma.slack) ||
        (lemmas->count >= MOST_LEMMAS && lemmas != &relations->premises))
        return;
    LIST_PUSH(&relations->arena, lemmas, lemma);
    Sum sum = sum_of(lemma.slack);
    const SymbolicPart *term = term_below_parts(&sum);
    for (size_t i = 0; term && i < 2; i++) {
        const Symbolic *excess = symbolic_subtract(term->of->parts[i].of, term->of);
        add_lemma(relations, lemmas,
                  (Lemma){symbolic_add_multiple(lemma.slack, excess, term->factor), lemma.proviso,
                          lemma.least});
    }
}

void add_slack(Relations *relations, Lemmas *lemmas, const Symbolic *slack)
{
    add_lemma(relations, lemmas, (Lemma){slack});
}

static void add_provided(Relations *relations, Lemmas *lemmas, const Symbolic *condition,
                         const Symbolic *proviso);

/* The same with one more proviso, which may be NULL as a condition is. */
static void add_if(Relations *relations, Lemmas *lemmas, const Symbolic *condition,
                   const Symbolic *proviso, const Symbolic *another)
{
    proviso = proviso ? symbolic_both(proviso, another) : another;
    if (proviso && !symbolic_is(proviso, false))
        add_provided(relations, lemmas, condition, proviso);
}

static void add_comparison(Relations *relations, Lemmas *lemmas, const Symbolic *condition,
                           const Symbolic *proviso)
{
    for (int sign = 1; sign >= -1; sign -= 2) {
        const Symbolic *side = symbolic_linear(left_of(condition), sign, 0);
        const Symbolic *has_sign = slack_condition(side);
        if (condition->kind == SYMBOLIC_ZERO)
            add_lemma(relations, lemmas, (Lemma){side, proviso, .is_equation = !proviso});
        else
            add_if(relations, lemmas, slack_condition(symbolic_linear(side, 1, -1)), proviso,
                   has_sign);
    }
}

static void add_provided(Relations *relations, Lemmas *lemmas, const Symbolic *condition,
                         const Symbolic *proviso)
{
    if (!condition || symbolic_is_constant(condition))
        return;
    if (condition->kind == SYMBOLIC_NOT_NEGATIVE)
        add_lemma(relations, lemmas, (Lemma){left_of(condition), proviso});
    else if (is_comparison(condition))
        add_comparison(relations, lemmas, condition, proviso);
    for (size_t i = 0; is_connective(condition) && i < 2; i++) {
        const Symbolic *part = condition->parts[i].of;
        if (condition->kind == SYMBOLIC_BOTH)
            add_provided(relations, lemmas, part, proviso);
        else
            add_if(relations, lemmas, part, proviso, symbolic_not(condition->parts[1 - i].of));
    }
}

void add_lemmas(Relations *relations, Lemmas *lemmas, const Symbolic *condition)
{
    add_provided(relations, lemmas, condition, NULL);
}

static void add_outcome(Relations *relations, Lemmas *lemmas, Slot slot, bool holds)
{
    const Symbolic *condition = condition_of(relations, slot);
    add_lemmas(relations, lemmas, holds ? condition : symbolic_not(condition));
}

void update_guard(Relations *relations, PathGuard *guard)
{
    const Symbolic *source = condition_of(relations, guard->condition);
    if (guard->source != source) {
        guard->source = source;
        guard->lemmas = (Lemmas){0};
        add_outcome(relations, &guard->lemmas, guard->condition, guard->holds);
    }
}

Lemmas entrance_lemmas(Relations *relations, const Entrance *entrance)
{
    const Code *code = relations->code;
    const Node *source = &code->nodes[entrance->source];
    bool is_first = entrance->edge == source->edges;
    Lemmas lemmas = {0};
    if (source->exit == EXIT_BRANCH && type_is_signless(code->types[source->condition], 1))
        add_outcome(relations, &lemmas, source->condition, is_first);
    if (source->exit != EXIT_NEXT)
        return lemmas;
    Counter counter = code->nodes[source->edges[0].target].counter;
    if (!counts_as_signed(relations, counter))
        return lemmas;
    const Symbolic *next = symbolic_add(expression_of(relations, counter.index),
                                        expression_of(relations, counter.step));
    const Symbolic *excess = symbolic_subtract(next, expression_of(relations, counter.upper));
    add_slack(relations, &lemmas, is_first ? symbolic_linear(excess, -1, -1) : excess);
    return lemmas;
}
