/* Runs a nest one iteration at a time, unless it can be handed to tiled_nests.c. */
#include "ops/kernels/nest.h"

#include "attrs/array/observer.h"
#include "ops/eval/inspector.h"

void nest_note_order(const Nest *nest)
{
    if (nest->may_reassociate &&
        !type_is_integer_or_index(nest->views[nest->first_output]->element))
        eval_note_reordering(nest->body->eval);
}

static void apply_inspected(const Nest *nest, const int64_t *position, const Fact *arguments,
                            Fact *results)
{
    ScalarBody *body = nest->body;
    Inspector *inspector = body->eval->host->inspector;
    BodyArgument *places = SCRATCH(body->eval->context, BodyArgument, body->argument_count);
    for (size_t i = 0; i < body->argument_count; i++)
        places[i] = (BodyArgument){nest->views[i], array_place(nest->views[i], position)};
    inspector->arguments = places;
    body_apply(body, arguments, results);
    inspector->arguments = NULL;
}

static void run_one_by_one(const Nest *nest)
{
    ScalarBody *body = nest->body;
    Context *context = body->eval->context;
    Fact *arguments = SCRATCH(context, Fact, body->argument_count + body->yields.count);
    Fact *results = arguments + body->argument_count;
    EACH_POSITION (cursor, nest->loops) {
        stop_if_cancelled(context);
        Temporaries mark = temporaries_mark(context);
        for (size_t i = 0; i < body->argument_count; i++)
            arguments[i] = array_at(context, nest->views[i], cursor.position);
        if (UNLIKELY(body->eval->host->inspector))
            apply_inspected(nest, cursor.position, arguments, results);
        else
            body_apply(body, arguments, results);
        for (size_t i = 0; i < body->yields.count; i++) {
            const Array *target = nest->views[nest->first_output + i];
            array_set(context, target, array_place(target, cursor.position), results[i]);
        }
        temporaries_drop(context, mark);
    }
}

static void run_observed(const Nest *nest)
{
    const ScalarBody *body = nest->body;
    Context *context = body->eval->context;
    ArrayObserver *observer = pause_observer(context);
    const Array **sources = SCRATCH(context, const Array *, body->argument_count);
    ArrayWrite write = {(const Array **)nest->views + nest->first_output, sources,
                        body->yields.count};
    for (size_t i = 0; i < body->argument_count; i++)
        if (nest->views[i] && (body->arguments[i].use_count > 0 || body->region.host))
            sources[write.source_count++] = nest->views[i];
    run_nest(nest);
    resume_observer(context, observer, write);
}

void run_nest(const Nest *nest)
{
    if (UNLIKELY(nest->body->eval->context->observer)) {
        run_observed(nest);
        return;
    }
    int64_t count = extents_product(nest->loops);
    if (count == INT64_MAX)
        unsupported(nest->body->eval, "has too many elements to combine");
    nest_note_order(nest);
    if (count <= 1 || nest->body->region.host || !run_nest_in_tiles(nest, false))
        run_one_by_one(nest);
}

void run_nest_on_values(const Nest *nest, Axes reduced)
{
    Context *context = nest->body->eval->context;
    Nest shrunk = *nest;
    if (extents_product(nest->loops) > 0)
        shrunk.loops = extents_along(context, nest->loops, nest_varying_loops(nest) | reduced);
    shrunk.views = SCRATCH(context, Array *, nest->body->argument_count);
    for (size_t i = 0; i < nest->body->argument_count; i++)
        shrunk.views[i] =
            array_view(context, nest->views[i], shrunk.loops, nest->views[i]->strides);
    for (size_t i = nest->first_output; i < nest->first_output + nest->body->yields.count; i++) {
        Array *totals =
            array_clone(context, array_view(context, nest->views[i],
                                            extents_along(context, shrunk.loops, ~reduced),
                                            nest->views[i]->strides));
        shrunk.views[i] = array_broadcast(context, totals, shrunk.loops, NULL);
        nest->views[i] =
            array_broadcast(context, totals, extents_along(context, nest->loops, ~reduced), NULL);
    }
    run_nest(&shrunk);
}
