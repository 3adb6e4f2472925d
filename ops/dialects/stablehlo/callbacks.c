/* Calls back into Python, such as `jax.debug.print`. The module has neither the function nor the
 * format, so a callback that gives nothing but tokens prints what it is given. */
#include "ops/dialects/stablehlo/custom_call.h"
#include "ops/eval/devices.h"

static void print_call(const Eval *eval, Text *output)
{
    const Op *op = eval->op;
    put(output, "callback");
    if (call_setting(op, "index"))
        put_format(output, " %lld", (long long)call_number(op, "index"));
    if (eval->host->devices)
        put_format(output, " on device %lld", (long long)current_device(eval));
    for (size_t i = 0, printed = 0; i < op->operand_count; i++) {
        if (type_is_token(eval->context, op->operands[i]->type))
            continue;
        put(output, printed++ == 0 ? ": " : ", ");
        put_typed_fact(output, op->operands[i]->type, eval->operands[i]);
    }
    put_char(output, '\n');
}

static void eval_callback(Eval *eval)
{
    for (size_t i = 0; i < eval->op->result_count; i++) {
        if (!type_is_token(eval->context, eval->op->results[i].type))
            unsupported(eval, "needs the result of a Python function, which is not in the module; "
                              "to supply it, replace this op by a 'func.call' or a constant");
        eval->results[i] = fact_tuple(eval->context, 0, NULL);
    }
    if (eval->host->output)
        print_call(eval, eval->host->output);
}

const OpDef callback_targets[] = {
    {"xla_ffi_python_cpu_callback", .eval = eval_callback},
    {"xla_ffi_python_gpu_callback", .eval = eval_callback},
    {"xla_ffi_partitioned_python_cpu_callback", .eval = eval_callback},
    {"xla_ffi_partitioned_python_gpu_callback", .eval = eval_callback},
    {"xla_python_cpu_callback", .eval = eval_callback},
    {"xla_python_gpu_callback", .eval = eval_callback},
    {0},
};
