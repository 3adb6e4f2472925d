/* Constants as the library's user holds them: elements in row-major order, with their extents. */
#pragma once

#include "attrs/array/array.h"
#include "interp/pleat.h"

/* The elements are NULL unless the fact is a constant that data can stand for. They are
 * temporaries, or the fact's own. */
pleat_data data_of_fact(Context *context, const Type *type, Fact fact);
/* The same, with all that it points to in the arena. */
pleat_data data_copy(Arena *arena, pleat_data data);
/* As data_of_fact, but the elements are a block of the caller's, and the rest is in the arena. The
 * caller holds a reference to the fact. If that is the only one, its elements are moved and not
 * copied. */
pleat_data data_in_block(Arena *arena, const Type *type, Fact fact);

/* A packed array that is checked against the type, with rank 0 for a scalar. Any fault is a usage
 * error at that position. */
Array *array_of_data(Context *context, const Type *type, const pleat_data *data, Position position);
/* The same, but it shares the data's elements if they are as an array would hold them. */
Array *array_over_data(Context *context, const Type *type, const pleat_data *data,
                       Position position);

/* A type that the user has spelled out. */
const Type *type_of_text(Context *context, const char *text);

/* Of an integer of up to 64 bits, or of each element. False for any other type. */
bool range_of_fact(Context *context, const Type *type, Fact fact, pleat_range *range);
/* Unknown for any other type, and for a range that nothing is in. */
Fact fact_of_range(Context *context, const Type *type, const pleat_range *range);
