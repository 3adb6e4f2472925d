/* The one pass over the code: where each slot is written, how each block is entered, and which
 * guards dominate each step. */
#include "interp/relations/relations.h"

static PathGuard *new_guard(Relations *relations, PathGuard *outer, uint32_t node, Slot condition,
                            bool holds)
{
    if (!condition || fact_is_constant(solved_fact(relations, condition)) ||
        !type_is_signless(relations->code->types[condition], 1))
        return outer;
    PathGuard *guard = NEW(&relations->arena, PathGuard);
    *guard = (PathGuard){outer, condition, holds, .node = node};
    return guard;
}

static void add_entrances(Relations *relations, uint32_t source)
{
    const Node *node = &relations->code->nodes[source];
    for (size_t k = 0; k < exit_edge_count(node->exit); k++) {
        if (node->exit == EXIT_BRANCH && fact_is_word(solved_fact(relations, node->condition), k))
            continue;
        NodeFacts *target = &relations->nodes[node->edges[k].target];
        Entrance entrance = {target->entrances, source, &node->edges[k]};
        target->entrances = COPY_ARRAY(&relations->arena, &entrance, 1);
        target->is_reached = true;
    }
}

static bool is_assertion(const Step *step)
{
    return step->kind == STEP_EVALUATE && step->def->traits & CHECKS && step->operand_count == 1;
}

/* Returns the point at the end of the block. */
static Point place_steps(Relations *relations, uint32_t index, Point point)
{
    const Code *code = relations->code;
    const Node *node = &code->nodes[index];
    for (uint32_t i = 0; i < node->parameter_count; i++)
        relations->slots[node_parameters(code, node).items[i]] =
            (SlotFacts){.node = index + 1, .parameter = i};
    for (uint32_t i = node->first_step; i < node->end_step; i++) {
        const Step *step = &code->steps[i];
        relations->steps[i] = (StepFacts){point, index};
        for (uint32_t k = 0; k < step->result_count; k++)
            relations->slots[step->first_result + k].step = i + 1;
        if (is_assertion(step))
            point.assertions = new_guard(relations, point.assertions, index,
                                         code->operands[step->first_operand], true);
    }
    return point;
}

/* The back edges of a loop are not among the entrances yet, and do not matter: its head dominates
 * them. `dominator` is an earlier block that dominates this one, or NULL. */
static Point point_at_start(Relations *relations, uint32_t index, const NodeFacts *dominator)
{
    const Node *node = &relations->code->nodes[index];
    const Entrance *only = relations->nodes[index].entrances;
    if (!only || only->next || node->is_irreducible)
        return dominator ? dominator->end : (Point){0};
    const Node *source = &relations->code->nodes[only->source];
    Point point = relations->nodes[only->source].end;
    if (source->exit == EXIT_BRANCH)
        point.branches = new_guard(relations, point.branches, index, source->condition,
                                   only->edge == source->edges);
    return point;
}

static void place_nodes(Relations *relations)
{
    const Code *code = relations->code;
    uint32_t *dominators = NEW_ARRAY(&relations->arena, uint32_t, code->node_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < code->node_count; i++) {
        NodeFacts *facts = &relations->nodes[i];
        while (count > 0 && code->nodes[dominators[count - 1]].dominated_end <= i)
            count--;
        facts->start =
            point_at_start(relations, i, count ? &relations->nodes[dominators[count - 1]] : NULL);
        facts->end = place_steps(relations, i, facts->start);
        dominators[count++] = i;
        if (facts->is_reached || i == 0 || code->nodes[i].is_irreducible)
            add_entrances(relations, i);
    }
}

void relations_start(Relations *relations, const Host *host, const Function *function,
                     Algebra *algebra)
{
    const Code *code = function->code;
    *relations = (Relations){.host = *host,
                             .arena.context = host->context,
                             .algebra = algebra,
                             .function = function,
                             .code = code,
                             .largest_extent = INT64_MAX};
    Arena *arena = &relations->arena;
    if (!algebra) {
        relations->algebra = NEW(arena, Algebra);
        *relations->algebra =
            (Algebra){host->context, arena, .epoch = 1, .respects_wrapping = true};
    }
    relations_refuel(relations);
    relations->nodes = NEW_ARRAY(arena, NodeFacts, code->node_count);
    relations->steps = NEW_ARRAY(arena, StepFacts, code->step_count);
    relations->slots = NEW_ARRAY(arena, SlotFacts, code->slot_count);
    use_relations_as_host(relations);
    place_nodes(relations);
    for (uint32_t i = 0; algebra && i < algebra->premises.count; i++)
        add_lemmas(relations, &relations->premises, algebra->premises.items[i].condition);
}

void relations_refuel(Relations *relations)
{
    enum { SPARE_FUEL = 20000, FUEL_PER_STEP = 200 };
    if (relations->fuel < 0)
        memset(relations->questions, 0, sizeof relations->questions);
    relations->fuel = SPARE_FUEL + (int64_t)relations->code->step_count * FUEL_PER_STEP;
    relations->algebra->fuel = larger(relations->algebra->fuel, relations->fuel);
}

void relations_finish(Relations *relations)
{
    arena_free(&relations->arena);
}

Point point_of_slot(const Relations *relations, Slot slot)
{
    const SlotFacts *facts = &relations->slots[slot];
    if (facts->step)
        return relations->steps[facts->step - 1].point;
    return facts->node ? relations->nodes[facts->node - 1].start : (Point){0};
}

uint32_t position_of(const Relations *relations, Slot slot)
{
    const SlotFacts *facts = &relations->slots[slot];
    if (facts->step)
        return facts->step + relations->steps[facts->step - 1].node + 1;
    return facts->node ? relations->code->nodes[facts->node - 1].first_step + facts->node : 0;
}

const Value *value_in_slot(Relations *relations, Slot slot)
{
    if (relations->values)
        return relations->values[slot];
    Context *context = relations->host.context;
    relations->values = NEW_ARRAY(&relations->arena, const Value *, relations->code->slot_count);
    Temporaries mark = temporaries_mark(context);
    ValueList values = region_values(context, op_region(relations->function->op, 0));
    for (uint32_t i = 0; i < values.count; i++)
        relations->values[values.items[i]->slot] = values.items[i];
    temporaries_drop(context, mark);
    return relations->values[slot];
}

/* In a graph region a step may use what comes after it, and so may depend on itself. */
const Step *writer_of(const Relations *relations, Slot slot)
{
    uint32_t number = relations->slots[slot].step;
    const Step *step = number ? &relations->code->steps[number - 1] : NULL;
    for (uint32_t i = 0; step && i < step->operand_count; i++)
        if (relations->slots[relations->code->operands[step->first_operand + i]].step >= number)
            return NULL;
    return step;
}

Slot argument_for(const Relations *relations, const Entrance *entrance, Slot parameter)
{
    const Code *code = relations->code;
    Slots arguments = edge_arguments(code, entrance->edge);
    uint32_t number = relations->slots[parameter].parameter;
    bool is_passed =
        number < arguments.count && code->types[arguments.items[number]] == code->types[parameter];
    return is_passed ? arguments.items[number] : 0;
}
