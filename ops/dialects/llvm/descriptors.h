/* What MLIR's standard conversion to the llvm dialect makes of builtin types. A memref becomes its
 * descriptor: the allocated and the aligned pointer, the offset, the sizes and the strides. */
#pragma once

#include "ops/dialects/llvm/memory.h"

/* Values of some types, and room for the same values as others. */
typedef struct TypeConversion {
    Types from, to;
    const Fact *operands;
    Fact *results;
} TypeConversion;

/* False if it is no step of that conversion, in either direction. */
bool convert_values(const Eval *eval, const TypeConversion *conversion);
/* The kernel of an `unrealized_conversion_cast`. False if it is no step of that conversion. */
bool cast_as_lowering_does(const Eval *eval);

/* A descriptor has these fields, and then a size and a stride for each axis. */
enum { ALLOCATED_FIELD, ALIGNED_FIELD, OFFSET_FIELD, FIRST_SIZE_FIELD };

INLINE size_t field_count(size_t rank)
{
    return FIRST_SIZE_FIELD + 2 * rank;
}

/* A descriptor, without its allocated pointer. */
typedef struct Descriptor {
    Fact aligned;
    int64_t offset;
    Integers sizes;
    const int64_t *strides;
} Descriptor;

Descriptor load_descriptor(const Eval *eval, Fact rank, Fact address);
/* The buffer that it describes. */
Array *described_buffer(const Eval *eval, const Descriptor *descriptor, const Type *element);
