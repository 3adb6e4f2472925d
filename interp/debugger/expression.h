/* What the user writes to name a value, or part of one, and to test it. */
#pragma once

#include "interp/debugger/values.h"

typedef struct Selector {
    /* For an index that is a value. */
    const Value *value;
    /* An index, or a range whose end is DYNAMIC if it is left open. */
    int64_t start, end;
    bool is_range;
} Selector;

/* `%t[2, %i, 4:8]` */
typedef struct Expression {
    const Value *value;
    LIST(Selector) subscripts;
} Expression;

/* What an expression means in some frame. */
typedef struct Selection {
    const Type *type;
    Fact fact;
    /* The elements in their storage, if it has subscripts and they are known. */
    Array *view;
    /* Why it means nothing, or NULL. */
    const char *problem;
    /* With a view: the same elements with all the value's axes, and the position of the first. */
    const Array *box;
    const int64_t *corner;
} Selection;

Selection select_in(Debugger *debugger, const Frame *frame, const Expression *expression);
/* As if its value were this fact. */
Selection select_from(Debugger *debugger, const Frame *frame, const Expression *expression,
                      Fact fact);
/* In the selected frame. Refuses one that has a problem. The expression is in scratch memory. */
Selection parse_and_select(Debugger *debugger, const char *text, Expression *expression);
/* Inside a kernel, refuses an expression that names a value of its body. */
void require_outer_value(Debugger *debugger, const char *text, const char *action);
/* Written as an argument is. */
Fact parse_literal_of(Debugger *debugger, const char *text, const Type *type);

INLINE bool prints_signed(const Type *integer)
{
    return integer->signedness != UNSIGNED && integer->width > 1;
}

/* How two numbers stand. A relation is the set of these that satisfy it. */
typedef enum Order { BELOW = 1, EQUAL = 2, ABOVE = 4, UNORDERED = 8 } Order;

typedef struct Condition {
    Expression left, right;
    /* In place of `right`, if that has no value. */
    Fact literal;
    Order relation;
    /* What must hold as well, or NULL. */
    const struct Condition *next;
} Condition;

/* It lasts as long as the debugger. */
const Condition *parse_condition(Debugger *debugger, const char *text, const Op *op);
/* In the innermost frame. What is unknown or out of bounds does not satisfy it. */
bool condition_holds(Debugger *debugger, const Condition *condition);
/* Finds a test of one slot that passes whenever the condition, which may be NULL, holds. */
bool condition_guard(const Debugger *debugger, const Condition *condition, Guard *guard);
void release_condition(Context *context, const Condition *condition);
