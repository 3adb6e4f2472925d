/* `generic`, its short forms `map`, `reduce`, `transpose` and `broadcast`, and the two ops that
 * stand in their bodies. */
#include "ops/common/iterators.h"
#include "ops/common/regions.h"
#include "ops/dialects/linalg/bodies.h"
#include "ops/dialects/linalg/unstructured.h"

/* linalg.yield and linalg.index */

static void verify_in_body(Verify *verify, const Op *op)
{
    REQUIRE(verify, is_structured(op_parent(op)), "must be directly inside a structured op");
}

static const Schema body_yield_schema = {
    .operands = "values*: any",
    .format = "{$values} attrs {: type($values)}",
    .verify = verify_in_body,
};

static void verify_index(Verify *verify, const Op *op)
{
    verify_in_body(verify, op);
    size_t loop_count = structure_of(verify->context, op_parent(op)).loop_count;
    REQUIRE(verify, (size_t)op_number(op, "dim") < loop_count, "names loop %lld, but there are %zu",
            (long long)op_number(op, "dim"), loop_count);
}

static const Schema index_schema = {
    .results = "result: index",
    .attributes = "dim: i64",
    .format = "$dim attrs : type($result)",
    .verify = verify_index,
};

static void eval_index(Eval *eval)
{
    if (!eval->host->indices.items)
        unsupported(eval, "has no value outside an iteration");
    eval->results[0] =
        fact_index(eval->context, eval->host->indices.items[op_number(eval->op, "dim")]);
}

static Folded fold_index(Eval *eval, UNUSED size_t result)
{
    Structure structure = structure_of(eval->context, op_parent(eval->op));
    size_t loop = (size_t)op_number(eval->op, "dim");
    return known_loop_extent(eval, &structure, loop) == 1 ? folded_to(fact_word(0)) : unchanged();
}

static Fact index_length(Eval *eval)
{
    Structure structure = structure_of(eval->context, op_parent(eval->op));
    Eval nest = eval_of(eval, structure.op);
    Rule rule = {INFERRING, eval->context, structure.op, .eval = &nest};
    return extent_as_fact(&rule,
                          first_lengths(&rule, &structure).extents[op_number(eval->op, "dim")]);
}

/* linalg.generic */

static const Enum iterator_enum = {"iterator", "#linalg.iterator_type", .keywords = ITERATOR_TYPES};

static void parse_generic(Parser *parser, OpState *state)
{
    parse_iteration(parser, state, &iterator_enum);
    if (peek(parser) != '{')
        parse_ins_and_outs(parser, state);
    if (take(parser, "attrs")) {
        expect(parser, "=");
        take_attrs(parser, state);
    }
    parse_region(parser, state, NULL);
    take_result_arrow(parser, state);
}

static void print_generic(Printer *printer, const Op *op)
{
    print(printer, " {");
    if (op_attr(op, "doc"))
        print(printer, "doc = %a, ", op_attr(op, "doc"));
    print_iteration(printer, op);
    if (op_attr(op, "library_call"))
        print(printer, ", library_call = %a", op_attr(op, "library_call"));
    print(printer, "}");
    print_ins_and_outs(printer, op);
    print_dictionary(printer, op, " attrs = {", UINT64_MAX);
    print_space(printer);
    print_region(printer, op_region(op, 0), REGION_IN_FULL);
    print_tensor_results(printer, op);
}

static void verify_generic(Verify *verify, const Op *op)
{
    size_t loop_count = op_attr(op, "iterator_types")->count;
    REQUIRE(verify, op->operand_count > 0 || loop_count == 0, "has loops, but no operands");
    verify_operands(verify, op);
    verify_maps(verify, op, loop_count);
}

static const Schema generic_schema = {
    .operands = "inputs*: any, outputs*: tensor|memref",
    .attributes =
        "doc?: string, indexing_maps: map_list, iterator_types: [iterator], library_call?: string",
    .enums = ENUMS(&iterator_enum),
    WITH_BODY,
    .parse = parse_generic,
    .print = print_generic,
    .verify = verify_generic,
};

/* The short forms. Their results are implied, and their only attribute is a list of axes. */

static const char *axes_name(const OpInfo *info)
{
    Fields attributes = info->signature->attributes;
    return attributes.count > 0 ? attributes.items[0].name : NULL;
}

static void parse_short_form(Parser *parser, OpState *state)
{
    Values outputs = parse_ins_and_outs(parser, state);
    if (outputs.count == 0)
        state_fail(state, "needs an output");
    for (size_t i = 0; i < outputs.count; i++)
        if (outputs.items[i]->type->kind == TYPE_TENSOR)
            add_type(state, "results", outputs.items[i]->type);
    const char *axes = axes_name(state->info);
    if (axes) {
        expect(parser, axes);
        expect(parser, "=");
        add_integers(state, axes, parse_integer_list(parser));
    }
    take_attrs(parser, state);
}

static void print_short_form(Printer *printer, const Op *op)
{
    const char *axes = axes_name(op->info);
    print_ins_and_outs(printer, op);
    if (axes)
        print(printer, " %s = %I", axes, op_integers(op, axes));
    print_dictionary(printer, op, " {", UINT64_MAX);
}

/* Stricter than the loops demand: a dynamic extent only matches another. */
static void verify_short_form(Verify *verify, const Op *op)
{
    verify_structure(verify, op);
    Structure structure = structure_of(verify->context, op);
    Shape lengths = first_lengths(&(Rule){VERIFYING, verify->context, op, verify}, &structure);
    for (size_t i = 0; i < op->operand_count; i++)
        for (size_t axis = 0; axis < structure.accesses[i].count; axis++)
            REQUIRE(verify,
                    op->operands[i]->type->extents[axis] ==
                        extent_number(lengths.extents[structure.accesses[i].items[axis].loop]),
                    "expects axis %zu of operand #%zu to match the other operands", axis, i);
}

/* The loops are the axes of the first input of `reduce`, and otherwise those of the output. */
static size_t count_loops(const Op *op)
{
    return (size_t)op->operands[op_is(op, "linalg.reduce") ? 0 : op->operand_count - 1]->type->rank;
}

/* The listed axes are those that `reduce`'s outputs lack, or `broadcast`'s input. */
static void describe_short_form(Structure *structure)
{
    const Op *op = structure->op;
    Integers axes = axes_name(op->info) ? op_first_integers(op) : (Integers){0};
    bool permutes = op_is(op, "linalg.transpose");
    bool reduces = op_is(op, "linalg.reduce");
    structure->loop_count = count_loops(op);
    for (size_t i = 0; i < op->operand_count; i++) {
        bool lacks_axes = !permutes && reduces == (i >= structure->input_count);
        structure->accesses[i] = access_skipping(structure, lacks_axes ? axes_listed(axes) : 0);
    }
    for (size_t axis = 0; permutes && axis < axes.count; axis++)
        structure->accesses[0].items[axes.items[axis]] = subscript_of_loop(structure, axis);
}

static void verify_listed_axes(Verify *verify, const Op *op)
{
    REQUIRE(verify, op->operand_count > 0 && op->operand_count % 2 == 0,
            "needs as many outputs as inputs, and at least one");
    verify_operands(verify, op);
    Integers axes = op_first_integers(op);
    if (op_is(op, "linalg.transpose"))
        require_permutation(verify, "'permutation'", axes, count_loops(op));
    else
        require_axes(verify, "'dimensions'", axes, (int)count_loops(op));
    for (size_t i = 1; op_is(op, "linalg.reduce") && i < axes.count; i++)
        REQUIRE(verify, axes.items[i - 1] < axes.items[i], "expects its axes in increasing order");
}

/* linalg.map and linalg.reduce, whose body is either `{op attrs}` or `(arguments) {...}` */

static OpState *take_payload(Parser *parser)
{
    if (!take(parser, "{"))
        return NULL;
    Position position = parser_position(parser);
    String name = parse_word(parser, "the name of an op");
    const OpInfo *info = op_info(parser->module, name);
    if (!info)
        parse_fail_at(parser, name.bytes, "there is no op '%.*s'", SPREAD(name));
    OpState *payload = op_state_of(parser->module, info, position);
    take_attrs(parser, payload);
    expect(parser, "}");
    return payload;
}

static void parse_explicit_body(Parser *parser, OpState *state)
{
    ParameterList parameters = {0};
    expect(parser, "(");
    while (list_continues(parser, parameters.count, ")"))
        LIST_PUSH(&parser->context->scratch, &parameters, parse_typed_parameter(parser));
    parse_region(parser, state, &parameters);
}

static void parse_with_payload(Parser *parser, OpState *state)
{
    OpState *payload = take_payload(parser);
    parse_short_form(parser, state);
    if (payload)
        build_payload_body(state, payload, string_is(state->info->name, "linalg.reduce"));
    else
        parse_explicit_body(parser, state);
}

static void print_with_payload(Printer *printer, const Op *op)
{
    const Op *payload = find_payload(op_body(op, 0), op_is(op, "linalg.reduce"));
    if (payload) {
        print(printer, " { %s", op_name(payload));
        print_attrs(printer, payload, "");
        print(printer, " }");
    }
    print_short_form(printer, op);
    if (!payload)
        print_parameters_and_body(printer, op, " (");
}

static const Schema map_schema = {
    .operands = "inputs*: tensor|memref, outputs: tensor|memref",
    WITH_BODY,
    .parse = parse_with_payload,
    .print = print_with_payload,
    .verify = verify_operands,
};

static const Schema reduce_schema = {
    .operands = "operands*: tensor|memref",
    .attributes = "dimensions: i64_array",
    WITH_BODY,
    .parse = parse_with_payload,
    .print = print_with_payload,
    .verify = verify_listed_axes,
};

/* linalg.transpose and linalg.broadcast */

static void parse_movement(Parser *parser, OpState *state)
{
    parse_short_form(parser, state);
    build_body(state, (ImpliedBody){BODY_FORWARD});
}

static void complete_movement(OpState *state)
{
    recognise_body(state, (ImpliedBody){BODY_FORWARD});
}

#define MOVEMENT                                                                       \
    .operands = "inputs: tensor|memref, outputs: tensor|memref", WITH_BODY,            \
    .parse = parse_movement, .print = print_short_form, .needs_generic = has_own_body, \
    .complete = complete_movement, .verify = verify_listed_axes

static const Schema transpose_schema = {MOVEMENT, .attributes = "permutation: i64_array"};
static const Schema broadcast_schema = {MOVEMENT, .attributes = "dimensions: i64_array"};

#define SHORT_FORM STRUCTURED(&(const Describe){describe_short_form}), .verify = verify_short_form

static const OpDef rows[] = {
    {"linalg.yield", &body_yield_schema, .traits = TERMINATOR | PURE},
    {"linalg.index", &index_schema, PURE, .eval = eval_index, .emit = emit_index,
     .fold = fold_index, .position_length = index_length},
    {"linalg.generic", &generic_schema, STRUCTURED(&(const Describe){describe_by_maps}),
     .verify = verify_structure},
    {"linalg.map", &map_schema, SHORT_FORM},
    {"linalg.reduce", &reduce_schema, SHORT_FORM},
    {"linalg.transpose", &transpose_schema, SHORT_FORM},
    {"linalg.broadcast", &broadcast_schema, SHORT_FORM},
    {0},
};

const Dialect linalg_dialect = {"linalg", .rows = ROWS(rows, linalg_named_rows, linalg_pack_rows,
                                                       linalg_softmax_rows, linalg_winograd_rows)};
