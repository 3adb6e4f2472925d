#include "interp/solver/batches.h"

#include "attrs/support/thread_pool.h"
#include "ops/ir/chunks.h"
#include "ops/ir/symbol_table.h"

typedef struct Cutter {
    const Module *module;
    Arena *arena;
    Batches batches;
    /* The top-level op whose bytes were last given to a batch. */
    const Op *last_member;
} Cutter;

static Batch *open_batch(Cutter *cutter)
{
    if (cutter->batches.count == 0 || LIST_LAST(cutter->batches)->bytes >= JOB_BYTES)
        LIST_PUSH(cutter->arena, &cutter->batches, NEW(cutter->arena, Batch));
    return LIST_LAST(cutter->batches);
}

static void assign_batch(Cutter *cutter, Function *function)
{
    Function *component = component_of(function);
    Batch *batch = component->batch = component->batch ? component->batch : open_batch(cutter);
    LIST_PUSH(cutter->arena, &batch->functions, function);
    const Op *member = function->op;
    while (op_parent(member) != cutter->module->top)
        member = op_parent(member);
    if (member != cutter->last_member)
        batch->bytes += member_bytes(cutter->module, member);
    cutter->last_member = member;
}

Batches cut_into_batches(Solver *solver, Function *top, Arena *arena)
{
    Cutter cutter = {solver->module, arena};
    FunctionList rest = {0};
    for (uint32_t i = 0; solver->module->size > JOB_BYTES && i < solver->functions.count; i++) {
        Function *function = solver->functions.items[i];
        if (component_of(function) == component_of(top))
            LIST_PUSH(arena, &rest, function);
        else
            assign_batch(&cutter, function);
    }
    if (cutter.batches.count < 2)
        return (Batches){0};
    symbols_prepare(solver->context, solver->module->top);
    solver->functions = rest;
    return cutter.batches;
}

typedef struct BatchJobs {
    const Solver *whole;
    Batches batches;
    BatchWork *work;
    void *data;
} BatchJobs;

typedef struct BatchJob {
    const BatchJobs *jobs;
    size_t index;
} BatchJob;

static void work_on_batch(void *data)
{
    const BatchJob *job = data;
    job->jobs->work(&job->jobs->batches.items[job->index]->solver, job->index, job->jobs->data);
}

static void start_batch(Context *context, Batch *batch, const Solver *whole)
{
    batch->module = module_for_worker(whole->module, context);
    solver_start_share(&batch->solver, &batch->module, whole, batch->bytes);
    batch->solver.functions = batch->functions;
}

static void run_batch(const BatchJobs *jobs, size_t index)
{
    Solver *solver = &jobs->batches.items[index]->solver;
    Status status = attempt(solver->context, work_on_batch, &(BatchJob){jobs, index});
    machine_finish(&solver->machine);
    if (status != STATUS_OK)
        fail_again(solver->context);
}

static void do_batch_job(Context *context, size_t index, void *data)
{
    const BatchJobs *jobs = data;
    start_batch(context, jobs->batches.items[index], jobs->whole);
    run_batch(jobs, index);
}

void work_on_batches(Solver *whole, Batches batches, BatchWork *work, void *data)
{
    share_jobs(whole->context, batches.count, do_batch_job,
               &(BatchJobs){whole, batches, work, data});
    for (uint32_t i = 0; i < batches.count; i++)
        solver_charge(whole, &batches.items[i]->solver);
}

void rework_batch(Solver *whole, Batches batches, size_t index, BatchWork *work, void *data)
{
    Batch *batch = batches.items[index];
    start_batch(whole->context, batch, whole);
    solver_lend_fuel(whole, &batch->solver);
    run_batch(&(BatchJobs){whole, batches, work, data}, index);
    solver_charge(whole, &batch->solver);
}

bool may_use_spare_fuel(const Solver *whole, const Batch *batch, const Function *function)
{
    bool lacked_fuel = function->general.lacked_fuel || function->latest.lacked_fuel;
    return batch->solver.join_fuel <= 0 ||
           (lacked_fuel && batch->solver.least_wanted <= whole->path_fuel);
}
