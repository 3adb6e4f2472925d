/* Decides what to compile, and when. */
#include "interp/native/native.h"

#include "interp/native/unit.h"

/* Heat is counted in the interpreter's instructions. HOT is about two milliseconds of them. */
enum { HOT = 1 << 20, KERNEL_HEAT = 100, INNER_LOOP_HEAT = 50, SLOW_PATH_HEAT = 8 };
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
    /* The heat of one pass. */
    uint64_t weight, heat;
    /* What `counter` was last set to count down from. */
    uint32_t period;
    uint64_t passes;
    /* It is compiled when it is next passed. The second says that it was asked for twice. */
    bool is_wanted, was_wanted;
    bool is_rejected, was_preempted;
    Caution caution;
    unsigned surprises;
    BuiltUnit running, next;
} HotSpot;

static uint64_t weight_of(const Code *code, uint32_t first)
{
    uint32_t end = hot_spot_end(code, first);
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

/* A nest has about as many iterations as its largest operand has elements. */
static uint64_t weight_of_nest(const Machine *machine, const Node *node)
{
    enum { ITERATION_HEAT = 40 };
    const Frame *frame = top_frame(machine);
    const Step *step = &frame->routine->code->steps[node->first_step];
    int64_t iterations = 1;
    for (uint32_t i = 0; i < step->operand_count; i++) {
        Fact operand =
            machine_read(machine, frame, frame->routine->operands[step->first_operand + i]);
        if (operand.kind == FACT_ARRAY)
            iterations = larger(iterations, smaller(array_count(operand.array), INT32_MAX));
    }
    return (uint64_t)iterations * ITERATION_HEAT;
}

static HotSpot *spot_at(Native *native, const Routine *routine, uint32_t node)
{
    Instruction *counter = &routine->instructions.items[routine->entries[node]];
    if (!counter->spot) {
        counter->spot = NEW(&native->arena, HotSpot);
        *counter->spot =
            (HotSpot){counter, weight_of(routine->code, node), .period = counter->countdown};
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
static void start_build(Native *native, HotSpot *spot)
{
    HotSpot *building = native->toolchain->present ? native->building : NULL;
    if (building && building->was_preempted)
        return;
    if (building)
        building->was_preempted = true;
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

/* One pass through a nest cannot be broken off, and may take longer than the compiler does. */
static bool is_worth_waiting_for(const Native *native, const HotSpot *spot)
{
    enum { BUILD_HEAT = 24 * HOT };
    return native->is_forced || spot->weight >= BUILD_HEAT;
}

static void advance_build(Native *native, Context *context, HotSpot *spot)
{
    const Build *build = spot->next.build;
    if (build->state == NOT_BUILT)
        start_build(native, spot);
    if (is_worth_waiting_for(native, spot))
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
    spot->heat += passes * spot->weight * (native->is_metered ? SLOW_PATH_HEAT : 1);
    if (spot->heat < HOT && !native->is_forced)
        return;
    HotSpot *chosen =
        is_worth_waiting_for(native, spot) ? spot : choose_spot(native, machine, spot);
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
    if (outcome != LEFT_AS_EXPECTED && ++spot->surprises == MOST_SURPRISES &&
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
    const Host *host = &machine->host;
    HotSpot *spot = spot_at(native, top_frame(machine)->routine, counter->origin);
    const Node *node = &top_frame(machine)->routine->code->nodes[counter->origin];
    if (node->is_slow_nest && !spot->running.unit && !spot->is_rejected)
        spot->weight = weight_of_nest(machine, node);
    uint32_t passed = spot->period;
    /* Whatever fails below, the counter has been set again. */
    visit_after(spot, native->is_forced ? 1 : (uint32_t)(VISIT_HEAT / spot->weight) + 1);
    if (!spot->running.unit || spot->passes % POLL_PERIOD == 0)
        poll_build(native);
    bool is_plain = may_run_compiled(native, machine);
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
