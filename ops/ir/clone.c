/* Copies of ops. A use may come before its definition, so operands are put right in a second walk.
 * Until then, the `label` of a value and the `index` of a block say where its copy is listed. */
#include "ops/ir/fields.h"

typedef struct Copies {
    Context *context;
    ValueList values;
    LIST(Block *) blocks;
} Copies;

static void note_copy(Copies *copies, const Value *value, Value *copy)
{
    ((Value *)value)->label = copies->values.count;
    LIST_PUSH(&copies->context->scratch, &copies->values, copy);
}

static Op *copy_op(Copies *copies, const Op *op);

static Block *copy_block(Copies *copies, Block *block)
{
    Context *context = copies->context;
    Block *copy = block_new(context, block->position);
    copy->is_implied = block->is_implied;
    copy->has_implied_argument = block->has_implied_argument;
    block->index = copies->blocks.count;
    LIST_PUSH(&context->scratch, &copies->blocks, copy);
    for (uint32_t i = 0; i < block->arguments.count; i++) {
        const Value *argument = block->arguments.items[i];
        Value *added = block_add_argument(context, copy, argument->type);
        *(Argument *)added = *(const Argument *)argument;
        ((Argument *)added)->block = copy;
        note_copy(copies, argument, added);
    }
    EACH_OP (op, block)
        op_insert(copy, NULL, copy_op(copies, op));
    return copy;
}

static Region *copy_region(Copies *copies, const Region *region, Op *owner)
{
    Region *copy = region_new(copies->context);
    copy->op = owner;
    EACH_BLOCK (block, region)
        region_append(copy, copy_block(copies, block));
    return copy;
}

static const OpExtras *copy_extras(Copies *copies, const Op *op, Op *owner)
{
    Arena *arena = &copies->context->arena;
    OpExtras *extras = arena_copy(arena, op->extras, sizeof(OpExtras));
    extras->symbols = NULL;
    extras->function = NULL;
    extras->holds_functions = false;
    extras->successors = COPY_ARRAY(arena, extras->successors, extras->successor_count);
    if (extras->group_ends)
        extras->group_ends =
            COPY_ARRAY(arena, extras->group_ends, op->info->signature->operands.count);
    extras->regions = NEW_ARRAY(arena, Region *, extras->region_count);
    for (uint32_t i = 0; i < extras->region_count; i++)
        extras->regions[i] = copy_region(copies, op_region(op, i), owner);
    if (extras->expansion)
        extras->expansion = copy_region(copies, extras->expansion, owner);
    return extras;
}

Op *op_copy_head(Arena *arena, const Op *op)
{
    const Attr **end = op_attributes(op) + op->info->signature->attributes.count;
    return arena_copy(arena, op, (size_t)((const char *)end - (const char *)op));
}

static Op *copy_op(Copies *copies, const Op *op)
{
    Arena *arena = &copies->context->arena;
    Op *copy = op_copy_head(arena, op);
    copy->block = NULL;
    copy->operands = COPY_ARRAY(arena, op->operands, op->operand_count);
    for (size_t i = 0; i < op->result_count; i++)
        note_copy(copies, &op->results[i], &copy->results[i]);
    if (op->extras != &no_extras)
        copy->extras = copy_extras(copies, op, copy);
    return copy;
}

static void use_copies(Op *op, void *data)
{
    const Copies *copies = data;
    for (size_t i = 0; i < op->operand_count; i++)
        op->operands[i] = copies->values.items[op->operands[i]->label];
    for (size_t i = 0; i < op->extras->successor_count; i++)
        op->extras->successors[i] = copies->blocks.items[op->extras->successors[i]->index];
}

Op *op_clone(Context *context, const Op *op)
{
    Temporaries mark = temporaries_mark(context);
    Copies copies = {context};
    Op *copy = copy_op(&copies, op);
    op_walk_expanded(copy, use_copies, &copies);
    temporaries_drop(context, mark);
    return copy;
}

Region *region_clone(Context *context, const Region *region, Op *owner)
{
    Temporaries mark = temporaries_mark(context);
    Copies copies = {context};
    Region *copy = copy_region(&copies, region, owner);
    EACH_BLOCK (block, copy)
        EACH_OP (op, block)
            op_walk_expanded(op, use_copies, &copies);
    temporaries_drop(context, mark);
    return copy;
}
