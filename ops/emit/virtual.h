/* Allocas that compiled code does without.
 *
 * Lowering passes a descriptor to a library function through allocas, in a scope that lasts for a
 * few ops of one block. Here what is stored in those is only remembered, for the call to take. That
 * is right if the C never uses one of the addresses, not even to hand it to the interpreter. So
 * each is written as a name that C does not know, and a unit that has the name is written again. */
#pragma once

#include "ops/emit/views.h"

typedef struct VirtualAlloca {
    const Step *step;
    int64_t size;
    /* The words of 64 bits that it starts with. */
    CScalarList words;
} VirtualAlloca;

/* Gives what stands for the height of the stack. The caller has seen that the block closes it. */
CScalar *open_virtual_scope(Emitter *emitter);
void close_virtual_scope(Emitter *emitter, const CScalar *height);
/* The address, or NULL if no scope is open. */
CScalar *virtual_alloca(Emitter *emitter, int64_t size);
/* For a value that takes so many bytes in memory. */
void store_virtually(Emitter *emitter, VirtualAlloca *alloca, const Type *type, const CValue *value,
                     int64_t size);

bool uses_virtual_address(String source);
