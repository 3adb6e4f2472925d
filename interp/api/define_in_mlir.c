/* Gives a context the ops and types that are defined in MLIR. */
#include "interp/api/api.h"
#include "interp/api/data.h"
#include "ops/defined/definitions.h"

static void add_text(Context *context, const char *name, String text, unsigned first_line)
{
    String copy = arena_string(&context->arena, text);
    add_definitions(context, source_add(context, name, copy, first_line ? first_line : 1));
}

static void add_file(Context *context, const pleat_source *source)
{
    const char *name = source->name ? source->name : "<definitions>";
    if (pleat_is_bytecode(source->text))
        fail(context, STATUS_INVALID, NOWHERE,
             "%s is bytecode, but definitions are text: print it with 'pleat fmt'", name);
    add_text(context, name, text_of_source(source), source->first_line);
}
DEFINE_JOB_2(add_file, Context *, const pleat_source *)

static void add_type_line(Context *context, const char *type, const char *representation)
{
    Text line = text_in(&context->scratch);
    put_format(&line, "%s = %s", type, representation);
    add_text(context, "<type>", text_string(&line), 1);
}
DEFINE_JOB_3(add_type_line, Context *, const char *, const char *)

static void check_file(void *context)
{
    check_last_definitions(context);
}

/* In an owner of its own, since a later file may define a type that this one only names. */
static pleat_status check_apart(pleat_context *root)
{
    pleat_context *owner;
    pleat_status status = owner_start(root, &owner);
    if (status == PLEAT_OK)
        status = api_attempt(owner, check_file, owner->context);
    owner_release(owner);
    return status;
}

static pleat_status define_by(pleat_context *root, void (*add)(void *data), void *data)
{
    uint32_t file_count = root->context->definition_files.count;
    pleat_status status = api_attempt(root, add, data);
    if (status == PLEAT_OK)
        status = check_apart(root);
    if (status != PLEAT_OK && root->context->definition_files.count > file_count)
        drop_last_definitions(root->context);
    return status;
}

pleat_status pleat_define(pleat_context *context, const pleat_source *source)
{
    return define_by(context, JOB(add_file, context->context, source));
}

pleat_status pleat_define_type(pleat_context *context, const char *type, const char *representation)
{
    return define_by(context, JOB(add_type_line, context->context, type, representation));
}

static void write_represented(Text *text, const void *spelling)
{
    Context *context = text->arena->context;
    const Type *type = type_of_text(context, spelling);
    type = type->representation ?: type;
    if (type_is_shaped(type) && type->element->representation) {
        Type plain = *type;
        plain.element = type->element->representation;
        type = type_intern(context, &plain);
    }
    put(text, type_text(type));
}

const char *pleat_represented_type(pleat_module *module, const char *type)
{
    return api_lend(module->owner, write_represented, type);
}
