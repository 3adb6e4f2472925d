/* What pleat_check and pleat_bisect give as data. */
#include "tests/unit/client.h"

static const char doubles[] = "func.func @f(%x: i32) -> i32 {\n"
                              "  %y = arith.addi %x, %x : i32\n"
                              "  return %y : i32\n"
                              "}\n";
static const char shifts[] = "func.func @f(%x: i32) -> i32 {\n"
                             "  %one = arith.constant 1 : i32\n"
                             "  %y = arith.shli %x, %one : i32\n"
                             "  return %y : i32\n"
                             "}\n";
static const char squares[] = "func.func @f(%x: i32) -> i32 {\n"
                              "  %y = arith.muli %x, %x : i32\n"
                              "  return %y : i32\n"
                              "}\n";

static int32_t only_integer(pleat_check_values values)
{
    CU_ASSERT_EQUAL_FATAL(values.count, 1);
    CU_ASSERT_STRING_EQUAL(values.items[0].type, "i32");
    return *(const int32_t *)values.items[0].data.elements;
}

static pleat_source source_named(const char *name, const char *text)
{
    return (pleat_source){name, text, strlen(text)};
}

LIBRARY_TEST(a_bisection_has_the_guilty_pass_and_its_input)
{
    pleat_source sources[] = {source_named("start", doubles), source_named("idle", doubles),
                              source_named("shift", shifts), source_named("square", squares),
                              source_named("mend", doubles)};
    pleat_bisection bisection;
    CU_ASSERT_EQUAL(
        pleat_bisect(library, sources, COUNT_OF(sources), NULL, (pleat_sink){0}, &bisection),
        PLEAT_FAILED);
    CU_ASSERT_EQUAL_FATAL(bisection.step_count, 3);
    CU_ASSERT_STRING_EQUAL(bisection.wrong_pass, "square");
    CU_ASSERT_EQUAL(bisection.steps[0].comparison_count, 0);
    CU_ASSERT_EQUAL(bisection.steps[1].comparisons->verdict, PLEAT_CHECK_PROVED);
    CU_ASSERT_EQUAL(bisection.steps[1].comparisons->method, PLEAT_BY_SOLVER);

    const pleat_comparison *wrong = bisection.steps[2].comparisons;
    CU_ASSERT_EQUAL(wrong->method, PLEAT_BY_SAMPLING);
    CU_ASSERT_EQUAL(only_integer(wrong->arguments), 1);
    CU_ASSERT_STRING_EQUAL(wrong->arguments.items[0].name, "%x");
    CU_ASSERT_EQUAL(only_integer(wrong->before_results), 2);
    CU_ASSERT_EQUAL(only_integer(wrong->after_results), 1);
}

static void keep_progress(const pleat_check_progress *progress, void *last)
{
    *(pleat_check_progress *)last = *progress;
}

LIBRARY_TEST(a_check_says_how_far_it_has_come)
{
    pleat_module *before;
    pleat_module *after;
    CHECK_DONE(library, read_text(library, doubles, &before));
    CHECK_DONE(library, read_text(library, shifts, &after));
    pleat_check_progress last = {0};
    pleat_check_options options = {
        .inputs = 10, .skips_proofs = true, .progress = keep_progress, .report_target = &last};
    CHECK_DONE(library, pleat_check(before, after, &options, (pleat_sink){0}));
    CU_ASSERT(last.number == 1 && last.count == 1 && last.tried == 9);
}

/* Each dump is put in a copy of the version before, and those must not all be kept. */
TEST(a_log_of_single_functions_is_bisected_in_little_memory)
{
    enum { FUNCTIONS = 100, MEMORY = 48 << 20 };
    static const char function[] =
        "func.func @f%d() -> tensor<2xi8> {\n"
        "  %%c = arith.constant {step = \"%s\"} dense<[1, %d]> : tensor<2xi8>\n"
        "  return %%c : tensor<2xi8>\n"
        "}\n";
    Text module = text_in(&context->scratch);
    Text log = text_in(&context->scratch);
    for (int i = 0; i < FUNCTIONS; i++) {
        put_format(&module, function, i, "old", 2);
        put(&log, "// -----// IR Dump After CSE (cse) //----- //\n");
        put_format(&log, function, i, "new", i + 1 < FUNCTIONS ? 2 : 3);
    }
    pleat_source sources[] = {source_named("module", text_string(&module).bytes),
                              source_named("log", text_string(&log).bytes)};
    pleat_context *library = pleat_context_create(&(pleat_options){.memory_limit = MEMORY});
    pleat_bisection bisection;
    CHECK_REFUSED(library, pleat_bisect(library, sources, 2, NULL, (pleat_sink){0}, &bisection),
                  PLEAT_FAILED, "1 function differs");
    CU_ASSERT_EQUAL(bisection.step_count, FUNCTIONS);
    Text printed = text_in(&context->scratch);
    CHECK_DONE(library, pleat_print(bisection.after, 0, (pleat_sink){write_to_text, &printed}));
    CU_ASSERT_PTR_NULL(strstr(text_string(&printed).bytes, "old"));
    pleat_context_destroy(library);
}
