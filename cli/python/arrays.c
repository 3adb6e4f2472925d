/* Arrays cross as buffers of plain bytes with a shape. Python says what their elements are. */
#include "cli/python/engine.h"

/* Owns what a run gave, and so outlives its module. */
typedef struct OwnedElements {
    PyObject base;
    void *bytes;
    size_t size;
} OwnedElements;

static PyTypeObject *elements_type;

static int show_elements(PyObject *object, Py_buffer *view, int flags)
{
    const OwnedElements *elements = (OwnedElements *)object;
    return PyBuffer_FillInfo(view, object, elements->bytes, (Py_ssize_t)elements->size, 0, flags);
}

static void free_elements(PyObject *object)
{
    pleat_free_elements(((OwnedElements *)object)->bytes);
    free_instance(object);
}

bool make_elements_type(void)
{
    PyType_Slot slots[] = {{Py_bf_getbuffer, show_elements}, {Py_tp_dealloc, free_elements}, {0}};
    PyType_Spec spec = {"pleat._core.Elements", sizeof(OwnedElements), 0,
                        Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE, slots};
    elements_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return elements_type;
}

static PyObject *extent_number(const void *extent)
{
    return PyLong_FromLongLong(*(const int64_t *)extent);
}

static PyObject *first_poison(const pleat_data *data)
{
    if (!data->is_poison)
        return Py_NewRef(Py_None);
    size_t count = 1;
    for (size_t axis = 0; axis < data->rank; axis++)
        count *= (size_t)data->extents[axis];
    const bool *first = memchr(data->is_poison, true, count);
    return first ? PyLong_FromSsize_t(first - data->is_poison) : Py_NewRef(Py_None);
}

static PyObject *array_of(PyObject *elements, const pleat_data *data)
{
    return Py_BuildValue("NNN", elements, LIST_OF(data->extents, data->rank, extent_number),
                         first_poison(data));
}

PyObject *array_copying(const pleat_data *data)
{
    if (!data->elements)
        return Py_NewRef(Py_None);
    return array_of(PyByteArray_FromStringAndSize(data->elements, (Py_ssize_t)data->size), data);
}

PyObject *array_owning(void *elements, const pleat_data *data)
{
    if (!elements)
        return Py_NewRef(Py_None);
    OwnedElements *owner = (OwnedElements *)PyType_GenericAlloc(elements_type, 0);
    if (!owner) {
        pleat_free_elements(elements);
        return NULL;
    }
    owner->bytes = elements;
    owner->size = data->size;
    return array_of(&owner->base, data);
}

/* The format is not asked for, since NumPy has none for the types of ml_dtypes. */
bool view_as_data(PyObject *array, Py_buffer *view, pleat_data *data)
{
    static const int64_t no_extents[1];
    if (PyObject_GetBuffer(array, view, PyBUF_ND) < 0)
        return false;
    *data = (pleat_data){view->buf, (size_t)view->len, (size_t)view->ndim,
                         view->ndim > 0 ? view->shape : no_extents};
    return true;
}
