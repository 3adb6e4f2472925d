/* Solves a module, finds its forwards, and keeps the result. */
#include "interp/analysis/analysis.h"

#include "interp/solver/solver.h"
#include "ops/eval/dispatch.h"

/* Large constants are kept past their last use until they add up to this. */
enum { KEPT_BYTES = 4 << 20 };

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

/* Forwards. As in the rewriter, they come from folding each op again on the final facts. */

typedef struct Forwarding {
    Host host;
    const Solved *solved;
} Forwarding;
STARTS_WITH(Forwarding, host);

static Fact forwarding_known(Host *host, const Value *value)
{
    return fact_or_unknown(((Forwarding *)host)->solved->function->summary.facts[value->slot]);
}

/* The operand that relations have shown a `min` or `max` to give, or NULL. */
static const Value *chosen_operand(const Function *function, const Step *step)
{
    StepDecision decision =
        function->decisions ? function->decisions[step - function->code->steps] : UNDECIDED;
    bool is_chosen = decision == ALWAYS_FIRST || decision == ALWAYS_SECOND;
    return is_chosen && is_op_step(function->code, step)
               ? step->op->operands[decision == ALWAYS_SECOND]
               : NULL;
}

static void forward_results(Forwarding *forwarding, const Step *step)
{
    Context *context = forwarding->host.context;
    const Op *op = step->op;
    const Summary *summary = &forwarding->solved->function->summary;
    const Value **forwards = forwarding->solved->forwards;
    Fact *facts = SCRATCH(context, Fact, op->operand_count + op->result_count + 1);
    Eval eval = {context, &forwarding->host, op, facts, facts + op->operand_count, 0};
    for (size_t i = 0; i < op->operand_count; i++)
        facts[i] = fact_or_unknown(summary->uses[step->first_operand + i]);
    for (size_t i = 0; i < op->result_count; i++)
        eval.results[i] = forwarding_known(&forwarding->host, &op->results[i]);
    for (size_t i = 0; i < op->result_count; i++) {
        if (fact_is_constant(eval.results[i]))
            continue;
        const Value *equal =
            chosen_operand(forwarding->solved->function, step) ?: fold_result(&eval, i).value;
        if (equal)
            forwards[op->results[i].slot] = forwards[equal->slot] ? forwards[equal->slot] : equal;
    }
}

static void find_forwards(Solver *solver, const Solved *solved)
{
    Forwarding forwarding = {solver->machine.host, solved};
    forwarding.host.known = forwarding_known;
    const Code *code = solved->function->code;
    for (uint32_t i = 0; i < code->step_count; i++) {
        const Step *step = &code->steps[i];
        uint8_t marks = solved->function->summary.marks[i];
        if (chosen_operand(solved->function, step))
            marks &= ~KEEPS_RESULT;
        if ((marks & (WAS_REACHED | HAS_FAILED | KEEPS_RESULT)) != WAS_REACHED ||
            !is_op_step(code, step) || step->kind == STEP_CAPTURE || op_has(step->op, CONSTANT))
            continue;
        Temporaries mark = temporaries_mark(solver->context);
        forward_results(&forwarding, step);
        temporaries_drop(solver->context, mark);
    }
    solver->machine.host.fuel = forwarding.host.fuel;
}

/* Saves each query the walk out of a deep nest. */
static void index_regions(pleat_analysis *analysis, Solved *solved)
{
    const Code *code = solved->function->code;
    for (const Step *step = code->steps; step < code->steps + code->step_count; step++)
        if (op_region_count(step->op) > 0 && !has_body(step->op))
            table_insert(&analysis->arena, &analysis->by_op, KEY_AT(&step->op))->value = solved;
}

static void keep_functions(pleat_analysis *analysis, Solver *solver)
{
    size_t count = solver->functions.count;
    analysis->recent = analysis->solved = NEW_ARRAY(&analysis->arena, Solved, count);
    for (size_t i = 0; i < count; i++) {
        Function *function = solver->functions.items[i];
        Solved *solved = &analysis->solved[i];
        *solved = (Solved){function,
                           NEW_ARRAY(&analysis->arena, const Value *, function->code->slot_count)};
        table_insert(&analysis->arena, &analysis->by_op, KEY_AT(&function->op))->value = solved;
        index_regions(analysis, solved);
        find_forwards(solver, solved);
    }
    /* Nothing can fail from here on. */
    for (size_t i = 0; i < count; i++)
        op_own_extras(analysis->context, solver->functions.items[i]->op)->function = NULL;
    analysis->solved_count = count;
}

/* `decisions` is NULL, or has those of each function. */
static void solve_module(pleat_analysis *analysis, const pleat_call *call, Solver *solver,
                         uint8_t **decisions)
{
    Module *module = analysis->module;
    solver_start(solver, module, analysis->owner->options.index_bits == 0);
    solver->spare_bytes = KEPT_BYTES;
    for (uint32_t i = 0; decisions && i < solver->functions.count; i++)
        solver->functions.items[i]->decisions = decisions[i];
    if (call) {
        Function *entry = find_any_entry(module, call->entry);
        Algebra *algebra = algebra_new(analysis->context);
        algebra->respects_wrapping = true;
        solve_specialised(solver, entry, bind_in_algebra(algebra, module, entry, call, 1, false));
        analysis->entry = entry;
        analysis->algebra = algebra->names.count > 0 ? algebra : NULL;
    }
    solve_remaining(solver);
}

/* Where relations show a value to be a constant, the solver must draw the consequences. */
static void apply_relations(pleat_analysis *analysis, const pleat_call *call, Solver *solver)
{
    FunctionList functions = solver->functions;
    bool has_constant = false;
    for (uint32_t i = 0; i < functions.count; i++)
        has_constant |=
            decide_by_relations(&solver->machine.host, functions.items[i], analysis->algebra);
    if (!has_constant)
        return;
    uint8_t **decisions = SCRATCH(analysis->context, uint8_t *, functions.count);
    for (uint32_t i = 0; i < functions.count; i++) {
        decisions[i] = functions.items[i]->decisions;
        functions.items[i]->decisions = NULL;
    }
    solver_finish(solver);
    solve_module(analysis, call, solver, decisions);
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
    solve_module(analysis, call, solver, NULL);
    apply_relations(analysis, call, solver);
    analysis->host = (Host){context, module, .is_folding = true, .vscale = 1,
                            .demands_portability = solver->machine.host.demands_portability};
    keep_functions(analysis, solver);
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
    analysis->solved_count = 0;
    analysis->handle = NULL;
    relations_finish(&analysis->relations);
    arena_free(&analysis->arena);
}
