/* The terms are seen as [outer][length][inner], and the middle axis is combined. */
#include "ops/kernels/totals.h"

#include "attrs/array/stream.h"
#include "ops/eval/fusion.h"
#include "ops/scalar/words.h"

enum {
    /* A long reduction is cut into chunks, each of at least so many elements and so many terms. */
    CHUNK_ELEMENTS = 1 << 16,
    CHUNK_TERMS = 256,
    /* Enough totals that a loop across them is worth its call. */
    MANY_TOTALS = 8,
    BLOCK_BYTES = LOOP_BLOCK * sizeof(uint64_t),
};

typedef struct Totals {
    /* Of the terms, and of the totals while they are kept. */
    const Type *type, *kept;
    ElementLoop combine, widen, narrow;
    size_t size;
    /* In the kept type. */
    uint64_t initial, neutral;
    Pipeline *terms;
    int64_t outer, length, inner;
    /* The most terms, columns and outer rows that one task takes. */
    int64_t chunk, columns, rows;
    /* A reduction has the totals of each chunk here, one after another. */
    uint8_t *results;
} Totals;

typedef struct TotalsWorkspace {
    _Alignas(CACHE_LINE) uint8_t totals[BLOCK_BYTES];
    uint8_t widened[BLOCK_BYTES];
    uint8_t pipeline[];
} TotalsWorkspace;

typedef struct TotalsTask {
    int64_t chunk, row, column, term;
    /* How many of each it takes. */
    int64_t terms, rows, columns;
} TotalsTask;

static int64_t count_tasks(const Totals *job)
{
    return divide_up(job->outer, job->rows) * divide_up(job->length, job->chunk) *
           divide_up(job->inner, job->columns);
}

static TotalsTask task_of(const Totals *job, int64_t number)
{
    int64_t across = divide_up(job->inner, job->columns);
    int64_t chunks = divide_up(job->length, job->chunk);
    TotalsTask task = {.chunk = number / across % chunks,
                       .row = number / across / chunks * job->rows,
                       .column = number % across * job->columns};
    task.term = task.chunk * job->chunk;
    task.terms = smaller(job->chunk, job->length - task.term);
    task.rows = smaller(job->rows, job->outer - task.row);
    task.columns = smaller(job->columns, job->inner - task.column);
    return task;
}

static int64_t first_place(const Totals *job, TotalsTask task)
{
    return (task.row * job->length + task.term) * job->inner + task.column;
}

static const uint8_t *read_terms(const Totals *job, TotalsWorkspace *workspace, int64_t first,
                                 int64_t count)
{
    const void *terms = pipeline_read(job->terms, workspace->pipeline, first, (size_t)count);
    if (job->kept == job->type)
        return terms;
    run_element_loop(&job->widen, (size_t)count, &terms, workspace->widened);
    return workspace->widened;
}

static void combine(const Totals *job, void *totals, const void *terms, int64_t count)
{
    run_element_loop(&job->combine, (size_t)count, (const void *[]){totals, terms}, totals);
}

static void fill(const Totals *job, void *totals, uint64_t word, int64_t count)
{
    pack_elements(totals, &word, 0, (size_t)count, job->size);
}

/* Stores totals in the type of the terms, from this element of `results` on. */
static void write_totals(const Totals *job, const void *totals, void *results, int64_t place,
                         int64_t count)
{
    uint8_t *target = (uint8_t *)results + (size_t)place * job->type->size;
    if (job->kept == job->type)
        memcpy(target, totals, (size_t)count * job->size);
    else
        run_element_loop(&job->narrow, (size_t)count, &totals, target);
}

/* Planning. */

static bool are_usual(const Context *context, const Array *terms)
{
    return !context->observer && array_count(terms) > 0 && !array_has_poison(terms);
}

static bool rounds(Meaning combiner)
{
    return combiner == MEANS_float_add || combiner == MEANS_float_multiply;
}

static bool choose_loops(Context *context, Totals *job, Meaning combiner, Fact initial, bool widens)
{
    const Type *type = job->type;
    job->kept = widens && rounds(combiner) ? type_float(context, "f64") : type;
    job->size = job->kept->size;
    Scalar widen = {MEANS_resize_float, .from = type, .to = job->kept};
    Scalar narrow = {MEANS_resize_float, .from = job->kept, .to = type};
    Fact neutral = special_value(context, job->kept, meaning_laws[combiner].neutral);
    if (initial.kind != FACT_WORD || neutral.kind != FACT_WORD || !meaning_laws[combiner].commutes)
        return false;
    job->neutral = neutral.word;
    job->initial = initial.word;
    if (job->kept != type) {
        job->initial = scalar_result(context, &widen, initial, initial).word;
        find_element_loop(context, &widen, 0, &job->widen);
        find_element_loop(context, &narrow, 0, &job->narrow);
    }
    return find_element_loop(context, &(Scalar){combiner, .from = job->kept, .to = job->kept}, 0,
                             &job->combine);
}

static int64_t product_between(const Array *array, size_t first, size_t end)
{
    return extents_product((Integers){array->extents + first, end - first});
}

static void run_tasks(Context *context, Totals *job,
                      void (*work)(void *data, void *workspace, size_t first, size_t end))
{
    size_t size = (size_t)(job->rows * job->chunk * job->columns);
    parallel_for_with_workspace(
        context, (size_t)count_tasks(job), pipeline_grain(job->terms) / size,
        sizeof(TotalsWorkspace) + pipeline_workspace_size(job->terms), work, job);
    pipeline_close(context, job->terms);
}

/* Reductions. */

/* Adds the second half of some terms to the first, until few enough are left. */
static int64_t halve(const Totals *job, uint8_t *terms, int64_t count, int64_t few)
{
    for (; count > few; count -= count / 2)
        combine(job, terms, terms + (size_t)((count - count / 2) * job->inner) * job->size,
                count / 2 * job->inner);
    return count;
}

/* Several whole rows fit in a block. */
static void reduce_short_rows(const Totals *job, TotalsWorkspace *workspace, TotalsTask task,
                              uint8_t *totals)
{
    size_t unit = (size_t)job->inner * job->size;
    size_t pitch = (size_t)job->length * unit;
    const uint8_t *terms =
        read_terms(job, workspace, first_place(job, task), task.rows * job->length * job->inner);
    bool goes_across = job->inner == 1 && job->rows >= MANY_TOTALS;
    int64_t left = job->length;
    if (job->length > MOST_TERMS_IN_ORDER) {
        if (terms != workspace->widened)
            memcpy(workspace->widened, terms, (size_t)task.rows * pitch);
        terms = workspace->widened;
        for (int64_t row = 0; row < task.rows; row++)
            left = halve(job, workspace->widened + (size_t)row * pitch, job->length,
                         goes_across ? MOST_TERMS_IN_ORDER : 1);
    }
    for (size_t n = 0; n < (size_t)left; n++) {
        pack_elements(workspace->totals, terms + n * unit, (int64_t)pitch, (size_t)task.rows, unit);
        combine(job, totals, workspace->totals, task.rows * job->inner);
    }
}

/* As many terms as fill a block have totals of their own, which are combined at the end. */
static void reduce_long_row(const Totals *job, TotalsWorkspace *workspace, TotalsTask task,
                            uint8_t *totals)
{
    int64_t together = job->length > MOST_TERMS_IN_ORDER && task.columns == job->inner
                           ? smaller(LOOP_BLOCK / job->inner, task.terms)
                           : 1;
    uint8_t *partial = together > 1 ? workspace->totals : totals;
    if (together > 1)
        fill(job, partial, job->neutral, together * task.columns);
    for (int64_t n = 0; n < task.terms; n += together) {
        int64_t count = smaller(together, task.terms - n) * task.columns;
        combine(job, partial,
                read_terms(job, workspace, first_place(job, task) + n * job->inner, count), count);
    }
    if (together > 1) {
        halve(job, partial, together, 1);
        combine(job, totals, partial, task.columns);
    }
}

static void reduce_tasks(void *data, void *workspace, size_t first, size_t end)
{
    const Totals *job = data;
    for (size_t number = first; number < end; number++) {
        TotalsTask task = task_of(job, (int64_t)number);
        int64_t place = (task.chunk * job->outer + task.row) * job->inner + task.column;
        uint8_t *totals = job->results + (size_t)place * job->size;
        fill(job, totals, task.chunk == 0 ? job->initial : job->neutral, task.rows * task.columns);
        (job->rows > 1 ? reduce_short_rows : reduce_long_row)(job, workspace, task, totals);
    }
}

/* Puts the reduced axes together, at the last of them. */
static const Array *arrange(Context *context, Totals *job, const Array *terms, Axes reduced)
{
    size_t end = reduced ? 64 - (size_t)__builtin_clzll(reduced) : terms->rank;
    int64_t order[MAX_RANK];
    size_t count = 0;
    for (int is_reduced = 0; is_reduced < 2; is_reduced++)
        for (size_t axis = 0; axis < end; axis++)
            if (has_axis(reduced, axis) == is_reduced)
                order[count++] = (int64_t)axis;
    for (; count < terms->rank; count++)
        order[count] = (int64_t)count;
    /* This is no counted view, which would make a pending array seem to be needed later. */
    Array *view = COPY_ARRAY(&context->scratch, terms, 1);
    view->extents = SCRATCH(context, int64_t, 2 * terms->rank + 1);
    view->strides = view->extents + terms->rank;
    for (size_t axis = 0; axis < terms->rank; axis++) {
        view->extents[axis] = terms->extents[order[axis]];
        view->strides[axis] = terms->strides[order[axis]];
    }
    job->outer = product_between(view, 0, end - count_axes(reduced));
    job->length = product_between(view, end - count_axes(reduced), end);
    job->inner = product_between(view, end, view->rank);
    return view;
}

static Array *finish_totals(Context *context, const Totals *job, Integers extents)
{
    Array *totals = array_new_dirty(context, job->type, extents);
    int64_t count = job->outer * job->inner;
    for (int64_t first = 0; first < count; first += LOOP_BLOCK) {
        int64_t length = smaller(LOOP_BLOCK, count - first);
        uint8_t *block = job->results + (size_t)first * job->size;
        for (int64_t chunk = 1; chunk < divide_up(job->length, job->chunk); chunk++)
            combine(job, block, block + (size_t)(chunk * count) * job->size, length);
        write_totals(job, block, array_data(totals), first, length);
    }
    return totals;
}

/* A term that repeats along a reduced axis is better counted than read again and again. */
static bool has_long_repeats(const Array *terms)
{
    enum { MOST_REPEATS = 1 << 12 };
    int64_t repeats = 1;
    for (size_t axis = 0; axis < terms->rank && repeats <= MOST_REPEATS; axis++)
        repeats *= terms->strides[axis] == 0 ? smaller(terms->extents[axis], INT32_MAX) : 1;
    return repeats > MOST_REPEATS;
}

Array *reduce_in_blocks(const Eval *eval, Meaning combiner, Array *terms, Axes reduced,
                        Fact initial, bool is_last_use)
{
    Context *context = eval->context;
    if (!are_usual(context, terms) || has_long_repeats(terms))
        return NULL;
    Totals job = {terms->element};
    const Array *view = arrange(context, &job, terms, reduced);
    bool is_long = job.length > MOST_TERMS_IN_ORDER;
    /* A long sum of f64 needs more precision still. */
    if ((is_long && combiner == MEANS_float_add && is_double(job.type)) ||
        !choose_loops(context, &job, combiner, initial, is_long))
        return NULL;
    eval_spend(eval, array_count(terms) / 16);
    if (is_long && job.type->kind == TYPE_FLOAT)
        eval_note_reordering(eval);
    job.columns = smaller(job.inner, LOOP_BLOCK);
    job.chunk = smaller(job.length, larger(CHUNK_TERMS, CHUNK_ELEMENTS / job.inner));
    job.rows = larger(1, LOOP_BLOCK / job.length / job.inner);
    int64_t counts[] = {divide_up(job.length, job.chunk), job.outer, job.inner};
    Array *results = array_new_dirty(context, job.kept, (Integers){counts, COUNT_OF(counts)});
    job.results = array_data(results);
    job.terms = pipeline_open(context, view, is_last_use);
    run_tasks(context, &job, reduce_tasks);
    Integers extents = without_axes(context, array_extents(terms), reduced);
    return counts[0] == 1 && job.kept == job.type ? array_reshape(context, results, extents)
                                                  : finish_totals(context, &job, extents);
}

/* Running totals. */

#define SCAN_DOUBLES(name)                                                                    \
    static void scan_##name(double *totals, const double *terms, double total, int64_t count) \
    {                                                                                         \
        for (int64_t i = 0; i < count; i++)                                                   \
            totals[i] = total = on_doubles_##name(total, terms[i], 0);                        \
    }

SCAN_DOUBLES(float_add)
SCAN_DOUBLES(float_multiply)

/* Any other meaning is exact, so its terms can be combined in rounds that double their reach. */
static void scan_block(const Totals *job, TotalsWorkspace *workspace, const uint8_t *terms,
                       uint64_t total, int64_t count)
{
    Meaning combiner = job->combine.scalar.meaning;
    if (rounds(combiner)) {
        (combiner == MEANS_float_add ? scan_float_add : scan_float_multiply)(
            (double *)workspace->totals, (const double *)terms, double_from_bits(total), count);
        return;
    }
    memcpy(workspace->totals, terms, (size_t)count * job->size);
    combine(job, workspace->totals, &total, 1);
    for (int64_t reach = 1; reach < count; reach *= 2) {
        memcpy(workspace->widened, workspace->totals, (size_t)(count - reach) * job->size);
        combine(job, workspace->totals + (size_t)reach * job->size, workspace->widened,
                count - reach);
    }
}

static void scan_along_row(const Totals *job, TotalsWorkspace *workspace, TotalsTask task)
{
    uint64_t total = job->initial;
    for (int64_t n = 0; n < job->length; n += LOOP_BLOCK) {
        int64_t count = smaller(LOOP_BLOCK, job->length - n);
        int64_t place = first_place(job, task) + n;
        scan_block(job, workspace, read_terms(job, workspace, place, count), total, count);
        total = word_load(workspace->totals + (size_t)(count - 1) * job->size, job->size);
        write_totals(job, workspace->totals, job->results, place, count);
    }
}

static void scan_side_by_side(const Totals *job, TotalsWorkspace *workspace, TotalsTask task)
{
    fill(job, workspace->totals, job->initial, task.columns);
    for (int64_t n = 0; n < job->length; n++) {
        int64_t place = first_place(job, task) + n * job->inner;
        combine(job, workspace->totals, read_terms(job, workspace, place, task.columns),
                task.columns);
        write_totals(job, workspace->totals, job->results, place, task.columns);
    }
}

static void scan_tasks(void *data, void *workspace, size_t first, size_t end)
{
    const Totals *job = data;
    for (size_t number = first; number < end; number++)
        (job->inner == 1 ? scan_along_row : scan_side_by_side)(job, workspace,
                                                               task_of(job, (int64_t)number));
}

Array *scan_in_blocks(const Eval *eval, Meaning combiner, Array *terms, size_t axis, Fact initial)
{
    Context *context = eval->context;
    Totals job = {terms->element};
    /* A tree of f64 rounds less than a chain does. */
    if (!are_usual(context, terms) || (rounds(combiner) && is_double(job.type)) ||
        !choose_loops(context, &job, combiner, initial, true))
        return NULL;
    eval_spend(eval, array_count(terms) / 16);
    if (job.type->kind == TYPE_FLOAT)
        eval_note_reordering(eval);
    job.terms = pipeline_open(context, arrange(context, &job, terms, axis_bit(axis)), false);
    job.columns = smaller(job.inner, LOOP_BLOCK / 2);
    job.chunk = job.length;
    job.rows = 1;
    Array *results = array_new_dirty(context, job.type, array_extents(terms));
    job.results = array_data(results);
    run_tasks(context, &job, scan_tasks);
    return results;
}
