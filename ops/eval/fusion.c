#include "ops/eval/fusion.h"

#include "attrs/array/stream.h"

enum {
    /* A longer chain is computed at once, which bounds the recursion over it. */
    LONGEST_CHAIN = 192,
    /* So is one that keeps more whole arrays alive. */
    MOST_HELD = 8,
    /* The elements, times the steps, that are worth a thread. */
    THREAD_GRAIN = 1 << 17,
    COSTLY_STEP = 8,
};

typedef struct Stage Stage;

typedef struct Deferred {
    Pending pending;
    ElementLoop loop;
    int64_t count;
    /* The most deferred loops in any chain that leads to it, and the most whole arrays that the
     * loops of one chain keep alive. */
    uint16_t depth, held;
    /* Only while a pipeline is being planned. */
    Stage *stage;
} Deferred;

/* Gives one block of one array: by a loop, from a stream, or as a constant. */
struct Stage {
    const ElementLoop *loop;
    Stage *inputs[MOST_LOOP_OPERANDS];
    ArrayStream stream;
    const void *constant;
    size_t size;
    /* The pending storage that it stands for, or NULL. */
    Storage *storage;
    /* Unless it is NULL, the whole array is written here. */
    uint8_t *target;
    /* Its place among the stages, and where in a thread's workspace its block goes. */
    size_t number, offset;
    uint32_t use_count, uses_left;
    /* Whether its storage must be able to give elements afterwards. */
    bool is_needed_later;
};

struct Pipeline {
    Context *context;
    int64_t count;
    /* Each comes after its inputs. */
    LIST(Stage *) stages;
    size_t workspace_size, cost;
    atomic_bool has_failed;
};

static Deferred *deferred_of(const Storage *storage)
{
    return (Deferred *)storage->pending;
}

/* NULL unless the view is all of a pending array, in its order. */
static Deferred *lined_up(const Array *view)
{
    Deferred *deferred = deferred_of(view->storage);
    bool is_whole = deferred && array_count(view) == deferred->count && array_is_packed(view) &&
                    view->element->size == deferred->loop.scalar.to->size;
    return is_whole ? deferred : NULL;
}

/* Planning. */

/* Those that do not line up are computed first, by pipelines of their own. */
static void compute_misaligned(Context *context, const Array *view, Table *seen)
{
    Deferred *deferred = lined_up(view);
    if (!deferred) {
        array_compute(context, view);
        return;
    }
    if (table_find(seen, KEY_AT(&deferred)))
        return;
    Deferred **key = COPY_ARRAY(&context->scratch, &deferred, 1);
    table_insert(&context->scratch, seen, KEY_AT(key))->value = deferred;
    deferred->stage = NULL;
    for (size_t i = 0; view->storage->pending && i < deferred->loop.arity; i++) {
        /* Computing one operand may compute this array too, which then lets go of the others. */
        Array *operand = deferred->pending.operands[i];
        object_retain(&operand->object);
        compute_misaligned(context, operand, seen);
        object_release(context, &operand->object);
    }
}

static Stage *add_stage(Pipeline *pipeline, Stage stage)
{
    Arena *scratch = &pipeline->context->scratch;
    stage.number = pipeline->stages.count;
    LIST_PUSH(scratch, &pipeline->stages, COPY_ARRAY(scratch, &stage, 1));
    return LIST_LAST(pipeline->stages);
}

static Stage *plan_constant(Pipeline *pipeline, const void *element, size_t size)
{
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        Stage *stage = pipeline->stages.items[i];
        if (stage->constant && stage->size == size && !memcmp(stage->constant, element, size))
            return stage;
    }
    size_t count = (size_t)smaller(pipeline->count, LOOP_BLOCK);
    void *block = scratch_lines(pipeline->context, count * size);
    pack_elements(block, element, 0, count, size);
    return add_stage(pipeline, (Stage){.constant = block, .size = size});
}

static Stage *plan_view(Pipeline *pipeline, const Array *view);

static Stage *plan_loop(Pipeline *pipeline, const ElementLoop *loop, Array *const *operands)
{
    Stage stage = {loop, .size = loop->scalar.to->size};
    for (size_t i = 0; i < loop->arity; i++) {
        stage.inputs[i] = plan_view(pipeline, operands[i]);
        stage.inputs[i]->use_count++;
    }
    pipeline->cost += loop->is_costly ? COSTLY_STEP : 1;
    return add_stage(pipeline, stage);
}

static Stage *plan_view(Pipeline *pipeline, const Array *view)
{
    Deferred *deferred = lined_up(view);
    if (deferred && !deferred->stage) {
        deferred->stage = plan_loop(pipeline, &deferred->loop, deferred->pending.operands);
        deferred->stage->storage = view->storage;
    }
    if (deferred)
        return deferred->stage;
    assert(!view->storage->pending);
    if (array_is_splat(view))
        return plan_constant(pipeline, array_data(view), view->element->size);
    return add_stage(pipeline, (Stage){.stream = stream_of(pipeline->context, view),
                                       .size = view->element->size});
}

/* One quick step from arrays that exist is better done again than stored. */
static bool is_worth_storing(const Stage *stage)
{
    size_t whole_inputs = 0;
    for (size_t i = 0; i < stage->loop->arity; i++) {
        const Stage *input = stage->inputs[i];
        if (input->loop && !input->is_needed_later)
            return true;
        bool is_packed = input->stream.rank == 1 && input->stream.strides[0] != 0;
        whole_inputs += input->loop || is_packed;
    }
    return stage->loop->is_costly || whole_inputs > 1;
}

static void store(Pipeline *pipeline, Stage *stage)
{
    stage->target = storage_start(pipeline->context, stage->storage);
}

/* Each use in the pipeline is a view of its own, so any further reference is from outside. */
static void choose_stores(Pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        Stage *stage = pipeline->stages.items[i];
        if (!stage->storage || stage->target)
            continue;
        stage->is_needed_later = stage->storage->object.references > stage->use_count;
        if (stage->is_needed_later && is_worth_storing(stage))
            store(pipeline, stage);
    }
}

static bool needs_workspace(const Stage *stage)
{
    return !stage->constant && !stage->target;
}

typedef LIST(const Stage *) Stages;

/* Takes over the block of a stage that is no longer read, if one has the same size. */
static size_t assign_block(Pipeline *pipeline, Stages *finished, size_t size)
{
    for (size_t i = finished->count; i-- > 0;) {
        const Stage *stage = finished->items[i];
        if (stage->size == size) {
            finished->items[i] = LIST_LAST(*finished);
            finished->count--;
            return stage->offset;
        }
    }
    pipeline->workspace_size += LOOP_BLOCK * size;
    return pipeline->workspace_size - LOOP_BLOCK * size;
}

/* A workspace starts with a pointer to each stage's current block. */
static void assign_blocks(Pipeline *pipeline)
{
    Stages finished = {0};
    pipeline->workspace_size = whole_lines(pipeline->stages.count * sizeof(void *));
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        Stage *stage = pipeline->stages.items[i];
        stage->uses_left = stage->use_count;
        if (needs_workspace(stage))
            stage->offset = assign_block(pipeline, &finished, stage->size);
        for (size_t k = 0; stage->loop && k < stage->loop->arity; k++)
            if (--stage->inputs[k]->uses_left == 0 && needs_workspace(stage->inputs[k]))
                LIST_PUSH(&pipeline->context->scratch, &finished, stage->inputs[k]);
    }
}

static Pipeline *start_pipeline(Context *context, Array *const *views, size_t count)
{
    Table seen = {0};
    for (size_t i = 0; i < count; i++)
        compute_misaligned(context, views[i], &seen);
    Pipeline *pipeline = SCRATCH(context, Pipeline, 1);
    pipeline->context = context;
    pipeline->count = array_count(views[0]);
    pipeline->cost = 1;
    return pipeline;
}

static void finish_plan(Pipeline *pipeline)
{
    choose_stores(pipeline);
    assign_blocks(pipeline);
    for (size_t i = 0; i < pipeline->stages.count; i++)
        if (pipeline->stages.items[i]->storage)
            deferred_of(pipeline->stages.items[i]->storage)->stage = NULL;
}

Pipeline *pipeline_open(Context *context, const Array *array, bool is_last_use)
{
    Pipeline *pipeline = start_pipeline(context, (Array *[]){(Array *)array}, 1);
    plan_view(pipeline, array)->use_count += is_last_use;
    finish_plan(pipeline);
    return pipeline;
}

/* Running. */

size_t pipeline_workspace_size(const Pipeline *pipeline)
{
    return pipeline->workspace_size;
}

size_t pipeline_grain(const Pipeline *pipeline)
{
    return (size_t)larger(THREAD_GRAIN / (int64_t)pipeline->cost, LOOP_BLOCK);
}

const void *pipeline_read(Pipeline *pipeline, void *workspace, int64_t first, size_t count)
{
    const void **blocks = workspace;
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        const Stage *stage = pipeline->stages.items[i];
        uint8_t *block = stage->target ? stage->target + (size_t)first * stage->size
                                       : (uint8_t *)workspace + stage->offset;
        if (!stage->loop) {
            blocks[i] = stage->constant ?: stream_read(&stage->stream, first, count, block);
            continue;
        }
        const void *operands[MOST_LOOP_OPERANDS];
        for (size_t k = 0; k < stage->loop->arity; k++)
            operands[k] = blocks[stage->inputs[k]->number];
        if (!run_element_loop(stage->loop, count, operands, block))
            pipeline->has_failed = true;
        blocks[i] = block;
    }
    return blocks[pipeline->stages.count - 1];
}

/* Inputs go first, since a storage that is finished lets go of its operands. */
void pipeline_close(Context *context, const Pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        const Stage *stage = pipeline->stages.items[i];
        if (stage->storage && stage->target)
            storage_finish(context, stage->storage);
    }
}

static void run_blocks(void *data, void *workspace, size_t first, size_t end)
{
    Pipeline *pipeline = data;
    for (int64_t at = (int64_t)first * LOOP_BLOCK; first < end; first++, at += LOOP_BLOCK)
        pipeline_read(pipeline, workspace, at, (size_t)smaller(LOOP_BLOCK, pipeline->count - at));
}

static void run_whole(Pipeline *pipeline)
{
    finish_plan(pipeline);
    parallel_for_with_workspace(pipeline->context, (size_t)divide_up(pipeline->count, LOOP_BLOCK),
                                pipeline_grain(pipeline) / LOOP_BLOCK, pipeline->workspace_size,
                                run_blocks, pipeline);
    pipeline_close(pipeline->context, pipeline);
}

bool run_loop_into(Context *context, const ElementLoop *loop, Array *const *operands, Array *target)
{
    Pipeline *pipeline = start_pipeline(context, operands, loop->arity);
    plan_loop(pipeline, loop, operands)->target = array_data(target);
    run_whole(pipeline);
    return !pipeline->has_failed;
}

void compute_into(Context *context, const Array *target, const Array *source)
{
    const Deferred *deferred = lined_up(source);
    if (deferred && !target->storage->defined)
        run_loop_into(context, &deferred->loop, deferred->pending.operands, (Array *)target);
    else
        array_copy(context, target, source);
}

static void compute_deferred(Context *context, Storage *storage)
{
    Temporaries mark = temporaries_mark(context);
    const Deferred *deferred = deferred_of(storage);
    Array whole = {.storage = storage,
                   .element = deferred->loop.scalar.to,
                   .rank = 1,
                   .extents = (int64_t[]){deferred->count},
                   .strides = (int64_t[]){1}};
    Pipeline *pipeline = start_pipeline(context, (Array *[]){&whole}, 1);
    Stage *stage = plan_view(pipeline, &whole);
    store(pipeline, stage);
    run_whole(pipeline);
    temporaries_drop(context, mark);
}

/* Deferring. */

static void measure_chain(Deferred *deferred)
{
    uint16_t held_directly = 0;
    for (size_t i = 0; i < deferred->loop.arity; i++) {
        const Array *operand = deferred->pending.operands[i];
        const Deferred *inner = deferred_of(operand->storage);
        if (inner) {
            deferred->depth = (uint16_t)larger(deferred->depth, inner->depth + 1);
            deferred->held = (uint16_t)larger(deferred->held, inner->held);
        } else if (operand->storage->size / operand->element->size >= (size_t)deferred->count) {
            held_directly++;
        }
    }
    deferred->held += held_directly;
}

Array *defer_loop(Context *context, const ElementLoop *loop, Array *const *operands)
{
    Array *result =
        array_new_pending(context, loop->scalar.to, array_extents(operands[0]), sizeof(Deferred));
    Deferred *deferred = deferred_of(result->storage);
    deferred->pending.compute = compute_deferred;
    deferred->loop = *loop;
    deferred->count = array_count(result);
    Temporaries mark = temporaries_mark(context);
    for (size_t i = 0; i < loop->arity; i++) {
        const Array *operand = operands[i];
        Array *view = array_view(context, operand, array_extents(operand), operand->strides);
        object_retain(&view->object);
        deferred->pending.operands[i] = view;
    }
    temporaries_drop(context, mark);
    measure_chain(deferred);
    if (deferred->depth >= LONGEST_CHAIN || deferred->held >= MOST_HELD)
        array_compute(context, result);
    return result;
}
