/* Tells the debugger which elements a kernel reads for which that it writes.
 *
 * Kernels are made of a few operations on arrays: the strided copy, the map, the loop nest, and
 * getting and setting one element. Each of those reports itself to the context's observer, if there
 * is one, and reports nothing that it does on the way. A kernel with a quicker way of its own
 * does not take it while there is an observer. */
#pragma once

#include "attrs/array/array.h"

/* At each position, every target is written with something that depends on every source there. All
 * have the same extents. A target that is read too is among the sources, as the same pointer. */
typedef struct ArrayWrite {
    const Array *const *targets, *const *sources;
    size_t target_count, source_count;
} ArrayWrite;

typedef struct ArrayObserver ArrayObserver;
/* The array is one element, of rank 0. */
typedef void ElementReport(ArrayObserver *observer, const Array *element, Fact value);

struct ArrayObserver {
    void (*write)(ArrayObserver *observer, const ArrayWrite *write);
    /* Either may be NULL. */
    ElementReport *get, *set;
};

/* For an operation that writes by a loop of its own. */
INLINE void report_write(Context *context, ArrayWrite write)
{
    if (UNLIKELY(context->observer))
        context->observer->write(context->observer, &write);
}

/* These two go around an operation that reports itself. */

INLINE ArrayObserver *pause_observer(Context *context)
{
    ArrayObserver *observer = context->observer;
    context->observer = NULL;
    return observer;
}

INLINE void resume_observer(Context *context, ArrayObserver *observer, ArrayWrite write)
{
    context->observer = observer;
    report_write(context, write);
}

/* It is no counted object, and so lasts only as long as the array's storage. */
INLINE Array element_of(const Array *array, int64_t place)
{
    return (Array){.storage = array->storage,
                   .element = array->element,
                   .origin = array->origin,
                   .offset = place};
}
