/* Ops, blocks and regions. */
#include "attrs/array/paging.h"
#include "ops/syntax/format.h"
#include "ops/syntax/reader.h"
#include "ops/syntax/spellings.h"

static bool take_comma_before_operand(Parser *parser)
{
    return peek(parser) == ',' && *skip_space(parser, parser->at + 1) == '%' && take(parser, ",");
}

void parse_operands_into(Parser *parser, ValueList *values)
{
    for (bool more = peek(parser) == '%'; more; more = take_comma_before_operand(parser))
        LIST_PUSH(&parser->context->scratch, values, parse_operand(parser));
}

Values parse_operands(Parser *parser)
{
    ValueList values = {0};
    parse_operands_into(parser, &values);
    return LIST_AS(Values, values);
}

Values parse_operands_in(Parser *parser, const char *open, const char *close)
{
    expect(parser, open);
    Values values = parse_operands(parser);
    expect(parser, close);
    return values;
}

void expect_types(Parser *parser, Values values, Types types)
{
    if (values.count != types.count)
        parse_fail_at(parser, parser->last_end, "%zu types are given for %zu operands", types.count,
                      values.count);
    for (size_t i = 0; i < values.count; i++)
        expect_type(parser, values.items[i], types.items[i]);
}

Values parse_typed_operands(Parser *parser)
{
    Values values = parse_operands(parser);
    if (values.count > 0) {
        expect(parser, ":");
        expect_types(parser, values, parse_types(parser));
    }
    return values;
}

static bool is_segment_sizes(const OpState *state, String name)
{
    return state->info->signature->operands.varying > 1 &&
           (string_is(name, SEGMENT_SIZES) || string_is(name, "operand_segment_sizes"));
}

const Attr *add_attrs(OpState *state, const Attr *dictionary, bool are_properties)
{
    Context *context = state->context;
    const Attr *sizes = NULL;
    for (size_t i = 0; i < dictionary->count; i++) {
        NamedAttr entry = dictionary->entries[i];
        const Field *field = field_named(state->info->signature->attributes, entry.name);
        if (field && state->attributes[field->number])
            state_fail(state, "has the attribute '%s' twice", field->name);
        if (field)
            add_field_attr(state, field, entry.value);
        else if (is_segment_sizes(state, entry.name))
            sizes = entry.value;
        else if (are_properties && restart_with_property(state, entry.name))
            return add_attrs(state, dictionary, true);
        else if (are_properties && !twin_of(state->info))
            state_fail(state, "has no property '%.*s'", SPREAD(entry.name));
        else
            LIST_PUSH(&context->scratch, &state->discardable, entry);
    }
    return sizes;
}

void take_attrs(Parser *parser, OpState *state)
{
    if (peek(parser) == '{' && parser->at[1] != '-')
        add_attrs(state, parse_likely_dictionary(parser), false);
}

void take_keyword_attrs(Parser *parser, OpState *state)
{
    if (take(parser, "attributes"))
        add_attrs(state, parse_likely_dictionary(parser), false);
}

Parameter parse_parameter(Parser *parser, const Type *type)
{
    String name = parse_prefixed_name(parser, '%', "the name of an argument, such as '%0'");
    return (Parameter){name, type, take_location(parser)};
}

Parameter parse_typed_parameter(Parser *parser)
{
    Parameter parameter = parse_parameter(parser, NULL);
    expect(parser, ":");
    parameter.type = parse_type(parser);
    parameter.location = take_location(parser);
    return parameter;
}

Values parse_assignments(Parser *parser, ParameterList *parameters)
{
    Arena *scratch = &parser->context->scratch;
    ValueList values = {0};
    expect(parser, "(");
    while (list_continues(parser, values.count, ")")) {
        LIST_PUSH(scratch, parameters, parse_parameter(parser, NULL));
        expect(parser, "=");
        LIST_PUSH(scratch, &values, parse_operand(parser));
    }
    return LIST_AS(Values, values);
}

static void add_parameter(Parser *parser, Block *block, Parameter parameter)
{
    Value *value = block_add_argument(parser->context, block, parameter.type);
    ((Argument *)value)->location = parameter.location;
    define_values(parser, parameter.name, value, 1);
}

/* label (`(` (name `:` type location?)* `)`)? `:` */
static Block *parse_block_header(Parser *parser, Region *region)
{
    Block *block = define_block(parser, region);
    if (take(parser, "("))
        while (list_continues(parser, block->arguments.count, ")"))
            add_parameter(parser, block, parse_typed_parameter(parser));
    expect(parser, ":");
    return block;
}

static void parse_ops(Parser *parser, Block *block)
{
    Block *outer = parser->block;
    parser->block = block;
    while (peek(parser) != '}' && peek(parser) != '^')
        parse_op(parser);
    parser->block = outer;
}

Region *parse_region(Parser *parser, OpState *state, const ParameterList *parameters)
{
    Position position = parser_position(parser);
    size_t parameter_count = parameters ? parameters->count : 0;
    Region *region = add_region(state);
    if (parser->whole && parser->at > parser->fence)
        parse_fail_at(parser, parser->at, "the next part starts inside an op");
    expect(parser, "{");
    nesting_enter(parser->context, position);
    scope_open(parser);
    parser->scope->may_be_graph = state->info->def.traits & (GRAPH | FOREIGN);
    parser->scope->is_kept = state->kept;
    if (state->kept)
        parser->scope->kept_start = position;
    const Dialect *outer_default = parser->default_dialect;
    if (state->info->def.traits & HAS_DEFAULT_DIALECT)
        parser->default_dialect = state->info->dialect;
    if (parameter_count > 0 && peek(parser) == '^')
        parse_fail_at(parser, parser->at,
                      "an entry block with named arguments cannot have a label");
    if (parameter_count > 0 || (peek(parser) != '}' && peek(parser) != '^')) {
        region_append(region, block_new(parser->context, position));
        for (size_t i = 0; i < parameter_count; i++)
            add_parameter(parser, region->first, parameters->items[i]);
        parse_ops(parser, region->first);
    }
    while (!take(parser, "}"))
        parse_ops(parser, parse_block_header(parser, region));
    parser->default_dialect = outer_default;
    scope_close(parser);
    nesting_leave(parser->context);
    return region;
}

void ensure_terminator(OpState *state, Region *region)
{
    if (!region->first)
        region_append(region, block_new(state->context, state->position));
    Block *block = region->last;
    if (block->last && op_has(block->last, TERMINATOR))
        return;
    OpState *end =
        op_state_named(state->module, state->info->def.schema->terminator, state->position);
    op_insert(block, NULL, create_op(end));
}

const OpInfo *generic_op_info(Module *module, String name, Position position)
{
    const OpInfo *info = op_info(module, name);
    const Dialect *dialect = info ? NULL : dialect_of_name(module->context, name);
    if (dialect && !dialect->is_open)
        fail(module->context, STATUS_INVALID, position, "there is no op '%.*s' in its dialect",
             SPREAD(name));
    return info ? info : op_info_foreign(module, name);
}

static const OpInfo *generic_info(Parser *parser)
{
    const char *start = parser->at;
    String name = parse_string(parser);
    if (name.length == 0 || string_contains(name, '\0'))
        parse_fail_at(parser, start, "this is not the name of an op");
    return generic_op_info(parser->module, name, parser_position_of(parser, start));
}

bool keeps_properties(const OpInfo *info)
{
    return info->def.traits & FOREIGN || info->dialect->is_users;
}

const Attr *add_properties(OpState *state, const Attr *properties)
{
    if (keeps_properties(state->info)) {
        state->properties = properties;
        return NULL;
    }
    if (properties->kind != ATTR_DICTIONARY)
        state_fail(state, "expects a dictionary as its properties");
    return add_attrs(state, properties, true);
}

const Attr *take_properties(Parser *parser, OpState *state)
{
    if (!take(parser, "<"))
        return NULL;
    const Attr *properties =
        peek(parser) == '{' ? parse_likely_dictionary(parser) : parse_attr(parser);
    expect(parser, ">");
    return add_properties(state, properties);
}

/* `(` operands `)` (`[` successors `]`)? (`<` properties `>`)? (`(` regions `)`)?
 * attributes? `:` function-type */
OpState *parse_generic_parts(Parser *parser, const OpInfo *info, Position position)
{
    OpState *state = op_state_of(parser->module, info, position);
    parser->defers_elements = info->def.traits & DEFERS_ELEMENTS;
    Values operands = parse_operands_in(parser, "(", ")");
    if (take(parser, "["))
        while (list_continues(parser, state->successors.count, "]"))
            add_successor(state, parse_successor(parser));
    const Attr *sizes = take_properties(parser, state);
    if (take(parser, "("))
        while (list_continues(parser, state->regions.count, ")"))
            parse_region(parser, state, NULL);
    if (peek(parser) == '{') {
        const Attr *attribute_sizes = add_attrs(state, parse_likely_dictionary(parser), false);
        sizes = sizes ? sizes : attribute_sizes;
    }
    expect(parser, ":");
    Types results;
    expect_types(parser, operands, parse_function_parts(parser, operands, &results));
    set_all_operands(state, operands, sizes);
    set_all_results(state, results);
    return state;
}

static OpState *parse_generic(Parser *parser)
{
    Position position = parser_position(parser);
    const OpInfo *info = generic_info(parser);
    if (info->dialect && UNLIKELY(info->dialect->keeps_misfits))
        return parse_known_or_unknown(parser, info, position);
    if (info->alternatives && op_syntax(parser->context, info)->has_fallback)
        return parse_with_fallback(parser, parse_generic_parts, info, position);
    return parse_generic_parts(parser, info, position);
}

static const OpInfo *info_with_prefix(Parser *parser, const Dialect *dialect, String name)
{
    Text full = text_in(&parser->context->scratch);
    put(&full, dialect->name);
    put_char(&full, '.');
    put_string(&full, name);
    return op_info(parser->module, text_string(&full));
}

/* Inside a function, `return` is `func.return`. Anywhere, `module` is `builtin.module`. */
const OpInfo *custom_op_info(Parser *parser, String name)
{
    const OpInfo *info = op_info(parser->module, name);
    if (info || string_contains(name, '.'))
        return info;
    if (parser->default_dialect)
        info = info_with_prefix(parser, parser->default_dialect, name);
    EACH_DIALECT (dialect, parser->context)
        if (!info && dialect->is_implied)
            info = info_with_prefix(parser, dialect, name);
    return info;
}

OpState *parse_custom(Parser *parser, const OpInfo *info, Position position)
{
    OpState *state = op_state_of(parser->module, info, position);
    parser->defers_elements = info->def.traits & DEFERS_ELEMENTS;
    const Directive *directives = op_syntax(parser->context, info)->directives;
    if (directives)
        format_parse(parser, state, directives);
    else if (info->def.schema->parse)
        info->def.schema->parse(parser, state);
    else
        state_fail(state, "has only the generic form");
    return state;
}

OpState *parse_known(Parser *parser, String name, const OpInfo *info)
{
    Position position = parser_position_of(parser, name.bytes);
    bool is_full_name = info && info->written_name.length == name.length;
    const Spelling *spelling = is_full_name ? NULL : spelling_named(parser->context, name);
    if (spelling && spelling->kind == SPELLING_UPGRADED)
        return parse_upgraded(parser, spelling, info, position);
    if (info && op_syntax(parser->context, info)->has_fallback)
        return parse_with_fallback(parser, parse_custom, info, position);
    return info ? parse_custom(parser, info, position) : NULL;
}

/* A misspelt op of a dialect that Pleat knows whole is an error. */
static OpState *parse_unknown(Parser *parser, String name)
{
    const Dialect *dialect = dialect_of_name(parser->context, name);
    bool is_kept =
        dialect ? dialect->keeps_unread || dialect->is_users : string_contains(name, '.');
    if (!is_kept)
        parse_fail_at(parser, name.bytes, "there is no op '%.*s'", SPREAD(name));
    return parse_kept(parser, name);
}

static OpState *parse_named(Parser *parser)
{
    if (!starts_identifier(peek(parser)))
        parse_fail_at(parser, parser->at,
                      peek(parser) ? "expected an op" : "the file ends too early");
    String name = parse_word(parser, "an op");
    /* A kept op may lend its dialect's prefix to the ops in it. */
    if (UNLIKELY(parser->scope->is_kept) && !string_contains(name, '.'))
        return parse_kept(parser, name);
    const OpInfo *info = custom_op_info(parser, name);
    if (info && UNLIKELY(info->dialect->keeps_unread))
        return parse_known_or_kept(parser, name, info);
    return parse_known(parser, name, info) ?: parse_unknown(parser, name);
}

static void check_operand_types(Parser *parser, const OpState *state)
{
    Fields fields = state->info->signature->operands;
    for (uint32_t i = 0; i < fields.count; i++) {
        const Group *group = &state->groups[i];
        if (group->types.count > 0) {
            expect_types(parser, LIST_AS(Values, group->values), LIST_AS(Types, group->types));
            continue;
        }
        for (uint32_t n = 0; n < group->values.count; n++) {
            const Type *type = state_field_type(state, &fields.items[i], n);
            if (!type)
                state_fail(state, "uses a value for '%s' that is not defined",
                           fields.items[i].name);
            if (group->values.items[n]->type != type)
                expect_type(parser, group->values.items[n], type);
        }
    }
}

Op *parser_emit(Parser *parser, OpState *state)
{
    check_operand_types(parser, state);
    Op *op = create_op(state);
    op_insert(parser->block, NULL, op);
    return op;
}

typedef struct ResultName {
    String name;
    size_t count;
} ResultName;

typedef LIST(ResultName) ResultNames;

/* name (`:` count)? (`,` ...)* `=` */
static ResultNames parse_result_names(Parser *parser, ResultName *room_for_one)
{
    ResultNames names = {room_for_one, 0, 1};
    if (peek(parser) != '%')
        return names;
    do {
        String name = parse_prefixed_name(parser, '%', "the name of a result");
        int64_t count = take(parser, ":") ? parse_integer(parser) : 1;
        if (count < 1 || count > UINT32_MAX)
            parse_fail_at(parser, name.bytes, "a name stands for at least one result");
        LIST_PUSH(&parser->context->scratch, &names, (ResultName){name, (size_t)count});
    } while (take(parser, ","));
    expect(parser, "=");
    return names;
}

INLINE size_t count_named(ResultNames names)
{
    size_t total = 0;
    for (uint32_t i = 0; i < names.count; i++)
        total += names.items[i].count;
    return total;
}

static void name_results(Parser *parser, Op *op, ResultNames names)
{
    size_t total = count_named(names);
    if (names.count > 0 && total != op->result_count)
        parse_fail_at(parser, names.items[0].name.bytes, "'%s' has %u results, but %zu are named",
                      op_name(op), op->result_count, total);
    Value *next = op->results;
    for (uint32_t i = 0; i < names.count; next += names.items[i++].count)
        define_values(parser, names.items[i].name, next, names.items[i].count);
}

void parse_op(Parser *parser)
{
    Temporaries mark = temporaries_mark(parser->context);
    const char *start = parser->at;
    size_t early_count = parser->early_uses.count;
    ResultName first_name;
    ResultNames names = parse_result_names(parser, &first_name);
    OpState *state = peek(parser) == '"' ? parse_generic(parser) : parse_named(parser);
    parser->defers_elements = false;
    if (UNLIKELY(state->info->alternatives))
        adopt_spelling(state, names.count > 0);
    state->location = peek(parser) == 'l' ? take_location(parser) : NULL;
    Op *op =
        state->kept ? emit_kept(parser, state, count_named(names)) : parser_emit(parser, state);
    name_results(parser, op, names);
    bool may_be_function = op_has(op, ISOLATED) || (state->kept && state->regions.count > 0);
    temporaries_drop(parser->context, mark);
    if (UNLIKELY(may_be_function) && parser->early_uses.count > early_count)
        resolve_placeholders_in(parser, op, early_count);
    if (UNLIKELY(may_be_function) && !parser->whole && !is_paging(parser->context))
        take_parts(parser, start);
}
