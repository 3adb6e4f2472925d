/* Checking and bisecting. Each record of pleat.h becomes a tuple of its fields. */
#include "cli/python/engine.h"

static PyObject *listed_string(const void *text)
{
    return string_of(*(const char *const *)text);
}

static PyObject *value_tuple(const void *item)
{
    const pleat_check_value *value = item;
    return Py_BuildValue("NNN", string_of(value->name), string_of(value->type),
                         array_copying(&value->data));
}

static PyObject *values_of(pleat_check_values values)
{
    return LIST_OF(values.items, values.count, value_tuple);
}

static PyObject *comparison_tuple(const void *item)
{
    const pleat_comparison *it = item;
    return Py_BuildValue(
        "ii(NNLLLNNNN)(NNN)", it->verdict, it->method, string_of(it->function),
        string_of(it->summary), (long long)it->tried, (long long)it->defined,
        (long long)it->undecided, LIST_OF(it->input, it->input_count, listed_string),
        string_of(it->circumstances), string_of(it->before), string_of(it->after),
        values_of(it->arguments), values_of(it->before_results), values_of(it->after_results));
}

typedef struct Checking {
    Engine *engine;
    pleat_check_options options;
    Collector text;
    /* NULL once it could not be added to. */
    PyObject *comparisons;
} Checking;

static void keep_comparison(const pleat_comparison *comparison, void *target)
{
    Checking *checking = target;
    Engine *engine = checking->engine;
    if (engine->exception)
        return;
    take_gil(engine);
    append_to(&checking->comparisons, comparison_tuple(comparison));
    if (!checking->comparisons)
        hold_exception(engine);
    release_gil(engine);
}

/* As has_finished, but a difference or a function that was not compared is no error. */
static bool has_verdict(Engine *engine, pleat_status status)
{
    return has_finished(engine,
                        status == PLEAT_FAILED || status == PLEAT_LIMIT ? PLEAT_OK : status);
}

/* `(error, comparisons)` */
static PyObject *check(Checking *checking, PyObject *source_tuple)
{
    Engine *engine = checking->engine;
    pleat_source source;
    pleat_module *after;
    if (!parse_source(engine, source_tuple, &source))
        return NULL;
    release_gil(engine);
    if (!has_finished(engine, pleat_read(engine->context, &source, &after)))
        return NULL;
    checking->comparisons = PyList_New(0);
    if (!checking->comparisons)
        return NULL;
    checking->options.report = keep_comparison;
    checking->options.report_target = checking;
    release_gil(engine);
    pleat_status status =
        pleat_check(engine->module, after, &checking->options, stream_sink(checking->text.stream));
    if (has_verdict(engine, status))
        return Py_BuildValue("NN", error_for(engine, status), checking->comparisons);
    Py_XDECREF(checking->comparisons);
    return NULL;
}

static PyObject *step_tuple(const void *item)
{
    const pleat_step *step = item;
    return Py_BuildValue("NNN", string_of(step->pass), string_of(step->symbol),
                         LIST_OF(step->comparisons, step->comparison_count, comparison_tuple));
}

static PyObject *versions_of(Engine *engine, const pleat_bisection *bisection)
{
    pleat_module *versions[] = {bisection->before, bisection->after};
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && bisection->wrong_pass && i < 2; i++)
        append_to(&list, printed_module(engine, versions[i], 0));
    return list;
}

static PyObject *bisect_sources(Checking *checking, const pleat_source *sources, size_t count)
{
    Engine *engine = checking->engine;
    pleat_bisection found;
    release_gil(engine);
    pleat_status status = pleat_bisect(engine->context, sources, count, &checking->options,
                                       stream_sink(checking->text.stream), &found);
    PyObject *error = has_verdict(engine, status) ? error_for(engine, status) : NULL;
    PyObject *versions = error ? versions_of(engine, &found) : NULL;
    if (versions)
        return Py_BuildValue("NNNNNN", error, LIST_OF(found.steps, found.step_count, step_tuple),
                             string_of(found.wrong_pass), string_of(found.uncompared_pass),
                             string_of(found.first_pass), versions);
    Py_XDECREF(error);
    return NULL;
}

/* `(error, steps, wrong_pass, uncompared_pass, first_pass, versions)` */
static PyObject *bisect_all(Checking *checking, PyObject *source_tuples)
{
    Py_ssize_t count = PyTuple_Size(source_tuples);
    pleat_source *sources = PyMem_Calloc((size_t)count, sizeof *sources);
    bool is_parsed = sources || PyErr_NoMemory();
    for (Py_ssize_t i = 0; is_parsed && i < count; i++)
        is_parsed = parse_source(checking->engine, PyTuple_GetItem(source_tuples, i), &sources[i]);
    PyObject *result = is_parsed ? bisect_sources(checking, sources, (size_t)count) : NULL;
    PyMem_Free(sources);
    return result;
}

static bool parse_options(PyObject *tuple, const pleat_call *call, pleat_check_options *options)
{
    int poison;
    int overlap;
    int proofs;
    *options = (pleat_check_options){
        .entry = call->entry, .arguments = call->arguments, .argument_count = call->argument_count};
    if (!PyArg_ParseTuple(tuple, "IIIdppp", &options->inputs, &options->steps, &options->seed,
                          &options->tolerance, &poison, &overlap, &proofs))
        return false;
    options->tries_poison = poison;
    options->forbids_overlap = !overlap;
    options->skips_proofs = !proofs;
    return true;
}

/* From `(sources, call, options)` to `(text, findings)`. */
static PyObject *compare(Engine *engine, PyObject *arguments,
                         PyObject *(*find)(Checking *checking, PyObject *sources))
{
    PyObject *sources;
    PyObject *call_tuple;
    PyObject *options;
    if (!PyArg_ParseTuple(arguments, "O!OO", &PyTuple_Type, &sources, &call_tuple, &options))
        return NULL;
    ParsedCall call = {0};
    Checking checking = {engine};
    PyObject *result = NULL;
    if (parse_call(call_tuple, &call) && parse_options(options, &call.call, &checking.options) &&
        open_collector(&checking.text)) {
        PyObject *findings = find(&checking, sources);
        result = Py_BuildValue("NN", close_collector(&checking.text), findings);
    }
    release_call(&call);
    return result;
}

PyObject *engine_check(Engine *engine, PyObject *arguments)
{
    return compare(engine, arguments, check);
}

PyObject *engine_bisect(Engine *engine, PyObject *arguments)
{
    return compare(engine, arguments, bisect_all);
}
