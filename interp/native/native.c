/* Decides what to compile, and when. */
#include "interp/native/native.h"

#include "interp/native/heat.h"
#include "interp/native/unit.h"

/* A run on fuel has only the slow path, whose instructions take this many times as long. */
enum { SLOW_PATH_HEAT = 8 };
/* A place that was passed this often while another grew hot will soon be passed again. */
enum { OFTEN = 8 };
/* A unit that has left this often where it was not expected to is written again, more cautiously.
 * The interpreter does a few passes alone after each time. */
enum { MOST_SURPRISES = 16, PAUSE = 16 };

typedef struct BuiltUnit {
    Unit *unit;
    Build *build;
} BuiltUnit;

/* The head of a loop, the entry of a function, or a slow nest. */
typedef struct HotSpot {
    Instruction *counter;
    Heat estimate;
    /* Of the passes so far. */
    uint64_t heat;
    /* What `counter` was last set to count down from. */
    uint32_t period;
    uint64_t passes;
    /* It is compiled when it is next passed. The second says that it was asked for twice. */
    bool is_wanted, was_wanted;
    bool is_rejected, was_preempted;
    /* How often a place inside it has grown hot since its last pass, while its unit lay ready. */
    unsigned absences;
    /* Its unit was written before the run came to it, and has not been entered. */
    bool is_untried;
    Caution caution;
    unsigned surprises;
    BuiltUnit running, next;
} HotSpot;

static HotSpot *spot_at(Native *native, const Routine *routine, uint32_t node)
{
    Instruction *counter = &routine->instructions.items[routine->entries[node]];
    if (!counter->spot) {
        counter->spot = NEW(&native->arena, HotSpot);
        *counter->spot = (HotSpot){counter, heat_of_spot(NULL, NULL, routine->code, node),
                                   .period = larger(counter->countdown, 1)};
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

/* A unit should run for long each time that it is entered, and be entered soon. NULL if one that is
 * being built will cover the spot. */
static HotSpot *choose_spot(Native *native, const Machine *machine, HotSpot *hot)
{
    enum { MOST_LEVELS = 16 };
    const Frame *frame = top_frame(machine);
    uint32_t node = hot->counter->origin;
    HotSpot *chosen = hot;
    for (int level = 0; level < MOST_LEVELS && move_outwards(machine, &frame, &node); level++) {
        HotSpot *outer = spot_at(native, frame->routine, node);
        bool has_not_come = outer->is_wanted && outer->was_wanted;
        if (outer->next.unit && !outer->running.unit) {
            if (outer->next.build->state != BEING_BUILT && ++outer->absences > OFTEN)
                break;
            visit_after(outer, 1);
            return NULL;
        }
        if (passes_of(outer) < OFTEN || outer->is_rejected || outer->running.unit || has_not_come)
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

/* The run has left the code that is being built, so that can wait. It waits only once, in case the
 * two take turns. */
static bool may_start_build(const Native *native)
{
    return !native->toolchain->present || !native->building || !native->building->was_preempted;
}

static void start_build(Native *native, HotSpot *spot)
{
    if (native->toolchain->present && native->building)
        native->building->was_preempted = true;
    toolchain_start(native->toolchain, spot->next.build);
    native->building = spot;
}

static void poll_build(Native *native)
{
    if (!native->toolchain->present)
        return;
    toolchain_poll(native->toolchain, false);
    if (!native->toolchain->present && native->building)
        visit_after(native->building, 1);
}

static void await_build(Native *native, Context *context, const Build *build)
{
    while (build->state == BEING_BUILT) {
        stop_if_cancelled(context);
        toolchain_poll(native->toolchain, true);
    }
}

/* The least heat that is worth waiting for the compiler, which takes longer over a longer source.
 * A run on fuel may stop before it has spent so much. */
static uint64_t least_heat_to_wait(const Native *native, const Host *host, size_t source_length)
{
    uint64_t heat = (uint64_t)larger(2 * (int64_t)BUILD_HEAT, (int64_t)source_length * BYTE_HEAT);
    if (!native->is_metered)
        return heat;
    return (uint64_t)host->fuel < heat / SLOW_PATH_HEAT ? UINT64_MAX : heat / SLOW_PATH_HEAT;
}

/* A pass that the interpreter has begun cannot be broken off, and may take longer than the compiler
 * does. */
static bool is_worth_waiting_for(const Native *native, const Host *host, const HotSpot *spot)
{
    size_t source_length = spot->next.unit ? spot->next.unit->source.length : 0;
    return native->is_forced ||
           spot->estimate.whole >= least_heat_to_wait(native, host, source_length);
}

static void write_unit_at(Native *native, Machine *machine, HotSpot *spot)
{
    spot->is_wanted = false;
    spot->next.unit = unit_new(machine, spot->counter->origin, spot->caution, spot->is_untried);
    if (spot->next.unit && (spot->next.unit->is_worthwhile || native->is_forced))
        spot->next.build = toolchain_find(native->toolchain, spot->next.unit->source);
    else
        give_up(spot, machine->host.context);
}

/* An idle compiler starts on the function's next long loop, if its bounds are constants. While one
 * such loop runs, there is time for a shorter one. */
static void look_ahead(Native *native, Machine *machine, uint32_t first)
{
    const Routine *routine = top_frame(machine)->routine;
    if (native->toolchain->present || native->is_forced)
        return;
    uint32_t head =
        next_loop_with(routine->code, first, least_heat_to_wait(native, &machine->host, 0));
    if (!head && first > 0)
        head = next_loop_with(routine->code, first, HOT);
    HotSpot *spot = head ? spot_at(native, routine, head) : NULL;
    if (!spot || spot->is_rejected || spot->running.unit || spot->next.unit)
        return;
    spot->is_untried = true;
    write_unit_at(native, machine, spot);
    if (spot->next.unit && spot->next.build->state == NOT_BUILT)
        start_build(native, spot);
    spot->was_preempted = true;
}

/* To start the compiler and stop it again takes some milliseconds, which a short run would feel. */
static bool is_long_run(const Native *native, const Build *build)
{
    enum { SHARE_OF_BUILD = 8 };
    return native->heat >= build->source.length * BYTE_HEAT / SHARE_OF_BUILD;
}

static void advance_build(Native *native, Machine *machine, HotSpot *spot)
{
    Context *context = machine->host.context;
    const Build *build = spot->next.build;
    bool waits = is_worth_waiting_for(native, &machine->host, spot);
    if (build->state == NOT_BUILT &&
        (waits || (may_start_build(native) && is_long_run(native, build))))
        start_build(native, spot);
    if (waits)
        await_build(native, context, build);
    if (native->is_forced && build->state != BUILT)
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
    if (waits)
        look_ahead(native, machine,
                   hot_spot_end(top_frame(machine)->routine->code, spot->counter->origin));
}

/* Visits. */

static void warm(Native *native, const Machine *machine, HotSpot *spot, uint64_t heat)
{
    spot->heat += heat;
    bool waits = is_worth_waiting_for(native, &machine->host, spot);
    if (spot->heat < HOT && !waits)
        return;
    HotSpot *chosen = waits ? spot : choose_spot(native, machine, spot);
    spot->heat = 0;
    if (!chosen)
        return;
    chosen->was_wanted = chosen->is_wanted;
    chosen->is_wanted = true;
    if (chosen != spot)
        visit_after(chosen, 1);
}

static void enter(Native *native, Machine *machine, HotSpot *spot)
{
    UnitOutcome outcome =
        unit_run(machine, spot->running.unit, spot->running.build->code, native->serial);
    visit_after(spot, outcome == LEFT_AS_EXPECTED || native->is_forced ? 1 : PAUSE);
    bool was_misjudged = outcome != LEFT_AS_EXPECTED && spot->is_untried;
    spot->is_untried = false;
    if (was_misjudged) {
        unit_free(machine->host.context, spot->running.unit);
        spot->running = (BuiltUnit){0};
        visit_after(spot, 1);
    } else if (outcome != LEFT_AS_EXPECTED && ++spot->surprises == MOST_SURPRISES &&
               spot->caution != CAUTIOUS) {
        spot->caution = spot->caution == HOPEFUL ? EXPECTS_POISON : CAUTIOUS;
        spot->is_wanted = true;
    }
}

/* Compiled code shows its steps to nobody. */
static bool may_run_compiled(const Native *native, const Machine *machine)
{
    const Host *host = &machine->host;
    return !host->races && !host->devices && !host->stop_on && !machine->watcher.watch &&
           host->is_metered == native->is_metered;
}

static void visit(Machine *machine, Instruction *counter)
{
    /* About a tenth of a millisecond. */
    enum { VISIT_HEAT = HOT / 16 };
    /* Compiled code is visited at every pass, and polling is a system call. */
    enum { POLL_PERIOD = 64 };
    Native *native = machine->native;
    const Frame *frame = top_frame(machine);
    const Code *code = frame->routine->code;
    HotSpot *spot = spot_at(native, frame->routine, counter->origin);
    bool is_plain = may_run_compiled(native, machine);
    bool is_first = spot->passes == 0;
    if (is_first ||
        (code->nodes[counter->origin].is_slow_nest && !spot->running.unit && !spot->is_rejected))
        spot->estimate = heat_of_spot(machine, frame, code, counter->origin);
    uint64_t heat = spot->period * spot->estimate.pass * (native->is_metered ? SLOW_PATH_HEAT : 1);
    native->heat += heat;
    spot->absences = 0;
    /* Whatever fails below, the counter has been set again. */
    visit_after(spot, native->is_forced ? 1 : (uint32_t)(VISIT_HEAT / spot->estimate.pass) + 1);
    if (!spot->running.unit || spot->passes % POLL_PERIOD == 0)
        poll_build(native);
    if (is_plain && is_first && counter->origin == 0)
        look_ahead(native, machine, 0);
    if (is_plain && !spot->running.unit && !spot->next.unit && !spot->is_rejected &&
        !spot->is_wanted)
        warm(native, machine, spot, heat);
    if (is_plain && spot->is_wanted)
        write_unit_at(native, machine, spot);
    if (spot->next.unit)
        advance_build(native, machine, spot);
    if (is_plain && spot->running.unit)
        enter(native, machine, spot);
}

void native_start(Native *native, Machine *machine, Toolchain *toolchain)
{
    if (!toolchain || toolchain->use == PLEAT_COMPILE_NEVER)
        return;
    *native = (Native){toolchain,
                       toolchain->use == PLEAT_COMPILE_ALWAYS,
                       machine->host.is_metered,
                       ++toolchain->run_count,
                       {machine->host.context}};
    machine->native = native;
    machine->visit_hot_spot = visit;
}

void native_finish(Native *native)
{
    for (uint32_t i = 0; i < native->spots.count; i++) {
        HotSpot *spot = native->spots.items[i];
        unit_free(native->arena.context, spot->running.unit);
        unit_free(native->arena.context, spot->next.unit);
        spot->counter->spot = NULL;
        spot->counter->countdown = FIRST_PERIOD;
    }
    arena_free(&native->arena);
}
