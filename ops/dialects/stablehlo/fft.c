/* `fft`. */
#include "ops/dialects/stablehlo/doubles.h"

typedef enum FftType { FFT, IFFT, RFFT, IRFFT } FftType;

static const Enum fft_type_enum = {"fft_type", "#stablehlo<fft_type",
                                   .keywords = "FFT IFFT RFFT IRFFT"};

static bool is_real(FftType type)
{
    return type == RFFT || type == IRFFT;
}

/* Narrower parts are computed as f64. */
static const Type *transformed_type(Context *context, const Type *type)
{
    if (type_part(type)->width >= 32)
        return type;
    return type->kind == TYPE_COMPLEX ? double_type(context) : type_float(context, "f64");
}

static void eval_fft(Eval *eval)
{
    Context *context = eval->context;
    Array *numbers = operand_array(eval, 0);
    FftType type = (FftType)op_number(eval->op, "fft_type");
    bool is_inverse = type == IFFT || type == IRFFT;
    size_t last = numbers->rank - 1;
    size_t first = numbers->rank - op_integers(eval->op, "fft_length").count;
    if (array_has_poison(numbers))
        unsupported(eval, "cannot compute with poison");
    numbers = convert_array(eval, numbers, transformed_type(context, numbers->element));
    Array *partial = first < last
                         ? array_new_dirty(context, double_type(context), array_extents(numbers))
                         : NULL;
    for (size_t axis = first; axis < last; axis++, numbers = partial)
        fourier_transform(eval, numbers, partial, axis, is_inverse);
    Array *result = array_new_dirty(context, transformed_type(context, op_type(eval->op)->element),
                                    result_extents(eval, 0));
    fourier_transform(eval, numbers, result, last, is_inverse);
    return_converted(eval, 0, result);
}

static void fft_rule(Rule *rule)
{
    FftType type = (FftType)op_number(rule->op, "fft_type");
    Integers lengths = op_integers(rule->op, "fft_length");
    Shape shape = rule_shape(rule, 0);
    for (size_t i = 0; is_real(type) && i < lengths.count; i++) {
        Extent *extent = &shape.extents[(size_t)shape.rank - lengths.count + i];
        int64_t real = lengths.items[i];
        int64_t spectrum = i + 1 == lengths.count && real > 0 ? real / 2 + 1 : real;
        rule_common(rule, *extent, extent_of(type == RFFT ? real : spectrum),
                    "an extent and what its length implies");
        *extent = extent_of(type == RFFT ? spectrum : real);
    }
    rule_give_all(rule, shape);
}

static void verify_fft(Verify *verify, const Op *op)
{
    FftType type = (FftType)op_number(op, "fft_type");
    Integers lengths = op_integers(op, "fft_length");
    REQUIRE(verify,
            lengths.count >= 1 && lengths.count <= 3 && lengths.count <= operand_rank(op, 0),
            "expects one to three lengths, and an axis for each");
    for (size_t i = 0; i < lengths.count; i++)
        REQUIRE(verify, lengths.items[i] >= 0, "expects lengths that are not negative");
    const Type *spectrum = type == RFFT ? op_type(op) : op->operands[0]->type;
    const Type *signal = type == RFFT ? op->operands[0]->type : op_type(op);
    REQUIRE(verify, domain_of(spectrum) == COMPLEXES, "expects complex numbers in '%s'",
            type_text(spectrum));
    require_doubles(verify, spectrum);
    require_type(verify, "the other side's element", signal->element,
                 is_real(type) ? spectrum->element->element : spectrum->element);
}

static const Schema fft_schema = {
    ONE_TENSOR,
    .attributes = "fft_length: i64_array, fft_type: fft_type",
    .enums = ENUMS(&fft_type_enum),
    .format = "$operand, type = $fft_type, length = $fft_length" ALL_TYPES,
};

const OpDef hlo_fft_rows[] = {
    {"stablehlo.fft", &fft_schema, PURE, TENSOR_OP(verify_fft, fft_rule, eval_fft)},
    {0},
};
