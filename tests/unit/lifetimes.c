/* Freeing modules, handles that outlive a fold, and cancelling. */
#include <unistd.h>

#include "interp/api/api.h"
#include "tests/unit/client.h"

static const char *scaling_by(Context *context, int factor)
{
    Text text = text_in(&context->scratch);
    put_format(&text,
               "!t = tensor<%dxi8, \"e\">\n"
               "func.func private @unused(!t)\n"
               "func.func @main(%%x: i8) -> i8 {\n"
               "  %%t = arith.constant dense<[%d, 1]> : tensor<2xi8>\n"
               "  %%c0 = arith.constant 0 : index\n"
               "  %%k = tensor.extract %%t[%%c0] : tensor<2xi8>\n"
               "  %%y = arith.muli %%x, %%k : i8\n"
               "  return %%y : i8\n"
               "}\n",
               factor, factor % 100);
    return text_string(&text).bytes;
}

static const pleat_call with_five = {NULL, &(const pleat_argument){.text = "5"}, 1};

static void use_and_free(pleat_context *library, pleat_module *lasting, const char *text)
{
    pleat_module *module;
    pleat_analysis *analysis;
    pleat_shape_report report;
    CHECK_DONE(library, read_text(library, text, &module));
    CHECK_DONE(library, pleat_run(module, &with_five, (pleat_sink){0}));
    CHECK_DONE(library, pleat_analyze(module, NULL, &analysis));
    CHECK_DONE(library, pleat_shapes(module, NULL, &report));
    CHECK_DONE(library, pleat_fold(module, NULL));
    pleat_check_options options = {.arguments = with_five.arguments, .argument_count = 1};
    options.skips_proofs = true;
    CU_ASSERT_EQUAL(pleat_check(lasting, module, &options, (pleat_sink){0}), PLEAT_FAILED);
    pleat_module_free(module);
    CU_ASSERT_EQUAL(read_text(library, text + 1, &module), PLEAT_INVALID);
}

LIBRARY_TEST(memory_stays_flat_while_modules_come_and_go)
{
    pleat_module *lasting;
    CHECK_DONE(library, read_text(library, scaling_by(context, 1), &lasting));
    use_and_free(library, lasting, scaling_by(context, 10));
    size_t bytes = library->context->blocks.bytes;
    for (int factor = 11; factor < 60; factor++)
        use_and_free(library, lasting, scaling_by(context, factor));
    CU_ASSERT_EQUAL(library->context->blocks.bytes, bytes);
    CHECK_DONE(library, pleat_run(lasting, &with_five, (pleat_sink){0}));
}

LIBRARY_TEST(a_spliced_module_outlives_its_parts)
{
    pleat_module *whole;
    pleat_module *part;
    pleat_module *spliced;
    read_text(library, scaling_by(context, 2), &whole);
    read_text(library, scaling_by(context, 3), &part);
    CHECK_DONE(library, pleat_with_symbol(whole, part, "main", &spliced));
    pleat_module_free(whole);
    pleat_module_free(part);
    Text output = text_in(&context->scratch);
    CHECK_DONE(library, pleat_run(spliced, &with_five, (pleat_sink){write_to_text, &output}));
    CHECK_DONE(library, pleat_print(spliced, 0, (pleat_sink){write_to_text, &output}));
    CHECK(strstr(text_string(&output).bytes, "15 : i8") && strstr(output.bytes, "@unused(!t)"),
          "%s", output.bytes);
    pleat_module_free(spliced);
    CU_ASSERT_PTR_NULL(library->older);
}

typedef struct Handles {
    const pleat_op *ops[32];
    size_t count;
} Handles;

static void collect(const pleat_op *op, void *data)
{
    Handles *handles = data;
    handles->ops[handles->count++] = op;
}

static void ask_about_value(pleat_module *module, pleat_analysis *analysis,
                            const pleat_value *value, bool is_valid)
{
    CU_ASSERT_PTR_NOT_NULL(pleat_value_name(module, value));
    CU_ASSERT(pleat_value_place(module, value).line > 0);
    CU_ASSERT(pleat_value_is_reachable(analysis, value));
    CU_ASSERT_EQUAL(pleat_value_describe(analysis, value) != NULL, is_valid);
    CU_ASSERT_EQUAL(pleat_value_range(analysis, value, &(pleat_range){0}), is_valid);
    CU_ASSERT_PTR_NULL(pleat_value_forwards(analysis, value));
}

LIBRARY_TEST(handles_that_a_fold_has_invalidated_are_refused)
{
    const char *text = "func.func @main(%x: i8) -> i8 {\n"
                       "  %no = arith.constant false\n"
                       "  cf.cond_br %no, ^dead(%x : i8), ^live\n"
                       "^dead(%a: i8):\n"
                       "  %r = scf.execute_region -> i8 {\n"
                       "    %b = arith.addi %a, %a : i8\n"
                       "    scf.yield %b : i8\n"
                       "  }\n"
                       "  return %r : i8\n"
                       "^live:\n"
                       "  %y = arith.muli %x, %x : i8\n"
                       "  return %y : i8\n"
                       "}\n";
    pleat_module *module;
    pleat_analysis *stale;
    pleat_analysis *fresh;
    Handles handles = {0};
    CHECK_DONE(library, read_text(library, text, &module));
    pleat_walk(pleat_module_op(module), collect, &handles);
    CHECK_DONE(library, pleat_analyze(module, NULL, &stale));
    CHECK_DONE(library, pleat_fold(module, NULL));
    CHECK_DONE(library, pleat_analyze(module, NULL, &fresh));
    for (size_t i = 0; i < handles.count; i++) {
        const pleat_value *result = pleat_op_result(handles.ops[i], 0);
        if (!result)
            continue;
        bool is_left = strcmp(pleat_op_name(handles.ops[i]), "arith.muli") == 0;
        CU_ASSERT_EQUAL(pleat_module_has_op(module, handles.ops[i]), is_left);
        ask_about_value(module, fresh, result, is_left);
        ask_about_value(module, stale, result, false);
        CHECK_REFUSED(library, pleat_why(stale, result, NULL, NULL), PLEAT_USAGE, "folded since");
    }
    const pleat_value *argument = pleat_op_operand(handles.ops[5], 0);
    CHECK_REFUSED(library, pleat_why(fresh, argument, NULL, NULL), PLEAT_USAGE, "does not have");
}

LIBRARY_TEST(a_module_is_not_folded_under_its_debugger)
{
    pleat_module *module;
    pleat_debugger *debugger;
    read_text(library, scaling_by(context, 2), &module);
    CHECK_DONE(library, pleat_debug_open(module, &with_five, NULL, &debugger));
    CHECK_REFUSED(library, pleat_fold(module, NULL), PLEAT_USAGE, "debugger");
    pleat_debug_close(debugger);
    CHECK_DONE(library, pleat_fold(module, NULL));
}

LIBRARY_TEST(cancelling_holds_until_it_is_undone)
{
    pleat_module *module;
    pleat_analysis *analysis;
    read_text(library, scaling_by(context, 2), &module);
    pleat_cancel(library);
    CHECK_REFUSED(library, pleat_run(module, &with_five, (pleat_sink){0}), PLEAT_CANCELLED,
                  "cancelled");
    CU_ASSERT_EQUAL(pleat_fold(module, NULL), PLEAT_CANCELLED);
    CU_ASSERT_EQUAL(pleat_analyze(module, NULL, &analysis), PLEAT_CANCELLED);
    CU_ASSERT_EQUAL(pleat_shapes(module, NULL, &(pleat_shape_report){0}), PLEAT_CANCELLED);
    CU_ASSERT_EQUAL(pleat_check(module, module, NULL, (pleat_sink){0}), PLEAT_CANCELLED);
    pleat_uncancel(library);
    CHECK_DONE(library, pleat_run(module, &with_five, (pleat_sink){0}));
    CHECK_DONE(library, pleat_fold(module, NULL));
}

static void *cancel_soon(void *library)
{
    usleep(5000);
    pleat_cancel(library);
    return NULL;
}

LIBRARY_TEST(another_thread_stops_a_run_that_would_not_end)
{
    static const char *const endless[] = {
        "func.func @main() {\n cf.br ^a\n ^a:\n cf.br ^a\n}",
        "func.func @main() -> i64 {\n"
        "  %one = arith.constant 1 : i64\n"
        "  %n = arith.constant 4000000000000000000 : i64\n"
        "  %r = scf.for %i = %one to %n step %one iter_args(%h = %one) -> i64 : i64 {\n"
        "    %m = arith.muli %h, %i : i64\n"
        "    %x = arith.xori %m, %i : i64\n"
        "    scf.yield %x : i64\n"
        "  }\n"
        "  return %r : i64\n"
        "}",
        "func.func private @both(%n: i64) {\n"
        "  %one = arith.constant 1 : i64\n"
        "  %more = arith.cmpi sgt, %n, %one : i64\n"
        "  scf.if %more {\n"
        "    %m = arith.subi %n, %one : i64\n"
        "    func.call @both(%m) : (i64) -> ()\n"
        "    func.call @both(%m) : (i64) -> ()\n"
        "  }\n"
        "  return\n"
        "}\n"
        "func.func @main() {\n"
        "  %n = arith.constant 99 : i64\n"
        "  call @both(%n) : (i64) -> ()\n"
        "  return\n"
        "}"};
    for (size_t i = 0; i < COUNT_OF(endless); i++) {
        pleat_module *module;
        pthread_t thread;
        CHECK_DONE(library, read_text(library, endless[i], &module));
        pthread_create(&thread, NULL, cancel_soon, library);
        CU_ASSERT_EQUAL(pleat_run(module, NULL, (pleat_sink){0}), PLEAT_CANCELLED);
        pthread_join(thread, NULL);
        pleat_uncancel(library);
    }
}

typedef struct Poller {
    pleat_context *library;
    int answer_count;
} Poller;

static bool cancels_at_third_poll(void *target)
{
    Poller *poller = target;
    pleat_poll(poller->library);
    return ++poller->answer_count == 3;
}

TEST(a_poll_asks_once_and_the_run_goes_on_unless_it_is_cancelled)
{
    Poller poller = {0};
    pleat_options options = {.should_cancel = cancels_at_third_poll, .cancel_target = &poller};
    pleat_context *library = poller.library = pleat_context_create(&options);
    pleat_module *module;
    CHECK_DONE(library,
               read_text(library, "func.func @main() {\n cf.br ^a\n ^a:\n cf.br ^a\n}", &module));
    pleat_poll(library);
    CU_ASSERT_EQUAL(pleat_run(module, NULL, (pleat_sink){0}), PLEAT_CANCELLED);
    CU_ASSERT_EQUAL(poller.answer_count, 3);
    pleat_context_destroy(library);
}

static pleat_status cancel_from_hook(pleat_eval *eval)
{
    pleat_cancel(eval->user);
    return PLEAT_OK;
}

LIBRARY_TEST(a_fold_that_is_cancelled_half_way_leaves_a_module_to_free)
{
    pleat_module *module;
    pleat_definition stop = {"my.stop", .fold = cancel_from_hook, .is_pure = true, .user = library};
    CHECK_DONE(library, pleat_define_op(library, &stop));
    CHECK_DONE(library, read_text(library,
                                  "func.func @main() -> i8 {\n"
                                  "  %x = \"my.stop\"() : () -> i8\n"
                                  "  cf.br ^next\n"
                                  "^next:\n"
                                  "  return %x : i8\n"
                                  "}",
                                  &module));
    CU_ASSERT_EQUAL(pleat_fold(module, NULL), PLEAT_CANCELLED);
    pleat_uncancel(library);
    CHECK_REFUSED(library, pleat_run(module, NULL, (pleat_sink){0}), PLEAT_USAGE, "half way");
    pleat_module_free(module);
    CU_ASSERT_PTR_NULL(library->older);
}
