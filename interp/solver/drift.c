/* One pass over a loop follows each value that is a parameter of its head plus a bounded amount. */
#include "interp/solver/drift.h"

#include "attrs/lattice/symbolic_facts.h"

/* Drifts stay this small, so that two can be added. */
#define LARGEST_DRIFT (1LL << 61)

typedef struct Displacement {
    Slot slot;
    /* The parameter that it comes from, which means nothing unless the drift is known. */
    uint32_t parameter;
    Drift drift;
} Displacement;

typedef struct DriftPass {
    CoveredLoop loop;
    /* The offset of each slot that has one, and of each parameter that an edge has come to. */
    Table offsets;
    /* By parameter of the head: what the back edges bring. A slot of 0 means nothing yet. */
    Displacement *returns;
} DriftPass;

static Drift drift_between(__int128 min, __int128 max)
{
    bool is_small = min >= -LARGEST_DRIFT && max <= LARGEST_DRIFT;
    return is_small ? (Drift){true, (int64_t)min, (int64_t)max} : (Drift){0};
}

static Drift drift_plus(Drift a, Drift b)
{
    return a.is_known && b.is_known ? drift_between(a.min + b.min, a.max + b.max) : (Drift){0};
}

static bool is_word_integer(const Type *type)
{
    return type_is_integer_or_index(type) && type->width > 1 && type->width <= 64;
}

static Displacement offset_of(const DriftPass *pass, Slot slot)
{
    const Displacement *offset = table_find(&pass->offsets, KEY_AT(&slot));
    return offset ? *offset : (Displacement){0};
}

static Displacement *place_for(DriftPass *pass, Slot slot)
{
    Arena *scratch = &pass->loop.context->scratch;
    Displacement *offset = table_find(&pass->offsets, KEY_AT(&slot));
    if (offset)
        return offset;
    offset = NEW(scratch, Displacement);
    const Slot *key = COPY_ARRAY(scratch, &slot, 1);
    return table_insert(scratch, &pass->offsets, KEY_AT(key))->value = offset;
}

static Displacement either_offset(Displacement a, Displacement b)
{
    if (!a.drift.is_known || !b.drift.is_known || a.parameter != b.parameter)
        return (Displacement){0};
    a.drift = drift_between(smaller(a.drift.min, b.drift.min), larger(a.drift.max, b.drift.max));
    return a;
}

static void join_offset(Displacement *place, Slot slot, Displacement offset)
{
    *place = place->slot ? either_offset(*place, offset) : offset;
    place->slot = slot;
}

static Displacement moved(const DriftPass *pass, Displacement offset, Slot amount, bool subtracts)
{
    Bounds limits = fact_limits(pass->loop.code->types[amount]->width, pass->loop.facts[amount]);
    offset.drift = drift_plus(
        offset.drift, subtracts ? drift_between(-(__int128)limits.max, -(__int128)limits.min)
                                : drift_between(limits.min, limits.max));
    return offset;
}

static Displacement result_offset(const DriftPass *pass, const Step *step)
{
    const Slot *slots = step_operands(pass->loop.code, step).items;
    if (step->kind == STEP_COPY)
        return offset_of(pass, slots[0]);
    if (step->meaning == MEANS_select)
        return either_offset(offset_of(pass, slots[1]), offset_of(pass, slots[2]));
    if (step->meaning != MEANS_add && step->meaning != MEANS_subtract)
        return (Displacement){0};
    /* Where both come from parameters, the amount is as a rule the counter, which comes first. */
    Displacement first = offset_of(pass, slots[0]);
    Displacement second =
        step->meaning == MEANS_add ? offset_of(pass, slots[1]) : (Displacement){0};
    if (second.drift.is_known && (!first.drift.is_known || first.parameter < second.parameter))
        return moved(pass, second, slots[0], false);
    return moved(pass, first, slots[1], step->meaning == MEANS_subtract);
}

/* False if no sum that goes into the inner loop can be followed through it. */
static bool enter_inner_loop(DriftPass *pass, uint32_t head)
{
    CoveredLoop inner = pass->loop;
    Slots parameters = node_parameters(inner.code, &inner.code->nodes[head]);
    inner.head = head;
    inner.skipped = 0;
    if (inner.depth-- == 0)
        return false;
    const Drift *drifts = NULL;
    Fact *at_head = SCRATCH_ROOM(inner.context, Fact, parameters.count);
    for (size_t i = 0; i < parameters.count; i++)
        at_head[i] = inner.facts[parameters.items[i]];
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (!offset_of(pass, parameters.items[i]).drift.is_known)
            continue;
        drifts = drifts ?: loop_drifts(inner);
        Displacement *offset = place_for(pass, parameters.items[i]);
        offset->drift = drift_plus(offset->drift, total_drift(inner, drifts, at_head, i));
    }
    return true;
}

static void follow_edge(DriftPass *pass, uint32_t source, const Edge *edge)
{
    const Code *code = pass->loop.code;
    uint32_t head = pass->loop.head;
    if (edge->target != head &&
        (edge->target <= source || edge->target >= code->nodes[head].loop_end))
        return;
    Slots arguments = edge_arguments(code, edge);
    Slots parameters = node_parameters(code, &code->nodes[edge->target]);
    for (size_t i = 0; i < parameters.count; i++) {
        Slot parameter = parameters.items[i];
        if (is_word_integer(code->types[parameter]))
            join_offset(
                edge->target == head ? &pass->returns[i] : place_for(pass, parameter), parameter,
                i < arguments.count ? offset_of(pass, arguments.items[i]) : (Displacement){0});
    }
}

/* False if nothing can be said of the loop. */
static bool follow_node(DriftPass *pass, uint32_t index)
{
    const Code *code = pass->loop.code;
    const Node *node = &code->nodes[index];
    if (node->is_irreducible ||
        (node->loop_end && index != pass->loop.head && !enter_inner_loop(pass, index)))
        return false;
    for (const Step *step = code->steps + node->first_step; step < code->steps + node->end_step;
         step++) {
        if ((step->kind != STEP_SCALAR && step->kind != STEP_COPY) ||
            !is_word_integer(code->types[step->first_result]))
            continue;
        Displacement offset = result_offset(pass, step);
        if (offset.drift.is_known)
            *place_for(pass, step->first_result) = offset;
    }
    for (size_t k = 0; k < exit_edge_count(node->exit); k++)
        follow_edge(pass, index, &node->edges[k]);
    return true;
}

const Drift *loop_drifts(CoveredLoop loop)
{
    const Node *head = &loop.code->nodes[loop.head];
    Slots parameters = node_parameters(loop.code, head);
    Drift *drifts = SCRATCH(loop.context, Drift, parameters.count);
    DriftPass pass = {loop, .returns = SCRATCH(loop.context, Displacement, parameters.count)};
    /* A counter is advanced by its loop's exit, and not by a step. */
    for (uint32_t i = head->counter.index != 0; i < parameters.count; i++)
        *place_for(&pass, parameters.items[i]) =
            (Displacement){.parameter = i, .drift.is_known = true};
    for (uint32_t index = loop.head; index < head->loop_end; index++)
        if (!follow_node(&pass, index))
            return drifts;
    for (uint32_t i = 0; i < parameters.count; i++)
        if (pass.returns[i].parameter == i)
            drifts[i] = pass.returns[i].drift;
    return drifts;
}

static bool branches_on(const Code *code, const Node *node, Slot slot)
{
    const Step *test = node->exit == EXIT_BRANCH ? scalar_writer(code, node->condition) : NULL;
    return test && is_integer_predicate(test->meaning) &&
           (step_operands(code, test).items[0] == slot ||
            step_operands(code, test).items[1] == slot);
}

bool steers_loop(const Code *code, uint32_t head, uint32_t parameter)
{
    const Node *first = &code->nodes[head];
    Slot slot = node_parameters(code, first).items[parameter];
    if (first->counter.index || branches_on(code, first, slot))
        return !first->counter.index || first->counter.index == slot;
    for (const Node *node = first; node < code->nodes + first->loop_end; node++) {
        for (const Edge *edge = node->edges; edge < node->edges + exit_edge_count(node->exit);
             edge++)
            if (edge->target == head && !branches_on(code, node, slot) &&
                (parameter >= edge->argument_count ||
                 !branches_on(code, node, edge_arguments(code, edge).items[parameter])))
                return false;
    }
    return true;
}

/* How many times a loop goes back to its head, at most. */

#define ANY_NUMBER ((__int128)UINT64_MAX)

static __int128 repeats_by_counter(CoveredLoop loop, Counter counter)
{
    const Type *type = loop.code->types[counter.index];
    if (!is_word_integer(type))
        return ANY_NUMBER;
    Bounds lower = fact_limits(type->width, loop.facts[counter.lower]);
    Bounds upper = fact_limits(type->width, loop.facts[counter.upper]);
    Bounds step = fact_limits(type->width, loop.facts[counter.step]);
    if (counter.is_unsigned && (lower.min < 0 || upper.min < 0))
        return ANY_NUMBER;
    __int128 repeats = ((__int128)upper.max - 1 - lower.min) / larger(step.min, 1) - loop.skipped;
    return repeats < 0 ? 0 : repeats;
}

/* A parameter that always moves one way soon leaves its range, unless it can wrap back into it. */
static __int128 repeats_by_parameter(const Type *type, Fact fact, Drift drift)
{
    if (!drift.is_known || (drift.min <= 0 && drift.max >= 0))
        return ANY_NUMBER;
    Bounds limits = fact_limits(type->width, fact);
    __int128 span = (__int128)limits.max - limits.min;
    if (span + larger(drift.max, -drift.min) > word_mask(type->width))
        return ANY_NUMBER;
    return span / larger(drift.min, -drift.max);
}

Drift total_drift(CoveredLoop loop, const Drift *drifts, const Fact *at_head, uint32_t parameter)
{
    enum { MOST_TRIED = 8 };
    const Node *head = &loop.code->nodes[loop.head];
    Slots parameters = node_parameters(loop.code, head);
    Drift drift = drifts[parameter];
    if (!drift.is_known)
        return drift;
    __int128 repeats = head->counter.index ? repeats_by_counter(loop, head->counter) : ANY_NUMBER;
    for (uint32_t i = 0; i < parameters.count && i < MOST_TRIED; i++) {
        __int128 most =
            repeats_by_parameter(loop.code->types[parameters.items[i]], at_head[i], drifts[i]);
        repeats = most < repeats && steers_loop(loop.code, loop.head, i) ? most : repeats;
    }
    if (repeats == ANY_NUMBER && (drift.min != 0 || drift.max != 0))
        return (Drift){0};
    return drift_between(repeats * smaller(drift.min, 0), repeats * larger(drift.max, 0));
}
