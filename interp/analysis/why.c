/* Why a value is not a constant: a breadth-first search backwards, over the slots that are not.
 *
 * A slot leads to the operands of its step or, for a parameter, to what the edges bring and to the
 * conditions that choose among them. Where the search can go no further, it has found a cause.
 *
 * A function that the search entered at a call is left only by way of the calls that it entered
 * at. The one in which it started, and that one's callers, are left by way of any call. */
#include "interp/analysis/graph.h"
#include "ops/ir/symbols.h"

typedef struct Search Search;
typedef struct Visit Visit;

/* A call through which the search has come. */
typedef struct Call {
    Visit *caller;
    const Step *step;
} Call;

/* A slot to be explained. */
typedef struct Lead {
    Visit *visit;
    Slot slot;
    /* From the next value on the way to the one that was asked about. */
    const pleat_link *chain;
} Lead;

/* The search's state in one function. */
struct Visit {
    Search *search;
    const Graph *graph;
    /* By slot, by node and by result. */
    bool *is_queued, *is_steering_queued, *is_result_queued;
    /* For a function entered at a call: those calls, and the parameters that were reached. */
    bool is_callee;
    LIST(Call) calls;
    LIST(Lead) parameters;
};

struct Search {
    pleat_analysis *analysis;
    Arena *arena;
    const Value *value;
    void (*report)(const pleat_cause *cause, void *data);
    void *data;
    /* Two for each function: as a caller, and as a callee. */
    Visit **visits;
    /* By function: the calls of it that are reached, once they have been looked for. */
    struct Callers *callers;
    LIST(Lead) queue;
    /* The ops that have been blamed. */
    Table blamed;
    /* What is reported if nothing else is found. */
    pleat_cause last_resort;
};

typedef struct Caller {
    const Solved *solved;
    const Step *step;
} Caller;

typedef struct Callers {
    LIST(Caller) list;
} Callers;

static Visit *visit_of(Search *search, const Solved *solved, bool is_callee)
{
    Visit **place = &search->visits[2 * (solved - search->analysis->solved) + is_callee];
    if (!*place) {
        const Graph *graph = graph_of(search->analysis, solved);
        *place = NEW(search->arena, Visit);
        **place = (Visit){search,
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

static const pleat_link *chain_through(Lead lead)
{
    if (!lead_value(lead))
        return lead.chain;
    pleat_link *link = NEW(lead.visit->search->arena, pleat_link);
    *link = (pleat_link){value_handle(lead_value(lead)), lead.chain};
    return link;
}

/* Causes. */

static void blame(Search *search, pleat_cause cause)
{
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

static void blame_value(Lead lead, pleat_cause_kind kind, const Op *op, const char *reason)
{
    blame(lead.visit->search, value_cause(lead, kind, op, reason));
}

static void blame_op(Lead lead, pleat_cause_kind kind, const Op *op, const char *reason)
{
    blame(lead.visit->search,
          (pleat_cause){kind, NULL, op_handle(op), reason, chain_through(lead)});
}

static void suspect_value(Lead lead, pleat_cause_kind kind, const Op *op, const char *reason)
{
    if (!lead.visit->search->last_resort.reason)
        lead.visit->search->last_resort = value_cause(lead, kind, op, reason);
}

static bool has_mark(Lead lead, const Op *op, StepMark mark)
{
    return analysis_marks(lead.visit->search->analysis, op) & mark;
}

/* Leads. Each of these returns whether there was anything to follow. */

static bool is_open_fact(Fact fact)
{
    return fact.kind != FACT_UNREACHED && !fact_is_constant(fact);
}

static bool follow_in(Visit *visit, Slot slot, Lead from)
{
    if (!is_open_fact(visit->graph->function->summary.facts[slot]))
        return false;
    if (!visit->is_queued[slot])
        LIST_PUSH(visit->search->arena, &visit->search->queue,
                  (Lead){visit, slot, chain_through(from)});
    visit->is_queued[slot] = true;
    return true;
}

static bool follow(Lead from, Slot slot)
{
    return follow_in(from.visit, slot, from);
}

/* A branch may have made a constant of an operand at this use. */
static bool follow_operand(Visit *visit, const Step *step, uint32_t operand, Lead from)
{
    uint32_t use = step->first_operand + operand;
    return is_open_fact(visit->graph->function->summary.uses[use]) &&
           follow_in(visit, visit->graph->code->operands[use], from);
}

static bool follow_operands(Lead lead, const Step *step)
{
    bool has_lead = false;
    for (uint32_t i = 0; i < step->operand_count; i++)
        has_lead |= follow_operand(lead.visit, step, i, lead);
    return has_lead;
}

/* Slot 0 is what a terminator of another dialect passes. */
static bool follow_passed(Visit *visit, const Node *node, const Edge *edge, uint32_t number,
                          Lead from)
{
    Slots arguments = edge_arguments(visit->graph->code, edge);
    if (number < arguments.count && arguments.items[number])
        return follow_in(visit, arguments.items[number], from);
    blame_op(from, PLEAT_CAUSE_OPAQUE, node->exit_op, "passes on values that Pleat cannot see");
    return true;
}

/* Steering: the conditions that decide which way control comes. */

/* Goes down from the latest source to the node that dominates them all. Any guard on the way that
 * dominates one of them had a say. `sources` is in descending order. */
static void follow_guards(Visit *visit, const uint32_t *sources, size_t count, Lead from)
{
    const Node *nodes = visit->graph->code->nodes;
    size_t passed = 0;
    for (uint32_t index = count > 1 ? sources[0] : 0; index > 0; index--) {
        while (passed < count && sources[passed] >= index)
            passed++;
        if (passed == count && sources[0] < nodes[index].dominated_end)
            return;
        if (sources[passed - 1] < nodes[index].dominated_end)
            follow_in(visit, nodes[index].guard, from);
    }
}

static void follow_choice(Lead lead, uint32_t index)
{
    const Graph *graph = lead.visit->graph;
    LIST(uint32_t) sources = {0};
    EACH_EDGE_INTO (edge, graph, index)
        LIST_PUSH(lead.visit->search->arena, &sources, edge_source(edge));
    for (uint32_t i = 0; i < sources.count && sources.count > 1; i++)
        follow(lead, graph->code->nodes[sources.items[i]].condition);
    follow_guards(lead.visit, sources.items, sources.count, lead);
}

/* What says how often a loop runs. */
static void follow_trips(Lead lead, uint32_t index)
{
    const Node *nodes = lead.visit->graph->code->nodes;
    const Node *head = &nodes[index];
    follow(lead, head->counter.lower);
    follow(lead, head->counter.upper);
    follow(lead, head->counter.step);
    for (uint32_t i = index; !head->counter.index && i < head->loop_end; i++) {
        for (size_t k = 0; k < exit_edge_count(nodes[i].exit); k++) {
            uint32_t target = nodes[i].edges[k].target;
            if (target <= index || target >= head->loop_end)
                follow(lead, nodes[i].condition);
        }
    }
}

static void follow_steering(Lead lead, uint32_t index)
{
    if (lead.visit->is_steering_queued[index])
        return;
    lead.visit->is_steering_queued[index] = true;
    if (lead.visit->graph->code->nodes[index].loop_end)
        follow_trips(lead, index);
    else
        follow_choice(lead, index);
}

/* Calls. */

static void follow_returns(Visit *callee, uint32_t number, Lead from)
{
    const Code *code = callee->graph->code;
    LIST(uint32_t) sources = {0};
    for (uint32_t i = code->node_count; i-- > 0;) {
        if (code->nodes[i].exit != EXIT_RETURN || !callee->graph->is_reached[i])
            continue;
        LIST_PUSH(callee->search->arena, &sources, i);
        follow_passed(callee, &code->nodes[i], &code->nodes[i].edges[0], number, from);
    }
    follow_guards(callee, sources.items, sources.count, from);
}

static void follow_back(Call call, Lead parameter)
{
    uint32_t number = parameter.visit->graph->origins[parameter.slot].number;
    follow_operand(call.caller, call.step, number + !call.step->callee, parameter);
}

static const Op *callee_of(const Function *caller, const Step *step)
{
    Fact function = step->callee ? UNKNOWN : caller->summary.uses[step->first_operand];
    return function.kind == FACT_WORD ? (const Op *)function.object : step->callee;
}

static void explain_call(Lead lead, const Step *step, uint32_t number)
{
    Search *search = lead.visit->search;
    const Op *op = callee_of(lead.visit->graph->function, step);
    if (!op) {
        follow_operand(lead.visit, step, 0, lead);
        return;
    }
    if (!has_body(op)) {
        blame_value(lead, PLEAT_CAUSE_OPAQUE, step->op, "comes from a function without a body");
        return;
    }
    if (has_mark(lead, step->op, LACKED_FUEL))
        blame_op(lead, PLEAT_CAUSE_FUEL, step->op, "was not followed to its end: fuel ran out");
    Visit *callee = visit_of(search, solved_function(search->analysis, op), true);
    Call call = {lead.visit, step};
    LIST_PUSH(search->arena, &callee->calls, call);
    for (uint32_t i = 0; i < callee->parameters.count; i++)
        follow_back(call, (Lead){callee, callee->parameters.items[i].slot, chain_through(lead)});
    if (!callee->is_result_queued[number])
        follow_returns(callee, number, lead);
    callee->is_result_queued[number] = true;
}

static void find_callers(Search *search)
{
    pleat_analysis *analysis = search->analysis;
    search->callers = NEW_ARRAY(search->arena, Callers, analysis->solved_count);
    for (size_t i = 0; i < analysis->solved_count; i++) {
        const Function *caller = analysis->solved[i].function;
        for (uint32_t k = 0; k < caller->code->step_count; k++) {
            const Step *step = &caller->code->steps[k];
            const Op *op = step->kind == STEP_CALL ? callee_of(caller, step) : NULL;
            if (op && has_body(op) && analysis_marks(analysis, step->op) & WAS_REACHED)
                LIST_PUSH(search->arena,
                          &search->callers[solved_function(analysis, op) - analysis->solved].list,
                          (Caller){&analysis->solved[i], step});
        }
    }
}

static void follow_callers(Lead lead, const Function *function)
{
    Search *search = lead.visit->search;
    if (!search->callers)
        find_callers(search);
    const Solved *solved = solved_function(search->analysis, function->op);
    const Callers *callers = &search->callers[solved - search->analysis->solved];
    uint32_t number = lead.visit->graph->origins[lead.slot].number;
    bool has_lead = false;
    for (uint32_t i = 0; i < callers->list.count; i++) {
        Caller caller = callers->list.items[i];
        Visit *visit = visit_of(search, caller.solved, false);
        bool is_open = follow_operand(visit, caller.step, number + !caller.step->callee, lead);
        has_lead |= is_open && caller.solved != solved;
    }
    if (!has_lead)
        blame_value(lead, PLEAT_CAUSE_ARGUMENT, function->op,
                    callers->list.count > 0 ? "is an argument that differs from call to call"
                                            : "is an argument of a function that is never called");
}

static void explain_argument(Lead lead)
{
    Visit *visit = lead.visit;
    const Function *function = visit->graph->function;
    if (visit->is_callee) {
        LIST_PUSH(visit->search->arena, &visit->parameters, lead);
        for (uint32_t i = 0; i < visit->calls.count; i++)
            follow_back(visit->calls.items[i], lead);
    } else if (function == visit->search->analysis->entry && !function->is_named) {
        blame_value(lead, PLEAT_CAUSE_ARGUMENT, function->op,
                    "is an argument that was not given as a constant");
    } else if (function->is_named || !symbol_is_private(function->op)) {
        blame_value(lead, PLEAT_CAUSE_ARGUMENT, function->op,
                    "is an argument that any caller may set");
    } else {
        follow_callers(lead, function);
    }
}

/* Parameters. */

static bool holds_question(Lead lead, uint32_t head)
{
    const Lead *first = &lead.visit->search->queue.items[0];
    uint32_t node = first->visit->graph->origins[first->slot].node;
    return first->visit == lead.visit && node >= head &&
           node < lead.visit->graph->code->nodes[head].loop_end;
}

/* That a loop's values vary explains a value inside the loop, but seldom one after it. */
static void explain_loop(Lead lead, const Origin *origin)
{
    const Code *code = lead.visit->graph->code;
    const Node *head = &code->nodes[origin->node];
    const Op *op = loop_op(code, head);
    if (holds_question(lead, origin->node))
        blame_value(lead, PLEAT_CAUSE_VARIATION, op, "may change from one iteration to the next");
    else if (op != code->function && has_mark(lead, op, LACKED_FUEL))
        blame_op(lead, PLEAT_CAUSE_FUEL, op, "repeats more often than there is fuel to follow");
    else
        suspect_value(lead, PLEAT_CAUSE_VARIATION, op, "may change from one iteration to the next");
}

static void explain_region_argument(Lead lead, const Op *op)
{
    if (op_has(op, FOREIGN)) {
        blame_value(lead, PLEAT_CAUSE_OPAQUE, op, "is set by an op that Pleat does not know");
        return;
    }
    blame_value(lead, PLEAT_CAUSE_VARIATION, op,
                "is set anew each time that its op runs the region");
    if (op->step)
        follow_operands(lead, &lead.visit->graph->code->steps[op->step - 1]);
}

static void explain_parameter(Lead lead, const Origin *origin)
{
    const Graph *graph = lead.visit->graph;
    const Node *node = &graph->code->nodes[origin->node];
    if (node->is_tangled)
        blame_value(lead, PLEAT_CAUSE_OPAQUE, node->owner,
                    "is in a region where a loop has several entries");
    else if (node->loop_end)
        explain_loop(lead, origin);
    EACH_EDGE_INTO (edge, graph, origin->node) {
        const Node *source = &graph->code->nodes[edge_source(edge)];
        if (source->exit == EXIT_PAST_REGION)
            explain_region_argument(lead, source->exit_op);
        else
            follow_passed(lead.visit, source, numbered_edge(graph->code, edge), origin->number,
                          lead);
    }
    follow_steering(lead, origin->node);
}

/* Steps. */

typedef struct Captures {
    Lead lead;
    const Op *owner;
    bool has_lead;
} Captures;

/* A kernel does not run if its regions use an unknown value, or hold an op that cannot run. */
static void follow_captures(Op *op, void *data)
{
    Captures *captures = data;
    if (op == captures->owner)
        return;
    if (op_has(op, FOREIGN)) {
        blame_op(captures->lead, PLEAT_CAUSE_OPAQUE, op, "is an op that Pleat does not know");
        captures->has_lead = true;
    }
    for (size_t i = 0; i < op->operand_count; i++)
        if (!op_is_within(value_block(op->operands[i])->region->op, captures->owner))
            captures->has_lead |= follow(captures->lead, op->operands[i]->slot);
}

static bool reads_buffer(const Step *step)
{
    for (size_t i = 0; !op_has(step->op, PURE) && i < step->op->operand_count; i++)
        if (step->op->operands[i]->type->kind == TYPE_MEMREF)
            return true;
    return false;
}

/* Every input is a constant. */
static void explain_refusal(Lead lead, const Step *step)
{
    const Op *op = step->op;
    if (lead.visit->graph->code->types[lead.slot]->kind == TYPE_MEMREF)
        blame_value(lead, PLEAT_CAUSE_MEMORY, op, "is a buffer, and so is never a constant");
    else if (has_mark(lead, op, LACKED_FUEL))
        blame_value(lead, PLEAT_CAUSE_FUEL, op,
                    "is too large, or too much work, to compute at compile time");
    else if (was_let_go(lead.visit->graph->function, lead.slot))
        blame_value(lead, PLEAT_CAUSE_FUEL, op, "folds, but is too large for an analysis to keep");
    else if (op_has(op, PORTABLE))
        blame_value(lead, PLEAT_CAUSE_OPAQUE, op, "depends on whether index has 32 or 64 bits");
    else
        blame_value(lead, PLEAT_CAUSE_OPAQUE, op, "is only known when the program runs");
}

static void explain_step(Lead lead, const Step *step)
{
    const Op *op = step->op;
    if (op_has(op, FOREIGN)) {
        blame_value(lead, PLEAT_CAUSE_OPAQUE, op, "comes from an op that Pleat does not know");
        return;
    }
    if (step->kind == STEP_EVALUATE && reads_buffer(step)) {
        blame_value(lead, PLEAT_CAUSE_MEMORY, op,
                    "is read from memory whose contents are not known");
        return;
    }
    Captures captures = {lead, op, follow_operands(lead, step)};
    if (is_op_step(lead.visit->graph->code, step) && !op_has(op, ISOLATED))
        op_walk((Op *)op, follow_captures, &captures);
    if (!captures.has_lead)
        explain_refusal(lead, step);
}

static void explain(Lead lead)
{
    const Origin *origin = &lead.visit->graph->origins[lead.slot];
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

static void run_search(void *data)
{
    Search *search = data;
    pleat_analysis *analysis = search->analysis;
    const Value *value = search->value;
    if (!is_open_fact(analysis_fact(analysis, value)))
        return;
    search->visits = NEW_ARRAY(search->arena, Visit *, 2 * analysis->solved_count);
    const Block *block = value_block(value);
    Visit *visit = visit_of(search, solved_around(analysis, block), false);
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
    Search search = {analysis, &analysis->context->scratch, value_of(value), visit, data};
    return api_attempt(analysis->owner, run_search, &search);
}
