/* The ops that make masks, and `vector.mask`, which applies one to the op inside it. */
#include "ops/vector/masks.h"

#include "ops/func/func.h"
#include "ops/regions.h"

static Array *outer_operand(const Eval *eval, size_t operand)
{
    const Op *parent = op_parent(eval->op);
    if (!op_is(parent, "vector.mask") || operand >= parent->operand_count)
        return NULL;
    return eval_array_at(eval, eval->op->operand_count + operand);
}

Array *outer_mask(const Eval *eval)
{
    return outer_operand(eval, 0);
}

Array *outer_passthru(const Eval *eval)
{
    return outer_operand(eval, 1);
}

Array *eval_mask(const Eval *eval)
{
    Array *mask = outer_mask(eval);
    if (op_operand(eval->op, "mask")) {
        Array *own = eval_array(eval, "mask");
        mask = mask ? select_lanes(eval, mask, own, mask) : own;
    }
    bool is_full =
        mask && array_is_uniform(mask) && fact_is_word(array_nth(eval->context, mask, 0), 1);
    return is_full ? NULL : mask;
}

bool mask_is_off(const Eval *eval, const Array *mask)
{
    return mask && array_is_splat(mask) && fact_is_word(array_nth(eval->context, mask, 0), 0);
}

bool lane_is_on(const Eval *eval, const Array *mask, int64_t lane)
{
    Fact bit = mask ? array_nth(eval->context, mask, lane) : fact_word(1);
    DEMAND(eval, bit.kind == FACT_WORD, "is given poison in lane %lld of its mask",
           (long long)lane);
    return bit.word;
}

Array *select_lanes(const Eval *eval, Array *mask, Array *on, Array *off)
{
    Scalar select = {MEANS_select, .from = on->element, .to = on->element};
    return map_scalar(eval, &select, (Fact[]){fact_array(mask), fact_array(on), fact_array(off)})
        .array;
}

bool mask_known_to_be(const Eval *eval, const Value *mask, bool bit)
{
    if (!mask)
        return bit;
    Fact fact = known(eval, mask);
    if (fact.kind == FACT_ARRAY && array_is_uniform(fact.array))
        return fact_is_word(array_nth(eval->context, fact.array, 0), bit);
    return known_to_be(eval, mask, bit);
}

Folded fold_to_every_lane(const Eval *eval, Fact lane)
{
    const Type *type = op_type(eval->op);
    if (!fact_is_constant(lane))
        return unchanged();
    return folded_to(type_is_shaped(type) ? fact_with_elements(eval->context, type, 1, &lane)
                                          : lane);
}

Folded fold_to_fallback(const Eval *eval, Value *fallback)
{
    if (!fallback || fallback->type == op_type(eval->op))
        return forward(fallback);
    bool is_lane = fallback->type == op_type(eval->op)->element;
    return is_lane ? fold_to_every_lane(eval, known(eval, fallback)) : unchanged();
}

const Type *vector_of_axes(Context *context, const Type *vector, Integers axes, const Type *element)
{
    int64_t *extents = SCRATCH(context, int64_t, axes.count);
    Type type = {TYPE_VECTOR, .element = element, .rank = (int)axes.count, .extents = extents};
    for (size_t i = 0; i < axes.count; i++) {
        extents[i] = vector->extents[axes.items[i]];
        type.scalable |= (uint64_t)type_is_scalable_at(vector, (size_t)axes.items[i]) << i;
    }
    return type_intern(context, &type);
}

const Type *mask_type_for(Context *context, const Type *vector)
{
    return type_with_element(context, vector, type_bool(context));
}

const Type *result_mask_type(Context *context, const Op *op)
{
    return mask_type_for(context, op_type(op));
}

/* vector.create_mask and vector.constant_mask. A mask of rank 0 has one bound, as if its extent
 * were 1. */

static size_t bound_count(const Type *type)
{
    return (size_t)larger(type->rank, 1);
}

static int64_t bounded_extent(const Type *type, size_t axis)
{
    return type->rank > 0 ? type->extents[axis] : 1;
}

/* Only the axes that a bound cuts are stored. The rest are repeated. */
static Array *box_mask(const Eval *eval, Integers bounds)
{
    Context *context = eval->context;
    Integers extents = eval_extents(eval, op_type(eval->op), (Integers){0});
    for (size_t axis = 0; axis < bounds.count; axis++)
        if (bounds.items[axis] <= 0)
            return array_splat(context, type_bool(context), extents, fact_word(0));
    int64_t stored[MAX_RANK];
    int64_t enabled[MAX_RANK];
    for (size_t axis = 0; axis < extents.count; axis++) {
        bool is_cut = bounds.items[axis] < extents.items[axis];
        stored[axis] = is_cut ? extents.items[axis] : 1;
        enabled[axis] = is_cut ? bounds.items[axis] : 1;
    }
    Array *mask = array_new(context, type_bool(context), (Integers){stored, extents.count});
    array_fill(context, array_view(context, mask, (Integers){enabled, mask->rank}, mask->strides),
               fact_word(1));
    return array_broadcast(context, mask, extents, NULL);
}

/* Whether a bound is a product with vscale that covers a scalable axis on every machine. */
static bool covers_scalable_axis(const Eval *eval, const Value *bound, int64_t extent)
{
    enum { LARGEST_FACTOR = 1 << 20 };
    if (defined_by(bound, "vector.vscale"))
        return extent == 1;
    const Op *product = defined_by(bound, "arith.muli");
    for (size_t side = 0; product && side < 2; side++) {
        int64_t factor;
        if (defined_by(product->operands[side], "vector.vscale") &&
            known_integer(eval, product->operands[1 - side], &factor))
            return factor >= extent && factor <= LARGEST_FACTOR;
    }
    return false;
}

/* What is known of the bounds, as `constant_mask` would write them, and DYNAMIC otherwise. */
static Integers static_bounds(const Eval *eval)
{
    const Op *op = eval->op;
    if (op->operand_count == 0)
        return op_integers(op, "mask_dim_sizes");
    int64_t *bounds = SCRATCH(eval->context, int64_t, op->operand_count);
    for (size_t axis = 0; axis < op->operand_count; axis++) {
        int64_t extent = bounded_extent(op_type(op), axis);
        bool is_scalable = type_is_scalable_at(op_type(op), axis);
        int64_t bound;
        if (known_integer(eval, op->operands[axis], &bound) && (!is_scalable || bound <= 0))
            bounds[axis] = larger(0, smaller(bound, extent));
        else if (is_scalable && covers_scalable_axis(eval, op->operands[axis], extent))
            bounds[axis] = extent;
        else
            bounds[axis] = DYNAMIC;
    }
    return (Integers){bounds, op->operand_count};
}

/* Lanes past a known bound are off, whatever the other bounds are. */
static Fact known_lanes(Context *context, const Type *type, Integers bounds)
{
    if (type->scalable || type_element_count(type) > MAX_TRACKED_ELEMENTS)
        return UNKNOWN;
    Fact lanes[MAX_TRACKED_ELEMENTS];
    EACH_POSITION (cursor, type_extents(type)) {
        lanes[cursor.count] = UNKNOWN;
        for (size_t axis = 0; axis < (size_t)type->rank; axis++)
            if (bounds.items[axis] != DYNAMIC && cursor.position[axis] >= bounds.items[axis])
                lanes[cursor.count] = fact_word(0);
    }
    return fact_with_elements(context, type, (size_t)type_element_count(type), lanes);
}

/* What holds of every lane at some leading indices. */
static Fact lane_of_part(const Eval *eval, Integers bounds, MixedList position)
{
    bool is_full = true;
    for (size_t axis = 0; axis < bounds.count; axis++) {
        int64_t bound = bounds.items[axis];
        if (bound == bounded_extent(op_type(eval->op), axis))
            continue;
        int64_t index = 0;
        bool is_known = axis < position.count && mixed_known(eval, position.items[axis], &index);
        if (bound == 0 || (is_known && bound != DYNAMIC && index >= bound))
            return fact_word(0);
        is_full &= is_known && bound != DYNAMIC;
    }
    return is_full ? fact_word(1) : UNKNOWN;
}

Fact known_mask_part(const Eval *eval, const Value *mask, MixedList position)
{
    if (!defined_by(mask, "vector.create_mask") && !defined_by(mask, "vector.constant_mask"))
        return UNKNOWN;
    Eval definition = eval_of(eval, mask->op);
    return lane_of_part(&definition, static_bounds(&definition), position);
}

static void infer_box(Eval *eval)
{
    const Type *type = op_type(eval->op);
    Integers bounds = static_bounds(eval);
    Fact lane = lane_of_part(eval, bounds, (MixedList){0});
    eval->results[0] = lane.kind == FACT_WORD ? fact_with_elements(eval->context, type, 1, &lane)
                                              : known_lanes(eval->context, type, bounds);
}

static void verify_create_mask(Verify *verify, const Op *op)
{
    require_count(verify, "bounds", op->operand_count, bound_count(op_type(op)));
}

static const Form create_mask_form = {
    .operands = "operands*: index",
    .results = "result: vector<i1>",
    .format = "$operands attrs : type($result)",
    .verify = verify_create_mask,
};

static void eval_create_mask(Eval *eval)
{
    for (size_t i = 0; i < eval->op->operand_count; i++) {
        if (eval->operands[i].kind == FACT_POISON) {
            eval->results[0] = eval_poison(eval, op_type(eval->op));
            return;
        }
    }
    eval_return(eval, box_mask(eval, eval_integers(eval, "operands")));
}

/* For a mask that is scalable, or too large to be spelled out. */
static bool make_mask_constant(Rewriter *rewriter, Op *op)
{
    Integers bounds = static_bounds(rewriter->eval);
    if (count_dynamic(bounds) > 0)
        return false;
    Draft *draft = rewriter_draft(rewriter, "vector.constant_mask");
    draft_integers(draft, "mask_dim_sizes", bounds);
    draft_type(draft, "result", op_type(op));
    return replace_op_with(rewriter, op, draft);
}

static void verify_constant_mask(Verify *verify, const Op *op)
{
    const Type *type = op_type(op);
    Integers bounds = op_integers(op, "mask_dim_sizes");
    require_count(verify, "bounds", bounds.count, bound_count(type));
    for (size_t axis = 0; axis < bounds.count; axis++) {
        int64_t bound = bounds.items[axis];
        int64_t extent = bounded_extent(type, axis);
        REQUIRE(verify, bound >= 0 && bound <= extent,
                "has the bound %lld on an axis of extent %lld", (long long)bound,
                (long long)extent);
        REQUIRE(verify, !type_is_scalable_at(type, axis) || bound == 0 || bound == extent,
                "must enable all or none of a scalable axis");
        REQUIRE(verify, (bound == 0) == (bounds.items[0] == 0),
                "expects every bound to be zero if one is");
    }
}

static const Form constant_mask_form = {
    .results = "result: vector<i1>",
    .attributes = "mask_dim_sizes: i64_array",
    .format = "$mask_dim_sizes attrs : type($result)",
    .verify = verify_constant_mask,
};

static void eval_constant_mask(Eval *eval)
{
    Type box = *op_type(eval->op);
    Integers bounds = op_integers(eval->op, "mask_dim_sizes");
    box.rank = (int)bounds.count;
    box.extents = bounds.items;
    eval_return(eval, box_mask(eval, eval_extents(eval, &box, (Integers){0})));
}

/* vector.mask */

/* NULL if the region only yields. */
static Op *masked_op(const Op *op)
{
    const Block *body = op_body(op, 0);
    return body->first == body->last ? NULL : body->first;
}

static const Maskable *maskable(const Op *op)
{
    static const char *const names[] = {
        "vector.transfer_read",   "vector.transfer_write", "vector.gather",      "vector.reduction",
        "vector.multi_reduction", "vector.contract",       "vector.outerproduct"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (op_is(op, names[i]))
            return op->info->def.data;
    return NULL;
}

static void parse_mask(Parser *parser, Draft *draft)
{
    draft_all_operands(draft, parse_operands(parser), NULL);
    Region *region = parse_region(parser, draft, NULL);
    const Op *last = region->last ? region->last->last : NULL;
    if (last && !op_has(last, TERMINATOR)) {
        Draft *yield = draft_named(parser->module, "vector.yield", draft->position);
        draft_operands(yield, "operands", op_results(parser->context, last));
        op_insert(region->last, NULL, draft_finish(yield));
    }
    ensure_terminator(draft, region);
    take_attrs(parser, draft);
    expect(parser, ":");
    draft_type(draft, "mask", parse_type(parser));
    Types results = take_result_arrow(parser, draft);
    if (results.count > 0 && draft_group(draft, "passthru")->values.count > 0)
        draft_type(draft, "passthru", results.items[0]);
}

static void print_mask(Printer *printer, const Op *op)
{
    print(printer, " %V { ", op_operands(op));
    print_unnamed_op(printer, op_body(op, 0)->first);
    print(printer, " }");
    print_attrs(printer, op, "");
    print(printer, " : %t", op->operands[0]->type);
    if (op->result_count > 0)
        print(printer, " -> %R", op_result_types(printer->context, op));
}

/* The op inside has been verified by now, since its mask type relies on that. */
static void verify_masked_op(Verify *verify, const Op *op, const Op *inner)
{
    Values yields = block_yields(op_body(op, 0));
    REQUIRE(verify, inner->next == op_body(op, 0)->last, "can mask only one op");
    REQUIRE(verify, maskable(inner), "cannot mask '%s'", op_name(inner));
    require_count(verify, "results", op->result_count, inner->result_count);
    REQUIRE(verify, yields.count == 0 || yields.items[0] == op_result(inner, 0),
            "must yield the result of the op that it masks");
    REQUIRE(verify, !op_operand(op, "passthru") || maskable(inner)->takes_passthru,
            "takes no pass-through for '%s'", op_name(inner));
    verify_op(verify->module, inner);
    require_type(verify, "its mask", op->operands[0]->type,
                 maskable(inner)->mask_type(verify->context, inner));
}

static void verify_mask(Verify *verify, const Op *op)
{
    REQUIRE(verify, op->operands[0]->type->rank > 0, "cannot take a mask of rank 0");
    verify_branches(verify, op);
    if (op_operand(op, "passthru"))
        require_result_types(verify, "pass-through values", op_group(op, "passthru"));
    if (masked_op(op))
        verify_masked_op(verify, op, masked_op(op));
}

static const Form mask_form = {
    .operands = "mask: vector<i1>, passthru?: any",
    .results = "results*: any",
    .regions = "body: block",
    .terminator = "vector.yield",
    .parse = parse_mask,
    .print = print_mask,
    .verify = verify_mask,
};

/* The operands are those of a `vector.mask` with no op inside, and then what it yields. */
static void eval_pass_through(Eval *eval)
{
    const Type *type = op_type(eval->op);
    Array *mask = eval_array_at(eval, 0);
    if (array_is_uniform(mask) && !array_has_poison(mask))
        eval->results[0] = eval->operands[lane_is_on(eval, mask, 0) ? 2 : 1];
    else if (type->kind == TYPE_VECTOR)
        eval_return(eval, select_lanes(eval, mask, eval_array_at(eval, 2), eval_array_at(eval, 1)));
    else
        unsupported(eval, "cannot mask part of '%s'", type_text(type));
}

static const OpDef pass_through_step = {"vector.mask", .traits = PURE, .eval = eval_pass_through};

/* The operands of the one step that a `vector.mask` comes to. */
static Values step_values(Context *context, const Op *op)
{
    const Op *inner = masked_op(op);
    Values first = op_operands(inner ? inner : op);
    Values second = inner ? op_operands(op) : block_yields(op_body(op, 0));
    ValueList values = {0};
    for (size_t i = 0; i < first.count + second.count; i++)
        LIST_PUSH(&context->scratch, &values,
                  i < first.count ? first.items[i] : second.items[i - first.count]);
    return LIST_AS(Values, values);
}

static bool only_yields(const Op *op)
{
    return !masked_op(op) && !op_operand(op, "passthru");
}

static void eval_masked(Eval *eval)
{
    const Op *inner = masked_op(eval->op);
    Values values = step_values(eval->context, eval->op);
    Fact *operands = SCRATCH(eval->context, Fact, values.count);
    for (size_t i = 0; i < values.count; i++)
        operands[i] = known(eval, values.items[i]);
    if (only_yields(eval->op)) {
        memcpy(eval->results, operands + 1, eval->op->result_count * sizeof(Fact));
        return;
    }
    Eval step = {eval->context, eval->host, inner ? inner : eval->op, operands, eval->results, 0};
    (inner ? &inner->info->def : &pass_through_step)->eval(&step);
}

/* As a step of its own, a masked write can update a tensor in place. */
static void flow_masked(Flow *flow, const Op *op)
{
    const Op *inner = masked_op(op);
    Slots operands = flow_slots(flow, step_values(flow_context(flow), op));
    Slots results = slots_from(operands, 1);
    Slot result;
    if (!only_yields(op)) {
        result = flow_step(flow, inner ? inner : op, inner ? &inner->info->def : &pass_through_step,
                           operands, op->result_count > 0 ? op_type(op) : NULL);
        results = (Slots){&result, 1};
    }
    for (size_t i = 0; i < op->result_count; i++)
        flow_copy(flow, op->results[i].slot, results.items[i]);
}

static Folded fold_mask(Eval *eval, size_t result)
{
    const Op *op = eval->op;
    const Op *inner = masked_op(op);
    Value *passthru = op_operand(op, "passthru");
    if (only_yields(op) || (!inner && mask_known_to_be(eval, op->operands[0], true)))
        return forward(block_yields(op_body(op, 0)).items[result]);
    if (!mask_known_to_be(eval, op->operands[0], false))
        return unchanged();
    return fold_to_fallback(eval,
                            passthru ? passthru : op_operand(inner, maskable(inner)->fallback));
}

static bool trace_masked_extent(Eval *eval, Trace *trace)
{
    const Op *inner = masked_op(eval->op);
    Value *base = inner ? op_operand(inner, "base") : NULL;
    return base && trace_to_axis(trace, base, trace->axis);
}

static bool simplify_mask(Rewriter *rewriter, Op *op)
{
    Op *inner = masked_op(op);
    Value *mask = op->operands[0];
    if (only_yields(op) || mask_known_to_be(rewriter->eval, mask, true)) {
        /* It was never evaluated alone, so it counts as new. */
        if (inner)
            inner->step = 0;
        return replace_with_region(rewriter, op, 0, (Values){0});
    }
    if (op->result_count == 0)
        return mask_known_to_be(rewriter->eval, mask, false) &&
               replace_op(rewriter, op, (Values){0});
    if (inner || op_type(op)->kind != TYPE_VECTOR ||
        mask->type != mask_type_for(rewriter->context, op_type(op)))
        return false;
    Value *yielded = block_yields(op_body(op, 0)).items[0];
    Value *choice =
        build(rewriter, "arith.select", VALUES(mask, yielded, op->operands[1]), op_type(op));
    return replace_op(rewriter, op, VALUES(choice));
}

static const Form yield_form = YIELD_FORM();

const OpDef vector_mask_rows[] = {
    {"vector.create_mask", &create_mask_form, PURE, .eval = eval_create_mask, .infer = infer_box,
     .rewrite = make_mask_constant},
    {"vector.constant_mask", &constant_mask_form, PURE, .eval = eval_constant_mask,
     .infer = infer_box},
    {"vector.mask", &mask_form, PURE | SEALED, .eval = eval_masked, .flow = flow_masked,
     .fold = fold_mask, .trace_extent = trace_masked_extent, .rewrite = simplify_mask},
    {"vector.yield", &yield_form, .traits = TERMINATOR | PURE},
    {0},
};
