/* The `pleat` command. It uses the library only through pleat.h. */
#pragma once

#include <stdio.h>

#include "interp/pleat.h"

typedef struct Stopwatch {
    double last;
} Stopwatch;

/* Prints how long a phase has taken since the last lap. Either may be NULL. */
void lap(Stopwatch *stopwatch, const char *phase);

/* Between these two, a terminal shows the seconds that have passed. */
void start_progress(void);
void stop_progress(void);
/* Clears that line, so that output can take its place. */
void hide_progress(void);

/* What the command line asked for. */
typedef struct Request {
    const struct Command *command;
    /* NULL for the standard streams. */
    const char *input_path, *output_path;
    /* NULL unless results are to be saved. */
    const char *npy_prefix;
    /* NULL unless the debugger's commands come from a file. */
    const char *script_path;
    /* Whether FILE was given, even as `-`. */
    bool has_input, traces;
    pleat_options options;
    pleat_call call;
    pleat_check_options check;
    /* Of a command that takes two files. Its text is read before the command is performed. */
    pleat_source second;
    unsigned print_flags;
    bool splits_input, runs_all, is_timed;
    /* NULL unless it is timed. */
    Stopwatch *stopwatch;
    bool prints_json, prints_html;
    /* The value that `--why` names, or NULL. */
    const char *why;
} Request;

typedef struct Command {
    const char *name;
    /* The long options that it takes beyond the common ones, each between spaces. */
    const char *options;
    pleat_status (*perform)(const Request *request, pleat_module *module, pleat_sink output);
    /* What `--timing` calls the end of `perform`. */
    const char *last_phase;
    const char *summary, *help;
    bool takes_two_files;
    /* In place of `perform`, for a command that sees to its own input and output. */
    pleat_status (*converse)(const Request *request);
} Command;

extern const Command commands[];

/* Exits after `--help` or `--version`, or with status 2 on wrong usage. Each list has room for
 * one entry for each word. */
Request parse_command_line(int count, char **words, pleat_argument *arguments,
                           const char **assumptions);

/* NULL unless an entry or an argument was given. */
const pleat_call *given_call(const Request *request);

/* Whether a file descriptor is a terminal, and NO_COLOR is not set. */
bool wants_colour(int descriptor);
/* `%name=value`, or a value alone. The word is cut in two. */
pleat_argument parse_argument(char *word);

void set_up_memory(void);

/* Prints "pleat: error: ..." */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_diagnostics(const pleat_context *context);
void print_diagnostics_to(FILE *stream, const pleat_context *context);
/* Only on a terminal, and not if NO_COLOR is set. */
void set_colour(FILE *stream, const char *code);
/* Users' text must not be able to drive the terminal. */
void print_safely(FILE *stream, const char *text, size_t length);

typedef struct Input {
    /* Followed by a NUL. */
    char *bytes;
    size_t length;
} Input;

/* These complain, and return false, when they fail. */
bool read_input(const char *path, Input *input);

/* A file is written under another name, and takes its own only once it is whole. */
typedef struct Output {
    FILE *stream;
    const char *path;
    char *final_path, *temporary_path;
} Output;

bool open_output(const char *path, Output *output);
pleat_sink output_sink(const Output *output);
/* Unless `is_whole`, a file is left as it was. */
bool close_output(Output *output, bool is_whole);

/* Reads the file of each argument `@path`. Complains, and returns false, if one cannot be read. */
bool load_argument_files(pleat_argument *arguments, size_t count);
void free_argument_files(const pleat_argument *arguments, size_t count);
/* `pleat run --npy PREFIX` */
pleat_status run_into_files(const Request *request, pleat_module *module, pleat_sink output);

pleat_status analyze(const Request *request, pleat_module *module, pleat_sink output);
pleat_status print_shapes(const Request *request, pleat_module *module, pleat_sink output);
pleat_status run_repl(const Request *request);
pleat_status serve_dap(const Request *request);
