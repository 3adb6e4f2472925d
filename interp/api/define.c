/* Gives a context the ops and functions that are defined in C. */
#include "interp/api/api.h"
#include "interp/api/data.h"
#include "interp/api/hooks.h"
#include "ops/ir/import.h"
#include "ops/ir/verify.h"

static void require_no_buffers(const Verify *verify, Values values)
{
    for (size_t i = 0; i < values.count; i++)
        REQUIRE(verify, values.items[i]->type->kind != TYPE_MEMREF,
                "is defined as pure, so it cannot take or give a buffer");
}

static void require_like_exits(const Verify *verify, const Region *region)
{
    const Op *first = NULL;
    EACH_BLOCK (block, region) {
        if (block->last->extras->successor_count > 0 || !op_has(block->last, TERMINATOR))
            continue;
        first = first ? first : block->last;
        require_types(verify, "yielded values", op_operands(block->last),
                      types_of(verify->context, op_operands(first)));
    }
}

static void verify_user_op(Verify *verify, const Op *op)
{
    const UserDefinition *definition = op->info->def.data;
    if (definition->type) {
        const Type *type = type_import(verify->context, definition->type);
        require_types(verify, "operands", op_operands(op), type->inputs);
        require_types(verify, "results", op_results(verify->context, op), type->results);
    }
    for (size_t i = 0; i < op_region_count(op); i++)
        require_like_exits(verify, op_region(op, i));
    REQUIRE(verify, !op_has(op, TERMINATOR) || op->result_count + op_region_count(op) == 0,
            "is defined as a terminator, so it cannot have results or regions");
    if (definition->given.is_pure && !op_has(op, TERMINATOR)) {
        require_no_buffers(verify, op_operands(op));
        require_no_buffers(verify, op_results(verify->context, op));
    }
}

static String name_to_define(Context *context, const pleat_definition *given)
{
    if (!given->name)
        fail(context, STATUS_USAGE, NOWHERE, "a definition needs a name");
    return string_of(given->name);
}

static UserDefinition *new_definition(Context *context, const pleat_definition *given,
                                      bool is_defined)
{
    if (is_defined)
        fail(context, STATUS_USAGE, NOWHERE, "'%s' is already defined", given->name);
    context->calls_user_code = true;
    UserDefinition *definition = NEW(&context->arena, UserDefinition);
    definition->row.name = arena_string(&context->arena, string_of(given->name)).bytes;
    definition->row.data = definition;
    definition->given = *given;
    definition->type = given->type ? type_of_text(context, given->type) : NULL;
    if (definition->type && definition->type->kind != TYPE_FUNCTION)
        fail(context, STATUS_USAGE, NOWHERE, "'%s' needs a function type, not '%s'", given->name,
             given->type);
    return definition;
}

/* The record of the user's dialect that an op is in, which its first op adds. */
static Dialect *user_dialect(Context *context, String op_name)
{
    static const OpDef *const no_rows[] = {NULL};
    const char *dot = memchr(op_name.bytes, '.', op_name.length);
    const Dialect *known = dialect_of_name(context, op_name);
    if (!dot || (known && !known->is_users))
        fail(context, STATUS_USAGE, NOWHERE, "'%s' is not in a dialect of its own", op_name.bytes);
    if (known)
        return (Dialect *)known;
    Dialect *dialect = NEW(&context->arena, Dialect);
    String name = arena_string(&context->arena, string_between(op_name.bytes, dot));
    *dialect = (Dialect){name.bytes, no_rows, .is_open = true, .is_users = true};
    add_dialect(context, dialect);
    return dialect;
}

static void add_row(Context *context, Dialect *dialect, const OpDef *row)
{
    size_t count = 0;
    while (dialect->rows[count])
        count++;
    const OpDef **rows = NEW_ARRAY(&context->arena, const OpDef *, count + 2);
    memcpy(rows, dialect->rows, count * sizeof *rows);
    rows[count] = row;
    dialect->rows = rows;
}

static void define_op(Context *context, const pleat_definition *given)
{
    static const Schema schema = {.operands = "operands*: any",
                                  .results = "results*: any",
                                  .regions = "regions*: any",
                                  .verify = verify_user_op};
    String name = name_to_define(context, given);
    Dialect *dialect = user_dialect(context, name);
    if (given->is_terminator && (given->run || given->fold || given->range))
        fail(context, STATUS_USAGE, NOWHERE, "'%s' is a terminator, so it has no hooks",
             given->name);
    OpDef *row = &new_definition(context, given, dialect_row(dialect, name))->row;
    row->schema = &schema;
    row->traits = (given->is_pure ? PURE : 0) | (given->is_terminator ? TERMINATOR | PURE : 0);
    /* Nothing says that the op's regions may use constants from outside. */
    row->traits |= KEEPS_CONSTANTS;
    row->infer = given->range ? infer_user_op : NULL;
    row->eval = given->run ? eval_user_op : NULL;
    row->fold = given->fold ? fold_user_op : NULL;
    add_row(context, dialect, row);
}
DEFINE_JOB_2(define_op, Context *, const pleat_definition *)

pleat_status pleat_define_op(pleat_context *context, const pleat_definition *definition)
{
    return api_attempt(context, JOB(define_op, context->context, definition));
}

static void define_function(Context *context, const pleat_definition *given)
{
    bool is_defined = table_find(&context->user_functions, name_to_define(context, given));
    UserDefinition *definition = new_definition(context, given, is_defined);
    const char *name = definition->row.name;
    if (!given->run || given->fold || given->is_pure || given->range || given->is_terminator)
        fail(context, STATUS_USAGE, NOWHERE, "@%s needs `run`, and none of what only an op has",
             name);
    definition->function.call = call_user_function;
    table_insert(&context->arena, &context->user_functions, string_of(name))->value = definition;
}
DEFINE_JOB_2(define_function, Context *, const pleat_definition *)

pleat_status pleat_define_function(pleat_context *context, const pleat_definition *definition)
{
    return api_attempt(context, JOB(define_function, context->context, definition));
}
