#include "interp/debugger/moves.h"

#include "ops/eval/races.h"

static bool is_listed(OpList ops, const Op *op)
{
    for (uint32_t i = 0; i < ops.count; i++)
        if (ops.items[i] == op)
            return true;
    return false;
}

bool is_waiting(const Debugger *debugger, uint32_t thread)
{
    const Races *races = debugger->machine.host.races;
    return races && races->is_waiting[thread];
}

static bool is_at_goal(const Debugger *debugger, const Goal *goal)
{
    const Machine *machine = &debugger->machine;
    if (is_waiting(debugger, goal->thread))
        return false;
    if (machine->depth < goal->depth)
        return true;
    if (is_listed(goal->ops, next_op(debugger)))
        return true;
    return goal->past && !debugger->visit.is_inside && machine->depth == goal->depth &&
           top_frame(machine)->at > goal->past;
}

static void set_goal_traps(Debugger *debugger, const Goal *goal)
{
    const Frame *frames = debugger->machine.frames;
    if (goal->depth > 1)
        set_trap(debugger, frame_op(&frames[goal->depth - 2])->next);
    for (uint32_t i = 0; i < goal->ops.count; i++)
        set_trap(debugger, goal->ops.items[i]);
    if (!goal->past)
        return;
    const Frame *frame = &frames[goal->depth - 1];
    const Routine *routine = frame->routine;
    const Instruction *end = routine->instructions.items + routine->instructions.count;
    for (const Instruction *at = goal->past + 1; at < end; at++)
        if (starts_op(routine, at))
            set_trap(debugger, step_at(frame, at)->op);
}

/* Stops inside kernels. */

/* True if the op is in a function that a kernel may call. */
static bool list_kernel_of(Move *move, const Op *op)
{
    Debugger *debugger = move->debugger;
    const Op *step = step_of(debugger, op);
    if (step != op && !is_listed(move->kernels, step))
        LIST_PUSH(&debugger->replies, &move->kernels, step);
    return op && !op_is_within(op, debugger->entry->op);
}

void set_kernel_traps(Move *move)
{
    Debugger *debugger = move->debugger;
    bool may_be_called = false;
    move->kernels.count = 0;
    for (uint32_t i = 0; i < debugger->breakpoints.count; i++) {
        const Breakpoint *breakpoint = debugger->breakpoints.items[i];
        if (breakpoint->description.is_watchpoint)
            continue;
        for (uint32_t k = 0; k < breakpoint->sites.count; k++)
            may_be_called |= list_kernel_of(move, breakpoint->sites.items[k]->op);
    }
    for (uint32_t i = 0; i < move->goal.ops.count; i++)
        may_be_called |= list_kernel_of(move, move->goal.ops.items[i]);
    for (uint32_t i = 0; may_be_called && i < debugger->calling_kernels.count; i++)
        LIST_PUSH(&debugger->replies, &move->kernels, debugger->calling_kernels.items[i]);
    for (uint32_t i = 0; i < move->kernels.count; i++)
        set_trap(debugger, move->kernels.items[i]);
}

/* The kernel that the debugger is inside or, if it is not, the next op. */
static const Op *present_step(const Debugger *debugger)
{
    return debugger->visit.is_inside ? debugger->visit.place.kernel : next_op(debugger);
}

bool must_look_inside(const Move *move)
{
    const Op *op = present_step(move->debugger);
    return op_region_count(op) > 0 && is_listed(move->kernels, op);
}

static bool sees_a_stop_inside(Debugger *debugger, void *data)
{
    Move *move = data;
    return check_breakpoints(debugger, &move->hit) || is_at_goal(debugger, &move->goal);
}

bool stops_later_inside(Move *move)
{
    Debugger *debugger = move->debugger;
    BodyPlace from = {present_step(debugger)};
    if (debugger->visit.is_inside)
        from.time = (BodyTime){debugger->visit.place.time.run, debugger->visit.place.time.op + 1};
    move->is_running = true;
    WalkEnd end =
        walk_body(debugger, (BodyWalk){from, sees_a_stop_inside, .data = move, .may_pause = true});
    if (end == WALK_FAILED)
        travel_to(debugger, debugger->now.step);
    move->stop->reason = end == WALK_PAUSED ? PLEAT_STOP_PAUSED : PLEAT_STOP_STEPPED;
    return end == WALK_STOPPED || end == WALK_PAUSED;
}

bool stops_earlier_inside(Move *move, int64_t first_run)
{
    Debugger *debugger = move->debugger;
    BodyWalk walk = {
        {present_step(debugger), {first_run}}, sees_a_stop_inside, .data = move, .may_pause = true};
    WalkEnd end = go_to_last_seen(
        debugger, walk, debugger->visit.is_inside ? debugger->visit.place.time : AFTER_ALL_RUNS);
    clear_hit(debugger->context, &move->hit);
    if (end == WALK_STOPPED)
        check_breakpoints(debugger, &move->hit);
    move->stop->reason = end == WALK_PAUSED ? PLEAT_STOP_PAUSED : PLEAT_STOP_STEPPED;
    return end != WALK_ENDED;
}

/* Forwards. */

static bool sees_a_stop(Debugger *debugger, void *data)
{
    Move *move = data;
    if (check_watches(debugger, &move->hit) || sees_a_stop_inside(debugger, move))
        return true;
    move->is_at_kernel = must_look_inside(move);
    return move->is_at_kernel;
}

void run_forwards(Move *move, uint64_t limit, Policy policy)
{
    Debugger *debugger = move->debugger;
    uint64_t start = debugger->now.step;
    travel_to(debugger, start);
    set_breakpoint_traps(debugger);
    set_goal_traps(debugger, &move->goal);
    set_kernel_traps(move);
    move->is_running = true;
    move->is_at_kernel = false;
    move->stop->reason = drive(debugger, (RunOptions){limit, policy, debugger->picks,
                                                      .may_pause = true, .sees = sees_a_stop,
                                                      .data = move, .stop_on = debugger->stop_on});
    if (debugger->now.step != start)
        debugger->picks.count = 0;
}

bool go_forwards(Move *move, uint64_t limit, Policy policy)
{
    set_kernel_traps(move);
    do {
        if (must_look_inside(move) && stops_later_inside(move))
            return false;
        run_forwards(move, limit, policy);
    } while (move->is_at_kernel && move->debugger->now.step < limit);
    return move->stop->reason == PLEAT_STOP_STEPPED && !move->hit.breakpoint;
}

/* Backwards. */

/* What a watchpoint last saw may have been in a call that has returned. */
static void begin_looking(Debugger *debugger, PastSearch *search)
{
    prime_watches(debugger);
    for (uint32_t i = 0; search->start > 0 && i < debugger->breakpoints.count; i++)
        if (!debugger->breakpoints.items[i]->element.type)
            fact_assign(debugger->context, &debugger->breakpoints.items[i]->seen, UNREACHED);
}

/* A watchpoint stops before the op that made the change. If the replay has not yet seen the value
 * it cannot tell a change, and must start earlier. */
static void look_for_a_stop(Debugger *debugger, PastSearch *search)
{
    Move *move = (Move *)search;
    uint64_t step = debugger->now.step;
    if (step > search->start && check_watches(debugger, &move->hit)) {
        bool is_sure = move->hit.before.kind != FACT_UNREACHED || search->start == 0 ||
                       move->hit.breakpoint->element.type;
        search->found = is_sure ? step - 1 : NEVER;
        move->is_at_kernel = false;
    }
    if (step == search->end)
        return;
    bool is_at_kernel = must_look_inside(move);
    if (!check_breakpoints(debugger, &move->hit)) {
        if (!is_at_kernel && debugger->machine.depth >= move->goal.depth &&
            !is_listed(move->goal.ops, next_op(debugger)))
            return;
        clear_hit(debugger->context, &move->hit);
    }
    search->found = step;
    move->is_at_kernel = is_at_kernel;
}

/* True if it has stopped, and false if it has only come to a kernel that it must look into. */
static bool search_backwards(Move *move)
{
    Debugger *debugger = move->debugger;
    size_t depth = move->goal.depth;
    move->search = (PastSearch){begin_looking, look_for_a_stop};
    set_breakpoint_traps(debugger);
    set_kernel_traps(move);
    for (uint32_t i = 0; i < move->goal.ops.count; i++)
        set_trap(debugger, move->goal.ops.items[i]);
    if (depth > 1)
        set_trap(debugger, frame_op(&debugger->machine.frames[depth - 2]));
    if (search_back(debugger, &move->search))
        return !move->is_at_kernel;
    clear_hit(debugger->context, &move->hit);
    travel_to(debugger, move->search.was_paused ? move->search.end : 0);
    move->stop->reason = move->search.was_paused ? PLEAT_STOP_PAUSED : PLEAT_STOP_AT_START;
    return true;
}

void go_backwards(Move *move, size_t depth)
{
    Debugger *debugger = move->debugger;
    move->goal.depth = depth;
    set_kernel_traps(move);
    if (!debugger->visit.is_inside && search_backwards(move))
        return;
    do {
        if (must_look_inside(move) && stops_earlier_inside(move, 0))
            return;
        travel_to(debugger, debugger->now.step);
    } while (!sees_a_stop_inside(debugger, move) && !search_backwards(move));
}
