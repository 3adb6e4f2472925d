/* The values that can be named at an op. */
#include "attrs/partial.h"
#include "interp/debugger/debugger.h"
#include "ops/ir/cfg.h"
#include "ops/ir/symbols.h"

static void add_from_block(Context *context, ValueList *values, const Block *block, const Op *op)
{
    for (uint32_t i = 0; i < block->arguments.count; i++)
        LIST_PUSH(&context->scratch, values, block->arguments.items[i]);
    for (const Op *earlier = block->first; earlier && earlier != op; earlier = earlier->next)
        for (size_t i = 0; i < earlier->result_count; i++)
            LIST_PUSH(&context->scratch, values, op_result(earlier, i));
}

static void add_scope(Context *context, ValueList *values, const Op *op)
{
    if (!op_has(op_parent(op), ISOLATED))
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

Values values_in_scope(Context *context, const Op *op)
{
    ValueList values = {0};
    if (op)
        add_scope(context, &values, op);
    return LIST_AS(Values, values);
}

const Op *op_after_definition(const Value *value)
{
    return value->is_argument ? value_block(value)->first : result_op(value)->next;
}

bool takes_buffer(const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op->operands[i]->type->kind == TYPE_MEMREF)
            return true;
    return false;
}

bool gives_buffer(const Op *op)
{
    Types types = op_has(op, FUNCTION) ? op_attr(op, "function_type")->type->results : (Types){0};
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

const Value *find_value(const Debugger *debugger, const Op *op, String name, size_t number)
{
    Values values = values_in_scope(debugger->context, op);
    for (size_t i = 0; i < values.count; i++)
        if (is_named(debugger->context, values.items[i], name, number))
            return values.items[i];
    for (uint32_t i = 0; i < debugger->bindings.count; i++)
        if (is_named(debugger->context, debugger->bindings.items[i].value, name, number))
            return debugger->bindings.items[i].value;
    return NULL;
}

Binding *binding_of(const Debugger *debugger, const Value *value)
{
    for (uint32_t i = 0; i < debugger->bindings.count; i++)
        if (debugger->bindings.items[i].value == value)
            return &debugger->bindings.items[i];
    return NULL;
}

Fact stored_fact(const Debugger *debugger, const Frame *frame, const Value *value)
{
    const Binding *binding = binding_of(debugger, value);
    return binding ? binding->fact : read_value(debugger, frame, value);
}

Fact as_far_as_known(Context *context, Fact fact)
{
    bool is_hidden =
        holds_buffer(fact) && (fact.array->storage->is_lost || fact.array->storage->holds_buffers);
    return is_hidden ? fact_with_extents(context, array_extents(fact.array)) : fact;
}

typedef struct Completing {
    Debugger *debugger;
    String prefix;
    Text output;
} Completing;

static void offer(Completing *completing, String name)
{
    String prefix = completing->prefix;
    if (name.length < prefix.length || !string_equal((String){name.bytes, prefix.length}, prefix))
        return;
    put_string(&completing->output, name);
    put_char(&completing->output, '\n');
}

static void offer_op(const OpDef *def, void *data)
{
    offer(data, string_of(def->name));
}

static void offer_value(Completing *completing, const Value *value)
{
    Text label = text_in(&completing->debugger->context->scratch);
    put_source_name(&label, value);
    if (value->name != NOWHERE)
        offer(completing, text_string(&label));
}

static void offer_values(Completing *completing)
{
    const Debugger *debugger = completing->debugger;
    const Frame *frame = selected_frame(debugger);
    Values values = values_in_scope(debugger->context, frame ? frame_op(frame) : NULL);
    for (size_t i = 0; i < values.count; i++)
        offer_value(completing, values.items[i]);
    for (uint32_t i = 0; i < debugger->bindings.count; i++)
        offer_value(completing, debugger->bindings.items[i].value);
}

static void offer_symbols(Completing *completing)
{
    EACH_OP (op, op_body(completing->debugger->module->top, 0)) {
        Text name = text_in(&completing->debugger->context->scratch);
        if (symbol_name(op).bytes)
            put_symbol(&name, symbol_name(op));
        offer(completing, text_string(&name));
    }
}

static void complete(void *data)
{
    Completing *completing = data;
    completing->output = text_to(&completing->debugger->context->scratch, completing->output.sink);
    if (completing->prefix.bytes[0] == '%')
        offer_values(completing);
    else if (completing->prefix.bytes[0] == '@')
        offer_symbols(completing);
    else
        visit_op_table(offer_op, completing);
    text_flush(&completing->output);
}

pleat_status pleat_debug_complete(pleat_debugger *debugger, const char *prefix, pleat_sink sink)
{
    Completing completing = {debugger, string_of(prefix), {.sink = {sink.write, sink.target}}};
    return api_attempt(debugger->owner, complete, &completing);
}
