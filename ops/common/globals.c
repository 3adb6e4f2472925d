#include "ops/common/globals.h"

#include "ops/syntax/raw_elements.h"

static void parse_visibility(Parser *parser, OpState *state, const char *const *fields)
{
    if (lists_word("public private nested", peek_word(parser)))
        add_attr(state, fields[0], attr_string(parser->context, parse_name(parser, "a word")));
}

static void print_visibility(Printer *printer, const Op *op, const char *const *fields)
{
    const Attr *visibility = op_attr(op, fields[0]);
    if (visibility)
        put_string(printer->text, visibility->text);
}

const CustomDirective visibility_directive = {"visibility", parse_visibility, print_visibility};

void eval_global(UNUSED Eval *eval)
{
}

const Op *accessed_global(Context *context, const Op *access)
{
    const Op *global = symbol_resolve(context, access, op_attributes(access)[0]);
    return global && global->info->def.eval == eval_global ? global : NULL;
}

static const Op *demand_global(const Eval *eval)
{
    const Op *global = accessed_global(eval->context, eval->op);
    if (!global)
        unsupported(eval, "names a global that is not in this module");
    return global;
}

/* A run records each initializer that it starts. Until then, no value can be trusted. */
static void demand_initializers_started(const Eval *eval, const Op *global)
{
    Fact *has_checked = host_state(eval->host, global->block);
    if (has_checked->kind != FACT_UNREACHED)
        return;
    EACH_OP (op, global->block)
        if (op_is_initializer(op) && host_state(eval->host, op)->kind == FACT_UNREACHED)
            unsupported(eval, "needs the module's initializers, which have not been run");
    *has_checked = fact_word(true);
}

static Fact initial_value(const Eval *eval, const Op *global)
{
    const Attr *initial = op_attributes(global)[0];
    Fact value =
        initial && attr_is_typed_value(initial) ? elements_value(eval->context, initial) : UNKNOWN;
    if (!fact_is_constant(value))
        unsupported(eval, "names a global whose value is not in this module");
    if (type_scalar(initial->type) != type_scalar(op_type(eval->op)))
        unsupported(eval, "names a global whose value has the type '%s'", type_text(initial->type));
    return value;
}

static bool may_be_inlined(const Op *global)
{
    return !op_attr(global, "is_mutable") && !op_attr(global, "noinline") &&
           !op_attr(global, "inlining_policy");
}

/* A number that is given no value starts as zero, if its dialect says so. */
static Fact first_value_of(const Eval *eval, const Op *global)
{
    const Attr *initial = op_attributes(global)[0];
    if (op_attr(global, "is_mutable") || !initial)
        demand_initializers_started(eval, global);
    const bool *starts_as_zero = global->info->def.data;
    bool is_number = op_type(eval->op)->is_word && op_type(eval->op)->kind != TYPE_FUNCTION;
    bool is_zero = starts_as_zero && is_number && !initial;
    Fact given =
        eval_outside_contents(eval, global, !is_zero && !(initial && attr_is_typed_value(initial)));
    if (given.kind != FACT_UNKNOWN)
        return given;
    return is_zero ? fact_word(0) : initial_value(eval, global);
}

static Fact current_value_of(const Eval *eval, const Op *global)
{
    Fact *place = op_attr(global, "is_mutable") ? host_global(eval->host, global)
                                                : host_state(eval->host, global);
    if (place->kind == FACT_UNREACHED)
        fact_assign(eval->context, place, first_value_of(eval, global));
    return *place;
}

static void demand_declared_type(const Eval *eval, const Op *global, const Type *type)
{
    const Attr *declared = op_attr(global, "type");
    if (!declared || declared->type->kind != type->kind ||
        type_scalar(declared->type) != type_scalar(type))
        unsupported(eval, "names a global of another type than '%s'", type_text(type));
}

void eval_global_load(Eval *eval)
{
    const Op *global = demand_global(eval);
    demand_declared_type(eval, global, op_type(eval->op));
    if (eval->host->is_folding && !may_be_inlined(global))
        unsupported(eval, "names a global that may have changed");
    Fact value =
        eval->host->is_folding ? initial_value(eval, global) : current_value_of(eval, global);
    if (value.kind == FACT_ARRAY && type_is_shaped(op_type(eval->op)))
        demand_type(eval, value.array, op_type(eval->op));
    eval->results[0] = value;
}

void eval_global_store(Eval *eval)
{
    const Op *global = demand_global(eval);
    demand_declared_type(eval, global, eval->op->operands[0]->type);
    if (eval->host->is_folding)
        unsupported(eval, "changes a global");
    DEMAND(eval, op_attr(global, "is_mutable") || !op_attributes(global)[0],
           "changes a global that has a value and is not mutable");
    fact_assign(eval->context, host_global(eval->host, global), eval->operands[0]);
}
