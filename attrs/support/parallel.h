/* Splits a large loop among threads. */
#pragma once

#include "attrs/support/platform.h"

/* The most that may be used. */
size_t thread_count(const Context *context);

/* Calls `work` on ranges that together cover [0, count), each of at least `grain` items, so that a
 * small loop starts no thread. `work` must not use the context: it cannot allocate or fail.
 * This fails if the context is cancelled before the work is done. */
void parallel_for(Context *context, size_t count, size_t grain,
                  void (*work)(void *data, size_t first, size_t end), void *data);
