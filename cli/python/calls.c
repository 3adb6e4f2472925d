/* Calls and sources, from Python to C. They come as tuples, which nothing can change while the
 * library reads the strings in them. */
#include "cli/python/engine.h"

typedef struct ArrayArgument {
    Py_buffer view;
    pleat_data data;
} ArrayArgument;

/* `(name, value, is_lent)`, where the value is text or an array. */
static bool parse_one_argument(PyObject *tuple, pleat_argument *argument, ArrayArgument *array)
{
    PyObject *value;
    int is_lent;
    if (!PyArg_ParseTuple(tuple, "zOp", &argument->name, &value, &is_lent))
        return false;
    if (PyUnicode_Check(value))
        return PyArg_Parse(value, "s", &argument->text);
    argument->data = &array->data;
    argument->is_lent = is_lent;
    return view_as_data(value, &array->view, &array->data);
}

static bool parse_arguments(PyObject *tuple, ParsedCall *call)
{
    size_t count = (size_t)PyTuple_Size(tuple);
    pleat_argument *arguments = PyMem_Calloc(count, sizeof *arguments);
    call->call.arguments = arguments;
    call->arrays = PyMem_Calloc(count, sizeof *call->arrays);
    if (!arguments || !call->arrays)
        return PyErr_NoMemory();
    call->call.argument_count = count;
    for (size_t i = 0; i < count; i++) {
        if (!parse_one_argument(PyTuple_GetItem(tuple, (Py_ssize_t)i), &arguments[i],
                                &call->arrays[i]))
            return false;
        arguments[i].is_lent &= call->may_lend;
    }
    return true;
}

static bool parse_assumptions(PyObject *tuple, pleat_call *call)
{
    call->assumption_count = (size_t)PyTuple_Size(tuple);
    const char **assumptions = PyMem_Calloc(call->assumption_count, sizeof *assumptions);
    call->assumptions = assumptions;
    if (!assumptions)
        return PyErr_NoMemory();
    for (size_t i = 0; i < call->assumption_count; i++)
        if (!PyArg_Parse(PyTuple_GetItem(tuple, (Py_ssize_t)i), "s", &assumptions[i]))
            return false;
    return true;
}

bool parse_call(PyObject *tuple, ParsedCall *call)
{
    PyObject *arguments;
    PyObject *assumptions;
    return PyArg_ParseTuple(tuple, "zO!O!I", &call->call.entry, &PyTuple_Type, &arguments,
                            &PyTuple_Type, &assumptions, &call->call.stop_on) &&
           parse_arguments(arguments, call) && parse_assumptions(assumptions, &call->call);
}

void release_call(ParsedCall *call)
{
    for (size_t i = 0; i < call->call.argument_count; i++)
        PyBuffer_Release(&call->arrays[i].view);
    PyMem_Free(call->arrays);
    PyMem_Free((void *)call->call.arguments);
    PyMem_Free((void *)call->call.assumptions);
}

PyObject *with_call(Engine *engine, PyObject *tuple, bool may_lend,
                    PyObject *(*work)(Engine *engine, const pleat_call *call))
{
    ParsedCall call = {.may_lend = may_lend};
    PyObject *result = parse_call(tuple, &call) ? work(engine, &call.call) : NULL;
    release_call(&call);
    return result;
}

/* A bytes object ends in a NUL, as a source must. */
bool parse_source(Engine *engine, PyObject *tuple, pleat_source *source)
{
    PyObject *name;
    PyObject *text;
    *source = (pleat_source){0};
    if (!PyArg_ParseTuple(tuple, "SSI", &name, &text, &source->dump))
        return false;
    source->name = PyBytes_AsString(name);
    source->text = PyBytes_AsString(text);
    source->length = (size_t)PyBytes_Size(text);
    return borrow(engine, name) && borrow(engine, text);
}
