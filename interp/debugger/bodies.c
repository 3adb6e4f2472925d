#include "interp/debugger/bodies.h"

#include "interp/debugger/drive.h"
#include "ops/eval/inspector.h"

/* Where the debugger can stop. */

static bool is_kernel_with_regions(const Op *op)
{
    return op_region_count(op) > 0 && !op->info->def.flow && !op_has(op, ISOLATED);
}

bool has_visible_body(const Op *op)
{
    if (!is_kernel_with_regions(op) || !op->info->def.eval || op_has(op, SEALED | COLLECTIVE))
        return false;
    return op_body(op, 0) && !op_body(op, 0)->is_implied;
}

const Op *step_of(const Debugger *debugger, const Op *op)
{
    while (op && !start_of(debugger, op))
        op = op_parent(op);
    return op;
}

/* A kernel inside a body is one op of it, and a constant there is in its slot from the start. */
const Op *stop_for(const Debugger *debugger, const Op *op)
{
    const Op *step = step_of(debugger, op);
    if (!step || step == op || !has_visible_body(step))
        return step;
    for (const Op *outer = op_parent(op); outer != step; outer = op_parent(outer))
        op = is_kernel_with_regions(outer) ? outer : op;
    while (op_has(op, CONSTANT) && op->next)
        op = op->next;
    return op;
}

/* Walking. */

typedef struct Walker {
    Inspector inspector;
    Debugger *debugger;
    BodyWalk walk;
    const Fact *operands;
    /* The op of the kernel's own frame that was last begun in this run. */
    const Op *last_op;
    int64_t ops_begun;
    bool wants_pause;
    /* WALK_FAILED, unless the walker itself has abandoned the kernel. */
    WalkEnd end;
} Walker;
STARTS_WITH(Walker, inspector);

static _Noreturn void abandon(Walker *walker, WalkEnd end)
{
    walker->end = end;
    fail(walker->debugger->context, STATUS_LIMIT, NOWHERE, "the kernel was abandoned");
}

/* The move that gives a defined op its result counts as part of whatever op ends the block. */
static bool ends_expansion(const Frame *frame)
{
    const Code *code = frame->routine->code;
    const Instruction *at = frame->at;
    uint32_t writer =
        is_move(at->kind) && at->result < code->slot_count ? code->writers[at->result] : 0;
    return writer && code->steps[writer - 1].op->extras->expansion;
}

/* Only whole functions have the starts of their ops marked. */
static bool begins_op(Walker *walker, const Machine *machine)
{
    const Frame *frame = top_frame(machine);
    if (machine->kernel_depth > 1)
        return false;
    if (machine->depth > walker->debugger->visit.depth)
        return starts_op(frame->routine, frame->at);
    if (ends_expansion(frame))
        return false;
    const Op *op = frame_op(frame);
    bool is_new = op && op != walker->last_op && !op_has(op, CONSTANT);
    walker->last_op = is_new ? op : walker->last_op;
    return is_new;
}

static void watch_instruction(const Machine *machine, void *data)
{
    Walker *walker = data;
    Debugger *debugger = walker->debugger;
    if (!begins_op(walker, machine))
        return;
    debugger->visit.place.time.op = walker->ops_begun++;
    if (is_before(debugger->visit.place.time, walker->walk.from.time))
        return;
    if (walker->walk.sees(debugger, walker->walk.data))
        abandon(walker, WALK_STOPPED);
    if (walker->wants_pause || (walker->ops_begun % OPS_PER_POLL == 0 && walker->walk.may_pause &&
                                is_asked_to_pause(debugger, coarse_clock())))
        abandon(walker, WALK_PAUSED);
}

/* A loop nest has an argument for each operand, and writes a tensor in a copy with its layout. */
static void find_source(const Walker *walker, size_t number, ArgumentSource *source)
{
    const Op *kernel = walker->walk.from.kernel;
    const BodyArgument *argument = &walker->inspector.arguments[number];
    bool is_nest = op_has(kernel, IS_LOOP_NEST);
    source->operand = is_nest && !argument->array ? kernel->operands[number] : NULL;
    source->rank = 0;
    for (size_t i = 0; argument->array && i < kernel->operand_count && !source->operand; i++) {
        const Array *operand = walker->operands[i].array;
        if (walker->operands[i].kind != FACT_ARRAY ||
            (is_nest ? i != number : operand->storage != argument->array->storage))
            continue;
        int64_t place = argument->place;
        if (operand->storage != argument->array->storage)
            place += operand->offset;
        if (array_find_place(operand, place, source->position)) {
            source->operand = kernel->operands[i];
            source->rank = operand->rank;
        }
    }
}

/* The loops of a reducer are the axes of the terms, which are its last arguments. */
static void note_run(const Walker *walker, const Block *block, const Fact *arguments)
{
    Debugger *debugger = walker->debugger;
    BodyVisit *visit = &debugger->visit;
    visit->block = block;
    visit->sources.count = 0;
    for (size_t i = 0; walker->inspector.arguments && i < block->arguments.count; i++)
        find_source(walker, i, LIST_EXTEND(&debugger->arena, &visit->sources));
    Integers indices = debugger->machine.host.indices;
    if (!indices.items && visit->sources.count > 0)
        indices = (Integers){LIST_LAST(visit->sources).position, LIST_LAST(visit->sources).rank};
    visit->loop_count = indices.count;
    for (size_t loop = 0; loop < indices.count; loop++)
        visit->indices[loop] = indices.items[loop];
    for (size_t i = 0; op_has(visit->place.kernel, GENERATES) && i < block->arguments.count; i++)
        visit->indices[visit->loop_count++] = (int64_t)arguments[i].word;
}

static const Block *block_of_body(const Op *kernel, Body body)
{
    size_t region = 0;
    while (op_region(kernel, region)->entry_node != body.entry)
        region++;
    return op_body(kernel, region);
}

/* A machine that is metered calls its watcher before each instruction. */
static void run_watched(Walker *walker, Body body, const Fact *arguments, Fact *results)
{
    Machine *machine = &walker->debugger->machine;
    walker->last_op = NULL;
    walker->ops_begun = 0;
    machine->watcher = (Watcher){watch_instruction, walker};
    machine->host.is_metered = true;
    machine_run_body(body, arguments, results);
}

/* Kernels inside the body run as they always do. */
static void run_inspected(Body body, const Fact *arguments, Fact *results)
{
    Host *host = body.host;
    Walker *walker = (Walker *)host->inspector;
    if (!walker) {
        machine_run_body(body, arguments, results);
        return;
    }
    Debugger *debugger = walker->debugger;
    const BodyWalk *walk = &walker->walk;
    bool is_watched = walk->sees && walker->inspector.run >= walk->from.time.run;
    debugger->visit.place.time = (BodyTime){walker->inspector.run};
    if (is_watched || walk->from.position)
        note_run(walker, block_of_body(walk->from.kernel, body), arguments);
    if (walk->may_pause && walker->inspector.run % OPS_PER_POLL == 0)
        walker->wants_pause |= is_asked_to_pause(debugger, coarse_clock());
    if (walker->wants_pause && !walk->sees)
        abandon(walker, WALK_ENDED);
    host->inspector = NULL;
    if (is_watched)
        run_watched(walker, body, arguments, results);
    else
        machine_run_body(body, arguments, results);
    host->inspector = &walker->inspector;
    if (walk->has_run && walk->has_run(debugger, results, walk->data))
        abandon(walker, WALK_ENDED);
    walker->inspector.run++;
}

static WalkEnd run_walker(Walker *walker)
{
    Debugger *debugger = walker->debugger;
    Host *host = &debugger->machine.host;
    Temporaries mark = temporaries_mark(debugger->context);
    Fact *facts = distinct_operands(debugger, walker->walk.from.kernel);
    Host usual = *host;
    walker->operands = facts;
    host->inspector = &walker->inspector;
    host->run_body = run_inspected;
    host->stop_on = walker->walk.stop_on;
    host->fuel = host->is_metered ? host->fuel : INT64_MAX;
    debugger->visit.is_inside = true;
    Status status = rerun(debugger, walker->walk.from.kernel, facts);
    host->inspector = NULL;
    host->run_body = usual.run_body;
    host->stop_on = 0;
    host->is_metered = usual.is_metered;
    debugger->machine.watcher = (Watcher){0};
    temporaries_drop(debugger->context, mark);
    return status == STATUS_OK ? WALK_ENDED : walker->end;
}

WalkEnd walk_body(Debugger *debugger, BodyWalk walk)
{
    Context *context = debugger->context;
    BodyVisit *visit = &debugger->visit;
    const Op *kernel = walk.from.kernel;
    travel_to(debugger, debugger->now.step);
    if (debugger->now.has_unknowns && !can_run_whole(debugger, kernel))
        return WALK_ENDED;
    visit->place = walk.from;
    visit->depth = debugger->machine.depth;
    visit->resumes_at = top_frame(&debugger->machine)->at;
    visit->has_side_effects = !has_no_side_effects(context, kernel);
    Walker walker = {.inspector = {.position = walk.from.position, .operand = walk.from.operand},
                     .debugger = debugger,
                     .walk = walk,
                     .end = WALK_FAILED};
    if (walk.sees && !walk.from.position && !visit->has_side_effects)
        walker.inspector.first_wanted = walk.from.time.run;
    WalkEnd end = run_walker(&walker);
    if (end == WALK_ENDED)
        travel_to(debugger, debugger->now.step);
    return end;
}

void leave_body(Debugger *debugger)
{
    BodyVisit *visit = &debugger->visit;
    if (visit->is_inside && visit->has_side_effects)
        debugger->is_torn = true;
    else if (visit->is_inside)
        top_frame(&debugger->machine)->at = visit->resumes_at;
    visit->is_inside = false;
}

static bool stop_at_once(UNUSED Debugger *debugger, UNUSED void *data)
{
    return true;
}

void go_inside(Debugger *debugger, BodyPlace place)
{
    WalkEnd end = walk_body(debugger, (BodyWalk){place, stop_at_once});
    if (end == WALK_STOPPED)
        return;
    Failure failure = debugger->context->failure;
    travel_to(debugger, debugger->now.step);
    if (end == WALK_ENDED)
        fail(debugger->context, STATUS_LIMIT, NOWHERE,
             "the op does not do the same when run again");
    debugger->context->failure = failure;
    fail_again(debugger->context);
}

typedef struct LastSeen {
    BodyWalk walk;
    BodyTime end, time;
    bool is_found;
} LastSeen;

static bool note_if_seen(Debugger *debugger, void *data)
{
    LastSeen *last = data;
    BodyTime time = debugger->visit.place.time;
    if (!is_before(time, last->end))
        return true;
    if (last->walk.sees(debugger, last->walk.data)) {
        last->time = time;
        last->is_found = true;
    }
    return false;
}

WalkEnd go_to_last_seen(Debugger *debugger, BodyWalk walk, BodyTime end)
{
    LastSeen last = {walk, end};
    walk.sees = note_if_seen;
    walk.data = &last;
    bool was_paused = walk_body(debugger, walk) == WALK_PAUSED;
    travel_to(debugger, debugger->now.step);
    if (was_paused || !last.is_found)
        return was_paused ? WALK_PAUSED : WALK_ENDED;
    walk.from.time = last.time;
    go_inside(debugger, walk.from);
    return WALK_STOPPED;
}

void with_kernel_undone(Debugger *debugger, void (*job)(void *data), void *data)
{
    Context *context = debugger->context;
    if (!debugger->visit.is_inside) {
        job(data);
        return;
    }
    BodyPlace place = debugger->visit.place;
    size_t selected = debugger->selected;
    size_t depth =
        (size_t)smaller((int64_t)selected_depth(debugger), (int64_t)debugger->visit.depth);
    travel_to(debugger, debugger->now.step);
    debugger->selected = debugger->machine.depth - depth;
    Status status = attempt(context, job, data);
    Failure failure = context->failure;
    debugger->selected = 0;
    if (walk_body(debugger, (BodyWalk){place, stop_at_once}) != WALK_STOPPED) {
        travel_to(debugger, debugger->now.step);
        refuse(debugger,
               "that is done, but %s no longer gets this far: the program stands before it",
               op_name(place.kernel));
    }
    debugger->selected = selected < debugger->machine.depth ? selected : 0;
    context->failure = failure;
    if (status != STATUS_OK)
        fail_again(context);
}

/* Looking around. */

bool is_of_visit(const Debugger *debugger, const Value *value, size_t depth)
{
    const BodyVisit *visit = &debugger->visit;
    if (!visit->is_inside || depth != visit->depth)
        return visit->is_inside && depth > visit->depth;
    return op_is_within(value_block(value)->region->op, visit->place.kernel);
}

const ArgumentSource *source_of_argument(const Debugger *debugger, const Value *value, size_t depth)
{
    const BodyVisit *visit = &debugger->visit;
    bool is_known = visit->is_inside && depth == visit->depth &&
                    is_argument_of(value, visit->block) && value->number < visit->sources.count;
    return is_known && visit->sources.items[value->number].operand
               ? &visit->sources.items[value->number]
               : NULL;
}

void put_visit(Text *text, const Debugger *debugger)
{
    const BodyVisit *visit = &debugger->visit;
    if (!visit->is_inside)
        return;
    if (visit->loop_count > 0) {
        put(text, "iteration ");
        put_integers(text, (Integers){visit->indices, visit->loop_count});
    } else {
        put_format(text, "run %lld of the body", (long long)visit->place.time.run + 1);
    }
    put_format(text, " of %s", op_name(visit->place.kernel));
}
