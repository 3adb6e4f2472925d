/* NumPy's .npy format, versions 1 to 3: a header that is a Python dictionary, then the elements. */
#pragma once

#include "attrs/array/array.h"

/* A file's name and, for messages, the place in the program that it is for. */
typedef struct NpyFile {
    const char *name;
    Position position;
    String bytes;
    /* Whether the bytes outlive the array, which may then be read where it is. */
    bool is_lent;
} NpyFile;

/* The file's array, whose elements must suit that type. A fault in it is a usage error. */
Array *npy_read(Context *context, const NpyFile *file, const Type *element);

/* The same for bytes that are only the elements, of a type that has this code, such as `f4`. */
Array *npy_read_elements(Context *context, const NpyFile *file, const char *code, Integers extents,
                         const Type *element);

/* Whether NumPy has a type for it. That of `i4` is int8. */
bool npy_can_hold(const Type *element);

/* What precedes the array's packed elements in a file, in scratch memory. */
String npy_header(Context *context, const Array *array);
/* Those elements. An integer that does not fill its bytes is extended to them. */
const Array *npy_widened(Context *context, const Array *packed);
