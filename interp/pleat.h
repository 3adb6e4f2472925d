/* Pleat: reads MLIR, and folds or runs it.
 *
 * A context owns everything that is made in it, and frees it all when it is destroyed. Contexts
 * share nothing, so each may be used on a thread of its own. No function exits or prints: one that
 * fails returns a status, and pleat_diagnostics says why. */
#ifndef PLEAT_H
#define PLEAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define PLEAT_VERSION "0.1.0"

typedef struct pleat_context pleat_context;
typedef struct pleat_module pleat_module;

/* These are also the exit codes of the `pleat` command. */
typedef enum pleat_status {
    PLEAT_OK,
    /* The input cannot be read, or is not valid. */
    PLEAT_INVALID,
    /* The entry or the arguments do not fit the module. */
    PLEAT_USAGE,
    /* The program failed: undefined behaviour, an assertion or a shape constraint. */
    PLEAT_FAILED,
    /* A limit was reached, or an op without semantics had to be run. */
    PLEAT_LIMIT,
} pleat_status;

/* Zero means the default for each. */
typedef struct pleat_options {
    /* The width of `index`, up to 64. By default it is 64, and ops of the `index` dialect fold
     * only where 32 bits would give the same. */
    unsigned index_bits;
    /* What scalable vectors are scaled by when running. By default 1. */
    unsigned vscale;
    /* The most threads that a kernel uses. By default one for each processor. */
    unsigned threads;
    /* In bytes. By default 16 GiB. */
    size_t memory_limit;
} pleat_options;

/* `options` may be NULL. Returns NULL if memory is short or an option is out of range. */
pleat_context *pleat_context_create(const pleat_options *options);
void pleat_context_destroy(pleat_context *context);

typedef struct pleat_diagnostic {
    /* The first of a list is the error, and the rest are notes. */
    const char *message;
    /* NULL if it is not about a place in some text. Lines and columns count from 1, in bytes. */
    const char *file;
    unsigned line, column;
    /* The whole line, which does not end in a NUL. */
    const char *source_line;
    size_t source_line_length;
} pleat_diagnostic;

/* Why the last call that failed did so. */
const pleat_diagnostic *pleat_diagnostics(const pleat_context *context, size_t *count);

typedef struct pleat_source {
    /* For diagnostics. */
    const char *name;
    /* UTF-8, followed by a NUL. It is not copied, and must outlive the context. */
    const char *text;
    size_t length;
    /* The line that the text starts on, if it is part of a larger file. */
    unsigned first_line;
} pleat_source;

/* Reads and verifies a module. */
pleat_status pleat_read(pleat_context *context, const pleat_source *source, pleat_module **module);

/* Receives output, piece by piece. */
typedef struct pleat_sink {
    void (*write)(void *target, const char *bytes, size_t length);
    void *target;
} pleat_sink;

enum { PLEAT_PRINT_GENERIC = 1, PLEAT_PRINT_LOCATIONS = 2 };

pleat_status pleat_print(pleat_module *module, unsigned flags, pleat_sink sink);

typedef struct pleat_bytes {
    const void *bytes;
    size_t length;
} pleat_bytes;

typedef struct pleat_argument {
    /* Such as "%n". With NULL it is for the first parameter that has no argument yet. */
    const char *name;
    /* A literal, a type or "?", as docs/commands.md describes. */
    const char *text;
    /* The contents of a NumPy file, or NULL bytes. With them, `text` is only the file's name. */
    pleat_bytes npy;
} pleat_argument;

typedef struct pleat_call {
    /* Without the `@`. With NULL it is `main`, or else the only public function. */
    const char *entry;
    /* A parameter that is given none is unknown. */
    const pleat_argument *arguments;
    size_t argument_count;
} pleat_call;

/* Folds all that is known into the module. Unless `call` is NULL, its entry is first specialised
 * to its arguments. After PLEAT_LIMIT the module may be half rewritten, and must not be used. */
pleat_status pleat_fold(pleat_module *module, const pleat_call *call);

/* Runs the entry. The sink receives what the program prints, and then one line for each result. If
 * an argument is not a constant, nothing is run, and the results are what is still known. */
pleat_status pleat_run(pleat_module *module, const pleat_call *call, pleat_sink sink);

/* Receives each result as the contents of a NumPy file, in two pieces. Returns the name that it
 * gave the file, which must last until the next call, or NULL to stop with PLEAT_INVALID. */
typedef struct pleat_saver {
    const char *(*save)(void *target, size_t result, pleat_bytes header, pleat_bytes elements);
    void *target;
} pleat_saver;

/* As pleat_run, but the results are also saved, and a long one's line has only its file and type.
 * None is saved if one is unknown or of a type that NumPy lacks (PLEAT_USAGE), or if one holds
 * poison (PLEAT_FAILED). */
pleat_status pleat_run_and_save(pleat_module *module, const pleat_call *call, pleat_sink sink,
                                pleat_saver saver);

/* Runs each public function that takes no arguments, in order, until one fails. */
pleat_status pleat_run_all(pleat_module *module, pleat_sink sink);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
