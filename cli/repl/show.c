/* What the debugger prints. */
#include "cli/repl/repl.h"

/* A longer line of source is cut. */
enum { WIDEST_LINE = 240 };

static void start_line(Repl *repl)
{
    if (repl->is_mid_line)
        fputc('\n', repl->out);
    repl->is_mid_line = false;
}

static void write_lines(void *target, const char *bytes, size_t length)
{
    Repl *repl = target;
    start_line(repl);
    print_safely(repl->out, FOR_TERMINAL_LINES, bytes, length);
}

pleat_sink repl_sink(Repl *repl)
{
    return (pleat_sink){write_lines, repl};
}

void say(Repl *repl, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_with(format, arguments);
    va_end(arguments);
    write_lines(repl, text, strlen(text));
    free(text);
}

static void say_in(Repl *repl, const char *colour, const char *text)
{
    start_line(repl);
    set_colour(repl->out, colour);
    say(repl, "%s", text);
    set_colour(repl->out, "0");
}

void say_error(Repl *repl, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_with(format, arguments);
    va_end(arguments);
    say_in(repl, "1;31", "error: ");
    say(repl, "%s\n", text);
    free(text);
}

bool succeeds(Repl *repl, pleat_status status)
{
    if (status != PLEAT_OK) {
        start_line(repl);
        print_diagnostics(repl->out, repl->context);
    }
    return status == PLEAT_OK;
}

/* Each line after the first starts in the column that the first does. */
static void say_aligned(Repl *repl, const char *lines, int column)
{
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        say(repl, "%.*s\n%*s", (int)(end - lines), lines, column, "");
    say(repl, "%s", lines);
}

static void show_value(Repl *repl, const pleat_variable *variable, const char *value, int column)
{
    const char *equals = *variable->name ? " = " : "";
    say_in(repl, "36", variable->name);
    say(repl, "%s", equals);
    say_aligned(repl, value, column + (int)(strlen(variable->name) + strlen(equals)));
    if (*variable->remark) {
        say_in(repl, "2", strchr(value, '\n') ? "\n// " : "  // ");
        say_in(repl, "2", variable->remark);
    }
    say(repl, "\n");
}

void show_variable(Repl *repl, const pleat_variable *variable)
{
    show_value(repl, variable, variable->aligned, 0);
}

/* In a list, an array that is shown only in part keeps to one line. */
void show_variables(Repl *repl, pleat_variables variables)
{
    for (size_t i = 0; i < variables.count; i++) {
        const pleat_variable *variable = &variables.items[i];
        show_value(repl, variable,
                   strstr(variable->value, "...") ? variable->value : variable->aligned, 0);
    }
}

void show_line(Repl *repl, unsigned number, const char *text, bool is_current)
{
    size_t whole = strcspn(text, "\r\n");
    size_t length = whole > WIDEST_LINE ? WIDEST_LINE : whole;
    while (length < whole && continues_character(text[length]))
        length++;
    start_line(repl);
    set_colour(repl->out, is_current ? "1" : "2");
    say(repl, "%s%4u", is_current ? "=>" : "  ", number);
    set_colour(repl->out, "0");
    say(repl, "%s%.*s%s\n", length > 0 ? "  " : "", (int)length, text, length < whole ? "..." : "");
}

static void show_location(Repl *repl, const char *lead, const pleat_location *location)
{
    say(repl, "%s", lead);
    say_in(repl, "32", location->file);
    say(repl, ":%u%s%s", location->line, *location->function ? " in " : "", location->function);
}

/* The `loc` alias at the end of the line is left out, since the line that it names follows. */
void show_current_line(Repl *repl, const pleat_frame *frame)
{
    size_t length = without_location_alias(frame->source_line, frame->source_line_length);
    char *line = text_of("%.*s", (int)(length < 2 * WIDEST_LINE ? length : 2 * WIDEST_LINE),
                         frame->source_line);
    show_line(repl, frame->line, line, true);
    free(line);
    if (!frame->location)
        return;
    show_location(repl, "        from ", frame->location);
    char *own = read_line_of(frame->location->file, frame->location->line);
    say(repl, "%s%.*s\n", own ? ":  " : "", WIDEST_LINE, own ? trim(own) : "");
    free(own);
}

void show_call_sites(Repl *repl, const pleat_frame *frame)
{
    for (const pleat_location *site = frame->location; site; site = site->caller) {
        show_location(repl, site == frame->location ? "      from " : "      called from ", site);
        say(repl, "%s%s\n", *site->label ? ", as " : "", site->label);
    }
}

/* A long value is shown as `...`. `print` shows it in full. */
static void show_parameters(Repl *repl)
{
    enum { LONGEST_VALUE = 40, MOST_PARAMETERS = 8 };
    pleat_variables parameters;
    succeeds(repl, pleat_debug_variables(repl->debugger, PLEAT_PARAMETERS, &parameters));
    for (size_t i = 0; i < parameters.count && i < MOST_PARAMETERS; i++) {
        const char *value = parameters.items[i].value;
        say(repl, "%s%s = %s", i > 0 ? ", " : "", parameters.items[i].name,
            strlen(value) > LONGEST_VALUE ? "..." : value);
    }
    say(repl, "%s", parameters.count > MOST_PARAMETERS ? ", ..." : "");
}

static const char *running_thread(Repl *repl)
{
    const char *thread = "";
    succeeds(repl, pleat_debug_thread(repl->debugger, &thread));
    return thread;
}

/* Whether another thread is running than at the last stop. */
static bool note_thread(Repl *repl)
{
    const char *thread = running_thread(repl);
    bool has_changed = strncmp(thread, repl->thread, sizeof repl->thread - 1) != 0;
    snprintf(repl->thread, sizeof repl->thread, "%s", thread);
    return has_changed;
}

/* Whether it stands in an iteration of a kernel, and in another than at the last stop. */
static bool note_iteration(Repl *repl)
{
    pleat_frame frame = {.iteration = ""};
    pleat_debug_select(repl->debugger, 0, &frame);
    bool has_changed = strncmp(frame.iteration, repl->iteration, sizeof repl->iteration - 1) != 0;
    snprintf(repl->iteration, sizeof repl->iteration, "%s", frame.iteration);
    return has_changed && *frame.iteration;
}

bool show_frame(Repl *repl, size_t number, bool is_numbered, pleat_frame *frame)
{
    if (!succeeds(repl, pleat_debug_select(repl->debugger, number, frame)))
        return false;
    if (is_numbered)
        say(repl, "#%zu  ", number);
    say_in(repl, "33", "@");
    say_in(repl, "33", frame->function);
    say(repl, "(");
    show_parameters(repl);
    const char *thread = number == 0 ? running_thread(repl) : "";
    say(repl, ") at %s:%u", frame->file, frame->line);
    if (*frame->iteration)
        say(repl, ", in %s", frame->iteration);
    if (*thread)
        say(repl, ", in %s", thread);
    say(repl, "\n");
    return true;
}

/* A display that is out of scope is skipped. */
void show_display(Repl *repl, size_t index)
{
    const Display *display = &repl->displays[index];
    pleat_variable variable;
    if (!display->expression)
        return;
    pleat_status status =
        pleat_debug_print(repl->debugger, display->expression, display->flags, &variable);
    if (status == PLEAT_USAGE || !succeeds(repl, status))
        return;
    char label[32];
    int column = snprintf(label, sizeof label, "%zu: ", index + 1);
    say(repl, "%s", label);
    show_value(repl, &variable, variable.aligned, column);
}

static const char *watched_by(const Repl *repl, unsigned number)
{
    const pleat_breakpoint *breakpoint;
    for (size_t i = 0; (breakpoint = pleat_debug_breakpoint(repl->debugger, i)); i++)
        if (breakpoint->number == number)
            return breakpoint->location;
    return "";
}

static void show_reason(Repl *repl)
{
    const pleat_stop *stop = &repl->stop;
    switch (stop->reason) {
    case PLEAT_STOP_STEPPED:
        break;
    case PLEAT_STOP_BREAKPOINT:
        say(repl, "Breakpoint %u, ", stop->breakpoint);
        break;
    case PLEAT_STOP_WATCHPOINT:
        say(repl, "Watchpoint %u: %s %s%s%s %s\n", stop->breakpoint,
            watched_by(repl, stop->breakpoint), *stop->before ? "changes from " : "", stop->before,
            *stop->before ? " to" : "is now", stop->after);
        break;
    case PLEAT_STOP_UNDECIDED:
        say(repl, "A condition of this op is not known. Take one side with 'pick true' or "
                  "'pick false', or both with 'next'.\n");
        break;
    case PLEAT_STOP_FAILED:
    case PLEAT_STOP_NON_FINITE:
        succeeds(repl, stop->failure);
        say(repl, "Stopped before that op, in ");
        break;
    case PLEAT_STOP_PAUSED:
        say(repl, "Interrupted in ");
        break;
    case PLEAT_STOP_AT_START:
        say(repl, "At the start of ");
        break;
    case PLEAT_STOP_AT_END:
        say(repl, "Finished after %llu steps.\n", (unsigned long long)stop->step);
    }
}

void show_stop(Repl *repl, bool names_frame)
{
    pleat_stop_reason reason = repl->stop.reason;
    pleat_frame frame;
    pleat_variables produced;
    show_reason(repl);
    repl->frame = 0;
    repl->next_listed = 0;
    bool is_quiet = reason == PLEAT_STOP_STEPPED || reason == PLEAT_STOP_UNDECIDED ||
                    reason == PLEAT_STOP_WATCHPOINT;
    names_frame |= note_thread(repl);
    bool is_new_iteration = note_iteration(repl);
    if (reason != PLEAT_STOP_AT_END && (names_frame || !is_quiet))
        show_frame(repl, 0, false, &frame);
    else if (is_new_iteration)
        say(repl, "In %s\n", repl->iteration);
    if (reason != PLEAT_STOP_UNDECIDED &&
        succeeds(repl, pleat_debug_variables(repl->debugger, PLEAT_PRODUCED, &produced)))
        show_variables(repl, produced);
    if (reason == PLEAT_STOP_AT_END ||
        !succeeds(repl, pleat_debug_select(repl->debugger, 0, &frame)))
        return;
    show_current_line(repl, &frame);
    for (size_t i = 0; i < repl->display_count; i++)
        show_display(repl, i);
}
