/* Fusion: elementwise work on large tensors is put off, and then done a block at a time.
 *
 * A deferred result is an array whose storage is *pending*: it has a loop and operands, but no
 * bytes yet. Views of it can be made and passed about as usual, so a chain grows across calls and
 * trips round a loop. When some elements are first needed, the pending arrays that line up with
 * them become one *pipeline*, whose values stay in the cache. Those that something else still
 * refers to are stored on the way.
 *
 * Only a loop that cannot fail, on operands without poison, is deferred. So every error still comes
 * from its own op, and no result depends on what was fused. */
#pragma once

#include "ops/scalar/loops.h"

/* Shorter arrays stay in the cache anyway. */
enum { LEAST_DEFERRED = 8 * LOOP_BLOCK };

/* The operands have equal extents, are not empty, and hold no poison. */
Array *defer_loop(Context *context, const ElementLoop *loop, Array *const *operands);
/* Runs it now, into a packed array that may be an operand. False if the loop fails. */
bool run_loop_into(Context *context, const ElementLoop *loop, Array *const *operands,
                   Array *target);

/* As array_copy, to a packed target. A pending source is computed straight into it, and may read
 * each element of the target that it is to replace. Nothing else refers to the source. */
void compute_into(Context *context, const Array *target, const Array *source);

/* For a kernel that consumes an array block by block, so that it need never be stored. */

typedef struct Pipeline Pipeline;

/* In scratch memory. `is_last_use` says that only one view, apart from this one, refers to the
 * array's storage, and that nothing will read it again. */
Pipeline *pipeline_open(Context *context, const Array *array, bool is_last_use);
/* The bytes that each thread needs. */
size_t pipeline_workspace_size(const Pipeline *pipeline);
/* How many elements are worth a thread. */
size_t pipeline_grain(const Pipeline *pipeline);
/* Up to LOOP_BLOCK elements, in row-major order. Each must be asked for exactly once. They last
 * until the workspace is next used. */
const void *pipeline_read(Pipeline *pipeline, void *workspace, int64_t first, size_t count);
void pipeline_close(Context *context, const Pipeline *pipeline);
