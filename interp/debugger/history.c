/* When checkpoints are taken, which are kept, and what becomes of them when the past changes.
 *
 * One is due after a few milliseconds of running, so that a step back is quick whatever the ops
 * cost. Over budget, they are thinned so that gaps grow with the distance from the present. A
 * replay lays new ones as it goes. */
#include <time.h>

#include "interp/debugger/debugger.h"

enum {
    DEFAULT_LIMIT = 200 << 20,
    MOST_MOMENTS = 2048,
    STRETCH_NANOSECONDS = 8000000,
    /* A stretch lasts at least so many times as long as taking its checkpoint did. */
    RUNNING_PER_COPYING = 3,
};

uint64_t coarse_clock(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static void begin_stretch(Debugger *debugger)
{
    History *history = &debugger->history;
    history->stretch_start = debugger->now.step;
    history->stretch_deadline = coarse_clock() + history->stretch_duration;
}

/* How many moments are not later than a step. */
static uint32_t count_up_to(const History *history, uint64_t step)
{
    uint32_t low = 0;
    uint32_t high = history->moments.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (history->moments.items[middle].progress.step <= step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Moment *moment_before(const Debugger *debugger, uint64_t step)
{
    return &debugger->history.moments.items[count_up_to(&debugger->history, step) - 1];
}

static void measure(History *history, uint32_t index)
{
    if (index == history->moments.count)
        return;
    Moment *moment = &history->moments.items[index];
    history->bytes -= moment->cost;
    moment->cost = checkpoint_cost(moment->checkpoint, index > 0 ? moment[-1].checkpoint : NULL);
    history->bytes += moment->cost;
}

static void drop_moment(Debugger *debugger, uint32_t index)
{
    History *history = &debugger->history;
    Moment *moment = &history->moments.items[index];
    history->bytes -= moment->cost;
    checkpoint_free(debugger->context, moment->checkpoint);
    memmove(moment, moment + 1, (--history->moments.count - index) * sizeof(Moment));
    measure(history, index);
}

static void keep_moments(Debugger *debugger, uint32_t count)
{
    while (debugger->history.moments.count > count)
        drop_moment(debugger, debugger->history.moments.count - 1);
}

/* The gap that its loss would leave, for its distance from the present. */
static double worth(const Debugger *debugger, uint32_t index)
{
    const History *history = &debugger->history;
    const Moment *moment = &history->moments.items[index];
    bool is_last = index + 1 == history->moments.count;
    uint64_t next = is_last ? history->furthest_step : moment[1].progress.step;
    double distance = (double)moment->progress.step - (double)debugger->now.step;
    return (double)(next - moment[-1].progress.step) / (__builtin_fabs(distance) + 1);
}

/* 0 if all must stay. */
static uint32_t least_worthy(const Debugger *debugger)
{
    uint32_t least = 0;
    for (uint32_t i = 1; i < debugger->history.moments.count; i++)
        if (!debugger->history.moments.items[i].is_edit &&
            (least == 0 || worth(debugger, i) < worth(debugger, least)))
            least = i;
    return least;
}

static void thin(Debugger *debugger)
{
    const History *history = &debugger->history;
    for (uint32_t index;
         (history->bytes > history->limit || history->moments.count > MOST_MOMENTS) &&
         (index = least_worthy(debugger));)
        drop_moment(debugger, index);
}

static void add_moment(Debugger *debugger, Moment moment)
{
    History *history = &debugger->history;
    uint64_t started = coarse_clock();
    uint32_t index = count_up_to(history, debugger->now.step);
    moment.progress = debugger->now;
    moment.checkpoint = checkpoint_take(
        &debugger->machine, index > 0 ? history->moments.items[index - 1].checkpoint : NULL);
    LIST_PUSH(&debugger->arena, &history->moments, moment);
    Moment *place = &history->moments.items[index];
    memmove(place + 1, place, (history->moments.count - 1 - index) * sizeof(Moment));
    *place = moment;
    measure(history, index);
    measure(history, index + 1);
    thin(debugger);
    history->stretch_duration = (uint64_t)larger(
        STRETCH_NANOSECONDS, RUNNING_PER_COPYING * (int64_t)(coarse_clock() - started));
    begin_stretch(debugger);
}

void history_start(Debugger *debugger)
{
    size_t limit = debugger->options.history_limit;
    /* Going back must not be what takes a program over its memory limit. */
    size_t usual = (size_t)smaller(DEFAULT_LIMIT, (int64_t)(debugger->context->blocks.limit / 4));
    debugger->history.limit = limit ? limit : usual;
    debugger->history.spacing = NEVER;
    add_moment(debugger, (Moment){0});
}

void history_finish(Debugger *debugger)
{
    keep_moments(debugger, 0);
}

void history_note_progress(Debugger *debugger, uint64_t clock)
{
    const History *history = &debugger->history;
    uint64_t step = debugger->now.step;
    bool is_due =
        clock >= history->stretch_deadline || step - history->stretch_start >= history->spacing;
    if (!is_due || history->moments.count == 0 || debugger->aside_depth ||
        debugger->now.is_finished)
        return;
    if (moment_before(debugger, step)->progress.step > history->stretch_start)
        begin_stretch(debugger);
    else
        add_moment(debugger, (Moment){0});
}

static void forget_future(Debugger *debugger)
{
    History *history = &debugger->history;
    keep_moments(debugger, count_up_to(history, debugger->now.step));
    history->choices.count = debugger->now.choices_made;
    history->furthest_step = debugger->now.step;
}

void history_note_edit(Debugger *debugger, const Value *value, size_t depth)
{
    /* An edit that cannot be recorded has to be undone. */
    debugger->is_torn = true;
    forget_future(debugger);
    add_moment(debugger, (Moment){.is_edit = true, .edited = value, .depth = depth});
    debugger->is_torn = false;
}

void history_note_choice(Debugger *debugger, Choice choice)
{
    ChoiceList *choices = &debugger->history.choices;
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

const Moment *present_edit(const Debugger *debugger)
{
    const Moment *moment = moment_before(debugger, debugger->now.step);
    return moment->is_edit && moment->progress.step == debugger->now.step ? moment : NULL;
}

uint64_t history_next_edit(const Debugger *debugger)
{
    const History *history = &debugger->history;
    if (debugger->aside_depth)
        return NEVER;
    for (uint32_t i = count_up_to(history, debugger->now.step); i < history->moments.count; i++)
        if (history->moments.items[i].is_edit)
            return history->moments.items[i].progress.step;
    return NEVER;
}

void restore_moment(Debugger *debugger, const Moment *moment)
{
    debugger->is_torn = true;
    checkpoint_restore(&debugger->machine, moment->checkpoint);
    debugger->now = moment->progress;
    debugger->restore_count++;
    debugger->is_torn = false;
    begin_stretch(debugger);
}

void history_restart(Debugger *debugger)
{
    keep_moments(debugger, 1);
    restore_moment(debugger, debugger->history.moments.items);
    forget_future(debugger);
}

pleat_history pleat_debug_history(const pleat_debugger *debugger)
{
    const History *history = &debugger->history;
    return (pleat_history){debugger->now.step, history->furthest_step, history->moments.count,
                           history->bytes};
}
