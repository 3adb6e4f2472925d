/* `for` and `parallel`. A loop runs from the greatest of its lower bounds to the least of its upper
 * ones. The iterations of `parallel` run one after another, the last index fastest. */
#include "ops/affine/simplify.h"
#include "ops/memref/memref.h"
#include "ops/shaped/axes.h"

enum { LOWER, UPPER, SIDES };

static const struct {
    /* What stands before the bound, and before a choice among several. */
    const char *lead, *choice;
    Meaning meaning;
    Wanted wanted;
    /* The fields of `for`, and then those of `parallel`. */
    const char *operands, *map;
    const char *maps, *groups;
} sides[SIDES] = {
    {"=", "max", MEANS_max_signed, GREATEST_RESULT, "lower", "lowerBoundMap", "lowerBoundsMap",
     "lowerBoundsGroups"},
    {"to", "min", MEANS_min_signed, LEAST_RESULT, "upper", "upperBoundMap", "upperBoundsMap",
     "upperBoundsGroups"},
};

/* What is known of the distance from the greatest lower bound to the least upper one. */
static Bounds span_between(Algebra *algebra, Sums lower, Sums upper)
{
    Bounds span = {INT64_MAX, INT64_MAX};
    for (size_t i = 0; i < lower.count; i++) {
        for (size_t k = 0; k < upper.count && algebra_continues(algebra); k++) {
            Bounds pair = sum_bounds(sum_subtract(algebra, upper.items[k], lower.items[i]));
            span = (Bounds){smaller(span.low, pair.low), smaller(span.high, pair.high)};
        }
    }
    return algebra->has_failed ? UNBOUNDED : span;
}

/* affine.for */

static Applied bound_of(const Op *op, size_t side)
{
    return applied_to(op, sides[side].map, sides[side].operands);
}

/* bound ::= value | integer | (`max` | `min`)? map `(` dimensions `)` (`[` symbols `]`)? */
static void parse_bound(Parser *parser, Draft *draft, size_t side)
{
    expect(parser, sides[side].lead);
    bool has_choice = take(parser, sides[side].choice);
    if (peek(parser) != '%' && !peek_integer(parser)) {
        const AffineMap *map = parse_applied(parser, draft, sides[side].operands, sides[side].map);
        if (map->result_count > 1 && !has_choice)
            draft_fail(draft, "needs '%s' before a bound with several results", sides[side].choice);
        return;
    }
    MapDraft map = {parser->context};
    map_add_result(&map, peek(parser) == '%'
                             ? map_input(&map, AFFINE_SYMBOL, parse_operand(parser))
                             : affine_leaf(map.context, AFFINE_CONSTANT, parse_integer(parser)));
    draft_map(draft, sides[side].operands, sides[side].map, &map);
}

static void parse_for(Parser *parser, Draft *draft)
{
    const Type *index = type_index(parser->context);
    ParameterList parameters = {0};
    LIST_PUSH(&parser->context->scratch, &parameters, parse_parameter(parser, index));
    parse_bound(parser, draft, LOWER);
    parse_bound(parser, draft, UPPER);
    int64_t step = take(parser, "step") ? parse_integer(parser) : 1;
    draft_attr(draft, "step", attr_integer(parser->context, index, step));
    take_carried(parser, draft, "iter_args", "initial", &parameters);
    parse_body(parser, draft, &parameters);
    take_attrs(parser, draft);
}

static void print_bound(Printer *printer, const Op *op, size_t side)
{
    Applied bound = bound_of(op, side);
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
                sides[side].map);
        require_inputs(verify, bound_of(op, side));
    }
    /* MLIR reads a step of zero. Running the loop then fails. */
    REQUIRE(verify, op_number(op, "step") >= 0, "needs a positive step");
    require_carried(verify, op_group(op, "initial"));
    require_indices(verify, (Values){op_body(op, 0)->arguments.items, 1});
}

static const Form for_form = {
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
    Draft *first = rewriter_draft(rewriter, "affine.apply");
    draft_operands(first, "operands", bound_of(op, LOWER).operands);
    draft_attr(first, "map", op_attr(op, sides[LOWER].map));
    ValueList arguments = {0};
    LIST_PUSH(&rewriter->context->scratch, &arguments,
              op_result(rewriter_insert(rewriter, first), 0));
    for (size_t i = 0; i < op->result_count; i++)
        LIST_PUSH(&rewriter->context->scratch, &arguments, op_group(op, "initial").items[i]);
    return replace_with_region(rewriter, op, 0, LIST_AS(Values, arguments));
}

static bool simplify_for(Rewriter *rewriter, Op *op)
{
    for (size_t side = 0; side < SIDES; side++)
        if (simplify_map(rewriter, op, bound_of(op, side), sides[side].wanted))
            return true;
    Simplifier simplifier = simplifier_of(rewriter->eval, APPLIES);
    Sums lower = flatten_map(&simplifier, bound_of(op, LOWER));
    Sums upper = flatten_map(&simplifier, bound_of(op, UPPER));
    Bounds span = span_between(&simplifier.algebra, lower, upper);
    if (span.high <= 0)
        return replace_op(rewriter, op, op_group(op, "initial"));
    if (span.low > 0 && span.high != INT64_MAX && span.high <= op_number(op, "step") &&
        lower.count == 1)
        return inline_only_trip(rewriter, op);
    return simplify_carried(rewriter, op, "initial", span.low > 0);
}

/* affine.parallel. The results of each map are in groups, one group for each index. */

static Applied bounds_of(const Op *op, size_t side)
{
    size_t first = side == LOWER ? 0 : applied_end(op, bounds_of(op, LOWER));
    return applied_at(op, sides[side].maps, first);
}

static size_t group_size(Context *context, const Op *op, size_t side, size_t group)
{
    const Array *sizes = op_attr(op, sides[side].groups)->value.array;
    return array_nth(context, sizes, (int64_t)group).word;
}

static const Attr *groups_attr(Context *context, Integers sizes)
{
    const Type *i32 = type_integer(context, 32);
    Integers extents = {&(int64_t){(int64_t)sizes.count}, 1};
    Array *array = array_new(context, i32, extents);
    for (size_t i = 0; i < sizes.count; i++)
        array_set(context, array, (int64_t)i, number_from_integer(context, i32, sizes.items[i]));
    return attr_constant(context, type_shaped(context, TYPE_TENSOR, extents, i32),
                         fact_array(array));
}

static void parse_groups(Parser *parser, Draft *draft, size_t side)
{
    MapDraft map = {parser->context};
    IntegerList sizes = {0};
    expect(parser, sides[side].lead);
    expect(parser, "(");
    while (list_continues(parser, sizes.count, ")")) {
        uint32_t before = map.results.count;
        bool has_choice = take(parser, sides[side].choice);
        if (has_choice)
            expect(parser, "(");
        parse_subscripts(parser, &map, has_choice ? ")" : NULL);
        LIST_PUSH(&parser->context->scratch, &sizes, map.results.count - before);
    }
    draft_map(draft, "operands", sides[side].maps, &map);
    draft_attr(draft, sides[side].groups, groups_attr(parser->context, LIST_AS(Integers, sizes)));
}

static Integers parse_steps(Parser *parser, size_t depth)
{
    MapDraft map = {parser->context};
    const char *start = parser->at;
    bool is_given = take(parser, "step");
    if (is_given) {
        expect(parser, "(");
        parse_subscripts(parser, &map, ")");
        depth = map.results.count;
    }
    int64_t *steps = SCRATCH(parser->context, int64_t, depth);
    for (size_t i = 0; i < depth; i++) {
        if (is_given && map.results.items[i]->kind != AFFINE_CONSTANT)
            parse_fail_at(parser, start, "steps must be constants");
        steps[i] = is_given ? map.results.items[i]->value : 1;
    }
    return (Integers){steps, depth};
}

static const Attr *parse_reductions(Parser *parser)
{
    AttrList kinds = {0};
    bool is_given = take(parser, "reduce");
    if (is_given)
        expect(parser, "(");
    while (is_given && list_continues(parser, kinds.count, ")")) {
        const char *start = parser->at;
        uint64_t kind;
        if (!enum_find(&atomic_kind, parse_string(parser), &kind))
            parse_fail_at(parser, start, "expected a reduction, one of: %s", atomic_kind.keywords);
        LIST_PUSH(&parser->context->scratch, &kinds,
                  attr_enum(parser->context, &atomic_kind, kind));
    }
    return attr_list(parser->context, kinds.items, kinds.count);
}

static void parse_parallel(Parser *parser, Draft *draft)
{
    ParameterList indices = parse_indices(parser);
    parse_groups(parser, draft, LOWER);
    parse_groups(parser, draft, UPPER);
    Integers steps = parse_steps(parser, indices.count);
    draft_attr(draft, "steps", attr_integer_list(parser->context, steps));
    draft_attr(draft, "reductions", parse_reductions(parser));
    take_result_arrow(parser, draft);
    parse_body(parser, draft, &indices);
    take_attrs(parser, draft);
}

static void print_groups(Printer *printer, const Op *op, size_t side)
{
    print(printer, " %s (", sides[side].lead);
    for (size_t i = 0, first = 0; i < op_integers(op, "steps").count; i++) {
        size_t size = group_size(printer->context, op, side, i);
        put_separator(printer->text, i);
        if (size > 1)
            print(printer, "%s(", sides[side].choice);
        print_subscripts(printer, bounds_of(op, side), first, size);
        if (size > 1)
            print(printer, ")");
        first += size;
    }
    print(printer, ")");
}

static void print_steps(Printer *printer, Integers steps)
{
    if (are_all(steps, 1))
        return;
    for (size_t i = 0; i < steps.count; i++)
        print(printer, i == 0 ? " step (%d" : ", %d", steps.items[i]);
    print(printer, ")");
}

static uint64_t reduction_kind(const Op *op, size_t result)
{
    return op_attr(op, "reductions")->items[result]->choice;
}

static void print_parallel(Printer *printer, const Op *op)
{
    print(printer, " (%V)", block_arguments(op_body(op, 0)));
    print_groups(printer, op, LOWER);
    print_groups(printer, op, UPPER);
    print_steps(printer, op_integers(op, "steps"));
    for (size_t i = 0; i < op->result_count; i++) {
        print(printer, i == 0 ? " reduce (\"" : ", \"");
        put_enum(printer->text, &atomic_kind, reduction_kind(op, i));
        print(printer, i + 1 == op->result_count ? "\")" : "\"");
    }
    print_result_arrow(printer, op);
    print_body(printer, op, 0);
    print_attrs(
        printer, op,
        "reductions lowerBoundsMap lowerBoundsGroups upperBoundsMap upperBoundsGroups steps");
}

static void require_groups(const Verify *verify, const Op *op, size_t side, size_t depth)
{
    const Attr *groups = op_attr(op, sides[side].groups);
    REQUIRE(verify,
            type_is_signless(groups->type->element, 32) && groups->value.kind == FACT_ARRAY &&
                array_count(groups->value.array) == (int64_t)depth,
            "expects '%s' to have an i32 for each of its %zu indices", sides[side].groups, depth);
    size_t total = 0;
    for (size_t i = 0; i < depth; i++) {
        size_t size = group_size(verify->context, op, side, i);
        REQUIRE(verify, size > 0, "needs at least one bound in each '%s'", sides[side].choice);
        total += size;
    }
    require_count(verify, "bounds", bounds_of(op, side).map->result_count, total);
    require_inputs(verify, bounds_of(op, side));
}

/* Unlike `atomic_rmw`, a reduction that compares integers takes their sign from the type. */
static bool can_reduce(uint64_t kind, const Type *type)
{
    Meaning meaning = atomic_meaning(kind);
    if (meaning == MEANS_max_signed || meaning == MEANS_min_signed)
        return type->kind == TYPE_INTEGER && type->signedness == SIGNED;
    if (meaning == MEANS_max_unsigned || meaning == MEANS_min_unsigned)
        return type->kind == TYPE_INTEGER && type->signedness == UNSIGNED;
    return atomic_admits(kind, type) && (meaning == NO_MEANING || type->kind != TYPE_INDEX);
}

static void verify_parallel(Verify *verify, const Op *op)
{
    Values indices = block_arguments(op_body(op, 0));
    require_indices(verify, indices);
    require_count(verify, "steps", op_integers(op, "steps").count, indices.count);
    for (size_t side = 0; side < SIDES; side++)
        require_groups(verify, op, side, indices.count);
    require_count(verify, "operands", op->operand_count, applied_end(op, bounds_of(op, UPPER)));
    require_count(verify, "reductions", op_attr(op, "reductions")->count, op->result_count);
    for (size_t i = 0; i < op->result_count; i++)
        REQUIRE(verify, can_reduce(reduction_kind(op, i), op->results[i].type),
                "has a reduction that does not work on '%s'", type_text(op->results[i].type));
    require_result_types(verify, "yielded values", block_yields(op_body(op, 0)));
    name_subscripts(NULL, (Op *)op);
}

static const Form parallel_form = {
    .operands = "operands*: index",
    .results = "results*: any",
    .attributes = "reductions: [atomic_kind], lowerBoundsMap: map, lowerBoundsGroups: dense, "
                  "upperBoundsMap: map, upperBoundsGroups: dense, steps: i64_list",
    .enums = ENUMS(&atomic_kind),
    .regions = "body: block",
    .terminator = "affine.yield",
    .parse = parse_parallel,
    .print = print_parallel,
    .verify = verify_parallel,
};

/* What a reduction of nothing gives. Unknown for `assign`, and where the type has no such value. */
static Fact identity_of(Context *context, const Op *op, size_t result)
{
    Special neutral = meaning_laws[atomic_meaning(reduction_kind(op, result))].neutral;
    return special_value(context, op->results[result].type,
                         neutral == NEGATIVE_ZERO ? ZERO : neutral);
}

static void eval_no_identity(Eval *eval)
{
    eval->results[0] = POISON;
}

static Slots flow_identities(Flow *flow, const Op *op)
{
    static const OpDef no_identity = {"identity", .traits = PURE, .eval = eval_no_identity};
    Slot *slots = SCRATCH(flow_context(flow), Slot, op->result_count);
    for (size_t i = 0; i < op->result_count; i++) {
        Fact identity = identity_of(flow_context(flow), op, i);
        const Type *type = op->results[i].type;
        slots[i] = fact_is_number(identity) ? flow_number(flow, type, identity)
                                            : flow_step(flow, op, &no_identity, NO_SLOTS, type);
    }
    return (Slots){slots, op->result_count};
}

static Counter *flow_counters(Flow *flow, const Op *op)
{
    Context *context = flow_context(flow);
    Integers steps = op_integers(op, "steps");
    Counter *counters = SCRATCH(context, Counter, steps.count);
    for (size_t side = 0; side < SIDES; side++) {
        Slots bounds = flow_map(flow, bounds_of(op, side));
        for (size_t i = 0; i < steps.count; i++) {
            Slots group = {bounds.items, group_size(context, op, side, i)};
            Slot *bound = side == LOWER ? &counters[i].lower : &counters[i].upper;
            *bound = flow_reduce(flow, sides[side].meaning, group);
            bounds = slots_from(bounds, group.count);
        }
    }
    for (size_t i = 0; i < steps.count; i++) {
        counters[i].index = op_body(op, 0)->arguments.items[i]->slot;
        counters[i].step = flow_mixed(flow, (Mixed){.number = steps.items[i]});
    }
    return counters;
}

static void flow_parallel(Flow *flow, const Op *op)
{
    const Block *body = op_body(op, 0);
    const Counter *counters = flow_counters(flow, op);
    Slots results = flow_results(flow, op);
    Slots totals = flow_temporaries(flow, results);
    Nest nest = flow_nest_begin(flow, counters, body->arguments.count, totals,
                                flow_identities(flow, op), results);
    Slots terms = flow_body(flow, body);
    Slot *reduced = SCRATCH(flow_context(flow), Slot, terms.count);
    for (size_t i = 0; i < terms.count; i++) {
        Meaning meaning = atomic_meaning(reduction_kind(op, i));
        reduced[i] =
            meaning ? flow_scalar(flow, meaning, totals.items[i], terms.items[i]) : terms.items[i];
    }
    flow_nest_end(flow, nest, (Slots){reduced, terms.count});
}

static bool never_runs(const Eval *eval, const Op *op)
{
    Simplifier simplifier = simplifier_of(eval, APPLIES);
    Sums lower = flatten_map(&simplifier, bounds_of(op, LOWER));
    Sums upper = flatten_map(&simplifier, bounds_of(op, UPPER));
    for (size_t i = 0; i < op_integers(op, "steps").count; i++) {
        lower.count = group_size(eval->context, op, LOWER, i);
        upper.count = group_size(eval->context, op, UPPER, i);
        if (span_between(&simplifier.algebra, lower, upper).high <= 0)
            return true;
        lower.items += lower.count;
        upper.items += upper.count;
    }
    return false;
}

static bool replace_with_identities(Rewriter *rewriter, Op *op)
{
    Context *context = rewriter->context;
    for (size_t i = 0; i < op->result_count; i++)
        if (!can_build_constant(op->results[i].type, identity_of(context, op, i)))
            return false;
    Value **values = SCRATCH(context, Value *, op->result_count);
    for (size_t i = 0; i < op->result_count; i++)
        values[i] = build_constant(rewriter, op->results[i].type, identity_of(context, op, i));
    return replace_op(rewriter, op, (Values){values, op->result_count});
}

static bool simplify_parallel(Rewriter *rewriter, Op *op)
{
    for (size_t side = 0; side < SIDES; side++)
        if (simplify_map(rewriter, op, bounds_of(op, side), EVERY_RESULT))
            return true;
    return never_runs(rewriter->eval, op) && replace_with_identities(rewriter, op);
}

const OpDef affine_loop_rows[] = {
    {"affine.for", &for_form, PURE, .flow = flow_for, .rewrite = simplify_for},
    {"affine.parallel", &parallel_form, PURE, .flow = flow_parallel, .rewrite = simplify_parallel,
     .repair = name_subscripts},
    {0},
};
