/* `pleat._core`: the calls of pleat.h as methods of one type. The package beside it, in Python,
 * gives them their shape. No call of a method, however wrong, may crash the interpreter:
 *
 * - An engine is a context with one module, and lets one call in at a time.
 * - Nothing that Python is given points into a context.
 * - The library runs without the GIL, and takes it back to call Python. An exception that is raised
 *   there is held until the library has returned. */
#pragma once

/* One build serves this release of Python and every later one. */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <pthread.h>

#include "cli/support/cli.h"

typedef struct Engine {
    PyObject base;
    pleat_context *context;
    /* Each is NULL until it is made. */
    pleat_module *module;
    pleat_analysis *analysis;
    pleat_debugger *debugger;
    /* A list of what the context points into, such as texts. */
    PyObject *borrowed;

    /* Who is inside a method. These change only under the GIL. */
    bool is_in_use;
    pthread_t user;
    pid_t process;
    bool is_on_main_thread;
    /* NULL unless the GIL is released. */
    PyThreadState *thread_state;
    /* The first that a callback has raised in this call, or NULL. */
    PyObject *exception;
} Engine;

/* What an engine must have for a method to be called. */
typedef enum Need { NEEDS_NOTHING, NEEDS_MODULE, NEEDS_ANALYSIS, NEEDS_DEBUGGER } Need;
typedef PyObject *Method(Engine *engine, PyObject *arguments);

/* engine.c */

/* Waits until no other thread is using the engine. */
PyObject *call_exclusively(Engine *engine, Need need, Method *method, PyObject *arguments);
void release_gil(Engine *engine);
void take_gil(Engine *engine);
/* Moves the exception that is being raised into the engine, and cancels the call. */
void hold_exception(Engine *engine);
/* What a status stands for, as an exception that is not yet raised. None for PLEAT_OK. */
PyObject *error_for(Engine *engine, pleat_status status);
/* Raises a UsageError, and returns false. It takes the message, which is bytes. */
bool refuse_usage(Engine *engine, PyObject *message);
/* Takes the GIL. Raises any exception that is held, or else that of the status. */
bool has_finished(Engine *engine, pleat_status status);
/* For the library to call without the GIL: runs Python's signal handlers. */
bool should_stop(void *engine);
/* Passes what a program prints to the engine's `_print`. */
pleat_sink program_output(Engine *engine);
/* Keeps an object until the context is destroyed. */
bool borrow(Engine *engine, PyObject *object);

/* ticker.c */

/* Call it once, before the rest. */
bool set_up_ticker(void);
/* Has pleat_poll called on the context every few milliseconds, until this is given NULL. */
void poll_regularly(pleat_context *context);

/* values.c */

/* None, or NULL if an exception is being raised. */
PyObject *none_if(bool has_succeeded);
/* None for NULL. What is not UTF-8 is replaced. */
PyObject *string_of(const char *text);
PyObject *string_of_bytes(const char *bytes, size_t length);
/* A list of what `make` gives for each item of a C array. */
PyObject *list_of(const void *items, size_t count, size_t size, PyObject *(*make)(const void *));
#define LIST_OF(items, count, make) list_of(items, count, sizeof *(items), make)
/* Appends a new reference, which is NULL if making it failed. Then the list is dropped too. */
void append_to(PyObject **list, PyObject *item);

/* The end of a destructor. */
void free_instance(PyObject *object);

/* Text that is gathered without the GIL. The struct must not move while it is open. */
typedef struct Collector {
    FILE *stream;
    char *bytes;
    size_t length;
} Collector;

bool open_collector(Collector *collector);
/* Returns bytes, unless an exception is being raised. */
PyObject *close_collector(Collector *collector);

/* arrays.c */

/* Call it once, before the rest. */
bool make_elements_type(void);
/* `(buffer, shape, poison)`, or None if there are no elements. `poison` is the number of the first
 * element that is poison, or None. */
PyObject *array_copying(const pleat_data *data);
/* The same, but the buffer is these elements, which it frees with pleat_free_elements. */
PyObject *array_owning(void *elements, const pleat_data *data);
/* The caller releases the view, which keeps the data where it is. */
bool view_as_data(PyObject *array, Py_buffer *view, pleat_data *data);

/* calls.c */

typedef struct ParsedCall {
    pleat_call call;
    /* One for each argument. */
    struct ArrayArgument *arrays;
    /* Only if the library keeps nothing of the arrays once it returns. */
    bool may_lend;
} ParsedCall;

/* From `(entry, arguments, assumptions, stop_on)`. Release the call even if this fails. */
bool parse_call(PyObject *tuple, ParsedCall *call);
void release_call(ParsedCall *call);
/* Does some work between those two. */
PyObject *with_call(Engine *engine, PyObject *tuple, bool may_lend,
                    PyObject *(*work)(Engine *engine, const pleat_call *call));
/* From `(name, text, dump)`, whose bytes the engine keeps. */
bool parse_source(Engine *engine, PyObject *tuple, pleat_source *source);

/* modules.c */

PyObject *printed_module(Engine *engine, pleat_module *module, unsigned flags);

#define METHOD(name, need) Method engine_##name;
#include "cli/python/methods.def"
#undef METHOD
