/* The walk over a function's blocks, and along the edges between them. */
#include "attrs/lattice/range.h"
#include "interp/solver/activation.h"
#include "ops/eval/extents.h"

void set_pending(Activation *activation, uint32_t node, bool is_pending)
{
    activation->pending_count += (uint32_t)is_pending - activation->is_pending[node];
    activation->is_pending[node] = is_pending;
}

INLINE void join_into(Activation *activation, const Type *type, Fact *place, Fact fact)
{
    if (place->kind != FACT_UNREACHED)
        fact = merge_facts(activation->solver, fact_join_as, type, *place, fact);
    fact_assign(activation->context, place, fact);
}

/* A parameter for which the edge has no argument is unknown. `first` stands in for argument 0. */
static void take_edge(Activation *activation, const Edge *edge, const Fact *first)
{
    const Node *target = &activation->code->nodes[edge->target];
    Slots arguments = edge_arguments(activation->code, edge);
    if (!leave_loops(activation, edge->target))
        return;
    for (uint32_t i = 0; i < target->parameter_count; i++) {
        Fact fact = i < arguments.count ? fact_in(activation, arguments.items[i]) : UNKNOWN;
        join_into(activation, parameter_type(activation->code, target, i),
                  &incoming_of(activation, target)[i], i == 0 && first ? *first : fact);
    }
    set_pending(activation, edge->target, true);
}

static void take_branch(Activation *activation, const Node *node)
{
    Fact condition = fact_in(activation, node->condition);
    for (size_t k = 0; k < 2; k++) {
        uint32_t assumption_count = activation->assumptions.count;
        if (fact_is_word(condition, k) || !leave_loops(activation, node->edges[k].target))
            continue;
        if (may_sharpen(activation->code, node->condition,
                        edge_arguments(activation->code, &node->edges[k])))
            assume_from_here(activation, node->condition, k == 0);
        take_edge(activation, &node->edges[k], NULL);
        keep_assumptions(activation, assumption_count);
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
    for (uint32_t i = 0; i < activation->function->result_count; i++) {
        Slot slot = i < values.count ? values.items[i] : 0;
        join_into(activation, activation->code->types[slot], &activation->results[i],
                  fact_in(activation, slot));
    }
    activation->uncertain_depth++;
}

/* Shape analysis needs the range of a generator's first index, which its body uses to index other
 * shapes. */
static void take_region(Activation *activation, const Node *node)
{
    const Step *steps = activation->code->steps;
    const Op *op = node->end_step > node->first_step ? steps[node->end_step - 1].op : NULL;
    Fact index = UNKNOWN;
    if (activation->solver->observer && op && op_has(op, GENERATES) && op_type(op)->rank > 0) {
        Eval eval = {activation->context, &activation->solver->machine.host, op};
        Fact extent =
            fact_extent(eval.context, op_type(op), fact_in(activation, op->results[0].slot), 0);
        Fact last = extent_compute(&eval, MEANS_subtract, extent, fact_word(1));
        index = extent_compute(&eval, MEANS_min_unsigned, any_extent(eval.context), last);
    }
    take_edge(activation, &node->edges[0], &index);
    take_edge(activation, &node->edges[1], NULL);
}

static void take_exit(Activation *activation, const Node *node)
{
    switch (node->exit) {
    case EXIT_BRANCH:
        take_branch(activation, node);
        break;
    case EXIT_NEXT:
        take_next(activation, node);
        break;
    case EXIT_RETURN:
        take_return(activation, &node->edges[0]);
        break;
    case EXIT_PAST_REGION:
        take_region(activation, node);
        break;
    case EXIT_YIELD:
        for (uint32_t i = 0; i < node->edges[0].argument_count; i++)
            escape_buffer(
                activation->solver,
                fact_in(activation, edge_arguments(activation->code, &node->edges[0]).items[i]));
        break;
    default:
        for (size_t k = 0; k < exit_edge_count(node->exit); k++)
            take_edge(activation, &node->edges[k], NULL);
    }
}

static void solve_node(Activation *activation, uint32_t index)
{
    Solver *solver = activation->solver;
    const Node *node = &activation->code->nodes[index];
    Temporaries mark = temporaries_mark(activation->context);
    Fact *incoming = incoming_of(activation, node);
    stop_if_cancelled(activation->context);
    set_pending(activation, index, false);
    activation->node_entered_at = ++solver->clock;
    for (uint32_t i = 0; i < node->parameter_count; i++) {
        if (node->is_irreducible)
            join_into(activation, NULL, &incoming[i], UNKNOWN);
        define_slot(activation, node_parameters(activation->code, node).items[i], incoming[i]);
        fact_assign(activation->context, &incoming[i], UNREACHED);
    }
    assume_guard(activation, node);
    solve_steps(activation, node);
    take_exit(activation, node);
    temporaries_drop(activation->context, mark);
}

static void walk(Activation *activation, uint32_t index, uint32_t end)
{
    const Code *code = activation->code;
    set_pending(activation, index, true);
    while (index < end || activation->loop_count > 0) {
        OpenLoop *loop =
            activation->loop_count ? &activation->loops[activation->loop_count - 1] : NULL;
        if (loop && index == loop->end) {
            index = repeat_loop(activation) ? loop->head : index;
            continue;
        }
        const Node *node = &code->nodes[index];
        /* Nothing says which blocks of an irreducible region run, so all of them may. */
        if (node->is_irreducible) {
            set_pending(activation, index, true);
            activation->uncertain_depth++;
        }
        if (activation->is_pending[index]) {
            leave_assumptions(activation, index);
            if (node->loop_end && (!loop || loop->head != index))
                open_loop(activation, index);
            solve_node(activation, index);
        }
        index++;
    }
    keep_assumptions(activation, 0);
}

static void store_facts(Context *context, Fact **place, const Fact *facts, size_t count)
{
    if (!*place)
        *place = NEW_ARRAY(context->working, Fact, count);
    for (size_t i = 0; i < count; i++)
        fact_assign(context, &(*place)[i], fact_or_unknown(facts[i]));
}

static Activation new_activation(Solver *solver, Function *function, const Fact *arguments)
{
    Context *context = solver->context;
    const Code *code = function_code(solver->module, function);
    const Activation *caller = solver->active;
    Fact *facts = SCRATCH(context, Fact,
                          code->slot_count + 2 * code->parameter_count + function->result_count);
    return (Activation){
        .solver = solver,
        .context = context,
        .function = function,
        .code = code,
        .arguments = arguments,
        .assumption_arena.context = context,
        .facts = facts,
        .incoming = facts + code->slot_count,
        .loop_starts = facts + code->slot_count + code->parameter_count,
        .results = facts + code->slot_count + 2 * code->parameter_count,
        .is_pending = SCRATCH(context, bool, code->node_count),
        .loops = SCRATCH_ROOM(context, OpenLoop, code->node_count),
        .entered_at = solver->clock + 1,
        .certain_since = caller && is_certain(caller) ? caller->certain_since : solver->clock + 1,
    };
}

/* No block is left to visit. An irreducible region is exempt: its blocks are visited once whether
 * or not they are reached, and may leave an earlier block pending. */
UNUSED static bool is_at_fixpoint(const Activation *activation)
{
    for (uint32_t i = 0; i < activation->code->node_count; i++)
        if (activation->code->nodes[i].is_irreducible)
            return true;
    return activation->pending_count == 0;
}

void solve_function(Solver *solver, Function *function, const Fact *arguments, Answer *answer,
                    Recording recording)
{
    Context *context = solver->context;
    Temporaries mark = temporaries_mark(context);
    Activation activation = new_activation(solver, function, arguments);
    if (recording != UNRECORDED) {
        function_start_summary(solver->module, function);
        activation.summary = &function->summary;
        activation.recording = recording;
        function->was_recorded = true;
    }
    Activation *caller = solver->active;
    const Activation *outer = function->active;
    uint64_t effect_count = solver->effect_count;
    uint64_t shortage_count = solver->shortage_count;
    function->active = solver->active = &activation;
    solver->depth++;

    for (uint32_t i = 0; i < function->argument_count; i++)
        activation.incoming[i] = fact_retain(arguments[i]);
    walk(&activation, 0, activation.code->node_count);
    assert(is_at_fixpoint(&activation));
    solver->depth--;
    solver->active = caller;
    function->active = outer;
    store_facts(context, &answer->arguments, arguments, function->argument_count);
    store_facts(context, &answer->results, activation.results, function->result_count);
    answer->has_effect = solver->effect_count != effect_count;
    answer->lacked_fuel = solver->shortage_count != shortage_count;
    answer->is_valid = true;
    answer->is_recorded = recording != UNRECORDED;
    arena_free(&activation.assumption_arena);
    for (Fact *fact = activation.facts; fact < activation.results + function->result_count; fact++)
        fact_release(context, *fact);
    temporaries_drop(context, mark);
}

Fact solve_body(const Eval *eval, const Fact *arguments)
{
    Solver *solver = (Solver *)eval->host;
    Activation *outer = solver->active;
    const Code *code = outer->code;
    const Edge *edges = outer->node->edges;
    const Node *entry = &code->nodes[edges[0].target];
    if (outer->node->exit != EXIT_PAST_REGION || solver->path_fuel <= 0)
        return UNKNOWN;
    solver->path_fuel -= code->nodes[edges[1].target].first_step - entry->first_step;
    Activation inner = *outer;
    inner.summary = NULL;
    inner.is_pending = SCRATCH(solver->context, bool, edges[1].target);
    inner.loops += outer->loop_count;
    inner.assumption_arena = (Arena){solver->context};
    inner.pending_count = inner.loop_count = inner.assumptions.count = inner.assumptions.capacity =
        0;
    inner.uncertain_depth = 1;
    for (uint32_t i = 0; i < entry->parameter_count; i++)
        fact_assign(solver->context, &incoming_of(&inner, entry)[i], arguments[i]);
    solver->active = &inner;
    walk(&inner, edges[0].target, edges[1].target);
    solver->active = outer;
    arena_free(&inner.assumption_arena);
    Fact yielded = fact_in(outer, block_yields(op_body(eval->op, 0)).items[0]->slot);
    /* The next call overwrites its slot. */
    return fact_temporary(solver->context, fact_retain(yielded));
}
