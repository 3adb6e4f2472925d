/* What partial knowledge allows of reshapes. */
#include "ops/extents.h"
#include "ops/shaped/casts.h"
#include "ops/shaped/dims.h"
#include "ops/shaped/reshapes.h"

enum { SOURCE, SHAPE };

static bool is_expand(const Op *op)
{
    return op && op->info->def.eval == eval_expand;
}

static bool is_collapse(const Op *op)
{
    return op && op->info->def.eval == eval_collapse;
}

static bool is_regrouping(const Op *op)
{
    return is_expand(op) || is_collapse(op);
}

static bool keeps_order(const Op *op)
{
    return op && (op->info->def.fold == fold_reshapes || op_has(op, CASTS));
}

static Integers known_extents(const Eval *eval, const Value *value)
{
    return static_extents(eval->context, value->type, known(eval, value));
}

static MixedList output_shape(Context *context, const Op *op)
{
    return op_mixed(context, op, "output_shape", "static_output_shape");
}

/* Extents. */

/* Only a kernel may read a shape that is in a buffer. A tensor's elements are not traced either:
 * that asks for extents in its turn, and the two searches would nest without bound. */
bool trace_reshape_extent(Eval *eval, Trace *trace)
{
    Value *shape = eval->op->operands[SHAPE];
    const Type *element = shape->type->element;
    const Op *list = defined_by(uncast(shape), "tensor.from_elements");
    if (list && element->kind == TYPE_INDEX && trace->axis < list->operand_count)
        return trace_found(trace, (Mixed){.value = list->operands[trace->axis]});
    int64_t extent;
    Fact fact = listed_extent(eval, shape, trace->axis);
    if (!number_to_integer(type_index(eval->context), fact, &extent))
        return trace_computed(trace, fact);
    return extent >= 0 && trace_found(trace, (Mixed){.number = extent});
}

/* The one unknown factor of a product. DYNAMIC if there are more, or it cannot be told. */
static int64_t missing_factor(Integers factors, int64_t product)
{
    int64_t rest = 1;
    for (size_t i = 0; i < factors.count; i++)
        if (factors.items[i] != DYNAMIC)
            rest = size_multiply(rest, factors.items[i]);
    bool is_sure = count_dynamic(factors) == 1 && product >= 0 && rest > 0 && product % rest == 0;
    return is_sure ? product / rest : DYNAMIC;
}

/* The extents of a reshape's result, as far as its shape and its source's count tell them. */
static Integers reshaped_extents(Eval *eval, size_t rank)
{
    const Type *type = op_type(eval->op);
    int64_t *extents = SCRATCH(eval->context, int64_t, rank);
    for (size_t axis = 0; axis < rank; axis++) {
        Trace trace = {.axis = axis};
        extents[axis] = fact_static_extent(eval->context, type, UNKNOWN, axis);
        if (extents[axis] == DYNAMIC && trace_reshape_extent(eval, &trace) &&
            !mixed_known(eval, trace.extent, &extents[axis]))
            extents[axis] = DYNAMIC;
    }
    const Value *source = eval->op->operands[SOURCE];
    int64_t count = extents_product(known_extents(eval, source));
    if (known_rank(eval, source) == UNRANKED || count == INT64_MAX)
        return (Integers){extents, rank};
    int64_t missing = missing_factor((Integers){extents, rank}, count);
    for (size_t axis = 0; axis < rank; axis++)
        if (extents[axis] == DYNAMIC)
            extents[axis] = missing;
    return (Integers){extents, rank};
}

void infer_reshape(Eval *eval)
{
    int64_t rank = known_static_extent(eval, eval->op->operands[SHAPE], 0);
    if (rank == DYNAMIC || rank > MAX_RANK)
        return;
    Integers numbers = reshaped_extents(eval, (size_t)rank);
    Fact *extents = SCRATCH(eval->context, Fact, rank);
    for (size_t axis = 0; axis < numbers.count; axis++) {
        Fact listed = listed_extent(eval, eval->op->operands[SHAPE], axis);
        extents[axis] = fact_is_constant(listed) ? UNKNOWN : listed;
        if (numbers.items[axis] >= 0)
            extents[axis] = fact_index(eval->context, numbers.items[axis]);
    }
    infer_reshaped(eval, fact_shaped(eval->context, numbers.count, extents, NULL, 0, NULL));
}

bool trace_expanded_extent(Eval *eval, Trace *trace)
{
    Context *context = eval->context;
    const Op *op = eval->op;
    bool is_changed = false;
    MixedList output = mixed_with_constants(eval, output_shape(context, op), 0, &is_changed);
    Groups groups = op_groups(op);
    size_t group = group_of(&groups, trace->axis);
    if (group == groups.count)
        return trace_found(trace, (Mixed){.number = 1});
    int64_t extent = DYNAMIC;
    if (output.items[trace->axis].value)
        extent = missing_factor(group_part(&groups, group, mixed_numbers(context, output)),
                                known_static_extent(eval, op->operands[SOURCE], group));
    return trace_found(trace,
                       extent == DYNAMIC ? output.items[trace->axis] : (Mixed){.number = extent});
}

/* The group of `groups` that has just the axes which `other` has in its group `wanted`. */
static bool find_same_group(const Groups *groups, const Groups *other, size_t wanted, size_t *group)
{
    *group = group_of(groups, other->starts[wanted]);
    return *group < groups->count && groups->starts[*group] == other->starts[wanted] &&
           groups->starts[*group + 1] == other->starts[wanted + 1];
}

bool trace_collapsed_extent(Eval *eval, Trace *trace)
{
    Value *source = eval->op->operands[SOURCE];
    Groups groups = op_groups(eval->op);
    Integers extents = group_part(&groups, trace->axis, known_extents(eval, source));
    int64_t product = extents_product(extents);
    if (product != INT64_MAX)
        return trace_found(trace, (Mixed){.number = product});
    const Op *expand = value_definition(source);
    if (is_expand(expand)) {
        Groups earlier = op_groups(expand);
        size_t group;
        if (find_same_group(&earlier, &groups, trace->axis, &group))
            return trace_to_axis(trace, expand->operands[SOURCE], group);
    }
    /* The others are all 1. */
    for (size_t i = 0; missing_factor(extents, 1) == 1 && i < extents.count; i++)
        if (extents.items[i] == DYNAMIC)
            return trace_to_axis(trace, source, groups.starts[trace->axis] + i);
    Fact computed = extents_multiplied(eval, source, groups.starts[trace->axis],
                                       groups.starts[trace->axis + 1]);
    return trace_computed(trace, fact_is_constant(computed) ? UNKNOWN : computed);
}

/* Elements. */

/* The row-major number of a position. Negative if it is not known. */
static int64_t number_of(const Eval *eval, const Mixed *position, Integers extents)
{
    int64_t number = 0;
    for (size_t axis = 0; axis < extents.count; axis++) {
        int64_t index = 0;
        if (extents.items[axis] != 1 && (!mixed_known(eval, position[axis], &index) || index < 0))
            return DYNAMIC;
        number = size_add(size_multiply(number, extents.items[axis]), index);
    }
    return number;
}

/* The reverse, into a zeroed position. */
static bool position_of(int64_t number, Integers extents, Mixed *position)
{
    for (size_t axis = extents.count; number > 0 && axis-- > 0;) {
        int64_t extent = axis > 0 ? extents.items[axis] : INT64_MAX;
        if (extent <= 0)
            return false;
        position[axis].number = number % extent;
        number /= extent;
    }
    return true;
}

static bool has_one_long_axis(Integers extents, size_t *long_axis)
{
    size_t count = 0;
    for (size_t axis = 0; axis < extents.count; axis++) {
        if (extents.items[axis] != 1) {
            *long_axis = axis;
            count++;
        }
    }
    return count == 1;
}

/* Finds the position among `to` that has the same row-major number as one among `from`. */
static bool move_position(const Eval *eval, const Mixed *old, Integers from, Mixed *new,
                          Integers to)
{
    int64_t number = number_of(eval, old, from);
    if (number >= 0)
        return position_of(number, to, new);
    size_t old_axis = 0;
    size_t new_axis = 0;
    if (!has_one_long_axis(from, &old_axis) || !has_one_long_axis(to, &new_axis))
        return false;
    new[new_axis] = old[old_axis];
    return true;
}

bool trace_reshaped_element(Eval *eval, Trace *trace)
{
    const Op *op = eval->op;
    Value *source = op->operands[SOURCE];
    if (!type_is_ranked(source->type) || !type_is_ranked(op_type(op)))
        return false;
    Integers from = static_extents(eval->context, op_type(op), infer_extents(eval, 0));
    Integers to = known_extents(eval, source);
    Mixed *position = SCRATCH(eval->context, Mixed, to.count);
    Groups groups = is_regrouping(op) ? op_groups(op) : (Groups){0};
    if (groups.count == 0 && !move_position(eval, trace->position.items, from, position, to))
        return false;
    for (size_t i = 0; i < groups.count; i++) {
        Integers old = is_expand(op) ? group_part(&groups, i, from) : (Integers){from.items + i, 1};
        Integers new = is_expand(op) ? (Integers){to.items + i, 1} : group_part(&groups, i, to);
        if (!move_position(eval, trace->position.items + (old.items - from.items), old,
                           position + (new.items - to.items), new))
            return false;
    }
    return trace_to_position(trace, source, (MixedList){position, to.count});
}

/* Reshapes that cancel. */

static bool has_same_extent(Eval *eval, Value *origin, size_t axis)
{
    Trace trace = {.value = op_result(eval->op, 0), .axis = axis};
    return origin->type->extents[axis] != DYNAMIC ||
           (eval->op->info->def.trace_extent(eval, &trace) &&
            traces_agree(eval, trace, (Trace){.value = origin, .axis = axis}));
}

/* Whether the result has the origin's extents along a run of axes, given that the two products
 * are equal. That settles one extent, if none of the others can be zero. */
static bool has_same_run(Eval *eval, Value *origin, size_t start, size_t end)
{
    size_t in_doubt = 0;
    bool may_be_empty = false;
    for (size_t axis = start; axis < end; axis++) {
        if (!has_same_extent(eval, origin, axis))
            in_doubt++;
        else
            may_be_empty |= known_static_extent(eval, origin, axis) <= 0;
    }
    return in_doubt == 0 || (in_doubt == 1 && !may_be_empty);
}

static bool group_alike(const Op *a, const Op *b)
{
    return attr_equal(op_attr(a, "reassociation"), op_attr(b, "reassociation"));
}

/* `first` is the op that started the chain of reshapes, from a value of the result's type. */
static bool restores(Eval *eval, const Op *first)
{
    const Op *op = eval->op;
    Value *origin = first->operands[SOURCE];
    bool has_same_groups = is_expand(op) && is_collapse(first) &&
                           uncast(op->operands[SOURCE]) == op_result(first, 0) &&
                           group_alike(op, first);
    if (!has_same_groups)
        return has_same_run(eval, origin, 0, (size_t)origin->type->rank);
    Groups groups = op_groups(op);
    for (size_t i = 0; i < groups.count; i++)
        if (!has_same_run(eval, origin, groups.starts[i], groups.starts[i + 1]))
            return false;
    return true;
}

static bool has_open_strides(const Type *type)
{
    Layout layout;
    return type->layout && layout_of(type, &layout) && count_dynamic(layout_strides(&layout)) > 0;
}

Folded fold_reshapes(Eval *eval, UNUSED size_t result)
{
    const Op *op = eval->op;
    const Type *type = op_type(op);
    if (is_regrouping(op) && op->operands[SOURCE]->type == type)
        return forward(op->operands[SOURCE]);
    /* Collapsing forgets the stride of an axis of extent 1, unless expanding made that axis. */
    if (has_open_strides(type)) {
        const Op *earlier = value_definition(uncast(op->operands[SOURCE]));
        bool undoes = is_collapse(op) && is_expand(earlier) && group_alike(op, earlier);
        return forward(undoes ? earlier->operands[SOURCE] : NULL);
    }
    for (int steps = 0; steps < LONGEST_CHAIN && keeps_order(op) && type_is_ranked(type); steps++) {
        if (op->operands[SOURCE]->type == type && restores(eval, op))
            return forward(op->operands[SOURCE]);
        op = value_definition(op->operands[SOURCE]);
    }
    return unchanged();
}

/* Rewrites. */

/* Only the order of a source's elements matters, so any reshape or cast before it is idle. */
bool simplify_reshape(UNUSED Rewriter *rewriter, Op *op)
{
    const Op *earlier = value_definition(op->operands[SOURCE]);
    if (!keeps_order(earlier) || earlier == op)
        return false;
    Value *origin = earlier->operands[SOURCE];
    bool counts_differ = type_is_static(origin->type) && type_is_static(op_type(op)) &&
                         type_element_count(origin->type) != type_element_count(op_type(op));
    bool loses_shape =
        op_has(earlier, CASTS) && uncast(op->operands[SOURCE]) == op->operands[SOURCE];
    if (!has_default_layout(origin->type) || counts_differ || loses_shape)
        return false;
    set_operand(op, SOURCE, origin);
    return true;
}

/* Whether some type has exactly the products of these groups. */
static bool can_collapse(Context *context, const Groups *groups, Integers extents)
{
    Integers products = collapsed_extents(context, groups, extents);
    for (size_t i = 0; i < products.count; i++)
        if (products.items[i] == INT64_MAX)
            return false;
    return groups->count > 0 || extents_product(extents) == 1;
}

/* Replaces the op by a regrouping of `source`: an expansion if there is an output shape. */
static bool regroup(Rewriter *rewriter, Op *op, Value *source, const Groups *groups,
                    const MixedList *output)
{
    static const char *const names[2][2] = {{"tensor.collapse_shape", "tensor.expand_shape"},
                                            {"memref.collapse_shape", "memref.expand_shape"}};
    Context *context = rewriter->context;
    const Type *from = source->type;
    Integers extents = output ? mixed_numbers(context, *output) : type_extents(from);
    if (!can_collapse(context, groups, extents) ||
        !attr_equal(from->encoding, op_type(op)->encoding))
        return false;
    if (output)
        from = type_with_extents(context, from, collapsed_extents(context, groups, extents));
    const Type *to = output ? expanded_type(context, from, groups, extents)
                            : collapsed_type(context, from, groups);
    if (!to || !can_cast(source->type, from) || !can_cast(to, op_type(op)))
        return false;
    Draft *draft = rewriter_draft(rewriter, names[to->kind == TYPE_MEMREF][output != NULL]);
    draft_operand(draft, "src", build_cast(rewriter, source, from));
    draft_attr(draft, "reassociation", groups_attr(context, groups));
    if (output)
        draft_mixed(draft, "output_shape", "static_output_shape", *output);
    draft_type(draft, "result", to);
    return replace_op_with(rewriter, op, draft);
}

/* An expansion and a collapse, in either order, where one regrouping has the same effect. With a
 * layout, it could give other strides to the axes of extent 1. */
static bool merge_opposites(Rewriter *rewriter, Op *op, Value *origin)
{
    if (!has_default_layout(origin->type))
        return false;
    Integers from = type_extents(origin->type);
    Integers to = type_extents(op_type(op));
    Groups groups;
    if (from.count > to.count)
        return groups_find(from, to, &groups) && regroup(rewriter, op, origin, &groups, NULL);
    MixedList output = mixed_list(rewriter->context, (Values){0}, to);
    return groups_find(to, from, &groups) && regroup(rewriter, op, origin, &groups, &output);
}

/* `output` is the op's output shape, if it is an expansion. */
static bool merge_with_earlier(Rewriter *rewriter, Op *op, const MixedList *output)
{
    const Op *earlier = value_definition(op->operands[SOURCE]);
    if (!is_regrouping(earlier) || earlier == op)
        return false;
    if (earlier->info != op->info)
        return merge_opposites(rewriter, op, earlier->operands[SOURCE]);
    Groups first = op_groups(earlier);
    Groups second = op_groups(op);
    Groups both = output ? groups_compose(&second, &first) : groups_compose(&first, &second);
    return regroup(rewriter, op, earlier->operands[SOURCE], &both, output);
}

/* The output shape, with a number for each extent that is known. */
static MixedList known_output_shape(Eval *eval)
{
    const Op *op = eval->op;
    Integers extents = static_extents(eval->context, op_type(op), infer_extents(eval, 0));
    MixedList output = output_shape(eval->context, op);
    Mixed *items = COPY_ARRAY(&eval->context->scratch, output.items, output.count);
    for (size_t axis = 0; axis < output.count; axis++)
        if (extents.items[axis] != DYNAMIC)
            items[axis] = (Mixed){.number = extents.items[axis]};
    return (MixedList){items, output.count};
}

bool simplify_expand(Rewriter *rewriter, Op *op)
{
    MixedList output = known_output_shape(rewriter->eval);
    Integers extents = mixed_numbers(rewriter->context, output);
    for (size_t axis = 0; axis < output.count; axis++)
        if (!output.items[axis].value && output.items[axis].number < 0)
            return false;
    if (merge_with_earlier(rewriter, op, &output))
        return true;
    Groups groups = op_groups(op);
    bool is_settled = integers_equal(extents, type_extents(op_type(op))) &&
                      integers_equal(extents, op_integers(op, "static_output_shape"));
    return !is_settled && regroup(rewriter, op, uncast(op->operands[SOURCE]), &groups, &output);
}

bool simplify_collapse(Rewriter *rewriter, Op *op)
{
    if (merge_with_earlier(rewriter, op, NULL))
        return true;
    Value *source = uncast(op->operands[SOURCE]);
    Groups groups = op_groups(op);
    return source != op->operands[SOURCE] && regroup(rewriter, op, source, &groups, NULL);
}
