/* Digests of printed IR, which may be too long to keep. */
#pragma once

#include "ops/ir/ir.h"

typedef struct Digest {
    uint64_t low, high;
} Digest;

Digest module_digest(const Module *module);
/* Of an op that uses no value from around it. */
Digest op_digest(Context *context, const Op *op);

INLINE bool digests_equal(Digest a, Digest b)
{
    return a.low == b.low && a.high == b.high;
}
