/* Builds a function op by op, supplies the function that it calls, and runs it on data. Prints:
 *     11 22 33
 */
#include <pleat.h>
#include <stdio.h>

#define TENSOR "tensor<3xf32>"

static pleat_status read_sensors(pleat_eval *eval)
{
    const float readings[] = {10, 20, 30};
    pleat_data result = {readings, sizeof readings};
    return pleat_set_result(eval, 0, result);
}

static void build_functions(pleat_builder *builder)
{
    const char *type = TENSOR;
    pleat_new_op function = {"func.func"};
    function.attributes =
        "sym_name = \"sensors\", sym_visibility = \"private\", function_type = () -> " TENSOR;
    pleat_build_open(builder, &function);
    pleat_build_close(builder);

    function.attributes = "sym_name = \"main\", function_type = (" TENSOR ") -> " TENSOR;
    pleat_build_open(builder, &function);
    pleat_id bias = pleat_build_block(builder, 0, &type, 1);
    pleat_new_op call = {"func.call", NULL, 0, &type, 1, "callee = @sensors"};
    pleat_id terms[] = {pleat_build_op(builder, &call), bias};
    pleat_new_op add = {"arith.addf", terms, 2, &type, 1};
    pleat_id sum = pleat_build_op(builder, &add);
    pleat_new_op end = {"func.return", &sum, 1};
    pleat_build_op(builder, &end);
    pleat_build_close(builder);
}

static pleat_status run_with_bias(pleat_module *module, pleat_results *results)
{
    const float bias[] = {1, 2, 3};
    pleat_data data = {bias, sizeof bias};
    pleat_argument argument = {NULL};
    argument.data = &data;
    pleat_call call = {"main", &argument, 1};
    pleat_sink nowhere = {NULL};
    return pleat_run_for_data(module, &call, nowhere, results);
}

int main(void)
{
    pleat_context *context = pleat_context_create(NULL);
    pleat_definition sensors = {"sensors", "() -> " TENSOR, read_sensors};
    pleat_builder *builder;
    if (!context || pleat_define_function(context, &sensors) ||
        pleat_build_start(context, &builder))
        return 1;
    build_functions(builder);

    pleat_module *module;
    pleat_results results;
    if (pleat_build_finish(builder, &module) || run_with_bias(module, &results)) {
        size_t count;
        fprintf(stderr, "%s\n", pleat_diagnostics(context, &count)[0].message);
        return 1;
    }
    const float *sums = (const float *)results.items[0].elements;
    printf("%g %g %g\n", sums[0], sums[1], sums[2]);
    pleat_context_destroy(context);
    return 0;
}
