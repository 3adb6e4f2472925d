/* The values that can be named at an op. */
#include "attrs/lattice/partial.h"
#include "interp/debugger/values.h"
#include "ops/ir/cfg.h"

static void add_from_block(Context *context, ValueList *values, const Block *block, const Op *op)
{
    append_values(context, values, block_arguments(block));
    for (const Op *earlier = block->first; earlier && earlier != op; earlier = earlier->next)
        append_values(context, values, op_results(context, earlier));
}

static void add_scope(Context *context, ValueList *values, const Op *op)
{
    if (!op_has(op_parent(op), ISOLATED) && op_parent(op)->extras->expansion != op->block->region)
        add_scope(context, values, op_parent(op));
    EACH_BLOCK (block, op->block->region) {
        uint32_t first = values->count;
        if (block != op->block)
            add_from_block(context, values, block, NULL);
        if (values->count > first && !value_dominates(context, values->items[first], op))
            values->count = first;
    }
    add_from_block(context, values, op->block, op);
}

const Op *op_after_definition(const Value *value)
{
    return value->is_argument ? value_block(value)->first : result_op(value)->next;
}

bool gives_buffer(const Op *op)
{
    Types types = op_has(op, FUNCTION) ? function_type_of(op)->results : (Types){0};
    for (size_t i = 0; i < types.count + op->result_count; i++)
        if ((i < types.count ? types.items[i] : op->results[i].type)->kind == TYPE_MEMREF)
            return true;
    return false;
}

static bool is_named(const Context *context, const Value *value, String name, size_t number)
{
    return string_equal(value_name(context, value), name) &&
           (value->is_argument ? 0 : value->number - first_of_group(value)) == number;
}

Values named_values(const Debugger *debugger, const Op *op)
{
    Context *context = debugger->context;
    ValueList scope = {0};
    if (op)
        add_scope(context, &scope, op);
    ValueList named = {0};
    for (size_t i = 0; i < scope.count; i++)
        if (scope.items[i]->name != NOWHERE)
            LIST_PUSH(&context->scratch, &named, scope.items[i]);
    for (uint32_t i = 0; i < debugger->bindings.count; i++)
        LIST_PUSH(&context->scratch, &named, debugger->bindings.items[i].value);
    return LIST_AS(Values, named);
}

const Value *find_value(const Debugger *debugger, const Op *op, String name, size_t number)
{
    Values values = named_values(debugger, op);
    for (size_t i = 0; i < values.count; i++)
        if (is_named(debugger->context, values.items[i], name, number))
            return values.items[i];
    return NULL;
}

const char *source_name(Arena *arena, const Value *value)
{
    Text text = text_in(arena);
    if (value->is_placeholder)
        put_format(&text, "d%u", (unsigned)value->number);
    else
        put_source_name(&text, value);
    return text_string(&text).bytes;
}

TypedValue *binding_of(const Debugger *debugger, const Value *value)
{
    for (uint32_t i = 0; i < debugger->bindings.count; i++)
        if (debugger->bindings.items[i].value == value)
            return &debugger->bindings.items[i];
    return NULL;
}

Fact stored_fact(const Debugger *debugger, const Frame *frame, const Value *value)
{
    const BodyVisit *visit = &debugger->visit;
    if (is_loop_index(debugger, value))
        return visit->is_inside && value->number < visit->loop_count
                   ? fact_index(debugger->context, visit->indices[value->number])
                   : UNKNOWN;
    const TypedValue *binding = binding_of(debugger, value);
    return binding ? binding->fact : read_value(debugger, frame, value);
}

Fact as_far_as_known(Context *context, Fact fact)
{
    bool is_hidden =
        is_buffer(fact) && (fact.array->storage->has_escaped || fact.array->storage->holds_buffers);
    return is_hidden ? fact_with_extents(context, array_extents(fact.array)) : fact;
}
