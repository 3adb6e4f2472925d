/* `create_mask` and `constant_mask`. A mask of rank 0 has one bound, as if its extent were 1. */
#include "attrs/lattice/symbolic_facts.h"
#include "ops/dialects/vector/lanes.h"
#include "ops/dialects/vector/masks.h"
#include "ops/emit/views.h"

static size_t bound_count(const Type *type)
{
    return (size_t)larger(type->rank, 1);
}

/* Only the axes that a bound cuts are stored. The rest are repeated. */
static Array *box_mask(const Eval *eval, Integers bounds)
{
    Context *context = eval->context;
    Integers extents = eval_result_extents(eval);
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
        int64_t extent = extent_along(op_type(op), axis);
        bool is_scalable = type_is_scalable_at(op_type(op), axis);
        Bounds bound =
            fact_limits(type_index(eval->context)->width, known(eval, op->operands[axis]));
        if (bound.max <= 0 || (!is_scalable && (bound.min == bound.max || bound.min >= extent)))
            bounds[axis] = larger(0, smaller(bound.min, extent));
        else if (is_scalable && covers_scalable_axis(eval, op->operands[axis], extent))
            bounds[axis] = extent;
        else
            bounds[axis] = DYNAMIC;
    }
    return (Integers){bounds, op->operand_count};
}

/* What holds of every lane at some leading indices. */
static Fact lane_of_part(const Eval *eval, Integers bounds, MixedList position)
{
    bool is_full = true;
    for (size_t axis = 0; axis < bounds.count; axis++) {
        int64_t bound = bounds.items[axis];
        if (bound == extent_along(op_type(eval->op), axis))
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
    Eval definition = eval_of(eval, result_op(mask));
    return lane_of_part(&definition, static_bounds(&definition), position);
}

Extent enabled_lanes(Rule *rule, const Value *mask, size_t axis, Extent lanes)
{
    const Op *box = mask ? defined_by(mask, "vector.create_mask") : NULL;
    const Op *fixed = mask ? defined_by(mask, "vector.constant_mask") : NULL;
    if (box)
        return rule_min(rule, lanes, extent_of_fact(rule, known(rule->eval, box->operands[axis])));
    return fixed ? extent_of(op_integers(fixed, "mask_dim_sizes").items[axis]) : lanes;
}

/* Whether a bound is known to cut some lanes off. Otherwise all lanes are equally well known. */
static bool has_known_cut(const Type *type, Integers bounds)
{
    for (size_t axis = 0; axis < bounds.count; axis++)
        if (bounds.items[axis] != DYNAMIC && bounds.items[axis] != extent_along(type, axis))
            return true;
    return false;
}

static void infer_box(Eval *eval)
{
    const Type *type = op_type(eval->op);
    Integers bounds = static_bounds(eval);
    int64_t count = type_element_count(type);
    Fact lanes[MAX_TRACKED_ELEMENTS];
    lanes[0] = lane_of_part(eval, bounds, (MixedList){0});
    bool is_uniform = lanes[0].kind == FACT_WORD;
    if (!is_uniform && (type->scalable || count > MAX_TRACKED_ELEMENTS))
        return;
    is_uniform |= !has_known_cut(type, bounds);
    for (int64_t n = 0; !is_uniform && n < count; n++)
        lanes[n] =
            lane_of_part(eval, bounds, row_position(eval->context, type, axis_count(type), n));
    eval->results[0] =
        fact_with_elements(eval->context, type, is_uniform ? 1 : (size_t)count, lanes);
}

static void verify_create_mask(Verify *verify, const Op *op)
{
    require_count(verify, "bounds", op->operand_count, bound_count(op_type(op)));
}

static const Schema create_mask_schema = {
    .operands = "operands*: index",
    .results = "result: vector<i1>",
    .format = "$operands attrs : type($result)",
    .verify = verify_create_mask,
};

static void eval_create_mask(Eval *eval)
{
    eval_return(eval, box_mask(eval, eval_integers(eval, "operands")));
}

static void emit_create_mask(Emitter *emitter)
{
    const Type *type = emitter->result_types[0];
    size_t rank = (size_t)type->rank;
    DECLINE_UNLESS(emitter, form_of(type) == AS_LANES && rank > 0);
    CScalar **bounds = emit_indices(emitter, 0, rank);
    CValue mask = c_new_array(emitter, type->element, rank, c_numbers(emitter, type_extents(type)));
    CScalar **lane = open_loops(emitter, rank, mask.extents);
    CScalar *is_on = c_constant(emitter, type->element, true);
    for (size_t axis = 0; axis < rank; axis++)
        is_on = c_apply(emitter, MEANS_and, is_on,
                        c_apply(emitter, MEANS_less_signed, lane[axis], bounds[axis]));
    c_write(emitter, &mask, lane, is_on);
    close_loops(emitter, rank, mask.extents);
    mask.is_full = c_constant(emitter, type->element, true);
    for (size_t axis = 0; axis < rank; axis++)
        mask.is_full =
            c_apply(emitter, MEANS_and, mask.is_full,
                    c_apply(emitter, MEANS_less_equal_signed, mask.extents[axis], bounds[axis]));
    give(emitter, 0, mask);
}

/* For a mask that is scalable, or too large to be spelled out. */
static bool make_mask_constant(Rewriter *rewriter, Op *op)
{
    Integers bounds = static_bounds(rewriter->eval);
    if (count_dynamic(bounds) > 0)
        return false;
    OpState *state = new_op_state(rewriter, "vector.constant_mask");
    add_integers(state, "mask_dim_sizes", bounds);
    add_type(state, "result", op_type(op));
    return replace_op_with(rewriter, op, state);
}

static void verify_constant_mask(Verify *verify, const Op *op)
{
    const Type *type = op_type(op);
    Integers bounds = op_integers(op, "mask_dim_sizes");
    require_count(verify, "bounds", bounds.count, bound_count(type));
    for (size_t axis = 0; axis < bounds.count; axis++) {
        int64_t bound = bounds.items[axis];
        int64_t extent = extent_along(type, axis);
        REQUIRE(verify, bound >= 0 && bound <= extent,
                "has the bound %lld on an axis of extent %lld", (long long)bound,
                (long long)extent);
        REQUIRE(verify, !type_is_scalable_at(type, axis) || bound == 0 || bound == extent,
                "must enable all or none of a scalable axis");
        REQUIRE(verify, (bound == 0) == (bounds.items[0] == 0),
                "expects every bound to be zero if one is");
    }
}

static const Schema constant_mask_schema = {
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

const OpDef vector_mask_maker_rows[] = {
    {"vector.create_mask", &create_mask_schema, PURE | SPREADS_ERRORS | COUNTS_LANES,
     .eval = eval_create_mask, .emit = emit_create_mask, .infer = infer_box,
     .rewrite = make_mask_constant},
    {"vector.constant_mask", &constant_mask_schema, PURE, .eval = eval_constant_mask,
     .infer = infer_box},
    {0},
};
