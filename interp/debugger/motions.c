/* The ways in which the user moves, and why each one stopped. */
#include "interp/debugger/bodies.h"
#include "interp/debugger/breakpoints.h"
#include "ops/eval/races.h"

/* Where a motion ends of its own accord. */
typedef struct Goal {
    /* It ends in any frame shallower than `depth`, at any of `ops`, or at an instruction after
     * `past` in a frame of that depth. */
    size_t depth;
    OpList ops;
    const Instruction *past;
    /* In a launch: it does not end while this thread waits for others. */
    uint32_t thread;
} Goal;

typedef struct Move {
    PastSearch search;
    Debugger *debugger;
    void (*make)(struct Move *move);
    pleat_motion motion;
    const char *location;
    uint64_t step;
    pleat_stop *stop;
    Goal goal;
    Hit hit;
    /* A failure is then the program's, and not a refusal of the request. */
    bool is_running;
    /* The kernels that may have a stop inside, and whether it has stopped only to look into one. */
    OpList kernels;
    bool is_at_kernel;
} Move;
STARTS_WITH(Move, search);

static uint32_t running_thread(const Debugger *debugger)
{
    const Races *races = debugger->machine.host.races;
    return races ? races->thread : 0;
}

static bool is_waiting(const Debugger *debugger, uint32_t thread)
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
    for (uint32_t i = 0; i < goal->ops.count; i++)
        if (goal->ops.items[i] == next_op(debugger))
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

static bool is_listed(OpList ops, const Op *op)
{
    for (uint32_t i = 0; i < ops.count; i++)
        if (ops.items[i] == op)
            return true;
    return false;
}

/* True if the op is in a function that a kernel may call. */
static bool list_kernel_of(Move *move, const Op *op)
{
    Debugger *debugger = move->debugger;
    const Op *step = step_of(debugger, op);
    if (step != op && !is_listed(move->kernels, step))
        LIST_PUSH(&debugger->replies, &move->kernels, step);
    return op && !op_is_within(op, debugger->entry->op);
}

static void set_kernel_traps(Move *move)
{
    Debugger *debugger = move->debugger;
    bool may_be_called = false;
    move->kernels.count = 0;
    for (uint32_t i = 0; i < debugger->breakpoints.count; i++) {
        const Breakpoint *breakpoint = debugger->breakpoints.items[i];
        for (uint32_t k = 0; !breakpoint->description.is_watchpoint && k < breakpoint->sites.count;
             k++)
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

static bool must_look_inside(const Move *move)
{
    const Op *op = present_step(move->debugger);
    return op_region_count(op) > 0 && is_listed(move->kernels, op);
}

static bool sees_a_stop_inside(Debugger *debugger, void *data)
{
    Move *move = data;
    return check_breakpoints(debugger, &move->hit) || is_at_goal(debugger, &move->goal);
}

/* False, with the debugger before the kernel, if the rest of it has no stop. If it fails on the
 * way, so will the run that comes next. */
static bool stops_later_inside(Move *move)
{
    Debugger *debugger = move->debugger;
    BodyPlace from = {present_step(debugger)};
    if (debugger->visit.is_inside)
        from.spot = (BodyTime){debugger->visit.place.spot.run, debugger->visit.place.spot.op + 1};
    move->is_running = true;
    WalkEnd end =
        walk_body(debugger, (BodyWalk){from, sees_a_stop_inside, .data = move, .may_pause = true});
    if (end == WALK_FAILED)
        travel_to(debugger, debugger->now.step);
    move->stop->reason = end == WALK_PAUSED ? PLEAT_STOP_PAUSED : PLEAT_STOP_STEPPED;
    return end == WALK_STOPPED || end == WALK_PAUSED;
}

/* The same backwards, as far as the start of a run. From before a kernel it looks at all of that.
 */
static bool stops_earlier_inside(Move *move, int64_t first_run)
{
    Debugger *debugger = move->debugger;
    BodyWalk walk = {
        {present_step(debugger), {first_run}}, sees_a_stop_inside, .data = move, .may_pause = true};
    WalkEnd end = go_to_last_seen(
        debugger, walk, debugger->visit.is_inside ? debugger->visit.place.spot : AFTER_ALL_RUNS);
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
    return move->is_at_kernel = must_look_inside(move);
}

/* From before an op, which it runs whole. */
static void run_forwards(Move *move, uint64_t limit, Policy policy)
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

/* True if it got as far as it was meant to. */
static bool go_forwards(Move *move, uint64_t limit, Policy policy)
{
    set_kernel_traps(move);
    do {
        if (must_look_inside(move) && stops_later_inside(move))
            return false;
        run_forwards(move, limit, policy);
    } while (move->is_at_kernel && move->debugger->now.step < limit);
    return move->stop->reason == PLEAT_STOP_STEPPED && !move->hit.breakpoint;
}

static void step_over(Move *move, size_t depth)
{
    Debugger *debugger = move->debugger;
    const Op *op = next_op(debugger);
    if (depth == debugger->machine.depth && !go_forwards(move, debugger->now.step + 1, JOIN))
        return;
    if (is_waiting(debugger, move->goal.thread))
        LIST_PUSH(&debugger->replies, &move->goal.ops, op->next);
    else if (debugger->machine.depth > depth)
        move->goal.depth = depth + 1;
    else
        return;
    go_forwards(move, NEVER, JOIN);
}

static void pick(Move *move, BranchChoice choice)
{
    Debugger *debugger = move->debugger;
    LIST_PUSH(&debugger->arena, &debugger->picks, choice);
    go_forwards(move, debugger->now.step + 1, ASK);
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

/* To the last breakpoint or watchpoint, or the call that made the frame at `depth`. */
static void go_backwards(Move *move, size_t depth)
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

static void step_back(Move *move, size_t depth)
{
    Debugger *debugger = move->debugger;
    if (debugger->now.step == 0) {
        move->stop->reason = PLEAT_STOP_AT_START;
        return;
    }
    travel_to(debugger, debugger->now.step - 1);
    if (debugger->machine.depth > depth && !check_breakpoints(debugger, &move->hit))
        go_backwards(move, depth + 1);
}

static void restart(Move *move)
{
    leave_body(move->debugger);
    history_restart(move->debugger);
    move->debugger->excused_step = NEVER;
    prime_watches(move->debugger);
    move->stop->reason = PLEAT_STOP_AT_START;
    if (move->motion == PLEAT_RUN && !check_breakpoints(move->debugger, &move->hit))
        go_forwards(move, NEVER, ASK);
}

/* Where a motion that starts in a kernel's body ends there: in a frame shallower than this. */
static size_t goal_depth_inside(const Move *move)
{
    const Debugger *debugger = move->debugger;
    size_t depth = selected_depth(debugger);
    switch (move->motion) {
    case PLEAT_STEP:
    case PLEAT_REVERSE_STEP:
        return SIZE_MAX;
    case PLEAT_NEXT:
    case PLEAT_REVERSE_NEXT:
        return depth + 1;
    default:
        return depth;
    }
}

/* A step goes into a kernel. Inside one, the motions within a frame end next to it at the latest.
 */
static bool moves_inside(Move *move)
{
    Debugger *debugger = move->debugger;
    const BodyVisit *visit = &debugger->visit;
    pleat_motion motion = move->motion;
    bool is_forwards = motion == PLEAT_STEP || motion == PLEAT_NEXT || motion == PLEAT_FINISH ||
                       motion == PLEAT_UNTIL;
    bool is_one_back = motion == PLEAT_REVERSE_STEP || motion == PLEAT_REVERSE_NEXT;
    bool applies = visit->is_inside ? is_forwards || is_one_back || motion == PLEAT_REVERSE_FINISH
                                    : motion == PLEAT_STEP && has_visible_body(next_op(debugger));
    bool is_from_outside =
        selected_depth(debugger) < visit->depth && goal_depth_inside(move) != SIZE_MAX;
    if (!applies || is_from_outside)
        return false;
    move->goal.depth = goal_depth_inside(move);
    set_kernel_traps(move);
    bool may_stop = move->goal.depth > visit->depth || must_look_inside(move);
    int64_t first_run = is_one_back ? larger(visit->place.spot.run - 1, 0) : 0;
    if (may_stop &&
        (is_forwards ? stops_later_inside(move) : stops_earlier_inside(move, first_run)))
        return true;
    move->goal.depth = 0;
    if (is_forwards)
        run_forwards(move, debugger->now.step + 1, ASK);
    else
        travel_to(debugger, debugger->now.step);
    return true;
}

static void move_by_frames(Move *move)
{
    Debugger *debugger = move->debugger;
    size_t depth = selected_depth(debugger);
    move->goal.thread = running_thread(debugger);
    if (moves_inside(move))
        return;
    switch (move->motion) {
    case PLEAT_STEP:
    case PLEAT_CONTINUE:
        go_forwards(move, move->motion == PLEAT_STEP ? debugger->now.step + 1 : NEVER, ASK);
        break;
    case PLEAT_NEXT:
        step_over(move, depth);
        break;
    case PLEAT_FINISH:
    case PLEAT_UNTIL:
        move->goal.depth = depth;
        move->goal.past = move->motion == PLEAT_UNTIL ? selected_frame(debugger)->at : NULL;
        go_forwards(move, NEVER, JOIN);
        break;
    case PLEAT_REVERSE_STEP:
    case PLEAT_REVERSE_NEXT:
        step_back(move, move->motion == PLEAT_REVERSE_STEP ? SIZE_MAX : depth);
        break;
    case PLEAT_REVERSE_FINISH:
    case PLEAT_REVERSE_CONTINUE:
        go_backwards(move, move->motion == PLEAT_REVERSE_FINISH ? depth : 0);
        break;
    case PLEAT_PICK_TRUE:
    case PLEAT_PICK_FALSE:
        pick(move, move->motion == PLEAT_PICK_TRUE ? CHOOSE_TRUE : CHOOSE_FALSE);
        break;
    case PLEAT_RESTART:
    case PLEAT_RUN:
        restart(move);
        break;
    default:
        refuse(debugger, "there is no such motion");
    }
}

/* An expansion is in the machine's frame of its op, and the user sees it as a call. */

/* Goes on, or back, to the nearest op that is the expanded one's neighbour or in its regions. */
static void leave_expansion(Move *move, const Op *expanded, bool is_forwards, bool stops_in_regions)
{
    Arena *arena = &move->debugger->replies;
    move->goal = (Goal){.thread = move->goal.thread};
    LIST_PUSH(arena, &move->goal.ops, is_forwards ? expanded->next : expanded);
    for (size_t i = 0; stops_in_regions && i < op_region_count(expanded); i++)
        EACH_BLOCK (block, op_region(expanded, i))
            LIST_PUSH(arena, &move->goal.ops, is_forwards ? block->first : block->last);
    if (is_forwards)
        go_forwards(move, NEVER, JOIN);
    else
        go_backwards(move, 0);
}

static void make_motion(Move *move)
{
    Debugger *debugger = move->debugger;
    pleat_motion motion = move->motion;
    const Op *start = selected_op(debugger);
    if (expanded_op(start) && (motion == PLEAT_FINISH || motion == PLEAT_REVERSE_FINISH)) {
        move->goal.thread = running_thread(debugger);
        leave_expansion(move, expanded_op(start), motion == PLEAT_FINISH, false);
        return;
    }
    move_by_frames(move);
    bool is_over = motion == PLEAT_NEXT || motion == PLEAT_REVERSE_NEXT;
    if (!is_over || move->stop->reason != PLEAT_STOP_STEPPED || move->hit.breakpoint)
        return;
    const Op *entered = next_op(debugger);
    while (expansion_depth(entered) > expansion_depth(start))
        entered = expanded_op(entered);
    if (entered != next_op(debugger))
        leave_expansion(move, entered, motion == PLEAT_NEXT, true);
}

static void run_to_location(Move *move)
{
    move->goal =
        (Goal){selected_depth(move->debugger), stops_at(move->debugger, move->location, false).ops};
    move->goal.thread = running_thread(move->debugger);
    go_forwards(move, NEVER, JOIN);
}

static void go_to_step(Move *move)
{
    Debugger *debugger = move->debugger;
    uint64_t furthest = debugger->history.furthest_step;
    travel_to(debugger, move->step < furthest ? move->step : furthest);
    move->is_running = true;
    if (debugger->now.step < move->step || debugger->now.is_finished)
        move->stop->reason = drive(debugger, (RunOptions){move->step, ASK, .may_pause = true});
}

static const char *shown(Debugger *debugger, const Type *type, Fact fact)
{
    Text text = text_in(&debugger->replies);
    if (fact.kind != FACT_UNREACHED)
        put_shown(&text, type, fact, 0);
    return text_string(&text).bytes;
}

static void report_hit(Move *move)
{
    Breakpoint *breakpoint = move->hit.breakpoint;
    bool is_watchpoint = breakpoint->description.is_watchpoint;
    breakpoint->description.hit_count++;
    move->stop->reason = is_watchpoint ? PLEAT_STOP_WATCHPOINT : PLEAT_STOP_BREAKPOINT;
    move->stop->breakpoint = breakpoint->description.number;
    move->stop->before = shown(move->debugger, breakpoint->type, move->hit.before);
    move->stop->after = shown(move->debugger, breakpoint->type, move->hit.after);
}

static void set_out(void *data)
{
    Move *move = data;
    require_program(move->debugger);
    arena_free(&move->debugger->replies);
    move->make(move);
}

/* An op that failed, or could not decide, is undone by replaying up to it. */
static void arrive(void *data)
{
    Move *move = data;
    Debugger *debugger = move->debugger;
    bool has_gone_back = debugger->is_torn || !move->is_running || move->make == go_to_step;
    if (debugger->is_torn) {
        history_note_step(debugger);
        travel_to(debugger, debugger->now.step);
    }
    if (has_gone_back)
        prime_watches(debugger);
    if (move->hit.breakpoint)
        report_hit(move);
    if (move->stop->reason != PLEAT_STOP_UNDECIDED)
        debugger->picks.count = 0;
    move->stop->step = debugger->now.step;
    debugger->selected = debugger->selected_expansion = 0;
}

static pleat_status travel(Debugger *debugger, Move move, pleat_stop *stop)
{
    Host *host = &debugger->machine.host;
    move.debugger = debugger;
    move.stop = stop;
    *stop = (pleat_stop){.step = debugger->now.step, .before = "", .after = ""};
    uint64_t restore_count = debugger->restore_count;
    pleat_status status = debugger_attempt(debugger, set_out, &move);
    bool has_moved =
        move.is_running || debugger->is_torn || debugger->restore_count != restore_count;
    if (status != PLEAT_OK && !has_moved)
        return status;
    if (status != PLEAT_OK) {
        clear_hit(debugger->context, &move.hit);
        explain_failure(debugger->owner, &debugger->machine);
        stop->reason = host->has_stopped_on ? PLEAT_STOP_NON_FINITE : PLEAT_STOP_FAILED;
        stop->failure = status;
    }
    if (host->has_stopped_on || debugger->now.step != debugger->excused_step)
        debugger->excused_step = host->has_stopped_on ? debugger->now.step : NEVER;
    host->has_stopped_on = false;
    status = debugger_attempt_as_it_is(debugger, arrive, &move);
    clear_hit(debugger->context, &move.hit);
    return status ? status : stop_inside_failure(debugger, stop);
}

pleat_status pleat_debug_move(pleat_debugger *debugger, pleat_motion motion, pleat_stop *stop)
{
    return travel(debugger, (Move){.make = make_motion, .motion = motion}, stop);
}

pleat_status pleat_debug_run_to(pleat_debugger *debugger, const char *location, pleat_stop *stop)
{
    return travel(debugger, (Move){.make = run_to_location, .location = location}, stop);
}

pleat_status pleat_debug_go_to(pleat_debugger *debugger, uint64_t step, pleat_stop *stop)
{
    return travel(debugger, (Move){.make = go_to_step, .step = step}, stop);
}
