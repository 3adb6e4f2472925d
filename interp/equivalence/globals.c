/* Globals as inputs: what they hold when a function is called. */
#include "ops/common/globals.h"

#include "interp/equivalence/check.h"
#include "ops/ir/symbol_table.h"
#include "ops/syntax/raw_elements.h"

const Type *declared_type(const Op *global)
{
    const Attr *type = op_attr(global, "type") ?: op_attr(global, "global_type");
    return type && type->kind == ATTR_TYPE ? type->type : NULL;
}

static bool holds_value(const Op *global)
{
    return global->info->def.eval == eval_global;
}

bool is_global(const Op *op)
{
    return op && !op_has(op, FUNCTION | FOREIGN) && symbol_name(op).length > 0 && declared_type(op);
}

bool can_change(const Op *global)
{
    return holds_value(global) ? op_attr(global, "is_mutable") != NULL
                               : !op_attr(global, "constant");
}

bool is_public_global(const Module *module, const Op *op)
{
    return is_global(op) && op_parent(op) == module->top && is_exported(op);
}

/* Nested arrays of numbers, or one number, as a tensor. NULL for any other type. */
static const Type *flattened(Context *context, const Type *type)
{
    int64_t count = 1;
    for (; type->member_count > 0 && type->inputs.count == 1; type = type->inputs.items[0])
        count = size_multiply(count, type->member_count);
    bool is_number = type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
    return is_number && count >= 0 ? type_shaped(context, TYPE_TENSOR, (Integers){&count, 1}, type)
                                   : NULL;
}

/* A lowered global gets what it would have got before. */
const Type *type_from_outside(const Subject *subject, const Op *global, bool is_external)
{
    Context *context = subject->module->context;
    const Module *earliest = subject->declarations ?: subject->module;
    const Op *model = symbol_in(context, earliest->top, symbol_name(global));
    if (!is_external && !(is_public_global(earliest, model) && can_change(model)))
        return NULL;
    bool was_buffer = is_global(model) && declared_type(model)->kind == TYPE_MEMREF;
    const Type *type = declared_type(convention_of(global) && was_buffer ? model : global);
    if (type && convention_of(global) && !was_buffer)
        type = flattened(context, type);
    return type && can_draw(context, type) ? type : NULL;
}

/* An attribute of another dialect may say where the contents come from. */
Fact contents_from_outside(Context *context, const Op *global, const Type *type,
                           const TrialInput *input)
{
    Text name = text_in(&context->scratch);
    put_string(&name, symbol_name(global));
    const Attr *origin = holds_value(global) ? op_attributes(global)[0] : NULL;
    if (origin && !attr_is_typed_value(origin))
        put_attr(&name, origin);
    return value_from_seed(context, type, input, mix_text(0, text_string(&name)));
}

static void find_initial_bytes(Host *host, const Op *global, Fact *bytes)
{
    Eval eval = {host->context, host, global};
    Array *array = convention_of(global)->global_bytes(&eval, global);
    *bytes = fact_temporary(host->context, fact_retain(fact_array(array)));
}
DEFINE_JOB_3(find_initial_bytes, Host *, const Op *, Fact *)

static Fact initial_bytes(Module *module, const Op *global)
{
    Fact bytes = UNKNOWN;
    Arena arena = {module->context};
    Host host = {module->context, module, .vscale = 1, .state_arena = &arena};
    attempt(module->context, JOB(find_initial_bytes, &host, global, &bytes));
    host_release_state(&host);
    arena_free(&arena);
    return bytes;
}

Fact initial_contents(Module *module, const Op *global)
{
    if (convention_of(global))
        return initial_bytes(module, global);
    const Attr *initial =
        holds_value(global) ? op_attributes(global)[0] : op_attr(global, "initial_value");
    if (initial && initial->kind == ATTR_UNIT)
        return POISON;
    return initial && attr_is_typed_value(initial) ? elements_value(module->context, initial)
                                                   : UNKNOWN;
}
