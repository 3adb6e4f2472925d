/* Finding the op that makes a NaN or an infinity, for a host that is to stop at one.
 *
 * An op makes one if it gives one from inputs that have none of that kind. Where each element comes
 * from the same position of the inputs, that is decided element by element. So a mask of -inf is
 * passed on without a stop, and hides no overflow beside it. Poison is neither kind. */
#pragma once

#include "ops/eval/eval.h"

/* Flags, with the values that pleat.h has for them. */
typedef enum NonFinite { A_NAN = 1, AN_INFINITY = 2 } NonFinite;

/* A constant scalar or array. The type may be that of the array, or of its elements. */
typedef struct TypedFact {
    const Type *type;
    Fact fact;
} TypedFact;

typedef LIST(TypedFact) TypedFacts;

/* Floats or complex numbers, or a shaped type of them. */
bool may_be_non_finite(const Type *type);
/* Those of the kinds that a scalar is, or that some element of an array is. */
NonFinite non_finite_in(Context *context, TypedFact value, NonFinite kinds);
/* The position of the first element of that kind, of which the array has one. */
void find_non_finite(Context *context, const Array *array, NonFinite kind, int64_t *position);

/* One result of an op, and what it was computed from. */
typedef struct Computed {
    TypedFact result;
    TypedFacts inputs;
    bool is_elementwise;
    /* Such as "result 1". NULL if the op has only one. */
    const char *name;
    /* In the body of a nest: the first iteration of the tile that the arrays hold. Else NULL. */
    const Integers *origin;
} Computed;

/* Fails, with `has_stopped_on` set in the host, if the op has made one of the kinds. */
void stop_if_made(const Eval *eval, const Computed *computed, NonFinite kinds);
