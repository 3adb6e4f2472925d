/* Starts, keeps and releases an analysis. */
#include "interp/analysis/analysis.h"

const Solved *solved_function(pleat_analysis *analysis, const Op *op)
{
    if (analysis->recent->function->op == op)
        return analysis->recent;
    const Solved *solved = table_find(&analysis->by_op, KEY_AT((Op *const *)&op));
    return analysis->recent = solved ? solved : solved_function(analysis, op_parent(op));
}

const Solved *solved_around(pleat_analysis *analysis, const Block *block)
{
    return solved_function(analysis, block->region->op);
}

/* An op without a step was not decoded. Either no branch leads to its block, which is then dead, or
 * its region is opaque, and counts as reached if its parent is. */
uint8_t analysis_marks(pleat_analysis *analysis, const Op *op)
{
    if (!op->block)
        return WAS_REACHED;
    if (op->step)
        return solved_around(analysis, op->block)->function->summary.marks[op->step - 1];
    const Block *entry = op->block->region->first;
    if (op->block != entry && entry->first && entry->first->step)
        return 0;
    return analysis_marks(analysis, op_parent(op)) & WAS_REACHED;
}

static void refuse_stale(void *context)
{
    fail(context, STATUS_USAGE, NOWHERE,
         "this analysis has been released, or its module has been folded since");
}

bool analysis_is_current(pleat_analysis *analysis)
{
    if (analysis->handle && analysis->handle->fold_count == analysis->fold_count)
        return true;
    api_attempt(analysis->owner, refuse_stale, analysis->context);
    return false;
}

bool analysis_has_op(pleat_analysis *analysis, const pleat_op *op)
{
    return analysis_is_current(analysis) && pleat_module_has_op(analysis->handle, op);
}

bool analysis_has_value(pleat_analysis *analysis, const pleat_value *value)
{
    return analysis_is_current(analysis) && pleat_module_has_value(analysis->handle, value);
}

/* Of an op that the analysis does not have, nothing can be ruled out. */
static bool may_have_mark(pleat_analysis *analysis, const pleat_op *op, StepMark mark)
{
    return !analysis_has_op(analysis, op) || analysis_marks(analysis, op_of(op)) & mark;
}

bool pleat_op_is_reachable(pleat_analysis *analysis, const pleat_op *op)
{
    return may_have_mark(analysis, op, WAS_REACHED);
}

bool pleat_op_may_fail(pleat_analysis *analysis, const pleat_op *op)
{
    return may_have_mark(analysis, op, HAS_FAILED);
}

bool pleat_op_has_effect(pleat_analysis *analysis, const pleat_op *op)
{
    return may_have_mark(analysis, op, HAD_EFFECT);
}

bool pleat_block_is_reachable(pleat_analysis *analysis, const pleat_block *block)
{
    if (!analysis_is_current(analysis) || !pleat_module_has_block(analysis->handle, block))
        return true;
    const pleat_op *first = pleat_block_first_op(block);
    return pleat_op_is_reachable(analysis, first ? first : pleat_block_parent(block));
}

Fact analysis_fact(pleat_analysis *analysis, const Value *value)
{
    const Block *block = value_block(value);
    Fact fact =
        block ? solved_around(analysis, block)->function->summary.facts[value->slot] : UNKNOWN;
    if (fact.kind != FACT_UNREACHED || (!value->is_argument && result_op(value)->step))
        return fact;
    /* The solver gives no fact to what it does not decode, or to the arguments of a sealed op. */
    return pleat_block_is_reachable(analysis, block_handle(block)) ? UNKNOWN : UNREACHED;
}

bool was_let_go(const Function *function, Slot slot)
{
    return function->use_counts && function->folded_uses[slot] >= function->use_counts[slot] &&
           function->folded_uses[slot] > 0;
}

/* Saves each query the walk out of a deep nest. */
static void index_regions(pleat_analysis *analysis, Solved *solved)
{
    const Code *code = solved->function->code;
    for (const Step *step = code->steps; step < code->steps + code->step_count; step++)
        if (op_region_count(step->op) > 0 && !has_body(step->op))
            table_insert(&analysis->arena, &analysis->by_op, KEY_AT(&step->op))->value = solved;
}

static void list_functions(pleat_analysis *analysis, FunctionList functions)
{
    analysis->recent = analysis->solved = NEW_ARRAY(&analysis->arena, Solved, functions.count);
    table_reserve(&analysis->arena, &analysis->by_op, functions.count);
    for (size_t i = 0; i < functions.count; i++) {
        Solved *solved = &analysis->solved[i];
        solved->function = functions.items[i];
        table_insert(&analysis->arena, &analysis->by_op, KEY_AT(&solved->function->op))->value =
            solved;
    }
}

static void keep_functions(pleat_analysis *analysis, FunctionList functions)
{
    for (size_t i = 0; i < functions.count; i++)
        index_regions(analysis, &analysis->solved[i]);
    /* Nothing can fail from here on. */
    for (size_t i = 0; i < functions.count; i++)
        op_own_extras(analysis->context, functions.items[i]->op)->function = NULL;
    analysis->solved_count = functions.count;
}

static void analyze_module(pleat_module *handle, const pleat_call *call, Solver *solver,
                           pleat_analysis **result)
{
    pleat_context *owner = handle->owner;
    Module *module = handle->module;
    Context *context = module->context;
    pleat_analysis *analysis = *result = NEW(&context->arena, pleat_analysis);
    *analysis = (pleat_analysis){owner, context, module, .arena.context = context};
    analysis->handle = handle;
    analysis->fold_count = handle->fold_count;
    solver_start(solver, module, owner->options.index_bits == 0);
    FunctionList functions = solver->functions;
    list_functions(analysis, functions);
    solve_parts(analysis, call, solver);
    analysis->host = (Host){context, module, .is_folding = true, .vscale = 1,
                            .demands_portability = solver->machine.host.demands_portability};
    keep_functions(analysis, functions);
}
DEFINE_JOB_4(analyze_module, pleat_module *, const pleat_call *, Solver *, pleat_analysis **)

pleat_status pleat_analyze(pleat_module *module, const pleat_call *call, pleat_analysis **analysis)
{
    Solver solver = {0};
    *analysis = NULL;
    pleat_status status =
        api_attempt(module->owner, JOB(analyze_module, module, call, &solver, analysis));
    solver_finish(&solver);
    if (status != PLEAT_OK) {
        pleat_analysis_release(*analysis);
        *analysis = NULL;
    }
    return status;
}

void pleat_analysis_release(pleat_analysis *analysis)
{
    if (!analysis)
        return;
    for (size_t i = 0; i < analysis->solved_count; i++)
        function_forget(analysis->context, analysis->solved[i].function);
    for (size_t i = 0; i < analysis->part_count; i++) {
        relations_finish(&analysis->parts[i].relations);
        arena_free(&analysis->parts[i].arena);
    }
    analysis->solved_count = analysis->part_count = 0;
    analysis->handle = NULL;
    relations_finish(&analysis->relations);
    arena_free(&analysis->arena);
}
