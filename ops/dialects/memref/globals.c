/* `global` and `get_global`. */
#include "ops/common/checks.h"
#include "ops/dialects/memref/memref.h"
#include "ops/emit/steps.h"
#include "ops/syntax/raw_elements.h"

static bool is_static_memref(const Type *type)
{
    return type->kind == TYPE_MEMREF && type_is_static(type);
}

/* `type`, `type = uninitialized`, or `type = dense<...>` without a second type. */
static void parse_contents(Parser *parser, OpState *state, const char *const *fields)
{
    Context *context = parser->context;
    const char *start = parser->at;
    const Type *type = parse_type(parser);
    if (!is_static_memref(type))
        parse_fail_at(parser, start, "a global needs a memref type with a static shape");
    add_attr(state, fields[0], attr_type(context, type));
    if (!take(parser, "="))
        return;
    const Type *tensor = type_shaped(context, TYPE_TENSOR, type_extents(type), type->element);
    const Attr *initial =
        take(parser, "uninitialized") ? attr_unit(context) : take_elements(parser, tensor);
    if (!initial)
        parse_expected(parser, "elements or 'uninitialized'");
    add_attr(state, fields[1], initial);
}

static void print_contents(Printer *printer, const Op *op, const char *const *fields)
{
    const Attr *initial = op_attr(op, fields[1]);
    print(printer, initial ? "%t = " : "%t", op_attr(op, fields[0])->type);
    if (initial && initial->kind == ATTR_UNIT)
        print(printer, "uninitialized");
    else if (initial && initial->kind == ATTR_DENSE)
        put_dense(printer->text, initial->value.array, true);
    else if (initial)
        put_written_elements(printer->text, initial);
}

static const CustomDirective contents_directive = {"contents", parse_contents, print_contents};

static void verify_global(Verify *verify, const Op *op)
{
    verify_symbol(verify, op);
    const Type *type = op_attr(op, "type")->type;
    const Attr *initial = op_attr(op, "initial_value");
    REQUIRE(verify, is_static_memref(type), "needs a memref type with a static shape");
    verify_alignment(verify, op);
    if (!initial || initial->kind == ATTR_UNIT)
        return;
    REQUIRE(verify, initial->kind == ATTR_DENSE || initial->kind == ATTR_ELEMENTS,
            "expects its initial value to be elements or a unit");
    require_same_shape(verify, initial->type, type);
}

static const Schema global_schema = {
    .attributes = "sym_name: symbol_name, sym_visibility?: string, type: type, "
                  "initial_value?: any, constant?: unit, alignment?: i64",
    .format = "{$sym_visibility} {constant $constant} $sym_name : "
              "@contents($type, $initial_value) attrs",
    .custom = CUSTOM(&contents_directive),
    .verify = verify_global,
};

static void verify_get_global(Verify *verify, const Op *op)
{
    const Op *global = named_symbol(verify->context, op);
    REQUIRE(verify, !op_attributes(op)[0]->nested && op_is(global, "memref.global"),
            "names '@%.*s', which is not a global buffer", SPREAD(op_attributes(op)[0]->text));
    require_type(verify, "its result", op_type(op), op_attr(global, "type")->type);
}

static const Schema get_global_schema = {
    .results = "result: ranked_memref",
    .attributes = "name: symbol",
    .format = "$name : type($result) attrs",
    .verify = verify_get_global,
};

Op *declare_global(Module *module, const Op *user)
{
    Context *context = module->context;
    OpState *state = op_state_named(module, "memref.global", user->position);
    add_attr(state, "sym_name", attr_string(context, op_attributes(user)[0]->text));
    add_attr(state, "type", attr_type(context, op_type(user)));
    return create_op(state);
}

/* Unknown unless the global has elements that can be read. */
static Fact initial_elements(Context *context, const Op *global)
{
    const Attr *initial = op_attr(global, "initial_value");
    return initial && initial->kind != ATTR_UNIT ? elements_value(context, initial) : UNKNOWN;
}

const Op *constant_global(Context *context, const Value *buffer)
{
    const Op *get = defined_by(buffer, "memref.get_global");
    const Op *global = get ? named_symbol(context, get) : NULL;
    return global && op_attr(global, "constant") ? global : NULL;
}

/* Elements that are still text differ, and are too many to be searched for their bounds. */
Folded fold_element_of(const Eval *eval, const Op *global, const int64_t *position)
{
    const Attr *initial = op_attr(global, "initial_value");
    if (!position && initial && attr_is_deferred(initial))
        return unchanged();
    Fact elements = initial_elements(eval->context, global);
    if (elements.kind != FACT_ARRAY || (position && !array_contains(elements.array, position)))
        return unchanged();
    return folded_to(position ? array_at(eval->context, elements.array, position)
                              : fact_every_element(eval->context, elements));
}

static Array *create_global(const Eval *eval, const Op *global)
{
    const Type *type = op_type(eval->op);
    const Attr *initial = op_attr(global, "initial_value");
    if (initial && attr_is_deferred(initial) &&
        (size_t)type_element_count(type) * type->element->size > eval->context->heap.largest_array)
        unsupported(eval, "names a global that is too large to copy");
    Fact elements = eval_outside_contents(eval, global, !initial);
    if (elements.kind != FACT_ARRAY)
        elements = initial_elements(eval->context, global);
    if (elements.kind != FACT_ARRAY && !(initial && initial->kind == ATTR_UNIT))
        unsupported(eval, "names a global whose contents are not in this module");
    Array *buffer = elements.kind == FACT_ARRAY
                        ? copy_to_buffer(eval, type, elements.array)
                        : new_buffer(eval, type, type_extents(type), (Integers){0});
    buffer->storage->is_read_only = op_attr(global, "constant");
    return buffer;
}

static void eval_get_global(Eval *eval)
{
    const Op *global = named_symbol(eval->context, eval->op);
    if (eval->host->is_folding && !op_attr(global, "constant"))
        unsupported(eval, "names a global that may have changed");
    Fact *buffer = host_global(eval->host, global);
    if (buffer->kind == FACT_UNREACHED)
        fact_assign(eval->context, buffer, fact_array(create_global(eval, global)));
    eval->results[0] = *buffer;
}

const OpDef memref_global_rows[] = {
    {"memref.global", &global_schema, DEFERS_ELEMENTS, .eval = eval_nothing},
    {"memref.get_global", &get_global_schema, PURE, .eval = eval_get_global, .emit = emit_once},
    {0},
};
