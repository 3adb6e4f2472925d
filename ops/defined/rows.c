/* The rows that defined ops are given, and those of the ops that only expansions have. */
#include "ops/common/prelude.h"
#include "ops/defined/binder.h"

/* A block's arguments take the slots of the operands. What the solver learns of one inside, and
 * whether two are the same value, is then known of the other. */
static void flow_expansion(Flow *flow, const Op *op)
{
    const Region *expansion = op->extras->expansion;
    Slots results = flow_results(flow, op);
    if (expansion->first == expansion->last && leaves_region(expansion->first->last)) {
        for (size_t i = 0; i < op->operand_count; i++)
            expansion->first->arguments.items[i]->slot = op->operands[i]->slot;
        flow_bind(flow, results, flow_body(flow, expansion->first));
        return;
    }
    Target exit = flow_target(flow, results);
    flow_region(flow, expansion, flow_slots(flow, op_operands(op)), exit);
    flow_place(flow, exit);
}

static OpInfo *copy_row(Binder *binder, const OpInfo *info)
{
    return COPY_ARRAY(&binder->context->arena, info, 1);
}

const OpInfo *defined_row(Binder *binder, const OpInfo *info, Traits traits)
{
    uint64_t key[] = {(uintptr_t)info, traits};
    OpInfo *row = table_find(&binder->rows, KEY_AT(&key));
    if (row)
        return row;
    row = copy_row(binder, info);
    row->def.traits = traits;
    row->def.flow = traits & TERMINATOR ? NULL : flow_expansion;
    remember(binder, &binder->rows, KEY_AT(&key), row);
    return row;
}

const OpInfo *unfit_row(Binder *binder, const OpInfo *info, const char *reason)
{
    OpInfo *row = copy_row(binder, info);
    row->def.data = arena_string(&binder->context->arena, string_of(reason)).bytes;
    return row;
}

static OpInfo *own_row(Binder *binder, const char *name)
{
    OpInfo *row = copy_row(binder, op_info_foreign(binder->reader.module, string_of(name)));
    row->def.traits = PURE;
    return row;
}

static void flow_region_call(Flow *flow, const Op *op)
{
    const Region *region = op_region(expanded_op(op), *(const size_t *)op->info->def.data);
    if (!region->first)
        return;
    Target exit = flow_target(flow, flow_results(flow, op));
    flow_region(flow, region, flow_slots(flow, op_operands(op)), exit);
    flow_place(flow, exit);
}

/* What the region does counts as an effect of the op that has it. */
const OpInfo *region_call_row(Binder *binder, size_t region)
{
    OpInfo *row = own_row(binder, "pleat.call_region");
    row->def.traits |= CALLS;
    row->def.flow = flow_region_call;
    row->def.data = COPY_ARRAY(&binder->context->arena, &region, 1);
    return row;
}

static void eval_splat(Eval *eval)
{
    eval_return(eval, array_splat(eval->context, op_type(eval->op)->element,
                                  array_extents(eval_array_at(eval, 1)), eval->operands[0]));
}

static void infer_splat(Eval *eval)
{
    Context *context = eval->context;
    const Type *type = op_type(eval->op);
    int rank = fact_rank(type, eval->operands[1]);
    if (rank == UNRANKED || type->scalable)
        return;
    Fact *extents = SCRATCH(context, Fact, rank);
    for (size_t axis = 0; axis < (size_t)rank; axis++)
        extents[axis] = fact_extent(context, type, eval->operands[1], axis);
    eval->results[0] =
        fact_shaped(context, (size_t)rank, extents, type->element, 1, eval->operands);
}

const OpInfo *splat_row(Binder *binder)
{
    OpInfo *row = own_row(binder, "pleat.splat");
    row->def.eval = eval_splat;
    row->def.infer = infer_splat;
    return row;
}

/* It is `arith.constant` under the user's name. */
const OpInfo *constant_row(Binder *binder, String name)
{
    OpInfo *row = copy_row(binder, op_info(binder->reader.module, string_of("arith.constant")));
    row->written_name = arena_string(&binder->context->arena, name);
    row->def.name = row->written_name.bytes;
    return row;
}
