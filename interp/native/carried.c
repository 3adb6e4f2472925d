/* This removes trivial phis, as Braun and others do in building SSA form. */
#include "interp/native/carried.h"

typedef struct CarriedSearch {
    const Code *code;
    uint32_t first, end;
    /* By slot: 0, or another whose value it always has. */
    Slot *sources;
    /* By parameter, in one round: 0, its one argument but for itself, or itself if it has more. */
    Slot *arguments;
    bool *is_carried;
} CarriedSearch;

static Slot origin_of(const CarriedSearch *search, Slot slot)
{
    while (search->sources[slot])
        slot = search->sources[slot];
    return slot;
}

static void note_copies(const CarriedSearch *search)
{
    const Code *code = search->code;
    const Step *end = code->steps + code->nodes[search->end - 1].end_step;
    for (const Step *step = code->steps + code->nodes[search->first].first_step; step < end; step++)
        if (step->kind == STEP_COPY &&
            code->types[step_operands(code, step).items[0]] == code->types[step->first_result])
            search->sources[step->first_result] = step_operands(code, step).items[0];
}

static void note_edge(const CarriedSearch *search, const Edge *edge, bool advances_counter)
{
    const Code *code = search->code;
    Slots parameters = node_parameters(code, &code->nodes[edge->target]);
    for (size_t i = 0; i < parameters.count; i++) {
        Slot parameter = parameters.items[i];
        Slot *argument = &search->arguments[parameter];
        bool is_passed = i < edge->argument_count && !(advances_counter && i == 0);
        Slot origin = is_passed ? origin_of(search, edge_arguments(code, edge).items[i]) : 0;
        if (origin == parameter)
            continue;
        bool is_only = origin && (*argument == 0 || *argument == origin) &&
                       code->types[origin] == code->types[parameter];
        *argument = is_only && edge->target != search->first ? origin : parameter;
    }
}

static void note_edges(const CarriedSearch *search)
{
    memset(search->arguments, 0, search->code->slot_count * sizeof(Slot));
    for (uint32_t n = search->first; n < search->end; n++) {
        const Node *node = &search->code->nodes[n];
        for (size_t k = 0; k < exit_edge_count(node->exit); k++)
            note_edge(search, &node->edges[k], node->exit == EXIT_NEXT && k == 0);
    }
}

/* True if it has found more. */
static bool settle_parameters(const CarriedSearch *search, uint32_t n)
{
    Slots parameters = node_parameters(search->code, &search->code->nodes[n]);
    bool has_found = false;
    for (size_t i = 0; i < parameters.count; i++) {
        Slot parameter = parameters.items[i];
        Slot argument = search->arguments[parameter];
        if (n == search->first) {
            search->is_carried[parameter] = argument == 0;
        } else if (argument && !search->is_carried[parameter] &&
                   origin_of(search, argument) != parameter) {
            search->sources[parameter] = argument;
            search->is_carried[parameter] = has_found = true;
        }
    }
    return has_found;
}

/* A round finds those of one more level of loops, from the inside. */
bool *find_carried(Arena *arena, const Code *code, uint32_t first, uint32_t end)
{
    enum { MOST_ROUNDS = 32 };
    CarriedSearch search = {code,
                            first,
                            end,
                            NEW_ARRAY(arena, Slot, code->slot_count),
                            NEW_ARRAY(arena, Slot, code->slot_count),
                            NEW_ARRAY(arena, bool, code->slot_count)};
    note_copies(&search);
    bool has_found = true;
    for (int round = 0; has_found && round < MOST_ROUNDS; round++) {
        note_edges(&search);
        has_found = false;
        for (uint32_t n = first; n < end; n++)
            has_found |= settle_parameters(&search, n);
    }
    return search.is_carried;
}
