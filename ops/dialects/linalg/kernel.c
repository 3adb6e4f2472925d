#include "ops/dialects/linalg/kernel.h"

#include "ops/eval/inspector.h"

Job start_job(Eval *eval)
{
    const Op *op = eval->op;
    Job job = {eval, *(const Structure *)eval->rule->notes,
               SCRATCH(eval->context, const Array *, op->operand_count)};
    for (size_t i = 0; i < op->operand_count; i++)
        if (is_indexed(op->operands[i]->type))
            job.arrays[i] = eval_readable_at(eval, i);
    job.loops = shape_numbers(eval->context, job.structure.lengths);
    job.places = SCRATCH(eval->context, size_t, job.loops.count);
    for (size_t loop = 0; loop < job.loops.count; loop++)
        job.places[loop] = loop;
    return job;
}

bool is_strided(const Job *job, size_t operand)
{
    Access access = job->structure.accesses[operand];
    for (size_t axis = 0; axis < access.count; axis++)
        if (access.items[axis].irregular)
            return false;
    return true;
}

Array *view_over_loops(const Job *job, size_t operand, const Array *array)
{
    Access access = job->structure.accesses[operand];
    Array *view = array_view(job->eval->context, array, job->loops, NULL);
    for (size_t axis = 0; axis < access.count; axis++) {
        view->offset += access.items[axis].offset * array->strides[axis];
        for (size_t loop = 0; loop < view->rank; loop++)
            if (view->extents[job->places[loop]] > 1)
                view->strides[job->places[loop]] +=
                    access.items[axis].steps[loop] * array->strides[axis];
    }
    return view;
}

static AccessKind access_kind(const Job *job, size_t operand)
{
    return operand < job->structure.input_count ? ACCESS_READ : ACCESS_WRITE;
}

/* An operand that is not strided is noted element by element. */
static void note_accesses(const Job *job)
{
    for (size_t i = 0; i < job->eval->op->operand_count; i++)
        if (job->arrays[i] && is_watched(job->eval, job->arrays[i]->storage) && is_strided(job, i))
            note_array(job->eval, view_over_loops(job, i, job->arrays[i]), access_kind(job, i));
}

/* The general way: the executor runs the body once for each iteration. */

typedef struct OperandStream {
    /* A view over the loops if the operand is strided, and otherwise the operand. */
    const Array *array;
    bool is_strided;
    /* That of the current iteration's element. */
    int64_t place;
} OperandStream;

static OperandStream open_stream(const Job *job, size_t operand)
{
    const Array *array = job->arrays[operand];
    size_t input_count = job->structure.input_count;
    if (operand >= input_count) {
        Array *target = eval_writable_at(job->eval, operand);
        if (job->eval->op->result_count > 0)
            job->eval->results[operand - input_count] = fact_array(target);
        array = target;
    }
    if (!array || !is_strided(job, operand))
        return (OperandStream){array};
    return (OperandStream){view_over_loops(job, operand, array), .is_strided = true};
}

static int64_t checked_place(const Job *job, size_t operand, const Array *array,
                             const int64_t *counters)
{
    Access access = job->structure.accesses[operand];
    int64_t position[MAX_RANK];
    for (size_t axis = 0; axis < access.count; axis++)
        DEMAND(job->eval,
               subscript_at(&job->structure, &access.items[axis], counters, &position[axis]),
               "divides by zero in the indexing map of operand #%zu", operand);
    int64_t place = eval_place(job->eval, array, (Integers){position, access.count});
    note_element(job->eval, array, place, access_kind(job, operand));
    return place;
}

static Fact read_stream(const Job *job, size_t operand, OperandStream *stream,
                        const int64_t *counters)
{
    if (!stream->array)
        return job->eval->operands[operand];
    stream->place = stream->is_strided ? array_place(stream->array, counters)
                                       : checked_place(job, operand, stream->array, counters);
    return array_get(job->eval->context, stream->array, stream->place);
}

typedef struct Iterations {
    const Job *job;
    OperandStream *streams;
    Body body;
    Fact *arguments, *yields;
    /* NULL unless the host has an inspector. */
    BodyArgument *places;
} Iterations;

static Iterations start_iterations(const Job *job)
{
    Context *context = job->eval->context;
    size_t count = job->eval->op->operand_count;
    Iterations all = {.job = job,
                      .streams = SCRATCH(context, OperandStream, count),
                      .body = eval_body(job->eval, 0),
                      .arguments = SCRATCH(context, Fact, count),
                      .yields = SCRATCH(context, Fact, job->structure.output_count)};
    for (size_t i = 0; i < count; i++)
        all.streams[i] = open_stream(job, i);
    return all;
}

static void run_iteration(const Iterations *all, const int64_t *counters)
{
    const Job *job = all->job;
    Eval *eval = job->eval;
    Context *context = eval->context;
    size_t count = eval->op->operand_count;
    OperandStream *streams = all->streams;
    Temporaries mark = temporaries_mark(context);
    for (size_t i = 0; i < count; i++)
        all->arguments[i] = read_stream(job, i, &streams[i], counters);
    for (size_t i = 0; all->places && i < count; i++)
        all->places[i] = (BodyArgument){streams[i].array, streams[i].place};
    Integers outer_indices = eval->host->indices;
    eval->host->indices = (Integers){counters, job->loops.count};
    body_run(all->body, all->arguments, all->yields);
    eval->host->indices = outer_indices;
    for (size_t i = 0; i < count; i++)
        DEMAND(eval, !streams[i].array || !streams[i].array->storage->is_freed,
               "has a body that frees operand #%zu", i);
    const OperandStream *outputs = streams + job->structure.input_count;
    for (size_t i = 0; i < job->structure.output_count; i++)
        array_set(context, outputs[i].array, outputs[i].place, all->yields[i]);
    temporaries_drop(context, mark);
}

static void run_one_by_one(const Job *job)
{
    eval_spend(job->eval, extents_product(job->loops));
    Iterations all = start_iterations(job);
    EACH_POSITION (cursor, job->loops)
        run_iteration(&all, cursor.position);
}

/* For an inspector. */

static bool writes_position(const Job *job, const Inspector *inspector, const int64_t *counters)
{
    Access access = job->structure.accesses[inspector->operand];
    int64_t index;
    for (size_t axis = 0; axis < access.count; axis++)
        if (!subscript_at(&job->structure, &access.items[axis], counters, &index) ||
            index != inspector->position[axis])
            return false;
    return true;
}

/* A loop that is a subscript of the output by itself is held at its index. */
static void run_for_position(const Iterations *all, const Inspector *inspector)
{
    const Job *job = all->job;
    Access access = job->structure.accesses[inspector->operand];
    int64_t counters[MAX_RANK];
    EACH_POSITION (cursor, extents_along(job->eval->context, job->loops, ~access_loops(access))) {
        memcpy(counters, cursor.position, job->loops.count * sizeof(int64_t));
        for (size_t axis = 0; axis < access.count; axis++)
            if (access.items[axis].loop != NO_LOOP)
                counters[access.items[axis].loop] = inspector->position[axis];
        if (writes_position(job, inspector, counters))
            run_iteration(all, counters);
    }
}

/* Where an outer loop is a subscript of every output, its rounds do not depend on one another. */
static void run_from_wanted(const Iterations *all, Inspector *inspector)
{
    const Job *job = all->job;
    Axes independent = ~(Axes)0;
    for (size_t i = 0; i < job->structure.output_count; i++)
        independent &= access_loops(output_access(&job->structure, i));
    size_t outer = 0;
    while (outer < job->loops.count && has_axis(independent, outer))
        outer++;
    int64_t round = extents_product((Integers){job->loops.items + outer, job->loops.count - outer});
    inspector->run = inspector->first_wanted - inspector->first_wanted % round;
    Cursor cursor = cursor_start(job->loops);
    nth_position(job->loops, inspector->run, cursor.position);
    for (cursor.is_done = inspector->run >= extents_product(job->loops); !cursor.is_done;
         cursor_advance(&cursor))
        run_iteration(all, cursor.position);
}

static void run_inspected(const Job *job, Inspector *inspector)
{
    Iterations all = start_iterations(job);
    inspector->arguments = all.places =
        SCRATCH(job->eval->context, BodyArgument, job->eval->op->operand_count);
    if (inspector->position)
        run_for_position(&all, inspector);
    else
        run_from_wanted(&all, inspector);
}

void eval_structured(Eval *eval)
{
    Job job = start_job(eval);
    note_accesses(&job);
    if (extents_product(job.loops) == 0) {
        for (size_t i = 0; i < eval->op->result_count; i++)
            eval->results[i] = eval->operands[job.structure.input_count + i];
    } else if (eval->host->inspector) {
        run_inspected(&job, eval->host->inspector);
    } else if (eval->host->runs_every_body || !run_as_nest(&job)) {
        run_one_by_one(&job);
    }
}
