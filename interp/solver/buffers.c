/* Reads through buffers that do not escape.
 *
 * A small allocation is a real buffer while solving, and kernels load and store as they would in a
 * run. That is right only while every store is seen, and is sure to happen. So a buffer escapes,
 * for good, when an op that cannot be evaluated uses it, when it is joined with another value, or
 * when it is written by an op that is not sure to run. */
#include "interp/solver/activation.h"

static void note_change(Solver *solver, const Storage *storage)
{
    if (storage->allocated_at < solver->oldest_change)
        solver->oldest_change = storage->allocated_at;
}

static bool is_tracked(Fact fact)
{
    return is_buffer(fact) && !fact.array->storage->has_escaped &&
           !fact.array->storage->is_read_only;
}

static bool has_tracked(const Activation *activation, Slots slots)
{
    for (size_t i = 0; i < slots.count; i++)
        if (is_tracked(activation->facts[slots.items[i]]))
            return true;
    return false;
}

/* Whether the buffers that a step is given stay known when its kernel cannot run. */
static bool only_looks(const Code *code, const Step *step)
{
    const OpDef *def = step->def;
    for (uint32_t i = 0; i < step->result_count; i++) {
        TypeKind kind = code->types[step->first_result + i]->kind;
        if (kind == TYPE_MEMREF || kind == TYPE_OPAQUE)
            return false;
    }
    return def->traits & (PURE | READS | ALLOCATES) && !(def->traits & RUN_ONLY) && def->eval &&
           op_region_count(step->op) == 0;
}

/* Whether the step only reads numbers, and its summary has nothing left to learn of them. */
static bool reads_in_vain(const Activation *activation, const Step *step)
{
    if (step->kind == STEP_NOTE)
        return true;
    if (step->kind != STEP_EVALUATE || !(step->def->traits & READS) || step->result_count != 1 ||
        !only_looks(activation->code, step))
        return false;
    return !activation->summary ||
           activation->summary->facts[step->first_result].kind == FACT_UNKNOWN;
}

static bool node_uses_tracked(const Activation *activation, const Node *node, BufferUse use)
{
    const Code *code = activation->code;
    for (const Step *step = code->steps + node->first_step; step < code->steps + node->end_step;
         step++)
        if (has_tracked(activation, step_operands(code, step)) &&
            (use == ANY_USE || !reads_in_vain(activation, step)))
            return true;
    return has_tracked(activation, edge_arguments(code, &node->edges[0])) ||
           has_tracked(activation, edge_arguments(code, &node->edges[1]));
}

/* A buffer that is still tracked has not escaped, so only an op that names it can reach it. */
bool loop_uses_buffers(const Activation *activation, const OpenLoop *loop, BufferUse use)
{
    const Node *head = head_of(activation, loop);
    if (activation->solver->tracked_buffers == 0)
        return false;
    for (uint32_t i = 0; i < head->parameter_count; i++)
        if (is_tracked(incoming_of(activation, head)[i]))
            return true;
    for (const Node *node = head; node < activation->code->nodes + loop->end; node++)
        if (node_uses_tracked(activation, node, use))
            return true;
    return false;
}

void escape_buffer(Solver *solver, Fact fact)
{
    if (!is_tracked(fact))
        return;
    fact.array->storage->has_escaped = true;
    solver->tracked_buffers--;
    note_change(solver, fact.array->storage);
}

void escape_buffers(Solver *solver, const Fact *facts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        escape_buffer(solver, facts[i]);
}

Fact merge_unequal(Solver *solver, Merger *merger, const Type *type, Fact a, Fact b)
{
    Fact joined = merger(solver->context, type, a, b);
    assert(may_cover(solver->context, joined, a) && may_cover(solver->context, joined, b));
    if (!is_buffer(joined)) {
        escape_buffer(solver, a);
        escape_buffer(solver, b);
    }
    return joined;
}

Fact without_contents(Context *context, Fact fact)
{
    return is_buffer(fact) ? fact_with_extents(context, array_extents(fact.array)) : fact;
}

static bool is_sure_to_write(const Activation *activation, const Storage *storage)
{
    return storage->allocated_at >= activation->node_entered_at ||
           (is_certain(activation) && storage->allocated_at >= activation->certain_since);
}

bool may_touch_buffers(const Activation *activation, const Step *step, const Fact *operands)
{
    if (step->def->traits & PURE)
        return true;
    for (uint32_t i = 0; i < step->operand_count; i++) {
        if (!is_buffer(operands[i]) || operands[i].array->storage->is_read_only)
            continue;
        const Storage *storage = operands[i].array->storage;
        if (storage->has_escaped || step->is_detached || activation->solver->join_fuel <= 0 ||
            (step->def->traits & WRITES && !is_sure_to_write(activation, storage)))
            return false;
    }
    return true;
}

static bool holds_poison(Fact fact)
{
    return fact.kind == FACT_POISON ||
           (fact.kind == FACT_ARRAY && !is_buffer(fact) && array_has_poison(fact.array));
}

void after_kernel(Activation *activation, const Step *step, const Fact *operands, Fact *results)
{
    Solver *solver = activation->solver;
    bool has_read = false;
    for (uint32_t i = 0; i < step->operand_count; i++) {
        has_read |= is_buffer(operands[i]);
        if (is_buffer(operands[i]) && step->def->traits & WRITES)
            note_change(solver, operands[i].array->storage);
    }
    for (uint32_t i = 0; i < step->result_count; i++) {
        Storage *storage = is_buffer(results[i]) ? results[i].array->storage : NULL;
        if (storage && storage->allocated_at == 0 && !storage->is_read_only) {
            storage->allocated_at = solver->clock;
            solver->tracked_buffers++;
        }
        /* A load of what was never written stays, so that `run` can point at it. */
        if (has_read && holds_poison(results[i]))
            results[i] = UNKNOWN;
    }
}

void after_no_kernel(Activation *activation, const Step *step, const Fact *operands)
{
    if (!only_looks(activation->code, step))
        escape_buffers(activation->solver, operands, step->operand_count);
}
