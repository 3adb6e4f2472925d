/* The choice between following a loop and widening it. solver.h gives the outline. */
#include "interp/solver/activation.h"

/* After this many widenings, a value that still changes becomes unknown. */
enum { MOST_WIDENINGS = 6 };
/* After this many passes, every carried value becomes unknown. Values that shift from one parameter
 * to the next would otherwise take a pass each. */
enum { MOST_PASSES = 64 };
/* Widening a loop takes a pass over all that is inside it, so deeper ones carry unknown values. */
enum { DEEPEST_WIDENED = 32 };
/* One more pass over the open loops may cost this many times the fuel that is left. */
enum { MOST_OVERDRAFT = 4 };

/* Whether an edge has left the loop since it was entered. Valid for the innermost loop only. */
static bool was_left(const OpenLoop *loop)
{
    return loop->depth_reached <= loop->depth;
}

static uint32_t widening_depth(const OpenLoop *loop)
{
    return loop->phase == WIDENING ? loop->depth + 1 : loop->widening_around;
}

bool leave_loops(Activation *activation, uint32_t target)
{
    if (activation->loop_count == 0 ||
        loop_holds(&activation->loops[activation->loop_count - 1], target))
        return true;
    OpenLoop *innermost = &activation->loops[activation->loop_count - 1];
    uint32_t depth = 0;
    for (uint32_t end = innermost->depth; depth < end;) {
        uint32_t middle = depth + (end - depth) / 2;
        if (loop_holds(&activation->loops[middle], target))
            depth = middle + 1;
        else
            end = middle;
    }
    uint32_t barrier = widening_depth(innermost);
    innermost->depth_reached = (uint32_t)smaller(innermost->depth_reached, larger(depth, barrier));
    return barrier <= depth;
}

static int64_t steps_in(const Code *code, const OpenLoop *loop)
{
    enum { PARAMETERS_PER_STEP = 8 };
    const Node *head = &code->nodes[loop->head];
    return (int64_t)code->nodes[loop->end - 1].end_step - head->first_step + loop->end -
           loop->head + head->parameter_count / PARAMETERS_PER_STEP;
}

static bool counts_by_branches(const Activation *activation, const OpenLoop *loop)
{
    return loop->counter != NO_COUNTER && !head_of(activation, loop)->counter.index;
}

static bool may_leave_early(const Node *head)
{
    return !head->counter.index && !head->has_one_exit;
}

/* Whether it has a select, or more branches than the tests of its loops. */
static bool makes_choices(const Code *code, const OpenLoop *loop)
{
    int64_t spare_branches = 0;
    for (const Node *node = code->nodes + loop->head; node < code->nodes + loop->end; node++)
        spare_branches += (node->exit == EXIT_BRANCH) - (node->loop_end > 0);
    const Step *end = code->steps + code->nodes[loop->end - 1].end_step;
    for (const Step *step = code->steps + code->nodes[loop->head].first_step; step < end; step++)
        if (step->kind == STEP_SCALAR && step->meaning == MEANS_select)
            return true;
    return spare_branches > 0;
}

/* A loop with a Counter gives only what it carries. One of branches may also leave early, or have
 * its values used after it. One that is unknown may yet be replaced on a later trip. */
static bool may_end_in_knowledge(const Activation *activation, const OpenLoop *loop, int64_t trips)
{
    return may_leave_early(head_of(activation, loop)) || has_live_out(activation, loop, true) ||
           (trips <= SHORT_LOOP && has_live_out(activation, loop, false) &&
            makes_choices(activation->code, loop));
}

/* Whether a carried value may be a new constant, or have a new shape, on the next trip. */
static bool may_teach(const Activation *activation, const OpenLoop *loop, uint32_t parameter,
                      int64_t trips)
{
    const Node *head = head_of(activation, loop);
    Slot slot = node_parameters(activation->code, head).items[parameter];
    const Type *type = activation->code->types[slot];
    Fact next = incoming_of(activation, head)[parameter];
    if (head->counter.index && (fact_is_constant(next) || (type->is_word && trips <= SHORT_LOOP)))
        return true;
    bool is_new = !fact_equal(next, activation->facts[slot]);
    if (!counts_by_branches(activation, loop))
        return is_knowledge(next) && is_new;
    /* A vector of counters decides no branch. It matters only if it reaches a later use. */
    return is_knowledge(next) && type->kind != TYPE_VECTOR && (is_new || loop->passes == 0);
}

/* Whether what the loop reads can no longer decide how it ends, or what it ends with. */
static bool is_past_reading(const Activation *activation, const OpenLoop *loop)
{
    return loop->passes > 0 && loop->counter != NO_COUNTER &&
           !may_leave_early(head_of(activation, loop));
}

/* Following teaches little unless a constant or a shape changes from one iteration to the next. A
 * counter alone is not enough, since its range says nearly as much. */
static bool carries_knowledge(const Activation *activation, const OpenLoop *loop, int64_t trips)
{
    for (uint32_t i = 0; i < head_of(activation, loop)->parameter_count; i++)
        if (i != loop->counter && may_teach(activation, loop, i, trips))
            return true;
    return (counts_by_branches(activation, loop) &&
            may_end_in_knowledge(activation, loop, trips)) ||
           loop_uses_buffers(activation, loop,
                             is_past_reading(activation, loop) ? TELLING_USE : ANY_USE);
}

/* About the least that following the loop to its end would take. */
static int64_t cost_of_following(const Activation *activation, const OpenLoop *loop, int64_t trips)
{
    int64_t steps = steps_in(activation->code, loop);
    if (loop->counter == NO_COUNTER || may_leave_early(head_of(activation, loop)))
        return steps;
    /* The first pass may have solved calls whose answers the others reuse. */
    return trips * (steps + (loop->passes > 1 ? loop->least_spent : 0));
}

static bool is_worth_following(const Activation *activation, const OpenLoop *loop)
{
    bool has_counter = loop->counter != NO_COUNTER;
    int64_t trips = has_counter ? trips_left(activation, loop) : 1;
    int64_t fuel = activation->solver->path_fuel - loop->fuel_floor;
    if (trips == 1 && has_counter)
        return true;
    if (trips <= 0 || !carries_knowledge(activation, loop, trips))
        return false;
    int64_t cost = cost_of_following(activation, loop, trips);
    if (cost > 2 * fuel)
        note_lack_of_fuel(activation, loop_op(activation->code, head_of(activation, loop)), cost);
    return cost <= 2 * fuel;
}

void set_incoming(Activation *activation, const Node *head, uint32_t parameter, Fact fact)
{
    Fact *place = &incoming_of(activation, head)[parameter];
    if (!is_buffer(fact))
        escape_buffer(activation->solver, *place);
    fact_assign(activation->context, place, fact);
}

static bool has_facts_to_lose(const Activation *activation, const OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    for (uint32_t i = 0; i < head->parameter_count; i++)
        if (i != loop->counter && incoming_of(activation, head)[i].kind != FACT_UNKNOWN)
            return true;
    return activation->solver->join_fuel > 0 && loop_uses_buffers(activation, loop, ANY_USE);
}

/* For a loop that was not followed to its end. */
static void note_if_endless(Activation *activation, const OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    if (is_sure_to_end(activation, loop))
        return;
    if (head->owner == activation->function->op)
        activation->solver->effect_count++;
    else
        mark_op(activation, head->owner, HAD_EFFECT);
}

static bool carries_constants(const Activation *activation, const OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    for (uint32_t i = 0; i < head->parameter_count; i++)
        if (i != loop->counter && fact_is_constant(incoming_of(activation, head)[i]))
            return true;
    return loop_uses_buffers(activation, loop, ANY_USE);
}

/* A constant that has yet to grow could make an op fail where no run does, which must not be
 * recorded. An observer needs to know in advance which pass is the last. */
static bool may_join(const Activation *activation, const OpenLoop *loop)
{
    if (loop->has_overshot || (activation->solver->observer && loop->widening_around == 0))
        return false;
    return !activation->summary || !carries_constants(activation, loop);
}

/* For a loop that is no longer followed, once the head has its facts for the next pass. */
static void choose_phase(Activation *activation, OpenLoop *loop)
{
    activation->summary = loop->summary;
    if (!loop->has_overshot && !has_facts_to_lose(activation, loop))
        loop->phase = CONCLUDING;
    else
        loop->phase = may_join(activation, loop) ? JOINING : WIDENING;
    if (loop->phase == WIDENING)
        activation->summary = NULL;
}

/* The head's incoming facts are those of the first iteration that is not followed. */
static void stop_following(Activation *activation, OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    activation->uncertain_depth++;
    for (uint32_t i = 0; i < head->parameter_count; i++)
        if (activation->solver->join_fuel <= 0 || head->is_irreducible ||
            loop->depth >= DEEPEST_WIDENED)
            set_incoming(activation, head, i, UNKNOWN);
    /* A counter needs no widening: its bounds say what it can be. */
    if (loop->counter != NO_COUNTER)
        set_incoming(activation, head, loop->counter, counter_range(activation, loop));
    loop->summary = activation->summary;
    choose_phase(activation, loop);
    for (uint32_t i = 0; loop->phase != CONCLUDING && i < head->parameter_count; i++)
        fact_assign(activation->context, &activation->loop_starts[head->first_parameter + i],
                    incoming_of(activation, head)[i]);
}

/* Whether the last pass has changed a buffer that is older than the loop. */
static bool has_changed_buffers(const Solver *solver, const OpenLoop *loop)
{
    return solver->oldest_change < loop->entered_at;
}

/* Sets the head's facts for the next pass, and says whether they grew. */
static bool widen_head(Activation *activation, OpenLoop *loop)
{
    Solver *solver = activation->solver;
    const Node *head = head_of(activation, loop);
    Fact *widened = SCRATCH(solver->context, Fact, head->parameter_count);
    bool is_hopeless = ++loop->widenings > MOST_WIDENINGS || solver->join_fuel <= 0;
    bool has_grown = false;
    for (uint32_t i = 0; i < head->parameter_count; i++) {
        Fact before = activation->facts[node_parameters(activation->code, head).items[i]];
        bool is_counter = i == loop->counter;
        Fact after = is_counter ? before : incoming_of(activation, head)[i];
        const Type *type = parameter_type(activation->code, head, i);
        widened[i] = merge_facts(solver, fact_widen, type, before, after);
        bool is_same = fact_equal(before, widened[i]);
        has_grown |= !is_same;
        if (is_same ? loop->widenings > MOST_PASSES && !is_counter : is_hopeless)
            widened[i] = UNKNOWN;
        if (!loop->has_overshot && !fact_is_same(before, widened[i]))
            loop->has_overshot =
                !fact_equal(widened[i], fact_join_as(solver->context, type, before, after));
    }
    has_grown |= has_changed_buffers(solver, loop) || loop->must_repeat;
    loop->must_repeat = false;
    for (uint32_t i = 0; has_grown && i < head->parameter_count; i++)
        set_incoming(activation, head, i, widened[i]);
    return has_grown;
}

/* Narrowing: an iteration starts with the loop's first facts, or with what the back edge brings
 * from a pass on the widened ones. */
static void narrow_head(Activation *activation, OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    for (uint32_t i = 0; i < head->parameter_count; i++) {
        Fact back = i == loop->counter ? UNREACHED : incoming_of(activation, head)[i];
        /* Widening has reached a fixpoint. */
        assert(may_cover(activation->context,
                         activation->facts[node_parameters(activation->code, head).items[i]],
                         back));
        set_incoming(activation, head, i,
                     merge_facts(activation->solver, fact_join_as,
                                 parameter_type(activation->code, head, i),
                                 activation->loop_starts[head->first_parameter + i], back));
    }
    narrow_sums(activation, loop);
    activation->summary = loop->summary;
    loop->phase = CONCLUDING;
}

/* Changes to buffers are counted afresh for each pass, and handed on when the loop closes. */
static void start_pass(Solver *solver, OpenLoop *loop)
{
    if (solver->oldest_change < loop->oldest_change)
        loop->oldest_change = solver->oldest_change;
    solver->oldest_change = UINT64_MAX;
    loop->fuel_at_pass = solver->path_fuel;
}

static void count_pass(const Solver *solver, OpenLoop *loop)
{
    int64_t spent = loop->fuel_at_pass - solver->path_fuel;
    loop->least_spent = loop->passes++ == 0 ? spent : smaller(loop->least_spent, spent);
}

void open_loop(Activation *activation, uint32_t head)
{
    Solver *solver = activation->solver;
    const Node *node = &activation->code->nodes[head];
    Temporaries mark = temporaries_mark(solver->context);
    uint32_t depth = activation->loop_count++;
    OpenLoop *loop = &activation->loops[depth];
    *loop = (OpenLoop){.head = head,
                       .depth = depth,
                       .depth_reached = depth + 1,
                       .widening_around = depth > 0 ? widening_depth(loop - 1) : 0,
                       .end = node->loop_end,
                       .fuel_floor = larger(solver->path_fuel / 2, 0),
                       .entered_at = solver->clock + 1,
                       .oldest_change = UINT64_MAX};
    loop->pass_cost = steps_in(activation->code, loop) + (depth > 0 ? loop[-1].pass_cost : 0);
    /* When fuel ends, each open loop still needs one more pass. So end it while that is cheap. */
    if (loop->pass_cost > MOST_OVERDRAFT * solver->join_fuel && depth > 0)
        solver->join_fuel = smaller(solver->join_fuel, 0);
    start_pass(solver, loop);
    find_counter(activation, loop);
    /* Knowing in advance that a loop will not be followed saves a pass at each level of a nest. */
    if (solver->join_fuel <= 0 || node->is_irreducible ||
        (loop->counter != NO_COUNTER && !is_worth_following(activation, loop)))
        stop_following(activation, loop);
    else if (loop->counter == NO_COUNTER)
        loop->is_predicted = predict_counter(activation, loop);
    temporaries_drop(solver->context, mark);
}

static void close_loop(Activation *activation, OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    set_pending(activation, loop->head, false);
    for (uint32_t i = 0; i < head->parameter_count; i++)
        fact_assign(activation->context, &incoming_of(activation, head)[i], UNREACHED);
    activation->solver->oldest_change = loop->oldest_change;
    activation->uncertain_depth -= loop->phase != FOLLOWING;
    if (--activation->loop_count == 0)
        return;
    loop[-1].depth_reached = (uint32_t)smaller(loop[-1].depth_reached, loop->depth_reached);
    loop[-1].has_followed_inside |= loop->has_followed_inside || loop->followed_count > 0;
}

/* Values that the loop defines are used after it as the last pass left them, so that pass must also
 * cover the iteration from which an edge has left already. Returns whether the facts grew. */
static bool cover_last_iteration(Activation *activation, const Node *head)
{
    bool has_grown = false;
    for (uint32_t i = 0; i < head->parameter_count; i++) {
        Fact last = activation->facts[node_parameters(activation->code, head).items[i]];
        Fact both =
            merge_facts(activation->solver, fact_join_as, parameter_type(activation->code, head, i),
                        last, incoming_of(activation, head)[i]);
        has_grown |= !fact_equal(both, last);
        set_incoming(activation, head, i, both);
    }
    return has_grown;
}

/* Called after a followed pass that may have left the loop. Returns false if that pass has already
 * covered every iteration. */
static bool start_widening(Activation *activation, OpenLoop *loop)
{
    const Node *head = head_of(activation, loop);
    bool has_grown = cover_last_iteration(activation, head);
    if (loop->is_predicted && !has_grown && !has_changed_buffers(activation->solver, loop)) {
        note_if_endless(activation, loop);
        return false;
    }
    stop_following(activation, loop);
    if (loop->phase != CONCLUDING && widen_sums(activation, loop)) {
        loop->has_overshot = true;
        choose_phase(activation, loop);
    }
    return true;
}

/* Whether the head of a loop has that very fact for one of its parameters. */
static bool carries_fact(const Activation *activation, const OpenLoop *loop, Fact fact)
{
    Slots parameters = node_parameters(activation->code, head_of(activation, loop));
    for (size_t i = 0; i < parameters.count; i++)
        if (i != loop->counter && fact_is_same(activation->facts[parameters.items[i]], fact))
            return true;
    return false;
}

/* Whether what has just grown was handed in by the first pass of the loop around it. That one most
 * likely grows too, and its next pass would only repeat the work of another pass here. */
static bool grows_with_outer_loop(const Activation *activation, const OpenLoop *loop)
{
    const OpenLoop *outer = loop->depth > 0 ? loop - 1 : NULL;
    if (!outer || outer->phase != JOINING || outer->widenings > 0 || loop->phase != JOINING)
        return false;
    const Node *head = head_of(activation, loop);
    for (uint32_t i = 0; i < head->parameter_count; i++) {
        Fact before = activation->facts[node_parameters(activation->code, head).items[i]];
        if (i != loop->counter && !fact_equal(before, incoming_of(activation, head)[i]) &&
            carries_fact(activation, outer, before))
            return true;
    }
    return false;
}

/* After a pass that joined or widened. Returns false if no further pass is needed here. */
static bool continue_widening(Activation *activation, OpenLoop *loop)
{
    bool has_grown = widen_head(activation, loop);
    if (has_grown && grows_with_outer_loop(activation, loop)) {
        loop[-1].must_repeat = true;
        return false;
    }
    if (has_grown)
        choose_phase(activation, loop);
    else if (loop->phase == WIDENING)
        narrow_head(activation, loop);
    else
        note_if_endless(activation, loop);
    return has_grown || loop->phase == CONCLUDING;
}

/* Returns false if no further pass is needed. */
static bool prepare_next_pass(Activation *activation, OpenLoop *loop)
{
    Solver *solver = activation->solver;
    int64_t cost = steps_in(activation->code, loop);
    bool was_followed = loop->phase == FOLLOWING && !was_left(loop);
    loop->followed_count += was_followed;
    if (was_followed && is_worth_following(activation, loop)) {
        solver->path_fuel -= cost;
        loop->is_predicted = false;
        return true;
    }
    solver->join_fuel -= cost;
    if (loop->phase != FOLLOWING)
        return continue_widening(activation, loop);
    if (was_left(loop))
        return start_widening(activation, loop);
    stop_following(activation, loop);
    return true;
}

bool repeat_loop(Activation *activation)
{
    OpenLoop *loop = &activation->loops[activation->loop_count - 1];
    bool is_over = loop->phase == CONCLUDING ||
                   (loop->phase == FOLLOWING && !activation->is_pending[loop->head]);
    Temporaries mark = temporaries_mark(activation->context);
    count_pass(activation->solver, loop);
    if (loop->phase == CONCLUDING)
        note_if_endless(activation, loop);
    if (!is_over) {
        leave_assumptions(activation, loop->head);
        set_pending(activation, loop->head, true);
        is_over = !prepare_next_pass(activation, loop);
        /* The head also dominates the blocks that its loop is left for. */
        if (is_over)
            assume_guard(activation, head_of(activation, loop));
    }
    temporaries_drop(activation->context, mark);
    start_pass(activation->solver, loop);
    loop->has_followed_inside &= is_over;
    if (is_over)
        close_loop(activation, loop);
    return !is_over;
}
