/* `pleat dap`: what its files share. The program has one thread, and a frame's id is one more than
 * its number. The lines that a frame's op comes from follow it as frames that share its values. */
#pragma once

#include "cli/dap/wire.h"
#include "cli/repl/repl.h"

enum { THREAD = 1 };

/* Each request to set breakpoints replaces all those of its kind. */
typedef enum BreakpointKind { AT_LINES, AT_FUNCTIONS, ON_DATA, BREAKPOINT_KINDS } BreakpointKind;

typedef struct Adapter {
    Wire wire;
    const Request *command_line;
    /* The value of `--dump`, or 0. */
    unsigned dump;
    /* Its debugger is NULL until a program has been launched. */
    Repl repl;
    char *path;
    pleat_call call;
    /* The arguments of the launch request, which `call` points into. */
    json_t *launch;
    /* 1 if the editor counts from 0. */
    int line_shift, column_shift;
    bool uses_uris;
    /* The `stop_on` of the exception filters, which adds to that of the launch. */
    unsigned filters;
    bool is_configured, has_started, has_ended, is_done;

    /* Requests that came while the program ran, and breakpoint requests that came before launch. */
    json_t *waiting, *early;
    /* A `continue` is interrupted to set breakpoints, and is then resumed. */
    bool is_continuing, must_resume;
    /* The breakpoints that are set, by kind, and the last id that was given out. */
    json_t *breakpoints[BREAKPOINT_KINDS];
    json_int_t breakpoint_count;
    /* What each `variablesReference` stands for, until the next move. */
    json_t *references;
    /* Why the present request failed, or NULL. */
    char *refusal;
} Adapter;

/* Each returns the body of its response, which may be NULL, or sets `refusal`. */
typedef json_t *Handler(Adapter *adapter, const json_t *arguments);

/* dap.c */
json_t *decline(Adapter *adapter, const char *format, ...) __attribute__((format(printf, 2, 3)));
void forget_refusal(Adapter *adapter);
/* Declines with the diagnostics, unless the status is PLEAT_OK. */
bool is_granted(Adapter *adapter, pleat_status status);
/* The message of the last call that failed. */
const char *last_error(const Adapter *adapter);
/* As a terminal would show them. The caller frees it. */
char *diagnostics_text(const pleat_context *context);

/* For pleat_debug_options. It reads the requests that have come meanwhile. */
bool editor_asks_to_pause(void *target);

/* program.c */
Handler launch;
/* Opens a file in `repl`. With NULL for `call`, it is only for finding lines in. */
bool open_program(Adapter *adapter, const char *path, const pleat_call *call);
void close_program(Adapter *adapter);
void move_and_report(Adapter *adapter, pleat_motion motion);
void start_program(Adapter *adapter);
/* Tells the editor of `repl.stop`. */
void report_stop(Adapter *adapter);
/* Sends `terminated`, unless it has been sent. */
void end_session(Adapter *adapter);

/* breakpoints.c */
Handler describe_data_breakpoint, set_exception_filters;
json_t *list_exception_filters(void);
/* Tells the debugger of the filters and the launch's `stopOn`. */
void apply_stop_on(Adapter *adapter);
json_t *set_breakpoints(Adapter *adapter, const json_t *arguments, BreakpointKind kind);
/* Sets those that came before the launch, and tells the editor what became of them. */
void set_early_breakpoints(Adapter *adapter);
/* What the editor calls the debugger's breakpoint, or 0 if it is not of that kind. */
json_int_t breakpoint_id(const Adapter *adapter, BreakpointKind kind, unsigned number);

/* places.c */
/* These take a path or a `file:` URI, and the caller frees the result. The second is NULL if there
 * is no such file. */
char *plain_path(const char *given);
char *real_path(const char *given);
enum { LISTING_REFERENCE = 1 };
json_t *send_listing(Adapter *adapter, const json_t *arguments);
json_t *describe_source(const Adapter *adapter);
/* Of the program that the IR was made from. */
json_t *describe_other_source(const Adapter *adapter, const char *file);
int column_for_editor(const Adapter *adapter, const pleat_frame *frame);

/* values.c */
Handler list_threads, list_frames, list_scopes, list_variables, set_variable, evaluate_for_editor;
/* Selects the frame of a variable that the editor shows, and returns an expression for it, which
 * the caller frees. */
char *expression_for(Adapter *adapter, const json_t *arguments);
