/* What other dialects share with `memref`. Its load and store are in ops/common/storage.h. */
#pragma once

#include "ops/common/storage.h"

extern const OpDef memref_allocation_rows[], memref_global_rows[], memref_atomic_rows[],
    memref_dma_rows[], memref_view_rows[], memref_subview_rows[], memref_metadata_rows[];

/* Buffers. */

/* All poison, and laid out as the type says. `symbols` are those of the layout; with none, what the
 * layout leaves open is packed. */
Array *new_buffer(const Eval *eval, const Type *type, Integers extents, Integers symbols);
/* Checks the counts of the groups `sizes` and `symbols` against the first result. */
void verify_allocation(Verify *verify, const Op *op);
/* A new buffer of that type, with the same elements. */
Array *copy_to_buffer(const Eval *eval, const Type *type, const Array *source);
void free_buffer(const Eval *eval, const Array *buffer);
/* A made-up address, which is the same on every run. Not for folding. */
uint64_t buffer_address(const Eval *eval, const Array *buffer);

/* The kernel of `memref.copy`: from operand 0 to operand 1. */
void eval_copy(Eval *eval);
/* The kernel of an op that changes nothing. */
void eval_nothing(Eval *eval);

/* The constant global that a value names, or NULL. */
const Op *constant_global(Context *context, const Value *buffer);
/* One of its elements. With NULL for the position, what holds of them all. */
Folded fold_element_of(const Eval *eval, const Op *global, const int64_t *position);

/* For a kernel whose operands are laid out as those of `memref.dma_start`. */
void transfer_by_dma(Eval *eval, const Type *source, const Type *target, bool is_strided);

/* `@hints($isWrite, $localityHint, $isDataCache)`: `read, locality<3>, data` */
extern const CustomDirective prefetch_directive;
void verify_locality(Verify *verify, const Op *op);

/* The kinds of `atomic_rmw`, which are those of the reductions of `affine.parallel` too. Signatures
 * call it `atomic_kind`. */
extern const Enum atomic_kind;

/* NO_MEANING for `assign`. */
Meaning atomic_meaning(uint64_t kind);
/* Whether the kind works on that scalar type. */
bool atomic_admits(uint64_t kind, const Type *type);

/* The global that a `memref.get_global` names, without its contents. */
Op *declare_global(Module *module, const Op *user);
