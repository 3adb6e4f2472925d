/* Chooses the names of values: the source's own wherever they are still unambiguous. */
#include "ops/syntax/printer.h"

/* A name is taken from the moment that a region gives it until that region is left. */
typedef struct Claim {
    const bool *is_open;
    /* How many suffixes have been tried on this name while it was taken. */
    uint32_t suffixes;
} Claim;

static bool is_taken(const Claim *claim)
{
    return claim->is_open && *claim->is_open;
}

static Claim *claim_on(Printer *printer, String name)
{
    TableEntry *entry = table_insert(&printer->arena, &printer->names, name);
    if (!entry->value)
        entry->value = NEW(&printer->arena, Claim);
    return entry->value;
}

static String unique_name(Printer *printer, String wanted, const bool *is_open)
{
    Claim *base = claim_on(printer, wanted);
    Claim *claim = base;
    String name = wanted;
    while (is_taken(claim)) {
        Text text = text_in(&printer->context->scratch);
        /* A name that starts with a digit must be all digits. */
        put(&text, is_digit(wanted.bytes[1]) ? "%v" : "%");
        put_string(&text, (String){wanted.bytes + 1, wanted.length - 1});
        put_char(&text, '_');
        put_unsigned(&text, ++base->suffixes);
        name = arena_string(&printer->arena, text_string(&text));
        claim = claim_on(printer, name);
    }
    *claim = (Claim){is_open, 0};
    return name;
}

/* `%c42_i32`, `%true` or `%cst`, as readers of MLIR expect. */
static String constant_name(Printer *printer, const Op *op)
{
    const Attr *value = op->info->signature->attributes.count > 0 ? op_attributes(op)[0] : NULL;
    if (!value || value->kind != ATTR_INTEGER || !value->type->is_word)
        return string_of("%cst");
    if (value->type->width == 1)
        return string_of(value->value.word ? "%true" : "%false");
    Text text = text_in(&printer->context->scratch);
    put(&text, "%c");
    put_number(&text, value->type, value->value);
    if (value->type->kind != TYPE_INDEX) {
        put_char(&text, '_');
        put_type(&text, value->type);
    }
    return arena_string(&printer->arena, text_string(&text));
}

static String wanted_name(Printer *printer, const Value *value)
{
    if (value->name != NOWHERE)
        return value_name(printer->context, value);
    if (value->is_argument)
        return string_of("%arg");
    return op_has(result_op(value), CONSTANT) ? constant_name(printer, result_op(value))
                                              : string_of("%v");
}

static void name_values(Printer *printer, Value *first, size_t count, const bool *is_open)
{
    Temporaries mark = temporaries_mark(printer->context);
    String name = unique_name(printer, wanted_name(printer, first), is_open);
    temporaries_drop(printer->context, mark);
    for (size_t i = 0; i < count; i++) {
        first[i].label = printer->labels.count;
        LIST_PUSH(&printer->arena, &printer->labels, (Label){name, count > 1 ? (int32_t)i : -1});
    }
}

/* Results that shared a name in the source, or that have none, form a group. */
static void name_results(Printer *printer, Op *op, const bool *is_open)
{
    for (size_t first = 0, end = 0; first < op->result_count; first = end) {
        end = first + 1;
        while (end < op->result_count && !op->has_lone_names &&
               op->results[end].name == op->results[first].name)
            end++;
        name_values(printer, &op->results[first], end - first, is_open);
    }
}

static void name_inner_regions(Printer *printer, const Op *op);

bool *name_region(Printer *printer, Region *region)
{
    bool *is_open = NEW(&printer->arena, bool);
    *is_open = true;
    uint32_t block_count = 0;
    EACH_BLOCK (block, region) {
        block->index = block_count++;
        for (uint32_t i = 0; i < block->arguments.count; i++)
            name_values(printer, block->arguments.items[i], 1, is_open);
        EACH_OP (op, block)
            name_results(printer, op, is_open);
    }
    EACH_BLOCK (block, region)
        EACH_OP (op, block)
            name_inner_regions(printer, op);
    return is_open;
}

/* A function waits until it is printed, so that its labels can be reused. */
static void name_inner_regions(Printer *printer, const Op *op)
{
    for (size_t i = 0; i < op_region_count(op) && !is_named_late(op); i++)
        *name_region(printer, op_region(op, i)) = false;
}
