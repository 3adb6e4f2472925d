/* The ways in which the user moves, and why each one stopped. */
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
    return goal->past && machine->depth == goal->depth && top_frame(machine)->at > goal->past;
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

static bool sees_a_stop(Debugger *debugger, void *data)
{
    Move *move = data;
    return check_watches(debugger, &move->hit) || check_breakpoints(debugger, &move->hit) ||
           is_at_goal(debugger, &move->goal);
}

/* True if it got as far as it was meant to. */
static bool go_forwards(Move *move, uint64_t limit, Policy policy)
{
    Debugger *debugger = move->debugger;
    uint64_t start = debugger->now.step;
    set_breakpoint_traps(debugger);
    set_goal_traps(debugger, &move->goal);
    move->is_running = true;
    move->stop->reason = drive(debugger, (RunOptions){limit, policy, debugger->picks,
                                                      .may_pause = true, .sees = sees_a_stop,
                                                      .data = move, .stop_on = debugger->stop_on});
    if (debugger->now.step != start)
        debugger->picks.count = 0;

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
    }
    if (step == search->end)
        return;
    if (check_breakpoints(debugger, &move->hit)) {
        search->found = step;
    } else if (debugger->machine.depth < move->goal.depth) {
        clear_hit(debugger->context, &move->hit);
        search->found = step;
    }
}

/* To the last breakpoint or watchpoint, or the call that made the frame at `depth`. */
static void go_backwards(Move *move, size_t depth)
{
    Debugger *debugger = move->debugger;
    move->goal.depth = depth;
    move->search = (PastSearch){begin_looking, look_for_a_stop};
    set_breakpoint_traps(debugger);
    if (depth > 1)
        set_trap(debugger, frame_op(&debugger->machine.frames[depth - 2]));
    if (search_back(debugger, &move->search))
        return;
    clear_hit(debugger->context, &move->hit);
    travel_to(debugger, move->search.was_paused ? move->search.end : 0);
    move->stop->reason = move->search.was_paused ? PLEAT_STOP_PAUSED : PLEAT_STOP_AT_START;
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
    history_restart(move->debugger);
    move->debugger->excused_step = NEVER;
    prime_watches(move->debugger);
    move->stop->reason = PLEAT_STOP_AT_START;
    if (move->motion == PLEAT_RUN && !check_breakpoints(move->debugger, &move->hit))
        go_forwards(move, NEVER, ASK);
}

static void make_motion(Move *move)
{
    Debugger *debugger = move->debugger;
    size_t depth = selected_depth(debugger);
    move->goal.thread = running_thread(debugger);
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
    debugger->selected = 0;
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
    debugger->excused_step = host->has_stopped_on ? debugger->now.step : NEVER;
    host->has_stopped_on = false;
    status = debugger_attempt_as_it_is(debugger, arrive, &move);
    clear_hit(debugger->context, &move.hit);
    return status;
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
