/* The debugger's commands, which the terminal, scripts and an editor's console all use. */
#pragma once

#include "cli/support/cli.h"

enum { MOST_DISPLAYS = 64 };

typedef struct Display {
    /* NULL once it is removed. */
    char *expression;
    unsigned flags;
} Display;

typedef struct Repl {
    FILE *out;
    /* The Output that owns `out`. NULL under an editor. */
    Output *output;
    Input input;
    /* If the input is a log, the dump to read, or 0 for the last. */
    unsigned dump;
    const Request *command_line;
    pleat_context *context;
    pleat_module *module;
    pleat_debugger *debugger;
    /* NULL for a calculator. */
    const pleat_call *call;
    pleat_debug_options debug_options;
    /* As in a pleat_call. */
    unsigned stop_on;

    size_t frame;
    pleat_stop stop;
    /* The GPU thread that was running then, and the iteration of a kernel, or nothing. */
    char thread[96], iteration[256];
    /* Counts the moves, so that a caller can tell that a command made one. */
    unsigned long move_count;
    Display displays[MOST_DISPLAYS];
    size_t display_count;
    /* Where `list` goes on, or 0 to list around the current line. */
    unsigned next_listed;
    /* What an empty line does. NULL for nothing. */
    char *repeated;
    /* The lines so far of an op that needs several. NULL between commands. */
    char *pending;
    /* The program's last output did not end its line. */
    bool is_mid_line;
    bool has_quit;
} Repl;

/* What follows a command's name: `/x` as flags, and the rest without the space around it. */
typedef struct CommandArguments {
    char *text;
    unsigned flags;
    /* From the command's row. */
    int variant;
} CommandArguments;

typedef struct ReplCommand {
    const char *name, *short_name;
    void (*perform)(Repl *repl, CommandArguments arguments);
    int variant;
    /* An empty line does it again. */
    bool repeats;
    const char *usage, *summary;
} ReplCommand;

extern const ReplCommand repl_commands[];

/* repl.c */

/* Takes ownership of `repl->input`, and reads it. With NULL for `call` no function is entered. If
 * it fails, the context's diagnostics say why. */
pleat_status repl_open(Repl *repl, const char *name, const Request *request, const pleat_call *call,
                       const pleat_debug_options *debug_options);
void repl_close(Repl *repl);
/* A command, an op or an expression. */
void repl_perform(Repl *repl, const char *line);
/* NULL, with a suggestion printed, if there is no such command. */
const ReplCommand *find_repl_command(Repl *repl, const char *name);
bool is_expression(const char *text);
bool is_op(const char *line);
char *trim(char *text);

/* A stream into memory. The struct must not move between the two calls. */
typedef struct Capture {
    FILE *stream;
    char *text;
    size_t length;
} Capture;

FILE *start_capture(Capture *capture);
/* The caller frees the text. */
char *end_capture(Capture *capture);

/* show.c */

void say(Repl *repl, const char *format, ...) __attribute__((format(printf, 2, 3)));
void say_error(Repl *repl, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Prints the diagnostics of a status that is not PLEAT_OK. */
bool succeeds(Repl *repl, pleat_status status);
void show_variable(Repl *repl, const pleat_variable *variable);
void show_variables(Repl *repl, pleat_variables variables);
void show_line(Repl *repl, unsigned number, const char *text, bool is_current);
/* The line of a frame's op, and under it the line that the op comes from, if it has one. */
void show_current_line(Repl *repl, const pleat_frame *frame);
/* A line for that one, and for each call site that led there. */
void show_call_sites(Repl *repl, const pleat_frame *frame);
/* With `#1` before it if `is_numbered`. Selects it. */
bool show_frame(Repl *repl, size_t number, bool is_numbered, pleat_frame *frame);
void show_display(Repl *repl, size_t index);
/* Why it stopped, what the last op produced, the next op's line, and the displays. */
void show_stop(Repl *repl, bool names_frame);
/* Replaces control characters other than line feeds. */
pleat_sink repl_sink(Repl *repl);

/* terminal.c: prompts with libedit until the user quits. */
pleat_status run_on_terminal(Repl *repl);
/* Whether Ctrl-C was pressed since this was last asked. */
bool take_interrupt(void *unused);

/* input.c */

const char *prompt_for(const Repl *repl);
/* Performs the command, if this line completes it. */
void feed_line(Repl *repl, const char *line);
void drop_pending(Repl *repl);
/* Performs the lines of a script, and prints each after a prompt. */
pleat_status run_script(Repl *repl, FILE *script);
