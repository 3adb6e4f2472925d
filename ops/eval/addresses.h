/* The addresses of a run. An address is an allocation's number above an offset, so it says which
 * allocation it belongs to even after it has been stored, or has been through an integer.
 *
 * Numbers count up, so a stale address finds no other allocation. The table is indexed by their low
 * bits, and a new allocation skips the numbers whose entries are still in use. It is all kept in
 * the host's state, where the debugger's checkpoints find it. Nothing here is for folding. */
#pragma once

#include "ops/eval/eval.h"

/* An offset has a sign, so that an address just before an allocation still belongs to it. */
enum { OFFSET_BITS = 36 };

typedef struct Allocation {
    /* 0 in an entry that was never used. */
    uint64_t number;
    Storage *storage;
    const Op *maker;
} Allocation;

INLINE int64_t address_offset(uint64_t address)
{
    return word_signed(address, OFFSET_BITS);
}

/* It may have been freed. NULL if there never was one, or if it was freed long ago. */
INLINE const Allocation *allocation_at(const Host *host, uint64_t address)
{
    if (UNLIKELY(!host->allocations || host->allocations->kind != FACT_ARRAY))
        return NULL;
    const Array *table = host->allocations->array;
    uint64_t number = (address - (uint64_t)address_offset(address)) >> OFFSET_BITS;
    const Allocation *entry =
        (const Allocation *)table->storage->bytes + (number & (uint64_t)(table->extents[0] - 1));
    return entry->number == number && number != 0 ? entry : NULL;
}

/* Whether an address that was moved from `base` is still in that allocation, or at its end. The
 * size of one that has been freed is not known, so all is allowed there. */
INLINE bool stays_in_bounds(const Host *host, uint64_t base, uint64_t moved)
{
    const Allocation *allocation = allocation_at(host, base);
    uint64_t start = base - (uint64_t)address_offset(base);
    if (UNLIKELY(!allocation || allocation->storage->is_freed))
        return start != 0 || moved == base;
    size_t size = allocation->storage->size;
    return (base - start <= size && moved - start <= size) || moved == base;
}

/* `moved`, or poison if it has strayed. The step does the same with its two operands. */
Fact address_in_bounds(const Eval *eval, Fact base, Fact moved);
extern const OpDef in_bounds_step;

/* What an op promises that its address is a multiple of. 0 if it leaves that to its type. */
INLINE uint64_t stated_alignment(const Op *op)
{
    const Attr *alignment = op_attr(op, "alignment");
    return alignment ? (uint64_t)attr_number(alignment) : 0;
}

/* The address of a buffer's place 0. The first call makes `maker` the op that allocated it. */
uint64_t address_of(const Eval *eval, const Array *buffer, const Op *maker);
/* A new buffer of zero bytes, and its address. */
Array *allocate_bytes(const Eval *eval, int64_t size, const Op *maker, uint64_t *address);
/* The same, but its bytes count as never written. */
Array *allocate_undef(const Eval *eval, int64_t size, uint64_t *address);
/* As if the op had made an alloca, whose scope has ended. */
void skip_address(const Eval *eval);
/* Some view of the allocation that the address belongs to, or NULL. */
Array *buffer_at(const Eval *eval, uint64_t address);

/* Bytes that an op may touch. */
typedef struct Bytes {
    Storage *storage;
    size_t start;
} Bytes;

INLINE uint8_t *bytes_data(Bytes bytes)
{
    return bytes.storage->bytes + bytes.start;
}

/* These fail unless the whole run lies in an allocation that is alive. The first notes a read
 * for the finding of races. Whoever writes notes that, since it depends on the bits. */
Bytes readable_bytes(const Eval *eval, Fact address, int64_t size);
Bytes writable_bytes(const Eval *eval, Fact address, int64_t size);
/* Frees a heap allocation by the address of its start. */
void free_address(const Eval *eval, Fact address);
