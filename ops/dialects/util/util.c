/* IREE's globals, and the ops with which its tests hide values from the compiler. */
#include "ops/dialects/util/util.h"

#include "ops/common/casts.h"
#include "ops/common/globals.h"

/* Globals. */

/* (`:` type)? (`=` value)? */
static void parse_contents(Parser *parser, OpState *state, const char *const *fields)
{
    const Type *type = take(parser, ":") ? parse_type(parser) : NULL;
    const Attr *value = take(parser, "=") ? parse_attr(parser) : NULL;
    if (!type && !value)
        parse_expected(parser, "a type or a value");
    type = type ?: value->type;
    add_attr(state, fields[0], type ? attr_type(parser->context, type) : NULL);
    add_attr(state, fields[1], value);
}

static void print_contents(Printer *printer, const Op *op, const char *const *fields)
{
    const Attr *type = op_attr(op, fields[0]);
    const Attr *value = op_attr(op, fields[1]);
    if (type && (!value || value->type != type->type))
        print(printer, " : %t", type->type);
    if (value)
        print(printer, " = %a", value);
}

static void verify_global(Verify *verify, const Op *op)
{
    REQUIRE(verify, op_attr(op, "type") || op_attr(op, "initial_value"), "needs a type");
}

/* The type is unknown where only another dialect's attribute implies it. */
static const Schema global_schema = {
    .attributes = "initial_value?: any, type?: type, inlining_policy?: any, " GLOBAL_ATTRIBUTES,
    .format = "@visibility($sym_visibility) {mutable $is_mutable} $sym_name attrs"
              "@contents($type, $initial_value)",
    .custom = CUSTOM(&visibility_directive,
                     &(const CustomDirective){"contents", parse_contents, print_contents}),
    .verify = verify_global,
};

static const Schema load_schema = {
    .results = "result: any",
    .attributes = "global: symbol, is_immutable?: unit",
    .format = "{immutable $is_immutable} $global attrs : type($result)",
};

static const Schema store_schema = {
    .operands = "value: any",
    .attributes = "global: symbol",
    .format = "$value, $global attrs : type($value)",
};

/* Values that the compiler must not see through. */

static void parse_typed_value(Parser *parser, OpState *state, const char *const *fields)
{
    const Attr *value = parse_attr(parser);
    const Type *type = take(parser, "->") ? parse_type(parser) : value->type;
    if (!type)
        parse_expected(parser, "a type");
    add_attr(state, fields[0], value);
    add_type(state, "result", type);
}

/* A row's data says that the type is always written. */
static void print_typed_value(Printer *printer, const Op *op, const char *const *fields)
{
    const Attr *value = op_attr(op, fields[0]);
    print(printer, "%a", value);
    if (value->type != op_type(op) || op->info->def.data)
        print(printer, " -> %t", op_type(op));
}

static const CustomDirective typed_value_directive = {"typed_value", parse_typed_value,
                                                      print_typed_value};

void eval_typed_value(Eval *eval)
{
    const Attr *value = op_attributes(eval->op)[0];
    const Type *type = op_type(eval->op);
    if (!attr_is_typed_value(value) || !fact_is_constant(value->value) ||
        value->type->kind != type->kind || type_scalar(value->type) != type_scalar(type) ||
        type->kind == TYPE_MEMREF || type->scalable)
        unsupported(eval, "has a value that cannot be read");
    if (value->value.kind == FACT_ARRAY)
        demand_type(eval, value->value.array, type);
    eval->results[0] = value->value;
}

const Schema typed_value_schema = {
    .results = "result: any",
    .attributes = "value: any",
    .format = "attrs @typed_value($value)",
    .custom = CUSTOM(&typed_value_directive),
};

static void complete_barrier(OpState *state)
{
    const Group *operands = state_group(state, "operands");
    if (state_group(state, "results")->types.count == 0)
        add_types(state, "results", LIST_AS(Types, operands->types));
}

static void verify_barrier(Verify *verify, const Op *op)
{
    require_result_types(verify, "operands", op_operands(op));
}

static const Schema barrier_schema = {
    .operands = "operands*: any",
    .results = "results*: any",
    .format = "attrs {$operands : type($operands)}",
    .complete = complete_barrier,
    .verify = verify_barrier,
};

static const bool starts_as_zero = true;

static const OpDef rows[] = {
    {"util.global", &global_schema, DEFERS_ELEMENTS, .eval = eval_global, .data = &starts_as_zero},
    {"util.global.load", &load_schema, READS, .eval = eval_global_load},
    {"util.global.store", &store_schema, .eval = eval_global_store},
    {"util.unfoldable_constant", &typed_value_schema, PURE | RUN_ONLY, .eval = eval_typed_value},
    {"util.optimization_barrier", &barrier_schema, .eval = eval_passed_on},
    {0},
};

const Dialect util_dialect = {"util", .rows = ROWS(rows, util_function_rows), .is_open = true,
                              .keeps_unread = true};
