/* How the process gets its memory. The library leaves these settings alone, since they are not its
 * own but those of the whole process. */
#include <gmp.h>
#include <malloc.h>
#include <stdlib.h>

#include "cli/cli.h"

void *required(void *allocated)
{
    if (allocated)
        return allocated;
    complain("out of memory");
    exit(PLEAT_LIMIT);
}

char *text_with(const char *format, va_list arguments)
{
    char *text;
    return required(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_with(format, arguments);
    va_end(arguments);
    return text;
}

/* GMP and MPFR have no way to report a failure, and by default they abort. */
static void *resize_or_exit(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    return required(realloc(block, size));
}

static void *allocate_or_exit(size_t size)
{
    return resize_or_exit(NULL, 0, size);
}

void set_up_memory(void)
{
    mp_set_memory_functions(allocate_or_exit, resize_or_exit, NULL);
    /* Kernels make and drop the same temporaries again and again. By default the allocator would
     * hand their pages back each time, and faulting them in again costs as much as the work. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
}
