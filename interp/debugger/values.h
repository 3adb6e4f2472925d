/* Finding the values that are in scope, and showing them. */
#pragma once

#include "interp/debugger/debugger.h"

INLINE bool is_readable(Fact fact)
{
    return fact.kind == FACT_ARRAY && array_is_backed(fact.array);
}

/* scope.c */

/* The first op at which a value is there. NULL if there is none. */
const Op *op_after_definition(const Value *value);
/* Whether a result is a buffer. For a function, whether it returns one. */
bool gives_buffer(const Op *op);
/* The named values in scope at `op`, which may be NULL, and then those that the user has typed. */
Values named_values(const Debugger *debugger, const Op *op);
/* The first of those with this name, or NULL. */
const Value *find_value(const Debugger *debugger, const Op *op, String name, size_t number);
/* As put_source_name. */
const char *source_name(Arena *arena, const Value *value);
/* NULL for a value of the program. */
TypedValue *binding_of(const Debugger *debugger, const Value *value);
/* The fact of a program's value, or of a typed one. */
Fact stored_fact(const Debugger *debugger, const Frame *frame, const Value *value);
/* Reduces an escaped buffer, or a buffer of buffers, to its extents. Other facts are unchanged. */
Fact as_far_as_known(Context *context, Fact fact);

/* show.c */

/* One more flag beside PLEAT_SHOW's: an array has a line for each row. */
enum { SHOW_ALIGNED = 1 << 8 };

/* With its type, and with the middle of a large array left out. The text must have no sink. */
void put_shown(Text *text, const Type *type, Fact fact, unsigned flags);
/* Whether it is an array of which put_shown leaves some out. */
bool is_elided(Fact fact, unsigned flags);
/* The same, or a large splat of a NaN or an infinity. */
bool needs_summary(Context *context, Fact fact, unsigned flags);
/* What put_shown leaves out: a range, symbolic extents, or that a buffer is gone. */
void put_remark(Text *text, Fact fact);

/* summary.c */

/* How many elements it has, their least, greatest and mean, and how many are none of those. */
void put_summary(Text *text, const Array *array);

/* variables.c */

/* The results of the op before, or the arguments of the block that has just been entered. */
Values produced_values(const Debugger *debugger, const Frame *frame);
/* The results are in Debugger.replies. The first is what put_shown puts, or "" if unreached. */
const char *shown_text(Debugger *debugger, const Type *type, Fact fact, unsigned flags);
pleat_variables describe_values(Debugger *debugger, const Frame *frame, Values values);
pleat_variables describe_group(Debugger *debugger, pleat_variable_group group);
