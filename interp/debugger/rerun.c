/* Runs an op's kernel once more, to look at what it does. */
#include "interp/debugger/bodies.h"
#include "ops/eval/dispatch.h"

bool has_no_side_effects(Context *context, const Op *op)
{
    if (op->info->def.flow)
        return false;
    OpList ops = ops_within(context, op);
    for (uint32_t i = 0; i < ops.count; i++) {
        const Op *inner = ops.items[i];
        bool only_branches = op_has(inner, TERMINATOR) && !takes_buffer(inner);
        if (op_has(inner, CALLS) || !(only_branches || has_no_effect(inner, &inner->info->def)))
            return false;
    }
    return true;
}

bool depends_only_on_operands(Context *context, const Op *op)
{
    OpList ops = ops_within(context, op);
    for (uint32_t i = 0; i < ops.count; i++)
        if (takes_buffer(ops.items[i]))
            return false;
    return has_no_side_effects(context, op);
}

static bool is_distinct(const Fact *facts, size_t number)
{
    const Array *array = facts[number].array;
    for (size_t i = 0; i < number; i++)
        if (facts[i].kind == FACT_ARRAY && facts[i].array->storage == array->storage)
            return false;
    return array_is_packed(array);
}

Fact *distinct_operands(Debugger *debugger, const Op *op)
{
    Context *context = debugger->context;
    Fact *facts = SCRATCH(context, Fact, op->operand_count + op->result_count + 1);
    for (size_t i = 0; i < op->operand_count; i++) {
        facts[i] = read_value(debugger, top_frame(&debugger->machine), op->operands[i]);
        if (facts[i].kind == FACT_ARRAY && !is_buffer(facts[i]) && !is_distinct(facts, i))
            facts[i].array = array_clone(context, facts[i].array);
    }
    return facts;
}

/* An op with a flow has no one kernel, so its instructions are run in the frame. */
static void run_flow(Debugger *debugger, const Op *op, Fact *facts)
{
    Machine *machine = &debugger->machine;
    for (size_t i = 0; i < op->operand_count; i++)
        machine_write(machine, top_frame(machine), op->operands[i]->slot, facts[i]);
    while (top_frame(machine)->at != start_of(debugger, op->next))
        machine_advance(machine, 0);
    for (size_t i = 0; i < op->result_count; i++) {
        Fact result = read_value(debugger, top_frame(machine), op_result(op, i));
        facts[op->operand_count + i] = fact_temporary(debugger->context, fact_retain(result));
    }
}

static void run_op_again(Debugger *debugger, const Op *op, Fact *facts)
{
    Eval eval = {debugger->context, &debugger->machine.host, op, facts, facts + op->operand_count};
    if (op->info->def.flow)
        run_flow(debugger, op, facts);
    else
        evaluate(&eval, &op->info->def, op->operand_count, op->result_count);
}
DEFINE_JOB_3(run_op_again, Debugger *, const Op *, Fact *)

Status rerun(Debugger *debugger, const Op *op, Fact *facts)
{
    Machine *machine = &debugger->machine;
    Host *host = &machine->host;
    struct Races *races = host->races;
    uint64_t op_count = machine->op_count;
    text_flush(&debugger->output);
    debugger->is_muted = true;
    host->races = NULL;
    host->stop_on = host->inspector ? host->stop_on : 0;
    machine->pause_at = NEVER;
    Status status = attempt(debugger->context, JOB(run_op_again, debugger, op, facts));
    text_flush(&debugger->output);
    debugger->is_muted = false;
    host->races = races;
    host->indices = (Integers){0};
    machine->kernel_depth = 0;
    machine->op_count = op_count;
    return status;
}
