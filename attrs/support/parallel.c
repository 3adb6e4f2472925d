/* Threads claim ranges one after another, so that a thread that is late holds nobody up. */
#include "attrs/support/parallel.h"

#include <sched.h>
#include <time.h>

#include "attrs/support/context.h"

enum {
    MOST_GRAINS_IN_A_CLAIM = 64,
    /* How long a thread spins before it gives up: several times what starting one costs. */
    SPIN_NANOSECONDS = 300000,
};

/* The owner moves a helper to OFFERED, and may take the offer back until the helper is BUSY. */
enum { ABSENT, IDLE, OFFERED, BUSY };

typedef struct SharedLoop {
    const Context *context;
    void (*work)(void *data, void *workspace, size_t first, size_t end);
    void *data;
    size_t count, grain, threads;
    atomic_size_t next;
} SharedLoop;

/* Claims shrink towards the end, so that the threads finish together. */
static void work_on(SharedLoop *loop, void *workspace)
{
    size_t first = loop->next;
    while (first < loop->count && !is_cancelled(loop->context)) {
        size_t left = loop->count - first;
        size_t share = loop->threads == 1 ? left : left / (2 * loop->threads);
        size_t size = (size_t)larger((int64_t)share, (int64_t)loop->grain / 4 + 1);
        size = (size_t)smaller((int64_t)size, (int64_t)(MOST_GRAINS_IN_A_CLAIM * loop->grain));
        size_t end = size < left ? first + size : loop->count;
        if (atomic_compare_exchange_strong(&loop->next, &first, end)) {
            loop->work(loop->data, workspace, first, end);
            first = loop->next;
        }
    }
}

static bool move_helper(Helper *helper, int from, int to)
{
    return helper->state == from && atomic_compare_exchange_strong(&helper->state, &from, to);
}

static void *help(void *data)
{
    Helper *helper = data;
    uint64_t idle_since = fine_clock();
    while (helper->state != ABSENT) {
        if (move_helper(helper, OFFERED, BUSY)) {
            work_on(helper->loop, helper->workspace);
            helper->state = IDLE;
            idle_since = fine_clock();
        } else if (fine_clock() - idle_since < SPIN_NANOSECONDS) {
            sched_yield();
        } else if (move_helper(helper, IDLE, ABSENT)) {
            break;
        }
    }
    return NULL;
}

static void join_helper(Helper *helper)
{
    if (helper->is_joinable)
        pthread_join(helper->thread, NULL);
    helper->is_joinable = false;
}

static void offer(Helper *helper, SharedLoop *loop, void *workspace)
{
    helper->loop = loop;
    helper->workspace = workspace;
    if (move_helper(helper, IDLE, OFFERED))
        return;
    join_helper(helper);
    helper->state = OFFERED;
    helper->is_joinable = start_thread(&helper->thread, help, helper);
    if (!helper->is_joinable)
        helper->state = ABSENT;
}

/* A long wait is spent asleep. */
static void withdraw(Helper *helper)
{
    if (move_helper(helper, OFFERED, IDLE))
        return;
    for (uint64_t since = fine_clock(); helper->state == BUSY;) {
        if (fine_clock() - since < SPIN_NANOSECONDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = SPIN_NANOSECONDS / 8}, NULL);
    }
}

void dismiss_helpers(Context *context)
{
    for (uint32_t i = 0; i < context->workers.count; i++)
        dismiss_helpers(context->workers.items[i]);
    for (size_t i = 0; i < COUNT_OF(context->helpers); i++) {
        if (context->helpers[i].is_joinable)
            context->helpers[i].state = ABSENT;
        join_helper(&context->helpers[i]);
    }
}

size_t thread_count(const Context *context)
{
    return (size_t)smaller(context->threads ? context->threads : processor_count(), MOST_THREADS);
}

static char *next_line(char *bytes)
{
    return bytes + -(uintptr_t)bytes % CACHE_LINE;
}

void *scratch_lines(Context *context, size_t size)
{
    return next_line(arena_allocate(&context->scratch, size + CACHE_LINE));
}

void parallel_for_with_workspace(Context *context, size_t count, size_t grain, size_t size,
                                 void (*work)(void *data, void *workspace, size_t first,
                                              size_t end),
                                 void *data)
{
    SharedLoop loop = {context, work, data, count, .grain = grain ? grain : 1, .threads = 1};
    if (count / 2 >= loop.grain)
        loop.threads =
            (size_t)smaller((int64_t)(count / loop.grain), (int64_t)thread_count(context));
    size = whole_lines(size);
    char *block = size ? block_allocate_dirty(context, loop.threads * size + CACHE_LINE) : NULL;
    char *workspaces = block ? next_line(block) : NULL;
    for (size_t i = 1; i < loop.threads; i++)
        offer(&context->helpers[i - 1], &loop, workspaces ? workspaces + i * size : NULL);
    work_on(&loop, workspaces);
    for (size_t i = 1; i < loop.threads; i++)
        withdraw(&context->helpers[i - 1]);
    block_free(context, block);
    if (loop.next < count)
        fail_cancelled(context);
}

typedef struct PlainWork {
    void (*work)(void *data, size_t first, size_t end);
    void *data;
} PlainWork;

static void work_without_workspace(void *data, UNUSED void *workspace, size_t first, size_t end)
{
    const PlainWork *plain = data;
    plain->work(plain->data, first, end);
}

void parallel_for(Context *context, size_t count, size_t grain,
                  void (*work)(void *data, size_t first, size_t end), void *data)
{
    parallel_for_with_workspace(context, count, grain, 0, work_without_workspace,
                                &(PlainWork){work, data});
}

void run_interruptibly(const Context *context, void *(*work)(void *data),
                       void (*interrupt)(void *data), void *data)
{
    pthread_t thread;
    if (!start_thread(&thread, work, data)) {
        work(data);
        return;
    }
    while (!join_thread_soon(thread))
        if (is_cancelled(context))
            interrupt(data);
}
