/* The search for a lower bound of a sum, which prover.c makes and limits.c serves. */
#pragma once

#include "interp/relations/relations.h"

/* Numbers here are wide enough for a multiple of the ends of a type. This one and its negation
 * stand for no bound. */
#define ENDLESS ((__int128)1 << 100)

/* Aligned as an arena's items are. */
typedef struct __attribute__((packed, aligned(8))) WideBounds {
    __int128 min, max;
} WideBounds;

/* What a search may rely on. It gains a link with each case that it goes into. */
typedef struct Known {
    const struct Known *outer;
    Point point;
    Lemmas lemmas;
    /* If the lemmas are the hypothesis of an induction: the head of its loop. Otherwise 0. */
    uint32_t head;
} Known;

/* A sum is `residue` plus a multiple of `modulus`. */
typedef struct Congruence {
    int64_t modulus, residue;
} Congruence;

/* What searches have worked out about a term that is not a name. Each part is set on demand. */
typedef struct TermNote {
    uint64_t rank;
    /* The limits hold if this is the `largest_extent` of the relations that ask. */
    int64_t largest_extent;
    WideBounds limits;
    Lemmas lemmas;
} TermNote;

INLINE TermNote *note_of_term(const Symbolic *term)
{
    if (!term->note)
        ((Symbolic *)term)->note = NEW(term->algebra->arena, TermNote);
    return term->note;
}

/* From the limits of its variables alone. */
WideBounds term_limits(const Relations *relations, const Symbolic *term);
WideBounds multiple_limits(const Relations *relations, SymbolicPart term);
WideBounds sum_limits(const Relations *relations, const Sum *sum);

/* The lemmas that define a quotient, remainder, minimum or maximum. */
const Lemmas *defining_lemmas(const Symbolic *atom);

typedef void LemmaVisitor(void *data, const Lemmas *lemmas);
/* The nearest come first, and those that are too far out are left out. */
void visit_known(Relations *relations, const Known *known, LemmaVisitor *visit, void *data);

/* The modulus is 1 if nothing is known. */
Congruence congruence_of(Relations *relations, const Known *known, const Sum *sum);
