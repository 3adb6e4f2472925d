/* `reduction`, `multi_reduction` and `scan`. */
#include "attrs/array/axes.h"
#include "ops/dialects/arith/arith.h"
#include "ops/dialects/vector/combining.h"
#include "ops/dialects/vector/emit.h"
#include "ops/dialects/vector/lanes.h"
#include "ops/emit/lane_marks.h"
#include "ops/kernels/totals.h"
#include "ops/scalar/fast_math.h"

static const Type *source_mask_type(Context *context, const Op *op)
{
    return mask_type_for(context, op->operands[0]->type);
}

/* Of the first operand. */
static Axes reduced_axes(const Op *op)
{
    const Attr *axes = op_attr(op, "reduction_dims");
    if (op->result_count == 2)
        return 1ULL << op_number(op, "reduction_dim");
    return axes ? axes_listed(axes->integers) : word_mask((unsigned)op->operands[0]->type->rank);
}

/* The others. */
static Integers kept_axes(Context *context, const Op *op)
{
    Axes reduced = reduced_axes(op);
    IntegerList kept = {0};
    for (int axis = 0; axis < op->operands[0]->type->rank; axis++)
        if (!has_axis(reduced, (size_t)axis))
            LIST_PUSH(&context->scratch, &kept, axis);
    return LIST_AS(Integers, kept);
}

/* A vector of the axes that are not reduced. */
static const Type *kept_type(Context *context, const Op *op)
{
    const Type *source = op->operands[0]->type;
    return vector_of_axes(context, source, kept_axes(context, op), source->element);
}

/* vector.reduction and vector.multi_reduction */

static void verify_reduction(Verify *verify, const Op *op)
{
    REQUIRE(verify, op->operands[0]->type->rank <= 1, "cannot reduce more than one axis");
    require_combiner(verify, op_type(op));
}

static Meaning reduction_combiner(const Op *op)
{
    return combiner_of(op, op_type(op)).meaning;
}

static const Schema reduction_schema = {
    .operands = "vector: vector, acc?: =dest",
    .results = "dest: =element(vector)",
    .attributes = "kind: kind, fastmath?0: fastmath",
    .enums = ENUMS(&combining_kind_enum, &fast_math_enum),
    .format = "$kind, $vector{, $acc} {fastmath$fastmath} attrs : type($vector) into type($dest)",
    .verify = verify_reduction,
};

static void verify_multi_reduction(Verify *verify, const Op *op)
{
    Integers axes = op_integers(op, "reduction_dims");
    REQUIRE(verify, op->operands[0]->type->rank > 0, "cannot reduce a vector of rank 0");
    for (size_t i = 0; i < axes.count; i++)
        require_axes(verify, "the axes that it reduces", (Integers){&axes.items[i], 1},
                     op->operands[0]->type->rank);
    const Type *kept = kept_type(verify->context, op);
    require_type(verify, "its result", op_type(op), kept->rank > 0 ? kept : kept->element);
}

static const Schema multi_reduction_schema = {
    .operands = "source: vector, acc: =dest",
    .results = "dest: any",
    .attributes = "kind: kind, reduction_dims: i64_array",
    .enums = ENUMS(&combining_kind_enum),
    .format = "$kind, $source, $acc attrs $reduction_dims : type($source) to type($dest)",
    .verify = verify_multi_reduction,
};

static Fact starting_value(const Eval *eval, const Scalar *combiner, Reduction reduction)
{
    if (eval->op->operand_count > 1)
        return eval_accumulator(eval);
    /* This also serves the formats that have no neutral value. */
    if (!reduction.mask && meaning_laws[combiner->meaning].on_itself == ITSELF)
        return array_nth(eval->context, reduction.terms, 0);
    return neutral_value(eval, combiner);
}

/* `reduction` is ordered, as its LLVM intrinsic is, unless its flags say otherwise. */
static bool has_open_order(const Op *op)
{
    return op_attr(op, "reduction_dims") || op_number(op, "fastmath") & FAST_REASSOC;
}

static void eval_reduction(Eval *eval)
{
    Array *source = eval_array_at(eval, 0);
    Scalar combiner = eval_combiner(eval, source->element);
    Reduction reduction = {combiner.meaning, source, .mask = eval_mask(eval),
                           .may_reassociate = has_open_order(eval->op)};
    eval->results[0] = reduce_terms(eval, reduction, kept_axes(eval->context, eval->op),
                                    starting_value(eval, &combiner, reduction));
}

static void emit_reduction_op(Emitter *emitter)
{
    const Eval *eval = &emitter->eval;
    CValue terms = emitter->operands[0];
    DECLINE_UNLESS(emitter, terms.element);
    Scalar combiner = eval_combiner(eval, terms.element);
    Integers reduced = extents_along(eval->context, type_extents(emitter->operand_types[0]),
                                     reduced_axes(eval->op));
    DECLINE_UNLESS(emitter, combiner.meaning != MEANS_float_add || !has_open_order(eval->op) ||
                                extents_product(reduced) <= MOST_TERMS_IN_ORDER);
    CValue start =
        eval->op->operand_count > 1
            ? emitter->operands[1]
            : c_word(c_constant(emitter, combiner.to, neutral_value(eval, &combiner).word));
    CValue numbers = without_lane_marks(emitter, start);
    CValue totals = c_clone(emitter, &numbers);
    pass_lane_marks_on(emitter, &totals, combiner.meaning, &start, 1);
    reduce_elements(emitter, combiner.meaning,
                    c_spread(emitter, &totals, terms.rank, terms.extents,
                             kept_axes(eval->context, eval->op).items),
                    terms, NULL, emit_outer_mask(emitter));
    give(emitter, 0, totals);
}

/* Whether each result has only one term. */
static bool reduces_nothing(const Op *op)
{
    const Type *source = op->operands[0]->type;
    Axes reduced = reduced_axes(op);
    for (size_t axis = 0; axis < (size_t)source->rank; axis++)
        if (has_axis(reduced, axis) && source->extents[axis] != 1)
            return false;
    return !(reduced & source->scalable);
}

static Folded fold_reduction(Eval *eval, UNUSED size_t result)
{
    return fold_uniform_terms(eval, fact_every_element(eval->context, eval->operands[0]),
                              op_operand(eval->op, "acc"));
}

/* The source, without its reduced axes of extent 1. */
static Value *build_only_term(Rewriter *rewriter, const Op *op)
{
    Value *source = op->operands[0];
    if (source->type == op_type(op))
        return source;
    if (type_is_shaped(op_type(op)))
        return build(rewriter, "vector.shape_cast", VALUES(source), op_type(op));
    static const int64_t origin[MAX_RANK];
    OpState *state = new_op_state(rewriter, "vector.extract");
    add_operand(state, "source", source);
    add_integers(state, "static_position", (Integers){origin, (size_t)source->type->rank});
    add_type(state, "result", op_type(op));
    return op_result(rewriter_insert(rewriter, state), 0);
}

static bool simplify_reduction(Rewriter *rewriter, Op *op)
{
    const Type *element = op->operands[0]->type->element;
    if (!reduces_nothing(op) || !combiner_of(op, element).meaning ||
        element->signedness != SIGNLESS)
        return false;
    Value *total = build_only_term(rewriter, op);
    if (op->operand_count > 1)
        total = build_combination(rewriter, op, op->operands[1], total);
    return replace_op(rewriter, op, VALUES(total));
}

/* vector.scan */

static void verify_scan(Verify *verify, const Op *op)
{
    int64_t axis = op_number(op, "reduction_dim");
    require_axes(verify, "the axis that it scans", (Integers){&axis, 1}, op_type(op)->rank);
    require_type(verify, "its initial value", op->operands[1]->type,
                 kept_type(verify->context, op));
    require_combiner(verify, op_type(op)->element);
}

static const Schema scan_schema = {
    .operands = "source: vector, initial_value: vector",
    .results = "dest: =source, accumulated_value: =initial_value",
    .attributes = "kind: kind, inclusive: bool, reduction_dim: i64",
    .enums = ENUMS(&combining_kind_enum),
    .format = "$kind, $source, $initial_value attrs : type($source), type($initial_value)",
    .verify = verify_scan,
};

static Array *row_at(Context *context, const Array *array, int64_t index)
{
    return array_row(context, array, (Integers){&index, 1});
}

/* As in MLIR's lowering, an inclusive scan does not use the initial value, and the second result is
 * the last row of the first. */
static void eval_scan(Eval *eval)
{
    Context *context = eval->context;
    const Array *source = eval_array_at(eval, 0);
    Scalar combiner = eval_combiner(eval, source->element);
    int64_t lag = !op_number(eval->op, "inclusive");
    int64_t order[MAX_RANK] = {op_number(eval->op, "reduction_dim")};
    for (int64_t axis = 1; axis < (int64_t)source->rank; axis++)
        order[axis] = axis <= order[0] ? axis - 1 : axis;
    Array *result = array_new(context, source->element, array_extents(source));
    const Array *terms = array_transpose(context, source, order);
    const Array *totals = array_transpose(context, result, order);
    eval_spend(eval, terms->extents[0]);
    array_copy(context, row_at(context, totals, 0),
               lag ? eval_array_at(eval, 1) : row_at(context, terms, 0));
    for (int64_t i = 1; i < terms->extents[0]; i++) {
        Temporaries mark = temporaries_mark(context);
        Fact total = combine(eval, &combiner, fact_array(row_at(context, totals, i - 1)),
                             fact_array(row_at(context, terms, i - lag)));
        array_copy(context, row_at(context, totals, i), total.array);
        temporaries_drop(context, mark);
    }
    eval_return(eval, result);
    eval->results[1] = fact_array(row_at(context, totals, terms->extents[0] - 1));
}

static Folded fold_scan(Eval *eval, size_t result)
{
    const Op *op = eval->op;
    bool is_inclusive = op_number(op, "inclusive");
    return forward(reduces_nothing(op) && result == !is_inclusive ? op->operands[result] : NULL);
}

static const Maskable masked_reduction = {source_mask_type, "acc", false};

const OpDef vector_reduction_rows[] = {
    {"vector.reduction", &reduction_schema, PURE, .choose_combiner = reduction_combiner,
     .eval = eval_reduction, .emit = emit_reduction_op, .fold = fold_reduction,
     .rewrite = simplify_reduction, .data = &masked_reduction},
    {"vector.multi_reduction", &multi_reduction_schema, PURE, .eval = eval_reduction,
     .emit = emit_reduction_op, .fold = fold_reduction, .rewrite = simplify_reduction,
     .data = &masked_reduction},
    {"vector.scan", &scan_schema, PURE, .eval = eval_scan, .fold = fold_scan},
    {0},
};
