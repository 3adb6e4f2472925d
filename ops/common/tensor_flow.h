/* Control flow in the dialects whose every value is a tensor. A condition is a tensor of one
 * element, and a value may be passed to one whose type says more or less of its shape. */
#pragma once

#include "ops/common/prelude.h"

extern const OpDef only_element_step;

Slot flow_only_element(Flow *flow, const Op *op, const Value *tensor);
/* The values, checked against the types of those that they are passed to. */
Slots flow_passed(Flow *flow, const Op *op, Values from, Values to);
/* Runs a region whose arguments have their values, and jumps to `exit` with its yields. */
void flow_to_exit(Flow *flow, const Op *op, size_t region, Target exit);
/* Puts a region's ops in the op's place, with casts where types differ. */
bool replace_with_branch(Rewriter *rewriter, Op *op, size_t region, Values inputs);

/* A loop whose first region yields its condition, and whose second yields the next values. */
void flow_tensor_while(Flow *flow, const Op *op);
Folded fold_tensor_while(Eval *eval, size_t result);
bool skip_tensor_while(Rewriter *rewriter, Op *op);

#define TENSOR_WHILE_HOOKS \
    .flow = flow_tensor_while, .fold = fold_tensor_while, .rewrite = skip_tensor_while
