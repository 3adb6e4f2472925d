/* Ends the life of each alloca with its scope.
 *
 * That can be seen only if the buffer gets out: as a result of the scope, or inside another buffer.
 * So only such scopes have steps for it. In a run, they keep their allocas on a stack in the host's
 * state, where the debugger's checkpoints find it. An entry that is no buffer starts a scope. */
#include "ops/lower/allocas.h"
#include "ops/eval/addresses.h"
#include "ops/lower/decoder.h"

/* Entry 0 is the height. No op or array has so low an address, so the keys are free. */
static Fact *stack_entry(const Eval *eval, uint64_t number)
{
    return host_state(eval->host, (Fact){.word = number}.object);
}

static void push(const Eval *eval, Fact fact)
{
    Fact *height = stack_entry(eval, 0);
    *height = fact_word(height->word + 1);
    fact_assign(eval->context, stack_entry(eval, height->word), fact);
}

static void eval_open(Eval *eval)
{
    push(eval, UNREACHED);
}

static void eval_keep(Eval *eval)
{
    push(eval, eval->operands[0]);
}

void keep_alloca(const Eval *eval, Array *buffer)
{
    push(eval, fact_array(buffer));
}

/* A search of them all would take quadratic time. */
Array *earlier_alloca(const Eval *eval)
{
    enum { MOST_SEARCHED = 64 };
    uint64_t height = count_alloca_entries(eval);
    for (uint64_t depth = 0; depth < height && depth < MOST_SEARCHED; depth++) {
        const Fact *entry = stack_entry(eval, height - depth);
        if (entry->kind != FACT_ARRAY)
            return NULL;
        const Allocation *made = allocation_at(eval->host, entry->array->storage->allocated_at);
        if (made && made->maker == eval->op)
            return entry->array;
    }
    return NULL;
}

void unwind_allocas(const Eval *eval, uint64_t height)
{
    for (Fact *count = stack_entry(eval, 0); count->word > height; count->word--) {
        Fact *top = stack_entry(eval, count->word);
        if (top->kind != FACT_ARRAY)
            return;
        storage_free(eval->context, top->array->storage);
        fact_assign(eval->context, top, UNREACHED);
    }
}

static void eval_close(Eval *eval)
{
    unwind_allocas(eval, 0);
    Fact *height = stack_entry(eval, 0);
    height->word -= height->word > 0;
}

static void find_alloca(Op *op, void *is_found)
{
    *(bool *)is_found |= op_has(op, ON_STACK);
}

static bool may_let_alloca_out(const Flow *flow, const Op *op)
{
    bool has_way_out = flow->context->parent->may_store_buffers;
    Types returned = op_has(op, FUNCTION) ? function_type_of(op)->results : (Types){0};
    for (size_t i = 0; i < returned.count; i++)
        has_way_out |= returned.items[i]->kind == TYPE_MEMREF;
    for (size_t i = 0; i < op->result_count; i++)
        has_way_out |= op->results[i].type->kind == TYPE_MEMREF;
    bool has_alloca = false;
    if (has_way_out)
        op_walk_expanded((Op *)op, find_alloca, &has_alloca);
    return has_alloca;
}

bool flow_open_scope(Flow *flow, const Op *op)
{
    static const OpDef open_step = {"open", .traits = PURE, .eval = eval_open};
    bool outer = flow->keeps_allocas;
    flow->keeps_allocas = may_let_alloca_out(flow, op);
    if (flow->keeps_allocas && flow->purpose == FOR_RUNNING)
        flow_step(flow, op, &open_step, NO_SLOTS, NULL);
    return outer;
}

void flow_keep_if_alloca(Flow *flow, const Op *op)
{
    static const OpDef keep_step = {"keep", .traits = PURE, .eval = eval_keep};
    if (flow->purpose == FOR_RUNNING && op_has(op, ON_STACK) && op_type(op)->kind == TYPE_MEMREF)
        flow_step(flow, op, &keep_step, flow_results(flow, op), NULL);
}

/* The solver forgets what is in a buffer that it gives to a step without a kernel. */
void flow_close_scope(Flow *flow, bool outer, Slots results)
{
    static const OpDef close_step = {"close", .traits = PURE, .eval = eval_close};
    static const OpDef escape_step = {"escape", .traits = PURE};
    if (flow->keeps_allocas && flow->purpose == FOR_RUNNING)
        flow_step(flow, flow->op, &close_step, NO_SLOTS, NULL);
    else if (flow->keeps_allocas)
        flow_step(flow, flow->op, &escape_step, results, NULL);
    flow->keeps_allocas = outer;
}

Slots flow_scope_body(Flow *flow, const Block *block)
{
    bool outer = flow_open_scope(flow, block->region->op);
    Slots results = flow_body(flow, block);
    flow_close_scope(flow, outer, results);
    return results;
}

uint64_t count_alloca_entries(const Eval *eval)
{
    return stack_entry(eval, 0)->word;
}

Fact set_allocas_aside(const Eval *eval, uint64_t count)
{
    size_t taken = count_alloca_entries(eval) - count;
    Fact *entries = SCRATCH(eval->context, Fact, taken);
    for (size_t i = 0; i < taken; i++) {
        Fact *entry = stack_entry(eval, count + i + 1);
        entries[i] = fact_temporary(eval->context, *entry);
        *entry = UNREACHED;
    }
    *stack_entry(eval, 0) = fact_word(count);
    return fact_tuple(eval->context, taken, entries);
}

void bring_allocas_back(const Eval *eval, Fact entries)
{
    for (uint32_t i = 0; i < entries.partial->element_count; i++)
        push(eval, entries.partial->facts[i]);
}
