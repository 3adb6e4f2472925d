/* Why the result of a step is not a constant. */
#include "interp/analysis/search.h"

static bool is_opaque(const Op *op)
{
    return op_has(op, FOREIGN) && !op_has(op, TERMINATOR) && !op->extras->expansion;
}

/* A kernel does not run if its regions use an unknown value, or hold an op that cannot run. */
static bool follow_regions(Lead lead, const Op *op)
{
    Context *context = lead.visit->search->analysis->context;
    OpList ops = ops_within(context, op);
    ValueList captures = op_captures(context, op);
    bool has_lead = false;
    for (uint32_t i = 1; i < ops.count; i++) {
        if (!is_opaque(ops.items[i]))
            continue;
        blame_op(lead, PLEAT_CAUSE_OPAQUE, ops.items[i], "is an op that Pleat does not know");
        has_lead = true;
    }
    for (uint32_t i = 0; i < captures.count; i++)
        has_lead |= follow(lead, captures.items[i]->slot);
    return has_lead;
}

/* Explains a step that did not fold although all of its inputs are constants. */
static void explain_refusal(Lead lead, const Step *step)
{
    const Op *op = step->op;
    if (lead.visit->graph->code->types[lead.slot]->kind == TYPE_MEMREF)
        blame_value(lead, PLEAT_CAUSE_MEMORY, op, "is a buffer, and so is never a constant");
    else if (op_has(op, PORTABLE))
        blame_value(lead, PLEAT_CAUSE_OPAQUE, op, "depends on whether index has 32 or 64 bits");
    else if (has_mark(lead, op, LACKED_FUEL))
        blame_value(lead, PLEAT_CAUSE_FUEL, op,
                    "is too large, or too much work, to compute at compile time");
    else if (was_let_go(lead.visit->graph->function, lead.slot))
        blame_value(lead, PLEAT_CAUSE_FUEL, op, "folds, but is too large for an analysis to keep");
    else
        blame_value(lead, PLEAT_CAUSE_OPAQUE, op, "is only known when the program runs");
}

static void explain_step(Lead lead, const Step *step)
{
    const Op *op = step->op;
    if (is_opaque(op)) {
        blame_value(lead, PLEAT_CAUSE_OPAQUE, op, "comes from an op that Pleat does not know");
        return;
    }
    if (step->kind == STEP_EVALUATE && !op_has(op, PURE) && takes_buffer(op)) {
        blame_value(lead, PLEAT_CAUSE_MEMORY, op,
                    "is read from memory whose contents are not known");
        return;
    }
    bool has_lead = follow_operands(lead, step);
    if (is_op_step(lead.visit->graph->code, step) && own_region_count(op) > 0)
        has_lead |= follow_regions(lead, op);
    if (!has_lead)
        explain_refusal(lead, step);
}

void explain(Lead lead)
{
    const SlotSource *origin = &lead.visit->graph->origins[lead.slot];
    const Step *step = origin->step;
    if (!origin->is_written)
        blame_value(lead, PLEAT_CAUSE_OPAQUE, value_block(origin->value)->region->op,
                    "is in a region that only its op evaluates");
    else if (!step && origin->node == 0)
        explain_argument(lead);
    else if (!step)
        explain_parameter(lead, origin);
    else if (step->kind == STEP_CALL)
        explain_call(lead, step, origin->number);
    else if (has_mark(lead, step->op, HAS_FAILED))
        blame_value(lead, PLEAT_CAUSE_FAILURE, step->op,
                    "is left as it is, because its op fails on the constants that it is given");
    else
        explain_step(lead, step);
}
