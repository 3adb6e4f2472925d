/* The `emit` hooks of `vector` that are not beside their kernels. */
#pragma once

#include "ops/emit/reductions.h"

void emit_transfer(Emitter *emitter);
/* For `load` and `store`, and for their masked forms. */
void emit_vector_load(Emitter *emitter);
void emit_vector_store(Emitter *emitter);
void emit_masked_access(Emitter *emitter);
void emit_gather(Emitter *emitter);

/* The mask of a `vector.mask` around the op, or NULL. */
CValue *emit_outer_mask(Emitter *emitter);
