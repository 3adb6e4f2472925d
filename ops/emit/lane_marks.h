/* Lanes of which only the run knows whether they are poison, as those that a mask leaves unread.
 *
 * They have marks in a second array, from a masked read through arithmetic to a masked write. No
 * other step knows of the marks, and neither does an exit. If one meets them, the unit is written
 * again, and leaves each vector that is not whole to the interpreter. */
#pragma once

#include "ops/emit/views.h"

typedef struct LaneMarks {
    /* No lane is poison, and the marks have not been set. */
    CScalar *is_clean;
    /* A truth for each lane of that size: whether it is defined. */
    CArray *truths;
    size_t lane_size;
} LaneMarks;

INLINE bool has_lane_marks(const CValue *view)
{
    return view->array && view->array->marks;
}

/* Whether the view is a whole new array, which may be given marks. */
bool may_mark_lanes(Emitter *emitter, const CValue *view);
/* For a caller that looks at the marks itself. */
CValue without_lane_marks(Emitter *emitter, CValue view);
/* The second is a truth from which the first follows for every lane. */
CScalar *c_is_defined(Emitter *emitter, const CValue *view, CScalar **position);
CScalar *c_is_clean(Emitter *emitter, const CValue *view);

/* Loops over the lanes of a view, which run unless it is clean. */
CScalar **open_unless_clean(Emitter *emitter, const CValue *view, const CScalar *is_clean);
void close_unless_clean(Emitter *emitter, const CValue *view);
/* In those loops, this gives the view its marks. It is the last thing that they do. */
void mark_lane(Emitter *emitter, const CValue *view, CScalar **position, CScalar *is_defined,
               CScalar *is_clean);

/* Gives the target the marks of a meaning's result, if some operand has marks. */
void pass_lane_marks_on(Emitter *emitter, const CValue *target, Meaning meaning,
                        const CValue *operands, size_t count);
