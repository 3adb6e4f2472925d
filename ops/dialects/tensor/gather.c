/* `gather` and `scatter`. Both relate a *whole* tensor to a *batch* of its slices: the last axis of
 * the indices holds coordinates along some axes of the whole, and a slice spans the other axes. */
#include "attrs/array/axes.h"
#include "ops/dialects/tensor/tensor.h"

static void verify_batch(Verify *verify, const Op *op)
{
    const Type *source = op->operands[0]->type;
    const Type *whole = op_operand(op, "dest") ? op_type(op) : source;
    const Type *batch = op_operand(op, "dest") ? source : op_type(op);
    const Type *indices = op_operand(op, "indices")->type;
    Integers axes = op_first_integers(op);
    REQUIRE(verify, axes.count > 0, "needs at least one axis to index");
    REQUIRE(verify, indices->rank > 0 && indices->extents[indices->rank - 1] == (int64_t)axes.count,
            "expects the last extent of its indices to be %zu", axes.count);
    for (size_t i = 0; i < axes.count; i++)
        REQUIRE(verify, axes.items[i] > (i ? axes.items[i - 1] : -1) && axes.items[i] < whole->rank,
                "expects its axes to increase, from 0 up to below the rank");
    require_type(verify, "the slices", batch,
                 type_with_extents(verify->context, whole, type_extents(batch)));
}

/* In the short form of a batch, the indexed axes are left out. Otherwise their extents are 1. */
static Shape batch_shape(Rule *rule, const Type *batch, size_t whole_operand)
{
    Shape whole = rule_shape(rule, whole_operand);
    Shape indices = rule_shape(rule, whole_operand + 1);
    Axes indexed = axes_listed(op_first_integers(rule->op));
    Shape shape = shape_new(rule->context, (size_t)indices.rank - 1 + (size_t)whole.rank);
    bool is_short = batch->rank != shape.rank;
    for (shape.rank = 0; shape.rank < indices.rank - 1; shape.rank++)
        shape.extents[shape.rank] = indices.extents[shape.rank];
    for (size_t axis = 0; axis < (size_t)whole.rank; axis++)
        if (!is_short || !has_axis(indexed, axis))
            shape.extents[shape.rank++] =
                has_axis(indexed, axis) ? extent_of(1) : whole.extents[axis];
    rule_require_exactly(rule, "the slices", batch, shape);
    for (size_t axis = 0; rule_reports_demands(rule) && axis < (size_t)whole.rank; axis++)
        if (has_axis(indexed, axis))
            rule_demand_unless(
                rule,
                rule_is_below(rule, rule_any_item(rule, whole_operand + 1), whole.extents[axis]),
                "each coordinate must be inside the extent that it is in");
    if (rule->use == CONSTRAINING && op_attr(rule->op, "unique"))
        rule_demand_truth(rule, UNKNOWN, "no coordinates may be given twice");
    return shape;
}

static void demand_unique(const Eval *eval, Table *seen, Integers coordinates)
{
    String key = {(const char *)coordinates.items, coordinates.count * sizeof(int64_t)};
    TableEntry *entry = table_insert(&eval->context->scratch, seen, key);
    DEMAND(eval, !entry->value, "is marked 'unique', but is given the coordinates %s twice",
           integers_text(eval->context, coordinates));
    entry->value = (void *)coordinates.items;
}

static Array *slice_at(const Eval *eval, const Array *whole, Integers coordinates)
{
    Array *slice = array_view(eval->context, whole, array_extents(whole), whole->strides);
    for (size_t i = 0; i < coordinates.count; i++) {
        int64_t axis = op_first_integers(eval->op).items[i];
        DEMAND(eval, coordinates.items[i] >= 0 && coordinates.items[i] < whole->extents[axis],
               "is out of bounds: coordinates %s, extents %s",
               integers_text(eval->context, coordinates),
               integers_text(eval->context, array_extents(whole)));
        slice->offset += coordinates.items[i] * whole->strides[axis];
        slice->extents[axis] = 1;
    }
    return slice;
}

/* A batch that is written must be packed, so that reshaping it gives a view. */
static void copy_slices(const Eval *eval, const Array *whole, const Array *batch, bool is_scatter)
{
    Context *context = eval->context;
    const Array *indices = eval_array(eval, "indices");
    Integers all = eval_elements(eval, indices);
    size_t width = op_first_integers(eval->op).count;
    int64_t extents[2 * MAX_RANK];
    size_t leading = indices->rank - 1;
    memcpy(extents, indices->extents, leading * sizeof(int64_t));
    for (size_t axis = 0; axis < whole->rank; axis++)
        extents[leading + axis] =
            has_axis(axes_listed(op_first_integers(eval->op)), axis) ? 1 : whole->extents[axis];
    batch = array_reshape(context, batch, (Integers){extents, leading + whole->rank});
    Table seen = {0};
    EACH_POSITION (cursor, ((Integers){indices->extents, indices->rank - 1})) {
        Integers coordinates = {all.items + (size_t)cursor.count * width, width};
        if (op_attr(eval->op, "unique"))
            demand_unique(eval, &seen, coordinates);
        Temporaries mark = temporaries_mark(context);
        const Array *slice = slice_at(eval, whole, coordinates);
        const Array *row =
            array_row(context, batch, (Integers){cursor.position, indices->rank - 1});
        array_copy(context, is_scatter ? slice : row, is_scatter ? row : slice);
        temporaries_drop(context, mark);
    }
}

/* tensor.gather */

static const Schema gather_schema = {
    .operands = "source: ranked_tensor, indices: ranked_tensor<signless|index>",
    .results = "result: ranked_tensor",
    .attributes = "gather_dims: i64_array, unique?: unit",
    .format = "$source[$indices] gather_dims($gather_dims) {unique $unique} attrs : "
              "functional-type",
    .verify = verify_batch,
};

static void gather_rule(Rule *rule)
{
    rule_give(rule, 0, batch_shape(rule, op_type(rule->op), 0));
}

static void eval_gather(Eval *eval)
{
    eval_return(eval, new_result(eval, 0));
    copy_slices(eval, eval_array(eval, "source"), eval->results[0].array, false);
}

static void infer_gather(Eval *eval)
{
    Fact element = fact_every_element(eval->context, eval->operands[0]);
    infer_elements(eval, 1, &element);
}

/* tensor.scatter */

/* It is declared optional, as in MLIR, since that decides how bytecode stores it. */
static void verify_scatter(Verify *verify, const Op *op)
{
    REQUIRE(verify, op_attr(op, "unique"), "requires the attribute 'unique'");
    verify_batch(verify, op);
}

static const Schema scatter_schema = {
    .operands = "source: ranked_tensor, dest: ranked_tensor, "
                "indices: ranked_tensor<signless|index>",
    .results = "result: =dest",
    .attributes = "scatter_dims: i64_array, unique?: unit",
    .format = "$source into $dest[$indices] scatter_dims($scatter_dims) {unique $unique} attrs : "
              "functional-type",
    .verify = verify_scatter,
};

static void scatter_rule(Rule *rule)
{
    like_second_operand(rule);
    rule_common_shape(rule, rule_shape(rule, 0), batch_shape(rule, rule->op->operands[0]->type, 1));
}

static void eval_scatter(Eval *eval)
{
    eval_return(eval, eval_writable(eval, "dest"));
    copy_slices(eval, eval->results[0].array, eval_array(eval, "source"), true);
}

const OpDef tensor_gather_rows[] = {
    {"tensor.gather", &gather_schema, PURE | ACCESSES, .eval = eval_gather, .infer = infer_gather,
     .shape = gather_rule},
    {"tensor.scatter", &scatter_schema, PURE | ACCESSES, .eval = eval_scatter,
     .shape = scatter_rule},
    {0},
};
