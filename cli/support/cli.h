/* The `pleat` command. It uses the library only through pleat.h. */
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/support/writer.h"

typedef struct Stopwatch {
    double last;
} Stopwatch;

/* Prints how long a phase has taken since the last lap. Either may be NULL. */
void lap(Stopwatch *stopwatch, const char *phase);

/* Between these two, a terminal shows the seconds that have passed. */
void start_progress(void);
void stop_progress(void);
/* Adds what is being done to that line. */
void describe_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));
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
    /* The second file of `check`. Its text is read before the command is performed. */
    pleat_source second;
    /* NULL for standard input. */
    const char *second_path;
    /* All the files and folders of `bisect`. */
    char **paths;
    size_t path_count;
    /* The values of `--save` and `--tolerance`, or NULL. */
    const char *save_folder, *tolerance;
    /* The values of `--dump`, or 0. Only a command that takes two files may have a second. */
    unsigned dumps[2];
    unsigned print_flags;
    bool splits_input, runs_all, is_timed;
    /* NULL unless it is timed. */
    Stopwatch *stopwatch;
    bool prints_json, prints_html, requires_in_bounds;
    /* The value that `--why` names, or NULL. */
    const char *why;
    /* The files of `--define`. Their text is read before the command is performed. */
    pleat_source *definitions;
    size_t definition_count;
} Request;

typedef struct Command {
    const char *name, *summary;
    /* What follows the options in its help. */
    const char *help;
    pleat_status (*perform)(const Request *request, pleat_module *module, pleat_sink output);
    /* What `--timing` calls the end of `perform`. */
    const char *last_phase;
    bool takes_two_files;
    /* In place of `perform`, for a command that does its own input and output. */
    pleat_status (*interact)(const Request *request);
    bool takes_many_paths, prints_module;
} Command;

/* Exits after `--help` or `--version`, or with status 2 on wrong usage. Each list has room for
 * one entry for each word. */
Request parse_command_line(int count, char **words, pleat_argument *arguments,
                           const char **assumptions);

/* NULL unless an entry, an argument or an assumption was given. */
static inline const pleat_call *call_if_given(const pleat_call *call)
{
    return call->argument_count > 0 || call->assumption_count > 0 || call->entry ? call : NULL;
}

/* Whether a file descriptor is a terminal, and NO_COLOR is not set. */
bool wants_colour(int descriptor);
/* `%name=value`, or a value alone. The word is cut in two. */
pleat_argument parse_argument(char *word);
/* `nan`, `inf`, or both with a comma or a space between. */
bool parse_stop_on(const char *text, unsigned *kinds);

/* platform.c */
void set_up_memory(void);
/* Memory to read a large file into, or NULL if it is better left to `malloc`. */
char *allocate_for_reading(size_t size);
/* `fread`, which may use a second thread unless `threads` is 1. */
size_t fill(char *bytes, size_t size, FILE *stream, unsigned threads);
/* A link such as /dev/fd/1 stands for an open descriptor, not for a name. */
typedef enum Descriptor { NO_DESCRIPTOR, OUR_DESCRIPTOR, OTHER_DESCRIPTOR } Descriptor;
Descriptor descriptors_in(const char *folder);

/* Returns its argument, the result of an allocation. If that is NULL, complains and exits. */
void *required(void *allocated) __attribute__((returns_nonnull));
/* The caller frees these. */
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *text_with(const char *format, va_list arguments) __attribute__((returns_nonnull));

/* Prints "pleat: error: ..." */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void complain_at(pleat_place place, const char *message);
void complain_with(const char *format, va_list arguments);
/* Says that it cannot "read" or "write" a file, and why, by `errno`. Returns the exit status. */
pleat_status complain_of_file(const char *verb, const char *name);
pleat_sink stream_sink(FILE *stream);
void print_diagnostics(FILE *stream, const pleat_context *context);
/* The length of a line of IR, less any such ending as ` loc(#loc85)`. */
size_t without_location_alias(const char *line, size_t length);
/* A line of the program that the IR was made from, which the caller frees. NULL unless the path is
 * that of a regular file with such a line. */
char *read_line_of(const char *path, unsigned line);
/* Only on a terminal, and not if NO_COLOR is set. */
void set_colour(FILE *stream, const char *code);
/* Escapes as a Writer does, so that users' text cannot drive the terminal. */
void print_safely(FILE *stream, Escape escape, const char *text, size_t length);

typedef struct Input {
    /* Followed by a NUL. */
    char *bytes;
    size_t length;
    bool is_mapped;
} Input;

/* These read standard input if the path is NULL, and complain if they fail. */
pleat_status read_bytes(const char *path, Input *input);
/* As UTF-8 whose lines end in LF or CRLF, however it was saved. `threads` is as in the options. */
pleat_status read_source(const char *path, unsigned threads, Input *input);
/* The same, but bytecode is mapped, so its weights are loaded only if they are used. That does not
 * suit a debugger, during whose session the file may be written again. */
pleat_status map_source(const char *path, unsigned threads, bool maps_text, Input *input);
/* False, with nothing said, unless it can be mapped and is bytecode or, if `maps_text`, a large
 * file of text that needs no conversion. */
bool map_file(const char *path, bool maps_text, Input *input);
/* Call it before a write to a stream with a buffer of that size. False if the stream is not a file
 * in which room can be reserved. */
bool reserve_block(FILE *stream, size_t block_size, size_t length);
void release_input(Input input);

/* Reads, or frees, the text of each of the request's definitions. */
pleat_status load_definitions(const Request *request);
void free_definitions(const Request *request);
/* The text of the one with that name, or NULL. */
const char *definitions_named(const Request *request, const char *name);
/* A context with the request's options and definitions. It is made even if those are refused. */
pleat_status open_context(const Request *request, pleat_context **context);

/* Output goes to a temporary file, which is renamed once it is whole. If the process ends before
 * that, the file is left as it was. */
typedef struct Output {
    FILE *stream;
    const char *path;
    char *final_path, *temporary_path;
    const struct Output *older;
    /* Control characters are replaced, as they always are for a terminal. */
    bool is_escaped;
    /* Room on the disk is reserved for each large block, just before it is written. */
    bool reserves_blocks;
    /* The first bytes of an unfinished UTF-8 character, kept for the next write. */
    char held[3];
    size_t held_length;
} Output;

/* These complain, and exit, when they fail. Outputs are closed in the reverse of their order. */
void open_output(const char *path, Output *output);
/* For an output that nobody watches as it grows. Call it for one only, before any write. */
void write_in_large_blocks(Output *output);
/* For a sink whose target is an Output. */
void write_output(void *target, const char *bytes, size_t length);
/* Unless `is_whole`, a file is left as it was. */
void close_output(Output *output, bool is_whole);
/* For a signal handler that ends the process. */
void remove_unfinished(void);

/* Reads the file of each argument `@path`, and complains if one cannot be read. */
pleat_status load_argument_files(pleat_argument *arguments, size_t count);
void free_argument_files(const pleat_argument *arguments, size_t count);
void save_npy(const char *path, pleat_bytes header, pleat_bytes elements);
/* `pleat run --npy PREFIX` */
pleat_status run_into_files(const Request *request, pleat_module *module, pleat_sink output);

pleat_status analyze(const Request *request, pleat_module *module, pleat_sink output);
pleat_status print_shapes(const Request *request, pleat_module *module, pleat_sink output);
void print_shape_report(const pleat_shape_report *report, bool is_json, pleat_sink output);
pleat_status check_pair(const Request *request, pleat_module *module, pleat_sink output);
pleat_status bisect(const Request *request);
pleat_status run_repl(const Request *request);
pleat_status serve_dap(const Request *request);
