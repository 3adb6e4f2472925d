/* Walking a module through pleat.h. */
#include "interp/api/api.h"
#include "ops/ir/fields.h"
#include "ops/ir/foreign.h"
#include "ops/ir/symbol_table.h"

/* A hook that a check calls is shown a copy of the user's module, with positions of its own. So
 * these go by the part, and not by the module that the user names. */

static Context *block_context(const Block *block)
{
    return block->region->op->info->context;
}

static Context *value_context(const Value *value)
{
    return value->is_argument ? block_context(value_block(value)) : result_op(value)->info->context;
}

static void find_shown_source(const pleat_module *module, const Source **shown)
{
    *shown = source_shown(module->owner->context, &(Position){module->source->start});
}
DEFINE_JOB_2(find_shown_source, const pleat_module *, const Source **)

pleat_source pleat_module_source(const pleat_module *module)
{
    const Source *source = module->source;
    if (source && source->listing &&
        api_attempt(module->owner, JOB(find_shown_source, module, &source)) != PLEAT_OK)
        source = NULL;
    if (!source)
        return (pleat_source){"", "", 0, 1};
    return (pleat_source){source->name, source->text.bytes, source->text.length,
                          source->first_line};
}

const pleat_op *pleat_module_op(const pleat_module *module)
{
    return op_handle(module->module->top);
}

typedef struct Visitor {
    void (*visit)(const pleat_op *op, void *data);
    void *data;
} Visitor;

static void visit_handle(Op *op, void *data)
{
    const Visitor *visitor = data;
    visitor->visit(op_handle(op), visitor->data);
}

void pleat_walk(const pleat_op *op, void (*visit)(const pleat_op *op, void *data), void *data)
{
    op_walk((Op *)op_of(op), visit_handle, &(Visitor){visit, data});
}

/* Ops. */

const char *pleat_op_name(const pleat_op *op)
{
    return op_name(op_of(op));
}

bool pleat_op_is_constant(const pleat_op *op)
{
    return op_has(op_of(op), CONSTANT);
}

bool pleat_op_is_unknown(const pleat_op *op)
{
    return op_has(op_of(op), FOREIGN) && !op_has(op_of(op), PURE) && !op_of(op)->extras->expansion;
}

const pleat_op *pleat_op_next(const pleat_op *op)
{
    return op_handle(op_of(op)->next);
}

const pleat_block *pleat_op_block(const pleat_op *op)
{
    return block_handle(op_of(op)->block);
}

const pleat_op *pleat_op_parent(const pleat_op *op)
{
    return op_handle(op_parent(op_of(op)));
}

const pleat_op *pleat_op_function(const pleat_op *op)
{
    while (op && !op_has(op_of(op), FUNCTION) && !is_foreign_function(op_of(op)))
        op = pleat_op_parent(op);
    return op;
}

static void write_string(Text *text, const void *string)
{
    put_string(text, *(const String *)string);
}

const char *pleat_op_symbol(pleat_module *module, const pleat_op *op)
{
    String name = symbol_name(op_of(op));
    return name.length > 0 ? api_lend(module->owner, write_string, &name) : NULL;
}

size_t pleat_op_operand_count(const pleat_op *op)
{
    return op_of(op)->operand_count;
}

size_t pleat_op_result_count(const pleat_op *op)
{
    return op_of(op)->result_count;
}

size_t pleat_op_region_count(const pleat_op *op)
{
    return op_region_count(op_of(op));
}

const pleat_value *pleat_op_operand(const pleat_op *op, size_t index)
{
    return index < op_of(op)->operand_count ? value_handle(op_of(op)->operands[index]) : NULL;
}

const pleat_value *pleat_op_result(const pleat_op *op, size_t index)
{
    return index < op_of(op)->result_count ? value_handle(op_result(op_of(op), index)) : NULL;
}

const pleat_region *pleat_op_region(const pleat_op *op, size_t index)
{
    return index < op_region_count(op_of(op)) ? region_handle(op_region(op_of(op), index)) : NULL;
}

const pleat_block *pleat_op_successor(const pleat_op *op, size_t index)
{
    const OpExtras *extras = op_of(op)->extras;
    return index < extras->successor_count ? block_handle(extras->successors[index]) : NULL;
}

/* The declared attributes come first, then the properties, then the rest. */
static NamedAttr nth_attribute(const Op *op, size_t index)
{
    Fields declared = op->info->signature->attributes;
    for (uint32_t i = 0; i < declared.count; i++)
        if (op_attributes(op)[i] && index-- == 0)
            return (NamedAttr){string_of(declared.items[i].name), op_attributes(op)[i]};
    const Attr *dictionaries[] = {op->extras->kept ? NULL : op->extras->properties,
                                  op->extras->discardable};
    for (size_t i = 0; i < 2; i++) {
        if (!dictionaries[i] || dictionaries[i]->kind != ATTR_DICTIONARY)
            continue;
        if (index < dictionaries[i]->count)
            return dictionaries[i]->entries[index];
        index -= dictionaries[i]->count;
    }
    return (NamedAttr){0};
}

const char *pleat_op_attribute_name(pleat_module *module, const pleat_op *op, size_t index)
{
    NamedAttr entry = nth_attribute(op_of(op), index);
    return entry.value ? api_lend(module->owner, write_string, &entry.name) : NULL;
}

static void write_attribute(Text *text, const void *attr)
{
    put_attr(text, attr);
}

const char *pleat_op_attribute(pleat_module *module, const pleat_op *op, const char *name)
{
    const Attr *attr = op_attr(op_of(op), name);
    return attr ? api_lend(module->owner, write_attribute, attr) : NULL;
}

/* Regions and blocks. */

const pleat_block *pleat_region_first_block(const pleat_region *region)
{
    return block_handle(region_of(region)->first);
}

const pleat_block *pleat_block_next(const pleat_block *block)
{
    return block_handle(block_of(block)->next);
}

const pleat_op *pleat_block_parent(const pleat_block *block)
{
    return op_handle(block_of(block)->region->op);
}

const pleat_op *pleat_block_first_op(const pleat_block *block)
{
    return op_handle(block_of(block)->first);
}

const pleat_op *pleat_block_last_op(const pleat_block *block)
{
    return op_handle(block_of(block)->last);
}

size_t pleat_block_argument_count(const pleat_block *block)
{
    return block_of(block)->arguments.count;
}

const pleat_value *pleat_block_argument(const pleat_block *block, size_t index)
{
    Values arguments = block_arguments(block_of(block));
    return index < arguments.count ? value_handle(arguments.items[index]) : NULL;
}

const char *pleat_block_name(pleat_module *module, const pleat_block *block)
{
    Position position = block_of(block)->position;
    const char *start = position ? source_bytes_at(block_context(block_of(block)), position) : "";
    String name = string_between(start, *start == '^' ? skip_suffix_name(start + 1) : start);
    return api_lend(module->owner, write_string, &name);
}

/* Values. */

const pleat_op *pleat_value_op(const pleat_value *value)
{
    return op_handle(value_definition(value_of(value)));
}

const pleat_block *pleat_value_block(const pleat_value *value)
{
    return block_handle(value_block(value_of(value)));
}

size_t pleat_value_index(const pleat_value *value)
{
    return value_of(value)->number;
}

const char *pleat_value_type(const pleat_value *value)
{
    return type_text(value_of(value)->type);
}

/* The results that share a name are neighbours, and names come in the order of the text. */
size_t first_of_group(const Value *result)
{
    size_t low = 0;
    size_t high = result->number;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (result_op(result)->results[middle].name == result->name)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void put_source_name(Text *text, const Value *value)
{
    put_string(text, value_name(value_context(value), value));
    if (value->is_argument || value->name == NOWHERE)
        return;
    size_t number = value->number - first_of_group(value);
    bool is_last =
        value->number + 1U == result_op(value)->result_count || value[1].name != value->name;
    if (number > 0 || !is_last) {
        put_char(text, '#');
        put_unsigned(text, number);
    }
}

static void write_name(Text *text, const void *value)
{
    put_source_name(text, value);
}

const char *pleat_value_name(pleat_module *module, const pleat_value *value)
{
    return api_lend(module->owner, write_name, value);
}

/* Places. */

static void find_place(Context *context, Position position, Place *place)
{
    *place = source_place(context, position);
}
DEFINE_JOB_3(find_place, Context *, Position, Place *)

static pleat_place place_of(Context *context, Position position)
{
    Place place = {0};
    if (position != NOWHERE)
        catch_failure(context, JOB(find_place, context, position, &place));
    return (pleat_place){place.file, place.line, place.column, place.line_text.bytes,
                         place.line_text.length};
}

pleat_place pleat_op_place(UNUSED pleat_module *module, const pleat_op *op)
{
    return place_of(op_of(op)->info->context, op_of(op)->position);
}

pleat_place pleat_block_place(UNUSED pleat_module *module, const pleat_block *block)
{
    return place_of(block_context(block_of(block)), block_of(block)->position);
}

pleat_place pleat_value_place(UNUSED pleat_module *module, const pleat_value *value)
{
    const Value *inner = value_of(value);
    if (inner->name != NOWHERE)
        return place_of(value_context(inner), inner->name);
    return place_of(value_context(inner),
                    inner->is_argument ? value_block(inner)->position : result_op(inner)->position);
}
