/* The typed loops that a nest ends in. Their arrays are views as in nest.h, and are not empty. */
#pragma once

#include "ops/eval/eval.h"

/* True for f32, f64, and integers of 8, 16, 32 and 64 bits. */
bool can_contract(const Type *element);
/* Adds a term to a float sum, and the error of that rounding to `error`: Knuth's two-sum. */
#define ADD_WITH_ERROR(sum, error, term)                            \
    ({                                                              \
        __typeof__(sum) rounded_ = (sum) + (term);                  \
        __typeof__(sum) taken_ = rounded_ - (sum);                  \
        (error) += ((sum) - (rounded_ - taken_)) + ((term)-taken_); \
        (sum) = rounded_;                                           \
    })
/* The error of a sum that is not finite is NaN, and one of zero must not turn -0 into +0. */
#define WITH_ERROR(sum, error) ((((error) < 0) | ((error) > 0)) ? (sum) + (error) : (sum))

enum { PRODUCTS_IN_ORDER = 32, PRODUCTS_IN_A_RUN = 128 };

/* target += left * right. False, with nothing done, if an element is poison or can_contract says
 * no. If floats `may_reassociate`, each run of PRODUCTS_IN_A_RUN is summed apart, and the runs are
 * added without error. */
bool array_contract(Context *context, const Array *target, const Array *left, const Array *right,
                    bool may_reassociate);

/* Sums of floats of up to 64 bits, kept in more precision until they are finished. */
typedef struct WideSums WideSums;

/* Each term will count `weight` times. */
WideSums *wide_sums_start(Context *context, const Array *target, int64_t weight);
/* The terms are a tile, whose first iteration is at `origin`. Poison is not looked at. */
void wide_sums_add(const WideSums *wide, const Array *terms, const int64_t *origin);
/* Rounds them into the elements of the target that are not poison. */
void wide_sums_finish(Context *context, const WideSums *wide);

/* target = scalar(target, terms), or with the two swapped if `term_side` is 0. */
void array_accumulate(const Eval *eval, const Scalar *scalar, const Array *target,
                      const Array *terms, size_t term_side);

/* The smallest view that array_broadcast stretches back to the same elements. */
Array *array_without_repeats(Context *context, const Array *array);

/* Each is true when in doubt. The arrays are not empty, and lie inside their storage. */
bool arrays_may_overlap(const Array *a, const Array *b);
bool array_may_overlap_itself(const Array *array);
