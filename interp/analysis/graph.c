#include "interp/analysis/graph.h"

static void note_origins(FlowGraph *graph, uint32_t index)
{
    const Node *node = &graph->code->nodes[index];
    Slots parameters = node_parameters(graph->code, node);
    for (uint32_t i = 0; i < parameters.count; i++)
        graph->origins[parameters.items[i]] = (SlotSource){NULL, NULL, index, i, true};
    for (uint32_t i = node->first_step; i < node->end_step; i++) {
        const Step *step = &graph->code->steps[i];
        for (uint32_t k = 0; k < step->result_count; k++)
            graph->origins[step->first_result + k] = (SlotSource){NULL, step, index, k, true};
    }
}

/* The first of a node's own ops, going from one end of its steps. NULL if it has none. */
static const Op *op_at_end(const Code *code, const Node *node, bool is_last)
{
    for (uint32_t i = 0; i < node->end_step - node->first_step; i++) {
        const Step *step = &code->steps[is_last ? node->end_step - 1 - i : node->first_step + i];
        if (is_op_step(code, step))
            return step->op;
    }
    return NULL;
}

static bool may_leave_by(const FlowGraph *graph, uint32_t index, size_t edge)
{
    const Node *node = &graph->code->nodes[index];
    Fact condition = graph->function->summary.facts[node->condition];
    return graph->is_reached[index] &&
           !(node->exit == EXIT_BRANCH && fact_is_word(condition, edge));
}

static bool may_take(const FlowGraph *graph, uint32_t index, size_t edge)
{
    return may_leave_by(graph, index, edge) &&
           graph->is_reached[graph->code->nodes[index].edges[edge].target];
}

/* The solver marks ops. A node that has none is reached if an edge from an earlier one may be. */
static void find_reached(FlowGraph *graph)
{
    const Code *code = graph->code;
    graph->is_reached[0] = true;
    for (uint32_t i = 0; i < code->node_count; i++) {
        const Node *node = &code->nodes[i];
        const Op *first = op_at_end(code, node, false);
        if (first)
            graph->is_reached[i] = graph->function->summary.marks[first->step - 1] & WAS_REACHED;
        for (size_t k = 0; k < exit_edge_count(node->exit); k++)
            if (node->edges[k].target > i && may_leave_by(graph, i, k))
                graph->is_reached[node->edges[k].target] = true;
    }
}

static void list_edges(FlowGraph *graph, uint32_t index)
{
    const Node *node = &graph->code->nodes[index];
    for (uint32_t k = 0; k < exit_edge_count(node->exit); k++) {
        if (!may_take(graph, index, k))
            continue;
        EdgeNumber edge = 2 * index + k + 1;
        graph->next_in[edge] = graph->first_in[node->edges[k].target];
        graph->first_in[node->edges[k].target] = edge;
    }
}

const FlowGraph *graph_of(pleat_analysis *analysis, const Solved *solved)
{
    if (solved->graph)
        return solved->graph;
    Arena *arena = &analysis->arena;
    const Code *code = solved->function->code;
    FlowGraph *graph = NEW(arena, FlowGraph);
    *graph = (FlowGraph){solved->function,
                         code,
                         NEW_ARRAY(arena, SlotSource, code->slot_count),
                         NEW_ARRAY(arena, bool, code->node_count),
                         NEW_ARRAY(arena, EdgeNumber, code->node_count),
                         NEW_ARRAY(arena, EdgeNumber, 2 * code->node_count + 1)};
    find_reached(graph);
    for (uint32_t i = 0; i < code->node_count; i++) {
        note_origins(graph, i);
        list_edges(graph, i);
    }
    ValueList values = region_values(analysis->context, op_region(code->function, 0));
    for (uint32_t i = 0; i < values.count; i++)
        graph->origins[values.items[i]->slot].value = values.items[i];
    analysis->solved[solved - analysis->solved].graph = graph;
    return graph;
}

static const pleat_op *shown_op(const Op *op)
{
    return op ? op_handle(visible_op(op)) : NULL;
}

static pleat_flow_node public_node(const FlowGraph *graph, uint32_t index)
{
    const Node *node = &graph->code->nodes[index];
    pleat_flow_node result = {.first = shown_op(op_at_end(graph->code, node, false)),
                              .last = shown_op(op_at_end(graph->code, node, true)),
                              .owner = shown_op(node->owner),
                              .is_reachable = graph->is_reached[index],
                              .starts_loop = node->loop_end > 0,
                              .has_condition = node->exit == EXIT_BRANCH,
                              .edge_count = exit_edge_count(node->exit)};
    for (size_t k = 0; k < result.edge_count; k++)
        result.edges[k] = (pleat_flow_edge){node->edges[k].target, may_take(graph, index, k)};
    return result;
}

static void list_nodes(pleat_analysis *analysis, const Solved *solved, pleat_flow_node **nodes)
{
    const FlowGraph *graph = graph_of(analysis, solved);
    *nodes = NEW_ARRAY(&analysis->arena, pleat_flow_node, graph->code->node_count);
    for (uint32_t i = 0; i < graph->code->node_count; i++)
        (*nodes)[i] = public_node(graph, i);
}
DEFINE_JOB_3(list_nodes, pleat_analysis *, const Solved *, pleat_flow_node **)

const pleat_flow_node *pleat_flow_graph(pleat_analysis *analysis, const pleat_op *function,
                                        size_t *count)
{
    *count = 0;
    if (!analysis_has_op(analysis, function) || !op_has(op_of(function), FUNCTION | FOREIGN) ||
        !has_body(op_of(function)))
        return NULL;
    const Solved *solved = solved_function(analysis, op_of(function));
    pleat_flow_node *nodes = NULL;
    if (api_attempt(analysis->owner, JOB(list_nodes, analysis, solved, &nodes)) == PLEAT_OK)
        *count = solved->function->code->node_count;
    return nodes;
}
