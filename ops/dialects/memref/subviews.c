#include "ops/dialects/memref/subviews.h"

#include "ops/common/bits.h"
#include "ops/common/casts.h"
#include "ops/common/checks.h"
#include "ops/common/storage.h"
#include "ops/emit/views.h"

bool replace_slice(Rewriter *rewriter, Op *op, Value *source, Slice slice, const Layout *layout)
{
    const Type *type = type_with_layout(rewriter->context, op_type(op), layout);
    if (!can_cast(type, op_type(op)))
        return false;
    OpState *state =
        copy_with_result(rewriter, op, type_refines(op_type(op), type) ? op_type(op) : type);
    replace_operand(state, "source", source);
    set_slice(state, slice);
    return replace_op_with(rewriter, op, state);
}

/* subview */

static Layout sliced(const Layout *whole, SliceNumbers slice, Axes dropped)
{
    Layout part = {.offset = whole->offset};
    for (size_t axis = 0; axis < whole->rank; axis++) {
        int64_t stride = whole->strides[axis];
        part.offset = size_add(part.offset, size_multiply(slice.offsets.items[axis], stride));
        if (!has_axis(dropped, axis))
            layout_add_axis(&part, slice.sizes.items[axis],
                            size_multiply(slice.strides.items[axis], stride));
    }
    return part;
}

static bool reduces_to(const Layout *full, const Layout *part, Axes *dropped)
{
    return full->offset == part->offset &&
           find_dropped_axes(layout_extents(full), layout_extents(part), full->strides,
                             part->strides, dropped);
}

static void verify_subview(Verify *verify, const Op *op)
{
    require_same_space(verify);
    Layout whole = require_strided(verify, source_of(op)->type);
    Layout part = require_strided(verify, op_type(op));
    verify_slice(verify, op);
    Layout full = sliced(&whole, op_slice_numbers(op), 0);
    Axes dropped;
    REQUIRE(verify, reduces_to(&full, &part, &dropped),
            "must give '%s', less any axes of size 1, and not '%s'",
            type_text(type_with_layout(verify->context, op_type(op), &full)),
            type_text(op_type(op)));
}

/* Where several axes have size 1, the strides tell which were dropped. */
static Axes dropped_by_subview(const Op *op)
{
    Layout whole;
    Layout part;
    Axes dropped = 0;
    if (op_type(op)->rank < source_of(op)->type->rank && layout_of(source_of(op)->type, &whole) &&
        layout_of(op_type(op), &part)) {
        Layout full = sliced(&whole, op_slice_numbers(op), 0);
        reduces_to(&full, &part, &dropped);
    }
    return dropped;
}

static void eval_subview(Eval *eval)
{
    Context *context = eval->context;
    SliceNumbers slice = eval_slice_numbers(eval);
    Array *part = array_slice(context, eval_array_at(eval, 0), slice.offsets.items,
                              slice.sizes.items, slice.strides.items);
    Axes dropped = dropped_by_subview(eval->op);
    Integers strides = without_axes(context, (Integers){part->strides, part->rank}, dropped);
    eval_return(eval,
                dropped ? array_view(context, part, result_extents(eval, 0), strides.items) : part);
}

static void emit_subview(Emitter *emitter)
{
    emit_rule(emitter);
    RuleSlice slice = rule_slice(emitter->eval.rule);
    Shape shape = emitter->eval.rule->results[0];
    Axes dropped = dropped_by_subview(emitter->eval.op);
    const CValue *whole = &emitter->operands[0];
    CValue part = c_view(emitter, whole, (size_t)shape.rank, c_extents(emitter, shape));
    for (size_t axis = 0, kept = 0; axis < slice.rank; axis++) {
        c_advance(emitter, &part, c_extent(emitter, slice.offsets[axis]), whole->strides[axis]);
        if (!has_axis(dropped, axis))
            part.strides[kept++] =
                c_multiply(emitter, whole->strides[axis], c_extent(emitter, slice.strides[axis]));
    }
    give(emitter, 0, part);
}

/* Among axes of size 1 with one stride, MLIR takes the first to be the dropped ones. It rejects a
 * result type if that leaves the strides in another order. */
static bool is_read_alike(const Layout *full, const Layout *part)
{
    size_t kept = 0;
    for (size_t axis = 0; axis < full->rank; axis++) {
        int64_t stride = full->strides[axis];
        ptrdiff_t spare = 0;
        for (size_t other = axis; other < full->rank; other++)
            spare += full->strides[other] == stride;
        for (size_t other = kept; other < part->rank; other++)
            spare -= part->strides[other] == stride;
        if (full->extents[axis] == 1 && spare > 0)
            continue;
        if (kept == part->rank || part->strides[kept++] != stride)
            return false;
    }
    return true;
}

/* A size that has become 1 can make it seem that another axis is the dropped one. */
static bool implies_dropping(const Layout *full, const Layout *part, Axes dropped)
{
    Axes implied;
    return reduces_to(full, part, &implied) && implied == dropped && is_read_alike(full, part);
}

static bool simplify_subview(Rewriter *rewriter, Op *op)
{
    Context *context = rewriter->context;
    Value *source = uncast(source_of(op));
    Slice slice = op_slice(context, op);
    if (can_cast(source->type, op_type(op)) && slice_covers(rewriter->eval, slice, source))
        return replace_op(rewriter, op, VALUES(build_cast(rewriter, source, op_type(op))));
    bool is_changed = source != source_of(op);
    slice = slice_with_constants(rewriter->eval, slice, &is_changed);
    SliceNumbers numbers = slice_numbers(context, slice);
    Layout whole;
    if (!is_changed || !layout_of(source->type, &whole) || !slice_may_fit(numbers, source->type))
        return false;
    Axes dropped = dropped_by_subview(op);
    Layout full = sliced(&whole, numbers, 0);
    Layout part = sliced(&whole, numbers, dropped);
    return implies_dropping(&full, &part, dropped) &&
           replace_slice(rewriter, op, source, slice, &part);
}

/* view */

enum { BYTE_SHIFT = 1 };

static void verify_view(Verify *verify, const Op *op)
{
    REQUIRE(verify, has_default_layout(source_of(op)->type) && has_default_layout(op_type(op)),
            "needs memrefs with the default layout");
    require_same_space(verify);
    verify_sizes(verify, op);
}

static void eval_view(Eval *eval)
{
    const Type *type = op_type(eval->op);
    if (type->element->size == 0)
        unsupported(eval, "cannot view bytes as '%s'", type_text(type->element));
    Array *view = view_bytes_as(eval->context, eval_array_at(eval, 0), type->element,
                                result_extents(eval, 0));
    view->origin = size_add(view->origin, eval_integer_at(eval, BYTE_SHIFT));
    eval_return(eval, view);
}

static void view_rule(Rule *rule)
{
    sized_rule(rule);
    if (!rule_checks(rule) || rule->use == VERIFYING)
        return;
    Extent shift = rule_index(rule, BYTE_SHIFT);
    Extent size = extent_of(op_type(rule->op)->element->size);
    rule->fault = "is out of bounds";
    rule_demand_at_least(rule, shift, 0, "the first byte");
    rule_demand(
        rule, MEANS_less_equal_signed,
        rule_add(rule, shift, rule_multiply(rule, rule_product(rule, rule->results[0]), size)),
        rule_extent(rule, 0, 0), "the end of a view and the bytes that it is in");
}

static Folded fold_view(Eval *eval, UNUSED size_t result)
{
    const Op *op = eval->op;
    bool is_whole = source_of(op)->type == op_type(op) &&
                    known_to_be(eval, op->operands[BYTE_SHIFT], 0) &&
                    is_extent_of(eval, op_sizes(eval->context, op).items[0], source_of(op), 0);
    return forward(is_whole ? source_of(op) : NULL);
}

static bool simplify_view(Rewriter *rewriter, Op *op)
{
    return (has_default_layout(uncast(source_of(op))->type) && skip_casts(op, "source")) ||
           move_sizes_into_type(rewriter, op);
}

static const Schema subview_schema = {SLICE_SCHEMA("ranked_memref"), .verify = verify_subview};

static const Schema view_schema = {
    .operands = "source: memref1<i8>, byte_shift: index, sizes*: index",
    .results = "result: ranked_memref",
    .format = "$source[$byte_shift][$sizes] attrs : type($source) to type($result)",
    .verify = verify_view,
};

const OpDef memref_subview_rows[] = {
    {"memref.subview", &subview_schema, PURE | MOVES_ELEMENTS | ACCESSES, .eval = eval_subview,
     .emit = emit_subview, .fold = fold_whole_slice, .shape = slice_rule,
     .rewrite = simplify_subview},
    {"memref.view", &view_schema, PURE | ACCESSES, .eval = eval_view, .fold = fold_view,
     .shape = view_rule, .rewrite = simplify_view},
    {0},
};
