/* Reading, printing, running and folding. */
#include "cli/python/engine.h"

PyObject *engine_define(Engine *engine, PyObject *arguments)
{
    pleat_source source;
    if (!parse_source(engine, arguments, &source))
        return NULL;
    release_gil(engine);
    return none_if(has_finished(engine, pleat_define(engine->context, &source)));
}

PyObject *engine_read(Engine *engine, PyObject *arguments)
{
    pleat_source source;
    if (!parse_source(engine, arguments, &source))
        return NULL;
    if (engine->module)
        return PyErr_Format(PyExc_RuntimeError, "the engine already has a module");
    release_gil(engine);
    return none_if(has_finished(engine, pleat_read(engine->context, &source, &engine->module)));
}

PyObject *engine_represented_type(Engine *engine, PyObject *arguments)
{
    const char *type;
    if (!PyArg_ParseTuple(arguments, "s", &type))
        return NULL;
    return string_of(pleat_represented_type(engine->module, type) ?: type);
}

PyObject *printed_module(Engine *engine, pleat_module *module, unsigned flags)
{
    Collector text;
    if (!open_collector(&text))
        return NULL;
    release_gil(engine);
    has_finished(engine, pleat_print(module, flags, stream_sink(text.stream)));
    return close_collector(&text);
}

PyObject *engine_print(Engine *engine, PyObject *arguments)
{
    int is_generic;
    int has_locations;
    if (!PyArg_ParseTuple(arguments, "pp", &is_generic, &has_locations))
        return NULL;
    unsigned flags =
        (is_generic ? PLEAT_PRINT_GENERIC : 0) | (has_locations ? PLEAT_PRINT_LOCATIONS : 0);
    return printed_module(engine, engine->module, flags);
}

static PyObject *parameters_of(pleat_module *module, const pleat_op *function)
{
    const pleat_block *body = pleat_region_first_block(pleat_op_region(function, 0));
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < pleat_block_argument_count(body); i++) {
        const pleat_value *value = pleat_block_argument(body, i);
        append_to(&list, Py_BuildValue("NN", string_of(or_empty(pleat_value_name(module, value))),
                                       string_of(pleat_value_type(value))));
    }
    return list;
}

static PyObject *result_types_of(const pleat_op *function)
{
    PyObject *list = PyList_New(0);
    const char *type;
    for (size_t i = 0; list && (type = pleat_function_result_type(function, i)); i++)
        append_to(&list, string_of(type));
    return list;
}

PyObject *engine_signature(Engine *engine, PyObject *arguments)
{
    const char *entry;
    const pleat_op *function;
    if (!PyArg_ParseTuple(arguments, "z", &entry))
        return NULL;
    release_gil(engine);
    if (!has_finished(engine, pleat_find_entry(engine->module, entry, &function)))
        return NULL;
    return Py_BuildValue("NN", parameters_of(engine->module, function), result_types_of(function));
}

static PyObject *take_arrays(Engine *engine, const pleat_data *items, size_t count)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++)
        append_to(&list, array_owning(pleat_take_elements(engine->module, &items[i]), &items[i]));
    return list;
}

static PyObject *run(Engine *engine, const pleat_call *call)
{
    pleat_results results;
    release_gil(engine);
    if (!has_finished(engine,
                      pleat_run_for_data(engine->module, call, program_output(engine), &results)))
        return NULL;
    return Py_BuildValue("NN", take_arrays(engine, results.items, results.count),
                         take_arrays(engine, results.buffers, results.buffer_count));
}

PyObject *engine_run(Engine *engine, PyObject *arguments)
{
    return with_call(engine, arguments, true, run);
}

static PyObject *fold(Engine *engine, const pleat_call *call)
{
    release_gil(engine);
    return none_if(has_finished(engine, pleat_fold(engine->module, call_if_given(call))));
}

PyObject *engine_fold(Engine *engine, PyObject *arguments)
{
    return with_call(engine, arguments, false, fold);
}
