#include "ops/ir/symbol_table.h"

#include "ops/ir/fields.h"
#include "ops/ir/kept.h"

INLINE String string_attribute(const Op *op, const char *name)
{
    const Attr *attr = op_attr(op, name);
    return attr && attr->kind == ATTR_STRING ? attr->text : (String){0};
}

String symbol_name(const Op *op)
{
    return string_attribute(op, "sym_name");
}

bool symbol_is_private(const Op *op)
{
    String visibility = string_attribute(op, "sym_visibility");
    return string_is(visibility, "private") || string_is(visibility, "nested");
}

bool op_is_initializer(const Op *op)
{
    return op_has(op, FUNCTION) && !symbol_name(op).bytes;
}

static Table *index_symbols(Context *context, const Op *table)
{
    Table *symbols = NEW(&context->arena, Table);
    EACH_BLOCK (block, op_region(table, 0)) {
        EACH_OP (op, block) {
            String name = symbol_name(op);
            TableEntry *entry = name.bytes ? table_insert(&context->arena, symbols, name) : NULL;
            /* A kept op may only seem to define its symbol, so any other comes first. */
            if (entry && (!entry->value || (op_is_kept(entry->value) && !op_is_kept(op))))
                entry->value = op;
        }
    }
    return symbols;
}

/* An op of another dialect may be a symbol table, for all that is known of it. */
static bool may_hold_symbols(const Op *op)
{
    return op_has(op, SYMBOL_TABLE | FOREIGN) && op_region_count(op) == 1;
}

static const Table *symbols_of(Context *context, const Op *table)
{
    if (!table->extras->symbols)
        op_own_extras(context, (Op *)table)->symbols = index_symbols(context, table);
    return table->extras->symbols;
}

void symbols_prepare(Context *context, const Op *table)
{
    symbols_of(context, table);
    if (table->extras->has_all_symbols)
        return;
    op_own_extras(context, (Op *)table)->has_all_symbols = true;
    EACH_BLOCK (block, op_region(table, 0))
        EACH_OP (op, block)
            if (may_hold_symbols(op))
                symbols_prepare(context, op);
}

Op *symbol_in(Context *context, const Op *table, String name)
{
    if (!may_hold_symbols(table))
        return NULL;
    Op *symbol = table_find(symbols_of(context, table), name);
    return symbol && symbol->block ? symbol : NULL;
}

Op *symbol_resolve(Context *context, const Op *user, const Attr *reference)
{
    Op *symbol = NULL;
    for (const Op *table = op_parent(user); table && !symbol; table = op_parent(table)) {
        symbol = symbol_in(context, table, reference->text);
        if (op_has(table, SYMBOL_TABLE))
            break;
    }
    for (const Attr *part = reference->nested; symbol && part; part = part->nested)
        symbol = symbol_in(context, symbol, part->text);
    return symbol;
}

void symbol_enter(Context *context, Op *symbol)
{
    Table *symbols = op_parent(symbol)->extras->symbols;
    if (symbols)
        table_insert(&context->arena, symbols, symbol_name(symbol))->value = symbol;
}

void symbol_rename(Context *context, Op *symbol, String name)
{
    Table *symbols = op_parent(symbol)->extras->symbols;
    if (symbols && table_find(symbols, symbol_name(symbol)) == symbol)
        table_insert(&context->arena, symbols, symbol_name(symbol))->value = NULL;
    op_set_attr(symbol, "sym_name", attr_string(context, name));
    symbol_enter(context, symbol);
}
