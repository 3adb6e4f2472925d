/* Steps over an op whose way is not known, by asking the solver what holds of all its ways.
 *
 * The op is solved from its start, even if part of it has run: the values that it uses are still
 * what they were then. A branch between blocks is solved with the whole op that holds them. */
#include "interp/debugger/debugger.h"
#include "interp/solver/solver.h"

typedef struct Joining {
    Debugger *debugger;
    Frame *frame;
    const Op *op;
    Solver solver;
    /* Unless the op is a function: a function that is only the op. */
    Function excerpt;
    Fact *results;
    size_t result_count;
    bool has_effect;
} Joining;

static uint32_t node_of_step(const Code *code, uint32_t step)
{
    uint32_t node = 0;
    while (code->nodes[node].end_step <= step)
        node++;
    return node;
}

/* Puts the slots of some values into a list, before the one at `place`. */
static const Slot *with_slots(Context *context, const Slot *slots, uint32_t *count, size_t place,
                              Values values)
{
    Slot *longer = SCRATCH(context, Slot, *count + values.count);
    for (size_t i = 0; i < *count; i++)
        longer[i < place ? i : i + values.count] = slots[i];
    for (size_t i = 0; i < values.count; i++)
        longer[place + i] = values.items[i]->slot;
    *count += (uint32_t)values.count;
    return longer;
}

/* Code that takes the values in scope, starts at the op, and returns its results. */
static Code *excerpt_of(Context *context, const Code *whole, const Op *op, Values given)
{
    uint32_t first = node_of_step(whole, op->step - 1);
    uint32_t last = node_of_step(whole, op->next->step - 1);
    Code *code = arena_copy(&context->scratch, whole, sizeof(Code));
    Node *nodes = COPY_ARRAY(&context->scratch, whole->nodes, whole->node_count);
    code->nodes = nodes;
    code->node_count = last + 1;
    code->operands = with_slots(context, whole->operands, &code->operand_count,
                                whole->operand_count, op_results(context, op));
    /* The solver finds a function's arguments at the start of its parameters. */
    code->parameters = with_slots(context, whole->parameters, &code->parameter_count, 0, given);
    for (uint32_t n = 0; n <= last; n++)
        nodes[n].first_parameter += (uint32_t)given.count;

    nodes[last].end_step = op->next->step - 1;
    nodes[last].exit = EXIT_RETURN;
    nodes[last].edges[0] = (Edge){0, whole->operand_count, op->result_count};
    Node start = nodes[first];
    memset(nodes, 0, (first + 1) * sizeof(Node));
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

static Function *make_excerpt(Joining *joining, Function *whole, Values given)
{
    Context *context = joining->debugger->context;
    const Code *code = function_code(joining->debugger->module, whole);
    joining->excerpt = (Function){.op = whole->op,
                                  .argument_count = (uint32_t)given.count,
                                  .result_count = joining->op->result_count,
                                  .code = excerpt_of(context, code, joining->op, given),
                                  .is_named = true};
    return &joining->excerpt;
}

static void solve(void *data)
{
    Joining *joining = data;
    Debugger *debugger = joining->debugger;
    Context *context = debugger->context;
    solver_start(&joining->solver, debugger->module, false);
    Function *function = function_of(context, joining->frame->routine->code->function);
    bool is_whole = joining->op == function->op;
    Values given =
        is_whole ? block_arguments(op_body(joining->op, 0)) : values_in_scope(context, joining->op);
    if (!is_whole)
        function = make_excerpt(joining, function, given);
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
    Joining joining = {debugger, frame, op};
    solve_aside(&joining);
    if (joining.has_effect || gives_buffer(op))
        lose_buffers_of(debugger, op);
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
