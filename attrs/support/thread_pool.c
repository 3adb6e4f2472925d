#include "attrs/support/thread_pool.h"

#include <mpfr.h>
#include <stdatomic.h>

#include "attrs/support/parallel.h"

typedef struct ThreadPool {
    Context *parent;
    Job *job;
    void *data;
    atomic_size_t next;
    /* Jobs from this index on are not started. A job that fails lowers it to its own index. */
    atomic_size_t end;
} ThreadPool;

typedef struct Task {
    const ThreadPool *pool;
    Context *context;
    size_t index;
} Task;

bool can_share_jobs(const Context *context)
{
    return context->parent == context && !context->calls_user_code && thread_count(context) > 1;
}

static void do_task(void *data)
{
    const Task *task = data;
    stop_if_cancelled(task->context);
    Temporaries mark = temporaries_mark(task->context);
    task->pool->job(task->context, task->index, task->pool->data);
    temporaries_drop(task->context, mark);
}

static void report_failure(ThreadPool *pool, const Task *task)
{
    pthread_mutex_lock(&pool->parent->lock);
    if (task->index < pool->end) {
        pool->end = task->index;
        pool->parent->failure = task->context->failure;
    }
    pthread_mutex_unlock(&pool->parent->lock);
}

static void work_on_jobs(void *data, size_t worker, UNUSED size_t end)
{
    ThreadPool *pool = data;
    Task task = {pool, pool->parent->workers.items[worker]};
    Temporaries mark = temporaries_mark(task.context);
    while ((task.index = pool->next++) < pool->end)
        if (attempt(task.context, do_task, &task) != STATUS_OK)
            report_failure(pool, &task);
    temporaries_drop(task.context, mark);
    if (task.context->memo)
        task.context->clear_memo(task.context);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

/* One worker may free what another allocated, so only the sum of their counts is meaningful. */
static void collect_counts(Context *parent)
{
    for (uint32_t i = 0; i < parent->workers.count; i++) {
        Heap *heap = &parent->workers.items[i]->heap;
        parent->heap.live_objects += heap->live_objects;
        heap->live_objects = 0;
    }
}

void share_jobs(Context *context, size_t count, Job *job, void *data)
{
    ThreadPool pool = {context, job, data, 0, count};
    if (count < 2 || !can_share_jobs(context)) {
        for (size_t i = 0; i < count; i++)
            do_task(&(Task){&pool, context, i});
        return;
    }
    size_t size = (size_t)smaller((int64_t)count, (int64_t)thread_count(context));
    for (size_t i = 0; i < size; i++)
        context_prepare_worker(context, i);
    parallel_for(context, size, 1, work_on_jobs, &pool);
    collect_counts(context);
    if (pool.end < count)
        fail_again(context);
}

void with_parent_lock(Context *context, void (*work)(void *data), void *data)
{
    pthread_mutex_lock(&context->parent->lock);
    Status status = attempt(context, work, data);
    pthread_mutex_unlock(&context->parent->lock);
    if (status != STATUS_OK)
        fail_again(context);
}
