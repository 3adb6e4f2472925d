/* Reads an op whose custom syntax is not known, by the sigils in its text.
 *
 * Its values have no types until the syntax of a known op that uses them gives one. */
#include "ops/ir/kept.h"
#include "ops/syntax/op_bounds.h"
#include "ops/syntax/reader.h"

typedef struct Keeper {
    Parser *parser;
    Arena *scratch;
    OpState *state;
    /* The op's name, and the start of the text that is in no piece yet. */
    const char *start, *pending;
    LIST(KeptPiece) pieces;
    ValueList operands;
    LIST(FreeName) names;
    /* The next region takes the free names from this one on. The table has their numbers. */
    uint32_t first_name;
    Table numbers;
    /* The symbols and aliases that it mentions. */
    LIST(const Attr *) mentions;
    /* The symbol that follows its name and any keywords. */
    const Attr *leading_symbol;
    bool is_past_keywords, is_private;
    /* Some braces that were taken for text may be a region with no work in it. */
    bool may_have_region;
} Keeper;

/* The text up to `from` is kept, and the hole stands for what has been read since. */
static void add_piece(Keeper *keeper, const char *from, Hole hole, size_t number)
{
    LIST_PUSH(keeper->scratch, &keeper->pieces,
              (KeptPiece){string_between(keeper->pending, from), hole, (uint32_t)number});
    keeper->pending = keeper->parser->last_end;
}

/* Comments are dropped, as they are everywhere. */
static void keep_line_break(Keeper *keeper)
{
    Parser *parser = keeper->parser;
    int64_t extra = (int64_t)indentation_at(parser, parser->at) -
                    (int64_t)indentation_at(parser, keeper->start);
    add_piece(keeper, parser->last_end, HOLE_LINE_BREAK, (size_t)larger(extra, 0));
    keeper->pending = parser->at;
}

typedef struct TypeTrial {
    Parser *parser;
    const Type *type;
} TypeTrial;

static void try_type(void *data)
{
    TypeTrial *trial = data;
    trial->type = parse_type(trial->parser);
}

/* The type after the colon at the cursor, which does not move. NULL if it is not one. */
static const Type *peek_type(Parser *parser)
{
    const char *last_end = parser->last_end;
    TypeTrial trial = {parser};
    expect(parser, ":");
    attempt(parser->context, try_type, &trial);
    parser_move_to(parser, last_end);
    return trial.type;
}

/* Otherwise an op with a name for each of its many regions would take quadratic time. */
static void limit_shared_names(Keeper *keeper)
{
    enum { MOST_SHARED = 32 };
    bool are_many = keeper->names.count - keeper->first_name > MOST_SHARED;
    if (are_many && LIST_LAST(keeper->names).first_region != NO_NUMBER) {
        keeper->first_name = keeper->names.count;
        keeper->numbers = (Table){0};
    }
}

static void keep_free_name(Keeper *keeper, FreeName name)
{
    limit_shared_names(keeper);
    name.argument = keeper->names.count - keeper->first_name;
    TableEntry *entry = table_insert(keeper->scratch, &keeper->numbers, name.text);
    if (!entry->value) {
        entry->value = COPY_ARRAY(keeper->scratch, &keeper->names.count, 1);
        LIST_PUSH(keeper->scratch, &keeper->names, name);
    }
    add_piece(keeper, name.text.bytes, HOLE_NAME, *(uint32_t *)entry->value);
}

static void keep_value(Keeper *keeper)
{
    Parser *parser = keeper->parser;
    const char *start = parser->at;
    String name = string_between(start, skip_suffix_name(start + 1));
    const char *end = start + name.length;
    bool follows_arrow = parser->last_end[-1] == '>' && parser->last_end[-2] == '-';
    bool is_binding = *end == ':' || *skip_space(parser, end) == '=' || follows_arrow;
    bool is_operand =
        *end == '#' || is_in_scope(parser, name) || (!is_binding && is_awaited(parser, name));
    if (is_operand) {
        LIST_PUSH(keeper->scratch, &keeper->operands, parse_operand(parser));
        add_piece(keeper, start, HOLE_OPERAND, keeper->operands.count - 1);
        return;
    }
    parser_move_to(parser, end);
    keep_free_name(keeper, (FreeName){name, NO_NUMBER, NO_NUMBER, 0, is_binding,
                                      *end == ':' ? peek_type(parser) : NULL});
}

static void keep_successor(Keeper *keeper)
{
    const char *start = keeper->parser->at;
    add_successor(keeper->state, parse_successor(keeper->parser));
    add_piece(keeper, start, HOLE_SUCCESSOR, keeper->state->successors.count - 1);
}

static void keep_symbol(Keeper *keeper)
{
    const Attr *symbol = parse_attr(keeper->parser);
    LIST_PUSH(keeper->scratch, &keeper->mentions, symbol);
    if (!keeper->is_past_keywords)
        keeper->leading_symbol = symbol;
}

/* An alias may stand for a symbol or a resource. One that is not defined yet is a location's. */
static void keep_hash_name(Keeper *keeper)
{
    Parser *parser = keeper->parser;
    bool is_alias = peek_alias(parser);
    String name = parse_prefixed_name(parser, '#', "a name");
    const Attr *attr = is_alias ? table_find(&parser->attribute_aliases, name) : NULL;
    if (attr)
        LIST_PUSH(keeper->scratch, &keeper->mentions, attr);
    if (is_alias && (!attr || attr->kind == ATTR_LOCATION))
        parser->module->aliases.names_locations = true;
}

static void keep_region(Keeper *keeper)
{
    Parser *parser = keeper->parser;
    const char *start = parser->at;
    size_t number = keeper->state->regions.count;
    bool has_label = *skip_space(parser, start + 1) == '^';
    ParameterList parameters = {0};
    for (uint32_t i = keeper->first_name; i < keeper->names.count && !has_label; i++) {
        FreeName *name = &keeper->names.items[i];
        LIST_PUSH(keeper->scratch, &parameters, (Parameter){name->text});
        if (name->first_region == NO_NUMBER)
            name->first_region = (int32_t)number;
    }
    const Region *region = parse_region(parser, keeper->state, &parameters);
    for (uint32_t i = 0; i < parameters.count; i++)
        await_type(parser, region->first->arguments.items[i],
                   keeper->names.items[keeper->first_name + i].type);
    add_piece(keeper, start, parameters.count > 0 ? HOLE_REGION_OF_NAMES : HOLE_REGION, number);
}

static void keep_token(Keeper *keeper);

static void keep_brackets(Keeper *keeper)
{
    Parser *parser = keeper->parser;
    const char *open = parser->at;
    nesting_enter(parser->context, parser_position(parser));
    parser_move_to(parser, open + 1);
    while (parser->at < parser->end && peek(parser) != ')' && peek(parser) != ']' &&
           peek(parser) != '}')
        keep_token(keeper);
    /* An interval may be written `[a, b)`. */
    if (parser->at >= parser->end || (*open == '{') != (peek(parser) == '}'))
        parse_fail_at(parser, open, "this '%c' is not closed", *open);
    if (has_line_break(parser->last_end, parser->at))
        keep_line_break(keeper);
    parser_move_to(parser, parser->at + 1);
    nesting_leave(parser->context);
}

static void keep_braces(Keeper *keeper)
{
    Parser *parser = keeper->parser;
    if (opens_region(parser, parser->at)) {
        keep_region(keeper);
        return;
    }
    const char *first = skip_space(parser, parser->at + 1);
    while (continues_identifier(*first))
        first++;
    keeper->may_have_region |= *skip_space(parser, first) == '}';
    keep_brackets(keeper);
}

static void keep_other(Keeper *keeper)
{
    Parser *parser = keeper->parser;
    const char *end = parser->at;
    if (*end == ')' || *end == ']')
        parse_fail_at(parser, end, "this '%c' closes nothing", *end);
    while (continues_identifier(*end))
        end++;
    if (end == parser->at)
        end = *end == '"' ? skip_string(parser, end) : end + 1;
    parser_move_to(parser, end);
}

static void keep_token(Keeper *keeper)
{
    Parser *parser = keeper->parser;
    if (has_line_break(parser->last_end, parser->at))
        keep_line_break(keeper);
    char first = peek(parser);
    bool is_name =
        !continues_identifier(first) && skip_suffix_name(parser->at + 1) > parser->at + 1;
    bool is_symbol = first == '@' && (starts_identifier(parser->at[1]) || parser->at[1] == '"');
    if (first == '%' && is_name)
        keep_value(keeper);
    else if (first == '^' && is_name)
        keep_successor(keeper);
    else if (first == '#' && is_name)
        keep_hash_name(keeper);
    else if (is_symbol)
        keep_symbol(keeper);
    else if (first == '{')
        keep_braces(keeper);
    else if (first == '(' || first == '[')
        keep_brackets(keeper);
    else
        keep_other(keeper);
    keeper->is_past_keywords |= !starts_identifier(first);
}

static bool is_at_end(const Keeper *keeper)
{
    Parser *parser = keeper->parser;
    const char *last_end = parser->last_end;
    if (peek_string(parser, string_of("loc")) && parser->at[3] == '(')
        last_end = skip_brackets(parser, parser->at + 3);
    return op_ends_at(parser, keeper->start, last_end);
}

/* A declaration names its parameters, though it has no body to give them to. */
static bool may_be_text(const Keeper *keeper, const FreeName *name)
{
    const char *next = skip_space(keeper->parser, name->text.bytes + name->text.length);
    return keeper->may_have_region || (keeper->leading_symbol && *next == ':');
}

static void use_later_values(Keeper *keeper)
{
    for (uint32_t i = 0; i < keeper->names.count; i++) {
        FreeName *name = &keeper->names.items[i];
        if (name->first_region != NO_NUMBER || may_be_text(keeper, name))
            continue;
        name->operand = (int32_t)keeper->operands.count;
        LIST_PUSH(keeper->scratch, &keeper->operands, value_named(keeper->parser, name->text, 0));
    }
}

/* Whoever looks for symbols finds them where an op in generic form has them. */
static const Attr *symbol_properties(const Keeper *keeper)
{
    Context *context = keeper->parser->context;
    const Attr *symbol = keeper->leading_symbol;
    NamedAttr entries[3] = {{string_of("mentions"),
                             attr_list(context, keeper->mentions.items, keeper->mentions.count)}};
    size_t count = 1;
    if (symbol && !symbol->nested && keeper->state->regions.count > 0)
        entries[count++] = (NamedAttr){string_of("sym_name"), attr_string(context, symbol->text)};
    if (keeper->is_private)
        entries[count++] =
            (NamedAttr){string_of("sym_visibility"), attr_string(context, string_of("private"))};
    return attr_dictionary(context, entries, count);
}

OpState *parse_kept(Parser *parser, String name)
{
    Arena *arena = &parser->context->arena;
    OpState *state = op_state_of(parser->module, op_info_kept(parser->module, name),
                                 parser_position_of(parser, name.bytes));
    KeptText *kept = state->kept = NEW(arena, KeptText);
    Keeper keeper = {parser, &parser->context->scratch, state, name.bytes, name.bytes};
    keeper.is_private = peek_string(parser, string_of("private"));
    while (!is_at_end(&keeper))
        keep_token(&keeper);
    if (keeper.pending < parser->last_end)
        add_piece(&keeper, parser->last_end, HOLE_NONE, 0);
    use_later_values(&keeper);
    *kept = (KeptText){COPY_ARRAY(arena, keeper.pieces.items, keeper.pieces.count),
                       COPY_ARRAY(arena, keeper.names.items, keeper.names.count),
                       keeper.pieces.count, keeper.names.count, keeper.operands.count};
    set_all_operands(state, LIST_AS(Values, keeper.operands), NULL);
    if (keeper.mentions.count > 0)
        state->properties = symbol_properties(&keeper);
    return state;
}

Op *emit_kept(Parser *parser, OpState *state, size_t result_count)
{
    enum { MOST_RESULTS = 1 << 20 };
    if (result_count > MOST_RESULTS)
        fail(parser->context, STATUS_LIMIT, state->position,
             "this op has more results than the limit of %d", MOST_RESULTS);
    for (size_t i = 0; i < result_count; i++)
        add_type(state, "results", type_unknown(parser->context));
    Op *op = create_op(state);
    op_insert(parser->block, NULL, op);
    for (size_t i = 0; i < result_count; i++) {
        op->results[i].type = NULL;
        await_type(parser, &op->results[i], NULL);
    }
    for (uint32_t i = 0; i < state->kept->name_count; i++) {
        FreeName *name = &state->kept->names[i];
        if (name->operand == NO_NUMBER && !name->is_binding)
            await_namesake(parser, op, name);
    }
    return op;
}

/* Dialects that keep what they cannot read. */

typedef struct OwnSyntax {
    Parser *parser;
    String name;
    const OpInfo *info;
    /* In place of the name, for the generic form. */
    Position position;
    OpState *state;
} OwnSyntax;

static void try_own_syntax(void *data)
{
    OwnSyntax *trial = data;
    Parser *parser = trial->parser;
    trial->state = parse_known(parser, trial->name, trial->info);
    if (trial->info->dialect->keeps_misfits)
        require_attributes(trial->state);
    bool has_leftovers = !peek_string(parser, string_of("loc")) &&
                         !string_contains(peek_word(parser), '.') &&
                         !op_ends_at(parser, trial->name.bytes, parser->last_end);
    if (has_leftovers)
        parse_expected(parser, "the end of the op");
}

static void try_own_fields(void *data)
{
    OwnSyntax *trial = data;
    trial->state = parse_generic_parts(trial->parser, trial->info, trial->position);
    require_attributes(trial->state);
}

/* If it fails, the parser goes back to `start`. Once a region has been entered there is no way
 * back, as its names have been defined. */
static bool reads_as_own(OwnSyntax *trial, void (*read)(void *trial), const char *start)
{
    Parser *parser = trial->parser;
    size_t scope_count = parser->scope_count;
    size_t placeholder_count = parser->early_uses.count;
    Status status = attempt(parser->context, read, trial);
    if (status == STATUS_OK)
        return true;
    if (status == STATUS_LIMIT || parser->scope_count > scope_count)
        fail_again(parser->context);
    forget_placeholders(parser, placeholder_count);
    parser_move_to(parser, start);
    return false;
}

OpState *parse_known_or_kept(Parser *parser, String name, const OpInfo *info)
{
    OwnSyntax trial = {parser, name, info};
    return reads_as_own(&trial, try_own_syntax, name.bytes + name.length)
               ? trial.state
               : parse_kept(parser, name);
}

OpState *parse_known_or_unknown(Parser *parser, const OpInfo *info, Position position)
{
    OwnSyntax trial = {parser, .info = info, .position = position};
    if (reads_as_own(&trial, try_own_fields, parser->last_end))
        return trial.state;
    return parse_generic_parts(parser, op_info_kept(parser->module, info->written_name), position);
}
