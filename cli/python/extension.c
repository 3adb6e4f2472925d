/* The extension module, and the making and freeing of engines. */
#include "cli/python/engine.h"

#define METHOD(name, need)                                                         \
    static PyObject *call_##name(PyObject *engine, PyObject *arguments)            \
    {                                                                              \
        return call_exclusively((Engine *)engine, need, engine_##name, arguments); \
    }
#include "cli/python/methods.def"
#undef METHOD

static PyMethodDef methods[] = {
#define METHOD(name, need) {#name, call_##name, METH_VARARGS},
#include "cli/python/methods.def"
#undef METHOD
    {0}};

static bool start_engine(Engine *engine, pleat_options options)
{
    engine->borrowed = PyList_New(0);
    if (!engine->borrowed)
        return false;
    options.should_cancel = should_stop;
    options.cancel_target = engine;
    engine->context = pleat_context_create(&options);
    return engine->context || PyErr_NoMemory();
}

static PyObject *new_engine(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    pleat_options options = {0};
    unsigned long long memory_limit;
    unsigned compiling;
    if (!PyArg_ParseTuple(arguments, "IIIKII", &options.index_bits, &options.vscale,
                          &options.threads, &memory_limit, &options.growth, &compiling))
        return NULL;
    options.memory_limit = memory_limit;
    options.compiling = compiling;
    PyObject *engine = PyType_GenericAlloc(type, 0);
    if (engine && !start_engine((Engine *)engine, options))
        Py_CLEAR(engine);
    return engine;
}

static void free_engine(PyObject *object)
{
    Engine *engine = (Engine *)object;
    pleat_context_destroy(engine->context);
    Py_XDECREF(engine->borrowed);
    free_instance(object);
}

static PyType_Slot engine_slots[] = {
    {Py_tp_new, new_engine}, {Py_tp_dealloc, free_engine}, {Py_tp_methods, methods}, {0}};

static PyType_Spec engine_spec = {"pleat._core.Engine", sizeof(Engine), 0,
                                  Py_TPFLAGS_BASETYPE | Py_TPFLAGS_IMMUTABLETYPE, engine_slots};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "pleat._core", .m_size = -1};

PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = PyModule_Create(&definition);
    PyObject *type = module ? PyType_FromSpec(&engine_spec) : NULL;
    if (!type || !make_elements_type() || !set_up_ticker() ||
        PyModule_AddObjectRef(module, "Engine", type) < 0 ||
        PyModule_AddStringConstant(module, "version", PLEAT_VERSION) < 0)
        Py_CLEAR(module);
    Py_XDECREF(type);
    return module;
}
