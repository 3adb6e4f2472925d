/* The transfer function of each kind of step, and the recording of what it sees. */
#include "interp/solver/activation.h"
#include "ops/eval/dispatch.h"
#include "ops/eval/rewriter.h"

void record_change(const Activation *activation, Fact *place, Slot slot, Fact fact)
{
    Context *context = activation->context;
    fact = without_contents(context, fact);
    Fact joined = fact_join_as(context, activation->code->types[slot], *place, fact);
    assert(may_cover(context, joined, *place) && may_cover(context, joined, fact));
    fact_assign(context, place, joined);
}

inline void mark_op(const Activation *activation, const Op *op, StepMark mark)
{
    if (activation->summary && op->step)
        activation->summary->marks[op->step - 1] |= mark;
    if (mark & (HAS_FAILED | HAD_EFFECT))
        activation->solver->effect_count++;
}

void note_lack_of_fuel(const Activation *activation, const Op *op, int64_t wanted)
{
    Solver *solver = activation->solver;
    solver->shortage_count++;
    solver->least_wanted = smaller(solver->least_wanted, wanted);
    if (op != activation->function->op)
        mark_op(activation, op, LACKED_FUEL);
}

/* Takes an index into Code.operands. */
INLINE Fact use_operand(const Activation *activation, uint32_t use)
{
    Slot slot = activation->code->operands[use];
    Fact fact = fact_in(activation, slot);
    if (activation->summary)
        record(activation, &activation->summary->uses[use], slot, fact);
    return fact;
}

INLINE void gather(const Activation *activation, const Step *step, Fact *operands)
{
    for (uint32_t i = 0, count = step->operand_count; i < count; i++)
        operands[i] = use_operand(activation, step->first_operand + i);
}

static bool is_own_op(const Step *step)
{
    return step->op->result_count > 0 && step->op->results[0].slot == step->first_result;
}

/* Runs the op's `fold` hook on top of what the scalar laws have found. */
static Fact fold_scalar(Activation *activation, const Step *step, const Fact *operands,
                        Fact *result)
{
    Folded folded = {fact_copy(*result)};
    if (step->op->info->def.fold) {
        Eval eval = {activation->context, &activation->solver->machine.host, step->op, operands,
                     result};
        fold_by_hook(&eval, 0, &folded);
    }
    if (!folded.value)
        mark_op(activation, step->op, KEEPS_RESULT);
    return folded.fact;
}

static StepDecision decision_for(const Activation *activation, const Step *step)
{
    const uint8_t *decisions = activation->function->decisions;
    return UNLIKELY(decisions) ? decisions[step - activation->code->steps] : UNDECIDED;
}

static Fact solve_scalar(Activation *activation, const Step *step, const Fact *operands)
{
    const Host *host = &activation->solver->machine.host;
    Scalar scalar = step_scalar(activation->code, step);
    if (facts_are_constant(operands, step->operand_count)) {
        Fact result;
        if (evaluate_scalar(host, step->op, &scalar, operands, &result))
            return result;
        mark_op(activation, step->op, HAS_FAILED);
        return UNKNOWN;
    }
    StepDecision decision = decision_for(activation, step);
    if (decision == ALWAYS_FALSE || decision == ALWAYS_TRUE)
        return fact_word(decision == ALWAYS_TRUE);
    if (decision != UNDECIDED && fact_is_number(operands[decision == ALWAYS_SECOND]))
        return operands[decision == ALWAYS_SECOND];
    const Slot *last = activation->code->operands + step->first_operand + step->operand_count - 1;
    bool are_same = step->operand_count > 1 && last[0] == last[-1];
    Consequence consequence = reason_about_scalar(host, step->op, &scalar, operands, are_same);
    if (consequence.operand >= 0 || fact_is_constant(consequence.fact) || !is_own_op(step))
        return consequence.fact;
    return fold_scalar(activation, step, operands, &consequence.fact);
}

static bool captures_are_constant(const Activation *activation, const Op *op)
{
    ValueList captures = op_captures(activation->context, op);
    for (uint32_t i = 0; i < captures.count; i++) {
        Fact fact = fact_in(activation, captures.items[i]->slot);
        if (!fact_is_constant(fact) || is_buffer(fact))
            return false;
    }
    return true;
}

static Fact solver_known(Host *host, const Value *value)
{
    return fact_in(((Solver *)host)->active, value->slot);
}

static Body solver_open_body(Host *host, const Region *region)
{
    Solver *solver = (Solver *)host;
    if (solver->machine.depth == 0) {
        Frame *frame = machine_push(&solver->machine, solver->active->function);
        ValueList captures = op_captures(host->context, region->op);
        for (uint32_t i = 0; i < captures.count; i++)
            machine_write(&solver->machine, frame,
                          frame->routine->locations[captures.items[i]->slot],
                          solver_known(host, captures.items[i]));
    }
    return machine_open_body(host, region);
}

static void solver_run_body(Body body, const Fact *arguments, Fact *results)
{
    Solver *solver = (Solver *)body.host;
    machine_start(&solver->machine, solver->module);
    machine_run_body(body, arguments, results);
    use_solver_as_host(solver);
}

void use_solver_as_host(Solver *solver)
{
    Host *host = &solver->machine.host;
    host->known = solver_known;
    host->open_body = solver_open_body;
    host->run_body = solver_run_body;
}

/* Results may live in the frame that a kernel's region ran in, so it goes after they are stored. */
static void close_bodies(Solver *solver)
{
    while (solver->machine.depth > 0)
        machine_pop(&solver->machine);
    solver->machine.kernel_depth = 0;
    solver->machine.host.indices = (Integers){0};
}

static void count_uses(Context *context, Function *function)
{
    const Code *code = function->code;
    function->use_counts = block_allocate(context, 2 * sizeof(uint32_t) * code->slot_count);
    function->folded_uses = function->use_counts + code->slot_count;
    for (uint32_t i = 0; i < code->operand_count; i++)
        function->use_counts[code->operands[i]]++;
}

/* A large constant is released once all of its users have become constants. It is dead by then, and
 * forgetting a fact is always sound. */
static void release_operand(Activation *activation, const Step *step, uint32_t i)
{
    Context *context = activation->context;
    Function *function = activation->function;
    const Op *definition = value_definition(step->op->operands[i]);
    if (!definition || definition->step <= activation->node->first_step)
        return;
    Slot slot = activation->code->operands[step->first_operand + i];
    activation->solver->spare_bytes -= (int64_t)activation->facts[slot].array->storage->size;
    if (activation->solver->spare_bytes >= 0)
        return;
    if (!function->use_counts)
        count_uses(context, function);
    fact_assign(context, &activation->summary->uses[step->first_operand + i], UNKNOWN);
    if (++function->folded_uses[slot] % function->use_counts[slot] == 0) {
        fact_assign(context, &activation->summary->facts[slot], UNKNOWN);
        fact_assign(context, &activation->facts[slot], UNKNOWN);
    }
}

/* A result with wider elements may be too large to become a constant. The operand is then still
 * needed. */
static bool is_widened(const Eval *eval, size_t operand)
{
    Fact result = eval->results[0];
    return result.kind == FACT_ARRAY && eval->operands[operand].kind == FACT_ARRAY &&
           result.array->element->size > eval->operands[operand].array->element->size;
}

static void release_large_operands(Activation *activation, const Step *step, const Eval *eval)
{
    if (!activation->summary || !is_own_op(step) || !has_no_effect(step->op, step->def))
        return;
    for (uint32_t i = 0; i < step->result_count; i++)
        if (!can_build_constant(eval->host->module, step->op->results[i].type, eval->results[i]))
            return;
    for (uint32_t i = 0; i < step->operand_count; i++) {
        Fact fact = activation->facts[activation->code->operands[step->first_operand + i]];
        bool is_large = fact.kind == FACT_ARRAY && fact.array->storage->size > SMALL_CONSTANT;
        if (is_large && !is_widened(eval, i))
            release_operand(activation, step, i);
    }
}

static bool run_kernel(Activation *activation, const Step *step, Eval *eval)
{
    bool is_whole_op = step->def == &step->op->info->def;
    if (!facts_are_constant(eval->operands, step->operand_count) ||
        !may_fold(step->op, step->def) || !may_touch_buffers(activation, step, eval->operands) ||
        (is_whole_op && op_region_count(step->op) > 0 &&
         !captures_are_constant(activation, step->op)))
        return false;
    Status status = try_evaluate(eval, step->def, step->operand_count, step->result_count);
    use_solver_as_host(activation->solver);
    if (UNLIKELY(activation->solver->observer))
        activation->solver->observer->after_kernel(eval, status);
    if (status == STATUS_FAILED)
        mark_op(activation, step->op, HAS_FAILED);
    /* More fuel would not lift any other limit. */
    bool lacks_fuel = eval->host->has_lacked_fuel || eval->host->fuel <= 0;
    if (status == STATUS_LIMIT)
        note_lack_of_fuel(activation, step->op, lacks_fuel ? 1 : INT64_MAX);
    if (status == STATUS_OK)
        after_kernel(activation, step, eval->operands, eval->results);
    return status == STATUS_OK;
}

static void reason_about(Activation *activation, const Step *step, Eval *eval)
{
    size_t own_results = is_own_op(step) ? step->result_count : 0;
    after_no_kernel(activation, step, eval->operands);
    if (UNLIKELY(activation->solver->observer))
        activation->solver->observer->before_inference(eval, step->def);
    infer(eval, step->def, own_results);
    for (size_t i = 0; i < own_results; i++)
        if (!fact_is_constant(eval->results[i]))
            eval->results[i] = fold_result(eval, i).fact;
}

static void solve_op(Activation *activation, const Step *step, Eval *eval)
{
    enum { BYTES_PER_STEP = 64 };
    bool has_run = run_kernel(activation, step, eval);
    if (!has_run)
        reason_about(activation, step, eval);
    else if (activation->loop_count > 0 && eval->results[0].kind == FACT_ARRAY)
        activation->solver->path_fuel -=
            (int64_t)eval->results[0].array->storage->size / BYTES_PER_STEP;
    bool has_passed =
        step->def->traits & CHECKS && (has_run || fact_is_word(eval->results[0], true));
    if (!has_passed && !has_no_effect(step->op, step->def))
        mark_op(activation, step->op, HAD_EFFECT);
    if (!has_run && step->def->traits & CHECKS && step->operand_count == 1)
        assume_from_here(activation, activation->code->operands[step->first_operand], true);
}

/* The kernel that would have used these did not run, and so may write to them. */
static void solve_capture(Activation *activation, const Step *step, const Fact *operands)
{
    escape_buffers(activation->solver, operands, step->operand_count);
    if (!has_no_effect(step->op, &step->op->info->def))
        activation->solver->effect_count++;
}

/* A call, a capture, or an op with hooks of its own. */
__attribute__((noinline)) static void solve_in_general(Activation *activation, const Step *step)
{
    Context *context = activation->context;
    Solver *solver = activation->solver;
    Fact *facts = SCRATCH_ROOM(context, Fact, (size_t)step->operand_count + step->result_count + 1);
    Eval eval = {context, &solver->machine.host, step->op, facts, facts + step->operand_count, 0};
    gather(activation, step, facts);
    for (uint32_t i = 0; i <= step->result_count; i++)
        eval.results[i] = UNKNOWN;
    if (step->kind == STEP_EVALUATE)
        solve_op(activation, step, &eval);
    else if (step->kind == STEP_CAPTURE)
        solve_capture(activation, step, eval.operands);
    else if (solve_call(activation, step, eval.operands, eval.results))
        mark_op(activation, step->op, HAD_EFFECT);
    for (uint32_t i = 0; i < step->result_count; i++)
        define_slot(activation, step->first_result + i, eval.results[i]);
    if (step->kind == STEP_EVALUATE) {
        release_large_operands(activation, step, &eval);
        close_bodies(solver);
    }
}

static void solve_step(Activation *activation, const Step *step)
{
    Fact operands[3];
    mark_op(activation, step->op, WAS_REACHED);
    switch ((StepKind)step->kind) {
    case STEP_NOTE:
        for (uint32_t i = 0; activation->summary && i < step->operand_count; i++)
            use_operand(activation, step->first_operand + i);
        break;
    case STEP_CONSTANT:
        define_slot(activation, step->first_result, step_constant(activation->code, step));
        break;
    case STEP_COPY:
        define_slot(activation, step->first_result, use_operand(activation, step->first_operand));
        break;
    case STEP_SCALAR:
        gather(activation, step, operands);
        define_slot(activation, step->first_result, solve_scalar(activation, step, operands));
        break;
    default:
        solve_in_general(activation, step);
    }
}

void solve_steps(Activation *activation, const Node *node)
{
    enum { STEPS_AHEAD = 12 };
    Temporaries mark = temporaries_mark(activation->context);
    const Step *steps = activation->code->steps;
    const Step *last_end = steps + activation->code->step_count;
    for (const Step *step = steps + node->first_step, *end = steps + node->end_step; step < end;
         step++) {
        if (last_end - step > STEPS_AHEAD)
            prefetch_bytes(step[STEPS_AHEAD].op, sizeof(Op));
        solve_step(activation, step);
        temporaries_drop(activation->context, mark);
    }
}
