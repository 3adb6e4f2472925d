/* `for` and `while`. */
#include "ops/common/identities.h"
#include "ops/dialects/scf/scf.h"
#include "ops/eval/dispatch.h"

/* scf.for */

static void parse_for(Parser *parser, OpState *state)
{
    if (take(parser, "unsigned"))
        add_attr(state, "unsignedCmp", attr_unit(parser->context));
    ParameterList parameters = {0};
    LIST_PUSH(&parser->context->scratch, &parameters, parse_parameter(parser, NULL));
    for (size_t i = 0; i < BOUND_KINDS; i++) {
        expect(parser, loop_bounds[i].keyword);
        add_operand(state, loop_bounds[i].operands, parse_operand(parser));
    }
    take_carried(parser, state, "iter_args", "initial", &parameters);
    parameters.items[0].type = take(parser, ":") ? parse_type(parser) : type_index(parser->context);
    add_type(state, "lower", parameters.items[0].type);
    parse_body(parser, state, &parameters);
    take_attrs(parser, state);
}

static void print_for(Printer *printer, const Op *op)
{
    const Value *index = op_body(op, 0)->arguments.items[0];
    print(printer, " %s%v = %v to %v step %v", op_attr(op, "unsignedCmp") ? "unsigned " : "", index,
          op->operands[0], op->operands[1], op->operands[2]);
    print_carried(printer, op, "iter_args", op_group(op, "initial"));
    if (index->type->kind != TYPE_INDEX)
        print(printer, " : %t", index->type);
    print_body(printer, op, 0);
    print_attrs(printer, op, "unsignedCmp");
}

static void verify_for(Verify *verify, const Op *op)
{
    require_carried(verify, op_group(op, "initial"));
    require_type(verify, "its induction variable", op_body(op, 0)->arguments.items[0]->type,
                 op->operands[0]->type);
}

static const Schema for_schema = {
    .operands = "lower: signless|index, upper: =lower, step: =lower, initial*: any",
    .results = "results*: any",
    .attributes = "unsignedCmp?: unit",
    .regions = "body: block",
    .terminator = "scf.yield",
    .parse = parse_for,
    .print = print_for,
    .verify = verify_for,
};

static void flow_for(Flow *flow, const Op *op)
{
    Counter counter = {.lower = op->operands[0]->slot,
                       .upper = op->operands[1]->slot,
                       .step = op->operands[2]->slot,
                       .is_unsigned = op_attr(op, "unsignedCmp")};
    flow_counted_loop(flow, op, counter, op_group(op, "initial"));
}

static Fact compare(const Eval *eval, Fact a, Fact b, bool are_same)
{
    const Type *type = eval->op->operands[0]->type;
    Scalar less = {op_attr(eval->op, "unsignedCmp") ? MEANS_less_unsigned : MEANS_less_signed,
                   .from = type, .to = type_bool(eval->context)};
    if (!fact_is_constant(a) || !fact_is_constant(b))
        return infer_scalar(eval->host, eval->op, &less, (Fact[]){a, b}, are_same);
    return scalar_result(eval->context, &less, a, b);
}

/* The facts of the bounds. If the upper bound is `lower + n` without overflow, they are 0 and n. */
static void relative_bounds(const Eval *eval, Fact *lower, Fact *upper)
{
    const Op *op = eval->op;
    const Op *sum = defined_as(op->operands[1], MEANS_add);
    ScalarFlags promise = op_attr(op, "unsignedCmp") ? NO_UNSIGNED_WRAP : NO_SIGNED_WRAP;
    *lower = eval->operands[0];
    *upper = eval->operands[1];
    for (size_t side = 0; sum && op_scalar(sum).flags & promise && side < 2; side++) {
        if (sum->operands[side] == op->operands[0] && !fact_is_number(*lower)) {
            *lower = number_from_integer(eval->context, op->operands[0]->type, 0);
            *upper = known(eval, sum->operands[1 - side]);
        }
    }
}

static bool simplify_for(Rewriter *rewriter, Op *op)
{
    const Eval *eval = rewriter->eval;
    const Type *type = op->operands[0]->type;
    Fact lower;
    Fact upper;
    relative_bounds(eval, &lower, &upper);
    Fact step = eval->operands[2];
    Fact runs = compare(eval, lower, upper, op->operands[0] == op->operands[1]);
    if (fact_is_word(runs, false))
        return replace_op(rewriter, op, op_group(op, "initial"));
    Fact advances = compare(eval, number_from_integer(eval->context, type, 0), step, false);
    if (fact_is_word(runs, true) && fact_is_word(advances, true) && fact_is_number(lower) &&
        fact_is_number(upper) && fact_is_number(step) &&
        counter_next(eval->context, type, lower, upper, step).kind == FACT_UNREACHED)
        return inline_one_trip(rewriter, op, op->operands[0]);
    return simplify_carried(rewriter, op, fact_is_word(runs, true));
}

/* scf.while. Its first region ends in `scf.condition`, which passes values to the second. */

static void verify_while(Verify *verify, const Op *op)
{
    const Block *before = op_body(op, 0);
    const Block *after = op_body(op, 1);
    Types inputs = types_of(verify->context, op_operands(op));
    REQUIRE(verify, op_is(before->last, "scf.condition"),
            "must end its first region in 'scf.condition'");
    REQUIRE(verify, op_is(after->last, "scf.yield"), "must end its second region in 'scf.yield'");
    require_types(verify, "arguments of its first region", block_arguments(before), inputs);
    require_types(verify, "yielded values", block_yields(after), inputs);
    require_result_types(verify, "values after the condition",
                         values_from(block_yields(before), 1));
    require_result_types(verify, "arguments of its second region", block_arguments(after));
}

static const Schema while_schema = {
    .operands = "initial*: any",
    .results = "results*: any",
    .regions = "before: block, after: block",
    .parse = parse_while_do,
    .print = print_while_do,
    .verify = verify_while,
};

static void flow_while(Flow *flow, const Op *op)
{
    Target head = flow_target(flow, flow_arguments(flow, op_body(op, 0)));
    Target body = flow_target(flow, flow_arguments(flow, op_body(op, 1)));
    Target exit = flow_target(flow, flow_results(flow, op));
    flow_jump(flow, head, flow_slots(flow, op_operands(op)));
    flow_place(flow, head);
    Slots tested = flow_body(flow, op_body(op, 0));
    flow_branch(flow, tested.items[0], body, slots_from(tested, 1), exit, slots_from(tested, 1));
    flow_place(flow, body);
    flow_jump(flow, head, flow_body(flow, op_body(op, 1)));
    flow_place(flow, exit);
}

/* The value that input `i` has on the next trip. An argument of the second region is traced back to
 * the value that the condition passed. */
static Value *passed_back(const Rewriter *rewriter, const Op *op, size_t i)
{
    Value *yielded = current_value(rewriter, block_yields(op_body(op, 1)).items[i]);
    if (!is_argument_of(yielded, op_body(op, 1)))
        return yielded;
    return current_value(rewriter, block_yields(op_body(op, 0)).items[yielded->number + 1]);
}

static bool keeps_all_inputs(Rewriter *rewriter, Op *op, bool *keep)
{
    bool keeps_all = true;
    for (size_t i = 0; i < op->operand_count; i++) {
        Value *argument = op_body(op, 0)->arguments.items[i];
        Value *next = passed_back(rewriter, op, i);
        if (next == argument || next == op->operands[i])
            replace_value(rewriter, argument, op->operands[i]);
        keep[i] = !is_unused(rewriter, argument);
        keeps_all &= keep[i];
    }
    return keeps_all;
}

/* The condition need not pass a value that is defined outside the loop, or that it already passes.
 */
static bool keeps_all_outputs(Rewriter *rewriter, Op *op, bool *keep)
{
    enum { MOST_COMPARED = 64 };
    Values passed = values_from(block_yields(op_body(op, 0)), 1);
    Value *const *arguments = op_body(op, 1)->arguments.items;
    bool keeps_all = true;
    for (size_t i = 0; i < passed.count; i++) {
        Value *value = current_value(rewriter, passed.items[i]);
        if (is_defined_outside(value, op)) {
            replace_value(rewriter, arguments[i], value);
            replace_value(rewriter, &op->results[i], value);
        }
        for (size_t k = 0; k < i && k < MOST_COMPARED; k++) {
            if (keep[k] && current_value(rewriter, passed.items[k]) == value) {
                replace_value(rewriter, arguments[i], arguments[k]);
                replace_value(rewriter, &op->results[i], &op->results[k]);
            }
        }
        keep[i] = !is_unused(rewriter, arguments[i]) || !is_unused(rewriter, &op->results[i]);
        keeps_all &= keep[i];
    }
    return keeps_all;
}

static bool simplify_while(Rewriter *rewriter, Op *op)
{
    Block *before = op_body(op, 0);
    Block *after = op_body(op, 1);
    if (known_to_be(rewriter->eval, current_value(rewriter, block_yields(before).items[0]), 0))
        return replace_op(rewriter, op,
                          values_from(inline_block(rewriter, before, op_operands(op)), 1));
    bool *inputs = SCRATCH(rewriter->context, bool, op->operand_count);
    bool *outputs = SCRATCH(rewriter->context, bool, op->result_count);
    bool keeps_inputs = keeps_all_inputs(rewriter, op, inputs);
    if (keeps_all_outputs(rewriter, op, outputs) && keeps_inputs)
        return false;
    OpState *state = op_state_copy(rewriter->module, op);
    keep_in_group(state, "initial", inputs);
    keep_arguments(before, 0, inputs);
    keep_operands(after->last, 0, inputs);
    keep_operands(before->last, 1, outputs);
    keep_arguments(after, 0, outputs);
    return keep_results(rewriter, op, state, outputs);
}

static const Schema condition_schema = {
    .operands = "condition: i1, args*: any",
    .format = "($condition) attrs {$args : type($args)}",
};

const OpDef scf_loop_rows[] = {
    {"scf.for", &for_schema, PURE, .flow = flow_for, .rewrite = simplify_for},
    {"scf.while", &while_schema, PURE | MAY_NOT_END, .flow = flow_while, .rewrite = simplify_while},
    {"scf.condition", &condition_schema, .traits = TERMINATOR | PURE, .parents = "scf.while"},
    {0},
};
