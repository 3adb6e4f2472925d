/* `linearize_index` and `delinearize_index`: a number, and its digits in a mixed radix. */
#include "ops/dialects/affine/simplify.h"

static void parse_basis(Parser *parser, OpState *state, const char *const *fields)
{
    parse_mixed(parser, state, fields[0], fields[1], "(", ")");
}

static void print_basis(Printer *printer, const Op *op, const char *const *fields)
{
    print_mixed(printer, op_mixed(printer->context, op, fields[0], fields[1]), "(", ")");
}

static const CustomDirective basis_directive = {"basis", parse_basis, print_basis};

static bool is_linearize(const Op *op)
{
    return string_is(op->info->written_name, "affine.linearize_index");
}

static Values digits_of(Context *context, const Op *op)
{
    return is_linearize(op) ? op_group(op, "multi_index") : op_results(context, op);
}

static MixedList basis_of(Context *context, const Op *op)
{
    return op_mixed(context, op, "dynamic_basis", "static_basis");
}

static void verify_basis(Verify *verify, const Op *op)
{
    size_t digits = digits_of(verify->context, op).count;
    Integers basis = op_integers(op, "static_basis");
    require_mixed(verify, "dynamic_basis", "static_basis");
    REQUIRE(verify, basis.count == digits || basis.count + 1 == digits,
            "has %zu indices, so its basis must have as many elements or one fewer, not %zu",
            digits, basis.count);
    for (size_t i = 0; i < basis.count && !is_linearize(op); i++)
        REQUIRE(verify, basis.items[i] == DYNAMIC || basis.items[i] > 0, "needs a positive basis");
}

/* `false` is another way to leave `disjoint` out. */
static void complete_linearize(OpState *state)
{
    const Attr *flag = state_attr(state, "disjoint");
    if (!flag || flag->kind == ATTR_UNIT)
        return;
    if (flag->kind != ATTR_INTEGER || flag->type != type_bool(state->context))
        state_fail(state, "attribute 'disjoint' must be a unit or a bool");
    add_attr(state, "disjoint", attr_number(flag) ? attr_unit(state->context) : NULL);
}

static void parse_flag(Parser *parser, OpState *state, const char *const *fields)
{
    if (take(parser, fields[0]))
        add_attr(state, fields[0], attr_unit(parser->context));
}

static void print_flag(Printer *printer, const Op *op, const char *const *fields)
{
    print(printer, "%s", op_attr(op, fields[0]) ? fields[0] : "");
}

static const CustomDirective flag_directive = {"flag", parse_flag, print_flag};

static const Schema linearize_schema = {
    .operands = "multi_index*: index, dynamic_basis*: index",
    .results = "linear_index: index",
    .attributes = "static_basis: i64_array, disjoint?: any",
    .format = "@flag($disjoint) [$multi_index] by @basis($dynamic_basis, $static_basis) attrs : "
              "type($linear_index)",
    .custom = CUSTOM(&basis_directive, &flag_directive),
    .complete = complete_linearize,
    .verify = verify_basis,
};

static const Schema delinearize_schema = {
    .operands = "linear_index: index, dynamic_basis*: index",
    .results = "multi_index*: index",
    .attributes = "static_basis: i64_array",
    .format = "$linear_index into @basis($dynamic_basis, $static_basis) attrs : type($multi_index)",
    .custom = CUSTOM(&basis_directive),
    .verify = verify_basis,
};

/* The radix of each digit but the first, whose bound plays no part in the arithmetic. */
static MixedList radices_of(Context *context, const Op *op)
{
    MixedList basis = basis_of(context, op);
    size_t skipped = basis.count > 0 && basis.count == digits_of(context, op).count;
    return (MixedList){basis.items + skipped, basis.count - skipped};
}

/* Folds rely on the promise of `disjoint`, so a run checks each digit against its radix. */
static void demand_disjoint(Eval *eval)
{
    int64_t digit = eval_integer_at(eval, 0);
    int64_t radix = eval_integer_at(eval, 1);
    DEMAND(eval, digit >= 0 && digit < radix,
           "is marked disjoint, but the index %lld is outside its basis element %lld",
           (long long)digit, (long long)radix);
}

/* The value, or poison if the witness is. */
static Slot poisoned_by(Flow *flow, Slot value, Slot witness)
{
    return flow_scalar(flow, MEANS_add, value, flow_scalar(flow, MEANS_subtract, witness, witness));
}

/* Passes take the first digit to be below the outer bound, if there is one. */
static Slot within_outer_bound(Flow *flow, const Op *op, Slot value, Slot first_digit)
{
    Context *context = flow_context(flow);
    MixedList basis = basis_of(context, op);
    if (basis.count == radices_of(context, op).count)
        return value;
    Slot last = flow_scalar(flow, MEANS_subtract, flow_mixed(flow, basis.items[0]),
                            flow_constant(flow, type_index(context), 1));
    return poisoned_by(flow, value,
                       flow_flagged(flow, MEANS_subtract, NO_UNSIGNED_WRAP, last, first_digit));
}

/* Lowerings multiply each digit by its weight, and assume that nothing overflows. */
static Slot linearized_as_hinted(Flow *flow, const Op *op, Slots digits, Slot total)
{
    MixedList radices = radices_of(flow_context(flow), op);
    Slot weight = flow_constant(flow, op_type(op), 1);
    for (size_t i = radices.count; i-- > 0;) {
        weight =
            flow_without_overflow(flow, MEANS_multiply, weight, flow_mixed(flow, radices.items[i]));
        total = poisoned_by(flow, total,
                            flow_without_overflow(flow, MEANS_multiply, weight, digits.items[i]));
    }
    return op_attr(op, "disjoint") ? within_outer_bound(flow, op, total, digits.items[0]) : total;
}

/* The operand, or poison if it is beyond the outer bound. Lowerings divide by the product of the
 * radices, so it is undefined for that to overflow. */
static Slot operand_as_hinted(Flow *flow, const Op *op)
{
    Context *context = flow_context(flow);
    MixedList radices = radices_of(context, op);
    Slot operand = op->operands[0]->slot;
    Slot weight = flow_constant(flow, type_index(context), 1);
    for (size_t i = radices.count; i-- > 0;)
        weight =
            flow_without_overflow(flow, MEANS_multiply, weight, flow_mixed(flow, radices.items[i]));
    return within_outer_bound(flow, op, operand,
                              flow_scalar(flow, MEANS_floor_divide_signed, operand, weight));
}

static void flow_linearize(Flow *flow, const Op *op)
{
    static const OpDef check = {"disjoint", .traits = PURE, .eval = demand_disjoint};
    Context *context = flow_context(flow);
    Slots digits = flow_slots(flow, digits_of(context, op));
    MixedList radices = radices_of(context, op);
    Slot total = digits.count > 0 ? digits.items[0] : flow_constant(flow, op_type(op), 0);
    for (size_t i = 0; i < radices.count; i++) {
        Slot digit = digits.items[i + 1];
        Slot radix = flow_mixed(flow, radices.items[i]);
        if (op_attr(op, "disjoint"))
            flow_step(flow, op, &check, (Slots){(Slot[]){digit, radix}, 2}, NULL);
        total = flow_without_overflow(flow, MEANS_multiply, total, radix);
        total = flow_without_overflow(flow, MEANS_add, total, digit);
    }
    if (flow_trusts_hints(flow) && digits.count > 0)
        total = linearized_as_hinted(flow, op, digits, total);
    flow_copy(flow, op->results[0].slot, total);
}

static void flow_delinearize(Flow *flow, const Op *op)
{
    MixedList radices = radices_of(flow_context(flow), op);
    Slot rest = flow_trusts_hints(flow) ? operand_as_hinted(flow, op) : op->operands[0]->slot;
    for (size_t i = radices.count; i > 0; i--) {
        Slot radix = flow_mixed(flow, radices.items[i - 1]);
        flow_copy(flow, op->results[i].slot, flow_scalar(flow, MEANS_floor_modulo, rest, radix));
        rest = flow_scalar(flow, MEANS_floor_divide_signed, rest, radix);
    }
    if (op->result_count > 0)
        flow_copy(flow, op->results[0].slot, rest);
}

/* Folds. */

static const Symbolic *flatten_linearize(Simplifier *simplifier, const Op *op, MixedList radices)
{
    Values digits = digits_of(simplifier->eval->context, op);
    const Symbolic *total =
        flatten_mixed(simplifier, (Mixed){digits.count ? digits.items[0] : NULL});
    for (size_t i = 1; i < digits.count; i++) {
        const Symbolic *radix = flatten_mixed(simplifier, radices.items[i - 1]);
        bool must_be_zero = op_attr(op, "disjoint") && symbolic_is(radix, 1);
        if (!must_be_zero)
            total = symbolic_add(symbolic_multiply(total, radix),
                                 flatten_mixed(simplifier, (Mixed){digits.items[i]}));
    }
    return total;
}

static const Symbolic *flatten_digit(Simplifier *simplifier, const Value *digit, MixedList radices)
{
    const Symbolic *rest = flatten_mixed(simplifier, (Mixed){result_op(digit)->operands[0]});
    for (size_t i = radices.count; i > digit->number; i--)
        rest = symbolic_floor_divide(rest, flatten_mixed(simplifier, radices.items[i - 1]));
    if (digit->number == 0)
        return rest;
    return affine_modulo(rest, flatten_mixed(simplifier, radices.items[digit->number - 1]));
}

/* Each result is folded on its own, so the work grows with the square of their number. */
static bool is_too_long(const Op *op)
{
    return op_integers(op, "static_basis").count > MAX_RANK;
}

const Symbolic *flatten_index_op(Simplifier *simplifier, const Value *result)
{
    if (is_too_long(result_op(result)))
        return NULL;
    MixedList radices = radices_of(simplifier->eval->context, result_op(result));
    return is_linearize(result_op(result))
               ? flatten_linearize(simplifier, result_op(result), radices)
               : flatten_digit(simplifier, result, radices);
}

static Folded fold_by_algebra(const Eval *eval, size_t result)
{
    Simplifier simplifier = simplifier_of(eval, INDEX_OPS_TOO);
    return fold_symbolic(flatten_index_op(&simplifier, op_result(eval->op, result)));
}

/* Linearizing all the digits of a `delinearize_index` gives its operand back. The algebra alone can
 * miss this when there are many digits. */
static Folded fold_linearize(Eval *eval, size_t result)
{
    Context *context = eval->context;
    Values digits = digits_of(context, eval->op);
    const Op *source =
        digits.count > 0 ? defined_by(digits.items[0], "affine.delinearize_index") : NULL;
    bool cancels =
        source && source->result_count == digits.count &&
        mixed_lists_equal(eval, radices_of(context, source), radices_of(context, eval->op));
    for (size_t i = 0; cancels && i < digits.count; i++)
        cancels = digits.items[i] == op_result(source, i);
    return cancels ? forward(source->operands[0]) : fold_by_algebra(eval, result);
}

static const Symbolic *weight_of(Simplifier *simplifier, MixedList radices, size_t digit)
{
    const Symbolic *weight = symbolic_constant(&simplifier->algebra, 1);
    for (size_t i = digit; i < radices.count; i++)
        weight = symbolic_multiply(weight, flatten_mixed(simplifier, radices.items[i]));
    return weight;
}

/* Whether two digits have the same radix and the same weight, in their two bases. */
static bool are_same_digit(const Eval *eval, MixedList a, size_t in_a, MixedList b, size_t in_b)
{
    if (in_a == 0 ? in_b != 0
                  : in_b == 0 || !mixed_equal(eval, a.items[in_a - 1], b.items[in_b - 1]))
        return false;
    Simplifier simplifier = simplifier_of(eval, NO_DEFINITIONS);
    const Symbolic *weight = weight_of(&simplifier, a, in_a);
    return weight && weight == weight_of(&simplifier, b, in_b);
}

static Folded fold_delinearize(Eval *eval, size_t result)
{
    Context *context = eval->context;
    const Op *source = defined_by(eval->op->operands[0], "affine.linearize_index");
    if (source && op_attr(source, "disjoint") && !is_too_long(source) && !is_too_long(eval->op)) {
        Values digits = digits_of(context, source);
        MixedList ours = radices_of(context, eval->op);
        MixedList theirs = radices_of(context, source);
        for (size_t i = 0; i < digits.count; i++)
            if (are_same_digit(eval, ours, result, theirs, i))
                return forward(digits.items[i]);
    }
    return fold_by_algebra(eval, result);
}

static bool make_basis_static(Rewriter *rewriter, Op *op)
{
    Context *context = rewriter->context;
    bool is_changed = false;
    MixedList basis = mixed_with_constants(rewriter->eval, basis_of(context, op), 1, &is_changed);
    if (!is_changed)
        return false;
    /* In place, so that results which have been folded stay folded. */
    OpState *state = op_state_copy(rewriter->module, op);
    set_mixed(state, "dynamic_basis", "static_basis", basis);
    splice_operands(context, op, op_group(op, "dynamic_basis"),
                    LIST_AS(Values, state_group(state, "dynamic_basis")->values));
    op_set_attr(op, "static_basis", state_attr(state, "static_basis"));
    return true;
}

const OpDef affine_index_rows[] = {
    {"affine.linearize_index", &linearize_schema, PURE, .flow = flow_linearize,
     .fold = fold_linearize, .rewrite = make_basis_static},
    {"affine.delinearize_index", &delinearize_schema, PURE, .flow = flow_delinearize,
     .fold = fold_delinearize, .rewrite = make_basis_static},
    {0},
};
