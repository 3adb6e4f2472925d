/* Slot assignment: coalesces slots to save moves, and finds the last use of each object. */
#include "interp/executor/routine.h"

/* Where a slot is written and read. */
typedef struct Life {
    uint32_t use_count;
    uint32_t node, last_node;
    uint32_t birth, last_read;
    bool is_from_step;
} Life;

/* The edges whose arguments are read. A counted loop hands its results over from its head. */
static size_t edges_read(const Node *node)
{
    return node->exit == EXIT_BRANCH ? 2 : 1;
}

static uint32_t *count_entrances(Context *context, const Code *code)
{
    uint32_t *entrances = SCRATCH(context, uint32_t, code->node_count);
    for (const Node *node = code->nodes; node < code->nodes + code->node_count; node++) {
        bool passes_values = node->exit == EXIT_JUMP || node->exit == EXIT_BRANCH;
        for (size_t k = 0; k < exit_edge_count(node->exit); k++)
            entrances[node->edges[k].target] += passes_values ? 1 : 2;
    }
    return entrances;
}

static void alias(Routine *routine, Slot copy, Slot original)
{
    if (!holds_object(routine->code, copy))
        routine->locations[copy] = routine->locations[original];
}

/* A copy, or the parameter of a block with one way in, is only another name for a word. */
static void alias_copies(Context *context, Routine *routine)
{
    const Code *code = routine->code;
    const uint32_t *entrances = count_entrances(context, code);
    for (const Node *node = code->nodes; node < code->nodes + code->node_count; node++) {
        for (uint32_t i = node->first_step; i < node->end_step; i++)
            if (code->steps[i].kind == STEP_COPY)
                alias(routine, code->steps[i].first_result,
                      code->operands[code->steps[i].first_operand]);
        for (size_t k = 0; k < exit_edge_count(node->exit); k++) {
            const Edge *edge = &node->edges[k];
            for (uint32_t i = 0; entrances[edge->target] == 1 && i < edge->argument_count; i++)
                alias(routine, node_parameters(code, &code->nodes[edge->target]).items[i],
                      edge_arguments(code, edge).items[i]);
        }
    }
}

static void note_reads(const Routine *routine, Life *lives, Slots slots, uint32_t node,
                       uint32_t time)
{
    for (size_t i = 0; i < slots.count; i++) {
        Life *life = &lives[routine->locations[slots.items[i]]];
        life->use_count++;
        life->last_read = time;
        life->last_node = node;
    }
}

static void note_node(const Routine *routine, Life *lives, uint32_t n)
{
    const Code *code = routine->code;
    const Node *node = &code->nodes[n];
    for (uint32_t i = 0; i < node->parameter_count; i++) {
        Life *life = &lives[node_parameters(code, node).items[i]];
        life->node = n;
        life->birth = step_time(node->first_step, n);
    }
    for (uint32_t i = node->first_step; i < node->end_step; i++) {
        const Step *step = &code->steps[i];
        if (step->kind != STEP_NOTE)
            note_reads(routine, lives, step_operands(code, step), n, step_time(i, n));
        for (uint32_t k = 0; k < step->result_count; k++) {
            Life *life = &lives[step->first_result + k];
            life->node = n;
            life->birth = step_time(i, n);
            life->is_from_step = step->kind != STEP_CONSTANT && step->result_count == 1;
        }
    }
    for (size_t k = 0; k < edges_read(node); k++)
        note_reads(routine, lives, edge_arguments(code, &node->edges[k]), n, exit_time(code, n));
    Counter counter = code->nodes[node->edges[0].target].counter;
    if (node->exit == EXIT_NEXT)
        note_reads(routine, lives, (Slots){(Slot[]){counter.upper, counter.step}, 2}, n,
                   exit_time(code, n));
    if (node->exit == EXIT_BRANCH)
        note_reads(routine, lives, (Slots){&node->condition, 1}, n, exit_time(code, n));
}

typedef struct Coalescing {
    Routine *routine;
    const Life *totals;
    /* The same, but only up to the current node. */
    Life *so_far;
    /* By slot: the location that it is coalesced with. */
    Slot *moves;
} Coalescing;

/* A word that is only passed to a parameter is computed straight into that parameter, provided that
 * the parameter's old value is dead by then. */
static void coalesce_edge(const Coalescing *state, uint32_t n)
{
    const Code *code = state->routine->code;
    const Slot *locations = state->routine->locations;
    const Edge *edge = &code->nodes[n].edges[0];
    Slots parameters = node_parameters(code, &code->nodes[edge->target]);
    for (uint32_t i = 0; i < edge->argument_count; i++) {
        Slot from = locations[edge_arguments(code, edge).items[i]];
        Slot to = locations[parameters.items[i]];
        const Life *life = &state->totals[from];
        if (life->is_from_step && life->use_count == 1 && life->node == n && from != to &&
            !holds_object(code, to) && state->so_far[to].last_read <= life->birth)
            state->moves[from] = to;
    }
}

static Life *measure_lives(Context *context, const Routine *routine)
{
    Life *lives = SCRATCH(context, Life, routine->code->slot_count);
    for (uint32_t n = 0; n < routine->code->node_count; n++)
        note_node(routine, lives, n);
    return lives;
}

static bool has_one_way_on(const Node *node)
{
    return node->exit == EXIT_JUMP || node->exit == EXIT_NEXT;
}

static void coalesce_slots(Context *context, Routine *routine)
{
    const Code *code = routine->code;
    Slot *locations = routine->locations;
    alias_copies(context, routine);

    Coalescing state = {routine, measure_lives(context, routine),
                        SCRATCH(context, Life, code->slot_count),
                        SCRATCH(context, Slot, code->slot_count)};
    for (uint32_t n = 0; n < code->node_count; n++) {
        note_node(routine, state.so_far, n);
        if (has_one_way_on(&code->nodes[n]))
            coalesce_edge(&state, n);
    }
    for (Slot slot = 0; slot < code->slot_count; slot++)
        if (state.moves[locations[slot]])
            locations[slot] = state.moves[locations[slot]];
}

void assign_slots(Context *context, Routine *routine)
{
    const Code *code = routine->code;
    Slot *locations = routine->locations = NEW_ARRAY(&routine->arena, Slot, code->slot_count);
    for (Slot slot = 0; slot < code->slot_count; slot++)
        locations[slot] = slot;
    if (!routine->is_debug)
        coalesce_slots(context, routine);
    routine->operands = NEW_ARRAY(&routine->arena, Slot, code->operand_count);
    for (uint32_t i = 0; i < code->operand_count; i++)
        routine->operands[i] = locations[code->operands[i]];
}

/* Nodes that may run again: a loop, or a region that a kernel runs. */
typedef struct Repeat {
    uint32_t start, end;
    const struct Repeat *outer;
} Repeat;

/* For each node, the innermost Repeat around it. The outermost is the function. */
static const Repeat **find_repeats(Context *context, const Code *code)
{
    Arena *scratch = &context->scratch;
    const Repeat **repeats = SCRATCH(context, const Repeat *, code->node_count);
    const Repeat *open = COPY_ARRAY(scratch, (&(Repeat){0, code->node_count}), 1);
    for (uint32_t n = 0; n < code->node_count; n++) {
        const Node *node = &code->nodes[n];
        while (open->end <= n)
            open = open->outer;
        if (node->loop_end)
            open = COPY_ARRAY(scratch, (&(Repeat){n, node->loop_end, open}), 1);
        repeats[n] = open;
        if (node->exit == EXIT_PAST_REGION)
            open = COPY_ARRAY(scratch, (&(Repeat){n + 1, node->edges[1].target, open}), 1);
    }
    return repeats;
}

typedef struct Sweep {
    Routine *routine;
    const Life *lives;
    const Repeat **repeats;
    /* For each slot, one more than the latest node in which a later read has been passed. */
    uint32_t *read_in;
} Sweep;

/* Whether a read in a later node can follow this one. A jump forwards skips some of them. */
static bool is_read_later(const Code *code, const Life *life, uint32_t n)
{
    const Node *node = &code->nodes[n];
    bool skips_them = node->exit == EXIT_JUMP && node->edges[0].target > life->last_node;
    return life->last_node > n && !skips_them && node->exit != EXIT_RETURN;
}

static void mark_last_uses(const Sweep *sweep, uint32_t first, uint32_t count, uint32_t n)
{
    Routine *routine = sweep->routine;
    for (uint32_t i = first + count; i-- > first;) {
        Slot slot = routine->operands[i];
        const Life *life = &sweep->lives[slot];
        routine->is_last_use[i] =
            holds_object(routine->code, slot) && sweep->read_in[slot] != n + 1 &&
            life->node >= sweep->repeats[n]->start && !is_read_later(routine->code, life, n);
        sweep->read_in[slot] = n + 1;
    }
}

static void forget_reads(const Sweep *sweep, const Edge *edge)
{
    for (uint32_t i = 0; i < edge->argument_count; i++)
        sweep->read_in[sweep->routine->operands[edge->first_argument + i]] = 0;
}

static void sweep_node(const Sweep *sweep, uint32_t n)
{
    const Code *code = sweep->routine->code;
    const Node *node = &code->nodes[n];
    const Edge *edges = node->edges;
    /* Only one edge is taken, so each is marked as if it were alone. */
    if (edges_read(node) == 2) {
        mark_last_uses(sweep, edges[1].first_argument, edges[1].argument_count, n);
        forget_reads(sweep, &edges[1]);
    }
    mark_last_uses(sweep, edges[0].first_argument, edges[0].argument_count, n);
    for (uint32_t i = 0; edges_read(node) == 2 && i < edges[1].argument_count; i++)
        sweep->read_in[sweep->routine->operands[edges[1].first_argument + i]] = n + 1;
    for (uint32_t i = node->end_step; i-- > node->first_step;)
        if (code->steps[i].kind != STEP_NOTE)
            mark_last_uses(sweep, code->steps[i].first_operand, code->steps[i].operand_count, n);
}

/* A small tensor is not worth the instruction that would let it go early. */
static bool may_be_large(const Type *type)
{
    enum { FEW_ELEMENTS = 256 };
    if (type->kind != TYPE_TENSOR && type->kind != TYPE_VECTOR)
        return type->kind == TYPE_TUPLE;
    return !type_is_static(type) || (uint64_t)type_element_count(type) > FEW_ELEMENTS;
}

/* What a loop reads from outside it lives until the loop's end. */
static uint32_t time_of_death(const Sweep *sweep, const Life *life)
{
    if (life->use_count == 0)
        return life->birth;
    uint32_t time = life->last_read;
    for (const Repeat *at = sweep->repeats[life->last_node]; at->start > life->node; at = at->outer)
        time = exit_time(sweep->routine->code, at->end - 1);
    return time;
}

/* A counting sort. */
static void sort_by_death(Context *context, const Sweep *sweep)
{
    Routine *routine = sweep->routine;
    const Code *code = routine->code;
    LIST(Slot) tensors = {0};
    for (uint32_t i = 0; i < routine->object_slots.count; i++)
        if (may_be_large(code->types[routine->object_slots.items[i]]))
            LIST_PUSH(&context->scratch, &tensors, routine->object_slots.items[i]);
    if (tensors.count == 0)
        return;
    uint32_t end = exit_time(code, code->node_count - 1) + 1;
    routine->dead_before = NEW_ARRAY(&routine->arena, uint32_t, end + 1);
    routine->dying = NEW_ARRAY(&routine->arena, Dying, tensors.count);
    for (uint32_t i = 0; i < tensors.count; i++)
        routine->dead_before[time_of_death(sweep, &sweep->lives[tensors.items[i]])]++;
    for (uint32_t time = 1; time <= end; time++)
        routine->dead_before[time] += routine->dead_before[time - 1];
    for (uint32_t i = 0; i < tensors.count; i++) {
        const Life *life = &sweep->lives[tensors.items[i]];
        uint32_t place = --routine->dead_before[time_of_death(sweep, life)];
        routine->dying[place] = (Dying){tensors.items[i], life->node};
    }
}

void find_last_uses(Context *context, Routine *routine)
{
    const Code *code = routine->code;
    routine->is_last_use = NEW_ARRAY(&routine->arena, bool, code->operand_count);
    for (uint32_t n = 0; n < code->node_count; n++)
        if (routine->is_debug || code->nodes[n].is_irreducible)
            return;
    Sweep sweep = {routine, measure_lives(context, routine), find_repeats(context, code),
                   SCRATCH(context, uint32_t, code->slot_count)};
    for (uint32_t n = 0; n < code->node_count; n++)
        sweep_node(&sweep, n);
    sort_by_death(context, &sweep);
}
