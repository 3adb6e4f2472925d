/* Buffers as terms: each path has a term for each element of each allocation. */
#include "interp/equivalence/encode.h"

static TermAllocation *allocation_of(const Encoder *encoder, Terms buffer)
{
    return &encoder->allocations.items[buffer.allocation];
}

size_t cell_count(const Encoder *encoder, Terms buffer)
{
    return (size_t)array_count(allocation_of(encoder, buffer)->model);
}

size_t count_open_strides(const Type *type)
{
    int64_t strides[MAX_RANK];
    int64_t offset;
    if (!type->layout || !type_strides(type, strides, &offset))
        return 0;
    return (offset == DYNAMIC) + count_dynamic((Integers){strides, (size_t)type->rank});
}

static Contents *contents_at(const Encoder *encoder, PathState *state, uint32_t allocation)
{
    while (state->memory.count <= allocation)
        LIST_PUSH(&encoder_context(encoder)->scratch, &state->memory, (Contents){0});
    return &state->memory.items[allocation];
}

Terms new_allocation(Encoder *encoder, PathState *state, const Type *type, const Array *buffer)
{
    Context *context = encoder_context(encoder);
    int64_t count = (int64_t)(buffer->storage->size / buffer->element->size);
    Array *model = array_view(context, buffer, (Integers){&count, 1}, (int64_t[]){1});
    model->origin = model->offset = 0;
    Terms terms = {.allocation = encoder->allocations.count};
    LIST_PUSH(&context->scratch, &encoder->allocations,
              (TermAllocation){model, count_open_strides(type) > 0});
    contents_at(encoder, state, terms.allocation)->cells =
        terms_new(encoder, array_extents(model)).items;
    return view_like(encoder, terms, buffer);
}

Terms view_like(const Encoder *encoder, Terms buffer, const Array *view)
{
    const Array *model = allocation_of(encoder, buffer)->model;
    if (view->element != model->element || view->origin % model->element->size != 0)
        give_up_proof(encoder, "it reads memory as another type");
    if (!array_is_backed(view))
        give_up_proof(encoder, "it has a view that reaches outside its allocation");
    return (Terms){.extents = array_extents(view), .view = view, .allocation = buffer.allocation};
}

bool is_freed_on(const PathState *state, Terms value)
{
    return value.view && state->memory.items[value.allocation].is_freed;
}

Term *writable_cells(Encoder *encoder, PathState *state, Terms buffer)
{
    Contents *contents = &state->memory.items[buffer.allocation];
    if (contents->is_shared) {
        size_t count = cell_count(encoder, buffer);
        spend_work(encoder, (int64_t)count / 8);
        contents->cells = COPY_ARRAY(&encoder_context(encoder)->scratch, contents->cells, count);
        contents->is_shared = false;
    }
    return contents->cells;
}

/* Which of a value's items, or of its allocation's cells, is at a position. */
static size_t cell_at(Terms value, const int64_t *position)
{
    if (value.view)
        return array_byte(value.view, array_place(value.view, position)) /
               value.view->element->size;
    size_t n = 0;
    for (size_t axis = 0; axis < value.extents.count; axis++)
        n = n * (size_t)value.extents.items[axis] + (size_t)position[axis];
    return n;
}

Terms elements_of(Encoder *encoder, const PathState *state, Terms value)
{
    if (!value.view)
        return value;
    Terms elements = terms_new(encoder, value.extents);
    const Term *cells = state->memory.items[value.allocation].cells;
    EACH_POSITION (cursor, value.extents)
        elements.items[cursor.count] = cells[cell_at(value, cursor.position)];
    return elements;
}

void set_elements(Encoder *encoder, PathState *state, Terms buffer, Terms elements)
{
    Term *cells = writable_cells(encoder, state, buffer);
    EACH_POSITION (cursor, buffer.extents)
        cells[cell_at(buffer, cursor.position)] = elements.items[cursor.count];
}

/* Paths. */

void fork_memory(Encoder *encoder, PathState *state)
{
    for (uint32_t i = 0; i < state->memory.count; i++)
        state->memory.items[i].is_shared = true;
    spend_work(encoder, state->memory.count / 8);
    state->memory.items =
        COPY_ARRAY(&encoder_context(encoder)->scratch, state->memory.items, state->memory.count);
    state->memory.capacity = state->memory.count;
}

void merge_memory(Encoder *encoder, PathState *into, const PathState *from)
{
    for (uint32_t i = 0; i < from->memory.count; i++) {
        Contents *own = contents_at(encoder, into, i);
        Contents other = from->memory.items[i];
        if (!own->cells)
            *own = other;
        if (other.cells && own->is_freed != other.is_freed)
            give_up_proof(encoder, "it frees a buffer on only some paths");
        if (!other.cells || own->cells == other.cells)
            continue;
        Terms buffer = {.allocation = i};
        Term *cells = writable_cells(encoder, into, buffer);
        spend_work(encoder, (int64_t)cell_count(encoder, buffer) / 4);
        for (size_t n = 0; n < cell_count(encoder, buffer); n++)
            cells[n] = term_choose(encoder->smt, from->guard, other.cells[n], cells[n]);
    }
}

/* Loads and stores. The indices follow the operand that is indexed. */

typedef struct Candidate {
    size_t cell;
    Z3_ast is_meant;
} Candidate;

typedef LIST(Candidate) Candidates;

static Z3_ast is_position(const StepSite *site, size_t indexed, const int64_t *position)
{
    Smt *smt = site->encoder->smt;
    Z3_ast all = smt->yes;
    for (size_t i = indexed + 1; i < site->step->operand_count; i++) {
        const Type *type = operand_type(site, i);
        Term index = operand_at(site, i).items[0];
        Fact wanted = number_from_integer(smt->context, type, position[i - indexed - 1]);
        Z3_ast is_there = fact_equal(index.fact, wanted) ? smt->yes : smt->no;
        if (!fact_is_constant(index.fact))
            is_there = Z3(smt, mk_eq, index.bits, term_of_fact(smt, type, wanted).bits);
        all = smt_and(smt, all, smt_and(smt, is_there, smt_not(smt, index.is_poison)));
    }
    return all;
}

/* The cells that the indices may mean. If they mean none, that is undefined behaviour. */
static Candidates find_candidates(const StepSite *site, size_t indexed)
{
    Smt *smt = site->encoder->smt;
    Terms array = operand_at(site, indexed);
    size_t rank = array.extents.count;
    int64_t first[MAX_RANK];
    int64_t counts[MAX_RANK];
    for (size_t axis = 0; axis < rank; axis++) {
        Fact index = operand_at(site, indexed + 1 + axis).items->fact;
        bool is_known = index.kind == FACT_WORD;
        int64_t extent = array.extents.items[axis];
        first[axis] = is_known ? (int64_t)index.word : 0;
        counts[axis] = is_known ? index.word < (uint64_t)extent : extent;
    }
    Candidates candidates = {0};
    Z3_ast is_inside = smt->no;
    EACH_POSITION (cursor, ((Integers){counts, rank})) {
        int64_t position[MAX_RANK];
        for (size_t axis = 0; axis < rank; axis++)
            position[axis] = first[axis] + cursor.position[axis];
        Candidate candidate = {cell_at(array, position), is_position(site, indexed, position)};
        spend_work(site->encoder, 1);
        LIST_PUSH(&smt->context->scratch, &candidates, candidate);
        is_inside = smt_or(smt, is_inside, candidate.is_meant);
    }
    note_undefined(site->encoder, site->state, smt_not(smt, is_inside));
    return candidates;
}

void encode_load(const StepSite *site)
{
    Smt *smt = site->encoder->smt;
    Terms source = operand_at(site, 0);
    const Term *cells =
        source.view ? site->state->memory.items[source.allocation].cells : source.items;
    Candidates candidates = find_candidates(site, 0);
    Terms result = terms_of_fact(site->encoder, result_type(site, 0), POISON);
    for (uint32_t i = 0; i < candidates.count; i++)
        *result.items = term_choose(smt, i == 0 ? smt->yes : candidates.items[i].is_meant,
                                    cells[candidates.items[i].cell], *result.items);
    set_result(site, 0, result);
}

void encode_store(const StepSite *site)
{
    Encoder *encoder = site->encoder;
    Terms target = operand_at(site, 1);
    const TermAllocation *allocation = allocation_of(encoder, target);
    if (allocation->model->storage->is_read_only)
        note_undefined(encoder, site->state, encoder->smt->yes);
    encoder->writes_overlapping |= allocation->may_overlap;
    Term *cells = writable_cells(encoder, site->state, target);
    Candidates candidates = find_candidates(site, 1);
    for (const Candidate *at = candidates.items; at < candidates.items + candidates.count; at++)
        cells[at->cell] =
            term_choose(encoder->smt, at->is_meant, *operand_at(site, 0).items, cells[at->cell]);
}
