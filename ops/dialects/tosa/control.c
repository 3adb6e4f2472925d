/* `cond_if`, `while_loop` and `yield`. */
#include "ops/common/checks.h"
#include "ops/common/regions.h"
#include "ops/common/tensor_flow.h"
#include "ops/dialects/tosa/tosa.h"

/* cond_if. Each branch names its own arguments, whatever the names before the types are. */

static Values branch_inputs(const Op *op)
{
    return values_from(op_operands(op), 1);
}

static void parse_if(Parser *parser, OpState *state)
{
    Value *condition = parse_operand(parser);
    add_operand(state, "condition", condition);
    Values inputs =
        peek(parser) == '(' ? parse_assignments(parser, &(ParameterList){0}) : (Values){0};
    add_operands(state, "input_list", inputs);
    if (take(parser, ":"))
        expect_type(parser, condition, parse_type(parser));
    else
        state->info = op_info_spelled(parser->module, state->info->alternatives, (String){0});
    Types results = {0};
    if (inputs.count > 0)
        expect_types(parser, inputs, parse_function_parts(parser, inputs, &results));
    else if (take(parser, "->"))
        results = parse_result_types(parser);
    set_all_results(state, results);
    parse_body(parser, state, NULL);
    expect(parser, "else");
    parse_body(parser, state, NULL);
    take_attrs(parser, state);
}

static void print_if(Printer *printer, const Op *op)
{
    Values inputs = branch_inputs(op);
    print(printer, " %v ", op->operands[0]);
    if (inputs.count > 0)
        print_assignments(printer, block_arguments(op_body(op, 0)), inputs);
    if (!op->info->spelling)
        print(printer, " : %t", op->operands[0]->type);
    if (inputs.count > 0)
        print(printer, " (%Y)", inputs);
    print(printer, " -> %R ", op_result_types(printer->context, op));
    print_region(printer, op_region(op, 0), REGION_IN_FULL);
    print(printer, " else ");
    print_region(printer, op_region(op, 1), REGION_IN_FULL);
    print_attrs(printer, op, "");
}

static void require_condition(const Verify *verify, const Type *type)
{
    REQUIRE(verify,
            type->kind == TYPE_TENSOR && type_is_signless(type->element, 1) &&
                (!type_is_static(type) || type_element_count(type) == 1),
            "expects a tensor of one boolean as its condition, not '%s'", type_text(type));
}

/* Unlike in StableHLO, either side may be unranked. */
static void require_fitting(const Verify *verify, const char *what, Values found, Types expected)
{
    require_count(verify, what, found.count, expected.count);
    for (size_t i = 0; i < found.count; i++)
        require_same_shape(verify, found.items[i]->type, expected.items[i]);
}

static void verify_if(Verify *verify, const Op *op)
{
    require_condition(verify, op->operands[0]->type);
    for (size_t i = 0; i < 2; i++) {
        const Block *branch = op_body(op, i);
        require_fitting(verify, "inputs", branch_inputs(op),
                        types_of(verify->context, block_arguments(branch)));
        require_fitting(verify, "yielded values", block_yields(branch),
                        op_result_types(verify->context, op));
    }
}

static void flow_if(Flow *flow, const Op *op)
{
    Target branches[] = {flow_target(flow, NO_SLOTS), flow_target(flow, NO_SLOTS)};
    Target exit = flow_target(flow, flow_results(flow, op));
    flow_branch(flow, flow_only_element(flow, op, op->operands[0]), branches[0], NO_SLOTS,
                branches[1], NO_SLOTS);
    for (size_t i = 0; i < 2; i++) {
        const Block *branch = op_body(op, i);
        flow_place(flow, branches[i]);
        flow_bind(flow, flow_arguments(flow, branch),
                  flow_passed(flow, op, branch_inputs(op), block_arguments(branch)));
        flow_to_exit(flow, op, i, exit);
    }
    flow_place(flow, exit);
}

static bool simplify_if(Rewriter *rewriter, Op *op)
{
    Fact condition = fact_every_element(rewriter->context, rewriter->eval->operands[0]);
    return condition.kind == FACT_WORD &&
           replace_with_branch(rewriter, op, condition.word ? 0 : 1, branch_inputs(op));
}

/* while_loop */

/* The custom syntax gives the condition's arguments the operands' types. */
static bool retypes_operands(const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op->operands[i]->type != op_body(op, 0)->arguments.items[i]->type)
            return true;
    return false;
}

static void verify_while(Verify *verify, const Op *op)
{
    Types carried = types_of(verify->context, block_arguments(op_body(op, 0)));
    require_fitting(verify, "operands", op_operands(op), carried);
    require_fitting(verify, "results", op_results(verify->context, op), carried);
    require_fitting(verify, "arguments of its body", block_arguments(op_body(op, 1)), carried);
    require_fitting(verify, "yielded values", block_yields(op_body(op, 1)), carried);
    Values tested = block_yields(op_body(op, 0));
    require_count(verify, "conditions", tested.count, 1);
    require_condition(verify, tested.items[0]->type);
}

static bool has_no_operands(const Op *op)
{
    return op->operand_count == 0;
}

#define WITH_GRAPHS .results = "output_list*: tensor", .terminator = "tosa.yield"

static const Schema if_schema = {
    WITH_GRAPHS,
    .operands = "condition: tensor, input_list*: tensor",
    .regions = "then_graph: block, else_graph: block",
    .parse = parse_if,
    .print = print_if,
    .verify = verify_if,
};

static const Schema while_schema = {
    WITH_GRAPHS,
    .operands = "input_list*: tensor",
    .regions = "cond_graph: block, body_graph: block",
    .parse = parse_while_do,
    .print = print_while_do,
    .needs_generic = retypes_operands,
    .verify = verify_while,
};

static const Schema tosa_yield_schema = {
    .operands = "inputs*: tensor",
    .format = "$inputs attrs : type($inputs)",
    .needs_generic = has_no_operands,
};

const OpDef tosa_control_rows[] = {
    {"tosa.cond_if", &if_schema, PURE, .flow = flow_if, .fold = fold_common_yield,
     .rewrite = simplify_if},
    {"tosa.while_loop", &while_schema, PURE | MAY_NOT_END, TENSOR_WHILE_HOOKS},
    {"tosa.yield", &tosa_yield_schema, .traits = TERMINATOR | PURE},
    {0},
};
