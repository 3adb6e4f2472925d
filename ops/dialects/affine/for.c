/* `affine.for` */
#include "ops/dialects/affine/bounds.h"

/* These come first in the signature, and in this order. */
static const struct {
    const char *operands, *map;
} fields[SIDES] = {{"lower", "lowerBoundMap"}, {"upper", "upperBoundMap"}};

static AppliedMap bound_of(const Op *op, size_t side)
{
    const Field *group = &op->info->signature->operands.items[side];
    return (AppliedMap){fields[side].map, op_attributes(op)[side]->map, field_operands(op, group)};
}

/* bound ::= value | integer | (`max` | `min`)? map `(` dimensions `)` (`[` symbols `]`)? */
static void parse_bound(Parser *parser, OpState *state, size_t side)
{
    expect(parser, sides[side].lead);
    bool has_choice = take(parser, sides[side].choice);
    if (peek(parser) != '%' && !peek_integer(parser)) {
        const AffineMap *map =
            parse_applied(parser, state, fields[side].operands, fields[side].map);
        if (map->result_count > 1 && !has_choice)
            state_fail(state, "needs '%s' before a bound with several results", sides[side].choice);
        return;
    }
    MapBuilder map = {parser->context};
    map_add_result(&map, peek(parser) == '%'
                             ? map_input(&map, AFFINE_SYMBOL, parse_operand(parser))
                             : affine_leaf(map.context, AFFINE_CONSTANT, parse_integer(parser)));
    add_applied_map(state, fields[side].operands, fields[side].map, &map);
}

static void parse_for(Parser *parser, OpState *state)
{
    const Type *index = type_index(parser->context);
    ParameterList parameters = {0};
    LIST_PUSH(&parser->context->scratch, &parameters, parse_parameter(parser, index));
    parse_bound(parser, state, LOWER);
    parse_bound(parser, state, UPPER);
    int64_t step = take(parser, "step") ? parse_integer(parser) : 1;
    add_attr(state, "step", attr_integer(parser->context, index, step));
    take_carried(parser, state, "iter_args", "initial", &parameters);
    parse_body(parser, state, &parameters);
    take_attrs(parser, state);
}

static void print_bound(Printer *printer, const Op *op, size_t side)
{
    AppliedMap bound = bound_of(op, side);
    const AffineExpr *first = bound.map->results[0];
    print(printer, " %s ", sides[side].lead);
    if (bound.map->result_count > 1) {
        print(printer, "%s ", sides[side].choice);
        print_applied(printer, op, bound);
    } else if (first->kind == AFFINE_CONSTANT && bound.operands.count == 0) {
        print(printer, "%d", first->value);
    } else if (first->kind == AFFINE_SYMBOL && bound.operands.count == 1) {
        print_value(printer, bound.operands.items[0]);
    } else {
        print_applied(printer, op, bound);
    }
}

static void print_for(Printer *printer, const Op *op)
{
    print(printer, " %p", op_body(op, 0)->arguments.items[0]);
    print_bound(printer, op, LOWER);
    print_bound(printer, op, UPPER);
    if (op_number(op, "step") != 1)
        print(printer, " step %d", op_number(op, "step"));
    print_carried(printer, op, "iter_args", op_group(op, "initial"));
    print_body(printer, op, 0);
    print_attrs(printer, op, "lowerBoundMap upperBoundMap step");
}

static void verify_for(Verify *verify, const Op *op)
{
    for (size_t side = 0; side < SIDES; side++) {
        REQUIRE(verify, bound_of(op, side).map->result_count > 0, "needs a result in its '%s'",
                fields[side].map);
        require_inputs(verify, bound_of(op, side));
    }
    /* MLIR reads a step of zero. Running the loop then fails. */
    REQUIRE(verify, op_number(op, "step") >= 0, "needs a positive step");
    require_carried(verify, op_group(op, "initial"));
    require_indices(verify, (Values){op_body(op, 0)->arguments.items, 1});
}

static const Schema for_schema = {
    .operands = "lower*: index, upper*: index, initial*: any",
    .results = "results*: any",
    .attributes = "lowerBoundMap: map, upperBoundMap: map, step: index",
    .regions = "body: block",
    .terminator = "affine.yield",
    .parse = parse_for,
    .print = print_for,
    .verify = verify_for,
};

static Slot flow_bound(Flow *flow, const Op *op, size_t side)
{
    return flow_reduce(flow, sides[side].meaning, flow_map(flow, bound_of(op, side)));
}

static void flow_for(Flow *flow, const Op *op)
{
    Counter counter = {.step = flow_mixed(flow, (Mixed){.number = op_number(op, "step")})};
    counter.lower = flow_bound(flow, op, LOWER);
    counter.upper = flow_bound(flow, op, UPPER);
    flow_counted_loop(flow, op, counter, op_group(op, "initial"));
}

/* The lower bound must have one result, since the greatest of several is not a dimension. */
static bool inline_only_trip(Rewriter *rewriter, Op *op)
{
    OpState *first = new_op_state(rewriter, "affine.apply");
    add_operands(first, "operands", bound_of(op, LOWER).operands);
    add_attr(first, "map", op_attr(op, fields[LOWER].map));
    return inline_one_trip(rewriter, op, op_result(rewriter_insert(rewriter, first), 0));
}

static bool simplify_for(Rewriter *rewriter, Op *op)
{
    if (rewriter->has_folded_regions && op->result_count == 0)
        return false;
    AppliedMap bounds[SIDES] = {bound_of(op, LOWER), bound_of(op, UPPER)};
    if (drop_decided_results(rewriter, op, bounds[UPPER], bounds[LOWER].map->result_count - 1) ||
        drop_decided_results(rewriter, op, bounds[LOWER], 0) ||
        simplify_map(rewriter, op, bounds[LOWER], GREATEST_RESULT) ||
        simplify_map(rewriter, op, bounds[UPPER], LEAST_RESULT))
        return true;
    Simplifier simplifier = simplifier_of(rewriter->eval, APPLIES);
    Computations lower = flatten_map(&simplifier, bounds[LOWER]);
    Computations upper = flatten_map(&simplifier, bounds[UPPER]);
    Bounds span = span_between(&simplifier.algebra, lower, upper);
    if (span.max <= 0)
        return replace_op(rewriter, op, op_group(op, "initial"));
    if (span.min > 0 && span.max != UNBOUNDED && span.max <= op_number(op, "step") &&
        lower.count == 1)
        return inline_only_trip(rewriter, op);
    return simplify_carried(rewriter, op, span.min > 0);
}

const OpDef affine_for_rows[] = {
    {"affine.for", &for_schema, PURE, .flow = flow_for, .rewrite = simplify_for},
    {0},
};
