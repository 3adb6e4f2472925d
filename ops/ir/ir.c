#include "ops/ir/ir.h"

#include "ops/def/op_def.h"

Values op_results(Context *context, const Op *op)
{
    Value **results = SCRATCH_ROOM(context, Value *, op->result_count);
    for (size_t i = 0; i < op->result_count; i++)
        results[i] = op_result(op, i);
    return (Values){results, op->result_count};
}

Types types_of(Context *context, Values values)
{
    const Type **types = SCRATCH_ROOM(context, const Type *, values.count);
    for (size_t i = 0; i < values.count; i++)
        types[i] = values.items[i]->type;
    return (Types){types, values.count};
}

Types op_result_types(Context *context, const Op *op)
{
    return types_of(context, op_results(context, op));
}

String value_name(const Context *context, const Value *value)
{
    if (value->name == NOWHERE)
        return (String){0};
    const char *start = source_bytes_at(context, value->name);
    return string_between(start, skip_suffix_name(start + 1));
}

OpExtras *op_own_extras(Context *context, Op *op)
{
    if (op->extras == &no_extras)
        op->extras = NEW(&context->arena, OpExtras);
    return (OpExtras *)op->extras;
}

const OpExtras no_extras = {0};

bool takes_buffer(const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op->operands[i]->type->kind == TYPE_MEMREF)
            return true;
    return false;
}

void op_remove(Op *op)
{
    Block *block = op->block;
    *(op->previous ? &op->previous->next : &block->first) = op->next;
    *(op->next ? &op->next->previous : &block->last) = op->previous;
    op->block = NULL;
}

bool op_is_within(const Op *op, const Op *ancestor)
{
    while (op && op != ancestor)
        op = op_parent(op);
    return op != NULL;
}

Region *region_new(Context *context)
{
    return NEW(&context->arena, Region);
}

Block *block_new(Context *context, Position position)
{
    return block_start(NEW(&context->arena, Block), position);
}

Block *block_start(Block *room, Position position)
{
    *room = (Block){.position = position, .is_numbered = true};
    return room;
}

void region_append(Region *region, Block *block)
{
    block->region = region;
    block->next = NULL;
    *(region->last ? &region->last->next : &region->first) = block;
    region->last = block;
    region->order = NULL;
}

Value *block_add_argument(Context *context, Block *block, const Type *type)
{
    Argument *argument = arena_allocate(&context->arena, sizeof(Argument));
    *argument =
        (Argument){{.type = type, .number = block->arguments.count, .is_argument = true}, block};
    LIST_PUSH(&context->arena, &block->arguments, &argument->value);
    return &argument->value;
}

void op_walk(Op *op, void (*visit)(Op *op, void *data), void *data)
{
    visit(op, data);
    for (size_t i = 0; i < op_region_count(op); i++)
        EACH_BLOCK (block, op_region(op, i))
            EACH_OP (inner, block)
                op_walk(inner, visit, data);
}

void op_walk_expanded(Op *op, void (*visit)(Op *op, void *data), void *data)
{
    visit(op, data);
    for (size_t i = 0; i < expanded_region_count(op); i++)
        EACH_BLOCK (block, expanded_region(op, i))
            EACH_OP (inner, block)
                op_walk_expanded(inner, visit, data);
}

Op *expanded_op(const Op *op)
{
    /* Most modules have no expansion, and then need no walk out of a deep nest. */
    if (op->info->context->definition_files.count == 0)
        return NULL;
    for (Op *outer; (outer = op_parent(op)); op = outer)
        if (outer->extras->expansion == op->block->region)
            return outer;
    return NULL;
}

size_t expansion_depth(const Op *op)
{
    size_t depth = 0;
    while ((op = expanded_op(op)))
        depth++;
    return depth;
}

const Op *visible_op(const Op *op)
{
    for (const Op *outer; (outer = expanded_op(op));)
        op = outer;
    return op;
}
