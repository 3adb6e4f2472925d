/* Asks what is known of the value that a function returns. Prints:
 *     %offset is in [0, 56] and a multiple of 8
 */
#include <inttypes.h>
#include <pleat.h>
#include <stdio.h>

static const char text[] = "func.func @offset(%x: i32) -> i32 {\n"
                           "  %c8 = arith.constant 8 : i32\n"
                           "  %lane = arith.remui %x, %c8 : i32\n"
                           "  %offset = arith.muli %lane, %c8 : i32\n"
                           "  return %offset : i32\n"
                           "}\n";

static const pleat_op *first_inside(const pleat_op *op)
{
    return pleat_block_first_op(pleat_region_first_block(pleat_op_region(op, 0)));
}

int main(void)
{
    pleat_context *context = pleat_context_create(NULL);
    pleat_source source = {"offset.mlir", text, sizeof text - 1};
    pleat_module *module;
    pleat_analysis *analysis;
    if (!context || pleat_read(context, &source, &module) || pleat_analyze(module, NULL, &analysis))
        return 1;

    const pleat_block *body = pleat_op_block(first_inside(first_inside(pleat_module_op(module))));
    const pleat_value *returned = pleat_op_operand(pleat_block_last_op(body), 0);
    pleat_range range;
    if (pleat_value_range(analysis, returned, &range))
        printf("%s is in [%" PRId64 ", %" PRId64 "] and a multiple of %" PRIu64 "\n",
               pleat_value_name(module, returned), range.smin, range.smax, range.multiple_of);
    pleat_context_destroy(context);
    return 0;
}
