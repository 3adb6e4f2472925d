#include "ops/dialects/llvm/types.h"

#include "ops/syntax/reader.h"

#define PREFIX "!llvm."

/* Making types. */

static Text start_text(Context *context, const char *keyword)
{
    Text text = text_in(&context->scratch);
    put(&text, PREFIX);
    put(&text, keyword);
    return text;
}

static const Type *intern(Context *context, Type description, Text *text)
{
    description.kind = TYPE_OPAQUE;
    description.text = text_string(text);
    return type_intern(context, &description);
}

/* Inside one of the dialect's types, the others have no prefix. */
static void put_members(Text *text, Types members)
{
    for (size_t i = 0; i < members.count; i++) {
        const char *member = type_text(members.items[i]);
        put_separator(text, i);
        put(text, strncmp(member, PREFIX, strlen(PREFIX)) == 0 ? member + strlen(PREFIX) : member);
    }
}

const Type *llvm_pointer(Context *context, int64_t address_space)
{
    Text text = start_text(context, "ptr");
    if (address_space != 0)
        put_format(&text, "<%lld>", (long long)address_space);
    return intern(context, (Type){.variety = LLVM_POINTER, .width = 64}, &text);
}

const Type *llvm_array(Context *context, int64_t length, const Type *element)
{
    Type array = {.variety = LLVM_ARRAY, .inputs = {&element, 1}, .member_count = length};
    Text text = start_text(context, "array<");
    put_signed(&text, length);
    put(&text, " x ");
    put_members(&text, array.inputs);
    put_char(&text, '>');
    return intern(context, array, &text);
}

/* The text has been written up to the members. */
static const Type *finish_struct(Context *context, Text *text, Types members, bool is_packed)
{
    put(text, is_packed ? "packed (" : "(");
    put_members(text, members);
    put(text, ")>");
    Type description = {.variety = is_packed ? LLVM_PACKED_STRUCT : LLVM_STRUCT,
                        .inputs = members,
                        .member_count = (int64_t)members.count};
    return intern(context, description, text);
}

const Type *llvm_struct(Context *context, Types members)
{
    Text text = start_text(context, "struct<");
    return finish_struct(context, &text, members, false);
}

const Type *llvm_function(Context *context, Types inputs, Types results, bool is_variadic)
{
    Text text = start_text(context, results.count > 0 ? "func<" : "func<void");
    put_members(&text, results);
    put(&text, " (");
    put_members(&text, inputs);
    if (is_variadic)
        put(&text, inputs.count > 0 ? ", ..." : "...");
    put(&text, ")>");
    Type description = {.variety = is_variadic ? LLVM_VARIADIC_FUNCTION : LLVM_FUNCTION,
                        .inputs = inputs,
                        .results = results};
    return intern(context, description, &text);
}

/* Reading. A function for a keyword starts after it. It gives NULL for a form that it does not
 * know, such as a typed pointer, which is then kept as it was written. */

static const Type *parse_member(Parser *parser);

/* pointer ::= (`<` integer `>`)? */
static const Type *parse_pointer(Parser *parser)
{
    if (!take(parser, "<"))
        return llvm_pointer(parser->context, 0);
    if (!peek_integer(parser))
        return NULL;
    int64_t address_space = parse_integer(parser);
    expect(parser, ">");
    return llvm_pointer(parser->context, address_space);
}

/* array ::= `<` digits `x` member `>` */
static const Type *parse_array(Parser *parser)
{
    expect(parser, "<");
    int64_t length = 0;
    const char *end = parser->at;
    for (; is_digit(*end); end++)
        length = size_add(size_multiply(length, 10), *end - '0');
    if (end == parser->at || length == DYNAMIC)
        parse_expected(parser, "the length of an array");
    parser_move_to(parser, end);
    if (peek(parser) != 'x')
        parse_expected(parser, "'x' after the length");
    parser_move_to(parser, parser->at + 1);
    const Type *element = parse_member(parser);
    expect(parser, ">");
    return llvm_array(parser->context, length, element);
}

/* members ::= `(` (member (`,` member)*)? `)` `>`. With `is_variadic`, the last may be `...`. */
static Types parse_members(Parser *parser, bool *is_variadic)
{
    TypeList members = {0};
    expect(parser, "(");
    while (list_continues(parser, members.count, ")")) {
        if (is_variadic && take(parser, "...")) {
            *is_variadic = true;
            expect(parser, ")");
            break;
        }
        LIST_PUSH(&parser->context->scratch, &members, parse_member(parser));
    }
    expect(parser, ">");
    return LIST_AS(Types, members);
}

/* struct ::= `<` (string `,`)? `packed`? members */
static const Type *parse_struct(Parser *parser)
{
    Text text = start_text(parser->context, "struct<");
    expect(parser, "<");
    if (peek(parser) == '"') {
        put_quoted(&text, parse_string(parser));
        if (!take(parser, ",") || take(parser, "opaque"))
            return NULL;
        put(&text, ", ");
    }
    bool is_packed = take(parser, "packed");
    return finish_struct(parser->context, &text, parse_members(parser, NULL), is_packed);
}

/* function ::= `<` member members */
static const Type *parse_function(Parser *parser)
{
    expect(parser, "<");
    const Type *result = parse_member(parser);
    Types results = {&result, !string_is(result->text, PREFIX "void")};
    bool is_variadic = false;
    Types inputs = parse_members(parser, &is_variadic);
    return llvm_function(parser->context, inputs, results, is_variadic);
}

static const struct {
    const char *keyword;
    const Type *(*parse)(Parser *parser);
} readers[] = {
    {"ptr", parse_pointer},
    {"array", parse_array},
    {"struct", parse_struct},
    {"func", parse_function},
};

/* NULL, with the cursor where it was, unless a type that is understood starts there. */
static const Type *take_understood(Parser *parser)
{
    const char *start = parser->at;
    const Type *type = NULL;
    nesting_enter(parser->context, parser_position(parser));
    for (size_t i = 0; i < COUNT_OF(readers) && parser->at == start; i++)
        if (take(parser, readers[i].keyword))
            type = readers[i].parse(parser);
    nesting_leave(parser->context);
    if (!type)
        parser->at = start;
    return type;
}

static const Type *parse_member(Parser *parser)
{
    static const char *const others =
        "ptr struct vec void label metadata token target ppc_fp128 x86_amx x86_mmx";
    const Type *type = take_understood(parser);
    String word = peek_word(parser);
    if (type || !lists_word(others, word))
        return type ?: parse_type(parser);
    const char *end = word.bytes + word.length;
    parser_move_to(parser, *end == '<' ? skip_brackets(parser, end) : end);
    Text text = start_text(parser->context, "");
    put_string(&text, string_between(word.bytes, parser->last_end));
    return intern(parser->context, (Type){0}, &text);
}

/* `!llvm.name<...>`, or the long form `!llvm<name<...>>`. */
const Type *take_llvm_type(Parser *parser)
{
    const char *start = parser->at;
    bool is_long = take(parser, "!llvm<");
    const Type *type = is_long || take(parser, PREFIX) ? take_understood(parser) : NULL;
    if (!type)
        parser->at = start;
    else if (is_long)
        expect(parser, ">");
    return type;
}
