/* The ways in which the user moves, and why each one stopped. */
#include "interp/debugger/moves.h"
#include "ops/eval/races.h"

static uint32_t running_thread(const Debugger *debugger)
{
    const Races *races = debugger->machine.host.races;
    return races ? races->thread : 0;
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

/* False unless the motion steps into a kernel, or moves within a frame from inside one. It then
 * ends just before or just after the kernel at the latest. */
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
    int64_t first_run = is_one_back ? larger(visit->place.time.run - 1, 0) : 0;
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

static void report_hit(Move *move)
{
    Breakpoint *breakpoint = move->hit.breakpoint;
    bool is_watchpoint = breakpoint->description.is_watchpoint;
    breakpoint->description.hit_count++;
    move->stop->reason = is_watchpoint ? PLEAT_STOP_WATCHPOINT : PLEAT_STOP_BREAKPOINT;
    move->stop->breakpoint = breakpoint->description.number;
    move->stop->before = shown_text(move->debugger, breakpoint->type, move->hit.before, 0);
    move->stop->after = shown_text(move->debugger, breakpoint->type, move->hit.after, 0);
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
