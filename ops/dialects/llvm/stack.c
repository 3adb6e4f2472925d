/* `alloca`, and the ops that end its life. */
#include "ops/dialects/llvm/llvm.h"
#include "ops/emit/steps.h"
#include "ops/emit/virtual.h"
#include "ops/lower/allocas.h"

static const Schema alloca_schema = {
    .operands = "count: integer",
    .results = "result: address",
    .attributes = "elem_type: type, alignment?: i64, inalloca?: unit",
    .format = "{inalloca $inalloca} $count x $elem_type attrs : functional-type",
};

/* An alloca starts each lifetime as undef, and is poison between them. */
static void start_over(const Eval *eval, const Array *buffer, bool is_dormant)
{
    Storage *storage = buffer->storage;
    storage->is_dormant = storage->is_read_only = false;
    fill_memory(eval, fact_word(storage->allocated_at),
                is_dormant ? POISON : undef_of(buffer->element), (int64_t)storage->size);
    storage->is_dormant = storage->is_read_only = is_dormant;
}

static bool may_run_again_in_scope(const Op *op)
{
    return op->block != op->block->region->first || !op_has(op_parent(op), FUNCTION);
}

static bool is_private(const Eval *eval)
{
    Fact *verdict = host_state(eval->host, eval->op);
    if (verdict->kind != FACT_WORD)
        *verdict = fact_word(address_stays_private(eval->context, eval->op));
    return verdict->word;
}

/* Lowering leaves allocas in loops, where each trip would add to the stack. If nothing can tell,
 * a trip takes over the memory of the one before. */
static Array *reusable_alloca(const Eval *eval, int64_t size)
{
    Array *earlier = may_run_again_in_scope(eval->op) ? earlier_alloca(eval) : NULL;
    return earlier && (int64_t)earlier->storage->size == size && is_private(eval) ? earlier : NULL;
}

static uint64_t allocate_on_stack(const Eval *eval, uint64_t size)
{
    Array *earlier = reusable_alloca(eval, (int64_t)size);
    uint64_t address = earlier ? earlier->storage->allocated_at : 0;
    if (earlier)
        start_over(eval, earlier, false);
    else
        keep_alloca(eval, allocate_undef(eval, (int64_t)size, &address));
    return address;
}

static int64_t alloca_size(const Eval *eval, int64_t count)
{
    return size_multiply(eval_size(eval, op_attributes(eval->op)[0]->type), count);
}

static void eval_alloca(Eval *eval)
{
    int64_t size = alloca_size(eval, eval_byte_count(eval, 0));
    eval->results[0] = fact_word(allocate_on_stack(eval, (uint64_t)size));
}

static void emit_alloca(Emitter *emitter)
{
    const CScalar *count = emitter->operands[0].scalar;
    DECLINE_UNLESS(emitter, count && c_is_constant(count));
    int64_t size = alloca_size(&emitter->eval, (int64_t)count->known.word);
    DECLINE_UNLESS(emitter, size >= 0);
    CScalar *address = virtual_alloca(emitter, size);
    if (!address)
        address = emit_part(emitter, allocate_on_stack, c_number(emitter, size),
                            emitter->result_types[0]);
    emitter->results[0] = c_word(address);
}

static const Schema save_schema = {.results = "result: address", .format = "attrs : type($result)"};
static const Schema one_pointer_schema = {.operands = "pointer: address",
                                          .format = "$pointer attrs : type($pointer)"};

static void eval_save(Eval *eval)
{
    eval->results[0] = fact_word(count_alloca_entries(eval));
}

static void eval_restore(Eval *eval)
{
    unwind_allocas(eval, (uint64_t)eval_integer_at(eval, 0));
}

static void emit_save(Emitter *emitter)
{
    const Op *save = emitter->eval.op;
    const Op *restore = save->next;
    while (restore && !op_is(restore, "llvm.intr.stackrestore"))
        restore = restore->next;
    DECLINE_UNLESS(emitter, restore && restore->operands[0] == save->results);
    emitter->results[0] = c_word(open_virtual_scope(emitter));
}

static void emit_restore(Emitter *emitter)
{
    close_virtual_scope(emitter, emitter->operands[0].scalar);
}

/* On other memory the markers do nothing. */
static void set_dormant(const Eval *eval, bool is_dormant)
{
    Fact address = eval->operands[0];
    const Array *buffer = address.kind == FACT_WORD ? buffer_at(eval, address.word) : NULL;
    if (buffer && !buffer->storage->is_freed && address_offset(address.word) == 0 &&
        op_has(allocation_at(eval->host, address.word)->maker, ON_STACK))
        start_over(eval, buffer, is_dormant);
}

bool is_lifetime_marker(const Op *op)
{
    return op_is(op, "llvm.intr.lifetime.start") || op_is(op, "llvm.intr.lifetime.end");
}

static void eval_lifetime_start(Eval *eval)
{
    set_dormant(eval, false);
}

static void eval_lifetime_end(Eval *eval)
{
    set_dormant(eval, true);
}

// clang-format off
const OpDef llvm_stack_rows[] = {
    {"llvm.alloca",              &alloca_schema,      ALLOCATES | ON_STACK | RUN_ONLY, .eval = eval_alloca, .emit = emit_alloca},
    {"llvm.intr.stacksave",      &save_schema,        .eval = eval_save, .emit = emit_save},
    {"llvm.intr.stackrestore",   &one_pointer_schema, .eval = eval_restore, .emit = emit_restore},
    {"llvm.intr.lifetime.start", &one_pointer_schema, .eval = eval_lifetime_start},
    {"llvm.intr.lifetime.end",   &one_pointer_schema, .eval = eval_lifetime_end},
    {0},
};
// clang-format on
