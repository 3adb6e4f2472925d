/* The prompt on a terminal: editing, history, completion and Ctrl-C. */
#include <dlfcn.h>
#include <editline/readline.h>
#include <locale.h>
#include <signal.h>

#include "cli/repl/repl.h"

enum { MOST_REMEMBERED = 1000 };

// clang-format off
#define EACH_EDITLINE_SYMBOL(X) \
    X(readline) X(add_history) X(using_history) X(stifle_history) X(read_history) X(write_history) \
    X(rl_completion_matches) X(rl_line_buffer) X(rl_point) X(rl_readline_name) X(rl_catch_signals) \
    X(rl_attempted_completion_over) X(rl_attempted_completion_function) \
    X(rl_basic_word_break_characters) X(rl_completer_word_break_characters)
// clang-format on

/* Only the prompt needs libedit, which with its own libraries would slow every start by a fifth. */
static struct {
#define MEMBER(name) __typeof__(name) *(name);
    EACH_EDITLINE_SYMBOL(MEMBER)
#undef MEMBER
} edit;

/* Debian and its kin give the library a version of their own. */
static bool load_editline(void)
{
    void *library = dlopen("libedit.so.2", RTLD_LAZY) ?: dlopen("libedit.so.0", RTLD_LAZY);
    bool has_all = library;
#define FIND(name) has_all = has_all && (edit.name = dlsym(library, #name));
    EACH_EDITLINE_SYMBOL(FIND)
#undef FIND
    return has_all;
}

/* Neither a signal's handler nor libedit's callbacks are given any data. */
static volatile sig_atomic_t was_interrupted;
static Repl *completed_repl;

static void note_interrupt(int signal)
{
    was_interrupted = signal;
}

bool take_interrupt(void *unused)
{
    (void)unused;
    bool answer = was_interrupted;
    was_interrupted = 0;
    return answer;
}

/* Ctrl-C should interrupt a read at the prompt, but not a write while the program runs. */
static void catch_interrupts(bool restarts)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = restarts ? SA_RESTART : 0};
    sigaction(SIGINT, &action, NULL);
}

/* The completions of a prefix, one on each line. */
static char *list_candidates(const char *prefix)
{
    Capture capture;
    FILE *list = start_capture(&capture);
    size_t indent = strspn(*edit.rl_line_buffer, " \t");
    bool is_first_word = (size_t)*edit.rl_point == indent + strlen(prefix);
    bool wants_command = is_first_word || starts_with(*edit.rl_line_buffer + indent, "help ");
    bool has_command = false;
    for (const ReplCommand *command = repl_commands; wants_command && command->name; command++)
        if (starts_with(command->name, prefix))
            has_command = fprintf(list, "%s\n", command->name) > 0;
    if (!has_command)
        pleat_debug_complete(completed_repl->debugger, prefix, stream_sink(list));
    return end_capture(&capture);
}

static char *next_candidate(const char *prefix, int number)
{
    static char *candidates;
    static char *rest;
    if (number == 0) {
        free(candidates);
        rest = candidates = list_candidates(prefix);
    }
    const char *candidate = strsep(&rest, "\n");
    return candidate && *candidate ? strdup(candidate) : NULL;
}

static char **complete(const char *prefix, int start, int end)
{
    (void)start;
    (void)end;
    *edit.rl_attempted_completion_over = true;
    return edit.rl_completion_matches(prefix, next_candidate);
}

/* NULL if there is nowhere to keep it. */
static char *history_path(void)
{
    const char *home = getenv("HOME");
    return home ? text_of("%s/.pleat_history", home) : NULL;
}

static void set_up_editing(Repl *repl)
{
    setlocale(LC_CTYPE, "");
    completed_repl = repl;
    *edit.rl_readline_name = "pleat";
    *edit.rl_basic_word_break_characters = *edit.rl_completer_word_break_characters = " \t,()[]=<>";
    *edit.rl_attempted_completion_function = complete;
    *edit.rl_catch_signals = false;
    edit.using_history();
    edit.stifle_history(MOST_REMEMBERED);
}

/* False at the end of the input. Ctrl-C drops what has been typed, and nothing else. */
static bool take_line(Repl *repl)
{
    say(repl, "%s", "");
    fflush(repl->out);
    take_interrupt(NULL);
    catch_interrupts(false);
    char *line = edit.readline(prompt_for(repl));
    catch_interrupts(true);
    if (!line) {
        say(repl, "\n");
        drop_pending(repl);
        return take_interrupt(NULL);
    }
    if (*line)
        edit.add_history(line);
    feed_line(repl, line);
    free(line);
    return true;
}

pleat_status run_on_terminal(Repl *repl)
{
    if (!load_editline()) {
        complain("the prompt needs libedit, which `make deps` installs");
        return PLEAT_LIMIT;
    }
    char *history = history_path();
    set_up_editing(repl);
    if (history)
        edit.read_history(history);
    while (!repl->has_quit && take_line(repl))
        continue;
    if (history)
        edit.write_history(history);
    free(history);
    return PLEAT_OK;
}
