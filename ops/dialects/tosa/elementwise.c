/* The elementwise ops, which broadcast their operands together. */
#include "ops/common/casts.h"
#include "ops/common/elements.h"
#include "ops/dialects/tosa/kernels.h"

/* The `data` of a row. */
typedef struct TosaOperator {
    Meaning on_signed, on_unsigned, on_floats;
    /* For an op that requires something of its integers. Where it holds, the meaning agrees. */
    IntegerFunction *checked;
} TosaOperator;

/* The others are zero points and shifts. */
static size_t input_count(const Op *op)
{
    const TosaOperator *row = op->info->def.data;
    return meaning_laws[row->on_signed ?: row->on_floats].arity;
}

static Scalar operator_scalar(Context *context, const Op *op)
{
    const TosaOperator *row = op->info->def.data;
    const Type *from = op->operands[input_count(op) - 1]->type->element;
    Meaning meaning = from->signedness == UNSIGNED ? row->on_unsigned : row->on_signed;
    if (from->kind == TYPE_FLOAT)
        meaning = with_nan_mode(op, row->on_floats);
    const Type *to = meaning_is(meaning, COMPARISON) ? type_bool(context) : op_type(op)->element;
    return (Scalar){meaning, .from = from, .to = to};
}

static void broadcast_rule(Rule *rule)
{
    size_t count = input_count(rule->op);
    demand_single_elements(rule, count);
    Shape joint = rule_shape(rule, 0);
    for (size_t i = 1; i < count; i++) {
        Shape next = rule_shape(rule, i);
        if (joint.rank == UNRANKED || next.rank == UNRANKED) {
            demands_unknown(rule);
            return;
        }
        Shape shorter = next.rank > joint.rank ? joint : next;
        joint = next.rank > joint.rank ? next : joint;
        Extent *last = joint.extents + joint.rank - shorter.rank;
        for (int axis = 0; axis < shorter.rank; axis++)
            last[axis] = rule_broadcast(rule, last[axis], shorter.extents[axis]);
    }
    rule_give(rule, 0, joint);
}

static void verify_comparison(Verify *verify, const Op *op)
{
    require_like_elements(verify, op->operands[0]->type, op->operands[1]->type);
}

static void verify_select(Verify *verify, const Op *op)
{
    require_like_elements(verify, op->operands[1]->type, op_type(op));
    require_like_elements(verify, op->operands[2]->type, op_type(op));
}

/* Kernels. */

static void eval_operator(Eval *eval)
{
    const TosaOperator *row = eval->op->info->def.data;
    Array *inputs[MOST_ARRAYS];
    Arrays operands = {inputs, input_count(eval->op)};
    for (size_t i = 0; i < operands.count; i++)
        inputs[i] = tensor_operand(eval, i);
    result_element(eval, 0);
    Scalar scalar = operator_scalar(eval->context, eval->op);
    if (!scalar.meaning)
        refuse_type(eval, scalar.from);
    if (row->checked && scalar.from->kind != TYPE_FLOAT) {
        bool rounds = op_number(eval->op, "round");
        eval_return(eval, map_integers(eval, row->checked, &rounds, operands));
    } else {
        eval_return(eval, compute(eval, scalar.meaning, operands));
    }
}

static Integer subtract(IntegerCall *call)
{
    return call->x[0] - call->x[1];
}

static Integer absolute(IntegerCall *call)
{
    return call->x[0] < 0 ? -call->x[0] : call->x[0];
}

static Integer divide(IntegerCall *call)
{
    return meets(call, call->x[1] != 0, "the divisor is not 0") ? call->x[0] / call->x[1] : 0;
}

static Integer shift_amount(IntegerCall *call)
{
    bool is_short = call->x[1] >= 0 && call->x[1] < call->result->width;
    return meets(call, is_short, "a shift is at least 0 and below the width") ? call->x[1] : 0;
}

static Integer shift_left(IntegerCall *call)
{
    return wrapped(call, (uint64_t)call->x[0] << shift_amount(call));
}

static Integer shift_logically(IntegerCall *call)
{
    return wrapped(call, (call->x[0] & word_mask(call->result->width)) >> shift_amount(call));
}

static Integer shift_arithmetically(IntegerCall *call)
{
    const bool *rounds = call->data;
    Integer amount = shift_amount(call);
    return *rounds ? shift_rounding(call->x[0], amount) : call->x[0] >> amount;
}

static Integer multiply_and_shift(IntegerCall *call)
{
    return shift_rounding(call->x[0] * call->x[1], call->x[2]);
}

static void eval_multiply(Eval *eval)
{
    const Type *element = result_element(eval, 0);
    Array *a = tensor_operand(eval, 0);
    Array *b = tensor_operand(eval, 1);
    Array *shifts = tensor_operand(eval, 2);
    int64_t shift = (int64_t)first_integer(eval, shifts);
    int64_t longest = type_is_signless(a->element, 32) ? 63 : 0;
    DEMAND(eval, shift >= 0 && shift <= longest,
           "requires that a shift of '%s' is from 0 to %lld, but has %lld", type_text(a->element),
           (long long)longest, (long long)shift);
    eval_return(eval, shift == 0
                          ? arithmetic(eval, MEANS_multiply, convert_array(eval, a, element), b)
                          : map_integers(eval, multiply_and_shift, NULL,
                                         ARRAYS(a, b, number_like(eval, shifts, shift))));
}

/* Narrow integers are negated in 32 bits, and saturate. */
static Integer negate(IntegerCall *call)
{
    Integer value = call->x[2] - (call->x[0] - call->x[1]);
    const Type *type = call->result;
    return type->width < 32 ? saturated(value, type->width, type->signedness == UNSIGNED) : value;
}

static void eval_negate(Eval *eval)
{
    Array *input = tensor_operand(eval, 0);
    Arrays operands = ARRAYS(input, zero_point(eval, 1), zero_point(eval, 2));
    eval_return(eval, input->element == result_element(eval, 0) && holds_floats(input)
                          ? compute(eval, MEANS_float_negate, ARRAYS(input))
                          : map_integers(eval, negate, NULL, operands));
}

static void eval_reciprocal(Eval *eval)
{
    Array *input = tensor_operand(eval, 0);
    if (!holds_floats(input) || input->element != result_element(eval, 0))
        refuse_type(eval, input->element);
    eval_return(eval,
                compute(eval, MEANS_float_divide, ARRAYS(number_like(eval, input, 1), input)));
}

static void eval_conversion(Eval *eval)
{
    Array *input = tensor_operand(eval, 0);
    const Type *element = result_element(eval, 0);
    if (holds_floats(input) && element->kind != TYPE_FLOAT && element->width > 1)
        input = compute(eval, MEANS_round_even, ARRAYS(input));
    eval_return(eval, convert_array(eval, input, element));
}

/* Folds. */

/* A factor of a product that is then shifted. It gives the factor that would do the same without
 * the shift, if that is 0 or 1. */
static Fact unshifted_factor(const Eval *eval, Fact factor)
{
    Fact shift = fact_every_element(eval->context, eval->operands[2]);
    if (fact_is_word(shift, 0) || fact_is_word(factor, 0))
        return factor;
    bool is_one =
        shift.kind == FACT_WORD && shift.word < 31 && fact_is_word(factor, 1U << shift.word);
    return is_one ? fact_word(1) : UNKNOWN;
}

static Consequence apply_laws(const Eval *eval)
{
    const Op *op = eval->op;
    size_t count = input_count(op);
    Scalar scalar = operator_scalar(eval->context, op);
    Fact elements[MOST_ARRAYS];
    bool is_plain = scalar.meaning && scalar.to->is_word;
    for (size_t i = 0; i < count; i++) {
        is_plain &= op->operands[i]->type->element->is_word;
        elements[i] = fact_every_element(eval->context, eval->operands[i]);
        if (scalar.meaning == MEANS_multiply)
            elements[i] = unshifted_factor(eval, elements[i]);
    }
    /* Quantized numbers are chosen and compared as integers are. */
    bool is_quantized =
        scalar.from->kind == TYPE_OPAQUE && op->operands[count - 2]->type->element == scalar.from;
    if (is_quantized && meaning_is(scalar.meaning, SELECTION | INTEGER_COMPARISON))
        scalar.from = type_integer(eval->context, 64);
    else if (!is_plain)
        return (Consequence){UNKNOWN, -1};
    bool are_same = op->operands[count - 1] == op->operands[count - 2] && !op_number(op, "round");
    return scalar_laws(eval->context, &scalar, elements, are_same);
}

static void infer_operator(Eval *eval)
{
    Fact element = apply_laws(eval).fact;
    if (element.kind == FACT_WORD)
        infer_elements(eval, 1, &element);
}

static Folded fold_operator(Eval *eval, UNUSED size_t result)
{
    int operand = apply_laws(eval).operand;
    return operand >= 0 ? forward_unless_resized(eval, (size_t)operand) : unchanged();
}

static Folded fold_absolute(Eval *eval, UNUSED size_t result)
{
    Value *input = eval->op->operands[0];
    return forward(defined_by(input, "tosa.abs") ? input : NULL);
}

/* Only 8-bit integers have zero points, and narrow ones saturate. */
static Folded fold_negate(Eval *eval, UNUSED size_t result)
{
    const Op *inner = defined_by(eval->op->operands[0], "tosa.negate");
    const Type *element = op_type(eval->op)->element;
    bool is_exact = element->kind == TYPE_FLOAT || element->width >= 32;
    return forward(inner && is_exact ? inner->operands[0] : NULL);
}

/* clamp */

typedef struct Bound {
    Meaning meaning;
    Fact limit;
} Bound;

static Bound clamp_bound(const Op *op, bool is_upper)
{
    return (Bound){extreme_meaning(op, op_type(op)->element, !is_upper),
                   op_attr(op, is_upper ? "max_val" : "min_val")->value};
}

static void verify_clamp(Verify *verify, const Op *op)
{
    verify_same_element(verify, op);
    const Attr *low = op_attr(op, "min_val");
    const Attr *high = op_attr(op, "max_val");
    REQUIRE(verify,
            (low->kind == ATTR_INTEGER || low->kind == ATTR_FLOAT) && high->kind == low->kind,
            "expects numbers as its bounds");
    if (op_type(op)->element->kind == TYPE_OPAQUE)
        return;
    require_type(verify, "its lower bound", low->type, op_type(op)->element);
    require_type(verify, "its upper bound", high->type, op_type(op)->element);
    Meaning at_most = low->kind == ATTR_FLOAT             ? MEANS_ordered_less_equal
                      : low->type->signedness == UNSIGNED ? MEANS_less_equal_unsigned
                                                          : MEANS_less_equal_signed;
    Scalar comparison = {at_most, .from = low->type, .to = type_bool(verify->context)};
    REQUIRE(verify, scalar_result(verify->context, &comparison, low->value, high->value).word,
            "expects bounds that are in order, and not NaN");
}

static void eval_clamp(Eval *eval)
{
    Array *array = tensor_operand(eval, 0);
    const Type *element = result_element(eval, 0);
    for (int side = 0; side < 2; side++) {
        Bound bound = clamp_bound(eval->op, side);
        array =
            compute(eval, bound.meaning, ARRAYS(array, scalar_array(eval, element, bound.limit)));
    }
    eval_return(eval, array);
}

static Folded fold_clamp(Eval *eval, UNUSED size_t result)
{
    const Type *element = op_type(eval->op)->element;
    for (int side = 0; side < 2; side++) {
        Bound bound = clamp_bound(eval->op, side);
        Special neutral = meaning_laws[bound.meaning].neutral;
        if (!element->is_word ||
            !fact_equal(bound.limit, special_value(eval->context, element, neutral)))
            return unchanged();
    }
    return forward(eval->op->operands[0]);
}

#define TWO "input1: tensor, input2: tensor"
#define SAME .verify = verify_same_elements

static const Schema unary = {TOSA_SCHEMA("input1: tensor", SAME)};
static const Schema binary = {TOSA_SCHEMA(TWO, SAME)};
static const Schema logical = {TOSA_SCHEMA("input1: tensor<i1>, input2: tensor<i1>", SAME)};
static const Schema extreme = {TOSA_SCHEMA(TWO, SAME, .attributes = "nan_mode?: any")};
static const Schema rounding = {TOSA_SCHEMA(TWO, SAME, .attributes = "round: bool")};
static const Schema comparison = {TOSA_SYNTAX, .operands = TWO, .results = "output: tensor<i1>",
                                  .verify = verify_comparison};
static const Schema product = {TOSA_SCHEMA(TWO ", shift: tensor<i8>", .verify = verify_comparison)};
static const Schema negation = {
    TOSA_SCHEMA("input1: tensor, input1_zp: tensor, output_zp: tensor", SAME)};
static const Schema selection = {
    TOSA_SCHEMA("input1: tensor<i1>, input2: tensor, input3: tensor", .verify = verify_select)};
static const Schema cast = {TOSA_SCHEMA("input: tensor")};
static const Schema clamp = {
    TOSA_SCHEMA("input: tensor", .verify = verify_clamp,
                .attributes = "max_val: any, min_val: any, nan_mode?: any")};

#define BROADCASTS(...) PURE, .shape = broadcast_rule, .data = &((const TosaOperator){__VA_ARGS__})
#define MAPPED(...) FUSES | BROADCASTS(__VA_ARGS__), .eval = eval_operator
#define WITH_LAWS .infer = infer_operator, .fold = fold_operator
#define LAWFUL(...) MAPPED(__VA_ARGS__), WITH_LAWS
#define INTEGERS(meaning) MEANS_##meaning, MEANS_##meaning
#define BY_SIGN(meaning) MEANS_##meaning##_signed, MEANS_##meaning##_unsigned
#define FLOATS(meaning) .on_floats = MEANS_##meaning
#define SAME_SHAPE PURE, .shape = like_first_operand

// clang-format off
const OpDef tosa_elementwise_rows[] = {
    {"tosa.add",           &binary,     LAWFUL(INTEGERS(add), FLOATS(float_add), exact_sum)},
    {"tosa.sub",           &binary,     LAWFUL(INTEGERS(subtract), FLOATS(float_subtract), subtract)},
    {"tosa.intdiv",        &binary,     LAWFUL(BY_SIGN(divide), .checked = divide)},
    {"tosa.pow",           &binary,     LAWFUL(FLOATS(power))},
    {"tosa.maximum",       &extreme,    LAWFUL(BY_SIGN(max), FLOATS(maximum))},
    {"tosa.minimum",       &extreme,    LAWFUL(BY_SIGN(min), FLOATS(minimum))},
    {"tosa.bitwise_and",   &binary,     LAWFUL(INTEGERS(and))},
    {"tosa.bitwise_or",    &binary,     LAWFUL(INTEGERS(or))},
    {"tosa.bitwise_xor",   &binary,     LAWFUL(INTEGERS(xor))},
    {"tosa.logical_and",   &logical,    LAWFUL(INTEGERS(and))},
    {"tosa.logical_or",    &logical,    LAWFUL(INTEGERS(or))},
    {"tosa.logical_xor",   &logical,    LAWFUL(INTEGERS(xor))},
    {"tosa.equal",         &comparison, LAWFUL(INTEGERS(equal), FLOATS(ordered_equal))},
    {"tosa.greater",       &comparison, LAWFUL(BY_SIGN(greater), FLOATS(ordered_greater))},
    {"tosa.greater_equal", &comparison, LAWFUL(BY_SIGN(greater_equal), FLOATS(ordered_greater_equal))},
    {"tosa.select",        &selection,  LAWFUL(INTEGERS(select), FLOATS(select))},

    {"tosa.logical_left_shift",     &binary,   LAWFUL(INTEGERS(shift_left), .checked = shift_left)},
    {"tosa.logical_right_shift",    &binary,   LAWFUL(INTEGERS(shift_right_unsigned), .checked = shift_logically)},
    {"tosa.arithmetic_right_shift", &rounding, LAWFUL(BY_SIGN(shift_right), .checked = shift_arithmetically)},

    {"tosa.abs",         &unary, MAPPED(INTEGERS(absolute), FLOATS(float_absolute), absolute), .fold = fold_absolute},
    {"tosa.bitwise_not", &unary, MAPPED(INTEGERS(complement))},
    {"tosa.logical_not", &unary, MAPPED(INTEGERS(complement))},
    {"tosa.clz",         &unary, MAPPED(INTEGERS(leading_zeros))},
    {"tosa.ceil",        &unary, MAPPED(FLOATS(ceil))},
    {"tosa.floor",       &unary, MAPPED(FLOATS(floor))},
    {"tosa.cos",         &unary, MAPPED(FLOATS(cos))},
    {"tosa.sin",         &unary, MAPPED(FLOATS(sin))},
    {"tosa.exp",         &unary, MAPPED(FLOATS(exp))},
    {"tosa.log",         &unary, MAPPED(FLOATS(log))},
    {"tosa.erf",         &unary, MAPPED(FLOATS(erf))},
    {"tosa.tanh",        &unary, MAPPED(FLOATS(tanh))},
    {"tosa.sigmoid",     &unary, MAPPED(FLOATS(logistic))},
    {"tosa.rsqrt",       &unary, MAPPED(FLOATS(reciprocal_sqrt))},

    {"tosa.mul",        &product,  BROADCASTS(INTEGERS(multiply), FLOATS(float_multiply)), .eval = eval_multiply, WITH_LAWS},
    {"tosa.negate",     &negation, BROADCASTS(INTEGERS(negate)), .eval = eval_negate, .fold = fold_negate},
    {"tosa.reciprocal", &unary,    SAME_SHAPE, .eval = eval_reciprocal},
    {"tosa.clamp",      &clamp,    SAME_SHAPE, .eval = eval_clamp, .fold = fold_clamp},
    {"tosa.cast",       &cast,     SAME_SHAPE, .eval = eval_conversion, .fold = fold_to_operand},
    {0},
};
// clang-format on
