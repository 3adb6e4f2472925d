#include "attrs/support/parallel.h"

#include <pthread.h>
#include <unistd.h>

#include "attrs/context.h"

enum { MOST_THREADS = 16 };

typedef struct Share {
    void (*work)(void *data, size_t first, size_t end);
    void *data;
    size_t first, end;
    pthread_t thread;
    bool has_thread;
} Share;

static void *do_share(void *data)
{
    Share *share = data;
    share->work(share->data, share->first, share->end);
    return NULL;
}

static size_t share_count(const Context *context, size_t count, size_t grain)
{
    int64_t most = (int64_t)(count / (grain ? grain : 1));
    if (most < 2)
        return 1;
    int64_t threads = context->threads ? context->threads : sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)larger(1, smaller(smaller(most, threads), MOST_THREADS));
}

void parallel_for(const Context *context, size_t count, size_t grain,
                  void (*work)(void *data, size_t first, size_t end), void *data)
{
    Share shares[MOST_THREADS];
    size_t total = share_count(context, count, grain);
    for (size_t i = 0; i < total; i++) {
        size_t end = i + 1 == total ? count : count / total * (i + 1);
        shares[i] = (Share){.work = work, .data = data, .first = count / total * i, .end = end};
        shares[i].has_thread =
            i > 0 && !pthread_create(&shares[i].thread, NULL, do_share, &shares[i]);
    }
    for (size_t i = 0; i < total; i++) {
        if (shares[i].has_thread)
            pthread_join(shares[i].thread, NULL);
        else
            do_share(&shares[i]);
    }
}
