/* From each use of a value, the search goes backwards until it meets the definition. */
#include "interp/native/liveness.h"

typedef LIST(uint32_t) NodeList;

typedef struct LivenessSearch {
    Arena *arena;
    const Code *code;
    Liveness liveness;
    /* By slot. */
    uint32_t *homes;
    NodeList *users;
    /* By block. */
    NodeList *predecessors;
    /* The block whose uses are being noted. */
    uint32_t node;
} LivenessSearch;

void each_exit_operand(const Code *code, const Node *node, void (*visit)(Slot slot, void *data),
                       void *data)
{
    bool passes_values = node->exit == EXIT_RETURN || node->exit == EXIT_YIELD;
    for (size_t k = 0; k < exit_edge_count(node->exit) + passes_values; k++)
        for (uint32_t i = 0; i < node->edges[k].argument_count; i++)
            visit(edge_arguments(code, &node->edges[k]).items[i], data);
    if (node->exit == EXIT_BRANCH)
        visit(node->condition, data);
    if (node->exit == EXIT_NEXT) {
        visit(code->nodes[node->edges[0].target].counter.upper, data);
        visit(code->nodes[node->edges[0].target].counter.step, data);
    }
}

static void note_definition(LivenessSearch *search, Slot slot, uint32_t node)
{
    search->liveness.is_inside[slot] = true;
    search->homes[slot] = node;
}

static void note_definitions(LivenessSearch *search, uint32_t n)
{
    const Code *code = search->code;
    const Node *node = &code->nodes[n];
    for (uint32_t i = 0; i < node->parameter_count; i++)
        note_definition(search, node_parameters(code, node).items[i], n);
    for (const Step *step = code->steps + node->first_step; step < code->steps + node->end_step;
         step++)
        for (uint32_t i = 0; i < step->result_count; i++)
            note_definition(search, step->first_result + i, n);
}

static void note_use(Slot slot, void *data)
{
    LivenessSearch *search = data;
    if (search->liveness.is_inside[slot])
        LIST_PUSH(search->arena, &search->users[slot], search->node);
}

static void note_uses(LivenessSearch *search, uint32_t n)
{
    const Code *code = search->code;
    const Node *node = &code->nodes[n];
    search->node = n;
    for (const Step *step = code->steps + node->first_step; step < code->steps + node->end_step;
         step++)
        for (uint32_t i = 0; step->kind != STEP_NOTE && i < step->operand_count; i++)
            note_use(step_operands(code, step).items[i], search);
    each_exit_operand(code, node, note_use, search);
    for (size_t k = 0; k < exit_edge_count(node->exit); k++)
        LIST_PUSH(search->arena, &search->predecessors[node->edges[k].target], n);
}

static void spread(LivenessSearch *search, Slot slot)
{
    NodeList *waiting = &search->users[slot];
    while (waiting->count > 0) {
        uint32_t n = LIST_POP(*waiting);
        SlotList *live = &search->liveness.live_in[n];
        if (n == search->homes[slot] || (live->count > 0 && LIST_LAST(*live) == slot))
            continue;
        LIST_PUSH(search->arena, live, slot);
        for (uint32_t i = 0; i < search->predecessors[n].count; i++)
            LIST_PUSH(search->arena, waiting, search->predecessors[n].items[i]);
    }
}

Liveness find_liveness(Arena *arena, const Code *code, uint32_t first, uint32_t end)
{
    LivenessSearch search = {
        arena,
        code,
        {NEW_ARRAY(arena, bool, code->slot_count), NEW_ARRAY(arena, SlotList, code->node_count)},
        NEW_ARRAY(arena, uint32_t, code->slot_count),
        NEW_ARRAY(arena, NodeList, code->slot_count),
        NEW_ARRAY(arena, NodeList, code->node_count)};
    for (uint32_t n = first; n < end; n++)
        note_definitions(&search, n);
    for (uint32_t n = 0; n < code->node_count; n++)
        note_uses(&search, n);
    for (Slot slot = 0; slot < code->slot_count; slot++)
        spread(&search, slot);
    return search.liveness;
}
