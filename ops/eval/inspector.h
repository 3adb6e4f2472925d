/* What the debugger asks of a kernel whose body it wants to look into.
 *
 * While the host has an inspector, a kernel has the host run its body, once for each iteration and
 * in the plainest order. The results are thrown away, so they need not round as they otherwise do.
 */
#pragma once

#include "attrs/array/array.h"

typedef struct BodyArgument {
    /* NULL for an operand that is given whole. */
    const Array *array;
    int64_t place;
} BodyArgument;

typedef struct Inspector {
    /* How many runs of the body came before the present one, with any that were skipped. */
    int64_t run;
    /* The kernel may skip runs before this one, if those from it on do not depend on them. */
    int64_t first_wanted;
    /* For a loop nest, unless it is NULL: only the iterations that write this position of that
     * operand are run, and counted. */
    const int64_t *position;
    size_t operand;
    /* Where the arguments of the present run lie. NULL if the kernel does not say. */
    const BodyArgument *arguments;
} Inspector;
