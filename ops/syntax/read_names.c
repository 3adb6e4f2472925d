/* The names of values and blocks.
 *
 * One table serves the whole file, and a binding counts no longer once its scope is closed. Only in
 * a kept op, which may be isolated, can a name hide another. */
#include "ops/ir/placeholder.h"
#include "ops/syntax/reader.h"

/* A name that is used before its definition. */
typedef struct EarlyUse {
    Placeholder placeholder;
    const char *first_use;
    struct EarlyUse *next_of_name;
} EarlyUse;

/* A free name of a kept op, which may yet turn out to be an operand. */
typedef struct Namesake {
    Op *op;
    FreeName *name;
    struct Namesake *earlier;
} Namesake;

typedef struct Binding {
    const Scope *scope;
    Value *first;
    size_t count;
    EarlyUse *early_uses;
    Namesake *namesakes;
} Binding;

typedef struct HiddenBinding {
    Binding *binding;
    Binding before;
    struct HiddenBinding *earlier;
} HiddenBinding;

void scope_open(Parser *parser)
{
    Scope *scope = NEW(&parser->arena, Scope);
    scope->outer = parser->scope;
    scope->sees_values = scope->outer && scope->outer->sees_values;
    scope->start = parser_position(parser);
    scope->kept_start = scope->outer ? scope->outer->kept_start : NOWHERE;
    parser->scope = scope;
    parser->scope_count++;
}

void scope_close(Parser *parser)
{
    Scope *scope = parser->scope;
    for (uint32_t i = 0; i < scope->named_blocks.count; i++)
        if (!scope->named_blocks.items[i]->region)
            fail(parser->context, STATUS_INVALID, scope->named_blocks.items[i]->position,
                 "this block is not defined in the region");
    for (const HiddenBinding *hidden = scope->hidden; hidden; hidden = hidden->earlier)
        *hidden->binding = hidden->before;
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

static void hide_binding(Parser *parser, Binding *binding, String name)
{
    Scope *scope = parser->scope;
    if (scope->kept_start == NOWHERE || binding->first->name >= scope->kept_start)
        parse_fail_at(parser, name.bytes, "'%.*s' is already defined", SPREAD(name));
    HiddenBinding hidden = {binding, *binding, scope->hidden};
    scope->hidden = COPY_ARRAY(&parser->arena, &hidden, 1);
}

static void add_uncertain_operand(Parser *parser, const Namesake *namesake, Value *value)
{
    Op *op = namesake->op;
    Value **operands = NEW_ARRAY(&parser->context->arena, Value *, op->operand_count + 1);
    memcpy((void *)operands, (void *)op->operands, op->operand_count * sizeof(Value *));
    namesake->name->operand = (int32_t)op->operand_count;
    operands[op->operand_count++] = value;
    op->operands = operands;
    if (!value->is_argument)
        result_op(value)->is_pinned = true;
}

/* The ops that are still being read are not linked to their regions yet. */
static bool is_isolated_so_far(const Op *op)
{
    while (op->block && op->block->region && (op = op->block->region->op))
        if (op_has(op, ISOLATED))
            return true;
    return false;
}

/* Those inside this scope can see the value if it is in a later block, or the region is a graph. */
static void meet_namesakes(Parser *parser, Binding *binding)
{
    const Scope *scope = parser->scope;
    const Namesake *namesake;
    while ((namesake = binding->namesakes) && namesake->op->position >= scope->start) {
        const Op *op = namesake->op;
        bool is_later_block = op->position < value_block(binding->first)->position;
        if ((scope->may_be_graph || is_later_block) && !is_isolated_so_far(op))
            add_uncertain_operand(parser, namesake, binding->first);
        binding->namesakes = namesake->earlier;
    }
}

static void settle_early_use(Parser *parser, const Binding *binding, EarlyUse *use)
{
    const Value *early = &use->placeholder.value;
    Value *real = bound_value(parser, binding, early->number, use->first_use);
    use->placeholder.definition = real;
    parser->undefined_count--;
    if (!real->type)
        real->type = early->type;
    if (early->type && early->type != real->type)
        fail_type(parser, use->first_use, real->type, early->type);
}

void define_values(Parser *parser, String name, Value *first, size_t count)
{
    Binding *binding = binding_of(parser, name);
    if (is_bound(binding))
        hide_binding(parser, binding, name);
    EarlyUse *waiting = binding->early_uses;
    *binding = (Binding){parser->scope, first, count, NULL, binding->namesakes};
    parser->scope->sees_values = true;
    for (size_t i = 0; i < count; i++)
        first[i].name = parser_position_of(parser, name.bytes);
    if (binding->namesakes)
        meet_namesakes(parser, binding);
    for (; waiting; waiting = waiting->next_of_name)
        settle_early_use(parser, binding, waiting);
}

bool is_in_scope(Parser *parser, String name)
{
    return is_bound(binding_of(parser, name));
}

bool is_awaited(Parser *parser, String name)
{
    return binding_of(parser, name)->early_uses;
}

void await_namesake(Parser *parser, Op *op, FreeName *name)
{
    Binding *binding = binding_of(parser, name->text);
    Namesake namesake = {op, name, binding->namesakes};
    binding->namesakes = COPY_ARRAY(&parser->arena, &namesake, 1);
}

static Value *placeholder_for(Parser *parser, Binding *binding, String name, uint32_t number)
{
    for (EarlyUse *known = binding->early_uses; known; known = known->next_of_name)
        if (known->placeholder.value.number == number)
            return &known->placeholder.value;
    EarlyUse *use = NEW(&parser->arena, EarlyUse);
    use->placeholder.value = (Value){
        .number = number, .is_placeholder = true, .name = parser_position_of(parser, name.bytes)};
    use->first_use = name.bytes;
    use->next_of_name = binding->early_uses;
    binding->early_uses = use;
    parser->undefined_count++;
    LIST_PUSH(&parser->arena, &parser->early_uses, use);
    return &use->placeholder.value;
}

void forget_placeholders(Parser *parser, size_t count)
{
    while (parser->early_uses.count > count) {
        const EarlyUse *last = LIST_POP(parser->early_uses);
        binding_of(parser, value_name(parser->context, &last->placeholder.value))->early_uses =
            last->next_of_name;
        parser->undefined_count--;
    }
}

Value *value_named(Parser *parser, String name, size_t number)
{
    Binding *binding = binding_of(parser, name);
    if (is_bound(binding))
        return bound_value(parser, binding, number, name.bytes);
    return placeholder_for(parser, binding, name, (uint32_t)number);
}

Value *parse_operand(Parser *parser)
{
    String name = parse_prefixed_name(parser, '%', "an operand, such as '%0'");
    size_t number = 0;
    if (peek(parser) == '#' && is_digit(parser->at[1])) {
        parser->at++;
        number = (size_t)smaller(parse_integer(parser), INT32_MAX / 2);
    }
    return value_named(parser, name, number);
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

void await_type(Parser *parser, Value *value, const Type *fallback)
{
    LIST_PUSH(&parser->arena, &parser->untyped_values, (struct UntypedValue){value, fallback});
}

static void settle_types(Parser *parser)
{
    for (uint32_t i = 0; i < parser->untyped_values.count; i++) {
        struct UntypedValue untyped = parser->untyped_values.items[i];
        if (!untyped.value->type)
            untyped.value->type = untyped.fallback ?: type_unknown(parser->context);
    }
}

void resolve_placeholders_in(Parser *parser, Op *op, size_t count)
{
    for (size_t i = count; i < parser->early_uses.count; i++)
        if (!parser->early_uses.items[i]->placeholder.definition)
            return;
    replace_placeholders(op);
    parser->early_uses.count = (uint32_t)count;
}

void resolve_placeholders(Parser *parser, Op *first)
{
    for (uint32_t i = 0; i < parser->early_uses.count; i++) {
        const EarlyUse *use = parser->early_uses.items[i];
        if (!use->placeholder.definition)
            parse_fail_at(parser, use->first_use, "'%.*s' is not defined",
                          SPREAD(value_name(parser->context, &use->placeholder.value)));
    }
    settle_types(parser);
    for (Op *op = first; op && parser->early_uses.count > 0; op = op->next)
        replace_placeholders(op);
}

static TableEntry *block_entry(Parser *parser, String name)
{
    return table_insert(&parser->arena, &parser->scope->blocks, name);
}

/* The blocks of a large region lie together, so that a walk along them seldom misses the cache. */
static Block *room_for_block(Parser *parser)
{
    Scope *scope = parser->scope;
    if (scope->spare_block_count == 0) {
        scope->spare_block_count = 1 + scope->named_blocks.count / 8;
        scope->spare_blocks = NEW_ARRAY(&parser->context->arena, Block, scope->spare_block_count);
    }
    scope->spare_block_count--;
    return scope->spare_blocks++;
}

Block *parse_successor(Parser *parser)
{
    Position position = parser_position(parser);
    TableEntry *entry =
        block_entry(parser, parse_prefixed_name(parser, '^', "a block, such as '^bb1'"));
    if (!entry->value) {
        entry->value = block_start(room_for_block(parser), position);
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
