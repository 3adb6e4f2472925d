/* Steps over an op whose branch cannot be decided, by asking the solver what holds on every path.
 *
 * The op is solved from its start, even if part of it has run: the values that it uses are still
 * what they were then. A branch between blocks is solved with the whole op that holds them. */
#include "interp/debugger/drive.h"
#include "interp/debugger/values.h"
#include "interp/solver/solver.h"

typedef struct Joining {
    Debugger *debugger;
    Frame *frame;
    const Op *op;
    /* Of the frame's function, for solving. The debugger keeps it from one join to the next. */
    const Code *code;
    Solver solver;
    /* Unless the op is a function: a function that is only the op. */
    Function excerpt;
    Fact *results;
    size_t result_count;
    bool has_effect;
} Joining;

/* Puts the slots of some values into a list at `place`, which is its start or its end. */
static const Slot *with_slots(Context *context, const Slot *slots, uint32_t *count, size_t place,
                              Values values)
{
    Slot *longer = SCRATCH_ROOM(context, Slot, *count + values.count + 1);
    memcpy(longer + (place == 0 ? values.count : 0), slots, *count * sizeof(Slot));
    for (size_t i = 0; i < values.count; i++)
        longer[place + i] = values.items[i]->slot;
    *count += (uint32_t)values.count;
    return longer;
}

/* Code that takes the given values, starts at the op, and returns its results. */
static Code *excerpt_of(Context *context, const Code *whole, const Op *op, Values given)
{
    uint32_t first = node_of_step(whole, op->step - 1);
    uint32_t last = node_of_step(whole, op->next->step - 1);
    Code *code = arena_copy(&context->scratch, whole, sizeof(Code));
    Node *nodes = COPY_ARRAY(&context->scratch, whole->nodes + first, last - first + 1);
    last -= first;
    code->nodes = nodes;
    code->node_count = last + 1;
    code->operands = with_slots(context, whole->operands, &code->operand_count,
                                whole->operand_count, op_results(context, op));
    /* The solver finds a function's arguments at the start of its parameters. */
    code->parameters = with_slots(context, whole->parameters, &code->parameter_count, 0, given);
    for (Node *node = nodes; node <= nodes + last; node++) {
        node->first_parameter += (uint32_t)given.count;
        node->edges[0].target -= first;
        node->edges[1].target -= first;
        node->loop_end -= node->loop_end ? first : 0;
        node->dominated_end = (uint32_t)smaller(node->dominated_end - first, last + 1);
    }

    nodes[last].end_step = op->next->step - 1;
    nodes[last].exit = EXIT_RETURN;
    nodes[last].edges[0] = (Edge){0, whole->operand_count, op->result_count};
    Node start = nodes[0];
    nodes[0] = (Node){.first_step = op->step - 1,
                      .end_step = start.end_step,
                      .parameter_count = (uint32_t)given.count,
                      .dominated_end = last + 1,
                      .exit = start.exit,
                      .condition = start.condition,
                      .edges = {start.edges[0], start.edges[1]},
                      .owner = start.owner,
                      .exit_op = start.exit_op};
    return code;
}

/* The values that an op uses, and the nearest ones that those are computed from. A condition can
 * only be sharpened if its operands are there. */
static Values values_behind(Debugger *debugger, const Op *op)
{
    enum { MOST_BEHIND = 64 };
    ValueList values = values_used_within(debugger, op);
    size_t most = values.count + MOST_BEHIND;
    for (uint32_t i = 0; i < values.count; i++) {
        const Op *definition = value_definition(values.items[i]);
        for (size_t k = 0; definition && k < definition->operand_count && values.count < most; k++)
            LIST_PUSH(&debugger->context->scratch, &values, definition->operands[k]);
    }
    return LIST_AS(Values, values);
}

static Function *make_excerpt(Joining *joining, Function *whole, Values given)
{
    Context *context = joining->debugger->context;
    joining->excerpt = (Function){.op = whole->op,
                                  .argument_count = (uint32_t)given.count,
                                  .result_count = joining->op->result_count,
                                  .code = excerpt_of(context, joining->code, joining->op, given)};
    return &joining->excerpt;
}

static void solve(void *data)
{
    Joining *joining = data;
    Debugger *debugger = joining->debugger;
    Context *context = debugger->context;
    /* Nothing is rewritten, so no call graph is needed. */
    solver_start_share(&joining->solver, debugger->module, &(Solver){0}, debugger->module->size);
    Function *function = function_of(context, joining->code->function);
    bool is_whole = joining->op == function->op;
    Values given =
        is_whole ? block_arguments(op_body(joining->op, 0)) : values_behind(debugger, joining->op);
    if (!is_whole)
        function = make_excerpt(joining, function, given);
    function->is_named = true;
    Fact *arguments = SCRATCH(context, Fact, given.count);
    for (size_t i = 0; i < given.count; i++)
        arguments[i] = read_value(debugger, joining->frame, given.items[i]);
    const Fact *results = solve_specialised(&joining->solver, function, arguments);
    joining->has_effect = function->latest.has_effect;
    joining->results = SCRATCH(context, Fact, function->result_count);
    for (; joining->result_count < function->result_count; joining->result_count++)
        joining->results[joining->result_count] = fact_retain(results[joining->result_count]);
}

/* The solver has functions of its own, and forgets them all when it is done. */
static void solve_aside(Joining *joining)
{
    Context *context = joining->debugger->context;
    swap_functions(joining->debugger);
    Status status = attempt(context, solve, joining);
    answer_clear(context, &joining->excerpt, &joining->excerpt.latest);
    routine_free(context, joining->excerpt.routine);
    solver_finish(&joining->solver);
    swap_functions(joining->debugger);
    if (status != STATUS_OK)
        fail_again(context);
}

void join_branch(Debugger *debugger)
{
    Frame *frame = top_frame(&debugger->machine);
    const Op *op = frame_op(frame);
    while (!op_has(op, FUNCTION) && !start_of(debugger, op->next))
        op = op_parent(op);
    Function *function = function_of(debugger->context, frame->routine->code->function);
    Joining joining = {debugger, frame, op, function_code(debugger->module, function)};
    solve_aside(&joining);
    if (joining.has_effect || gives_buffer(op))
        escape_buffers_of(debugger, op);
    if (op_has(op, FUNCTION)) {
        return_from_frame(debugger, joining.results);
    } else {
        for (size_t i = 0; i < op->result_count; i++)
            machine_write(&debugger->machine, frame, op->results[i].slot, joining.results[i]);
        frame->at = start_of(debugger, op->next);
    }
    for (size_t i = 0; i < joining.result_count; i++)
        fact_release(debugger->context, joining.results[i]);
}
