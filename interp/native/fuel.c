/* A run on fuel spends one step on each instruction of the interpreter. Compiled code spends just
 * as much, so that where a run stops does not depend on what was compiled. It pays for a run of
 * instructions at its end, and leaves beforehand unless there is fuel for all of them. */
#include "interp/native/translator.h"

static const Routine *routine_of(const Translator *translator)
{
    return translator->function->routine;
}

uint32_t present_instruction(const Translator *translator)
{
    return routine_of(translator)->instruction_at[step_time(translator->step, translator->node)];
}

static bool has_aggregate(const Code *code, Slots slots)
{
    for (size_t i = 0; i < slots.count; i++)
        if (type_is_aggregate(code->types[slots.items[i]]))
            return true;
    return false;
}

static bool touches_aggregate(const Code *code, const Node *node)
{
    bool touches = has_aggregate(code, node_parameters(code, node));
    for (size_t i = 0; i < exit_edge_count(node->exit); i++)
        touches |= has_aggregate(code, edge_arguments(code, &node->edges[i]));
    for (const Step *step = code->steps + node->first_step; step < code->steps + node->end_step;
         step++) {
        touches |= has_aggregate(code, step_operands(code, step));
        for (uint32_t i = 0; i < step->result_count; i++)
            touches |= type_is_aggregate(code->types[step->first_result + i]);
    }
    return touches;
}

/* A kernel may spend less on a splat, and the C does not keep those. */
bool can_be_metered(const Code *code, uint32_t first, uint32_t end)
{
    for (uint32_t n = first; n < end; n++)
        if (touches_aggregate(code, &code->nodes[n]))
            return false;
    return true;
}

void require_fuel(Translator *translator, uint32_t paid_until)
{
    Emitter *emitter = &translator->emitter;
    const Routine *routine = routine_of(translator);
    uint32_t next = translator->node + 1;
    uint32_t end =
        next < routine->code->node_count ? routine->entries[next] : routine->instructions.count;
    translator->paid_until = paid_until;
    emitter->has_effect = false;
    if (emitter->host.is_metered)
        emit_line(emitter, "if (UNLIKELY(*run->fuel < %u)) %s", end - translator->paid_until,
                  c_leave(emitter));
}

void pay_fuel(Translator *translator, uint32_t count)
{
    if (translator->emitter.host.is_metered)
        emit_effect(&translator->emitter, "*run->fuel -= %u;", count);
}

uint32_t unpaid_before(const Translator *translator)
{
    return present_instruction(translator) - translator->paid_until;
}

static const Instruction *instruction_after(const Instruction *at, bool takes_first_edge)
{
    if (at->kind == DO_BRANCH)
        return at + (takes_first_edge ? at->target : at->otherwise);
    bool jumps = at->kind == DO_JUMP || (at->kind == DO_NEXT && takes_first_edge);
    return at + (jumps ? at->target : 1);
}

/* It follows the instructions that take the edge. */
uint32_t unpaid_along(const Translator *translator, const Edge *edge)
{
    if (!translator->emitter.host.is_metered)
        return 0;
    const Routine *routine = routine_of(translator);
    const Node *node = &routine->code->nodes[translator->node];
    const Instruction *at = routine->instructions.items + present_instruction(translator);
    const Instruction *target = routine->instructions.items + routine->entries[edge->target];
    bool is_first = edge == node->edges;
    uint32_t count = unpaid_before(translator);
    bool falls_through = node->exit == EXIT_JUMP && edge->target > translator->node;
    if (falls_through && at == target)
        return count;
    do {
        at = instruction_after(at, is_first);
        count++;
    } while (at != target);
    return count;
}
