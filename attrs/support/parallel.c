#include "attrs/support/parallel.h"

#include "attrs/support/context.h"

enum { MOST_THREADS = 16, GRAINS_PER_SLICE = 64 };

typedef struct Subrange {
    void (*work)(void *data, size_t first, size_t end);
    void *data;
    size_t first, end;
    /* How many items are done between two looks at whether the context is cancelled. */
    size_t slice;
    const Context *context;
    pthread_t thread;
    bool has_thread;
} Subrange;

static void *run_subrange(void *data)
{
    Subrange *subrange = data;
    while (subrange->first < subrange->end && !is_cancelled(subrange->context)) {
        size_t first = subrange->first;
        subrange->first =
            subrange->end - first > subrange->slice ? first + subrange->slice : subrange->end;
        subrange->work(subrange->data, first, subrange->first);
    }
    return NULL;
}

size_t thread_count(const Context *context)
{
    return (size_t)smaller(context->threads ? context->threads : processor_count(), MOST_THREADS);
}

static size_t subrange_count(const Context *context, size_t count, size_t grain)
{
    int64_t most = (int64_t)(count / (grain ? grain : 1));
    return most < 2 ? 1 : (size_t)smaller(most, (int64_t)thread_count(context));
}

void parallel_for(Context *context, size_t count, size_t grain,
                  void (*work)(void *data, size_t first, size_t end), void *data)
{
    Subrange subranges[MOST_THREADS];
    size_t total = subrange_count(context, count, grain);
    for (size_t i = 0; i < total; i++) {
        size_t end = i + 1 == total ? count : count / total * (i + 1);
        subranges[i] = (Subrange){.work = work,
                                  .data = data,
                                  .first = count / total * i,
                                  .end = end,
                                  .slice = GRAINS_PER_SLICE * (grain ? grain : 1),
                                  .context = context};
        subranges[i].has_thread =
            i > 0 && start_thread(&subranges[i].thread, run_subrange, &subranges[i]);
    }
    bool is_cut_short = false;
    for (size_t i = 0; i < total; i++) {
        if (subranges[i].has_thread)
            pthread_join(subranges[i].thread, NULL);
        else
            run_subrange(&subranges[i]);
        is_cut_short |= subranges[i].first < subranges[i].end;
    }
    if (is_cut_short)
        fail_cancelled(context);
}
