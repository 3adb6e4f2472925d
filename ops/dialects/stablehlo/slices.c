/* Ops that take a part of a tensor, or put parts together. */
#include "ops/common/concat.h"
#include "ops/dialects/stablehlo/movement.h"

/* slice and real_dynamic_slice */

static const char *const slice_lists[] = {"start_indices", "limit_indices", "strides"};

static void parse_ranges(Parser *parser, OpState *state, const char *const *fields)
{
    Arena *scratch = &parser->context->scratch;
    IntegerList lists[3] = {0};
    expect(parser, "[");
    while (list_continues(parser, lists[0].count, "]")) {
        LIST_PUSH(scratch, &lists[0], parse_integer(parser));
        expect(parser, ":");
        LIST_PUSH(scratch, &lists[1], parse_integer(parser));
        LIST_PUSH(scratch, &lists[2], take(parser, ":") ? parse_integer(parser) : 1);
    }
    for (size_t i = 0; i < 3; i++)
        add_integers(state, fields[i], LIST_AS(Integers, lists[i]));
}

static void print_ranges(Printer *printer, const Op *op, const char *const *fields)
{
    Integers starts = op_integers(op, fields[0]);
    put_char(printer->text, '[');
    for (size_t i = 0; i < starts.count; i++) {
        int64_t stride = op_integers(op, fields[2]).items[i];
        put_separator(printer->text, i);
        print(printer, stride == 1 ? "%d:%d" : "%d:%d:%d", starts.items[i],
              op_integers(op, fields[1]).items[i], stride);
    }
    put_char(printer->text, ']');
}

static const Schema slice_schema = {
    ONE_TENSOR,
    .attributes = "start_indices: i64_array, limit_indices: i64_array, strides: i64_array",
    .format = "$operand @ranges($start_indices, $limit_indices, $strides)" ALL_TYPES,
    .custom = CUSTOM(&(const CustomDirective){"ranges", parse_ranges, print_ranges}),
    .verify = verify_same_rank,
};

static const Schema real_dynamic_slice_schema = {
    .operands = "operand: ranked_tensor, start_indices" INTEGER_LIST ", limit_indices" INTEGER_LIST
                ", strides" INTEGER_LIST,
    .results = "result: ranked_tensor",
    .format = "$operand, $start_indices, $limit_indices, $strides" ALL_TYPES,
    .verify = verify_same_rank,
};

static bool are_alike(const Op *a, const Op *b)
{
    if (a->info != b->info || !op_has(a, PURE) || op_has(a, RUN_ONLY) || op_region_count(a) > 0 ||
        a->operand_count != b->operand_count)
        return false;
    for (uint32_t i = 0; i < a->info->signature->attributes.count; i++)
        if (!attr_equal(op_attributes(a)[i], op_attributes(b)[i]))
            return false;
    return true;
}

/* One value, or two that are computed in the same way, as JAX often computes a start twice. It
 * looks at no more ops than `budget` allows. */
static bool are_same_value(const Value *a, const Value *b, int *budget)
{
    if (a == b)
        return true;
    if (--*budget < 0 || a->is_argument || b->is_argument || a->type != b->type ||
        a->number != b->number || !are_alike(result_op(a), result_op(b)))
        return false;
    for (size_t i = 0; i < result_op(a)->operand_count; i++)
        if (!are_same_value(result_op(a)->operands[i], result_op(b)->operands[i], budget))
            return false;
    return true;
}

/* What is added to the starts to give the limits, if that is how they are made. The extents are
 * then known even where the starts depend on data. */
static const Value *added_lengths(const Op *op)
{
    enum { MOST_COMPARED = 64 };
    const Value *starts = op_operand(op, "start_indices");
    const Op *sum = starts ? defined_by(op_operand(op, "limit_indices"), "stablehlo.add") : NULL;
    for (size_t side = 0; sum && side < 2; side++)
        if (are_same_value(sum->operands[side], starts, &(int){MOST_COMPARED}) &&
            domain_of(sum->operands[1 - side]->type) != OPAQUES)
            return sum->operands[1 - side];
    return NULL;
}

static Extent sliced_extent(Rule *rule, size_t axis)
{
    Extent start = rule_item(rule, "start_indices", axis);
    Extent limit = rule_item(rule, "limit_indices", axis);
    Extent stride = rule_item(rule, "strides", axis);
    const Value *lengths =
        rule->use == VERIFYING || rule->use == RUNNING ? NULL : added_lengths(rule->op);
    rule_demand_at_least(rule, start, 0, "the start of a slice");
    rule_demand(rule, MEANS_less_equal_signed, limit, rule_extent(rule, 0, axis),
                "the limit of a slice and the operand's extent");
    rule_demand_at_least(rule, stride, 1, "the stride of a slice");
    Extent length = lengths ? rule_element(rule, lengths, axis) : rule_subtract(rule, limit, start);
    rule_demand_at_least(rule, length, 0, "the length of a slice");
    return rule_compute(rule, MEANS_ceil_divide_signed, length, stride);
}

static void slice_shape(Rule *rule)
{
    for (size_t i = 0; i < COUNT_OF(slice_lists); i++)
        rule_demand_length(rule, slice_lists[i], result_rank(rule->op));
    for (size_t axis = 0; axis < result_rank(rule->op); axis++)
        rule->extents[axis] = sliced_extent(rule, axis);
}

static void map_slice(Map *map)
{
    Piece *piece = move_whole(map, 0);
    for (size_t axis = 0; axis < (size_t)map->shape.rank; axis++) {
        piece->from[axis].start = rule_item(map->rule, "start_indices", axis);
        piece->from[axis].step = rule_item(map->rule, "strides", axis);
    }
}

static Value *build_entry(Rewriter *rewriter, Value *list, int64_t n)
{
    Context *context = rewriter->context;
    const int64_t bounds[] = {n, n + 1, 1};
    OpState *state = new_op_state(rewriter, "stablehlo.slice");
    add_operand(state, "operand", list);
    for (size_t i = 0; i < COUNT_OF(slice_lists); i++)
        add_integers(state, slice_lists[i], (Integers){&bounds[i], 1});
    add_type(state, "result", type_with_extents(context, list->type, (Integers){&bounds[2], 1}));
    return build(rewriter, "stablehlo.reshape",
                 VALUES(op_result(rewriter_insert(rewriter, state), 0)),
                 type_with_extents(context, list->type, (Integers){0}));
}

static bool fits_operand(const Op *op, const Type *type)
{
    for (int axis = 0; axis < type->rank; axis++) {
        int64_t extent = op->operands[0]->type->extents[axis];
        if (extent != DYNAMIC && extent < type->extents[axis])
            return false;
    }
    return true;
}

/* With only its starts unknown, it is a dynamic_slice. That one clamps where this one fails. */
static bool simplify_real_slice(Rewriter *rewriter, Op *op)
{
    if (make_static(rewriter, op))
        return true;
    Value *starts = op->operands[1];
    const Type *type = refined_result(rewriter->eval);
    if (!type || !type_is_static(type) || !fits_operand(op, type) ||
        !type_is_static(starts->type) || starts->type->element->kind == TYPE_INDEX ||
        !known_to_be(rewriter->eval, op->operands[3], 1))
        return false;
    OpState *state = new_op_state(rewriter, "stablehlo.dynamic_slice");
    add_operand(state, "operand", op->operands[0]);
    for (int axis = 0; axis < type->rank; axis++)
        add_operand(state, "start_indices", build_entry(rewriter, starts, axis));
    add_integers(state, "slice_sizes", type_extents(type));
    add_type(state, "result", type);
    return replace_op_with(rewriter, op, state);
}

/* dynamic_slice and dynamic_update_slice, whose starts are moved until the window fits. */

static void verify_window(Verify *verify, const Op *op)
{
    Values starts = op_group(op, "start_indices");
    verify_same_rank(verify, op);
    require_count(verify, "start indices", starts.count, result_rank(op));
    for (size_t i = 0; i < starts.count; i++) {
        require_rank(verify, "each start index", starts.items[i]->type, 0);
        require_type(verify, "each start index", starts.items[i]->type, starts.items[0]->type);
    }
    if (op_operand(op, "update"))
        require_count(verify, "axes of its update", operand_rank(op, 1), result_rank(op));
}

static const Schema window_schema = {
    .operands = "operand: ranked_tensor, start_indices*: tensor<integer>",
    .results = "result: ranked_tensor",
    .attributes = "slice_sizes: i64_array",
    .format = "$operand, {$start_indices,} sizes = $slice_sizes" ALL_TYPES,
    .verify = verify_window,
};

static const Schema update_schema = {
    .operands = "operand: ranked_tensor, update: ranked_tensor, start_indices*: tensor<integer>",
    .results = "result: ranked_tensor",
    .format = "$operand, $update{, $start_indices}" ALL_TYPES,
    .verify = verify_window,
};

static Extent window_start(Rule *rule, size_t axis, Extent size)
{
    size_t operand = rule->op->operand_count - result_rank(rule->op) + axis;
    Extent last = rule_subtract(rule, rule_extent(rule, 0, axis), size);
    return rule_max(rule, extent_of(0), rule_min(rule, rule_operand_item(rule, operand, 0), last));
}

static void window_shape(Rule *rule)
{
    rule_demand_length(rule, "slice_sizes", result_rank(rule->op));
    for (size_t axis = 0; axis < result_rank(rule->op); axis++) {
        rule->extents[axis] = rule_item(rule, "slice_sizes", axis);
        rule_demand_at_least(rule, rule->extents[axis], 0, "the size of a slice");
        rule_demand(rule, MEANS_less_equal_signed, rule->extents[axis], rule_extent(rule, 0, axis),
                    "the size of a slice and the operand's extent");
    }
}

static void map_window(Map *map)
{
    Piece *piece = move_whole(map, 0);
    for (size_t axis = 0; axis < (size_t)map->shape.rank; axis++)
        piece->from[axis].start = window_start(map->rule, axis, map->shape.extents[axis]);
}

static void update_shape(Rule *rule)
{
    like_first_operand(rule);
    for (size_t axis = 0; axis < result_rank(rule->op); axis++)
        rule_demand(rule, MEANS_less_equal_signed, rule_extent(rule, 1, axis), rule->extents[axis],
                    "the extents of the update and the operand");
}

static void map_update(Map *map)
{
    move_whole(map, 0);
    Piece *piece = move_part(map, 1);
    for (size_t axis = 0; axis < (size_t)map->shape.rank; axis++)
        piece->to[axis].start = window_start(map->rule, axis, piece->to[axis].count);
}

static const OpPlan *plan_moving_window(const Eval *eval, Arena *arena)
{
    size_t starts[MAX_RANK];
    for (size_t axis = 0; axis < result_rank(eval->op); axis++)
        starts[axis] = eval->op->operand_count - result_rank(eval->op) + axis;
    return plan_window(eval, arena, starts, IS_MOVED_INSIDE);
}

/* pad and dynamic_pad. A negative padding takes elements away. */

static void verify_pad(Verify *verify, const Op *op)
{
    verify_same_rank(verify, op);
    require_rank(verify, "its padding value", op->operands[1]->type, 0);
}

static const Schema pad_schema = {
    .operands = "operand: ranked_tensor, padding_value: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes =
        "edge_padding_low: i64_array, edge_padding_high: i64_array, interior_padding: i64_array",
    .format = "$operand, $padding_value, low = $edge_padding_low, high = $edge_padding_high, "
              "interior = $interior_padding" ALL_TYPES,
    .verify = verify_pad,
};

static const Schema dynamic_pad_schema = {
    .operands =
        "operand: ranked_tensor, padding_value: ranked_tensor, edge_padding_low" INTEGER_LIST
        ", edge_padding_high" INTEGER_LIST ", interior_padding" INTEGER_LIST,
    .results = "result: ranked_tensor",
    .format = "$operand, $padding_value, $edge_padding_low, $edge_padding_high, "
              "$interior_padding" ALL_TYPES,
    .verify = verify_pad,
};

static void pad_shape(Rule *rule)
{
    size_t rank = result_rank(rule->op);
    rule_demand_length(rule, "edge_padding_low", rank);
    rule_demand_length(rule, "edge_padding_high", rank);
    rule_demand_length(rule, "interior_padding", rank);
    for (size_t axis = 0; axis < rank; axis++) {
        Extent extent = rule_extent(rule, 0, axis);
        Extent interior = rule_item(rule, "interior_padding", axis);
        rule_demand_at_least(rule, interior, 0, "the interior padding");
        Extent gaps = rule_max(rule, rule_subtract(rule, extent, extent_of(1)), extent_of(0));
        extent = rule_add(rule, extent, rule_multiply(rule, gaps, interior));
        extent = rule_add(rule, extent, rule_item(rule, "edge_padding_low", axis));
        rule->extents[axis] = rule_add(rule, extent, rule_item(rule, "edge_padding_high", axis));
        rule_demand_at_least(rule, rule->extents[axis], 0, "the padded extent");
    }
}

static void map_pad(Map *map)
{
    Rule *rule = map->rule;
    move_whole(map, 1);
    Piece *piece = move_part(map, 0);
    piece->may_stick_out = true;
    for (size_t axis = 0; axis < result_rank(rule->op); axis++) {
        ResultAxis *to = &piece->to[axis];
        to->start = rule_item(rule, "edge_padding_low", axis);
        /* Without a second element, the step may be too large to work out. */
        if (!rule_proves(rule, MEANS_less_equal_signed, to->count, extent_of(1)))
            to->step = rule_add(rule, rule_item(rule, "interior_padding", axis), extent_of(1));
    }
}

/* concatenate */

static const Schema concatenate_schema = {
    .operands = "inputs*: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = "dimension: i64",
    .format = "$inputs, dim = $dimension" ALL_TYPES,
    .verify = verify_concat,
};

// clang-format off
const OpDef hlo_slice_rows[] = {
    {"stablehlo.slice",                &slice_schema,       VIEW(slice_shape, map_slice)},
    {"stablehlo.dynamic_slice",        &window_schema,      MOVEMENT(window_shape, map_window, 1), .plan = plan_moving_window},
    {"stablehlo.dynamic_update_slice", &update_schema,      MOVEMENT(update_shape, map_update, 2), .plan = plan_moving_window},
    {"stablehlo.concatenate",          &concatenate_schema, MOVEMENT(concat_rule, map_concat, EVERY_OPERAND)},
    {"stablehlo.pad",                  &pad_schema,         MOVEMENT(pad_shape, map_pad, 2)},
    {"stablehlo.dynamic_pad",          &dynamic_pad_schema, MOVES_AS("stablehlo.pad", pad_shape, map_pad, 2)},
    {"stablehlo.real_dynamic_slice",   &real_dynamic_slice_schema,
     MOVEMENT(slice_shape, map_slice, 1, "stablehlo.slice"), .rewrite = simplify_real_slice},
    {0},
};
// clang-format on
