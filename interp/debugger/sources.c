/* The elements that an op computed one element from. No op has a case of its own here: it maps
 * elements, or has a map that moves them, or is a loop nest, or else its kernel is observed. */
#include "interp/debugger/journal.h"
#include "interp/debugger/origins.h"
#include "ops/eval/dispatch.h"
#include "ops/eval/trace.h"

typedef struct Tracing {
    Debugger *debugger;
    Provenance *finding;
    OpOutput output;
} Tracing;

static Fact fact_in(const Tracing *tracing, const Value *value)
{
    const Debugger *debugger = tracing->debugger;
    return read_value(debugger, &debugger->machine.frames[tracing->output.depth - 1], value);
}

static PastValue whole_of(const Tracing *tracing, const Value *value)
{
    return present_value(tracing->debugger, value, tracing->output.depth);
}

/* Ops that map elements. */

static bool is_stretched_to(const Array *operand, const Array *result)
{
    return operand->rank == 0 || array_stretches_to(operand, result);
}

static PastValue mapped_operand(const Tracing *tracing, size_t number)
{
    const Value *operand = tracing->output.op->operands[number];
    Fact fact = fact_in(tracing, operand);
    int64_t position[MAX_RANK];
    if (fact.kind != FACT_ARRAY)
        return whole_of(tracing, operand);
    array_unstretch(fact.array, tracing->output.position.items, position);
    return with_position(tracing->debugger, whole_of(tracing, operand),
                         (Integers){position, fact.array->rank});
}

/* What a `select` passes over is no cause. */
static bool follow_mapping(const Tracing *tracing)
{
    const Op *op = tracing->output.op;
    if (!tracing->output.result || !maps_elements(&op->info->def))
        return false;
    Fact result = fact_in(tracing, tracing->output.result);
    for (size_t i = 0; i < op->operand_count; i++) {
        Fact operand = fact_in(tracing, op->operands[i]);
        if (operand.kind == FACT_ARRAY &&
            (result.kind != FACT_ARRAY || !is_stretched_to(operand.array, result.array)))
            return false;
    }
    size_t passed_over = SIZE_MAX;
    if (op->info->def.meaning == MEANS_select) {
        Fact condition = fact_of_origin(tracing->debugger, mapped_operand(tracing, 0));
        passed_over = condition.kind != FACT_WORD ? SIZE_MAX : 1 + condition.word;
    }
    for (size_t i = 0; i < op->operand_count; i++)
        if (i != passed_over)
            add_cause(tracing->debugger, tracing->finding, mapped_operand(tracing, i));
    return true;
}

/* Ops that move elements. */

static bool follow_map(const Tracing *tracing)
{
    Debugger *debugger = tracing->debugger;
    OpOutput output = tracing->output;
    if (!output.result || output.position.count == 0 || output.depth != debugger->machine.depth)
        return false;
    Eval eval = {debugger->context, &debugger->machine.host, output.op};
    Trace trace = {(Value *)output.result,
                   .position = mixed_list(debugger->context, (Values){0}, output.position)};
    if (!ask_element_hook(&eval, &trace) ||
        op_is_within(value_block(trace.value)->region->op, output.op))
        return false;
    int64_t position[MAX_RANK];
    for (size_t axis = 0; axis < trace.position.count; axis++)
        if (!mixed_known(&eval, trace.position.items[axis], &position[axis]))
            return false;
    add_cause(debugger, tracing->finding,
              with_position(debugger, whole_of(tracing, trace.value),
                            (Integers){position, trace.position.count}));
    tracing->finding->is_minor = true;
    return true;
}

/* Loop nests. Only the iterations that write the element are run. */

typedef struct NestTracing {
    const Tracing *tracing;
    BodyPlace place;
    /* By operand. That of an argument which the body does not use has no value. */
    ElementSet *sets;
    int64_t run_count;
    /* The run since which the element has had the taint that is followed, or -1. */
    int64_t onset;
} NestTracing;

static bool is_operand_of(const Op *op, const Value *value)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op->operands[i] == value)
            return true;
    return false;
}

static bool is_used_within(Context *context, const Op *op, const Value *value)
{
    OpList ops = ops_within(context, op);
    for (uint32_t i = 1; i < ops.count; i++)
        if (is_operand_of(ops.items[i], value))
            return true;
    return false;
}

static size_t yield_number(const BodyPlace *place)
{
    const Op *op = place->kernel;
    return place->operand + block_yields(op_body(op, 0)).count - op->operand_count;
}

/* After the first run, the output's argument is what the runs before have made of it. */
static bool note_iteration(Debugger *debugger, const Fact *yields, void *data)
{
    NestTracing *nest = data;
    const Op *op = nest->place.kernel;
    for (size_t i = 0; i < op->operand_count; i++) {
        const Value *argument = op_body(op, 0)->arguments.items[i];
        const ArgumentSource *source =
            source_of_argument(debugger, argument, debugger->visit.depth);
        if (source && nest->sets[i].whole.value &&
            (i != nest->place.operand || nest->run_count == 0))
            add_to_set(debugger, &nest->sets[i], (Integers){source->position, source->rank},
                       fact_in(nest->tracing, argument));
    }
    Taint taint = nest->tracing->finding->taint;
    const Type *type = op->operands[nest->place.operand]->type;
    if (!taint || taint_of(debugger->context, type, yields[yield_number(&nest->place)]) != taint)
        nest->onset = -1;
    else if (nest->onset < 0)
        nest->onset = nest->run_count;
    nest->run_count++;
    return false;
}

/* The outputs are the last operands. */
static bool find_output(const Tracing *tracing, BodyPlace *place)
{
    OpOutput output = tracing->output;
    const Op *op = output.op;
    int64_t *position = NEW_ARRAY(&tracing->debugger->replies, int64_t, MAX_RANK);
    *place = (BodyPlace){op, .position = position};
    if (output.result) {
        place->operand = op->operand_count - op->result_count + output.result->number;
        for (size_t axis = 0; axis < output.position.count; axis++)
            position[axis] = output.position.items[axis];
        return true;
    }
    size_t first = op->operand_count - block_yields(op_body(op, 0)).count;
    for (place->operand = op->operand_count; place->operand-- > first;) {
        Fact buffer = fact_in(tracing, op->operands[place->operand]);
        if (is_buffer(buffer) && view_holds(buffer.array, output.element, position))
            return true;
    }
    return false;
}

static bool is_at_yield(Debugger *debugger, UNUSED void *data)
{
    return debugger->machine.depth == debugger->visit.depth &&
           op_parent(next_op(debugger)) == debugger->visit.place.kernel &&
           op_has(next_op(debugger), TERMINATOR);
}

static bool follow_into_body(const Tracing *tracing, BodyPlace place, int64_t run)
{
    Debugger *debugger = tracing->debugger;
    place.time.run = run;
    if (walk_body(debugger, (BodyWalk){place, is_at_yield}) != WALK_STOPPED)
        return false;
    const Value *yielded = next_op(debugger)->operands[yield_number(&place)];
    add_cause(debugger, tracing->finding, whole_of(tracing, yielded));
    put(&tracing->finding->line, ", in iteration ");
    put_integers(&tracing->finding->line,
                 (Integers){debugger->visit.indices, debugger->visit.loop_count});
    return true;
}

/* The body is followed op by op for the one iteration that matters, if there is one. */
static bool follow_nest(const Tracing *tracing)
{
    Debugger *debugger = tracing->debugger;
    Context *context = debugger->context;
    const Op *op = tracing->output.op;
    NestTracing nest = {tracing, .sets = SCRATCH(context, ElementSet, op->operand_count),
                        .onset = -1};
    if (!op_has(op, IS_LOOP_NEST) || debugger->visit.is_inside ||
        !find_output(tracing, &nest.place))
        return false;
    for (size_t i = 0; i < op->operand_count; i++)
        if (is_used_within(context, op, op_body(op, 0)->arguments.items[i]))
            nest.sets[i].whole = whole_of(tracing, op->operands[i]);
    WalkEnd end =
        walk_body(debugger, (BodyWalk){nest.place, .has_run = note_iteration, .data = &nest});
    int64_t run = nest.run_count == 1 ? 0 : nest.onset;
    if (end == WALK_ENDED && run >= 0 && has_visible_body(op) &&
        follow_into_body(tracing, nest.place, run))
        return true;
    travel_to(debugger, debugger->now.step);
    if (end != WALK_ENDED)
        return false;
    for (size_t i = 0; i < op->operand_count; i++)
        add_set(debugger, tracing->finding, &nest.sets[i]);
    const Value *output = op->operands[nest.place.operand];
    if (nest.run_count == 0)
        add_cause(
            debugger, tracing->finding,
            with_position(debugger, whole_of(tracing, output),
                          (Integers){nest.place.position, fact_in(tracing, output).array->rank}));
    ValueList captures = op_captures(context, op);
    for (uint32_t i = 0; i < captures.count; i++)
        add_cause(debugger, tracing->finding, whole_of(tracing, captures.items[i]));
    return true;
}

/* An op whose body is given the position of each element. */

static bool yields_for_position(Debugger *debugger, void *data)
{
    const BodyVisit *visit = &debugger->visit;
    return is_at_yield(debugger, NULL) &&
           integers_equal(*(Integers *)data, (Integers){visit->indices, visit->loop_count});
}

static bool follow_generator(const Tracing *tracing)
{
    Debugger *debugger = tracing->debugger;
    OpOutput output = tracing->output;
    if (!op_has(output.op, GENERATES) || debugger->visit.is_inside ||
        output.depth != debugger->machine.depth)
        return false;
    BodyWalk walk = {{output.op}, yields_for_position, .data = &output.position, .may_pause = true};
    if (walk_body(debugger, walk) != WALK_STOPPED) {
        travel_to(debugger, debugger->now.step);
        return false;
    }
    add_cause(debugger, tracing->finding, whole_of(tracing, next_op(debugger)->operands[0]));
    return true;
}

/* Any other kernel. */

typedef struct KernelTracing {
    const Tracing *tracing;
    Journal *journal;
    /* The operands and then the results. */
    Fact *facts;
} KernelTracing;

static bool mark_output(const KernelTracing *observation)
{
    OpOutput output = observation->tracing->output;
    if (!output.result) {
        const Element *element = output.element;
        journal_mark(observation->journal, &(Array){.storage = element->storage,
                                                    .element = element->type,
                                                    .origin = element->byte});
        return true;
    }
    Fact result = observation->facts[output.op->operand_count + output.result->number];
    if (result.kind != FACT_ARRAY)
        return journal_mark_scalar(observation->journal, result);
    Array element = element_of(result.array, array_place(result.array, output.position.items));
    journal_mark(observation->journal, &element);
    return true;
}

static void add_marked(const KernelTracing *observation, size_t number)
{
    const Tracing *tracing = observation->tracing;
    Debugger *debugger = tracing->debugger;
    const Array *array = observation->facts[number].array;
    ElementSet set = {whole_of(tracing, tracing->output.op->operands[number])};
    Fact before = fact_in(tracing, set.whole.value);
    if (!journal_has_marks(observation->journal, array) || !is_readable(before))
        return;
    EACH_POSITION (cursor, array_extents(array))
        if (journal_is_marked(observation->journal, array, array_place(array, cursor.position)))
            add_to_set(debugger, &set, (Integers){cursor.position, array->rank},
                       array_at(debugger->context, before.array, cursor.position));
    add_set(debugger, tracing->finding, &set);
}

/* The marked elements are read only once the op's writes have been undone. */
static void observe(void *data)
{
    KernelTracing *observation = data;
    const Tracing *tracing = observation->tracing;
    Debugger *debugger = tracing->debugger;
    const Op *op = tracing->output.op;
    const Instruction *at = top_frame(&debugger->machine)->at;
    debugger->is_torn = !has_no_side_effects(debugger->context, op);
    bool has_run = rerun(debugger, op, observation->facts) == STATUS_OK;
    journal_stop(observation->journal);
    bool is_traced =
        has_run && mark_output(observation) &&
        journal_carry_back(observation->journal, observation->facts, op->operand_count);
    if (debugger->is_torn)
        travel_to(debugger, debugger->now.step);
    else
        top_frame(&debugger->machine)->at = at;
    for (size_t i = 0; is_traced && i < op->operand_count; i++)
        if (observation->facts[i].kind == FACT_ARRAY)
            add_marked(observation, i);
        else if (op->operands[i]->type == tracing->output.type &&
                 journal_used_scalar(observation->journal, observation->facts[i]))
            add_cause(debugger, tracing->finding, whole_of(tracing, op->operands[i]));
}

static bool follow_kernel(const Tracing *tracing)
{
    Debugger *debugger = tracing->debugger;
    Context *context = debugger->context;
    const Op *op = tracing->output.op;
    if (debugger->visit.is_inside && (op_region_count(op) > 0 || !has_no_side_effects(context, op)))
        return false;
    KernelTracing observation = {tracing, .facts = distinct_operands(debugger, op)};
    for (size_t i = 0; i < op->operand_count; i++)
        fact_temporary(context, fact_retain(observation.facts[i]));
    observation.journal = journal_start(context);
    Status status = attempt(context, observe, &observation);
    journal_free(observation.journal);
    if (status != STATUS_OK)
        fail_again(context);
    tracing->finding->is_minor |=
        tracing->finding->causes.count == 1 && !tracing->finding->causes.items->ends;
    return tracing->finding->causes.count > 0;
}

bool may_be_rerun(const Op *op)
{
    const OpDef *def = &op->info->def;
    bool is_one_step =
        def->flow ? op_region_count(op) == 0 && !op_has(op, CALLS | TERMINATOR) : def->eval != NULL;
    if (!is_one_step || op_has(op, COLLECTIVE))
        return false;
    for (size_t i = 0; i < op->operand_count; i++)
        if (type_is_shaped(op->operands[i]->type))
            return true;
    return op_has(op, GENERATES);
}

/* A broadcast is copied out in full before it is observed. */
static bool can_be_rerun(const Tracing *tracing)
{
    enum { LARGEST_BROADCAST = 1 << 30 };
    Debugger *debugger = tracing->debugger;
    const Op *op = tracing->output.op;
    if (!may_be_rerun(op) || tracing->output.depth != debugger->machine.depth)
        return false;
    for (size_t i = 0; i < op->operand_count; i++) {
        Fact operand = fact_in(tracing, op->operands[i]);
        if (operand.kind == FACT_ARRAY && !array_is_packed(operand.array) &&
            array_count(operand.array) > LARGEST_BROADCAST / operand.array->element->size)
            return false;
    }
    return !debugger->now.has_unknowns || can_run_whole(debugger, op);
}

void add_sources(Debugger *debugger, Provenance *finding, OpOutput output)
{
    Tracing tracing = {debugger, finding, output};
    if (follow_mapping(&tracing) || follow_map(&tracing) || follow_generator(&tracing))
        return;
    bool is_rerun = can_be_rerun(&tracing);
    if (is_rerun && (follow_nest(&tracing) || follow_kernel(&tracing)))
        return;
    add_whole_operands(debugger, finding, output.op, output.depth);
    finding->has_whole_causes = is_rerun && !op_has(output.op, GIVES_EXTENT | ALLOCATES);
}
