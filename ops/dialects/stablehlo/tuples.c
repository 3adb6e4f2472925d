/* Tuples, tokens and `optimization_barrier`. */
#include "ops/common/casts.h"
#include "ops/dialects/stablehlo/stablehlo.h"

/* stablehlo.tuple */

static void verify_tuple(Verify *verify, const Op *op)
{
    REQUIRE(verify, op_type(op)->kind == TYPE_TUPLE, "must give a tuple");
    require_types(verify, "members", op_operands(op), op_type(op)->inputs);
}

static const Schema tuple_schema = {
    .operands = "val*: any",
    .results = "result: any",
    .format = "$val" SAME_TYPES,
    .verify = verify_tuple,
};

static void eval_tuple(Eval *eval)
{
    if (takes_buffer(eval->op))
        unsupported(eval, "cannot hold a buffer");
    eval->results[0] = fact_tuple(eval->context, eval->op->operand_count, eval->operands);
}

/* stablehlo.get_tuple_element */

static void verify_member(Verify *verify, const Op *op)
{
    const Type *tuple = op->operands[0]->type;
    int64_t index = op_number(op, "index");
    REQUIRE(verify, tuple->kind == TYPE_TUPLE && index >= 0 && (size_t)index < tuple->inputs.count,
            "asks for member %lld, which '%s' does not have", (long long)index, type_text(tuple));
    require_type(verify, "its result", op_type(op), tuple->inputs.items[index]);
}

static const Schema member_schema = {
    .operands = "operand: any",
    .results = "result: any",
    .attributes = "index: i32",
    .format = "$operand[$index]" ALL_TYPES,
    .verify = verify_member,
};

static void eval_member(Eval *eval)
{
    Fact tuple = eval->operands[0];
    eval->results[0] = tuple.kind == FACT_TUPLE ? tuple.partial->facts[op_number(eval->op, "index")]
                                                : eval_poison(eval, op_type(eval->op));
}

static Folded fold_member(Eval *eval, UNUSED size_t result)
{
    const Op *tuple = defined_by(eval->op->operands[0], "stablehlo.tuple");
    return forward(tuple ? tuple->operands[op_number(eval->op, "index")] : NULL);
}

/* Tokens, which only order the ops that have effects. */

static void verify_tokens(Verify *verify, const Op *op)
{
    REQUIRE(verify, type_is_token(verify->context, op_type(op)), "must give a token");
    for (size_t i = 0; i < op->operand_count; i++)
        require_type(verify, "each operand", op->operands[i]->type, op_type(op));
}

static const Schema create_token_schema = {
    .results = "output: any",
    .format = "attrs : type($output)",
    .verify = verify_tokens,
};

static const Schema after_all_schema = {
    .operands = "inputs*: any",
    .results = "result: any",
    .format = "$inputs" SAME_TYPES,
    .verify = verify_tokens,
};

static void eval_token(Eval *eval)
{
    eval->results[0] = fact_tuple(eval->context, 0, NULL);
}

/* stablehlo.optimization_barrier. Only shapes are known through it. */

static void parse_barrier(Parser *parser, OpState *state)
{
    take_attrs(parser, state);
    if (take(parser, "("))
        expect(parser, ")");
    else
        add_operands(state, "operand", parse_typed_operands(parser));
}

static void print_barrier(Printer *printer, const Op *op)
{
    print_attrs(printer, op, "");
    print(printer, op->operand_count > 0 ? " " : "()");
    print_typed_values(printer, op_operands(op));
}

static const Schema barrier_schema = {
    .operands = "operand*: any",
    .results = "result*: =operand",
    .parse = parse_barrier,
    .print = print_barrier,
};

const OpDef hlo_tuple_rows[] = {
    {"stablehlo.tuple", &tuple_schema, PURE, .eval = eval_tuple},
    {"stablehlo.get_tuple_element", &member_schema, PURE, .eval = eval_member, .fold = fold_member},
    {"stablehlo.create_token", &create_token_schema, PURE, .eval = eval_token},
    {"stablehlo.after_all", &after_all_schema, PURE, .eval = eval_token},
    {"stablehlo.optimization_barrier", &barrier_schema, PURE | RUN_ONLY, .eval = eval_passed_on,
     .shape = like_each_operand},
    {0},
};
