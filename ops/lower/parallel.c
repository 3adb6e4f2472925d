/* Loop nests whose iterations are unordered. A run is told where each one starts: see races.h. */
#include "ops/eval/dispatch.h"
#include "ops/eval/races.h"
#include "ops/lower/decoder.h"

enum { BOUNDS_PER_AXIS = 3 };

/* The loop itself finds out if a bound is poison or a step is not positive. */
static ForkAxis axis_of(const Eval *eval, const Fact *bounds)
{
    unsigned width = type_index(eval->context)->width;
    int64_t lower = word_signed(bounds[0].word, width);
    int64_t upper = word_signed(bounds[1].word, width);
    int64_t step = larger(word_signed(bounds[2].word, width), 1);
    uint64_t count = ((uint64_t)upper - (uint64_t)lower - 1) / (uint64_t)step + 1;
    return (ForkAxis){lower, step, larger((int64_t)count, 1)};
}

/* The first operand is the number of axes. Inside another fork, accesses are checked anyway. */
static void eval_fork(Eval *eval)
{
    size_t rank = eval->operands[0].word;
    ForkAxis *axes = SCRATCH(eval->context, ForkAxis, rank);
    for (size_t axis = 0; axis < rank; axis++)
        axes[axis] = axis_of(eval, eval->operands + 1 + BOUNDS_PER_AXIS * axis);
    if (eval->host->races || !eval->host->proves_no_race(eval->host, axes, rank))
        fork_begin(eval, FORK_ITERATIONS, axes, rank);
}

static void eval_iteration(Eval *eval)
{
    fork_advance(eval);
}

static void eval_join(Eval *eval)
{
    fork_end(eval);
}

const OpDef fork_step = {"fork", .traits = PURE, .eval = eval_fork};
const OpDef iteration_step = {"iteration", .traits = PURE, .eval = eval_iteration};
const OpDef join_step = {"join", .traits = PURE, .eval = eval_join};

static void find_write(Op *op, void *is_found)
{
    *(bool *)is_found |= !has_no_effect(op, &op->info->def) && !op_has(op, CHECKS);
}

static bool may_race(const Flow *flow)
{
    bool has_write = false;
    if (flow->purpose == FOR_RUNNING)
        op_walk((Op *)flow->op, find_write, &has_write);
    return has_write;
}

static void flow_fork(Flow *flow, const Counter *counters, size_t depth)
{
    Slot rank = flow_constant(flow, type_index(flow->context), (int64_t)depth);
    Slots operands = {&rank, 1};
    for (const Counter *at = counters; at < counters + depth; at++)
        operands = flow_join_slots(
            flow, operands, (Slots){(Slot[]){at->lower, at->upper, at->step}, BOUNDS_PER_AXIS});
    flow_step(flow, flow->op, &fork_step, operands, NULL);
}

FlowNest flow_parallel_begin(Flow *flow, const Counter *counters, size_t depth, Slots carried,
                             Slots initial, Slots results)
{
    bool is_fork = may_race(flow);
    if (is_fork)
        flow_fork(flow, counters, depth);
    FlowNest nest = flow_nest_begin(flow, counters, depth, carried, initial, results);
    nest.is_fork = is_fork;
    if (is_fork)
        flow_step(flow, flow->op, &iteration_step, NO_SLOTS, NULL);
    return nest;
}

void flow_parallel_end(Flow *flow, FlowNest nest, Slots yielded)
{
    flow_nest_end(flow, nest, yielded);
    if (nest.is_fork)
        flow_step(flow, flow->op, &join_step, NO_SLOTS, NULL);
}
