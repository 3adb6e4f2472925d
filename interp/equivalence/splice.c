/* Puts the dump of one function back in its module. */
#include "interp/api/api.h"
#include "ops/eval/verifier.h"
#include "ops/ir/symbol_table.h"

/* In the table, or else in a table inside it. It does not index them, so they may still change. */
static Op *find_symbol(const Op *table, String name)
{
    EACH_OP (op, op_body(table, 0))
        if (string_equal(symbol_name(op), name))
            return op;
    EACH_OP (op, op_body(table, 0)) {
        Op *inner = op_has(op, SYMBOL_TABLE) && op_body(op, 0) ? find_symbol(op, name) : NULL;
        if (inner)
            return inner;
    }
    return NULL;
}

/* A pass on a function may add a global or a declaration that only its dump has. */
static void add_missing_symbols(Context *context, const Op *table, const Op *part)
{
    EACH_OP (op, op_body(part, 0))
        if (symbol_name(op).length > 0 && !find_symbol(table, symbol_name(op)))
            op_insert(op_body(table, 0), NULL, op_clone(context, op));
}

static void splice(pleat_module *whole, pleat_module *part, const char *name)
{
    Context *context = whole->owner->context;
    Module *module = whole->module;
    Op *old = find_symbol(module->top, string_of(name));
    const Op *new = find_symbol(part->module->top, string_of(name));
    if (!old || !new)
        fail(context, STATUS_USAGE, new ? new->position : NOWHERE,
             "there is no @%s to replace; give the whole module first", name);
    const Op *table = op_parent(old);
    op_insert(old->block, old, op_clone(context, new));
    op_remove(old);
    add_missing_symbols(context, table, op_parent(new));
    verify_module(module);
}
DEFINE_JOB_3(splice, pleat_module *, pleat_module *, const char *)

pleat_status pleat_with_symbol(pleat_module *whole, pleat_module *part, const char *name,
                               pleat_module **result)
{
    *result = NULL;
    pleat_module *copies[] = {whole, part};
    pleat_status status = gather_modules(copies, COUNT_OF(copies));
    if (status != PLEAT_OK)
        return status;
    status = api_attempt(copies[0]->owner, JOB(splice, copies[0], copies[1], name));
    if (status == PLEAT_OK)
        *result = copies[0];
    else
        owner_release(copies[0]->owner);
    return status;
}
