/* What each of the debugger's commands does. */
#include <ctype.h>
#include <limits.h>

#include "cli/repl/repl.h"

/* Leaves `number` as it is if there is no text. */
static bool take_number(Repl *repl, const char *text, unsigned long long *number)
{
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    if (*text && (*end || !isdigit((unsigned char)*text))) {
        say_error(repl, "expected a number, not '%s'", text);
        return false;
    }
    *number = *text ? value : *number;
    return true;
}

/* Moving. */

static size_t depth_of(const Repl *repl)
{
    return pleat_debug_frame_count(repl->debugger);
}

static void after_move(Repl *repl, pleat_status status, bool names_frame)
{
    if (!succeeds(repl, status))
        return;
    repl->move_count++;
    show_stop(repl, names_frame);
}

/* The debugger polls for a pause only inside a long move, so many short moves poll here. Polling an
 * editor costs more than a step, so it is done rarely. */
static bool must_pause(Repl *repl, unsigned long long moves_left)
{
    enum { MOVES_PER_ASKING = 1024 };
    const pleat_debug_options *options = &repl->debug_options;
    if (moves_left % MOVES_PER_ASKING != 0 || !options->should_pause(options->pause_target))
        return take_interrupt(NULL);
    if (repl->stop.reason == PLEAT_STOP_STEPPED)
        repl->stop.reason = PLEAT_STOP_PAUSED;
    return true;
}

/* `step N` stops at the first breakpoint, but `continue N` stops at the Nth. */
static bool may_go_on(pleat_motion motion, pleat_stop_reason reason)
{
    bool is_hit = reason == PLEAT_STOP_BREAKPOINT || reason == PLEAT_STOP_WATCHPOINT;
    return reason == PLEAT_STOP_STEPPED ||
           (is_hit && (motion == PLEAT_CONTINUE || motion == PLEAT_REVERSE_CONTINUE));
}

static void move(Repl *repl, CommandArguments arguments)
{
    unsigned long long count = 1;
    size_t depth = depth_of(repl);
    if (!take_number(repl, arguments.text, &count) || count == 0)
        return;
    pleat_status status;
    bool has_changed_frame = false;
    do {
        status = pleat_debug_move(repl->debugger, arguments.variant, &repl->stop);
        has_changed_frame |= depth_of(repl) != depth;
    } while (--count > 0 && status == PLEAT_OK && !must_pause(repl, count) &&
             may_go_on(arguments.variant, repl->stop.reason));
    after_move(repl, status, has_changed_frame);
}

static void until(Repl *repl, CommandArguments arguments)
{
    if (*arguments.text)
        after_move(repl, pleat_debug_run_to(repl->debugger, arguments.text, &repl->stop), true);
    else
        move(repl, arguments);
}

static void go_to(Repl *repl, CommandArguments arguments)
{
    unsigned long long step = 0;
    if (!*arguments.text)
        say_error(repl, "expected the number of a step");
    else if (take_number(repl, arguments.text, &step))
        after_move(repl, pleat_debug_go_to(repl->debugger, step, &repl->stop), true);
}

static void pick(Repl *repl, CommandArguments arguments)
{
    bool is_true = strcmp(arguments.text, "true") == 0;
    if (is_true || strcmp(arguments.text, "false") == 0)
        move(repl, (CommandArguments){"", .variant = is_true ? PLEAT_PICK_TRUE : PLEAT_PICK_FALSE});
    else
        say_error(repl, "expected 'true' or 'false'");
}

/* Breakpoints. */

static void show_breakpoint(Repl *repl, const pleat_breakpoint *breakpoint)
{
    if (breakpoint->is_watchpoint)
        say(repl, "Watchpoint %u: %s", breakpoint->number, breakpoint->location);
    else if (breakpoint->own_file)
        say(repl, "Breakpoint %u at %s:%u, in %zu place%s", breakpoint->number,
            breakpoint->own_file, breakpoint->own_line, breakpoint->op_count,
            breakpoint->op_count > 1 ? "s" : "");
    else if (breakpoint->op_count > 1)
        say(repl, "Breakpoint %u at %zu ops named %s", breakpoint->number, breakpoint->op_count,
            breakpoint->location);
    else
        say(repl, "Breakpoint %u at line %u", breakpoint->number, breakpoint->line);
    if (*breakpoint->condition)
        say(repl, " if %s", breakpoint->condition);
    if (breakpoint->hit_count > 0)
        say(repl, ", hit %zu time%s", breakpoint->hit_count, breakpoint->hit_count > 1 ? "s" : "");
    say(repl, "\n");
}

/* Cuts the text before its `if`, and returns what follows that, or NULL. */
static char *split_condition(char *text)
{
    for (char *at = text; (at = strstr(at, "if")); at++) {
        if ((at == text || isspace((unsigned char)at[-1])) && isspace((unsigned char)at[2])) {
            *at = '\0';
            return trim(at + 2);
        }
    }
    return NULL;
}

static void set_breakpoint(Repl *repl, CommandArguments arguments)
{
    const char *condition = split_condition(arguments.text);
    const char *location = trim(arguments.text);
    char current_line[16];
    pleat_frame frame;
    pleat_breakpoint breakpoint;
    if (!succeeds(repl, pleat_debug_select(repl->debugger, repl->frame, &frame)))
        return;
    snprintf(current_line, sizeof current_line, "%u", frame.line);
    if (succeeds(repl, pleat_debug_break(repl->debugger, *location ? location : current_line,
                                         condition, &breakpoint)))
        show_breakpoint(repl, &breakpoint);
}

static void watch(Repl *repl, CommandArguments arguments)
{
    pleat_breakpoint breakpoint;
    if (succeeds(repl, pleat_debug_watch(repl->debugger, arguments.text, &breakpoint)))
        show_breakpoint(repl, &breakpoint);
}

static void stop_on(Repl *repl, CommandArguments arguments)
{
    static const char *const names[] = {
        [0] = "Neither a NaN nor an infinity",
        [PLEAT_NAN] = "A new NaN",
        [PLEAT_INFINITY] = "A new infinity",
        [PLEAT_NAN | PLEAT_INFINITY] = "A new NaN or infinity",
    };
    unsigned kinds = *arguments.text ? 0 : repl->stop_on;
    if (*arguments.text && strcmp(arguments.text, "none") != 0 &&
        !parse_stop_on(arguments.text, &kinds)) {
        say_error(repl, "expected nan, inf, both of them, or none");
        return;
    }
    repl->stop_on = kinds;
    pleat_debug_stop_on(repl->debugger, kinds);
    say(repl, "%s stops the program.\n", names[kinds]);
}

static void delete_breakpoints(Repl *repl, CommandArguments arguments)
{
    unsigned long long number = 0;
    for (const pleat_breakpoint *first;
         !*arguments.text && (first = pleat_debug_breakpoint(repl->debugger, 0));)
        pleat_debug_delete(repl->debugger, first->number);
    for (char *word; (word = strsep(&arguments.text, " \t"));)
        if (*word && take_number(repl, word, &number))
            succeeds(repl,
                     pleat_debug_delete(repl->debugger, number > UINT_MAX ? 0 : (unsigned)number));
}

/* Values. */

static void print(Repl *repl, CommandArguments arguments)
{
    pleat_variable variable;
    if (succeeds(repl,
                 pleat_debug_print(repl->debugger, arguments.text, arguments.flags, &variable)))
        show_variable(repl, &variable);
}

static void show_group(Repl *repl, CommandArguments arguments)
{
    pleat_variables variables;
    if (succeeds(repl, pleat_debug_variables(repl->debugger, arguments.variant, &variables)))
        show_variables(repl, variables);
}

static void display(Repl *repl, CommandArguments arguments)
{
    pleat_variable variable;
    if (!*arguments.text) {
        for (size_t i = 0; i < repl->display_count; i++)
            show_display(repl, i);
    } else if (repl->display_count == MOST_DISPLAYS) {
        say_error(repl, "there can be only %d displays; 'undisplay' removes them", MOST_DISPLAYS);
    } else if (succeeds(repl, pleat_debug_print(repl->debugger, arguments.text, 0, &variable))) {
        repl->displays[repl->display_count] =
            (Display){text_of("%s", arguments.text), arguments.flags};
        show_display(repl, repl->display_count++);
    }
}

static void undisplay(Repl *repl, CommandArguments arguments)
{
    unsigned long long number = 0;
    if (!take_number(repl, arguments.text, &number))
        return;
    if (number > repl->display_count)
        say_error(repl, "there is no display %llu", number);
    for (size_t i = 0; i < repl->display_count; i++) {
        if (!*arguments.text || i + 1 == number) {
            free(repl->displays[i].expression);
            repl->displays[i].expression = NULL;
        }
    }
    while (repl->display_count > 0 && !repl->displays[repl->display_count - 1].expression)
        repl->display_count--;
}

static void set(Repl *repl, CommandArguments arguments)
{
    char *target = trim(strsep(&arguments.text, "="));
    if (!arguments.text)
        say_error(repl, "expected '=', as in 'set %%x = 7'");
    else if (succeeds(repl, pleat_debug_set(repl->debugger, target, trim(arguments.text))))
        print(repl, (CommandArguments){target});
}

static void why(Repl *repl, CommandArguments arguments)
{
    succeeds(repl, pleat_debug_why(repl->debugger, arguments.text, repl_sink(repl)));
}

static void show_facts(Repl *repl, const char *heading, const pleat_call *call,
                       const pleat_value *value)
{
    pleat_analysis *analysis;
    if (!succeeds(repl, pleat_analyze(repl->module, call, &analysis)))
        return;
    const char *known = pleat_value_describe(analysis, value);
    if (succeeds(repl, known ? PLEAT_OK : PLEAT_LIMIT))
        say(repl, "  %s: %s\n", heading, *known ? known : "nothing is known");
    pleat_analysis_release(analysis);
}

static void facts(Repl *repl, CommandArguments arguments)
{
    const pleat_value *value;
    if (!succeeds(repl, pleat_debug_find(repl->debugger, arguments.text, &value)))
        return;
    say(repl, "%s : %s\n", arguments.text, pleat_value_type(value));
    show_facts(repl, "for any arguments", NULL, value);
    if (repl->call->argument_count > 0)
        show_facts(repl, "for these arguments", repl->call, value);
}

/* Frames. */

static void backtrace(Repl *repl, CommandArguments arguments)
{
    unsigned long long most = 32;
    pleat_frame frame;
    if (!take_number(repl, arguments.text, &most))
        return;
    size_t shown = 0;
    while (shown < most && (shown == 0 || shown < depth_of(repl)) &&
           show_frame(repl, shown, true, &frame)) {
        show_call_sites(repl, &frame);
        shown++;
    }
    if (shown < depth_of(repl))
        say(repl, "and %zu more\n", depth_of(repl) - shown);
    pleat_debug_select(repl->debugger, repl->frame, &frame);
}

/* The variant is the direction, or 0 for a frame by its number. */
static void select_frame(Repl *repl, CommandArguments arguments)
{
    unsigned long long number = arguments.variant ? 1 : repl->frame;
    pleat_frame frame;
    if (!take_number(repl, arguments.text, &number))
        return;
    if (arguments.variant < 0 && number > repl->frame) {
        say_error(repl, "frame 0 is the innermost");
        return;
    }
    if (arguments.variant)
        number = arguments.variant > 0 ? repl->frame + number : repl->frame - number;
    if (!show_frame(repl, number, true, &frame))
        return;
    repl->frame = number;
    repl->next_listed = 0;
    show_current_line(repl, &frame);
}

static const char *text_of_frame(const Repl *repl, const pleat_frame *frame)
{
    return definitions_named(repl->command_line, frame->file)
               ?: pleat_module_source(repl->module).text;
}

static void list(Repl *repl, CommandArguments arguments)
{
    enum { LINE_COUNT = 10 };
    pleat_frame frame;
    unsigned long long middle = repl->next_listed ? repl->next_listed + LINE_COUNT / 2 : 0;
    if (!take_number(repl, arguments.text, &middle) ||
        !succeeds(repl, pleat_debug_select(repl->debugger, repl->frame, &frame)))
        return;
    middle = middle ? middle : frame.line;
    unsigned long long first = middle > LINE_COUNT / 2 ? middle - LINE_COUNT / 2 : 1;
    unsigned number = 1;
    const char *text = text_of_frame(repl, &frame);
    for (const char *line = text; *line && number < first + LINE_COUNT; number++) {
        if (number >= first)
            show_line(repl, number, number == frame.line ? frame.source_line : line,
                      number == frame.line);
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    if (number <= first)
        say_error(repl, "the file has only %u lines", number - 1);
    repl->next_listed = number;
}

/* The rest. */

static void show_breakpoints(Repl *repl)
{
    const pleat_breakpoint *breakpoint;
    size_t count = 0;
    for (; (breakpoint = pleat_debug_breakpoint(repl->debugger, count)); count++)
        show_breakpoint(repl, breakpoint);
    if (count == 0)
        say(repl, "There are no breakpoints or watchpoints.\n");
}

static void show_history(Repl *repl)
{
    pleat_history history = pleat_debug_history(repl->debugger);
    say(repl, "At step %llu of %llu so far.\nCheckpoints: %zu, in %zu KiB.\n",
        (unsigned long long)history.step, (unsigned long long)history.furthest_step,
        history.checkpoint_count, (history.bytes + 1023) >> 10);
}

static void info(Repl *repl, CommandArguments arguments)
{
    if (starts_with("breakpoints", arguments.text) || starts_with("watchpoints", arguments.text))
        show_breakpoints(repl);
    else if (starts_with("locals", arguments.text))
        show_group(repl, (CommandArguments){.variant = PLEAT_LOCALS});
    else if (starts_with("args", arguments.text))
        show_group(repl, (CommandArguments){.variant = PLEAT_PARAMETERS});
    else if (starts_with("operands", arguments.text))
        show_group(repl, (CommandArguments){.variant = PLEAT_OPERANDS});
    else if (starts_with("display", arguments.text))
        display(repl, (CommandArguments){""});
    else if (starts_with("frame", arguments.text))
        select_frame(repl, (CommandArguments){""});
    else if (starts_with("history", arguments.text))
        show_history(repl);
    else
        say_error(repl, "expected breakpoints, locals, args, operands, display, frame or history");
}

static void show_help_for(Repl *repl, const ReplCommand *command)
{
    int width = 29 - (int)strlen(command->name);
    say(repl, "%-4s%s %-*s%s\n", command->short_name, command->name, width, command->usage,
        command->summary);
}

static void help(Repl *repl, CommandArguments arguments)
{
    if (*arguments.text) {
        const ReplCommand *command = find_repl_command(repl, arguments.text);
        if (command)
            show_help_for(repl, command);
        return;
    }
    for (const ReplCommand *command = repl_commands; command->name; command++)
        show_help_for(repl, command);
    say(repl, "\nWHERE is such as 12, model.py:41, @function or arith.divf.\n"
              "VALUE is such as %%x, %%r#1, %%t[2, %%i] or %%t[0, 4:8].\n"
              "TEST is such as %%i == 3 && %%t[%%i] < 0.5.\n"
              "In a linalg body or a reducer, d0, d1 and so on are the loops' indices.\n"
              "An empty line repeats the last step. An op, such as\n"
              "%%y = arith.addi %%x, %%x : i32, is run at once.\n");
}

static void quit(Repl *repl, CommandArguments arguments)
{
    (void)arguments;
    repl->has_quit = true;
}

const ReplCommand repl_commands[] = {
    {"step", "s", move, PLEAT_STEP, true, "[N]", "Run one op, going into calls and bodies"},
    {"next", "n", move, PLEAT_NEXT, true, "[N]", "Run one op, going over calls"},
    {"finish", "fin", move, PLEAT_FINISH, true, "", "Run to the end of the function or body"},
    {"until", "u", until, PLEAT_UNTIL, true, "[WHERE]", "Run past the loop's end, or to a place"},
    {"continue", "c", move, PLEAT_CONTINUE, true, "[N]", "Run to a breakpoint, or to the end"},
    {"run", "r", move, PLEAT_RUN, false, "", "Start afresh, and continue"},
    {"start", "", move, PLEAT_RESTART, false, "", "Start afresh, and stop at the first op"},
    {"reverse-step", "rs", move, PLEAT_REVERSE_STEP, true, "[N]", "Go back one op"},
    {"reverse-next", "rn", move, PLEAT_REVERSE_NEXT, true, "[N]", "Go back one op, over calls"},
    {"reverse-finish", "rf", move, PLEAT_REVERSE_FINISH, true, "", "Go back to the call"},
    {"reverse-continue", "rc", move, PLEAT_REVERSE_CONTINUE, true, "[N]",
     "Go back to a breakpoint, or to the start"},
    {"goto", "", go_to, 0, false, "STEP", "Go to a step, by its number"},
    {"pick", "", pick, 0, true, "true|false", "Take one side of an unknown condition"},
    {"break", "b", set_breakpoint, 0, false, "[WHERE] [if TEST]", "Stop before an op"},
    {"watch", "", watch, 0, false, "VALUE", "Stop when a value or an element changes"},
    {"stop-on", "", stop_on, 0, false, "[nan] [inf] [none]", "Stop before an op that makes one"},
    {"delete", "d", delete_breakpoints, 0, false, "[N...]", "Remove breakpoints, or all"},
    {"print", "p", print, 0, false, "[/x] [/a] VALUE", "Show a value: /x in hex, /a whole"},
    {"display", "", display, 0, false, "[/x] [/a] [VALUE]", "Show a value at each stop"},
    {"undisplay", "", undisplay, 0, false, "[N]", "Remove a display, or all"},
    {"locals", "", show_group, PLEAT_LOCALS, false, "", "Show every value in scope"},
    {"set", "", set, 0, false, "VALUE = LITERAL", "Change a value or some elements"},
    {"why", "", why, 0, false, "VALUE", "Show where a value or an element came from"},
    {"facts", "", facts, 0, false, "%NAME", "Show what analysis knows of a value"},
    {"backtrace", "bt", backtrace, 0, false, "[N]", "Show the calls in progress"},
    {"up", "", select_frame, 1, false, "[N]", "Select the caller's frame"},
    {"down", "", select_frame, -1, false, "[N]", "Select the callee's frame"},
    {"frame", "f", select_frame, 0, false, "[N]", "Select a frame by its number"},
    {"list", "l", list, 0, false, "[LINE]", "Show ten lines of the source"},
    {"info", "i", info, 0, false, "TOPIC", "Show breakpoints, args, operands or history"},
    {"help", "h", help, 0, false, "[COMMAND]", "Show this"},
    {"quit", "q", quit, 0, false, "", "Leave"},
    {0},
};
