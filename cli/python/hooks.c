/* Ops and external functions that are written in Python. The engine's `_invoke` calls them. */
#include "cli/python/engine.h"

/* It lies in a bytearray that only the engine has. */
typedef struct Hook {
    Engine *engine;
    /* What Python knows it by. */
    int number;
    bool is_op;
} Hook;

/* Copies, since Python may keep them. An indirect call has its callee before them. */
static PyObject *operands_of(const pleat_eval *eval)
{
    size_t skipped = pleat_op_operand_count(eval->op) - eval->operand_count;
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < eval->operand_count; i++) {
        const char *type = pleat_value_type(pleat_op_operand(eval->op, skipped + i));
        append_to(&list, Py_BuildValue("NN", string_of(type), array_copying(&eval->operands[i])));
    }
    return list;
}

static PyObject *result_types_of(const pleat_op *op)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < pleat_op_result_count(op); i++)
        append_to(&list, string_of(pleat_value_type(pleat_op_result(op, i))));
    return list;
}

static PyObject *attributes_of(const Hook *hook, const pleat_op *op)
{
    pleat_module *module = hook->engine->module;
    PyObject *list = PyList_New(0);
    const char *name;
    for (size_t i = 0; list && hook->is_op && (name = pleat_op_attribute_name(module, op, i)); i++)
        append_to(&list, Py_BuildValue("NN", string_of(name),
                                       string_of(pleat_op_attribute(module, op, name))));
    return list;
}

typedef pleat_status Setter(pleat_eval *eval, size_t index, pleat_data data);

/* Passes over None. The library itself records what it refuses. */
static bool set_each(pleat_eval *eval, Setter *set, PyObject *arrays)
{
    for (Py_ssize_t i = 0; i < PyTuple_Size(arrays); i++) {
        PyObject *array = PyTuple_GetItem(arrays, i);
        Py_buffer view;
        pleat_data data;
        if (array == Py_None)
            continue;
        if (!view_as_data(array, &view, &data))
            return false;
        set(eval, (size_t)i, data);
        PyBuffer_Release(&view);
    }
    return true;
}

static bool invoke(const Hook *hook, pleat_eval *eval)
{
    PyObject *answer =
        PyObject_CallMethod(&hook->engine->base, "_invoke", "iNNN", hook->number, operands_of(eval),
                            result_types_of(eval->op), attributes_of(hook, eval->op));
    PyObject *results;
    PyObject *buffers;
    bool is_done =
        answer &&
        PyArg_ParseTuple(answer, "O!O!", &PyTuple_Type, &results, &PyTuple_Type, &buffers) &&
        set_each(eval, pleat_set_result, results) && set_each(eval, pleat_set_buffer, buffers);
    Py_XDECREF(answer);
    return is_done;
}

static pleat_status run_hook(pleat_eval *eval)
{
    const Hook *hook = eval->user;
    Engine *engine = hook->engine;
    if (engine->exception)
        return PLEAT_FAILED;
    take_gil(engine);
    if (!invoke(hook, eval))
        hold_exception(engine);
    release_gil(engine);
    return engine->exception ? PLEAT_FAILED : PLEAT_OK;
}

static Hook *keep_hook(Engine *engine, Hook hook)
{
    PyObject *memory = PyByteArray_FromStringAndSize((const char *)&hook, sizeof hook);
    Hook *kept = memory && borrow(engine, memory) ? (Hook *)PyByteArray_AsString(memory) : NULL;
    Py_XDECREF(memory);
    return kept;
}

PyObject *engine_add_hook(Engine *engine, PyObject *arguments)
{
    pleat_definition definition = {.run = run_hook};
    int number;
    int is_op;
    int is_pure;
    if (!PyArg_ParseTuple(arguments, "ispp", &number, &definition.name, &is_op, &is_pure))
        return NULL;
    definition.is_pure = is_pure;
    definition.user = keep_hook(engine, (Hook){engine, number, is_op});
    if (!definition.user)
        return NULL;
    release_gil(engine);
    pleat_status status =
        (is_op ? pleat_define_op : pleat_define_function)(engine->context, &definition);
    return none_if(has_finished(engine, status));
}
