/* A calling convention: how a dialect's functions take and give values of builtin types, once those
 * have been lowered. With it, a lowered function can be called by its old signature. */
#pragma once

#include "ops/eval/eval.h"

/* One call, seen from both sides. Each list has room for all of its values. */
typedef struct LoweredCall {
    const Eval *eval;
    const Type *signature;
    const Op *function;
    /* As the signature has them. */
    Fact *arguments, *results;
    /* As the function has them. */
    Fact *lowered_arguments, *lowered_results;
} LoweredCall;

typedef struct Convention {
    /* Before the name of a function, it names a wrapper that does the same. */
    const char *wrapper_prefix;
    /* Whether lowering a function of that signature gives this one's type. */
    bool (*fits)(Context *context, const Type *signature, const Op *function);

    /* For the caller of a function that fits: before the call, and after it. */
    void (*lower_arguments)(const LoweredCall *call);
    void (*raise_results)(const LoweredCall *call);
    /* The same for whoever stands in for the function. */
    void (*raise_arguments)(const LoweredCall *call);
    void (*lower_results)(const LoweredCall *call);

    /* A new function of the signature's parameters, in no block yet, that only calls this one. NULL
     * for a wrapper. */
    Op *(*build_caller)(Module *module, const Type *signature, const Op *function, String name);

    /* Whether the linkage of a function or a global hides it from other modules. */
    bool (*is_internal)(const Op *symbol);
    /* The bytes of a global, which is set up if the run has not used it yet. */
    Array *(*global_bytes)(const Eval *eval, const Op *global);
} Convention;

/* NULL unless the op is of a dialect that has one. */
INLINE const Convention *convention_of(const Op *op)
{
    return op->info->dialect && !op_has(op, FOREIGN) ? op->info->dialect->convention : NULL;
}
