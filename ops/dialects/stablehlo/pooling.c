/* Trailing axes that the windows do not span are channels, and are searched side by side. */
#include "ops/dialects/stablehlo/pooling.h"

#include <math.h>

#include "ops/dialects/stablehlo/operation.h"

enum { OPERAND, SOURCE, INITIAL };
enum { CHANNELS_AT_ONCE = 256, LARGEST_WINDOW = 1024, THREAD_GRAIN = 1 << 14 };

/* The arrays are packed, and seen as [batches][spatial axes...][channels]. */
typedef struct Pooling {
    const float *operand, *source;
    /* The first is used if windows overlap or the floats are narrow, and is otherwise NULL. */
    double *wide_sums;
    float *sums;
    /* The outcomes of comparing the element chosen so far with the next, under which it stays. */
    Orders orders;
    Integers extents, counts;
    const Sliding *slidings;
    int64_t channels;
} Pooling;

/* The places of a window's elements that are not padding, in order and in whole channels. */
static size_t list_window(const Pooling *job, const int64_t *window, int64_t *places)
{
    size_t count = 1;
    places[0] = 0;
    for (size_t axis = 0; axis < job->extents.count; axis++) {
        Sliding sliding = job->slidings[axis];
        int64_t start = window[axis] * extent_number(sliding.stride) - extent_number(sliding.low);
        int64_t end = smaller(start + extent_number(sliding.size), job->extents.items[axis]);
        start = larger(start, 0);
        size_t length = (size_t)larger(end - start, 0);
        for (size_t i = count; i-- > 0;)
            for (size_t k = length; k-- > 0;)
                places[i * length + k] = places[i] * job->extents.items[axis] + start + (int64_t)k;
        count *= length;
    }
    return count;
}

VECTORISED static void choose(const Pooling *job, const float *first, const int64_t *places,
                              size_t count, size_t channels, int32_t *restrict chosen)
{
    float best[CHANNELS_AT_ONCE];
    bool if_less = job->orders & IF_LESS;
    bool if_equal = job->orders & IF_EQUAL;
    bool if_greater = job->orders & IF_GREATER;
    for (size_t n = 0; n < count; n++) {
        const float *next = first + places[n] * job->channels;
        for (size_t i = 0; i < channels; i++) {
            float old = n > 0 ? best[i] : NAN;
            bool keeps = (if_less & (old < next[i])) | (if_equal & (old == next[i])) |
                         (if_greater & (old > next[i]));
            best[i] = keeps ? old : next[i];
            chosen[i] = keeps ? chosen[i] : (int32_t)n;
        }
    }
}

static void scatter_window(const Pooling *job, int64_t base, const int64_t *window,
                           const float *source)
{
    int64_t places[LARGEST_WINDOW];
    size_t count = list_window(job, window, places);
    for (int64_t first = 0; count > 0 && first < job->channels; first += CHANNELS_AT_ONCE) {
        int64_t channels = smaller(CHANNELS_AT_ONCE, job->channels - first);
        int32_t chosen[CHANNELS_AT_ONCE];
        choose(job, job->operand + base + first, places, count, (size_t)channels, chosen);
        for (int64_t i = 0; i < channels; i++) {
            int64_t place = base + places[chosen[i]] * job->channels + first + i;
            if (job->wide_sums)
                job->wide_sums[place] += source[first + i];
            else
                job->sums[place] += source[first + i];
        }
    }
}

static void scatter_batches(void *data, size_t first, size_t end)
{
    const Pooling *job = data;
    int64_t size = extents_product(job->extents) * job->channels;
    int64_t windows = extents_product(job->counts);
    for (int64_t batch = (int64_t)first; batch < (int64_t)end; batch++)
        EACH_POSITION (cursor, job->counts)
            scatter_window(job, batch * size, cursor.position,
                           job->source + (batch * windows + cursor.count) * job->channels);
}

static bool is_unspanned(const Array *operand, const Array *source, const Sliding *slidings,
                         size_t axis)
{
    Sliding sliding = slidings[axis];
    return extent_is(sliding.size, 1) && extent_is(sliding.stride, 1) &&
           extent_is(sliding.low, 0) && operand->extents[axis] == source->extents[axis];
}

static bool is_usual(const Eval *eval, const ScalarBody *select, const ScalarBody *scatter,
                     Comparison *comparison)
{
    const Type *type = operand_element(eval->op, OPERAND);
    const BodyNode *test = select->yields.items[0];
    for (size_t i = OPERAND; i <= INITIAL; i++)
        if (array_has_poison(operand_array(eval, i)) || array_count(operand_array(eval, i)) == 0 ||
            operand_element(eval->op, i) != type)
            return false;
    return type->kind == TYPE_FLOAT && type->width <= 32 && !is_scale(type) &&
           plain_combiner(scatter, type) == MEANS_float_add && test->input_count == 2 &&
           select->steps.count == 1 && test->inputs[0] == &select->arguments[0] &&
           test->inputs[1] == &select->arguments[1] && read_comparison(test->op, comparison) &&
           !comparison->is_total && comparison->orders != (IF_LESS | IF_GREATER);
}

static bool has_small_windows(const Sliding *slidings, size_t rank, bool *overlaps)
{
    int64_t size = 1;
    for (const Sliding *sliding = slidings; sliding < slidings + rank; sliding++) {
        size *= smaller(extent_number(sliding->size), LARGEST_WINDOW + 1);
        int64_t low = extent_number(sliding->low);
        if (size > LARGEST_WINDOW || extent_number(sliding->stride) > INT32_MAX ||
            low != (int32_t)low)
            return false;
        *overlaps |= extent_number(sliding->size) > extent_number(sliding->stride);
    }
    return true;
}

static const float *as_singles(const Eval *eval, size_t operand)
{
    Array *singles =
        convert_array(eval, operand_array(eval, operand), type_float(eval->context, "f32"));
    return array_data(array_pack(eval->context, singles));
}

Array *scatter_to_extremes(const Eval *eval, const ScalarBody *select, const ScalarBody *scatter,
                           const Sliding *slidings)
{
    Context *context = eval->context;
    const Array *operand = operand_array(eval, OPERAND);
    const Array *source = operand_array(eval, SOURCE);
    Comparison comparison;
    bool is_wide = operand->element->width < 32;
    if (context->observer || !is_usual(eval, select, scatter, &comparison) ||
        !has_small_windows(slidings, operand->rank, &is_wide))
        return NULL;
    size_t first = 0;
    size_t end = operand->rank;
    int64_t batches = 1;
    int64_t channels = 1;
    while (first < end && is_unspanned(operand, source, slidings, first))
        batches *= operand->extents[first++];
    while (first < end && is_unspanned(operand, source, slidings, end - 1))
        channels *= operand->extents[--end];
    Array *initial = convert_array(eval, operand_array(eval, INITIAL),
                                   type_float(context, is_wide ? "f64" : "f32"));
    Array *sums =
        array_clone(context, array_broadcast(context, initial, array_extents(operand), NULL));
    Pooling job = {.operand = as_singles(eval, OPERAND),
                   .source = as_singles(eval, SOURCE),
                   .wide_sums = is_wide ? array_data(sums) : NULL,
                   .sums = array_data(sums),
                   .orders = comparison.orders,
                   .extents = {operand->extents + first, end - first},
                   .counts = {source->extents + first, end - first},
                   .slidings = slidings + first,
                   .channels = channels};
    eval_spend(eval, array_count(source));
    parallel_for(context, (size_t)batches, (size_t)(THREAD_GRAIN * batches / array_count(source)),
                 scatter_batches, &job);
    return sums;
}
