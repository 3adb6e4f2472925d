#pragma once

#include "ops/dialect.h"

/* Whether it is a branch of this dialect, and so passes operands to its successors' arguments. */
INLINE bool is_branch(const Op *op)
{
    return op->extras->successor_count > 0 && !op_has(op, FOREIGN);
}

Values passed_to(const Op *branch, size_t successor);

/* A branch like this one, in which successor i gets `passed[i]`. */
Draft *draft_branch_with(Rewriter *rewriter, const Op *branch, const Values *passed);
