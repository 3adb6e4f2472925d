/* How values lie in memory: their sizes by the module's data layout, and their bytes.
 *
 * A byte that is marked as poison is undef if it is 0, as one that was never written is. Otherwise
 * poison has been stored there. */
#pragma once

#include "ops/dialects/llvm/types.h"
#include "ops/eval/addresses.h"
#include "ops/eval/undef.h"

typedef struct DataLayout {
    /* The text of `dlti.dl_spec`. Without it, every scalar is aligned to its size. */
    const char *spec;
    /* DYNAMIC before the run. */
    int64_t vscale;
} DataLayout;

/* In bytes. The size includes padding, and is DYNAMIC for a type that has none. */
typedef struct Footprint {
    int64_t size, alignment;
} Footprint;

DataLayout data_layout_at(const Op *op);
/* Whether it is little-endian, with pointers of 64 bits. */
bool data_layout_is_supported(const DataLayout *layout);
/* Fails unless it is supported. */
DataLayout eval_data_layout(const Eval *eval);

Footprint footprint_of(const DataLayout *layout, const Type *type);
int64_t member_offset(const DataLayout *layout, const Type *type, int64_t member);
/* Fails for a type that has no size. */
int64_t eval_size(const Eval *eval, const Type *type);

INLINE Fact address_plus(Fact address, int64_t offset)
{
    return address.kind == FACT_WORD ? fact_word(address.word + (uint64_t)offset) : POISON;
}

Fact load_value(const Eval *eval, const Type *type, Fact address);
/* A run of `i64`. */
void load_words(const Eval *eval, Fact address, size_t count, Fact *words);
void store_value(const Eval *eval, const Type *type, Fact value, Fact address);
/* The same bits as another scalar or vector type of the same width. */
Fact reinterpret_value(const Eval *eval, Fact value, const Type *from, const Type *to);

/* Fails unless the address has the alignment that the op states, or else that of the type. */
void demand_alignment(const Eval *eval, const Type *type, Fact address);

/* An operand that counts bytes, and so has no sign. */
int64_t eval_byte_count(const Eval *eval, size_t operand);
/* What a run of bytes holds that is no number: poison, undef, or else the word 0. */
Fact missing_bytes(Bytes bytes, size_t size);
/* Writes bytes of the host's. */
void write_memory(const Eval *eval, Fact target, const void *data, size_t size);
/* As memmove and memset. With a size of 0 they look at nothing. */
void copy_memory(const Eval *eval, Fact target, Fact source, int64_t size);
void fill_memory(const Eval *eval, Fact target, Fact byte, int64_t size);
/* As memcpy: the two runs are the same, or do not overlap. */
void copy_distinct_memory(const Eval *eval, Fact target, Fact source, int64_t size);
