#include "ops/def/spelling.h"

#include "ops/def/dialect.h"
#include "ops/def/signature.h"

const Spelling *spelling_named(const Context *context, String name)
{
    for (const Spelling *spelling = context->spellings; spelling->name; spelling++)
        if (spelling->name[0] == name.bytes[0] && string_is(name, spelling->name))
            return spelling;
    return NULL;
}

static const char *with_clauses(Context *context, const char *format, String clauses)
{
    const char *attrs = strstr(format, "attrs");
    Text text = text_in(&context->arena);
    put_format(&text, "%.*s%.*s %s", (int)(attrs - format), format, SPREAD(clauses), attrs);
    return text_string(&text).bytes;
}

static const Schema *changed_schema(Context *context, const Schema *todays, const Schema *changes,
                                    String clauses)
{
    Schema *schema = COPY_ARRAY(&context->arena, todays, 1);
    schema->operands = changes->operands ?: todays->operands;
    schema->results = changes->results ?: todays->results;
    schema->attributes = changes->attributes ?: todays->attributes;
    schema->enums = changes->enums ?: todays->enums;
    schema->format = changes->format ?: todays->format;
    schema->complete = changes->complete ?: todays->complete;
    schema->verify = changes->verify ?: todays->verify;
    if (clauses.length > 0)
        schema->format = with_clauses(context, schema->format, clauses);
    return schema;
}

static String distinct_name(Context *context, const Spelling *spelling)
{
    Text text = text_in(&context->arena);
    put_format(&text, "%s (%s)", spelling->name, spelling->releases);
    return text_string(&text);
}

const OpInfo *spelling_compile(Context *context, const Spelling *spelling, String clauses)
{
    String todays_name = string_of(spelling->op ?: spelling->name);
    OpInfo *info = NEW(&context->arena, OpInfo);
    info->dialect = dialect_of_name(context, todays_name);
    const OpDef *todays = dialect_row(info->dialect, todays_name);
    info->def = spelling->meaning ? *spelling->meaning : *todays;
    info->def.name = spelling->name;
    info->def.schema = changed_schema(context, todays->schema, &spelling->schema, clauses);
    info->def.verify = todays->verify;
    if (spelling->is_never_rewritten)
        info->def.rewrite = NULL;
    info->name = spelling->meaning ? distinct_name(context, spelling) : todays_name;
    info->written_name = string_of(spelling->name);
    info->signature = signature_compile(context, &info->def);
    info->spelling = spelling;
    info->context = context->parent;
    if (spelling->kind == SPELLING_RENAMED)
        info->alternatives = next_spelling(spelling);
    if (spelling->hidden)
        info->hidden = 1ULL << find_field(info->signature->attributes, spelling->hidden)->number;
    return info;
}
