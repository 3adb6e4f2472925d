/* The types of a user's dialect that stand for other types. */
#include "ops/syntax/patterns.h"
#include "ops/syntax/reader.h"

typedef struct Aside {
    Parser *outer;
    const Source *source;
    void (*job)(Parser *parser, void *data);
    void *data;
} Aside;

static void read_whole(Parser *parser, void *data)
{
    const Aside *aside = data;
    parser->speller = aside->outer->speller ?: aside->outer;
    aside->job(parser, aside->data);
    if (peek(parser) != '\0')
        parse_expected(parser, "nothing more");
}

static void start_aside(void *data)
{
    const Aside *aside = data;
    with_parser(aside->outer->module, aside->source, read_whole, data);
}

Status parse_aside(Parser *outer, const Source *source, void (*job)(Parser *parser, void *data),
                   void *data)
{
    return attempt(outer->context, start_aside, &(Aside){outer, source, job, data});
}

static void read_type(Parser *parser, void *type)
{
    *(const Type **)type = parse_type(parser);
}

const Type *parse_type_aside(Parser *outer, String text)
{
    const Type *type = type_spelled(outer->context, text);
    if (type)
        return type;
    Source source = {"", arena_string(&outer->context->arena, text)};
    return parse_aside(outer, &source, read_type, &type) == STATUS_OK ? type : NULL;
}

/* The number of `i32 below 17`, which it takes off the replacement. NULL if there is none. */
static const char *take_bound(Parser *parser, const char *start, String *replacement)
{
    const char *keyword = find_outside(*replacement, " below ");
    if (!keyword)
        return NULL;
    String written = trimmed(string_between(keyword + strlen(" below "), string_end(*replacement)));
    String bound = arena_string(&parser->context->arena, written);
    if (bound.length == 0 || strspn(bound.bytes, "0123456789") < bound.length ||
        *bound.bytes == '0')
        parse_fail_at(parser, start,
                      "the values of this type are below '%s', which is not a positive number",
                      bound.bytes);
    *replacement = trimmed(string_between(replacement->bytes, keyword));
    return bound.bytes;
}

static const Type *represent(Parser *parser, const char *start, String name, String replacement)
{
    const char *bound = take_bound(parser, start, &replacement);
    const Type *plain = parse_type_aside(parser, replacement);
    if (!plain)
        parse_fail_at(parser, start, "this type is defined as '%.*s', which cannot be read: %s",
                      SPREAD(replacement), parser->context->failure.message);
    if (plain->kind == TYPE_OPAQUE || plain->kind == TYPE_FUNCTION)
        parse_fail_at(parser, start, "this type is defined as '%.*s', which is not a type of data",
                      SPREAD(replacement));
    if (bound && plain->kind != TYPE_INTEGER)
        parse_fail_at(parser, start, "this type has a bound, but is not defined as an integer");
    Type description = *plain;
    description.bound = bound ?: plain->bound;
    description.text = name;
    description.representation = plain->representation ?: plain;
    return type_intern(parser->context, &description);
}

const Type *represented_type(Parser *parser, const char *start, String name)
{
    Context *context = parser->context;
    for (uint32_t i = 0; i < context->parent->representations.count; i++) {
        const Representation *rule = context->parent->representations.items[i];
        Variables variables = {0};
        if (match_type(context, rule->pattern, name, &variables))
            return represent(parser, start, name,
                             substitute(context, rule->replacement, &variables));
    }
    return NULL;
}
