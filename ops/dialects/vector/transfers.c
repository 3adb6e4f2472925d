/* The syntax, verifiers and kernels of `transfer_read` and `transfer_write`. */
#include "ops/dialects/vector/transfers.h"

#include "ops/dialects/vector/emit.h"
#include "ops/dialects/vector/lanes.h"
#include "ops/dialects/vector/masks.h"

Transfer transfer_of(const Op *op)
{
    bool is_write = !op_operand(op, "padding");
    return (Transfer){op_operand(op, "base"),
                      op_operand(op, "mask"),
                      op_group(op, "indices"),
                      is_write ? op->operands[0]->type : op_type(op),
                      op_attr(op, "permutation_map")->map,
                      op_attr(op, "in_bounds")};
}

Integers stored_axes(Context *context, const AffineMap *map)
{
    IntegerList axes = {0};
    for (int64_t target = 0; target < map->dimension_count; target++)
        for (size_t axis = 0; axis < map->result_count; axis++)
            if (base_axis(map, axis) == target)
                LIST_PUSH(&context->scratch, &axes, (int64_t)axis);
    return LIST_AS(Integers, axes);
}

static const Type *mask_type_of(Context *context, const Type *vector, const AffineMap *map)
{
    Integers axes = stored_axes(context, map);
    if (axes.count == 0)
        return type_shaped(context, TYPE_VECTOR, (Integers){(int64_t[]){1}, 1}, type_bool(context));
    return vector_of_axes(context, vector, axes, type_bool(context));
}

static const Type *transfer_mask_type(Context *context, const Op *op)
{
    Transfer transfer = transfer_of(op);
    return mask_type_of(context, transfer.vector, transfer.map);
}

/* Syntax. */

static int element_rank(const Type *base)
{
    return base->element->kind == TYPE_VECTOR ? base->element->rank : 0;
}

/* The map that goes without saying: the base's last axes, in order. NULL if it has too few. */
static const AffineMap *default_map(Context *context, const Type *base, const Type *vector)
{
    int count = vector->rank - element_rank(base);
    if (count < 0 || count > base->rank)
        return NULL;
    const AffineExpr *results[MAX_RANK];
    for (int i = 0; i < count; i++)
        results[i] = affine_leaf(context, AFFINE_DIMENSION, base->rank - count + i);
    return affine_map(context, (size_t)base->rank, 0, results, (size_t)count);
}

const Attr *in_bounds_attr(Context *context, size_t count, uint64_t promised)
{
    const Attr **flags = SCRATCH(context, const Attr *, count);
    for (size_t axis = 0; axis < count; axis++)
        flags[axis] = attr_bool(context, promised >> axis & 1);
    return attr_list(context, flags, count);
}

static void complete_transfer(OpState *state, const Type *base, const Type *vector)
{
    Context *context = state->context;
    if (vector->kind != TYPE_VECTOR || !type_is_ranked(base) || base->kind == TYPE_VECTOR)
        state_fail(state, "moves a vector to or from a ranked memref or tensor");
    const Attr *given = state_attr(state, "permutation_map");
    const AffineMap *map = given ? given->map : default_map(context, base, vector);
    if (!map)
        state_fail(state, "needs a permutation map, since the vector's rank does not fit the base");
    if ((int)map->result_count > vector->rank)
        state_fail(state, "has a permutation map with more results than the vector has axes");
    if (!given)
        add_attr(state, "permutation_map", attr_map(context, map));
    if (!state_attr(state, "in_bounds"))
        add_attr(state, "in_bounds", in_bounds_attr(context, map->result_count, 0));
    add_type(state, "base", base);
    if (state_group(state, "mask")->values.count > 0)
        add_type(state, "mask", mask_type_of(context, vector, map));
}

/* `{...} : source, target`, with the attributes left out where they go without saying. */
static void parse_ending(Parser *parser, OpState *state, const char *const *fields)
{
    bool is_write = state->info->def.traits & WRITES;
    take_attrs(parser, state);
    expect(parser, ":");
    const Type *source = parse_type(parser);
    expect(parser, ",");
    const Type *target = parse_type(parser);
    complete_transfer(state, is_write ? target : source, is_write ? source : target);
    add_type(state, fields[0], is_write ? source : target);
    if (is_write && target->kind == TYPE_TENSOR)
        add_type(state, "result", target);
}

static void print_ending(Printer *printer, const Op *op, UNUSED const char *const *fields)
{
    static const char *const elided[2][2] = {{"in_bounds", "in_bounds permutation_map"},
                                             {"", "permutation_map"}};
    Transfer transfer = transfer_of(op);
    const Type *base = transfer.base->type;
    const AffineMap *usual = default_map(printer->context, base, transfer.vector);
    bool has_promise = false;
    for (size_t axis = 0; axis < transfer.in_bounds->count; axis++)
        has_promise |= is_promised(&transfer, axis);
    print_attrs(printer, op, elided[has_promise][usual && affine_maps_equal(usual, transfer.map)]);
    print(printer, " : %t, %t", op->operands[0]->type, op_has(op, WRITES) ? base : transfer.vector);
}

static const CustomDirective ending_directive = {"ending", parse_ending, print_ending};

/* Verification. */

static void require_map(const Verify *verify, const Transfer *transfer)
{
    const AffineMap *map = transfer->map;
    const Type *base = transfer->base->type;
    REQUIRE(verify, map->symbol_count == 0, "expects a permutation map without symbols");
    require_count(verify, "dimensions of its map", map->dimension_count, (size_t)base->rank);
    require_count(verify, "results of its map", map->result_count,
                  (size_t)(transfer->vector->rank - element_rank(base)));
    require_count(verify, "'in_bounds' flags", transfer->in_bounds->count, map->result_count);
    uint64_t seen = 0;
    for (size_t axis = 0; axis < map->result_count; axis++) {
        const AffineExpr *result = map->results[axis];
        if (result->kind == AFFINE_CONSTANT && result->value == 0)
            continue;
        REQUIRE(verify, result->kind == AFFINE_DIMENSION && !(seen >> result->value & 1),
                "expects each result of its map to be 0, or a dimension of its own");
        seen |= 1ULL << result->value;
    }
}

static void verify_transfer(Verify *verify, const Op *op)
{
    Transfer transfer = transfer_of(op);
    const Type *element = transfer.base->type->element;
    require_count(verify, "indices", transfer.indices.count, (size_t)transfer.base->type->rank);
    REQUIRE(verify, element_rank(transfer.base->type) <= transfer.vector->rank,
            "expects the vector to have at least the rank of the base's elements");
    REQUIRE(verify, row_bits(element) <= 0 || row_bits(transfer.vector) % row_bits(element) == 0,
            "expects a row of the vector to be a whole number of the base's elements");
    require_map(verify, &transfer);
    if (!transfer.mask)
        return;
    REQUIRE(verify, element->kind != TYPE_VECTOR, "cannot mask a base whose elements are vectors");
    require_type(verify, "its mask", transfer.mask->type, transfer_mask_type(verify->context, op));
}

static void verify_read(Verify *verify, const Op *op)
{
    const Type *lane = type_scalar(op_operand(op, "padding")->type);
    REQUIRE(verify,
            type_is_integer_or_index(lane) || lane->kind == TYPE_FLOAT || lane->kind == TYPE_OPAQUE,
            "cannot read lanes of '%s'", type_text(lane));
    verify_transfer(verify, op);
}

static void verify_write(Verify *verify, const Op *op)
{
    verify_transfer(verify, op);
    Transfer transfer = transfer_of(op);
    REQUIRE(verify, stored_axes(verify->context, transfer.map).count == transfer.map->result_count,
            "cannot broadcast");
    require_count(verify, "results", op->result_count, transfer.base->type->kind == TYPE_TENSOR);
    if (op->result_count > 0)
        require_type(verify, "its result", op_type(op), transfer.base->type);
}

static const Schema read_schema = {
    .operands = "base: ranked_tensor|ranked_memref, indices*: index, padding: =element(base), "
                "mask?: vector<i1>",
    .results = "vector: vector",
    .attributes = "in_bounds: bool_list, permutation_map: map",
    .format = "$base[$indices], $padding{, $mask}@ending($vector)",
    .custom = CUSTOM(&ending_directive),
    .verify = verify_read,
};

static const Schema write_schema = {
    .operands = "valueToStore: vector, base: ranked_tensor|ranked_memref, indices*: index, "
                "mask?: vector<i1>",
    .results = "result?: ranked_tensor",
    .attributes = "in_bounds: bool_list, permutation_map: map",
    .format = "$valueToStore, $base[$indices]{, $mask}@ending($valueToStore)",
    .custom = CUSTOM(&ending_directive),
    .verify = verify_write,
};

/* Kernels. */

/* The axis of the window that each axis of the vector runs along, or BROADCAST. */
static int64_t window_axis(const Transfer *transfer, size_t axis)
{
    const AffineMap *map = transfer->map;
    if (axis < map->result_count)
        return base_axis(map, axis);
    return (int64_t)(map->dimension_count + axis - map->result_count);
}

static Array *open_transfer(const Eval *eval, Window *window, const Transfer *transfer,
                            Integers extents)
{
    Array *base =
        window_open(eval, window, op_has(eval->op, WRITES) ? 1 : 0, transfer->vector->element);
    window->mask = eval_mask(eval);
    for (size_t axis = 0; axis < extents.count; axis++) {
        int64_t target = window_axis(transfer, axis);
        if (axis >= transfer->map->result_count) {
            if (window->extents[target] != extents.items[axis] || outer_operand(eval, OUTER_MASK))
                unsupported(eval, "has no meaning for part of an element of its base");
        } else if (target != BROADCAST) {
            window->extents[target] = extents.items[axis];
            window->may_leave |= (uint64_t)!is_promised(transfer, axis) << target;
        }
    }
    return base;
}

/* Lanes in the window's order, as a view in the vector's. */
static Array *in_vector_order(Context *context, const Transfer *transfer, const Array *lanes,
                              Integers extents)
{
    Array *view = array_view(context, lanes, extents, NULL);
    for (size_t axis = 0; axis < extents.count; axis++)
        if (window_axis(transfer, axis) != BROADCAST)
            view->strides[axis] = lanes->strides[window_axis(transfer, axis)];
    return view;
}

Array *in_window_order(Context *context, const Transfer *transfer, const Array *vector,
                       Integers extents)
{
    int64_t axes[MAX_RANK];
    for (size_t axis = 0; axis < vector->rank; axis++)
        axes[axis] = window_axis(transfer, axis);
    return array_broadcast(context, vector, extents, axes);
}

static Array *eval_padding(const Eval *eval, const Window *window)
{
    Fact padding = eval_fact(eval, "padding");
    if (padding.kind == FACT_ARRAY)
        return array_broadcast(eval->context, padding.array, window_extents(window), NULL);
    return array_splat(eval->context, window->base->element, window_extents(window), padding);
}

static void eval_read(Eval *eval)
{
    Context *context = eval->context;
    Transfer transfer = transfer_of(eval->op);
    Integers extents = eval_extents(eval, transfer.vector, (Integers){0});
    Window window;
    open_transfer(eval, &window, &transfer, extents);
    Array *lanes = window_read(eval, &window, eval_padding(eval, &window));
    Array *vector = in_vector_order(context, &transfer, lanes, extents);
    Array *passthru = outer_operand(eval, OUTER_PASSTHRU);
    if (passthru) {
        Array *mask =
            array_reshape(context, outer_operand(eval, OUTER_MASK), window_extents(&window));
        vector = select_lanes(eval, in_vector_order(context, &transfer, mask, extents), vector,
                              passthru);
    }
    eval_return(eval, vector);
}

static void eval_write(Eval *eval)
{
    Transfer transfer = transfer_of(eval->op);
    Array *vector = eval_array_at(eval, 0);
    Window window;
    Array *base = open_transfer(eval, &window, &transfer, array_extents(vector));
    window_write(eval, &window,
                 in_window_order(eval->context, &transfer, vector, window_extents(&window)));
    eval_return(eval, base);
}

static void transfer_rule(Rule *rule)
{
    if (op_has(rule->op, WRITES))
        like_second_operand(rule);
    if (!rule_checks(rule))
        return;
    Transfer transfer = transfer_of(rule->op);
    RuleWindow window = {op_has(rule->op, WRITES) ? 1 : 0};
    for (size_t axis = 0; axis < transfer.indices.count; axis++)
        window.lanes[axis] = 1;
    for (size_t axis = 0; axis < transfer.map->result_count; axis++) {
        int64_t target = base_axis(transfer.map, axis);
        if (target == BROADCAST)
            continue;
        window.lanes[target] = transfer.vector->extents[axis];
        window.covered |= 1ULL << target;
        window.may_leave |= (uint64_t)!is_promised(&transfer, axis) << target;
    }
    Fact fits = transfer.vector->scalable ? UNKNOWN : window_fits(rule, &window);
    (mask_of(rule->op) ? rule_demand_unless : rule_demand_truth)(rule, fits, LANES_INSIDE);
}

const OpDef vector_transfer_rows[] = {
    {"vector.transfer_read", &read_schema, READS | ACCESSES_LANES, .eval = eval_read,
     .emit = emit_transfer, .fold = fold_transfer_read, .rewrite = simplify_transfer,
     .data = &(const Maskable){transfer_mask_type, "padding", true}, .shape = transfer_rule},
    {"vector.transfer_write", &write_schema, WRITES | ACCESSES_LANES, .eval = eval_write,
     .emit = emit_transfer, .infer = infer_transfer_write, .fold = fold_transfer_write,
     .rewrite = simplify_transfer_write,
     .data = &(const Maskable){transfer_mask_type, "base", false}, .shape = transfer_rule},
    {0},
};
