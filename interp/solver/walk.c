/* The walk over a function's blocks: edges, and the choice between following and joining loops. */
#include "interp/solver/activation.h"

/* A counted loop this short is worth following for the sake of any scalar that it carries. */
enum { SHORT_LOOP = 16 };

static Fact *incoming_of(const Activation *activation, const Node *node)
{
    return activation->incoming + node->first_parameter;
}

static void set_pending(Activation *activation, uint32_t node, bool is_pending)
{
    activation->pending_count += (uint32_t)is_pending - activation->is_pending[node];
    activation->is_pending[node] = is_pending;
}

static void join_into(Activation *activation, Fact *place, Fact fact)
{
    fact_assign(activation->context, place, join_losing(activation->solver, *place, fact));
}

/* A parameter for which the edge has no argument is unknown. `first` stands in for argument 0. */
static void take_edge(Activation *activation, const Edge *edge, const Fact *first)
{
    const Node *target = &activation->code->nodes[edge->target];
    Slots arguments = edge_arguments(activation->code, edge);
    for (uint32_t i = 0; i < target->parameter_count; i++) {
        Fact fact = i < arguments.count ? fact_in(activation, arguments.items[i]) : UNKNOWN;
        join_into(activation, &incoming_of(activation, target)[i], i == 0 && first ? *first : fact);
    }
    set_pending(activation, edge->target, true);
    for (uint32_t i = activation->loop_count; i-- > 0;) {
        OpenLoop *loop = &activation->loops[i];
        if (edge->target >= loop->head && edge->target < loop->end)
            break;
        loop->was_left = true;
    }
}

static void take_next(Activation *activation, const Node *node)
{
    Counter counter = activation->code->nodes[node->edges[0].target].counter;
    Fact index = fact_in(activation, counter.index);
    Fact upper = fact_in(activation, counter.upper);
    Fact step = fact_in(activation, counter.step);
    Fact next = UNKNOWN;
    if (fact_is_number(index) && fact_is_number(upper) && fact_is_number(step))
        next = counter_next(activation->context, activation->code->types[counter.index], index,
                            upper, step);
    if (next.kind != FACT_UNREACHED)
        take_edge(activation, &node->edges[0], &next);
    if (!fact_is_number(next))
        take_edge(activation, &node->edges[1], NULL);
}

static void take_return(Activation *activation, const Edge *edge)
{
    Slots values = edge_arguments(activation->code, edge);
    for (uint32_t i = 0; i < activation->function->result_count; i++)
        join_into(activation, &activation->results[i],
                  i < values.count ? fact_in(activation, values.items[i]) : UNKNOWN);
    activation->doubts++;
}

static void take_exit(Activation *activation, const Node *node)
{
    Fact condition = fact_in(activation, node->condition);
    switch (node->exit) {
    case EXIT_NEXT:
        take_next(activation, node);
        break;
    case EXIT_RETURN:
        take_return(activation, &node->edges[0]);
        break;
    case EXIT_YIELD:
        for (uint32_t i = 0; i < node->edges[0].argument_count; i++)
            lose_buffer(
                activation->solver,
                fact_in(activation, edge_arguments(activation->code, &node->edges[0]).items[i]));
        break;
    default:
        for (size_t k = 0; k < exit_edge_count(node->exit); k++)
            if (!fact_is_word(condition, k))
                take_edge(activation, &node->edges[k], NULL);
    }
}

static void solve_node(Activation *activation, uint32_t index)
{
    Solver *solver = activation->solver;
    const Node *node = activation->node = &activation->code->nodes[index];
    Temporaries mark = temporaries_mark(activation->context);
    Fact *incoming = incoming_of(activation, node);
    set_pending(activation, index, false);
    activation->node_entered_at = ++solver->clock;
    for (uint32_t i = 0; i < node->parameter_count; i++) {
        if (node->is_tangled)
            join_into(activation, &incoming[i], UNKNOWN);
        define_slot(activation, node_parameters(activation->code, node).items[i], incoming[i]);
        fact_assign(activation->context, &incoming[i], UNREACHED);
    }
    for (uint32_t i = node->first_step; i < node->end_step; i++)
        solve_step(activation, &activation->code->steps[i]);
    take_exit(activation, node);
    temporaries_drop(activation->context, mark);
}

/* A loop that counts its own iterations is sure to end. Any other may not, once it is joined. */
static void start_joining(Activation *activation, OpenLoop *loop)
{
    const Node *head = &activation->code->nodes[loop->head];
    loop->is_joining = true;
    activation->doubts++;
    if (head->counter.index)
        return;
    if (head->owner == activation->function->op)
        activation->solver->effect_count++;
    else
        mark_op(activation, head->owner, HAD_EFFECT);
}

static int64_t steps_in(const Code *code, const OpenLoop *loop)
{
    return (int64_t)code->nodes[loop->end - 1].end_step - code->nodes[loop->head].first_step +
           loop->end - loop->head;
}

/* How many more times a counted loop runs; -1 if that is not known. */
static int64_t trips_left(const Activation *activation, const Node *head)
{
    const Type *type = activation->code->types[head->counter.index];
    Fact index = incoming_of(activation, head)[0];
    Fact upper = fact_in(activation, head->counter.upper);
    Fact step = fact_in(activation, head->counter.step);
    if (!fact_is_number(index) || !fact_is_number(upper) || !fact_is_number(step))
        return -1;
    if (!type->is_word)
        return SHORT_LOOP;
    uint64_t span = (upper.word - index.word) & word_mask(type->width);
    uint64_t trips = step.word ? (span - 1) / step.word + 1 : UINT64_MAX;
    return trips > INT32_MAX ? -1 : (int64_t)trips;
}

/* Following teaches nothing unless something known changes from one iteration to the next. */
static bool carries_knowledge(const Activation *activation, const Node *head, int64_t trips)
{
    Slots parameters = node_parameters(activation->code, head);
    bool is_counted = head->counter.index;
    for (uint32_t i = is_counted; i < parameters.count; i++) {
        Fact next = incoming_of(activation, head)[i];
        bool is_word = activation->code->types[parameters.items[i]]->is_word;
        if (is_counted && (fact_is_constant(next) || (is_word && trips <= SHORT_LOOP)))
            return true;
        if (next.kind != FACT_UNKNOWN && !fact_equal(next, activation->facts[parameters.items[i]]))
            return true;
    }
    return activation->solver->tracked_buffers > 0;
}

static bool is_worth_following(const Activation *activation, const OpenLoop *loop)
{
    const Node *head = &activation->code->nodes[loop->head];
    int64_t trips = head->counter.index ? trips_left(activation, head) : 1;
    int64_t fuel = activation->solver->path_fuel - loop->fuel_floor;
    if (trips == 1 && head->counter.index)
        return true;
    return trips > 0 && trips * steps_in(activation->code, loop) <= 2 * fuel &&
           carries_knowledge(activation, head, trips);
}

static void make_unknown(Activation *activation, const Node *head, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        join_into(activation, &incoming_of(activation, head)[i], UNKNOWN);
}

static void start_pass(Activation *activation, OpenLoop *loop)
{
    Solver *solver = activation->solver;
    if (solver->oldest_change < loop->oldest_change)
        loop->oldest_change = solver->oldest_change;
    solver->oldest_change = UINT64_MAX;
}

static void open_loop(Activation *activation, uint32_t index)
{
    Solver *solver = activation->solver;
    const Node *head = &activation->code->nodes[index];
    OpenLoop *loop = &activation->loops[activation->loop_count++];
    *loop = (OpenLoop){.head = index,
                       .end = head->loop_end,
                       .fuel_floor = larger(solver->path_fuel / 2, 0),
                       .entered_at = solver->clock + 1,
                       .oldest_change = UINT64_MAX};
    start_pass(activation, loop);
    bool is_exhausted = solver->join_fuel <= 0;
    /* Knowing in advance that a loop will be joined saves a pass at each level of a nest. */
    if (is_exhausted || head->is_tangled ||
        (head->counter.index && !is_worth_following(activation, loop))) {
        start_joining(activation, loop);
        make_unknown(activation, head,
                     is_exhausted ? head->parameter_count : head->counter.index != 0);
    }
}

/* Joins the head's facts into those that came back, and says whether the head learned anything. */
static bool widen_head(Activation *activation, OpenLoop *loop)
{
    const Node *head = &activation->code->nodes[loop->head];
    Temporaries mark = temporaries_mark(activation->context);
    if (activation->solver->join_fuel <= 0)
        make_unknown(activation, head, head->parameter_count);
    bool has_grown = false;
    for (uint32_t i = 0; i < head->parameter_count; i++) {
        Fact before = activation->facts[node_parameters(activation->code, head).items[i]];
        Fact *after = &incoming_of(activation, head)[i];
        fact_assign(activation->context, after, join_losing(activation->solver, before, *after));
        has_grown |= !fact_equal(before, *after);
    }
    temporaries_drop(activation->context, mark);
    return has_grown;
}

static bool goes_round_again(Activation *activation, OpenLoop *loop)
{
    Solver *solver = activation->solver;
    if (!activation->is_pending[loop->head])
        return false;
    int64_t cost = steps_in(activation->code, loop);
    if (!loop->is_joining && !loop->was_left && is_worth_following(activation, loop)) {
        solver->path_fuel -= cost;
        return true;
    }
    if (!loop->is_joining)
        start_joining(activation, loop);
    bool has_grown = widen_head(activation, loop);
    if (!has_grown && solver->oldest_change >= loop->entered_at)
        return false;
    solver->join_fuel -= cost;
    return true;
}

static void close_loop(Activation *activation, OpenLoop *loop)
{
    const Node *head = &activation->code->nodes[loop->head];
    set_pending(activation, loop->head, false);
    for (uint32_t i = 0; i < head->parameter_count; i++)
        fact_assign(activation->context, &incoming_of(activation, head)[i], UNREACHED);
    start_pass(activation, loop);
    activation->solver->oldest_change = loop->oldest_change;
    activation->doubts -= loop->is_joining;
    activation->loop_count--;
}

static void walk(Activation *activation)
{
    const Code *code = activation->code;
    uint32_t index = 0;
    while (index < code->node_count || activation->loop_count > 0) {
        OpenLoop *loop =
            activation->loop_count ? &activation->loops[activation->loop_count - 1] : NULL;
        if (loop && index == loop->end) {
            if (goes_round_again(activation, loop)) {
                start_pass(activation, loop);
                index = loop->head;
            } else {
                close_loop(activation, loop);
            }
            continue;
        }
        const Node *node = &code->nodes[index];
        /* Nothing says which blocks of an irreducible region run, so all of them may. */
        if (node->is_tangled) {
            set_pending(activation, index, true);
            activation->doubts++;
        }
        if (activation->is_pending[index] && node->loop_end && (!loop || loop->head != index))
            open_loop(activation, index);
        if (activation->is_pending[index])
            solve_node(activation, index);
        index++;
    }
}

static void store_facts(Context *context, Fact **place, const Fact *facts, size_t count)
{
    if (!*place)
        *place = NEW_ARRAY(&context->arena, Fact, count);
    for (size_t i = 0; i < count; i++)
        fact_assign(context, &(*place)[i], facts[i].kind == FACT_UNREACHED ? UNKNOWN : facts[i]);
}

static Activation new_activation(Solver *solver, Function *function, const Fact *arguments)
{
    Context *context = solver->context;
    const Code *code = function_code(solver->module, function);
    const Activation *caller = solver->active;
    Fact *facts =
        SCRATCH(context, Fact, code->slot_count + code->parameter_count + function->result_count);
    return (Activation){
        .solver = solver,
        .context = context,
        .function = function,
        .code = code,
        .arguments = arguments,
        .facts = facts,
        .incoming = facts + code->slot_count,
        .results = facts + code->slot_count + code->parameter_count,
        .is_pending = SCRATCH(context, bool, code->node_count),
        .loops = arena_allocate(&context->scratch, code->node_count * sizeof(OpenLoop)),
        .entered_at = solver->clock + 1,
        .certain_since = caller && is_certain(caller) ? caller->certain_since : solver->clock + 1,
    };
}

void solve_function(Solver *solver, Function *function, const Fact *arguments, Answer *answer,
                    bool is_recorded)
{
    Context *context = solver->context;
    Temporaries mark = temporaries_mark(context);
    Activation activation = new_activation(solver, function, arguments);
    if (is_recorded) {
        function_start_summary(solver->module, function);
        activation.summary = &function->summary;
    }
    Activation *caller = solver->active;
    const Activation *outer = function->active;
    uint64_t effect_count = solver->effect_count;
    function->active = solver->active = &activation;
    function->was_entered = true;
    solver->depth++;

    for (uint32_t i = 0; i < function->argument_count; i++)
        activation.incoming[i] = fact_retain(arguments[i]);
    set_pending(&activation, 0, true);
    walk(&activation);

    solver->depth--;
    solver->active = caller;
    function->active = outer;
    store_facts(context, &answer->arguments, arguments, function->argument_count);
    store_facts(context, &answer->results, activation.results, function->result_count);
    answer->has_effect = solver->effect_count != effect_count;
    answer->is_valid = true;
    for (Fact *fact = activation.facts; fact < activation.results + function->result_count; fact++)
        fact_release(context, *fact);
    temporaries_drop(context, mark);
}
