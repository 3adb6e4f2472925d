/* What the library needs that is particular to Linux and glibc. */
#pragma once

#include <pthread.h>

#include "attrs/support/basics.h"

/* The stack is the size of a usual main thread's, which the limits on nesting allow for. */
enum { HUGE_PAGE = 2 << 20, STACK_SIZE = 8 << 20 };

/* Zeroed memory of mapped_size(size) bytes, or NULL. */
void *map_pages(size_t size);
size_t mapped_size(size_t size);
void unmap_pages(void *pages, size_t size);
/* Maps the second tile of some pages over each later tile, copy-on-write. */
bool share_tile(char *pages, size_t size, size_t tile);
/* These two act on the whole pages inside a run of bytes, and keep their contents. The first moves
 * them to an unnamed temporary file, or says that it cannot. The second gives back the memory of
 * pages that are a file's. */
bool move_pages_to_file(void *bytes, size_t size);
void drop_file_pages(const void *bytes, size_t size);

/* Finds a function of a library that only some jobs need. The first call loads the library, and it
 * stays loaded. NULL if either is missing. */
void *library_symbol(const char *library, const char *name);
#define LIBRARY_FUNCTION(library, name) ((__typeof__(name) *)library_symbol(library, #name))

/* In nanoseconds, to within a few milliseconds. */
uint64_t coarse_clock(void);

unsigned processor_count(void);
bool start_thread(pthread_t *thread, void *(*work)(void *data), void *data);

typedef struct LargeStack {
    /* The last thread to call, and the bounds of its stack. */
    clockid_t thread;
    uintptr_t low, high;
    /* Mapped when a caller's stack is first found too small. */
    void *own;
} LargeStack;

/* Calls `work` on this thread, and switches stacks if need be. False if memory is short. */
bool run_on_large_stack(LargeStack *stack, void (*work)(void *data), void *data);
void large_stack_free(const LargeStack *stack);

/* Compiles a loop once for each vector width, and picks one when the program is loaded. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif
