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

/* In nanoseconds. The first is quicker, and may be a few milliseconds behind. */
uint64_t coarse_clock(void);
uint64_t fine_clock(void);

unsigned processor_count(void);
bool start_thread(pthread_t *thread, void *(*work)(void *data), void *data);
/* Waits for the thread to end, and joins it. False if that takes more than a few milliseconds. */
bool join_thread_soon(pthread_t thread);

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

/* VECTORISED compiles a function once for each vector width, and picks one when the program is
 * loaded. The function must be static, or clang 14 gives it another name. A function that is
 * written for one width has one of the next two instead, and is called only if vector_bytes()
 * allows. Both of those widths come with fused multiply-add. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#if __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#endif
#else
#define VECTORISED
#endif

#ifdef __x86_64__
#define FOR_32_BYTE_VECTORS __attribute__((target("avx2,fma")))
#define FOR_64_BYTE_VECTORS __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,fma")))
#else
#define FOR_32_BYTE_VECTORS
#define FOR_64_BYTE_VECTORS
#endif

INLINE size_t vector_bytes(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return 64;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return 32;
#endif
    return 16;
}

/* What has a C compiler make code for this process. Under an emulator such as Valgrind, that has
 * fewer instructions than the compiler would find for itself. */
const char *options_for_processor(void);

/* Stands before a loop in which no iteration reads what another writes. */
#ifdef __clang__
#define INDEPENDENT_ITERATIONS
#else
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif
