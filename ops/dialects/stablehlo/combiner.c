#include "ops/dialects/stablehlo/combiner.h"

/* Whether each result is one commutative operation on its own total and its own term. */
static bool is_plain(const ScalarBody *combiner)
{
    size_t count = combiner->yields.count;
    for (size_t i = 0; i < count; i++)
        if (body_term(combiner, i, i) != &combiner->arguments[count + i] ||
            !meaning_laws[combiner->yields.items[i]->scalar.meaning].commutes)
            return false;
    return true;
}

static bool is_only(const ScalarBody *combiner, Meaning meaning)
{
    return combiner->yields.count == 1 && is_plain(combiner) &&
           combiner->yields.items[0]->scalar.meaning == meaning;
}

Meaning plain_combiner(const ScalarBody *combiner, const Type *element)
{
    const BodyNode *total = combiner->yields.items[0];
    bool is_simple = combiner->yields.count == 1 && combiner->steps.count == 1 &&
                     is_plain(combiner) && total->type == element && !total->scalar.flags;
    return is_simple ? total->scalar.meaning : NO_MEANING;
}

ScalarBody *widened_combiner(ScalarBody *combiner)
{
    const BodyNode *total = combiner->yields.items[0];
    if (!(is_only(combiner, MEANS_float_add) || is_only(combiner, MEANS_float_multiply)) ||
        total->type->width >= 64)
        return combiner;
    const Type *wide = type_float(combiner->eval->context, "f64");
    ScalarBody *body = body_new(combiner->eval, (Types){(const Type *[]){wide, wide}, 2});
    body_yield(body, body_step(body, (Scalar){total->scalar.meaning, .from = wide, .to = wide},
                               (BodyNode *[]){&body->arguments[0], &body->arguments[1]}));
    return body;
}

static Array *converted(const Eval *eval, Array *array, const Type *element)
{
    if (array->element != element)
        eval_spend(eval, array_count(array) / 16);
    return convert_array(eval, array, element);
}

Array *combiner_operand(const ScalarBody *combiner, size_t operand, size_t argument)
{
    return converted(combiner->eval, operand_array(combiner->eval, operand),
                     combiner->arguments[argument].type);
}

void return_converted(const Eval *eval, size_t result, Array *array)
{
    eval->results[result] =
        fact_array(converted(eval, array, eval->op->results[result].type->element));
}

bool body_holds(ScalarBody *body, const Fact *arguments)
{
    Fact truth;
    body_apply(body, arguments, &truth);
    DEMAND(body->eval, truth.kind == FACT_WORD, "compares poison");
    return truth.word;
}

Nest combining_nest(ScalarBody *combiner, Array *const *totals, Array *const *terms)
{
    size_t count = combiner->yields.count;
    Array **views = SCRATCH(combiner->eval->context, Array *, 2 * count);
    for (size_t i = 0; i < count; i++) {
        views[i] = totals[i];
        views[count + i] = terms[i];
    }
    return (Nest){combiner, array_extents(terms[0]), views, .may_reassociate = true};
}

/* Trees. Neighbours are combined in pairs, and then the pairs, so the terms stay in their order. */

/* A run of positions along one axis. */
typedef struct AxisRun {
    size_t axis;
    int64_t first, count, step;
} AxisRun;

static Array **sliced(const ScalarBody *combiner, Array *const *arrays, AxisRun run)
{
    Context *context = combiner->eval->context;
    Array **slices = SCRATCH(context, Array *, combiner->yields.count);
    for (size_t i = 0; i < combiner->yields.count; i++) {
        slices[i] = array_view(context, arrays[i], array_extents(arrays[i]), arrays[i]->strides);
        slices[i]->offset += run.first * arrays[i]->strides[run.axis];
        slices[i]->extents[run.axis] = run.count;
        slices[i]->strides[run.axis] *= run.count > 1 ? run.step : 0;
    }
    return slices;
}

/* `right` may be NULL. */
static Array **combined(ScalarBody *combiner, Array **left, Array **right)
{
    if (!right)
        return left;
    Nest nest = combining_nest(combiner, left, right);
    run_nest_on_values(&nest, 0);
    return nest.views;
}

/* Leaves one term for each window along an axis. Windows that overlap share their pairs, so a
 * running total of n terms takes n log n steps. */
static void combine_as_tree(ScalarBody *combiner, Array **terms, size_t axis, Windows windows)
{
    Context *context = combiner->eval->context;
    size_t count = combiner->yields.count;
    /* The terms, and then the total of those that were left over at the windows' ends. */
    Array **kept = SCRATCH(context, Array *, 2 * count);
    memcpy(kept, terms, count * sizeof(Array *));
    Temporaries mark = temporaries_mark(context);
    for (int64_t size = windows.size, gap = windows.dilation; size > 0; size /= 2) {
        AxisRun last = {axis, (size - 1) * gap, windows.count, windows.stride};
        Array **rest = kept[count] ? kept + count : NULL;
        if (size % 2)
            memmove(kept + count, combined(combiner, sliced(combiner, kept, last), rest),
                    count * sizeof(Array *));
        AxisRun left = {axis, 0, (windows.count - 1) * windows.stride + (size - 2) * gap + 1, 1};
        if (windows.count == 1)
            left = (AxisRun){axis, 0, size / 2, 2 * gap};
        AxisRun right = {axis, gap, left.count, left.step};
        if (size > 1)
            memcpy(kept,
                   combined(combiner, sliced(combiner, kept, left), sliced(combiner, kept, right)),
                   count * sizeof(Array *));
        gap = windows.count == 1 ? 1 : 2 * gap;
        keep_only_arrays(context, mark, kept, 2 * count);
    }
    memcpy(terms, kept + count, count * sizeof(Array *));
}

/* A tree rounds less than a chain does, and shares work between windows that overlap. But a body
 * that treats its two sides differently may count on the chain. */
static bool wants_tree(const ScalarBody *combiner, const Windows *windows, size_t rank)
{
    enum { LEAST_SHARED = 32 };
    bool overlaps = false;
    for (size_t axis = 0; axis < rank; axis++)
        overlaps |= windows[axis].count > LEAST_SHARED &&
                    windows[axis].size / windows[axis].stride > LEAST_SHARED;
    if (is_plain(combiner))
        return overlaps;
    bool rounds = false;
    for (size_t i = 0; i < combiner->yields.count; i++)
        rounds |= !is_integral(combiner->arguments[i].type) && !body_term(combiner, i, i);
    return rounds;
}

/* A view whose first axes count the windows, and whose others move within one. Axes of extent 1 are
 * left out, so that it has at most MAX_RANK. Sets `reduced` to the second kind. */
static Array *view_of_windows(const Eval *eval, const Array *terms, const Windows *windows,
                              Axes *reduced)
{
    int64_t extents[2 * MAX_RANK];
    int64_t strides[2 * MAX_RANK];
    size_t rank = 0;
    for (int is_within = 0; is_within < 2; is_within++) {
        *reduced = ~word_mask((unsigned)rank);
        for (size_t axis = 0; axis < terms->rank; axis++) {
            extents[rank] = is_within ? windows[axis].size : windows[axis].count;
            int64_t step = is_within ? windows[axis].dilation : windows[axis].stride;
            strides[rank] = extents[rank] > 1 ? step * terms->strides[axis] : 0;
            rank += extents[rank] != 1;
        }
    }
    if (rank > MAX_RANK)
        unsupported(eval, "has windows with too many axes");
    return array_view(eval->context, terms, (Integers){extents, rank}, strides);
}

void reduce_windows(const Eval *eval, ScalarBody *combiner, Array **terms, Windows *windows)
{
    size_t count = combiner->yields.count;
    size_t rank = terms[0]->rank;
    int64_t size = 1;
    for (size_t axis = 0; axis < rank; axis++)
        size = size_multiply(size, windows[axis].size);
    bool is_long = size > MOST_TERMS_IN_ORDER;
    bool is_tree = is_long && !eval->host->inspector && array_count(terms[0]) > 0 &&
                   wants_tree(combiner, windows, rank);
    /* A nest sees to the precision of sums by itself. */
    if (is_tree || (is_long && !is_only(combiner, MEANS_float_add)))
        combiner = widened_combiner(combiner);
    for (size_t i = 0; i < count; i++)
        terms[i] = converted(eval, terms[i], combiner->arguments[i].type);
    for (size_t axis = rank; is_tree && axis-- > 0;) {
        combine_as_tree(combiner, terms, axis, windows[axis]);
        windows[axis] = (Windows){windows[axis].count, 1, 1, 1};
    }
    Axes reduced = 0;
    Array **totals = SCRATCH(eval->context, Array *, count);
    for (size_t i = 0; i < count; i++) {
        terms[i] = view_of_windows(eval, terms[i], windows, &reduced);
        totals[i] = array_broadcast(eval->context, combiner_operand(combiner, count + i, i),
                                    array_extents(terms[i]), NULL);
    }
    Nest nest = combining_nest(combiner, totals, terms);
    nest.may_reassociate = is_long;
    run_nest_on_values(&nest, reduced);
    for (size_t i = 0; i < count; i++)
        return_converted(eval, i,
                         array_reshape(eval->context, nest.views[i], result_extents(eval, i)));
}
