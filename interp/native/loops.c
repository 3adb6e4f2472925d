/* Loops: their preheaders, and how they count. */
#include "interp/native/translator.h"

/* Counts of trips stop here. So many take a few milliseconds. */
enum { MANY_TRIPS = 1 << 20 };

/* NULL unless the preheader has it. */
static CScalar *invariant_in(Translator *translator, Slot slot)
{
    const CFunction *function = translator->function;
    const Code *code = function->code;
    const Step *writer = constant_writer(code, slot);
    if (writer)
        return c_constant(&translator->emitter, code->types[slot], writer->word);
    if (function->liveness.is_inside[slot] && !function->values[slot])
        return NULL;
    CScalar *scalar = value_in(translator, slot)->scalar;
    return c_is_invariant(&translator->emitter, scalar) && scalar->known.kind != FACT_POISON
               ? scalar
               : NULL;
}

static bool has_one_entry(const Code *code, uint32_t head)
{
    size_t count = 0;
    for (uint32_t n = 0; n < head; n++)
        for (size_t k = 0; k < exit_edge_count(code->nodes[n].exit); k++)
            count += code->nodes[n].edges[k].target == head;
    return count == 1;
}

/* A unit may be entered on any trip of its own loop, when the frame no longer has the first value.
 */
static const CScalar *start_of(Translator *translator, const LoopScope *open)
{
    const Code *code = translator->function->code;
    const Step *writer = constant_writer(code, open->induction.first);
    if (open->head != translator->function->first)
        return open->loop.first;
    return writer && has_one_entry(code, open->head)
               ? c_constant(&translator->emitter, open->loop.counter->type, writer->word)
               : NULL;
}

/* From here to the end of the loop, the counter has passed the loop's test or is on its first trip.
 */
static void find_counter_range(Translator *translator, LoopScope *open)
{
    Emitter *emitter = &translator->emitter;
    CLoop *loop = &open->loop;
    const CScalar *start = start_of(translator, open);
    if (!start || !loop->bound || !c_is_constant(loop->step))
        return;
    const Type *type = loop->counter->type;
    Interval starts = c_bounds(emitter, start);
    Interval bounds = c_bounds(emitter, loop->bound);
    __int128 step = word_signed(loop->step->known.word, type->width);
    __int128 last = exact_small(bounds.max) - !loop->includes_bound;
    if (!open->induction.is_tested_first && last < exact_small(starts.max))
        last = exact_small(starts.max);
    bool is_signed_too = !exact_is_negative(starts.min) && !exact_is_negative(bounds.min);
    bool meets_bound = step == 1 && exact_less(starts.max, bounds.min);
    if (step < 1 || last + step > word_mask(type->width - 1) ||
        (loop->is_unsigned && !is_signed_too) || (loop->must_meet_bound && !meets_bound))
        return;
    if (exact_equal(starts.min, starts.max) && last > exact_small(starts.min))
        last -= (last - exact_small(starts.min)) % step;
    loop->counter->range = c_interval(emitter, type, exact_small(starts.min), last);
    __int128 past = last + step > exact_small(starts.max) ? last + step : exact_small(starts.max);
    loop->head_range = c_interval(emitter, type, exact_small(starts.min), past);
}

static void find_bound(Translator *translator, LoopScope *open)
{
    CLoop *loop = &open->loop;
    loop->step = invariant_in(translator, open->induction.step);
    loop->bound = loop->step ? invariant_in(translator, open->induction.bound) : NULL;
    find_counter_range(translator, open);
    if (loop->first && loop->bound && c_is_constant(loop->first) && c_is_constant(loop->bound) &&
        c_is(loop->step, 1))
        open->trips = smaller(
            (int64_t)((loop->bound->known.word - loop->first->known.word) & INT64_MAX), MANY_TRIPS);
}

static CScalar *first_value(const Translator *translator, const LoopScope *open)
{
    const Code *code = translator->function->code;
    const CValue *entering = translator->function->entering[open->head];
    Slots parameters = node_parameters(code, &code->nodes[open->head]);
    for (size_t i = 0; entering && i < parameters.count; i++)
        if (parameters.items[i] == open->induction.counter)
            return entering[i].scalar;
    return NULL;
}

/* A loop that indexes memory has at most one trip for each byte. */
bool ends_soon(const Translator *translator, uint32_t head)
{
    enum { TRIPS_OVER_MEMORY = MANY_TRIPS / 32 };
    const LoopScope *open = translator->loops.count > 0 ? LIST_LAST(translator->loops) : NULL;
    if (!open || open->head != head)
        return false;
    int64_t trips = open->loop.is_short ? smaller(open->trips, TRIPS_OVER_MEMORY) : open->trips;
    return trips * open->inner_trips < MANY_TRIPS;
}

/* The preheader comes before the block releases the parameters that it does not read. */
static CExit *exit_before_loop(Translator *translator)
{
    const CFunction *function = translator->function;
    Slots parameters = node_parameters(function->code, &function->code->nodes[translator->node]);
    uint32_t *reads = EMITTER_ARRAY(&translator->emitter, uint32_t, parameters.count);
    for (size_t i = 0; i < parameters.count; i++) {
        reads[i] = function->read_until[parameters.items[i]];
        function->read_until[parameters.items[i]] = UINT32_MAX;
    }
    CExit *exit = exit_at_step(&translator->emitter);
    for (size_t i = 0; i < parameters.count; i++)
        function->read_until[parameters.items[i]] = reads[i];
    return exit;
}

void start_loop(Translator *translator)
{
    Emitter *emitter = &translator->emitter;
    const Code *code = translator->function->code;
    const Node *head = &code->nodes[translator->node];
    LoopScope *open = NEW(emitter->arena, LoopScope);
    *open = (LoopScope){.head = translator->node,
                        .end = head->loop_end,
                        .preheader = text_in(emitter->arena),
                        .body = text_in(emitter->arena),
                        .outside = emitter->spot};
    open->trips = MANY_TRIPS;
    open->inner_trips = 1;
    open->loop.preheader = (Spot){&open->preheader,
                                  emitter->spot.depth,
                                  emitter->spot.loop,
                                  emitter->spot.is_certain,
                                  .exit = exit_before_loop(translator),
                                  .is_preheader = true,
                                  .written = &open->written};
    open->loop.early_marks = text_in(emitter->arena);
    open->loop.marks_early = c_text(emitter, "marks_early_%u", emitter->name_count++);
    open->loop.is_quiet = !table_find(&translator->findings->noisy_loops, KEY_AT(&head));
    LIST_PUSH(emitter->arena, &translator->loops, open);
    emitter->spot = (Spot){&open->body, emitter->spot.depth + 1, &open->loop};
    open->induction = find_induction(code, open->head);
    open->loop.includes_bound = open->induction.includes_bound;
    open->loop.is_unsigned = open->induction.is_unsigned;
    open->loop.must_meet_bound = open->induction.must_meet_bound;
    open->loop.may_overflow = open->induction.may_overflow;
    if (!open->induction.counter || form_of(code->types[open->induction.counter]) != AS_WORD)
        return;
    open->loop.counter = value_in(translator, open->induction.counter)->scalar;
    open->loop.counter->linear_in = &open->loop;
    open->loop.counter->slope = MAY_RISE;
    open->loop.first = first_value(translator, open);
    if (!open->induction.is_tested_first)
        find_bound(translator, open);
}

/* The rest of the preheader is for the body, and is skipped if there is no first trip. */
void finish_head(Translator *translator)
{
    Emitter *emitter = &translator->emitter;
    LoopScope *open = LIST_LAST(translator->loops);
    if (!open->loop.counter || !open->induction.is_tested_first)
        return;
    find_bound(translator, open);
    if (!open->loop.bound)
        return;
    const Node *head = &emitter->code->nodes[open->head];
    Meaning test = scalar_writer(emitter->code, head->condition)->meaning;
    bool stays_if = head->edges[0].target > open->head && head->edges[0].target < open->end;
    Spot here = move_to_preheader(emitter);
    CScalar *holds = c_apply(emitter, test, first_counter(emitter, &open->loop), open->loop.bound);
    CScalar *has_trip =
        c_apply(emitter, MEANS_equal, holds, c_constant(emitter, holds->type, stays_if));
    if (c_is(has_trip, false) || !(c_is(has_trip, true) || hopes_for(emitter, has_trip))) {
        emit_line(emitter, "if (!%s) goto block_%u;", has_trip->text, open->head);
        open->loop.preheader.is_certain = false;
    }
    emitter->spot = here;
}

void finish_loop(Translator *translator)
{
    Emitter *emitter = &translator->emitter;
    LoopScope *open = LIST_POP(translator->loops);
    emitter->spot = open->outside;
    if (open->loop.counter)
        open->loop.counter->range = open->loop.head_range;
    bool marks_early = !open->loop.needs_exact_marks;
    if (open->loop.early_marks.length > 0)
        put_format(emitter->declarations, "enum { %s = %d };\n", open->loop.marks_early,
                   marks_early);
    if (marks_early)
        put_string(&open->preheader, text_string(&open->loop.early_marks));
    emit_line(emitter, "enter_%u:;\n%s%s", open->head, text_string(&open->preheader).bytes,
              text_string(&open->body).bytes);
    if (translator->loops.count > 0) {
        int64_t *inner = &LIST_LAST(translator->loops)->inner_trips;
        *inner = smaller(*inner + open->trips * open->inner_trips, MANY_TRIPS);
    }
}

void note_jump(Translator *translator, uint32_t target)
{
    for (uint32_t i = 0; i < translator->loops.count; i++) {
        LoopScope *open = translator->loops.items[i];
        if (target >= open->head && target < open->end)
            open->furthest =
                (uint32_t)larger(open->furthest, target == open->head ? open->end : target);
    }
}

void note_noise(Translator *translator)
{
    Findings *findings = translator->findings;
    Arena *arena = translator->emitter.arena;
    findings->has_noise = true;
    for (uint32_t i = 0; i < translator->loops.count; i++) {
        const Node *head = &translator->function->code->nodes[translator->loops.items[i]->head];
        const Node **key = COPY_ARRAY(arena, &head, 1);
        table_insert(arena, &findings->noisy_loops, KEY_AT(key))->value = key;
    }
}
