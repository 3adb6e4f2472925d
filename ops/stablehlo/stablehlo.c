/* The list of StableHLO's families of ops, its constant and its terminator, and what they share. */
#include "ops/stablehlo/stablehlo.h"

#include "ops/arith/arith.h"

Domain domain_of(const Type *type)
{
    type = type_scalar(type);
    switch (type->kind) {
    case TYPE_INTEGER:
        if (type->signedness == UNSIGNED)
            return UNSIGNED_INTEGERS;
        return type_is_signless(type, 1) ? BOOLEANS : SIGNED_INTEGERS;
    case TYPE_INDEX:
        return SIGNED_INTEGERS;
    case TYPE_FLOAT:
        return FLOATS;
    case TYPE_COMPLEX:
        return type->element->kind == TYPE_FLOAT ? COMPLEXES : OPAQUES;
    default:
        return OPAQUES;
    }
}

Fact compute_scalar(Context *context, Meaning meaning, const Type *from, const Type *to, Fact a,
                    Fact b)
{
    Fact result;
    scalar_apply(context, &(Scalar){meaning, .from = from, .to = to}, (Fact[]){a, b}, &result);
    return result;
}

/* Kernels. */

void return_checked(const Eval *eval, Array *array)
{
    if (array->element != op_type(eval->op)->element)
        unsupported(eval, "cannot give values of the type '%s'", type_text(op_type(eval->op)));
    demand_type(eval, array, op_type(eval->op));
    eval_return(eval, array);
}

void demand_plain_arrays(const Eval *eval)
{
    for (size_t i = 0; i < op_value_count(eval->op); i++) {
        const Type *type = op_value_type(eval->op, i);
        if (domain_of(type) == OPAQUES)
            unsupported(eval, "has no semantics in Pleat for '%s'", type_text(type));
    }
    for (size_t i = 0; i < eval->op->operand_count; i++)
        eval_array_at(eval, i);
}

Fact eval_scalar_at(const Eval *eval, size_t operand)
{
    const Array *array = eval_array_at(eval, operand);
    DEMAND(eval, array->rank == 0, "needs a tensor of rank 0 as operand #%zu", operand);
    return array_get(eval->context, array, array->offset);
}

int64_t element_as_index(const Eval *eval, const Type *type, Fact number)
{
    DEMAND(eval, fact_is_number(number), "needs an integer, but is given poison");
    bool is_signed = domain_of(type) == SIGNED_INTEGERS;
    mpz_srcptr value = number_to_big(eval->context, type, number, is_signed);
    if (mpz_fits_slong_p(value))
        return mpz_get_si(value);
    return mpz_sgn(value) < 0 ? INT64_MIN : INT64_MAX;
}

/* Rewrites. */

bool constant_indices(const Eval *eval, size_t operand, Integers *indices)
{
    Fact fact = eval->operands[operand];
    if (fact.kind != FACT_ARRAY || array_has_poison(fact.array))
        return false;
    int64_t count = array_count(fact.array);
    int64_t *items = SCRATCH(eval->context, int64_t, count);
    for (int64_t i = 0; i < count; i++)
        items[i] =
            element_as_index(eval, fact.array->element, array_nth(eval->context, fact.array, i));
    *indices = (Integers){items, (size_t)count};
    return true;
}

Draft *draft_static_form(Rewriter *rewriter, const Op *op, const char *name, size_t operand_count)
{
    Draft *draft = rewriter_draft(rewriter, name);
    Fields fields = draft->info->signature->attributes;
    for (uint32_t i = 0; i < fields.count; i++)
        draft_field_attr(draft, &fields.items[i], op_attr(op, fields.items[i].name));
    /* What a custom call carries besides is about its target. */
    const Attr *others = op_is(op, "stablehlo.custom_call") ? NULL : op->extras->discardable;
    for (size_t i = 0; others && i < others->count; i++)
        if (!find_field(fields,
                        arena_string(&rewriter->context->scratch, others->entries[i].name).bytes))
            LIST_PUSH(&rewriter->context->scratch, &draft->discardable, others->entries[i]);
    draft_all_operands(draft, (Values){op->operands, operand_count}, NULL);
    draft_all_results(draft, op_result_types(rewriter->context, op));
    return draft;
}

/* Verification. */

static bool elements_compatible(const Type *a, const Type *b)
{
    return a->element == b->element || a->element->kind == TYPE_OPAQUE ||
           b->element->kind == TYPE_OPAQUE;
}

static bool types_compatible(const Type *a, const Type *b)
{
    if (a->kind == TYPE_TENSOR && b->kind == TYPE_TENSOR)
        return elements_compatible(a, b) && type_shapes_compatible(a, b);
    return a == b;
}

void require_compatible(const Verify *verify, const char *what, const Type *found,
                        const Type *expected)
{
    REQUIRE(verify, types_compatible(found, expected), "expects %s to fit the type '%s', not '%s'",
            what, type_text(expected), type_text(found));
}

void require_all_compatible(const Verify *verify, const char *what, Values found, Types expected)
{
    require_count(verify, what, found.count, expected.count);
    for (size_t i = 0; i < found.count; i++)
        REQUIRE(verify, types_compatible(found.items[i]->type, expected.items[i]),
                "expects #%zu of the %s to fit the type '%s', not '%s'", i, what,
                type_text(expected.items[i]), type_text(found.items[i]->type));
}

void require_passable(const Verify *verify, const char *what, Values found, Types expected)
{
    require_all_compatible(verify, what, found, expected);
    for (size_t i = 0; i < found.count; i++) {
        const Type *type = found.items[i]->type;
        const Type *wanted = expected.items[i];
        REQUIRE(verify,
                type == wanted || (type->kind == TYPE_TENSOR && type->element == wanted->element &&
                                   type->rank == wanted->rank),
                "expects #%zu of the %s to have type '%s', not '%s'", i, what, type_text(wanted),
                type_text(type));
    }
}

void require_like_elements(const Verify *verify, const Type *a, const Type *b)
{
    REQUIRE(verify, elements_compatible(a, b), "expects '%s' and '%s' to have one element type",
            type_text(a), type_text(b));
}

void require_scalar(const Verify *verify, const char *what, const Type *type)
{
    REQUIRE(verify, type->kind == TYPE_TENSOR && type->rank == 0,
            "expects %s to be a tensor of rank 0, not '%s'", what, type_text(type));
}

void require_integer_elements(const Verify *verify, const char *what, const Type *type)
{
    REQUIRE(verify, domain_of(type) == SIGNED_INTEGERS || domain_of(type) == UNSIGNED_INTEGERS,
            "expects integers as %s, not '%s'", what, type_text(type));
}

void require_axes(const Verify *verify, const char *what, Integers axes, int rank)
{
    uint64_t seen = 0;
    for (size_t i = 0; i < axes.count; i++) {
        int64_t axis = axes.items[i];
        REQUIRE(verify, axis >= 0 && axis < (rank == UNRANKED ? MAX_RANK : rank),
                "has %lld in %s, which is not an axis", (long long)axis, what);
        REQUIRE(verify, !(seen >> axis & 1), "has the axis %lld twice in %s", (long long)axis,
                what);
        seen |= 1ULL << axis;
    }
}

/* Syntax. */

bool take_all_types(Parser *parser, Draft *draft)
{
    static const Directive types[] = {{.kind = DIRECTIVE_FUNCTIONAL_TYPE}, {.kind = DIRECTIVE_END}};
    if (peek(parser) != '(')
        return false;
    format_parse(parser, draft, types);
    return true;
}

void print_all_types(Printer *printer, const Op *op)
{
    print(printer, "(%Y) -> %R", op_operands(op), op_result_types(printer->context, op));
}

void expect_operand_types(Parser *parser, Draft *draft, const Type *type)
{
    for (uint32_t i = 0; i < draft->info->signature->operands.count; i++)
        for (uint32_t n = 0; n < draft->groups[i].values.count; n++)
            expect_type(parser, draft->groups[i].values.items[n], type);
}

static void parse_same_type(Parser *parser, Draft *draft, UNUSED const char *const *fields)
{
    if (take_all_types(parser, draft))
        return;
    const Type *type = parse_type(parser);
    expect_operand_types(parser, draft, type);
    draft_all_results(draft, (Types){&type, 1});
}

static void print_same_type(Printer *printer, const Op *op, UNUSED const char *const *fields)
{
    for (size_t i = 0; i < op->operand_count; i++) {
        if (op->operands[i]->type != op_type(op)) {
            print_all_types(printer, op);
            return;
        }
    }
    put_type(printer->text, op_type(op));
}

const Hook same_type_hook = {"same_type", parse_same_type, print_same_type};

/* stablehlo.constant. A quantized one has a value of the type in which it is stored. */

static void parse_constant(Parser *parser, Draft *draft)
{
    if (take(parser, "(")) {
        expect(parser, ")");
        bool has_properties = take(parser, "<");
        take_attrs(parser, draft);
        if (has_properties) {
            expect(parser, ">");
            take_attrs(parser, draft);
        }
        expect(parser, ":");
        if (!take_all_types(parser, draft))
            parse_expected(parser, "a function type");
        return;
    }
    take_attrs(parser, draft);
    const Attr *value = parse_attr(parser);
    draft_attr(draft, "value", value);
    if (!attr_is_typed_value(value))
        draft_fail(draft, "expects elements as its value");
    draft_type(draft, "output", value->type);
}

static void print_constant(Printer *printer, const Op *op)
{
    print_attrs(printer, op, "value");
    print(printer, " %a", op->attributes[0]);
}

static bool is_stored_otherwise(const Op *op)
{
    return op->attributes[0]->type != op_type(op);
}

static void verify_constant(Verify *verify, const Op *op)
{
    const Attr *value = op->attributes[0];
    REQUIRE(verify, value->kind == ATTR_DENSE || value->kind == ATTR_ELEMENTS,
            "expects elements as its value");
    REQUIRE(verify, type_is_static(op_type(op)), "expects a static shape");
    require_compatible(verify, "its value", value->type, op_type(op));
}

const Form hlo_constant_form = {
    .results = "output: tensor",
    .attributes = "value: any",
    .parse = parse_constant,
    .print = print_constant,
    .needs_generic = is_stored_otherwise,
    .verify = verify_constant,
};

void eval_hlo_constant(Eval *eval)
{
    demand_plain_arrays(eval);
    eval_constant_attribute(eval);
}

static void verify_return(Verify *verify, const Op *op)
{
    REQUIRE(verify, !op_has(op_parent(op), FUNCTION), "cannot end a function");
}

static const Form return_form = {
    .operands = "results*: any",
    .format = "$results attrs {: type($results)}",
    .verify = verify_return,
};

static const OpDef rows[] = {
    {"stablehlo.constant", &hlo_constant_form, PURE | CONSTANT, .eval = eval_hlo_constant},
    {"stablehlo.return", &return_form, .traits = TERMINATOR | PURE},
    {0},
};

// clang-format off
Dialect stablehlo_dialect = {
    rows,
    hlo_arithmetic_rows,
    hlo_choice_rows,
    hlo_conversion_rows,
    hlo_view_rows,
    hlo_slice_rows,
    hlo_control_rows,
    hlo_tuple_rows,
    hlo_collective_rows,
    hlo_dot_rows,
    hlo_convolution_rows,
    hlo_indexing_rows,
    hlo_reduction_rows,
    hlo_window_rows,
    hlo_sort_rows,
    hlo_fft_rows,
    hlo_solver_rows,
    hlo_batch_norm_rows,
    hlo_random_rows,
    hlo_custom_call_rows,
    NULL,
};
// clang-format on
