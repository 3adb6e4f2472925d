/* Moves vectors to and from arrays. Every op of `vector` that touches a buffer or a tensor ends up
 * here, and so do `affine.vector_load` and `affine.vector_store`. */
#pragma once

#include "ops/common/prelude.h"

/* The kernels of `vector.load` and `vector.store`. Their operands are laid out as those of
 * eval_load and eval_store, and may be a step's. */
void eval_vector_load(Eval *eval);
void eval_vector_store(Eval *eval);

/* The box of an array that a vector covers. A vector's lanes keep their order in it. */
typedef struct Window {
    /* Of scalars: the lanes of elements that are vectors have become its last axes. */
    Array *base;
    int64_t start[MAX_RANK], extents[MAX_RANK];
    /* Bit i is set if lanes that leave the base along axis i are skipped, and not at fault. */
    uint64_t may_leave;
    /* With a lane for each of the window's, in any shape. NULL enables them all. */
    const Array *mask;
} Window;

INLINE Integers window_extents(const Window *window)
{
    return (Integers){window->extents, window->base->rank};
}

/* Covers the element of operand `base` that the operands after it name. The base must hold lanes of
 * the given type. Returns it, ready to be written if the op writes. */
Array *window_open(const Eval *eval, Window *window, size_t base, const Type *lane);
/* The same, but the window's last axes have the extents of a vector. A base with too few axes gains
 * leading ones of extent 1. */
void window_open_for(const Eval *eval, Window *window, size_t base, const Array *vector);
/* The result has the window's extents. Skipped lanes come from `fallback`, of as many lanes. */
Array *window_read(const Eval *eval, const Window *window, const Array *fallback);
void window_write(const Eval *eval, const Window *window, const Array *vector);

/* For lanes that lie anywhere: a place in the base for each, or NO_PLACE. */
#define NO_PLACE DYNAMIC
/* All are NO_PLACE at first. */
int64_t *places_new(const Eval *eval, int64_t count);
/* The result has the extents of `fallback`. */
Array *read_places(const Eval *eval, const Array *base, const int64_t *places,
                   const Array *fallback);
void write_places(const Eval *eval, const Array *base, const int64_t *places, const Array *vector);

/* For shape rules: a window at the indices after operand `base`. */
typedef struct RuleWindow {
    size_t base;
    int64_t lanes[MAX_RANK];
    /* The axes of the base that the vector runs along, and those as in Window. */
    uint64_t covered, may_leave;
} RuleWindow;

/* The traits of an op that loads or stores such a window, and what it demands. */
#define ACCESSES_LANES (MOVES_ELEMENTS | CHECKS_ITSELF | ACCESSES)
#define LANES_INSIDE "the lanes must be inside the base"

/* Whether the lanes that the op's mask enables are in bounds, as an i1. Where the op has a mask,
 * that is sufficient but may not be necessary. */
Fact window_fits(Rule *rule, const RuleWindow *window);
/* Also for the masked loads and stores, whose base comes first as a load's does. */
void vector_load_rule(Rule *rule);
void vector_store_rule(Rule *rule);

/* `rewrite`, for an op with a `base`: looks through a cast that only forgot part of its type. */
bool skip_base_cast(Rewriter *rewriter, Op *op);
