/* `reduce` and `map`. */
#include "ops/stablehlo/combiner.h"

/* stablehlo.reduce. Its operands are the inputs, and then as many initial values. */

static Integers kept_axes(Context *context, const Op *op)
{
    return axes_outside(context, axes_set(op_integers(op, "dimensions")), operand_rank(op, 0));
}

static void verify_reduce(Verify *verify, const Op *op)
{
    verify_inputs_and_initials(verify, op->operand_count);
    require_axes(verify, "its dimensions", op_integers(op, "dimensions"),
                 op->operands[0]->type->rank);
    require_reducer(verify, op_body(op, 0), (Values){op->operands, op->result_count});
}

static void reduce_rule(Rule *rule)
{
    Extents extents = rule_shared_extents(rule, 0, rule->op->result_count);
    Integers kept = kept_axes(rule->context, rule->op);
    for (size_t i = 0; i < kept.count; i++)
        extents.items[i] = extents.items[kept.items[i]];
    extents.count = (uint32_t)kept.count;
    rule_give(rule, extents);
}

static void eval_reduce(Eval *eval, Rule *rule)
{
    Combiner combiner = combiner_of_region(eval, 0);
    Array **terms = SCRATCH(eval->context, Array *, eval->op->result_count);
    for (size_t i = 0; i < eval->op->result_count; i++)
        terms[i] = combiner_operand(&combiner, i, i);
    Integers kept = kept_axes(eval->context, eval->op);
    combine_into(&combiner, start_totals(&combiner, rule, array_extents(terms[0]), kept.items),
                 terms);
}

/* Its syntax. A body that only applies one of these ops is written by that op's name. */

static bool may_be_applied(String name)
{
    static const char *const names[] = {
        "stablehlo.add", "stablehlo.multiply", "stablehlo.maximum", "stablehlo.minimum",
        "stablehlo.and", "stablehlo.or",       "stablehlo.xor",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_is(name, names[i]))
            return true;
    return false;
}

static Op *append_op(const Draft *owner, Block *block, const char *name, Values operands,
                     Types results)
{
    Draft *draft = draft_named(owner->module, name, owner->position);
    draft_all_operands(draft, operands, NULL);
    draft_all_results(draft, results);
    Op *op = draft_finish(draft);
    op_insert(block, NULL, op);
    return op;
}

static void build_applied_body(Draft *draft, String name, const Type *input)
{
    Context *context = draft->context;
    const Type *scalar = type_shaped(context, TYPE_TENSOR, (Integers){0}, type_scalar(input));
    Block *block = block_new(context, draft->position);
    region_append(draft_region(draft), block);
    block_add_argument(context, block, scalar);
    block_add_argument(context, block, scalar);
    Op *applied = append_op(draft, block, arena_string(&context->arena, name).bytes,
                            block_arguments(block), (Types){&scalar, 1});
    append_op(draft, block, "stablehlo.return", VALUES(op_result(applied, 0)), (Types){0});
}

static Parameter parse_typed_parameter(Parser *parser)
{
    Parameter parameter = parse_parameter(parser, NULL);
    expect(parser, ":");
    parameter.type = parse_type(parser);
    parameter.location = take_location(parser);
    return parameter;
}

/* `reducer(%a: t, %b: t) (%c: u, %d: u) {...}`, where the block takes %a, %c, %b and %d. */
static void parse_reducer(Parser *parser, Draft *draft)
{
    Arena *scratch = &parser->context->scratch;
    ParameterList totals = {0};
    ParameterList terms = {0};
    expect(parser, "reducer");
    while (take(parser, "(")) {
        LIST_PUSH(scratch, &totals, parse_typed_parameter(parser));
        expect(parser, ",");
        LIST_PUSH(scratch, &terms, parse_typed_parameter(parser));
        expect(parser, ")");
    }
    for (uint32_t i = 0; i < terms.count; i++)
        LIST_PUSH(scratch, &totals, terms.items[i]);
    parse_region(parser, draft, &totals);
}

static void parse_inputs(Parser *parser, Draft *draft)
{
    ValueList initials = {0};
    do {
        expect(parser, "(");
        draft_operand(draft, "operands", parse_operand(parser));
        expect(parser, "init");
        expect(parser, ":");
        LIST_PUSH(&parser->context->scratch, &initials, parse_operand(parser));
        expect(parser, ")");
    } while (take(parser, ",") || peek(parser) == '(');
    draft_operands(draft, "operands", LIST_AS(Values, initials));
}

static void parse_reduce(Parser *parser, Draft *draft)
{
    parse_inputs(parser, draft);
    String applied = {0};
    if (take(parser, "applies")) {
        if (!may_be_applied(peek_word(parser)))
            parse_expected(parser, "the name of a commutative op of StableHLO");
        applied = parse_word(parser, "the name of an op");
    }
    expect(parser, "across");
    expect(parser, "dimensions");
    expect(parser, "=");
    draft_integers(draft, "dimensions", parse_integer_list(parser));
    take_attrs(parser, draft);
    expect(parser, ":");
    if (!take_all_types(parser, draft))
        parse_expected(parser, "a function type");
    if (applied.length > 0)
        build_applied_body(draft, applied, draft->groups[0].values.items[0]->type);
    else
        parse_reducer(parser, draft);
}

static const Op *applied_op(const Op *op)
{
    const Op *only = only_binary_op(op_body(op, 0));
    bool is_short = only && may_be_applied(only->info->name) && only->operands[0]->number == 0 &&
                    !only->extras->discardable && !only->next->extras->discardable &&
                    op_type(only)->element == operand_element(op, 0);
    return is_short ? only : NULL;
}

static void print_reducer(Printer *printer, const Op *op)
{
    Value *const *arguments = op_body(op, 0)->arguments.items;
    print_newline(printer);
    put(printer->text, " reducer");
    for (size_t i = 0; i < op->result_count; i++) {
        for (size_t side = 0; side < 2; side++) {
            const Value *argument = arguments[side * op->result_count + i];
            print(printer, side ? ", %v: %t" : "(%v: %t", argument, argument->type);
            print_argument_location(printer, argument);
        }
        print(printer, ") ");
    }
    print_region(printer, op_region(op, 0), WITHOUT_ENTRY_ARGUMENTS);
}

static void print_reduce(Printer *printer, const Op *op)
{
    const Op *applied = applied_op(op);
    for (size_t i = 0; i < op->result_count; i++) {
        put_separator(printer->text, i);
        print(printer, "(%v init: %v)", op->operands[i], op->operands[op->result_count + i]);
    }
    if (applied)
        print(printer, " applies %s", op_name(applied));
    print(printer, " across dimensions = %I", op_integers(op, "dimensions"));
    print_attrs(printer, op, "dimensions");
    print(printer, " : ");
    print_all_types(printer, op);
    if (!applied)
        print_reducer(printer, op);
}

static const Form reduce_form = {
    .operands = "operands*: ranked_tensor",
    .results = "results*: ranked_tensor",
    .attributes = "dimensions: i64_array",
    .regions = "body: block",
    .parse = parse_reduce,
    .print = print_reduce,
};

/* stablehlo.map. */

static void verify_map(Verify *verify, const Op *op)
{
    REQUIRE(verify, op->operand_count > 0, "expects at least one input");
    size_t rank = operand_rank(op, 0);
    const Type **elements = SCRATCH(verify->context, const Type *, op->operand_count);
    for (size_t i = 0; i < op->operand_count; i++) {
        require_rank(verify, "each input", op->operands[i]->type, rank);
        elements[i] = operand_element(op, i);
    }
    REQUIRE(verify,
            integers_equal(op_integers(op, "dimensions"), axes_outside(verify->context, 0, rank)),
            "expects its dimensions to be every axis, in order");
    require_body(verify, op_body(op, 0), (Types){elements, op->operand_count},
                 (Types){&op_type(op)->element, 1});
}

static void eval_map(Eval *eval, Rule *rule)
{
    Context *context = eval->context;
    Combiner combiner = combiner_of_region(eval, 0);
    Array *result = new_result(rule, 0);
    Fact *arguments = SCRATCH(context, Fact, eval->op->operand_count);
    EACH_POSITION (cursor, array_extents(result)) {
        Temporaries mark = temporaries_mark(context);
        for (size_t i = 0; i < eval->op->operand_count; i++)
            arguments[i] = array_at(context, operand_array(eval, i), cursor.position);
        Fact element;
        combiner_run(&combiner, arguments, &element);
        array_set(context, result, cursor.count, element);
        temporaries_drop(context, mark);
    }
    eval_return(eval, result);
}

static const Form map_form = {
    .operands = "inputs*: ranked_tensor",
    .results = "result: ranked_tensor",
    .attributes = "dimensions: i64_array",
    .regions = "computation: block",
};

const OpDef hlo_reduction_rows[] = {
    {"stablehlo.reduce", &reduce_form, PURE, RULED(verify_reduce, reduce_rule, eval_reduce)},
    {"stablehlo.map", &map_form, PURE, RULED(verify_map, same_extents_rule, eval_map)},
    {0},
};
