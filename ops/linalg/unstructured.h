/* The ops of linalg that are not a loop nest. Each takes an input first and a destination second.
 */
#pragma once

#include "ops/dialect.h"

extern const OpDef linalg_pack_rows[], linalg_softmax_rows[], linalg_winograd_rows[];

enum { INPUT, DESTINATION };

/* `trace_extent`: the result has the destination's shape. */
bool trace_to_second_operand(Eval *eval, Trace *trace);
/* `infer`, for an op that overwrites all of its destination: only the extents of that matter. */
void infer_overwritten(Eval *eval);

/* Whether two lists of extents, in which DYNAMIC stands for any, could be the same. */
bool extents_agree(Integers a, Integers b);
/* `[1, ?, 3]`, in scratch memory. */
const char *sizes_text(Context *context, Integers sizes);

/* The element type of the input and the destination, which must be one. */
const Type *shared_element(const Eval *eval);
/* The same, which must be a float. */
const Type *shared_float_element(const Eval *eval);
/* A float meaning, applied to each element of arrays or scalars of that type. */
Array *map_floats(const Eval *eval, Meaning meaning, Fact a, Fact b);
