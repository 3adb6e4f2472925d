#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

static const char split_marker[] = "// -----";

static pleat_status perform(const Request *request, const pleat_source *source,
                            const Output *output)
{
    pleat_context *context = pleat_context_create(&request->options);
    if (!context) {
        complain("out of memory");
        return PLEAT_LIMIT;
    }
    pleat_module *module;
    start_progress();
    pleat_status status = pleat_read(context, source, &module);
    lap(request->stopwatch, "read and verify");
    if (status == PLEAT_OK) {
        status = request->command->perform(request, module, output_sink(output));
        lap(request->stopwatch, request->command->last_phase);
    }
    stop_progress();
    if (status != PLEAT_OK)
        print_diagnostics(context);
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

/* Every part is tried. The status is that of the first to fail. */
static pleat_status perform_on_parts(const Request *request, Input input, const Output *output)
{
    pleat_source source = {request->input_path ? request->input_path : "<stdin>", .first_line = 1};
    pleat_status first_failure = PLEAT_OK;
    for (char *part = input.bytes;;) {
        char *end = request->splits_input ? find_split(part) : NULL;
        if (end)
            *end = '\0';
        source.text = part;
        source.length = (size_t)((end ? end : input.bytes + input.length) - part);
        pleat_status status = perform(request, &source, output);
        first_failure = first_failure ? first_failure : status;
        if (!end)
            return first_failure;
        fprintf(output->stream, "%s\n", split_marker);
        source.first_line += count_lines(part);
        part = end + 1 + strcspn(end + 1, "\n");
    }
}

static pleat_status serve(const Request *request)
{
    if (request->command->converse)
        return request->command->converse(request);
    Input input;
    Output output;
    pleat_status status = PLEAT_INVALID;
    if (read_input(request->input_path, &input) && open_output(request->output_path, &output)) {
        lap(request->stopwatch, "load");
        status = perform_on_parts(request, input, &output);
        if (!close_output(&output, status == PLEAT_OK) && status == PLEAT_OK)
            status = PLEAT_INVALID;
    }
    free(input.bytes);
    return status;
}

static bool load_second_file(Request *request)
{
    if (!request->command->takes_two_files)
        return true;
    const char *path = request->second.name;
    Input input;
    bool is_read = read_input(path, &input);
    request->second = (pleat_source){path ? path : "<stdin>", input.bytes, input.length};
    return is_read;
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
    bool is_loaded = load_argument_files(arguments, given) && load_second_file(&request);
    pleat_status status = is_loaded ? serve(&request) : PLEAT_INVALID;
    free((char *)request.second.text);
    free_argument_files(arguments, given);
    return (int)status;
}
