/* Undef: what a run reads through a pointer from memory that was never written.
 *
 * It is poison whose word has a 1 for each bit that is undefined. Its other bits are 0. All that
 * fails on poison fails on it too. Unlike poison it can be masked away or merged with other bits,
 * which is how C sets a bit-field. Only a scalar that fits a word can be undef. */
#pragma once

#include "ops/scalar/meaning.h"

INLINE bool is_undef(Fact fact)
{
    return fact.kind == FACT_POISON && fact.word != 0;
}

/* With every bit undefined. Poison if the type is too wide. */
INLINE Fact undef_of(const Type *type)
{
    return (Fact){FACT_POISON, .word = type->is_word ? word_mask(type->width) : 0};
}

/* What a message calls a value that is poison. */
INLINE const char *poison_name(Fact fact)
{
    return is_undef(fact) ? "undef (from memory that was never written)" : "poison";
}

/* The result of a step that has given `poison`, which may be better if undef is the only cause. */
Fact result_from_undef(Context *context, const Scalar *scalar, const Fact *operands, Fact poison);
