/* The elementwise arithmetic of StableHLO. */
#include <complex.h>
#include <math.h>

#include "ops/dialects/math/math.h"
#include "ops/dialects/stablehlo/doubles.h"
#include "ops/dialects/stablehlo/operation.h"

const Schema hlo_unary_schema = {
    UNARY,
    .attributes = "result_accuracy?: any",
    .format = "$operand" SAME_TYPES,
};

static const Schema predicate_schema = {
    .operands = "operand: tensor",
    .results = "result: tensor<i1>",
    .format = "$operand" ALL_TYPES,
};

static const Schema binary_schema = {
    BINARY,
    .format = "$lhs, $rhs" SAME_TYPES,
};

/* What has no scalar meaning of its own. */

static Fact make_complex(const Eval *eval, UNUSED const Type *type, const Fact *operands)
{
    return complex_from_parts(eval->context, op_type(eval->op)->element, operands[0], operands[1]);
}

static Fact imaginary_part(const Eval *eval, const Type *type, const Fact *operands)
{
    return type->kind == TYPE_COMPLEX ? complex_part(eval->context, type, operands[0], 1)
                                      : number_from_double(eval->context, type, 0);
}

static Fact is_finite(UNUSED const Eval *eval, const Type *type, const Fact *operands)
{
    return fact_word(float_unpack(type->format, number_float_bits(operands[0])).class ==
                     FLOAT_FINITE);
}

static Array *join_parts(const Eval *eval, Array *const *operands)
{
    return map_dense(eval, complex_joining_loop(operands[0]->element), op_type(eval->op)->element,
                     operands, 2);
}

static Array *imaginary_parts(const Eval *eval, Array *const *operands)
{
    const Type *type = operands[0]->element;
    return type->kind != TYPE_COMPLEX
               ? NULL
               : map_dense(eval, complex_dense_loop(COMPLEX_IMAGINARY, type->element),
                           type->element, operands, 1);
}

static Array *are_finite(const Eval *eval, Array *const *operands)
{
    const Type *type = operands[0]->element;
    Fact infinity = special_value(eval->context, type, POSITIVE_INFINITY);
    if (!fact_is_number(infinity))
        return NULL;
    Fact sizes = map_scalar(eval, &(Scalar){MEANS_float_absolute, .from = type, .to = type},
                            (Fact[]){fact_array(operands[0])});
    Scalar less = {MEANS_ordered_less, .from = type, .to = op_type(eval->op)->element};
    return map_scalar(eval, &less, (Fact[]){sizes, infinity}).array;
}

static Fact power(const Eval *eval, const Type *type, const Fact *operands)
{
    return type->kind == TYPE_COMPLEX ? complex_apply(eval->context, COMPLEX_POWER, type, operands)
                                      : wrapping_power(eval, type, operands);
}

static Fact complex_maximum(const Eval *eval, const Type *type, const Fact *operands)
{
    return operands[element_precedes(eval->context, type, operands[0], operands[1])];
}

static Fact complex_minimum(const Eval *eval, const Type *type, const Fact *operands)
{
    return operands[element_precedes(eval->context, type, operands[1], operands[0])];
}

static Fact complex_remainder(const Eval *eval, UNUSED const Type *type,
                              UNUSED const Fact *operands)
{
    unsupported(eval, "has no specified meaning for complex numbers");
}

static Fact complex_cube_root(const Eval *eval, const Type *type, const Fact *operands)
{
    Double z = element_to_double(eval->context, type, operands[0]);
    double radius = cbrt(cabs(z));
    double angle = carg(z) / 3;
    return element_from_double(eval->context, type,
                               __builtin_complex(radius * cos(angle), radius * sin(angle)));
}

/* Unlike `complex.sign`, it does not keep the signs of a zero. */
static Fact complex_sign(const Eval *eval, const Type *type, const Fact *operands)
{
    Fact zero = element_from_double(eval->context, type, 0);
    bool is_zero =
        complex_apply(eval->context, COMPLEX_EQUAL, type, (Fact[]){operands[0], zero}).word;
    return is_zero ? zero : complex_apply(eval->context, COMPLEX_SIGN, type, operands);
}

static Fact complex_logistic(const Eval *eval, const Type *type, const Fact *operands)
{
    Context *context = eval->context;
    Fact one = element_from_double(context, type, 1);
    Fact term = complex_apply(context, COMPLEX_NEGATE, type, operands);
    term = complex_apply(context, COMPLEX_EXP, type, &term);
    term = complex_apply(context, COMPLEX_ADD, type, (Fact[]){one, term});
    return complex_apply(context, COMPLEX_DIVIDE, type, (Fact[]){one, term});
}

#define ON_BOOLEANS(name) .meanings[BOOLEANS] = MEANS_##name
#define ON_SIGNED(name) .meanings[SIGNED_INTEGERS] = MEANS_##name
#define ON_UNSIGNED(name) .meanings[UNSIGNED_INTEGERS] = MEANS_##name
#define ON_INTEGERS(name) ON_SIGNED(name), ON_UNSIGNED(name)
#define BY_SIGN(name) ON_SIGNED(name##_signed), ON_UNSIGNED(name##_unsigned)
#define ON_BITS(name) ON_BOOLEANS(name), ON_INTEGERS(name)

// clang-format off
const Operation hlo_add       = {ON_BOOLEANS(or),  ON_INTEGERS(add),      ON_FLOATS(float_add),      ON_COMPLEXES(ADD)};
const Operation hlo_subtract  = {                  ON_INTEGERS(subtract), ON_FLOATS(float_subtract), ON_COMPLEXES(SUBTRACT)};
const Operation hlo_multiply  = {ON_BOOLEANS(and), ON_INTEGERS(multiply), ON_FLOATS(float_multiply), ON_COMPLEXES(MULTIPLY)};
const Operation hlo_divide    = {                  BY_SIGN(total_divide), ON_FLOATS(float_divide),   ON_COMPLEXES(DIVIDE)};
const Operation hlo_remainder = {                  BY_SIGN(total_remainder), ON_FLOATS(float_remainder), COMPLEXES_BY(complex_remainder)};
const Operation hlo_maximum   = {ON_BOOLEANS(or),  BY_SIGN(max),          ON_FLOATS(maximum),        COMPLEXES_BY(complex_maximum)};
const Operation hlo_minimum   = {ON_BOOLEANS(and), BY_SIGN(min),          ON_FLOATS(minimum),        COMPLEXES_BY(complex_minimum)};
const Operation hlo_atan2     = {ON_FLOATS(atan2), ON_COMPLEXES(ATAN2)};
const Operation hlo_power     = {ON_FLOATS(power), .computed = IN(SIGNED_INTEGERS) | IN(UNSIGNED_INTEGERS) | IN(COMPLEXES), .compute = power};
const Operation hlo_complex   = {.computed = IN(FLOATS), .compute = make_complex, .compute_arrays = join_parts, .gives = GIVES_COMPLEX};
const Operation hlo_and       = {ON_BITS(and)};
const Operation hlo_or        = {ON_BITS(or)};
const Operation hlo_xor       = {ON_BITS(xor)};
const Operation hlo_shift_left             = {ON_INTEGERS(total_shift_left)};
const Operation hlo_shift_right_arithmetic = {ON_INTEGERS(total_shift_right_signed)};
const Operation hlo_shift_right_logical    = {ON_INTEGERS(total_shift_right_unsigned)};

const OpDef hlo_arithmetic_rows[] = {
    {"stablehlo.add",                    &binary_schema,  OPERATION(&hlo_add)},
    {"stablehlo.subtract",               &binary_schema,  OPERATION(&hlo_subtract)},
    {"stablehlo.multiply",               &binary_schema,  OPERATION(&hlo_multiply)},
    {"stablehlo.divide",                 &binary_schema,  OPERATION(&hlo_divide)},
    {"stablehlo.remainder",              &binary_schema,  OPERATION(&hlo_remainder)},
    {"stablehlo.maximum",                &binary_schema,  OPERATION(&hlo_maximum)},
    {"stablehlo.minimum",                &binary_schema,  OPERATION(&hlo_minimum)},
    {"stablehlo.atan2",                  &binary_schema,  OPERATION(&hlo_atan2)},
    {"stablehlo.power",                  &binary_schema,  OPERATION(&hlo_power)},
    {"stablehlo.and",                    &binary_schema,  OPERATION(&hlo_and)},
    {"stablehlo.or",                     &binary_schema,  OPERATION(&hlo_or)},
    {"stablehlo.xor",                    &binary_schema,  OPERATION(&hlo_xor)},
    {"stablehlo.shift_left",             &binary_schema,  OPERATION(&hlo_shift_left)},
    {"stablehlo.shift_right_arithmetic", &binary_schema,  OPERATION(&hlo_shift_right_arithmetic)},
    {"stablehlo.shift_right_logical",    &binary_schema,  OPERATION(&hlo_shift_right_logical)},
    {"stablehlo.complex",                &binary_schema,  OPERATION(&hlo_complex)},

    {"stablehlo.not",                   &hlo_unary_schema, COMPUTES(ON_BITS(complement))},
    {"stablehlo.popcnt",                &hlo_unary_schema, COMPUTES(ON_INTEGERS(count_ones))},
    {"stablehlo.count_leading_zeros",   &hlo_unary_schema, COMPUTES(ON_INTEGERS(leading_zeros))},
    {"stablehlo.negate",                &hlo_unary_schema, COMPUTES(ON_INTEGERS(negate), ON_FLOATS(float_negate), ON_COMPLEXES(NEGATE))},
    {"stablehlo.sign",                  &hlo_unary_schema, COMPUTES(ON_SIGNED(sign), ON_FLOATS(float_sign), COMPLEXES_BY(complex_sign))},
    {"stablehlo.abs",                   &hlo_unary_schema, COMPUTES(ON_SIGNED(absolute), ON_FLOATS(float_absolute), ON_COMPLEXES(ABSOLUTE), .gives = GIVES_PART)},
    {"stablehlo.real",                  &hlo_unary_schema, COMPUTES(ON_FLOATS(reinterpret), ON_COMPLEXES(REAL), .gives = GIVES_PART)},
    {"stablehlo.imag",                  &hlo_unary_schema, COMPUTES(.computed = IN(FLOATS) | IN(COMPLEXES), .compute = imaginary_part, .compute_arrays = imaginary_parts, .gives = GIVES_PART)},
    {"stablehlo.is_finite",             &predicate_schema, COMPUTES(.computed = IN(FLOATS), .compute = is_finite, .compute_arrays = are_finite, .gives = GIVES_BOOL)},
    {"stablehlo.ceil",                  &hlo_unary_schema, COMPUTES(ON_FLOATS(ceil))},
    {"stablehlo.floor",                 &hlo_unary_schema, COMPUTES(ON_FLOATS(floor))},
    {"stablehlo.round_nearest_afz",     &hlo_unary_schema, COMPUTES(ON_FLOATS(round))},
    {"stablehlo.round_nearest_even",    &hlo_unary_schema, COMPUTES(ON_FLOATS(round_even))},
    {"stablehlo.sqrt",                  &hlo_unary_schema, COMPUTES(ON_FLOATS(sqrt),            ON_COMPLEXES(SQRT))},
    {"stablehlo.rsqrt",                 &hlo_unary_schema, COMPUTES(ON_FLOATS(reciprocal_sqrt), ON_COMPLEXES(RECIPROCAL_SQRT))},
    {"stablehlo.cbrt",                  &hlo_unary_schema, COMPUTES(ON_FLOATS(cbrt),            COMPLEXES_BY(complex_cube_root))},
    {"stablehlo.exponential",           &hlo_unary_schema, COMPUTES(ON_FLOATS(exp),             ON_COMPLEXES(EXP))},
    {"stablehlo.exponential_minus_one", &hlo_unary_schema, COMPUTES(ON_FLOATS(expm1),           ON_COMPLEXES(EXPM1))},
    {"stablehlo.log",                   &hlo_unary_schema, COMPUTES(ON_FLOATS(log),             ON_COMPLEXES(LOG))},
    {"stablehlo.log_plus_one",          &hlo_unary_schema, COMPUTES(ON_FLOATS(log1p),           ON_COMPLEXES(LOG1P))},
    {"stablehlo.logistic",              &hlo_unary_schema, COMPUTES(ON_FLOATS(logistic),        COMPLEXES_BY(complex_logistic))},
    {"stablehlo.sine",                  &hlo_unary_schema, COMPUTES(ON_FLOATS(sin),             ON_COMPLEXES(SIN))},
    {"stablehlo.cosine",                &hlo_unary_schema, COMPUTES(ON_FLOATS(cos),             ON_COMPLEXES(COS))},
    {"stablehlo.tan",                   &hlo_unary_schema, COMPUTES(ON_FLOATS(tan),             ON_COMPLEXES(TAN))},
    {"stablehlo.tanh",                  &hlo_unary_schema, COMPUTES(ON_FLOATS(tanh),            ON_COMPLEXES(TANH))},
    {0},
};
// clang-format on
