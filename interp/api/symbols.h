/* Where symbols come from: arguments, assumptions, and the parameters that those leave open. */
#pragma once

#include "attrs/lattice/symbolic_facts.h"
#include "ops/ir/ir.h"

/* Whether it is `shape(b, 3)`, `2*n` or `[n, 3]`, and not a literal or a type. */
bool is_symbolic_argument(const char *text, const Type *type);
Fact read_symbolic_argument(Algebra *algebra, const char *text, const Type *type);
void read_assumption(Algebra *algebra, const char *text);

enum { NO_AXIS = -1 };

/* Whether a scalar parameter of the type is worth a symbol. */
INLINE bool may_be_size(const Type *type)
{
    return type->kind == TYPE_INDEX || (type->kind == TYPE_INTEGER && type->width >= 32);
}

/* `x_1` for axis 1 of `%x`, and `n` for `%n` itself. */
void put_parameter_name(Text *text, const Value *parameter, int axis);
/* A symbol of that name, or of one like it that no other has yet. */
const Symbolic *parameter_symbol(Algebra *algebra, const Value *parameter, int axis);
Fact symbol_fact(const Type *type, const Symbolic *symbolic);
/* Gives a symbol to each unknown extent, or to the integer itself if that is unknown. */
Fact with_symbols(Algebra *algebra, const Value *parameter, Fact fact);
