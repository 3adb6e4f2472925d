/* Opening a program, and finding out what a line asks for. */
#include "cli/repl/repl.h"

#include <ctype.h>
#include <sys/param.h>

static const char spaces[] = " \t\r\n";

pleat_status repl_open(Repl *repl, const char *name, const Request *request, const pleat_call *call,
                       const pleat_debug_options *debug_options)
{
    repl->call = call;
    repl->command_line = request;
    repl->stop_on = call ? call->stop_on : 0;
    repl->debug_options = *debug_options;
    pleat_status status = open_context(request, &repl->context);
    pleat_source source = {name, repl->input.bytes ? repl->input.bytes : "", repl->input.length};
    source.dump = repl->dump;
    status = status ? status : pleat_read(repl->context, &source, &repl->module);
    return status ? status : pleat_debug_open(repl->module, call, debug_options, &repl->debugger);
}

void repl_close(Repl *repl)
{
    pleat_debug_close(repl->debugger);
    pleat_context_destroy(repl->context);
    free(repl->input.bytes);
    free(repl->repeated);
    free(repl->pending);
    for (size_t i = 0; i < repl->display_count; i++)
        free(repl->displays[i].expression);
    *repl = (Repl){.out = repl->out};
}

char *trim(char *text)
{
    text += strspn(text, spaces);
    for (char *end = text + strlen(text); end > text && strchr(spaces, end[-1]);)
        *--end = '\0';
    return text;
}

FILE *start_capture(Capture *capture)
{
    capture->text = NULL;
    return capture->stream = required(open_memstream(&capture->text, &capture->length));
}

char *end_capture(Capture *capture)
{
    fclose(capture->stream);
    return required(capture->text);
}

enum { LONGEST_NAME = 24, MOST_TYPOS = 2 };

/* The insertions, deletions and replacements that turn what was typed into a command's name. */
static size_t typos_between(const char *typed, const char *name)
{
    size_t length = strlen(name);
    size_t row[LONGEST_NAME + 1];
    for (size_t k = 0; k <= length; k++)
        row[k] = k;
    for (size_t i = 0; typed[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t k = 1; k <= length; k++) {
            size_t replaced = diagonal + (typed[i] != name[k - 1]);
            diagonal = row[k];
            row[k] = MIN(replaced, MIN(row[k], row[k - 1]) + 1);
        }
    }
    return row[length];
}

static void suggest(Repl *repl, const char *typed)
{
    const ReplCommand *best = repl_commands;
    for (const ReplCommand *command = repl_commands; command->name; command++)
        if (typos_between(typed, command->name) < typos_between(typed, best->name))
            best = command;
    if (typos_between(typed, best->name) <= MOST_TYPOS)
        say_error(repl, "there is no command '%s'; did you mean '%s'?", typed, best->name);
    else
        say_error(repl, "there is no command '%s'; 'help' lists them", typed);
}

const ReplCommand *find_repl_command(Repl *repl, const char *name)
{
    const ReplCommand *started[2] = {NULL, NULL};
    for (const ReplCommand *command = repl_commands; command->name; command++) {
        if (strcmp(name, command->name) == 0 || strcmp(name, command->short_name) == 0)
            return command;
        if (*name && starts_with(command->name, name))
            started[started[0] != NULL] = command;
    }
    if (started[1])
        say_error(repl, "'%s' starts several commands, such as '%s' and '%s'", name,
                  started[0]->name, started[1]->name);
    else if (!started[0])
        suggest(repl, name);
    return started[1] ? NULL : started[0];
}

bool is_expression(const char *text)
{
    return text[0] == '%' && !strchr(text, '=');
}

bool is_op(const char *line)
{
    return line[0] == '%' || line[0] == '"' || line[strcspn(line, ". \t")] == '.';
}

static void evaluate(Repl *repl, const char *text)
{
    pleat_variables results;
    if (succeeds(repl, pleat_debug_evaluate(repl->debugger, text, &results)))
        show_variables(repl, results);
}

/* `/x` and `/a`, or both. False if there is any other letter. */
static bool take_flags(Repl *repl, CommandArguments *arguments)
{
    if (arguments->text[0] != '/')
        return true;
    for (arguments->text++; isalpha((unsigned char)*arguments->text); arguments->text++) {
        if (!strchr("xa", *arguments->text)) {
            say_error(repl, "the formats are /x for hexadecimal and /a for all elements");
            return false;
        }
        arguments->flags |= *arguments->text == 'x' ? PLEAT_SHOW_HEX : PLEAT_SHOW_ALL;
    }
    arguments->text = trim(arguments->text);
    return true;
}

static void perform_command(Repl *repl, char *line)
{
    size_t length = strcspn(line, " \t/");
    char *name = text_of("%.*s", (int)length, line);
    const ReplCommand *command = find_repl_command(repl, name);
    free(name);
    if (!command)
        return;
    if (command->repeats) {
        free(repl->repeated);
        repl->repeated = text_of("%s", line);
    }
    CommandArguments arguments = {trim(line + length), .variant = command->variant};
    if (!strstr(command->usage, "[/x]") || take_flags(repl, &arguments))
        command->perform(repl, arguments);
}

void repl_perform(Repl *repl, const char *line)
{
    bool is_empty = line[strspn(line, spaces)] == '\0';
    char *copy = text_of("%s", is_empty && repl->repeated ? repl->repeated : line);
    char *text = trim(copy);
    if (is_expression(text))
        find_repl_command(repl, "print")->perform(repl, (CommandArguments){text});
    else if (is_op(text))
        evaluate(repl, text);
    else if (text[0] != '\0' && text[0] != '#' && !starts_with(text, "//"))
        perform_command(repl, text);
    free(copy);
}
