#include "ops/ir/foreign.h"

#include "ops/ir/symbol_table.h"

typedef struct Isolation {
    Context *context;
    /* By the address of an OpInfo, its isolated twin. */
    Table twins;
} Isolation;

static bool defines_values(const Block *block)
{
    EACH_OP (op, block)
        if (op->result_count > 0)
            return true;
    return block->arguments.count > 0;
}

/* Nothing says what such an op would do with the values that a known terminator hands it. */
static bool is_handed_values(const Region *region)
{
    EACH_BLOCK (block, region) {
        const Op *last = block->last;
        if (last && op_has(last, TERMINATOR) && last->extras->successor_count == 0)
            return true;
    }
    return false;
}

static bool can_be_isolated(const Op *op)
{
    return op_has(op, FOREIGN) && !op->extras->expansion && op_region_count(op) == 1 &&
           op_body(op, 0) && symbol_name(op).bytes && !is_handed_values(op_region(op, 0));
}

static const OpInfo *isolated_twin(Isolation *isolation, const OpInfo *info)
{
    OpInfo *twin = table_find(&isolation->twins, KEY_AT(&info));
    if (twin)
        return twin;
    Context *context = isolation->context;
    twin = COPY_ARRAY(&context->arena, info, 1);
    twin->def.traits |= ISOLATED;
    const OpInfo **key = COPY_ARRAY(&context->scratch, &info, 1);
    table_insert(&context->scratch, &isolation->twins, KEY_AT(key))->value = twin;
    return twin;
}

static void isolate_members(Isolation *isolation, const Op *holder)
{
    const Block *body = op_region_count(holder) == 1 ? op_body(holder, 0) : NULL;
    if (!body || body->next || defines_values(body))
        return;
    EACH_OP (op, body) {
        if (can_be_isolated(op))
            op->info = isolated_twin(isolation, op->info);
        if (op_has(op, SYMBOL_TABLE | FOREIGN))
            isolate_members(isolation, op);
    }
}

void isolate_foreign_symbols(Module *module)
{
    Temporaries mark = temporaries_mark(module->context);
    isolate_members(&(Isolation){module->context}, module->top);
    temporaries_drop(module->context, mark);
}
