/* Elements as MLIR's raw bytes, which bytecode holds as they are and text in hexadecimal. */
#pragma once

#include "attrs/builtin/attr.h"

/* Whether so many bytes are exactly the elements of a shaped type, each in bytes of its own. */
bool fills_raw(const Type *type, size_t size);
/* Whether the raw form of an element is also ours. */
bool is_stored_raw(const Type *element);

/* These two borrow the bytes where they can, so those must outlive the context. They always
 * copy a splat, and elements that are not stored raw. */

/* From bytes that fill the extents. */
Array *array_of_raw(Context *context, const Type *element, Integers extents, String bytes);
/* Gives a `dense_resource` its elements. */
void hold_resource(Attr *attr, Array *elements);
/* The bytes may also be those of a splat, or packed booleans. NULL if they do not fit the type. */
Array *dense_of_raw(Context *context, const Type *type, String bytes);

/* The value of a typed attribute, which is decoded now if it was deferred. */
Fact elements_value(Context *context, const Attr *attr);
