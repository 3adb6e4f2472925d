/* Shapes and analyses, as the command's own reports. */
#include "cli/python/engine.h"
#include "cli/report/analyze.h"

static PyObject *shape_report(Engine *engine, const pleat_shape_report *report, bool is_json)
{
    Collector text;
    if (!open_collector(&text))
        return NULL;
    release_gil(engine);
    print_shape_report(report, is_json, stream_sink(text.stream));
    take_gil(engine);
    return close_collector(&text);
}

static PyObject *shapes(Engine *engine, const pleat_call *call)
{
    pleat_shape_report report;
    release_gil(engine);
    if (!has_finished(engine, pleat_shapes(engine->module, call, &report)))
        return NULL;
    PyObject *table = shape_report(engine, &report, false);
    return table ? Py_BuildValue("NN", table, shape_report(engine, &report, true)) : NULL;
}

PyObject *engine_shapes(Engine *engine, PyObject *arguments)
{
    return with_call(engine, arguments, false, shapes);
}

static PyObject *solve(Engine *engine, const pleat_call *call)
{
    engine->analysis = NULL;
    release_gil(engine);
    pleat_status status = pleat_analyze(engine->module, call_if_given(call), &engine->analysis);
    return none_if(has_finished(engine, status));
}

PyObject *engine_analyze(Engine *engine, PyObject *arguments)
{
    return with_call(engine, arguments, false, solve);
}

PyObject *engine_report(Engine *engine, PyObject *arguments)
{
    const char *format;
    Request request = {0};
    Collector text;
    if (!PyArg_ParseTuple(arguments, "sz", &format, &request.why) || !open_collector(&text))
        return NULL;
    request.prints_html = strcmp(format, "html") == 0;
    request.prints_json = strcmp(format, "json") == 0;
    release_gil(engine);
    pleat_status status = print_analysis(&request, (Report){engine->module, engine->analysis},
                                         stream_sink(text.stream));
    /* The name is not there if `why` gives nothing. */
    has_finished(engine, status == PLEAT_USAGE ? PLEAT_OK : status);
    return close_collector(&text);
}
