/* The queue of leads, and the reporting of causes. */
#include "interp/analysis/search.h"

FunctionVisit *visit_of(CauseSearch *search, const Solved *solved, bool is_callee)
{
    FunctionVisit **place = &search->visits[2 * (solved - search->analysis->solved) + is_callee];
    if (!*place) {
        const FlowGraph *graph = graph_of(search->analysis, solved);
        *place = NEW(search->arena, FunctionVisit);
        **place = (FunctionVisit){search,
                                  graph,
                                  NEW_ARRAY(search->arena, bool, graph->code->slot_count),
                                  NEW_ARRAY(search->arena, bool, graph->code->node_count),
                                  NEW_ARRAY(search->arena, bool, solved->function->result_count),
                                  is_callee};
    }
    return *place;
}

static const Value *lead_value(Lead lead)
{
    const Value *value = lead.visit->graph->origins[lead.slot].value;
    return value && value->name != NOWHERE ? value : NULL;
}

const pleat_link *chain_through(Lead lead)
{
    if (!lead_value(lead))
        return lead.chain;
    pleat_link *link = NEW(lead.visit->search->arena, pleat_link);
    *link = (pleat_link){value_handle(lead_value(lead)), lead.chain};
    return link;
}

/* Causes. */

static void blame(CauseSearch *search, pleat_cause cause)
{
    cause.op = cause.op ? op_handle(visible_op(op_of(cause.op))) : NULL;
    const void *culprit = cause.value ? (const void *)cause.value : cause.op;
    String key = {arena_copy(search->arena, (const void *)&culprit, sizeof culprit),
                  sizeof culprit};
    TableEntry *entry = table_insert(search->arena, &search->blamed, key);
    if (!entry->value)
        search->report(&cause, search->data);
    entry->value = search;
}

static pleat_cause value_cause(Lead lead, pleat_cause_kind kind, const Op *op, const char *reason)
{
    return (pleat_cause){kind, value_handle(lead_value(lead)), op_handle(op), reason, lead.chain};
}

void blame_value(Lead lead, pleat_cause_kind kind, const Op *op, const char *reason)
{
    blame(lead.visit->search, value_cause(lead, kind, op, reason));
}

void blame_op(Lead lead, pleat_cause_kind kind, const Op *op, const char *reason)
{
    blame(lead.visit->search,
          (pleat_cause){kind, NULL, op_handle(op), reason, chain_through(lead)});
}

void suspect_value(Lead lead, pleat_cause_kind kind, const Op *op, const char *reason)
{
    if (!lead.visit->search->last_resort.reason)
        lead.visit->search->last_resort = value_cause(lead, kind, op, reason);
}

bool has_mark(Lead lead, const Op *op, StepMark mark)
{
    return analysis_marks(lead.visit->search->analysis, op) & mark;
}

/* Leads. */

static bool is_open_fact(Fact fact)
{
    return fact.kind != FACT_UNREACHED && !fact_is_constant(fact);
}

bool follow_in(FunctionVisit *visit, Slot slot, Lead from)
{
    if (!is_open_fact(visit->graph->function->summary.facts[slot]))
        return false;
    if (!visit->is_queued[slot])
        LIST_PUSH(visit->search->arena, &visit->search->queue,
                  (Lead){visit, slot, chain_through(from)});
    visit->is_queued[slot] = true;
    return true;
}

bool follow(Lead from, Slot slot)
{
    return follow_in(from.visit, slot, from);
}

/* A branch may have made a constant of an operand at this use. */
bool follow_operand(FunctionVisit *visit, const Step *step, uint32_t operand, Lead from)
{
    uint32_t use = step->first_operand + operand;
    return is_open_fact(visit->graph->function->summary.uses[use]) &&
           follow_in(visit, visit->graph->code->operands[use], from);
}

bool follow_operands(Lead lead, const Step *step)
{
    bool has_lead = false;
    for (uint32_t i = 0; i < step->operand_count; i++)
        has_lead |= follow_operand(lead.visit, step, i, lead);
    return has_lead;
}

/* Slot 0 is what a terminator of another dialect passes. */
bool follow_passed(FunctionVisit *visit, const Node *node, const Edge *edge, uint32_t number,
                   Lead from)
{
    Slots arguments = edge_arguments(visit->graph->code, edge);
    if (number < arguments.count && arguments.items[number])
        return follow_in(visit, arguments.items[number], from);
    blame_op(from, PLEAT_CAUSE_OPAQUE, node->exit_op, "passes on values that Pleat cannot see");
    return true;
}

static void run_search(void *data)
{
    CauseSearch *search = data;
    pleat_analysis *analysis = search->analysis;
    const Value *value = search->value;
    if (!is_open_fact(analysis_fact(analysis, value)))
        return;
    search->visits = NEW_ARRAY(search->arena, FunctionVisit *, 2 * analysis->solved_count);
    const Block *block = value_block(value);
    FunctionVisit *visit = visit_of(search, solved_around(analysis, block), false);
    visit->is_queued[value->slot] = true;
    if (value->slot)
        LIST_PUSH(search->arena, &search->queue, (Lead){visit, value->slot});
    for (uint32_t i = 0; i < search->queue.count; i++)
        explain(search->queue.items[i]);
    if (search->blamed.count > 0)
        return;
    pleat_cause varies = {PLEAT_CAUSE_VARIATION, value_handle(value), op_handle(block->region->op),
                          "may differ each time that it is computed"};
    blame(search, search->last_resort.reason ? search->last_resort : varies);
}

pleat_status pleat_why(pleat_analysis *analysis, const pleat_value *value,
                       void (*visit)(const pleat_cause *cause, void *data), void *data)
{
    if (!analysis_has_value(analysis, value))
        return PLEAT_USAGE;
    CauseSearch search = {analysis, &analysis->context->scratch, value_of(value), visit, data};
    return api_attempt(analysis->owner, run_search, &search);
}
