/* Values as runs of cells, in which they pass between the interpreter and the C, and between two
 * functions of the C. Each form has one layout, which both sides follow:
 *
 *     a word       its bytes, in one cell
 *     lanes        packed, in whole cells
 *     members      one after another
 *     a view       its storage, origin, offset, extents and strides
 *     an object    its address */
#pragma once

#include "ops/emit/views.h"

typedef struct Parcel {
    const Type *type;
    /* A small tensor may also be a view. */
    Form form;
    uint32_t first_cell;
    /* By byte of its cells, whether it is poison. NULL if none is. */
    const uint8_t *poison;
    /* The cells hold a reference. */
    bool is_counted;
} Parcel;

size_t parcel_length(const Type *type, Form form);

/* One in its type's form, after the `*count` cells so far. It adds its own to them. */
INLINE Parcel next_parcel(const Type *type, uint32_t *count)
{
    Form form = form_of(type);
    Parcel parcel = {type, form, *count, .is_counted = form == AS_VIEW || form == AS_OBJECT};
    *count += (uint32_t)parcel_length(type, form);
    return parcel;
}

/* The interpreter's side. Neither touches the count of a reference. */

/* False if the fact has no place in the C, or holds poison and `poison` is NULL. Otherwise that
 * gets a byte for each byte of the parcel's cells. */
bool pack_fact(Context *context, const Parcel *parcel, Fact fact, CCell *cells, uint8_t *poison);
/* A temporary. */
Fact unpack_fact(Context *context, const Parcel *parcel, const CCell *cells);
/* The same tensor with a last stride of 1, if it lacks only that to be packed as a view. */
Fact with_unit_stride(Context *context, const Parcel *parcel, Fact fact);
/* The array that some cells describe, as a temporary. */
Array *view_in_cells(Context *context, const Type *element, size_t rank, const CCell *cells);

INLINE Object *object_in_cell(CCell cell)
{
    return (Fact){.word = cell}.object;
}

/* The side of the C. `cells` names an array. */

/* Stores a value as it is held, with no test, after the `*count` cells so far. */
Parcel store_parcel(Emitter *emitter, const Type *type, const CValue *value, const char *cells,
                    uint32_t *count);
/* Lanes stay where they are, in the cells. */
CValue load_parcel(Emitter *emitter, const Parcel *parcel, const char *cells);
/* Declares an array of cells in the present function, and gives its name. */
const char *declare_cells(Emitter *emitter, size_t count);

/* The value in its type's form and without poison, as a parameter must be. It may leave. */
CValue as_parameter(Emitter *emitter, const Type *type, CValue value);
/* Variables for a parameter, which is at this depth of loops. */
CValue new_parameter(Emitter *emitter, const Type *type, unsigned depth);
void assign_parameter(Emitter *emitter, const Type *type, const CValue *target,
                      const CValue *source);
/* Whether the C never writes over a value of the type, so that a parameter may share its variables.
 */
bool never_changes(const Type *type);
CValue alias_of(Emitter *emitter, const Type *type, const CValue *source);
