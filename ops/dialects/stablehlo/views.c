/* Ops whose result is a view of their operand, or of a count; and those that ask or set extents. */
#include "ops/dialects/stablehlo/movement.h"

/* A static op has its result's extents in its type, and a dynamic one in an operand. */

static void take_stated_shape(Rule *rule)
{
    const Op *op = rule->op;
    const char *list = op_operand(op, "output_dimensions") ? "output_dimensions" : "output_shape";
    bool is_listed = op_operand(op, list);
    if (is_listed)
        rule_demand_length(rule, list, result_rank(op));
    else if (rule->use == VERIFYING && !type_is_static(op_type(op)) && !op_type(op)->encoding)
        reject(rule->verify, "expects its result to have a static shape");
    else if (rule->use == RUNNING && !type_is_static(op_type(op)))
        unsupported(rule->eval, "has a result whose extents are only bounded");
    for (size_t axis = 0; axis < result_rank(op); axis++) {
        int64_t stated = op_type(op)->extents[axis];
        if (is_listed)
            rule->extents[axis] = rule_item(rule, list, axis);
        if (stated == DYNAMIC && is_listed)
            rule_demand_at_least(rule, rule->extents[axis], 0, "an extent of the result");
        else if (stated != DYNAMIC && rule->extents[axis].fact.kind == FACT_UNKNOWN)
            rule->extents[axis] = extent_of(stated);
    }
}

/* iota */

static void verify_iota(Verify *verify, const Op *op)
{
    REQUIRE(verify, domain_of(op_type(op)) != BOOLEANS, "cannot count in booleans");
    require_axis(verify, "iota_dimension", result_rank(op));
}

static const Schema iota_schema = {
    .results = "output: ranked_tensor",
    .attributes = "iota_dimension: i64",
    .format = "dim = $iota_dimension attrs : type($output)",
    .verify = verify_iota,
};

static const Schema dynamic_iota_schema = {
    .operands = "output_shape" INTEGER_LIST,
    .results = "result: ranked_tensor",
    .attributes = "iota_dimension: i64",
    .format = "$output_shape, dim = $iota_dimension" ALL_TYPES,
    .verify = verify_iota,
};

static void eval_iota(Eval *eval)
{
    Context *context = eval->context;
    demand_plain_arrays(eval);
    Integers extents = result_extents(eval, 0);
    int64_t axis = op_number(eval->op, "iota_dimension");
    int64_t length = extents_product(extents) == 0 ? 1 : extents.items[axis];
    Array *counts = array_new_dirty(context, type_integer(context, 64), (Integers){&length, 1});
    int64_t *items = array_data(counts);
    for (int64_t i = 0; i < length; i++)
        items[i] = i;
    eval_return(eval,
                array_broadcast(context, convert_array(eval, counts, op_type(eval->op)->element),
                                extents, &axis));
}

/* reshape */

static const Schema reshape_schema = {ONE_TENSOR, .format = "$operand" ALL_TYPES};

static const Schema dynamic_reshape_schema = {
    .operands = "operand: ranked_tensor, output_shape" INTEGER_LIST,
    .results = "result: ranked_tensor",
    .format = "$operand, $output_shape" ALL_TYPES,
};

static void reshape_shape(Rule *rule)
{
    take_stated_shape(rule);
    rule_common(rule, rule_product(rule, rule_shape(rule, 0)), rule_product(rule, rule->results[0]),
                "the element counts of the operand and the result");
}

/* broadcast, which adds leading axes, and broadcast_in_dim. */

static const Schema broadcast_schema = {
    ONE_TENSOR,
    .attributes = "broadcast_sizes: i64_array",
    .format = "$operand, sizes = $broadcast_sizes" ALL_TYPES,
};

static void broadcast_shape(Rule *rule)
{
    Integers added = op_integers(rule->op, "broadcast_sizes");
    Shape shape = shape_new(rule->context, added.count + operand_rank(rule->op, 0));
    for (size_t axis = 0; axis < added.count; axis++) {
        shape.extents[axis] = extent_of(added.items[axis]);
        rule_demand_at_least(rule, shape.extents[axis], 0, "an added extent");
    }
    for (size_t axis = added.count; axis < (size_t)shape.rank; axis++)
        shape.extents[axis] = rule_extent(rule, 0, axis - added.count);
    rule_give(rule, 0, shape);
}

static void verify_placed(Verify *verify, const Op *op)
{
    Integers axes = op_integers(op, "broadcast_dimensions");
    require_count(verify, "broadcast dimensions", axes.count, operand_rank(op, 0));
    require_axes(verify, "broadcast_dimensions", axes, op_type(op)->rank);
    if (op->operand_count > 1)
        require_axes(verify, "its expanding and nonexpanding dimensions",
                     axes_joined(verify->context, op_integers(op, "known_expanding_dimensions"),
                                 op_integers(op, "known_nonexpanding_dimensions")),
                     (int)axes.count);
}

static const Schema placed_schema = {
    ONE_TENSOR,
    .attributes = "broadcast_dimensions: i64_array",
    .format = "$operand, dims = $broadcast_dimensions" ALL_TYPES,
    .verify = verify_placed,
};

static const Schema dynamic_placed_schema = {
    .operands = "operand: ranked_tensor, output_dimensions" INTEGER_LIST,
    .results = "result: ranked_tensor",
    .attributes = "broadcast_dimensions: i64_array, known_expanding_dimensions?: i64_array, "
                  "known_nonexpanding_dimensions?: i64_array",
    .format = "$operand, $output_dimensions, dims = $broadcast_dimensions" ALL_TYPES,
    .verify = verify_placed,
};

static void placed_shape(Rule *rule)
{
    take_stated_shape(rule);
    Integers axes = op_integers(rule->op, "broadcast_dimensions");
    for (size_t i = 0; i < axes.count; i++)
        rule_demand_stretch(rule, rule_extent(rule, 0, i), rule->extents[axes.items[i]]);
}

static void map_placed(Map *map)
{
    move_broadcast(map, 0, op_integers(map->rule->op, "broadcast_dimensions").items);
}

/* transpose */

static void verify_transpose(Verify *verify, const Op *op)
{
    verify_same_rank(verify, op);
    require_permutation(verify, "'permutation'", op_integers(op, "permutation"), result_rank(op));
}

static const Schema transpose_schema = {
    ONE_TENSOR,
    .attributes = "permutation: i64_array",
    .format = "$operand, dims = $permutation" ALL_TYPES,
    .verify = verify_transpose,
};

static void transpose_shape(Rule *rule)
{
    Integers axes = op_integers(rule->op, "permutation");
    for (size_t i = 0; i < axes.count; i++)
        rule->extents[i] = rule_extent(rule, 0, (size_t)axes.items[i]);
}

static void map_transpose(Map *map)
{
    move_transposed(map, 0, op_integers(map->rule->op, "permutation").items);
}

/* reverse */

static void verify_reverse(Verify *verify, const Op *op)
{
    require_axes(verify, "dimensions", op_integers(op, "dimensions"), op_type(op)->rank);
}

static const Schema reverse_schema = {
    ONE_TENSOR,
    .attributes = "dimensions: i64_array",
    .format = "$operand, dims = $dimensions" SAME_TYPES,
    .verify = verify_reverse,
};

static void map_reverse(Map *map)
{
    Integers axes = op_integers(map->rule->op, "dimensions");
    Piece *piece = move_whole(map, 0);
    for (size_t i = 0; i < axes.count; i++) {
        SourceAxis *from = &piece->from[axes.items[i]];
        from->start = rule_subtract(map->rule, map->shape.extents[axes.items[i]], extent_of(1));
        from->step = extent_of(-1);
    }
}

/* get_dimension_size */

static void verify_size(Verify *verify, const Op *op)
{
    require_axis(verify, "dimension", operand_rank(op, 0));
    require_rank(verify, "its result", op_type(op), 0);
}

static const Schema size_schema = {
    .operands = "operand: ranked_tensor",
    .results = "result: tensor<i32>",
    .attributes = "dimension: i64",
    .format = "$operand, dim = $dimension" ALL_TYPES,
    .verify = verify_size,
};

static void eval_size(Eval *eval)
{
    const Type *type = op_type(eval->op)->element;
    int64_t extent = eval_array_at(eval, 0)->extents[op_number(eval->op, "dimension")];
    eval_return(eval, array_splat(eval->context, type, (Integers){0},
                                  number_from_integer(eval->context, type, extent)));
}

static void infer_size(Eval *eval)
{
    const Op *op = eval->op;
    Fact extent = fact_extent(eval->context, op->operands[0]->type, eval->operands[0],
                              (size_t)op_number(op, "dimension"));
    Fact size = resize_integer(eval, type_index(eval->context), op_type(op)->element, extent);
    eval->results[0] = fact_with_elements(eval->context, op_type(op), 1, &size);
}

/* set_dimension_size. Elements past the operand's own are poison. */

static void verify_resize(Verify *verify, const Op *op)
{
    require_axis(verify, "dimension", result_rank(op));
    require_rank(verify, "its size", op->operands[1]->type, 0);
}

static const Schema resize_schema = {
    .operands = "operand: ranked_tensor, size: tensor<i32>",
    .results = "result: ranked_tensor",
    .attributes = "dimension: i64",
    .format = "$operand, $size, dim = $dimension" ALL_TYPES,
    .verify = verify_resize,
};

static void resize_shape(Rule *rule)
{
    Extent size = rule_item(rule, "size", 0);
    rule_demand_at_least(rule, size, 0, "the new extent");
    like_first_operand(rule);
    rule->extents[op_number(rule->op, "dimension")] = size;
}

static void map_resize(Map *map)
{
    move_part(map, 0)->may_stick_out = true;
}

static const Movement iota = {.static_name = "stablehlo.iota"};

#define IOTA PURE | FUSES, .eval = eval_iota, .shape = take_stated_shape, .data = &iota

// clang-format off
const OpDef hlo_view_rows[] = {
    {"stablehlo.iota",               &iota_schema,      IOTA},
    {"stablehlo.reshape",            &reshape_schema,   VIEW(reshape_shape, map_reshape)},
    {"stablehlo.broadcast",          &broadcast_schema, VIEW(broadcast_shape, map_broadcast)},
    {"stablehlo.broadcast_in_dim",   &placed_schema,    VIEW(placed_shape, map_placed)},
    {"stablehlo.transpose",          &transpose_schema, VIEW(transpose_shape, map_transpose)},
    {"stablehlo.reverse",            &reverse_schema,   VIEW(like_first_operand, map_reverse)},
    {"stablehlo.set_dimension_size", &resize_schema,    MOVEMENT(resize_shape, map_resize, 1)},
    {"stablehlo.get_dimension_size", &size_schema,      PURE, .eval = eval_size, .infer = infer_size},

    {"stablehlo.dynamic_iota",             &dynamic_iota_schema,    IOTA, .rewrite = make_static},
    {"stablehlo.dynamic_reshape",          &dynamic_reshape_schema, MOVES_AS("stablehlo.reshape", reshape_shape, map_reshape, 1)},
    {"stablehlo.dynamic_broadcast_in_dim", &dynamic_placed_schema,  MOVES_AS("stablehlo.broadcast_in_dim", placed_shape, map_placed, 1)},
    {0},
};
// clang-format on
