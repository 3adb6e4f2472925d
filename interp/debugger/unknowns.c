/* Stepping where values are only partly known. An op whose operands are all constants is run as
 * ever. Any other is given to the same `infer` and `fold` hooks that the solver calls.
 *
 * A buffer's contents are known until it escapes to an op that could not be run. */
#include "interp/debugger/drive.h"
#include "interp/debugger/values.h"
#include "ops/eval/dispatch.h"

static bool has_escaped(Fact fact)
{
    return is_buffer(fact) && fact.array->storage->has_escaped;
}

static void escape(Fact fact)
{
    if (is_buffer(fact) && !fact.array->storage->is_read_only)
        fact.array->storage->has_escaped = true;
}

ValueList values_used_within(Debugger *debugger, const Op *op)
{
    ValueList captures = op_captures(debugger->context, op);
    ValueList values = {0};
    append_values(debugger->context, &values, op_operands(op));
    append_values(debugger->context, &values, LIST_AS(Values, captures));
    if (op_has(op, FUNCTION))
        append_values(debugger->context, &values, block_arguments(op_body(op, 0)));
    return values;
}

static Fact current_fact(const Debugger *debugger, const Value *value)
{
    return read_value(debugger, top_frame(&debugger->machine), value);
}

/* Whether the op may reach a buffer that is not among its inputs. The host keeps the buffers that
 * are stored in another buffer among its globals. */
static bool reaches_globals(Debugger *debugger, const Op *op, ValueList inputs)
{
    for (uint32_t i = 0; i < inputs.count; i++) {
        Fact fact = current_fact(debugger, inputs.items[i]);
        if (is_buffer(fact) && fact.array->storage->holds_buffers)
            return true;
    }
    OpList ops = ops_within(debugger->context, op);
    for (uint32_t i = 1; i < ops.count; i++)
        if (op_has(ops.items[i], CALLS) || gives_buffer(ops.items[i]))
            return true;
    return false;
}

static void escape_globals(Debugger *debugger)
{
    Host *host = &debugger->machine.host;
    debugger->now.globals_escaped = true;
    for (uint32_t i = 0; i < host->state.count; i++)
        escape(*host_state_at(host, i));
}

void escape_buffers_of(Debugger *debugger, const Op *op)
{
    ValueList inputs = values_used_within(debugger, op);
    for (uint32_t i = 0; i < inputs.count; i++)
        escape(current_fact(debugger, inputs.items[i]));
    if (reaches_globals(debugger, op, inputs) || op_has(op, CALLS | FOREIGN))
        escape_globals(debugger);
}

static bool is_usable(Fact fact)
{
    return fact_is_constant(fact) && !has_escaped(fact);
}

static bool has_escaped_global(Debugger *debugger)
{
    Host *host = &debugger->machine.host;
    for (uint32_t i = 0; i < host->state.count; i++)
        if (has_escaped(*host_state_at(host, i)))
            return true;
    return debugger->now.globals_escaped;
}

bool can_run_whole(Debugger *debugger, const Op *op)
{
    ValueList inputs = values_used_within(debugger, op);
    for (uint32_t i = 0; i < inputs.count; i++)
        if (!is_usable(current_fact(debugger, inputs.items[i])))
            return false;
    return !reaches_globals(debugger, op, inputs) || !has_escaped_global(debugger);
}

static bool can_run(Debugger *debugger, const Step *step, const Fact *operands)
{
    if (step->kind == STEP_CALL) {
        if (!step->callee && operands[0].kind != FACT_WORD)
            return operands[0].kind == FACT_POISON;
        return has_body(step->callee ? step->callee : (const Op *)operands[0].object);
    }
    if (step->kind != STEP_EVALUATE)
        return facts_are_constant(operands, step->operand_count);
    bool runs_regions = step->def == &step->op->info->def && op_region_count(step->op) > 0;
    for (uint32_t i = 0; i < step->operand_count; i++)
        if (step->def->traits & PURE ? !fact_is_constant(operands[i]) : !is_usable(operands[i]))
            return false;
    return (step->def->eval || !(step->def->traits & FOREIGN)) &&
           (!runs_regions || can_run_whole(debugger, step->op));
}

static bool is_whole_op(const Step *step)
{
    return step->kind != STEP_CALL && !step->op->info->def.flow;
}

/* A view that is not known could be written through, unseen. */
static bool only_looks(const Step *step)
{
    return step->kind == STEP_SCALAR ||
           (step->kind == STEP_EVALUATE && step->def->traits & (PURE | READS | ALLOCATES) &&
            !gives_buffer(step->op) && op_region_count(step->op) == 0);
}

static void reason(Debugger *debugger, Frame *frame, const Step *step, Eval *eval)
{
    const Code *code = frame->routine->code;
    if (!only_looks(step))
        escape_buffers_of(debugger, step->op);
    if (is_whole_op(step)) {
        infer(eval, &step->op->info->def, step->result_count);
        for (uint32_t i = 0; i < step->result_count; i++)
            if (!fact_is_constant(eval->results[i]))
                eval->results[i] = fold_result(eval, i).fact;
    } else if (step->kind == STEP_SCALAR) {
        Scalar scalar = step_scalar(code, step);
        const Slot *last = step_operands(code, step).items + step->operand_count - 1;
        eval->results[0] =
            infer_scalar(eval->host, step->op, &scalar, eval->operands, last[0] == last[-1]);
    } else if (step->kind == STEP_EVALUATE) {
        infer(eval, step->def, 0);
    }
    for (uint32_t i = 0; i < step->result_count; i++)
        machine_write(&debugger->machine, frame, step->first_result + i, eval->results[i]);
    frame->at++;
}

static void step_on_facts(Debugger *debugger, Frame *frame)
{
    Machine *machine = &debugger->machine;
    const Step *step = step_at(frame, frame->at);
    Slots slots = step_operands(frame->routine->code, step);
    Fact *facts = SCRATCH(debugger->context, Fact, slots.count + step->result_count + 1);
    for (size_t i = 0; i <= slots.count + step->result_count; i++)
        facts[i] = i < slots.count ? machine_read(machine, frame, slots.items[i]) : UNKNOWN;
    if (!can_run(debugger, step, facts)) {
        Eval eval = {debugger->context, &machine->host, step->op, facts, facts + slots.count, 0};
        reason(debugger, frame, step, &eval);
        return;
    }
    advance_on_constants(debugger);
    /* A global comes into being when it is first used, which may be after it escaped. */
    if (debugger->now.globals_escaped && gives_buffer(step->op))
        escape_globals(debugger);
}

static bool choose(Debugger *debugger, RunOptions *options, BranchChoice *choice)
{
    const BranchChoices *log = &debugger->history.choices;
    if (options->picks.count > 0) {
        *choice = *options->picks.items++;
        options->picks.count--;
    } else if (options->policy == JOIN) {
        *choice = CHOOSE_BOTH;
    } else if (options->policy == AS_BEFORE && debugger->now.choices_made < log->count) {
        *choice = log->items[debugger->now.choices_made];
    } else {
        return false;
    }
    if (!debugger->aside_depth && debugger->history.snapshots.count > 0)
        history_note_choice(debugger, *choice);
    return true;
}

static void go_round_again(Debugger *debugger, Frame *frame)
{
    Machine *machine = &debugger->machine;
    const Instruction *at = frame->at;
    const Type *type = frame->routine->code->types[at->result];
    Scalar sum = {MEANS_add, .from = type, .to = type};
    Fact terms[] = {machine_read(machine, frame, at->result), machine_read(machine, frame, at->b)};
    Fact next;
    if (facts_are_constant(terms, 2))
        scalar_apply(debugger->context, &sum, terms, &next);
    else
        next = infer_scalar(&machine->host, frame_op(frame), &sum, terms, false);
    machine_write(machine, frame, at->result, next);
    frame->at += at->target;
}

/* The side that is picked holds from then on, for any other op that tests the same value. */
static void take_side(Debugger *debugger, Frame *frame, BranchChoice choice)
{
    if (choice == CHOOSE_BOTH)
        join_branch(debugger);
    else if (frame->at->kind == DO_BRANCH)
        machine_write(&debugger->machine, frame, frame->at->a, fact_word(choice == CHOOSE_TRUE));
    else if (choice == CHOOSE_TRUE)
        go_round_again(debugger, frame);
    else
        frame->at++;
}

static bool is_undecided(const Machine *machine, const Frame *frame)
{
    const Instruction *at = frame->at;
    if (at->kind == DO_BRANCH)
        return !fact_is_constant(machine_read(machine, frame, at->a));
    return at->kind == DO_NEXT && !(fact_is_number(machine_read(machine, frame, at->result)) &&
                                    fact_is_number(machine_read(machine, frame, at->a)) &&
                                    fact_is_number(machine_read(machine, frame, at->b)));
}

bool advance_on_facts(Debugger *debugger, RunOptions *options)
{
    Frame *frame = top_frame(&debugger->machine);
    Temporaries mark = temporaries_mark(debugger->context);
    BranchChoice choice;
    if (frame->at->kind == DO_STEP)
        step_on_facts(debugger, frame);
    else if (!is_undecided(&debugger->machine, frame))
        advance_on_constants(debugger);
    else if (choose(debugger, options, &choice))
        take_side(debugger, frame, choice);
    else
        return false;
    temporaries_drop(debugger->context, mark);
    return true;
}

/* The operands are still in their slots, so the hooks can simply be asked again. */
void put_fold(Text *text, Debugger *debugger, const Value *value)
{
    const Op *op = value_definition(value);
    if (!op || op->info->def.flow || !debugger->now.has_unknowns)
        return;
    Eval eval = eval_of(&(Eval){debugger->context, &debugger->machine.host}, op);
    if (facts_are_constant(eval.operands, op->operand_count))
        return;
    Folded folded = fold_result(&eval, value->number);
    if (folded.value) {
        put_format(text, "the fold of %s forwards ", op_name(op));
        put_source_name(text, folded.value);
    } else if (fact_is_constant(folded.fact)) {
        put_format(text, "the fold of %s gives a constant", op_name(op));
    } else if (fact_is_constant(machine_known(eval.host, value))) {
        put_format(text, "%s infers a constant from what is known", op_name(op));
    }
}
