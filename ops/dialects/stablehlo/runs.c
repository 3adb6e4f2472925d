#include "ops/dialects/stablehlo/runs.h"

#include "attrs/array/stream.h"
#include "ops/scalar/loops.h"

#define DROPPED INT64_MIN

enum { THREAD_GRAIN = 1 << 15 };

/* Where the runs of all the slices lie in an array. Offsets and strides are in bytes. */
typedef struct Runs {
    uint8_t *first;
    /* Of each slice, or DROPPED. */
    int64_t *starts;
    size_t start_count;
    /* Of each run within a slice. */
    int64_t *offsets;
    size_t run_count, length, size;
    int64_t stride;
} Runs;

static int64_t *new_offsets(Context *context, int64_t count)
{
    return array_data(array_new_dirty(context, type_integer(context, 64), (Integers){&count, 1}));
}

static void find_runs(const Indexing *indexing, const Array *array, Integers window, Runs *runs)
{
    Context *context = indexing->eval->context;
    ArrayStream stream =
        stream_of(context, slice_at(indexing, array, (int64_t[MAX_RANK]){0}, window));
    Integers outer = {stream.extents, stream.rank - 1};
    *runs = (Runs){array_data(array),
                   .offsets = new_offsets(context, extents_product(outer)),
                   .run_count = (size_t)extents_product(outer),
                   .length = (size_t)stream.extents[outer.count],
                   .size = stream.size,
                   .stride = stream.strides[outer.count]};
    EACH_POSITION (cursor, outer) {
        runs->offsets[cursor.count] = 0;
        for (size_t axis = 0; axis < outer.count; axis++)
            runs->offsets[cursor.count] += cursor.position[axis] * stream.strides[axis];
    }
}

static void start_at_batches(const Indexing *indexing, const Array *array, Runs *runs)
{
    memset(runs->starts, 0, runs->start_count * sizeof(int64_t));
    for (size_t i = 0; i < indexing->batching.count; i++) {
        int64_t axis = indexing->batching.items[i];
        int64_t stride = array->strides[indexing->followers.items[i]] * (int64_t)runs->size;
        EACH_POSITION (cursor, indexing->choices)
            runs->starts[cursor.count] +=
                cursor.position[axis - (axis > indexing->vector_axis)] * stride;
    }
}

static int64_t slice_extent(const Indexing *indexing, Integers window, int64_t axis)
{
    for (size_t i = 0; i < window.count; i++)
        if (indexing->sliced.items[i] == axis)
            return window.items[i];
    return 1;
}

/* False if a slice that may not be moved lies partly outside. */
static bool find_starts(const Indexing *indexing, const Array *array, Integers window,
                        bool may_move, Runs *runs)
{
    const Eval *eval = indexing->eval;
    Array *vectors = (Array *)indexing->vectors;
    const Type *type = vectors->element;
    if (eval->context->observer || array_has_poison(vectors) || type->kind != TYPE_INTEGER ||
        type->width + (domain_of(type) != SIGNED_INTEGERS) > 64)
        return false;
    const int64_t *indices = array_data(
        array_pack(eval->context, convert_array(eval, vectors, type_integer(eval->context, 64))));
    runs->start_count = (size_t)extents_product(indexing->choices);
    int64_t *starts = runs->starts = new_offsets(eval->context, (int64_t)runs->start_count);
    start_at_batches(indexing, array, runs);
    for (size_t i = 0; i < indexing->starts.count; i++) {
        int64_t axis = indexing->starts.items[i];
        int64_t extent = slice_extent(indexing, window, axis);
        int64_t last = array->extents[axis] - extent;
        int64_t stride = array->strides[axis] * (int64_t)runs->size;
        for (size_t n = 0, count = runs->start_count; n < count; n++) {
            int64_t index = indices[n * indexing->starts.count + i];
            int64_t inside = larger(0, smaller(index, last));
            if (starts[n] != DROPPED && (may_move || inside == index))
                starts[n] += inside * stride;
            else if (starts[n] == DROPPED || index <= -extent || index >= last + extent)
                starts[n] = DROPPED;
            else
                return false;
        }
    }
    return true;
}

static Integers window_extents(const Indexing *indexing, Integers paired)
{
    return (Integers){paired.items + indexing->choices.count,
                      paired.count - indexing->choices.count};
}

typedef struct Gathering {
    Runs runs;
    uint8_t *results;
} Gathering;

static void gather_slices(void *data, size_t first, size_t end)
{
    const Runs runs = ((const Gathering *)data)->runs;
    size_t bytes = runs.length * runs.size;
    uint8_t *to = ((const Gathering *)data)->results + first * runs.run_count * bytes;
    for (size_t n = first; n < end; n++) {
        for (size_t run = 0; run < runs.run_count; run++, to += bytes) {
            const uint8_t *from = runs.first + runs.starts[n] + runs.offsets[run];
            if (runs.length == 1 && bytes == sizeof(uint32_t))
                memcpy(to, from, sizeof(uint32_t));
            else
                pack_elements(to, from, runs.stride, runs.length, runs.size);
        }
    }
}

Array *gather_runs(const Indexing *indexing, const Array *operand, Integers extents)
{
    Context *context = indexing->eval->context;
    Integers window = window_extents(indexing, extents);
    Gathering gathering;
    if (operand->storage->defined)
        return NULL;
    find_runs(indexing, operand, window, &gathering.runs);
    if (!find_starts(indexing, operand, window, true, &gathering.runs))
        return NULL;
    Array *results = array_new_dirty(context, operand->element, extents);
    gathering.results = array_data(results);
    parallel_for(context, gathering.runs.start_count,
                 THREAD_GRAIN / (size_t)extents_product(window), gather_slices, &gathering);
    return results;
}

/* The updates are read a block at a time, whatever the length of a run. */
typedef struct Scattering {
    Runs runs;
    ElementLoop combine, convert;
    ArrayStream updates;
    int64_t update_count, read_count;
    const uint8_t *next;
    size_t unused;
    _Alignas(CACHE_LINE) uint8_t rooms[2][LOOP_BLOCK * LARGEST_LOOP_ELEMENT];
} Scattering;

static void read_updates(Scattering *job)
{
    job->unused = (size_t)smaller(LOOP_BLOCK, job->update_count - job->read_count);
    const void *block = stream_read(&job->updates, job->read_count, job->unused, job->rooms[0]);
    job->read_count += (int64_t)job->unused;
    job->next = job->convert.arity ? job->rooms[1] : block;
    if (job->convert.arity)
        run_element_loop(&job->convert, job->unused, &block, job->rooms[1]);
}

/* Without `totals`, the run's updates are dropped. */
static void scatter_run(Scattering *job, uint8_t *totals)
{
    size_t size = job->runs.size;
    for (size_t done = 0, count; done < job->runs.length; done += count) {
        if (job->unused == 0)
            read_updates(job);
        count = (size_t)smaller((int64_t)job->unused, (int64_t)(job->runs.length - done));
        if (totals && job->combine.arity)
            run_element_loop(&job->combine, count,
                             (const void *[]){totals + done * size, job->next},
                             totals + done * size);
        else if (totals)
            memcpy(totals + done * size, job->next, count * size);
        job->next += count * size;
        job->unused -= count;
    }
}

/* A run whose totals are apart becomes runs of one. */
static void separate_runs(Context *context, Runs *runs)
{
    int64_t *offsets = new_offsets(context, (int64_t)(runs->run_count * runs->length));
    for (size_t run = 0; run < runs->run_count; run++)
        for (size_t i = 0; i < runs->length; i++)
            offsets[run * runs->length + i] = runs->offsets[run] + (int64_t)i * runs->stride;
    runs->offsets = offsets;
    runs->run_count *= runs->length;
    runs->length = 1;
}

static bool find_loops(Context *context, Scattering *job, Meaning combiner, const Type *from,
                       const Type *to)
{
    job->combine = job->convert = (ElementLoop){0};
    if (to->size > LARGEST_LOOP_ELEMENT)
        return false;
    if (from != to &&
        (from->kind != TYPE_FLOAT || to->kind != TYPE_FLOAT ||
         !find_element_loop(context, &(Scalar){MEANS_resize_float, .from = from, .to = to}, 0,
                            &job->convert)))
        return false;
    return !combiner ||
           find_element_loop(context, &(Scalar){combiner, .from = to, .to = to}, 0, &job->combine);
}

bool scatter_runs(const Indexing *indexing, Meaning combiner, Array *totals, const Array *updates)
{
    Context *context = indexing->eval->context;
    Integers window = window_extents(indexing, array_extents(updates));
    Scattering job;
    if (array_count(updates) == 0 || totals->storage->defined || updates->storage->defined ||
        !find_loops(context, &job, combiner, updates->element, totals->element))
        return false;
    find_runs(indexing, totals, window, &job.runs);
    if (!find_starts(indexing, totals, window, false, &job.runs))
        return false;
    if (job.runs.stride != (int64_t)job.runs.size)
        separate_runs(context, &job.runs);
    job.updates = stream_of(context, updates);
    job.update_count = array_count(updates);
    job.read_count = 0;
    job.unused = 0;
    eval_spend(indexing->eval, job.update_count / 16);
    const Runs *runs = &job.runs;
    for (size_t n = 0; n < runs->start_count; n++)
        for (size_t run = 0; run < runs->run_count; run++)
            scatter_run(&job, runs->starts[n] == DROPPED
                                  ? NULL
                                  : runs->first + runs->starts[n] + runs->offsets[run]);
    return true;
}
