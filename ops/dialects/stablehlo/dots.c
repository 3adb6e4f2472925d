/* `dot`, `dot_general`, the einsums and `chlo.ragged_dot`. Each gives a label to every axis of its
 * operands and result. A label is one loop, and those that the result lacks are summed over. */
#include "ops/dialects/stablehlo/numbers.h"
#include "ops/dialects/stablehlo/products.h"
#include "ops/emit/reductions.h"
#include "ops/kernels/kernels.h"
#include "ops/kernels/planned_nests.h"

/* An einsum's labels are its letters. The axes of its ellipsis count back from the last label. */
enum { FIRST_OF_ELLIPSIS = 128, LABEL_COUNT = FIRST_OF_ELLIPSIS + MAX_RANK };

typedef struct Labels {
    Integers of[PRODUCT_SIDES];
} Labels;

typedef struct DotAxes {
    Integers batching[2], contracting[2];
    /* Of a ragged dot's right side: the axis that is neither of those nor in the result. */
    Integers group;
} DotAxes;

static bool has_label(Integers labels, int64_t label)
{
    return count_equal(labels, label) > 0;
}

static DotAxes dot_axes(const Op *op)
{
    static const int64_t first_axes[] = {0, 1};
    if (op_is(op, "stablehlo.dot"))
        return (DotAxes){
            .contracting = {{&first_axes[operand_rank(op, 0) - 1], 1}, {first_axes, 1}}};
    return (DotAxes){
        {op_axes(op, "lhs_batching_dimensions"), op_axes(op, "rhs_batching_dimensions")},
        {op_axes(op, "lhs_contracting_dimensions"), op_axes(op, "rhs_contracting_dimensions")},
        op_axes(op, "rhs_group_dimensions"),
    };
}

static Integers free_axes(Context *context, const Op *op, const DotAxes *axes, size_t side)
{
    Axes taken = axes_listed(axes->batching[side]) | axes_listed(axes->contracting[side]);
    return axes_outside(context, taken | (side ? axes_listed(axes->group) : 0),
                        operand_rank(op, side));
}

static void label_in_order(int64_t *labels, Integers axes, size_t first)
{
    for (size_t i = 0; i < axes.count; i++)
        labels[axes.items[i]] = (int64_t)(first + i);
}

/* For a ragged dot: the label of the groups, and the operand with their sizes. */
enum { GROUP_LABEL = LABEL_COUNT - 1, GROUP_SIZES = 2 };

/* The batches, the left's free axes and the right's are the result's. Then come the sums. */
static Labels dot_labels(Context *context, const Op *op)
{
    DotAxes axes = dot_axes(op);
    Integers kept[] = {free_axes(context, op, &axes, 0), free_axes(context, op, &axes, 1)};
    size_t batches = axes.batching[0].count;
    size_t rank = batches + kept[0].count + kept[1].count;
    int64_t *result = SCRATCH(context, int64_t, rank);
    for (size_t axis = 0; axis < rank; axis++)
        result[axis] = (int64_t)axis;
    Labels labels = {{{result, rank}}};
    for (size_t side = 0; side < 2; side++) {
        int64_t *items = SCRATCH(context, int64_t, operand_rank(op, side));
        label_in_order(items, axes.batching[side], 0);
        label_in_order(items, kept[side], batches + side * kept[0].count);
        label_in_order(items, axes.contracting[side], rank);
        label_in_order(items, side ? axes.group : (Integers){0}, GROUP_LABEL);
        labels.of[LEFT_FACTORS + side] = (Integers){items, operand_rank(op, side)};
    }
    return labels;
}

/* One term of an einsum, such as `b...k`, up to the first character that cannot be in one. */
static Integers read_term(Context *context, const char **at, int rank)
{
    const char *end = *at;
    int64_t letters = 0;
    for (; is_letter(*end) || *end == ' ' || *end == '.'; end++)
        letters += is_letter(*end);
    IntegerList labels = {0};
    for (int64_t hidden = rank - letters; *at < end; ++*at) {
        if (is_letter(**at))
            LIST_PUSH(&context->scratch, &labels, (unsigned char)**at);
        for (; **at == '.' && hidden > 0; hidden--)
            LIST_PUSH(&context->scratch, &labels, LABEL_COUNT - hidden);
    }
    return LIST_AS(Integers, labels);
}

/* False if the text is malformed. */
static bool read_einsum(Context *context, const Op *op, Labels *labels)
{
    const char *at = arena_string(&context->scratch, op_attributes(op)[0]->text).bytes;
    *labels = (Labels){0};
    for (size_t i = 0; i < op->operand_count; i++) {
        const char *separator = i + 1 < op->operand_count ? "," : "->";
        labels->of[LEFT_FACTORS + i] = read_term(context, &at, op->operands[i]->type->rank);
        if (strncmp(at, separator, strlen(separator)) != 0)
            return false;
        at += strlen(separator);
    }
    labels->of[SUMS] = read_term(context, &at, op_type(op)->rank);
    return *at == '\0';
}

static Labels labels_of(Context *context, const Op *op)
{
    Labels labels;
    if (!op_is(op, "stablehlo.einsum") && !op_is(op, "stablehlo.unary_einsum"))
        return dot_labels(context, op);
    read_einsum(context, op, &labels);
    return labels;
}

/* The rule and the kernel. */

/* `operands` has the labels of each. All the axes with one label must have one extent. */
static void labelled_rule(Rule *rule, const Integers *operands, Integers result)
{
    Extent *extents = SCRATCH(rule->context, Extent, LABEL_COUNT);
    for (size_t i = 0; i < rule->op->operand_count; i++) {
        for (size_t axis = 0; axis < operands[i].count; axis++) {
            int64_t label = operands[i].items[axis];
            Extent extent = rule_extent(rule, i, axis);
            const char *what =
                has_label(result, label) ? "the batch extents" : "the contracted extents";
            if (extents[label].fact.kind != FACT_UNREACHED)
                extent = rule_common(rule, extents[label], extent,
                                     i == GROUP_SIZES ? "the extents of the group sizes" : what);
            extents[label] = extent;
        }
    }
    Shape shape = shape_new(rule->context, result.count);
    for (size_t axis = 0; axis < result.count; axis++)
        shape.extents[axis] = extents[result.items[axis]];
    rule_give(rule, 0, shape);
}

static void dot_rule(Rule *rule)
{
    Labels labels = labels_of(rule->context, rule->op);
    labelled_rule(rule, labels.of + LEFT_FACTORS, labels.of[SUMS]);
}

/* One for each label. */
static ProductLoop *loops_of(Context *context, Array *const *arrays, const Labels *labels)
{
    ProductLoop *loops = SCRATCH(context, ProductLoop, LABEL_COUNT);
    for (size_t label = 0; label < LABEL_COUNT; label++)
        loops[label].count = 1;
    for (size_t side = 0; side < PRODUCT_SIDES; side++) {
        for (size_t axis = 0; axis < labels->of[side].count; axis++) {
            ProductLoop *loop = &loops[labels->of[side].items[axis]];
            loop->count = arrays[side]->extents[axis];
            loop->strides[side] += arrays[side]->strides[axis];
        }
    }
    return loops;
}

static void eval_dot(Eval *eval)
{
    Labels labels = labels_of(eval->context, eval->op);
    Array **arrays = product_arrays(eval);
    add_products(eval, arrays, loops_of(eval->context, arrays, &labels), LABEL_COUNT);
    return_converted(eval, 0, arrays[SUMS]);
}

/* The labels of a dot count up from 0, so each is a loop's number. Its types must be static. */
static Integers static_loops(Arena *arena, const Op *op, const Labels *labels)
{
    size_t count = labels->of[SUMS].count + dot_axes(op).contracting[0].count;
    int64_t *loops = NEW_ARRAY(arena, int64_t, count);
    for (size_t i = 0; i < op->operand_count; i++) {
        Integers own = labels->of[LEFT_FACTORS + i];
        for (size_t axis = 0; axis < own.count; axis++)
            loops[own.items[axis]] = op->operands[i]->type->extents[axis];
    }
    return (Integers){loops, count};
}

static const OpPlan *plan_dot(const Eval *eval, Arena *arena)
{
    const Op *op = eval->op;
    Labels labels = dot_labels(eval->context, op);
    Integers loops = static_loops(arena, op, &labels);
    NestIndices *indices = NEW_ARRAY(arena, NestIndices, PRODUCT_SIDES);
    for (size_t i = 0; i < PRODUCT_SIDES; i++) {
        Integers own = labels.of[i < op->operand_count ? LEFT_FACTORS + i : SUMS];
        int64_t *steps = NEW_ARRAY(arena, int64_t, own.count * (loops.count + 1));
        for (size_t axis = 0; axis < own.count; axis++)
            steps[axis * (loops.count + 1) + 1 + (size_t)own.items[axis]] = 1;
        indices[i] = (NestIndices){i, steps};
    }
    return plan_products(eval, arena,
                         (PlannedNest){.loops = loops,
                                       .indices = indices,
                                       .count = PRODUCT_SIDES,
                                       .starts_as_zeros = true,
                                       .may_reassociate = true});
}

/* A larger product is quicker in the kernel, and a longer sum has another order there. */
static void emit_dot(Emitter *emitter)
{
    enum { MOST_PRODUCTS = 1 << 12 };
    const Op *op = emitter->step->op;
    const Type *type = op_type(op);
    DECLINE_UNLESS(emitter, form_of(type) == AS_LANES && can_contract(type->element));
    for (size_t i = 0; i < op->operand_count; i++) {
        const Type *given = emitter->operand_types[i];
        DECLINE_UNLESS(emitter, form_of(given) != AS_OBJECT && type_is_static(given) &&
                                    given->element == type->element);
    }
    Labels labels = dot_labels(emitter->host.context, op);
    Integers loops = static_loops(emitter->arena, op, &labels);
    int64_t most = smaller(MOST_PRODUCTS, PRODUCTS_IN_ORDER * type_element_count(type));
    DECLINE_UNLESS(emitter, loops.count <= MAX_RANK && extents_product(loops) <= most);

    CValue zero = c_splat(emitter, c_constant(emitter, type->element, 0), (size_t)type->rank,
                          c_numbers(emitter, type_extents(type)));
    CValue sums = c_clone(emitter, &zero);
    CValue views[PRODUCT_SIDES] = {sums, emitter->operands[0], emitter->operands[1]};
    for (size_t side = 0; side < PRODUCT_SIDES; side++)
        views[side] = c_spread(emitter, &views[side], loops.count, c_numbers(emitter, loops),
                               labels.of[side].items);
    reduce_elements(emitter, type->element->kind == TYPE_FLOAT ? MEANS_float_add : MEANS_add,
                    views[SUMS], views[LEFT_FACTORS], &views[RIGHT_FACTORS], NULL);
    give(emitter, 0, sums);
}

/* stablehlo.dot and stablehlo.dot_general. */

static void verify_dot(Verify *verify, const Op *op)
{
    verify_precision(verify, op);
    for (size_t side = 0; side < 2; side++)
        REQUIRE(verify, operand_rank(op, side) == 1 || operand_rank(op, side) == 2,
                "expects operands of rank 1 or 2");
}

static void verify_dot_axes(Verify *verify, const Op *op)
{
    Context *context = verify->context;
    DotAxes axes = dot_axes(op);
    const Attr *algorithm = op_is(op, "stablehlo.dot_general") ? op_attr(op, "algorithm") : NULL;
    REQUIRE(verify,
            !algorithm ||
                (algorithm->kind == ATTR_OPAQUE &&
                 !strncmp(algorithm->text.bytes, DOT_ALGORITHM "<", sizeof DOT_ALGORITHM)),
            "expects '" DOT_ALGORITHM "<...>' as its algorithm");
    verify_precision(verify, op);
    require_count(verify, "batching axes on the right", axes.batching[1].count,
                  axes.batching[0].count);
    require_count(verify, "contracting axes on the right", axes.contracting[1].count,
                  axes.contracting[0].count);
    for (size_t side = 0; side < 2; side++) {
        Integers named = axes_joined(context, axes.batching[side], axes.contracting[side]);
        require_axes(verify, "its dimension numbers",
                     side ? axes_joined(context, named, axes.group) : named,
                     op->operands[side]->type->rank);
    }
}

#define DOT_FIELDS                                                                      \
    "lhs_batching_dimensions", "rhs_batching_dimensions", "lhs_contracting_dimensions", \
        "rhs_contracting_dimensions"

static void complete_dot_general(OpState *state)
{
    decode_numbers(state, "#stablehlo.dot", (const char *[]){DOT_FIELDS, NULL});
}

static const Schema dot_schema = {
    TWO_TENSORS,
    .attributes = "precision_config?: [precision]",
    .enums = ENUMS(&precision_enum),
    .format = "$lhs, $rhs@precision($precision_config)" ALL_TYPES,
    .custom = CUSTOM(&precision_directive),
};

static const Schema dot_general_schema = {
    TWO_TENSORS,
    .attributes = "dot_dimension_numbers: any, precision_config?: [precision], algorithm?: any",
    .enums = ENUMS(&precision_enum),
    .format = "$lhs, $rhs@axes($dot_dimension_numbers)@precision($precision_config)"
              "@algorithm($algorithm)" ALL_TYPES,
    .custom = CUSTOM(&dot_axes_directive, &precision_directive, &algorithm_directive),
    .complete = complete_dot_general,
};

/* The einsums. */

static void verify_einsum(Verify *verify, const Op *op)
{
    Labels labels;
    REQUIRE(verify, read_einsum(verify->context, op, &labels),
            "expects a formula such as \"ab,bc->ac\"");
    for (size_t i = 0; i < op->operand_count; i++)
        require_rank(verify, "an operand", op->operands[i]->type,
                     labels.of[LEFT_FACTORS + i].count);
    Integers result = labels.of[SUMS];
    for (size_t axis = 0; axis < result.count; axis++) {
        int64_t label = result.items[axis];
        REQUIRE(verify,
                !has_label((Integers){result.items, axis}, label) &&
                    (has_label(labels.of[LEFT_FACTORS], label) ||
                     has_label(labels.of[RIGHT_FACTORS], label)),
                "expects each axis of the result to be named once, and by an operand too");
    }
}

static const Schema einsum_schema = {
    TWO_TENSORS,
    .attributes = "einsum_config: string",
    .format = "$lhs, $rhs, config = $einsum_config" ALL_TYPES,
};

static const Schema unary_einsum_schema = {
    ONE_TENSOR,
    .attributes = "einsum_config: string",
    .format = "$operand, config = $einsum_config" ALL_TYPES,
};

/* chlo.ragged_dot. One axis of the left side is cut into groups. If it is free, each group has a
 * right side of its own; if it is contracted, a result of its own; and a batch needs neither. */

typedef struct Ragged {
    Labels labels;
    int64_t label;
    bool is_batch, is_contracted;
    /* The labels of the sizes' axes, of which the last is the group. */
    Integers sizes;
} Ragged;

static Ragged ragged_of(Context *context, const Op *op)
{
    DotAxes axes = dot_axes(op);
    int64_t axis = op_axis(op, "lhs_ragged_dimensions");
    Ragged ragged = {dot_labels(context, op), .is_batch = has_label(axes.batching[0], axis),
                     .is_contracted = has_label(axes.contracting[0], axis)};
    Integers left = ragged.labels.of[LEFT_FACTORS];
    Integers outer =
        axes_joined(context, axes.batching[0],
                    ragged.is_contracted ? axes.contracting[0] : free_axes(context, op, &axes, 0));
    IntegerList sizes = {0};
    for (size_t i = 0; operand_rank(op, 2) > 1 && outer.items[i] != axis; i++)
        LIST_PUSH(&context->scratch, &sizes, left.items[outer.items[i]]);
    LIST_PUSH(&context->scratch, &sizes, GROUP_LABEL);
    ragged.label = left.items[axis];
    ragged.sizes = LIST_AS(Integers, sizes);
    if (ragged.is_contracted)
        ragged.labels.of[SUMS] =
            axes_joined(context, (Integers){&LIST_LAST(sizes), 1}, ragged.labels.of[SUMS]);
    return ragged;
}

static void verify_ragged_dot(Verify *verify, const Op *op)
{
    Integers cut = op_axes(op, "lhs_ragged_dimensions");
    verify_dot_axes(verify, op);
    require_integer_elements(verify, "group sizes", op->operands[2]->type);
    require_count(verify, "ragged axes", cut.count, 1);
    require_axes(verify, "its ragged axes", cut, op->operands[0]->type->rank);
    Ragged ragged = ragged_of(verify->context, op);
    require_count(verify, "group axes", dot_axes(op).group.count,
                  !ragged.is_batch && !ragged.is_contracted);
    require_rank(verify, "the group sizes", op->operands[2]->type, ragged.sizes.count);
}

static void ragged_dot_rule(Rule *rule)
{
    Ragged ragged = ragged_of(rule->context, rule->op);
    const Integers *sides = ragged.labels.of;
    labelled_rule(rule, (Integers[]){sides[LEFT_FACTORS], sides[RIGHT_FACTORS], ragged.sizes},
                  sides[SUMS]);
}

static void run_groups(const Eval *eval, Array **arrays, const Ragged *ragged, ProductLoop *loops)
{
    const Array *sizes = operand_array(eval, 2);
    ProductLoop *cut = &loops[ragged->label];
    int64_t extent = cut->count;
    eval_spend(eval, array_count(sizes));
    EACH_POSITION (cursor, array_extents(sizes)) {
        Temporaries mark = temporaries_mark(eval->context);
        for (size_t axis = 0; axis < sizes->rank; axis++) {
            loops[ragged->sizes.items[axis]].first = cursor.position[axis];
            loops[ragged->sizes.items[axis]].count = 1;
        }
        int64_t size =
            element_as_index(eval, sizes->element, array_at(eval->context, sizes, cursor.position));
        DEMAND(eval, size >= 0, "is given a group of the negative size %lld", (long long)size);
        cut->first = loops[GROUP_LABEL].first == 0 ? 0 : cut->first + cut->count;
        cut->count = smaller(size, extent - cut->first);
        add_products(eval, arrays, loops, LABEL_COUNT);
        temporaries_drop(eval->context, mark);
    }
}

static void eval_ragged_dot(Eval *eval)
{
    Ragged ragged = ragged_of(eval->context, eval->op);
    Array **arrays = product_arrays(eval);
    ProductLoop *loops = loops_of(eval->context, arrays, &ragged.labels);
    if (ragged.is_batch)
        add_products(eval, arrays, loops, LABEL_COUNT);
    else
        run_groups(eval, arrays, &ragged, loops);
    return_converted(eval, 0, arrays[SUMS]);
}

static void complete_ragged_dot(OpState *state)
{
    decode_numbers(
        state, "#chlo.ragged_dot",
        (const char *[]){DOT_FIELDS, "lhs_ragged_dimensions", "rhs_group_dimensions", NULL});
}

static const Schema ragged_dot_schema = {
    .operands = "lhs: ranked_tensor, rhs: ranked_tensor, group_sizes: ranked_tensor<integer>",
    .results = "result: ranked_tensor",
    .attributes = "ragged_dot_dimension_numbers: any, precision_config?: list",
    .complete = complete_ragged_dot,
};

const OpDef hlo_dot_rows[] = {
    {"stablehlo.dot", &dot_schema, PURE, TENSOR_OP(verify_dot, dot_rule, eval_dot),
     .plan = plan_dot, .emit = emit_dot},
    {"stablehlo.dot_general", &dot_general_schema, PURE,
     TENSOR_OP(verify_dot_axes, dot_rule, eval_dot), .plan = plan_dot, .emit = emit_dot},
    {"stablehlo.einsum", &einsum_schema, PURE, TENSOR_OP(verify_einsum, dot_rule, eval_dot)},
    {"stablehlo.unary_einsum", &unary_einsum_schema, PURE,
     TENSOR_OP(verify_einsum, dot_rule, eval_dot)},
    {0},
};

const OpDef chlo_dot_rows[] = {
    {"chlo.ragged_dot", &ragged_dot_schema, PURE,
     TENSOR_OP(verify_ragged_dot, ragged_dot_rule, eval_ragged_dot)},
    {0},
};
