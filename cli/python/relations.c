/* Relations between values. Python names an op by its line, and a value as the source does. */
#include "cli/python/engine.h"

typedef struct Scope {
    Engine *engine;
    unsigned line;
    /* The first on that line. */
    const pleat_op *op;
} Scope;

static void note_op_on_line(const pleat_op *op, void *data)
{
    Scope *scope = data;
    if (!scope->op && pleat_op_parent(op) &&
        pleat_op_place(scope->engine->module, op).line == scope->line)
        scope->op = op;
}

static bool find_op(Scope *scope)
{
    pleat_walk(pleat_module_op(scope->engine->module), note_op_on_line, scope);
    return scope->op ||
           refuse_usage(scope->engine, PyBytes_FromFormat("no op starts on line %u", scope->line));
}

static bool is_named(const Scope *scope, const pleat_value *value, const char *name)
{
    return strcmp(or_empty(pleat_value_name(scope->engine->module, value)), name) == 0;
}

static const pleat_value *value_in_block(const Scope *scope, const pleat_block *block,
                                         const char *name)
{
    for (size_t i = 0; i < pleat_block_argument_count(block); i++)
        if (is_named(scope, pleat_block_argument(block, i), name))
            return pleat_block_argument(block, i);
    for (const pleat_op *op = pleat_block_first_op(block); op; op = pleat_op_next(op))
        for (size_t i = 0; i < pleat_op_result_count(op); i++)
            if (is_named(scope, pleat_op_result(op, i), name))
                return pleat_op_result(op, i);
    return NULL;
}

/* The first block of the region that holds a block. */
static const pleat_block *entry_of(const pleat_block *block)
{
    for (size_t i = 0;; i++) {
        const pleat_block *entry =
            pleat_region_first_block(pleat_op_region(pleat_block_parent(block), i));
        for (const pleat_block *other = entry; other; other = pleat_block_next(other))
            if (other == block)
                return entry;
    }
}

/* The library itself refuses one that the op cannot use. */
static const pleat_value *find_value(const Scope *scope, const char *name)
{
    const pleat_value *value = NULL;
    for (const pleat_op *op = scope->op; !value && pleat_op_parent(op); op = pleat_op_parent(op))
        for (const pleat_block *block = entry_of(pleat_op_block(op)); block && !value;
             block = pleat_block_next(block))
            value = value_in_block(scope, block, name);
    return value;
}

/* `(name, axis, offset)`, with None for no value, and -1 for no axis. */
static bool parse_quantity(const Scope *scope, PyObject *tuple, pleat_quantity *quantity)
{
    const char *name;
    int axis;
    long long offset;
    if (!PyArg_ParseTuple(tuple, "ziL", &name, &axis, &offset))
        return false;
    *quantity = (pleat_quantity){.value = name ? find_value(scope, name) : NULL,
                                 .offset = offset,
                                 .is_extent = axis >= 0,
                                 .axis = axis >= 0 ? (unsigned)axis : 0};
    return !name || quantity->value ||
           refuse_usage(scope->engine,
                        PyBytes_FromFormat("there is no value %s on line %u", name, scope->line));
}

PyObject *engine_compare(Engine *engine, PyObject *arguments)
{
    Scope scope = {engine};
    PyObject *left;
    PyObject *right;
    unsigned order;
    pleat_relation relation;
    if (!PyArg_ParseTuple(arguments, "IOIO", &scope.line, &left, &order, &right) ||
        !find_op(&scope) || !parse_quantity(&scope, left, &relation.left) ||
        !parse_quantity(&scope, right, &relation.right))
        return NULL;
    if (order > PLEAT_GREATER)
        return PyErr_Format(PyExc_ValueError, "there is no order %u", order);
    relation.order = order;
    pleat_verdict verdict;
    release_gil(engine);
    if (!has_finished(engine, pleat_compare(engine->analysis, scope.op, &relation, &verdict)))
        return NULL;
    return verdict == PLEAT_OPEN ? Py_NewRef(Py_None) : PyBool_FromLong(verdict == PLEAT_PROVED);
}

static PyObject *find_bound(Engine *engine, const Scope *scope, const pleat_bound_request *request)
{
    pleat_bound bound;
    release_gil(engine);
    pleat_status status = pleat_find_bound(engine->analysis, scope->op, request, &bound);
    return has_finished(engine, status) ? string_of(bound.text) : NULL;
}

PyObject *engine_bound(Engine *engine, PyObject *arguments)
{
    Scope scope = {engine};
    PyObject *of;
    int is_upper;
    PyObject *tuples;
    pleat_bound_request request;
    if (!PyArg_ParseTuple(arguments, "IOpO!", &scope.line, &of, &is_upper, &PyTuple_Type,
                          &tuples) ||
        !find_op(&scope) || !parse_quantity(&scope, of, &request.of))
        return NULL;
    Py_ssize_t count = PyTuple_Size(tuples);
    pleat_quantity *terms = PyMem_Calloc((size_t)count, sizeof *terms);
    bool is_parsed = terms || PyErr_NoMemory();
    for (Py_ssize_t i = 0; is_parsed && i < count; i++)
        is_parsed = parse_quantity(&scope, PyTuple_GetItem(tuples, i), &terms[i]);
    request = (pleat_bound_request){request.of, is_upper, terms, (size_t)count};
    PyObject *text = is_parsed ? find_bound(engine, &scope, &request) : NULL;
    PyMem_Free(terms);
    return text;
}
