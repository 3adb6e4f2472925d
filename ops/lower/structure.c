/* What follows from the edges of decoded code: its loops, its guards and its live ranges. */
#include "ops/lower/decoder.h"

/* A loop reaches at least as far as each loop that starts inside it. */
static void nest_loops(Context *context, Node *nodes, uint32_t count)
{
    LIST(uint32_t) later = {0};
    for (uint32_t head = count; head-- > 0;) {
        uint32_t *end = &nodes[head].loop_end;
        while (later.count > 0 && LIST_LAST(later) < *end)
            *end = (uint32_t)larger(*end, nodes[LIST_POP(later)].loop_end);
        if (*end)
            LIST_PUSH(&context->scratch, &later, head);
    }
}

/* What held when such a loop was entered holds in all of its iterations. A counted loop needs no
 * guard, as the range of its counter says as much. */
static bool repeats_loop_of_branches(const Node *nodes, uint32_t from, uint32_t target)
{
    return target <= from && !nodes[target].is_irreducible && !nodes[target].counter.index;
}

/* Finds each block's guard, and how far the blocks after it can only be entered by way of it. */
static void find_scopes(Context *context, Node *nodes, uint32_t count)
{
    uint32_t *earliest_source = SCRATCH(context, uint32_t, count);
    bool *is_entered = SCRATCH(context, bool, count);
    bool is_irreducible = false;
    for (uint32_t from = count; from-- > 0;) {
        is_irreducible |= nodes[from].is_irreducible;
        for (size_t k = 0; k < exit_edge_count(nodes[from].exit); k++) {
            uint32_t target = nodes[from].edges[k].target;
            if (repeats_loop_of_branches(nodes, from, target))
                continue;
            nodes[target].guard = is_entered[target] ? 0 : nodes[from].condition;
            nodes[target].guard_holds = k == 0;
            is_entered[target] = true;
            earliest_source[target] = from;
        }
    }
    for (uint32_t node = count; node-- > 0;) {
        uint32_t end = node + 1;
        while (!is_irreducible && end < count && earliest_source[end] >= node)
            end = nodes[end].dominated_end;
        nodes[node].dominated_end = end;
    }
}

typedef struct EdgeCounts {
    uint32_t forward_in, backward_in;
    /* The edges out of all earlier blocks, less those into them. */
    int64_t balance;
} EdgeCounts;

/* A loop is entered only at its head. So it has as many exits as its blocks have edges out, less
 * their edges in from one another. */
static void count_loop_edges(Context *context, Node *nodes, uint32_t count)
{
    EdgeCounts *edges = SCRATCH(context, EdgeCounts, count + 1);
    for (uint32_t from = 0; from < count; from++) {
        for (size_t k = 0; k < exit_edge_count(nodes[from].exit); k++) {
            uint32_t target = nodes[from].edges[k].target;
            edges[target].forward_in += target > from;
            edges[target].backward_in += target <= from;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        edges[i + 1].balance = edges[i].balance + (int64_t)exit_edge_count(nodes[i].exit) -
                               edges[i].forward_in - edges[i].backward_in;
    for (uint32_t i = 0; i < count; i++) {
        int64_t exits = edges[nodes[i].loop_end].balance - edges[i].balance + edges[i].forward_in;
        nodes[i].has_one_exit = nodes[i].loop_end && exits == 1;
        nodes[i].has_one_latch = edges[i].backward_in == 1;
    }
}

void find_structure(Context *context, Node *nodes, uint32_t count)
{
    nest_loops(context, nodes, count);
    find_scopes(context, nodes, count);
    count_loop_edges(context, nodes, count);
}

static void note_uses(LiveRange *ranges, Slots slots, uint32_t node)
{
    for (size_t i = 0; i < slots.count; i++)
        ranges[slots.items[i]].last = node;
}

LiveRange *find_live_ranges(Context *context, const Code *code)
{
    LiveRange *ranges = block_allocate(context, code->slot_count * sizeof(LiveRange));
    for (uint32_t index = 0; index < code->node_count; index++) {
        const Node *node = &code->nodes[index];
        for (uint32_t i = 0; i < node->parameter_count; i++)
            ranges[node_parameters(code, node).items[i]].first = index;
        for (uint32_t i = node->first_step; i < node->end_step; i++) {
            const Step *step = &code->steps[i];
            for (uint32_t k = 0; k < step->result_count; k++)
                ranges[step->first_result + k].first = index;
            note_uses(ranges, step_operands(code, step), index);
        }
        note_uses(ranges, (Slots){&node->condition, 1}, index);
        note_uses(ranges, edge_arguments(code, &node->edges[0]), index);
        note_uses(ranges, edge_arguments(code, &node->edges[1]), index);
    }
    return ranges;
}
