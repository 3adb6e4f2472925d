/* Symbols: the ops that a name such as `@main` refers to. */
#pragma once

#include "ops/ir/ir.h"

/* Empty if the op is not a symbol. */
String symbol_name(const Op *op);
/* Whether nothing outside the input can name it. */
bool symbol_is_private(const Op *op);

/* A function without a name, which runs before the entry does: see ops/common/globals.h. */
bool op_is_initializer(const Op *op);

/* Indexes a table and those inside it now, so that looking symbols up changes nothing. */
void symbols_prepare(Context *context, const Op *table);
/* A symbol directly inside `table`; the first, if several share the name. */
Op *symbol_in(Context *context, const Op *table, String name);
/* What a symbol attribute means where `user` stands. NULL if it means nothing. */
Op *symbol_resolve(Context *context, const Op *user, const Attr *reference);
/* For a symbol that has just been put in a symbol table, in place of any namesake. */
void symbol_enter(Context *context, Op *symbol);
/* Of a symbol that stands in a symbol table, in which no other has the name. */
void symbol_rename(Context *context, Op *symbol, String name);

/* The symbol that the op's first attribute names. */
INLINE const Op *named_symbol(Context *context, const Op *op)
{
    return symbol_resolve(context, op, op_attributes(op)[0]);
}
