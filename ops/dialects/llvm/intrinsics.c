/* The intrinsics that are functions of scalars. */
#include <math.h>

#include "ops/dialects/arith/arith.h"
#include "ops/dialects/llvm/llvm.h"
#include "ops/emit/views.h"

#define UNARY(class) .operands = "a: =result", .results = "result: like<" class ">"
#define BINARY(class) .operands = "a: =result, b: =result", .results = "result: like<" class ">"
#define TERNARY(class) \
    .operands = "a: =result, b: =result, c: =result", .results = "result: like<" class ">"
#define WRITTEN(operands) .format = "(" operands ") attrs : functional-type"

static const Schema float_1 = {UNARY("float"), WRITTEN("$a"), WITH_FAST_MATH};
static const Schema float_2 = {BINARY("float"), WRITTEN("$a, $b"), WITH_FAST_MATH};
static const Schema float_3 = {TERNARY("float"), WRITTEN("$a, $b, $c"), WITH_FAST_MATH};
static const Schema integer_1 = {UNARY("integer"), WRITTEN("$a")};
static const Schema integer_2 = {BINARY("integer"), WRITTEN("$a, $b")};
static const Schema integer_3 = {TERNARY("integer"), WRITTEN("$a, $b, $c")};
static const Schema absolute_schema = {UNARY("integer"), .attributes = "is_int_min_poison: bool"};
static const Schema zeros_schema = {UNARY("integer"), .attributes = "is_zero_poison: bool"};

static const Schema order_schema = {
    .operands = "a: like<integer>, b: =a", .results = "result: like<integer>", WRITTEN("$a, $b")};
static const Schema power_schema = {.operands = "a: =result, b: like<integer>",
                                    .results = "result: like<float>",
                                    WRITTEN("$a, $b"),
                                    WITH_FAST_MATH};
static const Schema to_integer_schema = {
    .operands = "a: like<float>", .results = "result: like<integer>", WRITTEN("$a")};
static const Schema class_schema = {
    .operands = "a: like<float>", .results = "result: like<i1>", .attributes = "bit: i32"};

static const Type *operand_type(const Eval *eval, size_t operand)
{
    return type_scalar(eval->op->operands[operand]->type);
}

static Fact integer_of(const Eval *eval, int64_t value)
{
    return number_from_integer(eval->context, type_scalar(op_type(eval->op)), value);
}

/* Of operands that have the first one's type. */
static Fact apply(const Eval *eval, Meaning meaning, Fact a, Fact b)
{
    return apply_meaning(eval, meaning, operand_type(eval, 0), a, b);
}

/* Integers. */

/* A meaning, with what a row adds to it. */
typedef struct Variation {
    Meaning meaning;
    /* The operand for which the op's flag makes the result poison. */
    Special poisoned_by;
    bool is_signed;
} Variation;

static const Variation *variation_of(const Eval *eval)
{
    return eval->op->info->def.data;
}

static void apply_unless_flagged(Eval *eval, const Fact *operands, Fact *results)
{
    const Variation *variation = variation_of(eval);
    Fact bad = special_value(eval->context, operand_type(eval, 0), variation->poisoned_by);
    bool is_poison = attr_number(op_attributes(eval->op)[0]) && fact_equal(operands[0], bad);
    results[0] = is_poison ? POISON : apply(eval, variation->meaning, operands[0], operands[0]);
}

static void emit_unless_flagged(Emitter *emitter)
{
    const Eval *eval = &emitter->eval;
    const Variation *variation = variation_of(eval);
    DECLINE_UNLESS(emitter, emitter->operand_types[0]->is_word);
    CScalar *operand = emitter->operands[0].scalar;
    Fact bad = special_value(eval->context, operand->type, variation->poisoned_by);
    if (attr_number(op_attributes(eval->op)[0]))
        require_that(emitter, MEANS_not_equal, operand,
                     c_constant(emitter, operand->type, bad.word));
    give(emitter, 0, c_word(c_apply(emitter, variation->meaning, operand, operand)));
}

/* Poison where it overflows. */
static Fact apply_checked(const Eval *eval, Fact a, Fact b)
{
    const Variation *variation = variation_of(eval);
    const Type *type = operand_type(eval, 0);
    Scalar checked = {variation->meaning, variation->is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP,
                      .from = type, .to = type};
    return scalar_result(eval->context, &checked, a, b);
}

/* With a sign, a result can only overflow on the side of zero that the first operand is on. */
static void saturate(Eval *eval, const Fact *operands, Fact *results)
{
    const Variation *variation = variation_of(eval);
    const Type *type = operand_type(eval, 0);
    results[0] = apply_checked(eval, operands[0], operands[1]);
    if (results[0].kind != FACT_POISON ||
        apply(eval, variation->meaning, operands[0], operands[1]).kind == FACT_POISON)
        return;
    Special bound = variation->meaning == MEANS_subtract ? ZERO : ALL_ONES;
    if (variation->is_signed)
        bound = mpz_sgn(number_to_big(eval->context, type, operands[0], true)) < 0 ? SIGNED_MIN
                                                                                   : SIGNED_MAX;
    results[0] = special_value(eval->context, type, bound);
}

static void verify_overflow(Verify *verify, const Op *op)
{
    const Type *type = op->operands[0]->type;
    const Type *pair[] = {type, derive_type(verify->context, BOOL_TYPE, type)};
    REQUIRE(verify,
            is_llvm_struct(op_type(op)) && types_equal(op_type(op)->inputs, (Types){pair, 2}),
            "must give a struct of '%s' and '%s'", type_text(pair[0]), type_text(pair[1]));
}

static const Schema overflow_schema = {
    .operands = "a: like<integer>, b: =a", .results = "result: any", .verify = verify_overflow};

static void eval_with_overflow(Eval *eval)
{
    if (type_is_shaped(eval->op->operands[0]->type))
        unsupported(eval, "can only be run on scalars");
    Fact wrapped = apply(eval, variation_of(eval)->meaning, eval->operands[0], eval->operands[1]);
    Fact checked = apply_checked(eval, eval->operands[0], eval->operands[1]);
    Fact overflows = wrapped.kind == FACT_POISON ? POISON : fact_word(checked.kind == FACT_POISON);
    eval->results[0] = fact_tuple(eval->context, 2, (Fact[]){wrapped, overflows});
}

/* The row's meaning is the direction. */
static void funnel_shift(Eval *eval, const Fact *operands, Fact *results)
{
    Fact width = integer_of(eval, operand_type(eval, 0)->width);
    Fact amount = apply(eval, MEANS_remainder_unsigned, operands[2], width);
    Fact rest = apply(eval, MEANS_subtract, width, amount);
    bool is_left = variation_of(eval)->meaning == MEANS_shift_left;
    Fact high = apply(eval, MEANS_total_shift_left, operands[0], is_left ? amount : rest);
    Fact low = apply(eval, MEANS_total_shift_right_unsigned, operands[1], is_left ? rest : amount);
    results[0] = apply(eval, MEANS_or, high, low);
}

static void emit_funnel_shift(Emitter *emitter)
{
    const Type *type = emitter->result_types[0];
    DECLINE_UNLESS(emitter, type->is_word);
    CScalar *width = c_constant(emitter, type, type->width & word_mask(type->width));
    CScalar *amount =
        c_apply(emitter, MEANS_remainder_unsigned, emitter->operands[2].scalar, width);
    CScalar *rest = c_apply(emitter, MEANS_subtract, width, amount);
    bool is_left = variation_of(&emitter->eval)->meaning == MEANS_shift_left;
    CScalar *high = c_apply(emitter, MEANS_total_shift_left, emitter->operands[0].scalar,
                            is_left ? amount : rest);
    CScalar *low = c_apply(emitter, MEANS_total_shift_right_unsigned, emitter->operands[1].scalar,
                           is_left ? rest : amount);
    give(emitter, 0, c_word(c_apply(emitter, MEANS_or, high, low)));
}

static Fact reverse_groups(const Eval *eval, Fact number, uint32_t group)
{
    const Type *type = operand_type(eval, 0);
    uint32_t count = type->width / group;
    mpz_srcptr bits = number_to_big(eval->context, type, number, false);
    mpz_ptr reversed = big_new(eval->context);
    mpz_set_ui(reversed, 0);
    for (uint32_t bit = 0; bit < count * group; bit++)
        if (mpz_tstbit(bits, bit))
            mpz_setbit(reversed, (count - 1 - bit / group) * group + bit % group);
    return number_from_big(eval->context, type, reversed);
}

static void reverse_bytes(Eval *eval, const Fact *operands, Fact *results)
{
    results[0] = reverse_groups(eval, operands[0], 8);
}

static void reverse_bits(Eval *eval, const Fact *operands, Fact *results)
{
    results[0] = reverse_groups(eval, operands[0], 1);
}

static void compare_three_ways(Eval *eval, const Fact *operands, Fact *results)
{
    const Type *type = operand_type(eval, 0);
    bool is_signed = variation_of(eval)->is_signed;
    int order = mpz_cmp(number_to_big(eval->context, type, operands[0], is_signed),
                        number_to_big(eval->context, type, operands[1], is_signed));
    results[0] = integer_of(eval, (order > 0) - (order < 0));
}

/* Floats. */

static Fact convert(const Eval *eval, Meaning meaning, Fact number, const Type *from)
{
    Scalar conversion = {meaning, .from = from, .to = type_scalar(op_type(eval->op))};
    return scalar_result(eval->context, &conversion, number, number);
}

static void round_to_integer(Eval *eval, const Fact *operands, Fact *results)
{
    Fact whole = apply(eval, variation_of(eval)->meaning, operands[0], operands[0]);
    results[0] = convert(eval, MEANS_saturate_signed, whole, operand_type(eval, 0));
}

/* By squaring, as compilers' runtimes do. */
static void integer_power(Eval *eval, const Fact *operands, Fact *results)
{
    mpz_srcptr big = number_to_big(eval->context, operand_type(eval, 1), operands[1], true);
    bool is_negative = mpz_sgn(big) < 0;
    uint64_t exponent = mpz_get_ui(big);
    Fact one = special_value(eval->context, operand_type(eval, 0), ONE_VALUE);
    Fact product = one;
    for (Fact square = operands[0]; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            product = apply(eval, MEANS_float_multiply, product, square);
        square = apply(eval, MEANS_float_multiply, square, square);
    }
    results[0] = is_negative ? apply(eval, MEANS_float_divide, one, product) : product;
}

static void power_of_ten(Eval *eval, const Fact *operands, Fact *results)
{
    Fact ten = number_from_double(eval->context, operand_type(eval, 0), 10);
    results[0] = apply(eval, MEANS_power, ten, operands[0]);
}

/* The mask has two bits for NaNs, and then one for each class from -inf up to +inf. */
static void test_class(Eval *eval, const Fact *operands, Fact *results)
{
    enum { SIGNALLING_BIT, QUIET_BIT, NEGATIVE_ZERO_BIT = 5, POSITIVE_ZERO_BIT };
    enum { IS_ZERO, IS_SUBNORMAL, IS_NORMAL, IS_INFINITE };
    const FloatFormat *format = operand_type(eval, 0)->format;
    FloatBits bits = number_float_bits(operands[0]);
    Unpacked number = float_unpack(format, bits);
    int size = IS_INFINITE;
    if (number.class == FLOAT_FINITE && number.significand >> format->fraction_bits)
        size = IS_NORMAL;
    else if (number.class == FLOAT_FINITE)
        size = number.significand ? IS_SUBNORMAL : IS_ZERO;
    double value = number_to_double(operand_type(eval, 0), operands[0]);
    int bit = signbit(value) ? NEGATIVE_ZERO_BIT - size : POSITIVE_ZERO_BIT + size;
    if (isnan(value))
        bit = bits >> (format->fraction_bits - 1) & 1 ? QUIET_BIT : SIGNALLING_BIT;
    results[0] = fact_word((uint64_t)op_number(eval->op, "bit") >> bit & 1);
}

#define VARIATION(name, ...) .data = (&(const Variation){MEANS_##name, __VA_ARGS__})
#define FLAGGED(name, bad) \
    PURE_SCALAR, .element = apply_unless_flagged, .emit = emit_unless_flagged, VARIATION(name, bad)
#define SATURATING(name, sign) \
    &integer_2, PURE_SCALAR, .element = saturate, VARIATION(name, .is_signed = (sign))
#define OVERFLOWING(name, sign) \
    &overflow_schema, PURE, .eval = eval_with_overflow, VARIATION(name, .is_signed = (sign))
#define ROUNDING(name) \
    &to_integer_schema, PURE_SCALAR, .element = round_to_integer, VARIATION(name, NO_LAW)

// clang-format off
const OpDef llvm_intrinsic_rows[] = {
    {"llvm.intr.fabs",      &float_1, PURE_SCALAR, MEANS_float_absolute},
    {"llvm.intr.sqrt",      &float_1, PURE_SCALAR, MEANS_sqrt},
    {"llvm.intr.exp",       &float_1, PURE_SCALAR, MEANS_exp},
    {"llvm.intr.exp2",      &float_1, PURE_SCALAR, MEANS_exp2},
    {"llvm.intr.exp10",     &float_1, PURE_SCALAR, .element = power_of_ten},
    {"llvm.intr.log",       &float_1, PURE_SCALAR, MEANS_log},
    {"llvm.intr.log2",      &float_1, PURE_SCALAR, MEANS_log2},
    {"llvm.intr.log10",     &float_1, PURE_SCALAR, MEANS_log10},
    {"llvm.intr.sin",       &float_1, PURE_SCALAR, MEANS_sin},
    {"llvm.intr.cos",       &float_1, PURE_SCALAR, MEANS_cos},
    {"llvm.intr.tan",       &float_1, PURE_SCALAR, MEANS_tan},
    {"llvm.intr.asin",      &float_1, PURE_SCALAR, MEANS_asin},
    {"llvm.intr.acos",      &float_1, PURE_SCALAR, MEANS_acos},
    {"llvm.intr.atan",      &float_1, PURE_SCALAR, MEANS_atan},
    {"llvm.intr.sinh",      &float_1, PURE_SCALAR, MEANS_sinh},
    {"llvm.intr.cosh",      &float_1, PURE_SCALAR, MEANS_cosh},
    {"llvm.intr.tanh",      &float_1, PURE_SCALAR, MEANS_tanh},
    {"llvm.intr.ceil",      &float_1, PURE_SCALAR, MEANS_ceil},
    {"llvm.intr.floor",     &float_1, PURE_SCALAR, MEANS_floor},
    {"llvm.intr.trunc",     &float_1, PURE_SCALAR, MEANS_round_to_zero},
    {"llvm.intr.round",     &float_1, PURE_SCALAR, MEANS_round},
    {"llvm.intr.roundeven", &float_1, PURE_SCALAR, MEANS_round_even},
    {"llvm.intr.rint",      &float_1, PURE_SCALAR, MEANS_round_even},
    {"llvm.intr.nearbyint", &float_1, PURE_SCALAR, MEANS_round_even},
    {"llvm.intr.pow",       &float_2, PURE_SCALAR, MEANS_power},
    {"llvm.intr.atan2",     &float_2, PURE_SCALAR, MEANS_atan2},
    {"llvm.intr.copysign",  &float_2, PURE_SCALAR, MEANS_copy_sign},
    {"llvm.intr.maxnum",    &float_2, PURE_SCALAR, MEANS_maximum_number},
    {"llvm.intr.minnum",    &float_2, PURE_SCALAR, MEANS_minimum_number},
    {"llvm.intr.maximum",   &float_2, PURE_SCALAR, MEANS_maximum},
    {"llvm.intr.minimum",   &float_2, PURE_SCALAR, MEANS_minimum},
    {"llvm.intr.fma",       &float_3, PURE_SCALAR, MEANS_fused_multiply_add},
    {"llvm.intr.fmuladd",   &float_3, PURE_SCALAR, MEANS_fused_multiply_add},

    {"llvm.intr.powi",       &power_schema, PURE_SCALAR, .element = integer_power},
    {"llvm.intr.is.fpclass", &class_schema, PURE_SCALAR, .element = test_class},
    {"llvm.intr.lround",     ROUNDING(round)},
    {"llvm.intr.llround",    ROUNDING(round)},
    {"llvm.intr.lrint",      ROUNDING(round_even)},
    {"llvm.intr.llrint",     ROUNDING(round_even)},

    {"llvm.intr.smax",       &integer_2, PURE_SCALAR, MEANS_max_signed},
    {"llvm.intr.smin",       &integer_2, PURE_SCALAR, MEANS_min_signed},
    {"llvm.intr.umax",       &integer_2, PURE_SCALAR, MEANS_max_unsigned},
    {"llvm.intr.umin",       &integer_2, PURE_SCALAR, MEANS_min_unsigned},
    {"llvm.intr.ctpop",      &integer_1, PURE_SCALAR, MEANS_count_ones},
    {"llvm.intr.bswap",      &integer_1, PURE_SCALAR, .element = reverse_bytes},
    {"llvm.intr.bitreverse", &integer_1, PURE_SCALAR, .element = reverse_bits},
    {"llvm.intr.fshl",       &integer_3, PURE_SCALAR, .element = funnel_shift, .emit = emit_funnel_shift, VARIATION(shift_left, NO_LAW)},
    {"llvm.intr.fshr",       &integer_3, PURE_SCALAR, .element = funnel_shift, .emit = emit_funnel_shift, VARIATION(shift_right_unsigned, NO_LAW)},
    {"llvm.intr.scmp",       &order_schema, PURE_SCALAR, .element = compare_three_ways, VARIATION(subtract, .is_signed = true)},
    {"llvm.intr.ucmp",       &order_schema, PURE_SCALAR, .element = compare_three_ways, VARIATION(subtract, .is_signed = false)},
    {"llvm.intr.abs",        &absolute_schema, FLAGGED(absolute, SIGNED_MIN)},
    {"llvm.intr.ctlz",       &zeros_schema,    FLAGGED(leading_zeros, ZERO)},
    {"llvm.intr.cttz",       &zeros_schema,    FLAGGED(trailing_zeros, ZERO)},

    {"llvm.intr.sadd.sat", SATURATING(add, true)},
    {"llvm.intr.uadd.sat", SATURATING(add, false)},
    {"llvm.intr.ssub.sat", SATURATING(subtract, true)},
    {"llvm.intr.usub.sat", SATURATING(subtract, false)},
    {"llvm.intr.sshl.sat", SATURATING(shift_left, true)},
    {"llvm.intr.ushl.sat", SATURATING(shift_left, false)},

    {"llvm.intr.sadd.with.overflow", OVERFLOWING(add, true)},
    {"llvm.intr.uadd.with.overflow", OVERFLOWING(add, false)},
    {"llvm.intr.ssub.with.overflow", OVERFLOWING(subtract, true)},
    {"llvm.intr.usub.with.overflow", OVERFLOWING(subtract, false)},
    {"llvm.intr.smul.with.overflow", OVERFLOWING(multiply, true)},
    {"llvm.intr.umul.with.overflow", OVERFLOWING(multiply, false)},
    {0},
};
// clang-format on
