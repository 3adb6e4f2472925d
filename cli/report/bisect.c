/* `pleat bisect`: finds the files of a pipeline, and reports on its steps. */
#include <fts.h>

#include "cli/report/comparisons.h"

typedef struct Paths {
    char **items;
    size_t count;
} Paths;

static void add_path(Paths *paths, const char *path)
{
    paths->items = required(reallocarray(paths->items, paths->count + 1, sizeof *paths->items));
    paths->items[paths->count++] = text_of("%s", path);
}

/* The next of the numbers that open a name such as `2_0_cse.mlir`, or -1. */
static long take_number(const char **name)
{
    char *end;
    long number = strtol(*name, &end, 10);
    if (end == *name || *end != '_')
        return -1;
    *name = end + 1;
    return number;
}

/* `--mlir-print-ir-tree-dir` numbers its files in the order of the passes, in whichever folder. */
static int compare_paths(const void *first, const void *second)
{
    const char *paths[] = {*(char *const *)first, *(char *const *)second};
    const char *names[] = {basename(paths[0]), basename(paths[1])};
    for (;;) {
        long numbers[] = {take_number(&names[0]), take_number(&names[1])};
        if (numbers[0] != numbers[1])
            return numbers[0] < numbers[1] ? -1 : 1;
        if (numbers[0] < 0)
            return strverscmp(paths[0], paths[1]);
    }
}

static bool is_module_name(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && (strcmp(suffix, ".mlir") == 0 || strcmp(suffix, ".mlirbc") == 0);
}

/* What cannot be read is listed too, so that reading it says why. */
static void add_files(Paths *paths, char *path)
{
    size_t first = paths->count;
    FTS *tree = required(fts_open((char *[]){path, NULL}, FTS_LOGICAL, NULL));
    for (FTSENT *entry; (entry = fts_read(tree));) {
        bool is_folder = entry->fts_info == FTS_D || entry->fts_info == FTS_DP;
        bool is_wanted =
            entry->fts_level == 0 || entry->fts_info == FTS_DNR || is_module_name(entry->fts_name);
        if (!is_folder && is_wanted)
            add_path(paths, entry->fts_path);
    }
    fts_close(tree);
    if (paths->count > first)
        qsort(paths->items + first, paths->count - first, sizeof *paths->items, compare_paths);
}

static void write_step(Comparer *comparer, const pleat_step *step)
{
    Writer *writer = &comparer->writer;
    write_text(writer, "\n {\"pass\": ");
    write_json_string(writer, step->pass);
    write_json_member(writer, "symbol", step->symbol);
    write_text(writer, ", \"functions\": [");
    comparer->listed_count = 0;
    for (size_t i = 0; i < step->comparison_count; i++)
        write_comparison(&step->comparisons[i], comparer);
    write_format(writer, "], \"verdict\": \"%s\"}", status_word(step->status));
}

static void write_json(Comparer *comparer, const pleat_bisection *bisection, pleat_status status)
{
    Writer *writer = &comparer->writer;
    write_text(writer, "{\"steps\": [");
    for (size_t i = 0; i < bisection->step_count; i++) {
        write_text(writer, i ? "," : "");
        write_step(comparer, &bisection->steps[i]);
    }
    write_format(writer, "],\n \"verdict\": \"%s\"", status_word(status));
    write_json_member(writer, "first_wrong_pass", bisection->wrong_pass);
    write_text(writer, "}\n");
}

static void write_pass_line(Writer *writer, const char *label, const char *pass)
{
    if (!pass)
        return;
    write_text(writer, label);
    write_text(writer, pass);
    write_text(writer, "\n");
}

static void write_verdict(Writer *writer, const pleat_bisection *bisection, pleat_status status)
{
    if (!bisection->wrong_pass)
        write_pass_line(writer, "give the pipeline's input first to check its first pass: ",
                        bisection->first_pass);
    if (status == PLEAT_OK)
        write_text(writer,
                   bisection->first_pass ? "no later pass is wrong\n" : "no pass is wrong\n");
    write_pass_line(writer, "first pass that was not compared: ", bisection->uncompared_pass);
    write_pass_line(writer, "first wrong pass: ", bisection->wrong_pass);
}

static pleat_status bisect_sources(const Request *request, const pleat_source *sources,
                                   size_t count)
{
    pleat_context *context;
    pleat_status status = open_context(request, &context);
    if (status != PLEAT_OK) {
        print_diagnostics(stderr, context);
        pleat_context_destroy(context);
        return status;
    }
    Output output;
    open_output(request->output_path, &output);
    output.is_escaped = true;
    Comparer comparer;
    comparer_start(&comparer, request, (pleat_sink){write_output, &output});
    pleat_check_options options = comparer_options(&comparer, true);
    pleat_bisection bisection;
    start_progress();
    status = pleat_bisect(context, sources, count, &options, text_sink(&comparer), &bisection);
    stop_progress();
    if (bisection.wrong_pass)
        save_versions(&comparer, bisection.before, bisection.after);
    else if (status != PLEAT_OK)
        print_diagnostics(stderr, context);
    if (request->prints_json)
        write_json(&comparer, &bisection, status);
    else
        write_verdict(&comparer.writer, &bisection, status);
    comparer_finish(&comparer);
    close_output(&output, status == PLEAT_OK);
    pleat_context_destroy(context);
    return status;
}

pleat_status bisect(const Request *request)
{
    Paths paths = {0};
    for (size_t i = 0; i < request->path_count; i++)
        add_files(&paths, request->paths[i]);
    Input *inputs = required(calloc(paths.count + 1, sizeof *inputs));
    pleat_source *sources = required(calloc(paths.count + 1, sizeof *sources));
    pleat_status status = PLEAT_OK;
    for (size_t i = 0; status == PLEAT_OK && i < paths.count; i++) {
        const char *path = strcmp(paths.items[i], "-") == 0 ? NULL : paths.items[i];
        status = read_source(path, request->options.threads, &inputs[i]);
        sources[i] = (pleat_source){path ? path : "<stdin>", inputs[i].bytes, inputs[i].length};
    }
    if (status == PLEAT_OK)
        status = bisect_sources(request, sources, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        release_input(inputs[i]);
        free(paths.items[i]);
    }
    free(paths.items);
    free(sources);
    free(inputs);
    return status;
}
