/* The library inside a program with its own stacks and settings, which runs for a long time. */
#include <fenv.h>
#include <mpfr.h>
#include <pthread.h>

#include "interp/api/api.h"
#include "tests/unit/client.h"

typedef struct Job {
    pleat_context *library;
    const char *source;
    Text output;
    pleat_status status;
} Job;

static void *read_run_and_fold(void *data)
{
    Job *job = data;
    pleat_module *module;
    job->status = read_text(job->library, job->source, &module);
    if (job->status == PLEAT_OK)
        job->status = pleat_run(module, NULL, (pleat_sink){write_to_text, &job->output});
    if (job->status == PLEAT_OK)
        job->status = pleat_fold(module, NULL);
    return NULL;
}

LIBRARY_TEST(deep_nesting_fits_a_small_stack)
{
    enum { DEPTH = 1900, SMALL_STACK = 256 << 10 };
    Text source = text_in(&context->arena);
    put(&source, "func.func @main() -> i32 { %c = arith.constant 7 : i32\n");
    for (int i = 0; i < DEPTH; i++)
        put(&source, "scf.execute_region {\n");
    for (int i = 0; i < DEPTH; i++)
        put(&source, "scf.yield }\n");
    put(&source, "return %c : i32 }");
    Job job = {library, text_string(&source).bytes, text_in(&context->arena)};

    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    CU_ASSERT_EQUAL_FATAL(pthread_create(&thread, &attributes, read_run_and_fold, &job), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    CHECK_DONE(library, job.status);
    CU_ASSERT(string_is(text_string(&job.output), "7 : i32\n"));
}

TEST(a_kernels_threads_have_ended_when_the_call_returns)
{
    const char *source =
        "func.func @main() -> tensor<1xi32> {\n"
        "  %i = stablehlo.iota dim = 0 : tensor<1000000xi32>\n"
        "  %s = stablehlo.multiply %i, %i : tensor<1000000xi32>\n"
        "  %r = stablehlo.slice %s [9:10] : (tensor<1000000xi32>) -> tensor<1xi32>\n"
        "  return %r : tensor<1xi32>\n"
        "}";
    pleat_context *library = pleat_context_create(&(pleat_options){.threads = 2});
    pleat_module *module;
    pleat_results results;
    CHECK_DONE(library, read_text(library, source, &module));
    CHECK_DONE(library, pleat_run_for_data(module, NULL, (pleat_sink){0}, &results));
    const Helper *helper = module->owner->context->helpers;
    CU_ASSERT_EQUAL(*(const int32_t *)results.items[0].elements, 81);
    CU_ASSERT(helper->loop && !helper->is_joinable);
    pleat_context_destroy(library);
}

LIBRARY_TEST(the_callers_arithmetic_settings_are_ignored_and_kept)
{
    const char *source = "func.func @main() -> (i128, f64) {\n"
                         "  %a = arith.constant 1099511627776.0 : f128\n"
                         "  %square = arith.mulf %a, %a : f128\n"
                         "  %whole = arith.fptosi %square : f128 to i128\n"
                         "  %one = arith.constant 1.0 : f64\n"
                         "  %tiny = arith.constant 1.0e-30 : f64\n"
                         "  %sum = arith.addf %one, %tiny : f64\n"
                         "  return %whole, %sum : i128, f64\n"
                         "}";
    Job job = {library, source, text_in(&context->arena)};
    mpfr_exp_t usual = mpfr_get_emax();
    mpfr_set_emax(10);
    fesetround(FE_UPWARD);
    read_run_and_fold(&job);
    CU_ASSERT(mpfr_get_emax() == 10 && fegetround() == FE_UPWARD);
    mpfr_set_emax(usual);
    fesetround(FE_TONEAREST);
    CHECK_DONE(library, job.status);
    CHECK(string_is(text_string(&job.output),
                    "1208925819614629174706176 : i128\n1.000000e+00 : f64\n"),
          "%s", job.output.bytes);
}

static void run_often(pleat_module *module, const char *argument, pleat_status status)
{
    pleat_call call = {.arguments = &(pleat_argument){.text = argument}, .argument_count = 1};
    for (int i = 0; i < 2000; i++)
        CHECK(pleat_run(module, &call, (pleat_sink){0}) == status, "%s", argument);
}

LIBRARY_TEST(a_run_keeps_no_memory)
{
    const char *source = "memref.global @last : memref<i32> = dense<0>\n"
                         "func.func private @invert(%x: i32) -> i32 {\n"
                         "  %one = arith.constant 1 : i32\n"
                         "  %y = arith.divsi %one, %x : i32\n"
                         "  return %y : i32\n"
                         "}\n"
                         "func.func @main(%x: i32) -> i32 {\n"
                         "  %last = memref.get_global @last : memref<i32>\n"
                         "  memref.store %x, %last[] : memref<i32>\n"
                         "  %y = call @invert(%x) : (i32) -> i32\n"
                         "  return %y : i32\n"
                         "}";
    const struct {
        const char *argument;
        pleat_status status;
    } cases[] = {{"5", PLEAT_OK}, {"?", PLEAT_OK}, {"0", PLEAT_FAILED}};
    pleat_module *module;
    CHECK_DONE(library, read_text(library, source, &module));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run_often(module, cases[i].argument, cases[i].status);
        size_t before = library->context->blocks.bytes;
        run_often(module, cases[i].argument, cases[i].status);
        size_t after = library->context->blocks.bytes;
        CHECK(after <= before, "%s: %zu bytes more", cases[i].argument, after - before);
    }
}
