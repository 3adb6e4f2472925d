/* Reading the offset, sizes and strides of a memref, and giving it others. */
#include "ops/common/casts.h"
#include "ops/common/checks.h"
#include "ops/dialects/memref/subviews.h"
#include "ops/emit/views.h"

/* extract_strided_metadata. Its results are the base, the offset, the sizes and the strides. */

enum { BASE, OFFSET, FIRST_SIZE };

static void verify_metadata(Verify *verify, const Op *op)
{
    Context *context = verify->context;
    Type base = *source_of(op)->type;
    size_t rank = require_strided(verify, source_of(op)->type).rank;
    require_count(verify, "results", op->result_count, FIRST_SIZE + 2 * rank);
    base.layout = NULL;
    require_type(verify, "the base", op_type(op), type_with_extents(context, &base, (Integers){0}));
    for (size_t i = OFFSET; i < op->result_count; i++)
        require_type(verify, "an offset, size or stride", op->results[i].type, type_index(context));
}

static int64_t layout_number(const Layout *layout, size_t result)
{
    if (result == OFFSET)
        return layout->offset;
    size_t axis = result - FIRST_SIZE;
    return axis < layout->rank ? layout->extents[axis] : layout->strides[axis - layout->rank];
}

static Mixed slice_entry(Slice slice, size_t result)
{
    if (result == OFFSET)
        return slice.offsets.items[0];
    size_t axis = result - FIRST_SIZE;
    size_t rank = slice.sizes.count;
    return axis < rank ? slice.sizes.items[axis] : slice.strides.items[axis - rank];
}

static bool is_size(const Value *memref, size_t result)
{
    return result >= FIRST_SIZE && result - FIRST_SIZE < (size_t)memref->type->rank;
}

static void eval_metadata(Eval *eval)
{
    const Array *source = eval_array_at(eval, 0);
    Layout layout = layout_of_array(source);
    Array *base = array_view(eval->context, source, (Integers){0}, NULL);
    base->offset = 0;
    eval_return(eval, base);
    for (size_t i = OFFSET; i < eval->op->result_count; i++)
        eval->results[i] = fact_index(eval->context, layout_number(&layout, i));
}

static void emit_metadata(Emitter *emitter)
{
    const CValue *source = &emitter->operands[0];
    CValue base = c_view(emitter, source, 0, NULL);
    base.offset = c_number(emitter, 0);
    require_backed(emitter, &base);
    give(emitter, BASE, base);
    for (size_t i = OFFSET; i < emitter->step->result_count; i++) {
        size_t axis = i - FIRST_SIZE;
        CScalar *number = i == OFFSET           ? source->offset
                          : axis < source->rank ? source->extents[axis]
                                                : source->strides[axis - source->rank];
        give(emitter, i,
             c_word(c_convert(emitter, MEANS_resize_signed, number, emitter->result_types[i])));
    }
}

/* A constant or an existing value for one of the numbers in a ranked memref's metadata. */
static Folded known_metadata(const Eval *eval, Value *memref, size_t result)
{
    if (is_size(memref, result))
        return fold_traced_extent(eval, trace_extent(eval, memref, result - FIRST_SIZE));
    Layout layout;
    memref = uncast(memref);
    if (layout_of(memref->type, &layout) && layout_number(&layout, result) != DYNAMIC)
        return folded_to(fact_index(eval->context, layout_number(&layout, result)));
    const Op *cast = defined_by(memref, "memref.reinterpret_cast");
    if (!cast)
        return unchanged();
    Mixed entry = slice_entry(op_slice(eval->context, cast), result);
    return (Folded){mixed_fact(eval, entry), entry.value};
}

static const Op *defining_metadata(const Value *value)
{
    return defined_by(value, "memref.extract_strided_metadata");
}

static Folded fold_metadata(Eval *eval, size_t result)
{
    Value *source = source_of(eval->op);
    if (result != BASE)
        return known_metadata(eval, source, result);
    return forward(defining_metadata(source) ? source : NULL);
}

static bool simplify_metadata(UNUSED Rewriter *rewriter, Op *op)
{
    Layout layout;
    Value *source = uncast(source_of(op));
    return layout_of(source->type, &layout) && change_operand(op, 0, source);
}

/* reinterpret_cast */

static Layout layout_of_numbers(SliceNumbers numbers)
{
    Layout layout = {.offset = numbers.offsets.items[0]};
    for (size_t axis = 0; axis < numbers.sizes.count; axis++)
        layout_add_axis(&layout, numbers.sizes.items[axis], numbers.strides.items[axis]);
    return layout;
}

static void verify_reinterpret(Verify *verify, const Op *op)
{
    const Type *type = op_type(op);
    require_same_space(verify);
    require_same_element(verify);
    require_strided(verify, type);
    require_slice_lists(verify, 1, (size_t)type->rank);
    Layout layout = layout_of_numbers(op_slice_numbers(op));
    const Type *exact = type_with_layout(verify->context, type, &layout);
    REQUIRE(verify, type_refines(exact, type),
            "must give '%s' or a type that says less, and not '%s'", type_text(exact),
            type_text(type));
}

/* Whether the view lies inside the allocation only matters once an element is touched. */
static void eval_reinterpret(Eval *eval)
{
    SliceNumbers numbers = eval_slice_numbers(eval);
    Array *view =
        array_view(eval->context, eval_array_at(eval, 0), numbers.sizes, numbers.strides.items);
    view->offset = numbers.offsets.items[0];
    eval_return(eval, view);
}

static void emit_reinterpret(Emitter *emitter)
{
    emit_rule(emitter);
    RuleSlice slice = rule_slice(emitter->eval.rule);
    CValue view = c_view(emitter, &emitter->operands[0], slice.rank,
                         c_extents(emitter, emitter->eval.rule->results[0]));
    view.offset = c_extent(emitter, slice.offsets[0]);
    for (size_t axis = 0; axis < slice.rank; axis++)
        view.strides[axis] = c_extent(emitter, slice.strides[axis]);
    require_backed(emitter, &view);
    give(emitter, 0, view);
}

static void reinterpret_rule(Rule *rule)
{
    if (rule->use == VERIFYING)
        return;
    RuleSlice slice = rule_slice(rule);
    for (size_t axis = 0; axis < slice.rank; axis++) {
        rule->extents[axis] = slice.sizes[axis];
        rule_demand_at_least(rule, slice.sizes[axis], 0, "an extent");
    }
    if (!rule_reports_demands(rule))
        return;
    Extent last = slice.offsets[0];
    Extent least = last;
    for (size_t axis = 0; axis < slice.rank; axis++) {
        least = rule_min(rule, least, slice.strides[axis]);
        last = rule_add(rule, last, rule_reach(rule, slice.sizes[axis], slice.strides[axis]));
    }
    /* Only a source with the default layout says how large its allocation is. */
    bool is_whole = has_default_layout(source_of(rule->op)->type);
    Extent room = is_whole && type_is_ranked(source_of(rule->op)->type)
                      ? rule_product(rule, rule_shape(rule, 0))
                      : UNKNOWN_EXTENT;
    rule_demand_unless(
        rule,
        rule_both(rule, rule_compare(rule, MEANS_greater_equal_signed, least, extent_of(0)),
                  rule_compare(rule, MEANS_less_signed, last, room)),
        "the view must stay inside its allocation");
}

static bool is_metadata_of(const Eval *eval, Mixed entry, Value *memref, size_t result)
{
    const Op *metadata = entry.value ? defining_metadata(entry.value) : NULL;
    if (metadata && entry.value->number == result && uncast(source_of(metadata)) == uncast(memref))
        return true;
    if (is_size(memref, result))
        return is_extent_of(eval, entry, memref, result - FIRST_SIZE);
    Folded number = known_metadata(eval, memref, result);
    return (entry.value && entry.value == number.value) ||
           (fact_is_number(number.fact) && fact_equal(number.fact, mixed_fact(eval, entry)));
}

/* Whether the op gives a memref with the same base its own offset, sizes and strides again. */
static bool describes(const Eval *eval, Value *memref)
{
    const Op *op = eval->op;
    if (!type_is_ranked(memref->type) || !can_cast(memref->type, op_type(op)))
        return false;
    Slice slice = op_slice(eval->context, op);
    for (size_t result = OFFSET; result < FIRST_SIZE + 2 * slice.sizes.count; result++)
        if (!is_metadata_of(eval, slice_entry(slice, result), memref, result))
            return false;
    return true;
}

/* The memref that this one is a view of, if the two have the same base. */
static Value *viewed_memref(const Value *memref)
{
    const Op *op = value_definition(memref);
    bool shares_base = op && (op_has(op, CASTS) || op_is(op, "memref.subview") ||
                              op_is(op, "memref.reinterpret_cast") || defining_metadata(memref));
    return shares_base ? source_of(op) : NULL;
}

static Value *described_memref(const Eval *eval)
{
    Value *memref = source_of(eval->op);
    for (int steps = 0; steps < LONGEST_CHAIN && memref; steps++, memref = viewed_memref(memref))
        if (describes(eval, memref))
            return memref;
    return NULL;
}

static Folded fold_reinterpret(Eval *eval, UNUSED size_t result)
{
    return forward(described_memref(eval));
}

/* A base stays the source: passes that lower subviews take them apart to get just that. */
static bool simplify_reinterpret(Rewriter *rewriter, Op *op)
{
    Value *described = described_memref(rewriter->eval);
    if (described && described != op_result(op, 0))
        return replace_op(rewriter, op, VALUES(build_cast(rewriter, described, op_type(op))));
    if (!defining_metadata(source_of(op)) && change_operand(op, 0, viewed_memref(source_of(op))))
        return true;
    bool is_changed = false;
    Slice slice =
        slice_with_constants(rewriter->eval, op_slice(rewriter->context, op), &is_changed);
    Layout layout = layout_of_numbers(slice_numbers(rewriter->context, slice));
    return is_changed && replace_slice(rewriter, op, source_of(op), slice, &layout);
}

static const Schema metadata_schema = {
    .operands = "source: ranked_memref",
    .results = "results*: any",
    .format = "$source : type($source) -> type($results) attrs",
    .verify = verify_metadata,
};

static const Schema reinterpret_schema = {
    .operands = "source: memref, " SLICE_OPERANDS,
    .results = "result: ranked_memref",
    .attributes = SLICE_ATTRIBUTES,
    .format = "$source to offset: " SLICE_OFFSETS ", sizes: " SLICE_SIZES
              ", strides: " SLICE_STRIDES " attrs : type($source) to type($result)",
    .verify = verify_reinterpret,
};

const OpDef memref_metadata_rows[] = {
    {"memref.extract_strided_metadata", &metadata_schema, PURE, .eval = eval_metadata,
     .emit = emit_metadata, .fold = fold_metadata, .rewrite = simplify_metadata},
    {"memref.reinterpret_cast", &reinterpret_schema, PURE | ACCESSES, .eval = eval_reinterpret,
     .emit = emit_reinterpret, .fold = fold_reinterpret, .rewrite = simplify_reinterpret,
     .shape = reinterpret_rule},
    {0},
};
