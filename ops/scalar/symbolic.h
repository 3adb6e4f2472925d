/* What the integer meanings do to expressions. */
#pragma once

#include "attrs/lattice/symbolic_facts.h"
#include "ops/scalar/meaning.h"

/* The algebra of any operand that has an expression; NULL if none has. */
INLINE Algebra *algebra_of(const Fact *operands, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (UNLIKELY(fact_symbolic(operands[i])))
            return fact_symbolic(operands[i])->algebra;
    return NULL;
}

typedef const Symbolic *SymbolicOperator(const Symbolic *a, const Symbolic *b);

/* What a meaning does on the integers, where nothing wraps. The function may be NULL. */
typedef struct SymbolicRule {
    SymbolicOperator *function;
    /* It reads its operands as unsigned, so the function only holds where none is negative. */
    bool is_unsigned;
} SymbolicRule;

SymbolicRule symbolic_rule(Meaning meaning);
/* The result of a step whose operands are all conditions. May be NULL. */
const Symbolic *logic_expression(const Scalar *scalar, const Symbolic *const *operands);

/* Adds the result's expression, if it has one, to what is known of it otherwise. */
Fact scalar_symbolic(Algebra *algebra, const Scalar *scalar, const Fact *operands, Fact known);
