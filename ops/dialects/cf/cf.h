#pragma once

#include "ops/common/prelude.h"

/* The hooks of the three branches. They serve any dialect that has a `br`, and whose branches have
 * these fields. */
void verify_branch(Verify *verify, const Op *op);
void verify_switch(Verify *verify, const Op *op);
void flow_jump_op(Flow *flow, const Op *op);
void flow_conditional(Flow *flow, const Op *op);
void flow_switch(Flow *flow, const Op *op);
bool decide_conditional(Rewriter *rewriter, Op *op);
bool decide_switch(Rewriter *rewriter, Op *op);
bool has_wide_cases(const Op *op);

/* `1: ^a, 2: ^b(%x : i32)]`. What is printed starts at the successor `first`. */
void parse_cases(Parser *parser, OpState *state);
void print_cases(Printer *printer, const Op *op, size_t first);

INLINE bool is_jump(const Op *op)
{
    return op && op->info->def.flow == flow_jump_op;
}

/* Whether it is such a branch, and so passes operands to its successors' arguments. */
INLINE bool is_branch(const Op *op)
{
    return op->extras->successor_count > 0 && !op_has(op, FOREIGN);
}

/* The values that a branch passes, for each successor. */
Values *passed_to_each(Context *context, const Op *branch);

/* Stops passing each successor `k` the values for which `keep[k]` is false. */
void keep_passed(Context *context, Op *branch, const bool *const *keep);

/* Drops the blocks that cannot be reached, merges chains, and removes arguments that are unused or
 * always the same. */
bool simplify_blocks(Rewriter *rewriter, Region *region);
