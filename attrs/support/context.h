/* All the state of one use of Pleat: memory, source text, interned types and the last failure.
 *
 * Errors unwind: `fail` jumps to the innermost `attempt`. The context owns all memory, so code
 * in between has nothing to clean up and no return codes to check. */
#pragma once

#include <gmp.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>

#include "attrs/support/blocks.h"
#include "attrs/support/heap.h"
#include "attrs/support/limits.h"
#include "attrs/support/parallel.h"
#include "attrs/support/table.h"
#include "attrs/support/text.h"

/* The values are the command's exit codes. */
typedef enum Status {
    STATUS_OK = 0,
    STATUS_INVALID = 1,
    STATUS_USAGE = 2,
    STATUS_FAILED = 3,
    STATUS_LIMIT = 4,
} Status;

/* A byte of some source. Sources take consecutive ranges of positions. */
typedef uint32_t Position;
enum { NOWHERE = 0 };

typedef struct Source {
    const char *name;
    /* Followed by a NUL. */
    String text;
    Position start;
    /* The line on which the text starts, since it may be one part of a split file. */
    uint32_t first_line;
    /* The offset of each line, filled in on the first look-up. */
    LIST(uint32_t) line_offsets;
    /* For a source that has no lines of its own, as bytecode has none: the text that is shown in
     * its place. The function moves a position there. */
    struct Listing *listing;
    struct Source *(*find_in_listing)(Context *context, const struct Source *source,
                                      Position *position);
    /* Gives a copy of the source, in another context, a listing of its own. */
    void (*copy_listing)(Context *context, const struct Source *source, struct Source *copy);
} Source;

typedef struct Place {
    const char *file;
    uint32_t line, column;
    String line_text;
} Place;

typedef struct Failure {
    Status status;
    Position position;
    char message[1024];
    /* Of the op that is at fault, if it has one: see ops/ir/location.h. */
    const struct Location *location;
} Failure;

typedef struct Type Type;
typedef struct Memo Memo;

enum { BIG_REGISTERS = 16 };

enum { CANCELLED = 1, POLLED = 2 };

typedef struct Cancelling {
    /* CANCELLED and POLLED. Any thread, or a signal handler, may set them. */
    atomic_uchar requests;
    /* May be NULL. It answers a poll, but only on the thread that has called the library. */
    bool (*should_cancel)(void *target);
    void *target;
    pthread_t caller;
} Cancelling;

struct Context {
    /* The context that this one is a worker of, or itself: see thread_pool.h. */
    Context *parent;
    /* The context whose memory limit and cancelling hold for this one, or itself. */
    Context *root;
    /* Only a root has it. */
    Cancelling cancelling;
    /* Only a parent has it. Cancelling has stopped some work, even if that failure was caught. */
    atomic_bool was_interrupted;
    /* Only a parent has these. */
    LIST(Context *) workers;
    pthread_mutex_t lock;
    LargeStack stack;

    Blocks blocks;

    /* Types, attributes, IR and small objects: whatever lives as long as the context. */
    Arena arena;
    /* Whatever lives until the temporaries are next dropped. */
    Arena scratch;
    /* Holds the solver's and executor's data for each function. It is `arena`, or an arena that is
     * freed when the API call returns. */
    Arena *working;
    /* The latest function whose data is in such an arena, so that a run can forget just those. */
    struct Function *newest_function;
    SpareChunks spare_chunks;
    Heap heap;
    LIST(Source *) sources;
    /* Only a parent has it: see attrs/array/paging.h. */
    String paged_input;

    jmp_buf *handler;
    Failure failure;
    unsigned nesting;
    /* The most threads that are used; 0 for one on each processor. */
    unsigned threads;
    Helper helpers[MOST_THREADS - 1];

    /* Initialises what higher layers keep in a context, such as the common types. */
    void (*set_up)(Context *context);
    unsigned index_bits;

    LIST(const struct Dialect *) dialects;
    const struct Spelling *spellings;
    /* The functions that the library's user has defined, by name. Each is a UserFunction. */
    Table user_functions;
    /* The ops and types that the user has defined in MLIR. The root owns what these point to. */
    LIST(const struct DefinitionFile *) definition_files;
    LIST(const struct Representation *) representations;
    /* If so, only one thread is used, since a user's callbacks need not be thread-safe. */
    bool calls_user_code;

    /* Interned types. A worker's table is a cache of its parent's. */
    Table types;
    const Type *word_types[65];
    const Type *index_type;
    /* See any_extent. Made on first use. */
    struct RangeObject *any_extent;
    /* Whether an address, or a memref of memrefs, is among the types. Only a parent has it. */
    _Atomic bool may_store_buffers;

    /* The caches of memo.h and of attr.c, each allocated on first use. */
    Memo *memo;
    /* Releases the memo's facts, which must be done before another thread may hold them. */
    void (*clear_memo)(Context *context);
    const struct Attr **recent_attrs;

    /* NULL unless the debugger is looking at a kernel: see attrs/array/observer.h. */
    struct ArrayObserver *observer;

    /* By meaning: what has been loaded from SLEEF. Allocated on first use. */
    void **vector_functions;

    /* Handed out in turn by big_new. */
    mpz_t big_registers[BIG_REGISTERS];
    unsigned next_big;
};

/* NULL if memory is short. `index_bits` is at most 64. */
Context *context_new(unsigned index_bits, void (*set_up_context)(Context *context));
void context_destroy(Context *context);
/* Puts a new context under a root, which must outlive it. */
void context_join(Context *context, Context *root);
/* Gives back the memory that it keeps only for reuse. */
void context_drop_spares(Context *context);
/* Copies the parent's settings to a worker, which is created if `number` is the count of
 * workers. */
void context_prepare_worker(Context *parent, size_t number);

/* Runs a job. If it fails, context->failure says why. */
Status attempt(Context *context, void (*job)(void *data), void *data);
/* The same for a job that needs neither a large stack nor floating point. It is much quicker. */
Status catch_failure(Context *context, void (*job)(void *data), void *data);
_Noreturn void fail(Context *context, Status status, Position position, const char *format, ...)
    PRINTF_LIKE(4);
_Noreturn void fail_with(Context *context, Status status, Position position, const char *format,
                         va_list arguments);
/* Rethrows the failure that an attempt has just caught. */
_Noreturn void fail_again(Context *context);

/* For a loop that must make no call. If this is true, it stops and asks is_cancelled. */
INLINE bool may_be_cancelled(const Context *context)
{
    return atomic_load_explicit(&context->root->cancelling.requests, memory_order_relaxed);
}

/* Answers any poll, and says whether the context is then cancelled. */
bool answer_poll(Cancelling *cancelling);

INLINE bool is_cancelled(const Context *context)
{
    return may_be_cancelled(context) && answer_poll(&context->root->cancelling);
}

_Noreturn void fail_cancelled(Context *context);

/* Every loop that may take long calls this. */
INLINE void stop_if_cancelled(Context *context)
{
    if (UNLIKELY(is_cancelled(context)))
        fail_cancelled(context);
}

/* Brackets one level of any recursion whose depth the input controls. */
void nesting_enter(Context *context, Position position);

INLINE void nesting_leave(Context *context)
{
    context->nesting--;
}

/* Borrows the text, which must be followed by a NUL and outlive the context. */
Source *source_add(Context *context, const char *name, String text, uint32_t first_line);
/* Runs the job on a copy of the text. The copy is freed afterwards, unless something may point into
 * it. */
void with_temporary_source(Context *context, const char *name, const char *text,
                           void (*job)(const Source *source, void *data), void *data);
const char *source_bytes_at(const Context *context, Position position);
/* The source whose lines are shown for a position, which is moved there. */
Source *source_shown(Context *context, Position *position);
Place source_place(Context *context, Position position);

INLINE Temporaries temporaries_mark(const Context *context)
{
    return (Temporaries){context->heap.temporaries.count, arena_mark(&context->scratch)};
}

INLINE void temporaries_drop(Context *context, Temporaries mark)
{
    while (context->heap.temporaries.count > mark.count)
        object_release(context, LIST_POP(context->heap.temporaries));
    arena_rewind(&context->scratch, mark.scratch);
}

/* Zeroed items that last until the temporaries are dropped. */
#define SCRATCH(context, Type, count) NEW_ARRAY(&(context)->scratch, Type, count)
/* The same, for a caller that sets every item. */
#define SCRATCH_ROOM(context, Type, count) \
    ((Type *)arena_allocate(&(context)->scratch, sizeof(Type) * (size_t)(count)))
