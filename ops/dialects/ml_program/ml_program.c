/* The globals and functions of `ml_program`. Its graph regions and tokens have no rows. */
#include "ops/common/globals.h"
#include "ops/dialects/func/func.h"

/* (`(` value `)`)? `:` type */
static void parse_contents(Parser *parser, OpState *state, const char *const *fields)
{
    if (take(parser, "(")) {
        add_attr(state, fields[1], parse_attr(parser));
        expect(parser, ")");
    }
    expect(parser, ":");
    add_attr(state, fields[0], attr_type(parser->context, parse_type(parser)));
}

static void print_contents(Printer *printer, const Op *op, const char *const *fields)
{
    if (op_attr(op, fields[1]))
        print(printer, "(%a)", op_attr(op, fields[1]));
    print(printer, " : %t", op_attr(op, fields[0])->type);
}

static void verify_global(Verify *verify, const Op *op)
{
    REQUIRE(verify, op_attr(op, "is_mutable") || op_attr(op, "value"),
            "is not mutable, so it needs a value");
}

/* The custom syntax needs a visibility. */
static bool lacks_visibility(const Op *op)
{
    return !op_attr(op, "sym_visibility");
}

static const Schema global_schema = {
    .attributes = "value?: any, type: type, " GLOBAL_ATTRIBUTES,
    .format = "@visibility($sym_visibility) {mutable $is_mutable} "
              "$sym_name@contents($type, $value) attrs",
    .custom = CUSTOM(&visibility_directive,
                     &(const CustomDirective){"contents", parse_contents, print_contents}),
    .needs_generic = lacks_visibility,
    .verify = verify_global,
};

/* A dump of one function does not have the global, which is then an error only when it is run. */
static void verify_access(Verify *verify, const Op *op)
{
    const Op *global = accessed_global(verify->context, op);
    if (!global || !op_attr(global, "type"))
        return;
    bool stores = op->result_count == 0;
    require_type(verify, "its value", stores ? op->operands[0]->type : op_type(op),
                 op_attr(global, "type")->type);
    bool is_mutable = op_attr(global, "is_mutable");
    REQUIRE(verify, is_mutable || !stores, "names a global that is not mutable");
    REQUIRE(verify, !is_mutable || !op_has(op, PURE), "names a global that is mutable");
}

static const Schema load_schema = {
    .results = "result: any",
    .attributes = "global: symbol",
    .format = "$global : type($result) attrs",
    .verify = verify_access,
};

static const Schema store_schema = {
    .operands = "value: any",
    .attributes = "global: symbol",
    .format = "$global = $value : type($value) attrs",
    .verify = verify_access,
};

static const OpDef rows[] = {
    {"ml_program.global", &global_schema, DEFERS_ELEMENTS, .eval = eval_global},
    {"ml_program.global_load", &load_schema, READS, .eval = eval_global_load},
    {"ml_program.global_load_const", &load_schema, PURE, .eval = eval_global_load},
    {"ml_program.global_store", &store_schema, .eval = eval_global_store},
    {"ml_program.func", &function_schema, .traits = FUNCTION | ISOLATED},
    {"ml_program.return", &yield_schema, TERMINATOR | PURE, .flow = flow_return_operands,
     .parents = "ml_program.func", .verify = verify_return},
    {0},
};

const Dialect ml_program_dialect = {"ml_program", .rows = ROWS(rows), .is_open = true,
                                    .keeps_unread = true};
