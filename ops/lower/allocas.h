/* The stack of the allocas that are alive: see allocas.c. Those of a guest thread leave it while
 * the thread waits. */
#pragma once

#include "ops/eval/eval.h"

/* For an op that gives an address. One that gives a memref has a step that does this. */
void keep_alloca(const Eval *eval, Array *buffer);
/* What the op last allocated in the present scope, if that is near the top. Otherwise NULL. */
Array *earlier_alloca(const Eval *eval);

uint64_t count_alloca_entries(const Eval *eval);
/* Frees the allocas above that height, but none of an outer scope. */
void unwind_allocas(const Eval *eval, uint64_t height);
/* Takes the entries above that count off the stack, as a tuple. */
Fact set_allocas_aside(const Eval *eval, uint64_t count);
void bring_allocas_back(const Eval *eval, Fact entries);
