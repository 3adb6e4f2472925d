/* Ops with regions, types and ranges that are defined in C, and the calls that define in MLIR. */
#include "tests/unit/client.h"

static const char *output_of(Context *context, pleat_context *library, const char *text,
                             const char *argument, pleat_status expected)
{
    pleat_module *module;
    Text output = text_in(&context->scratch);
    CHECK_DONE(library, read_text(library, text, &module));
    pleat_call call = {NULL, &(pleat_argument){.text = argument}, 1};
    pleat_status status = pleat_run(module, &call, (pleat_sink){write_to_text, &output});
    CHECK(status == expected, "%s", last_error(library)->message);
    return text_string(&output).bytes;
}

/* Runs its region three times, each on what the last yielded. */
static pleat_status run_thrice(pleat_eval *eval)
{
    pleat_results carried = {eval->operands, 1};
    for (int i = 0; i < 3; i++)
        if (pleat_run_region(eval, 0, carried.items, carried.count, &carried) != PLEAT_OK)
            return PLEAT_FAILED;
    return pleat_set_result(eval, 0, carried.items[0]);
}

static void define_thrice(pleat_context *library)
{
    CHECK_DONE(library, pleat_define_op(library, &(pleat_definition){"my.thrice", .run = run_thrice,
                                                                     .is_pure = true}));
    CHECK_DONE(library,
               pleat_define_op(library, &(pleat_definition){"my.yield", .is_terminator = true}));
}

static const char dividing_thrice[] = "func.func @main(%by: i32) -> (i32, i32) {\n"
                                      "  %start = arith.constant 1000 : i32\n"
                                      "  %open = \"my.thrice\"(%start) ({\n"
                                      "  ^bb0(%x: i32):\n"
                                      "    %y = arith.divsi %x, %by : i32\n"
                                      "    \"my.yield\"(%y) : (i32) -> ()\n"
                                      "  }) : (i32) -> i32\n"
                                      "  %known = \"my.thrice\"(%start) ({\n"
                                      "  ^bb0(%x: i32):\n"
                                      "    %y = arith.addi %x, %start : i32\n"
                                      "    \"my.yield\"(%y) : (i32) -> ()\n"
                                      "  }) : (i32) -> i32\n"
                                      "  return %open, %known : i32, i32\n"
                                      "}\n";

LIBRARY_TEST(a_hook_runs_its_regions_and_folds)
{
    define_thrice(library);
    CU_ASSERT_STRING_EQUAL(output_of(context, library, dividing_thrice, "5", PLEAT_OK),
                           "8 : i32\n4000 : i32\n");
    pleat_module *module;
    Text text = text_in(&context->scratch);
    read_text(library, dividing_thrice, &module);
    CHECK_DONE(library, pleat_fold(module, NULL));
    pleat_print(module, 0, (pleat_sink){write_to_text, &text});
    CHECK(strstr(text_string(&text).bytes, "return %open, %c4000_i32") &&
              !strstr(text.bytes, "%known"),
          "%s", text.bytes);
}

LIBRARY_TEST(a_failure_in_a_region_is_reported_there)
{
    define_thrice(library);
    output_of(context, library, dividing_thrice, "0", PLEAT_FAILED);
    CHECK(last_error(library)->line == 5 && strstr(last_error(library)->message, "divides"), "%s",
          last_error(library)->message);
}

LIBRARY_TEST(a_region_needs_a_terminator_that_is_defined)
{
    pleat_define_op(library, &(pleat_definition){"my.thrice", .run = run_thrice});
    output_of(context, library, dividing_thrice, "5", PLEAT_LIMIT);
    CU_ASSERT_PTR_NOT_NULL(strstr(last_error(library)->message, "not defined as a terminator"));
}

static pleat_status run_rounding(pleat_eval *eval)
{
    int16_t whole = (int16_t)(*(const int16_t *)eval->operands[0].elements & ~15);
    return pleat_set_result(eval, 0, (pleat_data){&whole, sizeof whole});
}

static pleat_status range_of_rounding(pleat_eval *eval)
{
    eval->result_ranges[0].smin = eval->operand_ranges[0].smin - 15;
    eval->result_ranges[0].smax = eval->operand_ranges[0].smax;
    eval->result_ranges[0].multiple_of = 16;
    return PLEAT_OK;
}

static void describe_last_result(const pleat_op *op, void *data)
{
    if (pleat_op_result_count(op) > 0)
        *(const pleat_value **)data = pleat_op_result(op, 0);
}

LIBRARY_TEST(an_op_has_a_type_of_its_own_and_a_range)
{
    static const char text[] = "func.func @main(%byte: i8) -> !my.fixed<4> {\n"
                               "  %wide = arith.extui %byte : i8 to i16\n"
                               "  %r = \"my.round\"(%wide) : (i16) -> !my.fixed<4>\n"
                               "  return %r : !my.fixed<4>\n"
                               "}\n";
    pleat_definition round = {"my.round", "(i16) -> !my.fixed<4>", run_rounding, .is_pure = true,
                              .range = range_of_rounding};
    CHECK_DONE(library, pleat_define_op(library, &round));
    CHECK_DONE(library, pleat_define_type(library, "!my.fixed<#bits>", "i16"));
    CU_ASSERT_STRING_EQUAL(output_of(context, library, text, "100", PLEAT_OK),
                           "96 : !my.fixed<4>\n");

    pleat_module *module;
    pleat_analysis *analysis;
    const pleat_value *result = NULL;
    read_text(library, text, &module);
    CHECK_DONE(library, pleat_analyze(module, NULL, &analysis));
    pleat_walk(pleat_module_op(module), describe_last_result, (void *)&result);
    CU_ASSERT_STRING_EQUAL(pleat_value_describe(analysis, result), "in [0, 240] multiple of 16");
}

static pleat_status define_text(pleat_context *library, const char *text)
{
    return pleat_define(library, &(pleat_source){"test.defs", text, strlen(text)});
}

LIBRARY_TEST(a_file_that_is_refused_defines_nothing)
{
    static const char use[] = "func.func @main(%x: i8) -> i8 {\n"
                              "  %r = my.same %x : i8\n"
                              "  return %r : i8\n"
                              "}\n";
    CHECK_REFUSED(library,
                  define_text(library, "func.func @my.same(%x: i8) -> i8 { return %x : i8 }\n"
                                       "func.func @my.bad(%x: i8) -> i9 { return %x : i8 }\n"),
                  PLEAT_INVALID, "func.return");
    CU_ASSERT(last_error(library)->line == 2 &&
              strcmp(last_error(library)->file, "test.defs") == 0);
    output_of(context, library, use, "5", PLEAT_LIMIT);
    CHECK_DONE(library,
               define_text(library, "func.func @my.same(%x: !T) -> !T { return %x : !T }"));
    CU_ASSERT_STRING_EQUAL(output_of(context, library, use, "5", PLEAT_OK), "5 : i8\n");
    CHECK_REFUSED(library, pleat_define_type(library, "!my.t", "i8x"), PLEAT_INVALID,
                  "expected a type");
}
