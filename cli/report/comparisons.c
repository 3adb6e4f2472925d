/* `pleat check`, and the parts of it that `pleat bisect` uses too. */
#include "cli/report/comparisons.h"

#include <errno.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char *folder_of(const Comparer *comparer)
{
    return comparer->request->save_folder ? comparer->request->save_folder : "pleat-check";
}

/* A verdict is still worth printing where nothing can be saved. */
static bool make_folder(const Comparer *comparer)
{
    if (mkdir(folder_of(comparer), ACCESSPERMS) == 0 || errno == EEXIST)
        return true;
    complain_of_file("write", folder_of(comparer));
    return false;
}

/* The name follows from the contents, so no other counterexample's file is lost. */
static const char *save_argument(void *target, size_t number, pleat_bytes header,
                                 pleat_bytes elements)
{
    Comparer *comparer = target;
    if (!make_folder(comparer))
        return NULL;
    uint64_t hash = XXH64(elements.bytes, elements.length, XXH64(header.bytes, header.length, 0));
    free(comparer->argument_path);
    comparer->argument_path =
        text_of("%s/arg%zu-%016llx.npy", folder_of(comparer), number, (unsigned long long)hash);
    save_npy(comparer->argument_path, header, elements);
    return comparer->argument_path;
}

static void save_version(const Comparer *comparer, const char *name, pleat_module *module)
{
    char *path = text_of("%s/%s", folder_of(comparer), name);
    Output output;
    open_output(path, &output);
    close_output(&output, pleat_print(module, 0, (pleat_sink){write_output, &output}) == PLEAT_OK);
    free(path);
}

void save_versions(const Comparer *comparer, pleat_module *before, pleat_module *after)
{
    if (!make_folder(comparer))
        return;
    save_version(comparer, "before.mlir", before);
    save_version(comparer, "after.mlir", after);
}

/* Each difference has a file of its own. */
static const char *save_harness(pleat_module *harness, void *target)
{
    Comparer *comparer = target;
    if (!make_folder(comparer))
        return NULL;
    char *name = text_of("harness-%zu.mlir", ++comparer->harness_count);
    save_version(comparer, name, harness);
    free(comparer->harness_path);
    comparer->harness_path = text_of("%s/%s", folder_of(comparer), name);
    free(name);
    return comparer->harness_path;
}

void write_comparison(const pleat_comparison *comparison, void *target)
{
    static const char *const verdicts[] = {[PLEAT_CHECK_PROVED] = "proved",
                                           [PLEAT_CHECK_NO_DIFFERENCE] = "no difference",
                                           [PLEAT_CHECK_DIFFERS] = "differs",
                                           [PLEAT_CHECK_NOT_COMPARED] = "not compared"};
    static const char *const methods[] = {[PLEAT_BY_INSPECTION] = "inspection",
                                          [PLEAT_BY_SAMPLING] = "sampling",
                                          [PLEAT_BY_ENUMERATION] = "enumeration",
                                          [PLEAT_BY_SOLVER] = "solver"};
    Comparer *comparer = target;
    Writer *writer = &comparer->writer;
    write_text(writer, comparer->listed_count++ ? ",\n  {\"name\": " : "\n  {\"name\": ");
    write_json_string(writer, comparison->function);
    write_json_member(writer, "verdict", verdicts[comparison->verdict]);
    write_json_member(writer, "summary", comparison->summary);
    write_format(writer, ", \"tried\": %lld, \"defined\": %lld, \"input\": [",
                 (long long)comparison->tried, (long long)comparison->defined);
    for (size_t i = 0; i < comparison->input_count; i++) {
        write_text(writer, i ? ", " : "");
        write_json_string(writer, comparison->input[i]);
    }
    write_text(writer, "]");
    write_json_member(writer, "with", comparison->circumstances);
    write_json_member(writer, "before", comparison->before);
    write_json_member(writer, "after", comparison->after);
    write_json_member(writer, "replay", comparison->replay);
    write_json_member(writer, "method", methods[comparison->method]);
    write_format(writer, ", \"undecided\": %lld", (long long)comparison->undecided);
    write_text(writer, "}");
}

void comparer_start(Comparer *comparer, const Request *request, pleat_sink output)
{
    *comparer = (Comparer){request};
    comparer->after_path = text_of("%s/after.mlir", folder_of(comparer));
    writer_start(&comparer->writer, output);
}

void comparer_finish(Comparer *comparer)
{
    writer_flush(&comparer->writer);
    free(comparer->argument_path);
    free(comparer->harness_path);
    free(comparer->after_path);
}

static void show_activity(const pleat_check_progress *progress, void *target)
{
    (void)target;
    describe_progress("%s%s@%s (%zu of %zu): %s, %lld inputs tried", or_empty(progress->pass),
                      progress->pass ? " on " : "", progress->function, progress->number,
                      progress->count, progress->activity, (long long)progress->tried);
}

pleat_check_options comparer_options(Comparer *comparer, bool saves_versions)
{
    const Request *request = comparer->request;
    pleat_check_options options = request->check;
    options.entry = request->call.entry;
    options.arguments = request->call.arguments;
    options.argument_count = request->call.argument_count;
    options.saver = (pleat_saver){save_argument, comparer};
    options.replay_file = saves_versions ? comparer->after_path : NULL;
    options.save_harness = save_harness;
    options.progress = show_activity;
    options.report_target = comparer;
    return options;
}

pleat_sink text_sink(const Comparer *comparer)
{
    return comparer->request->prints_json ? (pleat_sink){0} : comparer->writer.sink;
}

const char *status_word(pleat_status status)
{
    if (status == PLEAT_OK)
        return "same";
    return status == PLEAT_FAILED ? "differs" : "not compared";
}

pleat_status check_pair(const Request *request, pleat_module *module, pleat_sink output)
{
    pleat_module *second;
    pleat_status status = pleat_read(pleat_context_of(module), &request->second, &second);
    if (status != PLEAT_OK)
        return status;
    Comparer comparer;
    comparer_start(&comparer, request, output);
    write_text(&comparer.writer, request->prints_json ? "{\"functions\": [" : "");
    bool is_own_file = request->second_path && !request->second.dump && !request->splits_input;
    pleat_check_options options = comparer_options(&comparer, !is_own_file);
    options.report = request->prints_json ? write_comparison : NULL;
    status = pleat_check(module, second, &options, text_sink(&comparer));
    if (status == PLEAT_FAILED && !is_own_file)
        save_versions(&comparer, module, second);
    if (request->prints_json)
        write_format(&comparer.writer, "],\n \"verdict\": \"%s\"}\n", status_word(status));
    comparer_finish(&comparer);
    return status;
}
