/* The encoder: runs a function on terms in place of numbers.
 *
 * Only elements are terms. Extents, strides and the identity of each buffer are constants, so that
 * ops which move elements can be left to their kernels. Whatever cannot be encoded fails with
 * STATUS_LIMIT, and says why. All is in scratch memory, which is not rewound. */
#pragma once

#include "interp/equivalence/smt.h"
#include "ops/eval/eval.h"

enum { MOST_ENCODED_ELEMENTS = 1024 };

/* A value. Zeroed, it is that of a slot which has not been written. */
typedef struct Terms {
    /* One for a scalar, and else the elements of a vector or a tensor in row-major order. */
    Term *items;
    size_t count;
    Integers extents;
    /* A buffer has these in their place. The bytes of the view mean nothing. */
    const Array *view;
    uint32_t allocation;
    /* Its shape or its buffer depends on the path, so it cannot be used. */
    bool is_mixed;
} Terms;

/* What is the same about an allocation on every path. */
typedef struct TermAllocation {
    /* A packed list of all its elements. Only the flags of the storage count. */
    const Array *model;
    /* Its strides or its offset are the caller's choice, so they must make no difference. */
    bool has_open_layout;
    /* It is an argument that may share memory with another. */
    bool may_overlap;
} TermAllocation;

typedef struct Contents {
    /* NULL on a path that has not made the allocation. */
    Term *cells;
    /* Another path has the same cells, so they are copied before they are written. */
    bool is_shared;
    bool is_freed;
} Contents;

/* What a kernel sees. It knows the operands of the step that is running, and nothing else. */
typedef struct KernelHost {
    Host host;
    Slots slots;
    const Fact *operands;
} KernelHost;
STARTS_WITH(KernelHost, host);

typedef struct Encoder {
    Smt *smt;
    KernelHost kernels;
    /* When the run has undefined behaviour, and when it fails an assertion. */
    Z3_ast undefined, asserted;
    int64_t work_left;
    LIST(TermAllocation) allocations;
    bool writes_overlapping;
} Encoder;

/* The paths that reach some point, and what the slots and the allocations hold there. */
typedef struct PathState {
    Z3_ast guard;
    /* NULL if there is no such path. */
    Terms *slots;
    LIST(Contents) memory;
} PathState;

/* A step that is being encoded. */
typedef struct StepSite {
    Encoder *encoder;
    const Code *code;
    const Step *step;
    PathState *state;
} StepSite;

INLINE Context *encoder_context(const Encoder *encoder)
{
    return encoder->smt->context;
}

INLINE const Type *step_operand_type(const Code *code, const Step *step, size_t i)
{
    return code->types[step_operands(code, step).items[i]];
}

INLINE const Type *operand_type(const StepSite *site, size_t i)
{
    return step_operand_type(site->code, site->step, i);
}

INLINE Terms operand_at(const StepSite *site, size_t i)
{
    return site->state->slots[step_operands(site->code, site->step).items[i]];
}

INLINE const Type *result_type(const StepSite *site, size_t i)
{
    return site->code->types[site->step->first_result + i];
}

INLINE void set_result(const StepSite *site, size_t i, Terms terms)
{
    site->state->slots[site->step->first_result + i] = terms;
}

/* encode.c */

/* It looks only at kinds of ops and types, and needs no solver. */
bool can_encode(Module *module, const Op *function);
/* These give the paths that return or yield, with the results as slots. */
PathState encode_call(Encoder *encoder, const Op *function, PathState caller,
                      const Terms *arguments);
PathState encode_body(const StepSite *site, const Terms *arguments);
/* Goes on along those paths. */
void resume_after(PathState *state, PathState returned);
Terms terms_new(Encoder *encoder, Integers extents);
Terms terms_of_fact(Encoder *encoder, const Type *type, Fact fact);
_Noreturn void give_up_proof(const Encoder *encoder, const char *why);
void require_unmixed(const Encoder *encoder, Terms terms);
void spend_work(Encoder *encoder, int64_t work);
void note_undefined(Encoder *encoder, const PathState *state, Z3_ast condition);

/* encode_steps.c */

bool can_encode_step(const Code *code, const Step *step);
void encode_step(const StepSite *site);

/* encode_memory.c */

/* A new allocation, of which the buffer is a view. The caller sets the cells. */
Terms new_allocation(Encoder *encoder, PathState *state, const Type *type, const Array *buffer);
/* Another view of the same allocation. */
Terms view_like(const Encoder *encoder, Terms buffer, const Array *view);
Term *writable_cells(Encoder *encoder, PathState *state, Terms buffer);
size_t cell_count(const Encoder *encoder, Terms buffer);
/* The elements of a buffer that has not been freed. Any other value is given as it is. */
Terms elements_of(Encoder *encoder, const PathState *state, Terms value);
void set_elements(Encoder *encoder, PathState *state, Terms buffer, Terms elements);
bool is_freed_on(const PathState *state, Terms value);
size_t count_open_strides(const Type *type);
/* Gives the path a list of its own, for when it forks. */
void fork_memory(Encoder *encoder, PathState *state);
void merge_memory(Encoder *encoder, PathState *into, const PathState *from);
void encode_load(const StepSite *site);
void encode_store(const StepSite *site);

/* encode_kernels.c */

/* Whether it can be told which operands give a step its elements, and which say where they go. */
bool has_plain_sources(const Code *code, const Step *step);
/* For a step that reads no elements: its operands must be constants, or be there for their shapes.
 */
void encode_on_constants(const StepSite *site);
/* For a step that only moves elements, between its operands, its results and its body. */
void encode_by_tracing(const StepSite *site);
