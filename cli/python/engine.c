/* Taking turns at an engine, the GIL, and errors. */
#include "cli/python/engine.h"

#include <unistd.h>

static bool refuse(const char *message)
{
    PyErr_SetString(PyExc_RuntimeError, message);
    return false;
}

/* The GIL guards the flag, so there is no lock that a fork could leave held. A wait is rare: only
 * an analysis or a debugger that threads share has one. */
static bool wait_for_turn(const Engine *engine)
{
    enum { PAUSE_IN_MICROSECONDS = 200 };
    while (engine->is_in_use) {
        if (engine->process != getpid())
            return refuse("this object was in use when the process forked");
        if (pthread_equal(engine->user, pthread_self()))
            return refuse("this object is in use by a call that has not returned");
        PyThreadState *state = PyEval_SaveThread();
        usleep(PAUSE_IN_MICROSECONDS);
        PyEval_RestoreThread(state);
        if (PyErr_CheckSignals() < 0)
            return false;
    }
    return true;
}

static bool meets(const Engine *engine, Need need)
{
    const void *needed[] = {[NEEDS_NOTHING] = engine,
                            [NEEDS_MODULE] = engine->module,
                            [NEEDS_ANALYSIS] = engine->analysis,
                            [NEEDS_DEBUGGER] = engine->debugger};
    return needed[need] || refuse("the engine is not ready for this call");
}

PyObject *call_exclusively(Engine *engine, Need need, Method *method, PyObject *arguments)
{
    if (!wait_for_turn(engine) || !meets(engine, need))
        return NULL;
    engine->is_in_use = true;
    engine->user = pthread_self();
    engine->process = getpid();
    engine->is_on_main_thread = gettid() == engine->process;
    PyObject *result = method(engine, arguments);
    engine->is_in_use = false;
    return result;
}

void release_gil(Engine *engine)
{
    engine->thread_state = PyEval_SaveThread();
    if (engine->is_on_main_thread)
        poll_regularly(engine->context);
}

void take_gil(Engine *engine)
{
    if (engine->is_on_main_thread)
        poll_regularly(NULL);
    PyEval_RestoreThread(engine->thread_state);
    engine->thread_state = NULL;
}

void hold_exception(Engine *engine)
{
    PyObject *type;
    PyObject *traceback;
    PyErr_Fetch(&type, &engine->exception, &traceback);
    PyErr_NormalizeException(&type, &engine->exception, &traceback);
    if (traceback)
        PyException_SetTraceback(engine->exception, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    pleat_cancel(engine->context);
}

static PyObject *diagnostic_tuple(const void *item)
{
    const pleat_diagnostic *diagnostic = item;
    return Py_BuildValue("NNII", string_of(diagnostic->message), string_of(diagnostic->file),
                         diagnostic->line, diagnostic->column);
}

static PyObject *printed_diagnostics(const Engine *engine)
{
    Collector text;
    if (!open_collector(&text))
        return NULL;
    print_diagnostics(text.stream, engine->context);
    return close_collector(&text);
}

/* Takes `cause`, which is what a callback raised, or None. */
static PyObject *error_with_cause(Engine *engine, pleat_status status, PyObject *cause)
{
    size_t count;
    const pleat_diagnostic *diagnostics = pleat_diagnostics(engine->context, &count);
    return PyObject_CallMethod(&engine->base, "_error", "iNNN", status, printed_diagnostics(engine),
                               LIST_OF(diagnostics, count, diagnostic_tuple), cause);
}

PyObject *error_for(Engine *engine, pleat_status status)
{
    PyObject *none = Py_NewRef(Py_None);
    return status == PLEAT_OK ? none : error_with_cause(engine, status, none);
}

/* Takes the error, which is NULL if another exception is being raised. */
static bool raise_error(PyObject *error)
{
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return false;
}

bool refuse_usage(Engine *engine, PyObject *message)
{
    return raise_error(
        PyObject_CallMethod(&engine->base, "_error", "iN()O", PLEAT_USAGE, message, Py_None));
}

bool has_finished(Engine *engine, pleat_status status)
{
    take_gil(engine);
    PyObject *cause = engine->exception;
    if (status == PLEAT_OK && !cause)
        return true;
    engine->exception = NULL;
    pleat_uncancel(engine->context);
    return raise_error(error_with_cause(engine, status, cause ? cause : Py_NewRef(Py_None)));
}

/* Python handles signals on its main thread alone, so no other need wait for the GIL. If the
 * GIL is held, a hook has called the library, and Python sees to its signals itself. */
bool should_stop(void *engine)
{
    Engine *own = engine;
    if (!own->exception && own->thread_state && own->is_on_main_thread) {
        take_gil(own);
        if (PyErr_CheckSignals() < 0)
            hold_exception(own);
        release_gil(own);
    }
    return own->exception;
}

static void print_output(void *target, const char *bytes, size_t length)
{
    Engine *engine = target;
    if (engine->exception || length == 0)
        return;
    take_gil(engine);
    PyObject *result = PyObject_CallMethod(&engine->base, "_print", "N",
                                           PyBytes_FromStringAndSize(bytes, (Py_ssize_t)length));
    if (!result)
        hold_exception(engine);
    Py_XDECREF(result);
    release_gil(engine);
}

pleat_sink program_output(Engine *engine)
{
    return (pleat_sink){print_output, engine};
}

bool borrow(Engine *engine, PyObject *object)
{
    return PyList_Append(engine->borrowed, object) == 0;
}
