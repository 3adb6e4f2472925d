/* When checkpoints are taken, which are kept, and what becomes of them when the past changes.
 *
 * One is due after a few milliseconds of running, so that a step back is quick whatever the ops
 * cost. Over budget, they are thinned so that gaps grow with the distance from the present. A
 * replay lays new ones as it goes. */
#include "interp/debugger/debugger.h"

enum {
    DEFAULT_LIMIT = 200 << 20,
    MOST_SNAPSHOTS = 2048,
    INTERVAL_NANOSECONDS = 8000000,
    /* An interval lasts at least this many times as long as taking its snapshot did. */
    RUNNING_PER_COPYING = 3,
};

static void begin_interval(Debugger *debugger)
{
    History *history = &debugger->history;
    history->interval_start = debugger->now.step;
    history->interval_deadline = coarse_clock() + history->interval_duration;
}

/* How many snapshots are not later than a step. */
static uint32_t count_up_to(const History *history, uint64_t step)
{
    uint32_t low = 0;
    uint32_t high = history->snapshots.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (history->snapshots.items[middle].progress.step <= step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Snapshot *snapshot_before(const Debugger *debugger, uint64_t step)
{
    return &debugger->history.snapshots.items[count_up_to(&debugger->history, step) - 1];
}

static void measure(History *history, uint32_t index)
{
    if (index == history->snapshots.count)
        return;
    Snapshot *snapshot = &history->snapshots.items[index];
    history->bytes -= snapshot->cost;
    snapshot->cost =
        checkpoint_cost(snapshot->checkpoint, index > 0 ? snapshot[-1].checkpoint : NULL);
    history->bytes += snapshot->cost;
}

static void drop_snapshot(Debugger *debugger, uint32_t index)
{
    History *history = &debugger->history;
    Snapshot *snapshot = &history->snapshots.items[index];
    history->bytes -= snapshot->cost;
    checkpoint_free(debugger->context, snapshot->checkpoint);
    memmove(snapshot, snapshot + 1, (--history->snapshots.count - index) * sizeof(Snapshot));
    measure(history, index);
}

static void keep_snapshots(Debugger *debugger, uint32_t count)
{
    while (debugger->history.snapshots.count > count)
        drop_snapshot(debugger, debugger->history.snapshots.count - 1);
}

/* The gap that dropping a snapshot would leave, divided by its distance from the present. */
static double worth(const Debugger *debugger, uint32_t index)
{
    const History *history = &debugger->history;
    const Snapshot *snapshot = &history->snapshots.items[index];
    bool is_last = index + 1 == history->snapshots.count;
    uint64_t next = is_last ? history->furthest_step : snapshot[1].progress.step;
    double distance = (double)snapshot->progress.step - (double)debugger->now.step;
    return (double)(next - snapshot[-1].progress.step) / (__builtin_fabs(distance) + 1);
}

/* 0 if all must stay. */
static uint32_t least_worthy(const Debugger *debugger)
{
    uint32_t least = 0;
    for (uint32_t i = 1; i < debugger->history.snapshots.count; i++)
        if (!debugger->history.snapshots.items[i].is_edit &&
            (least == 0 || worth(debugger, i) < worth(debugger, least)))
            least = i;
    return least;
}

static void thin(Debugger *debugger)
{
    const History *history = &debugger->history;
    for (uint32_t index;
         (history->bytes > history->limit || history->snapshots.count > MOST_SNAPSHOTS) &&
         (index = least_worthy(debugger));)
        drop_snapshot(debugger, index);
}

static void add_snapshot(Debugger *debugger, Snapshot snapshot)
{
    History *history = &debugger->history;
    uint64_t started = coarse_clock();
    uint32_t index = count_up_to(history, debugger->now.step);
    snapshot.progress = debugger->now;
    snapshot.checkpoint = checkpoint_take(
        &debugger->machine, index > 0 ? history->snapshots.items[index - 1].checkpoint : NULL);
    LIST_PUSH(&debugger->arena, &history->snapshots, snapshot);
    Snapshot *place = &history->snapshots.items[index];
    memmove(place + 1, place, (history->snapshots.count - 1 - index) * sizeof(Snapshot));
    *place = snapshot;
    measure(history, index);
    measure(history, index + 1);
    thin(debugger);
    history->interval_duration = (uint64_t)larger(
        INTERVAL_NANOSECONDS, RUNNING_PER_COPYING * (int64_t)(coarse_clock() - started));
    begin_interval(debugger);
}

void history_start(Debugger *debugger)
{
    size_t limit = debugger->options.history_limit;
    /* Going back must not be what takes a program over its memory limit. */
    size_t usual = (size_t)smaller(DEFAULT_LIMIT, (int64_t)(debugger->context->blocks.limit / 4));
    debugger->history.limit = limit ? limit : usual;
    debugger->history.spacing = NEVER;
    add_snapshot(debugger, (Snapshot){0});
}

void history_finish(Debugger *debugger)
{
    keep_snapshots(debugger, 0);
}

void history_note_progress(Debugger *debugger, uint64_t clock)
{
    const History *history = &debugger->history;
    uint64_t step = debugger->now.step;
    bool is_due =
        clock >= history->interval_deadline || step - history->interval_start >= history->spacing;
    if (!is_due || history->snapshots.count == 0 || debugger->aside_depth ||
        debugger->now.is_finished)
        return;
    if (snapshot_before(debugger, step)->progress.step > history->interval_start)
        begin_interval(debugger);
    else
        add_snapshot(debugger, (Snapshot){0});
}

static void forget_future(Debugger *debugger)
{
    History *history = &debugger->history;
    keep_snapshots(debugger, count_up_to(history, debugger->now.step));
    history->choices.count = debugger->now.choices_made;
    history->furthest_step = debugger->now.step;
    history->partial_output = 0;
}

void history_note_edit(Debugger *debugger, const Value *value, size_t depth)
{
    /* An edit that cannot be recorded has to be undone. */
    debugger->is_torn = true;
    forget_future(debugger);
    add_snapshot(debugger, (Snapshot){.is_edit = true, .edited = value, .depth = depth});
    debugger->is_torn = false;
}

void history_note_choice(Debugger *debugger, BranchChoice choice)
{
    BranchChoices *choices = &debugger->history.choices;
    uint32_t made = debugger->now.choices_made;
    if (made == choices->count || choices->items[made] != choice) {
        forget_future(debugger);
        LIST_PUSH(&debugger->arena, choices, choice);
    }
    debugger->now.choices_made++;
}

void history_note_step(Debugger *debugger)
{
    if (!debugger->aside_depth && debugger->now.step > debugger->history.furthest_step)
        debugger->history.furthest_step = debugger->now.step;
}

const Snapshot *present_edit(const Debugger *debugger)
{
    const Snapshot *snapshot = snapshot_before(debugger, debugger->now.step);
    return snapshot->is_edit && snapshot->progress.step == debugger->now.step ? snapshot : NULL;
}

uint64_t history_next_edit(const Debugger *debugger)
{
    const History *history = &debugger->history;
    if (debugger->aside_depth)
        return NEVER;
    for (uint32_t i = count_up_to(history, debugger->now.step); i < history->snapshots.count; i++)
        if (history->snapshots.items[i].is_edit)
            return history->snapshots.items[i].progress.step;
    return NEVER;
}

void restore_snapshot(Debugger *debugger, const Snapshot *snapshot)
{
    debugger->is_torn = true;
    checkpoint_restore(&debugger->machine, snapshot->checkpoint);
    debugger->now = snapshot->progress;
    debugger->visit.is_inside = false;
    debugger->restore_count++;
    debugger->is_torn = false;
    begin_interval(debugger);
}

void history_restart(Debugger *debugger)
{
    keep_snapshots(debugger, 1);
    restore_snapshot(debugger, debugger->history.snapshots.items);
    forget_future(debugger);
}

pleat_history pleat_debug_history(const pleat_debugger *debugger)
{
    const History *history = &debugger->history;
    return (pleat_history){debugger->now.step, history->furthest_step, history->snapshots.count,
                           history->bytes};
}
