/* What the interpreter keeps about each function, or other isolated op with a body. */
#pragma once

#include "ops/ir/listing.h"
#include "ops/lower/code.h"

/* For a struct that is reached by casting a pointer to its first member. */
#define STARTS_WITH(Type, member) \
    static_assert(offsetof(Type, member) == 0, #member " must be first")

typedef struct Routine Routine;

/* What has been seen of an op, in any context. */
typedef enum StepMark {
    WAS_REACHED = 1 << 0,
    /* It was given constants, and they were undefined behaviour. */
    HAS_FAILED = 1 << 1,
    /* It, or its callee, had an effect, or it is a loop that was not followed to its end. */
    HAD_EFFECT = 1 << 2,
    /* A scalar op for which neither a law nor its `fold` had a value to forward. */
    KEEPS_RESULT = 1 << 3,
    /* Fuel ran out in its loop, its callee or its kernel. */
    LACKED_FUEL = 1 << 4,
} StepMark;

/* The join of everything that the solver saw, over all the ways in which a function is entered. */
typedef struct Summary {
    /* By slot. */
    Fact *facts;
    /* By entry of Code.operands: what was known of the value at that use. */
    Fact *uses;
    /* By the step of each op. */
    uint8_t *marks;
} Summary;

/* The outcome of solving a function for some arguments. Its facts are retained. */
typedef struct Answer {
    Fact *arguments, *results;
    bool is_valid, is_recorded, has_effect, lacked_fuel;
    /* In shape analysis: whether every run makes the call. */
    bool was_always_reached;
} Answer;

typedef struct Function {
    Op *op;
    uint32_t argument_count, result_count;
    /* How many ops call it by name. */
    uint32_t call_count;

    /* Each is made on demand. */
    Code *code;
    Summary summary;
    Routine *routine;
    /* By step: a StepDecision. NULL if relations have made none. */
    uint8_t *decisions;
    /* By slot: how many uses it has, and how many times one has folded. */
    uint32_t *use_counts, *folded_uses;
    LiveRange *live_ranges;

    /* It belongs to the debugger, and so gets a debug routine. */
    bool is_stepped;
    /* It may be entered with any arguments, so that only the general answer is worth recording. */
    bool takes_any_arguments;
    /* Not all of its callers can be seen. */
    bool is_externally_callable;
    /* A module with nothing but definitions in it, which has nothing of its own to fold. */
    bool only_holds_symbols;
    /* Something other than a call names it. */
    bool is_named;
    bool was_recorded, has_general_answer, was_rewritten;
    /* Rewriting has found out more than the solver knew, so it is worth solving afresh. */
    bool may_fold_further;
    /* Of a component's representative: an analysis must solve the component again. */
    bool is_outdated;
    Answer general, latest;
    /* Union-find over the call graph. A component's representative holds the component's batch. */
    struct Function *component_link;
    struct Batch *batch;
    /* In shape analysis: set if it stands for only some of the calls of its op. */
    struct Specialisation *specialisation;
    /* See Context.newest_function. */
    struct Function *made_before;
    /* Its innermost activation, while the solver is inside it. */
    const struct Activation *active;
} Function;

INLINE bool is_buffer(Fact fact)
{
    return fact.kind == FACT_ARRAY && fact.array->storage->is_buffer;
}

INLINE bool has_body(const Op *op)
{
    return op_has(op, ISOLATED) && op_region_count(op) > 0 && op_body(op, 0);
}

/* The op that stands for a loop. For a loop made of branches, that is its head's terminator. */
INLINE const Op *loop_op(const Code *code, const Node *head)
{
    return head->owner == code->function ? head->exit_op : head->owner;
}

Function *function_of(Context *context, const Op *op);
const Code *function_code(Module *module, Function *function);
void function_start_summary(Module *module, Function *function);
void answer_clear(Context *context, const Function *function, Answer *answer);

/* Leaves it ready to be solved again, with the code and the decisions that it has. */
void function_forget_facts(Context *context, Function *function);
/* Frees all that depends on the function's ops, as is needed once they change. */
void function_forget_code(Context *context, Function *function);
/* The same, and its answers. */
void function_forget(Context *context, Function *function);
/* Returns every function under `top` to how it was before any solving or running. */
void forget_functions(Context *context, Op *top);
/* The same for those that were made in the working arena, without a search of the module. */
void forget_working_functions(Context *context);
