/* Plans. An op on small tensors spends most of its time working out what to do, from its attributes
 * and its shape rule. If all its types are static, the answer is the same each time, so a run that
 * keeps coming back to the op caches it. A plan gives exactly the kernel's results. */
#pragma once

#include "ops/eval/eval.h"

/* The first member of a larger struct. */
struct OpPlan {
    /* The operands are words, and values without poison. If it gives false it has done nothing, and
     * the kernel is run instead, which reports any error. */
    bool (*run)(const OpPlan *plan, Eval *eval);
    /* Bit i is set if it does not look at operand i, which may then be poison. */
    uint64_t unread;
};

/* NULL if the op has none. The `plan` hook of its row is called with the shape rule applied, as its
 * kernel is, and only if no type is dynamic or empty. */
const OpPlan *plan_op(const Eval *eval, Arena *arena);

#define KEEP_PLAN(arena, own) ((const OpPlan *)COPY_ARRAY(arena, own, 1))
