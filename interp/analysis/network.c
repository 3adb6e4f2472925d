#include "interp/analysis/network.h"

#include "interp/analysis/control.h"

/* One function that is being added to the network. */
typedef struct Wiring {
    Network *network;
    const Function *function;
    const Code *code;
    Cell first_cell;
    /* By node: whether an edge that may be taken leads to it. */
    bool *is_entered;
    /* By edge, two for each node: whether it may be taken. */
    bool *may_take;
    /* The node whose links are being added. */
    uint32_t node;
} Wiring;

/* Where a network follows control, a function has these cells after those of its results: for each
 * node, what decides whether it runs, and what decides where it goes next. The node after the last
 * stands for the call. */
static Cell first_control_cell(const Function *function, Cell first_cell)
{
    return first_cell + function->code->slot_count + function->result_count;
}

static Cell running_cell(const Wiring *wiring, uint32_t node)
{
    return first_control_cell(wiring->function, wiring->first_cell) + 2 * node;
}

static Cell leaving_cell(const Wiring *wiring, uint32_t node)
{
    return running_cell(wiring, node) + 1;
}

static void link_copy(Network *network, Cell from, Cell to)
{
    LIST_PUSH(&network->arena, &network->links, (Link){NULL, network->cells.count, 1, 1});
    LIST_PUSH(&network->arena, &network->cells, from);
    LIST_PUSH(&network->arena, &network->cells, to);
}

/* An op's link is begun, given all of its inputs, and then its outputs. */
static void begin_link(const Wiring *wiring, const Op *op)
{
    Network *network = wiring->network;
    LIST_PUSH(&network->arena, &network->links,
              (Link){visible_op(op), network->cells.count, 0, 0,
                     network->follows_control ? running_cell(wiring, wiring->node) : 0});
}

static void add_input(const Wiring *wiring, Slot slot)
{
    LIST_PUSH(&wiring->network->arena, &wiring->network->cells, wiring->first_cell + slot);
    LIST_LAST(wiring->network->links).input_count++;
}

static void add_output(const Wiring *wiring, Slot slot)
{
    LIST_PUSH(&wiring->network->arena, &wiring->network->cells, wiring->first_cell + slot);
    LIST_LAST(wiring->network->links).output_count++;
}

static void add_operands(const Wiring *wiring, const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        add_input(wiring, op->operands[i]->slot);
}

static bool was_reached(const Wiring *wiring, const Op *op)
{
    return op && op->step && wiring->function->summary.marks[op->step - 1] & WAS_REACHED;
}

/* An op that runs its regions itself takes what they yield, and gives them their arguments. */
static void link_whole_op(const Wiring *wiring, const Op *op)
{
    size_t region_count = own_region_count(op);
    begin_link(wiring, op);
    add_operands(wiring, op);
    for (size_t i = 0; i < region_count; i++)
        EACH_BLOCK (block, op_region(op, i))
            if (was_reached(wiring, block->last) && op_has(block->last, TERMINATOR | FOREIGN) &&
                block->last->extras->successor_count == 0)
                add_operands(wiring, block->last);
    for (size_t i = 0; i < op->result_count; i++)
        add_output(wiring, op->results[i].slot);
    for (size_t i = 0; i < region_count; i++)
        for (size_t k = 0; op_body(op, i) && k < op_body(op, i)->arguments.count; k++)
            add_output(wiring, op_body(op, i)->arguments.items[k]->slot);
}

static void link_computation(const Wiring *wiring, const Op *op, Slots inputs, Slot first_output,
                             size_t output_count)
{
    begin_link(wiring, op);
    for (size_t i = 0; i < inputs.count; i++)
        add_input(wiring, inputs.items[i]);
    for (Slot i = 0; i < output_count; i++)
        add_output(wiring, first_output + i);
}

static void link_call(const Wiring *wiring, const Step *step)
{
    Network *network = wiring->network;
    const Solved *callee = solved_function(network->analysis, step->callee);
    const Code *code = callee->function->code;
    Cell first = network->first_cells[callee - network->analysis->solved];
    Slots arguments = step_operands(wiring->code, step);
    for (size_t i = 0; i < arguments.count; i++)
        link_copy(network, wiring->first_cell + arguments.items[i],
                  first + node_parameters(code, &code->nodes[0]).items[i]);
    for (Slot i = 0; i < step->result_count; i++)
        link_copy(network, first + code->slot_count + i,
                  wiring->first_cell + step->first_result + i);
    if (network->follows_control)
        link_copy(network, running_cell(wiring, wiring->node),
                  first_control_cell(callee->function, first) + 2 * code->node_count + 1);
}

/* Some ops have a flow only because they are a few scalar steps, or are defined in MLIR. The user
 * sees them whole. */
static bool is_spelled_out(const Op *op)
{
    op = visible_op(op);
    return op->info->def.flow && !op_has(op, TERMINATOR | CALLS) && op_region_count(op) == 0;
}

static void link_step(const Wiring *wiring, const Step *step)
{
    const Op *op = step->op;
    bool is_own = is_op_step(wiring->code, step);
    Slots operands = step_operands(wiring->code, step);
    if (op != visible_op(op) && (is_spelled_out(op) || step->kind == STEP_NOTE))
        return;
    if (is_own && (step->kind != STEP_NOTE || is_spelled_out(op)))
        link_whole_op(wiring, op);
    else if (is_own || is_spelled_out(op))
        return;
    else if (step->kind == STEP_COPY)
        link_copy(wiring->network, wiring->first_cell + operands.items[0],
                  wiring->first_cell + step->first_result);
    else if (step->kind == STEP_CALL && step->callee && has_body(step->callee))
        link_call(wiring, step);
    else
        link_computation(wiring, op, operands, step->first_result, step->result_count);
}

/* Only a terminator of another dialect leaves out arguments, or passes slot 0. All that is known
 * is that it makes them from its operands. */
static void link_arguments(const Wiring *wiring, const Node *node, const Edge *edge, Slots targets)
{
    Network *network = wiring->network;
    Slots arguments = edge_arguments(wiring->code, edge);
    if (targets.count == 0 || is_spelled_out(node->exit_op))
        return;
    if (arguments.count == targets.count && arguments.items[0] != 0) {
        for (size_t i = 0; i < targets.count; i++)
            link_copy(network, wiring->first_cell + arguments.items[i],
                      wiring->first_cell + targets.items[i]);
        return;
    }
    begin_link(wiring, node->exit_op);
    add_operands(wiring, node->exit_op);
    for (size_t i = 0; i < targets.count; i++)
        add_output(wiring, targets.items[i]);
}

static void add_ports(const Wiring *wiring, PortList *ports, Values values)
{
    for (size_t i = 0; wiring->function->is_externally_callable && i < values.count; i++)
        LIST_PUSH(&wiring->network->arena, ports,
                  (Port){wiring->first_cell + values.items[i]->slot, values.items[i]});
}

static void link_return(const Wiring *wiring, const Node *node)
{
    size_t count = wiring->function->result_count;
    Slot *results = NEW_ARRAY(&wiring->network->arena, Slot, count);
    for (Slot i = 0; i < count; i++)
        results[i] = wiring->code->slot_count + i;
    link_arguments(wiring, node, &node->edges[0], (Slots){results, count});
    if (op_has(node->exit_op, TERMINATOR))
        add_ports(wiring, &wiring->network->exits, op_operands(node->exit_op));
}

static void add_decision(const Wiring *wiring, const Node *node, Slot slot)
{
    Network *network = wiring->network;
    if (is_spelled_out(node->exit_op))
        return;
    LIST_PUSH(&network->arena, &network->decisions,
              (Decision){wiring->first_cell + slot, visible_op(node->exit_op)});
    if (network->follows_control)
        link_copy(network, wiring->first_cell + slot, leaving_cell(wiring, wiring->node));
}

/* Nothing says which operands of another dialect's branch decide. */
static void add_operands_as_decisions(const Wiring *wiring, const Node *node)
{
    for (size_t i = 0; i < node->exit_op->operand_count; i++)
        add_decision(wiring, node, node->exit_op->operands[i]->slot);
}

static void link_counter(const Wiring *wiring, const Node *node)
{
    Counter counter = wiring->code->nodes[node->edges[0].target].counter;
    if (is_spelled_out(node->exit_op))
        return;
    link_computation(wiring, node->exit_op, (Slots){(Slot[]){counter.index, counter.step}, 2},
                     counter.index, 1);
    add_decision(wiring, node, counter.index);
    add_decision(wiring, node, counter.upper);
}

static bool may_take_edge(const Wiring *wiring, const Node *node, size_t k)
{
    const Fact *facts = wiring->function->summary.facts;
    if (node->exit == EXIT_NEXT && k == 0)
        return !fact_is_number(facts[wiring->code->nodes[node->edges[0].target].counter.index]);
    return node->exit != EXIT_BRANCH || !fact_is_word(facts[node->condition], k);
}

static void link_exit(const Wiring *wiring, const Node *node)
{
    if (node->exit == EXIT_BRANCH)
        add_decision(wiring, node, node->condition);
    else if (node->exit == EXIT_NEXT)
        link_counter(wiring, node);
    else if (node->exit == EXIT_EITHER && wiring->network->follows_control)
        add_operands_as_decisions(wiring, node);
    else if (node->exit == EXIT_RETURN ||
             (node->exit == EXIT_YIELD && op_parent(node->exit_op) == wiring->function->op))
        link_return(wiring, node);
    for (size_t k = 0; k < exit_edge_count(node->exit); k++) {
        const Edge *edge = &node->edges[k];
        if (!may_take_edge(wiring, node, k))
            continue;
        wiring->is_entered[edge->target] = wiring->may_take[2 * (size_t)wiring->node + k] = true;
        if (node->exit != EXIT_PAST_REGION)
            link_arguments(wiring, node, edge,
                           node_parameters(wiring->code, &wiring->code->nodes[edge->target]));
    }
}

/* The solver may have ruled a block out on facts that held only where its branch stands. */
static bool is_reachable(const Wiring *wiring, uint32_t index)
{
    const Node *node = &wiring->code->nodes[index];
    if (index > 0 && !wiring->is_entered[index] && !node->is_irreducible)
        return false;
    return node->first_step == node->end_step ||
           was_reached(wiring, wiring->code->steps[node->first_step].op);
}

/* The values that a node is entered with, or that are returned, are chosen if there are two ways.
 */
static void link_choices(const Wiring *wiring)
{
    const Code *code = wiring->code;
    uint32_t *way_counts = NEW_ARRAY(&wiring->network->arena, uint32_t, code->node_count);
    uint32_t return_count = 0;
    for (uint32_t i = 0; i < 2 * code->node_count; i++) {
        way_counts[code->nodes[i / 2].edges[i % 2].target] += wiring->may_take[i];
        return_count += i % 2 == 0 && code->nodes[i / 2].exit == EXIT_RETURN;
    }
    for (uint32_t i = 0; i < 2 * code->node_count; i++) {
        const Node *node = &code->nodes[i / 2];
        uint32_t target = node->edges[i % 2].target;
        Slots chosen = node_parameters(code, &code->nodes[target]);
        Cell decision = leaving_cell(wiring, i / 2);
        for (size_t k = 0; wiring->may_take[i] && way_counts[target] > 1 && k < chosen.count; k++)
            link_copy(wiring->network, decision, wiring->first_cell + chosen.items[k]);
        bool is_chosen_return = i % 2 == 0 && node->exit == EXIT_RETURN && return_count > 1;
        for (Slot k = 0; is_chosen_return && k < wiring->function->result_count; k++)
            link_copy(wiring->network, decision, wiring->first_cell + code->slot_count + k);
    }
}

static void link_control(const Wiring *wiring)
{
    Network *network = wiring->network;
    DependenceList list = control_dependences(&network->arena, wiring->code, wiring->may_take);
    for (uint32_t i = 0; i < list.count; i++)
        link_copy(network, leaving_cell(wiring, list.items[i].decider),
                  running_cell(wiring, list.items[i].node));
    for (uint32_t i = 0; i < wiring->code->node_count; i++)
        link_copy(network, running_cell(wiring, i), leaving_cell(wiring, i));
    link_choices(wiring);
}

static void link_function(Network *network, const Function *function, Cell first_cell)
{
    const Code *code = function->code;
    Wiring wiring = {network,
                     function,
                     code,
                     first_cell,
                     NEW_ARRAY(&network->arena, bool, code->node_count),
                     NEW_ARRAY(&network->arena, bool, 2 * code->node_count)};
    add_ports(&wiring, &network->entrances, block_arguments(op_body(function->op, 0)));
    for (uint32_t index = 0; index < code->node_count; index++) {
        const Node *node = &code->nodes[index];
        if (!is_reachable(&wiring, index))
            continue;
        wiring.node = index;
        for (uint32_t i = node->first_step; i < node->end_step; i++)
            link_step(&wiring, &code->steps[i]);
        link_exit(&wiring, node);
    }
    if (network->follows_control)
        link_control(&wiring);
}

void network_build(Network *network)
{
    pleat_analysis *analysis = network->analysis;
    network->first_cells = NEW_ARRAY(&analysis->arena, Cell, analysis->solved_count);
    for (size_t i = 0; i < analysis->solved_count; i++) {
        const Function *function = analysis->solved[i].function;
        network->first_cells[i] = network->cell_count;
        network->cell_count += function->code->slot_count + function->result_count;
        network->cell_count += network->follows_control ? 2 * (function->code->node_count + 1) : 0;
    }
    for (size_t i = 0; i < analysis->solved_count; i++)
        link_function(network, analysis->solved[i].function, network->first_cells[i]);
}
