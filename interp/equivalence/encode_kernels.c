/* Steps that are left to their own kernels.
 *
 * One that only moves elements is run on *tags*: each element holds the number of its term, and
 * where the numbers end up says where the terms go. What a body yields is given fresh numbers. A
 * narrow element cannot hold a whole tag, so the kernel is run once for each few bits of it. */
#include "interp/api/job.h"
#include "interp/equivalence/encode.h"
#include "ops/common/movement.h"
#include "ops/eval/dispatch.h"
#include "ops/kernels/kernels.h"

enum { MOST_TAG_BITS = 16, POISON_TAG = -1, ZERO_TAG = 0 };

/* A place that the kernel has put a tag in, and that gets the term. */
typedef struct Destination {
    Term *place;
    const Type *type;
    int64_t tag;
    bool may_overlap;
} Destination;

typedef struct BodyCall {
    Terms *arguments;
    Integers indices;
    /* The destinations of its arguments end here. */
    uint32_t end;
} BodyCall;

typedef struct Tracer {
    KernelHost kernels;
    const StepSite *site;
    /* A kernel rewinds scratch memory around each run of its body. */
    Arena *arena;
    /* By tag, less 1. The first run of the kernel fills in these lists. */
    LIST(Term) sources;
    LIST(Destination) destinations;
    LIST(BodyCall) calls;

    /* Of the current run: which bits of the tags it carries, and how far it has come. */
    unsigned shift, bits;
    int64_t next_tag;
    uint32_t next_destination;
    /* By operand: the tagged copy of its whole allocation, if it is a buffer. */
    Array **allocations;
} Tracer;
STARTS_WITH(Tracer, kernels);

/* Which operands hold elements. */

static const Type *moved_type(const Code *code, const Step *step)
{
    for (size_t i = 0; step->result_count == 0 && i < step->operand_count; i++)
        if (type_is_shaped(step_operand_type(code, step, i)))
            return step_operand_type(code, step, i)->element;
    return type_scalar(code->types[step->first_result]);
}

/* How many of the first operands hold elements. SIZE_MAX if those of the moved type do. */
static size_t stated_source_count(const Step *step)
{
    const OpDef *def = step->def;
    if (def->eval == eval_movement || def->traits & MOVES_LANES)
        return source_count(step->op);
    if (def->traits & IS_LOOP_NEST)
        return step->operand_count;
    if (def->traits & (RESHAPES | CASTS))
        return 1;
    return def->traits & INSERTS ? 2 : SIZE_MAX;
}

bool has_plain_sources(const Code *code, const Step *step)
{
    const Type *moved = moved_type(code, step);
    bool may_be_mask = type_is_signless(moved, 1) && step->def->traits & (READS | WRITES);
    if (stated_source_count(step) != SIZE_MAX || (moved->kind != TYPE_INDEX && !may_be_mask))
        return true;
    for (size_t i = 0; i < step->operand_count; i++) {
        const Type *type = step_operand_type(code, step, i);
        if (may_be_mask ? type->kind == TYPE_VECTOR : type == moved)
            return false;
    }
    return true;
}

static bool is_source(const StepSite *site, size_t operand)
{
    size_t count = stated_source_count(site->step);
    if (count != SIZE_MAX)
        return operand < count;
    return type_scalar(operand_type(site, operand)) == moved_type(site->code, site->step);
}

/* Running a kernel. */

static Fact constant_operand(const StepSite *site, size_t i)
{
    Context *context = encoder_context(site->encoder);
    Terms terms = operand_at(site, i);
    const Type *type = operand_type(site, i);
    if (terms.view)
        return fact_array((Array *)terms.view);
    if (type_is_shaped(type) && site->step->def->traits & GIVES_EXTENT)
        return fact_array(array_splat(context, type->element, terms.extents, POISON));
    Array *array = array_new(context, type_scalar(type), terms.extents);
    for (size_t n = 0; n < terms.count; n++) {
        if (!fact_is_constant(terms.items[n].fact))
            give_up_proof(site->encoder, "it has a size, a step or a position that varies");
        array_set(context, array, (int64_t)n, terms.items[n].fact);
    }
    return type_is_shaped(type) ? fact_array(array) : terms.items->fact;
}

static void run_evaluation(Eval *eval, const Step *step)
{
    evaluate(eval, step->def, step->operand_count, step->result_count);
}
DEFINE_JOB_2(run_evaluation, Eval *, const Step *)

static Fact known_operand(Host *host, const Value *value)
{
    const KernelHost *kernels = (KernelHost *)host;
    for (size_t i = 0; i < kernels->slots.count; i++)
        if (kernels->slots.items[i] == value->slot)
            return kernels->operands[i];
    return UNKNOWN;
}

static Fact *run_kernel(const StepSite *site, KernelHost *kernels, const Fact *operands)
{
    Host *host = &kernels->host;
    host->known = known_operand;
    kernels->slots = step_operands(site->code, site->step);
    kernels->operands = operands;
    Context *context = host->context;
    const Step *step = site->step;
    Eval eval = {context, host, step->op, operands, SCRATCH(context, Fact, step->result_count + 1)};
    size_t largest_array = context->heap.largest_array;
    context->heap.largest_array = (size_t)site->encoder->work_left * sizeof(uint64_t);
    Status status = attempt(context, JOB(run_evaluation, &eval, step));
    context->heap.largest_array = largest_array;
    if (status == STATUS_LIMIT && context->failure.position != NOWHERE)
        give_up_proof(site->encoder, "an op needs more than its operands");
    if (status != STATUS_OK)
        give_up_proof(site->encoder, status == STATUS_FAILED ? "it has an op that always fails"
                                                             : "it is too long to prove");
    if (host->has_chosen_freely)
        give_up_proof(site->encoder, "an op leaves its result open");
    return eval.results;
}

/* Steps on constants. */

/* Whether a view is valid, and has the same elements, however its source is laid out. */
static bool ignores_layout(const StepSite *site)
{
    Traits traits = site->step->def->traits;
    if (traits & (GIVES_EXTENT | MOVES_ELEMENTS))
        return true;
    const Type *from = operand_type(site, 0);
    const Type *to = result_type(site, 0);
    return traits & CASTS ? count_open_strides(to) >= count_open_strides(from)
                          : traits & RESHAPES && to->rank > from->rank;
}

static Terms constant_buffer(const StepSite *site, const Type *type, const Array *buffer)
{
    Encoder *encoder = site->encoder;
    for (size_t i = 0; i < site->step->operand_count; i++) {
        Terms operand = operand_at(site, i);
        if (operand.view && operand.view->storage == buffer->storage)
            return view_like(encoder, operand, buffer);
    }
    if (!buffer->storage->is_read_only)
        give_up_proof(encoder, "it uses a global that can change");
    Terms terms = new_allocation(encoder, site->state, type, buffer);
    const Array *all = LIST_LAST(encoder->allocations).model;
    site->state->memory.items[terms.allocation].cells =
        terms_of_fact(encoder, type, fact_array((Array *)all)).items;
    return terms;
}

void encode_on_constants(const StepSite *site)
{
    Encoder *encoder = site->encoder;
    Fact *operands = SCRATCH(encoder_context(encoder), Fact, site->step->operand_count);
    for (size_t i = 0; i < site->step->operand_count; i++) {
        Terms operand = operand_at(site, i);
        if (operand.view && encoder->allocations.items[operand.allocation].has_open_layout &&
            !ignores_layout(site))
            give_up_proof(encoder, "it depends on strides that vary");
        operands[i] = constant_operand(site, i);
    }
    Fact *results = run_kernel(site, &encoder->kernels, operands);
    for (size_t i = 0; i < site->step->result_count; i++) {
        const Type *type = result_type(site, i);
        set_result(site, i,
                   is_buffer(results[i]) ? constant_buffer(site, type, results[i].array)
                                         : terms_of_fact(encoder, type, results[i]));
    }
}

/* Giving out tags. */

static bool is_first_run(const Tracer *tracer)
{
    return tracer->shift == 0;
}

static Fact next_tag(Tracer *tracer)
{
    return fact_word((uint64_t)++tracer->next_tag >> tracer->shift & word_mask(tracer->bits));
}

static Array *tagged_array(Tracer *tracer, const Type *element, Integers extents, const Term *terms)
{
    Context *context = tracer->arena->context;
    Array *array = array_new(context, element, extents);
    int64_t count = array_count(array);
    spend_work(tracer->site->encoder, count / 16);
    for (int64_t n = 0; n < count; n++) {
        array_set(context, array, n, next_tag(tracer));
        if (is_first_run(tracer))
            LIST_PUSH(tracer->arena, &tracer->sources, terms[n]);
    }
    return array;
}

/* The first operand that is a view of the same allocation as that one. */
static size_t first_alias(const StepSite *site, size_t operand)
{
    size_t i = 0;
    while (!operand_at(site, i).view ||
           operand_at(site, i).allocation != operand_at(site, operand).allocation)
        i++;
    return i;
}

static Fact tagged_buffer(Tracer *tracer, size_t operand)
{
    const StepSite *site = tracer->site;
    Terms buffer = operand_at(site, operand);
    const Array *model = site->encoder->allocations.items[buffer.allocation].model;
    Array **all = &tracer->allocations[first_alias(site, operand)];
    if (!*all) {
        *all = tagged_array(tracer, model->element, array_extents(model),
                            site->state->memory.items[buffer.allocation].cells);
        (*all)->storage->is_buffer = true;
        (*all)->storage->is_read_only = model->storage->is_read_only;
        (*all)->storage->is_deallocatable = model->storage->is_deallocatable;
    }
    Array *view = array_view(tracer->arena->context, *all, buffer.extents, buffer.view->strides);
    view->origin = buffer.view->origin;
    view->offset = buffer.view->offset;
    return fact_array(view);
}

static Fact tagged_operand(Tracer *tracer, size_t i)
{
    const Type *type = operand_type(tracer->site, i);
    Terms terms = operand_at(tracer->site, i);
    if (terms.view)
        return tagged_buffer(tracer, i);
    if (!is_source(tracer->site, i))
        return constant_operand(tracer->site, i);
    Array *array = tagged_array(tracer, type_scalar(type), terms.extents, terms.items);
    return type_is_shaped(type) ? fact_array(array) : array_get(tracer->arena->context, array, 0);
}

/* Collecting them. */

/* Only the first run has a place to give. */
static void collect_tag(Tracer *tracer, Destination destination, Fact bits)
{
    if (is_first_run(tracer))
        LIST_PUSH(tracer->arena, &tracer->destinations, destination);
    tracer->destinations.items[tracer->next_destination++].tag |=
        bits.kind == FACT_WORD ? (int64_t)(bits.word << tracer->shift) : POISON_TAG;
}

static void collect_array(Tracer *tracer, const Array *array, Term *places, bool may_overlap)
{
    for (int64_t n = 0, count = array_count(array); n < count; n++)
        collect_tag(tracer,
                    (Destination){places ? &places[n] : NULL, array->element, 0, may_overlap},
                    array_nth(tracer->arena->context, array, n));
}

static Body open_body(Host *host, UNUSED const Region *region)
{
    return (Body){host};
}

/* The arguments are elements in a loop nest, and else a position. */
static void trace_body(Body body, const Fact *arguments, Fact *results)
{
    Tracer *tracer = (Tracer *)body.host;
    const Op *op = tracer->site->step->op;
    Values parameters = block_arguments(op_body(op, 0));
    Integers indices = body.host->indices;
    BodyCall call = {NEW_ARRAY(tracer->arena, Terms, parameters.count),
                     {COPY_ARRAY(tracer->arena, indices.items, indices.count), indices.count}};
    spend_work(tracer->site->encoder, 1);
    for (size_t i = 0; i < parameters.count; i++) {
        const Type *type = parameters.items[i]->type;
        call.arguments[i] = (Terms){NEW(tracer->arena, Term), 1};
        if (op_has(op, IS_LOOP_NEST))
            collect_tag(tracer, (Destination){call.arguments[i].items, type}, arguments[i]);
        else
            *call.arguments[i].items = term_of_fact(tracer->site->encoder->smt, type, arguments[i]);
    }
    for (size_t i = 0; i < block_yields(op_body(op, 0)).count; i++)
        results[i] = next_tag(tracer);
    call.end = tracer->next_destination;
    if (is_first_run(tracer))
        LIST_PUSH(tracer->arena, &tracer->calls, call);
}

static void collect_allocation(Tracer *tracer, size_t operand)
{
    const StepSite *site = tracer->site;
    Terms buffer = operand_at(site, operand);
    const Array *all = tracer->allocations[operand];
    bool may_overlap = site->encoder->allocations.items[buffer.allocation].may_overlap;
    if (all->storage->is_freed) {
        site->state->memory.items[buffer.allocation].is_freed = true;
        site->encoder->writes_overlapping |= may_overlap;
    } else if (site->step->def->traits & WRITES) {
        collect_array(tracer, all, writable_cells(site->encoder, site->state, buffer), may_overlap);
    }
}

static Terms result_in_slot(const StepSite *site, size_t i)
{
    return site->state->slots[site->step->first_result + i];
}

static void collect_result(Tracer *tracer, size_t i, Fact result)
{
    const StepSite *site = tracer->site;
    Encoder *encoder = site->encoder;
    const Type *type = result_type(site, i);
    const Array *array =
        result.kind == FACT_ARRAY
            ? result.array
            : array_splat(tracer->arena->context, type_scalar(type), type_extents(type), result);
    if (is_first_run(tracer))
        set_result(site, i,
                   is_buffer(result) ? new_allocation(encoder, site->state, type, array)
                                     : terms_new(encoder, array_extents(array)));
    Terms terms = result_in_slot(site, i);
    if (!terms.view) {
        collect_array(tracer, array, terms.items, false);
        return;
    }
    const Array *model = encoder->allocations.items[terms.allocation].model;
    Array *all = array_view(tracer->arena->context, array, array_extents(model), model->strides);
    all->origin = all->offset = 0;
    collect_array(tracer, all, writable_cells(encoder, site->state, terms), false);
}

/* The lowerings of a loop nest take its iterations in any order. */
static void refuse_overlap(const StepSite *site, const Fact *operands)
{
    for (size_t i = 0; i < site->step->operand_count; i++)
        for (size_t k = 0; k < i && is_buffer(operands[i]); k++)
            if (is_buffer(operands[k]) && array_count(operands[i].array) > 0 &&
                array_count(operands[k].array) > 0 && !fact_equal(operands[i], operands[k]) &&
                arrays_may_overlap(operands[i].array, operands[k].array))
                give_up_proof(site->encoder, "the operands of an op overlap");
}

static void run_on_tags(Tracer *tracer)
{
    const StepSite *site = tracer->site;
    Context *context = tracer->arena->context;
    size_t count = site->step->operand_count;
    Fact *operands = SCRATCH(context, Fact, count);
    tracer->allocations = SCRATCH(context, Array *, count);
    tracer->next_tag = ZERO_TAG;
    tracer->next_destination = 0;
    for (size_t i = 0; i < count; i++)
        operands[i] = tagged_operand(tracer, i);
    refuse_overlap(site, operands);
    Fact *results = run_kernel(site, &tracer->kernels, operands);
    for (size_t i = 0; i < count; i++)
        if (tracer->allocations[i])
            collect_allocation(tracer, i);
    for (size_t i = 0; i < site->step->result_count; i++)
        collect_result(tracer, i, results[i]);
}

/* From tags to terms. */

static void deliver(Tracer *tracer, uint32_t first, uint32_t end)
{
    Encoder *encoder = tracer->site->encoder;
    for (uint32_t i = first; i < end; i++) {
        Destination *to = &tracer->destinations.items[i];
        if (to->tag > tracer->sources.count)
            give_up_proof(encoder, "an op does more than move elements");
        Term term = to->tag > ZERO_TAG ? tracer->sources.items[to->tag - 1]
                                       : term_of_fact(encoder->smt, to->type,
                                                      to->tag == ZERO_TAG ? fact_word(0) : POISON);
        encoder->writes_overlapping |= to->may_overlap && (term.bits != to->place->bits ||
                                                           term.is_poison != to->place->is_poison);
        *to->place = term;
    }
}

/* An input of a loop nest that reads what the nest has written depends on its order. */
static void refuse_feedback(const Tracer *tracer, uint32_t first, uint32_t end, int64_t given)
{
    size_t output_count = block_yields(op_body(tracer->site->step->op, 0)).count;
    for (uint32_t i = first; i + output_count < end; i++)
        if (tracer->destinations.items[i].tag > given)
            give_up_proof(tracer->site->encoder, "the operands of an op overlap");
}

static void deliver_all(Tracer *tracer)
{
    const StepSite *site = tracer->site;
    Host *host = &site->encoder->kernels.host;
    Integers outer_indices = host->indices;
    int64_t given = tracer->sources.count;
    uint32_t first = 0;
    for (uint32_t n = 0; n < tracer->calls.count; n++) {
        const BodyCall *call = &tracer->calls.items[n];
        refuse_feedback(tracer, first, call->end, given);
        deliver(tracer, first, call->end);
        first = call->end;
        host->indices = op_has(site->step->op, IS_LOOP_NEST) ? call->indices : outer_indices;
        PathState yielded = encode_body(site, call->arguments);
        host->indices = outer_indices;
        resume_after(site->state, yielded);
        if (!yielded.slots)
            return;
        for (size_t i = 0; i < block_yields(op_body(site->step->op, 0)).count; i++)
            LIST_PUSH(tracer->arena, &tracer->sources, *yielded.slots[i].items);
    }
    deliver(tracer, first, tracer->destinations.count);
}

/* As many as the narrowest element has. */
static unsigned tag_bits(const StepSite *site)
{
    const Step *step = site->step;
    int64_t bits = MOST_TAG_BITS;
    for (size_t i = 0; i < step->operand_count + step->result_count; i++) {
        bool is_result = i >= step->operand_count;
        if (!is_result && !is_source(site, i))
            continue;
        const Type *element = type_scalar(is_result ? result_type(site, i - step->operand_count)
                                                    : operand_type(site, i));
        if (!element->is_word)
            give_up_proof(site->encoder, "it moves elements of more than 64 bits");
        bits = smaller(bits, element->width);
    }
    return (unsigned)bits;
}

void encode_by_tracing(const StepSite *site)
{
    const Host *outer = &site->encoder->kernels.host;
    Host host = {outer->context,
                 outer->module,
                 .runs_every_body = true,
                 .vscale = 1,
                 .state_arena = outer->state_arena,
                 .open_body = open_body,
                 .run_body = trace_body};
    Tracer tracer = {{host}, site, outer->state_arena, .bits = tag_bits(site)};
    do {
        run_on_tags(&tracer);
        tracer.shift += tracer.bits;
    } while (tracer.next_tag >> tracer.shift > 0);
    deliver_all(&tracer);
}
