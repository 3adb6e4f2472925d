/* Values of any type in the C, and the loops that move their elements.
 *
 * A shaped value is a strided view, as an Array is, but its numbers are variables of the C. A small
 * vector or tensor lies in an array of the C, where the compiler can keep it in registers, and it
 * is known while writing which of its lanes are poison. All others lie in a Storage of the run.
 * docs/adding-an-op.md shows an `emit` hook that is written with these. */
#pragma once

#include "ops/emit/emitter.h"

/* How a value of some type is held, wherever it passes from one place to another. */
typedef enum Form {
    AS_WORD,
    /* Packed, in an array of the C. */
    AS_LANES,
    AS_MEMBERS,
    /* The last stride of a tensor is then 1. */
    AS_VIEW,
    /* Only kernels look inside it. */
    AS_OBJECT,
} Form;

Form form_of(const Type *type);

typedef struct CArray {
    const char *name;
    /* By byte, whether it is poison. NULL if none is. */
    uint8_t *poison;
    size_t size;
    /* NULL, or see lane_marks.h. */
    const struct LaneMarks *marks;
} CArray;

struct CValue {
    /* What holds it: one of these four. A scalar with axes is a splat. An object is held as a
     * storage is, and has no element. */
    CScalar *scalar;
    CValue *members;
    CArray *array;
    CScalar *storage;

    const Type *element;
    CScalar *origin, *offset;
    size_t rank;
    CScalar **extents, **strides;

    /* Of a mask, or NULL: a truth from which it follows that every lane is on. */
    CScalar *is_full;

    /* Of a storage. Its address is there once the view has been made ready to read or write. */
    CScalar *bytes;
    bool is_buffer, may_hold_poison;
    /* It has been found to lie inside its storage in this step, so that has not been freed. */
    bool is_bounded;
    /* It has been found in this step not to be read-only. */
    bool is_writable;
    /* The C holds a reference. Otherwise the interpreter has one for as long as the C runs. */
    bool is_counted;
    /* The present step has made it, so writing to it is no effect. */
    bool is_new;
};

INLINE CValue c_word(CScalar *scalar)
{
    return (CValue){scalar, .element = scalar->type};
}

/* Operands. */

CValue *emit_operand(Emitter *emitter, const char *name);
/* The wide numbers in `count` operands. */
CScalar **emit_indices(Emitter *emitter, size_t first, size_t count);
CScalar **c_numbers(Emitter *emitter, Integers numbers);
CScalar **c_extents(Emitter *emitter, Shape shape);

/* Views. These write no loops, and test nothing. */

/* The same elements under other extents, with strides of 0 that the caller may change. */
CValue c_view(Emitter *emitter, const CValue *source, size_t rank, CScalar **extents);
/* One number at every position. */
CValue c_splat(Emitter *emitter, CScalar *number, size_t rank, CScalar **extents);
/* With the strides of row-major order. */
CValue c_packed_view(Emitter *emitter, const CValue *source, size_t rank, CScalar **extents);
/* Axis i of the source becomes axis axes[i], or one of the last if that is NULL. */
CValue c_spread(Emitter *emitter, const CValue *source, size_t rank, CScalar **extents,
                const int64_t *axes);
/* Moves a view's first element along an axis of its source. */
void c_advance(Emitter *emitter, CValue *view, CScalar *count, CScalar *stride);
/* The sub-array at some leading indices. An element that is a vector becomes its lanes. */
CValue c_row(Emitter *emitter, const CValue *source, CScalar **indices, size_t count);
CScalar *c_count(Emitter *emitter, size_t rank, CScalar **extents);
CScalar *c_is_packed(Emitter *emitter, const CValue *view);
/* A truth from which it follows that no two positions have one place. */
CScalar *c_has_distinct_places(Emitter *emitter, const CValue *view);

/* The bytes at an address, which the present step loads if it has a result, and else stores. They
 * are tested. The second views a scalar or a vector that lies among them. */
CValue c_bytes_at(Emitter *emitter, CScalar *address, uint64_t size, uint64_t alignment);
CValue c_stored_value(Emitter *emitter, CValue bytes, int64_t offset, const Type *type);

/* New values. */

/* Whether an array of these extents can lie in the C. */
bool lies_in_few_lanes(Emitter *emitter, size_t rank, CScalar **extents);
/* Packed, in the C if it is small. The caller sets every element. */
CValue c_new_array(Emitter *emitter, const Type *element, size_t rank, CScalar **extents);
/* The same in a storage, at any size. */
CValue c_new_storage(Emitter *emitter, const Type *element, size_t rank, CScalar **extents);
/* Packed, and all poison. */
CValue c_new_buffer(Emitter *emitter, const Type *element, size_t rank, CScalar **extents,
                    bool is_deallocatable);
/* A packed copy, with its poison. */
CValue c_clone(Emitter *emitter, const CValue *source);
/* A copy of a small view in the C, in which an element that is repeated is there once. */
CValue c_snapshot(Emitter *emitter, const CValue *source);
/* A buffer itself, or what eval_writable_at gives of a value. */
CValue c_writable(Emitter *emitter, size_t operand);

/* Elements. */

/* The tests that come before any element is touched. The first also tests for poison. */
void ready_to_read(Emitter *emitter, CValue *view);
void ready_to_write(Emitter *emitter, CValue *view);
/* Of the last element, counted as the offset is. It tests that no stride is negative. */
CScalar *c_last_place(Emitter *emitter, const CValue *view);
/* Every view of a buffer that the C holds lies inside its storage. This tests a new one. */
void require_backed(Emitter *emitter, const CValue *view);
/* For a caller that reads only some of the elements, and tests each of those. */
void ready_to_read_some(Emitter *emitter, CValue *view);
void require_defined(Emitter *emitter, const CValue *view, CScalar **position);

/* Opens a loop of the C for each extent, and gives the counters. */
CScalar **open_loops(Emitter *emitter, size_t rank, CScalar **extents);
/* The same over the axes of a view that is written. Those along which it does not move keep their
 * order but come first, so that the innermost loop runs along its elements. */
CScalar **open_loops_for(Emitter *emitter, const CValue *target);
void close_loops(Emitter *emitter, size_t rank, CScalar **extents);
CScalar *c_read(Emitter *emitter, const CValue *view, CScalar **position);
void c_write(Emitter *emitter, const CValue *view, CScalar **position, CScalar *element);

/* For a view whose elements have been written as if it held no poison. */
void mark_defined(Emitter *emitter, const CValue *view);
/* The two have the same extents, and do not overlap. It makes both ready. */
void copy_elements(Emitter *emitter, CValue target, CValue source);
/* The same in memory that the two may share. */
void copy_between_buffers(Emitter *emitter, CValue target, CValue source);
/* target = meaning(operands...), for views of the same extents. */
void map_elements(Emitter *emitter, CValue target, Scalar scalar, const CValue *operands);

/* Results. */

/* Makes a view the step's result. It is copied if its type, or what it lies in, calls for that. */
void give(Emitter *emitter, size_t result, CValue value);
/* The same for a view that takes the place of its source, and so is as good as a copy. */
void give_whole(Emitter *emitter, size_t result, CValue value);
/* Takes a reference for a value that outlasts the step. */
void keep_reference(Emitter *emitter, const CValue *value);
