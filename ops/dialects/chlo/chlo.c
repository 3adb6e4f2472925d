/* The constants and the elementwise functions of `chlo`. */
#include "ops/dialects/chlo/chlo.h"

#include <complex.h>
#include <math.h>

#include "ops/common/elements.h"
#include "ops/dialects/stablehlo/doubles.h"

/* chlo.constant_like */

static void verify_constant_like(Verify *verify, const Op *op)
{
    const Attr *value = op_attributes(op)[0];
    bool is_number = value->kind == ATTR_INTEGER || value->kind == ATTR_FLOAT;
    if (is_number)
        require_type(verify, "its value", value->type, op_type(op)->element);
    REQUIRE(verify, is_number || value->kind == ATTR_OPAQUE, "expects a number as its value");
}

static const Schema constant_like_schema = {
    UNARY,
    .attributes = "value: any",
    .verify = verify_constant_like,
};

static void eval_constant_like(Eval *eval)
{
    const Attr *value = op_attributes(eval->op)[0];
    if (value->kind == ATTR_OPAQUE)
        unsupported(eval, "has a value that cannot be read");
    return_checked(eval, array_splat(eval->context, op_type(eval->op)->element,
                                     array_extents(eval_array_at(eval, 0)), value->value));
}

static void infer_constant_like(Eval *eval)
{
    const Attr *value = op_attributes(eval->op)[0];
    infer_elements(eval, 1, (Fact[]){value->kind == ATTR_OPAQUE ? UNKNOWN : value->value});
}

/* Functions. Those without a scalar meaning are computed in double precision. */

static const Schema unary_schema = {
    UNARY,
    .format = "$operand attrs : type($operand) -> type($result)",
};

static const Schema binary_schema = {
    BINARY,
    .format = "$lhs, $rhs attrs : type($lhs), type($rhs) -> type($result)",
};

typedef union MathFunction {
    double (*of_one)(double);
    double (*of_two)(double, double);
    Double (*of_complex)(Double);
    /* For a test of infinity: the sign that it looks for, or 0 for either. */
    int sign;
} MathFunction;

static const MathFunction *function_of(const Eval *eval)
{
    return operation_of(eval->op)->data;
}

static void demand_double(const Eval *eval, const Type *type)
{
    if (!type->is_word)
        unsupported(eval, "has no semantics for '%s'", type_text(type));
}

static Fact apply_real(const Eval *eval, const Type *type, const Fact *operands)
{
    demand_double(eval, type);
    double x = number_to_double(type, operands[0]);
    double result = eval->op->operand_count == 1
                        ? function_of(eval)->of_one(x)
                        : function_of(eval)->of_two(x, number_to_double(type, operands[1]));
    return number_from_double(eval->context, type, result);
}

static Fact apply_complex(const Eval *eval, const Type *type, const Fact *operands)
{
    demand_double(eval, type->element);
    Double z = element_to_double(eval->context, type, operands[0]);
    return element_from_double(eval->context, type, function_of(eval)->of_complex(z));
}

static Array *inverse_erfs(const Eval *eval, Array *const *operands)
{
    ElementLoop loop = {{.from = operands[0]->element, .to = operands[0]->element}};
    return find_inverse_erf_loop(eval->context, array_count(operands[0]), &loop)
               ? map_loop(eval, &loop, operands, true)
               : NULL;
}

/* What asin and acos are lowered to: with it, asin(z) is atan2(re z, re) + i sign(im z) im. */
static Double arcsine_parts(Double z)
{
    return __builtin_complex(creal(csqrt(1 - z) * csqrt(1 + z)), fabs(cimag(casin(z))));
}

static Fact square_element(const Eval *eval, const Type *type, const Fact *operands)
{
    if (type->kind == TYPE_COMPLEX)
        return complex_apply(eval->context, COMPLEX_MULTIPLY, type,
                             (Fact[]){operands[0], operands[0]});
    return compute_scalar(eval->context, hlo_multiply.meanings[domain_of(type)], type, type,
                          operands[0], operands[0]);
}

static const Operation square = {.computed = ALL_NUMBERS, .compute = square_element};

static void eval_square(Eval *eval)
{
    const Type *type = operand_element(eval->op, 0);
    Scalar product = {hlo_multiply.meanings[domain_of(op_type(eval->op))], .from = type,
                      .to = type};
    demand_plain_arrays(eval);
    Fact x = eval->operands[0];
    if (product.meaning)
        return_checked(eval, map_scalar(eval, &product, (Fact[]){x, x}).array);
    else
        eval_operation(eval);
}

static Fact is_infinite(const Eval *eval, const Type *type, const Fact *operands)
{
    Unpacked number = float_unpack(type->format, number_float_bits(operands[0]));
    int unwanted = number.is_negative ? 1 : -1;
    return fact_word(number.class == FLOAT_INFINITE && function_of(eval)->sign != unwanted);
}

static Fact next_after(const Eval *eval, const Type *type, const Fact *operands)
{
    demand_double(eval, type);
    double from = number_to_double(type, operands[0]);
    double to = number_to_double(type, operands[1]);
    if (isunordered(from, to))
        return number_from_double(eval->context, type, NAN);
    if (from == to)
        return operands[1];
    if (from == 0)
        return fact_word((to < 0 ? 1ULL << (type->width - 1) : 0) | 1);
    uint64_t next = (from < to) == (from > 0) ? operands[0].word + 1 : operands[0].word - 1;
    /* In some formats, the bits of a negative zero are NaN. */
    bool is_zero = (next & word_mask(type->width - 1)) == 0 && !type->format->is_scale;
    return is_zero ? number_from_double(eval->context, type, copysign(0, from)) : fact_word(next);
}

#define BY_FUNCTION(domain, how, ...) \
    .computed = IN(domain), .compute = (how), .data = &((const MathFunction){__VA_ARGS__})
#define OF_ONE(function) BY_FUNCTION(FLOATS, apply_real, .of_one = (function))
#define OF_TWO(function) BY_FUNCTION(FLOATS, apply_real, .of_two = (function))
#define AS_IN_C(name) ON_FLOATS(name), BY_FUNCTION(COMPLEXES, apply_complex, .of_complex = c##name)
#define INFINITY_OF(wanted) BY_FUNCTION(FLOATS, is_infinite, .sign = (wanted)), .gives = GIVES_BOOL

const Operation chlo_zeta = {OF_TWO(hurwitz_zeta)};
const Operation chlo_polygamma = {OF_TWO(polygamma)};
const Operation chlo_next_after = {.computed = IN(FLOATS), .compute = next_after};

/* A serialised export has custom calls for the functions that its version of StableHLO lacks. */

static void verify_target(Verify *verify, const Op *op)
{
    require_count(verify, "operands", op->operand_count, 1);
    require_count(verify, "results", op->result_count, 1);
    REQUIRE(verify, op->operands[0]->type->kind == TYPE_TENSOR, "expects a tensor");
    require_compatible(verify, "its result", op_type(op), op->operands[0]->type);
    verify_operation(verify, op);
}

#define TARGET(...)                                                                          \
    PURE, .element = compute_operation, .eval = eval_operation, .shape = like_first_operand, \
          .verify = verify_target, .data = &((const Operation){__VA_ARGS__})

// clang-format off
const OpDef chlo_targets[] = {
    {"mhlo.erf", NULL, TARGET(ON_FLOATS(erf))},
    {"mhlo.tan", NULL, TARGET(ON_FLOATS(tan), ON_COMPLEXES(TAN))},
    {0},
};

static const OpDef rows[] = {
    {"chlo.constant",      &hlo_constant_schema,  PURE | CONSTANT, .eval = eval_hlo_constant},
    {"chlo.constant_like", &constant_like_schema, PURE | ELEMENTWISE, .eval = eval_constant_like, .infer = infer_constant_like},

    {"chlo.acos",       &unary_schema,  COMPUTES(AS_IN_C(acos))},
    {"chlo.acosh",      &unary_schema,  COMPUTES(AS_IN_C(acosh))},
    {"chlo.asin",       &unary_schema,  COMPUTES(AS_IN_C(asin))},
    {"chlo.asinh",      &unary_schema,  COMPUTES(AS_IN_C(asinh))},
    {"chlo.atan",       &unary_schema,  COMPUTES(AS_IN_C(atan))},
    {"chlo.atanh",      &unary_schema,  COMPUTES(AS_IN_C(atanh))},
    {"chlo.cosh",       &unary_schema,  COMPUTES(AS_IN_C(cosh))},
    {"chlo.sinh",       &unary_schema,  COMPUTES(AS_IN_C(sinh))},
    {"chlo.tan",        &unary_schema,  COMPUTES(ON_FLOATS(tan), ON_COMPLEXES(TAN))},
    {"chlo.conj",       &unary_schema,  COMPUTES(ON_FLOATS(reinterpret), ON_COMPLEXES(CONJUGATE))},
    {"chlo.square",     &unary_schema,  PURE | ELEMENTWISE | FUSES, .element = compute_operation, .eval = eval_square, .verify = verify_operation, .data = &square},
    {"chlo.erf",        &unary_schema,  COMPUTES(ON_FLOATS(erf))},
    {"chlo.erfc",       &unary_schema,  COMPUTES(ON_FLOATS(erfc))},
    {"chlo.erf_inv",    &unary_schema,  COMPUTES(OF_ONE(inverse_erf), .compute_arrays = inverse_erfs)},
    {"chlo.lgamma",     &unary_schema,  COMPUTES(OF_ONE(log_gamma))},
    {"chlo.digamma",    &unary_schema,  COMPUTES(OF_ONE(digamma))},
    {"chlo.bessel_i1e", &unary_schema,  COMPUTES(OF_ONE(scaled_bessel_i1))},
    {"chlo.is_inf",     &unary_schema,  COMPUTES(INFINITY_OF(0))},
    {"chlo.is_pos_inf", &unary_schema,  COMPUTES(INFINITY_OF(1))},
    {"chlo.is_neg_inf", &unary_schema,  COMPUTES(INFINITY_OF(-1))},
    {"chlo._asin_acos_kernel", &unary_schema, COMPUTES(BY_FUNCTION(COMPLEXES, apply_complex, .of_complex = arcsine_parts))},
    {"chlo.zeta",       &binary_schema, OPERATION(&chlo_zeta)},
    {"chlo.polygamma",  &binary_schema, OPERATION(&chlo_polygamma)},
    {"chlo.next_after", &binary_schema, OPERATION(&chlo_next_after)},
    {"chlo.mulhi",      &binary_schema, COMPUTES(.meanings = {[SIGNED_INTEGERS] = MEANS_multiply_high_signed, [UNSIGNED_INTEGERS] = MEANS_multiply_high_unsigned})},
    {0},
};

const Dialect chlo_dialect = {"chlo", .rows = ROWS(rows, chlo_broadcast_rows, chlo_dot_rows, chlo_sort_rows), LIKE_STABLEHLO,};
// clang-format on
