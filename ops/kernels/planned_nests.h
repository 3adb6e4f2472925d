/* Plans for small nests: see plan.h. */
#pragma once

#include "ops/eval/plan.h"
#include "ops/kernels/body.h"

/* How a nest goes through an operand or a result, whatever strides that has. */
typedef struct NestIndices {
    size_t operand;
    /* For each of its axes: the first index, and then how far each loop moves along it. */
    const int64_t *steps;
} NestIndices;

typedef struct PlannedNest {
    Integers loops;
    /* One for each operand that is read, and then one for the result. */
    const NestIndices *indices;
    size_t count;
    /* If so, the result starts as zeros. Otherwise it starts as the operand that it names. */
    bool starts_as_zeros;
    bool may_reassociate;
} PlannedNest;

/* The lists are in the arena. Each gives NULL if the nest is large, or is not of its kind. */

/* result += left * right */
const OpPlan *plan_products(const Eval *eval, Arena *arena, PlannedNest nest);
/* The result is packed, in the order of the loops, and each element is what the body yields. The
 * body has an argument for each operand, in order, and its constants are the same at every run. */
const OpPlan *plan_elements(const Eval *eval, Arena *arena, PlannedNest nest,
                            const ScalarBody *body);
