/* An activation: the solver's state while it solves one function for one set of arguments. */
#pragma once

#include "attrs/lattice/symbolic_facts.h"
#include "interp/solver/solver.h"

typedef enum Recording {
    UNRECORDED,
    RECORDED,
    /* Recorded, and the summary is final afterwards. */
    RECORDED_LAST,
} Recording;

typedef enum LoopPhase {
    FOLLOWING,
    /* The head's facts are joins of what has reached it, so the fixpoint includes them. Edges leave
     * the loop and all is recorded. If the facts hold, this pass is the last. */
    JOINING,
    /* Iterating to a fixpoint. Nothing is recorded, and no edge leaves the loop. */
    WIDENING,
    /* One last pass, which covers every iteration that is left. */
    CONCLUDING,
} LoopPhase;

/* A counted loop this short is worth following for the sake of any scalar that it carries. */
enum { SHORT_LOOP = 16 };

#define NO_COUNTER UINT32_MAX

/* The values that the counter of a loop of branches has at the head. */
typedef struct Progression {
    int64_t first, last, step;
    bool is_signed;
} Progression;

/* A loop that the walk is inside. */
typedef struct OpenLoop {
    uint32_t head, end;
    /* The parameter of the head that counts the trips, or NO_COUNTER. */
    uint32_t counter;
    /* For a loop of branches: its counter's values, and the block that tests them. */
    Progression progression;
    const Node *tester;
    LoopPhase phase;
    /* How many open loops enclose it, and the lowest depth that an edge from it has gone to. */
    uint32_t depth, depth_reached;
    /* One more than the depth of the innermost loop around it that is widening, or 0. */
    uint32_t widening_around;
    /* The cost in steps of one more pass over it and over each loop around it. */
    int64_t pass_cost;
    unsigned widenings;
    /* The head's facts may be above the fixpoint, so they must be narrowed in the end. */
    bool has_overshot;
    /* In this pass a loop inside it has left its own next pass to this one's. */
    bool must_repeat;
    unsigned passes;
    /* How many iterations were followed to their end. */
    int64_t followed_count;
    /* Its counter was given its whole range in advance, so one pass may be enough. */
    bool is_predicted;
    /* In this pass a loop inside it was followed, which leaves facts of only its later iterations.
     */
    bool has_followed_inside;
    /* The function's summary, which is set aside while the loop is widening. */
    const Summary *summary;
    /* Following stops when the fuel falls to this, so that later loops get their share. */
    int64_t fuel_floor;
    /* The fuel when this pass began, and the least that inner loops and calls took in a pass. */
    int64_t fuel_at_pass, least_spent;
    uint64_t entered_at, oldest_change;
} OpenLoop;

/* A fact that a condition has sharpened, in the blocks from `node` up to `end`. */
typedef struct Assumption {
    Slot slot;
    uint32_t node, end;
    Fact before;
} Assumption;

struct Activation {
    Solver *solver;
    Context *context;
    Function *function;
    const Code *code;
    /* NULL while nothing is recorded. */
    const Summary *summary;
    Recording recording;
    const Fact *arguments;

    /* By slot: what holds on the path being walked. */
    Fact *facts;
    /* By block parameter. `incoming` joins what the edges have brought since the block was last
     * entered. For a loop that is widening, `loop_starts` holds the facts when widening began. */
    Fact *incoming, *loop_starts;
    Fact *results;

    bool *is_pending;
    uint32_t pending_count;
    OpenLoop *loops;
    uint32_t loop_count;
    LIST(Assumption) assumptions;
    Arena assumption_arena;

    /* Above 0 if the current block is not sure to run even though no other is pending. It counts
     * the loops that are no longer followed, and the returns on other paths. */
    uint32_t uncertain_depth;
    /* Times on the solver's clock. Each call made since `certain_since` was sure to happen. */
    uint64_t entered_at, node_entered_at, certain_since;
    const Node *node;
};

INLINE bool is_certain(const Activation *activation)
{
    return activation->pending_count == 0 && activation->uncertain_depth == 0;
}

/* A value that is used before its definition, in a graph region, is unknown. */
INLINE Fact fact_in(const Activation *activation, Slot slot)
{
    assert(slot < activation->code->slot_count);
    return fact_or_unknown(activation->facts[slot]);
}

/* walk.c */
void solve_function(Solver *solver, Function *function, const Fact *arguments, Answer *answer,
                    Recording recording);
/* As Host.infer_body. Nothing is recorded. */
Fact solve_body(const Eval *eval, const Fact *arguments);
void set_pending(Activation *activation, uint32_t node, bool is_pending);

INLINE Fact *incoming_of(const Activation *activation, const Node *node)
{
    return activation->incoming + node->first_parameter;
}

INLINE const Type *parameter_type(const Code *code, const Node *node, uint32_t parameter)
{
    return code->types[node_parameters(code, node).items[parameter]];
}

/* loops.c */

INLINE const Node *head_of(const Activation *activation, const OpenLoop *loop)
{
    return &activation->code->nodes[loop->head];
}

INLINE bool loop_holds(const OpenLoop *loop, uint32_t node)
{
    return node >= loop->head && node < loop->end;
}

/* Whether a loop that changes such a fact may be worth following. */
INLINE bool is_knowledge(Fact fact)
{
    return fact_is_constant(fact) || fact.kind == FACT_PARTIAL;
}

void set_incoming(Activation *activation, const Node *head, uint32_t parameter, Fact fact);
/* Notes that an edge is taken. False if it leaves a loop whose facts are still tentative. */
bool leave_loops(Activation *activation, uint32_t target);
void open_loop(Activation *activation, uint32_t head);
/* At the end of the innermost loop: whether to walk it again. If not, it is closed. */
bool repeat_loop(Activation *activation);

/* counters.c */

/* Before the first pass. A loop of branches has a counter if it adds a constant to a parameter
 * until that reaches another constant. */
void find_counter(const Activation *activation, OpenLoop *loop);
/* How many more times a loop with a counter runs; -1 if that is not known. */
int64_t trips_left(const Activation *activation, const OpenLoop *loop);
/* All that the counter can be. */
Fact counter_range(const Activation *activation, const OpenLoop *loop);
/* After a pass that has covered every trip. */
bool is_sure_to_end(const Activation *activation, const OpenLoop *loop);
/* For a loop of branches whose one exit is its tester's: whether any of its values is used after
 * it. With `must_be_known`, only those count that are known, or have never been computed. */
bool has_live_out(const Activation *activation, const OpenLoop *loop, bool must_be_known);
/* After the first pass over a loop. Returns whether it has any. */
bool widen_sums(Activation *activation, const OpenLoop *loop);
/* Before the first pass. A loop that counts towards an unknown bound cannot be followed, so its
 * counter is given its whole range. Returns whether the loop is of that kind. */
bool predict_counter(Activation *activation, OpenLoop *loop);

/* sums.c */

/* After narrowing: a sum is no further from its start than the loop's trips can take it. */
void narrow_sums(Activation *activation, const OpenLoop *loop);

/* conditions.c */

/* Sharpens the facts that a condition tests, for as long as the current block dominates. */
void assume_from_here(Activation *activation, Slot condition, bool holds);

/* Makes the block the current one, and assumes what holds whenever it is entered. */
INLINE void assume_guard(Activation *activation, const Node *node)
{
    activation->node = node;
    if (node->guard)
        assume_from_here(activation, node->guard, node->guard_holds);
}

/* False only if assuming the condition would tell nothing about any of these. */
bool may_sharpen(const Code *code, Slot condition, Slots slots);
/* Takes back all but the first `count` assumptions. */
void keep_assumptions(Activation *activation, uint32_t count);
/* Takes back those that do not hold when this block is entered. */
void leave_assumptions(Activation *activation, uint32_t node);

/* steps.c */
void solve_steps(Activation *activation, const Node *node);
void record_change(const Activation *activation, Fact *place, Slot slot, Fact fact);
void mark_op(const Activation *activation, const Op *op, StepMark mark);
/* `wanted` is a lower bound on the path fuel that was needed. */
void note_lack_of_fuel(const Activation *activation, const Op *op, int64_t wanted);
void use_solver_as_host(Solver *solver);

/* calls.c */

/* NULL if nothing is known. */
const Answer *answer_call(Activation *caller, const Op *call, Function *callee,
                          const Fact *arguments);
/* True if the callee may have an effect. */
bool solve_call(Activation *caller, const Step *step, const Fact *operands, Fact *results);

/* buffers.c: the contents of a buffer are known until it escapes. */

/* A telling use is any but a read whose result is already recorded as unknown, or not at all. */
typedef enum BufferUse { ANY_USE, TELLING_USE } BufferUse;

/* Whether the loop may read, write or let escape a buffer whose contents are known. */
bool loop_uses_buffers(const Activation *activation, const OpenLoop *loop, BufferUse use);
void escape_buffer(Solver *solver, Fact fact);
void escape_buffers(Solver *solver, const Fact *facts, size_t count);
/* Joins or widens. A buffer escapes if the result no longer names it. */
typedef Fact Merger(Context *context, const Type *type, Fact a, Fact b);
Fact merge_unequal(Solver *solver, Merger *merger, const Type *type, Fact a, Fact b);

INLINE Fact merge_facts(Solver *solver, Merger *merger, const Type *type, Fact a, Fact b)
{
    return fact_is_same(a, b) ? a : merge_unequal(solver, merger, type, a, b);
}

/* What stays true of a buffer whatever happens to it. Other facts are returned as they are. */
Fact without_contents(Context *context, Fact fact);
/* Whether a kernel may touch the buffers among its operands here. */
bool may_touch_buffers(const Activation *activation, const Step *step, const Fact *operands);
/* These update what is known of buffers after a kernel has run, or could not run. */
void after_kernel(Activation *activation, const Step *step, const Fact *operands, Fact *results);
void after_no_kernel(Activation *activation, const Step *step, const Fact *operands);

/* For assertions: false only if `upper` is surely not at or above `lower` in the lattice. */
INLINE bool may_cover(Context *context, Fact upper, Fact lower)
{
    if (upper.kind == FACT_UNKNOWN || lower.kind == FACT_UNREACHED || fact_symbolic(upper) ||
        fact_symbolic(lower))
        return true;
    if (upper.kind == FACT_RANGE && (fact_is_number(lower) || lower.kind == FACT_RANGE)) {
        Range range = range_of(context, upper.range->range.width, lower);
        return range_within(context, &range, &upper.range->range);
    }
    if (lower.kind == FACT_POISON)
        return upper.kind != FACT_UNREACHED;
    return fact_is_shaped(upper) ? fact_is_shaped(lower) : fact_equal(upper, lower);
}

/* Joins a fact into a place in the summary. */
INLINE void record(const Activation *activation, Fact *place, Slot slot, Fact fact)
{
    if (place->kind == FACT_UNREACHED && !is_buffer(fact))
        *place = fact_retain(fact);
    else if (place->kind != FACT_UNKNOWN && !fact_is_same(*place, fact))
        record_change(activation, place, slot, fact);
}

INLINE void define_slot(Activation *activation, Slot slot, Fact fact)
{
    assert(slot < activation->code->slot_count);
    fact_assign(activation->context, &activation->facts[slot], fact);
    if (activation->summary)
        record(activation, &activation->summary->facts[slot], slot, fact);
}
