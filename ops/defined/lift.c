/* Copies of an instance with other types: on vectors or tensors, or with other extents. */
#include "ops/defined/binder.h"

typedef struct Replacement {
    const Value *old;
    Value *new;
} Replacement;

static void replace_uses(Op *op, void *data)
{
    const Replacement *replacement = data;
    for (size_t i = 0; i < op->operand_count; i++)
        if (op->operands[i] == replacement->old && op != result_op(replacement->new))
            op->operands[i] = replacement->new;
}

static Value *insert_before(Binder *binder, Op *before, const OpInfo *info, Values operands,
                            const Type *type)
{
    OpState *state = op_state_of(binder->reader.module, info, before->position);
    set_all_operands(state, operands, NULL);
    set_all_results(state, (Types){&type, 1});
    Op *op = create_op(state);
    op_insert(before->block, before, op);
    return op_result(op, 0);
}

static const OpInfo *row_named(Binder *binder, const char *name)
{
    return op_info(binder->reader.module, string_of(name));
}

/* Casts. */

static Value *cast_before(Binder *binder, Op *before, Value *value, const Type *type)
{
    const char *name = type->kind == TYPE_TENSOR ? "tensor.cast" : "memref.cast";
    return insert_before(binder, before, row_named(binder, name), (Values){&value, 1}, type);
}

const Instance *cast_instance(Binder *binder, const Instance *instance, Types operands,
                              Types results)
{
    Op *function = op_clone(binder->context, instance->function);
    Block *entry = op_body(function, 0);
    for (size_t i = 0; i < operands.count; i++) {
        Value *argument = entry->arguments.items[i];
        const Type *declared = argument->type;
        argument->type = operands.items[i];
        if (declared != argument->type)
            op_walk(
                function, replace_uses,
                &(Replacement){argument, cast_before(binder, entry->first, argument, declared)});
    }
    EACH_BLOCK (block, op_region(function, 0)) {
        Op *last = block->last;
        for (size_t i = 0; leaves_region(last) && i < results.count; i++)
            if (last->operands[i]->type != results.items[i])
                last->operands[i] = cast_before(binder, last, last->operands[i], results.items[i]);
    }
    return new_instance(binder, function, results, instance->regions);
}

/* Lifting. A body of nothing but elementwise ops works on whole tensors once its types say so. Its
 * ranges and its proofs then work too, and it runs in the kernels of those ops. */

typedef struct Lifting {
    Binder *binder;
    /* A parameter that has the shape. */
    Value *model;
} Lifting;

static bool can_lift(const Region *region);

static bool can_lift_op(const Op *op)
{
    for (size_t i = 0; i < op->result_count; i++)
        if (type_is_shaped(op->results[i].type) || op->results[i].type->size == 0)
            return false;
    if (op_region_count(op) > 0)
        return false;
    return op->extras->expansion ? can_lift(op->extras->expansion)
                                 : op_has(op, CONSTANT | ELEMENTWISE) || leaves_region(op);
}

static bool can_lift(const Region *region)
{
    EACH_OP (op, region->first)
        if (!can_lift_op(op))
            return false;
    return region->first == region->last;
}

static const Type *lifted_type(const Lifting *lifting, const Type *element)
{
    return type_with_element(lifting->binder->context, lifting->model->type, element);
}

static bool has_fixed_shape(const Lifting *lifting)
{
    return type_is_static(lifting->model->type) && !lifting->model->type->scalable;
}

/* Puts a vector or tensor of it in place of a scalar, in the ops from `first` on. */
static void splat_from(const Lifting *lifting, Op *first, Value *scalar)
{
    Binder *binder = lifting->binder;
    const Type *type = lifted_type(lifting, scalar->type);
    const char *name = type->kind == TYPE_TENSOR ? "tensor.splat" : "vector.broadcast";
    Values operands = {(Value *[]){scalar, lifting->model}, has_fixed_shape(lifting) ? 1 : 2};
    Value *splat = insert_before(
        binder, first, has_fixed_shape(lifting) ? row_named(binder, name) : splat_row(binder),
        operands, type);
    splat->name = scalar->name;
    for (Op *op = first; op; op = op->next)
        replace_uses(op, &(Replacement){scalar, splat});
}

static void lift_block(const Lifting *lifting, Block *block)
{
    EACH_OP (op, block) {
        if (op_has(op, CONSTANT)) {
            splat_from(lifting, op->next, op_result(op, 0));
            continue;
        }
        for (size_t i = 0; i < op->result_count; i++)
            op->results[i].type = lifted_type(lifting, op->results[i].type);
        Block *inner = op->extras->expansion ? op->extras->expansion->first : NULL;
        for (size_t i = 0; inner && i < op->operand_count; i++)
            inner->arguments.items[i]->type = lifted_type(lifting, inner->arguments.items[i]->type);
        if (inner)
            lift_block(lifting, inner);
    }
}

const Instance *lift_instance(Binder *binder, const Instance *scalar, Types operands, Types results)
{
    if (!can_lift(op_region(scalar->function, 0)))
        return NULL;
    Op *function = op_clone(binder->context, scalar->function);
    Block *entry = op_body(function, 0);
    Lifting lifting = {binder};
    for (size_t i = operands.count; i-- > 0;) {
        entry->arguments.items[i]->type = operands.items[i];
        if (type_is_shaped(operands.items[i]))
            lifting.model = entry->arguments.items[i];
    }
    lift_block(&lifting, entry);
    for (size_t i = 0; i < operands.count; i++)
        if (!type_is_shaped(operands.items[i]))
            splat_from(&lifting, entry->first, entry->arguments.items[i]);
    return new_instance(binder, function, results, (Types){0});
}
