/* Runs a nest on tiles of its iterations, small enough that the body's values stay in the cache. */
#include "ops/eval/elementwise.h"
#include "ops/eval/fusion.h"
#include "ops/kernels/kernels.h"
#include "ops/kernels/nest.h"
#include "ops/kernels/totals.h"

enum {
    TILE = 8192,
    /* Fewer iterations are quicker one by one. */
    SMALLEST_TILE = 16,
    /* A typed loop advances this many totals in little more time than one. */
    TOTALS_IN_A_ROW = 64,
    /* With this many totals, one step of a reduction is worth a tile of its own. */
    MANY_TOTALS = 256,
    /* For eval_spend: how many elements of each kind of work make a step. */
    TILED_PER_STEP = 16,
    PRODUCTS_PER_STEP = 64,
};

typedef struct NestOutput {
    Array *target;
    /* The loops that come back to the same element. */
    Axes reduced;
    /* What the body yields for it. */
    BodyNode *yield;
    /* Set if `yield` is left to a kernel, which combines the element with this node. */
    BodyNode *term;
    /* Set if that kernel keeps the sums in more precision. */
    WideSums *sums;
} NestOutput;

typedef struct Schedule {
    Nest nest;
    Context *context;
    NestOutput *outputs;
    size_t output_count;
    Axes reduced;
    /* How many times each term counts. */
    int64_t repeats;
} Schedule;

static Axes loops_that_move(const Array *view)
{
    Axes loops = 0;
    for (size_t loop = 0; view && loop < view->rank; loop++)
        loops |= view->extents[loop] > 1 && view->strides[loop] != 0 ? axis_bit(loop) : 0;
    return loops;
}

Axes nest_varying_loops(const Nest *nest)
{
    const ScalarBody *body = nest->body;
    Axes varying = 0;
    for (size_t i = 0; i < body->argument_count; i++) {
        body->arguments[i].loops = loops_that_move(nest->views[i]);
        if (body->arguments[i].use_count > 0 || body->region.host)
            varying |= body->arguments[i].loops;
    }
    for (size_t i = 0; i < body->steps.count; i++) {
        BodyNode *step = body->steps.items[i];
        for (size_t k = 0; k < step->input_count; k++)
            step->loops |= step->inputs[k]->loops;
        varying |= step->input_count == 0 ? step->loops : 0;
    }
    return varying;
}

static int64_t count_iterations(const Schedule *schedule, Axes loops)
{
    return extents_product(extents_along(schedule->context, schedule->nest.loops, loops));
}

static Schedule make_schedule(const Nest *nest)
{
    const ScalarBody *body = nest->body;
    Context *context = body->eval->context;
    Schedule schedule = {*nest, context, SCRATCH(context, NestOutput, body->yields.count),
                         body->yields.count, .repeats = 1};
    nest_varying_loops(nest);
    for (size_t i = 0; i < schedule.output_count; i++) {
        NestOutput *output = &schedule.outputs[i];
        output->target = nest->views[nest->first_output + i];
        output->reduced = axes_longer_than_one(nest->loops) & ~loops_that_move(output->target);
        output->yield = body->yields.items[i];
        output->term = output->reduced ? body_term(body, i, nest->first_output + i) : NULL;
        output->yield->is_deferred = output->term != NULL;
        schedule.reduced |= output->reduced;
    }
    return schedule;
}

static bool is_wide_sum(const Schedule *schedule, const NestOutput *output)
{
    return schedule->nest.may_reassociate && output->term &&
           output->yield->scalar.meaning == MEANS_float_add && output->yield->type->is_word;
}

static bool may_be_poison(const BodyNode *node)
{
    return node->scalar.flags & (NO_SIGNED_WRAP | NO_UNSIGNED_WRAP);
}

/* A long reduction of one term, again and again, needs only one iteration. */
static void count_repeats(Schedule *schedule)
{
    const NestOutput *output = schedule->outputs;
    int64_t count = count_iterations(schedule, schedule->reduced);
    if (schedule->output_count != 1 || !output->term || output->term->loops & schedule->reduced ||
        count <= TILE)
        return;
    const Laws *laws = &meaning_laws[output->yield->scalar.meaning];
    bool is_exact = laws->on_itself == ITSELF ||
                    (laws->family == INTEGER_ARITHMETIC && !may_be_poison(output->yield));
    if ((is_exact && laws->commutes && laws->neutral) || is_wide_sum(schedule, output)) {
        schedule->repeats = count;
        schedule->nest.loops =
            extents_along(schedule->context, schedule->nest.loops, ~schedule->reduced);
    }
}

/* The combination of `count` equal terms, by doubling. */
static Fact repeated(const Eval *eval, const Scalar *combiner, Fact term, int64_t count)
{
    if (count == 1)
        return term;
    Fact half = repeated(eval, combiner, term, count / 2);
    Fact even = map_scalar(eval, combiner, (Fact[]){half, half});
    return count % 2 ? map_scalar(eval, combiner, (Fact[]){even, term}) : even;
}

/* Tiles. */

static const int64_t first_iteration[MAX_RANK];

static void compute_tile(const Schedule *schedule, const int64_t *origin, Integers tile)
{
    Context *context = schedule->context;
    const Nest *nest = &schedule->nest;
    for (size_t i = 0; i < nest->body->argument_count; i++)
        if (nest->views[i] && nest->body->arguments[i].use_count > 0)
            nest->body->arguments[i].value = fact_array(array_without_repeats(
                context, array_slice(context, nest->views[i], origin, tile.items, NULL)));
    body_compute_tile(nest->body, origin, tile);
}

static void store_tile(const Schedule *schedule, const NestOutput *output, Array *values,
                       const int64_t *origin)
{
    Context *context = schedule->context;
    Array *target = array_slice(context, output->target, origin, values->extents, NULL);
    if (!output->term) {
        array_copy(context, target, values);
        return;
    }
    if (output->sums)
        wide_sums_add(output->sums, values, origin);
    /* Wide sums leave poison to the ordinary kernel. */
    if (output->sums && !array_has_poison(values))
        return;
    const BodyNode *combiner = output->yield;
    const Eval *eval = &(Eval){context, schedule->nest.body->eval->host, combiner->op};
    if (schedule->repeats > 1)
        values = repeated(eval, &combiner->scalar, fact_array(array_clone(context, values)),
                          schedule->repeats)
                     .array;
    array_accumulate(eval, &combiner->scalar, target, values, combiner->inputs[1] == output->term);
}

static void run_tile(const Schedule *schedule, const int64_t *origin, Integers tile)
{
    Context *context = schedule->context;
    compute_tile(schedule, origin, tile);
    Array **values = SCRATCH(context, Array *, schedule->output_count);
    for (size_t i = 0; i < schedule->output_count; i++) {
        const NestOutput *output = &schedule->outputs[i];
        values[i] = node_over_tile(context, output->term ? output->term : output->yield, tile);
        /* It may be a view of what an earlier output is about to overwrite. */
        if (i > 0)
            values[i] = array_clone(context, values[i]);
    }
    for (size_t i = 0; i < schedule->output_count; i++)
        store_tile(schedule, &schedule->outputs[i], values[i], origin);
}

/* Several totals side by side, with a run of consecutive terms for each. But if an iteration needs
 * what an earlier one wrote, in a way that no kernel sees to, each has only one term. */
static Integers choose_tile(const Schedule *schedule)
{
    Integers loops = schedule->nest.loops;
    size_t kernel_steps = is_wide_sum(schedule, schedule->outputs);
    if (schedule->output_count == 1 && schedule->nest.body->steps.count == kernel_steps &&
        (kernel_steps || !schedule->reduced))
        return loops;
    int64_t room = TILE;
    int64_t terms = room / smaller(count_iterations(schedule, ~schedule->reduced), TOTALS_IN_A_ROW);
    for (size_t i = 0; i < schedule->output_count; i++)
        if (schedule->outputs[i].reduced && !schedule->outputs[i].term)
            terms = 1;
    int64_t *tile = SCRATCH(schedule->context, int64_t, loops.count);
    for (size_t loop = loops.count; loop-- > 0;) {
        bool is_reduced = has_axis(schedule->reduced, loop);
        tile[loop] = smaller(is_reduced ? smaller(room, terms) : room, loops.items[loop]);
        room /= tile[loop];
        terms /= is_reduced ? tile[loop] : 1;
    }
    return (Integers){tile, loops.count};
}

static void spend_on_tiles(const Schedule *schedule)
{
    const ScalarBody *body = schedule->nest.body;
    eval_spend(body->eval, size_multiply(extents_product(schedule->nest.loops) / TILED_PER_STEP + 1,
                                         body->steps.count + 1));
}

static void run_tiles(const Schedule *schedule, Integers tile)
{
    Context *context = schedule->context;
    Integers loops = schedule->nest.loops;
    int64_t *counts = SCRATCH(context, int64_t, loops.count);
    int64_t *origin = SCRATCH(context, int64_t, loops.count);
    int64_t *box = SCRATCH(context, int64_t, loops.count);
    for (size_t loop = 0; loop < loops.count; loop++)
        counts[loop] = divide_up(loops.items[loop], tile.items[loop]);
    spend_on_tiles(schedule);
    for (size_t i = 0; i < schedule->output_count; i++)
        if (is_wide_sum(schedule, &schedule->outputs[i]))
            schedule->outputs[i].sums =
                wide_sums_start(context, schedule->outputs[i].target, schedule->repeats);
    EACH_POSITION (cursor, ((Integers){counts, loops.count})) {
        for (size_t loop = 0; loop < loops.count; loop++) {
            origin[loop] = cursor.position[loop] * tile.items[loop];
            box[loop] = smaller(tile.items[loop], loops.items[loop] - origin[loop]);
        }
        stop_if_cancelled(context);
        Temporaries mark = temporaries_mark(context);
        run_tile(schedule, origin, (Integers){box, loops.count});
        temporaries_drop(context, mark);
    }
    for (size_t i = 0; i < schedule->output_count; i++)
        if (schedule->outputs[i].sums)
            wide_sums_finish(context, schedule->outputs[i].sums);
}

/* Maps. */

static bool can_be_deferred(Context *context, const BodyNode *step)
{
    ElementLoop loop;
    return step->input_count == 0 ||
           (step->scalar.meaning && find_element_loop(context, &step->scalar, 0, &loop) &&
            !loop.may_fail);
}

/* A large map over values is one pipeline, unless some step would have to be computed whole. */
static bool is_worth_fusing(const Schedule *schedule)
{
    const Nest *nest = &schedule->nest;
    const ScalarBody *body = nest->body;
    const Host *host = body->eval->host;
    if (schedule->output_count != 1 || schedule->reduced || host->is_folding || host->stop_on ||
        body->steps.count == 0 || extents_product(nest->loops) < LEAST_DEFERRED ||
        !array_is_packed(schedule->outputs->target))
        return false;
    for (size_t i = 0; i < body->argument_count; i++) {
        const Storage *storage = nest->views[i] ? nest->views[i]->storage : NULL;
        if (storage && body->arguments[i].use_count > 0 && (storage->is_buffer || storage->defined))
            return false;
    }
    for (size_t i = 0; i < body->steps.count; i++)
        if (!can_be_deferred(schedule->context, body->steps.items[i]))
            return false;
    return true;
}

static void run_fused(const Schedule *schedule)
{
    Context *context = schedule->context;
    ScalarBody *body = schedule->nest.body;
    const Eval *outer = body->eval;
    Eval deferring = *outer;
    deferring.may_defer = true;
    spend_on_tiles(schedule);
    Temporaries mark = temporaries_mark(context);
    body->eval = &deferring;
    compute_tile(schedule, first_iteration, schedule->nest.loops);
    body->eval = outer;
    Array *values = node_over_tile(context, schedule->outputs->yield, schedule->nest.loops);
    /* The steps would otherwise seem to be needed later, and be stored. */
    keep_only_arrays(context, mark, &values, 1);
    compute_into(context, schedule->outputs->target, values);
    temporaries_drop(context, mark);
}

/* Sums of products. */

static bool is_plainly(const BodyNode *node, Meaning on_integers, Meaning on_floats)
{
    return node->scalar.meaning == on_floats ||
           (node->scalar.meaning == on_integers && !may_be_poison(node));
}

static BodyNode *find_product(const Schedule *schedule)
{
    const NestOutput *sum = schedule->outputs;
    bool is_sum = schedule->output_count == 1 && sum->term &&
                  is_plainly(sum->yield, MEANS_add, MEANS_float_add);
    return is_sum && can_contract(sum->yield->type) && sum->term->use_count == 1 &&
                   is_plainly(sum->term, MEANS_multiply, MEANS_float_multiply)
               ? sum->term
               : NULL;
}

/* The factors are computed whole. One that a window slides over is larger than its operand. */
static bool are_factors_small(const Schedule *schedule)
{
    enum { LARGEST_WINDOW = 32 };
    const Nest *nest = &schedule->nest;
    int64_t largest = TILE / LARGEST_WINDOW;
    for (size_t i = 0; i < nest->body->argument_count; i++)
        if (nest->views[i] && i != nest->first_output)
            largest = larger(
                largest, (int64_t)(nest->views[i]->storage->size / nest->views[i]->element->size));
    for (size_t i = 0; i < nest->body->steps.count; i++) {
        const BodyNode *step = nest->body->steps.items[i];
        if (!step->is_deferred &&
            count_iterations(schedule, step->loops) / LARGEST_WINDOW > largest)
            return false;
    }
    return true;
}

static bool run_as_contraction(const Schedule *schedule, BodyNode *product)
{
    Context *context = schedule->context;
    Integers loops = schedule->nest.loops;
    product->is_deferred = true;
    bool is_done = false;
    if (are_factors_small(schedule)) {
        eval_spend(schedule->nest.body->eval, extents_product(loops) / PRODUCTS_PER_STEP);
        compute_tile(schedule, first_iteration, loops);
        is_done = array_contract(
            context, schedule->outputs->target, node_over_tile(context, product->inputs[0], loops),
            node_over_tile(context, product->inputs[1], loops), schedule->nest.may_reassociate);
    }
    product->is_deferred = false;
    return is_done;
}

/* Whether the products come in batches that lack either rows or columns, as in a depthwise
 * convolution. The matrix kernel would fill only one lane of each vector. */
static bool is_batch_of_vectors(const Schedule *schedule, const BodyNode *product)
{
    Axes left = product->inputs[0]->loops & ~schedule->reduced;
    Axes right = product->inputs[1]->loops & ~schedule->reduced;
    bool has_rows_and_columns = (left & ~right) != 0 && (right & ~left) != 0;
    return (left & right) != 0 && !has_rows_and_columns;
}

/* Where the kernels for reductions are slow, each tile advances all totals by one term. */
static bool is_quicker_stepwise(const Schedule *schedule, const BodyNode *product)
{
    enum { LONG_SUM = 64 };
    const NestOutput *output = schedule->outputs;
    if (schedule->output_count != 1 || !output->term || is_wide_sum(schedule, output) ||
        schedule->repeats > 1 || count_iterations(schedule, ~schedule->reduced) < MANY_TOTALS)
        return false;
    return !scalar_dense_loop(&output->yield->scalar) ||
           (product && is_batch_of_vectors(schedule, product) &&
            count_iterations(schedule, schedule->reduced) < LONG_SUM);
}

bool run_nest_in_tiles(const Nest *nest, bool is_forced)
{
    nest_note_order(nest);
    Schedule schedule = make_schedule(nest);
    if (count_iterations(&schedule, schedule.reduced) <= MOST_TERMS_IN_ORDER)
        schedule.nest.may_reassociate = false;
    if (is_worth_fusing(&schedule)) {
        run_fused(&schedule);
        return true;
    }
    count_repeats(&schedule);
    BodyNode *product = schedule.repeats == 1 ? find_product(&schedule) : NULL;
    /* The matrix kernel adds this few in order, and every other way must round as it does. */
    if (product && count_iterations(&schedule, schedule.reduced) <= PRODUCTS_IN_ORDER)
        schedule.nest.may_reassociate = false;
    if (is_quicker_stepwise(&schedule, product)) {
        schedule.outputs->yield->is_deferred = false;
        schedule.outputs->term = product = NULL;
    }
    if (product && run_as_contraction(&schedule, product))
        return true;
    Integers tile = choose_tile(&schedule);
    if (!is_forced &&
        extents_product(tile) < smaller(SMALLEST_TILE, extents_product(schedule.nest.loops)))
        return false;
    run_tiles(&schedule, tile);
    return true;
}
