/* Splits a large loop among threads. */
#pragma once

#include <stdatomic.h>

#include "attrs/support/platform.h"

enum { MOST_THREADS = 16 };

/* A thread that stays for a moment after a loop, since the next often follows at once. */
typedef struct Helper {
    pthread_t thread;
    bool is_joinable;
    _Atomic int state;
    struct SharedLoop *loop;
    void *workspace;
} Helper;

/* The most that may be used. */
size_t thread_count(const Context *context);

/* Calls `work` on ranges that together cover [0, count). A thread is worth `grain` items, so that a
 * small loop starts none. `work` must not use the context: it cannot allocate or fail.
 * This fails if the context is cancelled before the work is done. */
void parallel_for(Context *context, size_t count, size_t grain,
                  void (*work)(void *data, size_t first, size_t end), void *data);

/* The same, with a workspace of `size` bytes for each thread, which starts at a cache line. */
void parallel_for_with_workspace(Context *context, size_t count, size_t grain, size_t size,
                                 void (*work)(void *data, void *workspace, size_t first,
                                              size_t end),
                                 void *data);

/* Joins the helpers of a context and of its workers, so that none outlives the user's call. */
void dismiss_helpers(Context *context);

INLINE size_t whole_lines(size_t size)
{
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

/* Scratch memory that starts at a cache line. */
void *scratch_lines(Context *context, size_t size);

/* For long work in another library, which does not poll. It gets a thread of its own, and this one
 * calls `interrupt` once the context is cancelled. Neither may use the context. */
void run_interruptibly(const Context *context, void *(*work)(void *data),
                       void (*interrupt)(void *data), void *data);
