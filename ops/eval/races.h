/* Finds data races in a run that does one thing at a time.
 *
 * A *fork* is a parallel loop, the blocks of a launch, or the threads of a block between two
 * barriers. Its *strands* are unordered, and forks nest. A clock ticks whenever a strand starts, so
 * the time of an earlier access says whether it lay in another strand of a fork that is still open.
 * Each buffer has a shadow with the accesses to each of its elements that a later one may race
 * with.
 *
 * Two atomic updates do not race, and nor do two writes of the same bits. All state is in buffers,
 * where the debugger's checkpoints find it.
 *
 * A loop whose iterations are proved not to race opens no fork. Outside any fork Host.races is
 * NULL, and no access needs a shadow. */
#pragma once

#include "ops/eval/eval.h"

typedef enum AccessKind {
    ACCESS_READ,
    /* A load with an `ordering` is taken for one of these, and such a store for the next. */
    ACCESS_ATOMIC_READ,
    /* Any access by an ATOMIC op is taken for one of these. */
    ACCESS_ATOMIC,
    ACCESS_WRITE,
    /* A write of the bits that are there already. */
    ACCESS_REWRITE,
} AccessKind;

typedef enum ForkKind { FORK_ITERATIONS, FORK_BLOCKS, FORK_THREADS } ForkKind;

/* The values of one index of a fork. */
struct ForkAxis {
    int64_t first, step, count;
};

typedef struct Fork {
    const Op *op;
    ForkKind kind;
    /* The first time that belongs to the fork, and to its present strand. */
    uint64_t start, strand_start;
    int64_t strand;
    /* Where its axes start in the log. Its milestones follow them. */
    size_t first_word, rank;
} Fork;

/* An op that makes accesses. Shadows name it by its index. */
typedef struct AccessSite {
    const Op *op;
    uint64_t last_used;
} AccessSite;

enum { SITE_BITS = 11, THREAD_BITS = 12 };
static_assert(MAX_BLOCK_THREADS <= 1 << THREAD_BITS, "a shadow must be able to name each thread");

typedef struct Races {
    uint64_t clock;
    /* The thread that is running, in a fork of threads. */
    uint32_t thread;
    /* For the debugger: the threads that have been set aside until others catch up. */
    bool is_waiting[MAX_BLOCK_THREADS];
    size_t depth;
    /* A stack of what is needed only to name a strand in a message. */
    int64_t *log;
    size_t log_count, log_capacity;
    Fork forks[MAX_FORK_DEPTH];
    AccessSite sites[1 << SITE_BITS];
} Races;

/* Forks. The last axis varies fastest. These do nothing while folding. */

void fork_begin(const Eval *eval, ForkKind kind, const ForkAxis *axes, size_t rank);
/* Starts the next iteration or block. */
void fork_advance(const Eval *eval);
void fork_end(const Eval *eval);

/* False if fork_advance must do it. */
INLINE bool fork_advance_at_once(Races *races)
{
    Fork *fork = &races->forks[races->depth - 1];
    if (fork->strand_start != races->clock || fork->strand < 0)
        return false;
    fork->strand++;
    fork->strand_start = ++races->clock;
    return true;
}

/* `thread (1, 0, 0) of block (2, 0, 0)`. False if no thread is running. */
bool put_running_thread(Text *text, const Races *races);
/* `'dialect.name' at FILE:LINE:COLUMN` */
void put_op_and_place(Text *text, Context *context, const Op *op);
/* Sets Host.races from the host's state, after that has been replaced. */
void find_races_again(Host *host);

/* Accesses, which must be in bounds. A race is undefined behaviour. */

void check_bytes(const Eval *eval, Storage *storage, size_t first, size_t size, AccessKind kind);
void check_array(const Eval *eval, const Array *array, AccessKind kind);
void check_store(const Eval *eval, const Array *array, int64_t place, Fact value);
void check_copy(const Eval *eval, const Array *target, const Array *source);
/* Freeing a buffer writes all of it. */
void note_free(const Eval *eval, Storage *storage);
/* For the fast loop. It never fails, and gives false if check_bytes must look. */
bool try_access(Races *races, const Op *op, Storage *storage, size_t first, size_t size,
                AccessKind kind);

/* Kernels call these before they touch an array, whether or not it is a buffer. */

INLINE bool is_watched(const Eval *eval, const Storage *storage)
{
    return UNLIKELY(eval->host->races) && storage->is_buffer && !storage->is_read_only;
}

INLINE void note_element(const Eval *eval, const Array *array, int64_t place, AccessKind kind)
{
    if (is_watched(eval, array->storage))
        check_bytes(eval, array->storage, array_byte(array, place), array->element->size, kind);
}

INLINE void note_store(const Eval *eval, const Array *array, int64_t place, Fact value)
{
    if (is_watched(eval, array->storage))
        check_store(eval, array, place, value);
}

INLINE void note_array(const Eval *eval, const Array *array, AccessKind kind)
{
    if (is_watched(eval, array->storage))
        check_array(eval, array, kind);
}

/* The two have the same extents. */
INLINE void note_copy(const Eval *eval, const Array *target, const Array *source)
{
    note_array(eval, source, ACCESS_READ);
    if (is_watched(eval, target->storage))
        check_copy(eval, target, source);
}

/* Between forks.c and races.c: the strand of a fork that was running at a time. */
void put_strand(Text *text, const Races *races, const Fork *fork, uint64_t time, uint32_t thread);
