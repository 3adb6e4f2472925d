/* Data, the builder, a user's ops and functions, and contexts on threads. */
#include <pthread.h>

#include "interp/api/api.h"
#include "tests/unit/client.h"

static pleat_status run_on(pleat_module *module, const pleat_data *data, pleat_results *results)
{
    pleat_call call = {.arguments = &(pleat_argument){.data = data}, .argument_count = !!data};
    return pleat_run_for_data(module, &call, (pleat_sink){0}, results);
}

static pleat_module *module_of(pleat_context *library, const char *text)
{
    pleat_module *module;
    CHECK_DONE(library, read_text(library, text, &module));
    return module;
}

static pleat_module *identity_of(Context *context, pleat_context *library, const char *type)
{
    Text text = text_in(&context->arena);
    put_format(&text, "func.func @main(%%x: %s) -> %s { return %%x : %s }", type, type, type);
    return module_of(library, text_string(&text).bytes);
}

LIBRARY_TEST(data_reads_as_the_literal_would)
{
    const struct {
        const char *type, *literal;
        pleat_data data;
    } cases[] = {
        {"i4", "-2 : i4\n", {(int8_t[]){-2}, 1}},
        {"i65", "-1 : i65\n", {(int64_t[]){-1, -1}, 16}},
        {"i32", "poison : i32\n", {(int32_t[]){0}, 4, .is_poison = (bool[]){true}}},
        {"!shape.shape", "[2, 3] : !shape.shape\n", {(int64_t[]){2, 3}, 16, 1, (int64_t[]){2}}},
        {"vector<2xi1>", "dense<[true, false]> : vector<2xi1>\n", {(bool[]){true, false}, 2}},
        {"tensor<?x1xi16>",
         "dense<[[7], [poison]]> : tensor<2x1xi16>\n",
         {(int16_t[]){7, 0}, 4, 2, (int64_t[]){2, 1}, (bool[]){false, true}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pleat_module *module = identity_of(context, library, cases[i].type);
        pleat_results results;
        CHECK_DONE(library, run_on(module, &cases[i].data, &results));
        CHECK_DONE(library, run_on(module, &results.items[0], &results));
        Text output = text_in(&context->scratch);
        pleat_call call = {NULL, &(pleat_argument){.data = &results.items[0]}, 1};
        CHECK_DONE(library, pleat_run(module, &call, (pleat_sink){write_to_text, &output}));
        CHECK(string_is(text_string(&output), cases[i].literal), "%s", output.bytes);
        CU_ASSERT_EQUAL(module->owner->context->heap.live_objects, 0);
    }
}

LIBRARY_TEST(lent_data_is_only_read_and_taken_results_outlive_their_module)
{
    static const int32_t given[100] = {1, 2};
    pleat_module *module =
        module_of(library, "!t = tensor<100xi32>\n"
                           "func.func @main(%x: !t, %m: memref<1xi32>) -> (!t, !t) {\n"
                           "  %i = arith.constant 0 : index\n"
                           "  %seven = arith.constant 7 : i32\n"
                           "  memref.store %seven, %m[%i] : memref<1xi32>\n"
                           "  %y = tensor.insert %seven into %x[%i] : !t\n"
                           "  return %x, %y : !t, !t\n"
                           "}");
    pleat_argument arguments[] = {{.data = &(pleat_data){given, sizeof given}, .is_lent = true},
                                  {.data = &(pleat_data){given, sizeof *given}, .is_lent = true}};
    pleat_results results;
    CHECK_DONE(library, pleat_run_for_data(module, &(pleat_call){NULL, arguments, 2},
                                           (pleat_sink){0}, &results));
    CU_ASSERT(results.buffer_count == 2 && !results.buffers[0].elements);
    CU_ASSERT_EQUAL(*(const int32_t *)results.buffers[1].elements, 7);
    int32_t *same = pleat_take_elements(module, &results.items[0]);
    int32_t *changed = pleat_take_elements(module, &results.items[1]);
    CU_ASSERT_PTR_NULL(pleat_take_elements(module, &results.items[1]));
    pleat_module_free(module);
    CU_ASSERT(same != given && memcmp(same, given, sizeof given) == 0);
    CU_ASSERT(changed[0] == 7 && changed[1] == 2);
    pleat_free_elements(same);
    pleat_free_elements(changed);
}

LIBRARY_TEST(data_that_does_not_fit_is_refused)
{
    const int32_t six[6] = {0};
    const struct {
        pleat_data data;
        const char *words;
    } cases[] = {
        {{six, 20, 2, (int64_t[]){2, 3}}, "does not fill"},
        {{NULL, 24, 2, (int64_t[]){2, 3}}, "does not fill"},
        {{six, 24, 2, (int64_t[]){INT64_MAX, 3}}, "does not fill"},
        {{six, 24, 2, (int64_t[]){3, 2}}, "do not fit"},
        {{six, 4}, "do not fit"},
        {{six, 24, 2, (int64_t[]){-2, -3}}, "negative"},
        {{six, 24, 2}, "needs its extents"},
    };
    pleat_module *module = identity_of(context, library, "tensor<?x3xi32>");
    pleat_results results;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_REFUSED(library, run_on(module, &cases[i].data, &results), PLEAT_USAGE,
                      cases[i].words);
    CHECK_DONE(library, run_on(module, NULL, &results));
    CU_ASSERT(results.count == 1 && !results.items[0].elements);
    module = identity_of(context, library, "!my.type");
    CHECK_REFUSED(library, run_on(module, &(pleat_data){six, 8}, &results), PLEAT_USAGE,
                  "cannot stand for");
}

static const char *const i32 = "i32";

/* Returns its argument, or `floor` if that is larger, by way of a branch and two regions. */
static pleat_status build_clamp(pleat_context *library, int32_t floor, pleat_module **module)
{
    pleat_builder *builder;
    pleat_status status = pleat_build_start(library, &builder);
    if (status != PLEAT_OK)
        return status;
    pleat_build_open(
        builder,
        &(pleat_new_op){"func.func",
                        .attributes = "sym_name = \"main\", function_type = (i32) -> i32"});
    pleat_id pair[2];
    pair[0] = pleat_build_block(builder, 0, &i32, 1);
    pair[1] = pleat_build_constant(builder, i32, (pleat_data){&floor, sizeof floor});
    pleat_id is_above =
        pleat_build_op(builder, &(pleat_new_op){"arith.cmpi", pair, 2, (const char *[]){"i1"}, 1,
                                                "predicate = 4"});
    pleat_id chosen = pleat_build_open(builder, &(pleat_new_op){"scf.if", &is_above, 1, &i32, 1});
    pleat_build_op(builder, &(pleat_new_op){"scf.yield", &pair[0], 1});
    pleat_build_region(builder);
    pleat_build_op(builder, &(pleat_new_op){"scf.yield", &pair[1], 1});
    pleat_build_close(builder);
    pleat_build_op(builder, &(pleat_new_op){"cf.br", &chosen, 1, .successors = (uint32_t[]){7}, 1});
    pleat_id result = pleat_build_block(builder, 7, &i32, 1);
    pleat_build_op(builder, &(pleat_new_op){"func.return", &result, 1});
    pleat_build_close(builder);
    return pleat_build_finish(builder, module);
}

/* INT32_MIN if it fails. */
static int32_t call_with(pleat_module *module, int32_t argument)
{
    pleat_results results;
    if (run_on(module, &(pleat_data){&argument, sizeof argument}, &results) != PLEAT_OK)
        return INT32_MIN;
    return *(const int32_t *)results.items[0].elements;
}

LIBRARY_TEST(a_built_module_runs)
{
    pleat_module *module;
    CHECK_DONE(library, build_clamp(library, -3, &module));
    CU_ASSERT(call_with(module, 9) == 9 && call_with(module, -8) == -3);
}

static pleat_status build_after_constant(pleat_context *library, const pleat_new_op *op)
{
    pleat_builder *builder;
    pleat_module *module;
    pleat_build_start(library, &builder);
    pleat_build_constant(builder, "vector<2xf32>", (pleat_data){(float[]){1.5F, 2}, 8});
    if (op)
        pleat_build_op(builder, op);
    else
        pleat_build_close(builder);
    return pleat_build_finish(builder, &module);
}

LIBRARY_TEST(a_built_module_is_verified)
{
    const char *const vector = "vector<2xf32>";
    const pleat_id twice[] = {0, 0};
    const struct {
        const pleat_new_op *op;
        pleat_status status;
        const char *words;
    } cases[] = {
        {&(pleat_new_op){"arith.addi", twice, 2, &vector, 1}, PLEAT_INVALID, "'arith.addi' op"},
        {&(pleat_new_op){"arith.negf", (pleat_id[]){1}, 1, &vector, 1}, PLEAT_USAGE, "been built"},
        {&(pleat_new_op){"arith.nothing"}, PLEAT_INVALID, "there is no op"},
        {&(pleat_new_op){"my.op", NULL, 0, (const char *[]){"i32 x"}, 1}, PLEAT_INVALID, "type"},
        {NULL, PLEAT_USAGE, "no op is open"},
    };
    CHECK_DONE(library,
               build_after_constant(library, &(pleat_new_op){"arith.addf", twice, 2, &vector, 1}));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_REFUSED(library, build_after_constant(library, cases[i].op), cases[i].status,
                      cases[i].words);
}

/* Multiplies by the attribute `by`. Some operands make it misbehave. */
static pleat_status run_scale(pleat_eval *eval)
{
    pleat_data factor;
    if (pleat_get_attribute(eval, "by", &factor) != PLEAT_OK)
        return PLEAT_OK;
    int32_t value = *(const int32_t *)eval->operands[0].elements;
    int32_t product = value * *(const int32_t *)factor.elements;
    if (value == -1)
        return pleat_fail(eval, "is given 100%s");
    if (value == -2)
        return PLEAT_LIMIT;
    if (value != -3)
        pleat_set_result(eval, value == -4, (pleat_data){&product, value == -5 ? 2 : 4});
    return PLEAT_OK;
}

static const pleat_definition scale = {"my.scale", "(i32) -> i32", run_scale, .is_pure = true};

static const char scaling[] = "func.func @main(%x: i32) -> i32 {\n"
                              "  %y = \"my.scale\"(%x) <{by = 3 : i32}> : (i32) -> i32\n"
                              "  return %y : i32\n"
                              "}\n";

LIBRARY_TEST(a_failure_in_a_hook_is_a_status)
{
    const struct {
        int32_t operand;
        pleat_status status;
        const char *words;
    } cases[] = {
        {-1, PLEAT_FAILED, "'my.scale' op is given 100%s"},
        {-2, PLEAT_LIMIT, "'my.scale' has failed"},
        {-3, PLEAT_USAGE, "leaves a result unset"},
        {-4, PLEAT_USAGE, "a result that is not there"},
        {-5, PLEAT_USAGE, "does not fill"},
    };
    CHECK_DONE(library, pleat_define_op(library, &scale));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pleat_module *module = module_of(library, scaling);
        pleat_data data = {&cases[i].operand, 4};
        pleat_results results;
        CHECK_REFUSED(library, run_on(module, &data, &results), cases[i].status, cases[i].words);
        CU_ASSERT(last_error(library)->line == 2 && call_with(module, 5) == 15);
        Text text = text_in(&context->scratch);
        CHECK_DONE(library,
                   pleat_fold(module, &(pleat_call){NULL, &(pleat_argument){.data = &data}, 1}));
        pleat_print(module, 0, (pleat_sink){write_to_text, &text});
        CU_ASSERT_PTR_NOT_NULL(strstr(text_string(&text).bytes, "<{by = 3 : i32}>"));
    }
}

LIBRARY_TEST(an_op_belongs_to_one_context_and_is_analysed)
{
    pleat_context *other = pleat_context_create(NULL);
    pleat_define_op(library, &scale);
    CU_ASSERT_EQUAL(call_with(module_of(other, scaling), 5), INT32_MIN);
    pleat_module *module = module_of(library, scaling);
    pleat_analysis *analysis;
    pleat_analyze(module, &(pleat_call){NULL, &(pleat_argument){.text = "7"}, 1}, &analysis);
    const Op *op = op_body(op_body(module->module->top, 0)->first, 0)->first;
    CU_ASSERT_STRING_EQUAL(pleat_value_constant(analysis, value_handle(op->results)), "21 : i32");

    CHECK_REFUSED(library, read_text(library, "%0 = \"my.scale\"() : () -> i32", &module),
                  PLEAT_INVALID, "number of operands");
    CHECK_REFUSED(library, pleat_define_op(library, &scale), PLEAT_USAGE, "already defined");
    CHECK_REFUSED(library, pleat_define_op(library, &(pleat_definition){"arith.scale"}),
                  PLEAT_USAGE, "dialect of its own");
    pleat_context_destroy(other);
}

LIBRARY_TEST(an_op_in_a_region_keeps_its_properties)
{
    pleat_define_op(library, &scale);
    pleat_module *module =
        module_of(library, "func.func @main(%t: tensor<3xi32>) -> tensor<3xi32> {\n"
                           "  %r = linalg.map ins(%t : tensor<3xi32>) outs(%t : tensor<3xi32>)\n"
                           "  (%x: i32, %old: i32) {\n"
                           "    %y = \"my.scale\"(%x) <{by = 3 : i32}> : (i32) -> i32\n"
                           "    linalg.yield %y : i32\n"
                           "  }\n"
                           "  return %r : tensor<3xi32>\n"
                           "}\n");
    Text text = text_in(&context->scratch);
    pleat_print(module, 0, (pleat_sink){write_to_text, &text});
    pleat_results results;
    CHECK_DONE(library, run_on(module_of(library, text_string(&text).bytes),
                               &(pleat_data){(int32_t[]){1, 2, 3}, 12}, &results));
    CU_ASSERT(results.count == 1 && !memcmp(results.items[0].elements, (int32_t[]){3, 6, 9}, 12));
}

/* Swaps the two elements of a buffer, and returns them as they were. */
static pleat_status run_swap(pleat_eval *eval)
{
    const int32_t *pair = eval->operands[0].elements;
    ++*(int *)eval->user;
    pleat_set_result(eval, 0, (pleat_data){&pair[0], 4});
    pleat_set_result(eval, 1, (pleat_data){&pair[1], 4});
    return pleat_set_buffer(eval, 0, (pleat_data){(int32_t[]){pair[1], pair[0]}, 8});
}

static const char swapping[] = "!pair = memref<2xi32, strided<[3], offset: 1>>\n"
                               "func.func private @swap(!pair) -> (i32, i32)\n"
                               "func.func @main(%pair: !pair) -> (i32, i32, !pair) {\n"
                               "  %first:2 = call @swap(%pair) : (!pair) -> (i32, i32)\n"
                               "  %swap = constant @swap : (!pair) -> (i32, i32)\n"
                               "  %second:2 = call_indirect %swap(%pair) : (!pair) -> (i32, i32)\n"
                               "  %third:2 = call @swap(%pair) : (!pair) -> (i32, i32)\n"
                               "  return %first#1, %second#1, %pair : i32, i32, !pair\n"
                               "}\n";

TEST(a_function_is_called_only_by_a_run)
{
    int calls = 0;
    pleat_context *library = pleat_context_create(NULL);
    pleat_module *module = module_of(library, swapping);
    pleat_data pair = {(int32_t[]){4, 9}, 8};
    pleat_results results;
    CHECK_REFUSED(library, run_on(module, &pair, &results), PLEAT_LIMIT, "has no body");
    pleat_define_function(library, &(pleat_definition){"swap", NULL, run_swap, .user = &calls});
    for (int round = 1; round <= 2; round++) {
        CHECK_DONE(library, run_on(module, &pair, &results));
        CU_ASSERT(*(const int32_t *)results.items[0].elements == 9);
        CU_ASSERT(*(const int32_t *)results.items[1].elements == 4);
        CU_ASSERT(memcmp(results.items[2].elements, (int32_t[]){9, 4}, 8) == 0);
        CHECK_DONE(library, pleat_fold(module, NULL));
        CU_ASSERT_EQUAL(calls, 3 * round);
    }
    pleat_context_destroy(library);

    library = pleat_context_create(NULL);
    pleat_define_function(library, &(pleat_definition){"swap", "(i32) -> i32", run_swap});
    CHECK_REFUSED(library, run_on(module_of(library, swapping), &pair, &results), PLEAT_USAGE,
                  "is defined with type");
    pleat_context_destroy(library);
}

/* Makes a result too large for the limit, and notes that it was still returned to. */
static pleat_status run_greedy(pleat_eval *eval)
{
    static const char zeros[1 << 21];
    *(pleat_status *)eval->user = pleat_set_result(eval, 0, (pleat_data){zeros, sizeof zeros});
    return PLEAT_OK;
}

TEST(running_out_of_memory_does_not_unwind_through_a_hook)
{
    pleat_status seen = PLEAT_OK;
    pleat_context *library = pleat_context_create(&(pleat_options){.memory_limit = 1 << 21});
    pleat_define_op(library, &(pleat_definition){"my.greedy", .run = run_greedy, .user = &seen});
    pleat_module *module = module_of(library, "func.func @main() {\n"
                                              "  %0 = \"my.greedy\"() : () -> tensor<2097152xi8>\n"
                                              "  return\n"
                                              "}\n");
    pleat_results results;
    CHECK_REFUSED(library, run_on(module, NULL, &results), PLEAT_LIMIT, "memory");
    CU_ASSERT_EQUAL(seen, PLEAT_LIMIT);
    pleat_context_destroy(library);
}

typedef struct Worker {
    pthread_t thread;
    int32_t number;
    bool is_right;
} Worker;

static void *work(void *data)
{
    Worker *worker = data;
    for (int round = 0; round < 50; round++) {
        pleat_context *library = pleat_context_create(NULL);
        pleat_module *clamp;
        pleat_module *scaled;
        worker->is_right &= !pleat_define_op(library, &scale) &&
                            !build_clamp(library, worker->number, &clamp) &&
                            !read_text(library, scaling, &scaled) && !pleat_fold(clamp, NULL) &&
                            call_with(scaled, -1) == INT32_MIN &&
                            call_with(scaled, call_with(clamp, -round)) == 3 * worker->number;
        pleat_context_destroy(library);
    }
    return NULL;
}

TEST(separate_contexts_work_on_separate_threads)
{
    Worker workers[4];
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (Worker){.number = (int32_t)i + 1, .is_right = true};
        CU_ASSERT_EQUAL_FATAL(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        pthread_join(workers[i].thread, NULL);
        CU_ASSERT(workers[i].is_right);
    }
}
