/* Any text as a module. If it is valid, so is its folded form, and the two do the same. */
#include <stdio.h>

#include "tests/fuzz/fuzz.h"

static void write_to_stream(void *stream, const char *bytes, size_t length)
{
    fwrite(bytes, 1, length, stream);
}

static void refuse(pleat_status status, pleat_status wrong, const pleat_context *context)
{
    size_t count;
    if (status != wrong)
        return;
    fprintf(stderr, "the folded module is wrong: %s\n",
            pleat_diagnostics(context, &count)->message);
    abort();
}

static void describe_results(const pleat_op *op, void *analysis)
{
    for (size_t i = 0; i < pleat_op_result_count(op); i++)
        pleat_value_describe(analysis, pleat_op_result(op, i));
}

static void study(pleat_module *module)
{
    pleat_analysis *analysis;
    if (pleat_analyze(module, NULL, &analysis) == PLEAT_OK)
        pleat_walk(pleat_module_op(module), describe_results, analysis);
    pleat_shapes(module, NULL, &(pleat_shape_report){0});
}

/* The caller frees the folded text, which must outlive the context. */
static char *fold_and_check(pleat_context *context, const pleat_source *source)
{
    pleat_module *original;
    pleat_module *folded;
    if (pleat_read(context, source, &original) || pleat_read(context, source, &folded) ||
        pleat_fold(folded, NULL))
        return NULL;
    study(original);
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    pleat_status status = pleat_print(folded, 0, (pleat_sink){write_to_stream, stream});
    fclose(stream);
    if (status == PLEAT_OK)
        status = pleat_read(context, &(pleat_source){"folded", text, length}, &folded);
    refuse(status, PLEAT_INVALID, context);
    pleat_check_options few = {.inputs = 3, .steps = 1000};
    if (status == PLEAT_OK)
        refuse(pleat_check(original, folded, &few, NOWHERE_SINK), PLEAT_FAILED, context);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    char *text = calloc(length + 1, 1);
    memcpy(text, bytes, length);
    pleat_context *context = small_context();
    char *folded = fold_and_check(context, &(pleat_source){"input", text, length});
    pleat_context_destroy(context);
    free(folded);
    free(text);
    return 0;
}
