/* Runs a function's blocks on terms. The paths that meet at a block are merged there, and a loop is
 * unrolled for as long as it goes round. */
#include "interp/equivalence/encode.h"
#include "interp/executor/routine.h"

enum { DEEPEST_CALL = 8, MOST_STEPS = 5000 };

typedef struct Walk {
    Encoder *encoder;
    const Code *code;
    /* By block: the paths that wait to enter it, and whether they have come along a back edge. */
    PathState *waiting;
    bool *is_repeat;
    PathState returned;
} Walk;

_Noreturn void give_up_proof(const Encoder *encoder, const char *why)
{
    fail(encoder->smt->context, STATUS_LIMIT, NOWHERE, "%s", why);
}

void spend_work(Encoder *encoder, int64_t work)
{
    encoder->work_left -= work;
    if (encoder->work_left < 0)
        give_up_proof(encoder, "it is too long to prove");
}

void note_undefined(Encoder *encoder, const PathState *state, Z3_ast condition)
{
    Smt *smt = encoder->smt;
    encoder->undefined = smt_or(smt, encoder->undefined, smt_and(smt, state->guard, condition));
}

void require_unmixed(const Encoder *encoder, Terms terms)
{
    if (terms.is_mixed)
        give_up_proof(encoder, "it chooses between buffers or shapes");
}

Terms terms_new(Encoder *encoder, Integers extents)
{
    if (count_dynamic(extents) > 0)
        give_up_proof(encoder, "it has a value of unknown shape");
    int64_t count = extents_product(extents);
    spend_work(encoder, count);
    return (Terms){SCRATCH(encoder_context(encoder), Term, count + 1), (size_t)count, extents};
}

Terms terms_of_fact(Encoder *encoder, const Type *type, Fact fact)
{
    if (!fact_is_constant(fact) || (type->kind == TYPE_MEMREF && fact.kind != FACT_ARRAY))
        give_up_proof(encoder, "it has a constant that cannot be read");
    bool is_array = fact.kind == FACT_ARRAY;
    Terms terms = terms_new(encoder, is_array ? array_extents(fact.array) : type_extents(type));
    for (size_t n = 0; n < terms.count; n++)
        terms.items[n] = term_of_fact(
            encoder->smt, type_scalar(type),
            is_array ? array_nth(encoder->smt->context, fact.array, (int64_t)n) : fact);
    return terms;
}

static const Code *running_code(Module *module, const Op *function)
{
    return function_routine(module, function_of(module->context, function))->code;
}

/* What can be encoded. */

static bool is_encodable(const Type *type)
{
    if (!type_is_shaped(type))
        return has_terms(type);
    return has_terms(type->element) && type_is_ranked(type) && !type->scalable && !type->encoding &&
           (!type_is_static(type) || type_element_count(type) <= MOST_ENCODED_ELEMENTS);
}

static bool can_encode_within(Module *module, const Op *function, unsigned depth, int64_t *steps)
{
    if (depth > DEEPEST_CALL || !function || !has_body(function))
        return false;
    const Code *code = running_code(module, function);
    *steps += code->step_count;
    bool can = *steps <= MOST_STEPS &&
               code->nodes[0].parameter_count == function_type_of(function)->inputs.count;
    for (Slot slot = 1; can && slot < code->slot_count; slot++)
        can = is_encodable(code->types[slot]);
    for (uint32_t i = 0; can && i < code->node_count; i++)
        can = code->nodes[i].exit != EXIT_EITHER && !code->nodes[i].is_irreducible;
    for (const Step *step = code->steps; can && step < code->steps + code->step_count; step++)
        can =
            can_encode_step(code, step) &&
            (step->kind != STEP_CALL || can_encode_within(module, step->callee, depth + 1, steps));
    return can;
}

bool can_encode(Module *module, const Op *function)
{
    return can_encode_within(module, function, 0, &(int64_t){0});
}

/* Paths. */

static bool have_one_shape(Terms a, Terms b)
{
    if (a.is_mixed || b.is_mixed || !integers_equal(a.extents, b.extents))
        return false;
    return !a.view || (a.allocation == b.allocation && a.view->origin == b.view->origin &&
                       a.view->offset == b.view->offset &&
                       integers_equal((Integers){a.view->strides, a.view->rank},
                                      (Integers){b.view->strides, b.view->rank}));
}

static bool is_written(Terms terms)
{
    return terms.items || terms.view || terms.is_mixed;
}

/* A slot that only some of the paths have written is not read again. */
static Terms merged_value(Encoder *encoder, Terms own, Terms other, Z3_ast is_other)
{
    if (!is_written(own) || !is_written(other))
        return own;
    if (!have_one_shape(own, other))
        return (Terms){.is_mixed = true};
    if (own.items == other.items)
        return own;
    Terms merged = terms_new(encoder, own.extents);
    for (size_t n = 0; n < own.count; n++)
        merged.items[n] = term_choose(encoder->smt, is_other, other.items[n], own.items[n]);
    return merged;
}

static void merge(Encoder *encoder, PathState *into, PathState from, size_t slot_count)
{
    if (!into->slots) {
        *into = from;
        return;
    }
    for (size_t slot = 0; slot < slot_count; slot++)
        into->slots[slot] = merged_value(encoder, into->slots[slot], from.slots[slot], from.guard);
    merge_memory(encoder, into, &from);
    into->guard = smt_or(encoder->smt, into->guard, from.guard);
}

static Terms *edge_values(const Walk *walk, const Edge *edge, const PathState *state)
{
    Slots arguments = edge_arguments(walk->code, edge);
    Terms *values = SCRATCH(walk->encoder->smt->context, Terms, arguments.count + 1);
    for (size_t i = 0; i < arguments.count; i++)
        values[i] = state->slots[arguments.items[i]];
    return values;
}

static void enter(Walk *walk, uint32_t target, PathState state, const Terms *arguments)
{
    Slots parameters = node_parameters(walk->code, &walk->code->nodes[target]);
    for (size_t i = 0; i < parameters.count; i++)
        state.slots[parameters.items[i]] = arguments[i];
    merge(walk->encoder, &walk->waiting[target], state, walk->code->slot_count);
}

static void follow(Walk *walk, uint32_t from, const Edge *edge, PathState state)
{
    if (state.guard == walk->encoder->smt->no)
        return;
    walk->is_repeat[edge->target] |= edge->target <= from;
    enter(walk, edge->target, state, edge_values(walk, edge, &state));
}

static void branch(Walk *walk, uint32_t from, PathState state)
{
    Encoder *encoder = walk->encoder;
    Smt *smt = encoder->smt;
    const Node *node = &walk->code->nodes[from];
    Term condition = state.slots[node->condition].items[0];
    Z3_ast holds = term_is_set(smt, condition);
    note_undefined(encoder, &state, condition.is_poison);
    PathState taken = state;
    PathState other = state;
    taken.guard = smt_and(smt, state.guard, holds);
    other.guard = smt_and(smt, state.guard, smt_not(smt, holds));
    if (taken.guard != smt->no && other.guard != smt->no) {
        spend_work(encoder, walk->code->slot_count / 8);
        other.slots = COPY_ARRAY(&smt->context->scratch, state.slots, walk->code->slot_count);
        fork_memory(encoder, &other);
    }
    follow(walk, from, &node->edges[0], taken);
    follow(walk, from, &node->edges[1], other);
}

static void count_on(Walk *walk, uint32_t from, PathState state)
{
    const Node *node = &walk->code->nodes[from];
    Counter counter = walk->code->nodes[node->edges[0].target].counter;
    const Type *type = walk->code->types[counter.index];
    Fact index = state.slots[counter.index].items->fact;
    Fact upper = state.slots[counter.upper].items->fact;
    Fact step = state.slots[counter.step].items->fact;
    if (!fact_is_number(index) || !fact_is_number(upper) || !fact_is_number(step))
        give_up_proof(walk->encoder, "it has a loop of unknown length");
    Fact next = counter_next(walk->encoder->smt->context, type, index, upper, step);
    if (!fact_is_number(next)) {
        follow(walk, from, &node->edges[1], state);
        return;
    }
    Terms *arguments = edge_values(walk, &node->edges[0], &state);
    arguments[0] = terms_of_fact(walk->encoder, type, next);
    walk->is_repeat[node->edges[0].target] = true;
    enter(walk, node->edges[0].target, state, arguments);
}

static void leave(Walk *walk, const Edge *edge, PathState state)
{
    state.slots = edge_values(walk, edge, &state);
    merge(walk->encoder, &walk->returned, state, edge->argument_count);
}

static void run_block(Walk *walk, uint32_t number)
{
    Encoder *encoder = walk->encoder;
    const Node *node = &walk->code->nodes[number];
    PathState state = walk->waiting[number];
    walk->waiting[number] = (PathState){0};
    walk->is_repeat[number] = false;
    spend_work(encoder, 1);
    for (uint32_t i = node->first_step; i < node->end_step && state.guard != encoder->smt->no; i++)
        encode_step(&(StepSite){encoder, walk->code, &walk->code->steps[i], &state});
    if (state.guard == encoder->smt->no)
        return;
    if (node->exit == EXIT_JUMP)
        follow(walk, number, &node->edges[0], state);
    else if (node->exit == EXIT_BRANCH)
        branch(walk, number, state);
    else if (node->exit == EXIT_NEXT)
        count_on(walk, number, state);
    else if (node->exit == EXIT_PAST_REGION)
        follow(walk, number, &node->edges[1], state);
    else if (node->exit == EXIT_RETURN || node->exit == EXIT_YIELD)
        leave(walk, &node->edges[0], state);
    else
        note_undefined(encoder, &state, encoder->smt->yes);
}

/* The first block that waits, except that a loop goes round only once all paths through its body
 * have ended. The count of blocks if none waits. */
static uint32_t next_block(const Walk *walk)
{
    uint32_t next = walk->code->node_count;
    uint32_t end = next;
    for (uint32_t number = 0; number < end; number++) {
        if (!walk->waiting[number].slots)
            continue;
        next = number;
        end = walk->is_repeat[number] ? walk->code->nodes[number].loop_end : 0;
    }
    return next;
}

static PathState walk_from(Encoder *encoder, const Code *code, uint32_t entry, PathState state,
                           const Terms *arguments)
{
    Context *context = encoder_context(encoder);
    Walk walk = {encoder,
                 code,
                 SCRATCH(context, PathState, code->node_count),
                 SCRATCH(context, bool, code->node_count),
                 {encoder->smt->no}};
    spend_work(encoder, code->node_count / 16);
    enter(&walk, entry, state, arguments);
    for (uint32_t number; (number = next_block(&walk)) < code->node_count;)
        run_block(&walk, number);
    return walk.returned;
}

PathState encode_call(Encoder *encoder, const Op *function, PathState caller,
                      const Terms *arguments)
{
    const Code *code = running_code(encoder->kernels.host.module, function);
    caller.slots = SCRATCH(encoder_context(encoder), Terms, code->slot_count);
    return walk_from(encoder, code, 0, caller, arguments);
}

PathState encode_body(const StepSite *site, const Terms *arguments)
{
    return walk_from(site->encoder, site->code, op_region(site->step->op, 0)->entry_node,
                     *site->state, arguments);
}

void resume_after(PathState *state, PathState returned)
{
    returned.slots = state->slots;
    *state = returned;
}
