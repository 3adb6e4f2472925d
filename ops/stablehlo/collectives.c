/* Ops that involve other devices or the host. They are read and kept, and cannot be run. */
#include "ops/extents.h"
#include "ops/stablehlo/stablehlo.h"

/* Which attributes name the axis that grows, and the one that shrinks, by the size of a group. */
typedef struct Exchange {
    const char *grown, *shrunk;
} Exchange;

static bool names_axis(const Op *op, const char *name, size_t axis)
{
    return name && op_number(op, name) == (int64_t)axis;
}

static void verify_collective(Verify *verify, const Op *op)
{
    const Exchange *exchange = op->info->def.data;
    const char *const axes[] = {exchange->grown, exchange->shrunk};
    require_count(verify, "results", op->result_count, op->operand_count);
    for (size_t i = 0; i < op->operand_count; i++) {
        int rank = op->operands[i]->type->rank;
        require_count(verify, "axes of each result", (size_t)op->results[i].type->rank,
                      (size_t)rank);
        for (size_t k = 0; k < COUNT_OF(axes); k++)
            if (axes[k])
                require_axes(verify, axes[k], (Integers){&(int64_t){op_number(op, axes[k])}, 1},
                             rank);
    }
}

/* Unknown where the groups are empty, or span partitions as well as replicas. */
static Fact group_size(const Eval *eval)
{
    const Op *op = eval->op;
    if (op_attr(op, "split_count"))
        return fact_index(eval->context, op_number(op, "split_count"));
    const Attr *groups = op_attr(op, "replica_groups");
    bool is_whole = !op_attr(op, "channel_handle") || op_attr(op, "use_global_device_ids");
    if (!is_whole || groups->kind != ATTR_DENSE || groups->type->rank != 2 ||
        type_element_count(groups->type) == 0)
        return UNKNOWN;
    return fact_index(eval->context, groups->type->extents[1]);
}

static void infer_collective(Eval *eval)
{
    const Op *op = eval->op;
    const Exchange *exchange = op->info->def.data;
    for (size_t i = 0; i < op->result_count; i++) {
        const Type *type = op->operands[i]->type;
        Fact extents[MAX_RANK];
        for (size_t axis = 0; axis < (size_t)type->rank; axis++) {
            Fact extent = fact_extent(eval->context, type, eval->operands[i], axis);
            if (names_axis(op, exchange->shrunk, axis))
                extent = extent_compute(eval, MEANS_floor_divide_signed, extent, group_size(eval));
            if (names_axis(op, exchange->grown, axis))
                extent = extent_compute(eval, MEANS_multiply, extent, group_size(eval));
            extents[axis] = extent;
        }
        if (!type_is_static(op->results[i].type))
            eval->results[i] =
                fact_shaped(eval->context, (size_t)type->rank, extents, NULL, 0, NULL);
    }
}

#define TENSORS .operands = "operands*: ranked_tensor", .results = "results*: ranked_tensor"
#define REDUCING .regions = "computation: block", .terminator = "stablehlo.return"
#define GROUPS "replica_groups: any, channel_handle?: any"
#define GLOBAL_GROUPS GROUPS ", use_global_device_ids?: unit"

static const Form gather_form = {TENSORS, .attributes = "all_gather_dim: i64, " GLOBAL_GROUPS};
static const Form reduce_form = {TENSORS, REDUCING, .attributes = GLOBAL_GROUPS};
static const Form scatter_form = {TENSORS, REDUCING,
                                  .attributes = "scatter_dimension: i64, " GLOBAL_GROUPS};
static const Form all_to_all_form = {
    TENSORS,
    .attributes = "split_dimension: i64, concat_dimension: i64, split_count: i64, " GROUPS};
static const Form group_form = {TENSORS, .attributes = GROUPS};
static const Form permute_form = {TENSORS,
                                  .attributes = "source_target_pairs: any, channel_handle?: any"};

#define ANY_VALUES .operands = "operands*: any", .results = "results*: any"

static const Form infeed_form = {ANY_VALUES, .attributes = "infeed_config?: string, layout?: list"};
static const Form outfeed_form = {ANY_VALUES, .attributes = "outfeed_config?: string"};
static const Form channel_form = {
    ANY_VALUES,
    .attributes = "channel_handle: any, is_host_transfer?: bool, source_target_pairs?: any",
};

/* A program that is run has one device, whose number is 0. One that is folded may have any. */

static void verify_identity(Verify *verify, const Op *op)
{
    REQUIRE(verify, string_is(op_type(op)->text, "tensor<ui32>"), "must give 'tensor<ui32>'");
}

static const Form identity_form = {
    .results = "result: tensor",
    .format = "attrs : type($result)",
    .verify = verify_identity,
};

static void eval_identity(Eval *eval)
{
    eval_return(eval, array_new(eval->context, op_type(eval->op)->element, (Integers){0}));
}

#define COLLECTIVE(...) \
    .infer = infer_collective, .verify = verify_collective, .data = &((const Exchange){__VA_ARGS__})

// clang-format off
const OpDef hlo_collective_rows[] = {
    {"stablehlo.all_gather",           &gather_form,     COLLECTIVE(.grown = "all_gather_dim")},
    {"stablehlo.reduce_scatter",       &scatter_form,    COLLECTIVE(.shrunk = "scatter_dimension")},
    {"stablehlo.all_to_all",           &all_to_all_form, COLLECTIVE("concat_dimension", "split_dimension")},
    {"stablehlo.all_reduce",           &reduce_form,     COLLECTIVE(0)},
    {"stablehlo.cross-replica-sum",    &group_form,      COLLECTIVE(0)},
    {"stablehlo.collective_broadcast", &group_form,      COLLECTIVE(0)},
    {"stablehlo.collective_permute",   &permute_form,    COLLECTIVE(0)},
    {"stablehlo.infeed",               .form = &infeed_form},
    {"stablehlo.outfeed",              .form = &outfeed_form},
    {"stablehlo.send",                 .form = &channel_form},
    {"stablehlo.recv",                 .form = &channel_form},
    {"stablehlo.replica_id",           &identity_form, PURE | RUN_ONLY, .eval = eval_identity},
    {"stablehlo.partition_id",         &identity_form, PURE | RUN_ONLY, .eval = eval_identity},
    {0},
};
// clang-format on
