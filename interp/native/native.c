/* Decides what to compile, and when. */
#include "interp/native/native.h"

#include "interp/native/unit.h"

/* Heat is counted in the interpreter's instructions. HOT is about two milliseconds of them. */
enum { HOT = 1 << 20, KERNEL_HEAT = 100, INNER_LOOP_HEAT = 50 };
/* A place that was passed this often while another grew hot will soon be passed again. */
enum { OFTEN = 8 };
/* A unit that has left this often where it was not expected to is written again, more cautiously.
 * The interpreter does a few passes alone after each time. */
enum { MOST_SURPRISES = 16, PAUSE = 16 };

typedef struct BuiltUnit {
    Unit *unit;
    Build *build;
} BuiltUnit;

/* The head of a loop, or the entry of a function. */
typedef struct HotSpot {
    Instruction *counter;
    /* The heat of one pass. */
    uint64_t weight, heat;
    /* What `counter` was last set to count down from. */
    uint32_t period;
    uint64_t passes;
    /* It is compiled when it is next passed. */
    bool is_wanted;
    bool is_rejected, was_given_up;
    Caution caution;
    unsigned surprises;
    BuiltUnit running, next;
} HotSpot;

static uint64_t weight_of(const Code *code, uint32_t first)
{
    uint32_t end = first == 0 ? code->node_count : code->nodes[first].loop_end;
    uint64_t weight = 2;
    for (uint32_t n = first; n < end; n++) {
        const Node *node = &code->nodes[n];
        if (n > first && node->loop_end) {
            weight += INNER_LOOP_HEAT;
            n = node->loop_end - 1;
            continue;
        }
        for (const Step *step = code->steps + node->first_step; step < code->steps + node->end_step;
             step++) {
            bool is_kernel = step->kind == STEP_EVALUATE &&
                             !(step->def->traits & (LOADS | STORES | ACCESSES_ADDRESS));
            weight += is_kernel ? KERNEL_HEAT : step->kind != STEP_NOTE;
        }
    }
    return weight;
}

static HotSpot *spot_at(Native *native, const Routine *routine, uint32_t node)
{
    Instruction *counter = &routine->instructions.items[routine->entries[node]];
    if (!counter->spot) {
        counter->spot = NEW(&native->arena, HotSpot);
        *counter->spot = (HotSpot){counter, weight_of(routine->code, node), .period = FIRST_PERIOD};
        LIST_PUSH(&native->arena, &native->spots, counter->spot);
    }
    return counter->spot;
}

static uint64_t passes_of(const HotSpot *spot)
{
    return spot->passes + spot->period - spot->counter->countdown;
}

static void visit_after(HotSpot *spot, uint32_t period)
{
    spot->passes = passes_of(spot);
    spot->counter->countdown = spot->period = period;
}

/* Choosing a unit. */

/* The head of the innermost loop around a block, or the entry. */
static uint32_t loop_around(const Code *code, uint32_t node, uint32_t start)
{
    while (start > 0 && code->nodes[start].loop_end <= node)
        start--;
    return start;
}

static uint32_t node_of_step(const Code *code, uint32_t step)
{
    uint32_t node = 0;
    while (code->nodes[node].end_step <= step)
        node++;
    return node;
}

/* Moves to the loop or the function that a place is in. False if a kernel runs it, or nothing. */
static bool move_outwards(const Machine *machine, const Frame **frame, uint32_t *node)
{
    if (*node > 0) {
        *node = loop_around((*frame)->routine->code, *node, *node - 1);
        return true;
    }
    if (*frame == machine->frames)
        return false;
    const Code *code = (--*frame)->routine->code;
    uint32_t call = node_of_step(code, (*frame)->at->origin);
    *node = loop_around(code, call, call);
    return true;
}

/* A unit should run for long each time that it is entered, and be entered soon. */
static HotSpot *choose_spot(Native *native, const Machine *machine, HotSpot *hot)
{
    enum { MOST_LEVELS = 16 };
    const Frame *frame = top_frame(machine);
    uint32_t node = hot->counter->origin;
    HotSpot *chosen = hot;
    for (int level = 0; level < MOST_LEVELS && move_outwards(machine, &frame, &node); level++) {
        HotSpot *outer = spot_at(native, frame->routine, node);
        if (passes_of(outer) < OFTEN || outer->is_rejected || outer->running.unit ||
            (outer->is_wanted && outer->heat >= HOT))
            break;
        chosen = outer;
    }
    return chosen;
}

/* Building. */

static void give_up(HotSpot *spot, Context *context)
{
    unit_free(context, spot->next.unit);
    spot->next = (BuiltUnit){0};
    spot->is_rejected = true;
}

/* A build for code that has gone cold is given up, but only once. */
static bool may_start_build(Native *native)
{
    HotSpot *building = native->building;
    if (!native->toolchain->present || !building)
        return true;
    bool has_cooled = passes_of(building) == native->passes_seen;
    native->passes_seen = passes_of(building);
    if (!has_cooled || building->was_given_up)
        return false;
    building->was_given_up = true;
    return true;
}

static void advance_build(Native *native, Context *context, HotSpot *spot)
{
    Build *build = spot->next.build;
    if (build->state == NOT_BUILT && may_start_build(native)) {
        toolchain_start(native->toolchain, build);
        native->building = spot;
        native->passes_seen = UINT64_MAX;
    }
    toolchain_poll(native->toolchain, false);
    while (native->is_forced && build->state == BEING_BUILT) {
        stop_if_cancelled(context);
        toolchain_poll(native->toolchain, true);
    }
    if (build->state == UNBUILDABLE && native->is_forced)
        fail(context, STATUS_LIMIT, NOWHERE,
             "the C compiler could not be run, or what it made could not be loaded");
    if (build->state == UNBUILDABLE)
        give_up(spot, context);
    if (build->state != BUILT)
        return;
    unit_free(context, spot->running.unit);
    spot->running = spot->next;
    spot->next = (BuiltUnit){0};
    spot->surprises = 0;
}

static void write_unit_at(Native *native, Machine *machine, HotSpot *spot)
{
    spot->is_wanted = false;
    spot->next.unit = unit_new(machine, spot->counter->origin, spot->caution);
    if (spot->next.unit && (spot->next.unit->is_worthwhile || native->is_forced))
        spot->next.build = toolchain_find(native->toolchain, spot->next.unit->source);
    else
        give_up(spot, machine->host.context);
}

/* Visits. */

static void warm(Native *native, const Machine *machine, HotSpot *spot, uint32_t passes)
{
    spot->heat += passes * spot->weight;
    if (spot->heat < HOT && !native->is_forced)
        return;
    HotSpot *chosen = native->is_forced ? spot : choose_spot(native, machine, spot);
    spot->heat = 0;
    if (chosen->next.unit)
        return;
    /* If it is still wanted the next time, it has not come round. */
    chosen->heat = chosen->is_wanted ? HOT : 0;
    chosen->is_wanted = true;
    if (chosen != spot)
        visit_after(chosen, 1);
}

static void enter(Native *native, Machine *machine, HotSpot *spot)
{
    UnitOutcome outcome =
        unit_run(machine, spot->running.unit, spot->running.build->code, native->serial);
    visit_after(spot, outcome == LEFT_AS_EXPECTED || native->is_forced ? 1 : PAUSE);
    if (outcome != LEFT_AS_EXPECTED && ++spot->surprises == MOST_SURPRISES &&
        spot->caution != CAUTIOUS) {
        spot->caution = spot->caution == HOPEFUL ? EXPECTS_POISON : CAUTIOUS;
        spot->is_wanted = true;
    }
}

static void visit(Machine *machine, Instruction *counter)
{
    /* About a tenth of a millisecond. */
    enum { VISIT_HEAT = HOT / 16 };
    Native *native = machine->native;
    const Host *host = &machine->host;
    HotSpot *spot = spot_at(native, top_frame(machine)->routine, counter->origin);
    uint32_t passed = spot->period;
    /* Whatever fails below, the counter has been set again. */
    visit_after(spot, native->is_forced ? 1 : (uint32_t)(VISIT_HEAT / spot->weight) + 1);
    bool is_plain = !host->races && !host->devices && !host->stop_on;
    if (is_plain && !spot->running.unit && !spot->next.unit && !spot->is_rejected &&
        !spot->is_wanted)
        warm(native, machine, spot, passed);
    if (is_plain && spot->is_wanted)
        write_unit_at(native, machine, spot);
    if (spot->next.unit)
        advance_build(native, host->context, spot);
    if (is_plain && spot->running.unit)
        enter(native, machine, spot);
}

void native_start(Native *native, Machine *machine, Toolchain *toolchain, bool is_forced)
{
    *native = (Native){toolchain, is_forced, ++toolchain->run_count, {machine->host.context}};
    machine->native = native;
    machine->visit_hot_spot = visit;
}

void native_finish(Native *native)
{
    for (uint32_t i = 0; i < native->spots.count; i++) {
        unit_free(native->arena.context, native->spots.items[i]->running.unit);
        unit_free(native->arena.context, native->spots.items[i]->next.unit);
    }
    arena_free(&native->arena);
}
