/* Strings, lists and long texts, from C to Python. */
#include "cli/python/engine.h"

PyObject *none_if(bool has_succeeded)
{
    return has_succeeded ? Py_NewRef(Py_None) : NULL;
}

PyObject *string_of_bytes(const char *bytes, size_t length)
{
    return PyUnicode_DecodeUTF8(or_empty(bytes), (Py_ssize_t)length, "replace");
}

PyObject *string_of(const char *text)
{
    return text ? string_of_bytes(text, strlen(text)) : Py_NewRef(Py_None);
}

void append_to(PyObject **list, PyObject *item)
{
    if (!item || PyList_Append(*list, item) < 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

PyObject *list_of(const void *items, size_t count, size_t size, PyObject *(*make)(const void *))
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++)
        append_to(&list, make((const char *)items + i * size));
    return list;
}

void free_instance(PyObject *object)
{
    PyTypeObject *type = Py_TYPE(object);
    freefunc free_memory = PyType_GetSlot(type, Py_tp_free);
    free_memory(object);
    Py_DECREF((PyObject *)type);
}

bool open_collector(Collector *collector)
{
    *collector = (Collector){0};
    collector->stream = open_memstream(&collector->bytes, &collector->length);
    return collector->stream || PyErr_NoMemory();
}

PyObject *close_collector(Collector *collector)
{
    bool is_whole = !ferror(collector->stream);
    is_whole &= fclose(collector->stream) == 0 && collector->bytes;
    PyObject *bytes = NULL;
    if (!PyErr_Occurred())
        bytes = is_whole
                    ? PyBytes_FromStringAndSize(collector->bytes, (Py_ssize_t)collector->length)
                    : PyErr_NoMemory();
    free(collector->bytes);
    return bytes;
}
