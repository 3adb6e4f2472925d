/* Whether the address of an alloca can outlast the next run of its op.
 *
 * It cannot if it is only moved, packed and accessed. A value that was computed from it without
 * passing through a block argument or memory is computed again before it is next used. */
#include "ops/dialects/llvm/llvm.h"

typedef struct EscapeSearch {
    Arena *arena;
    /* The values that may hold the address. */
    Table holders;
    bool escapes;
} EscapeSearch;

static void add_holder(EscapeSearch *search, Value *value)
{
    Value **key = COPY_ARRAY(search->arena, &value, 1);
    if (type_is_address(value->type) || !is_llvm_scalar(value->type))
        table_insert(search->arena, &search->holders, KEY_AT(key))->value = value;
}

static bool passes_address_on(const Op *op)
{
    return op_is(op, "llvm.getelementptr") || op_is(op, "llvm.insertvalue") ||
           op_is(op, "llvm.extractvalue");
}

static bool only_accesses(const Op *op, size_t operand)
{
    return is_lifetime_marker(op) ||
           (op_has(op, ACCESSES_ADDRESS) && operand + 1 == op->operand_count);
}

/* Such a restore might end the life of one run's memory, and not that of the run before. */
static bool restores_from_afar(const Op *op)
{
    const Op *save = op->operand_count > 0 ? value_definition(op->operands[0]) : NULL;
    return op_is(op, "llvm.intr.stackrestore") &&
           !(save && save->block == op->block && op_is(save, "llvm.intr.stacksave"));
}

static void follow_uses(Op *op, void *data)
{
    EscapeSearch *search = data;
    search->escapes |= restores_from_afar(op);
    for (size_t i = 0; i < op->operand_count; i++) {
        if (!table_find(&search->holders, KEY_AT(&op->operands[i])))
            continue;
        if (passes_address_on(op))
            add_holder(search, op->results);
        else
            search->escapes |= !only_accesses(op, i);
    }
}

/* A block may come before one that dominates it, so one walk may not be enough. */
bool address_stays_private(Context *context, const Op *alloca)
{
    EscapeSearch search = {&context->scratch};
    Op *function = op_parent(alloca);
    while (!op_has(function, ISOLATED) && function->block)
        function = op_parent(function);
    add_holder(&search, op_result(alloca, 0));
    for (uint32_t count = 0; count < search.holders.count && !search.escapes;) {
        count = search.holders.count;
        op_walk(function, follow_uses, &search);
    }
    return !search.escapes;
}
