/* The library as a client sees it. */
#include "interp/api/api.h"
#include "tests/unit/client.h"

static const char program[] =
    "func.func private @grow(%t: tensor<?xi128>, %i: index) -> tensor<?xi128> {\n"
    "  %wide = arith.index_cast %i : index to i128\n"
    "  %next = tensor.insert %wide into %t[%i] : tensor<?xi128>\n"
    "  return %next : tensor<?xi128>\n"
    "}\n"
    "func.func @main(%n: index, %at: index) -> i128 {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %empty = tensor.empty(%n) : tensor<?xi128>\n"
    "  %full = scf.for %i = %c0 to %n step %c1 iter_args(%t = %empty) -> tensor<?xi128> {\n"
    "    %next = func.call @grow(%t, %i) : (tensor<?xi128>, index) -> tensor<?xi128>\n"
    "    scf.yield %next : tensor<?xi128>\n"
    "  }\n"
    "  %r = tensor.extract %full[%at] : tensor<?xi128>\n"
    "  return %r : i128\n"
    "}\n";

static pleat_status run_program(pleat_module *module, const char *size, const char *at,
                                Text *output)
{
    pleat_argument arguments[] = {{.text = size}, {.text = at}};
    return pleat_run(module, &(pleat_call){.arguments = arguments, .argument_count = 2},
                     (pleat_sink){write_to_text, output});
}

LIBRARY_TEST(a_failure_says_where_and_leaves_the_module_usable)
{
    pleat_module *module;
    Text output = text_in(&context->scratch);
    CU_ASSERT_EQUAL(read_text(library, program, &module), PLEAT_OK);
    CU_ASSERT_EQUAL(run_program(module, "40", "40", &output), PLEAT_FAILED);
    size_t count;
    const pleat_diagnostic *diagnostics = pleat_diagnostics(library, &count);
    CU_ASSERT(count > 1 && diagnostics[0].line == 14 && diagnostics[0].column == 8);
    CU_ASSERT_EQUAL(run_program(module, "40", "39", &output), PLEAT_OK);
    CU_ASSERT_STRING_EQUAL(text_string(&output).bytes, "39 : i128\n");
}

LIBRARY_TEST(no_object_outlives_a_run_or_a_fold)
{
    pleat_module *module;
    Text output = text_in(&context->scratch);
    read_text(library, program, &module);
    run_program(module, "40", "7", &output);
    run_program(module, "40", "99", &output);
    run_program(module, "40", "?", &output);
    CU_ASSERT_EQUAL(pleat_fold(module, NULL), PLEAT_OK);
    CU_ASSERT_EQUAL(module->owner->context->heap.live_objects, 0);
}

static pleat_status work_within(size_t memory_limit, Text *output)
{
    pleat_context *library = pleat_context_create(&(pleat_options){.memory_limit = memory_limit});
    pleat_module *module;
    pleat_status status = read_text(library, program, &module);
    status = status ? status : pleat_fold(module, NULL);
    status = status ? status : run_program(module, "3000", "5", output);
    status = status ? status : pleat_print(module, 0, (pleat_sink){write_to_text, output});
    pleat_context_destroy(library);
    return status;
}

TEST(running_out_of_memory_is_an_error_at_any_point)
{
    Text output = text_in(&context->scratch);
    size_t limit = 1;
    pleat_status status = PLEAT_LIMIT;
    for (; status == PLEAT_LIMIT; limit += 997)
        status = work_within(limit, &output);
    CU_ASSERT_EQUAL(status, PLEAT_OK);
    CU_ASSERT(limit > 100000);
}

TEST(a_log_lists_its_dumps)
{
    static const char log[] = "noise\n"
                              "// -----// IR Dump Before CSE (cse) //----- //\n"
                              "func.func private @f()\n"
                              "\n"
                              "// -----// IR Dump After LowerPass Failed: lower{a=1} //----- //\n"
                              "module {\n"
                              "}\n"
                              "more noise\n";
    pleat_context *library = pleat_context_create(NULL);
    const pleat_dump *dumps;
    size_t count;
    pleat_list_dumps(library, &(pleat_source){"log", log, sizeof log - 1}, &dumps, &count);
    CU_ASSERT_EQUAL_FATAL(count, 2);
    CU_ASSERT_EQUAL(dumps[0].time, PLEAT_DUMP_BEFORE);
    CU_ASSERT_STRING_EQUAL(dumps[0].argument, "cse");
    CU_ASSERT_STRING_EQUAL(dumps[0].op, "func.func");
    CU_ASSERT_STRING_EQUAL(dumps[0].symbol, "f");
    CU_ASSERT_EQUAL(dumps[1].time, PLEAT_DUMP_AFTER_FAILURE);
    CU_ASSERT_STRING_EQUAL(dumps[1].pass, "LowerPass");
    CU_ASSERT_STRING_EQUAL(dumps[1].argument, "lower");
    CU_ASSERT_EQUAL(dumps[1].line, 5);
    CU_ASSERT_STRING_EQUAL(log + dumps[1].offset + dumps[1].length, "\nmore noise\n");
    pleat_context_destroy(library);
}

LIBRARY_TEST(an_op_has_the_lines_of_its_location)
{
    static const char text[] = "func.func @f() {\n"
                               "  scf.execute_region { scf.yield } loc(#outer)\n"
                               "  return\n"
                               "} loc(\"f.py\":1:1)\n"
                               "#inner = loc(\"g\"(\"g.py\":7:2))\n"
                               "#outer = loc(\"jit(f)\"(callsite(#inner at \"f.py\":3:0)))\n";
    pleat_module *module;
    CHECK_DONE(library, read_text(library, text, &module));
    const pleat_op *op = pleat_module_op(module);
    for (int level = 0; level < 3; level++)
        op = pleat_block_first_op(pleat_region_first_block(pleat_op_region(op, 0)));
    const pleat_location *location = pleat_op_location(module, op);
    CU_ASSERT_PTR_NOT_NULL_FATAL(location);
    CU_ASSERT_STRING_EQUAL(location->file, "g.py");
    CU_ASSERT_STRING_EQUAL(location->function, "g");
    CU_ASSERT_STRING_EQUAL(location->label, "jit(f)");
    CU_ASSERT(location->line == 7 && location->column == 2);
    CU_ASSERT(location->caller->line == 3 && !location->caller->caller);
    CU_ASSERT_PTR_EQUAL(pleat_op_location(module, pleat_op_parent(op)), location);
    CU_ASSERT_PTR_NULL(pleat_op_location(module, pleat_op_next(pleat_op_parent(op))));
}
