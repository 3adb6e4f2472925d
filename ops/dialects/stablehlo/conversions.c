/* `convert`, `bitcast_convert`, `reduce_precision` and the quantization ops. */
#include <math.h>
#include <stdlib.h>

#include "ops/common/bits.h"
#include "ops/dialects/stablehlo/operation.h"

/* stablehlo.convert */

/* NO_MEANING to a boolean or a scale, and to or from a complex number. */
static Meaning conversion(const Type *from, const Type *to)
{
    static const Meaning meanings[DOMAIN_COUNT][DOMAIN_COUNT] = {
        [BOOLEANS] = {MEANS_resize_unsigned, MEANS_resize_unsigned, MEANS_resize_unsigned,
                      MEANS_unsigned_to_float},
        [SIGNED_INTEGERS] = {NO_MEANING, MEANS_resize_signed, MEANS_resize_signed,
                             MEANS_signed_to_float},
        [UNSIGNED_INTEGERS] = {NO_MEANING, MEANS_resize_unsigned, MEANS_resize_unsigned,
                               MEANS_unsigned_to_float},
        [FLOATS] = {NO_MEANING, MEANS_saturate_signed, MEANS_saturate_unsigned, MEANS_resize_float},
    };
    return is_scale(to) ? NO_MEANING : meanings[domain_of(from)][domain_of(to)];
}

/* A conversion to a boolean is this comparison with zero. */
static Meaning differs(const Type *from)
{
    return from->kind == TYPE_FLOAT ? MEANS_unordered_not_equal : MEANS_not_equal;
}

static Meaning choose_conversion(const Op *op)
{
    return conversion(op->operands[0]->type, op_type(op));
}

Fact convert_element(Context *context, const Type *from, const Type *to, Fact number)
{
    if (from == to || number.kind == FACT_POISON)
        return number;
    /* No scale is zero. */
    if (is_scale(from) && domain_of(to) == BOOLEANS)
        return fact_word(true);
    if (!is_scale(to))
        return compute_scalar(context, conversion(from, to), from, to, number, number);
    /* `arith` drops the sign, and takes zero for the least scale. Here, both give NaN. */
    const Type *wide = type_float(context, "f64");
    double value = number_to_double(wide, convert_element(context, from, wide, number));
    return number_from_double(context, to, value > 0 ? value : NAN);
}

static Array *convert_each(Context *context, const Array *array, const Type *element)
{
    Array *result = array_new(context, element, array_extents(array));
    EACH_POSITION (cursor, array_extents(array)) {
        Temporaries mark = temporaries_mark(context);
        Fact number = array_at(context, array, cursor.position);
        array_set(context, result, cursor.count,
                  convert_element(context, array->element, element, number));
        temporaries_drop(context, mark);
    }
    return result;
}

static Array *convert_to_complex(const Eval *eval, Array *array, const Type *element)
{
    Context *context = eval->context;
    const Type *part = element->element;
    Array *parts[] = {
        convert_array(eval, array, part),
        array->element->kind == TYPE_COMPLEX
            ? convert_array(eval, array_part(context, array, 1), part)
            : array_splat(context, part, array_extents(array),
                          number_from_double(context, part, 0)),
    };
    Array *result = map_dense(eval, complex_joining_loop(part), element, parts, 2);
    if (result)
        return result;
    result = array_new(context, element, array_extents(array));
    for (unsigned i = 0; i < 2; i++)
        array_copy(context, array_part(context, result, i), parts[i]);
    return result;
}

Array *convert_array(const Eval *eval, Array *array, const Type *element)
{
    Context *context = eval->context;
    const Type *from = array->element;
    if (from == element)
        return array;
    if (array->element->quantization || element->quantization)
        return convert_quantized(eval, array, element);
    Scalar scalar = {conversion(from, element), .from = from, .to = element};
    if (scalar.meaning)
        return map_scalar(eval, &scalar, (Fact[]){fact_array(array)}).array;
    if (array->rank > 0 && array_is_splat(array)) {
        Array *one = convert_array(eval, array_view(context, array, (Integers){0}, NULL), element);
        return array_broadcast(context, one, array_extents(array), NULL);
    }
    if (element->kind == TYPE_COMPLEX)
        return convert_to_complex(eval, array, element);
    if (from->kind == TYPE_COMPLEX)
        return convert_array(eval, array_part(context, array, 0), element);
    if (is_scale(from) || is_scale(element))
        return convert_each(context, array, element);
    scalar.meaning = differs(from);
    return map_scalar(eval, &scalar,
                      (Fact[]){fact_array(array), special_value(context, from, ZERO)})
        .array;
}

static void eval_convert(Eval *eval)
{
    demand_plain_arrays(eval);
    return_checked(eval, convert_array(eval, eval_array_at(eval, 0), op_type(eval->op)->element));
}

static void emit_convert(Emitter *emitter)
{
    Scalar scalar = op_scalar(emitter->step->op);
    CValue source = spread_operand(emitter, 0);
    if (scalar.from == scalar.to) {
        give(emitter, 0, source);
        return;
    }
    bool is_real = scalar.from->kind != TYPE_COMPLEX && !is_scale(scalar.from);
    if (!scalar.meaning && is_real && domain_of(scalar.to) == BOOLEANS)
        scalar.meaning = differs(scalar.from);
    CValue zero =
        c_splat(emitter, c_constant(emitter, scalar.from, 0), source.rank, source.extents);
    give(emitter, 0, mapped_lanes(emitter, scalar, (CValue[]){source, zero}));
}

static void infer_convert(Eval *eval)
{
    Scalar scalar = op_scalar(eval->op);
    if (scalar.meaning)
        eval->results[0] = infer_meaning(eval, &scalar, 0);
}

/* A forwarded value of another type is ignored. So this drops a conversion to the same type, and a
 * pair of them that only changes what is known of the shape. */
static Folded fold_convert(Eval *eval, UNUSED size_t result)
{
    Value *operand = eval->op->operands[0];
    const Op *inner = defined_by(operand, op_name(eval->op));
    bool undoes = inner && operand->type != op_type(eval->op) &&
                  operand->type->element == op_type(eval->op)->element;
    return forward(undoes ? inner->operands[0] : operand);
}

/* stablehlo.bitcast_convert. The narrower elements have one more axis, the last. */

static bool has_plain_bits(const Op *op)
{
    return domain_of(op->operands[0]->type) != OPAQUES && domain_of(op_type(op)) != OPAQUES;
}

static void verify_bitcast(Verify *verify, const Op *op)
{
    if (!has_plain_bits(op))
        return;
    const Type *source = operand_element(op, 0);
    const Type *result = op_type(op)->element;
    REQUIRE(verify, (source->kind == TYPE_COMPLEX) == (result->kind == TYPE_COMPLEX),
            "cannot convert between real and complex types");
    int64_t narrow = smaller(element_bits(source), element_bits(result));
    REQUIRE(verify, narrow > 0, "expects elements that have bits");
    REQUIRE(verify, larger(element_bits(source), element_bits(result)) % narrow == 0,
            "cannot regroup the bits of '%s' as '%s'", type_text(source), type_text(result));
    if (narrow < element_bits(result))
        require_rank(verify, "its operand", op->operands[0]->type, result_rank(op) + 1);
}

static const Schema bitcast_schema = {
    ONE_TENSOR,
    .format = "$operand" ALL_TYPES,
    .verify = verify_bitcast,
};

static void eval_bitcast(Eval *eval)
{
    demand_plain_arrays(eval);
    const Array *source = operand_array(eval, 0);
    Integers extents = result_extents(eval, 0);
    if (extents.count == source->rank && array_is_splat(source)) {
        const Array *one = array_view(eval->context, source, (Integers){0}, NULL);
        eval_return(eval, array_broadcast(eval->context, cast_bits(eval, one, (Integers){0}),
                                          extents, NULL));
    } else {
        eval_return(eval, cast_bits(eval, source, extents));
    }
}

static void emit_bitcast(Emitter *emitter)
{
    Scalar scalar = op_scalar(emitter->step->op);
    scalar.meaning = MEANS_reinterpret;
    DECLINE_UNLESS(emitter, scalar.from->width == scalar.to->width && scalar.to->width > 0);
    give(emitter, 0, mapped_lanes(emitter, scalar, (CValue[]){spread_operand(emitter, 0)}));
}

static void bitcast_rule(Rule *rule)
{
    if (!has_plain_bits(rule->op))
        return;
    int64_t from = element_bits(operand_element(rule->op, 0));
    int64_t to = element_bits(op_type(rule->op)->element);
    size_t rank = operand_rank(rule->op, 0);
    Shape shape = shape_new(rule->context, rank + (from > to) - (from < to));
    for (size_t axis = 0; axis < (size_t)shape.rank; axis++)
        shape.extents[axis] = axis < rank ? rule_extent(rule, 0, axis) : extent_of(from / to);
    if (from < to)
        rule_common(rule, rule_extent(rule, 0, rank - 1), extent_of(to / from),
                    "the last extent and the parts of one result");
    rule_give(rule, 0, shape);
}

/* stablehlo.reduce_precision */

static void parse_float_format(Parser *parser, OpState *state, const char *const *fields)
{
    const char *at = parser->at;
    const char *end = at + peek_word(parser).length;
    for (size_t i = 0; i < 2; i++) {
        char *next = NULL;
        long long count = *at == "em"[i] && is_digit(at[1]) ? strtoll(at + 1, &next, 10) : -1;
        if (count < 0 || count > INT32_MAX || (i == 1 && next != end))
            parse_expected(parser, "a format such as 'e8m7'");
        add_attr(state, fields[i],
                 attr_integer(parser->context, type_integer(parser->context, 32), count));
        at = next;
    }
    parser_move_to(parser, end);
}

static void print_float_format(Printer *printer, const Op *op, const char *const *fields)
{
    print(printer, "e%dm%d", op_number(op, fields[0]), op_number(op, fields[1]));
}

static void verify_format(Verify *verify, const Op *op)
{
    REQUIRE(verify, op_number(op, "exponent_bits") >= 1 && op_number(op, "mantissa_bits") >= 0,
            "needs at least one exponent bit, and no fewer than zero mantissa bits");
}

static const Schema precision_schema = {
    .operands = "operand: tensor",
    .results = "output: tensor",
    .attributes = "exponent_bits: i32, mantissa_bits: i32",
    .format = "$operand, format = @format($exponent_bits, $mantissa_bits) attrs : @same_type()",
    .custom = CUSTOM(&same_type_directive,
                     &(const CustomDirective){"format", parse_float_format, print_float_format}),
    .verify = verify_format,
};

/* To nearest, and to even on a tie. A carry out of the fraction raises the exponent. */
static FloatBits drop_low_bits(FloatBits bits, int64_t count)
{
    if (count <= 0)
        return bits;
    FloatBits unit = (FloatBits)1 << count;
    return (bits + (unit / 2 - 1) + (bits >> count & 1)) & ~(unit - 1);
}

/* The narrower format has no subnormal numbers, unless it has all the exponents of the wider. */
static Fact reduce_precision(const Eval *eval, const Type *type, const Fact *operands)
{
    const FloatFormat *format = type->format;
    FloatBits bits = number_float_bits(operands[0]);
    int64_t mantissa_bits = op_number(eval->op, "mantissa_bits");
    FloatClass class = float_unpack(format, bits).class;
    /* Without a mantissa, nothing tells NaN from infinity. */
    if (class == FLOAT_NAN && mantissa_bits == 0)
        return number_from_double(eval->context, type, INFINITY);
    if (class != FLOAT_FINITE)
        return operands[0];
    FloatBits sign = format->is_scale ? 0 : bits & (FloatBits)1 << (type->width - 1);
    FloatBits magnitude = drop_low_bits(bits ^ sign, format->fraction_bits - mantissa_bits);
    int64_t exponent_bits = op_number(eval->op, "exponent_bits");
    int64_t exponent = (int64_t)(magnitude >> (format->fraction_bits + format->has_integer_bit));
    int64_t reach = exponent_bits < format->exponent_bits ? (1 << (exponent_bits - 1)) - 1 : -1;
    if (exponent >> format->exponent_bits || (reach >= 0 && exponent - format->bias > reach))
        return number_from_double(eval->context, type, sign ? -INFINITY : INFINITY);
    if (magnitude == 0 || (reach >= 0 && exponent - format->bias <= -reach))
        return number_from_double(eval->context, type, sign ? -0.0 : 0.0);
    /* A leading bit that is stored is lost in a carry. */
    if (format->has_integer_bit && exponent > 0)
        magnitude |= (FloatBits)1 << format->fraction_bits;
    return number_from_float_bits(eval->context, type, sign | magnitude);
}

const OpDef hlo_conversion_rows[] = {
    {"stablehlo.convert", &hlo_unary_schema, PURE | ELEMENTWISE | FUSES,
     .choose_meaning = choose_conversion, .eval = eval_convert, .emit = emit_convert,
     .infer = infer_convert, .fold = fold_convert},
    {"stablehlo.bitcast_convert", &bitcast_schema, PURE | FUSES, .eval = eval_bitcast,
     .emit = emit_bitcast, .fold = fold_convert, .shape = bitcast_rule},
    {"stablehlo.reduce_precision", &precision_schema,
     COMPUTES(.computed = IN(FLOATS), .compute = reduce_precision)},
    {"stablehlo.uniform_quantize", &hlo_unary_schema, PURE | ELEMENTWISE, .eval = eval_convert,
     .verify = verify_quantizing},
    /* `fold` keeps it, since later passes look for it to choose integer kernels. */
    {"stablehlo.uniform_dequantize", &hlo_unary_schema, PURE | ELEMENTWISE | RUN_ONLY,
     .eval = eval_convert, .verify = verify_quantizing},
    {0},
};
