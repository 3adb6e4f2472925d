/* The names of values and blocks.
 *
 * MLIR lets no name shadow another, so one table serves the whole file. Leaving a region costs
 * nothing: a binding simply counts no longer once its scope is closed. */
#include "ops/syntax/reader.h"

/* Stands for a value that is used before its definition. */
typedef struct Placeholder {
    Value value;
    const char *first_use;
    Value *real;
    struct Placeholder *next_of_name;
} Placeholder;

typedef struct Binding {
    const Scope *scope;
    Value *first;
    size_t count;
    Placeholder *placeholders;
} Binding;

void scope_open(Parser *parser)
{
    Scope *scope = NEW(&parser->arena, Scope);
    scope->outer = parser->scope;
    scope->sees_values = scope->outer && scope->outer->sees_values;
    parser->scope = scope;
}

void scope_close(Parser *parser)
{
    Scope *scope = parser->scope;
    for (uint32_t i = 0; i < scope->named_blocks.count; i++)
        if (!scope->named_blocks.items[i]->region)
            fail(parser->context, STATUS_INVALID, scope->named_blocks.items[i]->position,
                 "this block is not defined in the region");
    scope->is_closed = true;
    parser->scope = scope->outer;
}

INLINE Binding *binding_of(Parser *parser, String name)
{
    TableEntry *entry = table_insert(&parser->arena, &parser->values, name);
    if (!entry->value)
        entry->value = NEW(&parser->arena, Binding);
    return entry->value;
}

static bool is_bound(const Binding *binding)
{
    return binding->scope && !binding->scope->is_closed;
}

static Value *bound_value(const Parser *parser, const Binding *binding, size_t number,
                          const char *use)
{
    if (number >= binding->count)
        parse_fail_at(parser, use, "this name stands for %zu values, so there is no #%zu",
                      binding->count, number);
    return binding->first + number;
}

static _Noreturn void fail_type(const Parser *parser, const char *use, const Type *actual,
                                const Type *expected)
{
    parse_fail_at(parser, use, "'%.*s' has type '%s', but is used as '%s'",
                  (int)(skip_suffix_name(use + 1) - use), use, type_text(actual),
                  type_text(expected));
}

void define_values(Parser *parser, String name, Value *first, size_t count)
{
    Binding *binding = binding_of(parser, name);
    if (is_bound(binding))
        parse_fail_at(parser, name.bytes, "'%.*s' is already defined", SPREAD(name));
    Placeholder *waiting = binding->placeholders;
    *binding = (Binding){parser->scope, first, count, NULL};
    parser->scope->sees_values = true;
    for (size_t i = 0; i < count; i++)
        first[i].name = parser_position_of(parser, name.bytes);
    for (; waiting; waiting = waiting->next_of_name) {
        parser->undefined_count--;
        waiting->real = bound_value(parser, binding, waiting->value.number, waiting->first_use);
        if (waiting->value.type && waiting->value.type != waiting->real->type)
            fail_type(parser, waiting->first_use, waiting->real->type, waiting->value.type);
    }
}

static Value *placeholder_for(Parser *parser, Binding *binding, String name, uint32_t number)
{
    for (Placeholder *known = binding->placeholders; known; known = known->next_of_name)
        if (known->value.number == number)
            return &known->value;
    Placeholder *placeholder = NEW(&parser->arena, Placeholder);
    placeholder->value = (Value){
        .number = number, .is_placeholder = true, .name = parser_position_of(parser, name.bytes)};
    placeholder->first_use = name.bytes;
    placeholder->next_of_name = binding->placeholders;
    binding->placeholders = placeholder;
    parser->undefined_count++;
    LIST_PUSH(&parser->arena, &parser->placeholders, placeholder);
    return &placeholder->value;
}

Value *parse_operand(Parser *parser)
{
    String name = parse_prefixed_name(parser, '%', "an operand, such as '%0'");
    size_t number = 0;
    if (peek(parser) == '#' && is_digit(parser->at[1])) {
        parser->at++;
        number = (size_t)smaller(parse_integer(parser), INT32_MAX / 2);
    }
    Binding *binding = binding_of(parser, name);
    if (is_bound(binding))
        return bound_value(parser, binding, number, name.bytes);
    return placeholder_for(parser, binding, name, (uint32_t)number);
}

/* Uses are not recorded, so the one to blame is found again: the last before the cursor. */
static const char *last_use_of(const Parser *parser, const Value *value)
{
    String name = value_name(parser->context, value);
    const char *at = parser->last_end;
    while (--at > parser->source->text.bytes)
        if (*at == '%' && string_equal(string_between(at, skip_suffix_name(at + 1)), name))
            break;
    return at;
}

void expect_type(Parser *parser, Value *value, const Type *type)
{
    if (!value->type)
        value->type = type;
    else if (value->type != type)
        fail_type(parser, last_use_of(parser, value), value->type, type);
}

static void replace_placeholders(Op *op, UNUSED void *data)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op->operands[i]->is_placeholder)
            op->operands[i] = ((Placeholder *)op->operands[i])->real;
}

void resolve_placeholders(Parser *parser, Op *first)
{
    for (uint32_t i = 0; i < parser->placeholders.count; i++) {
        const Placeholder *placeholder = parser->placeholders.items[i];
        if (!placeholder->real)
            parse_fail_at(parser, placeholder->first_use, "'%.*s' is not defined",
                          SPREAD(value_name(parser->context, &placeholder->value)));
    }
    for (Op *op = first; op && parser->placeholders.count > 0; op = op->next)
        op_walk(op, replace_placeholders, NULL);
}

static TableEntry *block_entry(Parser *parser, String name)
{
    return table_insert(&parser->arena, &parser->scope->blocks, name);
}

Block *parse_successor(Parser *parser)
{
    Position position = parser_position(parser);
    TableEntry *entry =
        block_entry(parser, parse_prefixed_name(parser, '^', "a block, such as '^bb1'"));
    if (!entry->value) {
        entry->value = block_new(parser->context, position);
        LIST_PUSH(&parser->arena, &parser->scope->named_blocks, entry->value);
    }
    return entry->value;
}

Block *define_block(Parser *parser, Region *region)
{
    const char *start = parser->at;
    Block *block = parse_successor(parser);
    if (block->region)
        parse_fail_at(parser, start, "this block is already defined");
    block->position = parser_position_of(parser, start);
    region_append(region, block);
    return block;
}
