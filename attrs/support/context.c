#include "attrs/support/context.h"

#include <fenv.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>

static void set_up(void *data)
{
    Context *context = data;
    context->set_up(context);
}

static void start_context(Context *context, Context *parent)
{
    context->parent = parent;
    context->root = parent == context ? context : parent->root;
    pthread_mutex_init(&context->blocks.lock, NULL);
    context->arena.context = context;
    context->scratch.context = context;
    context->working = &context->arena;
    context->heap.largest_array = SIZE_MAX;
    for (size_t i = 0; i < BIG_REGISTERS; i++)
        mpz_init(context->big_registers[i]);
}

static void finish_context(Context *context)
{
    for (size_t i = 0; i < BIG_REGISTERS; i++)
        mpz_clear(context->big_registers[i]);
    block_free_all(context);
    pthread_mutex_destroy(&context->blocks.lock);
}

/* The lock is recursive: compiling an op's row holds it, and so does interning a type in that
 * row. */
static void start_reentrant(pthread_mutex_t *lock)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

Context *context_new(unsigned index_bits, void (*set_up_context)(Context *context))
{
    Context *context = calloc(1, sizeof(Context));
    if (!context)
        return NULL;
    start_context(context, context);
    start_reentrant(&context->lock);
    context->blocks.limit = DEFAULT_MEMORY_LIMIT;
    context->index_bits = index_bits;
    context->set_up = set_up_context;
    if (attempt(context, set_up, context) == STATUS_OK)
        return context;
    context_destroy(context);
    return NULL;
}

void context_destroy(Context *context)
{
    for (uint32_t i = 0; i < context->workers.count; i++)
        finish_context(context->workers.items[i]);
    /* MPFR caches constants for each thread, and they would leak when the thread ends. */
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    finish_context(context);
    large_stack_free(&context->stack);
    pthread_mutex_destroy(&context->lock);
    free(context);
}

void context_join(Context *context, Context *root)
{
    root->blocks.bytes += context->blocks.bytes;
    context->root = root;
}

void context_drop_spares(Context *context)
{
    for (uint32_t i = 0; i < context->workers.count; i++)
        context_drop_spares(context->workers.items[i]);
    arena_drop_spares(context);
    block_drop_spares(&context->blocks);
}

static void add_worker(Context *parent)
{
    LIST_PUSH(&parent->arena, &parent->workers, block_allocate(parent, sizeof(Context)));
    start_context(LIST_LAST(parent->workers), parent);
}

void context_prepare_worker(Context *parent, size_t number)
{
    if (number == parent->workers.count)
        add_worker(parent);
    Context *worker = parent->workers.items[number];
    worker->index_bits = parent->index_bits;
    worker->set_up = parent->set_up;
    if (!worker->word_types[1] && attempt(worker, set_up, worker) != STATUS_OK)
        fail(parent, STATUS_LIMIT, NOWHERE, "%s", worker->failure.message);
    worker->sources = parent->sources;
    worker->dialects = parent->dialects;
    worker->nesting = parent->nesting;
    worker->threads = parent->threads;
}

Status catch_failure(Context *context, void (*job)(void *data), void *data)
{
    jmp_buf handler;
    jmp_buf *const outer = context->handler;
    const unsigned nesting = context->nesting;
    context->handler = &handler;
    if (_setjmp(handler)) {
        context->handler = outer;
        context->nesting = nesting;
        return context->failure.status;
    }
    job(data);
    context->handler = outer;
    return STATUS_OK;
}

typedef struct Attempt {
    Context *context;
    void (*job)(void *data);
    void *data;
    Status status;
} Attempt;

static void make_attempt(void *data)
{
    Attempt *it = data;
    it->status = catch_failure(it->context, it->job, it->data);
}

/* The caller's settings and flags of floating point and of MPFR. */
typedef struct ArithmeticState {
    femode_t mode;
    int exceptions;
    mpfr_exp_t least, most;
    mpfr_flags_t flags;
} ArithmeticState;

/* Saving the whole floating-point environment would take longer than most queries do. */
static ArithmeticState use_default_arithmetic(void)
{
    ArithmeticState callers = {.exceptions = fetestexcept(FE_ALL_EXCEPT),
                               .least = mpfr_get_emin(),
                               .most = mpfr_get_emax(),
                               .flags = mpfr_flags_save()};
    fegetmode(&callers.mode);
    fesetmode(FE_DFL_MODE);
    mpfr_set_emin(MPFR_EMIN_DEFAULT);
    mpfr_set_emax(MPFR_EMAX_DEFAULT);
    mpfr_clear_flags();
    return callers;
}

static void restore_arithmetic(const ArithmeticState *callers)
{
    mpfr_set_emin(callers->least);
    mpfr_set_emax(callers->most);
    mpfr_flags_restore(callers->flags, MPFR_FLAGS_ALL);
    if (fetestexcept(FE_ALL_EXCEPT) != callers->exceptions) {
        feclearexcept(FE_ALL_EXCEPT);
        fesetexcept(callers->exceptions);
    }
    fesetmode(&callers->mode);
}

/* The library works with a large stack, and with the default settings of floating point and of
 * MPFR, whatever the caller's are. */
static Status attempt_isolated(Attempt outermost)
{
    ArithmeticState callers = use_default_arithmetic();
    if (!run_on_large_stack(&outermost.context->stack, make_attempt, &outermost)) {
        outermost.context->failure = (Failure){STATUS_LIMIT, NOWHERE, "out of memory for a stack"};
        outermost.status = STATUS_LIMIT;
    }
    dismiss_helpers(outermost.context);
    restore_arithmetic(&callers);
    return outermost.status;
}

/* Only the outermost attempt of a parent needs isolating. A worker runs inside that attempt, or on
 * one of the library's own threads. */
Status attempt(Context *context, void (*job)(void *data), void *data)
{
    if (context->handler || context->parent != context)
        return catch_failure(context, job, data);
    context->root->cancelling.caller = pthread_self();
    return attempt_isolated((Attempt){context, job, data});
}

void fail_again(Context *context)
{
    _longjmp(*context->handler, 1);
}

void fail_with(Context *context, Status status, Position position, const char *format,
               va_list arguments)
{
    /* The arguments may point into the last failure's message. */
    Failure failure = {.status = status, .position = position};
    vsnprintf(failure.message, sizeof failure.message, format, arguments);
    context->failure = failure;
    fail_again(context);
}

void fail(Context *context, Status status, Position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_with(context, status, position, format, arguments);
}

bool answer_poll(Cancelling *cancelling)
{
    if (cancelling->requests == POLLED && pthread_equal(cancelling->caller, pthread_self())) {
        cancelling->requests &= ~POLLED;
        if (cancelling->should_cancel && cancelling->should_cancel(cancelling->target))
            cancelling->requests |= CANCELLED;
    }
    return cancelling->requests & CANCELLED;
}

void fail_cancelled(Context *context)
{
    context->parent->was_interrupted = true;
    fail(context, STATUS_LIMIT, NOWHERE, "the call was cancelled");
}

void nesting_enter(Context *context, Position position)
{
    if (++context->nesting > MAX_NESTING)
        fail(context, STATUS_LIMIT, position, "nesting is deeper than the limit of %d",
             MAX_NESTING);
}
