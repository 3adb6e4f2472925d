/* Reads a file of definitions. A function is only split into its parts here, since it cannot be
 * parsed until its variables are bound. */
#include "ops/defined/binder.h"

/* A function or a type's definition, as it stands in the file. */
typedef struct Item {
    String whole;
    /* Of a function. */
    String name, parameters, results, attributes;
    bool has_body;
    /* Of a type. */
    String pattern, replacement;
} Item;

typedef struct FileReader {
    Context *context;
    DefinitionFile *file;
    Table aliases;
    LIST(Item) items;
} FileReader;

/* Splitting. */

static String take_unit(Parser *parser)
{
    const char *start = parser->at;
    const char *end = skip_unit(start, parser->end);
    char closer = *start == '(' ? ')' : '}';
    if ((*start == '(' || *start == '{') && (end == start + 1 || end[-1] != closer))
        parse_fail_at(parser, start, "this '%c' is not closed", *start);
    parser_move_to(parser, end);
    return string_between(start, end);
}

static bool is_on_new_line(const Parser *parser)
{
    return peek(parser) == '\0' ||
           string_contains(string_between(parser->last_end, parser->at), '\n');
}

static String take_line(Parser *parser, const char *what)
{
    const char *start = parser->at;
    if (peek(parser) == '\0')
        parse_expected(parser, what);
    do
        take_unit(parser);
    while (!is_on_new_line(parser));
    return string_between(start, parser->last_end);
}

static void read_assignment(Parser *parser, FileReader *reader)
{
    const char *start = parser->at;
    bool is_alias = peek_alias(parser);
    parse_prefixed_name(parser, *start, "a name");
    if (*parser->last_end == '<')
        take_unit(parser);
    String name = string_between(start, parser->last_end);
    expect(parser, "=");
    String value = take_line(parser, "what it stands for");
    Arena *scratch = &reader->context->scratch;
    if (is_alias)
        table_insert(scratch, &reader->aliases, name)->value = COPY_ARRAY(scratch, &value, 1);
    else if (*start == '!')
        LIST_PUSH(scratch, &reader->items, (Item){name, .pattern = name, .replacement = value});
    else
        parse_fail_at(parser, start, "only a type or an op can be defined, not an attribute");
}

/* One type, or any number in parentheses. */
static String take_results(Parser *parser)
{
    const char *start = parser->at;
    if (peek(parser) == '(')
        return take_unit(parser);
    if (peek(parser) == '{' || peek(parser) == '\0')
        parse_expected(parser, "a type");
    do
        take_unit(parser);
    while (parser->at == parser->last_end && peek(parser) != '{' && peek(parser) != '\0');
    return string_between(start, parser->last_end);
}

static void read_function(Parser *parser, FileReader *reader, const char *start)
{
    (void)(take(parser, "private") || take(parser, "public") || take(parser, "nested"));
    Item item = {.name = parse_symbol_name(parser)};
    if (peek(parser) != '(')
        parse_expected(parser, "'('");
    item.parameters = take_unit(parser);
    if (take(parser, "->"))
        item.results = take_results(parser);
    if (take(parser, "attributes"))
        item.attributes = take_unit(parser);
    item.has_body = peek(parser) == '{';
    if (item.has_body)
        take_unit(parser);
    item.whole = string_between(start, parser->last_end);
    LIST_PUSH(&reader->context->scratch, &reader->items, item);
}

static void read_items(Parser *parser, FileReader *reader);

static void read_inner_module(Parser *parser, FileReader *reader)
{
    if (peek(parser) == '@')
        parse_symbol_name(parser);
    if (take(parser, "attributes"))
        take_unit(parser);
    expect(parser, "{");
    nesting_enter(reader->context, parser_position(parser));
    read_items(parser, reader);
    nesting_leave(reader->context);
    expect(parser, "}");
}

static void read_items(Parser *parser, FileReader *reader)
{
    while (peek(parser) != '\0' && peek(parser) != '}') {
        const char *start = parser->at;
        if (peek(parser) == '!' || peek(parser) == '#')
            read_assignment(parser, reader);
        else if (take(parser, "func.func"))
            read_function(parser, reader, start);
        else if (take(parser, "module") || take(parser, "builtin.module"))
            read_inner_module(parser, reader);
        else if (take(parser, "loc"))
            take_unit(parser);
        else
            parse_fail_at(parser, start, "expected 'func.func', an alias or a type's definition");
    }
}

/* Definitions. All that they hold is in the context's arena. */

static String stored(const FileReader *reader, String text)
{
    Context *context = reader->context;
    return arena_string(&context->arena, expand_aliases(context, text, &reader->aliases));
}

/* `%x: i32 {my.note} loc(...)` has the type `i32`. */
static String type_in(String parameter)
{
    while (take_prefix(&(String){parameter.bytes, parameter.length}, "//"))
        parameter = trimmed(string_between(skip_unit(parameter.bytes, string_end(parameter)),
                                           string_end(parameter)));
    const char *colon =
        parameter.length > 0 && *parameter.bytes == '%' ? find_outside(parameter, ":") : NULL;
    if (colon)
        parameter = string_between(colon + 1, string_end(parameter));
    static const char *const followers[] = {"{", " loc(", "//"};
    for (size_t i = 0; i < COUNT_OF(followers); i++)
        parameter = string_between(parameter.bytes,
                                   find_outside(parameter, followers[i]) ?: string_end(parameter));
    return trimmed(parameter);
}

static StringList stored_types(const FileReader *reader, String list)
{
    StringList parts = split_tuple(reader->context, list);
    StringList types = {0};
    for (uint32_t i = 0; i < parts.count; i++)
        LIST_PUSH(&reader->context->arena, &types, stored(reader, type_in(parts.items[i])));
    return types;
}

/* Takes each `(a b c)` that follows a variable out of the syntax. */
static void read_syntax(Context *context, Definition *definition, String syntax)
{
    Text pattern = text_in(&context->arena);
    const char *end = string_end(syntax);
    for (const char *at = syntax.bytes; at < end;) {
        String name = variable_at(at, end);
        String piece = name.length > 0 ? name : (String){at, 1};
        put_string(&pattern, piece);
        at += piece.length;
        if (name.length == 0 || at == end || *at != '(')
            continue;
        const char *after = skip_unit(at, end);
        if (after[-1] != ')')
            continue;
        String words = arena_string(&context->arena, string_between(at + 1, after - 1));
        LIST_PUSH(&context->arena, &definition->keywords, (Variable){name, words});
        at = after;
    }
    definition->syntax = text_string(&pattern);
}

static bool read_conditions(const FileReader *reader, Definition *definition,
                            const Attr *conditions)
{
    Arena *arena = &reader->context->arena;
    for (size_t i = 0; conditions->kind == ATTR_DICTIONARY && i < conditions->count; i++) {
        Text name = text_in(arena);
        put_format(&name, "#%.*s", SPREAD(conditions->entries[i].name));
        String pattern = attribute_text(reader->context, conditions->entries[i].value);
        LIST_PUSH(arena, &definition->conditions,
                  (Variable){text_string(&name), stored(reader, pattern)});
    }
    return conditions->kind == ATTR_DICTIONARY;
}

/* False if Pleat has no such attribute, or it is of the wrong kind. */
static bool read_attribute(const FileReader *reader, Definition *definition, String name,
                           const Attr *value)
{
    if (string_is(name, "when"))
        return read_conditions(reader, definition, value);
    if (string_is(name, "syntax") && value->kind == ATTR_STRING) {
        read_syntax(reader->context, definition, value->text);
        return true;
    }
    if (string_is(name, "variadic"))
        definition->is_variadic = true;
    else if (string_is(name, "constant"))
        definition->is_constant = true;
    else if (string_is(name, "terminator"))
        definition->is_terminator = true;
    else
        return false;
    return value->kind == ATTR_UNIT;
}

static void read_attributes(Parser *parser, const FileReader *reader, Definition *definition,
                            String text)
{
    parser_move_to(parser, text.bytes);
    const Attr *attributes = parse_dictionary(parser);
    for (size_t i = 0; i < attributes->count; i++) {
        String name = attributes->entries[i].name;
        if (take_prefix(&name, "pleat.") &&
            !read_attribute(reader, definition, name, attributes->entries[i].value))
            parse_fail_at(parser, text.bytes,
                          "'pleat.%.*s' is not one of pleat.syntax = \"...\", pleat.when = {...}, "
                          "pleat.variadic, pleat.constant and pleat.terminator",
                          SPREAD(name));
    }
}

static StringList mentioned_by_header(Context *context, const Definition *definition)
{
    StringList names = {0};
    for (uint32_t i = 0; i < definition->types.inputs.count; i++)
        add_variable_names(context, definition->types.inputs.items[i], &names);
    for (uint32_t i = 0; i < definition->types.results.count; i++)
        add_variable_names(context, definition->types.results.items[i], &names);
    add_variable_names(context, definition->syntax, &names);
    for (uint32_t i = 0; i < definition->conditions.count; i++) {
        add_variable_names(context, definition->conditions.items[i].name, &names);
        add_variable_names(context, definition->conditions.items[i].text, &names);
    }
    return names;
}

/* An attribute may bind any `#name`, and a helper has its caller's variables. */
static void find_variables(const Parser *parser, Definition *definition, const Item *item)
{
    Context *context = parser->context;
    StringList names = mentioned_by_header(context, definition);
    uint32_t header_count = names.count;
    add_variable_names(context, definition->is_constant ? string_of("#value") : definition->text,
                       &names);
    for (uint32_t i = 0; i < names.count; i++) {
        String name = arena_string(&context->arena, names.items[i]);
        if (i >= header_count && *name.bytes == '!' && string_contains(definition->name, '.')) {
            const char *at = memmem(item->whole.bytes, item->whole.length, name.bytes, name.length);
            parse_fail_at(parser, at ?: item->whole.bytes,
                          "'%s' is not an alias, and is not in the function's type", name.bytes);
        }
        LIST_PUSH(&context->arena, &definition->variables, name);
    }
}

static const char *fault_of(const Context *context, const Definition *definition, bool has_body)
{
    const Dialect *dialect = dialect_of_name(context, definition->name);
    Patterns types = definition->types;
    if (dialect && (dialect_row(dialect, definition->name) || dialect->twin))
        return "is already defined";
    if (dialect && !dialect->is_open)
        return "would be in a dialect that Pleat knows whole";
    bool is_declaration = definition->is_constant || definition->is_terminator;
    if (is_declaration && has_body)
        return "is a constant or a terminator, so it cannot have a body";
    if (!is_declaration && !has_body)
        return "needs a body";
    if (definition->is_constant && (types.inputs.count > 0 || types.results.count != 1))
        return "is a constant, so it needs no parameter and one result";
    if (definition->is_variadic && (types.inputs.count != 2 || types.results.count != 1))
        return "is variadic, so it needs two parameters and one result";
    return NULL;
}

static void add_function(Parser *parser, const FileReader *reader, const Item *item)
{
    Context *context = reader->context;
    Place place = source_place(context, parser_position_of(parser, item->whole.bytes));
    Text text = text_in(&context->scratch);
    put_format(&text, "%*s%.*s", (int)place.column - 1, "", SPREAD(item->whole));
    Definition *definition = NEW(&context->arena, Definition);
    *definition = (Definition){
        .name = item->name,
        .text = stored(reader, text_string(&text)),
        .file = reader->file,
        .line = place.line,
        .types = {stored_types(reader, item->parameters), stored_types(reader, item->results)}};
    if (item->attributes.length > 0)
        read_attributes(parser, reader, definition, item->attributes);
    if (definition->is_constant && definition->syntax.length == 0)
        definition->syntax = string_of("#value");
    const char *fault = fault_of(context, definition, item->has_body);
    if (fault)
        parse_fail_at(parser, item->whole.bytes, "'%.*s' %s", SPREAD(item->name), fault);
    find_variables(parser, definition, item);
    bool is_helper = !string_contains(item->name, '.');
    for (uint32_t i = 0; is_helper && i < definition->variables.count; i++)
        LIST_PUSH(&context->arena, &reader->file->helper_variables, definition->variables.items[i]);
    Definition **link =
        (Definition **)&table_insert(&context->arena, &reader->file->by_name, item->name)->value;
    while (*link)
        link = &(*link)->next;
    *link = definition;
}

static void add_representation(Context *context, String pattern, String replacement)
{
    String name = pattern;
    if (!take_prefix(&name, "!") || !string_contains(name, '.'))
        fail(context, STATUS_INVALID, NOWHERE, "'%.*s' is not a dialect's type", SPREAD(pattern));
    const Dialect *dialect = dialect_of_name(context, name);
    if (dialect && !dialect->is_users)
        fail(context, STATUS_INVALID, NOWHERE, "'%.*s' is not in a dialect of its own",
             SPREAD(pattern));
    Variables variables = {0};
    StringList names = {0};
    add_variable_names(context, pattern, &names);
    for (uint32_t i = 0; i < names.count; i++)
        bind_variable(context, &variables, names.items[i], names.items[i]);
    String unbound = unbound_variable(context, replacement, &variables);
    if (unbound.length > 0)
        fail(context, STATUS_INVALID, NOWHERE, "'%.*s' is not an alias, and is not in '%.*s'",
             SPREAD(unbound), SPREAD(pattern));
    Representation *rule = NEW(&context->arena, Representation);
    *rule = (Representation){arena_string(&context->arena, pattern),
                             arena_string(&context->arena, replacement)};
    LIST_PUSH(&context->arena, &context->representations, rule);
}

static void read_file(Parser *parser, void *file)
{
    FileReader reader = {parser->context, file};
    read_items(parser, &reader);
    if (peek(parser) != '\0')
        parse_fail_at(parser, parser->at, "this '}' closes nothing");
    for (const Item *item = reader.items.items; item < reader.items.items + reader.items.count;
         item++) {
        /* An error that has no place of its own is then at the item. */
        parser_move_to(parser, item->whole.bytes);
        if (item->pattern.length > 0)
            add_representation(reader.context, stored(&reader, item->pattern),
                               stored(&reader, item->replacement));
        else
            add_function(parser, &reader, item);
    }
}

void add_definitions(Context *context, const Source *source)
{
    DefinitionFile *file = NEW(&context->arena, DefinitionFile);
    file->name = source->name;
    file->first_representation = context->representations.count;
    LIST_PUSH(&context->arena, &context->definition_files, file);
    with_parser(module_new(context), source, read_file, file);
}

const char *definition_file_name(const Context *context, size_t number)
{
    return context->definition_files.items[number]->name;
}

void drop_last_definitions(Context *context)
{
    context->representations.count = LIST_POP(context->definition_files)->first_representation;
}

DefinitionList definitions_of(Context *context, String name)
{
    DefinitionList list = {0};
    for (uint32_t i = 0; i < context->definition_files.count; i++)
        for (const Definition *each =
                 table_find(&context->definition_files.items[i]->by_name, name);
             each; each = each->next)
            LIST_PUSH(&context->scratch, &list, each);
    return list;
}
