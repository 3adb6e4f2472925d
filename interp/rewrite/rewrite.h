/* The rewriter: makes a function say what the solver found out.
 *
 * A top-down pass folds each op again on the final facts, notes the values that folds forward, and
 * lets dialects rewrite. A bottom-up sweep then puts constants in place of the operands that are
 * known, and drops what is no longer used. Constants are built only there, so a long chain costs
 * just one. */
#pragma once

#include "interp/solver/solver.h"
#include "ops/eval/rewriter.h"

/* The function's summary must be final. */
void rewrite_function(Solver *solver, Function *function);
/* Solves and rewrites every function. */
void fold_module(Solver *solver);
/* Starts the solver, and folds until nothing changes. The caller finishes the solver. */
void fold_to_fixpoint(Solver *solver, Module *module, bool demands_portability);
void drop_dead_blobs(Module *module);
/* Call it before the dead ones are dropped. */
void add_folded_blobs(Module *module);

/* The rest is shared by the two passes. */

typedef struct Rewrite {
    /* The folds that are run here see this as their host. */
    Host host;
    Rewriter rewriter;
    Arena arena;
    Function *function;
    /* The function's own, kept at hand. */
    const Code *code;
    Summary summary;
    /* The facts of new values, whose slots come after those in the summary. */
    LIST(Fact) new_facts;
    /* Some region result or block argument is unused, so a dialect's rewrite might drop it. */
    bool has_unused_edges;
    /* How many ops the last sweep kept. */
    int64_t kept_ops;
    /* The last sweep kept a region, a branch or a call. */
    bool has_control_flow;
    /* The last sweep kept a newly built loop, which the solver has not yet shown to end. */
    bool has_unsolved_loop;
    /* The ops with a `repair` hook that the last sweep kept, uses before definitions. */
    LIST(Op *) repairs;
    /* The sweep has just found a buffer that is only written and freed. */
    bool has_dead_buffers;
    /* How many more times a `rewrite` hook may change something. */
    int64_t hook_fuel;
    /* Whether Note.is_needed has been worked out. */
    bool knows_needs;
} Rewrite;
STARTS_WITH(Rewrite, host);

INLINE Note *note_of(const Rewrite *rewrite, const Value *value)
{
    assert(value->slot < rewrite->rewriter.notes.count);
    return &rewrite->rewriter.notes.items[value->slot];
}

/* Unknown for a value that was never reached. */
INLINE Fact value_fact(const Rewrite *rewrite, const Value *value)
{
    uint32_t old_count = rewrite->code->slot_count;
    Fact fact = UNKNOWN;
    if (value->slot < old_count)
        fact = rewrite->summary.facts[value->slot];
    else if (value->slot - old_count < rewrite->new_facts.count)
        fact = rewrite->new_facts.items[value->slot - old_count];
    return fact_or_unknown(fact);
}

/* What the solver knew of each operand. NULL for a new op. */
INLINE const Fact *solved_uses(const Rewrite *rewrite, const Op *op)
{
    return op->step ? rewrite->summary.uses + rewrite->code->steps[op->step - 1].first_operand
                    : NULL;
}

/* What is known of an operand where the op uses it, given its solved_uses. The operand must be up
 * to date. Folding can find a constant that the solver did not, once values have been forwarded. */
INLINE Fact operand_fact(const Rewrite *rewrite, const Op *op, const Fact *uses, size_t operand)
{
    Fact at_use = uses ? uses[operand] : UNREACHED;
    if (fact_is_constant(at_use))
        return at_use;
    Fact anywhere = value_fact(rewrite, op->operands[operand]);
    bool is_uninformative = fact_or_unknown(at_use).kind == FACT_UNKNOWN;
    return is_uninformative || fact_is_constant(anywhere) ? anywhere : at_use;
}

/* A new op counts as reached. */
INLINE uint8_t op_marks(const Rewrite *rewrite, const Op *op)
{
    return op->step ? rewrite->summary.marks[op->step - 1] : WAS_REACHED;
}

/* Gives the values of a specialisation the types that their facts allow: see
 * interp/shapes/refine.c. */
void refine_types(Rewrite *rewrite);
/* Before the first pass. False if relations between values decide nothing. */
bool apply_decisions(Rewrite *rewrite);
void sweep_function(Rewrite *rewrite);

/* Where a constant would be worse than the ops that it stands for: see restraint.c. */

/* Whether the op is of an unknown dialect, and may need its region to stay exactly one op. */
bool wraps_one_op(const Op *op);
/* Whether a tensor is to stay as it is because the op, once bufferized, writes over it. */
bool must_stay_writable(const Rewrite *rewrite, const Op *op, size_t operand);
/* Whether a constant for the value would make the module larger than Module.growth allows. */
bool would_grow(Rewrite *rewrite, const Value *value, const Array *array);

/* Buffers that are only written and freed. One sweep finds them, and the next drops the writes. */

/* If the op's only effect is to write or free one buffer, that buffer. Otherwise NULL. */
Value *written_buffer(const Op *op);
/* Notes what an op that stays does with buffers. `written` is one that it only writes, or NULL. */
void note_buffer_uses(Rewrite *rewrite, const Op *op, const Value *written);
bool is_dead_buffer(const Rewrite *rewrite, Value *buffer);
