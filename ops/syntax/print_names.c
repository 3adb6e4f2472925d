/* Chooses the names of values: the source's own wherever they are still unambiguous. */
#include "ops/syntax/printer.h"

/* A name is taken from the moment that a region gives it until that region is left. The names of a
 * region share one claim, but for those that were wanted twice. */
typedef struct Claim {
    const bool *is_open;
    /* How many suffixes have been tried on this name while it was taken. */
    uint32_t suffixes;
} Claim;

/* Returns the claim that stands in the way, if any. */
static void **try_name(Printer *printer, String name, Claim *claim)
{
    void **holder = &table_insert(&printer->arena, &printer->names, name)->value;
    if (*holder && *((Claim *)*holder)->is_open)
        return holder;
    *holder = claim;
    return NULL;
}

static String with_suffix(Printer *printer, String name, uint32_t suffix)
{
    Temporaries mark = temporaries_mark(printer->context);
    Text text = text_in(&printer->context->scratch);
    /* A name that starts with a digit must be all digits. */
    put(&text, is_digit(name.bytes[1]) ? "%v" : "%");
    put_string(&text, (String){name.bytes + 1, name.length - 1});
    put_char(&text, '_');
    put_unsigned(&text, suffix);
    name = arena_string(&printer->arena, text_string(&text));
    temporaries_drop(printer->context, mark);
    return name;
}

static String unique_name(Printer *printer, String wanted, Claim *claim)
{
    void **holder = try_name(printer, wanted, claim);
    if (!holder)
        return wanted;
    Claim *base = *holder;
    if (base->suffixes == 0)
        base = *holder = COPY_ARRAY(&printer->arena, base, 1);
    String name;
    do
        name = with_suffix(printer, wanted, ++base->suffixes);
    while (try_name(printer, name, claim));
    return name;
}

/* `%c42_i32`, `%true` or `%cst`, as readers of MLIR expect. */
static String constant_name(Printer *printer, const Op *op)
{
    const Attr *value = constant_attribute(op);
    if (!value || value->kind != ATTR_INTEGER || !value->type->is_word ||
        value->type->representation)
        return string_of("%cst");
    if (value->type->width == 1)
        return string_of(value->value.word ? "%true" : "%false");
    Temporaries mark = temporaries_mark(printer->context);
    Text text = text_in(&printer->context->scratch);
    put(&text, "%c");
    put_number(&text, value->type, value->value);
    if (value->type->kind != TYPE_INDEX) {
        put_char(&text, '_');
        put_type(&text, value->type);
    }
    String name = arena_string(&printer->arena, text_string(&text));
    temporaries_drop(printer->context, mark);
    return name;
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

static void name_values(Printer *printer, Value *first, size_t count, Claim *claim)
{
    String name = unique_name(printer, wanted_name(printer, first), claim);
    for (size_t i = 0; i < count; i++) {
        first[i].label = printer->labels.count;
        LIST_PUSH(&printer->arena, &printer->labels,
                  (Label){name.bytes, (uint32_t)name.length, count > 1 ? (int32_t)i : -1});
    }
}

/* Results that shared a name in the source, or that have none, form a group. */
static void name_results(Printer *printer, Op *op, Claim *claim)
{
    for (size_t first = 0, end = 0; first < op->result_count; first = end) {
        end = first + 1;
        while (end < op->result_count && !op->has_lone_names &&
               op->results[end].name == op->results[first].name)
            end++;
        name_values(printer, &op->results[first], end - first, claim);
    }
}

static void name_inner_regions(Printer *printer, const Op *op);

bool *name_region(Printer *printer, Region *region)
{
    bool *is_open = NEW(&printer->arena, bool);
    *is_open = true;
    Claim *claim = NEW(&printer->arena, Claim);
    claim->is_open = is_open;
    uint32_t block_count = 0;
    EACH_BLOCK (block, region) {
        block->index = block_count++;
        for (uint32_t i = 0; i < block->arguments.count; i++)
            name_values(printer, block->arguments.items[i], 1, claim);
        EACH_OP (op, block)
            name_results(printer, op, claim);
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
