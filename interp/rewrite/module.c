/* Folds a whole module, a large one in batches. */
#include "attrs/array/paging.h"
#include "interp/rewrite/rewrite.h"
#include "interp/solver/batches.h"

/* Whatever was known of its arguments has been folded into its body by now. */
static void fold_afresh(Solver *solver, Function *function)
{
    function_forget(solver->context, function);
    function->has_general_answer = false;
    solve_for_any_arguments(solver, function);
}

static void fold_further(Solver *solver, Function *function)
{
    enum { MOST_REPEATS = 2 };
    for (int repeat = 0; repeat < MOST_REPEATS && function->may_fold_further; repeat++)
        if (op_has(function->op, FUNCTION) && solver->join_fuel > 0)
            fold_afresh(solver, function);
}

/* A function whose summary is final is rewritten at once, while it is in the cache. Any other waits
 * until all of its callers have been solved. */
static void fold_functions(Solver *solver)
{
    Function **functions = solver->functions.items;
    uint32_t count = solver->functions.count;
    solver->take_solved = rewrite_function;
    solve_remaining(solver);
    for (uint32_t i = count; i-- > 0;)
        if (!functions[i]->was_rewritten)
            rewrite_function(solver, functions[i]);
    for (uint32_t i = 0; i < count; i++)
        functions[i]->takes_any_arguments = true;
    for (uint32_t i = 0; i < count; i++)
        fold_further(solver, functions[i]);
}

static void fold_batch(Solver *solver, UNUSED size_t index, UNUSED void *data)
{
    fold_functions(solver);
}

/* Where a batch's share was too little, what the others have left over may be enough. */
static void fold_with_spare_fuel(Solver *whole, const Batch *batch)
{
    if (batch->solver.join_fuel > 0 && batch->solver.shortage_count == 0)
        return;
    for (uint32_t i = 0; i < batch->functions.count; i++) {
        Function *function = batch->functions.items[i];
        function->may_fold_further = may_use_spare_fuel(whole, batch, function);
        fold_further(whole, function);
    }
}

static void leave_out_containers(FunctionList *functions)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < functions->count; i++)
        if (!functions->items[i]->only_holds_symbols)
            functions->items[count++] = functions->items[i];
    functions->count = count;
}

void fold_module(Solver *solver)
{
    Function *top = solver->functions.items[0];
    leave_out_containers(&solver->functions);
    Batches batches = cut_into_batches(solver, top, &solver->context->arena);
    if (batches.count > 0)
        page_out_all_input(solver->context);
    work_on_batches(solver, batches, fold_batch, NULL);
    fold_functions(solver);
    for (uint32_t i = 0; i < batches.count; i++)
        fold_with_spare_fuel(solver, batches.items[i]);
}
