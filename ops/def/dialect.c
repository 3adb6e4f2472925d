#include "ops/def/dialect.h"

#include "ops/def/signature.h"
#include "ops/def/spelling.h"

void add_dialect(Context *context, const Dialect *dialect)
{
    LIST_PUSH(&context->arena, &context->dialects, dialect);
}

const Dialect *dialect_of_name(const Context *context, String op_name)
{
    const char *dot = memchr(op_name.bytes, '.', op_name.length);
    EACH_DIALECT (dialect, context)
        if (dot && string_is(string_between(op_name.bytes, dot), dialect->name))
            return dialect;
    return NULL;
}

String name_in_dialect(Context *context, const Dialect *dialect, String op_name)
{
    Text name = text_in(&context->scratch);
    put(&name, dialect->name);
    put_string(&name, string_between(memchr(op_name.bytes, '.', op_name.length),
                                     op_name.bytes + op_name.length));
    return text_string(&name);
}

static const OpDef *own_or_twins_row(Context *context, const Dialect *dialect, String op_name)
{
    const Dialect *twin = dialect->twin ? dialect->twin->dialect : NULL;
    return twin ? dialect_row(twin, name_in_dialect(context, twin, op_name))
                : dialect_row(dialect, op_name);
}

const OpDef *dialect_row(const Dialect *dialect, String op_name)
{
    for (const OpDef *const *rows = dialect->rows; *rows; rows++)
        for (const OpDef *row = *rows; row->name; row++)
            if (string_is(op_name, row->name))
                return row;
    return NULL;
}

void visit_op_table(const Context *context, void (*visit)(const OpDef *def, void *data), void *data)
{
    EACH_DIALECT (dialect, context)
        for (const OpDef *const *rows = dialect->rows; *rows; rows++)
            for (const OpDef *row = *rows; row->name; row++)
                visit(row, data);
}

const OpInfo *op_info_compile(Context *context, String name, bool may_be_foreign)
{
    static const Schema anything = {.operands = "operands*: any",
                                    .results = "results*: any",
                                    .regions = "regions*: any",
                                    .successors = "successors*"};
    const Dialect *dialect = dialect_of_name(context, name);
    const OpDef *row = dialect ? own_or_twins_row(context, dialect, name) : NULL;
    const Spelling *spelling = dialect ? spelling_named(context, name) : NULL;
    if (spelling && spelling->kind == SPELLING_RENAMED)
        return spelling_compile(context, spelling, (String){0});
    if (!row && !may_be_foreign)
        return NULL;
    OpInfo *info = NEW(&context->arena, OpInfo);
    info->name = row ? string_of(row->name) : arena_string(&context->arena, name);
    info->def = row ? *row : (OpDef){info->name.bytes, &anything, .traits = FOREIGN};
    info->written_name = info->name;
    info->dialect = dialect;
    info->context = context->parent;
    if (twin_of(info)) {
        info->written_name = arena_string(&context->arena, name);
        info->def.name = info->written_name.bytes;
    }
    info->alternatives = row ? spelling : NULL;
    info->signature = signature_compile(context, &info->def);
    return info;
}

bool may_hide_function(const Context *context, String attr_text)
{
    if (!string_contains(attr_text, '@'))
        return false;
    String prefix = {attr_text.bytes + 1, strcspn(attr_text.bytes + 1, ".<")};
    EACH_DIALECT (dialect, context)
        if (dialect->names_no_functions && string_is(prefix, dialect->name))
            return false;
    return true;
}

bool type_is_token(const Context *context, const Type *type)
{
    if (type->kind != TYPE_OPAQUE)
        return false;
    EACH_DIALECT (dialect, context)
        if (dialect->token_type && string_is(type->text, dialect->token_type))
            return true;
    return false;
}
