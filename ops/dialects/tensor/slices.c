/* Taking a slice out of a tensor, and putting one in. */
#include "ops/common/slices.h"
#include "ops/common/casts.h"
#include "ops/common/movement.h"
#include "ops/common/planned_moves.h"
#include "ops/dialects/tensor/tensor.h"

enum { SOURCE, DESTINATION };

static const Schema extract_schema = {SLICE_SCHEMA("ranked_tensor"), .verify = verify_slice};

#define INSERT_SCHEMA                                                                      \
    .operands = "source: ranked_tensor, dest: ranked_tensor, " SLICE_OPERANDS,             \
    .attributes = SLICE_ATTRIBUTES,                                                        \
    .format = "$source into $dest" SLICE_FORMAT " attrs : type($source) into type($dest)", \
    .verify = verify_slice

static const Schema insert_schema = {INSERT_SCHEMA, .results = "result: =dest"};
static const Schema parallel_insert_schema = {INSERT_SCHEMA};

static void map_extract(Map *map)
{
    RuleSlice slice = rule_slice(map->rule);
    Axes dropped = dropped_axes(map->rule->op, op_type(map->rule->op));
    Piece *piece = move_whole(map, SOURCE);
    for (int axis = 0, next = 0; axis < piece->source.rank; axis++)
        piece->from[axis] = (SourceAxis){slice.offsets[axis], slice.strides[axis],
                                         has_axis(dropped, (size_t)axis) ? NO_AXIS : next++};
}

static void insert_rule(Rule *rule)
{
    like_second_operand(rule);
    Shape sizes = rule_slice_of(rule, DESTINATION, rule->op->operands[SOURCE]->type);
    if (!rule_checks(rule) || rule->use == VERIFYING)
        return;
    for (int axis = 0; axis < sizes.rank; axis++)
        rule_common(rule, rule_extent(rule, SOURCE, (size_t)axis), sizes.extents[axis],
                    "the extents of a slice and of what is put there");
    /* Which of two elements would be left in the one place is not defined. */
    RuleSlice slice = rule_slice(rule);
    for (size_t axis = 0; axis < slice.rank; axis++)
        if (!extent_is(slice.strides[axis], 1) &&
            !rule_proves(rule, MEANS_not_equal, slice.strides[axis], extent_of(0)))
            rule_demand_truth(
                rule,
                rule_either(
                    rule, rule_compare(rule, MEANS_not_equal, slice.strides[axis], extent_of(0)),
                    rule_compare(rule, MEANS_less_equal_signed, slice.sizes[axis], extent_of(1))),
                "puts several elements in one place, with a stride of 0");
}

static void map_insert(Map *map)
{
    RuleSlice slice = rule_slice(map->rule);
    Axes dropped = dropped_axes(map->rule->op, map->rule->op->operands[SOURCE]->type);
    move_whole(map, DESTINATION);
    Piece *piece = move_part(map, SOURCE);
    for (int axis = 0, next = 0; axis < map->shape.rank; axis++) {
        piece->to[axis] = (ResultAxis){slice.offsets[axis], slice.strides[axis], slice.sizes[axis]};
        if (!has_axis(dropped, (size_t)axis))
            piece->from[next++].along = axis;
    }
}

/* Folds. */

/* Whether all that `a` selects along an axis comes before `b` starts, and `b` goes forwards. */
static bool ends_before(SliceNumbers a, SliceNumbers b, size_t axis)
{
    int64_t last = slice_last_index(a, axis);
    return a.strides.items[axis] > 0 && b.strides.items[axis] > 0 && last != DYNAMIC &&
           last < b.offsets.items[axis];
}

static bool are_disjoint(SliceNumbers a, SliceNumbers b)
{
    for (size_t axis = 0; axis < a.sizes.count; axis++)
        if (ends_before(a, b, axis) || ends_before(b, a, axis))
            return true;
    return false;
}

/* An earlier state of a tensor, in which the op's slice held what it does now. */
static Value *before_other_insertions(const Op *op, Value *whole)
{
    for (int steps = 0; steps < LONGEST_CHAIN; steps++) {
        const Op *insert = defined_by(uncast(whole), "tensor.insert_slice");
        if (!insert || !are_disjoint(op_slice_numbers(op), op_slice_numbers(insert)))
            break;
        whole = insert->operands[DESTINATION];
    }
    return uncast(whole);
}

/* The op that defines a value, if it has that name and the same slice as the one at hand. */
static const Op *with_same_slice(const Eval *eval, Value *value, const char *name)
{
    const Op *other = defined_by(uncast(value), name);
    if (!other)
        return NULL;
    Slice a = op_slice(eval->context, eval->op);
    Slice b = op_slice(eval->context, other);
    bool is_same = mixed_lists_equal(eval, a.offsets, b.offsets) &&
                   mixed_lists_equal(eval, a.sizes, b.sizes) &&
                   mixed_lists_equal(eval, a.strides, b.strides);
    return is_same ? other : NULL;
}

static Folded fold_extract(Eval *eval, size_t result)
{
    const Op *op = eval->op;
    Value *whole = before_other_insertions(op, op->operands[SOURCE]);
    const Op *insert = with_same_slice(eval, whole, "tensor.insert_slice");
    if (insert && insert->operands[SOURCE]->type == op_type(op))
        return forward(insert->operands[SOURCE]);
    return fold_whole_slice(eval, result);
}

static bool puts_back(const Eval *eval)
{
    const Op *op = eval->op;
    const Op *extract = with_same_slice(eval, op->operands[SOURCE], "tensor.extract_slice");
    return extract && before_other_insertions(op, extract->operands[SOURCE]) ==
                          before_other_insertions(op, op->operands[DESTINATION]);
}

static Folded fold_insert(Eval *eval, UNUSED size_t result)
{
    Value *const *operands = eval->op->operands;
    if (puts_back(eval))
        return forward(operands[DESTINATION]);
    bool is_whole = slice_covers(eval, op_slice(eval->context, eval->op), operands[DESTINATION]);
    return forward(is_whole ? operands[SOURCE] : unmoved_operand(eval, 0));
}

/* Rewrites. */

static const Type *part_type(Context *context, const Op *op, const Type *old, Slice slice)
{
    Integers sizes = mixed_numbers(context, slice.sizes);
    return type_with_extents(context, old, without_axes(context, sizes, dropped_axes(op, old)));
}

static bool simplify_extract(Rewriter *rewriter, Op *op)
{
    Context *context = rewriter->context;
    Value *source = uncast(op->operands[SOURCE]);
    bool is_changed = source != op->operands[SOURCE];
    Slice slice = slice_with_constants(rewriter->eval, op_slice(context, op), &is_changed);
    if (!is_changed || !slice_may_fit(slice_numbers(context, slice), source->type))
        return false;
    OpState *state = copy_with_result(rewriter, op, part_type(context, op, op_type(op), slice));
    replace_operand(state, "source", source);
    set_slice(state, slice);
    return replace_op_with(rewriter, op, state);
}

/* The sizes of an insertion are the extents of its source. */
static MixedList with_source_extents(const Eval *eval, MixedList sizes, bool *is_changed)
{
    const Value *source = eval->op->operands[SOURCE];
    Axes dropped = dropped_axes(eval->op, source->type);
    Mixed *items = COPY_ARRAY(&eval->context->scratch, sizes.items, sizes.count);
    for (size_t axis = 0; axis < (size_t)source->type->rank; axis++) {
        Mixed *size = &items[axis_in_whole(dropped, axis)];
        int64_t extent = known_static_extent(eval, source, axis);
        if (size->value && extent != DYNAMIC) {
            *size = (Mixed){.number = extent};
            *is_changed = true;
        }
    }
    return (MixedList){items, sizes.count};
}

static bool skip_overwritten(const Eval *eval, Op *op)
{
    const Op *earlier = with_same_slice(eval, op->operands[DESTINATION], "tensor.insert_slice");
    return earlier && op_type(earlier) == op->operands[DESTINATION]->type &&
           change_operand(op, DESTINATION, earlier->operands[DESTINATION]);
}

static bool simplify_insert(Rewriter *rewriter, Op *op)
{
    Context *context = rewriter->context;
    if (skip_overwritten(rewriter->eval, op))
        return true;
    Value *source = uncast(op->operands[SOURCE]);
    Value *whole = uncast(op->operands[DESTINATION]);
    bool is_changed = whole != op->operands[DESTINATION];
    Slice slice = slice_with_constants(rewriter->eval, op_slice(context, op), &is_changed);
    slice.sizes = with_source_extents(rewriter->eval, slice.sizes, &is_changed);
    if (!is_changed || !slice_may_fit(slice_numbers(context, slice), whole->type))
        return false;
    const Type *part = part_type(context, op, op->operands[SOURCE]->type, slice);
    if (!can_cast(source->type, part))
        return false;

    OpState *state = op->result_count ? copy_with_result(rewriter, op, whole->type)
                                      : op_state_copy(rewriter->module, op);
    /* Only insertions may stand in `scf.forall.in_parallel`. */
    rewriter->before = op_has(op, UPDATES_SHARED) ? op_parent(op) : op;
    replace_operand(state, "source", build_cast(rewriter, source, part));
    rewriter->before = op;
    replace_operand(state, "dest", whole);
    set_slice(state, slice);
    return replace_op_with(rewriter, op, state);
}

static const OpPlan *plan_slice(const Eval *eval, Arena *arena)
{
    const Op *op = eval->op;
    SliceNumbers slice = op_slice_numbers(op);
    if (count_dynamic(slice.sizes) > 0 || count_dynamic(slice.strides) > 0)
        return NULL;
    size_t starts[MAX_RANK];
    size_t next = (size_t)(op_group(op, "offsets").items - op->operands);
    for (size_t axis = 0; axis < slice.offsets.count; axis++)
        starts[axis] = slice.offsets.items[axis] == DYNAMIC ? next++ : 0;
    return plan_window(eval, arena, starts, IS_AN_ERROR);
}

const OpDef tensor_slice_rows[] = {
    {"tensor.extract_slice", &extract_schema, PURE | ACCESSES, MOVES(slice_rule, map_extract, 1),
     .fold = fold_extract, .rewrite = simplify_extract, .plan = plan_slice},
    {"tensor.insert_slice", &insert_schema, PURE | ACCESSES, MOVES(insert_rule, map_insert, 2),
     .fold = fold_insert, .rewrite = simplify_insert, .plan = plan_slice},
    {"tensor.parallel_insert_slice", &parallel_insert_schema, PURE | UPDATES_SHARED | ACCESSES,
     MAPS(insert_rule, map_insert, 2), .eval = eval_movement, .rewrite = simplify_insert,
     .parents = "scf.forall.in_parallel"},
    {0},
};
