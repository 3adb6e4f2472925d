#include "attrs/context.h"

#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>

#include "attrs/type.h"

typedef struct Setup {
    Context *context;
    unsigned index_bits;
} Setup;

static void set_up(void *data)
{
    Setup *setup = data;
    types_initialize(setup->context, setup->index_bits);
}

Context *context_create(unsigned index_bits)
{
    Context *context = calloc(1, sizeof(Context));
    if (!context)
        return NULL;
    context->blocks.limit = DEFAULT_MEMORY_LIMIT;
    context->arena.context = context;
    context->scratch.context = context;
    context->heap.arena.context = context;
    context->heap.largest_array = SIZE_MAX;
    for (size_t i = 0; i < BIG_REGISTERS; i++)
        mpz_init(context->big_registers[i]);
    if (attempt(context, set_up, &(Setup){context, index_bits}) == STATUS_OK)
        return context;
    context_destroy(context);
    return NULL;
}

void context_destroy(Context *context)
{
    for (size_t i = 0; i < BIG_REGISTERS; i++)
        mpz_clear(context->big_registers[i]);
    /* Else a thread that ends would leak the constants that MPFR has kept for it. */
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    block_free_all(context);
    free(context);
}

Status attempt(Context *context, void (*job)(void *data), void *data)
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

void nesting_enter(Context *context, Position position)
{
    if (++context->nesting > MAX_NESTING)
        fail(context, STATUS_LIMIT, position, "nesting is deeper than the limit of %d",
             MAX_NESTING);
}
