/* Cuts a large module into chunks of top-level ops, so that threads can take one each. */
#pragma once

#include "ops/ir/ir.h"

/* The bytes of text that are worth a job: enough to hide its cost, and few enough to share. */
enum { JOB_BYTES = 64 << 10 };

typedef struct OpChunk {
    Op *first, *end;
    /* Of the text that it was read from. */
    int64_t bytes;
} OpChunk;

typedef LIST(OpChunk) OpChunks;

/* A hint that a small function comes next. A walk of its ops would miss the cache at each pointer,
 * but an op is allocated after all that is inside it, so they lie between it and the op before. */
INLINE void prefetch_between(const Op *op, const Op *next)
{
    enum { OWN_BYTES = 256, MOST_BYTES = 16 << 10 };
    size_t gap = (uintptr_t)next - (uintptr_t)op;
    if (gap < MOST_BYTES)
        prefetch_bytes((const char *)op + OWN_BYTES, gap);
}

#define EACH_IN_CHUNK(op, chunk)                                                                  \
    for (Op *op = (chunk).first; (op) != (chunk).end && (prefetch_between(op, (op)->next), true); \
         (op) = (op)->next)

/* In scratch memory. Ops of different chunks share no value, and may look up any symbol. The
 * cuts depend on the module alone. */
OpChunks module_chunks(const Module *module);

/* About how much text a top-level op was read from. */
int64_t member_bytes(const Module *module, const Op *member);
