/* Stepping. Each record of pleat.h becomes a tuple of its fields. */
#include "cli/python/engine.h"

static PyObject *open_debugger(Engine *engine, const pleat_call *call)
{
    pleat_debug_options options = {program_output(engine), should_stop, engine};
    release_gil(engine);
    pleat_debug_close(engine->debugger);
    pleat_status status = pleat_debug_open(engine->module, call, &options, &engine->debugger);
    return none_if(has_finished(engine, status));
}

PyObject *engine_debug(Engine *engine, PyObject *arguments)
{
    return with_call(engine, arguments, false, open_debugger);
}

/* Moving. */

static PyObject *finish_move(Engine *engine, pleat_status status, const pleat_stop *stop)
{
    if (!has_finished(engine, status))
        return NULL;
    PyObject *error = error_for(engine, stop->failure);
    if (!error)
        return NULL;
    return Py_BuildValue("iKINNN", stop->reason, (unsigned long long)stop->step, stop->breakpoint,
                         string_of(stop->before), string_of(stop->after), error);
}

PyObject *engine_move(Engine *engine, PyObject *arguments)
{
    unsigned motion;
    pleat_stop stop;
    if (!PyArg_ParseTuple(arguments, "I", &motion))
        return NULL;
    if (motion > PLEAT_RUN)
        return PyErr_Format(PyExc_ValueError, "there is no motion %u", motion);
    release_gil(engine);
    return finish_move(engine, pleat_debug_move(engine->debugger, motion, &stop), &stop);
}

PyObject *engine_run_to(Engine *engine, PyObject *arguments)
{
    const char *location;
    pleat_stop stop;
    if (!PyArg_ParseTuple(arguments, "s", &location))
        return NULL;
    release_gil(engine);
    return finish_move(engine, pleat_debug_run_to(engine->debugger, location, &stop), &stop);
}

PyObject *engine_go_to(Engine *engine, PyObject *arguments)
{
    unsigned long long step;
    pleat_stop stop;
    if (!PyArg_ParseTuple(arguments, "K", &step))
        return NULL;
    release_gil(engine);
    return finish_move(engine, pleat_debug_go_to(engine->debugger, step, &stop), &stop);
}

/* Frames. */

PyObject *engine_frame_count(Engine *engine, PyObject *arguments)
{
    (void)arguments;
    return PyLong_FromSize_t(pleat_debug_frame_count(engine->debugger));
}

static PyObject *locations_from(const pleat_location *location)
{
    PyObject *list = PyList_New(0);
    for (; list && location; location = location->caller)
        append_to(&list, Py_BuildValue("NI", string_of(location->file), location->line));
    return list;
}

PyObject *engine_select(Engine *engine, PyObject *arguments)
{
    unsigned long long number;
    pleat_frame frame;
    if (!PyArg_ParseTuple(arguments, "K", &number))
        return NULL;
    release_gil(engine);
    if (!has_finished(engine, pleat_debug_select(engine->debugger, number, &frame)))
        return NULL;
    return Py_BuildValue("NNNIINNN", string_of(frame.function), string_of(frame.op),
                         string_of(frame.file), frame.line, frame.column,
                         string_of_bytes(frame.source_line, frame.source_line_length),
                         locations_from(frame.location), string_of(frame.iteration));
}

/* Values. */

static PyObject *variable_tuple(const void *item)
{
    const pleat_variable *variable = item;
    return Py_BuildValue("NNNN", string_of(variable->name), string_of(variable->value),
                         string_of(variable->remark), string_of(variable->aligned));
}

static PyObject *finish_listing(Engine *engine, pleat_status status, const pleat_variables *list)
{
    return has_finished(engine, status) ? LIST_OF(list->items, list->count, variable_tuple) : NULL;
}

PyObject *engine_variables(Engine *engine, PyObject *arguments)
{
    unsigned group;
    pleat_variables list;
    if (!PyArg_ParseTuple(arguments, "I", &group))
        return NULL;
    release_gil(engine);
    return finish_listing(engine, pleat_debug_variables(engine->debugger, group, &list), &list);
}

PyObject *engine_evaluate(Engine *engine, PyObject *arguments)
{
    const char *text;
    pleat_variables list;
    if (!PyArg_ParseTuple(arguments, "s", &text))
        return NULL;
    release_gil(engine);
    return finish_listing(engine, pleat_debug_evaluate(engine->debugger, text, &list), &list);
}

PyObject *engine_show(Engine *engine, PyObject *arguments)
{
    const char *expression;
    pleat_variable variable;
    if (!PyArg_ParseTuple(arguments, "s", &expression))
        return NULL;
    release_gil(engine);
    pleat_status status = pleat_debug_print(engine->debugger, expression, 0, &variable);
    return has_finished(engine, status) ? variable_tuple(&variable) : NULL;
}

PyObject *engine_value(Engine *engine, PyObject *arguments)
{
    const char *expression;
    const char *type;
    pleat_data data;
    if (!PyArg_ParseTuple(arguments, "s", &expression))
        return NULL;
    release_gil(engine);
    pleat_status status = pleat_debug_data(engine->debugger, expression, &data, &type);
    if (has_finished(engine, status))
        return Py_BuildValue("NN", string_of(type), array_owning((void *)data.elements, &data));
    pleat_free_elements((void *)data.elements);
    return NULL;
}

PyObject *engine_set(Engine *engine, PyObject *arguments)
{
    const char *expression;
    const char *value;
    if (!PyArg_ParseTuple(arguments, "ss", &expression, &value))
        return NULL;
    release_gil(engine);
    return none_if(has_finished(engine, pleat_debug_set(engine->debugger, expression, value)));
}

PyObject *engine_why(Engine *engine, PyObject *arguments)
{
    const char *expression;
    Collector text;
    if (!PyArg_ParseTuple(arguments, "s", &expression) || !open_collector(&text))
        return NULL;
    release_gil(engine);
    has_finished(engine, pleat_debug_why(engine->debugger, expression, stream_sink(text.stream)));
    return close_collector(&text);
}

/* Breakpoints. */

static PyObject *finish_adding(Engine *engine, pleat_status status, const pleat_breakpoint *added)
{
    return has_finished(engine, status) ? PyLong_FromUnsignedLong(added->number) : NULL;
}

PyObject *engine_add_breakpoint(Engine *engine, PyObject *arguments)
{
    const char *location;
    const char *condition;
    pleat_breakpoint added;
    if (!PyArg_ParseTuple(arguments, "sz", &location, &condition))
        return NULL;
    release_gil(engine);
    return finish_adding(engine, pleat_debug_break(engine->debugger, location, condition, &added),
                         &added);
}

PyObject *engine_add_watchpoint(Engine *engine, PyObject *arguments)
{
    const char *expression;
    pleat_breakpoint added;
    if (!PyArg_ParseTuple(arguments, "s", &expression))
        return NULL;
    release_gil(engine);
    return finish_adding(engine, pleat_debug_watch(engine->debugger, expression, &added), &added);
}

PyObject *engine_delete(Engine *engine, PyObject *arguments)
{
    unsigned number;
    if (!PyArg_ParseTuple(arguments, "I", &number))
        return NULL;
    release_gil(engine);
    return none_if(has_finished(engine, pleat_debug_delete(engine->debugger, number)));
}
