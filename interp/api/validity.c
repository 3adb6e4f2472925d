/* Which handles a fold has left valid. The memory of an op that was removed is still there, so its
 * handle can be looked up; and no new part can have its address. */
#include "interp/api/api.h"

static void note_part(pleat_context *owner, const void *part)
{
    const void **key = COPY_ARRAY(&owner->parts_arena, &part, 1);
    table_insert(&owner->parts_arena, &owner->parts, KEY_AT(key))->value = key;
}

static void note_parts_of(Op *op, void *owner)
{
    note_part(owner, op);
    for (size_t i = 0; i < op_region_count(op); i++)
        EACH_BLOCK (block, op_region(op, i))
            note_part(owner, block);
}

void forget_parts(pleat_context *owner)
{
    arena_free(&owner->parts_arena);
    owner->parts = (Table){0};
    owner->knows_parts = false;
}

static void list_parts(pleat_context *owner, Op *top)
{
    forget_parts(owner);
    op_walk(top, note_parts_of, owner);
    owner->knows_parts = true;
}
DEFINE_JOB_2(list_parts, pleat_context *, Op *)

static void refuse_handle(void *context)
{
    fail(context, STATUS_USAGE, NOWHERE,
         "this handle is to something that the module does not have");
}

static bool refuse_unless(const pleat_module *module, bool holds)
{
    if (!holds)
        api_attempt(module->owner, refuse_handle, module->owner->context);
    return holds;
}

static bool has_part(const pleat_module *module, const OpInfo *info, const void *part)
{
    pleat_context *owner = module->owner;
    if (!refuse_unless(module, info && info->context == owner->context))
        return false;
    if (module->fold_count == 0)
        return true;
    if (!owner->knows_parts && api_attempt(owner, JOB(list_parts, owner, module->module->top)))
        return false;
    return refuse_unless(module, table_find(&owner->parts, KEY_AT(&part)));
}

bool pleat_module_has_op(pleat_module *module, const pleat_op *op)
{
    return has_part(module, op ? op_of(op)->info : NULL, op);
}

bool pleat_module_has_block(pleat_module *module, const pleat_block *block)
{
    return has_part(module, block ? block_of(block)->region->op->info : NULL, block);
}

bool pleat_module_has_value(pleat_module *module, const pleat_value *value)
{
    if (!value || !value_of(value)->is_argument)
        return pleat_module_has_op(module, value ? pleat_value_op(value) : NULL);
    const pleat_block *block = pleat_value_block(value);
    return pleat_module_has_block(module, block) &&
           refuse_unless(module, pleat_block_argument(block, value_of(value)->number) == value);
}
