/* `apply`, `min`, `max`, `if` and `yield`. */
#include "ops/dialects/affine/simplify.h"

static void parse_applied_field(Parser *parser, OpState *state, const char *const *fields)
{
    parse_applied(parser, state, fields[0], fields[1]);
}

static void print_applied_field(Printer *printer, const Op *op, const char *const *fields)
{
    print_applied(printer, op, applied_to(op, fields[1], fields[0]));
}

static const CustomDirective applied_directive = {"applied", parse_applied_field,
                                                  print_applied_field};

/* affine.apply, affine.min and affine.max */

static AppliedMap map_of(const Op *op)
{
    return (AppliedMap){"map", op_attributes(op)[0]->map, op_operands(op)};
}

static void verify_map_op(Verify *verify, const Op *op)
{
    require_input_count(verify, map_of(op));
    REQUIRE(verify, map_of(op).map->result_count > 0, "needs a map with a result");
}

static const Schema map_schema = {
    .operands = "operands*: index",
    .results = "result: index",
    .attributes = "map: map",
    .format = "@applied($operands, $map) attrs",
    .custom = CUSTOM(&applied_directive),
    .verify = verify_map_op,
};

static WantedResults wanted_by(const Op *op)
{
    return op_is(op, "affine.max") ? GREATEST_RESULT : LEAST_RESULT;
}

static void flow_map_op(Flow *flow, const Op *op)
{
    Meaning choice = wanted_by(op) == LEAST_RESULT ? MEANS_min_signed : MEANS_max_signed;
    flow_copy(flow, op->results[0].slot, flow_reduce(flow, choice, flow_map(flow, map_of(op))));
}

static Folded fold_map_op(Eval *eval, UNUSED size_t result)
{
    return fold_map(eval, map_of(eval->op), wanted_by(eval->op));
}

/* The three ops share a schema, so that one can become another in place. */
static bool simplify_map_op(Rewriter *rewriter, Op *op)
{
    if (map_of(op).map->result_count == 1)
        op->info = op_info(rewriter->module, string_of("affine.apply"));
    return drop_decided_results(rewriter, op, map_of(op), 0) ||
           simplify_map(rewriter, op, map_of(op), wanted_by(op));
}

/* Any value may be a symbol of `apply`, except one that is only fit to be a dimension. */
static const Value *misplaced_dimension(Context *context, const Op *op)
{
    for (size_t i = map_of(op).map->dimension_count; i < op->operand_count; i++)
        if (role_of(context, op->operands[i], op) == DIMENSION)
            return op->operands[i];
    return NULL;
}

static void verify_apply(Verify *verify, const Op *op)
{
    require_count(verify, "results of its map", map_of(op).map->result_count, 1);
    const Value *dimension = misplaced_dimension(verify->context, op);
    REQUIRE(verify, !dimension, "cannot use the dimension %.*s as a symbol",
            SPREAD(value_name(verify->context, dimension)));
}

/* Rebuilds the expression with dimensions for the misplaced symbols. NULL if that is not affine. */
static const AffineExpr *with_true_roles(MapBuilder *map, const Op *op, const AffineExpr *expr)
{
    if (expr->kind == AFFINE_CONSTANT)
        return expr;
    if (!expr->left) {
        Value *value = op->operands[input_number(map_of(op).map, expr)];
        bool is_dimension = role_of(map->context, value, op) == DIMENSION;
        return map_input(map, is_dimension ? AFFINE_DIMENSION : expr->kind, value);
    }
    const AffineExpr *left = with_true_roles(map, op, expr->left);
    const AffineExpr *right = with_true_roles(map, op, expr->right);
    if (!left || !right || (expr->kind != AFFINE_ADD && !affine_may_scale(expr->kind, left, right)))
        return NULL;
    return affine_binary(map->context, expr->kind, left, right);
}

/* A symbol such as `%i + 0` may have been folded to a dimension. If the map cannot take it as one,
 * the op becomes a `min`, which accepts any operand. */
static void repair_apply(Rewriter *rewriter, Op *op)
{
    if (!misplaced_dimension(rewriter->context, op))
        return;
    MapBuilder map = {rewriter->context};
    map_add_result(&map, with_true_roles(&map, op, map_of(op).map->results[0]));
    if (map.results.items[0])
        replace_map(op, map_of(op), &map);
    else
        op->info = op_info(rewriter->module, string_of("affine.min"));
}

/* affine.if */

static AppliedMap condition_of(const Op *op)
{
    return applied_to(op, "condition", "operands");
}

static void verify_if(Verify *verify, const Op *op)
{
    require_inputs(verify, condition_of(op));
    verify_branches(verify, op);
}

static const Schema if_schema = {
    .operands = "operands*: index",
    .results = "results*: any",
    .attributes = "condition: set",
    .regions = "then: block, else?: block",
    .terminator = "affine.yield",
    .format = "@applied($operands, $condition)" BRANCHES,
    .custom = CUSTOM(&applied_directive, &arrow_directive),
    .verify = verify_if,
};

static void flow_if(Flow *flow, const Op *op)
{
    Context *context = flow_context(flow);
    AppliedMap set = condition_of(op);
    Slot zero = flow_constant(flow, type_index(context), 0);
    Slot holds = flow_constant(flow, type_bool(context), true);
    for (size_t i = 0; i < set.map->result_count; i++) {
        Meaning test = set.map->is_equality[i] ? MEANS_equal : MEANS_greater_equal_signed;
        Slot passes = flow_scalar(flow, test, flow_result(flow, set, i), zero);
        holds = i == 0 ? passes : flow_scalar(flow, MEANS_and, holds, passes);
    }
    flow_branches(flow, op, holds);
}

enum { THEN, ELSE, EITHER };

static size_t region_taken(const Eval *eval, AppliedMap set)
{
    Simplifier simplifier = simplifier_of(eval, APPLIES);
    Computations constraints = flatten_map(&simplifier, set);
    const Symbolic *zero = symbolic_constant(&simplifier.algebra, 0);
    bool all_hold = true;
    for (size_t i = 0; i < constraints.count; i++) {
        const Symbolic *value = constraints.items[i]->value;
        const Symbolic *holds =
            set.map->is_equality[i] ? symbolic_equal(value, zero) : symbolic_at_least(value, zero);
        if (symbolic_is(holds, false) || known_decision(eval, i) == ALWAYS_FALSE)
            return ELSE;
        all_hold &= symbolic_is(holds, true) || known_decision(eval, i) == ALWAYS_TRUE;
    }
    return all_hold ? THEN : EITHER;
}

static bool simplify_if(Rewriter *rewriter, Op *op)
{
    size_t taken = region_taken(rewriter->eval, condition_of(op));
    if (taken != EITHER)
        return replace_with_region(rewriter, op, taken, (Values){0});
    return simplify_map(rewriter, op, condition_of(op), EVERY_RESULT) ||
           simplify_branches(rewriter, op);
}

#define MAP_OP \
    &map_schema, PURE, .flow = flow_map_op, .fold = fold_map_op, .rewrite = simplify_map_op

static const OpDef rows[] = {
    {"affine.apply", MAP_OP, .repair = repair_apply, .verify = verify_apply},
    {"affine.min", MAP_OP},
    {"affine.max", MAP_OP},
    {"affine.if", &if_schema, PURE, .flow = flow_if, .fold = fold_common_yield,
     .rewrite = simplify_if},
    {"affine.yield", &yield_schema, .traits = TERMINATOR | PURE,
     .parents = "affine.for affine.if affine.parallel"},
    {0},
};

const Dialect affine_dialect = {"affine", .rows = ROWS(rows, affine_for_rows, affine_parallel_rows,
                                                       affine_memory_rows, affine_index_rows)};
