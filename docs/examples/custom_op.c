/* Defines an op once, for both running and folding. Prints:
 *     32 : i32
 *     module {
 *       func.func @main(%size: i32) -> i32 {
 *         %c16_i32 = arith.constant 16 : i32
 *         %padded = "my.align"(%size, %c16_i32) : (i32, i32) -> i32
 *         return %padded : i32
 *       }
 *     }
 */
#include <pleat.h>
#include <stdio.h>

static const char text[] = "func.func @main(%size: i32) -> i32 {\n"
                           "  %c1 = arith.constant 1 : i32\n"
                           "  %c8 = arith.constant 8 : i32\n"
                           "  %c13 = arith.constant 13 : i32\n"
                           "  %line = \"my.align\"(%c13, %c8) : (i32, i32) -> i32\n"
                           "  %same = \"my.align\"(%size, %c1) : (i32, i32) -> i32\n"
                           "  %padded = \"my.align\"(%same, %line) : (i32, i32) -> i32\n"
                           "  return %padded : i32\n"
                           "}\n";

/* Rounds the first operand up to a multiple of the second. */
static pleat_status run_align(pleat_eval *eval)
{
    uint32_t size = *(const uint32_t *)eval->operands[0].elements;
    uint32_t unit = *(const uint32_t *)eval->operands[1].elements;
    if (unit == 0)
        return pleat_fail(eval, "aligns to zero");
    uint32_t aligned = size + (unit - size % unit) % unit;
    pleat_data result = {&aligned, sizeof aligned};
    return pleat_set_result(eval, 0, result);
}

static pleat_status fold_align(pleat_eval *eval)
{
    const uint32_t *unit = (const uint32_t *)eval->operands[1].elements;
    return unit && *unit == 1 ? pleat_forward(eval, 0, 0) : PLEAT_OK;
}

static void write_to(void *stream, const char *bytes, size_t length)
{
    fwrite(bytes, 1, length, (FILE *)stream);
}

int main(void)
{
    pleat_context *context = pleat_context_create(NULL);
    pleat_definition align = {"my.align", "(i32, i32) -> i32", run_align, fold_align, true};
    pleat_source source = {"align.mlir", text, sizeof text - 1};
    pleat_argument size = {"%size", "17"};
    pleat_call call = {"main", &size, 1};
    pleat_sink output = {write_to, stdout};
    pleat_module *module;
    int has_failed = !context || pleat_define_op(context, &align) ||
                     pleat_read(context, &source, &module) || pleat_run(module, &call, output) ||
                     pleat_fold(module, NULL) || pleat_print(module, 0, output);
    pleat_context_destroy(context);
    return has_failed;
}
