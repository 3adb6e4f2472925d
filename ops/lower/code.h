/* A function, decoded: basic blocks of steps over slots, in SSA form.
 *
 * Every op with control flow has been spelled out by its `flow` hook, so the solver and the
 * executor know only the few kinds of step and exit below. Blocks come in an order in which only a
 * loop's back edges go backwards, and each loop is one run of blocks that starts with its head. */
#pragma once

#include "ops/ir/fields.h"

/* A value, or a temporary of some flow. Slot 0 is never written, and so is always unknown. */
typedef uint32_t Slot;

typedef struct Slots {
    const Slot *items;
    size_t count;
} Slots;

typedef enum StepKind {
    /* Marks where an op with a flow begins, and what it is given. It does nothing. */
    STEP_NOTE,
    /* An op inside a SEALED one. It does nothing, but its operands must be there for the kernel. */
    STEP_CAPTURE,
    /* Runs the op's own hooks, or those of `def`. */
    STEP_EVALUATE,
    /* A meaning, applied to scalars. */
    STEP_SCALAR,
    STEP_CONSTANT,
    STEP_COPY,
    /* Without a callee, the first operand is the function. */
    STEP_CALL,
} StepKind;

typedef struct Step {
    const Op *op;
    union {
        const OpDef *def;
        const Op *callee;
        /* Of a constant: the payload of its fact. */
        uint64_t word;
        struct {
            uint8_t meaning, flags, rounding;
        };
    };
    /* An index into Code.operands. */
    uint32_t first_operand, operand_count;
    /* Results have consecutive slots. */
    Slot first_result;
    uint32_t result_count : 28;
    uint32_t kind : 3;
    /* In a region that another op runs when it likes. */
    uint32_t is_detached : 1;
} Step;

typedef enum ExitKind {
    EXIT_JUMP,
    /* To the first edge if the condition holds, else to the second. */
    EXIT_BRANCH,
    /* Back along the first edge, with the counter advanced, while that stays below its bound. */
    EXIT_NEXT,
    /* The first edge leads into a region that the last step's op may run, and the second past it.
     */
    EXIT_PAST_REGION,
    /* These have one edge, which has arguments and no target. */
    EXIT_RETURN,
    EXIT_YIELD,
    /* To either edge, with unknown arguments: a branch of another dialect. */
    EXIT_EITHER,
    EXIT_NOWHERE,
} ExitKind;

typedef struct Edge {
    uint32_t target;
    /* An index into Code.operands. */
    uint32_t first_argument, argument_count;
} Edge;

/* The induction variable of a counted loop: the first parameter of its head. */
typedef struct Counter {
    Slot index, lower, upper, step;
    bool is_unsigned;
} Counter;

typedef struct Node {
    uint32_t first_step, end_step;
    /* An index into Code.parameters. */
    uint32_t first_parameter, parameter_count;
    /* For the head of a loop, the block after its last one. Otherwise 0. */
    uint32_t loop_end;
    /* For the head of a counted loop. Otherwise its index is 0. */
    Counter counter;
    /* In an irreducible region, so that its edges say nothing of when it runs, or with what. */
    bool is_irreducible;
    /* For the head of a loop: just one edge leaves the loop, and just one comes back. */
    bool has_one_exit, has_one_latch;
    /* Its one step is a slow nest, whose kernel runs it one iteration at a time. */
    bool is_slow_nest;
    /* It dominates the blocks from itself up to this one, and perhaps others. */
    uint32_t dominated_end;
    /* If its only way in, back edges aside, is a branch: the condition, and on which side of it the
     * block lies. */
    Slot guard;
    bool guard_holds;
    ExitKind exit;
    Slot condition;
    Edge edges[2];
    /* The op whose flow made the block, and the one that made its exit. */
    const Op *owner, *exit_op;
} Node;

typedef struct Code {
    const Op *function;
    uint32_t node_count, step_count, operand_count, parameter_count, slot_count;
    const Node *nodes;
    const Step *steps;
    const Slot *operands;
    const Slot *parameters;
    /* By slot: its type, and the step that writes it, counted from 1. */
    const Type *const *types;
    const uint32_t *writers;
} Code;

typedef enum Purpose { FOR_SOLVING, FOR_RUNNING } Purpose;

/* Decodes an isolated op's first region. This numbers its values and, for solving, its ops. The
 * result is one block of memory, for block_free. */
Code *decode(Module *module, const Op *function, Purpose purpose);

/* The block that defines a slot, and the last that uses it. */
typedef struct LiveRange {
    uint32_t first, last;
} LiveRange;

/* By slot, in one block of memory, for block_free. */
LiveRange *find_live_ranges(Context *context, const Code *code);

INLINE size_t exit_edge_count(ExitKind exit)
{
    if (exit == EXIT_JUMP)
        return 1;
    return exit == EXIT_RETURN || exit == EXIT_YIELD || exit == EXIT_NOWHERE ? 0 : 2;
}

INLINE uint32_t node_of_step(const Code *code, uint32_t step)
{
    uint32_t node = 0;
    for (uint32_t stride = 1U << 31; stride > 0; stride /= 2)
        if (node + stride < code->node_count && code->nodes[node + stride - 1].end_step <= step)
            node += stride;
    return node;
}

INLINE Slots step_operands(const Code *code, const Step *step)
{
    return (Slots){code->operands + step->first_operand, step->operand_count};
}

INLINE Slots edge_arguments(const Code *code, const Edge *edge)
{
    return (Slots){code->operands + edge->first_argument, edge->argument_count};
}

INLINE Slots node_parameters(const Code *code, const Node *node)
{
    return (Slots){code->parameters + node->first_parameter, node->parameter_count};
}

/* Whether an op is a loop nest whose body reads other arrays, or branches. */
bool is_slow_nest(const Op *op);

/* The blocks that a run may hand to compiled code are a function's first, the heads of loops, and
 * slow nests. For each of those, this is the block after all that belongs to it. Otherwise 0. */
INLINE uint32_t hot_spot_end(const Code *code, uint32_t node)
{
    if (code->nodes[node].is_slow_nest)
        return code->nodes[node].edges[1].target;
    return node == 0 ? code->node_count : code->nodes[node].loop_end;
}

/* The step that writes a slot, if that is a STEP_SCALAR. */
INLINE const Step *scalar_writer(const Code *code, Slot slot)
{
    const Step *step = code->writers[slot] ? &code->steps[code->writers[slot] - 1] : NULL;
    return step && step->kind == STEP_SCALAR ? step : NULL;
}

INLINE Fact step_constant(const Code *code, const Step *step)
{
    return (Fact){code->types[step->first_result]->is_word ? FACT_WORD : FACT_WIDE,
                  .word = step->word};
}

INLINE Scalar step_scalar(const Code *code, const Step *step)
{
    Slot last = code->operands[step->first_operand + step->operand_count - 1];
    return (Scalar){step->meaning, step->flags, step->rounding, code->types[last],
                    code->types[step->first_result]};
}

/* Whether a counted loop goes round again. It does not overflow, as adding the step could. */
INLINE bool counter_continues(uint64_t index, uint64_t upper, uint64_t step, uint64_t mask)
{
    return ((upper - index) & mask) > step;
}

/* The counter's next value, or unreached if the loop is over. The three facts are numbers. */
Fact counter_next(Context *context, const Type *type, Fact index, Fact upper, Fact step);
