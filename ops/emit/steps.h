/* Writes one step as C, in the best way that there is for it. */
#pragma once

#include "ops/common/movement.h"
#include "ops/emit/parcels.h"

/* A part of a kernel that is cheaper to call than the kernel. It touches nothing that the C holds.
 */
typedef uint64_t KernelPart(const Eval *eval, uint64_t argument);

/* A step that the C has the interpreter do, or a part of its kernel. */
struct Callback {
    const Code *code;
    const Step *step;
    const Parcel *operands, *results;
    uint64_t last_uses;
    uint32_t unpaid;
    KernelPart *part;
};

typedef enum Emission {
    EMITTED,
    /* By a callback. A noisy one may free memory or write poison. */
    CALLED_BACK,
    CALLED_BACK_NOISILY,
    /* Nothing was written, and the C must leave. */
    NOT_EMITTED,
} Emission;

/* The caller has set the emitter's fields for the step, and `owed` to the operands that die. */
Emission emit_step(Emitter *emitter);
/* Unknown unless the step always gives the same value, and that is small. */
Fact constant_of_step(Emitter *emitter, const Step *step);
/* Takes and releases the references that the step has asked for. */
void settle_references(Emitter *emitter);

/* Runs a job that writes C. False, with what it wrote here taken back, if it declines. */
bool try_emitting(Emitter *emitter, void (*job)(void *data), void *data);

/* What rows have in common, by their traits. */
void emit_movement(Emitter *emitter);
void emit_element_access(Emitter *emitter);
void emit_in_bounds(Emitter *emitter);

/* Elementwise ops on small vectors and tensors. Large ones are left to the kernels, which have
 * vectors and threads for them. The last is an `emit` hook for an op that only applies its meaning.
 */

/* An operand under the result's extents. It has those, or is a single number. */
CValue spread_operand(Emitter *emitter, size_t operand);
/* A new array, of a meaning's results on such views. */
CValue mapped_lanes(Emitter *emitter, Scalar scalar, const CValue *operands);
void emit_elementwise(Emitter *emitter);

/* Copies the pieces of a map into a new value, which becomes the result. */
void emit_pieces_into(Emitter *emitter, const Map *map, CValue whole);

/* An `emit` hook for an op whose operands are the elements of its result. */
void emit_from_elements(Emitter *emitter);
/* An `emit` hook for an op without operands whose result is the same throughout a run. */
void emit_once(Emitter *emitter);

/* For a pure op with regions, whose hook has found that its kernel will not run them. */
void emit_kernel_call(Emitter *emitter);
/* Calls a part of the present step's kernel, and leaves if it fails. */
CScalar *emit_part(Emitter *emitter, KernelPart *part, const CScalar *argument, const Type *type);
/* Calls one for an earlier step, where the C cannot leave. */
void emit_late_part(Emitter *emitter, const Step *step, KernelPart *part);
