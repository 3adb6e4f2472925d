/* What a `flow` hook builds with. The hook spells its op out as steps and jumps, once, and both the
 * solver and the executor follow the result.
 *
 * A target is a place to jump to, with parameters. Place targets in the order in which they run,
 * and jump backwards only to repeat a loop. Every slot is written in one place: by one step, or as
 * the parameter of one target. The hook must write all of its op's results. */
#pragma once

#include "ops/lower/code.h"

typedef uint32_t Target;

#define NO_SLOTS ((Slots){0})

Context *flow_context(const Flow *flow);

/* Lists of slots last until the hook returns. */
Slots flow_slots(Flow *flow, Values values);
Slots flow_results(Flow *flow, const Op *op);
Slots flow_arguments(Flow *flow, const Block *block);
Slots flow_join_slots(Flow *flow, Slots first, Slots second);
Slot flow_temporary(Flow *flow, const Type *type);
/* One for each of these, of the same type. */
Slots flow_temporaries(Flow *flow, Slots models);

INLINE Slots slots_from(Slots slots, size_t first)
{
    return (Slots){slots.items + first, slots.count - first};
}

/* Steps. */

Slot flow_number(Flow *flow, const Type *type, Fact number);
Slot flow_constant(Flow *flow, const Type *type, int64_t value);
/* An integer operation or comparison. */
Slot flow_scalar(Flow *flow, Meaning meaning, Slot a, Slot b);
/* The same with ScalarFlags. */
Slot flow_flagged(Flow *flow, Meaning meaning, uint8_t flags, Slot a, Slot b);
/* The same, but a signed overflow gives poison, unless the module `wraps_maps`. */
Slot flow_without_overflow(Flow *flow, Meaning meaning, Slot a, Slot b);
/* Whether the module `trusts_hints`, and is to be run. */
bool flow_trusts_hints(const Flow *flow);
/* A conversion. */
Slot flow_convert(Flow *flow, Meaning meaning, Slot from, const Type *to);
void flow_copy(Flow *flow, Slot to, Slot from);
/* Runs the `eval` and `infer` of a small row of the hook's own, on these operands. They see `op` as
 * their op. Without a result type there is no result. */
Slot flow_step(Flow *flow, const Op *op, const OpDef *def, Slots operands, const Type *result);
/* Runs the op's own kernel, as if it had no flow. */
void flow_kernel(Flow *flow, const Op *op);
/* Gives the op's results. With NULL for `callee`, the first argument is the function. */
void flow_call(Flow *flow, const Op *callee, Slots arguments);
/* A call of a function without results, whatever the op has. */
void flow_call_for_effect(Flow *flow, const Op *callee, Slots arguments);

/* Jumps. After one, the next thing must be to place a target. */

Target flow_target(Flow *flow, Slots parameters);
/* That of a successor. */
Target flow_block(const Flow *flow, const Block *block);
void flow_place(Flow *flow, Target target);
void flow_jump(Flow *flow, Target target, Slots arguments);
void flow_branch(Flow *flow, Slot condition, Target on_true, Slots true_arguments, Target on_false,
                 Slots false_arguments);

typedef struct Case {
    Fact value;
    Target target;
    Slots arguments;
} Case;

/* Jumps to the first case whose value the flag has. Unlike a jump, it goes on if there is none. */
void flow_cases(Flow *flow, Slot flag, const Case *cases, size_t count);
void flow_return(Flow *flow, Slots results);
/* For a place that control cannot reach without undefined behaviour. */
void flow_stop(Flow *flow);

/* Regions. */

/* Gives the parameters these values, and goes on. */
void flow_bind(Flow *flow, Slots parameters, Slots values);
/* The ops of a block whose arguments have values, up to its terminator, whose operands are
 * returned. */
Slots flow_body(Flow *flow, const Block *block);
/* A region of any number of blocks. A terminator with no flow of its own jumps to `exit`. */
void flow_region(Flow *flow, const Region *region, Slots arguments, Target exit);

/* Allocas that are made between these two die at the second, which is given what the first returned
 * and the values that leave the scope. */
bool flow_open_scope(Flow *flow, const Op *op);
void flow_close_scope(Flow *flow, bool outer, Slots results);
/* flow_body, as such a scope. */
Slots flow_scope_body(Flow *flow, const Block *block);

/* Counted loops. Between the two calls, the counter's index and `carried` have their values. */

typedef struct Loop {
    Target head, exit;
} Loop;

Loop flow_loop_begin(Flow *flow, Counter counter, Slots carried, Slots initial, Slots results);
void flow_loop_end(Flow *flow, Loop loop, Slots yielded);
/* The step that fails unless its operand, the test that a loop's step is positive, holds. */
extern const OpDef positive_step;

/* One loop for each counter, outermost first, with values carried through them all. The counters
 * are indices, and the iterations may run in any order. */
typedef struct FlowNest {
    Loop *loops;
    Slots *results;
    size_t depth;
    /* A run looks for races between its iterations. */
    bool is_fork;
} FlowNest;

FlowNest flow_nest_begin(Flow *flow, const Counter *counters, size_t depth, Slots carried,
                         Slots initial, Slots results);
void flow_nest_end(Flow *flow, FlowNest nest, Slots yielded);

/* The same for a nest whose iterations are unordered, so that they may race. */
FlowNest flow_parallel_begin(Flow *flow, const Counter *counters, size_t depth, Slots carried,
                             Slots initial, Slots results);
void flow_parallel_end(Flow *flow, FlowNest nest, Slots yielded);
/* The step that starts each of those iterations, and the one that follows them all. Neither does
 * anything while Host.races is NULL. */
extern const OpDef iteration_step, join_step;
/* The step that comes before them all, and may start the search for races. */
extern const OpDef fork_step;
