/* A backward analysis: which results does nothing need? Most of these have a use, but only on the
 * way to a sum that is never read.
 *
 * Prints:
 *     %square is dead
 *     %total#1 is dead
 *     %term is dead
 *     %squares is dead
 */
#include <pleat.h>
#include <stdio.h>

static const char text[] =
    "func.func private @square(%x: index) -> index {\n"
    "  %square = arith.muli %x, %x : index\n"
    "  return %square : index\n"
    "}\n"
    "func.func @main(%n: index) -> index {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %total:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c0, %b = %c0)\n"
    "      -> (index, index) {\n"
    "    %sum = arith.addi %a, %i : index\n"
    "    %term = func.call @square(%i) : (index) -> index\n"
    "    %squares = arith.addi %b, %term : index\n"
    "    scf.yield %sum, %squares : index, index\n"
    "  }\n"
    "  return %total#0 : index\n"
    "}\n";

typedef struct Liveness {
    pleat_module *module;
    pleat_analysis *analysis;
    pleat_states *states;
} Liveness;

/* The state of a value is a bool: whether it is live. */
static bool join(void *into, const void *from, void *user)
{
    (void)user;
    bool was_live = *(bool *)into;
    *(bool *)into = was_live || *(const bool *)from;
    return *(bool *)into != was_live;
}

static pleat_status demand(const pleat_transfer *transfer)
{
    bool is_needed = pleat_op_has_effect(((Liveness *)transfer->user)->analysis, transfer->op);
    for (size_t i = 0; i < transfer->result_count; i++)
        is_needed |= *(const bool *)transfer->results[i];
    for (size_t i = 0; i < transfer->operand_count; i++)
        *(bool *)transfer->operands[i] = is_needed;
    return PLEAT_OK;
}

static void keep_returned(const pleat_value *value, void *state, void *user)
{
    (void)value, (void)user;
    *(bool *)state = true;
}

static void keep_condition(const pleat_op *op, void *state, void *user)
{
    (void)op, (void)user;
    *(bool *)state = true;
}

static void report_dead(const pleat_op *op, void *data)
{
    const Liveness *liveness = (const Liveness *)data;
    for (size_t i = 0; i < pleat_op_result_count(op); i++)
        if (!*(const bool *)pleat_value_state(liveness->states, pleat_op_result(op, i)))
            printf("%s is dead\n", pleat_value_name(liveness->module, pleat_op_result(op, i)));
}

int main(void)
{
    pleat_context *context = pleat_context_create(NULL);
    pleat_source source = {"sums.mlir", text, sizeof text - 1};
    Liveness liveness;
    pleat_dataflow flow = {true,          sizeof(bool),   join,     demand,
                           keep_returned, keep_condition, &liveness};
    if (!context || pleat_read(context, &source, &liveness.module) ||
        pleat_analyze(liveness.module, NULL, &liveness.analysis) ||
        pleat_solve(liveness.analysis, &flow, &liveness.states))
        return 1;
    pleat_walk(pleat_module_op(liveness.module), report_dead, &liveness);
    pleat_context_destroy(context);
    return 0;
}
