/* Calls. A callee is solved on the caller's own facts while fuel lasts, and else once for any
 * arguments. So the summary of a private function joins just the calls that reach it. */
#include "interp/solver/activation.h"
#include "ops/ir/chunks.h"

enum { DEEPEST_CALL = 1000 };

static void queue_for_any_arguments(Solver *solver, Function *function)
{
    if (!function->takes_any_arguments)
        LIST_PUSH(solver->context->working, &solver->worklist, function);
    function->takes_any_arguments = true;
}

/* Passes on a function whose summary is final. */
static void hand_over(Solver *solver, Function *function)
{
    if (!solver->take_solved || function->active || !op_has(function->op, FUNCTION))
        return;
    function->takes_any_arguments = true;
    solver->take_solved(solver, function);
}

void solve_for_any_arguments(Solver *solver, Function *function)
{
    function->takes_any_arguments = true;
    if (function->has_general_answer)
        return;
    function->has_general_answer = true;
    Context *context = solver->context;
    Temporaries mark = temporaries_mark(context);
    Fact *arguments = SCRATCH(context, Fact, function->argument_count);
    for (uint32_t i = 0; i < function->argument_count; i++)
        arguments[i] = UNKNOWN;
    int64_t tracked_buffers = solver->tracked_buffers;
    solver->tracked_buffers = 0;
    solve_function(solver, function, arguments, &function->general, RECORDED_LAST);
    solver->tracked_buffers = tracked_buffers;
    /* Every caller gets this answer, and each call makes buffers of its own. */
    Fact *results = function->general.results;
    for (uint32_t i = 0; i < function->result_count; i++)
        fact_assign(context, &results[i], without_contents(context, results[i]));
    temporaries_drop(context, mark);
    hand_over(solver, function);
}

const Fact *solve_specialised(Solver *solver, Function *entry, const Fact *arguments)
{
    /* The caller's buffers may alias one another, or be changed by anything with an effect. */
    Fact *facts = SCRATCH(solver->context, Fact, entry->argument_count);
    for (uint32_t i = 0; i < entry->argument_count; i++)
        facts[i] = without_contents(solver->context, arguments[i]);
    entry->takes_any_arguments = entry->is_named;
    solve_function(solver, entry, facts, &entry->latest,
                   entry->takes_any_arguments ? UNRECORDED : RECORDED);
    return entry->latest.results;
}

static bool facts_equal(const Fact *a, const Fact *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!fact_equal(a[i], b[i]))
            return false;
    return true;
}

static bool has_buffer(const Fact *facts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_buffer(facts[i]))
            return true;
    return false;
}

static bool answers_again(const Function *callee, const Fact *arguments, bool must_record)
{
    const Answer *answer = &callee->latest;
    return answer->is_valid && (answer->is_recorded || !must_record) &&
           facts_equal(answer->arguments, arguments, callee->argument_count) &&
           !has_buffer(arguments, callee->argument_count) &&
           !has_buffer(answer->results, callee->result_count);
}

static const Answer *answer_in_general(Solver *solver, Function *callee, const Fact *arguments)
{
    escape_buffers(solver, arguments, callee->argument_count);
    if (solver->depth < DEEPEST_CALL)
        solve_for_any_arguments(solver, callee);
    else
        queue_for_any_arguments(solver, callee);
    return callee->general.is_valid ? &callee->general : NULL;
}

/* Recursion that an unknown condition guards would never end, so its arguments are joined with
 * those of the activation that it comes from. NULL if that activation covers them already. */
static const Fact *widen_arguments(Solver *solver, const Function *callee, const Fact *arguments)
{
    const Fact *outer = callee->active->arguments;
    Values parameters = block_arguments(op_body(callee->op, 0));
    Fact *widened = SCRATCH(solver->context, Fact, callee->argument_count);
    escape_buffers(solver, arguments, callee->argument_count);
    for (uint32_t i = 0; i < callee->argument_count; i++)
        widened[i] =
            merge_facts(solver, fact_widen, parameters.items[i]->type, outer[i], arguments[i]);
    return facts_equal(outer, widened, callee->argument_count) ? NULL : widened;
}

static Recording recording_for(const Activation *caller, const Function *callee)
{
    bool is_last =
        caller->recording == RECORDED_LAST && caller->loop_count == 0 && callee->call_count == 1;
    return is_last ? RECORDED_LAST : RECORDED;
}

const Answer *answer_call(Activation *caller, const Op *call, Function *callee,
                          const Fact *arguments)
{
    Solver *solver = caller->solver;
    bool must_record = caller->summary && !callee->takes_any_arguments;
    if (answers_again(callee, arguments, must_record))
        return &callee->latest;
    if (must_record && callee->active && callee->active->recording == UNRECORDED)
        return answer_in_general(solver, callee, arguments);
    bool is_sure =
        is_certain(caller) && callee->active && caller->certain_since <= callee->active->entered_at;
    if (callee->active && !is_sure && !(arguments = widen_arguments(solver, callee, arguments)))
        return NULL;
    /* The first recording of a function costs no fuel, since it would be needed anyway. */
    bool is_free = must_record && !callee->was_recorded;
    if (!!all_unknown(arguments, callee->argument_count))
        return answer_in_general(solver, callee, arguments);
    if (solver->depth >= DEEPEST_CALL || (solver->path_fuel <= 0 && !is_free)) {
        note_lack_of_fuel(caller, call, 1);
        return answer_in_general(solver, callee, arguments);
    }
    solver->path_fuel -= is_free ? 0 : function_code(solver->module, callee)->step_count;
    Recording recording = must_record ? recording_for(caller, callee) : UNRECORDED;
    solve_function(solver, callee, arguments, &callee->latest, recording);
    if (recording == RECORDED_LAST)
        hand_over(solver, callee);
    return &callee->latest;
}

bool solve_call(Activation *caller, const Step *step, const Fact *operands, Fact *results)
{
    const Op *callee = step->callee;
    const Fact *arguments = callee ? operands : operands + 1;
    if (!callee && operands[0].kind == FACT_WORD)
        callee = (const Op *)operands[0].object;
    bool can_enter = callee && has_body(callee);
    if (!can_enter || step->is_detached)
        escape_buffers(caller->solver, operands, step->operand_count);
    const Answer *answer = NULL;
    if (caller->solver->observer)
        answer = caller->solver->observer->answer_call(caller, step, callee, arguments);
    else if (can_enter)
        answer = answer_call(caller, step->op, function_of(caller->context, callee), arguments);
    for (uint32_t i = 0; answer && i < step->result_count; i++)
        results[i] = answer->results[i];
    if (answer && answer->lacked_fuel)
        note_lack_of_fuel(caller, step->op, INT64_MAX);
    return !answer || answer->has_effect;
}

static void solve_in_general(Solver *solver, bool includes_uncalled)
{
    for (uint32_t i = 0; i < solver->functions.count; i++) {
        Function *function = solver->functions.items[i];
        if (!includes_uncalled && i + 1 < solver->functions.count)
            prefetch_between(function->op, solver->functions.items[i + 1]->op);
        if (!function->was_rewritten &&
            (function->takes_any_arguments || (includes_uncalled && !function->was_recorded)))
            solve_for_any_arguments(solver, function);
        while (solver->worklist.count > 0)
            solve_for_any_arguments(solver, LIST_POP(solver->worklist));
    }
}

void solve_entry_points(Solver *solver)
{
    solve_in_general(solver, false);
}

void solve_remaining(Solver *solver)
{
    solve_in_general(solver, false);
    solve_in_general(solver, true);
}
