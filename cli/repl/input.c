/* `pleat repl`: where its lines come from, and how they make commands. */
#include <unistd.h>

#include "cli/repl/repl.h"

static const char *skip_string(const char *at)
{
    for (at++; *at && *at != '"' && *at != '\n'; at++)
        at += at[0] == '\\' && at[1];
    return *at ? at : at - 1;
}

/* An op continues on the next line while a bracket is open. */
static bool has_open_bracket(const char *text)
{
    long depth = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '"')
            at = skip_string(at);
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n") - 1;
        else
            depth += (strchr("({[", *at) != NULL) - (strchr(")}]", *at) != NULL);
    }
    return depth > 0;
}

const char *prompt_for(const Repl *repl)
{
    return repl->pending ? "    ... " : "(pleat) ";
}

void drop_pending(Repl *repl)
{
    free(repl->pending);
    repl->pending = NULL;
}

void feed_line(Repl *repl, const char *line)
{
    char *text = repl->pending ? text_of("%s\n%s", repl->pending, line) : text_of("%s", line);
    free(repl->pending);
    repl->pending = text;
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '\\') {
        text[length - 1] = ' ';
        return;
    }
    const char *start = text + strspn(text, " \t");
    if (is_op(start) && !is_expression(start) && has_open_bracket(start))
        return;
    repl_perform(repl, text);
    drop_pending(repl);
}

pleat_status run_script(Repl *repl, FILE *script)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *buffer = NULL;
    size_t capacity = 0;
    pleat_status status = PLEAT_OK;
    while (!repl->has_quit && fflush(repl->out) == 0) {
        if (getline(&buffer, &capacity, script) < 0) {
            status = feof(script) ? PLEAT_OK : complain_of_file("read", "the commands");
            break;
        }
        char *line = buffer + (starts_with(buffer, byte_order_mark) ? strlen(byte_order_mark) : 0);
        line[strcspn(line, "\r\n")] = '\0';
        say(repl, "%.*s%s\n", *line ? 8 : 7, prompt_for(repl), line);
        feed_line(repl, line);
    }
    if (repl->pending)
        repl_perform(repl, repl->pending);
    free(buffer);
    return status;
}

static void write_program_output(void *target, const char *bytes, size_t length)
{
    Repl *repl = target;
    write_output(repl->output, bytes, length);
    repl->is_mid_line = length > 0 ? bytes[length - 1] != '\n' : repl->is_mid_line;
}

static pleat_status interact(Repl *repl, const Request *request, FILE *script)
{
    pleat_status status = PLEAT_OK;
    if (request->has_input)
        status = read_source(request->input_path, request->options.threads, &repl->input);
    if (status != PLEAT_OK)
        return status;
    pleat_debug_options options = {{write_program_output, repl}, take_interrupt};
    repl->dump = request->dumps[0];
    status = repl_open(repl, request->input_path ? request->input_path : "<stdin>", request,
                       request->has_input ? &request->call : NULL, &options);
    if (status != PLEAT_OK) {
        print_diagnostics(stderr, repl->context);
        return status;
    }
    if (request->has_input)
        show_stop(repl, true);
    if (script == stdin && isatty(STDIN_FILENO) && isatty(fileno(repl->out)))
        status = run_on_terminal(repl);
    else
        status = run_script(repl, script);
    return status;
}

pleat_status run_repl(const Request *request)
{
    if (!request->has_input && call_if_given(&request->call)) {
        complain("--entry, --arg and --assume need a file");
        return PLEAT_USAGE;
    }
    FILE *script = request->script_path ? fopen(request->script_path, "r") : stdin;
    if (!script)
        return complain_of_file("read", request->script_path);
    Output output;
    open_output(request->output_path, &output);
    output.is_escaped = true;
    Repl repl = {output.stream, &output};
    pleat_status status = interact(&repl, request, script);
    repl_close(&repl);
    close_output(&output, status == PLEAT_OK);
    if (script != stdin)
        fclose(script);
    return status;
}
