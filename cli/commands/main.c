
#include "cli/support/cli.h"

static const char split_marker[] = "// -----";

static pleat_status perform(const Request *request, const pleat_source *source, Output *output)
{
    pleat_context *context;
    pleat_module *module = NULL;
    start_progress();
    pleat_status status = open_context(request, &context);
    status = status ? status : pleat_read(context, source, &module);
    lap(request->stopwatch, "read and verify");
    if (status == PLEAT_OK) {
        status = request->command->perform(request, module, (pleat_sink){write_output, output});
        lap(request->stopwatch, request->command->last_phase);
    }
    stop_progress();
    if (status != PLEAT_OK)
        print_diagnostics(stderr, context);
    pleat_context_destroy(context);
    return status;
}

/* The next marker that is not merely the start of a longer rule of dashes. */
static char *find_split(char *text)
{
    for (char *at = text; (at = strstr(at, split_marker)); at++)
        if (at[sizeof split_marker - 1] != '-')
            return at;
    return NULL;
}

static unsigned count_lines(const char *text)
{
    unsigned count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

/* A fold reads each weight about once, so paging them costs it little. */
static bool pages_weights(const Request *request)
{
    return strcmp(request->command->name, "fold") == 0 && !request->splits_input;
}

/* A text, and the part of it that was last taken. */
typedef struct SplitSource {
    pleat_source part;
    /* NULL after the last part. */
    char *rest;
    const char *end;
} SplitSource;

static SplitSource parts_of(pleat_source whole)
{
    char *text = (char *)whole.text;
    SplitSource parts = {whole, text, text ? text + whole.length : NULL};
    parts.part.text = "";
    parts.part.first_line = 1;
    return parts;
}

static void take_part(SplitSource *parts, bool splits)
{
    char *text = parts->rest;
    char *end = splits && !pleat_is_bytecode(text) ? find_split(text) : NULL;
    if (end)
        *end = '\0';
    parts->part.first_line += count_lines(parts->part.text);
    parts->part.text = text;
    parts->part.length = (size_t)((end ? end : parts->end) - text);
    parts->rest = end ? end + 1 + strcspn(end + 1, "\n") : NULL;
}

/* Every part is tried, with that of the second file if there is one. The status is that of the
 * first to fail. */
static pleat_status perform_on_parts(const Request *request, Input input, Output *output)
{
    const char *name = request->input_path ? request->input_path : "<stdin>";
    SplitSource first =
        parts_of((pleat_source){name, input.bytes, input.length, .dump = request->dumps[0]});
    SplitSource second = parts_of(request->second);
    first.part.is_mapped = input.is_mapped && pages_weights(request);
    pleat_status first_failure = PLEAT_OK;
    for (Request own = *request;;) {
        take_part(&first, request->splits_input);
        if (second.rest)
            take_part(&second, request->splits_input);
        if (request->command->takes_two_files && !first.rest != !second.rest) {
            complain("the two files do not have the same number of parts");
            return PLEAT_USAGE;
        }
        own.second = second.part;
        pleat_status status = perform(&own, &first.part, output);
        first_failure = first_failure ? first_failure : status;
        if (!first.rest)
            return first_failure;
        if (!request->prints_json)
            fprintf(output->stream, "%s\n", split_marker);
    }
}

static bool is_log(Input input)
{
    pleat_context *context = required(pleat_context_create(NULL));
    const pleat_dump *dumps;
    size_t count;
    pleat_list_dumps(context, &(pleat_source){NULL, input.bytes, input.length}, &dumps, &count);
    pleat_context_destroy(context);
    return count > 0;
}

/* Of two files, one `--dump` is for the first that is a log. */
static void share_dumps(Request *request, Input first)
{
    request->second.dump = request->dumps[1];
    if (request->dumps[0] && !request->dumps[1] && !is_log(first)) {
        request->second.dump = request->dumps[0];
        request->dumps[0] = 0;
    }
}

static pleat_status serve(Request *request)
{
    if (request->command->interact)
        return request->command->interact(request);
    Input input;
    pleat_status status =
        map_source(request->input_path, request->options.threads, pages_weights(request), &input);
    if (status == PLEAT_OK) {
        Output output;
        open_output(request->output_path, &output);
        /* Traces and verdicts are always escaped. Modules and a program's output reach a file
         * unchanged. */
        output.is_escaped |= request->traces || request->command->takes_two_files;
        if (request->command->prints_module && !request->splits_input)
            write_in_large_blocks(&output);
        if (request->command->takes_two_files)
            share_dumps(request, input);
        lap(request->stopwatch, "load");
        status = perform_on_parts(request, input, &output);
        close_output(&output, status == PLEAT_OK);
    }
    release_input(input);
    return status;
}

static pleat_status load_second_file(Request *request)
{
    if (!request->command->takes_two_files)
        return PLEAT_OK;
    const char *path = request->second_path;
    Input input;
    pleat_status status = read_source(path, request->options.threads, &input);
    request->second = (pleat_source){path ? path : "<stdin>", input.bytes, input.length};
    return status;
}

int main(int count, char **words)
{
    set_up_memory();
    pleat_argument arguments[count];
    const char *assumptions[count];
    Request request = parse_command_line(count, words, arguments, assumptions);
    Stopwatch stopwatch;
    request.stopwatch = request.is_timed ? &stopwatch : NULL;
    lap(request.stopwatch, NULL);
    size_t given = request.call.argument_count;
    pleat_status status = load_argument_files(arguments, given);
    status = status ? status : load_second_file(&request);
    status = status ? status : load_definitions(&request);
    status = status ? status : serve(&request);
    free_definitions(&request);
    free((char *)request.second.text);
    free_argument_files(arguments, given);
    return (int)status;
}
