/* A forward analysis: which sinks can be given something that is computed from a secret? The one on
 * line 22 is not, because the branch that would pass it the secret is never taken. Prints:
 *     line 14: %sum is tainted
 */
#include <pleat.h>
#include <stdio.h>
#include <string.h>

static const char text[] =
    "func.func private @twice(%x: i32) -> i32 {\n"
    "  %y = arith.addi %x, %x : i32\n"
    "  return %y : i32\n"
    "}\n"
    "func.func @main(%n: index, %plain: i32) {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %key = \"vault.secret\"() : () -> i32\n"
    "  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %plain) -> i32 {\n"
    "    %part = func.call @twice(%key) : (i32) -> i32\n"
    "    %next = arith.addi %s, %part : i32\n"
    "    scf.yield %next : i32\n"
    "  }\n"
    "  \"net.send\"(%sum) : (i32) -> ()\n"
    "  \"net.send\"(%plain) : (i32) -> ()\n"
    "  %never = arith.cmpi ult, %n, %c0 : index\n"
    "  %chosen = scf.if %never -> i32 {\n"
    "    scf.yield %key : i32\n"
    "  } else {\n"
    "    scf.yield %plain : i32\n"
    "  }\n"
    "  \"net.send\"(%chosen) : (i32) -> ()\n"
    "  return\n"
    "}\n";

/* The state of a value is a bool: whether it is tainted. */
static bool join(void *into, const void *from, void *user)
{
    (void)user;
    bool rises = *(const bool *)from && !*(bool *)into;
    *(bool *)into |= rises;
    return rises;
}

static pleat_status spread(const pleat_transfer *transfer)
{
    bool is_tainted = strcmp(pleat_op_name(transfer->op), "vault.secret") == 0;
    for (size_t i = 0; i < transfer->operand_count; i++)
        is_tainted |= *(const bool *)transfer->operands[i];
    for (size_t i = 0; i < transfer->result_count; i++)
        *(bool *)transfer->results[i] = is_tainted;
    return PLEAT_OK;
}

typedef struct Report {
    pleat_module *module;
    pleat_states *states;
} Report;

static void report_leak(const pleat_op *op, void *data)
{
    const Report *report = (const Report *)data;
    const pleat_value *sent = pleat_op_operand(op, 0);
    if (strcmp(pleat_op_name(op), "net.send") == 0 &&
        *(const bool *)pleat_value_state(report->states, sent))
        printf("line %u: %s is tainted\n", pleat_op_place(report->module, op).line,
               pleat_value_name(report->module, sent));
}

int main(void)
{
    pleat_context *context = pleat_context_create(NULL);
    pleat_source source = {"leak.mlir", text, sizeof text - 1};
    pleat_dataflow taint = {false, sizeof(bool), join, spread};
    pleat_analysis *analysis;
    Report report;
    if (!context || pleat_read(context, &source, &report.module) ||
        pleat_analyze(report.module, NULL, &analysis) ||
        pleat_solve(analysis, &taint, &report.states))
        return 1;
    pleat_walk(pleat_module_op(report.module), report_leak, &report);
    pleat_context_destroy(context);
    return 0;
}
