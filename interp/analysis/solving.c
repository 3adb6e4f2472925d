/* Solves a module for an analysis, part by part, and finds its forwards. */
#include "attrs/lattice/memo.h"
#include "interp/analysis/analysis.h"
#include "interp/solver/batches.h"
#include "ops/eval/dispatch.h"

/* Large constants are kept past their last use until they add up to this. */
enum { KEPT_BYTES = 4 << 20 };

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

static void find_forwards(Solver *solver, Arena *arena, Solved *solved)
{
    Forwarding forwarding = {solver->machine.host, solved};
    forwarding.host.known = forwarding_known;
    const Code *code = solved->function->code;
    solved->forwards = NEW_ARRAY(arena, const Value *, code->slot_count);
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

/* Solving. */

typedef struct PartSolving {
    pleat_analysis *analysis;
    /* Those of the analysis's entry. */
    const Fact *arguments;
} PartSolving;

static void solve_functions(Solver *solver, const PartSolving *solving)
{
    Function *entry = (Function *)solving->analysis->entry;
    if (entry && !entry->latest.is_valid)
        solve_specialised(solver, entry, solving->arguments);
    solve_remaining(solver);
}

/* Where relations show a value to be a constant, the solver must draw the consequences, in all the
 * functions that are connected with that one. Returns whether there is any such value. */
static bool apply_relations(Solver *solver, Algebra *algebra)
{
    FunctionList functions = solver->functions;
    bool has_constant = false;
    for (uint32_t i = 0; i < functions.count; i++)
        if (decide_by_relations(&solver->machine.host, functions.items[i], algebra))
            has_constant = component_of(functions.items[i])->is_outdated = true;
    for (uint32_t i = 0; has_constant && i < functions.count; i++)
        if (component_of(functions.items[i])->is_outdated)
            function_forget_facts(solver->context, functions.items[i]);
    return has_constant;
}

static void solve_part(Solver *solver, size_t index, void *data)
{
    const PartSolving *solving = data;
    pleat_analysis *analysis = solving->analysis;
    SolvedPart *part = &analysis->parts[index];
    part->functions = solver->functions;
    part->arena.context = solver->context;
    Fuel fuel = solver_fuel(solver);
    solve_functions(solver, solving);
    if (apply_relations(solver, analysis->algebra)) {
        solver_give_fuel(solver, fuel);
        solve_functions(solver, solving);
    }
    for (uint32_t i = 0; i < part->functions.count; i++)
        find_forwards(solver, &part->arena, solved_of(analysis, part->functions.items[i]));
    /* Otherwise the next part would come to share facts with this one. */
    memo_clear(solver->context);
}

static bool is_worth_reworking(const Solver *whole, const Batch *batch)
{
    int64_t lacking_bytes = -batch->solver.spare_bytes;
    bool is_worth = lacking_bytes > 0 && lacking_bytes <= whole->spare_bytes;
    for (uint32_t i = 0; i < batch->functions.count; i++)
        is_worth |= may_use_spare_fuel(whole, batch, batch->functions.items[i]);
    return is_worth && whole->join_fuel > 0;
}

/* Where a batch's share was too little, what the others have left over may be enough. */
static void solve_with_spare_fuel(Solver *whole, Batches batches, size_t index,
                                  PartSolving *solving)
{
    FunctionList functions = batches.items[index]->functions;
    for (uint32_t i = 0; i < functions.count; i++) {
        function_forget_code(whole->context, functions.items[i]);
        function_forget_facts(whole->context, functions.items[i]);
    }
    rework_batch(whole, batches, index, solve_part, solving);
}

static const Fact *bind_entry(pleat_analysis *analysis, const pleat_call *call)
{
    Function *entry = find_any_entry(analysis->module, call->entry);
    Algebra *algebra = algebra_new(analysis->context);
    algebra->respects_wrapping = true;
    const Fact *arguments = bind_in_algebra(algebra, analysis->module, entry, call, 1, false);
    analysis->entry = entry;
    analysis->algebra = algebra->names.count > 0 ? algebra : NULL;
    return arguments;
}

void solve_parts(pleat_analysis *analysis, const pleat_call *call, Solver *solver)
{
    PartSolving solving = {analysis, call ? bind_entry(analysis, call) : NULL};
    solver->spare_bytes = KEPT_BYTES;
    /* Threads cannot share the algebra of a call. */
    Batches batches = {0};
    if (!call)
        batches = cut_into_batches(solver, solver->functions.items[0], &analysis->arena);
    analysis->parts = NEW_ARRAY(&analysis->arena, SolvedPart, batches.count + 1);
    analysis->part_count = batches.count + 1;
    work_on_batches(solver, batches, solve_part, &solving);
    solve_part(solver, batches.count, &solving);
    for (uint32_t i = 0; i < batches.count; i++)
        if (is_worth_reworking(solver, batches.items[i]))
            solve_with_spare_fuel(solver, batches, i, &solving);
}
