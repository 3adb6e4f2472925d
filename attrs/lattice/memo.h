/* A cache of operations on pairs of integer facts.
 *
 * Arithmetic on ranges is slow, and programs repeat it: most loops count in the same way, and most
 * extents are just not negative. Keys are compared by address. A hit returns the same object as
 * before, so later operations on that result hit too. */
#pragma once

#include "attrs/number/fact.h"

typedef enum MemoKind {
    MEMO_JOIN = 1,
    MEMO_WIDEN,
    MEMO_RESULT,
    MEMO_ASSUMPTION,
    MEMO_COUNTER
} MemoKind;

typedef struct MemoKey {
    uint64_t subject;
    Fact facts[2];
} MemoKey;

/* All that a result depends on, apart from the facts. Each detail has at most 16 bits. */
INLINE uint64_t memo_subject(MemoKind kind, uint64_t width, uint64_t detail, uint64_t other_detail)
{
    return kind | width << 16 | detail << 32 | other_detail << 48;
}

/* Gives the result as a temporary, or unreached on a miss. */
Fact memo_find(Context *context, const MemoKey *key);
/* Returns `result`. */
Fact memo_store(Context *context, const MemoKey *key, Fact result);
/* Releases every fact, which must be done before another thread may hold them. */
void memo_clear(Context *context);
